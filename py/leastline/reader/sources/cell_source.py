"""The cells of a source with their line numbers, split a chunk at a time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple

from leastline.core.errors import format_count
from leastline.core.limits import check_columns, check_rows
from leastline.reader.dialect.fixed_width import split_at_edges
from leastline.reader.dialect.tokenizer import (
    BLANK_CHARACTERS,
    CELL_PATTERNS,
    CONTINUATION,
    DELIMITERS,
    is_blank,
    is_comment,
    split_line,
    split_lines,
)
from leastline.reader.parsers.cells import NUMERIC_KINDS, classify_cell
from leastline.table.decimal_array import BLOCK_ROWS
from leastline.table.source import Chunk, Dialect, ReadOptions, SkippedLine, Source, parse_line_numbers

from .uncertainty_cells import split_uncertainty

SKIPPED_BY_USER = "it is set to be skipped"
_MAX_CHUNK_LENGTH = 200_000
_ALL_BYTES = bytes(range(256))


class ChunkCells(NamedTuple):
    lines: Sequence[int]  # of the rows
    columns: dict[int, list[str]]
    skipped: tuple[SkippedLine, ...] = ()


class CellSource(NamedTuple):
    """Delimited text as it came, or the cells of any other source in the dialect `cells`."""

    text: str  # every line ends in a newline
    dialect: Dialect
    options: ReadOptions = ReadOptions()
    has_lines: bool = True  # False if the rows were not lines of the input
    hidden_lines: frozenset[int] = frozenset()
    hidden_columns: frozenset[int] = frozenset()

    @classmethod
    def from_rows(cls, rows: Sequence[Sequence[str]], options: ReadOptions) -> CellSource:
        """Return a source for `rows`, which were not lines. No cell may hold a tab or a newline."""
        check_rows(len(rows) - 1)
        check_columns(max(map(len, rows)))
        return cls("\n".join(map("\t".join, rows)) + "\n", Dialect("cells"), options, has_lines=False)

    @classmethod
    def from_source(cls, source: Source) -> CellSource:
        return cls(source.text, source.dialect, source.options, source.has_lines)

    @property
    def column_origins(self) -> list[tuple[int, int]]:
        """For each column, the index of its cell and the part of it: value (0) or uncertainty (1)."""
        split_cells = self.dialect.uncertainty_cells
        return [
            (cell, part) for cell in range(self.dialect.width) for part in range(1 + (cell in split_cells))
        ]

    def iter_chunks(
        self, start: int, stop: int, first_line: int, length: int | None = None
    ) -> Iterator[Chunk]:
        """Yield runs of whole rows, of about `length` characters or else about one block."""
        text = self.text
        if length is None:
            sample = text[start : min(start + 20_000, stop)]
            length = min(_MAX_CHUNK_LENGTH, BLOCK_ROWS * len(sample) // max(sample.count("\n"), 1))
        while start < stop:
            end = text.index("\n", min(start + length, stop - 1)) + 1
            # An odd number of quotes means that a quoted cell continues on the next line.
            if (
                text.count('"', start, end) % 2
                and (quote := text.find('"', end, min(end + 10_000, stop))) >= 0
            ):
                end = text.index("\n", quote) + 1
            yield Chunk(start, end, first_line)
            start, first_line = end, first_line + text.count("\n", start, end)

    def read_chunk(self, chunk: Chunk, column_indexes: Iterable[int]) -> ChunkCells:
        """Return the cells of the table's columns, among which a cell such as 2.5 ± 0.1 is two."""
        split_cells = self.dialect.uncertainty_cells
        origins = self.column_origins
        selected = {index: origins[index] for index in column_indexes}
        cells = self._split_chunk(chunk, {cell for cell, _ in selected.values()})
        columns = {
            index: [split_uncertainty(text)[part] for text in cells.columns[cell]]
            if cell in split_cells
            else cells.columns[cell]
            for index, (cell, part) in selected.items()
        }
        return cells._replace(columns=columns)

    def _split_chunk(self, chunk: Chunk, cell_indexes: set[int]) -> ChunkCells:
        text, dialect = self.text[chunk.start : chunk.stop], self.dialect
        line_numbers = range(chunk.first_line, chunk.first_line + text.count("\n"))
        skipped_lines = {line for line in parse_line_numbers(self.options.skip_lines) if line in line_numbers}
        if not skipped_lines and _is_rectangular(text, dialect):
            delimiter = DELIMITERS[dialect.separator]
            cells = text[:-1].replace("\n", delimiter).split(delimiter)
            return ChunkCells(line_numbers, {index: cells[index :: dialect.width] for index in cell_indexes})

        lines, rows = split_lines(text, dialect.separator)
        irregular = {index for index, row in enumerate(rows) if len(row) != dialect.width}
        irregular.update(
            _find_special_lines(text, dialect), (line - chunk.first_line for line in skipped_lines)
        )
        kept_lines, skipped = parse_line_numbers(self.options.keep_lines), []
        for index in sorted(irregular):
            line, line_number = lines[index], line_numbers[index]
            is_kept, reason = line_number in kept_lines, ""
            if line_number in skipped_lines:
                reason = SKIPPED_BY_USER
            elif rows[index] is CONTINUATION:
                has_row_shape = len(split_line(line, dialect.separator)) == dialect.width and re.search(
                    r"\d", line
                )
                reason = "it lies between quotes, as part of a cell above" if has_row_shape else ""
            elif is_blank(line) or not rows[index]:
                # In a single column, a blank line is an empty cell, which keeps the row numbers right.
                rows[index] = [""] * dialect.width if dialect.filled == 1 else []
            elif is_comment(line, dialect) and not is_kept:
                skipped.append(SkippedLine(line_number, "a comment", is_row=False))
                rows[index] = []
            else:
                cells = (
                    split_line(line.lstrip(dialect.comments), dialect.separator) if is_kept else rows[index]
                )
                rows[index], is_valid = _fit_to_width(line, cells, dialect)
                if not (is_valid or is_kept):
                    reason = f"it has {format_count(len(cells), 'cell')} where the table has {dialect.filled}"
            if reason:
                skipped.append(SkippedLine(line_number, reason))
                rows[index] = []
        kept_numbers: Sequence[int] = line_numbers
        if not all(rows):
            kept_numbers = [number for number, row in zip(line_numbers, rows, strict=True) if row]
            rows = list(filter(None, rows))
        columns = {index: list(map(itemgetter(index), rows)) for index in cell_indexes}
        return ChunkCells(kept_numbers, columns, tuple(skipped))


def _find_special_lines(text: str, dialect: Dialect) -> Iterator[int]:
    """Yield the index of each line that may be blank, a comment, or aligned around an empty cell."""
    comment = f"|[{re.escape(dialect.comments)}]" if dialect.comments else ""
    # A word can make up the number of cells in an aligned row that lacks one.
    word = r"|\n(?=.*[^\W\deE])" if dialect.edges else ""
    index, position = 0, 0
    for match in re.finditer(rf"\n(?![-\d])[{BLANK_CHARACTERS}]*+(?=\n{comment}){word}", "\n" + text):
        index, position = index + text.count("\n", position, match.start()), match.start()
        yield index


def _is_rectangular(text: str, dialect: Dialect) -> bool:
    """Return whether every line is a row with the same delimiters and no quotes, so one split serves all."""
    if dialect.separator not in DELIMITERS or '"' in text:
        return False
    blank_row = DELIMITERS[dialect.separator] * (dialect.width - 1) + "\n"
    pattern = blank_row.encode()
    skeleton = text.encode(errors="replace").translate(None, b"0123456789.-e\x01")
    if skeleton == pattern * (len(skeleton) // len(pattern)):  # plain numbers, and so no comments
        return not (text.startswith(blank_row) or "\n" + blank_row in text)
    skeleton = skeleton.translate(
        None, _ALL_BYTES.translate(None, pattern + DELIMITERS[dialect.separator].encode())
    )
    is_regular = skeleton == pattern * (len(skeleton) // len(pattern))
    return is_regular and next(_find_special_lines(text, dialect), None) is None


def _fit_to_width(line: str, cells: list[str], dialect: Dialect) -> tuple[list[str], bool]:
    """Return at least `dialect.width` cells, and whether it is certain which column each belongs to."""
    if dialect.edges:
        return split_at_edges(line, dialect), True
    padded = cells + [""] * (dialect.width - len(cells))
    if dialect.separator not in CELL_PATTERNS:
        # In 1,1,250 among rows of two cells, the last comma may be part of a number.
        extra_cell = "".join(cells[dialect.filled : dialect.filled + 1]) if len(cells) > dialect.width else ""
        return padded, dialect.separator != "comma" or not re.fullmatch(r"\d[\d.]*\s*", extra_cell)
    label_length = len(cells) - dialect.width + 1  # in words, as in “Iron nail”
    if 1 < label_length < len(cells) and set(map(classify_cell, cells[:label_length])) == {"text"}:
        return [" ".join(cells[:label_length]), *cells[label_length:]], True
    has_extra_number = classify_cell("".join(cells[dialect.width : dialect.width + 1])) in NUMERIC_KINDS
    return padded, len(cells) >= dialect.filled and not has_extra_number
