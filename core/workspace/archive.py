"""A whole workspace as one zip: workspace.json, and a file for each data set and digit."""

import io
import json
import zipfile
from dataclasses import replace

from ..datasets import saved
from ..datasets.builtin import BUILT_IN
from ..datasets.formats.unpack import blaming, members
from ..errors import InputError
from .runs import Run
from .store import MOST, Item, Workspace

VERSION = 1
MANIFEST = "workspace.json"


def export_workspace(workspace: Workspace) -> bytes:
    items = [item for kind in MOST for item in workspace.items(kind, with_content=True)]
    listing = [{"kind": item.kind, "id": item.id, "facts": item.facts} for item in items]
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(MANIFEST, json.dumps({"version": VERSION, "items": listing}, indent=1))
        for item in items:
            if item.content:
                archive.writestr(f"{item.kind}s/{item.id}", item.content)
    return file.getvalue()


def import_workspace(workspace: Workspace, content: bytes) -> int:
    """Add a file's items to those here, all or none, and return how many it has."""
    with blaming("The workspace file"):
        files = members(content)
        if MANIFEST not in files:
            raise InputError(
                "It is not an exported workspace. Choose the file that Export gave you."
            )
        manifest = json.loads(files[MANIFEST])
        if manifest["version"] != VERSION:
            raise InputError("It was exported by a newer Digit Lab. Update this one.")
        if len(manifest["items"]) > sum(MOST.values()):
            raise InputError("It has more items than a workspace holds.")
        listed = {
            kind: {
                entry["id"]: entry["facts"] for entry in manifest["items"] if entry["kind"] == kind
            }
            for kind in MOST
        }
        # The file's names for data sets are not trusted: each gets this owner's own.
        datasets = {
            name: workspace.dataset_item(facts["title"], files[f"datasets/{name}"])
            for name, facts in listed["dataset"].items()
        }
        for item in datasets.values():
            saved.from_bytes(item.id, item.content)
        items = list(datasets.values())
        for name, facts in listed["digit"].items():
            pixels = files[f"digits/{name}"]
            if len(pixels) != 784 or facts["label"] not in range(10):
                raise InputError("A digit is not valid.")
            items.append(workspace.digit_item(pixels, int(facts["label"])))
        for facts in listed["run"].values():
            run = Run(**facts).checked()
            if run.dataset not in BUILT_IN:
                run = replace(
                    run,
                    dataset=datasets[run.dataset].id
                    if run.dataset in datasets
                    else f"deleted {run.id}",
                )
            items.append(Item("run", run.id, run.facts()))
    workspace.add(items)
    return len(items)
