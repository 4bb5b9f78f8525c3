"""What this browser has stored: look at it, export it, import it, delete it."""

import streamlit as st

from core.datasets.selection import Selection
from core.runtime import settings
from core.workspace.archive import export_workspace, import_workspace
from core.workspace.store import Workspace

from .. import controls, setup, text, visitor


def _leave(names: list[str]) -> None:
    if setup.current().chosen.dataset in names:
        setup.restore(Selection())


def _delete(workspace: Workspace, name: str) -> None:
    workspace.delete("dataset", [name])
    _leave([name])


def _delete_everything(workspace: Workspace) -> None:
    names = list(workspace.datasets())
    workspace.delete_everything()
    _leave(names)
    st.session_state["_stored"] = "Everything that this browser stored is deleted."


def _import(workspace: Workspace, key: str) -> None:
    if file := st.session_state[key]:
        count = import_workspace(workspace, file.getvalue())
        st.session_state["_stored"] = (
            f"Imported {text.counted(count, 'item')}, beside what was here."
        )
        st.session_state["_imports"] = st.session_state.get("_imports", 0) + 1


def show() -> None:
    workspace = visitor.workspace()
    datasets, used, quota = workspace.datasets(), workspace.used_bytes(), settings.visitor_quota()
    counts = {
        "data set": len(datasets),
        "taught digit": len(workspace.items("digit")),
        "run": len(workspace.items("run")),
    }
    st.markdown(
        "This browser has"
        f" **{text.listed(text.counted(count, noun) for noun, count in counts.items())}** on the"
        " server. No other visitor sees them, and no link carries them. Clearing your cookies"
        " loses the key to them, so export first."
    )
    st.progress(min(used / quota, 1.0), f"{used / 1e6:.1f} of {quota / 1e6:.0f} MB used", width=500)
    if message := st.session_state.pop("_stored", None):
        st.success(message)
    for name, title in datasets.items():
        with st.container(horizontal=True, vertical_alignment="center", border=True, width=700):
            st.text(title, width="stretch")
            st.button(
                "Use",
                key=f"use-{name}",
                on_click=controls.carefully(setup.restore),
                args=(Selection(name),),
            )
            with st.popover("Delete", key=f"ask-{name}"):
                st.button(
                    "Delete it for good",
                    key=f"delete-{name}",
                    on_click=controls.carefully(_delete),
                    args=(workspace, name),
                )
    with st.container(horizontal=True):
        st.download_button(
            "Export",
            lambda: export_workspace(workspace),
            "digitlab-workspace.zip",
            "application/zip",
            icon=":material/download:",
            on_click="ignore",
        )
        with st.popover("Delete my data", icon=":material/delete:"):
            st.markdown(
                "This deletes your data sets, digits and runs, and all that was computed from them."
            )
            st.button(
                "Delete everything",
                type="primary",
                on_click=controls.carefully(_delete_everything),
                args=(workspace,),
            )
    key = f"import-{st.session_state.get('_imports', 0)}"
    st.file_uploader(
        "Import an exported workspace",
        "zip",
        key=key,
        on_change=controls.carefully(_import),
        args=(workspace, key),
        width=700,
    )
