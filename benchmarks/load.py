"""A class on one server process, on loopback: `python -m benchmarks.load`.

Viewers visit pages, move controls and draw, with two to six seconds of thought between actions,
while one of them runs searches. The same visits are made from a cold cache and then again.
"""

import argparse
import asyncio
import re
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from tests.browser.harness import Server
from tests.strokes import DIGITS, placed

from .handwriting import on_canvas
from .viewer import Viewer

# By page, the control that a student would move, and among which values.
MOVES = {
    "gallery": ("split", ["Training", "Test"]),
    "compare?compare=Confusions": ("cells", ["Counts", "Row shares"]),
    "pca?pca=Variance": ("target", ["80", "90", "95"]),
    "knn": ("_knn-k", ["1", "3", "5", "9"]),
    "kmeans": ("clusters", ["8", "10", "12"]),
    "subspaces": ("_svd-rank", ["5", "10", "40"]),
    "logistic": ("_logistic-penalty", ["0.1", "100"]),
    "probe": ("damage", ["permute", "blank"]),
}


def peak_megabytes(server: Server) -> float:
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6


async def student(url: str, number: int, until: float, times: list[float]) -> list[str]:
    random = np.random.default_rng(number)
    await asyncio.sleep(random.uniform(0, 3))
    async with Viewer(url) as viewer:
        address = ""
        while time.monotonic() < until:
            times.append(await viewer.open(address))
            for _ in range(2):
                await viewer.stay(random.uniform(2, 6))
                if not address:
                    strokes = placed(DIGITS[random.integers(10)], 30, 30, random.uniform(120, 220))
                    times.append(await viewer.draw(on_canvas(strokes, 16)))
                elif (key := MOVES[address][0]) in viewer.widgets:
                    times.append(await viewer.set(key, random.choice(MOVES[address][1])))
            await viewer.stay(random.uniform(2, 6))
            address = str(random.choice(["", "", *MOVES]))
        return viewer.errors


async def tuner(url: str, seed: int, until: float) -> list[str]:
    async with Viewer(url) as viewer:
        while time.monotonic() < until:
            await viewer.open(
                f"tune?tuned=Nearest+neighbours&folds=5+folds&seed={(seed := seed + 1)}"
            )
            await viewer.press("Search")
            while viewer.polls and time.monotonic() < until:
                await viewer.stay(1)
        if viewer.polls:
            await viewer.press("Stop")
        return viewer.errors


async def lesson(server: Server, name: str, viewers: int, seconds: float) -> None:
    times: list[float] = []
    until, process = time.monotonic() + seconds, psutil.Process(server.process.pid)
    process.cpu_percent()
    students = (student(server.url, number, until, times) for number in range(viewers - 1))
    errors = [
        error
        for own in await asyncio.gather(
            tuner(server.url, 100 * viewers + len(name), until), *students
        )
        for error in own
    ]
    computed = Counter(re.findall(r"Computed (fit-\S+)", server.log))
    print(
        f"| {name} | {viewers} | {len(times)} | {np.median(times):.2f} s |"
        f" {np.quantile(times, 0.95):.2f} s | {len(errors)} |"
        f" {sum(count > 1 for count in computed.values())} of {len(computed)} |"
        f" {peak_megabytes(server):.0f} MB |",
        *errors[:5],
        flush=True,
    )


async def warm(server: Server) -> None:
    """Finish whatever the cold lesson left uncomputed."""
    async with Viewer(server.url) as viewer:
        for address, (key, options) in {"": ("", []), **MOVES}.items():
            await viewer.open(address)
            await viewer.stay()
            for option in options:
                await viewer.set(key, option)
                await viewer.stay()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--viewers", type=int, nargs="+", default=[30], help="several find the limit"
    )
    parser.add_argument("--seconds", type=float, default=60)
    arguments = parser.parse_args()
    print(
        "| Cache | Viewers | Actions | Median | 95th percentile | Errors | Fits repeated | Peak"
        " memory |\n" + "| --- " * 8 + "|"
    )
    with (
        TemporaryDirectory() as folder,
        Server(Path(folder), DIGITLAB_LOG="info", DIGITLAB_WARM_UP="1") as server,
    ):
        asyncio.run(lesson(server, "cold", arguments.viewers[0], arguments.seconds))
        asyncio.run(warm(server))
        for viewers in arguments.viewers:
            asyncio.run(lesson(server, "warmed", viewers, arguments.seconds))


if __name__ == "__main__":
    main()
