"""Find the header above a table's first full row."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from leastline.reader.decision import Decision, assume
from leastline.reader.parsers.units import split_unit

from .names import are_units, split_names
from .signatures import MISSING, NUMBER, NUMBER_WITH_UNIT, TEXT, SourceRow, get_numeric_codes

_YEAR = re.compile(r"(?:19|20)\d\d")


class TableStart(NamedTuple):
    header: Sequence[SourceRow]  # one row, or two: groups above names, or names above units
    first_row: SourceRow


def is_header(row: SourceRow, pattern: str) -> bool:
    """Return whether `row` has words and no numbers in the columns where `pattern` has numbers."""
    codes = get_numeric_codes(row, pattern)
    has_enough_names = len(row.filled_cells) >= min(2, pattern.count(NUMBER)) or row.cells[:1] == [""]
    return TEXT in codes and NUMBER not in codes and NUMBER_WITH_UNIT not in codes and has_enough_names


def _has_only_years(row: SourceRow) -> bool:
    numbers = {cell for cell in row.cells if cell[:1].isdigit()}
    return len(numbers) > 1 and all(map(_YEAR.fullmatch, numbers))


def has_numeric_names(row: SourceRow, pattern: str, rows: Sequence[SourceRow]) -> bool:
    """Return whether `row` may be a header with numbers among its names, above `rows`."""
    codes = get_numeric_codes(row, pattern).replace(MISSING, "")
    if len(row.cells) < 2 or not codes:
        return False
    if NUMBER not in codes:
        # “260 nm, 280 nm” are names, whereas “0 s, 0 m” and “1.5 V, 3.0 V” have their units written once.
        units = {split_unit(cell)[1] for cell in row.cells} - {""}
        return TEXT in codes or (len(units) == 1 and not re.search(r"\d\.\d", row.text))
    has_empty_corner = not row.cells[0] and all(other.cells[0] for other in rows)
    has_years = _has_only_years(row) and not any(map(_has_only_years, rows))
    return codes[0] == TEXT or has_empty_corner or (row.signature[0] == TEXT and (has_years or TEXT in codes))


def extend_header(rows: Sequence[SourceRow], index: int) -> TableStart:
    """Return the header at `index` with any second row of it. The last of `rows` is data."""
    row, below = rows[index], rows[index + 1]
    if below is not rows[-1] and (are_units(below.cells) or (_has_only_years(below) and not below.cells[0])):
        return TableStart([row, below], rows[index + 2])
    has_upper_row = index and (
        rows[index - 1].is_comment if row.is_comment else len(rows[index - 1].filled_cells) > 1
    )
    return TableStart([rows[index - 1], row] if has_upper_row else [row], below)


def find_header(
    rows: Sequence[SourceRow], data: Sequence[SourceRow], pattern: str, separator: str
) -> Decision[TableStart]:
    """Search upwards through `rows`, whose last is the first of `data`. Others may be incomplete rows."""
    first_row, title_count = data[0], 0
    candidates: list[int] = []  # rows with numeric names, the nearest first
    for index in reversed(range(len(rows) - 1)):
        row, is_under_header = rows[index], index and is_header(rows[index - 1], pattern)
        # Under a header, “absent, absent” and “±0.1, ±0.05” are rows.
        is_remark = is_under_header and (
            (len(set(row.filled_cells[-2:])) == 1 and not are_units(row.cells))
            or row.text.lstrip().startswith(("±", "+/-"))
        )
        if is_header(row, pattern) and not is_remark:
            # One name beside an empty corner is the group of the numeric names below it: “Conc, 1, 2, 3”.
            if candidates and (
                not all(other.cells for other in rows[index : candidates[-1]])
                or (not row.cells[0] and len(row.filled_cells) == 1 < len(pattern) - 1)
            ):
                break
            return Decision(extend_header(rows, index))
        if has_numeric_names(row, pattern, data):
            candidates.append(index)
        elif row.number_count and len(row.cells) > 1 and set(get_numeric_codes(row, pattern)) != {MISSING}:
            first_row = first_row if title_count else row
        elif row.text.strip("#%/! \t,;") and len(row.cells) < len(pattern):
            # Names may be in a comment, or have another separator than the rows.
            names = split_names(row, separator, len(pattern)) if not title_count else []
            is_overruled = is_under_header and len(rows[index - 1].cells) == len(pattern)
            if len(names) > 1 and not is_overruled and not any(name[:1].isdigit() for name in names):
                return Decision(extend_header(rows, index))
            if (title_count := title_count + 1) > 1 and not row.is_comment:
                break
    # Several lines of a label and a number are settings.
    if not candidates or sum(NUMBER in rows[index].signature for index in candidates[:2]) == 2:
        return Decision(TableStart([], first_row))
    statement = f"line {rows[candidates[0]].line} is the header"
    return assume(extend_header(rows, candidates[0]), statement, 0, "Read it as a row", "header")
