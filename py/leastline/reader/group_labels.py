"""A column of groups in which each label is written once, above its rows, as merged cells are pasted."""

from collections.abc import Sequence
from itertools import pairwise

from leastline.core.errors import quote_text
from leastline.core.sequences import forward_fill
from leastline.core.tasks import Task, map_with_progress
from leastline.table.edits import update_column
from leastline.table.table import Table

from .decision import ColumnOverrides, assume
from .parsers.numbers import format_source_cell
from .sources.cell_source import CellSource

DITTO_MARKS = frozenset(["", *'"〃″'])
type BlockLabels = Sequence[Sequence[str | None]]


def _are_written_once(labels: Sequence[str]) -> bool:
    """Return whether each label heads its rows. If one comes back, most must stand above an empty cell."""
    filled = list(filter(None, labels))
    if not labels or not labels[0] or len(filled) == len(labels):
        return False
    pairs = [(label, below) for label, below in pairwise(labels) if label]
    heads_rows = 2 * sum(not below for _, below in pairs) >= len(filled) and all(
        label != below for label, below in pairs
    )
    return len(set(filled)) == len(filled) or (len(set(filled)) > 1 and heads_rows)


def fill_group_labels(table: Table, index: int, labels: BlockLabels) -> Task[tuple[Table, BlockLabels]]:
    """Return `labels` with each repeated down its empty cells, and `table` with that assumption.

    The source decides, since a row that held a label may have been removed.
    """
    if not table.source or index >= table.source.width or all(map(DITTO_MARKS.isdisjoint, labels)):
        return table, labels
    source, overrides = CellSource.from_source(table.source), ColumnOverrides(table.source.options, index)
    chunks = table.chunks
    cells = {
        line: "" if text in DITTO_MARKS else text
        for chunk in (yield from map_with_progress(lambda chunk: source.read_chunk(chunk, [index]), chunks))
        for line, text in zip(chunk.lines, map(format_source_cell, chunk.columns[index]), strict=True)
    }
    if overrides.find("empty") or not _are_written_once(list(cells.values())):
        return table, labels
    filled = dict(zip(cells, forward_fill((text or None for text in cells.values()), ""), strict=True))
    statement = f"an empty {quote_text(table.columns[index].name)} repeats the one above it"
    column = overrides.resolve(assume(table.columns[index], statement, "empty", "Leave it empty"))
    return update_column(table, index, assumed=column.assumed), [
        list(map(filled.get, block.lines)) for block in table.blocks
    ]
