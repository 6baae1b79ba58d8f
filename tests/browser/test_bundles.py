"""The straight line needs only the first bundle. Other features wait for the second."""

from pathlib import Path

from tests.browser.user import User
from tests.documents import format_table
from tools.contents import list_bundle_contents

SQUARES = format_table([1, 2, 3, 4], [1, 4, 9, 16])
LINE_EQUATION = "y = 5x − 5"


def open_with_features_blocked(device, site, fragment="", **options):
    """Return the user and the pending requests for features.bin, which the test must resolve."""
    user, pending_routes = device(**options)(None), []
    user.page.route("**/features.bin", lambda route: pending_routes.append(route))
    user.page.goto(site + fragment)
    user.wait_until(lambda: pending_routes)
    return user, pending_routes


def test_first_bundle_excludes_solver_derivation_and_export():
    contents = list_bundle_contents(Path(__file__).resolve().parents[2] / "py")
    for name in ("fitting/nonlinear/multistart.py", "views/derivation/line.py", "views/export.py"):
        assert f"leastline/{name}" in set(contents["features"]) - set(contents["first"])


def test_paste_exclude_undo_and_share_need_only_first_bundle(device, site):
    user, _ = open_with_features_blocked(device, site)
    assert user.paste(SQUARES).equation == LINE_EQUATION
    assert user.press("#use-3").equation != LINE_EQUATION
    assert user.press("#undo").equation == LINE_EQUATION
    assert device()(user.get_link()).equation == LINE_EQUATION


def test_model_panel_and_action_share_one_bundle_download(device, site):
    user, pending_routes = open_with_features_blocked(device, site)
    user.paste(SQUARES).page.select_option("#model", "power")
    user.page.click("#tab-stats")
    user.page.click("#x-axis")
    user.page.wait_for_selector("#job-status")
    (request,) = pending_routes
    request.continue_()
    assert user.equation.startswith("y = ") and user.equation != LINE_EQUATION
    assert user.page.is_visible("#axis-formula") and "R²" in user.get_text("#panel-stats")


def test_curve_link_is_not_ready_until_bundle_loads(device, site, user):
    link = user.paste(SQUARES).select_option("#model", "power").get_link()
    recipient, pending_routes = open_with_features_blocked(device, site, link[link.index("#") :])
    assert not recipient.page.query_selector("html[data-ready]")
    pending_routes[0].continue_()
    assert recipient.wait_until_ready().equation == user.equation


def test_failed_bundle_download_is_reported_and_retried(device, site):
    user, pending_routes = open_with_features_blocked(
        device, site, expected_errors=["Failed to load resource"]
    )
    user.page.route("**/features.bin", lambda route: route.abort())
    pending_routes[0].abort()
    assert not user.paste(SQUARES).select_option("#model", "poly2").equation
    assert "could not be downloaded" in user.messages
    user.page.unroute("**/features.bin")
    assert user.press("#quick-fix").equation == "y = x²"


def test_stalled_bundle_download_times_out(device, site, user):
    link = user.paste(SQUARES).select_option("#model", "poly2").get_link()
    shorten_timeout = (
        "const wait = setTimeout; setTimeout = (f, ms, ...a) => wait(f, ms == 30000 ? 5000 : ms, ...a)"
    )
    recipient, _ = open_with_features_blocked(device, site, link[link.index("#") :], script=shorten_timeout)
    assert "could not be downloaded" in recipient.wait_until_ready().messages
    recipient.page.unroute("**/features.bin")
    assert recipient.press("#quick-fix").equation == "y = x²"


def test_column_selection_needs_only_first_bundle(device, site):
    user, _ = open_with_features_blocked(device, site)
    user.paste("a,b,c,d\n1,2,1,5\n2,4,3,11\n3,7,4,14\n")
    user.page.select_option("#pick-x", label="c")
    user.page.select_option("#pick-y", label="d")
    assert user.equation == "y = 3x + 2"


def test_deferred_action_is_dropped_when_data_is_replaced(device, site):
    user, pending_routes = open_with_features_blocked(device, site)
    user.paste(SQUARES).page.click("#copy-equation")
    user.page.evaluate("navigator.clipboard.writeText('0,0\\n1,7')")
    user.page.keyboard.press("ControlOrMeta+v")
    user.page.wait_for_selector("#equation:has-text('7')")
    pending_routes[0].continue_()
    assert user.wait_until_idle().page.evaluate("navigator.clipboard.readText()") == "0,0\n1,7"


def test_embed_opens_in_full_while_bundle_is_loading(device, site, user):
    line = user.paste(SQUARES).get_link().partition("#")[2]
    curve = user.select_option("#model", "power").get_link().partition("#")[2]
    recipient, _ = open_with_features_blocked(device, site, f"?embed#{line}")
    recipient.page.evaluate("fragment => (location.hash = fragment)", curve)
    recipient.page.wait_for_selector("#job-status")
    with recipient.page.context.expect_page() as opened:
        recipient.page.click("#open-full")
    assert User(opened.value).wait_until_ready().equation == user.equation
