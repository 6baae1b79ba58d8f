"""Start-up, the Content Security Policy, and offline use."""

import re
import shutil

import pytest
from playwright.sync_api import Error

from leastline.fitting.models.registry import MODELS
from tests.browser.conftest import DIST
from tests.documents import FIVE, format_table
from tests.workbooks.sheet_writers import SheetSpec, write_xlsx
from tools.serve import serve_directory

HAS_SERVICE_WORKER = "() => navigator.serviceWorker.controller"


def open_with_python_blocked(device, site):
    user = device()(None)
    return user, user.delay_python(lambda: user.page.goto(site))


def test_stack_switching_is_disabled(user):
    assert user.run_python("import pyodide_js; pyodide_js._module.jspiSupported") is False


def test_clicks_before_startup_are_drawn_and_replayed(device, site):
    user, release = open_with_python_blocked(device, site)
    user.click_plot(0.3, 0.7).click_plot(0.7, 0.3)
    assert user.find_pixels("#1f5fd0")
    release()
    assert user.line.point_count == 2


def test_paste_and_model_selection_before_startup_are_replayed(device, site):
    user, release = open_with_python_blocked(device, site)
    user.paste("1,2\n2,4.5\n").select_option("#model", "origin")
    release()
    assert user.equation == "y = 2.2x"


@pytest.mark.parametrize("file", ["*.wasm.bin", "page.bin", "core-*.js"])
def test_failed_download_offers_retry(device, site, file):
    user = device(expected_errors=["Failed to"])(None)
    user.page.route(f"**/{file}", lambda route: route.abort())
    user.page.goto(site)
    user.page.wait_for_selector("text=could not be downloaded")
    user.paste(FIVE).page.unroute_all()
    with user.page.expect_navigation():
        user.page.click("#retry")
    assert user.wait_until_ready().equation == "y = 0.9x + 1.3"


@pytest.mark.parametrize(
    ("file", "fraction"),
    [("boot.js", 0), ("boot.js", 0.5), ("error-*.js", 0.5), ("python.zip.bin", 0.5), ("page.bin", 0.5)],
)
def test_truncated_download_is_reported(device, site, file, fraction):
    def truncate_response(route):
        body = (response := route.fetch()).body()
        route.fulfill(body=body[: int(len(body) * fraction)], content_type=response.headers["content-type"])

    page = device(expected_errors=[""])(None).page
    page.route(f"**/{file}", truncate_response)
    page.goto(site)
    page.wait_for_selector("#retry")
    assert "could not be downloaded whole" in page.text_content("#loading-text")
    page.unroute_all(behavior="ignoreErrors")  # a handler may still be fetching


@pytest.mark.parametrize(
    ("missing_api", "cause"),
    [("WebAssembly", "WebAssembly is switched off"), ("DecompressionStream", "too old")],
)
def test_unsupported_browser_is_reported(device, site, missing_api, cause):
    page = device(script=f"delete window.{missing_api}", expected_errors=[""])(None).page
    page.goto(site)
    page.wait_for_selector("html[data-failed]")
    assert cause in page.text_content("#loading-text")
    assert not page.is_visible("#retry")


def test_file_url_and_sandboxed_frame_show_recovery_instructions(device, site):
    page = device(expected_errors=[""])(None).page
    page.goto((DIST / "index.html").as_uri())
    page.wait_for_selector("#loading-text:has-text('web server')")
    page.goto(site + "licences/")
    page.set_content(f'<iframe sandbox="allow-scripts" src="{site}?embed"></iframe>')
    page.frame_locator("iframe").locator("#loading-text:has-text('allow-same-origin')").wait_for()


def test_slow_bundle_download_shows_progress(user):
    pending_routes = []
    user.page.route("**/workbooks.bin", lambda route: pending_routes.append(route))
    book = {"name": "data", "mimeType": "", "buffer": write_xlsx(SheetSpec([[1, 2], [2, 5]]))}
    with user.page.expect_request("**/workbooks.bin"):
        user.page.set_input_files("#file", book)
    user.page.wait_for_selector("#job-status")
    user.wait_until(lambda: pending_routes)
    pending_routes[0].continue_()
    assert user.equation == "y = 3x − 1"


def test_exact_fit_handles_integers_with_thousands_of_digits(user):
    user.paste(format_table([repr(1.3**i) for i in range(30)], [i % 7 for i in range(30)]))
    assert "x¹⁰" in user.select_option("#model", "poly2").select_option("#degree", "poly10").equation


def test_content_security_policy_forbids_eval_and_other_hosts():
    policy = re.search(r'Content-Security-Policy" content="(.*?)"', (DIST / "index.html").read_text())[1]
    assert "default-src 'self';" in policy
    policy = re.sub(r"'sha256-.*?'", "", policy, count=1)  # the watchdog
    assert set(re.findall(r"'.*?'|\S*[:*]", policy)) == {"'self'", "'none'", "'wasm-unsafe-eval'"}


def test_every_model_and_bundle_works_offline(device, tmp_path):
    shutil.copytree(DIST, tmp_path / "site")
    with serve_directory(tmp_path / "site") as home:
        user = device(service_workers="allow", home=home)()
        user.page.wait_for_function(HAS_SERVICE_WORKER)
        installable = user.page.context.new_cdp_session(user.page).send("Page.getInstallabilityErrors")
        assert {error["errorId"] for error in installable["installabilityErrors"]} <= {"in-incognito"}
    shutil.rmtree(tmp_path / "site")
    user.page.context.set_offline(True)
    user.reload().upload(
        write_xlsx(SheetSpec([["x", "y", "sx", "sy"], *([i, i * i + i % 3, 0.1, 1] for i in range(1, 14))]))
    )
    for model in [name for name in reversed(MODELS) if name != "formula"]:
        assert user.select_option("#model", model).equation.startswith("y = "), model
    assert user.upload(FIVE.encode("utf-16")).press("#tab-steps").line.point_count == 5
    user.press("#share").page.wait_for_selector("#qr svg")


def test_new_deployment_replaces_old_one_atomically(device, tmp_path):
    site_directory = tmp_path / "site"
    shutil.copytree(DIST, site_directory)
    (old,) = site_directory.glob("app-*")
    with serve_directory(site_directory) as home:
        user = device(service_workers="allow", home=home)().paste(FIVE)
        user.page.wait_for_function(HAS_SERVICE_WORKER)
        build = user.page.get_attribute("html", "data-build")
        old.rename(site_directory / "app-next")
        for name in ("index.html", "sw.js"):
            (site_directory / name).write_text(
                (site_directory / name).read_text().replace(old.name, "app-next").replace(build, "next")
            )
        user.page.evaluate("navigator.serviceWorker.ready.then(r => r.update()).then(() => {})")
        user.page.wait_for_selector("text=A new version")
        # The open page still gets its own version's libraries, though the host has dropped them.
        user.press("#share").page.wait_for_selector("#qr svg")
        with user.page.expect_navigation():
            user.page.click("#messages >> text=Reload")
        assert user.wait_until_ready().equation == "y = 0.9x + 1.3"
        loaded = user.page.evaluate(
            "performance.getEntriesByType('resource').map(entry => entry.name).join()"
        )
        assert "app-next" in loaded
        assert old.name not in loaded
        assert len(user.reload().page.evaluate("caches.keys()")) == 1


def test_deeply_nested_json_paste_does_not_stop_python(user):
    user.paste("[" * 100_000 + "1" + "]" * 100_000)
    assert user.paste("1,3\n2,5\n3,7").line == (3, 2, 1)


def test_fatal_python_error_is_reported_and_reload_restores_document(device):
    user = device(expected_errors=[""])().paste("1,3\n2,5\n3,7").reload()
    with pytest.raises(Error, match="stack"):
        user.run_python("import json; json.loads('[' * 100_000)")
    assert "Python has stopped" in user.page.inner_text("#loading")
    with user.page.expect_navigation():
        user.page.click("#retry")
    assert user.wait_until_ready().line == (3, 2, 1)
