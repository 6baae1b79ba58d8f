"""Locks across tabs. Only the tab that holds a record's lock writes to the record."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import js
from pyodide.ffi import create_once_callable

from page.browser import dom

type ReleaseCallback = Callable[[], None]


def has_web_locks() -> bool:
    """Return whether Web Locks exist. Without them, as on plain HTTP, a crashed tab leaves a stale lock."""
    return bool(getattr(js.navigator, "locks", None))


async def _acquire_web_lock(name: str) -> ReleaseCallback | None:
    loop = asyncio.get_event_loop()
    granted, released = loop.create_future(), loop.create_future()

    def on_lock(lock: Any) -> asyncio.Future[None] | None:
        granted.set_result(bool(lock))
        return released if lock else None

    request = js.navigator.locks.request(
        name, dom.to_js_object(ifAvailable=True), create_once_callable(on_lock)
    )
    request.add_done_callback(lambda future: on_lock(None) if future.exception() else None)
    return partial(released.set_result, None) if await granted else None


class LockManager:
    """Uses Web Locks, or flags in localStorage as a fallback."""

    def __init__(self) -> None:
        self._flag_keys: set[str] = set()

    def _release_flag(self, key: str) -> None:
        self._flag_keys.discard(key)
        with suppress(*dom.BROWSER_ERRORS):
            js.localStorage.removeItem(key)

    def _acquire_flag(self, name: str) -> ReleaseCallback | None:
        key = f"leastline open {name}"
        if js.localStorage.getItem(key):
            return None
        js.localStorage.setItem(key, "open")
        self._flag_keys.add(key)
        return partial(self._release_flag, key)

    async def acquire(self, name: str) -> ReleaseCallback | None:
        """Lock the record `name` and return its release callback, or None if another tab may hold it."""
        with suppress(*dom.BROWSER_ERRORS):
            return await _acquire_web_lock(name) if has_web_locks() else self._acquire_flag(name)
        return None

    def release_flags(self) -> None:
        """Release the fallback locks, before the page unloads. The browser releases Web Locks itself."""
        for key in list(self._flag_keys):
            self._release_flag(key)
