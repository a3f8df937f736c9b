"""The page in Chromium: starting, a physician's click, and a researcher's steps."""

import re
import shutil
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.interfaces.rows import Row, within
from benchmarks.interfaces.servers import WARM_UP_SECONDS, baseline_server, cdss_server
from benchmarks.interfaces.tables import invented_men
from benchmarks.timing import once
from tests.browser.steps import choose, field, open_tab, press, shown, tick, upload

# What a researcher needs, at the least, between one step and the next.
READING_MILLISECONDS = 5000

# From the click until the frame in which a new result is painted.
_CLICK = """() => new Promise((resolve, reject) => {
  const visible = (css) => [...document.querySelectorAll(css)].filter((e) => e.offsetParent);
  const before = visible("[data-risk]")[0]?.dataset.risk;
  const started = performance.now();
  const look = () => {
    const now = visible("[data-risk]")[0]?.dataset.risk;
    if (now && now !== before) resolve((performance.now() - started) / 1000);
    else if (performance.now() - started > 60000) reject("No new result came.");
    else requestAnimationFrame(look);
  };
  visible("button").find((button) => button.textContent.trim() === "Calculate").click();
  look();
})"""


def _open(chromium: Browser, url: str) -> Page:
    page = chromium.new_page(viewport={"width": 1280, "height": 900})
    page.goto(url)
    page.get_by_role("button", name="Calculate").wait_for()
    return page


def _clicks(page: Page, label: str, texts: list[str]) -> list[float]:
    times = []
    for text in texts:
        field(page, label).fill(text)
        page.wait_for_timeout(200)
        times.append(page.evaluate(_CLICK))
    return times


def _start(chromium: Browser, server: Callable, *, example: bool) -> tuple[float, float, float]:
    """Until the page is served, and drawn; and a click that follows as soon as a hand could."""
    started = time.perf_counter()
    with server() as url:
        served = time.perf_counter() - started
        with _open(chromium, url) as page:
            drawn = time.perf_counter() - started
            if example:
                press(page, "Example patient")
            page.wait_for_timeout(500)
            return served, drawn, _clicks(page, "Age", ["60"])[0]


def browser(scratch: Path) -> Iterator[Row]:
    bare_server = partial(baseline_server, "one_field")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        pairs = [
            (
                _start(chromium, cdss_server, example=True),
                _start(chromium, bare_server, example=False),
            )
            for _ in range(5)
        ]
        served, drawn, click = np.median(pairs, axis=0).T
        yield within("Start to first page served; a one-field Gradio app", *served, 1.3)
        yield within("Start to first page drawn; the same", *drawn, 1.3)
        yield within("First click after that start; the same", *click, 2)
        with cdss_server() as ours, bare_server() as bare:
            time.sleep(WARM_UP_SECONDS)
            yield from _click_rows(chromium, ours, bare)
            yield from _research_rows(chromium, ours, scratch)


def _click_rows(chromium: Browser, ours: str, bare: str) -> Iterator[Row]:
    def first_and_usual(
        url: str, prepare: Callable[[Page], object], label: str, texts: list[str]
    ) -> list[float]:
        visits = []
        for _ in range(3):
            with _open(chromium, url) as page:
                prepare(page)
                visits.append(_clicks(page, label, texts))
        return [
            median(times[0] for times in visits),
            median(t for times in visits for t in times[1:]),
        ]

    ages = [str(age) for age in range(58, 63)]
    baseline = first_and_usual(bare, lambda page: None, "Age", ages)
    forms = (
        ("`pbcg` with the triage's `forest`", [], None, "Age", ages, 2),
        ("`mskcc`", ["Prostate staging"], None, "Age", ages, 2),
        (
            "`logistic`, 30 values",
            ["Breast", "Nuclei"],
            "Logistic",
            "Texture, mean",
            list("56789"),
            2,
        ),
        ("`auto`, 30 values", ["Breast", "Nuclei"], "Automatic", "Texture, mean", list("56789"), 5),
        ("`ds-fusion`", ["Prostate staging"], "Dempster", "PSA", ["3", "30", "5", "20", "4"], 5),
    )
    for name, tabs, model, label, texts, limit in forms:

        def prepare(page: Page, tabs: list[str] = tabs, model: str | None = model) -> None:
            for tab in tabs:
                open_tab(page, tab)
            press(page, "Example patient")
            if model:
                choose(page, "Model", model)

        first, usual = first_and_usual(ours, prepare, label, texts)
        yield within(f"First click, {name}; a bare button's first", first, baseline[0], limit)
        yield within(f"Later clicks, {name}; a bare button's", usual, baseline[1], limit)


def _research_rows(chromium: Browser, url: str, scratch: Path) -> Iterator[Row]:
    def journey(n_rows: int) -> dict[str, float]:
        table, times = invented_men(scratch, n_rows), {}

        def step(name: str, act: Callable[[], object], outcome: str) -> None:
            times[name] = once(lambda: (act(), shown(page, outcome).wait_for(timeout=600_000)))

        def audit() -> None:
            step("audit", partial(press, page, "Confirm and audit"), "Riley's minimum")
            page.wait_for_timeout(READING_MILLISECONDS)

        def give_table(tab: str) -> None:
            open_tab(page, tab)
            step("upload", partial(upload, page, table), "Outcome column")
            choose(page, "Outcome column", "cancer")
            tick(page, "Event", "yes")

        with _open(chromium, url) as page:
            give_table("Retrain")
            audit()
            step("train `auto`", partial(press, page, "Train"), "Observed share of events")
        with _open(chromium, url) as page:
            give_table("Risk factors")
            audit()
            step("rank", partial(press, page, "Rank"), "Download the factors")
        with _open(chromium, url) as page:
            open_tab(page, "Models")
            choose(page, "Model to work with", re.compile("^pbcg$"))
            give_table("Validate")
            page.wait_for_timeout(READING_MILLISECONDS)
            step("validate", partial(press, page, "Validate"), "PBCG has AUC")
            open_tab(page, "Score a list")
            upload(page, table)
            page.wait_for_timeout(READING_MILLISECONDS)
            step("score", partial(press, page, "Score"), "Download the scored list")
        return times

    small, large = journey(1500), journey(15_000)
    for name in small:
        yield within(f"Browser, {name}, 15,000 rows; 1,500", large[name], small[name], 12)
