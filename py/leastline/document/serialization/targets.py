"""The targets that a document is serialized for, and the errors in opening each."""

import math
from typing import NamedTuple

from leastline.core.errors import LeastlineError


class Target(NamedTuple):
    noun: str  # names it in error messages
    decompressed_limit: float = math.inf  # bytes of JSON
    memory_limit: float = math.inf  # bytes of decoded numbers: a few characters can encode 600 digits
    is_private: bool = False  # whether it also holds the source and the unused columns


LINK = Target("link", 32_000_000, 400_000_000)
FILE = Target("file", 300_000_000)
STORAGE = Target("saved work", is_private=True)


class CorruptDataError(LeastlineError):
    def __init__(self, target: Target) -> None:
        super().__init__(
            f"This {target.noun} is damaged or incomplete, so nothing was opened. Ask for it again."
        )


class UnsupportedVersionError(LeastlineError):
    def __init__(self, target: Target) -> None:
        super().__init__(
            f"This {target.noun} was made by a newer Leastline. Reload the page to update, then try again."
        )


class PayloadTooLargeError(LeastlineError):
    def __init__(self, target: Target) -> None:
        super().__init__(f"This {target.noun} unpacks to more than Leastline's limit, so nothing was opened.")
