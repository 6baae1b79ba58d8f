"""Keyboard shortcuts of the main plot and of the whole page."""

from typing import Any

from leastline.table.block import RowPosition
from leastline.views.figure.hit_testing import find_adjacent_row, get_row_pixel, locate_row
from leastline.views.figure.view import Frame
from page.browser.app import App
from page.state import row_actions, view_actions

from .main_plot import MainPlot

_ARROW_DIRECTIONS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, 1), "ArrowDown": (0, -1)}
_PLOT_SHORTCUTS = {
    "Delete": row_actions.remove_selected,
    "Backspace": row_actions.remove_selected,
    "x": row_actions.toggle_selection_excluded,
    "X": row_actions.toggle_selection_excluded,
    "+": view_actions.zoom_in,
    "=": view_actions.zoom_in,
    "-": view_actions.zoom_out,
    "0": view_actions.zoom_to_data,
}


def _pan_to_point(app: App, frame: Frame, row: RowPosition) -> None:
    """Center the view on the point of `row` if it is outside `frame`."""
    pixel = get_row_pixel(app.analysis.points, frame, row)
    if pixel and not frame.contains(*pixel):
        center_x, center_y = frame.left + frame.width / 2, frame.top + frame.height / 2
        app.set_view(frame.pan_and_zoom(center_x - pixel[0], center_y - pixel[1]))


def _step_point(app: App, frame: Frame, row: RowPosition, x_direction: int, y_direction: int) -> None:
    """Move the point of `row` by one snapping step."""
    location, pixel = (
        locate_row(app.analysis.points.unrestricted, row),
        get_row_pixel(app.analysis.points, frame, row),
    )
    if location and pixel:
        (block, index), (x_step, y_step) = location, frame.compute_snap_steps(*pixel)
        x = block.x[index] + x_direction * x_step if x_direction else None
        y = block.y[index] + y_direction * y_step if y_direction else None
        row_actions.move_point(app, row, x, y, gesture=("step", row))


def _add_point_beside(app: App, frame: Frame, row: RowPosition | None) -> None:
    """Add a point to the right of `row`, wrapping at the edge, or without a row in the middle of `frame`."""
    row_pixel = row and get_row_pixel(app.analysis.points, frame, row)
    pixel_x, pixel_y = row_pixel or (frame.left + frame.width * 0.4, frame.top + frame.height / 2)
    pixel_x = frame.left + (pixel_x - frame.left + frame.width / 10) % frame.width
    row_actions.add_point(app, *frame.snap_to_data(pixel_x, pixel_y))


def on_plot_keydown(plot: MainPlot, event: Any) -> None:
    app, key, frame, row = plot.app, event.key, plot.frame, plot.app.selected_row
    has_command_key, direction = event.ctrlKey or event.metaKey, _ARROW_DIRECTIONS.get(key)
    plot.canvas.element.classList.remove("pointer-focus")
    is_edit = key in ("Enter", "Delete", "Backspace") or (direction and event.shiftKey)
    if event.altKey or (has_command_key and not direction) or app.question:
        return
    if is_edit and app.document.lesson_settings.locked:
        app.show_toast("The points are locked: turn on “Edit points” to change them.")
    elif direction and has_command_key:
        dx, dy = direction
        app.set_view(frame.pan_and_zoom(-dx * frame.width / 8, dy * frame.height / 8))
    elif direction and event.shiftKey and row:
        _step_point(app, frame, row, *direction)
        _pan_to_point(app, frame, row)
    elif direction or key in ("Home", "End"):
        step = 1 if key in ("ArrowRight", "ArrowDown", "Home") else -1
        if next_row := find_adjacent_row(app.analysis.points, row if direction else None, step):
            app.select_row(next_row)
            _pan_to_point(app, frame, next_row)
    elif key == "Enter":
        _add_point_beside(app, frame, row)
    elif key == "Escape" and not app.drag_gesture:
        app.select_row(None)
    elif key in _PLOT_SHORTCUTS:
        _PLOT_SHORTCUTS[key](app)
    else:
        return
    event.preventDefault()


def _has_native_undo(target: Any) -> bool:
    """Return whether `target` is a text field with its own undo. A cell and an empty paste box have none."""
    field = target.closest("textarea, input:not([type], #table td input)")
    return bool(field) and (field.id != "paste-box" or bool(field.value))


def on_page_keydown(app: App, event: Any) -> None:
    key = str(getattr(event, "key", "")).lower()
    if key == "escape" and app.drag_gesture:
        app.cancel_gesture(app.drag_gesture)
    elif key == "escape":
        app.dismiss()
    elif key in ("z", "y") and (event.ctrlKey or event.metaKey) and not _has_native_undo(event.target):
        event.preventDefault()
        (app.redo if key == "y" or event.shiftKey else app.undo)()
