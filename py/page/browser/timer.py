"""A restartable one-shot timer."""

import asyncio
from collections.abc import Callable


class Timer:
    def __init__(self, callback: Callable[[], None]) -> None:
        self._callback = callback
        self._handle: asyncio.TimerHandle | None = None

    def restart(self, delay: float) -> None:
        """Call the callback after `delay` seconds, in place of any pending call."""
        self.cancel()
        self._handle = asyncio.get_event_loop().call_later(delay, self._callback)

    def cancel(self) -> None:
        if self._handle:
            self._handle.cancel()
