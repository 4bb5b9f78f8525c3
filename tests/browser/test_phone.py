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


def test_a_tapped_image_brings_its_reasoning_into_sight(new_visitor, server):
    visitor = new_visitor(server, phone=True)
    visitor.open("/subspaces?data=usps&subspaces=Why")
    expect(visitor.part("why-view")).not_to_be_in_viewport()
    visitor.part("rebuilt-image-list").locator("button.tile").nth(1).tap()
    expect(visitor.part("why-view")).to_be_in_viewport()


def test_the_tab_that_a_link_opens_is_in_sight(new_visitor, server):
    page = new_visitor(server, phone=True).open("/compare?data=usps&compare=Post+office")
    expect(page.get_by_role("tab", selected=True)).to_be_in_viewport(ratio=1)


def test_a_point_of_a_search_is_chosen_by_keyboard(visitor):
    page = visitor.open("/tune?data=usps")
    page.get_by_role("combobox", name="Chosen: Rank").press("ArrowDown")
    expect(page.get_by_role("option").first).to_be_visible()
    for key in ("ArrowDown", "Enter"):
        page.keyboard.press(key, delay=100)
    expect(page.get_by_text(re.compile(r"Chosen: rank \d+, with"))).to_be_visible()


def test_a_page_control_that_moves_a_shared_one_redraws_both(visitor):
    page = visitor.open("/kmeans?data=usps")
    before = visitor.pixels("centroids")
    visitor.press("Another seed")
    expect(visitor.part("seed").locator("input")).to_have_value("1")
    assert "seed=1" in page.url
    assert visitor.pixels("centroids") != before


def test_the_menu_lists_every_page_and_can_be_closed(new_visitor, server):
    page = new_visitor(server, phone=True).open("/gallery?data=usps")
    page.get_by_test_id("stExpandSidebarButton").tap()
    expect(page.get_by_test_id("stSidebarNavLink")).to_have_count(len(TITLES))
    page.get_by_role("button", name="Collapse sidebar").tap()
    expect(page.get_by_role("button", name="Copy link")).to_be_visible()
    page.get_by_test_id("stExpandSidebarButton").tap()
    page.get_by_role("link", name="Lessons").tap()
    expect(page.get_by_role("heading", name="Lessons")).to_be_visible()
    expect(page.get_by_test_id("stExpandSidebarButton")).to_be_visible()


def test_a_confusion_cell_brings_its_images_into_sight(visitor):
    visitor.page.set_viewport_size({"width": 1280, "height": 720})
    visitor.open("/compare?data=usps&compare=Confusions")
    visitor.click_cell("confusion-1", 2)
    expect(visitor.part("in-cell")).to_be_in_viewport()
    visitor.part("in-cell").locator("button.tile").first.click()
    expect(visitor.part("why-view")).to_be_in_viewport()
