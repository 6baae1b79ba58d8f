"""Actions on an axis: its formula, error bars and limits, and the fit range."""

from fractions import Fraction
from math import ceil, floor

from leastline.core.rational import get_magnitude, get_power_of_ten
from leastline.core.tasks import Task
from leastline.document import axis_transforms, column_roles
from leastline.document.axis_limits import set_axis_limits
from leastline.document.document import Document
from leastline.document.prediction_input import parse_axis_limit, parse_uncertainty
from page.markup import NEW_COLUMN, parse_column_value

from .notifications import Notification
from .settings_actions import update_columns
from .store import State

_RANGE_CLEARED = "The points that were fitted no longer lie together, so all are fitted now."


def set_axis_formula(state: State, axis: str, formula_text: str) -> None:
    def update_document(document: Document) -> Task[Document]:
        updated = yield from axis_transforms.set_axis_formula(document, axis, formula_text)
        if (
            document.fit_range
            and not updated.fit_range
            and state.analysis.points.n < state.analysis.points.unrestricted.n
        ):
            # The commit clears the notification, so this one must follow it.
            state.enqueue_callback(lambda: state.notify(Notification(_RANGE_CLEARED, {"Undo": state.undo})))
        return updated

    update_columns(state, update_document)


def set_uncertainty(state: State, axis: str, text: str) -> None:
    """Set one uncertainty for every point on `axis`. An empty `text` restores the axis's error column."""
    uncertainty, role = (
        parse_uncertainty(text, state.document.get_measured_quantity(axis).unit),
        f"{axis}_error",
    )

    def update_document(document: Document) -> Task[Document]:
        column_index = (
            document.table.selection.get_column(role) if document.has_absolute_errors(role) else None
        )
        return column_roles.set_error_bars(document, axis, column_index, uncertainty)

    update_columns(state, update_document)


def select_error_column(state: State, axis: str, value: str) -> None:
    """Take the error bars of `axis` from the column `value`, which is an index or NEW_COLUMN."""

    def update_document(document: Document) -> Task[Document]:
        if value != NEW_COLUMN:
            return (yield from column_roles.set_error_bars(document, axis, parse_column_value(value)))
        return column_roles.add_error_column(
            (yield from column_roles.set_error_bars(document, axis)), f"{axis}_error"
        )

    update_columns(state, update_document)


def set_error_weighting(state: State, is_enabled: bool) -> None:
    update_columns(
        state, lambda document: column_roles.set_weighting(document, "sigma" if is_enabled else "none")
    )


def toggle_end_bars(state: State) -> None:
    state.update_document(
        lambda document: document.replace_settings(end_bars=not document.fit_settings.end_bars)
    )


def set_axis_limit(state: State, setting_name: str, text: str) -> None:
    """Set a limit of an axis, or an end of the fit range, from `text`."""
    points = state.analysis.points.unrestricted
    bounds = (points.y_bounds if setting_name.startswith("y") else points.x_bounds) if points.n else None
    state.update_document(
        lambda document: set_axis_limits(
            document, **{setting_name: parse_axis_limit(document, setting_name, text, bounds)}
        )
    )


def set_range(state: State, ends: tuple[Fraction | None, Fraction | None], gesture: object = None) -> None:
    state.update_document(
        lambda document: set_axis_limits(document, from_=ends[0], to=ends[1]), gesture=gesture
    )


def begin_range(state: State) -> None:
    """Create a fit range that has round ends and contains every point, unless one exists."""
    points = state.analysis.points.unrestricted
    if points.n and not state.document.fit_range:
        min_x, max_x = points.x_bounds
        step = get_power_of_ten(get_magnitude(max_x - min_x or abs(max_x) or Fraction(1)) - 2)
        set_range(state, (floor(min_x / step) * step, ceil(max_x / step) * step))
