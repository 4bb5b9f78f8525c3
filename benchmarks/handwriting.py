"""Measures the handwriting reader on real samples: `python -m benchmarks.handwriting FOLDER`.

The folder holds any of:
  strokes.json        [{"label", "writer", "strokes": [[[x, y], ...], ...]}, ...], with y down
  scans/<digit>/*     one digit a file, named <writer>_...
  photos/*            with their readings in a table of README.md: | `name` | 123 / 45 | ...
"""

import argparse
import json
import re
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

from core.handwriting.reader import DOUBT, read
from tests.browser.harness import Server, Visitor, launch_chromium, required_program
from tests.strokes import drawn

CANVAS = 280
Sample = tuple[str, str, Image.Image | Path]  # Writer, digit and picture.


def placed_at_random(strokes: list, random: np.random.Generator, pen: float) -> list[np.ndarray]:
    """Anywhere on the canvas, 90 to 250 pixels tall, or as tall as its width allows."""
    points = np.vstack(strokes)
    low, extent, room = points.min(axis=0), np.ptp(points, axis=0).clip(min=1), CANVAS - pen - 2
    scale = min(random.uniform(90, 250) / extent[1], room / extent.max())
    corner = pen / 2 + 1 + random.random(2) * (room - scale * extent)
    return [corner + scale * (np.array(stroke) - low) for stroke in strokes]


def on_canvas(strokes: list, pen: float) -> Image.Image:
    return Image.fromarray(np.rint(255 * (1 - drawn(strokes, pen))).astype(np.uint8))


def replayed(samples: list[dict], pens: tuple[int, int]) -> Iterator[Sample]:
    random = np.random.default_rng(0)
    for sample in samples:
        pen = random.uniform(*pens)
        yield (
            sample["writer"],
            str(sample["label"]),
            on_canvas(placed_at_random(sample["strokes"], random, pen), pen),
        )


def measure(name: str, samples: Iterable[Sample]) -> None:
    writers, right, split, doubted, confidence = [], [], [], [], []
    for writer, label, picture in samples:
        reading = read(picture)
        writers.append(writer)
        right.append(reading.text == label)
        split.append(len(reading.text) != 1)
        doubted.append(reading.text == DOUBT)
        confidence.append(
            reading.marks[0].confidence if reading.text.isdigit() and not split[-1] else np.nan
        )
    hits, claimed = np.array(right), np.array(confidence)
    second_half = np.isin(writers, sorted(set(writers))[1::2])
    print(
        f"{name}: {hits.mean():.2%} of {len(hits):,} right ({hits[second_half].mean():.2%} for"
        f" every second writer); {sum(split)} split wrongly; {np.mean(doubted):.2%} doubted"
    )
    for low, high in [(0, 0.9), (0.9, 0.99), (0.99, 1)]:
        if (band := (claimed > low) & (claimed <= high)).any():
            print(
                f"  confidence {claimed[band].mean():.1%} on {band.sum():,}:"
                f" {hits[band].mean():.1%} right"
            )


def photos(folder: Path) -> None:
    table = (folder / "README.md").read_text(encoding="utf-8")
    for name, truth in re.findall(r"^\| `([^`]+)` \| ([\d /]+) \|", table, re.MULTILINE):
        started = time.perf_counter()
        text = read(folder / "photos" / name).text.replace("\n", " / ")
        print(
            f"{name}: {text} is {'exact' if text == truth else f'not {truth}'}, in"
            f" {time.perf_counter() - started:.2f} s"
        )


def through_the_canvas(samples: list[dict], count: int) -> None:
    """Draw samples on the real page with a mouse, and compare its answers with Python's."""
    random = np.random.default_rng(1)
    agreed = right = 0
    with (
        TemporaryDirectory() as folder,
        Server(Path(folder)) as server,
        sync_playwright() as playwright,
    ):
        visitor = Visitor(launch_chromium(playwright, required_program("chromium")), server)
        page = visitor.open("/?data=usps&size=500")
        for at in random.choice(len(samples), count, replace=False):
            strokes = placed_at_random(samples[at]["strokes"], random, 16)
            visitor.draw(strokes)
            shown = visitor.settle().locator(".verdict > b, .st-key-digits-read code").inner_text()
            agreed += shown == read(on_canvas(strokes, 16)).text
            right += shown == str(samples[at]["label"])
            page.get_by_role("button", name="Clear").click()
            page.get_by_text("Nothing is drawn yet").wait_for()
    print(f"Through the canvas: {agreed} of {count} agree with Python, and {right} are right")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--canvas", type=int, default=0, help="also draw this many in a browser")
    arguments = parser.parse_args()
    folder = arguments.folder
    if (folder / "photos").is_dir():
        photos(folder)
    if scans := sorted(folder.glob("scans/*/*")):
        measure("Scans", ((path.name.split("_")[0], path.parent.name, path) for path in scans))
    if (folder / "strokes.json").exists():
        samples = json.loads((folder / "strokes.json").read_text(encoding="utf-8"))
        measure("Strokes, 16 px pen", replayed(samples, (16, 16)))
        measure("Strokes, pens of 3 to 24 px", replayed(samples, (3, 24)))
        if arguments.canvas:
            through_the_canvas(samples, arguments.canvas)


if __name__ == "__main__":
    main()
