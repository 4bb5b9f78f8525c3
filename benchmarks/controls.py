"""Release to repaint for the controls of every page, beside an empty Streamlit page.

`python -m benchmarks.controls [/page ...]`. Each control is moved to and fro until its data is
cached. The floor has the same widget, and as many charts, images and tables as that move changed.
"""

import statistics
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from playwright.sync_api import Browser, Locator, sync_playwright

from tests.browser.harness import Server, Visitor, launch_chromium, required_program
from tests.strokes import DIGITS, placed

FLOOR = (
    sys.executable,
    "-m",
    "streamlit",
    "run",
    Path(__file__).with_name("floor_app.py"),
    "--server.address=127.0.0.1",
    "--browser.gatherUsageStats=false",
    "--runner.postScriptGC=false",
    "--server.fileWatcherType=none",
)
OURS, BARE = partial(Server, DIGITLAB_WARM_UP="1"), partial(Server, command=FLOOR)
# A view, and the key of the mosaic in it whose images can be clicked.
VIEWS = {
    "/gallery": "mosaic",
    "/compare": None,
    "/compare?compare=Confusions": "in-cell",
    "/compare?compare=Per+digit": None,
    "/compare?compare=Head+to+head": None,
    "/compare?compare=Why": None,
    "/compare?compare=Probabilities": None,
    "/compare?compare=Ensemble": None,
    "/compare?compare=Post+office": None,
    "/pca?pca=Variance": None,
    "/pca?pca=Scatter": None,
    "/pca?pca=Histograms": None,
    "/knn": "query-list",
    "/kmeans": "centroids",
    "/subspaces": None,
    "/subspaces?subspaces=Why": None,
    "/logistic": None,
    "/mixtures": None,
    "/probe": None,
    "/tune": None,
}
WIDGETS = {
    "slider": "[data-testid=stSlider]",
    "buttons": "[data-testid=stButtonGroup]:has([role=radio])",
    "menu": "[data-testid=stSelectbox]",
    "number": "[data-testid=stNumberInput]",
}
# The clock runs from the last release to the frame after the last change, components included.
WATCH = """() => {
    window.watcher?.disconnect();
    const changed = new Set();
    window.clock = { start: 0, end: performance.now(), changed };
    window.watcher = new MutationObserver(records => {
        const real = records.filter(one => one.type !== 'attributes' || one.target.ownerSVGElement);
        for (const { target } of real) {
            const element = target.closest ? target : target.parentElement;
            changed.add(element?.closest('.js-plotly-plot, .tiles, [data-testid=stDataFrame]'));
        }
        if (real.length) requestAnimationFrame(() => (clock.end = performance.now()));
    });
    const main = document.querySelector('[data-testid=stMain]');
    const inner = [...main.querySelectorAll('*')].map(one => one.shadowRoot).filter(Boolean);
    const all = { subtree: true, childList: true, characterData: true, attributes: true };
    [main, ...inner].forEach(root => watcher.observe(root, all));
    // A picture from the server is painted only once it has arrived.
    const painted = () => requestAnimationFrame(() => (clock.end = performance.now()));
    main.addEventListener('load', painted, true);
    onpointerup = onkeyup = event => (clock.start = event.timeStamp);
}"""
READ = """() => {
    const count = test => [...clock.changed].filter(one => one && test(one)).length;
    const heatmaps = count(one => one.querySelector('.hm'));
    const isCloud = one => !one.querySelector('.hm') && one.querySelector('.gl-container canvas');
    const clouds = count(isCloud);
    return [clock.end - clock.start, {
        heatmaps, clouds, charts: count(one => one.matches('.js-plotly-plot')) - heatmaps - clouds,
        images: count(one => one.matches('.tiles')),
        tables: count(one => one.matches('[data-testid=stDataFrame]')),
    }];
}"""
QUIET = """() => performance.now() - Math.max(clock.start, clock.end) > 350
    && document.querySelector('[data-testid=stApp]').dataset.testScriptState === 'notRunning'
    && !document.querySelector('[class*=st-key-waiting-]')"""


def mover(kind: str, widget: Locator) -> Callable[[int], None]:
    """Moves the widget one way on even turns, and back on odd ones."""

    def move(turn: int) -> None:
        if kind == "slider":
            widget.get_by_role("slider").last.press("ArrowRight" if turn % 2 else "ArrowLeft")
        elif kind == "number":
            widget.locator("input").fill(str(turn % 2 + 1))
            widget.locator("input").press("Enter")
        elif kind in ("tabs", "image"):
            widget.locator("[role=tab], button.tile").nth(1 - turn % 2).click()
        elif kind == "menu":
            widget.get_by_role("combobox").press("ArrowDown")
            widget.page.get_by_role("option", selected=False).first.click()
        else:
            widget.get_by_role("radio", checked=False).first.click()

    return move


def timed(
    visitor: Visitor, move: Callable[[int], None], warming: int = 3
) -> tuple[float, dict[str, int]]:
    times = []
    for turn in range(warming + 3):
        visitor.page.evaluate(WATCH)
        move(turn)
        visitor.page.wait_for_function(QUIET, polling=100, timeout=200_000)
        milliseconds, outputs = visitor.page.evaluate(READ)
        times.append(milliseconds)
    return statistics.median(times[warming:]), outputs


def first_answer(visitor: Visitor) -> float:
    """Seconds from launch to the answer for a stroke drawn as soon as there is a canvas."""
    started = time.perf_counter()
    visitor.server.start()
    visitor.page.goto(visitor.server.url)
    visitor.draw(placed(DIGITS[1], 40, 40, 200))
    visitor.page.locator(".verdict").wait_for()
    return time.perf_counter() - started


def launches(browser: Browser) -> tuple[float, float]:
    """Our median of three launches with an empty cache, and the floor's."""

    def once(make: Callable[[Path], Server]) -> float:
        with TemporaryDirectory() as folder:
            visitor = Visitor(browser, make(Path(folder)))
            try:
                return first_answer(visitor)
            finally:
                visitor.page.context.close()
                visitor.server.kill()

    ours, bare = zip(*((once(OURS), once(BARE)) for _ in range(3)), strict=True)
    return statistics.median(ours), statistics.median(bare)


def main() -> None:
    with TemporaryDirectory() as one, TemporaryDirectory() as two, sync_playwright() as playwright:
        browser = launch_chromium(playwright, required_program("chromium"))
        starts = launches(browser)
        ours, bare = Visitor(browser, OURS(Path(one))), Visitor(browser, BARE(Path(two)))
        try:
            for visitor in (bare, ours):
                first_answer(visitor)
            print("| View | Control | Ours | Floor | Ratio |\n" + "| --- " * 5 + "|")

            def row(view: str, name: str, taken: float, floor: float) -> None:
                print(
                    f"| {view} | {name} | {taken:.0f} ms | {floor:.0f} ms | {taken / floor:.1f} |",
                    flush=True,
                )

            @cache
            def floor(kind: str, outputs: str) -> float:
                bare.page.goto(f"{bare.server.url}/?widget={kind}&{outputs}")
                bare.page.wait_for_timeout(1200)
                return timed(bare, mover(kind, bare.part("control")), warming=1)[0]

            row("/", "launch to first answer", 1000 * starts[0], 1000 * starts[1])
            for address in ("/knn", "/compare", "/"):  # So that the warm-up is over.
                ours.open(address)
            strokes = [
                timed(
                    visitor,
                    lambda turn, who=visitor: who.draw(
                        [[(60 + 30 * turn, 60), (60 + 30 * turn, 200)]]
                    ),
                    1,
                )[0]
                for visitor in (ours, bare)
            ]
            row("/", "canvas", *strokes)

            def measure(view: str, name: str, kind: str, widget: Locator) -> None:
                taken, outputs = timed(ours, mover(kind, widget), warming=2)
                # Streamlit cannot report a click on an image. Its nearest thing is a button.
                like = "buttons" if kind == "image" else kind
                row(view, name, taken, floor(like, urlencode(outputs)))

            def measure_widgets(view: str, part: str) -> None:
                # The same 10,000 test images as MNIST, and far less to fit before they are cached.
                address = f"{view}{'&' if '?' in view else '?'}data=mnist-5k"
                scope = ours.open(address).get_by_test_id(part)
                present = [
                    (kind, widget.locator("label").first.text_content())
                    for kind, selector in WIDGETS.items()
                    for widget in scope.locator(selector).filter(visible=True).all()
                ]
                for kind, name in present:
                    label = ours.page.locator("label").get_by_text(name, exact=True)
                    widget = scope.locator(WIDGETS[kind]).filter(has=label, visible=True).first
                    measure(view, name, kind, widget)
                    if kind in ("buttons", "menu"):  # They may have changed the view.
                        ours.open(address)

            if not sys.argv[1:]:
                measure_widgets("/knn", "stSidebar")
            for view, mosaic in VIEWS.items():
                if sys.argv[1:] and view.partition("?")[0] not in sys.argv[1:]:
                    continue
                measure_widgets(view, "stMain")
                if mosaic:
                    measure(view, "an image", "image", ours.part(mosaic))
                tabs = ours.page.get_by_role("tablist")
                if "?" not in view and tabs.count():
                    measure(view, "tabs", "tabs", tabs.first)
        finally:
            for visitor in (ours, bare):
                visitor.server.kill()


if __name__ == "__main__":
    main()
