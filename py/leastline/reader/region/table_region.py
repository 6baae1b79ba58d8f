"""Choose the section that is the table, and find its first and last row, its width and its names."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile
from math import inf
from typing import NamedTuple

from leastline.core.errors import LeastlineError
from leastline.reader.decision import Decision, ask, assume, resolve_decision
from leastline.reader.dialect.fixed_width import find_column_edges
from leastline.reader.dialect.tokenizer import find_line_start, is_blank
from leastline.reader.sources.cell_source import SKIPPED_BY_USER, CellSource
from leastline.reader.sources.uncertainty_cells import split_uncertainty
from leastline.table.source import Assumption, Chunk, Dialect, SkippedLine, parse_line_numbers

from .names import build_column_names
from .sections import LONG_SECTION_ROWS, Break, Section, read_section
from .signatures import (
    NUMBER,
    NUMBER_WITH_UNIT,
    TEXT,
    RowScanner,
    SourceRow,
    get_numeric_codes,
    merge_signatures,
)

NO_NUMBERS_MESSAGE = "No numbers were found: Leastline needs a column or two of them."
_MAX_SECTIONS = 12
_TAIL_LENGTH = 4000  # characters that are searched for footers


class TableRegion(NamedTuple):
    rows: Chunk
    dialect: Dialect
    names: list[str]  # of each cell of a row
    header_line: int  # 0 if there is no header
    skipped: list[SkippedLine]  # the lines around the table


def _is_settings(section: Section, later: Section) -> bool:
    """Return whether `section` is a block of settings above the data in `later`."""
    row_count, later_row_count = len(section.data), len(later.data)
    if section.pattern[0] == TEXT != later.pattern[0]:
        lacks_header = not section.start.value.header and bool(later.start.value.header)
        is_shorter = row_count <= min(later_row_count / 3 + 1, LONG_SECTION_ROWS - 1)
        return later_row_count > 1 and (lacks_header or is_shorter)
    return row_count < min(3, later_row_count)


def _choose_section(scanner: RowScanner, assumptions: list[Assumption]) -> Section:
    """Return the first section that is no block of settings, or the one that the header option names."""
    options = scanner.source.options
    if not (section := read_section(scanner, 0, 1, options.header)):
        scanner.min_number_count = 1
        if not (section := read_section(scanner, 0, 1, options.header)):
            raise LeastlineError(
                f"Line {options.header} cannot be the header: no rows follow it."
                if options.header > 0
                else NO_NUMBERS_MESSAGE
            )
    later: list[Section] = []
    end = section.end
    while (
        end and len(later) < _MAX_SECTIONS and (other := read_section(scanner, end.row.start, end.row.line))
    ):
        later.append(other)
        end = other.end
    while (
        options.header <= 0
        and section.end
        and section.end.is_certain
        and any(_is_settings(section, other) for other in later)
    ):
        section = later.pop(0)
    if section.end and not options.tables:
        resolve_decision(
            _decide_break(section.end, later[0].start.value.header if later else []), assumptions
        )
    return section._replace(end=None) if options.tables == "all" else section


def _decide_break(end: Break, next_header: Sequence[SourceRow]) -> Decision[None]:
    line = end.row.line
    if not end.is_certain:
        answers = {"first": "the start of another table", "all": "followed by more rows of this one"}
        return ask(None, f"The rows are interrupted at line {line}", answers, option="tables")._replace(
            lines=(line,)
        )
    reversal = (
        (next_header[-1].line, "Read that one", "header") if next_header else ("all", "Join them", "tables")
    )
    return assume(None, f"another table starts at line {line}", *reversal)


def _read_tail(scanner: RowScanner, section: Section) -> list[SourceRow]:
    """Return the last rows of `section`."""
    text, first = scanner.source.text, section.data[0]
    stop = section.end.row.start if section.end else len(text)
    start = max(first.start, text.rfind("\n", 0, max(stop - _TAIL_LENGTH, 0)) + 1)
    if text.count('"', start, stop) % 2:  # that line is part of a quoted cell
        start = max(first.start, text.rfind("\n", 0, max(text.rfind('"', 0, start), 0)) + 1)
    return list(scanner.iter_rows(start, first.line + text.count("\n", first.start, start), stop))


def _is_footer(row: SourceRow, pattern: str) -> bool:
    """Return whether `row`, at the end of a table, is blank or a note. A labelled row may lack all values."""
    is_labelled_row = pattern[0] == TEXT and len(row.cells) == len(pattern) and len(row.filled_cells) > 1
    has_words = TEXT in row.signature or NUMBER_WITH_UNIT in row.signature
    return not row.cells or (
        has_words and not (is_labelled_row or row.is_data or NUMBER in get_numeric_codes(row, pattern))
    )


def _measure_rows(scanner: RowScanner, header: Sequence[SourceRow], rows: Sequence[SourceRow]) -> Dialect:
    """Return the dialect with the width of `rows`, any edges between their columns, and their ± cells."""
    dialect, widths = scanner.source.dialect, Counter(len(row.cells) for row in rows)
    width, name_count = widths.most_common(1)[0][0], max((len(row.cells) for row in header), default=0)
    if not scanner.is_spaced:
        # Beyond the names, a comma may be part of a number.
        width = max(
            [width, *(count for count in widths if count <= name_count or dialect.separator != "comma")]
        )
    elif len(widths) > 1 or name_count != width or any(len(row.signature) != width for row in rows):
        edges = find_column_edges([row.text for row in rows], dialect.separator, max(name_count, *widths))
        dialect = dialect._replace(edges=edges)
        width = len(edges) + 1 if edges else len(merge_signatures(rows)) if len(widths) > 1 else width
    cells = [
        (index, cell) for row in (*rows, *header[-1:]) for index, cell in enumerate(row.cells[:width]) if cell
    ]
    counts = Counter(
        index
        for index, cell in cells
        if not cell[-1].isdigit() or "±" in cell or "+" in cell
        if split_uncertainty(cell)[1]
    )
    return dialect._replace(
        width=width,
        filled=width if dialect.edges else max(index for index, _ in cells) + 1,
        uncertainty_cells=tuple(
            index for index in sorted(counts) if 4 * counts[index] > len(rows) and width > 1
        ),
    )


def _name_columns(header: Sequence[SourceRow], dialect: Dialect, data: Sequence[SourceRow]) -> list[str]:
    first_cells = " ".join(row.cells[0] for row in data[:3])
    is_counted = first_cells in "0 1 2 3" and all(len(row.cells) >= dialect.filled for row in data)
    has_row_names, name_count = (
        data[0].signature[0] == TEXT or is_counted,
        len(header[-1].cells) if header else 0,
    )
    extra_cells = "".join(cell for row in data for cell in row.cells[name_count:])
    if (
        dialect.separator == "comma"
        and 1 < name_count < dialect.filled - has_row_names
        and extra_cells.isdecimal()
    ):
        raise LeastlineError(
            f"The header names {name_count} columns but the rows have {dialect.filled}: commas seem to both "
            "separate cells and stand inside numbers. Save the table with tabs or semicolons."
        )
    return build_column_names(header, dialect, has_row_names)


def _list_outer_lines(rows: Iterable[SourceRow], reason: str) -> list[SkippedLine]:
    return [
        SkippedLine(row.line, SKIPPED_BY_USER)
        if row.is_skipped
        else SkippedLine(row.line, "a comment" if row.is_comment else reason, is_row=False)
        for row in rows
        if row.is_skipped or not is_blank(row.text)
    ]


def find_region(source: CellSource, assumptions: list[Assumption]) -> TableRegion:
    """Return the table in `source`. It reaches up and down to any line that the user keeps as data."""
    scanner, options = RowScanner(source), source.options
    section, kept_lines = _choose_section(scanner, assumptions), parse_line_numbers(options.keep_lines)
    header, first_row = resolve_decision(
        section.start, [] if options.header == 0 or kept_lines else assumptions
    )
    if options.header == 0:
        kept_lines |= {row.line for row in header[-1:] if row.number_count}
    header_lines = {row.line for row in header if options.header and row.line not in kept_lines}
    row_lines = kept_lines | {line for line in scanner.skipped_lines if line > max(header_lines, default=inf)}
    above = list(takewhile(lambda row: row.line not in row_lines, scanner.iter_rows(0, 1, first_row.start)))
    start, first_line = (above[-1].stop, above[-1].next_line) if above else (0, 1)
    skipped = _list_outer_lines((row for row in above if row.line not in header_lines), "above the table")

    tail, last_kept_line = _read_tail(scanner, section), max(kept_lines, default=0)
    footers = list(
        takewhile(lambda row: row.line > last_kept_line and _is_footer(row, section.pattern), tail[:0:-1])
    )
    skipped += _list_outer_lines(reversed(footers), "below the table")
    stop = tail[-1 - len(footers)].stop
    if last_kept_line > tail[-1].line:
        stop = find_line_start(source.text, last_kept_line + 1)
    elif section.end:
        skipped.append(SkippedLine(section.end.row.line, "another table starts here, and was not read"))
    header = [row for row in header if row.line in header_lines]
    last_rows = (
        row for row in tail[-LONG_SECTION_ROWS:] if row.start > section.data[-1].start and row.is_data
    )
    dialect = _measure_rows(scanner, header, [*section.data, *last_rows])
    names = _name_columns(header, dialect, section.data)
    return TableRegion(Chunk(start, stop, first_line), dialect, names, max(header_lines, default=0), skipped)
