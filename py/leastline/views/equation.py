"""The fitted equation, with the fewest digits that reproduce the fit."""

from fractions import Fraction
from typing import NamedTuple

from leastline.core.number_format import Rounded, format_minus_sign, round_for_display, round_to_significant
from leastline.document.document import Document
from leastline.document.settings import STRICT_DIGIT_COUNTS
from leastline.fitting.models.fit_result import Fit
from leastline.formula.expression import Expression, make_fraction, make_number
from leastline.formula.renderer import LATEX, render_expression

_MIN_DIGITS = 4
_MAX_DIGITS = 1000
_VISIBLE_DEVIATION = Fraction(1, 20)  # of the range of y
_FRACTION_TERM_LIMIT = 10**300


class Notation(NamedTuple):
    slope: str
    intercept: str
    constant_first: bool = False


NOTATIONS = {
    "mx+b": Notation("m", "b"),
    "mx+c": Notation("m", "c"),
    "ax+b": Notation("a", "b"),
    "a+bx": Notation("b", "a", constant_first=True),
}


class Equation(NamedTuple):
    right_side: Expression
    parameter_texts: dict[str, str]  # by name, as printed in the equation
    where_clause: str  # defines x and y if they are transformed or x is a time
    is_imprecise: bool = False  # the requested digits are too few to reproduce the fit

    @property
    def text(self) -> str:
        return f"y = {render_expression(self.right_side)}" + (
            f", {self.where_clause}" if self.where_clause else ""
        )

    @property
    def latex(self) -> str:
        from leastline.formula.latex import escape_latex

        where = rf", \quad \mbox{{{escape_latex(self.where_clause)}}}" if self.where_clause else ""
        return f"y = {render_expression(self.right_side, LATEX)}{where}"


def _round_parameters(fit: Fit, digits: int) -> list[Rounded]:
    """Return the parameters to at least `digits`, and enough to keep y within 0.1% of its range."""
    low, high = fit.points.y_bounds
    # With constant y there is no range; a fit that is exact and perfect then keeps every digit.
    tolerance = (high - low) / 1000 or (0 if fit.is_exact and not fit.sse else abs(high) / 1000)
    values = [parameter.value for parameter in fit.parameters]
    if not fit.is_exact:
        # Floating-point noise must not turn 2 into 2.000, unless the digits behind it matter.
        denoised = [round_for_display(value, 13).value for value in values]
        values = denoised if fit.compute_max_deviation(denoised) * 1000 <= tolerance else values
    while True:
        rounded = [round_for_display(value, digits) for value in values]
        if digits >= _MAX_DIGITS or all(value.is_exact for value in rounded):
            return rounded
        if fit.compute_max_deviation([value.value for value in rounded]) <= tolerance:
            return rounded
        digits += 1 + digits // 40


def has_exact_fractions(fit: Fit) -> bool:
    """Return whether the parameters are exact fractions that are short enough to print."""
    largest_terms = (
        max(abs(parameter.value.numerator), parameter.value.denominator) for parameter in fit.parameters
    )
    return fit.is_exact and max(largest_terms) < _FRACTION_TERM_LIMIT


def get_time_variable_name(document: Document) -> str:
    """Return the name of the variable that `time_axis_description` applies to."""
    return document.get_measured_quantity("x").name if "x" in document.formulas else "x"


def _build_where_clause(document: Document) -> str:
    clauses = [f"{axis} is {document.formulas[axis].name}" for axis in "yx" if axis in document.formulas]
    if document.time_axis_description:
        clauses.append(f"{get_time_variable_name(document)} in {document.time_axis_description}")
    return ("where " if document.formulas else "") + ", ".join(clauses)


def build_equation(fit: Fit, document: Document) -> Equation:
    digits, is_imprecise = document.figure_settings.digits, False
    if digits == "fraction" and has_exact_fractions(fit):
        terms = [make_fraction(parameter.value) for parameter in fit.parameters]
        texts = [str(parameter.value) for parameter in fit.parameters]
    else:
        digit_count = {"auto": _MIN_DIGITS, "fraction": 15}.get(digits) or int(digits)
        if digit_count in STRICT_DIGIT_COUNTS:
            rounded, (low, high) = (
                [round_to_significant(parameter.value, digit_count) for parameter in fit.parameters],
                fit.points.y_bounds,
            )
            is_imprecise = (
                low < high
                and fit.compute_max_deviation([value.value for value in rounded])
                > (high - low) * _VISIBLE_DEVIATION
            )
        else:
            rounded = _round_parameters(fit, digit_count)
        terms, texts = list(map(make_number, rounded)), [value.text for value in rounded]
    values = {
        parameter.name: format_minus_sign(text) for parameter, text in zip(fit.parameters, texts, strict=True)
    }
    constant_first = NOTATIONS[document.figure_settings.notation].constant_first
    return Equation(
        fit.build_expression(terms, constant_first), values, _build_where_clause(document), is_imprecise
    )
