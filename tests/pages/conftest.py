"""Pages run in this process, with no browser."""

from pathlib import Path
from urllib.parse import parse_qs

import pytest
from streamlit.testing.v1 import AppTest

from ui import waiting

SHELL = Path(__file__).parents[2] / "pages" / "_shell.py"


@pytest.fixture
def visit(monkeypatch):
    """Opens "page?query", waits for its results, and fails on a traceback or a failed job."""
    monkeypatch.setattr(waiting, "GRACE", 600)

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
