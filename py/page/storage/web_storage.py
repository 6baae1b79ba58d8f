"""Small synchronous state in localStorage, sessionStorage and the history entry."""

import json
from collections.abc import Mapping
from contextlib import suppress

import js

from page.browser import dom

type PendingWrite = tuple[str, Mapping[str, str]]  # an index entry as JSON, and the document's lines by key


def get_namespace() -> str:
    """Return the storage name of this copy of the site, of which one origin may have several."""
    return f"leastline {js.location.pathname.rpartition('/')[0]}"


def _get_preview_key() -> str:
    """Return the preview's localStorage key, which static/preview.js also reads."""
    return f"{get_namespace()} preview"


def save_preview(record_name: str, preview: str) -> None:
    """Store `preview` in place of the previous one."""
    with suppress(*dom.BROWSER_ERRORS):
        js.localStorage.setItem(_get_preview_key(), f"{record_name}\n{preview}")


def drop_preview() -> None:
    with suppress(*dom.BROWSER_ERRORS):
        js.localStorage.removeItem(_get_preview_key())


def read_pending_writes() -> list[PendingWrite]:
    with suppress(*dom.BROWSER_ERRORS):
        return list(json.loads(js.localStorage.getItem(get_namespace()) or "[]"))
    return []


def add_pending_write(pending_write: PendingWrite) -> None:
    """Store a write for the next connection to apply. An unloading page may not finish a transaction."""
    with suppress(*dom.BROWSER_ERRORS):
        js.localStorage.setItem(get_namespace(), json.dumps([*read_pending_writes(), pending_write]))


def clear_pending_writes() -> None:
    js.localStorage.removeItem(get_namespace())


def get_tab_record_name() -> str:
    """Return the record of this history entry, or else this tab's last one, or ""."""
    record_name = getattr(js.history.state, "record", "")
    with suppress(*dom.BROWSER_ERRORS):
        record_name = record_name or js.sessionStorage.getItem(get_namespace())
    return record_name or ""


def set_tab_record_name(record_name: str) -> None:
    """Remove the URL's fragment, and make a reload or a return to this history entry open `record_name`."""
    if js.location.hash or getattr(js.history.state, "record", "") != record_name:
        with suppress(*dom.BROWSER_ERRORS):
            url = js.location.pathname + js.location.search
            js.history.replaceState(dom.to_js_object(record=record_name), "", url)
            js.sessionStorage.setItem(get_namespace(), record_name)
