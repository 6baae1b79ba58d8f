"""A first visit to a shared link over a slow network, from a host that gzips only text files."""

import gzip
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

from tools.serve import StaticHandler, serve_directory

from .harness import ROOT, Harness, format_duration
from .startup import create_link_fragment

# Bandwidth in Mbit/s, round-trip latency in ms, and visit count.
_NETWORK_PROFILES = ((10, 40, 5), (1.6, 150, 3))
_TRANSFERS = """ready => ["navigation", "resource"].flatMap(type => performance.getEntriesByType(type))
  .filter(entry => entry.startTime < ready * 1000).map(entry => [entry.transferSize, entry.responseEnd])"""


@cache
def _compress_file(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), 6)


class _GzipHandler(StaticHandler):
    def do_GET(self) -> None:
        path = Path(self.translate_path(self.path))
        path = path / "index.html" if path.is_dir() else path
        if path.suffix not in (".html", ".css", ".js") or not path.exists():
            super().do_GET()
            return
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(path))
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(_compress_file(path))))
        self.end_headers()
        self.wfile.write(_compress_file(path))


class _Visit(NamedTuple):
    visible_time: float
    ready_time: float
    after_last_byte: float
    megabytes: float


def _measure_visit(harness: Harness, name: str, fragment: str, megabits: float, latency: int) -> _Visit:
    with harness.open_blank_page() as page:
        session, rate = page.context.new_cdp_session(page), megabits * 1e6 / 8
        session.send("Network.enable")
        session.send(
            "Network.emulateNetworkConditions",
            {"offline": False, "latency": latency, "downloadThroughput": rate, "uploadThroughput": rate},
        )
        ready_time = harness.load_page(page, name, fragment)
        sizes, ends = zip(*page.evaluate(_TRANSFERS, ready_time), strict=True)
        visible_time = page.evaluate("Promise.race([probes.previewTime, probes.readyTime])")
        return _Visit(visible_time, ready_time, ready_time - max(ends) / 1000, sum(sizes) / 1e6)


def benchmark_network(harness: Harness) -> None:
    with serve_directory(ROOT, handler_class=_GzipHandler) as url:
        remote = Harness(harness.browser, url)
        fragment = create_link_fragment(remote)
        for megabits, latency, rounds in _NETWORK_PROFILES:
            pairs = [
                [_measure_visit(remote, name, fragment, megabits, latency) for name in ("leastline", "uplot")]
                for _ in range(rounds)
            ]
            own, peer = (
                _Visit(*map(median, zip(*visits, strict=True))) for visits in zip(*pairs, strict=True)
            )
            measured = f"{format_duration(own.visible_time)}; uPlot page {format_duration(peer.visible_time)}"
            profile = f"{megabits} Mbit/s, {latency} ms"
            harness.report(
                f"link to visible fit, {profile}", measured, own.visible_time / peer.visible_time, 2
            )
            ready_text = f"live at {format_duration(own.ready_time)}"
            harness.report("  last byte to live Python", ready_text, own.after_last_byte, 1, " s")
        harness.report(
            "bytes until Python is live", f"{own.megabytes * 1000:,.0f} kB", own.megabytes, 4.8, " MB"
        )
