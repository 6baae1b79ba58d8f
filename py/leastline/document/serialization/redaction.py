"""Reduction of a document to what a link or a saved file may disclose: the points of the visible series."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from leastline.core.tasks import Task, map_with_progress
from leastline.document.document import Document
from leastline.table.block import Block
from leastline.table.column import Column
from leastline.table.table import ColumnSelection, RowGroup, Series, Table


def _redact_column(document: Document, index: int, column_map: Mapping[int, int]) -> Column:
    column = document.table.columns[index]
    if index == document.table.code_column:
        return Column(column.name, "text", codes_of=column_map[index])
    if column.excludes_in is not None:
        return Column("", "text", excludes_in=column_map[column.excludes_in])
    # Only an operand's errors need the link: an axis's errors are named by the series.
    owners = (column_map[operand] for operand, errors in document.operand_columns.items() if errors == index)
    return column._replace(
        kind=column.kind if column.is_time else "number", uncertainty_of=next(owners, None)
    )


def _redact_current_series(document: Document, column_map: Mapping[int, int]) -> Series:
    series, roles = (
        document.table.current_series,
        {role: column_map[i] for role, i in document.role_columns.items()},
    )
    replicates = tuple(column_map[index] for index in series.selection.replicates)
    group = series.group and RowGroup(column_map[series.group.code_column], series.group.code)
    return series._replace(selection=ColumnSelection(replicates=replicates).assign_roles(roles), group=group)


def _redact_block(block: Block, tables: Sequence[Table], column_map: Mapping[int, int]) -> Block:
    """Keep the columns in `column_map`, and the rows that are complete in any of `tables`."""
    row_lists = [table.get_complete_rows(block, y) for table in tables for y in table.selection.ys]
    rows = sorted(set().union(*row_lists)) if len(row_lists) > 1 else row_lists[0]
    columns = {new: block.get_column(old).clear_missing_texts() for old, new in column_map.items()}
    redacted = Block(columns, [0] * len(block), block.excluded)
    return redacted.take(rows) if len(rows) < len(block) else redacted


def redact_document(document: Document) -> Task[Document]:
    """Remove hidden series, unused columns, incomplete and filtered rows, other sheets and the source."""
    table, series_documents = document.table, document.split_series()
    used = [index for series in series_documents for index in series.columns_in_use]
    internal = [
        index for index in (table.code_column, *map(table.find_exclusion_column, used)) if index is not None
    ]
    column_map = {old: new for new, old in enumerate(dict.fromkeys(used + internal))}
    tables = [series.table for series in series_documents]
    blocks = yield from map_with_progress(
        lambda block: _redact_block(block, tables, column_map), table.blocks
    )
    table = Table(
        tuple(_redact_column(document, index, column_map) for index in column_map),
        tuple(filter(len, blocks)),
        series=tuple(_redact_current_series(series, column_map) for series in series_documents),
        current=list(table.visible_series).index(table.current),
        date_origin=table.date_origin if table.x_column.kind == "date" else Fraction(0),
    )
    document = document.replace_settings(weighting="none") if document.is_weighting_inactive else document
    return document._replace(table=table, other_sheets=())
