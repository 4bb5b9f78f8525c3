import threading
import uuid

import pytest

from core import InputError, progress
from core.runtime import jobs
from core.runtime.cache import Task
from core.runtime.jobs import JobQueue, Lane


class Gate:
    """A task that reports progress until it is let through."""

    def __init__(self):
        self.entered, self.opened, self.runs = threading.Event(), threading.Event(), 0
        self.task = Task(uuid.uuid4().hex, self.compute, on_disk=False)

    def compute(self):
        self.runs += 1
        with progress.stage(0.5, 1):
            progress.report(0.5)
            self.entered.set()
            while not self.opened.wait(0.005):
                progress.report(0.5)
        return "done"


def done(event):
    return event.wait(20)


@pytest.fixture
def queue():
    queue = JobQueue()
    yield queue
    queue.cancel_all()


def test_viewers_share_a_job_and_see_its_progress(queue):
    gate = Gate()
    job = queue.submit(gate.task, "ann")
    assert done(gate.entered)
    assert queue.submit(gate.task, "bob") is job
    assert job.fraction == 0.75
    queue.cancel(gate.task.key, "ann")  # Bob still waits.
    gate.opened.set()
    assert done(job.finished)
    assert (gate.task.peek(), gate.runs) == ("done", 1)


def test_cancel_stops_the_work_and_caches_nothing(queue):
    gate = Gate()
    job = queue.submit(gate.task, "ann")
    assert done(gate.entered)
    queue.cancel(gate.task.key, "ann")
    assert done(job.finished)
    assert (gate.task.peek(), job.problem) == (None, None)


def test_quick_work_waits_for_neither_the_warm_up_nor_slow_work(queue):
    warm, quick = Gate(), Gate()
    queue.warm_up([warm.task])
    for viewer in ("ann", "bob", "cy"):
        queue.submit(Gate().task, viewer)
    queue.submit(quick.task, "ann", Lane.QUICK)
    assert done(warm.entered)
    assert done(quick.entered)


def test_one_viewer_cannot_take_every_thread(queue):
    anns = [queue.submit(Gate().task, "ann") for _ in range(3)]
    assert queue.submit(Gate().task, "bob").running
    assert [job.running for job in anns] == [True, False, False]


def test_work_that_was_left_behind_makes_way(queue):
    running, waiting, wanted = Gate(), Gate(), Gate()
    for gate in (running, waiting, wanted):
        queue.submit(gate.task, "ann")
    queue.keep_only("ann", [wanted.task.key])
    assert done(wanted.entered)
    assert (running.task.peek(), waiting.runs) == (None, 0)


def test_the_queue_is_bounded(queue, monkeypatch):
    monkeypatch.setattr(jobs, "JOBS_A_VIEWER", 2)
    monkeypatch.setattr(jobs, "JOBS_IN_ALL", 3)
    for viewer in ("ann", "ann", "bob"):
        queue.submit(Gate().task, viewer)
    with pytest.raises(InputError, match="You have 2"):
        queue.submit(Gate().task, "ann")
    with pytest.raises(InputError, match="busy"):
        queue.submit(Gate().task, "cy")


@pytest.mark.parametrize(
    ("error", "told"),
    [(InputError("Lower k."), "Lower k."), (KeyError("secret"), "This computation failed")],
)
def test_a_failure_becomes_a_plain_message(queue, error, told):
    def fail():
        raise error

    job = queue.submit(Task(uuid.uuid4().hex, fail, on_disk=False), "ann")
    assert done(job.finished)
    assert job.problem.startswith(told)
