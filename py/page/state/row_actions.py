"""Actions on points and on the selected rows."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from leastline.core.errors import format_count
from leastline.core.tasks import Task
from leastline.document import point_edits
from leastline.document.document import Document
from leastline.table.block import RowPosition
from leastline.table.edits import get_last_row, insert_row, remove_rows, set_excluded
from leastline.table.table import Table
from leastline.views.spreadsheet import escape_spreadsheet_text, has_decimal_comma

from .store import State


def format_row_key(row: RowPosition) -> str:
    """Return `row` as text for an HTML attribute."""
    return " ".join(str(index) for index in row if index is not None)


def parse_row_key(row_key: str) -> RowPosition:
    return RowPosition(*map(int, row_key.split()))


def iter_selected_rows(state: State) -> Iterator[RowPosition]:
    """Return the selected rows in table order."""
    if not (indices := state.selected_indices):
        return iter([state.selected_row] if state.selected_row else [])
    indexed_rows = zip(
        range(min(indices), max(indices) + 1), state.table.iter_rows(min(indices)), strict=False
    )
    return (row for row_index, row in indexed_rows if row_index in indices)


def extend_selection(state: State, row_index: int) -> None:
    """Select every row from the selected row to `row_index`."""
    row_index = max(0, min(row_index, state.table.listed_count - 1))
    if anchor := state.selected_row or state.table.get_row(row_index):
        first_index, last_index = sorted((state.table.get_position(anchor), row_index))
        state.select_row(anchor, frozenset(range(first_index, last_index + 1)))


def toggle_in_selection(state: State, row_index: int) -> None:
    table = state.table
    if row_index < table.listed_count:
        indices = state.selected_indices or frozenset(map(table.get_position, iter_selected_rows(state)))
        indices ^= {row_index}
        anchor = table.get_row(row_index if row_index in indices else min(indices)) if indices else None
        state.select_row(anchor, indices)


def _enqueue_table_update(
    state: State, update: Task[Table], announcement: str, selected_row: RowPosition | None
) -> None:
    def apply_update() -> Task[None]:
        document = state.document.replace_table((yield from update))
        state.announcement, state.selected_row = announcement, selected_row
        state.commit(document)

    state.enqueue(apply_update(), "Working…")


def _prepare_table_update(state: State) -> bool:
    """Finish the queued short changes, and return whether an update can start from the current table."""
    while state.queue.changes and not state.queue.changes[0].label:
        state.queue.step(state.queue.changes[0])
    return state.check_editable()


def add_point(state: State, x: Fraction, y: Fraction) -> None:
    def update_document(document: Document) -> Document:
        document = point_edits.add_point(document, x, y)
        state.selected_row, state.announcement = get_last_row(document.table), "Added."
        return document

    if state.check_editable():
        state.update_document(update_document)


def move_point(
    state: State, row: RowPosition, x: Fraction | None, y: Fraction | None, gesture: object
) -> None:
    """Move the point of `row`. A coordinate that is None stays unchanged."""
    if state.check_editable():
        state.selected_row, state.selected_indices = row, frozenset()
        new_x = None if state.table.shares_x else x  # changing a shared x would move other points
        state.update_document(
            lambda document: point_edits.move_point(document, row, new_x, y), gesture=gesture
        )


def _delete_rows(table: Table, rows: Iterator[RowPosition]) -> Task[Table]:
    """Return `table` without `rows`, with dates counted from the earliest remaining one."""
    from leastline.reader.selection import update_date_origin

    table = yield from remove_rows(table, rows)
    return (yield from update_date_origin(table)) if table.row_count else table


def describe_selection(state: State) -> str:
    """Return the number of selected rows if there are several, and otherwise the point's coordinates."""
    if state.selected_indices:
        return format_count(len(state.selected_indices), "row")
    return state.table.format_coordinates(state.selected_row) if state.selected_row else ""


def remove_selected(state: State) -> None:
    if _prepare_table_update(state) and state.selected_row:
        update = _delete_rows(state.table, iter_selected_rows(state))
        _enqueue_table_update(state, update, f"Removed {describe_selection(state)}.", None)


def remove_row(state: State, row: RowPosition) -> None:
    state.selected_row, state.selected_indices = row, frozenset()
    remove_selected(state)


def has_included_selection(state: State) -> bool:
    """Return whether any selected row is included in the fit."""
    return not all(map(state.table.is_excluded, iter_selected_rows(state)))


def toggle_selection_excluded(state: State) -> None:
    """Exclude the selected rows, or include them if all are excluded."""
    if _prepare_table_update(state) and state.selected_row:
        update = set_excluded(state.table, iter_selected_rows(state), has_included_selection(state))
        _enqueue_table_update(state, update, "", state.selected_row)


def toggle_excluded(state: State, row: RowPosition) -> None:
    if _prepare_table_update(state):
        update = set_excluded(state.table, [row], not state.table.is_excluded(row))
        _enqueue_table_update(state, update, "", state.selected_row)


def exclude_flagged(state: State, row_key: str) -> None:
    """Exclude the row `row_key` if it is still flagged. The displayed list may be stale after a change."""
    if (row := parse_row_key(row_key)) in state.flagged_rows:
        toggle_excluded(state, row)


def _exclude_rows(table: Table, rows: Sequence[RowPosition]) -> Task[Table]:
    for replicate in {row.reading_column for row in rows}:
        table = yield from set_excluded(table, (row for row in rows if row.reading_column == replicate), True)
    return table


def exclude_invalid_rows(state: State) -> None:
    """Exclude the rows whose values prevent the fit."""
    if _prepare_table_update(state) and (rows := state.analysis.blocking_rows):
        announcement = f"Excluded {format_count(len(rows), 'point')}."
        _enqueue_table_update(state, _exclude_rows(state.table, rows), announcement, None)


def insert_above(state: State) -> None:
    if _prepare_table_update(state) and (row := next(iter_selected_rows(state), None)):
        state.selected_row, state.announcement = (
            row._replace(reading_column=None),
            "Inserted a row.",
        )
        state.update_document(lambda document: document.replace_table(insert_row(document.table, row)))


def format_selection(state: State) -> str:
    """Return the selected rows as tab-separated text for a spreadsheet."""
    table, column_indices = state.table, state.document.columns_in_use
    uses_decimal_comma = has_decimal_comma(state.document)

    def format_cell(row: RowPosition, column_index: int) -> str:
        block = table.blocks[row.block_index]
        text = table.format_cell(block, row.row_index, column_index)
        if text and row.row_index in block.get_column(column_index).missing_cells:
            return escape_spreadsheet_text(text)
        return text.replace(".", ",") if uses_decimal_comma else text

    return "".join(
        "\t".join(format_cell(row, column_index) for column_index in column_indices) + "\n"
        for row in iter_selected_rows(state)
    )
