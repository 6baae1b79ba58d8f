"""The settings that are positions on an axis: the fitted range and the figure's limits."""

from fractions import Fraction

from leastline.core.errors import LeastlineError
from leastline.core.number_format import format_exact

from .document import Document

RANGE_SETTINGS = ("from_", "to")
AXIS_LIMIT_SETTINGS = {"x": ("x_min", "x_max"), "y": ("y_min", "y_max")}
LIMIT_SETTINGS = (*RANGE_SETTINGS, *AXIS_LIMIT_SETTINGS["x"], *AXIS_LIMIT_SETTINGS["y"])


def reset_axis_limits(document: Document, axis: str) -> Document:
    """Clear the limits of `axis`, and for x also the fitted range."""
    names = (*AXIS_LIMIT_SETTINGS["x"], *RANGE_SETTINGS) if axis == "x" else AXIS_LIMIT_SETTINGS["y"]
    return document.replace_settings(**dict.fromkeys(names))


def set_axis_limits(document: Document, **limits: Fraction | None) -> Document:
    """Store `limits`, which are in plotted units. Raise if a lower limit then exceeds its upper one."""
    origin, scale = document.x_scale
    stored_limits = {
        name: value if value is None or name in AXIS_LIMIT_SETTINGS["y"] else origin + value * scale
        for name, value in limits.items()
    }
    document = document.replace_settings(**stored_limits)
    for names in (RANGE_SETTINGS, *AXIS_LIMIT_SETTINGS.values()):
        low, high = map(document.get_setting, names)
        if None not in (low, high) and (low > high or (low == high and names != RANGE_SETTINGS)):
            start, stop = (format_axis_limit(document, name) for name in names)
            raise LeastlineError(
                f"A range runs from its lower end to its higher, not from {start} to {stop}."
            )
    return document


def format_axis_limit(document: Document, name: str) -> str:
    if (value := document.get_axis_limit(name)) is None:
        return ""
    if document.plots_dates and name not in AXIS_LIMIT_SETTINGS["y"]:
        return document.table.x_column.format_time(document.get_setting(name))
    return format_exact(value)
