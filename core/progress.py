"""How long computations say where they are, without knowing who listens.

Outside a background job nobody listens, and these functions cost nothing.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
Listener = Callable[[float], None]

_listener: ContextVar[Listener] = ContextVar("listener", default=lambda fraction: None)


def report(fraction: float) -> None:
    """Say that this share of the current stage is done. A listener may raise to stop the work."""
    _listener.get()(fraction)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def stage(start: float, stop: float) -> Iterator[None]:
    """Map the reports made inside onto this part of the enclosing stage."""
    outer = _listener.get()
    outer(start)
    with listening(lambda fraction: outer(start + fraction * (stop - start))):
        yield


def each(work: Callable[[Item], Result], items: Collection[Item]) -> list[Result]:
    """Like map, with an equal stage for every item."""
    results = []
    for done, item in enumerate(items):
        with stage(done / len(items), (done + 1) / len(items)):
            results.append(work(item))
    return results
