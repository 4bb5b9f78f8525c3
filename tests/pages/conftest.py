"""Pages run in this process, with no browser."""

from pathlib import Path
from urllib.parse import parse_qs

import numpy as np
import pytest
from streamlit.testing.v1 import AppTest

from core.datasets.dataset import Dataset, Split
from core.workspace.store import Workspace
from ui import visitor, waiting

SHELL = Path(__file__).parents[2] / "pages" / "_shell.py"


@pytest.fixture(scope="session")
def letters(usps):
    """The name of a stored set with 26 named classes, one of them rare, on oblong images."""
    random = np.random.default_rng(0)
    names = np.array([*"abcdefghijklmnopqrstuvw", "=1+1", "<b>x</b>", "**x**"])
    shapes = usps.ink(usps.train.X[:26].reshape(-1, 16, 16)[:, :, 2:14]).reshape(26, -1)
    train, test = (
        Split(
            (shapes[rows] + 0.3 * random.random((len(rows), 192))).astype("f4"),
            names[rows],
            np.arange(len(rows)),
        )
        for rows in (np.r_[np.arange(300) % 25, 25, 25, 25], np.arange(75) % 25)
    )
    return Workspace("the tests").add_dataset(
        "Letters", Dataset("", train, test, (16, 12), (0, 1), np.sort(names))
    )


@pytest.fixture
def visit(monkeypatch):
    """Opens "page?query", waits for its results, and fails on a traceback or a failed job."""
    monkeypatch.setattr(waiting, "GRACE", 600)
    monkeypatch.setattr(visitor, "workspace", lambda: Workspace("the tests"))
    monkeypatch.setattr(visitor, "is_remembered", lambda: True)

    def open_page(address):
        page, _, query = address.partition("?")
        app = AppTest.from_file(SHELL, default_timeout=600).switch_page(f"{page}.py")
        app.query_params.update(parse_qs(query, keep_blank_values=True))
        return checked(app.run())

    return open_page


def checked(app):
    assert [error.stack_trace for error in app.exception] == []
    assert not any("failed on the server" in warning.value for warning in app.warning)
    return app


def words(app):
    """All the prose on the page."""
    kinds = (
        app.markdown,
        app.caption,
        app.subheader,
        app.info,
        app.warning,
        app.success,
        app.error,
    )
    return (
        "\n".join(element.value for kind in kinds for element in kind)
        .replace("\\", "")
        .replace("\u2060", "")
    )
