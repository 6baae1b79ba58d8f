"""The cells of one column, read from the source on demand."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from leastline.reader.decision import Certainty, ColumnOverrides, Decision
from leastline.reader.parsers.numbers import format_source_cell
from leastline.reader.sources.cell_source import CellSource
from leastline.table.column import Column
from leastline.table.source import Chunk


def select_sample_chunks(chunks: Sequence[Chunk]) -> list[Chunk]:
    return list(dict.fromkeys((chunks[0], chunks[len(chunks) // 2], chunks[-1])))


def select_evenly(cells: Sequence[str], count: int) -> list[str]:
    """Return the first `count` of `cells` and as many of the others, at even steps, formatted."""
    others = cells[: count - 1 : -(len(cells) // count or 1)]
    return list(map(format_source_cell, (*cells[:count], *reversed(others))))


class ColumnCells(NamedTuple):
    source: CellSource
    chunks: Sequence[Chunk]
    columns: Sequence[Column]
    column_index: int

    @property
    def overrides(self) -> ColumnOverrides:
        return ColumnOverrides(self.source.options, self.column_index)

    def sample(self) -> list[str]:
        """Return up to a few hundred distinct cells from all over the column, in order."""
        index = self.column_index
        chunks = (self.source.read_chunk(chunk, [index]) for chunk in select_sample_chunks(self.chunks))
        distinct = dict.fromkeys(cell for chunk in chunks for cell in chunk.columns[index])
        return list(filter(None, select_evenly(list(distinct), 150)))

    def iter_chunks(self) -> Iterator[list[str]]:
        index = self.column_index
        return (self.source.read_chunk(chunk, [index]).columns[index] for chunk in self.chunks)

    def iter_peer_cells(self) -> Iterator[tuple[Column, list[str]]]:
        """Yield samples of the other columns of the same kind, which are likely to have the same format."""
        kind = self.columns[self.column_index].kind
        peers = [i for i, column in enumerate(self.columns) if i != self.column_index and column.kind == kind]
        for chunk in select_sample_chunks(self.chunks) if peers else ():
            yield from (
                (self.columns[i], cells) for i, cells in self.source.read_chunk(chunk, peers).columns.items()
            )

    def resolve(self, decision: Decision[Column]) -> Column:
        """Resolve a decision about this column. A question gets the first lines that hold its example."""
        is_question = decision.certainty is Certainty.AMBIGUOUS
        for chunk in self.chunks if is_question else ():
            cells = self.source.read_chunk(chunk, [self.column_index])
            rows = zip(cells.lines, cells.columns[self.column_index], strict=True)
            if lines := tuple(line for line, cell in rows if decision.example in format_source_cell(cell)):
                return self.overrides.resolve(decision._replace(lines=lines[:20]))
        return self.overrides.resolve(decision)
