import pytest
from playwright.sync_api import expect

from core.methods.catalog import METHODS
from tests.strokes import DIGITS, placed


@pytest.mark.parametrize("data", ["mnist", "usps", "mnist-5k"])
def test_drawing_with_a_mouse(visitor, data):
    page = visitor.open(f"/?data={data}")
    expect(page.locator(".verdict, .answer")).to_have_count(0)
    visitor.draw(placed(DIGITS[3], 150, 20, 110))
    expect(page.locator(".verdict > b")).to_have_text("3")
    expect(page.locator(".answer")).to_have_count(len(METHODS))
    visitor.press("Clear")
    expect(page.locator(".verdict, .answer")).to_have_count(0)


def test_drawing_with_a_finger(new_visitor, server):
    visitor = new_visitor(server, phone=True)
    page = visitor.open("/")
    visitor.draw(placed(DIGITS[2], 40, 30, 200), touch=True)
    expect(page.locator(".verdict > b")).to_have_text("2")
    expect(page.locator(".verdict")).to_be_in_viewport()


def test_quick_methods_answer_while_slow_ones_are_fitting(visitor):
    page = visitor.page
    page.goto(f"{visitor.server.url}/?set=logistic.penalty-0.03_nmf.rank-100")
    visitor.draw(placed(DIGITS[7], 40, 30, 200))
    expect(page.locator(".verdict > b")).to_have_text("7")
    expect(page.get_by_text("Fitting Logistic regression")).to_be_visible()
    visitor.settle()
    expect(page.locator(".answer")).to_have_count(len(METHODS))
