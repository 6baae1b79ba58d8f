"""No column may silently stand in for one that was meant to hold numbers."""

import re

from leastline.core.errors import LeastlineError, quote_text
from leastline.reader.decision import ColumnOverrides, Decision, ask, offer
from leastline.reader.parsers.cells import classify_cell
from leastline.table.column import Column

from .defaults import ColumnSample


def decide_unread_column(
    sample: ColumnSample, overrides: ColumnOverrides, is_needed: bool
) -> Decision[Column]:
    """Decide on a column that is not numeric. If `is_needed`, the row number would take its place."""
    column, answer = sample.column, overrides.find("labels", "values", "text")
    words = [cell for cell in sample.values if classify_cell(cell) == "text"] or sample.values
    name = quote_text(column.name or f"Column {overrides.column_index + 1}")
    if answer in ("labels", "text") or not (words or (column.name and is_needed)):
        return Decision(column)
    if not words:
        cells = "".join(f" but {quote_text(cell)}" for cell in list(filter(None, sample.cells))[:1])
        raise LeastlineError(f"The column {name} has no values{cells}, which leaves only one to fit.")
    statement, has_numbers = (
        f"{name} has cells such as {quote_text(words[0])}, which cannot be read",
        "number" in map(classify_cell, sample.values),
    )
    has_digits = 2 * sum(bool(re.match(r"[^\w#]?\d", cell)) for cell in sample.values) > len(sample.values)
    if not is_needed:
        reversal = ("numbers", "Read its numbers") if has_numbers else ("text", "They are labels")
        return offer(column, statement, *reversal) if has_digits else Decision(column)
    if has_numbers and not answer:
        answers = {"numbers": "a remark (skip such rows)", "text": "a label (fit against the row number)"}
        return ask(column, statement, answers, words[0])
    if (
        answer
        or column.name.lower() in ("x", "y")
        or (has_digits and not re.search(r"[^\W\d]", "".join(words)))
    ):
        raise LeastlineError(
            f"Cells such as {quote_text(words[0])} cannot be read as numbers: write them as decimals."
        )
    # Unnamed labels such as S1 and S2 say no more than the row number does.
    if not column.name and (
        len(set(words)) == 1 or re.sub(r"\D|(?<!\d)0", "", "".join(words[:3])) in ("12", "123")
    ):
        return Decision(column)
    return ask(
        column, statement, {"labels": "a label (fit against the row number)", "values": "a value"}, words[0]
    )
