"""The cache's disk tier. It holds nothing that cannot be computed again."""

import io
import logging
import os
import pickle
import tempfile
import weakref
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..arrays import Array

_log = logging.getLogger(__name__)
_recipes: dict[int, tuple[Callable[..., Array], tuple[Any, ...]]] = {}


def store_by_recipe(array: Array, rebuild: Callable[..., Array], *arguments: Any) -> None:
    """Wherever a stored value holds this array, store the call that rebuilds it instead."""
    if id(array) not in _recipes:
        _recipes[id(array)] = rebuild, arguments
        weakref.finalize(array, _recipes.pop, id(array), None)


class _Pickler(pickle.Pickler):
    def reducer_override(self, part: object) -> Any:
        return _recipes.get(id(part), NotImplemented)


class DiskStore:
    """One file a value, written whole or not at all, the least recently used dropped first.

    The files are pickles that this program wrote, in a folder that only its user can open.
    """

    def __init__(self, folder: Path, limit: int) -> None:
        self.folder = folder
        self.limit = limit

    def get(self, key: str) -> Any:
        """The value, or None if it is missing or damaged."""
        path = self.folder / f"{key}.cached"
        try:
            content = memoryview(path.read_bytes())
        except OSError:
            return None
        if len(content) <= 4 or zlib.crc32(content[4:]).to_bytes(4) != content[:4]:
            _log.warning("%s is damaged, so its value is computed again.", path)
            return None
        with suppress(OSError):
            path.touch()
        return pickle.loads(content[4:])

    def put(self, key: str, value: object) -> None:
        content = io.BytesIO()
        _Pickler(content, protocol=5).dump(value)
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._make_room(content.tell())
            handle, partial = tempfile.mkstemp(".cached", "partial-", self.folder)
            try:
                with os.fdopen(handle, "wb") as file:
                    file.write(zlib.crc32(content.getbuffer()).to_bytes(4))
                    file.write(content.getbuffer())
                Path(partial).replace(self.folder / f"{key}.cached")
            finally:
                Path(partial).unlink(missing_ok=True)
        except OSError as error:
            _log.warning("A result stays in memory only: %s", error)

    def forget(self, part_of_key: str) -> None:
        for path in self.folder.glob(f"*{part_of_key}*.cached"):
            path.unlink(missing_ok=True)

    def _make_room(self, needed: int) -> None:
        files = []
        for path in self.folder.glob("*.cached"):
            with suppress(FileNotFoundError):  # Another process may be tidying too.
                status = path.stat()
                files.append((status.st_mtime, status.st_size, path))
        for _, size, path in sorted(files, reverse=True):
            needed += size
            if needed > self.limit:
                path.unlink(missing_ok=True)
