"""Convert columns from the source's cells to numbers, each in one format.

A column is parsed once, in the format that its sample suggests, while evidence is collected. Only if
the rest of it contradicts that format is it parsed again.
"""

from collections.abc import Mapping, Sequence
from functools import partial

from leastline.core.tasks import Task, map_with_progress
from leastline.table.block import Block
from leastline.table.column import Column
from leastline.table.decimal_array import DecimalArray
from leastline.table.source import Chunk

from .inference.column_cells import ColumnCells
from .inference.column_type import infer_column_type
from .inference.column_unit import decide_unit
from .inference.date_format import decide_date_order, detect_time_zones
from .inference.decimal_separator import decide_decimal_separator
from .inference.duration_format import decide_duration_format
from .inference.rollover import unroll_cycles
from .inference.sentinels import (
    decide_sentinels,
    find_declared_sentinels,
    mask_sentinels,
)
from .parsers.cells import parse_cells
from .parsers.numbers import DecimalEvidence
from .parsers.time_fields import join_time_fields
from .sources.cell_source import CellSource

_MAX_REMARK_LENGTH = 50_000  # characters on each side of the table that may declare a sentinel
_MAX_UNPARSED_CELLS = 300


def _join_time(column: Column, cells: Mapping[int, Sequence[str]]) -> list[str]:
    """Return one cell for each row of a time that is split over `column.parts`."""
    fields = {field: list(map(str.strip, cells[index])) for index, field in column.parts}
    return [
        join_time_fields(dict(zip(fields, row, strict=True)), column.kind == "date")
        for row in zip(*fields.values(), strict=True)
    ]


def parse_blocks(
    source: CellSource,
    chunks: Sequence[Chunk],
    columns: Mapping[int, Column],
    evidence: Mapping[int, DecimalEvidence] | None = None,
) -> Task[list[Block]]:
    """Return a block for each chunk, with `columns` parsed in the formats that they have."""
    indexes = [*columns, *(index for column in columns.values() for index, _ in column.parts)]

    def parse_chunk(chunk: Chunk) -> Block:
        cells, arrays = source.read_chunk(chunk, indexes), {}
        for index, column in columns.items():
            texts = _join_time(column, cells.columns) if column.parts else cells.columns[index]
            arrays[index] = parse_cells(texts, column, cells.lines, evidence[index] if evidence else None)
        return Block(arrays, cells.lines, chunk=chunk, skipped=cells.skipped)

    return map_with_progress(parse_chunk, chunks)


def _settle_format(cells: ColumnCells, column: Column) -> Task[Column]:
    """Return `column` with what a larger sample shows about its format, before it is parsed."""
    if column.parts and column.parts[0][1] != "date":
        return column
    sample = cells.sample() if column.is_time or column.spelling else []
    if (column.spelling or column.order) and not column.parts:
        inferred = cells.resolve(infer_column_type(column.name, sample, cells.overrides))
        if (inferred.kind, inferred.spelling) != (column.kind, column.spelling):
            column = inferred._replace(uncertainty_of=column.uncertainty_of)
    if column.kind == "duration":
        return cells.resolve(decide_duration_format(column, sample, cells.overrides))
    if column.kind == "date":
        return detect_time_zones(cells.resolve((yield from decide_date_order(cells, column, sample))), sample)
    decimal = cells.overrides.find("point", "comma") or column.decimal or cells.source.options.decimal
    return column._replace(decimal=decimal or "point")


def _infer_unit(cells: ColumnCells, column: Column, arrays: Sequence[DecimalArray]) -> Column:
    """Return `column` with the unit that its sample and the cells that `arrays` lack show."""
    texts = (text for numbers in arrays for text in numbers.missing_cells.values())
    unparsed = list(dict.fromkeys(text for text in texts if any(map(str.isdigit, text[:2]))))
    if column.spelling or not (column.unit or unparsed):
        return column
    sample = [*cells.sample(), *unparsed[:_MAX_UNPARSED_CELLS]]
    return cells.resolve(decide_unit(column, sample, cells.overrides))


def convert_columns(
    source: CellSource, chunks: Sequence[Chunk], columns: Sequence[Column], indexes: Sequence[int]
) -> Task[tuple[tuple[Column, ...], list[Block]]]:
    """Return `columns` with the formats at `indexes` settled, and a block of those columns per chunk."""
    cells = {index: ColumnCells(source, chunks, columns, index) for index in indexes}
    settled: dict[int, Column] = {}
    for index in indexes:
        settled[index] = yield from _settle_format(cells[index], columns[index])
    evidence = {index: DecimalEvidence() for index in indexes}
    blocks = yield from parse_blocks(source, chunks, settled, evidence)
    start, stop = chunks[0].start, chunks[-1].stop
    declared = find_declared_sentinels(
        source.text[max(start - _MAX_REMARK_LENGTH, 0) : start]
        + source.text[stop : stop + _MAX_REMARK_LENGTH]
    )
    arrays = {index: [block.columns[index] for block in blocks] for index in indexes}

    def parse_again(index: int, column: Column) -> Task[None]:
        arrays[index] = [
            block.columns[index]
            for block in (yield from parse_blocks(source, chunks, {index: column}, evidence))
        ]

    for index, parsed in settled.items():
        column, overrides = parsed, cells[index].overrides
        if not column.is_time:
            column = _infer_unit(cells[index], column, arrays[index])
            if (column.unit, column.spelling) != (parsed.unit, parsed.spelling):
                yield from parse_again(index, column)
            column = cells[index].resolve(decide_decimal_separator(cells[index], column, evidence[index]))
            if column.decimal != parsed.decimal and evidence[index].ambiguous_cell:
                yield from parse_again(index, column)
            column = cells[index].resolve(
                (yield from decide_sentinels(column, arrays[index], declared, overrides))
            )
        if column.missing:
            arrays[index] = yield from map_with_progress(
                partial(mask_sentinels, sentinels=set(map(float, column.missing))), arrays[index]
            )
        settled[index], arrays[index] = yield from unroll_cycles(cells[index], column, arrays[index])
    blocks = [
        block.replace(columns={index: arrays[index][position] for index in indexes})
        for position, block in enumerate(blocks)
    ]
    return tuple(settled.get(index, column) for index, column in enumerate(columns)), blocks
