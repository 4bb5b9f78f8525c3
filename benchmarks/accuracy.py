"""Every method at its defaults on MNIST and USPS: `python -m benchmarks.accuracy`."""

import time

import core
from core.methods.catalog import METHODS


def main() -> None:
    sets = [core.load_dataset(name) for name in ("mnist", "usps")]
    print("| Method | MNIST | Fit | USPS | Fit |\n" + "| --- " * 5 + "|")
    for method in METHODS.values():
        cells = [method.title]
        for data in sets:
            started = time.perf_counter()
            model = method.choose().build(data).fit(data.train.X, data.train.y)
            seconds = time.perf_counter() - started
            cells += [f"{model.score(data.test.X, data.test.y):.2%}", f"{seconds:.2f} s"]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
