"""The one SQLite file that holds every workspace. Each change is one transaction."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from ..errors import InputError
from ..runtime import settings

# Entry n takes a file from version n to n + 1. Released entries never change.
MIGRATIONS = [
    [
        """CREATE TABLE items (
            owner TEXT NOT NULL, kind TEXT NOT NULL, id TEXT NOT NULL,
            size INTEGER NOT NULL, facts TEXT NOT NULL, content BLOB NOT NULL,
            UNIQUE (owner, kind, id)
        )""",
        "CREATE INDEX items_by_id ON items (id)",
    ],
]


def _version(connection: sqlite3.Connection) -> int:
    return connection.execute("PRAGMA user_version").fetchone()[0]


def _migrate(connection: sqlite3.Connection) -> None:
    connection.execute("PRAGMA auto_vacuum = FULL")  # Deleting gives the disk space back.
    connection.execute("BEGIN IMMEDIATE")
    for statements in MIGRATIONS[_version(connection) :]:
        for statement in statements:
            connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")
    connection.execute("COMMIT")


@contextmanager
def transaction(writing: bool = False) -> Iterator[sqlite3.Connection]:
    """All of it is on the disk when the block ends, or none of it is."""
    path = settings.home_folder() / "workspaces.sqlite"
    try:
        if writing:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Until somebody stores something, reading needs no file and no writable disk.
        place = path if writing or path.exists() else ":memory:"
        with closing(sqlite3.connect(place, timeout=30, isolation_level=None)) as connection:
            if _version(connection) > len(MIGRATIONS):
                raise InputError(
                    "The workspaces were stored by a newer Digit Lab. Update this one."
                )
            if _version(connection) < len(MIGRATIONS):
                _migrate(connection)
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield connection
            connection.execute("COMMIT")
    except (sqlite3.Error, OSError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        outcome = "Nothing was changed" if writing else "Your workspace cannot be read"
        raise InputError(
            f"{outcome}: the server's storage failed ({reason}). Try again later."
        ) from error
