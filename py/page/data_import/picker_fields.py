"""The fields under the plot that select the sheet, the x and y columns, the rows and the time unit."""

from collections.abc import Iterator

from leastline.document.document import Document
from leastline.document.settings import FitSettings
from leastline.table.source import ReadOptions
from leastline.table.table import Table
from page.browser import dom
from page.browser.app import App
from page.markup import NO_COLUMN, render_field, render_field_group, render_icon, render_select
from page.plot.column_select import render_column_select

_ALL_ROWS = f"{NO_COLUMN} "
_SWAP_BUTTON = (
    '<button id="swap-axes" class="icon" data-action="swap-axes" aria-label="Swap x and y" '
    f'title="Swap x and y">{render_icon("swap")}</button>'
)


def _render_row_filter(table: Table) -> str:
    """Return the select that groups or filters the rows, or "" if no column can do either."""
    from leastline.document.grouping import get_grouping_column
    from leastline.document.grouping_candidates import find_grouping_candidates

    row_filter, group_index = table.row_filter, get_grouping_column(table)
    group_indices = dict.fromkeys(
        [*find_grouping_candidates(table), *([] if group_index is None else [group_index])]
    )
    options = [
        *(
            (str(index), f"Each {table.columns[index].name or 'group'} as a series")
            for index in group_indices
        ),
        *(
            (f"{index} {value}", f"{column.name}: {value}")
            for index, column in enumerate(table.columns)
            for value in column.groups
        ),
    ]
    if not options:
        return ""
    filter_value = f"{row_filter.column} {row_filter.value}" if row_filter else _ALL_ROWS
    selected_value = filter_value if group_index is None else str(group_index)
    return render_select(
        "pick-rows",
        "Rows",
        'data-change="set-row-filter"',
        [(_ALL_ROWS, "All rows"), *options],
        selected_value,
    )


def _iter_pickers(document: Document) -> Iterator[str]:
    source = document.table.source
    if source and len(source.sheets) > 1:
        sheets = ((name, name) for name in source.sheets)
        yield render_select(
            "read-sheet", ReadOptions.sheet.label, 'data-change="select-sheet"', sheets, source.options.sheet
        )
    if source and sum(column.is_numeric for column in document.table.columns[: source.width]) > 2:
        yield render_field_group(
            render_column_select(document, "x", "x"), _SWAP_BUTTON, render_column_select(document, "y", "y")
        )
    if source and source.width > 2:
        yield _render_row_filter(document.table)
    if document.time_unit:
        yield render_field(FitSettings.time_unit, document.time_unit, "set-time_unit")


def render_pickers(app: App) -> None:
    if not (app.drag_gesture or app.queue.changes):
        dom.set_fields("pickers", () if app.question else _iter_pickers(app.document))
