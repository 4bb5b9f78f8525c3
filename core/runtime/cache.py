"""One cache for all viewers, in memory and on disk, that computes each key once."""

import functools
import hashlib
import inspect
import logging
import re
import sys
import threading
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, ParamSpec, TypeVar

import numpy as np
import scipy
import sklearn

from .. import progress
from . import settings
from .disk import DiskStore
from .memory import MemoryStore

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

memory = MemoryStore(settings.memory_limit())
disk = DiskStore(settings.cache_folder(), settings.disk_limit())

PRIVATE_NAME = re.compile(r"own[0-9a-f]{20}")

_log = logging.getLogger(__name__)
_locks: weakref.WeakValueDictionary[str, threading.Semaphore] = weakref.WeakValueDictionary()
_locks_guard = threading.Lock()


@functools.cache
def code_version() -> str:
    """Changes with the core's code, its data or its libraries, so that no stale value is read."""
    core = Path(__file__).resolve().parents[1]
    versions = (
        __name__,
        sys.version_info[:2],
        np.__version__,
        scipy.__version__,
        sklearn.__version__,
    )
    digest = hashlib.sha256(repr(versions).encode())
    for path in [*sorted(core.rglob("*.py")), core.parent / "data" / "SHA256SUMS"]:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def forget(private_name: str) -> None:
    """Drop every result that was made from this data set."""
    memory.forget(private_name)
    disk.forget(private_name)


@dataclass(frozen=True)
class Task(Generic[Result]):
    """One call of a cached function, not yet made. One that is not `kept` runs every time."""

    key: str
    compute: Callable[[], Result]
    on_disk: bool = False
    kept: bool = True

    def peek(self) -> Result | None:
        """The result if it is cached. Never computes it."""
        value = memory.get(self.key)
        if value is None and self.on_disk and (value := disk.get(self.key)) is not None:
            memory.put(self.key, value)
        return value

    def run(self) -> Result:
        """The result. Whoever asks while it is being computed waits for that computation."""
        if not self.kept:
            return self.compute()
        if (value := memory.get(self.key)) is not None:
            return value
        with _locks_guard:
            lock = _locks.setdefault(self.key, threading.Semaphore())
        while not lock.acquire(timeout=0.2):
            progress.report(0)  # Lets a cancelled job stop waiting.
        try:
            if (value := self.peek()) is None:
                value = self.compute()
                _log.info("Computed %s", self.key)
                memory.put(self.key, value)
                if self.on_disk:
                    disk.put(self.key, value)
            return value
        finally:
            lock.release()


class Cached(Generic[Arguments, Result]):
    """A function whose results are shared, and so must never be changed by a caller.

    Its arguments are small values that their repr describes in full. Its result is never None.
    """

    def __init__(self, function: Callable[Arguments, Result], on_disk: bool) -> None:
        functools.update_wrapper(self, function)
        self._function = function
        self._signature = inspect.signature(function)
        self._on_disk = on_disk

    def task(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Task[Result]:
        bound = self._signature.bind(*args, **kwargs)
        bound.apply_defaults()
        if any(isinstance(value, np.ndarray) for value in bound.arguments.values()):
            raise TypeError("An array cannot key the cache: its repr leaves most of it out.")
        call: Any = self._function
        text = repr((code_version(), call.__module__, call.__qualname__, bound.args))
        # A visitor's own data set is named in the key, so that all made from it can be forgotten.
        parts = (
            call.__name__.strip("_"),
            *PRIVATE_NAME.findall(text)[:1],
            hashlib.sha256(text.encode()).hexdigest()[:32],
        )
        key = "-".join(parts)
        return Task(key, functools.partial(call, *args, **kwargs), self._on_disk)

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return self.task(*args, **kwargs).run()


def cached(function: Callable[Arguments, Result]) -> Cached[Arguments, Result]:
    return Cached(function, on_disk=True)


def cached_in_memory(function: Callable[Arguments, Result]) -> Cached[Arguments, Result]:
    """For results that are as quick to compute as to read from disk."""
    return Cached(function, on_disk=False)
