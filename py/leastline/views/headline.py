"""The headline above the plot: the equation, the parameters and the goodness of fit."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from leastline.core.number_format import format_correlation
from leastline.document.analysis import Analysis
from leastline.fitting.models.fit_result import Fit
from leastline.fitting.stats.goodness_of_fit import compute_headline_measures
from leastline.formula.renderer import HTML_MARKUP, render_expression

from .diagnostics import format_diagnostics
from .equation import Equation
from .fit_description import describe_conditions
from .goodness_of_fit import get_measure_label
from .result_format import (
    FormattedQuantity,
    format_derived_quantities,
    format_parameters,
    format_slope_bounds,
)

MAX_MEASURES = 2
_MAX_PARAMETERS = 5  # more would push the plot out of view, so only the Stats panel lists them
_LENGTH_THRESHOLDS = (30, 90)  # characters of an equation


class Headline(NamedTuple):
    is_sketched: bool  # the points are clicks, not measurements
    right_side: str = ""  # HTML
    where_clause: str = ""
    length_class: int = 0  # 0, 1 or 2: a longer equation has a smaller font
    parameters: Sequence[FormattedQuantity] = ()
    derived: Sequence[FormattedQuantity] = ()
    measures: Sequence[tuple[str, str]] = ()
    conditions: str = ""
    caveats: str = ""


def _format_measures(fit: Fit) -> list[tuple[str, str]]:
    """Return the name and the value of each measure that is shown beside the equation."""
    measures = []
    for key, value in compute_headline_measures(fit).items():
        label = get_measure_label(fit, key)
        text = "undefined" if value is None else format_correlation(Fraction(value))
        measures.append((label.short_name or label.name, text))
    return measures


def describe_missing_equation(analysis: Analysis) -> str:
    is_hidden = analysis.document.lesson_settings.hide_best and analysis.points.n
    return "The best line is hidden." if is_hidden else analysis.error_message


def build_headline(analysis: Analysis, equation: Equation | None) -> Headline:
    """Return the headline. If `equation` is None, it reveals nothing about the fit."""
    fit, document = analysis.fit, analysis.document
    is_sketched = document.lesson_settings.sketched and (document.x_label, document.y_label) == ("x", "y")
    if not (fit and equation):
        return Headline(is_sketched)
    length, conditions = len(render_expression(equation.right_side)), describe_conditions(analysis)
    shows_parameters = len(fit.parameters) <= _MAX_PARAMETERS
    return Headline(
        is_sketched,
        render_expression(equation.right_side, markup=HTML_MARKUP),
        equation.where_clause,
        sum(length > threshold for threshold in _LENGTH_THRESHOLDS),
        format_parameters(fit, document, equation, with_errors=not is_sketched) if shows_parameters else (),
        format_derived_quantities(fit, document) + format_slope_bounds(analysis),
        _format_measures(fit),
        conditions[:1].upper() + conditions[1:],
        format_diagnostics(fit.warnings),
    )
