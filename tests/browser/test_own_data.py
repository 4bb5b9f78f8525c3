"""Bring a file, tune, come back tomorrow."""

import re
import subprocess
import sys

import numpy as np
import pandas as pd
from PIL import Image
from playwright.sync_api import expect

from .harness import ROOT, Server

NAMES = ["=1+1", "<b>x</b>", "**x**", ":red[$x$]"]


def write_table(path, usps, names=None, count=400):
    rows = np.flatnonzero(usps.train.y < (len(names) if names else 10))[:count]
    table = pd.DataFrame(usps.train.X[rows]).add_prefix("p")
    table.insert(0, "label", np.array(names)[usps.train.y[rows]] if names else usps.train.y[rows])
    table.to_csv(path, index=False)
    return path


def bring(visitor, path):
    visitor.open("/data")
    visitor.upload(path)
    visitor.press("Use this data set")
    expect(visitor.page.get_by_text("is stored, and every page now uses it")).to_be_visible()


def test_everything_outlives_a_restart_and_stays_private(new_visitor, tmp_path, usps):
    with Server(tmp_path) as server:
        ann = new_visitor(server)
        page = ann.page
        bring(ann, write_table(tmp_path / "week3.csv", usps))
        ann.go_to("Evaluate", "Tune")
        ann.choose("tuned", "Nearest neighbours")
        ann.press("weights", within="vary-knn")
        ann.part("starter").get_by_role("button").click()
        ann.go_to("Data", "Gallery")  # The search goes on meanwhile.
        ann.go_to("Evaluate", "Tune")
        expect(page.get_by_text("Best:")).to_be_visible()
        expect(page.get_by_text("Test accuracy")).to_have_count(0)
        ann.press("Score on the test set")
        shown = page.get_by_test_id("stMain").inner_text()
        validation, test = (
            re.search(r"with ([\d.]+%)", shown)[1],
            re.search(r"Test accuracy: ([\d.]+%)", shown)[1],
        )
        ann.press("History")
        page.get_by_label("Note", exact=True).fill("**first** try")
        page.keyboard.press("Enter")
        link = ann.settle().url
        assert "own=" in link
        assert "week3" not in link

        server.kill()
        server.start()
        ann.open(link)
        expect(page.get_by_text("week3.csv · 320 training and 80 test images")).to_be_visible()
        expect(ann.part("table-history")).to_contain_text("**first** try")
        (run,) = pd.read_csv(ann.download("CSV")).to_dict("records")
        assert [f"{run[score]:.2%}" for score in ("Validation", "Test")] == [validation, test]

        (tmp_path / "run.py").write_bytes(ann.download("Download the script").read_bytes())
        (tmp_path / "my-data.npz").write_bytes(ann.download("Its data").read_bytes())
        printed = subprocess.check_output(
            [sys.executable, "run.py"], cwd=tmp_path, env={"PYTHONPATH": str(ROOT)}, text=True
        )
        assert re.findall(r"[\d.]+%", printed) == [validation, test]

        bob = new_visitor(server)
        bob.open(link)
        expect(bob.page.get_by_text("private to the browser that uploaded it")).to_be_visible()
        expect(bob.page.get_by_text("MNIST · 60,000 training")).to_be_visible()
        expect(bob.page.get_by_text("No runs yet")).to_be_visible()

        ann.open("/data?files=Workspace")
        (tmp_path / "all.zip").write_bytes(ann.download("Export").read_bytes())
        ann.press("Delete my data")
        ann.press("Delete everything")
        expect(page.get_by_text("0 data sets, 0 taught digits and 0 runs")).to_be_visible()
        bob.open("/data?files=Workspace")
        bob.upload(tmp_path / "all.zip")
        expect(bob.page.get_by_text("1 data set, 0 taught digits and 1 run")).to_be_visible()


def test_a_setting_is_applied_and_a_run_restored(visitor):
    page = visitor.open(
        "/tune?data=usps&size=500&digits=3&digits=5&vary-svd=rank&vary-svd=preprocessing&try-svd.rank=4&try-svd.rank=9"
    )
    visitor.part("starter").get_by_role("button").click()
    visitor.settle()
    rank = re.search(r"Best: rank (\d+)", page.get_by_test_id("stMain").inner_text())[1]
    visitor.press("Use on every page")
    expect(page).to_have_url(re.compile(f"set=svd.rank-{rank}"))
    visitor.open("/tune?data=mnist-5k")
    visitor.press("Keep in the history")
    visitor.press("History")
    visitor.choose("_other-run", page.get_by_role("option").first)
    expect(visitor.part("table-two-runs")).to_contain_text("USPS")
    visitor.press("Delete this run")
    visitor.press("Restore")
    expect(page.get_by_text("USPS · only 3 and 5 · 500 training")).to_be_visible()
    expect(page).to_have_url(re.compile(f"set=svd.rank-{rank}"))
    visitor.press("Search")
    expect(page.get_by_text(f"Best: rank {rank}")).to_be_visible()


def test_a_preview_can_be_corrected_and_a_bad_file_changes_nothing(visitor, tmp_path, usps):
    page = visitor.open("/data?data=usps")
    np.savez(
        tmp_path / "unclear.npz",
        x=np.random.default_rng(0).random((60, 8, 8)),
        y=np.arange(60) % 10 + 1,
    )
    visitor.upload(tmp_path / "unclear.npz")
    expect(page.get_by_text("Which is it?")).to_be_visible()
    visitor.press("minus 1")
    assert visitor.part("preview").locator(".caption").all_inner_texts()[:10] == list("0123456789")
    before = visitor.pixels("preview")
    page.get_by_text("Stored column by column").click()
    visitor.settle()
    assert visitor.pixels("preview") != before

    visitor.open("/data?data=usps")
    bad = write_table(tmp_path / "bad.csv", usps)
    bad.write_text(bad.read_text() + "1,2,3\n")
    visitor.upload(bad)
    expect(page.get_by_text("Line 402 has 3 fields")).to_be_visible()
    expect(page.get_by_text("USPS · 7,291 training")).to_be_visible()


def test_an_unlabelled_file_gets_a_submission(visitor, tmp_path, usps):
    pd.DataFrame(usps.test.X[:100]).add_prefix("pixel").to_csv(tmp_path / "test.csv", index=False)
    visitor.open("/data")
    visitor.upload(tmp_path / "test.csv")
    submission = pd.read_csv(visitor.download("Download the predictions"))
    assert submission["ImageId"].tolist() == list(range(1, 101))
    assert (submission["Label"] == usps.test.y[:100]).mean() > 0.85


def test_labels_stay_text_everywhere(visitor, tmp_path, usps):
    bring(visitor, write_table(tmp_path / "<i>*set*.csv", usps, NAMES))
    page, query = visitor.page, visitor.page.url.partition("?")[2]
    views = {
        "/gallery?": "counts",
        "/compare?compare=Confusions&": "confusion-0",
        "/pca?pca=Histograms&": "first",
        "/kmeans?": "cluster-table",
        "/knn?": "why-view",
        "/subspaces?": "singular",
        "/compare?compare=Per+digit&": "table-per-digit",
    }
    for address, key in views.items():
        visitor.open(address + query)
        for name in NAMES:
            expect(visitor.part(key)).to_contain_text(name)
        expect(page.get_by_text("*set*.csv ·")).to_be_visible()
        assert (
            page.locator("b, strong, tspan, .katex")
            .get_by_text("x", exact=True)
            .locator("visible=true")
            .count()
            == page.locator(".katex").get_by_text("x", exact=True).locator("visible=true").count()
        )
    assert "\n'=1+1," in visitor.download("CSV").read_text()
    sidebar = page.get_by_test_id("stSidebar")
    assert set(NAMES) <= {
        label.replace("\u2060", "") for label in sidebar.locator("button p").all_inner_texts()
    }
    for name in ("=1+1", "**x**"):
        sidebar.get_by_text(name).click()
        visitor.settle()
    expect(page.get_by_text("only **x** and =1+1")).to_be_visible()
    assert "x*" not in page.url
    assert "%2A" not in page.url


def test_a_mosaic_and_a_chart_are_saved_as_large_images(visitor):
    page = visitor.open("/gallery?data=usps")
    visitor.part("mosaic").hover()
    with page.expect_download() as mosaic:
        visitor.part("mosaic").get_by_text("Save image").click()
    visitor.part("counts").hover()
    with page.expect_download() as chart:
        visitor.part("counts").locator("xpath=..").get_by_role(
            "button", name=re.compile("download", re.I)
        ).click()
    for arrived in (mosaic, chart):
        image = Image.open(arrived.value.path())
        assert image.width > 1000
        assert np.asarray(image.convert("L")).std() > 20


def test_a_restored_run_is_the_chosen_point(visitor):
    page = visitor.open("/tune?data=usps&size=500")
    for rank in ("2", "4"):
        page.get_by_role("combobox", name="Chosen: Rank").press("ArrowDown")
        page.get_by_role("option", name=rank, exact=True).click()
        visitor.settle()
        if rank == "2":
            visitor.press("Keep in the history")
    for name in ("History", "Restore", "Search"):
        visitor.press(name)
    expect(page.get_by_text("Chosen: rank 2, with")).to_be_visible()
