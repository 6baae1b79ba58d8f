"""Time Leastline beside its peers. Name sections to run only those: `make bench ONLY=paste`."""

import os
import platform
import sys

from playwright.sync_api import sync_playwright

from tools.chromium import launch_chromium
from tools.serve import serve_directory

from . import arrays, curves, features, interaction, network, pasting, startup
from .harness import ROOT, Harness

SECTIONS = {
    "startup": startup.benchmark_startup,
    "network": network.benchmark_network,
    "paste": pasting.benchmark_paste,
    "formats": pasting.benchmark_formats,
    "formulas": pasting.benchmark_formulas,
    "series": pasting.benchmark_series,
    "interaction": interaction.benchmark_interaction,
    "memory": interaction.benchmark_memory,
    "page": features.benchmark_page_features,
    "python": features.benchmark_python_features,
    "curves": curves.benchmark_page_curves,
    "arrays": arrays.benchmark_arrays,
    "solver": curves.benchmark_solver,
}


def main() -> None:
    with serve_directory(ROOT) as url, sync_playwright() as playwright:
        harness = Harness(launch_chromium(playwright), url)
        print(
            f"Chromium {harness.browser.version}, Python {platform.python_version()}, {os.cpu_count()} cores"
        )
        for name in sys.argv[1:] or SECTIONS:
            print(name)
            SECTIONS[name](harness)
        print(
            "Missed: " + "; ".join(harness.missed_targets)
            if harness.missed_targets
            else "Every target was met."
        )


if __name__ == "__main__":
    main()
