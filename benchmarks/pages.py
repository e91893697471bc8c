"""What a person feels in Chromium, beside an empty page, an echo, and a plain page."""

import os
import shutil
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlencode

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.serving import NAZAR, ROOT, serving
from benchmarks.setting import MODEL, Setting, show
from benchmarks.timing import percentile
from nmt.corpora.readers import Corpus
from nmt.store.catalogue import models_for
from nmt.store.presets import PRESETS
from nmt.training.launching import launch
from nmt.training.order import Inputs, create_run
from nmt.ui.explore.menu import PANELS
from nmt.ui.typing_box import PAUSE_MILLISECONDS

DRAWN, STARTS, SENTENCES = ".nz-figure[data-drawn]", 5, 40
BOX = '[class*="st-key-text_"] :is(input, textarea)'
# From the input event to the frame after the one in which `selector` holds the text.
_WATCH = """([selector, text]) => {
  window.repainted = new Promise((done, fail) => addEventListener("input", ({ timeStamp }) => {
    const shown = () => document.querySelector(selector)?.textContent;
    setTimeout(() => fail(new Error(`typed ${text}, but the page shows ${shown()}`)), 60_000);
    const look = () => shown() === text
      ? requestAnimationFrame(() => done(performance.now() - timeStamp))
      : requestAnimationFrame(look);
    look();
  }, { once: true, capture: true }));
}"""
_HOVER = """(cells) => {
  const { left, top, width, height } = cells.getBoundingClientRect();
  const began = performance.now();
  for (let i = 0; i < 50; i++) {
    const at = { clientX: left + (width * (i % 10)) / 10, clientY: top + (height * (i % 7)) / 7 };
    cells.dispatchEvent(new PointerEvent("pointermove", { bubbles: true, ...at }));
    cells.getBoundingClientRect();
  }
  return (performance.now() - began) / 50;
}"""


def run(setting: Setting) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        _starts(setting, browser)
        _typing(setting, browser)


@contextmanager
def _app(setting: Setting, kind: str) -> Iterator[str]:
    pause = f"{PAUSE_MILLISECONDS}ms"
    os.environ.update(KIND=kind, PAUSE=pause, HANDED=str(setting.handed), PYTHONPATH=str(ROOT))
    page = ROOT / "benchmarks" / "peers" / "plain_page.py"
    quiet = [
        "--browser.gatherUsageStats=false",
        "--server.address=localhost",
        "--server.fileWatcherType=none",
        "--logger.level=error",
    ]
    peer = [setting.python("inference"), "-m", "streamlit", "run", str(page), *quiet]
    with serving(NAZAR if kind == "Nazar" else peer, setting.scratch) as server:
        yield server.url


def _page(browser: Browser) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.set_default_timeout(60_000)
    return page


def _starts(setting: Setting, browser: Browser) -> None:
    wanted = {"empty": '[data-testid="stMarkdown"]', "widgets": ".ready", "Nazar": DRAWN}
    times: dict[str, list[float]] = {kind: [] for kind in wanted}
    for kind in [*times] * STARTS:
        with _page(browser) as page:
            began = time.perf_counter()
            with _app(setting, kind) as url:
                page.goto(url)
                page.wait_for_function("wanted => document.querySelector(wanted)", arg=wanted[kind])
                times[kind].append(time.perf_counter() - began)
    for kind, found in times.items():
        show(f"Start to a drawn page: {kind}", f"{statistics.median(found):.2f} s")


def _type(page: Page, texts: list[str], selector: str = f"{DRAWN} .nz-source") -> list[float]:
    times = []
    for text in texts:
        page.evaluate(_WATCH, [selector, text])
        page.locator(BOX).first.fill(text)
        times.append(page.evaluate("window.repainted"))
        page.wait_for_timeout(150)
    return times


def _report(what: str, times: list[float]) -> None:
    """The median of the later half; the percentile leaves out only the wait for the model."""
    figure = f"{statistics.median(times[len(times) // 2 :]):.0f} ms"
    show(
        f"Keystroke to repaint: {what}",
        f"{figure}, 99th percentile {percentile(times[1:], 0.99):.0f} ms",
    )


def _typing(setting: Setting, browser: Browser) -> None:
    texts = setting.of_words(12, 4 * SENTENCES)
    for kind, selector in {"echo": '[data-testid="stText"]', "plain": ".gtitle"}.items():
        with _app(setting, kind) as url, _page(browser) as page:
            page.goto(url)
            _report(kind, _type(page, texts[:SENTENCES], selector))
    _train_copier(setting)
    with _app(setting, "Nazar") as url, _page(browser) as page:
        page.goto(f"{url}/?model={MODEL}")
        _report(MODEL, _type(page, texts[:SENTENCES]))  # while TensorFlow loads beside it
        show("Hover, 12 words", f"{page.locator('.nz-cells').evaluate(_HOVER):.1f} ms")
        for name, panel in PANELS.items():
            if name in ("heads", "choices", "edit", "beam", "attribution"):
                page.wait_for_timeout(1000)
                page.get_by_role("combobox", name="Explore").click()
                began = time.perf_counter()
                page.get_by_role("option", name=panel.title).click()
                key = {"heads": "head", "edit": "edited", "beam": "hypothesis"}.get(name, name)
                wanted = f".st-key-{key} :is({DRAWN}, .nz-grid)"
                page.wait_for_function("selector => document.querySelector(selector)", arg=wanted)
                show(
                    f"Opening a panel for the first time: {name}",
                    f"{time.perf_counter() - began:.2f} s",
                )
        page.goto(f"{url}/?model=ar-en/bahdanau")
        _report("ar-en/bahdanau", _type(page, texts[SENTENCES : 2 * SENTENCES]))
        page.goto(f"{url}/compare?{urlencode({'model': models_for('ar-en')}, doseq=True)}")
        _report("Compare, four models", _type(page, texts[2 * SENTENCES :]))
        page.goto(f"{url}/your_models?labels=pieces")
        letters = [f"{text} {text}"[:99] + "ب" for text in texts[:20]]
        _report("100 characters", _type(page, letters))
        size = [page.locator(f".nz-heatmap [data-{kind}]").count() for kind in ("row", "column")]
        show(
            f"Hover, {size[0]} × {size[1]}", f"{page.locator('.nz-cells').evaluate(_HOVER):.1f} ms"
        )


def _train_copier(setting: Setting) -> None:
    """A character model that writes about 100 characters for 100."""
    lines = [f"{text} {text}"[:99] + "ب" for text in setting.of_words(12, 1200)]
    (corpus := setting.scratch / "copy.tsv").write_text(
        "".join(f"{t}\t{t}\n" for t in lines), "utf-8"
    )
    changes = {
        "source.longest": 100,
        "target.longest": 100,
        "training.batch": 16,
        "training.epochs": 4,
    }
    folder, inputs = setting.scratch / "data" / "runs" / "copier", Inputs(Corpus((str(corpus),)))
    launch(run := create_run(folder, inputs, "quick", PRESETS["quick"].changed(changes)))
    while run.is_alive():
        time.sleep(0.5)
