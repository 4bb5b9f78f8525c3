import hashlib
import struct

import numpy as np
import pytest
from PIL import Image

import core
from core.datasets.builtin import DATA_FOLDER
from core.datasets.selection import select, validating


def test_the_files_match_their_checksums():
    lines = [line.split() for line in (DATA_FOLDER / "SHA256SUMS").read_text().splitlines()]
    assert {name: digest for digest, name in lines} == {
        path.name: hashlib.sha256(path.read_bytes()).hexdigest()
        for path in DATA_FOLDER.glob("*.npz")
    }


def test_mnist_rebuilds_the_original_files_bit_for_bit(mnist):
    digests = []
    for split in (mnist.train, mnist.test):
        images = (
            struct.pack(">4i", 2051, len(split), 28, 28)
            + np.rint(split.X * 255).astype(np.uint8).tobytes()
        )
        labels = struct.pack(">2i", 2049, len(split)) + split.y.astype(np.uint8).tobytes()
        digests += [hashlib.sha256(file).hexdigest()[:16] for file in (images, labels)]
    assert digests == [
        "ba891046e6505d7a",
        "65a50cbbf4e906d7",
        "0fa7898d509279e4",
        "ff7bcfd416de3373",
    ]


def test_usps_is_the_tutorials(usps):
    assert (usps.train.X.shape, usps.test.X.shape, usps.train.X.dtype) == (
        (7291, 256),
        (2007, 256),
        np.float32,
    )
    assert usps.test.y[:10].tolist() == [9, 6, 3, 6, 6, 0, 0, 0, 6, 9]
    assert usps.test.X[0, 4:9] == pytest.approx([-1, -0.948, -0.561, 0.148, 0.384])


def test_mnist_5k_is_pillows_resize(mnist_5k, mnist):
    assert np.bincount(mnist_5k.train.y).tolist() == [500] * 10
    assert [mnist_5k.train.X.min(), mnist_5k.train.X.max()] == pytest.approx(
        [-0.131963, 1.127688], abs=1e-6
    )
    resized = Image.fromarray(mnist.test.X[9].reshape(28, 28)).resize(
        (20, 20), Image.Resampling.BICUBIC
    )
    assert np.allclose(mnist_5k.test.X[9], np.ravel(resized), atol=1e-6)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(core.InputError, match="'mnist', 'usps', 'mnist-5k'"):
        core.load_dataset("emnist")


def test_a_selection_is_seeded_stratified_and_keeps_image_numbers(usps):
    first, again, other = (select(usps, (0, 8), 100, seed) for seed in (1, 1, 2))
    assert np.array_equal(first.train.ids, again.train.ids)
    assert not np.array_equal(first.train.ids, other.train.ids)
    assert np.bincount(first.train.y)[[0, 8]].tolist() == [69, 31]  # Of 1,194 and 542.
    assert np.array_equal(usps.test.X[first.test.ids], first.test.X)
    assert len(first.test) == 359 + 166


def test_validation_images_are_held_out_training_images(usps):
    plain = select(usps, size=600)
    held = validating(plain, seed=0)
    assert (len(held.train), len(held.test)) == (500, 100)
    assert sorted([*held.train.ids, *held.test.ids]) == plain.train.ids.tolist()
    assert np.array_equal(usps.train.X[held.test.ids], held.test.X)


@pytest.mark.parametrize("selection", [{"digits": (4,)}, {"size": 5}])
def test_too_little_is_refused(usps, selection):
    with pytest.raises(core.InputError, match="digits"):
        select(usps, **selection)
