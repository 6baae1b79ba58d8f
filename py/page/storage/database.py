"""IndexedDB. The object store `index` has an entry for each record, which lists its keys in `parts`."""

import asyncio
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import js
from pyodide.ffi import create_once_callable, to_js

from page.browser import dom

from . import web_storage

_STORE_NAMES = ["index", "parts"]
_CONNECT_TIMEOUT = 5  # seconds


class IndexEntry(NamedTuple):
    """The field names are stored as JSON keys. Format version 1 has only the first four."""

    name: str
    time: float
    title: str  # empty for a document without rows
    parts: Sequence[str]
    equation: str = ""
    fingerprint: str = ""  # equal for equal documents

    @classmethod
    def from_json(cls, text: str) -> IndexEntry:
        return cls(**{key: value for key, value in json.loads(text).items() if key in cls._fields})

    def to_json(self) -> str:
        return json.dumps(self._asdict())


async def _await_request(request: Any) -> Any:
    await dom.wait_for_event(request, "success", "error")
    return request.result


def _get_key_range(record_name: str) -> Any:
    return js.IDBKeyRange.bound(f"{record_name}/", f"{record_name}/\uffff")


def _begin_transaction(connection: Any, mode: str) -> tuple[Any, Any, Any]:
    """Return a transaction, its index store and its parts store."""
    transaction = connection.transaction(to_js(_STORE_NAMES), mode)
    return transaction, transaction.objectStore("index"), transaction.objectStore("parts")


async def _read_index(connection: Any) -> list[IndexEntry]:
    texts = await _await_request(connection.transaction("index").objectStore("index").getAll())
    return list(map(IndexEntry.from_json, texts))


async def _apply_pending_writes(connection: Any) -> None:
    if not (pending_writes := web_storage.read_pending_writes()):
        return
    with suppress(*dom.BROWSER_ERRORS):  # if storage is full, they stay pending
        saved_times = {entry.name: entry.time for entry in await _read_index(connection)}
        transaction, index_store, parts_store = _begin_transaction(connection, "readwrite")
        for entry_json, lines in pending_writes:
            if (entry := IndexEntry.from_json(entry_json)).time > saved_times.get(entry.name, 0):
                parts_store.delete(_get_key_range(entry.name))
                index_store.put(entry_json, entry.name)
                for key, line in lines.items():
                    parts_store.put(line, key)
        await dom.wait_for_event(transaction, "complete", "abort")
        web_storage.clear_pending_writes()


class Database:
    def __init__(self) -> None:
        self._connection: Any = None

    async def connect(self) -> Any:
        if self._connection is None:
            request = js.indexedDB.open(web_storage.get_namespace(), 1)

            def create_stores(_: Any) -> None:
                for store_name in _STORE_NAMES:
                    request.result.createObjectStore(store_name)

            request.onupgradeneeded = create_once_callable(create_stores)
            connection = await asyncio.wait_for(_await_request(request), _CONNECT_TIMEOUT)
            await _apply_pending_writes(connection)
            self._connection = connection
        return self._connection

    def reset_connection(self) -> None:
        self._connection = None

    async def list_entries(self) -> list[IndexEntry]:
        """Return the index entries, latest first, or none if storage is unavailable."""
        with suppress(*dom.BROWSER_ERRORS):
            return sorted(await _read_index(await self.connect()), key=lambda entry: -entry.time)
        return []

    async def list_record_names(self) -> set[str]:
        """Return the name of every record, including those whose first save did not finish."""
        _, _, parts_store = _begin_transaction(await self.connect(), "readonly")
        keys = await _await_request(parts_store.getAllKeys())
        return {key.partition("/")[0] for key in keys} | {entry.name for entry in await self.list_entries()}

    async def read(self, entry: IndexEntry) -> tuple[Iterator[str], set[str]]:
        """Return the lines of the record `entry`, and every key that is stored under its name."""
        _, index_store, parts_store = _begin_transaction(await self.connect(), "readonly")
        # Read the entry again, since another tab may have saved the record after it was listed.
        entry_request, keys_request = (
            index_store.get(entry.name),
            parts_store.getAllKeys(_get_key_range(entry.name)),
        )
        lines = await _await_request(parts_store.getAll(_get_key_range(entry.name)))
        index_by_key = {key: index for index, key in enumerate(keys_request.result)}
        part_keys = (IndexEntry.from_json(entry_request.result) if entry_request.result else entry).parts
        return (lines[index_by_key[key]] if key in index_by_key else "" for key in part_keys), set(
            index_by_key
        )

    async def write(
        self, lines: Mapping[str, str], entry: IndexEntry | None, stale_keys: Iterable[str]
    ) -> bool:
        """Write `lines` and `entry`, and delete `stale_keys`. Return False if `entry` lacks parts."""
        transaction, index_store, parts_store = _begin_transaction(await self.connect(), "readwrite")
        for key, line in lines.items():
            parts_store.put(line, key)
        for key in stale_keys:
            parts_store.delete(key)
        if entry:
            index_store.put(entry.to_json(), entry.name)
            count_request = parts_store.count(_get_key_range(entry.name))
        transaction.commit()
        await dom.wait_for_event(transaction, "complete", "abort")
        return not entry or count_request.result >= len(entry.parts)

    async def delete(self, record_name: str) -> None:
        web_storage.drop_preview()
        transaction, index_store, parts_store = _begin_transaction(await self.connect(), "readwrite")
        index_store.delete(record_name)
        parts_store.delete(_get_key_range(record_name))
        await dom.wait_for_event(transaction, "complete", "abort")
