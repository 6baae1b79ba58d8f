"""A table that runs across the page, with a variable on each line."""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile, zip_longest

from leastline.core.errors import quote_text
from leastline.core.limits import check_columns
from leastline.reader.decision import Decision, ask, offer
from leastline.reader.dialect.tokenizer import DELIMITERS, is_blank, is_comment, split_lines
from leastline.reader.parsers.cells import NUMERIC_KINDS, classify_cell
from leastline.reader.parsers.months import parse_month
from leastline.reader.parsers.units import split_unit

from .cell_source import CellSource
from .lists import zip_columns

_MAX_LINES = 60

type _LabelledRows = Mapping[int, tuple[str, list[str]]]  # by line number


def _split_label(cells: list[str], is_delimited: bool) -> tuple[str, list[str]]:
    """Return the label at the start of a row, and its other cells."""
    words = list(takewhile(lambda cell: classify_cell(cell) == "text" and not parse_month(cell), cells))
    length = 1 if is_delimited and (words or not cells[0].strip()) else len(words)
    return " ".join(" ".join(cells[:length]).split()), [" ".join(cell.split()) for cell in cells[length:]]


def _is_series(values: list[str]) -> bool:
    """Return whether most of `values` are numbers or months. “2019 sales” is a name."""
    filled = list(filter(None, values[:30]))
    numbers = [value for value in filled if classify_cell(value) in NUMERIC_KINDS or parse_month(value)]
    return 2 * len(numbers) > len(filled) and not all(len(split_unit(value)[1]) > 3 for value in numbers)


def _has_xy_names(names: Sequence[str]) -> bool:
    return [name[0].lower() for name in names if re.match(r"(?i)[xy]\b", name)][:2] == ["x", "y"]


def _is_transposed(rows: _LabelledRows, series: _LabelledRows, is_delimited: bool) -> bool | None:
    """Return whether the `series` among `rows` are named x and y, or are wide and have no header.

    Return None if named lines without a header are about as many as their values.
    """
    names = [name for name, _ in series.values()]
    length = max(
        sum(classify_cell(cell) != "text" for cell in values[:100] if cell) for _, values in series.values()
    )
    has_header = any(
        any(values) if is_delimited else len(values) + len(name.split()[1:]) >= length
        for number, (name, values) in rows.items()
        if number < min(series)
    )
    row_count = sum(any(values) for _, values in rows.values())  # a title has no values
    is_named = all(names[1:]) and len(set(names)) == len(names) and any(names)
    is_wide = length > max(row_count, 2) if is_named else len(rows) <= 2 < length and not any(names)
    if (_has_xy_names(names) and len(series) <= length + 1) or (is_wide and not has_header):
        return True
    return None if is_named and not has_header and 3 < length <= row_count <= length + 2 else False


def decide_orientation(source: CellSource) -> Decision[CellSource]:
    """Return `source` with a variable in each column."""
    text, dialect, orientation = source.text, source.dialect, source.options.orientation
    is_long = text.count("\n", 0, 50_000) > _MAX_LINES or text.count("\n") > _MAX_LINES
    is_in_columns = orientation or is_long or source.options.header >= 0 or dialect.separator == "none"
    if is_in_columns and orientation != "rows":
        return Decision(source)
    check_columns(text.count("\n"))
    is_delimited = dialect.separator in DELIMITERS
    rows = {
        number: _split_label(cells, is_delimited)
        for number, (line, cells) in enumerate(zip(*split_lines(text, dialect.separator), strict=True), 1)
        if cells and not is_blank(line) and not is_comment(line, dialect)
    }
    series = {number: row for number, row in rows.items() if _is_series(row[1])}
    is_transposed = bool(series) and (bool(orientation) or _is_transposed(rows, series, is_delimited))
    if is_transposed is None:
        answers, line = {"rows": "a variable", "columns": "a point"}, min(series)
        statement = f"Line {line} starts with {quote_text(series[line][0])}, and no header is above it"
        return ask(source, statement, answers, option="orientation")._replace(lines=(line,))
    if not is_transposed:
        return Decision(source)
    names, columns = [name for name, _ in series.values()], [values for _, values in series.values()]
    # A spreadsheet's row may end in empty cells, but a typed list that ends early lacks a value somewhere.
    if orientation or (is_delimited and dialect.separator != "comma"):
        columns = [list(column) for column in zip(*zip_longest(*columns, fillvalue=""), strict=True)]
    transposed = CellSource.from_rows(zip_columns(names, columns), source.options)._replace(
        hidden_lines=frozenset(index + 1 for index in source.hidden_columns),
        hidden_columns=frozenset(
            index for index, number in enumerate(series) if number in source.hidden_lines
        ),
    )
    if orientation or _has_xy_names(names):
        return Decision(transposed)
    return offer(
        transposed, "the table runs across the page", "columns", "Read each line as a point", "orientation"
    )
