import pytest
from playwright.sync_api import expect

from core.methods.catalog import METHODS
from tests.core.test_handwriting import LIGHTS, TEXT, picture, writing
from tests.strokes import DIGITS, placed

from .harness import Visitor, required_program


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


def test_a_zip_code_on_a_phone(new_visitor, server):
    visitor = new_visitor(server, phone=True)
    visitor.open("/?draw=Zip+code")
    visitor.draw(
        [
            stroke
            for at, digit in enumerate("90210")
            for stroke in placed(DIGITS[int(digit)], 10 + 130 * at, 40, 150)
        ],
        touch=True,
    )
    expect(visitor.part("digits-read")).to_contain_text("90210")
    expect(visitor.part("marks").locator(".note")).to_have_count(5)


def test_a_photo_and_a_file_that_is_none(visitor, tmp_path):
    picture(writing(), (230, 220, 190), (30, 40, 120), LIGHTS["uneven"], noise=3).save(
        tmp_path / "note.heic"
    )
    (tmp_path / "note.jpg").write_text("not a picture")
    page = visitor.open("/?draw=Photo")
    visitor.upload(tmp_path / "note.heic")
    expect(visitor.part("digits-read").locator("code")).to_have_text(TEXT)
    visitor.upload(tmp_path / "note.jpg")
    expect(page.get_by_text("This is not an image that can be read")).to_be_visible()


def test_the_camera(browser, server, tmp_path):
    film = tmp_path / "note.mjpeg"
    picture(writing(), (230, 220, 190), (30, 40, 120), noise=3).save(film, "JPEG")
    with browser.browser_type.launch(
        executable_path=required_program("chromium", "chromium-browser"),
        args=["--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={film}"],
    ) as filming:
        visitor = Visitor(filming, server, permissions=["camera"])
        page = visitor.open("/?draw=Camera")
        page.wait_for_function("document.querySelector('video')?.currentTime > 0.5")
        page.get_by_test_id("stCameraInputButton").click()
        expect(visitor.part("digits-read").locator("code")).to_have_text(TEXT)


def test_a_scribble_is_doubted_and_a_lesson_is_for_one_visitor(visitor, new_visitor, server):
    page = visitor.open("/?data=usps&size=500")
    visitor.draw([[(40 + 22 * at, 50 + 170 * (at % 2)) for at in range(10)]])
    expect(page.locator(".verdict")).to_contain_text("doesn't look like a digit")
    visitor.press("Clear")
    cross = [[(60, 50), (210, 230)], [(210, 50), (60, 230)]]
    visitor.draw(cross)
    visitor.settle().get_by_label("It should read").fill("4")
    visitor.press("Teach it")
    expect(page.locator(".verdict > b")).to_have_text("4")

    other = new_visitor(server)
    other.open(page.url)
    other.draw(cross)
    expect(other.page.locator(".verdict > b")).to_have_text("?")

    visitor.open("/?data=usps&size=500&draw=My+digits")
    expect(visitor.part("table-my-scores")).to_contain_text("Nearest centroid")
    _, row = visitor.download("Download my digits").read_text().splitlines()
    assert (row[:2], row.count(",")) == ("4,", 784)
