"""One visitor's workspace. Every query names its owner."""

import hashlib
import json
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Array
from ..datasets import saved
from ..datasets.dataset import Dataset
from ..errors import InputError
from ..runtime import cache, settings
from ..runtime.jobs import queue
from .database import transaction
from .runs import Run

MOST = {"dataset": 50, "digit": 1000, "run": 2000}
LONGEST_TITLE = 80


@dataclass(frozen=True)
class Item:
    """A stored thing: its `facts` are JSON, and its `content` is bytes."""

    kind: str
    id: str
    facts: dict[str, Any]
    content: bytes = b""


def is_private(name: str) -> bool:
    return bool(cache.PRIVATE_NAME.fullmatch(name))


def stored_dataset(name: str) -> Dataset:
    """For the lab, whose callers have checked that the name is in the visitor's own list."""
    with transaction() as database:
        row = database.execute(
            "SELECT content FROM items WHERE kind = 'dataset' AND id = ?", (name,)
        ).fetchone()
    if row is None:
        raise InputError("This data set has been deleted. Choose another.")
    return saved.from_bytes(name, row[0])


class Workspace:
    """Belongs to whoever holds the secret. Only its hash is stored."""

    def __init__(self, secret: str) -> None:
        self.owner = hashlib.sha256(secret.encode()).hexdigest()

    def items(self, kind: str, with_content: bool = False) -> list[Item]:
        """Oldest first."""
        query = (
            f"SELECT id, facts{', content' * with_content} FROM items WHERE owner = ? AND kind = ?"
            " ORDER BY rowid"
        )
        with transaction() as database:
            rows = database.execute(query, (self.owner, kind)).fetchall()
        return [Item(kind, name, json.loads(facts), *content) for name, facts, *content in rows]

    def add(self, items: list[Item]) -> None:
        """All of them or none. One that is here already stays as it is, and nothing is dropped."""
        with transaction(writing=True) as database:
            owned = database.execute(
                "SELECT kind, id, size FROM items WHERE owner = ?", (self.owner,)
            ).fetchall()
            known = {(kind, name) for kind, name, _ in owned}
            new = {
                (item.kind, item.id): item for item in items if (item.kind, item.id) not in known
            }.values()
            rows = [
                (
                    self.owner,
                    item.kind,
                    item.id,
                    len(facts) + len(item.content),
                    facts,
                    item.content,
                )
                for item in new
                for facts in [json.dumps(item.facts)]
            ]
            needed, used = sum(row[3] for row in rows), sum(size for _, _, size in owned)
            for kind, count in Counter(
                kind for kind, _ in [*known, *(row[1:3] for row in rows)]
            ).items():
                if count > MOST[kind]:
                    raise InputError(
                        f"A workspace holds at most {MOST[kind]:,} {kind}s. Delete some first."
                    )
            if needed and used + needed > settings.visitor_quota():
                raise InputError(
                    f"This needs {needed / 1e6:.1f} MB, and you have used {used / 1e6:.1f} of your"
                    f" {settings.visitor_quota() / 1e6:.0f} MB. Delete something first."
                )
            if (
                needed
                and database.execute("SELECT total(size) FROM items").fetchone()[0] + needed
                > settings.total_quota()
            ):
                raise InputError(
                    "The server's storage is full, so nothing new can be kept. What you stored is"
                    " safe."
                )
            database.executemany("INSERT INTO items VALUES (?, ?, ?, ?, ?, ?)", rows)

    def delete(self, kind: str, ids: list[str]) -> None:
        with transaction(writing=True) as database:
            query = "DELETE FROM items WHERE owner = ? AND kind = ? AND id = ?"
            gone = [
                name for name in ids if database.execute(query, (self.owner, kind, name)).rowcount
            ]
        for name in filter(is_private, gone):
            queue.cancel_all(name)
            cache.forget(name)

    def delete_everything(self) -> None:
        queue.cancel_all(self.owner)  # Or a search would record its run afterwards.
        for kind in MOST:
            self.delete(kind, [item.id for item in self.items(kind)])

    def used_bytes(self) -> int:
        with transaction() as database:
            return int(
                database.execute(
                    "SELECT total(size) FROM items WHERE owner = ?", (self.owner,)
                ).fetchone()[0]
            )

    def dataset_item(self, title: str, content: bytes) -> Item:
        # The name depends on the owner, so no two visitors share it or anything cached under it.
        name = "own" + hashlib.sha256(self.owner.encode() + content).hexdigest()[:20]
        return Item(
            "dataset",
            name,
            {"title": " ".join(title.split())[:LONGEST_TITLE] or "Untitled"},
            content,
        )

    def add_dataset(self, title: str, data: Dataset) -> str:
        """Its name, for a Selection."""
        item = self.dataset_item(title, saved.to_bytes(data))
        self.add([item])
        return item.id

    def datasets(self) -> dict[str, str]:
        """Titles by name."""
        return {item.id: item.facts["title"] for item in self.items("dataset")}

    def digit_item(self, pixels: bytes, label: int) -> Item:
        return Item("digit", hashlib.sha256(pixels).hexdigest()[:20], {"label": label}, pixels)

    def add_digits(self, glyphs: Array, labels: list[int]) -> None:
        """Teaching the same image again replaces its label."""
        levels = np.rint(255 * glyphs).astype(np.uint8)
        items = [
            self.digit_item(row.tobytes(), label) for row, label in zip(levels, labels, strict=True)
        ]
        self.add(items)
        self._rewrite(items)

    def digits(self) -> tuple[list[str], Array, Array]:
        """Their ids, their MNIST-style rows (n, 784) and their labels."""
        items = self.items("digit", with_content=True)
        levels = np.frombuffer(b"".join(item.content for item in items), np.uint8).reshape(-1, 784)
        return (
            [item.id for item in items],
            levels / np.float32(255),
            np.array([item.facts["label"] for item in items], int),
        )

    def add_run(self, run: Run) -> None:
        self.add([Item("run", run.id, run.checked().facts())])

    def change_run(self, run_id: str, **changes: Any) -> None:
        self._rewrite(
            [
                Item("run", run.id, replace(run, **changes).checked().facts())
                for run in self.runs()
                if run.id == run_id
            ]
        )

    def runs(self) -> list[Run]:
        return [Run(**item.facts) for item in self.items("run")]

    def _rewrite(self, items: list[Item]) -> None:
        query = (
            "UPDATE items SET facts = ?1, size = length(?1) + length(content) WHERE owner = ?2 AND"
            " kind = ?3 AND id = ?4"
        )
        with transaction(writing=True) as database:
            database.executemany(
                query, [(json.dumps(item.facts), self.owner, item.kind, item.id) for item in items]
            )
