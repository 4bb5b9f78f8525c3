"""The pages that explain, probe and teach, on every data set."""

import pytest
from playwright.sync_api import expect

from core.methods.catalog import METHODS
from tests.strokes import DIGITS, placed

every_set = pytest.mark.parametrize("data", ["mnist&size=2000", "usps", "mnist-5k"])


@every_set
def test_subspaces_logistic_mixtures_and_probe(visitor, data):
    page = visitor.open(f"/subspaces?data={data}&set=nmf.rank-6_svd.rank-12")
    expect(visitor.part("svd-basis").locator(".tile")).to_have_count(12)
    expect(visitor.part("nmf-basis").locator(".tile")).to_have_count(6)
    visitor.press("Important parts")
    expect(visitor.part("important").locator(".tile")).to_have_count(6)

    visitor.go_to("Methods", "Logistic")
    weights = visitor.pixels("weights")
    visitor.slide("_logistic-penalty", "End")
    assert len(weights) == 10
    assert visitor.pixels("weights") != weights
    expect(page.get_by_test_id("stMetric")).to_have_count(3)
    visitor.press("100 predictions")
    wrong = visitor.part("hundred").locator(".wrong")
    expect(page.get_by_text(f"{wrong.count()} of 100")).to_be_visible()

    visitor.go_to("Methods", "Mixtures")
    expect(visitor.part("clouds-0").locator(".tile").first).to_be_visible()

    visitor.go_to("Evaluate", "Probe")
    expect(visitor.part("importance").locator(".textpoint")).to_have_count(16)
    visitor.press("Robustness")
    expect(visitor.part("robustness").locator(".legend")).to_contain_text("Gaussian mixtures")


@every_set
def test_probabilities_ensembles_and_rejection(visitor, data):
    page = visitor.open(f"/compare?data={data}&compare=Probabilities")
    expect(visitor.part("roc-curves").locator(".legendtext")).to_have_count(10)
    visitor.press("Ensemble")
    expect(page.get_by_text("its best member")).to_be_visible()
    visitor.press("Post office")
    expect(visitor.part("rejection").locator(".legendtext")).to_have_count(5)


def test_an_error_from_a_heatmap_is_explained(visitor):
    visitor.open("/compare?data=usps&compare=Confusions&cell=0_2_4")
    visitor.part("in-cell").locator("button.tile").first.click()
    expect(visitor.part("why-view")).to_contain_text("labelled 2")
    expect(visitor.part("why-view-steps").locator(".marked .caption").first).to_have_text("4")


def test_every_method_explains_a_drawing(visitor):
    visitor.open("/?data=usps&size=500")
    visitor.draw(placed(DIGITS[0], 40, 30, 200))
    for method in METHODS.values():
        visitor.choose("why", method.title)
        expect(visitor.part("why-view")).to_contain_text(method.idea)
        expect(visitor.part("why-view").locator(".katex").first).to_be_visible()
        expect(visitor.part("why-view-steps").locator(".tile").first).to_be_visible()


def test_a_lesson_reveals_an_answer_and_links_to_its_set_up(visitor):
    page = visitor.open("/lessons?digits=1&digits=7")
    page.get_by_text("Which digits are confused most?").click()
    expect(page.get_by_text("0 as 6 (39 times)")).to_be_visible()
    with page.expect_popup() as popup:
        page.get_by_role("link", name="Both confusion matrices").click()
    expect(popup.value.get_by_text("Nearest centroid: 81.42%")).to_be_visible()
    expect(popup.value.get_by_text("Nearest centroid (2): 80.67%")).to_be_visible()
