"""Time from the paste event to the painted fit."""

from collections.abc import Callable
from statistics import median

from . import data
from .harness import SET_FIELD, Harness, format_duration, time_paste

_ROW_COUNT = 100_000
_FIRST_PASTE_LIMITS = {100_000: 0.45, 1_000_000: 0.25}
_FORMULAS = ("x^2", "ln(x)", "1/(x + 273.15)")


def _time_pastes(harness: Harness, name: str, tables: list[str]) -> tuple[float, float, float]:
    """Return the median time, the first paste's time, and the duration of the longest task."""
    with harness.open_page(name) as page:
        runs = []
        for table in tables:
            runs.append(time_paste(page, table))
            page.wait_for_timeout(200 + len(table) // 4000)
    return median(seconds for seconds, _ in runs), runs[0][0], max(longest_task for _, longest_task in runs)


def benchmark_paste(harness: Harness) -> None:
    for row_count, rounds in ((10, 21), (1000, 21), (10_000, 21), (100_000, 9), (1_000_000, 3)):
        tables = [data.generate_clean_table(row_count) for _ in range(rounds)]
        own_time, first_time, longest_task = _time_pastes(harness, "leastline", tables)
        peer_time, peer_first_time, _ = _time_pastes(harness, "uplot", tables)
        measured = f"{format_duration(own_time)}; uPlot {format_duration(peer_time)}"
        if row_count <= 100_000:
            measured += f"; Plotly {format_duration(_time_pastes(harness, 'plotly', tables[:3])[0])}"
        harness.report(
            f"paste {row_count:,} rows", measured, own_time / peer_time, 0.5 if row_count >= 100_000 else 1
        )
        if row_count in _FIRST_PASTE_LIMITS:
            names = ("leastline", "uplot")
            fresh_page_times = [
                [_time_pastes(harness, name, [table])[1] for name in names] for table in tables[1:7]
            ]
            first_time, peer_first_time = map(
                median, zip([first_time, peer_first_time], *fresh_page_times, strict=True)
            )
        first_measured = f"{format_duration(first_time)}; uPlot {format_duration(peer_first_time)}"
        harness.report(
            "  the page's first paste",
            first_measured,
            first_time / peer_first_time,
            _FIRST_PASTE_LIMITS.get(row_count),
        )
    harness.report("longest task at 1,000,000 rows", "", longest_task * 1000, 200, " ms")


def benchmark_formats(harness: Harness) -> None:
    def time_format(generate_table: Callable[[int], str]) -> float:
        return _time_pastes(harness, "leastline", [generate_table(_ROW_COUNT) for _ in range(7)])[0]

    clean_time = time_format(data.generate_clean_table)
    for name, (generate_table, column_count) in data.FORMAT_VARIANTS.items():
        seconds = time_format(generate_table)
        harness.report(
            name,
            f"{format_duration(seconds)}; clean {format_duration(clean_time)}",
            seconds / clean_time * 2 / column_count,
            3,
        )


def benchmark_formulas(harness: Harness) -> None:
    """Compare the time to apply an axis formula with that of a paste in the same page."""
    with harness.open_page() as page:
        times: dict[str, list[float]] = {name: [] for name in ("paste", *_FORMULAS)}
        for _ in range(5):
            times["paste"].append(time_paste(page, data.generate_clean_table(_ROW_COUNT))[0])
            page.click("#x-axis")
            for formula in _FORMULAS:
                page.wait_for_timeout(1000)
                times[formula].append(page.evaluate(SET_FIELD, ["axis-formula", formula])[0])
            page.evaluate(SET_FIELD, ["axis-formula", ""])
            page.keyboard.press("Escape")
    paste_time = median(times["paste"])
    for formula in _FORMULAS:
        seconds = median(times[formula])
        measured = f"{format_duration(seconds)}; a paste {format_duration(paste_time)}"
        harness.report(f"plot {formula}, 100,000 rows", measured, seconds / paste_time, 2)


def benchmark_series(harness: Harness) -> None:
    """Compare twelve series with one, at equal point counts. Groups need a paste and a column selection."""
    with harness.open_page() as page:
        single_times, run_times, group_times = list[float](), list[float](), list[float]()
        for _ in range(5):
            for times, generate_table in (
                (single_times, data.generate_clean_table),
                (run_times, data.generate_twelve_runs),
                (group_times, data.generate_twelve_groups),
            ):
                page.wait_for_timeout(1000)
                times.append(time_paste(page, generate_table(_ROW_COUNT))[0])
            page.wait_for_timeout(1000)
            group_times[-1] += page.evaluate(SET_FIELD, ["pick-rows", "2"])[0]
            if page.locator("#legend li").count() != 12:
                raise RuntimeError("There are not twelve series")
    for name, times in (("side by side", run_times), ("by a column", group_times)):
        measured = f"{format_duration(median(times))}; one series {format_duration(median(single_times))}"
        harness.report(f"12 series {name}, 100,000 points", measured, median(times) / median(single_times), 2)
