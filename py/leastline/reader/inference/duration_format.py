"""Decide whether 24:30 is hours and minutes, or minutes and seconds."""

import re
from collections.abc import Sequence

from leastline.core.errors import LeastlineError, quote_text
from leastline.reader.decision import ColumnOverrides, Decision, ask, offer
from leastline.table.column import Column

_MEANINGS = {"minutes": "minutes and seconds", "hours": "hours and minutes"}
_NAME_HINTS = {
    "hours": r"(?i)(?<![:\w])h+:m+(?![:\w])|[(\[](?:h|hrs?|hours?)[)\]]|clock|uhrzeit|of day",
    "minutes": r"(?i)(?<![:\w])m+(?:in)?:s+|[(\[](?:min|s\b|sec)",
}


def decide_duration_format(
    column: Column, sample: Sequence[str], overrides: ColumnOverrides
) -> Decision[Column]:
    if column.order:
        return Decision(column)
    text, in_minutes = "\n".join(sample), column._replace(order="ms")
    two_fields = re.findall(r"(?m)^-?(\d+):(\d\d)$", text)
    answer = overrides.find(*_MEANINGS)
    if not answer and re.search(r"(?i)\b(?:ratio|dilu)", column.name):
        raise LeastlineError(
            f"Cells such as {quote_text(sample[0])} in {quote_text(column.name)} are ratios, not times."
            f" Write them as {sample[0].replace(':', '/')}, or as the number alone."
        )
    has_decimals = re.search(r"(?m)^-?\d+(?::\d\d[.,]\d+|[.,]\d+)$", text)
    hints = (reading for reading, hint in _NAME_HINTS.items() if re.search(hint, column.name))
    if reading := answer or ("minutes" if has_decimals else next(hints, "")):
        return Decision(in_minutes if reading == "minutes" else column)
    if not two_fields or re.search(r"(?i)[ap]\.? ?m", text):
        return Decision(column)
    example, largest = ":".join(max(two_fields)), max(int(first) for first, _ in two_fields)
    # A stopwatch passes 24 but never 59, and omits the hours while they are 0.
    if largest < 60 and (largest > 24 or re.search(r"\d:\d\d:\d\d", text)):
        return ask(
            column, f"{quote_text(example)} in {quote_text(column.name)} has two readings", _MEANINGS, example
        )
    return offer(column, f"{quote_text(example)} is hours and minutes", "minutes", "Minutes and seconds")
