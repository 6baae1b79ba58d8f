"""Actions that create, select, hide and filter series."""

from collections.abc import Sequence

from leastline.core.tasks import Task
from leastline.document import column_roles, empty_x, grouping, replicate_detection, series
from leastline.document.axis_transforms import load_used_columns
from leastline.document.document import Document
from leastline.document.error_bars import select_linked_errors
from leastline.document.reparse import reparse_source
from leastline.table.block import RowPosition
from leastline.table.edits import update_column
from leastline.table.table import RowFilter
from page.markup import parse_column_value

from .settings_actions import load_source_bundle, update_columns
from .store import State


def show_series(state: State, value: str) -> None:
    select_series_point(state, int(value), None)


def select_series_point(state: State, series_index: int, row: RowPosition | None) -> None:
    """Make the series `series_index` visible and current. If it was not current, select `row` in it."""

    def update_document(document: Document) -> Task[Document]:
        table = document.table
        if series_index >= len(table.series) or not table.has_named_series:
            return document
        state.selected_row = row if series_index != table.current else state.selected_row
        table = series.set_series_hidden(table, series_index, False).select_series(series_index)
        return (yield from load_used_columns(document.replace_table(table)))

    state.update_document(update_document)


def toggle_hidden(state: State, value: str) -> None:
    def update_document(document: Document) -> Task[Document]:
        table, series_index = document.table, int(value)
        if series_index < len(table.series) and table.has_named_series:
            state.selected_row = None
            table = series.set_series_hidden(table, series_index, not table.series[series_index].hidden)
        return load_used_columns(document.replace_table(table))

    state.update_document(update_document)


def add_series(state: State) -> None:
    def update_document(document: Document) -> Task[Document]:
        table = yield from series.add_series(document.table)
        state.selected_row = None
        return document.replace_table(table).replace_settings(locked=False)

    update_columns(state, update_document)


def rename_series(state: State, name: str) -> None:
    state.update_document(
        lambda document: document.replace_table(series.rename_current_series(document.table, name))
    )


def set_row_filter(state: State, value: str) -> None:
    """Filter the rows if `value` is "COLUMN_INDEX CELL_TEXT", or group them if it is "COLUMN_INDEX"."""
    index_text, is_filter, filter_value = value.partition(" ")
    column_index = parse_column_value(index_text)

    def update_document(document: Document) -> Task[Document]:
        table, row_filter = document.table, document.table.row_filter
        filters_group_column = is_filter and column_index == grouping.get_grouping_column(table)
        if table.current_series.group and (column_index is None or filters_group_column):
            table = grouping.reset_series(table)
        if is_filter or (row_filter and row_filter.column == column_index):
            row_filter = (
                RowFilter(column_index, filter_value) if is_filter and column_index is not None else None
            )
        document = yield from column_roles.set_row_filter(document.replace_table(table), row_filter)
        if column_index is None:
            return document
        use_column = column_roles.move_axes_off_column if is_filter else column_roles.set_grouping_column
        return (yield from use_column(document, column_index))

    update_columns(state, update_document)


def select_y_columns(state: State, y_indices: Sequence[int], as_replicates: bool) -> None:
    def update_document(document: Document) -> Task[Document]:
        table = document.table
        column_groups = (
            [[table.selection.x, *y_indices]]
            if as_replicates
            else replicate_detection.partition_into_series(table, y_indices)
        )
        return (
            yield from select_linked_errors((yield from column_roles.set_y_columns(document, column_groups)))
        )

    update_columns(state, update_document)


def override_assumption(state: State, option_name: str, value: str) -> None:
    """Reverse an assumption about series, replicates, groups or empty x. Columns in `value` count from 1."""

    def fill_x_down(document: Document) -> Task[Document]:
        return document.replace_table((yield from empty_x.forward_fill_x(document.table)))

    def restore_empty_x(document: Document) -> Task[Document]:
        table = update_column(document.table, document.table.selection.x, is_filled_down=False)
        assert table.source is not None
        yield from load_source_bundle(state, table.source)
        return (yield from reparse_source(document.replace_table(table), table.source.options))

    if option_name == "y":
        update_columns(state, lambda document: column_roles.assign_role(document, "y", int(value) - 1))
    elif option_name == "group":
        update_columns(state, lambda document: column_roles.set_grouping_column(document, int(value) - 1))
    elif option_name == "series":
        y_indices = [int(column_number) - 1 for column_number in value.split(",")]
        update_columns(
            state,
            lambda document: column_roles.set_y_columns(
                document, replicate_detection.partition_into_series(document.table, y_indices)
            ),
        )
    else:
        update_columns(state, fill_x_down if value == "repeat" else restore_empty_x)
