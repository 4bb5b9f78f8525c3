import re

import pytest
from playwright.sync_api import expect

from core import lab
from core.datasets.selection import Selection
from core.methods.catalog import METHODS

from .harness import Server

TITLES = {
    "/": "Draw a digit",
    "/gallery": "Gallery",
    "/compare": "Compare",
    "/pca": "Principal components",
    "/knn": "Nearest neighbours",
    "/kmeans": "k-means",
    "/subspaces": "Subspaces",
    "/logistic": "Logistic regression",
    "/mixtures": "Gaussian mixtures",
    "/probe": "Probe",
    "/tune": "Tune",
    "/data": "Your data",
    "/lessons": "Lessons",
}


@pytest.mark.parametrize("address", TITLES)
def test_a_fresh_server_opens_any_page_on_a_result(new_visitor, tmp_path, address):
    with Server(tmp_path) as server:
        page = new_visitor(server).open(f"{address}?data=usps")
        expect(page.locator("h1")).to_have_text(TITLES[address])
        expect(page.get_by_role("radio", name="usps")).to_be_checked()
        expect(page.locator(".tile .picture, .js-plotly-plot").first).to_be_visible()


def test_gallery(visitor, usps):
    page = visitor.open("/gallery?data=usps")
    assert visitor.tile_ids("mosaic") == list(range(100))
    visitor.press("Test")
    visitor.press("6", within="digit")
    visitor.press("2", within="page")
    sixes = [number for number, label in enumerate(usps.test.y) if label == 6]
    assert visitor.tile_ids("mosaic") == sixes[100:]
    visitor.press("Reshuffle")
    shuffled = visitor.tile_ids("mosaic")
    assert shuffled != sixes[100:]
    assert set(shuffled) <= set(sixes)
    visitor.part("mosaic").locator("button.tile").nth(5).click()
    expect(page.get_by_text(f"#{shuffled[5]}, labelled 6")).to_be_visible()
    visitor.settle()
    nearest = ((usps.train.X - usps.test.X[shuffled[5]]) ** 2).sum(axis=1).argsort()[:8]
    assert visitor.tile_ids("near") == nearest.tolist()


def test_a_confusion_cell_shows_its_very_digits(visitor):
    page = visitor.open("/compare?data=usps&compare=Confusions")
    result = lab.evaluation(Selection("usps"), METHODS["centroid"].choose())
    for true, read, count in [(2, 4, 17), (0, 0, 297), (1, 0, 0), (2, 4, 17)]:
        visitor.click_cell("confusion-0", 10 * true + read)
        expect(page.get_by_text(f"{count} images of {true} read as {read}")).to_be_visible()
    assert visitor.part("in-cell").locator(".note").all_inner_texts() == [
        f"#{row}" for row in result.cell(2, 4)
    ]
    visitor.press("Row shares")
    expect(visitor.part("confusion-0")).to_contain_text("82.7")


def test_a_known_label_error_is_flagged(visitor):
    page = visitor.open("/compare?methods=Nearest+neighbours&compare=Confusions&cell=0_8_9")
    expect(visitor.part("in-cell").locator(".tile", has_text="#947")).to_contain_text("⚑")
    expect(page.get_by_text("A known label error")).to_be_visible()


def test_parameters_change_the_comparison(visitor):
    page = visitor.open("/compare?data=usps&methods=Nearest+centroid")
    expect(visitor.part("accuracies")).to_contain_text("81.42%")
    visitor.press("Parameters")
    visitor.press("angle")
    expect(visitor.part("accuracies")).to_contain_text("80.67%")
    visitor.choose("again", "Nearest centroid")
    page.keyboard.press("Escape")
    visitor.press("Head to head")
    expect(page.get_by_text("McNemar's exact test gives")).to_be_visible()


def test_the_reconstruction_follows_the_thumb_while_it_is_held(visitor):
    page = visitor.open("/pca?data=usps&pca=Reconstruction")
    before, box = visitor.pixels("rebuilt"), visitor.part("rebuilt").locator("input").bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 16)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], box["y"] + 16, steps=5)
    expect(visitor.part("rebuilt")).to_contain_text("256 components: 100.0%")
    held = visitor.pixels("rebuilt")
    assert held[:8] == before[:8]
    assert held[8:16] != before[8:16]
    assert "kept" not in page.url
    page.mouse.up()
    expect(page).to_have_url(re.compile("kept=256"))


def test_picking_points_shows_their_digits(visitor):
    page = visitor.open("/pca?data=usps&pca=Scatter")
    visitor.choose("y", "3")
    box = visitor.part("flat").bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x - 60, y - 60)
    page.mouse.down()
    page.mouse.move(x + 60, y + 60, steps=5)
    page.mouse.up()
    expect(visitor.part("picked-digits").locator(".tile").nth(10)).to_be_visible()

    visitor.open("/pca?data=usps&pca=Scatter&view=3D")
    expect(visitor.part("cloud").locator("canvas").first).to_be_visible()
    for offset in range(0, 60, 4):  # Until the pointer is on a point.
        page.mouse.move(x + offset, y + offset)
        page.wait_for_timeout(400)
        if visitor.part("cloud").locator(".hovertext").count():
            page.mouse.click(x + offset, y + offset)
            break
    expect(visitor.part("picked-digits").locator(".tile")).to_have_count(1)


def test_knn(visitor):
    page = visitor.open("/knn?data=usps")
    expect(page.get_by_text("Recommended:")).to_be_visible()
    visitor.slide("_knn-k", "Home")
    expect(page.get_by_text("94.37% right, with 113 errors")).to_be_visible()
    visitor.slide("_knn-k", "End")
    number = visitor.tile_ids("query-list")[3]
    visitor.part("query-list").locator("button.tile").nth(3).click()
    expect(visitor.part("why-view")).to_contain_text(f"#{number}")
    expect(visitor.part("why-view-steps").locator(".tile")).to_have_count(25)


def test_kmeans(visitor):
    page = visitor.open("/kmeans?data=usps")
    visitor.slide("clusters", "ArrowLeft")
    expect(visitor.part("centroids").locator(".tile")).to_have_count(9)
    expect(page.get_by_text("No centroid for")).to_be_visible()
    visitor.part("centroids").locator("button.tile").nth(4).click()
    expect(page.get_by_text("Members of cluster 5")).to_be_visible()
    visitor.click_cell("cluster-table", 23)
    expect(page.get_by_text("Members of cluster 3")).to_be_visible()
    visitor.press("Pass by pass")
    start = visitor.pixels("player")
    visitor.part("player").get_by_role("button", name="Play").click()
    expect(page).to_have_url(re.compile("pass=20"))
    assert visitor.pixels("player") != start


def test_long_work_can_be_stopped_and_leaves_the_page_usable(visitor):
    page = visitor.page
    page.goto(f"{visitor.server.url}/kmeans?kmeans=Elbow&passes=50&seed=41")
    page.get_by_role("button", name="Stop").filter(visible=True).last.click()
    expect(page.get_by_text("Clustering at each k: stopped")).to_be_visible()
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    visitor.press("usps")
    expect(visitor.part("elbow")).to_be_visible()
