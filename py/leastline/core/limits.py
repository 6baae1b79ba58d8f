"""Limits on the input, as listed in docs/reading.md and docs/files.md."""

from .errors import LeastlineError

MAX_ROWS = 2_000_000
MAX_BYTES = 100_000_000
MAX_COLUMNS = 1_000
MAX_SHEET_CELLS = 20_000_000
MAX_DIGITS = 100
MAX_MAGNITUDE = 300
MAX_LABEL = 200
MAX_SERIES = 12


class LimitExceededError(LeastlineError):
    """The input exceeds one of the size limits."""


def check_bytes(size: int, subject: str = "The input") -> None:
    if size > MAX_BYTES:
        raise LimitExceededError(f"{subject} is larger than the limit of {MAX_BYTES // 10**6} MB.")


def check_rows(count: int) -> None:
    if count > MAX_ROWS:
        raise LimitExceededError(f"The data has {count:,} rows, and the limit is {MAX_ROWS:,}.")


def check_columns(count: int) -> None:
    if count > MAX_COLUMNS:
        raise LimitExceededError(f"The table has {count:,} columns, and the limit is {MAX_COLUMNS:,}.")


def check_cells(count: int) -> None:
    if count > MAX_SHEET_CELLS:
        raise LimitExceededError(f"The workbook has more filled cells than the limit of {MAX_SHEET_CELLS:,}.")
