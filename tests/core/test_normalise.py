import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from core import lab
from core.datasets.selection import Selection
from core.handwriting.normalise import crop, normalise
from core.methods.catalog import METHODS
from tests.strokes import DIGITS, drawn, placed

NAMES = ["mnist", "usps", "mnist-5k"]


def test_the_measured_styles_are_the_documented_ones():
    mnist, usps = lab.ink_style("mnist"), lab.ink_style("usps")
    assert (mnist.box, mnist.upright) == (20, False)
    assert mnist.centre_of_mass == pytest.approx((14, 14), abs=0.05)
    assert (usps.box, usps.upright, usps.centre_of_mass) == (16, True, None)


def test_a_drawing_is_fitted_and_centred_as_mnist_was():
    image = normalise(drawn(placed(DIGITS[7], 150, 20, 90), 8), lab.ink_style("mnist")).x.reshape(
        28, 28
    )
    assert max(crop(image, 0).shape) == 20
    assert ndimage.center_of_mass(image) == pytest.approx((14, 14), abs=0.55)


@pytest.mark.parametrize("name", NAMES)
@given(
    digit=st.integers(0, 9),
    size=st.integers(110, 240),
    place=st.floats(0, 1),
    pen=st.integers(4, 22),
)
def test_place_size_and_pen_do_not_matter(name, digit, size, place, pen):
    corner = 15 + place * (250 - size)
    x = normalise(drawn(placed(DIGITS[digit], corner, corner, size), pen), lab.ink_style(name)).x
    assert lab.model(Selection(name), METHODS["svd"].choose(rank=20)).predict([x]) == digit


@pytest.mark.parametrize("name", NAMES)
def test_odd_ink_gives_an_image_and_no_ink_gives_none(name):
    style, blank = lab.ink_style(name), np.zeros((280, 280))
    assert normalise(blank, style) is None
    dot, rule, specks, faint = (blank.copy() for _ in range(4))
    dot[0, 0], rule[100], specks[[0, -1], [0, -1]], faint[9:90, 9] = 1, 1, 1, 0.25
    for ink in (dot, rule, specks, faint, blank + 1):
        x = normalise(ink, style).x
        assert x.shape == (np.prod(style.image_shape),)
        assert np.isfinite(x).all()
        assert x.max() > x.min()
