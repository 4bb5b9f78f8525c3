"""Independent pieces of NumPy work, spread over the cores."""

import functools
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from . import progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_lock = threading.Lock()
_users = 0
_limit = ExitStack()
_cores = 1
_this_thread = threading.local()


@functools.cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@contextmanager
def _held_limit() -> Iterator[None]:
    """Only the thread that set OpenBLAS's limit may lift it, so one thread is started for both."""
    held, released = threading.Event(), threading.Event()

    def hold() -> None:
        with _blas().limit(limits=1):
            held.set()
            released.wait()

    holder = threading.Thread(target=hold, daemon=True)
    holder.start()
    held.wait()
    try:
        yield
    finally:
        released.set()
        holder.join()


@contextmanager
def single_threaded_blas() -> Iterator[int]:
    """Take the cores from BLAS, and yield how many it was allowed to use.

    The limit holds for the whole process, so the first caller sets it and the last lifts it.
    """
    global _users, _cores
    with _lock:
        if _users == 0:
            _cores = max((library["num_threads"] for library in _blas().info()), default=1)
            _limit.enter_context(_held_limit())
        _users += 1
    try:
        yield _cores
    finally:
        with _lock:
            _users -= 1
            if _users == 0:
                _limit.close()


def parallel_map(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Like map, on threads, reporting progress.

    BLAS alone would spread only the matrix products. One piece a core spreads all of the work.
    """
    if len(items) < 2 or getattr(_this_thread, "is_worker", False):
        return [work(item) for item in items]
    results = []
    with single_threaded_blas() as cores:
        pool = ThreadPoolExecutor(
            cores, initializer=setattr, initargs=(_this_thread, "is_worker", True)
        )
        try:
            for result in pool.map(work, items):
                results.append(result)
                progress.report(len(results) / len(items))
        finally:
            pool.shutdown(cancel_futures=True)
    return results
