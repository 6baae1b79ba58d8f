"""The "Earlier work" list of stored documents, with its open and delete actions."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import js

from leastline.document.document import Document
from leastline.document.history import History
from page.browser import dom
from page.browser.app import App
from page.markup import escape_html, render_icon
from page.state.notifications import Notification

from .database import IndexEntry
from .locks import has_web_locks
from .record import Record
from .session import OPENING_LABEL, Session

_DELETING_LABEL = "Deleting…"


def _get_content_key(entry: IndexEntry) -> str:
    """Return a key that duplicates of one document share."""
    return entry.fingerprint or entry.name


def _render_entry(entry: IndexEntry, date_format: Any) -> str:
    title, name = escape_html(entry.title), escape_html(entry.name)
    return (
        f'<li><button data-action="open-saved" value="{name}"><strong>{title}</strong>'
        f"<span>{escape_html(entry.equation)}</span>"
        f"<time>{js.Date.new(entry.time * 1000).toLocaleString(None, date_format)}</time></button>"
        f'<button class="icon" data-action="delete-saved" value="{name}" name="{title}" '
        f'aria-label="Delete {title}">{render_icon("close")}</button></li>'
    )


class SavedDocuments:
    def __init__(self, app: App) -> None:
        self.app, self._session = app, app.get_component(Session)
        self._database, self._locks = self._session.context.database, self._session.context.locks
        self._session.on_saved = self.refresh

    async def _delete_if_unlocked(self, record_name: str, ignore_fallback_lock: bool = False) -> bool:
        """Delete a record and return True, unless another tab has it locked. A fallback lock may be stale."""
        release_lock = await self._locks.acquire(record_name)
        if not release_lock and (has_web_locks() or not ignore_fallback_lock):
            return False
        try:
            await self._database.delete(record_name)
        finally:
            if release_lock:
                release_lock()
        return True

    async def _render_and_prune(self) -> None:
        current_name, entries = self._session.record.name, await self._database.list_entries()
        # Only stored entries count as originals, so the copy that remains is always complete.
        content_keys = {_get_content_key(entry) for entry in entries if entry.name == current_name}
        listed: list[IndexEntry] = []
        redundant: list[IndexEntry] = []
        for entry in (entry for entry in entries if entry.name != current_name):
            (redundant if not entry.title or _get_content_key(entry) in content_keys else listed).append(
                entry
            )
            content_keys.add(_get_content_key(entry))
        date_format = dom.to_js_object(month="short", day="numeric", hour="numeric", minute="2-digit")
        dom.set_html("earlier-list", "".join(_render_entry(entry, date_format) for entry in listed))
        dom.set_text("earlier-count", f"{len(listed):,}")
        dom.set_visible("saved-documents", listed)
        with suppress(*dom.BROWSER_ERRORS):
            for entry in redundant:
                await self._delete_if_unlocked(entry.name)

    def refresh(self) -> None:
        """List the stored documents, and delete the empty and duplicate ones that no tab has open."""
        if self._session.is_persistent:
            self.app.jobs.start("saved documents", self._render_and_prune())

    def open(self, record_name: str) -> None:
        async def load_record() -> None:
            for entry in await self._database.list_entries():
                if entry.name == record_name and (record := await Record.load(self._session.context, entry)):
                    self._session.open_record(record, is_navigation=False)
            self.refresh()

        self.app.jobs.start("import", load_record(), OPENING_LABEL)

    async def _delete_records(self, record_names: Iterable[str]) -> None:
        current_name = self._session.record.name
        results = [
            await self._delete_if_unlocked(name, ignore_fallback_lock=True)
            for name in record_names
            if name != current_name
        ]
        if not all(results):
            self.app.notify(
                Notification("Work that is open in another tab was kept. Close that tab to delete it.")
            )
        self.refresh()

    def confirm_delete(self, record_name: str, title: str) -> None:
        async def delete_with_duplicates() -> None:
            entries = await self._database.list_entries()
            content_keys = {_get_content_key(entry) for entry in entries if entry.name == record_name}
            await self._delete_records(
                entry.name for entry in entries if _get_content_key(entry) in content_keys
            )

        answers = {"Delete": lambda: self.app.jobs.start("delete", delete_with_duplicates(), _DELETING_LABEL)}
        self.app.notify(Notification(f"Delete “{title}” from this device? This cannot be undone.", answers))

    async def _delete_all(self, include_current: bool) -> None:
        app = self.app
        if include_current:
            app.queue.clear()
            app.replace_document(Document())
        app.history = History(app.document)  # or undo would restore the deleted documents
        await self._session.flush()
        self._session.discard_previous_records()
        app.show_toast("Deleted.")
        await self._delete_records(await self._database.list_record_names())

    def confirm_delete_all(self) -> None:
        def create_callback(include_current: bool) -> Callable[[], None]:
            return lambda: self.app.jobs.start("delete", self._delete_all(include_current), _DELETING_LABEL)

        answers = {"Delete earlier work": create_callback(False)}
        if self.app.table.row_count:
            answers["Delete it and what is on screen"] = create_callback(True)
        self.app.notify(
            Notification("Delete all earlier work from this device? This cannot be undone.", answers)
        )
