"""Decide whether 03/04/2026 has its day or its month first, and whether a column's times have zones."""

import re
from collections.abc import Sequence

from leastline.core.errors import LeastlineError, quote_text
from leastline.core.tasks import Task
from leastline.reader.decision import Decision, ask
from leastline.reader.parsers.dates import TIME_ZONE, describe_date, parse_dates
from leastline.reader.parsers.number_shapes import normalize_text
from leastline.table.column import Column

from .column_cells import ColumnCells


def collect_order_evidence(cells: Sequence[str], spelling: str = "") -> tuple[set[str], str]:
    """Return the orders that `cells` prove, and a cell that depends on the order, if any does."""
    proven, ambiguous_cell = set(), ""
    year = "" if spelling == "no_year" else r"\3 ?\d\d+"
    pattern = rf"(?m)^[^\d\n]{{0,18}}+((\d\d?)([-/.]) ?(\d\d?){year})"
    for text, first, _, second in dict.fromkeys(re.findall(pattern, normalize_text("\n".join(cells)))):
        low, high = sorted((int(first), int(second)))
        if 0 < low <= 12 < high <= 31:
            proven.add("dmy" if int(first) > 12 else "mdy")
        elif 0 < low < high <= 12:
            ambiguous_cell = ambiguous_cell or text
    return proven, ambiguous_cell


def ask_date_order(column: Column, cell: str) -> Decision[Column]:
    location = f" in {quote_text(column.name)}" if column.name else ""
    answers = {order: describe_date(cell, order, column.spelling) for order in ("dmy", "mdy")}
    return ask(
        column, f"{quote_text(cell)}{location} may start with its day or its month", answers, cell, "dates"
    )


def _may_start_with_year(cells: Sequence[str]) -> bool:
    """Return whether `cells` are dates such as 24-01-15, with fewer distinct first fields than last ones."""
    return (
        all(re.match(r"\d\d[-/.]\d\d[-/.]\d\d(?!\d)", cell) for cell in cells)
        and len({cell[:2] for cell in cells}) < len({cell[6:8] for cell in cells})
        and not parse_dates(cells, "ymd").missing_cells
    )


def decide_date_order(cells: ColumnCells, column: Column, sample: Sequence[str]) -> Task[Decision[Column]]:
    if column.order == "serial" or column.spelling == "digits":
        return Decision(column)
    if answer := cells.overrides.find("dmy", "mdy", "ymd"):
        return Decision(column._replace(order=answer))
    proven, ambiguous_cell = collect_order_evidence(sample, column.spelling)
    given = cells.source.options.dates or column.order
    if sample and "mdy" not in proven and not given and _may_start_with_year(sample):
        orders = ("ymd", "dmy") if proven else ("ymd", "dmy", "mdy")
        answers = {order: describe_date(sample[0], order) for order in orders}
        return ask(column, f"{quote_text(sample[0])} may start or end with its year", answers, sample[0])
    for index, texts in enumerate(cells.iter_chunks() if ambiguous_cell and not proven else ()):
        if proven := collect_order_evidence(texts, column.spelling)[0]:
            break
        yield index / len(cells.chunks)
    if ambiguous_cell and not (proven or given):
        proven = collect_order_evidence([cell for _, texts in cells.iter_peer_cells() for cell in texts])[0]
    if len(proven) == 1 or given:
        return Decision(column._replace(order=proven.pop() if len(proven) == 1 else given))
    # Dates with points have the day first wherever they are written.
    if not proven and (not ambiguous_cell or "." in ambiguous_cell):
        return Decision(column._replace(order="dmy" if ambiguous_cell else ""))
    return ask_date_order(column, ambiguous_cell or sample[0])


def detect_time_zones(column: Column, sample: Sequence[str]) -> Column:
    """Return `column` marked as zoned if its times have zones. Those without one cannot be compared."""
    times = {bool(TIME_ZONE.search(cell)): cell for cell in reversed(sample) if re.search(r"\d:\d\d", cell)}
    if len(times) > 1:
        raise LeastlineError(
            f"In {quote_text(column.name)}, {quote_text(times[True])} has a time zone and "
            f"{quote_text(times[False])} has none. Give every time a zone, or none."
        )
    return column._replace(spelling="zoned") if True in times and not column.spelling else column
