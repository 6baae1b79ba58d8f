"""Split a source into sections, each of which may be a table. Only the rows' signatures have a say."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile, islice, takewhile
from typing import NamedTuple

from leastline.reader.decision import Decision
from leastline.reader.dialect.tokenizer import DELIMITERS, split_line
from leastline.reader.parsers.numbers import parse_numbers

from .header import TableStart, extend_header, find_header, has_numeric_names, is_header
from .signatures import NUMBER, TEXT, RowScanner, SourceRow, merge_signatures

LONG_SECTION_ROWS = 30
_MAX_PRECEDING_ROWS = 20_000
_MAX_GAPS, _MAX_GAP_ROWS = 200, 200
_COMPARED_ROWS = 8
_MAX_CELL_LENGTH = 10_000


class Break(NamedTuple):
    row: SourceRow  # the first one after a section
    is_certain: bool  # False if the rows that follow may be more of the same table


class Section(NamedTuple):
    data: Sequence[SourceRow]  # its first full rows
    pattern: str
    start: Decision[TableStart]
    end: Break | None  # None at the end of the source


def _iter_gap_starts(scanner: RowScanner, first: SourceRow) -> Iterator[int]:
    """Yield the offset of each line after `first` that may be no row. Rows of data are not split."""
    text, separator = scanner.source.text, scanner.source.dialect.separator
    delimiter = re.escape(DELIMITERS.get(separator, " "))
    number_cell = rf'{delimiter}[ "$]*-?\d[\d.,\x01]*[ %"]*(?=[{delimiter}\n])'
    labelled_row = (
        ""
        if first.signature[0] == NUMBER
        else rf"(?!(?![#%]).*?{number_cell}{'.*' + number_cell if scanner.is_spaced else ''})"
    )
    for match in re.compile(rf'\n(?![-\d]|[ \t"]*+[-+.$]?\d|\Z){labelled_row}').finditer(text, first.start):
        yield match.end()


def _has_restarted(scanner: RowScanner, first: SourceRow, gap_start: int, below: SourceRow) -> bool:
    """Return whether the first numeric column goes back towards its first value after a gap."""
    text, index = scanner.source.text, first.signature.find(NUMBER)
    above = split_line(
        text[text.rfind("\n", 0, gap_start - 1) + 1 : gap_start - 1], scanner.source.dialect.separator
    )
    cells = ["".join(row[index : index + 1]).strip() for row in (first.cells, above, below.cells)]
    start, last, following = parse_numbers(cells).floats
    return cells[0] == cells[2] != cells[1] or (following - last) * (last - start) < 0


def _has_other_shape(row: SourceRow, pattern: str, is_spaced: bool) -> bool:
    # Between spaces, a remark adds cells.
    has_other_width = len(row.signature) != len(pattern) and not (is_spaced and TEXT in row.signature[1:])
    return has_other_width or any(
        {NUMBER, TEXT} == set(codes) for codes in zip(row.signature, pattern, strict=False)
    )


def _classify_gap(
    scanner: RowScanner,
    preceding: Sequence[SourceRow],
    above: Sequence[SourceRow],
    gap: Sequence[SourceRow],
    below: Sequence[SourceRow],
) -> Break | None:
    """Return the break that `gap` makes between the rows `above` and `below` it, if it makes one."""
    pattern, next_pattern = merge_signatures(above), merge_signatures(below)
    is_reshaped = 2 * sum(_has_other_shape(row, pattern, scanner.is_spaced) for row in below) > len(below)
    has_blank_line, is_labelled = not all(row.cells for row in gap), pattern[0] != NUMBER
    headers = {
        row.text
        for row in gap
        if is_header(row, next_pattern) and len(set(row.filled_cells)) > max(len(next_pattern) / 2, 1)
    }
    # Among labelled rows of a rectangle, words without values are a row.
    is_row_like = (
        is_labelled
        and not (has_blank_line or is_reshaped)
        and all(len(row.cells) == len(pattern) for row in gap)
    )
    if headers and headers.isdisjoint(row.text for row in preceding) and not is_row_like:
        return Break(gap[0], is_reshaped or has_blank_line)
    has_title = headers or any(
        row.is_comment or (row.signature[:1] == TEXT and not is_row_like) for row in gap
    )
    if is_reshaped and has_blank_line and len(below) > (1 if has_title else 2):
        return Break(gap[0], True)
    may_restart = has_title and len(below) > 1 and pattern.count(NUMBER) > 1
    return (
        Break(gap[0], False)
        if may_restart and _has_restarted(scanner, above[0], gap[0].start, below[0])
        else None
    )


def _find_break(
    scanner: RowScanner, preceding: Sequence[SourceRow], data: Sequence[SourceRow]
) -> Break | None:
    text, position, line, gap_count = scanner.source.text, data[0].stop, data[0].next_line, 0
    for start in _iter_gap_starts(scanner, data[0]):
        # After an odd number of quotes, a line is part of a cell.
        if start < position or text.count('"', max(position, start - _MAX_CELL_LENGTH), start) % 2:
            continue
        position, line, gap_count = start, line + text.count("\n", position, start), gap_count + 1
        if gap := list(
            takewhile(lambda row: not row.is_data, islice(scanner.iter_rows(start, line), _MAX_GAP_ROWS))
        ):
            position, line = gap[-1].stop, gap[-1].next_line
            following = islice(scanner.iter_rows(position, line), _COMPARED_ROWS)
            below = [
                row for row in takewhile(lambda row: row.is_data or not row.cells, following) if row.cells
            ]
            above = [row for row in data if row.start < start]
            if below and (section_break := _classify_gap(scanner, preceding, above, gap, below)):
                return section_break
        if gap_count > _MAX_GAPS:
            break
    return None


def read_section(scanner: RowScanner, start: int, line: int, header_line: int = 0) -> Section | None:
    """Return the first section from the offset `start`, or the one whose header is on `header_line`."""
    remaining, rows = scanner.iter_rows(start, line), []
    for row in islice(remaining, _MAX_PRECEDING_ROWS):
        rows.append(row)
        if row.is_data and row.line > header_line:
            break
    else:
        return None
    preceding = rows[:-1]
    rows += islice(remaining, LONG_SECTION_ROWS)
    end = _find_break(scanner, preceding, data := [row for row in rows[len(preceding) :] if row.is_data])
    data = [row for row in data if not end or row.start < end.row.start]
    pattern = merge_signatures(data)
    data = [*dropwhile(lambda row: has_numeric_names(row, pattern, data[1:]), data[:-1]), data[-1]]
    rows = rows[: rows.index(data[0]) + 1]
    if header_line > 0:
        return Section(
            data,
            pattern,
            Decision(extend_header(rows, sum(row.line <= header_line for row in rows) - 1)),
            end,
        )
    return Section(data, pattern, find_header(rows, data, pattern, scanner.source.dialect.separator), end)
