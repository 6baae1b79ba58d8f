"""Reparsing of a document's source with other options or on another sheet, keeping the user's edits."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from leastline.core.errors import LeastlineError
from leastline.core.tasks import Task, map_with_progress
from leastline.reader.pipeline import read_bytes, read_text
from leastline.reader.report import is_single_column, require_points
from leastline.reader.selection import load_columns, load_filter_values, update_date_origin
from leastline.reader.typed_input import parse_typed_cells
from leastline.table.block import Block, RowPosition
from leastline.table.decimal_array import DecimalArray
from leastline.table.edits import insert_empty_rows, remove_block_rows, set_cells, toggle_excluded
from leastline.table.source import ReadOptions, Source
from leastline.table.table import Table

from .axis_limits import reset_axis_limits
from .axis_transforms import load_used_columns, remap_formulas
from .column_roles import copy_selection
from .document import Document
from .grouping import drop_empty_series
from .legacy_edits import recover_edits
from .preferences import copy_preferences
from .replace_data import replace_data
from .replicate_detection import copy_series_layout
from .settings import FigureSettings, FitSettings, LessonSettings

type _Cells = dict[int, DecimalArray]  # one row's cells, by column

# A sheet that is opened for the first time takes these from the previous one, besides the preferences.
_WORKBOOK_SETTINGS = (
    FigureSettings.title,
    FitSettings.at,
    FitSettings.unknowns,
    LessonSettings.locked,
    LessonSettings.hide_best,
)


class _Corrections(NamedTuple):
    """The user's edits with their values, keyed by source line."""

    cells: dict[int, _Cells]
    added_rows: dict[int, list[tuple[_Cells, bool]]]  # the rows below a line, and whether each is excluded
    excluded: dict[int, bool]  # only for the lines that the user toggled
    removed: set[int]


def get_source_bytes(source: Source) -> bytes:
    """Return the file that reparsing needs, or no bytes if the text is enough."""
    return source.workbook or source.encoded


def _parse_source(source: Source, options: ReadOptions) -> Task[Table]:
    data = get_source_bytes(source)
    table = yield from (read_bytes(data, options) if data else read_text(source.original_text, options))
    return (yield from load_filter_values(require_points(table)))


def _get_line_shift(old: Source, new: Source) -> int | None:
    """Return a row's line number in `new` minus that in `old`; None if the rows are not the same."""
    if old.text.rstrip() == new.text.rstrip():
        return 0
    if old.has_lines and new.has_lines:
        return old.line_shift - new.line_shift
    return 0 if old.has_lines == new.has_lines and old.text.count("\n") == new.text.count("\n") else None


def _match_columns(old: Table, new: Table) -> dict[int, int]:
    """Return each source column's new index: the same if the shape is unchanged, or else by name."""
    assert old.source and new.source
    if old.source.width == new.source.width and _get_line_shift(old.source, new.source) is not None:
        return {index: index for index in range(old.source.width)}
    names = [column.name for column in new.columns[: new.source.width]]
    old_columns = enumerate(old.columns[: old.source.width])
    return {index: names.index(column.name) for index, column in old_columns if names.count(column.name) == 1}


def _append_user_columns(old: Table, new: Table, column_map: dict[int, int]) -> tuple[Table, dict[int, int]]:
    """Return `new` with the columns that were added to `old` appended, and `column_map` extended to them."""
    assert old.source
    has_row_numbers = is_single_column(old)
    added = range(old.source.width + (1 if has_row_numbers else 0), len(old.columns))
    column_map = column_map | {index: len(new.columns) + offset for offset, index in enumerate(added)}
    if has_row_numbers and is_single_column(new):
        column_map[old.source.width] = len(new.columns) - 1
    added_columns = (old.columns[index]._replace(uncertainty_of=None) for index in added)
    return new._replace(columns=(*new.columns, *added_columns)), column_map


def _collect_corrections(old: Table, column_map: Mapping[int, int]) -> Task[_Corrections]:
    corrections, previous_line = _Corrections({}, {}, {}, set()), 0
    for block_index, block in enumerate(old.blocks):
        corrections.removed.update(block.edits.removed)
        is_unedited = not (block.edits.typed or block.edits.toggled) and all(block.lines)
        for row_index, line in enumerate(() if is_unedited else block.lines):
            cells = {
                column_map[index]: values.take([row_index])
                for index, values in block.columns.items()
                if index in column_map and (not line or (line, index) in block.edits.typed)
            }
            if not line:
                corrections.added_rows.setdefault(previous_line, []).append(
                    (cells, row_index in block.excluded)
                )
            elif cells:
                corrections.cells[line] = cells
            if line in block.edits.toggled:
                corrections.excluded[line] = row_index in block.excluded
            previous_line = line or previous_line
        previous_line = block.lines[-1] if is_unedited and len(block) else previous_line
        yield block_index / len(old.blocks)
    return corrections


def _shift_corrections(corrections: _Corrections, shift: int | None) -> _Corrections:
    """Renumber the lines of `corrections`. If `shift` is None, keep only the added rows, at the top."""
    if shift is None:
        added = corrections.added_rows
        rows = [(cells, is_excluded) for line in sorted(added) for cells, is_excluded in added[line] if cells]
        return _Corrections({}, {0: rows} if rows else {}, {}, set())
    return _Corrections(
        {line + shift: cells for line, cells in corrections.cells.items()},
        {line + shift: rows for line, rows in corrections.added_rows.items()},
        {line + shift: is_excluded for line, is_excluded in corrections.excluded.items()},
        {line + shift for line in corrections.removed},
    )


def _convert_cell(old: Table, new: Table, old_index: int, new_index: int, cell: DecimalArray) -> DecimalArray:
    """Return a typed `cell` for the new column, reparsed from its text if the column's type changed."""
    old_column, new_column = old.columns[old_index], new.columns[new_index]
    if old_column.kind == new_column.kind and old_column.has_year and new_column.has_year:
        return cell
    is_time = old_column.is_time and not cell.missing_cells
    text = old_column.format_time(cell[0]) if is_time else cell.format_cell(0)
    elapsed = cell[0] - old.date_origin if is_time and old_column.kind == "date" else 0
    try:
        return parse_typed_cells([text], new_column, new.date_origin + elapsed)
    except LeastlineError:
        return DecimalArray([0], missing_cells={0: text})


def _apply_block_corrections(
    block: Block, corrections: _Corrections, insertion_lines: Sequence[int]
) -> Block:
    """Replay `corrections` on `block`. `insertion_lines` are its lines that have added rows below."""
    insertions = [
        (bisect(block.lines, line), *row) for line in insertion_lines for row in corrections.added_rows[line]
    ]
    block = insert_empty_rows(block, [row_index for row_index, _, _ in insertions]) if insertions else block
    table, added_rows, toggled_rows = Table(blocks=(block,)), iter(insertions), set()
    for row_index, line in enumerate(block.lines):
        was_excluded = row_index in block.excluded
        cells, is_excluded = corrections.cells.get(line, {}), corrections.excluded.get(line, was_excluded)
        if not line:
            _, cells, is_excluded = next(added_rows)
        table = set_cells(table, RowPosition(0, row_index), cells) if cells else table
        if is_excluded != was_excluded:
            toggled_rows.add(row_index)
    block = toggle_excluded(table.blocks[0], toggled_rows) if toggled_rows else table.blocks[0]
    removed_rows = {row_index for row_index, line in enumerate(block.lines) if line in corrections.removed}
    return remove_block_rows(block, removed_rows) if removed_rows else block


def _copy_corrections(old: Table, new: Table, column_map: Mapping[int, int]) -> Task[Table]:
    assert old.source and new.source
    corrections = yield from _collect_corrections(old, column_map)
    corrections = _shift_corrections(corrections, _get_line_shift(old.source, new.source))
    if not any(corrections):
        return new
    typed_rows = [
        *corrections.cells.values(),
        *(cells for rows in corrections.added_rows.values() for cells, _ in rows),
    ]
    # A column must be loaded before its cells are overwritten.
    new = yield from load_columns(new, sorted({index for cells in typed_rows for index in cells}))
    old_indexes = {new_index: old_index for old_index, new_index in column_map.items()}
    for cells in typed_rows:
        cells.update({i: _convert_cell(old, new, old_indexes[i], i, cell) for i, cell in cells.items()})
    first_lines = [block.chunk.first_line for block in new.blocks[1:] if block.chunk]
    insertion_lines: dict[int, list[int]] = {}  # by block index
    for line in sorted(corrections.added_rows):
        insertion_lines.setdefault(bisect(first_lines, line), []).append(line)
    blocks = yield from map_with_progress(
        lambda index: _apply_block_corrections(
            new.blocks[index], corrections, insertion_lines.get(index, ())
        ),
        range(len(new.blocks)),
    )
    return (yield from update_date_origin(new._replace(blocks=tuple(blocks))))


def _remap_settings(old: Document, new: Document, column_map: Mapping[int, int]) -> Document:
    """Update the formulas for the new columns, and clear the x limits if the type of x has changed."""
    operands = {index for formula in old.formulas.values() for index in formula.operand_columns}
    if {*operands, *old.table.selection.axes} <= column_map.keys():
        new = remap_formulas(
            old, new, {str(old_index): str(index) for old_index, index in column_map.items()}
        )
    return new if old.table.x_column.kind == new.table.x_column.kind else reset_axis_limits(new, "x")


def reparse_source(document: Document, options: ReadOptions) -> Task[Document]:
    """Parse the source with `options`, and reapply the selection, series, edits and settings."""
    old = yield from recover_edits(document.table)
    assert old.source
    new = yield from _parse_source(old.source, options)
    new, column_map = _append_user_columns(old, new, _match_columns(old, new))
    new = yield from copy_selection(old, new, column_map)
    new = yield from copy_series_layout(old, new, column_map)
    new = drop_empty_series((yield from _copy_corrections(old, new, column_map)))
    return (yield from load_used_columns(_remap_settings(document, document.replace_table(new), column_map)))


def _replace_workbook(document: Document, data: bytes) -> Document:
    table = document.table
    assert table.source
    return document.replace_table(table._replace(source=table.source._replace(workbook=data)))


def switch_sheet(document: Document, options: ReadOptions) -> Task[Document]:
    """Open `options.sheet`. Each sheet keeps its own document; only the open one holds the workbook."""
    source = document.table.source
    assert source
    sheets = {sheet.table.source.options.sheet: sheet for sheet in document.other_sheets}
    sheets[source.options.sheet] = _replace_workbook(document._replace(other_sheets=()), b"")
    if options.sheet in sheets:
        opened = copy_preferences(_replace_workbook(sheets.pop(options.sheet), source.workbook), document)
    else:
        opened = yield from replace_data(document, (yield from _parse_source(source, options)))
        opened = opened.replace_settings(
            **{option.name: document.get_setting(option.name) for option in _WORKBOOK_SETTINGS}
        )
    return opened._replace(other_sheets=tuple(sheets.values()))
