"""A row's signature: a letter for the type of each of its cells."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise, zip_longest

from leastline.core.limits import check_columns
from leastline.reader.dialect.detection import sample_lines
from leastline.reader.dialect.tokenizer import (
    CELL_PATTERNS,
    CONTINUATION,
    is_blank,
    is_comment,
    split_line,
    split_lines,
)
from leastline.reader.parsers.cells import NUMERIC_KINDS, classify_cell
from leastline.reader.parsers.units import split_unit
from leastline.reader.sources.cell_source import CellSource
from leastline.table.source import parse_line_numbers

# A number with a unit in letters may also be a name, such as “260 nm” or “2019 sales”.
NUMBER, NUMBER_WITH_UNIT, TEXT, MISSING = "n", "u", "t", "-"
_WINDOW_LENGTH = 600  # characters that are split at a time
# Lines with one number outweigh a line with several only if they are this many times as common.
_SINGLE_COLUMN_RATIO = 20


def _encode_cell(cell: str) -> str:
    kind = classify_cell(cell)
    if kind == "number" and cell.rstrip()[-1:].isalpha() and split_unit(cell)[1]:
        return NUMBER_WITH_UNIT
    return NUMBER if kind in NUMERIC_KINDS else TEXT if kind == "text" else MISSING


class SourceRow:
    """A row of the source, which takes several lines if a quoted cell has line breaks."""

    def __init__(
        self, scanner: RowScanner, start: int, line: int, lines: list[str], cells: list[str]
    ) -> None:
        self.text, self._scanner, self._cells = " ".join(lines), scanner, cells
        self.start, self.stop = start, start + len(self.text) + 1
        self.line, self.next_line = line, line + len(lines)
        self.is_skipped = line in scanner.skipped_lines
        self.text = "" if self.is_skipped else self.text
        self.is_comment = is_comment(self.text, scanner.source.dialect)

    @cached_property
    def cells(self) -> list[str]:
        """Empty if the row is a comment or blank, as a skipped row is."""
        is_ignored = self.is_comment or is_blank(self.text)
        check_columns(0 if is_ignored else len(self._cells))
        return [] if is_ignored else [cell.strip() for cell in self._cells]

    @cached_property
    def signature(self) -> str:
        signature = "".join(map(_encode_cell, self.cells))
        if self._scanner.is_spaced:  # a label may have several words
            signature = re.sub(f"^{TEXT}+(?=.*{NUMBER})", TEXT, signature)
        return signature.replace(NUMBER_WITH_UNIT, NUMBER) if self._scanner.are_units_usual else signature

    @property
    def number_count(self) -> int:
        return self.signature.count(NUMBER) + self.signature.count(NUMBER_WITH_UNIT)

    @property
    def is_data(self) -> bool:
        return NUMBER in self.signature and self.number_count >= self._scanner.min_number_count

    @property
    def filled_cells(self) -> list[str]:
        return list(filter(None, self.cells))


class RowScanner:
    """Splits and classifies the rows of a source on demand."""

    def __init__(self, source: CellSource) -> None:
        self.source, self.are_units_usual = source, False
        self.skipped_lines = parse_line_numbers(source.options.skip_lines)
        self.is_spaced = source.dialect.separator in CELL_PATTERNS
        lines = sample_lines(source.text)
        shapes = {
            line: SourceRow(self, 0, 0, [line], split_line(line, source.dialect.separator))
            for line in set(lines)
        }
        rows = [shapes[line] for line in lines if shapes[line].number_count]
        self.are_units_usual = 2 * sum(NUMBER in row.signature for row in rows) < len(rows)
        single_count = sum(row.number_count == 1 and TEXT not in row.signature for row in rows)
        has_several_columns = _SINGLE_COLUMN_RATIO * sum(row.number_count > 1 for row in rows) > single_count
        self.min_number_count = 2 if has_several_columns else 1  # in a row of data

    def iter_rows(self, start: int, line: int, stop: int | None = None) -> Iterator[SourceRow]:
        """Yield the rows from the offset `start`, which is on `line`, up to the offset `stop`."""
        source = self.source
        for chunk in source.iter_chunks(
            start, len(source.text) if stop is None else stop, line, _WINDOW_LENGTH
        ):
            lines, rows = split_lines(source.text[chunk.start : chunk.stop], source.dialect.separator)
            first_indexes = [index for index, cells in enumerate(rows) if cells is not CONTINUATION]
            for index, next_index in pairwise([*first_indexes, len(rows)]):
                yield (
                    row := SourceRow(
                        self, start, chunk.first_line + index, lines[index:next_index], rows[index]
                    )
                )
                start = row.stop


def merge_signatures(rows: Sequence[SourceRow]) -> str:
    """Return the signature of a typical row. The first of several may be a header, and has no say."""
    signatures = [row.signature for row in (rows[1:] if len(rows) > 2 else rows)]
    width = Counter(map(len, signatures)).most_common(1)[0][0]
    codes = []
    for column in zip_longest(*(signature[:width] for signature in signatures), fillvalue=MISSING):
        number_count = column.count(NUMBER) + column.count(NUMBER_WITH_UNIT)
        codes.append(TEXT if 10 * column.count(TEXT) > number_count else NUMBER if number_count else MISSING)
    return "".join(codes)


def get_numeric_codes(row: SourceRow, pattern: str) -> str:
    """Return the codes that `row` has in the numeric columns of `pattern`."""
    return "".join(code for code, expected in zip(row.signature, pattern, strict=False) if expected == NUMBER)
