"""The menu that selects several y columns, as series or as replicates."""

import js

from leastline.core.errors import LeastlineError
from page.browser import dom
from page.browser.app import App
from page.markup import SEVERAL_COLUMNS, render_checkbox
from page.state import series_actions, settings_actions


def open_menu(app: App) -> None:
    table = app.table
    x_indices = {series.selection.x for series in table.series}
    y_indices = {index for series in table.series for index in series.selection.ys}
    checkboxes = (
        render_checkbox(column.label, f'value="{index}"', index in y_indices)
        for index, column in enumerate(table.columns)
        if column.kind in ("number", "duration") and index not in x_indices and column.uncertainty_of is None
    )
    dom.invalidate_html("y-columns")
    dom.set_html("y-columns", "".join(checkboxes))
    app.menus.open("columns", "y-axis")


def apply_y_columns(app: App, mode: str) -> None:
    """Use the checked columns as y. `mode` is "series" or "replicates"."""
    y_indices = [int(checkbox.value) for checkbox in js.document.querySelectorAll("#y-columns :checked")]
    if not y_indices:
        raise LeastlineError("Tick the columns that are y.")
    app.menus.close()
    series_actions.select_y_columns(app, y_indices, as_replicates=mode == "replicates")


def select_column(app: App, role: str, value: str) -> None:
    if value == SEVERAL_COLUMNS:
        open_menu(app)
    elif value:
        settings_actions.select_column(app, role, value)
