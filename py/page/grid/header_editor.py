"""The input that replaces a column's header while the column is renamed."""

from typing import Any

import js

from leastline.core.limits import MAX_LABEL

from .grid_view import Grid

HEADER_INPUT_ID = "header-input"


def begin_rename(header_button: Any) -> None:
    field = js.document.createElement("input")
    field.id, field.ariaLabel, field.maxLength, field.size = HEADER_INPUT_ID, "Column name", MAX_LABEL, 1
    field.value = field.defaultValue = header_button.textContent
    header_button.after(field)
    field.focus()
    field.select()
    header_button.hidden = True


def get_column_index(grid: Grid, field: Any) -> int:
    return grid.column_indices[int(field.parentNode.cellIndex) - 1]


def end_rename(grid: Grid, field: Any, commit: bool = True) -> None:
    from page.state.cell_actions import set_column_name

    column_index = get_column_index(grid, field)
    field.id, field.previousSibling.hidden = "", False
    field.blur()  # after clearing the id, or the focusout event would call this function again
    field.remove()
    if commit and field.value != field.defaultValue:
        set_column_name(grid.app, column_index, field.value)


def on_keydown(grid: Grid, event: Any) -> None:
    if event.key in ("Enter", "Escape") and not event.isComposing:
        event.preventDefault()
        header_id = event.target.previousSibling.id
        end_rename(grid, event.target, commit=event.key == "Enter")
        js.document.getElementById(header_id).focus()
