"""The browser for tests and benchmarks: Chromium from PATH, or else Playwright's own."""

import shutil
import subprocess
import sys

from playwright.sync_api import Browser, Playwright

NO_BACKGROUND_NETWORK_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]


def find_chromium() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def launch_chromium(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=find_chromium(), args=NO_BACKGROUND_NETWORK_FLAGS)


if __name__ == "__main__" and not find_chromium():
    subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
