"""Every page at 375 pixels, and by keyboard."""

import re

import pytest
from playwright.sync_api import expect

from .test_pages import TITLES

UNNAMED = """() => [...document.querySelectorAll('[data-testid=stPlotlyChart]')]
    .filter(one => !one.ariaLabel).length"""


@pytest.mark.parametrize("address", TITLES)
def test_a_page_fits_a_phone_and_shows_a_picture_early(new_visitor, server, address):
    page = new_visitor(server, phone=True, color_scheme="dark").open(
        f"{address}?data=usps&size=1000"
    )
    main = page.get_by_test_id("stMain")
    assert main.evaluate("main => main.scrollWidth <= main.clientWidth")
    pictures = main.locator("canvas, .picture, .js-plotly-plot").evaluate_all(
        "all => all.map(one => one.getBoundingClientRect().top)"
    )
    assert min(pictures) < 740
    assert page.evaluate(UNNAMED) == 0


def test_tiles_and_confusion_cells_work_by_keyboard(visitor):
    page = visitor.open("/gallery?data=usps")
    visitor.part("mosaic").locator("button.tile").first.focus()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_text("#2, labelled 4")).to_be_visible()
    visitor.open("/compare?data=usps&compare=Confusions&methods=Nearest+centroid")
    visitor.part("_cell-true-0").get_by_role("combobox").focus()
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("option").first).to_be_visible()
    for key in ("ArrowDown", "ArrowDown", "Enter"):
        page.keyboard.press(key, delay=100)
    expect(page.get_by_text(re.compile("of [1-9] read as 6"))).to_be_visible()
