"""The import preview's corrections: the status of a line, and the type and the role of a column."""

from collections.abc import Callable

from leastline.core.errors import LeastlineError, quote_text
from leastline.core.tasks import Task
from leastline.document.document import Document
from leastline.reader.decision import ColumnOverrides
from leastline.table.source import ReadOptions, Source, parse_line_numbers
from leastline.table.table import Table
from leastline.views.source_grid import COLUMN_TYPES, get_column_roles, get_column_type, list_source_lines
from page.markup import NO_COLUMN

from . import axis_actions, series_actions, settings_actions
from .prompts import OptionOverrides, update_with_prompts
from .store import State

ADDITIONAL_Y, UNUSED = "additional_y", "unused"


def _reparse(
    state: State, get_overrides: Callable[[Source], OptionOverrides], validate: Callable[[Table], None]
) -> None:
    """Queue a new reading. Its options extend those of the changes that are queued before it."""

    def update_document(document: Document, answers: OptionOverrides) -> Task[Document]:
        if source := document.table.source:
            document = yield from settings_actions.apply_overrides(
                state, document, {**get_overrides(source), **answers}
            )
            validate(document.table)
        return document

    update_with_prompts(state, update_document, {})


def _get_line_overrides(options: ReadOptions, line: int, status: str) -> OptionOverrides:
    kept, skipped = parse_line_numbers(options.keep_lines), parse_line_numbers(options.skip_lines)
    if status == "skipped":
        return {"skip_lines": sorted(skipped | {line})}
    if status == "header":
        return {"header": line, "keep_lines": sorted(kept - {line}), "skip_lines": sorted(skipped - {line})}
    return {"keep_lines": sorted(kept | {line}), "skip_lines": sorted(skipped - {line})}


def set_line_status(state: State, status: str, line_text: str) -> None:
    """Read the line `line_text` as "header" or "data", or have it "skipped"."""
    line = int(line_text)

    def validate(table: Table) -> None:
        for source_line in list_source_lines(table, range(line, line + 1)):
            if status == "data" and source_line.status == "skipped":
                raise LeastlineError(f"Line {line:,} cannot be data: {source_line.reason}.")

    _reparse(state, lambda source: _get_line_overrides(source.options, line, status), validate)


def set_column_type(state: State, index_text: str, column_type: str) -> None:
    """Read the column `index_text` as `column_type`, a key of `COLUMN_TYPES`."""
    index = int(index_text)

    def validate(table: Table) -> None:
        if get_column_type(column := table.columns[index]) != column_type:
            raise LeastlineError(
                f"The cells of {quote_text(column.name)} cannot be read as "
                f"{quote_text(COLUMN_TYPES[column_type])}."
            )

    _reparse(
        state, lambda source: {"read_as": ColumnOverrides(source.options, index).add(column_type)}, validate
    )


def set_column_role(state: State, index_text: str, role: str) -> None:
    """Give the column `index_text` a role of `get_column_roles`, or `ADDITIONAL_Y` or `UNUSED`."""
    index, roles = int(index_text), get_column_roles(state.document)
    previous_role = roles.get(index, UNUSED)
    other_ys = [other for other, other_role in roles.items() if other_role == "y" and other != index]
    if previous_role == "group":
        series_actions.set_row_filter(state, NO_COLUMN)
    elif previous_role.endswith("_error"):
        axis_actions.select_error_column(state, previous_role[0], NO_COLUMN)
    if role in ("x", "y"):
        settings_actions.select_column(state, role, index_text)
    elif role == "group":
        series_actions.set_row_filter(state, index_text)
    elif role == ADDITIONAL_Y or previous_role == "y":
        ys = sorted([*other_ys, index]) if role == ADDITIONAL_Y else other_ys
        series_actions.select_y_columns(state, ys, as_replicates=bool(state.table.selection.replicates))
    if role.endswith("_error"):
        axis_actions.select_error_column(state, role[0], index_text)
