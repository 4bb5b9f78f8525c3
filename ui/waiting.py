"""Results that may not be ready: a page draws what it has, and fills in the rest."""

import time
import uuid
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

import streamlit as st

from core import InputError
from core.runtime.cache import Task
from core.runtime.jobs import Job, Lane, queue

from .text import plain

Name = TypeVar("Name")
Result = TypeVar("Result")

GRACE = 0.4  # Seconds that a page waits, in all, for new jobs before it shows progress instead.
POLL = 0.3


@dataclass
class Viewer:
    name: str = field(default_factory=lambda: uuid.uuid4().hex)
    asked: list[str] = field(default_factory=list)
    halted: dict[str, str] = field(default_factory=dict)  # Why, by task.
    grace: float = GRACE

    def resume(self, key: str) -> None:
        self.halted.pop(key, None)


def viewer() -> Viewer:
    return st.session_state.setdefault("_viewer", Viewer())


@contextmanager
def page() -> Iterator[None]:
    """One run of a page. At its end, the jobs that it no longer asked for are let go."""
    me = viewer()
    me.asked, me.grace = [], GRACE
    yield
    queue.keep_only(me.name, me.asked)
    me.halted = {key: reason for key, reason in me.halted.items() if key in me.asked}


def result(task: Task[Result], label: str, quick: bool = False) -> Result | None:
    """The task's result, or for now None and a progress bar that reruns the page when done."""
    if (value := task.peek()) is not None:
        return value
    me, lane = viewer(), Lane.QUICK if quick else Lane.SLOW
    widget = f"{task.key}-{me.asked.count(task.key)}"
    me.asked.append(task.key)
    if task.key not in me.halted:
        try:
            job = queue.submit(task, me.name, lane)
        except InputError as refusal:
            me.halted[task.key] = str(refusal)
        else:
            started = time.monotonic()
            finished = job.finished.wait(min(me.grace, job.submitted + GRACE - started))
            me.grace = max(0, me.grace - (time.monotonic() - started))
            if finished and (value := task.peek()) is not None:
                return value
            if job.problem is None:
                with st.container(key=f"waiting-{widget}"):
                    _progress(job, label, widget)
                return None
            me.halted[task.key] = job.problem
    st.warning(f"{label}: {plain(me.halted[task.key])}")
    st.button("Try again", key=f"again-{widget}", on_click=me.resume, args=(task.key,))
    return None


@st.fragment(run_every=POLL)
def _progress(job: Job, label: str, widget: str) -> None:
    me = viewer()
    if job.finished.is_set():
        if job.problem:
            me.halted[job.task.key] = job.problem
        st.rerun()
    queue.renew(job, me.name)
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        st.progress(
            min(job.fraction, 1.0), f"{label}…" if job.running else f"{label}: waiting its turn"
        )
        if st.button("Stop", key=f"stop-{widget}", type="tertiary"):
            queue.cancel(job.task.key, me.name)
            me.halted[job.task.key] = "stopped."
            st.rerun()


def series(
    tasks: Mapping[Name, Task[Result]], label: Callable[[Name], str], quick: bool = False
) -> dict[Name, Result]:
    """The results so far of tasks that are worked through in turn, under one progress bar."""
    ready = {name: value for name, task in tasks.items() if (value := task.peek()) is not None}
    for name, task in tasks.items():
        if name not in ready:
            if (
                value := result(task, f"{label(name)} ({len(ready) + 1} of {len(tasks)})", quick)
            ) is None:
                break
            ready[name] = value
    return {name: ready[name] for name in tasks if name in ready}
