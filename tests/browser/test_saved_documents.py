"""Replaced documents stay in the list of earlier work until they are deleted."""

import re

import pytest

from tests.browser.storage import STORAGE_FULL_SCRIPT, read_stored_parts, wait_for_saved_documents
from tests.documents import FIVE
from tests.waiting import wait_until

EQUATION, OTHER_DATA = "y = 0.9x + 1.3", "0,0\n1,7\n2,14\n"
NO_LOCKS_SCRIPT = "delete Navigator.prototype.locks"


@pytest.mark.parametrize("action", ["paste", "file", "example", "clear"])
def test_replaced_rows_are_saved_as_earlier_work(user, action):
    user.paste("1\n2\n3\n", into="#cell-0-0").paste("5\n7\n9\n", into="#cell-0-1")
    {
        "paste": lambda: user.paste(OTHER_DATA),
        "file": lambda: user.upload(OTHER_DATA.encode()),
        "example": lambda: user.press("#example-five"),
        "clear": lambda: user.press("#clear"),
    }[action]()
    assert "Earlier work" in user.messages
    equation = user.equation
    assert user.reload().equation == equation
    (entry,) = wait_for_saved_documents(user, 1)
    assert "3 rows" in entry and "y = 2x + 3" in entry
    assert user.press("#earlier-list button").equation == "y = 2x + 3"


@pytest.mark.parametrize("script", ["", NO_LOCKS_SCRIPT], ids=["locks", "no locks"])
def test_earlier_work_has_no_duplicates(device, script):
    user = device(script=script)().paste(FIVE)
    for row in range(3):
        user.reload().press(f"#use-{row}")
    for _ in range(2):
        user.press("#example-women").press("#example-five")
    user.press("#undo").press("#undo").press("#redo").press("#redo").reload()
    assert ["Height" in entry for entry in wait_for_saved_documents(user, 2)] == [True, False]


def test_tabs_use_separate_records_without_web_locks(device):
    new_tab = device(script=NO_LOCKS_SCRIPT)
    first = new_tab().paste(FIVE).reload()
    second = new_tab().press("#use-0")
    assert (first.reload().line.point_count, second.reload().line.point_count) == (5, 4)


@pytest.mark.parametrize("script", ["", NO_LOCKS_SCRIPT], ids=["locks", "no locks"])
def test_document_survives_unload_during_save(device, script):
    user = device(script=script)().paste(OTHER_DATA).reload()
    user.page.evaluate("() => { IDBTransaction.prototype.commit = IDBObjectStore.prototype.put = () => {}; }")
    user.page.evaluate("() => { IDBTransaction.prototype.addEventListener = () => {}; }")
    user.paste(FIVE).press("#use-0").reload()
    assert user.line.point_count == 4
    assert "y = 7x" in wait_for_saved_documents(user, 1)[0]
    assert user.page.evaluate("localStorage.getItem('leastline /course/fit')") is None


@pytest.mark.parametrize("action", ["click", "paste"])
def test_input_during_startup_creates_new_document(device, site, action):
    new_tab = device()
    new_tab().press("#example-five").reload().page.close()
    user = new_tab(None)
    release = user.delay_python(lambda: user.page.goto(site))
    if action == "click":
        user.click_plot(0.3, 0.7).click_plot(0.7, 0.3)
    else:
        user.paste("0,0\n1,7\n")
    release()
    assert (user.line.point_count, "Earlier work" in user.messages) == (2, True)
    assert EQUATION in wait_for_saved_documents(user, 1)[0]


@pytest.mark.parametrize("is_edited", [False, True])
def test_back_from_link_restores_previous_document(device, is_edited):
    link = device()().paste(OTHER_DATA).get_link()
    user = device()().paste(FIVE)
    user.page.goto(link)
    wait_until(lambda: "7x" in user.equation)
    if is_edited:
        user.press("#use-0")
    user.page.go_back()
    wait_until(lambda: user.equation == EQUATION)
    wait_for_saved_documents(user, 1 if is_edited else 0)
    user.page.go_forward()
    wait_until(lambda: "7x" in user.equation)
    assert user.line.point_count == (2 if is_edited else 3)


def test_paste_over_link_saves_linked_document(device):
    user = device()(device()().paste(OTHER_DATA).get_link()).paste(FIVE)
    assert "y = 7x" in wait_for_saved_documents(user.reload(), 1)[0]


def test_delete_all_clears_storage_and_undo_history(user):
    user.paste("secret,v\n" + OTHER_DATA).paste("hidden,w\n1,1\n2,5\n").paste(FIVE)
    wait_for_saved_documents(user, 2)
    user.press("#delete-all").press("text=Delete earlier work")
    assert (wait_for_saved_documents(user, 0), user.equation, user.page.is_disabled("#undo")) == (
        [],
        EQUATION,
        True,
    )
    user.paste("private,v\n" + OTHER_DATA).page.click("#delete-all")
    user.press("text=and what is on screen")
    assert not re.search("secret|hidden|private|digits", "".join(read_stored_parts(user)))
    assert user.reload().rows == []


def test_unload_prompts_when_storage_is_full(device):
    user = device(script=STORAGE_FULL_SCRIPT)().paste(FIVE)
    wait_until(lambda: "could not be saved" in user.messages)
    assert "Undo brings it back" in user.press("#clear").messages
    dialog_types = []
    user.page.on("dialog", lambda dialog: (dialog_types.append(dialog.type), dialog.accept()))
    user.reload()
    assert dialog_types == ["beforeunload"]


def test_persistent_storage_is_requested(device):
    script = "if (navigator.storage) navigator.storage.persist = async () => (window.isRequested = true)"
    user = device(script=script)().paste(FIVE)
    wait_until(lambda: user.page.evaluate("window.isRequested"))


def test_document_with_late_lock_is_deleted(device):
    script = """const request = navigator.locks?.request.bind(navigator.locks);
      window.delayedRequestCount = 0;
      if (request) navigator.locks.request = async (...args) => {
        if (window.shouldDelayLocks) {
          window.delayedRequestCount++;
          await new Promise(resolve => setTimeout(resolve, 1500));
          window.delayedRequestCount--;
        }
        return request(...args);
      };"""
    user = device(script=script)().paste(FIVE)
    user.page.evaluate("window.shouldDelayLocks = true")
    user.paste("secret,v\n" + OTHER_DATA).paste("hidden,w\n1,1\n2,5\n").page.evaluate(
        "window.shouldDelayLocks = false"
    )
    wait_until(lambda: user.page.evaluate("window.delayedRequestCount === 0"))
    wait_for_saved_documents(user, 2)
    user.press("#delete-all").press("text=Delete earlier work")
    assert "another tab" not in user.messages
    assert wait_for_saved_documents(user, 0) == []
