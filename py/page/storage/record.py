"""One document in storage. A save writes only the parts that have changed."""

import os
import time
import zlib
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from leastline.core.errors import format_count
from leastline.core.tasks import Task
from leastline.document.document import Document
from leastline.document.serialization.json_lines import (
    SerializedPart,
    deserialize_document,
    serialize_document,
)
from leastline.document.serialization.targets import STORAGE
from page.browser import dom
from page.browser.jobs import JobScheduler

from . import web_storage
from .database import Database, IndexEntry
from .locks import LockManager, ReleaseCallback, has_web_locks

_BATCH_SIZE = 400_000  # characters in one transaction


class StorageContext(NamedTuple):
    jobs: JobScheduler
    database: Database
    locks: LockManager


def _generate_id() -> str:
    return os.urandom(8).hex()


def _format_title(document: Document) -> str:
    title = document.figure_settings.title or f"{document.y_label} against {document.x_label}"
    return f"{title}, {format_count(row_count, 'row')}" if (row_count := document.table.row_count) else ""


def _compute_checksum(text: str) -> str:
    encoded = text.encode()
    return f"{zlib.crc32(encoded):08x}{zlib.adler32(encoded):08x}"


def _encode_batch(parts: Iterator[tuple[str, SerializedPart]]) -> Task[tuple[dict[str, str], bool]]:
    """Return the next transaction's lines by key, and whether `parts` is exhausted."""
    lines, size = {}, 0
    for key, part in parts:
        lines[key] = part.encode()
        size += len(lines[key])
        if size > _BATCH_SIZE:
            return lines, False
        if size > _BATCH_SIZE / 10:
            yield 0.0
    return lines, True


class Record:
    def __init__(self, context: StorageContext, document: Document, name: str = "") -> None:
        self._context, self.document, self.name = context, document, name or _generate_id()
        self.equation = ""
        self._saved_document: Document | None = None
        self._saved_equation = ""
        self._key_prefix = f"{self.name}/{_generate_id()}-"  # part keys are unique only within one page load
        self._checksums: dict[str, str] = {}  # of the parts that are known to be stored, by key
        self._possibly_stored_keys: set[str] = set()
        self._release_lock: ReleaseCallback | None = None
        self._is_lock_requested = self._is_closed = False

    @classmethod
    async def load(
        cls, context: StorageContext, entry: IndexEntry, require_lock: bool = False
    ) -> Record | None:
        """Load `entry`. If another tab has it locked, return a copy, or None with `require_lock`."""
        release_lock = await context.locks.acquire(entry.name)
        if require_lock and not release_lock and has_web_locks():
            return None
        try:
            lines, stored_keys = await context.database.read(entry)
            document = await context.jobs.run(deserialize_document(lines, STORAGE))
        except BaseException:
            if release_lock:
                release_lock()
            raise
        record = cls(context, document, entry.name if release_lock else "")
        record.equation = entry.equation
        if release_lock:
            record._release_lock, record._is_lock_requested = release_lock, True
            record._possibly_stored_keys = stored_keys
            if entry.fingerprint:  # an entry of format version 1 is saved again
                record.mark_clean()
        return record

    @property
    def is_dirty(self) -> bool:
        return self._saved_document is not self.document or self._saved_equation != self.equation

    @property
    def is_small(self) -> bool:
        """Whether the document can be written synchronously while the page unloads."""
        table = self.document.table
        texts = (table.source.text, table.source.workbook, table.source.encoded) if table.source else ()
        return (
            len(table.blocks) <= 2 and sum(map(len, texts)) <= _BATCH_SIZE and not self.document.other_sheets
        )

    def mark_clean(self) -> None:
        """Treat the current document as saved, so that it is written only after a change."""
        self._saved_document, self._saved_equation = self.document, self.equation

    def mark_dirty(self) -> None:
        self._saved_document = None

    def close(self) -> None:
        """Release the record's lock, now or as soon as it is granted."""
        if self._release_lock:
            self._release_lock()
        self._release_lock, self._is_closed = None, True

    async def _acquire_lock(self) -> None:
        self._release_lock = await self._context.locks.acquire(self.name)
        if self._is_closed:
            self.close()

    def _get_parts(self, document: Document) -> dict[str, SerializedPart]:
        return {f"{self._key_prefix}{part.key}": part for part in serialize_document(document, STORAGE)}

    def _create_entry(self, document: Document, checksums: Mapping[str, str]) -> IndexEntry:
        fingerprint = _compute_checksum("".join(checksums.values()))
        return IndexEntry(
            self.name, time.time(), _format_title(document), list(checksums), self.equation, fingerprint
        )

    def save_as_pending_write(self) -> None:
        lines = {key: part.encode() for key, part in self._get_parts(self.document).items()}
        entry = self._create_entry(
            self.document, {key: _compute_checksum(line) for key, line in lines.items()}
        )
        web_storage.add_pending_write((entry.to_json(), lines))

    async def _write_changed_parts(self, document: Document) -> bool:
        """Write the new parts in batches, the last with the index entry. Return whether all are stored."""
        parts = self._get_parts(document)
        new_parts = iter([(key, part) for key, part in parts.items() if key not in self._checksums])
        while True:
            lines, is_last = await self._context.jobs.run(_encode_batch(new_parts), background=True)
            new_checksums = {key: _compute_checksum(line) for key, line in lines.items()}
            checksums = self._checksums | new_checksums
            entry = self._create_entry(document, {key: checksums[key] for key in parts}) if is_last else None
            stale_keys = self._possibly_stored_keys - parts.keys() if is_last else set()
            # The transaction may still commit if this job is cancelled.
            self._possibly_stored_keys |= lines.keys()
            self._checksums = {key: value for key, value in self._checksums.items() if key not in stale_keys}
            is_complete = await self._context.database.write(lines, entry, stale_keys)
            self._checksums |= new_checksums
            self._possibly_stored_keys -= stale_keys
            if is_last:
                return is_complete

    async def save(self) -> bool:
        """Save the document, and return whether the browser allowed it."""
        document, equation = self.document, self.equation
        try:
            await self._context.database.connect()
            if not self._is_lock_requested:
                self._is_lock_requested = True
                self._context.jobs.start(f"lock {self.name}", self._acquire_lock())
            if not await self._write_changed_parts(document):
                # Another tab or the browser has deleted the parts that were written earlier.
                self._checksums = {}
                await self._write_changed_parts(document)
        except dom.BROWSER_ERRORS:
            self._context.database.reset_connection()
            self._checksums = {}
            return False
        self._saved_document, self._saved_equation = document, equation
        return True
