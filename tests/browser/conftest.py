"""The built site, served on a sub-path to Chromium. A console error or an outside request fails the test."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.user import User
from tools.chromium import launch_chromium
from tools.serve import serve_directory

DIST = Path(__file__).resolve().parents[2] / "dist"
PHONE = {
    "viewport": {"width": 360, "height": 740},
    "has_touch": True,
    "is_mobile": True,
    "device_scale_factor": 2,
}


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("host")
    shutil.copytree(DIST, root / "course" / "fit")
    with serve_directory(root) as url:
        yield url + "course/fit/"


@pytest.fixture
def device(browser, site):
    """Yield a function that creates a browser profile and returns a function that opens a tab in it."""
    contexts, errors = [], []

    def create_profile(phone=False, script="", expected_errors=(), home=site, **options):
        defaults = PHONE if phone else {"viewport": {"width": 1280, "height": 800}}
        permissions = ["clipboard-read", "clipboard-write"]
        context = browser.new_context(
            **{"service_workers": "block", **defaults, **options}, permissions=permissions
        )
        contexts.append(context)
        context.set_default_timeout(30_000)
        context.add_init_script(script)

        def record_error(text):
            if not any(known in text for known in expected_errors):
                errors.append(text)

        context.on("console", lambda message: message.type == "error" and record_error(message.text))
        context.on("weberror", lambda error: record_error(str(error.error)))
        context.on(
            "request", lambda request: request.url.startswith((home, "blob:")) or record_error(request.url)
        )

        def open_tab(url=home):
            user = User(context.new_page())
            return user.open(url) if url else user

        return open_tab

    yield create_profile
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def user(device):
    return device()()


@pytest.fixture
def phone(device):
    return device(phone=True)()
