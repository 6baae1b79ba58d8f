"""Time from opening a shared link to the painted fit, compared with a stock PyScript page."""

from statistics import median

from . import data
from .harness import Harness, format_duration, time_paste

_ROUNDS = 15


def create_link_fragment(harness: Harness) -> str:
    """Return the URL fragment that Share creates for a line through 30 points."""
    with harness.open_page() as page:
        time_paste(page, data.generate_clean_table(30))
        page.click("#share")
        page.wait_for_selector("#link")
        return "#" + page.input_value("#link").partition("#")[2]


def benchmark_startup(harness: Harness) -> None:
    fragment = create_link_fragment(harness)
    cold: dict[str, list[float]] = {"leastline": [], "pyscript": [], "uplot": []}
    repeat: dict[str, list[float]] = {name: [] for name in cold}
    for _ in range(_ROUNDS):
        for name in cold:
            with harness.open_blank_page() as page:
                cold[name].append(harness.load_page(page, name, fragment))
                page.wait_for_timeout(0 if name == "uplot" else 2500)
                repeat[name].append(harness.load_page(page, name, fragment))
    for label, times, limit in (("cold cache", cold, 0.45), ("repeat visit", repeat, 0.35)):
        own_time, pyscript_time, uplot_time = (median(times[name]) for name in times)
        measured = (
            f"{format_duration(own_time)}; stock PyScript {format_duration(pyscript_time)}; "
            f"uPlot page {format_duration(uplot_time)}"
        )
        harness.report(f"link to live Python, {label}", measured, own_time / pyscript_time, limit)
