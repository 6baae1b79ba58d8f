"""Keyboard, mouse and clipboard input in the grid, with a spreadsheet's conventions."""

from typing import TYPE_CHECKING, Any

import js

from leastline.table.block import RowPosition
from page.browser import dom
from page.state import row_actions

from . import header_editor
from .grid_markup import SLOT_COUNT
from .grid_view import Grid
from .header_editor import HEADER_INPUT_ID

if TYPE_CHECKING:  # not imported at start-up
    from page.state.cell_actions import CellEdit

_ROW_OFFSET_BY_KEY = {"ArrowUp": -1, "ArrowDown": 1, "PageUp": -SLOT_COUNT, "PageDown": SLOT_COUNT}


def _is_cell_input(target: Any) -> bool:
    return hasattr(target, "matches") and bool(target.matches("#table td > input"))


def _has_multiple_cells(text: str) -> bool:
    """Return whether `text` has a delimiter. A leading one counts, since it shifts the other cells."""
    return any(delimiter in text.rstrip() for delimiter in "\t\n\r;")


class GridInput:
    def __init__(self, grid: Grid) -> None:
        self.app, self.grid = grid.app, grid
        self._cell_edit: CellEdit | None = None
        self._cursor_row_index = 0  # the moving end of the selection
        self._click_moves_focus = False

    def add_listeners(self) -> None:
        app = self.app
        app.change_listeners.append(self._on_document_change)
        app.add_listeners(
            dom.get_element("table"),
            {
                "input": self._on_input,
                "change": self._on_change,
                "keydown": self._on_keydown,
                "focusin": self._on_focusin,
                "focusout": self._on_focusout,
                "mousedown": self._on_mousedown,
                "click": self._on_click,
                "mouseover": self._on_mouseover,
                "mouseleave": lambda _: app.set_hovered_row(None),
            },
        )
        app.add_listeners(js.document, {"copy": self._on_copy})
        # Outside a field, the target of a paste is wherever the caret last was.
        app.add_listeners(js.document, {"paste": self._on_paste}, capture=True)

    def _get_row_index(self, event: Any) -> int | None:
        """Return the index of the event's row, or None outside the table's body."""
        row_element = event.target.closest("tbody tr")
        return self.grid.first_row_index + int(row_element.sectionRowIndex) if row_element else None

    def _get_row(self, event: Any) -> RowPosition | None:
        row_index = self._get_row_index(event)
        return None if row_index is None else self.app.table.get_row(row_index)

    def _get_cell(self, event: Any) -> tuple[int, int]:
        """Return the row index and input index of the event's target, which must be a cell's input."""
        cell = event.target.parentNode
        return self.grid.first_row_index + cell.parentNode.sectionRowIndex, cell.cellIndex - 1

    def _on_document_change(self) -> None:
        """End the cell edit after any other change, such as an undo, so that the cell shows the document."""
        if self._cell_edit and not self.app.history.is_gesture_active(self._cell_edit):
            self._cell_edit = self.grid.edited_cell = None

    def _end_edit(self, commit: bool = True) -> None:
        cell_edit, self._cell_edit, self.grid.edited_cell = self._cell_edit, None, None
        if cell_edit:
            (cell_edit.finish if commit else cell_edit.cancel)()
            self.grid.render()

    def _on_input(self, event: Any) -> None:
        if _is_cell_input(event.target):
            from page.state.cell_actions import CellEdit

            cell = row_index, input_index = self._get_cell(event)
            if self._cell_edit is None or self.grid.edited_cell != cell:
                self._cell_edit = CellEdit(self.app, row_index, self.grid.column_indices[input_index])
                self.grid.edited_cell = cell
            self.grid.get_slot(row_index).contents[input_index] = None
            self._cell_edit.set_text(event.target.value)

    def _on_change(self, event: Any) -> None:
        row_index = self._get_row_index(event) if event.target.type == "checkbox" else None
        if row_index is not None and (row := self.app.table.get_row(row_index)):
            self.grid.get_slot(row_index).row_style = None
            row_actions.toggle_excluded(self.app, row)
            self.grid.render()

    def _on_focusin(self, event: Any) -> None:
        if _is_cell_input(event.target):
            self._cursor_row_index, input_index = self._get_cell(event)
            row, column_index = self._get_row(event), self.grid.column_indices[input_index]
            is_replicate = self.app.table.selection.replicates and column_index in self.app.table.selection.ys
            self.app.select_row(row._replace(reading_column=column_index) if row and is_replicate else row)

    def _on_focusout(self, event: Any) -> None:
        if event.target.id == HEADER_INPUT_ID:
            header_editor.end_rename(self.grid, event.target)
        else:
            self._end_edit()

    def _focus_next_cell(self, event: Any) -> None:
        (row_index, input_index), input_count = self._get_cell(event), len(self.grid.column_indices)
        next_offset = row_index * input_count + input_index + (-1 if event.shiftKey else 1)
        # Past either end, Tab has its default effect and leaves the table.
        if 0 <= next_offset < self.grid.row_count * input_count:
            event.preventDefault()
            self.grid.focus_cell(*divmod(next_offset, input_count))
        elif event.key == "Enter":
            self._end_edit()

    def _move_cursor(self, event: Any) -> None:
        event.preventDefault()
        row_index = self._cursor_row_index + _ROW_OFFSET_BY_KEY[event.key]
        if event.shiftKey and self.app.selected_row:
            dom.get_element("table").focus()
            self._extend_selection(max(0, min(row_index, self.app.table.listed_count - 1)))
            self.grid.show_row(self._cursor_row_index)
        else:
            self.grid.focus_cell(row_index, self._get_cell(event)[1] if _is_cell_input(event.target) else 0)

    def _extend_selection(self, row_index: int) -> None:
        self._cursor_row_index = row_index
        row_actions.extend_selection(self.app, row_index)

    def _on_keydown(self, event: Any) -> None:
        app, key, target = self.app, event.key, event.target
        is_in_cell, is_on_table = _is_cell_input(target), target.id == "table"
        if target.id == HEADER_INPUT_ID:
            header_editor.on_keydown(self.grid, event)
        elif event.isComposing or event.altKey or not (is_in_cell or is_on_table):
            return
        elif event.ctrlKey or event.metaKey:
            if is_on_table and key == "a":
                event.preventDefault()
                app.select_row(app.table.get_row(0), frozenset(range(app.table.listed_count)))
        elif key in ("Tab", "Enter") and is_in_cell:
            self._focus_next_cell(event)
        elif key in _ROW_OFFSET_BY_KEY:
            self._move_cursor(event)
        elif key in ("Delete", "Backspace") and is_on_table:
            row_actions.remove_selected(app)
        elif key == "Escape" and self._cell_edit:
            self._end_edit(commit=False)
            target.select()
        elif key in ("Escape", "Tab") and app.selected_row and not event.shiftKey:
            event.preventDefault()
            dom.get_element("insert-row").focus()

    def _on_mousedown(self, event: Any) -> None:
        """Select rows by their row headers. With Shift, extend the selection from any cell."""
        app, row_index = self.app, self._get_row_index(event)
        self._click_moves_focus = event.target != js.document.activeElement
        is_extending = event.shiftKey and app.selected_row and self._click_moves_focus
        if row_index is None or event.button or not (is_extending or event.target.matches("th")):
            return
        event.preventDefault()
        # A tap adds to a selection of rows, but not to a row that is selected only because it has the caret.
        is_adding_tap = js.matchMedia("(pointer: coarse)").matches and not _is_cell_input(
            js.document.activeElement
        )
        dom.focus_in_place(dom.get_element("table"))
        self._cursor_row_index = row_index
        if is_extending:
            row_actions.extend_selection(app, row_index)
        elif row_index >= app.table.listed_count:
            self.grid.focus_cell(row_index, 0)
        elif event.ctrlKey or event.metaKey or is_adding_tap:
            row_actions.toggle_in_selection(app, row_index)
        else:
            app.select_row(app.table.get_row(row_index))

    def _on_mouseover(self, event: Any) -> None:
        self.app.set_hovered_row(self._get_row(event))
        is_selecting = event.buttons == 1 and js.document.activeElement.id == "table"
        if is_selecting and (row_index := self._get_row_index(event)) is not None:
            self._extend_selection(row_index)

    def _on_click(self, event: Any) -> None:
        target = event.target
        if header_button := target.closest("thead button"):
            header_editor.begin_rename(header_button)
        elif _is_cell_input(target):
            # The first click selects the value, so that typing replaces it. The second places the caret.
            is_first_click = self._click_moves_focus and target == js.document.activeElement
            if is_first_click and target.selectionStart == target.selectionEnd:
                target.select()
        elif target.closest("button") and (row := self._get_row(event)):
            self.app.record_click(event)
            row_actions.remove_row(self.app, row)

    def _on_copy(self, event: Any) -> None:
        if js.document.activeElement.id == "table" and self.app.selected_row:
            event.preventDefault()
            event.clipboardData.setData("text/plain", row_actions.format_selection(self.app))

    def _on_paste(self, event: Any) -> None:
        app, focused = self.app, js.document.activeElement
        is_on_table, is_on_header = focused.id == "table", focused.id == HEADER_INPUT_ID
        is_in_field = is_on_header or _is_cell_input(event.target)
        if not (is_on_table or is_in_field):
            return  # before reading the text, which is slow for a large paste
        text = event.clipboardData.getData("text/plain")
        # With every row selected, a paste replaces the data, as it does outside the table.
        is_partial_selection = app.selected_row and max(len(app.selected_indices), 1) < app.table.listed_count
        fills_selection = is_on_table and is_partial_selection and text.strip()
        if not (fills_selection or (is_in_field and _has_multiple_cells(text))):
            return
        from page.state import cell_actions

        event.preventDefault()
        if fills_selection:
            row_index = app.table.get_position(next(row_actions.iter_selected_rows(app)))
            cell_actions.paste_cells(app, row_index, self.grid.column_indices, text)
        elif is_on_header:
            column_index = header_editor.get_column_index(self.grid, focused)
            header_editor.end_rename(self.grid, focused, commit=False)
            cell_actions.paste_on_header(app, column_index, text)
        else:
            row_index, input_index = self._get_cell(event)
            self._end_edit(commit=False)
            cell_actions.paste_cells(app, row_index, self.grid.column_indices[input_index:], text)
