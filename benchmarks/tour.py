"""Every page at its defaults on MNIST, cold and after a restart, and then memory under churn.

`python -m benchmarks.tour`. Times are the server's: a browser adds its own painting.
"""

import argparse
import asyncio
import re
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from tests.browser.harness import Server
from tests.browser.test_pages import TITLES

from .load import peak_megabytes
from .viewer import Viewer

QUICK_PAGES = [
    "gallery",
    "compare",
    "pca?pca=Variance",
    "pca?pca=Histograms",
    "knn",
    "kmeans",
    "probe",
]


async def tour(server: Server) -> dict[str, tuple[float, float, float]]:
    found = {}
    async with Viewer(server.url) as viewer:
        for address in TITLES:
            started = time.perf_counter()
            first = await viewer.open(address)
            await viewer.stay()
            found[address] = first, time.perf_counter() - started, peak_megabytes(server)
        assert not viewer.errors, viewer.errors
    return found


async def churn(server: Server, changes: int) -> None:
    """Random changes to the shared and the pages' own controls, without waiting for results."""
    random, process = np.random.default_rng(0), psutil.Process(server.process.pid)
    async with Viewer(server.url) as viewer:
        for done in range(changes):
            if done % 8 == 0:
                await viewer.open(str(random.choice(QUICK_PAGES)))
            choices = viewer.choices()
            key = str(random.choice(sorted(choices)))
            await viewer.set(key, random.choice(choices[key]))
            if (done + 1) % (changes // 5) == 0:
                print(
                    f"After {done + 1} changes: {process.memory_info().rss / 1e6:.0f} MB",
                    flush=True,
                )
        assert not viewer.errors, viewer.errors
    print(f"Peak: {peak_megabytes(server):.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--changes", type=int, default=1000)
    changes = parser.parse_args().changes
    with TemporaryDirectory() as folder:
        with Server(Path(folder), DIGITLAB_LOG="info", DIGITLAB_WARM_UP="1") as server:
            cold = asyncio.run(tour(server))
            print(f"Peak over the tour: {peak_megabytes(server):.0f} MB")
            fits = re.findall(r"Computed (fit-\S+)", server.log)
        with Server(Path(folder), DIGITLAB_LOG="info", DIGITLAB_WARM_UP="1") as server:
            restarted = asyncio.run(tour(server))
            refits = set(re.findall(r"Computed (fit-\S+)", server.log)[len(fits) :]) & set(fits)
            print(
                f"After a restart: {len(refits)} of {len(fits)} fits repeated, peak"
                f" {peak_megabytes(server):.0f} MB\n"
            )
            print(
                "| Page | First drawn | Complete | Complete after a restart | Peak so far |\n"
                + "| --- " * 5
                + "|"
            )
            for address, (first, complete, peak) in cold.items():
                print(
                    f"| {address} | {first:.1f} s | {complete:.1f} s |"
                    f" {restarted[address][1]:.1f} s | {peak:.0f} MB |",
                    flush=True,
                )
            if changes:
                asyncio.run(churn(server, changes))


if __name__ == "__main__":
    main()
