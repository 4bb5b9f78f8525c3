"""The wheel, used from outside the checkout."""

import subprocess
import sys
import zipfile

from playwright.sync_api import expect

from .harness import ROOT, Server
from .test_pages import TITLES


def test_the_wheel_gives_a_command_and_a_library(new_visitor, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    tops = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"digitlab"}
    site = tmp_path / "site"
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--target",
        site,
        wheel,
    ]
    subprocess.run(install, check=True, capture_output=True)

    with Server(
        tmp_path, [site / "bin" / "digitlab"], PYTHONPATH=str(site), DIGITLAB_WARM_UP="1"
    ) as server:
        program = "from digitlab import core; print(len(core.load_dataset('usps').test))"
        assert (
            subprocess.check_output(
                [sys.executable, "-c", program], cwd=tmp_path, env=server.environment
            )
            == b"2007\n"
        )
        visitor = new_visitor(server)
        for address, title in TITLES.items():
            page = visitor.open(f"{address}?data=usps&size=500")
            expect(page.locator("h1")).to_have_text(title)
        # The packaged settings apply too: the theme, and listening on loopback alone.
        expect(page.get_by_test_id("stApp")).to_have_css("background-color", "rgb(252, 251, 248)")
        assert "Network URL" not in server.log
