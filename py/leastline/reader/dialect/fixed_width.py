"""Columns that are aligned with spaces, where an empty cell leaves only a gap."""

import re
from bisect import bisect
from collections.abc import Sequence
from itertools import pairwise

from leastline.reader.parsers.cells import classify_cell
from leastline.table.source import Dialect

from .tokenizer import CELL_PATTERNS

_SPACE_IN_LABEL = re.compile(r"(?<=[^\W\d]) [^\W\d]")


def find_column_edges(lines: Sequence[str], separator: str, max_columns: int) -> tuple[int, ...]:
    """Return the positions where the columns of `lines` meet, or nothing unless they are aligned."""
    if any("\t" in line for line in lines) or not any("  " in line for line in lines):
        return ()
    cells = (match for line in lines for match in re.finditer(CELL_PATTERNS[separator], line))
    columns: list[list[re.Match[str]]] = []
    stop = -1
    for cell in sorted(cells, key=re.Match.start):
        if cell.start() > stop:
            columns.append([])
        columns[-1].append(cell)
        stop = max(stop, cell.end() + bool(_SPACE_IN_LABEL.match(cell.string, cell.end())))
    has_text = [any(classify_cell(cell[0]) == "text" for cell in column) for column in columns]
    # Only a label has several words. Two numbers of one line in a column show that it is not aligned.
    has_overlap = any(
        not is_text and len({id(cell.string) for cell in column}) < len(column)
        for column, is_text in zip(columns, has_text, strict=True)
    )
    if has_overlap or not 1 < len(columns) <= max_columns:
        return ()
    # Words overflow to the right of their column, and numbers to the left of theirs.
    return tuple(
        right[0].start() - 1 if is_text else (max(map(re.Match.end, left)) + right[0].start()) // 2
        for (left, right), is_text in zip(pairwise(columns), has_text, strict=False)
    )


def split_at_edges(line: str, dialect: Dialect) -> list[str]:
    """Return the cells of `line`, with each word in the column that holds its centre."""
    cells = [""] * (len(dialect.edges) + 1)
    for word in re.finditer(CELL_PATTERNS[dialect.separator], line):
        index = bisect(dialect.edges, (word.start() + word.end() - 1) / 2)
        # Two spaces keep two numbers from being read as digit groups of one.
        cells[index] += ("  " if cells[index] else "") + word[0]
    return cells
