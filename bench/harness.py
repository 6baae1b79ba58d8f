"""The browser and server that all benchmarks share, and the table of results."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page

ROOT = Path(__file__).resolve().parent.parent
PAGES = {
    "leastline": "dist/",
    "uplot": "bench/peers/uplot.html",
    "plotly": "bench/peers/plotly.html",
    "pyscript": "bench/peers/pyscript.html",
}
SET_FIELD = """([name, text]) => probes.timeAction(() => {
  const field = Object.assign(document.getElementById(name), { value: text });
  field.dispatchEvent(new Event("change", { bubbles: true }));
})"""


class Harness:
    def __init__(self, browser: Browser, base_url: str) -> None:
        self.browser, self.base_url = browser, base_url
        self.missed_targets: list[str] = []

    @contextmanager
    def open_blank_page(self) -> Iterator[Page]:
        """Yield a page with a cold cache and empty storage."""
        context = self.browser.new_context(viewport={"width": 1280, "height": 800})
        context.add_init_script(path=ROOT / "bench" / "probes.js")
        context.set_default_timeout(600_000)
        try:
            yield context.new_page()
        finally:
            context.close()

    def load_page(self, page: Page, name: str, fragment: str = "") -> float:
        """Return the seconds from navigation to the first painted result."""
        page.goto("about:blank")
        page.wait_for_timeout(300)
        page.goto(self.base_url + PAGES[name] + fragment, wait_until="commit")
        return float(page.evaluate("probes.readyTime"))

    @contextmanager
    def open_page(self, name: str = "leastline") -> Iterator[Page]:
        with self.open_blank_page() as page:
            self.load_page(page, name)
            page.wait_for_timeout(2000)
            yield page

    def report(
        self,
        label: str,
        measured: str,
        value: float | None = None,
        limit: float | None = None,
        unit: str = "×",
    ) -> None:
        summary = "" if value is None else f"{value:.2f}{unit}" if value < 100 else f"{value:.0f}{unit}"
        if value is not None and limit is not None:
            summary += f"  (at most {limit:g}{unit}{'' if value <= limit else ': MISSED'})"
            if value > limit:
                self.missed_targets.append(label)
        print(f"  {label:<38}{measured:<58}{summary}", flush=True)


def time_paste(page: Page, text: str) -> tuple[float, float]:
    """Paste `text`, and return the seconds to the painted fit and the duration of the longest task."""
    seconds, longest_task = page.evaluate("text => probes.timePaste(text)", text)
    if "x" not in (page.text_content("#equation") or ""):
        raise RuntimeError(f"No fit: {page.inner_text('body')[:500]}")
    return seconds, longest_task


def format_duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"
