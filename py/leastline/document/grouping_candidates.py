"""Detection of the columns by which rows could be grouped into series."""

from functools import lru_cache

from leastline.core.limits import MAX_SERIES
from leastline.reader.sources.cell_source import CellSource
from leastline.table.source import Chunk, Dialect
from leastline.table.table import Table

_SAMPLE_LENGTH = 24_000  # characters, over all sampled blocks
_SAMPLED_BLOCK_COUNT = 8
_MIN_MEAN_GROUP_SIZE = 3
_MAX_SAMPLED_COLUMNS = 20


@lru_cache(maxsize=2)
def _find_low_cardinality_columns(sample: str, dialect: Dialect, columns: tuple[int, ...]) -> list[int]:
    cells = CellSource(sample, dialect).read_chunk(Chunk(0, len(sample), 1), columns).columns
    values = {column: list(filter(None, map(str.strip, texts))) for column, texts in cells.items()}
    return [
        column
        for column, texts in values.items()
        if 1 < len(set(texts)) <= min(MAX_SERIES, len(texts) / _MIN_MEAN_GROUP_SIZE)
    ]


def list_quantity_columns(table: Table) -> list[int]:
    """Return the columns that could be x or y."""
    return [
        i for i, column in enumerate(table.columns) if column.is_numeric and column.uncertainty_of is None
    ]


def find_repeating_columns(table: Table, columns: tuple[int, ...]) -> list[int]:
    """Return those of the source's `columns` that repeat a few distinct values in a sample of the rows."""
    if not (table.source and columns):
        return []
    chunks = table.chunks
    chunks, text = chunks[:: len(chunks) // _SAMPLED_BLOCK_COUNT + 1], table.source.text
    stops = (
        text.find("\n", chunk.start + _SAMPLE_LENGTH // len(chunks), chunk.stop) + 1 or chunk.stop
        for chunk in chunks
    )
    sample = "".join(text[chunk.start : stop] for chunk, stop in zip(chunks, stops, strict=True))
    return _find_low_cardinality_columns(sample, table.source.dialect, columns[:_MAX_SAMPLED_COLUMNS])


def find_grouping_candidates(table: Table) -> list[int]:
    """Return the categorical columns, and the numeric ones that repeat a few distinct values."""
    source = table.source
    if not source or source.width < 3:
        return []
    columns, quantities = table.columns[: source.width], list_quantity_columns(table)
    numeric = tuple(i for i in quantities if i < source.width and columns[i].kind == "number")
    repeating = find_repeating_columns(table, numeric)
    plotted = {index for series in table.series for index in (series.selection.x, *series.selection.ys)}
    if len(plotted) == 2 and len(quantities) > 2:
        plotted.clear()  # the axes can move to other columns
    return [i for i, column in enumerate(columns) if (column.groups or i in repeating) and i not in plotted]
