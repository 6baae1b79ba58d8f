"""Links, saved files and storage."""

import io
import random
import zlib
from base64 import urlsafe_b64encode

import pytest
import zxingcpp
from PIL import Image

from tests.browser.storage import STORAGE_FULL_SCRIPT
from tests.documents import FIVE, format_table
from tests.waiting import wait_until

EQUATION = "y = 0.9x + 1.3"
STORAGE_BLOCKED_SCRIPT = """for (const name of ["indexedDB", "sessionStorage", "localStorage"])
  Object.defineProperty(window, name,
    { configurable: true, get() { throw new DOMException("denied", "SecurityError") } })"""


def test_link_and_qr_code_reopen_fit(user, device, site):
    user.paste("t,v,secret\n1,2,7\n2,3,7\n3,5,8\n9,0,7\n").press("#use-3").select_option(
        "#model", "origin"
    ).press("#share")
    link = user.page.input_value("#link")
    (code,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(user.page.locator("#qr").screenshot())))
    assert code.text == link
    assert user.page.url == site
    recipient = device()(link)
    assert (recipient.equation, recipient.line, recipient.rows) == (user.equation, user.line, user.rows)
    assert "secret" not in recipient.page.content()
    assert user.press_keys("Escape").press("#use-3").page.input_value("#link") == ""


def test_corrupt_link_opens_nothing(user, device):
    link = user.paste(FIVE).get_link()
    for corrupt_link, expected_message in ((link[:-9], "damaged"), (link.replace("#v2.", "#v9."), "newer")):
        recipient = device()(corrupt_link)
        assert expected_message in recipient.messages
        assert recipient.rows == []


def test_fit_too_large_for_link_is_saved_as_file(user):
    rng = random.Random(3)
    line = user.paste(format_table(*([rng.randrange(10**8) for _ in range(6000)] for _ in "xy"))).line
    assert "too large for a link" in user.press("#share").get_text("#share-note")
    with user.page.expect_download() as download_event:
        user.press("#save-fit")
    assert user.press_keys("Escape").press("#clear").upload(download_event.value.path()).line == line


def test_reload_keeps_rows_and_unused_columns(user):
    user.paste("a,b,c\n1,2,3\n2,,5\n3,4,7\n4,9,0\n").press("#use-3")
    before = user.rows, user.get_text("#reading")
    assert (user.reload().rows, user.get_text("#reading")) == before
    user.page.select_option("#pick-y", "2")
    assert user.reload().equation == "y = 2x + 1"


def test_tabs_store_separate_documents(device):
    new_tab = device()
    first = new_tab().paste(FIVE)
    second = new_tab().paste("0,0\n1,7\n")
    first.press("#use-0").press("#use-0")
    assert (first.reload().equation, second.reload().equation) == (EQUATION, "y = 7x")


def test_duplicated_tab_edits_copy(user):
    user.paste(FIVE).reload()
    with user.page.expect_popup() as popup_event:
        user.page.evaluate("open(location.href)")  # this copies sessionStorage, as duplicating does
    duplicate = type(user)(popup_event.value).wait_until_ready()
    assert duplicate.equation == EQUATION
    duplicate.paste("0,0\n1,7\n")
    assert (duplicate.reload().equation, user.reload().equation) == ("y = 7x", EQUATION)


def test_opening_link_keeps_stored_document(device, site):
    link = device()().paste("0,0\n1,7\n2,14\n").get_link()
    user = device()().paste(FIVE)
    user.page.goto(link)
    wait_until(lambda: "7x" in user.equation)
    assert user.open(site).equation == EQUATION

    user.page.goto("about:blank")
    user.open(link).press("#use-2")
    assert user.page.url == site
    assert user.reload().line.point_count == 2
    assert user.press("#earlier-list button").equation == EQUATION


@pytest.mark.parametrize("script", [STORAGE_BLOCKED_SCRIPT, STORAGE_FULL_SCRIPT], ids=["blocked", "full"])
def test_page_works_and_warns_without_storage(device, script):
    user = device(script=script)().paste(FIVE)
    wait_until(lambda: "could not be saved" in user.messages)
    assert user.equation == EQUATION
    assert "#v2." in user.get_link()


def test_deeply_nested_link_is_reported_as_corrupt(device, site):
    packed = zlib.compress(b'{"version":' + b"[" * 50_000 + b"\n")
    user = device()(f"{site}#v1.{urlsafe_b64encode(packed).decode().rstrip('=')}")
    assert "damaged" in user.messages
    assert user.paste("0,1\n2,5\n").line == (2, 2, 1)
