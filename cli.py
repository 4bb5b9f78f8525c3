"""The `digitlab` command. It takes the options of `streamlit run`, such as --server.port."""

import sys
from pathlib import Path

from streamlit.web import cli


def main() -> None:
    cli.main(["run", str(Path(__file__).with_name("app.py")), *sys.argv[1:]], prog_name="digitlab")
