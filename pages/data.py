"""Your own files, and the workspace that keeps them."""

from ui import controls, setup, visitor
from ui.data import upload, workspace

view = setup.heading(
    "Your data",
    "Bring the file that a course gave you. You see how it was understood before anything changes.",
)
visitor.warn_if_forgotten()

with controls.open_tab(["Bring a file", "Workspace"], "files") as tab:
    if tab == "Workspace":
        workspace.show()
    else:
        upload.show(view)
