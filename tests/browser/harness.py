"""Starts the app on loopback, and drives it as a visitor would."""

import math
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from urllib.request import urlopen

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
SETTLED = """() => {
    const app = document.querySelector('[data-testid=stApp]');
    const busy = app?.dataset.testScriptState !== 'notRunning'
        || !document.querySelector('h1')
        || document.querySelector('[class*=st-key-waiting-], [data-testid=stSkeleton]');
    if (busy) window.quietSince = performance.now();
    return performance.now() - window.quietSince > 400;
}"""
TILE_PIXELS = """all => Promise.all(all.map(async picture => {
    const sheet = new Image();
    sheet.src = getComputedStyle(picture).backgroundImage.slice(5, -2);
    await sheet.decode();
    const { x, y, width, height } = picture.patch;
    const patch = Object.assign(document.createElement('canvas'), { width, height });
    patch.getContext('2d').drawImage(sheet, -x, -y);
    return patch.toDataURL();
}))"""


def required_program(*names):
    """Its path. Without it the test is skipped, except in CI."""
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    stop = pytest.fail if os.environ.get("CI") else pytest.skip
    return stop(f"This test needs {names[0]} on the PATH. On Debian: apt-get install {names[0]}")


def launch_chromium(playwright, program):
    software_webgl = "--enable-unsafe-swiftshader"
    return playwright.chromium.launch(executable_path=program, args=[software_webgl])


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """The app with its cache in `folder`, which is empty unless an earlier server filled it."""

    def __init__(
        self,
        folder,
        command=(sys.executable, "-m", "streamlit", "run", ROOT / "app.py"),
        prefix="",
        **environment,
    ):
        self.folder, self.command, self.port = folder, command, free_port()
        self.prefix, self.url = prefix, f"http://127.0.0.1:{self.port}{prefix}"
        folder.mkdir(exist_ok=True)
        self.environment = (
            os.environ
            | {
                "DIGITLAB_CACHE": str(folder / "cache"),
                "DIGITLAB_HOME": str(folder / "home"),
                "DIGITLAB_WARM_UP": "0",
            }
            | environment
        )

    def start(self):
        options = [
            f"--server.port={self.port}",
            "--server.headless=true",
            f"--server.baseUrlPath={self.prefix}",
        ]
        with (self.folder / "server.log").open("a") as log:
            self.process = subprocess.Popen(
                [*self.command, *options],
                cwd=self.folder,
                env=self.environment,
                stdout=log,
                stderr=log,
            )
        for _ in range(3000):
            with suppress(OSError), urlopen(f"{self.url}/_stcore/health", timeout=5):
                return self
            if self.process.poll() is not None:
                break
            time.sleep(0.02)
        self.kill()
        raise RuntimeError(f"The server did not start:\n{self.log}")

    def kill(self):
        self.process.kill()
        self.process.wait()

    @property
    def log(self):
        return (self.folder / "server.log").read_text()

    __enter__ = start

    def __exit__(self, *_):
        self.kill()
        assert "Traceback" not in self.log, self.log


class Visitor:
    def __init__(self, browser, server, phone=False, **options):
        width, height = (375, 740) if phone else (1400, 1100)
        if phone:  # Streamlit closes its menu after a choice only for a phone's browser.
            options["user_agent"] = (
                "Mozilla/5.0 (Linux; Android 14) Chrome/140.0 Mobile Safari/537.36"
            )
        context = browser.new_context(
            viewport={"width": width, "height": height}, has_touch=phone, is_mobile=phone, **options
        )
        self.server, self.page, self.problems = server, context.new_page(), []
        self.page.set_default_timeout(30_000)
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.page.on("request", self._note_other_hosts)

    def _note_other_hosts(self, request):
        if not request.url.startswith(("http://127.0.0.1:", "data:", "blob:")):
            self.problems.append(request.url)

    def open(self, address):
        self.page.goto(address if address.startswith("http") else self.server.url + address)
        return self.settle()

    def settle(self):
        """Wait until the page has all of its results."""
        self.page.evaluate("window.quietSince = performance.now()")
        self.page.wait_for_function(SETTLED, polling=50, timeout=240_000)
        assert self.page.get_by_test_id("stException").count() == 0, self.server.log
        return self.page

    def part(self, key):
        return self.page.locator(f".st-key-{key}")

    def press(self, name, within=None):
        """Click the button, option or tab with this text."""
        scope = self.part(within) if within else self.page
        scope.locator("button, [role=tab]").filter(
            has=self.page.get_by_text(name, exact=True)
        ).filter(visible=True).first.click()
        self.settle()

    def choose(self, key, option):
        self.part(key).get_by_role("combobox").press("ArrowDown")
        named = (
            self.page.get_by_role("option", name=option, exact=True)
            if isinstance(option, str)
            else option
        )
        named.click()
        self.settle()

    def slide(self, key, *presses):
        for press in presses:
            self.part(key).get_by_role("slider").press(press)
            self.settle()

    def go_to(self, group, title):
        self.page.get_by_test_id("stTopNavSection").filter(has_text=group).filter(
            visible=True
        ).first.click()
        self.page.get_by_role("menuitem", name=title).filter(visible=True).first.click()
        self.settle()

    def click_cell(self, key, position):
        """Click a heatmap's cell, counted row by row."""
        target = self.part(key).locator(".scatterlayer .point").nth(position)
        self.part(key).scroll_into_view_if_needed()
        box = target.bounding_box()
        self.page.mouse.move(box["x"] + 8, box["y"] + 8)
        self.page.wait_for_timeout(100)
        self.page.mouse.click(box["x"] + 9, box["y"] + 9)
        self.settle()

    def upload(self, *paths):
        self.page.locator("input[type=file]").first.set_input_files(paths)
        self.page.wait_for_timeout(700)
        self.settle()

    def download(self, name):
        """The path of the file that the button with this text gives."""
        with self.page.expect_download() as arriving:
            self.page.get_by_role("button", name=name).filter(visible=True).first.click()
        return arriving.value.path()

    def tile_ids(self, key):
        return (
            self.part(key)
            .locator("button.tile")
            .evaluate_all("all => all.map(tile => +tile.dataset.id)")
        )

    def pixels(self, key):
        """What each tile in this part shows."""
        return self.part(key).locator(".picture").evaluate_all(TILE_PIXELS)

    def draw(self, strokes, touch=False):
        canvas = self.page.locator("canvas.upper-canvas")
        canvas.scroll_into_view_if_needed()
        self.page.wait_for_timeout(200)  # It is laid out a moment after it appears.
        box = canvas.bounding_box()
        zoom = box["width"] / canvas.evaluate("canvas => canvas.offsetWidth")
        for frame in self.page.locator(".st-key-pad, .st-key-envelope").all():
            box["y"] = frame.bounding_box()["y"]  # The canvas's top is cut off.
        for stroke in strokes:
            # The canvas rounds corners off between far points, so a pen gives it near ones.
            steps = [
                np.linspace(a, b, 1 + int(math.dist(a, b) / 12), endpoint=False)
                for a, b in pairwise(stroke)
            ]
            points = [
                {"x": box["x"] + zoom * x, "y": box["y"] + zoom * y}
                for x, y in np.vstack([*steps, stroke[-1:]])
            ]
            (self._touch if touch else self._drag)(points)

    def _drag(self, points):
        self.page.mouse.move(**points[0])
        self.page.mouse.down()
        for point in points[1:]:
            self.page.mouse.move(**point)
        self.page.mouse.up()

    def _touch(self, points):
        device = self.page.context.new_cdp_session(self.page)
        for kind, fingers in [
            ("touchStart", points[:1]),
            *(("touchMove", [point]) for point in points[1:]),
            ("touchEnd", []),
        ]:
            device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
