"""Typing and pasting into the table's cells, and joining two single columns into one table."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from leastline.core.errors import LeastlineError, Question, format_count, quote_text
from leastline.core.limits import MAX_LABEL, check_bytes, check_rows
from leastline.core.tasks import Task, map_with_progress
from leastline.reader.decision import resolve_decision
from leastline.reader.dialect.detection import detect_dialect, sample_lines
from leastline.reader.dialect.tokenizer import DELIMITERS, split_line, split_lines
from leastline.reader.inference.date_format import ask_date_order, collect_order_evidence
from leastline.reader.inference.decimal_separator import ask_decimal_separator
from leastline.reader.parsers.cells import NUMERIC_KINDS, classify_cell, parse_cells
from leastline.reader.parsers.dates import TIME_ZONE
from leastline.reader.parsers.numbers import collect_decimal_evidence
from leastline.reader.pipeline import read_cells
from leastline.reader.selection import update_date_origin
from leastline.reader.sources.cell_source import CellSource
from leastline.reader.sources.lists import zip_columns
from leastline.reader.sources.markup import normalize_lines
from leastline.reader.typed_input import parse_typed_cells
from leastline.table.column import Column
from leastline.table.decimal_array import DecimalArray
from leastline.table.edits import fill_cells, rename_column, set_excluded, update_column
from leastline.table.source import Dialect, ReadOptions
from leastline.table.table import Table

_SAMPLE_LENGTH = 20_000  # characters


def _infer_column_kind(table: Table, index: int, cell: str, overwritten: range) -> Table:
    """Give column `index` the kind of `cell` if it is an axis and has no value outside `overwritten`."""
    column, kind = table.columns[index], classify_cell(cell)
    allowed_kinds = (
        NUMERIC_KINDS
        if index == table.selection.x
        else ("number", "duration")
        if index == table.selection.y
        else ()
    )
    if kind == column.kind or kind not in allowed_kinds or table.source or len(table.blocks) > 1:
        return table
    for block in table.blocks:
        missing_cells = block.get_column(index).missing_cells
        if any(
            row_index not in missing_cells and row_index not in overwritten for row_index in range(len(block))
        ):
            return table
    return update_column(
        table,
        index,
        kind=kind,
        unit="",
        decimal="",
        order="",
        spelling="zoned" if TIME_ZONE.search(cell) else "",
    )


def _parse_input(table: Table, position: int, index: int, texts: Sequence[str]) -> DecimalArray:
    """Parse `texts` for column `index`. A date without a year is placed nearest the one above `position`."""
    if table.columns[index].spelling not in ("no_year", "past_midnight"):
        return parse_typed_cells(texts, table.columns[index])
    rows = filter(None, map(table.get_row, range(min(position, table.listed_count), -1, -1)))
    cells_above = ((table.blocks[row.block_index].get_column(index), row.row_index) for row in rows)
    reference = next(
        (dates[row_index] for dates, row_index in cells_above if row_index not in dates.missing_cells),
        table.date_origin,
    )
    return parse_typed_cells(texts, table.columns[index], reference)


def _infer_time_order(table: Table, index: int, texts: Sequence[str]) -> Table:
    """Record the date or duration format that `texts` prove, if the table was typed in.

    After 25/4/2026, 1/5/2026 is the first of May; after 0:59.5, 1:10 is 70 seconds.
    """
    column = table.columns[index]
    if table.source or not column.is_time or column.order in ("dmy", "mdy", "ms"):
        return table
    if column.kind == "duration":
        orders = {"ms" for text in texts if re.fullmatch(r"\d+:\d\d[.,]\d+", text.strip())}
    else:
        orders = collect_order_evidence(texts, column.spelling)[0]
    return update_column(table, index, order=orders.pop()) if len(orders) == 1 else table


def _describe_invalid_cell(text: str, column: Column) -> str:
    if classify_cell(text) == "missing":
        return ""
    if column.kind == "date":
        expected_format = "year-month-day" if column.has_year else "a day and a month"
        return f"{quote_text(text)} is not a whole date. Write it as {expected_format}."
    return f"{quote_text(text)} is not a {column.kind}."


def enter_cell(table: Table, position: int, column: int, text: str) -> Task[tuple[Table, str]]:
    """Return the table with `text` in a cell, and an error message if it is invalid.

    Invalid text stays in the cell as a missing value.
    """
    if not text.strip() and position >= table.listed_count:
        return table, ""
    table = _infer_column_kind(table, column, text, range(position, position + 1))
    table = _infer_time_order(table, column, [text])
    try:
        cell = _parse_input(table, position, column, [text])
        error_message = (
            _describe_invalid_cell(text.strip(), table.columns[column]) if cell.missing_cells else ""
        )
    except LeastlineError as error:
        cell, error_message = DecimalArray([0], missing_cells={0: text.strip()[:MAX_LABEL]}), str(error)
    return (yield from update_date_origin(fill_cells(table, position, {column: cell}))), error_message


def _iter_row_chunks(text: str, separator: str) -> Iterator[tuple[list[list[str]], float]]:
    """Yield the rows of `text` in chunks, each with the fraction of the text that has been read."""
    for chunk in CellSource(text, Dialect(separator)).iter_chunks(0, len(text), 1):
        yield split_lines(text[chunk.start : chunk.stop], separator)[1], chunk.stop / len(text)


def _count_columns(rows: Sequence[Sequence[str]]) -> int:
    return max((i + 1 for row in rows for i, cell in enumerate(row) if cell.strip()), default=1)


class _PasteLayout(NamedTuple):
    """The columns of pasted text, from a sample. A line such as 0,5 or 1 250 may be one cell or two."""

    separator: str
    is_split: bool = False
    ambiguous_line: str = ""  # an example, if every line could be a single value
    is_likely_single: bool = False  # some lines do not split, or would give a cell such as 05


def _sniff_paste_layout(text: str) -> _PasteLayout:
    sample = normalize_lines(
        text[: text.rfind("\n", 0, _SAMPLE_LENGTH) + 1] if len(text) > _SAMPLE_LENGTH else text
    )
    separator = detect_dialect(sample, sample_lines(sample), ReadOptions(decimal="point")).value.separator
    rows = {line.strip(): split_line(line, separator) for line in sample.splitlines() if line.strip()}
    if _count_columns(list(rows.values())) == 1:
        return _PasteLayout(separator)
    first_line, *other_lines = rows
    has_header = classify_cell(first_line) == "text" and (len(rows[first_line]) == 1 or separator == "spaces")
    value_lines = [line for line in (other_lines if has_header else rows) if classify_cell(line) != "missing"]
    multi_cell_lines = [line for line in value_lines if len(rows[line]) > 1]
    if (
        (separator in DELIMITERS and separator != "comma")
        or not multi_cell_lines
        or any(classify_cell(line) not in NUMERIC_KINDS for line in value_lines)
    ):
        return _PasteLayout(separator, is_split=True)
    if all(classify_cell(line) == "date" and re.search(r", \d{4}\b", line) for line in multi_cell_lines):
        return _PasteLayout("none")
    has_unsplit_line = any(len(row) == 1 for line, row in rows.items() if classify_cell(line) != "missing")
    return _PasteLayout(
        separator,
        True,
        multi_cell_lines[0],
        has_unsplit_line or any(re.search(r"[, ]0\d", line) for line in multi_cell_lines),
    )


def can_be_single_column(text: str) -> bool:
    layout = _sniff_paste_layout(text)
    return not layout.is_split or bool(layout.ambiguous_line)


def is_multi_column_text(text: str) -> bool:
    layout = _sniff_paste_layout(text)
    return layout.is_split and not layout.is_likely_single


def _has_values(table: Table, position: int, count: int, index: int) -> bool:
    rows = islice(table.iter_rows(position), count)
    return any(table.format_cell(table.blocks[row.block_index], row.row_index, index) for row in rows)


def _choose_paste_separator(table: Table, position: int, columns: Sequence[int], text: str) -> str:
    """Return the separator of `text`. Ask if splitting it could spill decimals into the next column."""
    layout = _sniff_paste_layout(text)
    if not layout.ambiguous_line:
        return layout.separator
    if len(columns) == 1:
        return "none"
    if layout.is_likely_single or _has_values(table, position, min(text.count("\n"), 100), columns[1]):
        answers = {"none": "one value", layout.separator: "two cells"}
        raise Question(
            f"{quote_text(layout.ambiguous_line)} may fill one column or two", "separator", answers
        )
    return layout.separator


def _parse_pasted_column(
    table: Table, position: int, index: int, texts: Sequence[str], options: ReadOptions
) -> DecimalArray:
    """Parse a pasted column. Ask about an ambiguous format, which the user cannot easily retype."""
    column = table.columns[index]
    if column.kind == "number":
        evidence = collect_decimal_evidence(texts, column.unit)
        if "," in evidence.ambiguous_cell and not evidence.proven:
            if not options.decimal:
                resolve_decision(ask_decimal_separator(column, evidence.ambiguous_cell), [])
            return parse_cells(texts, column._replace(decimal=options.decimal))
    elif column.kind == "date" and column.order not in ("dmy", "mdy"):
        orders, ambiguous_cell = collect_order_evidence(texts, column.spelling)
        if ambiguous_cell and not orders and "." not in ambiguous_cell:
            if not options.dates:
                resolve_decision(ask_date_order(column, ambiguous_cell), [])
            table = update_column(table, index, order=options.dates)
    return _parse_input(table, position, index, texts)


def paste_cells(
    table: Table, position: int, columns: Sequence[int], text: str, options: ReadOptions = ReadOptions()
) -> Task[Table]:
    """Paste `text` into `columns` from `position` downwards. A header row names unnamed columns."""
    check_bytes(len(text))
    text = normalize_lines(text)
    check_rows(position + text.count("\n"))
    separator = options.separator or _choose_paste_separator(table, position, columns, text)
    for chunk_index, (rows, progress) in enumerate(_iter_row_chunks(text, separator)):
        if (width := _count_columns(rows)) > len(columns):
            raise LeastlineError(
                f"The paste has {width} columns, and the table has room for"
                f" {format_count(len(columns), 'column')} from this cell."
                " Paste outside the table to replace the data."
            )
        # A paste that matches the row count has no header: a leading “failed” is a missing value.
        matches_row_count = progress == 1 and len(rows) == table.listed_count and width < len(table.columns)
        is_text_row = any(rows[0]) and all(classify_cell(cell) == "text" for cell in rows[0] if cell.strip())
        if is_text_row and not (chunk_index or position or matches_row_count):
            for index, name in zip(columns, rows.pop(0), strict=False):
                if not (table.source or index in table.renamed):
                    table = rename_column(table, index, name)
        cells = {}
        for i, index in enumerate(columns[:width] if rows else ()):
            texts = [row[i] if i < len(row) else "" for row in rows]
            table = _infer_column_kind(
                table, index, next(filter(str.strip, texts), ""), range(position, position + len(rows))
            )
            table = _infer_time_order(table, index, texts)
            cells[index] = _parse_pasted_column(table, position, index, texts, options)
        table = fill_cells(table, position, cells) if cells else table
        position += len(rows)
        yield progress
    return (yield from update_date_origin(table))


def get_single_column_index(table: Table) -> int:
    """Return the data column of a table that is fitted against its row numbers, which come after it."""
    return min(table.selection.x, table.selection.y)


def _format_single_column(table: Table) -> Task[list[str]]:
    index = get_single_column_index(table)
    block_texts = yield from map_with_progress(
        lambda block: [table.format_cell(block, row_index, index) for row_index in block.visible_rows],
        table.blocks,
    )
    return [text for texts in block_texts for text in texts]


def _find_excluded_positions(table: Table) -> set[int]:
    if not any(block.excluded for block in table.blocks):
        return set()
    return {position for position, row in enumerate(table.iter_rows(0)) if table.is_excluded(row)}


def join_single_columns(first: Table, second: Table, options: ReadOptions = ReadOptions()) -> Task[Table]:
    """Return a table whose x and y are the listed rows of the single-column tables `first` and `second`."""
    names = [original.columns[get_single_column_index(original)].label for original in (first, second)]
    columns = [(yield from _format_single_column(first)), (yield from _format_single_column(second))]
    cells = zip_columns(["x" if names[0] == "y" else names[0], names[1]], columns)
    source = CellSource.from_rows(cells, options.replace(decimal="point", header=1))._replace(has_lines=True)
    table = yield from read_cells(source, {"x": 1, "y": 2}, [])
    excluded_lines = {
        position + 2 for original in (first, second) for position in _find_excluded_positions(original)
    }
    rows = (
        row
        for row in table.iter_rows(0)
        if table.blocks[row.block_index].lines[row.row_index] in excluded_lines
    )
    return (yield from set_excluded(table, rows, True)) if excluded_lines else table
