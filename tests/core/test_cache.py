import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from core import lab
from core.datasets.selection import Selection
from core.methods.catalog import METHODS
from core.runtime import cache
from core.runtime.disk import DiskStore
from core.runtime.memory import MemoryStore
from core.threads import parallel_map


@pytest.fixture
def stores(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "memory", MemoryStore(10**8))
    monkeypatch.setattr(cache, "disk", DiskStore(tmp_path, 10**8))
    return tmp_path


def test_many_askers_share_one_computation(stores):
    calls, together = [], threading.Barrier(8)

    @cache.cached
    def square(n):
        calls.append(n)
        return n * n

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda _: (together.wait(), square(n=7))[1], range(8))) == [49] * 8
    assert (square(7), square(8), calls) == (49, 64, [7, 8])
    with pytest.raises(TypeError, match="array"):
        square(np.zeros(3))


def test_a_new_process_finds_the_result_and_new_code_does_not(tmp_path):
    def ask(prelude=""):
        program = f"""
from core import lab
from core.datasets.selection import Selection
from core.methods.catalog import METHODS
from core.runtime import cache
{prelude}
task = lab.evaluation.task(Selection("usps"), METHODS["centroid"].choose())
print(task.peek() is not None, task.run().right.sum())"""
        environment = os.environ | {"DIGITLAB_CACHE": str(tmp_path)}
        return subprocess.check_output(
            [sys.executable, "-c", program], env=environment, text=True
        ).strip()

    assert [ask(), ask(), ask("cache.code_version = lambda: 'edited'")] == [
        "False 1634",
        "True 1634",
        "False 1634",
    ]


def test_memory_is_bounded_and_counts_a_shared_array_once():
    store, shared = MemoryStore(3500), np.zeros(1000, np.uint8)
    for key in "abc":
        store.put(key, [shared, shared[:5]])
    assert 1000 < store.size < 1200
    store.get("a")
    store.put("d", np.zeros(2000, np.uint8))
    assert store.get("b") is not None
    store.put("e", np.zeros(3000, np.uint8))
    assert [key for key in "abcde" if store.get(key) is not None] == ["e"]
    assert store.size == 3000


def test_the_disk_is_bounded_and_drops_the_least_recently_used(tmp_path):
    store = DiskStore(tmp_path, 3500)
    for age, key in enumerate("abc"):
        store.put(key, bytes(1000))
        os.utime(tmp_path / f"{key}.cached", (age, age))
    store.get("a")
    store.put("d", bytes(1000))
    assert sorted(path.stem for path in tmp_path.iterdir()) == ["a", "c", "d"]


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:-9], lambda b: b[:200] + b"\1" + b[201:]]
)
def test_a_damaged_file_counts_as_missing(tmp_path, damage):
    store = DiskStore(tmp_path, 10**6)
    store.put("a", np.zeros(100))
    path = tmp_path / "a.cached"
    path.write_bytes(damage(path.read_bytes()))
    assert store.get("a") is None


def test_a_disk_that_cannot_be_written_is_survived(tmp_path):
    (tmp_path / "file").touch()
    store = DiskStore(tmp_path / "file" / "cache", 10**6)
    store.put("a", 1)
    assert store.get("a") is None


def test_a_stored_model_refers_to_its_training_images(stores, monkeypatch):
    selection, choice = Selection("usps"), METHODS["knn"].choose()
    before = lab.model(selection, choice).predict(lab.dataset(selection).test.X)
    assert sum(path.stat().st_size for path in stores.iterdir()) < 200_000
    monkeypatch.setattr(cache, "memory", MemoryStore(10**8))
    model = lab.fit_task(selection, choice).peek().set_to(choice)
    assert model.points_.images is lab.dataset(selection).train.X
    assert np.array_equal(model.predict(lab.dataset(selection).test.X), before)


def test_overlapping_parallel_work_gives_blas_its_threads_back():
    before = threadpool_info()
    with ThreadPoolExecutor(4) as pool:
        totals = list(pool.map(lambda n: sum(parallel_map(abs, range(n))), range(40)))
    assert totals == [n * (n - 1) // 2 for n in range(40)]
    assert threadpool_info() == before
