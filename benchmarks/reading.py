"""Reading MNIST's training set from CSV: `python -m benchmarks.reading`."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import core


def main() -> None:
    train = core.load_dataset("mnist").train
    with TemporaryDirectory() as folder:
        path = Path(folder) / "mnist.csv"
        np.savetxt(path, np.c_[train.y, np.rint(255 * train.X)].astype(int), "%d", delimiter=",")
        started = time.perf_counter()
        data = core.read_dataset(path)
        seconds, count = time.perf_counter() - started, len(data.train) + len(data.test)
        print(f"{count:,} images from {path.stat().st_size / 1e6:.0f} MB in {seconds:.1f} s")


if __name__ == "__main__":
    main()
