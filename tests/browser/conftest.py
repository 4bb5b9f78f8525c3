"""A real server and the system's Chromium."""

import pytest
from playwright.sync_api import expect, sync_playwright

from .harness import Server, Visitor, launch_chromium, required_program

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    program = required_program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield launch_chromium(playwright, program)


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def new_visitor(browser):
    """Each visitor is a browser profile of its own. None may meet an error or another host."""
    visitors = []

    def arrive(server, **options):
        visitors.append(Visitor(browser, server, **options))
        return visitors[-1]

    yield arrive
    for visitor in visitors:
        visitor.page.context.close()
    assert [problem for visitor in visitors for problem in visitor.problems] == []


@pytest.fixture
def visitor(new_visitor, server):
    return new_visitor(server)
