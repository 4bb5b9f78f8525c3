import io
import json
import shutil
import sqlite3
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import core
from core import lab
from core.datasets.selection import Selection
from core.methods.catalog import METHODS
from core.runtime import cache
from core.workspace.archive import export_workspace, import_workspace
from core.workspace.runs import Run
from core.workspace.store import Workspace, stored_dataset

STORED = Path(__file__).parent / "stored"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("DIGITLAB_HOME", str(tmp_path))
    return tmp_path


def fill(workspace, usps):
    few = core.select(usps, (1, 2), 12)
    name = workspace.add_dataset("Ünïcode <b>", replace(few, test=few.test.take(np.arange(4))))
    workspace.add_digits(np.eye(2, 784), [7, 1])
    run = Run(
        name,
        "Ünïcode <b>",
        [1, 2],
        None,
        4,
        "blur",
        "svd",
        {"rank": 3},
        3,
        {"rank": [1, 3]},
        0.9,
        0.01,
        0.5,
        "2027-01-02T10:00:00+00:00",
    )
    workspace.add_run(run)
    workspace.change_run(run.id, note="=1+1", test=0.75)
    return name


def assert_whole(workspace, usps):
    ((name, title),), (run,), (_, glyphs, labels) = (
        workspace.datasets().items(),
        workspace.runs(),
        workspace.digits(),
    )
    data = stored_dataset(name)
    assert (title, len(data.train), data.image_shape, data.ink_range) == (
        "Ünïcode <b>",
        12,
        (16, 16),
        (-1, 1),
    )
    assert np.array_equal(data.test.X, usps.test.X[np.isin(usps.test.y, (1, 2))][:4])
    assert (run.selection, run.choice) == (
        Selection(name, (1, 2), None, 4, "blur"),
        METHODS["svd"].choose(rank=3),
    )
    assert (run.note, run.test, run.validation, run.searched) == (
        "=1+1",
        0.75,
        0.9,
        {"rank": [1, 3]},
    )
    assert np.array_equal(glyphs, np.eye(2, 784))
    assert labels.tolist() == [7, 1]


def test_a_workspace_is_its_owners_alone(usps, home):
    name = fill(Workspace("ann's secret"), usps)
    bob = Workspace("bob")
    assert (bob.datasets(), bob.runs(), bob.digits()[0], bob.used_bytes()) == ({}, [], [], 0)
    bob.delete("dataset", [name])
    bob.delete_everything()
    assert_whole(Workspace("ann's secret"), usps)
    assert b"ann's secret" not in (home / "workspaces.sqlite").read_bytes()


def test_export_and_import_carry_everything_once(usps):
    name, bob = fill(Workspace("ann"), usps), Workspace("bob")
    for _ in range(2):
        assert import_workspace(bob, export_workspace(Workspace("ann"))) == 4
    assert_whole(bob, usps)
    assert name not in bob.datasets()


def test_version_1_still_opens(usps, home):
    shutil.copy(STORED / "v1.sqlite", home / "workspaces.sqlite")
    assert_whole(Workspace("ann"), usps)
    import_workspace(Workspace("bob"), (STORED / "v1.zip").read_bytes())
    assert_whole(Workspace("bob"), usps)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda manifest: manifest.update(version=2),
        lambda manifest: manifest["items"][1]["facts"].update(label=11),
        lambda manifest: manifest["items"][-1]["facts"].update(settings={"rank": 10**9}),
        lambda manifest: manifest["items"][-1]["facts"].update(seed="0)\nimport os"),
        lambda manifest: manifest["items"][-1]["facts"].update(searched={"rank": []}),
        lambda manifest: manifest["items"][0].update(id="missing"),
    ],
)
def test_a_bad_import_changes_nothing(spoil):
    file = io.BytesIO()
    with zipfile.ZipFile(STORED / "v1.zip") as original, zipfile.ZipFile(file, "w") as copy:
        manifest = json.loads(original.read("workspace.json"))
        spoil(manifest)
        for name in original.namelist():
            copy.writestr(
                name, json.dumps(manifest) if name == "workspace.json" else original.read(name)
            )
    with pytest.raises(core.InputError, match="The workspace file"):
        import_workspace(Workspace("bob"), file.getvalue())
    assert Workspace("bob").used_bytes() == 0


@pytest.mark.parametrize(
    ("limit", "message"),
    [("DIGITLAB_QUOTA_MB", "of your 1 MB"), ("DIGITLAB_STORAGE_MB", "storage is full")],
)
def test_at_the_quota_new_data_is_refused_and_old_data_kept(usps, monkeypatch, limit, message):
    monkeypatch.setenv(limit, "1")
    ann = Workspace("ann")
    fill(ann, usps)
    with pytest.raises(core.InputError, match=message):
        ann.add_dataset("too much", usps)
    assert_whole(ann, usps)


def test_deleting_leaves_nothing_behind(usps, home):
    ann = Workspace("ann")
    selection = Selection(fill(ann, usps))
    task = lab.evaluation.task(selection, METHODS["centroid"].choose())
    task.run()
    assert list(cache.disk.folder.glob(f"*{selection.dataset}*"))
    ann.delete_everything()
    assert task.peek() is None
    assert not list(cache.disk.folder.glob(f"*{selection.dataset}*"))
    assert b"=1+1" not in (home / "workspaces.sqlite").read_bytes()
    with pytest.raises(core.InputError, match="deleted"):
        lab.dataset(selection)


def test_a_kill_in_the_middle_of_a_write_loses_nothing_confirmed(usps, home):
    fill(Workspace("ann"), usps)
    program = """
import time
from core.workspace.database import transaction
with transaction(writing=True) as database:
    database.execute("DELETE FROM items")
    database.execute("INSERT INTO items VALUES ('x', 'digit', 'x', 0, '', randomblob(20000000))")
    print("writing", flush=True)
    time.sleep(60)"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        assert (home / "workspaces.sqlite").stat().st_size > 10**7  # Half of it is on the disk.
        writer.kill()
    assert_whole(Workspace("ann"), usps)


def test_a_full_disk_is_explained_and_loses_nothing(usps, monkeypatch):
    ann, connect = Workspace("ann"), sqlite3.connect
    fill(ann, usps)

    def cramped(*args, **options):
        connection = connect(*args, **options)
        connection.execute("PRAGMA max_page_count = 30")
        return connection

    monkeypatch.setattr(sqlite3, "connect", cramped)
    with pytest.raises(core.InputError, match=r"Nothing was changed.*disk is full"):
        ann.add_dataset("too much", usps)
    assert_whole(ann, usps)


def test_a_newer_format_is_left_alone(usps, home):
    fill(Workspace("ann"), usps)
    sqlite3.connect(home / "workspaces.sqlite").execute(
        "PRAGMA user_version = 99"
    ).connection.close()
    with pytest.raises(core.InputError, match="newer Digit Lab"):
        Workspace("ann").runs()
