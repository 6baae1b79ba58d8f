"""The remaining features at three table sizes, through the page, the command and the Python API."""

import base64
import gc
import io
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from timeit import timeit
from typing import Any

import openpyxl
from playwright.sync_api import Page

import leastline

from . import data
from .harness import Harness, format_duration, time_paste

ROW_COUNTS = (100, 30_000, 300_000)
_HEADING = f"  at {', '.join(f'{n:,}' for n in ROW_COUNTS)} rows; the ratio is of the last two times"
_PAGE_ROUNDS, _PYTHON_ROUNDS = 3, 5
_MAX_GROWTH = 13
_NON_BLOCKING_FEATURES = ("model comparison", "data CSV", "workbook")
# log runs before power, or it would reuse the logarithms that power caches.
_MODELS = ("line", "origin", "poly2", "poly10", "log", "exp", "power", "deming")

_CLICK = "id => probes.timeAction(() => document.querySelector(id).click())"
_SELECT = """([id, value]) => probes.timeAction(() => {
  const control = document.querySelector(id);
  control.value = value;
  control.dispatchEvent(new Event("change", { bubbles: true }));
})"""
_DROP_FILE = """async (bytes) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([Uint8Array.from(atob(bytes), (c) => c.charCodeAt(0))], "data"));
  return probes.timeAction(() =>
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true })));
}"""
# Saving runs in the background, and is complete when the index store has an entry.
_WAIT_FOR_SAVE = """async () => {
  const getResult = (request) =>
    new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await getResult(indexedDB.open((await indexedDB.databases())[0].name));
  while (!(await getResult(database.transaction("index").objectStore("index").count())))
    await new Promise((r) => setTimeout(r, 10));
}"""

type Timings = dict[str, tuple[float, float]]


def _generate_workbook(row_count: int) -> bytes:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for x, y in data.generate_points(row_count):
        sheet.append([round(x, 3), round(y, 3)])
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def _generate_table_with_errors(row_count: int) -> str:
    return "x\ty\tsx\tsy\n" + data.generate_clean_table(row_count).replace("\n", "\t2\t20\n")


def _time_page_features(page: Page, row_count: int) -> Timings:
    paste_and_save = (
        f"async text => [await probes.timePaste(text), await probes.timeAction({_WAIT_FOR_SAVE}, 0)]"
    )
    timings: Timings = dict(
        zip(
            ("reading", "saving"),
            page.evaluate(paste_and_save, _generate_table_with_errors(row_count)),
            strict=True,
        )
    )
    for model in (*_MODELS[1:], "york"):
        timings[model] = page.evaluate(_SELECT, ["#model", model])
    page.evaluate(_SELECT, ["#model", "line"])
    timings["steps"] = page.evaluate(_CLICK, "#tab-steps")
    timings["results and diagnostics"] = page.evaluate(_CLICK, "#tab-stats")
    for name, key in (
        ("quantile plot", "quantile"),
        ("ANOVA, lack of fit", "anova"),
        ("model comparison", "compare"),
    ):
        open_details = f"document.getElementById('{key}-details').open = true"
        timings[name] = page.evaluate(
            f"probes.timeAction(async () => {{ {open_details}; await new Promise(r => setTimeout(r)); }})"
        )
    page.evaluate(_CLICK, "#tab-data")
    timings["weights 1/x²"] = page.evaluate(_SELECT, ["#weighting", "1/x2"])
    timings["link"] = page.evaluate(_CLICK, "#share")
    for name, action in (
        ("saved file", "save-fit"),
        ("PNG", "save-png"),
        ("SVG", "save-svg"),
        ("data CSV", "save-data"),
    ):
        timings[name] = page.evaluate(_CLICK, f"[data-action='{action}']")
    page.evaluate(_DROP_FILE, base64.b64encode(_generate_workbook(3)).decode())
    timings["workbook"] = page.evaluate(_DROP_FILE, base64.b64encode(_generate_workbook(row_count)).decode())
    return timings


def _report_growth(harness: Harness, name: str, times: list[float], note: str = "") -> None:
    harness.report(name, ", ".join(map(format_duration, times)) + note, times[-1] / times[-2], _MAX_GROWTH)


def benchmark_page_features(harness: Harness) -> None:
    print(_HEADING)
    runs: dict[int, list[Timings]] = {row_count: [] for row_count in ROW_COUNTS}
    for row_count in ROW_COUNTS * _PAGE_ROUNDS:
        with harness.open_page() as page:
            runs[row_count].append(_time_page_features(page, row_count))
    for name in runs[ROW_COUNTS[0]][0]:
        times = [median(run[name][0] for run in runs[row_count]) for row_count in ROW_COUNTS]
        longest_task = max(run[name][1] for run in runs[ROW_COUNTS[-1]])
        _report_growth(harness, name, times, f"; longest task {format_duration(longest_task)}")
        if name in _NON_BLOCKING_FEATURES:
            harness.report("  its longest task", "", longest_task * 1000, 200, " ms")
    for row_count in (10_000, 50_000):
        with harness.open_page() as page:
            time_paste(page, data.generate_clean_table(row_count))
            seconds, longest_task = page.evaluate(_SELECT, ["#model", "theil-sen"])
            harness.report(
                f"theil-sen, {row_count:,} points",
                f"{format_duration(seconds)}; longest task {format_duration(longest_task)}",
            )


def _time_jobs(*jobs: Callable[[], Any]) -> list[float]:
    """Return each job's median time. The jobs alternate, so that machine load affects them equally."""
    rounds = [[timeit(job, gc.enable, number=1) for job in jobs] for _ in range(_PYTHON_ROUNDS)]
    return list(map(median, zip(*rounds, strict=True)))


def _build_python_jobs(row_count: int, directory: Path) -> dict[str, Callable[[], Any]]:
    text, table, book = (
        _generate_table_with_errors(row_count),
        directory / f"{row_count}.tsv",
        directory / f"{row_count}.xlsx",
    )
    table.write_text(text)
    book.write_bytes(_generate_workbook(row_count))
    xs, ys = (
        [round(value, 3) for value in column] for column in zip(*data.generate_points(row_count), strict=True)
    )

    def run_command(*arguments: str | Path) -> None:
        subprocess.run([sys.executable, "-m", "leastline", *arguments], check=True, stdout=subprocess.DEVNULL)

    line = leastline.fit(xs, ys)
    return {
        "read(text)": partial(leastline.read, text),
        "read(workbook)": partial(leastline.read, book),
        **{f"fit(model={model})": partial(leastline.fit, xs, ys, model=model) for model in _MODELS},
        "fit(weights=1/x2)": partial(leastline.fit, xs, ys, weights="1/x2"),
        "diagnostics()": line.diagnostics,
        "steps()": line.steps,
        "svg()": line.svg,
        "command": partial(run_command, table),
        "command, workbook": partial(run_command, book, "--json"),
        "command, york": partial(run_command, table, "--model", "york", "--sx", "sx", "--sy", "sy"),
    }


def benchmark_python_features(harness: Harness) -> None:
    print(_HEADING)
    with tempfile.TemporaryDirectory() as directory:
        jobs = [_build_python_jobs(row_count, Path(directory)) for row_count in ROW_COUNTS]
        for name in jobs[0]:
            _report_growth(harness, name, _time_jobs(*(jobs_by_name[name] for jobs_by_name in jobs)))
    xs, ys = zip(*data.generate_points(10_000), strict=True)
    harness.report(
        "fit(model=theil-sen), 10,000 points",
        format_duration(_time_jobs(partial(leastline.fit, xs, ys, model="theil-sen"))[0]),
    )
