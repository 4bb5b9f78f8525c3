"""Times Digit Lab and its peers in turn, with the same threads and no cache: `make bench`."""

import argparse
import os
import time
import tracemalloc
import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_info

import core
from core.datasets.dataset import Split

from .jobs import JOBS, Work

FASHION = Path("/usr/share/datasets/fashion-mnist")  # Debian's dataset-fashion-mnist.


def noise() -> core.Dataset:
    random = np.random.default_rng(0)
    train, test = (
        Split(random.random((n, 784), np.float32), np.arange(n) % 10, np.arange(n))
        for n in (20_000, 2000)
    )
    return replace(core.load_dataset("mnist-5k"), train=train, test=test, image_shape=(28, 28))


def with_queries(data: core.Dataset, count: int) -> core.Dataset:
    return replace(data, test=data.test.take(np.arange(count)))


def shifted() -> core.Dataset:
    """Ten copies of MNIST, each moved by a pixel or two."""
    data = with_queries(core.load_dataset("mnist"), 2000)
    moves = [(down, right) for down in (-1, 0, 1) for right in (-1, 0, 1)] + [(0, 2)]
    X = np.vstack([np.roll(data.train.X, 28 * down + right, axis=1) for down, right in moves])
    return replace(data, train=Split(X, np.tile(data.train.y, 10), np.arange(len(X))))


INPUTS: dict[str, Callable[[], core.Dataset]] = {
    "mnist": lambda: core.load_dataset("mnist"),
    "usps": lambda: core.load_dataset("usps"),
    "500": lambda: with_queries(core.select(core.load_dataset("mnist"), size=500), 500),
    "fashion": lambda: core.read_dataset(*sorted(FASHION.glob("*.gz"))),
    "noise": noise,
    "one-query": lambda: with_queries(core.load_dataset("mnist"), 1),
    "600k": shifted,
}


def timed(work: Work, data: core.Dataset) -> tuple[float, Any]:
    """The best of up to 30 runs, as many as fit in three seconds."""
    seconds: list[float] = []
    time.sleep(0.2)  # The last library's threads spin for a moment after their work.
    while len(seconds) < 30 and sum(seconds) < 3:
        started = time.perf_counter()
        result = work(data)
        seconds.append(time.perf_counter() - started)
    return min(seconds), result


def megabytes(work: Work, data: core.Dataset) -> float:
    """The most that the work holds at once, beside the data."""
    tracemalloc.start()
    work(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def applies(job: str, name: str) -> bool:
    if job == "knn-grid":  # The peer would take hours on the larger sets.
        return name in ("usps", "500")
    return name != "one-query" or job.startswith("knn")  # Only a search changes with one query.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--inputs", nargs="+", choices=INPUTS, default=["mnist", "usps"])
    parser.add_argument("--jobs", nargs="+", choices=JOBS, default=list(JOBS))
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    kernels = sorted(
        {
            f"{library['prefix']} {library.get('architecture')}"
            for library in threadpool_info()
            if library["user_api"] == "blas"
        }
    )
    print(f"{os.cpu_count()} cores; {', '.join(kernels)}\n")
    print("| Input | Job | Ours | Fastest peer | Ratio | Target | Agreement | Our memory |")
    print("| --- " * 8 + "|")
    for name in arguments.inputs:
        data = INPUTS[name]()
        for key in (key for key in arguments.jobs if applies(key, name)):
            job = JOBS[key]
            seconds, ours = timed(job.ours, data)
            peers = {peer: timed(work, data) for peer, work in job.peers.items()}
            peer = min(peers, key=lambda peer: peers[peer][0])
            agreed, detail = job.agree(data, ours, peers[peer][1])
            target = job.target if name == ("usps" if key == "knn-grid" else "mnist") else 1 / 1.2
            ratio = peers[peer][0] / seconds
            cells = (
                name,
                key,
                f"{seconds:.3g} s",
                f"{peer} {peers[peer][0]:.3g} s",
                f"{ratio:.{1 if ratio > 2 else 2}f}x",
                f"{target:.2g}x" + " MISSED" * (ratio < target),
                detail + " DIFFERENT" * (not agreed),
                f"{megabytes(job.ours, data):,.0f} MB",
            )
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
