"""One-click actions that make a missing fit available again."""

from collections.abc import Callable
from typing import Any, NamedTuple

from leastline.fitting.options import ERROR_KINDS

from .row_actions import exclude_invalid_rows
from .store import State


class QuickFix(NamedTuple):
    label: str
    apply: Callable[[State], None]


def _create_settings_fix(label: str, **settings: Any) -> QuickFix:
    return QuickFix(label, lambda state: state.update_settings(**settings))


def find_quick_fix(state: State) -> QuickFix | None:
    document, points, invalid_rows = state.document, state.analysis.points, state.analysis.blocking_rows
    if state.question or state.fit or not document.table.row_count:
        return None
    if document.lesson_settings.hide_best:
        return _create_settings_fix("Reveal", hide_best=False)
    if state.is_fit_cancelled:
        return _create_settings_fix("Fit again")
    if invalid_axes := [axis for axis, formula in document.formulas.items() if formula.parse_error]:
        return _create_settings_fix("Remove the formula", **{f"{axis}_as": "" for axis in invalid_axes})
    if document.fit_range and points.n < min(2, points.unrestricted.n):
        return _create_settings_fix("Fit all points", from_=None, to=None)
    if 0 < len(invalid_rows) < points.n:
        return QuickFix("Exclude them" if len(invalid_rows) > 1 else "Exclude it", exclude_invalid_rows)
    weighting = document.fit_options.weighting
    lacks_errors = weighting in ERROR_KINDS and (invalid_rows or not document.has_errors("y_error"))
    if (lacks_errors and not document.model.error_columns) or (
        weighting != "none" and not document.model.supports_weights
    ):
        return _create_settings_fix("Remove weights", weighting="none")
    return None


def apply_quick_fix(state: State) -> None:
    if quick_fix := find_quick_fix(state):
        quick_fix.apply(state)
