"""The menu of an axis label: the axis's formula and error bars, and the fit range."""

from leastline.core.errors import LeastlineError
from leastline.document.axis_formulas import validate_formula
from leastline.document.document import Document
from leastline.table.column import Column
from leastline.views.figure.thumbnails import HEIGHT, WIDTH, Thumbnail, build_thumbnails
from page.browser import dom, tabs
from page.browser.app import App
from page.markup import NEW_COLUMN, NO_COLUMN, format_aria_bool, render_error, render_options
from page.state import axis_actions

_EXAMPLE_FORMULAS = {"x": "1/(x + 273.15)", "y": "(y/10)^2"}


def _render_thumbnail(index: int, thumbnail: Thumbnail, current_formula: str) -> str:
    name, formula, point_path, has_all_points = thumbnail
    return (
        f'<button id="axis-choice-{index}" data-action="select-axis-formula" value="{formula}" '
        f'aria-pressed="{format_aria_bool(formula == current_formula)}">'
        f'<svg viewBox="0 0 {WIDTH} {HEIGHT}" aria-hidden="true"><path d="{point_path}"/></svg>'
        f"{name}{'' if has_all_points else '<small>not all points</small>'}</button>"
    )


def _get_unplotted_columns(document: Document) -> dict[int, Column]:
    """Return the number and duration columns other than x and y, by index."""
    return {
        index: column
        for index, column in enumerate(document.table.columns)
        if column.kind in ("number", "duration") and index not in document.table.selection.axes
    }


class AxisMenu:
    def __init__(self, app: App) -> None:
        self.app, self.axis = app, "x"
        self._rendered_key: object = None
        app.views.append(self.render)

    @property
    def _is_open(self) -> bool:
        return self.app.menus.is_open(f"{self.axis}-axis")

    def render(self) -> None:
        app, axis, document = self.app, self.axis, self.app.document
        if not self._is_open or app.queue.current_task or self._rendered_key == (axis, app.analysis):
            return
        self._rendered_key, formula, role = (
            (axis, app.analysis),
            document.get_setting(f"{axis}_as"),
            f"{axis}_error",
        )
        dom.set_text("axis-title", f"Plot {document.get_measured_quantity(axis).name} as")
        indexed_thumbnails = enumerate(build_thumbnails(app.analysis.points, axis))
        dom.set_html(
            "axis-choices", "".join(_render_thumbnail(*item, formula) for item in indexed_thumbnails)
        )
        columns = _get_unplotted_columns(document)
        operands = [column for column in columns.values() if column.uncertainty_of is None]
        example = (
            f"y - [{operands[0].quantity.name}]" if operands and axis == "y" else _EXAMPLE_FORMULAS[axis]
        )
        dom.set_properties("axis-formula", placeholder=f"such as {example}")
        dom.set_html("axis-error", "")
        options = [
            (NO_COLUMN, "One for all" if document.get_uniform_error(role) else "None"),
            *((index, column.label) for index, column in columns.items()),
            (NEW_COLUMN, "A new column"),
        ]
        dom.invalidate_html("axis-bars")
        dom.set_html(
            "axis-bars",
            render_options(
                options,
                document.role_columns.get(role, NO_COLUMN)
                if document.has_absolute_errors(role)
                else NO_COLUMN,
            ),
        )
        dom.set_visible("begin-range", axis == "x" and not document.fit_range)
        dom.set_visible("axis-add-series", axis == "y")
        dom.get_element("axis-formula").value = formula
        dom.get_element("axis-uncertainty").value = document.get_uniform_error(role)

    def toggle(self, axis: str) -> None:
        if self.app.menus.is_open(f"{axis}-axis"):
            self.app.menus.close()
        else:
            self.axis, self._rendered_key = axis, None
            dom.set_properties("axis-menu", ariaLabel=f"The {axis} axis")
            self.app.menus.open("axis", f"{axis}-axis")
            self.render()

    def select_formula(self, formula_text: str) -> None:
        axis_actions.set_axis_formula(self.app, self.axis, formula_text)

    def enter_formula(self, formula_text: str) -> None:
        """Apply a typed formula. If it is invalid, show the error and leave the plot unchanged."""
        try:
            validate_formula(formula_text, self.app.table.columns, *self.app.table.selection.axes)
        except LeastlineError as error:
            dom.set_html("axis-error", render_error(error))
            if not self._is_open:
                raise
        else:
            self.select_formula(formula_text)

    def select_error_column(self, value: str) -> None:
        axis_actions.select_error_column(self.app, self.axis, value)

    def set_uncertainty(self, text: str) -> None:
        axis_actions.set_uncertainty(self.app, self.axis, text)

    def edit_label(self) -> None:
        has_formula = self.app.document.get_formula(self.axis)
        tabs.focus_option(self.app, f"{self.axis}-as-label" if has_formula else f"{self.axis}-label")


def begin_range(app: App) -> None:
    app.menus.close()
    axis_actions.begin_range(app)
    app.run_when_idle(lambda: dom.get_element("range").focus())


def clear_range(app: App) -> None:
    dom.get_element("x-axis").focus()  # the focused button is about to be hidden
    axis_actions.set_range(app, (None, None))
