"""The one polling loop of the tests."""

import time

POLL_INTERVAL = 0.05


def wait_until(condition, timeout=30, sleep=time.sleep):
    """Return the first truthy result of `condition()`, or raise TimeoutError after `timeout` seconds.

    `sleep(seconds)` runs between polls.
    """
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"The condition still returned {result!r} after {timeout} s.")
        sleep(POLL_INTERVAL)
    return result
