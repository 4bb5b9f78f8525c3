"""The docs' examples run, and print what they say."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def examples(page):
    return re.findall(
        r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL
    )


def run(program, folder):
    environment = os.environ | {"PYTHONPATH": str(folder)}
    return subprocess.check_output(
        [sys.executable, "-c", program], cwd=folder, env=environment, text=True
    )


def test_the_python_examples(tmp_path):
    (tmp_path / "digitlab").symlink_to(ROOT)
    program = "\n".join(examples("python.md"))
    assert run(program, tmp_path).splitlines() == re.findall(r"print\(.*\)  # (.*)", program)


def test_a_new_method_is_one_file_and_one_entry(tmp_path):
    for folder in ("core", "ui", "pages", "data", ".streamlit"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    module, entry = examples("architecture.md")
    (tmp_path / "core/methods/medians.py").write_text(module)
    catalog = tmp_path / "core/methods/catalog.py"
    catalog.write_text(
        catalog.read_text("utf-8").replace(
            "_ENTRIES = (", f"from . import medians\n_ENTRIES = ({entry},"
        ),
        "utf-8",
    )
    program = """
from streamlit.testing.v1 import AppTest
from core import lab
from core.datasets.selection import Selection
from core.evaluation.tuning import Search
from core.methods.catalog import METHODS
from core.workspace.script import script
from ui import waiting

waiting.GRACE = 600
for page, key in {"compare": "methods", "tune": "tuned", "probe": "probed"}.items():
    app = AppTest.from_file("pages/_shell.py", default_timeout=600).switch_page(f"{page}.py")
    app.query_params.update({key: "Nearest median", "data": "usps", "compare": "Why"})
    app.run()
    print(len(app.exception), app.main.selectbox[-1 if page == "compare" else 0].value)
search = Search(Selection("usps"), METHODS["median"].choose(), (("quantile", (0.5,)),), 3)
run = lab.make_run(search, 0, "USPS")
print(f"Validation accuracy: {run.validation:.2%}")
exec(script(run, lab.dataset(search.selection)))
"""
    (tmp_path / "check.py").write_text(program)
    *pages, promised, printed = run(
        "import runpy; runpy.run_path('check.py')", tmp_path
    ).splitlines()
    assert pages == ["0 Nearest median", "0 median", "0 median"]
    assert promised == printed


def test_links_between_the_docs_lead_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/*.md"), ROOT / "data/README.md"]
    links = [
        (page, link)
        for page in pages
        for link in re.findall(r"\]\(([^):#]+)[)#]", page.read_text(encoding="utf-8"))
    ]
    assert len(links) > 5
    assert [link for page, link in links if not (page.parent / link).exists()] == []
