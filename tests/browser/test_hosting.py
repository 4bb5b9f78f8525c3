"""Behind nginx, and when things break."""

import socket
import subprocess
import time
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.strokes import DIGITS, placed

from .harness import ROOT, Server, free_port, required_program
from .test_own_data import bring, write_table


@contextmanager
def nginx(folder, servers):
    """The shipped configuration, on free ports of the loopback address."""
    port, site = free_port(), (ROOT / "deploy" / "nginx.conf").read_text()
    for shipped, server in zip((8501, 8502), servers, strict=True):
        site = site.replace(f":{shipped};", f":{server.port};")
    paths = "".join(
        f"{kind}_temp_path {folder}/{kind};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    site = site.replace("listen 8080", f"listen 127.0.0.1:{port}")
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off;"
        f" {paths}\n{site} }}"
    )
    with subprocess.Popen(
        [
            required_program("nginx", "/usr/sbin/nginx"),
            "-e",
            folder / "errors",
            "-c",
            folder / "nginx.conf",
        ]
    ) as process:
        try:
            for _ in range(200):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}/digits"
        finally:
            process.terminate()


def test_two_processes_under_a_prefix_share_cache_and_workspaces(new_visitor, tmp_path, usps):
    shared = {
        "DIGITLAB_CACHE": str(tmp_path / "cache"),
        "DIGITLAB_HOME": str(tmp_path / "home"),
        "DIGITLAB_LOG": "info",
        "STREAMLIT_SERVER_COOKIE_SECRET": "shared",
    }
    servers = [Server(tmp_path / name, prefix="/digits", **shared) for name in ("one", "two")]
    with servers[0], servers[1], nginx(tmp_path, servers) as url:
        ann = new_visitor(type("Front", (), {"url": url, "log": ""}))
        bring(ann, write_table(tmp_path / "mine.csv", usps))
        ann.go_to("Evaluate", "Compare")
        link, before = ann.page.url, ann.part("accuracies").inner_text()
        assert link.startswith(f"{url}/compare?")
        used, spare = sorted(servers, key=lambda server: "fit-own" not in server.log)
        used.kill()

        ann.open(link)
        expect(ann.page.get_by_text("mine.csv · 320 training")).to_be_visible()
        assert ann.part("accuracies").inner_text() == before
        assert "evaluation-own" not in spare.log
        assert "Nearest centroid" in ann.download("CSV").read_text()
        ann.open("/")
        ann.draw(placed(DIGITS[6], 40, 30, 200))
        expect(ann.page.locator(".verdict > b")).to_have_text("6")
        ann.open("/lessons")
        assert (
            ann.page.get_by_role("link", name="The images")
            .evaluate("link => link.href")
            .startswith(f"{url}/gallery?")
        )


def test_a_kill_during_a_fit_and_truncated_cache_files(new_visitor, tmp_path):
    with Server(tmp_path) as server:
        visitor = new_visitor(server)
        page = visitor.open("/compare?data=usps")
        page.goto(f"{server.url}/logistic?data=mnist-5k&logistic=Every+penalty")
        expect(page.get_by_role("progressbar").first).to_be_visible()
        server.kill()
        for file in (tmp_path / "cache").iterdir():
            file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
        server.start()
        # The open page finds the server again by itself.
        expect(page.get_by_test_id("stMetric").first).to_contain_text("96.46%", timeout=120_000)
        visitor.open("/compare?data=usps")
        expect(visitor.part("accuracies")).to_contain_text("81.42%")
        assert "is damaged" in server.log


def test_a_disk_that_cannot_be_written(new_visitor, tmp_path, usps):
    (tmp_path / "blocked").touch()  # Even root cannot make a folder inside a file.
    with Server(
        tmp_path,
        DIGITLAB_CACHE=str(tmp_path / "blocked" / "a"),
        DIGITLAB_HOME=str(tmp_path / "blocked" / "b"),
    ) as server:
        visitor = new_visitor(server)
        page = visitor.open("/compare?data=usps")
        expect(visitor.part("accuracies")).to_contain_text("81.42%")
        visitor.open("/data?data=usps")
        visitor.upload(write_table(tmp_path / "mine.csv", usps))
        visitor.press("Use this data set")
        expect(page.get_by_text("Nothing was changed").first).to_be_visible()
        expect(page.get_by_text("USPS · 7,291 training")).to_be_visible()


def test_a_dropped_connection(visitor):
    page = visitor.page
    page.add_init_script(
        "window.WebSocket = class extends WebSocket { constructor(...all) { super(...all);"
        " window.line = this; } }"
    )
    visitor.open("/knn?data=usps")
    visitor.slide("_knn-k", "Home")
    page.evaluate("window.dropped = line; line.close()")
    page.wait_for_function("line !== dropped && line.readyState === WebSocket.OPEN")
    visitor.settle()
    expect(page.get_by_text("94.37% right")).to_be_visible()
    visitor.slide("_knn-k", "ArrowRight", "ArrowRight")
    expect(page.get_by_text("94.47% right")).to_be_visible()


def test_copy_link(new_visitor, server):
    visitor = new_visitor(server, permissions=["clipboard-read", "clipboard-write"])
    page = visitor.open("/kmeans?data=usps")
    visitor.slide("clusters", "ArrowRight")
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_role("dialog")).to_contain_text("clusters=11")
    expect(page.get_by_alt_text("A QR code of the link")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == page.url
