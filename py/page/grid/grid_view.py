"""The data table, virtualized: the DOM holds only the visible rows."""

from itertools import islice
from typing import Any

import js

from leastline.core.errors import format_count
from leastline.core.number_format import format_number
from leastline.table.block import RowPosition
from leastline.table.table import Table
from leastline.views.figure.fit_range import get_range_limits
from leastline.views.figure.hit_testing import locate_row
from page.browser import dom, outputs
from page.browser.app import App
from page.state import row_actions

from .grid_markup import SLOT_COUNT, CellContent, RowSlot, render_empty_grid

_MIN_ROW_COUNT = 3
_DERIVED_DIGITS = 5
_ROW_HEIGHT = 34  # pixels of scrolling
_MAX_SCROLL_HEIGHT = 1_000_000  # pixels; browsers limit an element's height
_MIN_COLUMN_WIDTH, _MAX_HEADER_WIDTH, _MAX_COLUMN_WIDTH = 4, 6, 30  # characters


def _estimate_width(text: str) -> int:
    """Return the width of `text` in digits, counting a sign, separator or space as half of one."""
    return len(text) - sum(map(text.count, "-.: ")) // 2


def _get_cell_contents(table: Table, row: RowPosition, column_indices: list[int]) -> list[CellContent]:
    block, contents = table.blocks[row.block_index], []
    replicate_indices = table.selection.ys if table.selection.replicates else ()
    for column_index in column_indices:
        text, values = table.format_cell(block, row.row_index, column_index), block.columns.get(column_index)
        is_invalid = text and values and row.row_index in values.missing_cells
        is_excluded = column_index in replicate_indices and table.is_excluded(
            row._replace(reading_column=column_index)
        )
        contents.append(
            CellContent(text, "excluded-replicate" if is_excluded else "invalid" if is_invalid else "")
        )
    return contents


def _format_derived_values(app: App, row: RowPosition | None) -> list[str]:
    """Return the value of each axis formula for `row`."""
    formulas = app.document.formulas
    block, index = (formulas and row and locate_row(app.analysis.points.unrestricted, row)) or (None, 0)
    return [
        ""
        if not values
        else "none"
        if index in values.missing_cells
        else format_number(values[index], _DERIVED_DIGITS)
        for values in (getattr(block, axis, None) for axis in formulas)
    ]


def _is_outside_range(app: App, row: RowPosition) -> bool:
    if not (ends := get_range_limits(app.document)) or not (
        location := locate_row(app.analysis.points.unrestricted, row)
    ):
        return False
    block, index = location
    return not ends[0] <= block.x.floats[index] <= ends[1]


def _get_row_class(app: App, row: RowPosition, row_index: int) -> str:
    anchor = app.selected_row
    is_anchor = anchor and (anchor.block_index, anchor.row_index) == (row.block_index, row.row_index)
    conditions = {
        "excluded": app.table.is_excluded(row),
        "selected": is_anchor or row_index in app.selected_indices,
        "outside": _is_outside_range(app, row),
    }
    return " ".join(class_name for class_name, applies in conditions.items() if applies)


def _format_row_count(app: App) -> str:
    row_count = app.table.listed_count
    if app.selected_indices:
        return f"{len(app.selected_indices):,} of {row_count:,}"
    return format_count(row_count, "row") if row_count else ""


def _clear_cell_focus() -> None:
    if js.document.activeElement.matches("#table input"):
        js.document.activeElement.blur()


class Grid:
    def __init__(self, app: App) -> None:
        self.app = app
        self.first_row_index = 0
        self.slots: list[RowSlot] = []
        self.edited_cell: tuple[int, int] | None = None  # row index and input index; not overwritten
        self._headers: list[str] = []
        self._column_widths: list[int] = []
        self._last_selected_row: RowPosition | None = None
        self._content_key: object = None
        self._scroll_top = 0.0
        self._rendered_row_count = self._scroll_height = 0
        app.add_listeners(dom.get_element("table-scroll"), {"scroll": self._on_scroll})

    @property
    def column_indices(self) -> list[int]:
        """The table column of each input in a row."""
        return self.app.document.columns_in_use

    @property
    def row_count(self) -> int:
        """The number of rows, including the empty one for a new point."""
        return max(self.app.table.listed_count + 1, _MIN_ROW_COUNT)

    def _get_headers(self) -> list[str]:
        document, table = self.app.document, self.app.table
        # An axis label that covers several columns is not the name of one of them.
        has_shared_labels = table.selection.replicates or table.has_series_in_columns
        return [
            *(
                document.get_axis_column(axis).label
                if has_shared_labels
                else document.get_measured_label(axis)
                for axis in "xy"
            ),
            *(table.columns[index].label for index in self.column_indices[2:]),
            *map(document.get_label, document.formulas),
        ]

    def _update_headers(self) -> None:
        """Rename the columns in place if possible, so that the focus and a pending click survive."""
        headers, editable_count = self._get_headers(), len(self.column_indices)
        previous_headers, self._headers = self._headers, headers
        if len(previous_headers) != len(headers) or len(self.slots[0].inputs) != editable_count:
            _clear_cell_focus()  # replacing a focused input would fire its blur event during the update
            dom.set_html("table", render_empty_grid(editable_count, len(headers) - editable_count))
            self.slots, self._column_widths = (
                list(map(RowSlot, dom.get_element("table").tBodies.item(0).rows)),
                [],
            )
        elif previous_headers == headers:
            return
        for index, header in enumerate(headers):
            element = js.document.getElementById(f"heading-{index}")
            element.textContent = header
            element.title = f"{header}: press to rename" if index < editable_count else header

    def _update_scroll_height(self) -> None:
        if self._rendered_row_count != (row_count := self.row_count):
            visible_count = min(row_count, SLOT_COUNT)
            self._rendered_row_count = row_count
            self._scroll_height = min((row_count - visible_count) * _ROW_HEIGHT, _MAX_SCROLL_HEIGHT)
            height = f"calc(var(--row) * {visible_count + 1} + {self._scroll_height}px)"
            dom.get_element("table-track").style.height = height
            dom.get_element("table").setAttribute("aria-rowcount", row_count + 1)

    @property
    def _max_first_row_index(self) -> int:
        return max(self.row_count - SLOT_COUNT, 0)

    def _scroll_to(self, first_row_index: int) -> None:
        first_row_index = max(0, min(first_row_index, self._max_first_row_index))
        if first_row_index != self.first_row_index:
            self.first_row_index, scroller = first_row_index, dom.get_element("table-scroll")
            scroller.scrollTop = first_row_index / max(self._max_first_row_index, 1) * self._scroll_height
            self._scroll_top = scroller.scrollTop

    def _scroll_into_view(self, row_index: int) -> None:
        self._scroll_to(min(max(self.first_row_index, row_index - SLOT_COUNT + 1), row_index))

    def _on_scroll(self, event: Any) -> None:
        if (scroll_top := event.target.scrollTop) != self._scroll_top and self._scroll_height:
            self._scroll_top, fraction = scroll_top, max(0, min(scroll_top / self._scroll_height, 1))
            if (first_row_index := round(fraction * self._max_first_row_index)) != self.first_row_index:
                # The focused input is about to show another row. Moving the focus to the table instead
                # would let Backspace remove a row that is not visible.
                _clear_cell_focus()
                self.first_row_index = first_row_index
                self.render()

    def get_slot(self, row_index: int) -> RowSlot:
        return self.slots[row_index - self.first_row_index]

    def show_row(self, row_index: int) -> None:
        self._scroll_into_view(row_index)
        self.render()

    def focus_cell(self, row_index: int, input_index: int) -> None:
        row_index = max(0, min(row_index, self.row_count - 1))
        # After scrolling, the focused input may be the target, and would get no new focus event.
        js.document.activeElement.blur()
        self.show_row(row_index)
        field = self.get_slot(row_index).inputs[input_index]
        field.focus()
        field.select()

    def render(self) -> None:
        app, table = self.app, self.app.table
        if app.active_panel != "data":
            return
        self._update_headers()
        self._update_scroll_height()
        sheet = table.source and table.source.options.sheet
        content_key = (app.document_id, sheet, table.row_filter, table.current)
        self._scroll_to(self.first_row_index if content_key == self._content_key else 0)
        if app.selected_row and app.selected_row != self._last_selected_row:
            self._scroll_into_view(table.get_position(app.selected_row))
        self._content_key, self._last_selected_row = content_key, app.selected_row
        self._render_rows()
        dom.set_properties("table", inert=bool(app.question))
        dom.set_text("row-count", _format_row_count(app))
        dom.set_properties(
            "row-tools", className="row" if app.selected_row and not app.question else "row empty"
        )

    def _render_rows(self) -> None:
        app, column_indices, row_count = self.app, self.column_indices, self.row_count
        rows = islice(app.table.iter_rows(self.first_row_index), SLOT_COUNT)
        widths = [max(_MIN_COLUMN_WIDTH, min(len(header), _MAX_HEADER_WIDTH)) for header in self._headers]
        for row_index, slot in enumerate(self.slots, self.first_row_index):
            row = next(rows, None)
            contents = (
                _get_cell_contents(app.table, row, column_indices)
                if row
                else [CellContent()] * len(column_indices)
            )
            derived_texts = _format_derived_values(app, row)
            class_name = _get_row_class(app, row, row_index) if row else "new"
            slot.set_row(row_index, row_index >= row_count, class_name, derived_texts)
            for input_index, content in enumerate(contents):
                if self.edited_cell == (row_index, input_index):
                    slot.contents[input_index] = None
                else:
                    slot.set_cell(input_index, content)
            if row:
                texts = [*(content.text for content in contents), *derived_texts]
                widths = list(map(max, widths, map(_estimate_width, texts), strict=True))
        self._set_column_widths(widths)

    def _set_column_widths(self, widths: list[int]) -> None:
        """Set each column's minimum width in characters. The table scrolls sideways if they do not fit."""
        if widths != self._column_widths and not self.app.drag_gesture:
            self._column_widths, header_cells = widths, dom.get_element("table").tHead.rows.item(0).cells
            for cell_index, width in enumerate(widths, 1):
                header_cells.item(cell_index).style.setProperty("--characters", min(width, _MAX_COLUMN_WIDTH))

    def insert_row(self) -> None:
        row_actions.insert_above(self.app)
        if self.app.selected_row:
            self.focus_cell(self.app.table.get_position(self.app.selected_row), 0)


def copy_rows(app: App) -> None:
    outputs.start_copy(
        app, row_actions.format_selection(app), format_count(len(app.selected_indices) or 1, "row")
    )
