"""Recovery of the edit records that version 1 did not store, by comparing its rows with the source text."""

from leastline.core.tasks import Task, map_with_progress
from leastline.reader.conversion import parse_blocks
from leastline.reader.sources.cell_source import CellSource
from leastline.table.block import Block
from leastline.table.table import Table


def _record_differences(block: Block, original: Block) -> Block:
    """Return `block` with each cell and row in which it differs from `original` recorded as an edit."""
    original_rows = {line: row_index for row_index, line in enumerate(original.lines)}
    columns = ((index, block.get_column(index), values) for index, values in original.columns.items())
    typed = {
        (line, index)
        for index, values, original_values in columns
        for row, line in enumerate(block.lines)
        if (original_row := original_rows.get(line)) is not None
        if values[row] != original_values[original_row]
        or (row in values.missing_cells) != (original_row in original_values.missing_cells)
    }
    removed = original_rows.keys() - set(block.lines)
    edits = block.edits._replace(typed=block.edits.typed | typed, removed=block.edits.removed | removed)
    return block.replace(edits=edits)


def recover_edits(table: Table) -> Task[Table]:
    source_blocks = {block.chunk: block for block in table.blocks if block.chunk}
    if not (table.source and table.source.edits_unrecorded and source_blocks):
        return table
    loaded = next(iter(source_blocks.values())).columns
    columns = {index: table.columns[index] for index in loaded if index < table.source.width}
    parsed = yield from parse_blocks(CellSource.from_source(table.source), list(source_blocks), columns)
    originals = {block.chunk: block for block in parsed}
    blocks = yield from map_with_progress(
        lambda block: _record_differences(block, originals[block.chunk]) if block.chunk else block,
        table.blocks,
    )
    return table._replace(blocks=tuple(blocks), source=table.source._replace(edits_unrecorded=False))
