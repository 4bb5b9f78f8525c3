"""The one background queue: bounded, fair between viewers, with progress and cancel."""

import logging
import math
import os
import sys
import threading
import time
from collections.abc import Collection
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from .. import progress
from ..errors import InputError
from . import allocator
from .cache import Task

JOBS_A_VIEWER = 40
JOBS_IN_ALL = 400
PATIENCE = 70.0  # Seconds. A browser lets a hidden tab ask only once a minute.

_log = logging.getLogger(__name__)


class Lane(IntEnum):
    """Each lane has its own threads, so that short work never waits behind long work."""

    QUICK = 0
    SLOW = 1
    SEARCH = 2
    SPARE = 3  # The warm-up. It starts a job only while the other lanes are empty.


THREADS = {Lane.QUICK: 2, Lane.SLOW: 2, Lane.SEARCH: 2, Lane.SPARE: 1}


class Cancelled(Exception):
    """Raised inside a job, at its next progress report, once it is to stop."""


@dataclass(eq=False)
class Job:
    task: Task[Any]
    lane: Lane
    owner: str
    wanted_until: dict[str, float] = field(default_factory=dict)  # By viewer.
    submitted: float = field(default_factory=time.monotonic)
    running: bool = False
    cancelled: bool = False
    fraction: float = 0.0
    problem: str | None = None  # Why it failed, in words for the viewer.
    finished: threading.Event = field(default_factory=threading.Event)

    @property
    def wanted(self) -> bool:
        return max(self.wanted_until.values(), default=0) > time.monotonic()


class JobQueue:
    """Runs each cached task once, however many viewers ask. The result lands in the cache."""

    def __init__(self) -> None:
        self._jobs: dict[str, Job] = {}  # Unfinished ones, oldest first.
        self._lock = threading.RLock()

    def submit(
        self, task: Task[Any], viewer: str, lane: Lane = Lane.SLOW, patience: float = PATIENCE
    ) -> Job:
        """Start the task or join it. It is dropped unless renewed within `patience` seconds."""
        with self._lock:
            self._drop_unwanted()
            job = self._jobs.get(task.key)
            if job is None:
                self._require_room(viewer)
                job = self._jobs[task.key] = Job(task, lane, viewer)
            elif lane < job.lane and not job.running:
                job.lane, job.owner = lane, viewer
                self._jobs[task.key] = self._jobs.pop(task.key)
            job.wanted_until[viewer] = time.monotonic() + patience
            job.cancelled = False
            self._dispatch()
            return job

    def renew(self, job: Job, viewer: str, patience: float = PATIENCE) -> None:
        """The viewer still waits for this job."""
        with self._lock:
            if not job.cancelled:
                job.wanted_until[viewer] = time.monotonic() + patience

    def warm_up(self, tasks: Collection[Task[Any]]) -> None:
        for task in tasks:
            self.submit(task, "warm-up", Lane.SPARE, patience=math.inf)

    def find(self, key: str) -> Job | None:
        return self._jobs.get(key)

    def cancel_all(self, part_of_key: str = "") -> None:
        """Stop these jobs whoever waits for them, and wait until the running ones have noticed."""
        with self._lock:
            jobs = [job for key, job in self._jobs.items() if part_of_key in key]
            for job in jobs:
                job.wanted_until.clear()
                job.cancelled = True
            self._drop_unwanted()
        for job in jobs:
            job.finished.wait(timeout=10)

    def keep_only(self, viewer: str, keys: Collection[str]) -> None:
        """The viewer has moved on from all its other jobs."""
        with self._lock:
            for key, job in self._jobs.items():
                if key not in keys:
                    job.wanted_until.pop(viewer, None)
            self._dispatch()

    def cancel(self, key: str, viewer: str) -> None:
        """Withdraw the viewer, and stop the job unless somebody else waits for it."""
        with self._lock:
            if job := self._jobs.get(key):
                job.wanted_until.pop(viewer, None)
                job.wanted_until.pop("warm-up", None)
                job.cancelled = not job.wanted
                self._dispatch()

    def _require_room(self, viewer: str) -> None:
        if sum(job.owner == viewer for job in self._jobs.values()) >= JOBS_A_VIEWER:
            raise InputError(
                f"You have {JOBS_A_VIEWER} computations waiting. Let some finish first."
            )
        if len(self._jobs) >= JOBS_IN_ALL:
            raise InputError("The server is busy with other visitors' work. Try again in a minute.")

    def _drop_unwanted(self) -> None:
        for job in list(self._jobs.values()):
            if not job.running and not job.wanted:
                del self._jobs[job.task.key]
                job.finished.set()

    def _dispatch(self) -> None:
        self._drop_unwanted()
        for job in self._jobs.values():
            if not job.running and self._may_start(job):
                job.running = True
                threading.Thread(target=self._run, args=(job,), daemon=True).start()

    def _may_start(self, job: Job) -> bool:
        if job.lane is Lane.SPARE and any(other.lane < Lane.SPARE for other in self._jobs.values()):
            return False
        busy = [other for other in self._jobs.values() if other.running and other.lane is job.lane]
        # One job a lane for each viewer: its first result comes sooner, and others get a turn.
        return len(busy) < THREADS[job.lane] and all(other.owner != job.owner for other in busy)

    def _report(self, job: Job, fraction: float) -> None:
        job.fraction = max(job.fraction, fraction)
        with self._lock:
            # Work that nobody waits for may finish, unless it stands in somebody's way.
            if job.cancelled or (
                not job.wanted and any(other.wanted for other in self._jobs.values())
            ):
                raise Cancelled

    def _run(self, job: Job) -> None:
        if job.lane is not Lane.QUICK and sys.platform == "linux":
            os.nice(10)  # There it lowers this thread alone, so that pages get the cores first.
        started = time.monotonic()
        try:
            with progress.listening(lambda fraction: self._report(job, fraction)):
                job.task.run()
        except Cancelled:
            pass
        except InputError as error:
            job.problem = str(error)
        except Exception:
            _log.exception("%s failed", job.task.key)
            job.problem = "This computation failed on the server. Other settings may work."
        finally:
            with self._lock:
                del self._jobs[job.task.key]
                job.finished.set()
                self._dispatch()
            if time.monotonic() - started > 0.5:
                allocator.give_back()


queue = JobQueue()
