"""This tab's session: it saves each document automatically, and opens links and stored records."""

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import js

from leastline.document.document import Document
from leastline.document.serialization.link import unpack_document
from page.browser import dom, tabs
from page.browser.app import App
from page.browser.timer import Timer
from page.state.notifications import Notification

from . import web_storage
from .database import Database
from .locks import LockManager
from .record import Record, StorageContext

OPENING_LABEL = "Opening…"

# In seconds.
_SAVE_DELAY, _SAVE_DELAY_DURING_DRAG = 0.08, 0.4
_MAX_WAIT_FOR_FIT = 0.5

_MAX_EQUATION_LENGTH = 120
_SAVE_FAILED = (
    "Your work could not be saved on this device, so a reload would lose it. Share can save it as a file."
)
_PREVIOUS_SAVE_FAILED = "What was here could not be saved on this device. Undo brings it back."


def _get_save_job_name(record: Record) -> str:
    return f"save {record.name}"


class Session:
    def __init__(self, app: App) -> None:
        self.app, self._document_id = app, app.document_id
        self.context = StorageContext(app.jobs, Database(), LockManager())
        self.record = Record(self.context, app.document)
        self.record.mark_clean()
        self.on_saved: Callable[[], None] = lambda: None
        self.is_persistent = not js.leastline.isEmbedded
        self._previous_records: list[Record] = []  # replaced, but not yet saved and closed
        self._incoming_record: Record | None = None  # for the document that `open_record` is switching to
        self._save_timer = Timer(self._on_save_timer)
        self._last_change_time = 0.0
        self._is_unmodified_link = False  # the URL's fragment still describes the document
        self._has_save_failed = self._has_requested_persistence = False
        app.add_listeners(js.window, {"hashchange": self._on_hashchange})
        if self.is_persistent:
            app.change_listeners.append(self._on_document_change)
            app.views.append(self._update_equation)
            app.add_listeners(js.document, {"visibilitychange": lambda _: self._save_all()})
            app.add_listeners(
                js.window,
                {
                    "popstate": self._on_popstate,
                    "pagehide": self._on_pagehide,
                    "pageshow": lambda _: web_storage.drop_preview(),
                    "beforeunload": self._on_beforeunload,
                },
            )

    @property
    def _records(self) -> list[Record]:
        return [*self._previous_records, self.record]

    @property
    def _unsaved_records(self) -> list[Record]:
        """The records that have rows and unsaved changes."""
        return [record for record in self._records if record.is_dirty and record.document.table.row_count]

    def _update_equation(self) -> None:
        app = self.app
        if not (app.queue.fit_task or app.question or app.drag_gesture):
            equation = app.equation.text[:_MAX_EQUATION_LENGTH] if app.equation and app.fit else ""
            if equation != self.record.equation:
                was_dirty, self.record.equation = self.record.is_dirty, equation
                if self._is_unmodified_link and not was_dirty:
                    self.record.mark_clean()
                self._schedule_save()

    def _switch_record(self) -> None:
        app, previous = self.app, self.record
        if self._is_unmodified_link and not self._incoming_record:
            previous.mark_dirty()  # its link is about to leave the URL
        self._previous_records.append(previous)
        self.record = self._incoming_record or Record(self.context, app.document)
        self._document_id, self._incoming_record = app.document_id, None
        if previous.is_dirty:  # save at once, since further changes could postpone the timer indefinitely
            self._start_save(previous)
        if self._has_save_failed and self._previous_records and app.notification:
            app.notification = Notification(_PREVIOUS_SAVE_FAILED, is_error=True)

    def _on_document_change(self) -> None:
        is_opening_link = self._incoming_record and self._is_unmodified_link
        if self.app.document_id != self._document_id:
            self._switch_record()
        elif self.record.document is self.app.document:
            return
        self.record.document, self._last_change_time = self.app.document, time.monotonic()
        if not is_opening_link:
            self._is_unmodified_link = False
            web_storage.set_tab_record_name(self.record.name)
        self._schedule_save()

    def _schedule_save(self) -> None:
        self._save_timer.restart(_SAVE_DELAY_DURING_DRAG if self.app.drag_gesture else _SAVE_DELAY)

    def _on_save_timer(self) -> None:
        """Save, unless a fit is in progress that may still finish and be painted first."""
        if self.app.queue.current_task and time.monotonic() - self._last_change_time < _MAX_WAIT_FOR_FIT:
            self._schedule_save()
        else:
            self._save_all()

    def _save_all(self) -> None:
        for record in self._records:
            if record is self.record or _get_save_job_name(record) not in self.app.jobs:
                self._start_save(record)

    def _start_save(self, record: Record) -> None:
        self.app.jobs.start(_get_save_job_name(record), self._save_record(record))

    async def _save_record(self, record: Record) -> None:
        needs_save = record.is_dirty and (record is self.record or record.document.table.row_count)
        if needs_save:
            self._has_save_failed = not await record.save()
            dom.set_text("unsaved", _SAVE_FAILED if self._has_save_failed else "")
            if self._has_save_failed:
                return
            self._request_persistence()
        if is_previous := record in self._previous_records:
            self._previous_records.remove(record)
            record.close()
        if needs_save or is_previous:
            self.on_saved()

    def _request_persistence(self) -> None:
        """Ask the browser, once, not to evict the site's storage when it is short of space."""
        if not self._has_requested_persistence and self.app.table.row_count:
            self._has_requested_persistence = True
            with suppress(*dom.BROWSER_ERRORS):
                js.navigator.storage.persist().add_done_callback(lambda future: future.exception())

    async def flush(self) -> None:
        self._save_all()
        await self.app.jobs.wait_for_jobs(set(map(_get_save_job_name, self._records)))

    def discard_previous_records(self) -> None:
        for record in self._previous_records:
            self.app.jobs.cancel(_get_save_job_name(record))
            record.close()
        self._previous_records.clear()

    def _on_pagehide(self, event: Any) -> None:
        self._save_all()
        if not event.persisted:  # a page in the back/forward cache keeps its locks and resumes its saves
            for record in () if self._has_save_failed else {*self._unsaved_records, self.record}:
                if record.is_dirty and record.is_small:
                    record.save_as_pending_write()
            self.context.locks.release_flags()
        is_stored = not self._has_save_failed and (self.record.is_small or not self.record.is_dirty)
        if is_stored and not self._is_unmodified_link:
            from .previews import save_reload_preview

            save_reload_preview(self.app, self.record.name)

    def _on_beforeunload(self, event: Any) -> None:
        self._save_all()
        if any(self._has_save_failed or not record.is_small for record in self._unsaved_records):
            event.preventDefault()

    def open_record(self, record: Record, is_link: bool = False, is_navigation: bool = True) -> None:
        """Switch to `record`. The first document of a page is not an undo step."""
        app, document = self.app, record.document
        if self.is_persistent:
            web_storage.drop_preview()  # it may show this record, which is about to change
        if self._is_unmodified_link and not is_navigation:
            self.record.mark_dirty()  # Back will not return to its link
        is_previous_stored = self.is_persistent and (self.record.is_dirty or not self._is_unmodified_link)
        self._incoming_record, self._is_unmodified_link = record, is_link
        app.queue.clear()
        app.replace_document(document, undoable=app.history.can_undo or bool(app.table.blocks))
        if not is_previous_stored:
            app.notify(None)
        if document.lesson_settings.hide_best or document.lesson_settings.guess_slope is not None:
            tabs.show_panel(app, "guess")
        elif document.fit_settings.unknowns or document.fit_settings.at:
            tabs.show_panel(app, "predict")

    async def open_link(self) -> None:
        fragment = js.location.hash.removeprefix("#")
        dom.get_element("open-full").href = f"./#{fragment}"
        record = Record(self.context, await self.app.jobs.run(unpack_document(fragment)))
        record.mark_clean()
        self.open_record(record, is_link=True)

    async def _load_tab_record(self, fall_back_to_latest: bool) -> Record | None:
        """Return this tab's record. Failing that, optionally return the latest one unless it is locked."""
        record_name = web_storage.get_tab_record_name()
        if record := next((record for record in self._previous_records if record.name == record_name), None):
            self._previous_records.remove(record)
            return record
        entries = await self.context.database.list_entries()
        with suppress(*dom.BROWSER_ERRORS):
            if tab_entry := next((entry for entry in entries if entry.name == record_name), None):
                return await Record.load(self.context, tab_entry)
            if entries and fall_back_to_latest:
                return await Record.load(self.context, entries[0], require_lock=True)
        return None

    async def resume(self) -> None:
        if record := await self._load_tab_record(fall_back_to_latest=True):
            self.open_record(record)

    def _on_hashchange(self, _: Any) -> None:
        if js.location.hash:
            self.app.jobs.start("import", self.open_link(), OPENING_LABEL)

    def _on_popstate(self, _: Any) -> None:
        async def restore_history_entry() -> None:
            await self.flush()
            record = await self._load_tab_record(fall_back_to_latest=False)
            self.open_record(record or Record(self.context, Document()))

        if not js.location.hash and web_storage.get_tab_record_name() != self.record.name:
            self.app.jobs.start("import", restore_history_entry(), OPENING_LABEL)

    def notify_update_available(self) -> None:
        async def reload_page() -> None:
            await self.flush()
            if not self._unsaved_records:
                js.location.reload()

        if not self.app.question:
            answers = {"Reload": lambda: self.app.jobs.start("update", reload_page())}
            self.app.notify(Notification("A new version of Leastline is ready.", answers))
