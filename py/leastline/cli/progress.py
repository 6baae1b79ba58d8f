"""The progress line on a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from leastline.api.progress import progress_listener

INITIAL_DELAY_SECONDS = 0.5
_UPDATE_INTERVAL_SECONDS = 0.1


@contextmanager
def show_progress(stage_name: str) -> Iterator[None]:
    """Show the progress of slow tasks on standard error, if it is a terminal, and erase the line on exit."""
    start_time = monotonic()
    next_update_time, line_width = start_time + INITIAL_DELAY_SECONDS, 0

    def print_progress(fraction: float) -> None:
        nonlocal next_update_time, line_width
        if (now := monotonic()) >= next_update_time:
            line = f"{stage_name}… {now - start_time:.0f} s, this pass {max(fraction, 0):.0%}"
            next_update_time, line_width = now + _UPDATE_INTERVAL_SECONDS, max(line_width, len(line))
            print("\r" + line.ljust(line_width), end="", file=sys.stderr, flush=True)

    try:
        with progress_listener.set(print_progress if sys.stderr and sys.stderr.isatty() else None):
            yield
    finally:
        if line_width:
            print("\r" + " " * line_width + "\r", end="", file=sys.stderr, flush=True)
