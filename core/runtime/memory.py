"""The cache's memory tier."""

import io
import pickle
import threading
from collections import OrderedDict
from typing import Any

import numpy as np

from . import allocator

WORTH_GIVING_BACK = 20_000_000

# By identity: a holder of bytes, kept alive so that its identity is not reused, and how many.
Footprint = dict[int, tuple[object, int]]


def footprint(value: object) -> Footprint:
    """The arrays that a value keeps alive, and the rest of it."""
    arrays: Footprint = {}

    class Walker(pickle.Pickler):  # Pickling visits every part; arrays are noted, not copied.
        def persistent_id(self, part: object) -> int | None:
            if not isinstance(part, np.ndarray):
                return None
            while isinstance(part.base, np.ndarray):
                part = part.base
            arrays[id(part)] = part, part.nbytes
            return 0

    rest = io.BytesIO()
    Walker(rest).dump(value)
    return {id(value): (value, rest.tell())} | arrays


class MemoryStore:
    """Keeps the most recently used values within a number of bytes.

    Many models point at the same training images, so an array counts once however many values
    hold it. A cache that sizes each value alone would count those 188 MB for every model.
    """

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._entries: OrderedDict[str, tuple[Any, Footprint]] = OrderedDict()
        self._holders: dict[int, int] = {}
        self._lock = threading.Lock()
        self.size = 0

    def get(self, key: str) -> Any:
        """The value, or None."""
        with self._lock:
            if key not in self._entries:
                return None
            self._entries.move_to_end(key)
            return self._entries[key][0]

    def put(self, key: str, value: object) -> None:
        parts = footprint(value)
        with self._lock:
            if key in self._entries:
                return
            self._entries[key] = value, parts
            self._count(parts, +1)
        self.make_room(0)

    def make_room(self, needed: int) -> None:
        """Drop the least recently used, but never the last, until this many more bytes fit."""
        with self._lock:
            before = self.size
            while self.size + needed > self.limit and len(self._entries) > 1:
                self._count(self._entries.popitem(last=False)[1][1], -1)
            freed = before - self.size
        if freed > WORTH_GIVING_BACK:
            allocator.give_back()

    def forget(self, part_of_key: str) -> None:
        with self._lock:
            for key in [key for key in self._entries if part_of_key in key]:
                self._count(self._entries.pop(key)[1], -1)

    def _count(self, parts: Footprint, change: int) -> None:
        for part, (_, size) in parts.items():
            before = self._holders.pop(part, 0)
            if before + change:
                self._holders[part] = before + change
            if not before or not before + change:
                self.size += change * size
