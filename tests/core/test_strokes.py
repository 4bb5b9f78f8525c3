"""The stroke classifier's parts, and the preprocessings."""

import numpy as np
import pytest
from scipy import ndimage, optimize
from sklearn.metrics.pairwise import rbf_kernel

import core
from core.handwriting.normalise import centre_and_slant
from core.methods import directions, kernel


def test_direction_maps_equal_a_plain_computation(usps):
    picture = directions.standardise(usps.ink(usps.test.X[:1]).reshape(1, 16, 16))
    down, across = (
        ndimage.sobel(picture[0].astype(float), axis, mode="constant") for axis in (0, 1)
    )
    angle, centres = np.degrees(np.arctan2(down, across)), (np.arange(7) + 0.5) * 32 / 7 - 0.5
    bell = np.exp(-0.5 * ((np.arange(32) - centres[:, None]) / (0.5 * 32 / 7)) ** 2)
    for direction in range(12):
        share = (1 - np.abs((angle - 30 * direction + 180) % 360 - 180) / 30).clip(min=0)
        expected = bell @ (share * np.hypot(down, across)) @ bell.T
        assert np.allclose(
            directions.direction_maps(picture)[0, ..., direction], expected, atol=1e-3
        )


def test_features_ignore_place_size_slant_and_brightness(mnist):
    five, other = (mnist.train.X[row].reshape(28, 28) for row in (0, 1))
    changed = 200 * ndimage.affine_transform(
        five, [[0.5, 0], [0.15, 0.5]], (-4, -12), (70, 80), order=1
    )
    first, third = directions.describe(np.array([five, other]))
    assert first @ directions.describe(changed[None])[0] > 0.99 > 0.9 > first @ third


def test_the_kernel_machine_minimises_the_squared_hinge_loss(usps):
    points, labels = (
        core.PCA(10).fit_transform(usps.train.X[:900].astype(float)) / 8,
        usps.train.y[:900],
    )
    machine = kernel.fit_machine(points, labels, sharpness=0.7, ridge=0.05)
    signs = np.where(labels == 3, 1, -1)
    # Its dual is a non-negative least squares problem.
    root = np.linalg.cholesky(
        np.outer(signs, signs) * rbf_kernel(points, gamma=0.7) + 0.05 * np.eye(900)
    )
    weights = signs * optimize.nnls(root.T, np.linalg.solve(root, 1 + signs))[0]
    expected = rbf_kernel(points, gamma=0.7) @ weights - 1
    assert np.abs(machine.scores(points)[:, 3] - expected).mean() < 0.02


def test_oblong_images_need_their_shape(usps):
    X, y = usps.train.X[:900].reshape(-1, 16, 16)[:, :, 1:15].reshape(900, -1), usps.train.y[:900]
    with pytest.raises(core.InputError, match="image_shape"):
        core.StrokeClassifier().fit(X, y)
    assert (
        core.StrokeClassifier(image_shape=(16, 14)).fit(X[:600], y[:600]).score(X[600:], y[600:])
        > 0.96
    )


def test_deskewing_sets_digits_upright(mnist_5k):
    upright = core.preprocess(mnist_5k, "deskew")
    slants = [
        [centre_and_slant(x.reshape(20, 20))[1] for x in data.test.X[:200]]
        for data in (mnist_5k, upright)
    ]
    assert np.abs(slants[1]).mean() < 0.02 < 0.15 < np.abs(slants[0]).mean()


@pytest.mark.parametrize("name", ["deskew", "blur", "strokes"])
def test_each_preprocessing_helps_nearest_neighbours(mnist_5k, name):
    plain, prepared = (
        core.NeighborsClassifier().fit(data.train.X, data.train.y).score(data.test.X, data.test.y)
        for data in (mnist_5k, core.preprocess(mnist_5k, name))
    )
    assert prepared > plain
