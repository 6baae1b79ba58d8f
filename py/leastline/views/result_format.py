"""Results with their uncertainties and units, such as slope = (100.368 ± 0.015) V/A."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from leastline.core import unit_powers
from leastline.core.errors import LeastlineError
from leastline.core.number_format import format_number, format_power_of_ten
from leastline.core.uncertainty_format import round_measurement
from leastline.core.units import divide_units, raise_unit
from leastline.document.analysis import Analysis
from leastline.document.document import Document
from leastline.fitting.models.fit_result import Fit
from leastline.fitting.models.fitted_function import Dimension

from .diagnostics import format_diagnostic
from .equation import Equation, build_equation
from .fit_description import describe_fit
from .series_comparison import describe_series_comparison
from .slope_bounds import compute_slope_half_range, get_extreme_lines

if TYPE_CHECKING:  # not imported at start-up
    from leastline.fitting.stats.derived_quantities import DerivedQuantity

_MONOTONICITY_SAMPLES = 16


class FormattedQuantity(NamedTuple):
    name: str
    value: str
    error: str = ""
    exponent: int = 0
    suffix: str = ""  # the power of ten and the unit

    @property
    def affixes(self) -> tuple[str, str]:
        """The text before and after `value`."""
        error, suffix = self.error and f" ± {self.error}", self.suffix and f" {self.suffix}"
        return ("(", f"{error}){suffix}") if error and suffix else ("", error + suffix)

    @property
    def text(self) -> str:
        return f"{self.name} = {self.value.join(self.affixes)}"


def format_quantity(
    name: str, value: Fraction, error: Fraction | None, unit: str, fallback_text: str = ""
) -> FormattedQuantity:
    """Return `value` rounded to `error`. If there is no error, `fallback_text` is its text when given."""
    if not error:
        return FormattedQuantity(
            name, format_power_of_ten(fallback_text or format_number(value)), suffix=unit
        )
    rounded = round_measurement(value, error)
    return FormattedQuantity(name, *rounded, f"{rounded.power_suffix} {unit}".strip())


def format_unit(dimension: Dimension | None, document: Document) -> str:
    """Return the unit of a quantity with `dimension`.

    A label without a unit is not assumed to be dimensionless: "per mg" is right either way, but mg⁻¹ is not.
    """
    if dimension is None:
        return ""
    (y_power, x_power), (x_name, x_unit) = dimension, document.x_quantity
    y_unit = document.y_quantity.unit if y_power else ""
    if not x_power:
        return y_unit
    if x_power < 0:
        return x_unit
    is_dimensionless = not y_power or (
        (formula := document.get_formula("y")) is not None and formula.is_dimensionless
    )
    if document.formulas and x_unit and (y_unit or is_dimensionless):
        y_powers = unit_powers.parse_unit_powers(y_unit) if y_unit else {}
        return unit_powers.format_unit(
            unit_powers.multiply_powers(y_powers, unit_powers.parse_unit_powers(x_unit), -x_power)
        )
    if y_unit and x_unit:
        return divide_units(y_unit, x_unit, x_power)
    if x_unit:
        return f"per {x_unit if x_power == 1 else raise_unit(x_unit, x_power)}"
    return f"{y_unit} per unit of {x_name if x_power == 1 else raise_unit(x_name, x_power)}" if y_unit else ""


def format_parameters(
    fit: Fit, document: Document, equation: Equation, with_errors: bool = True
) -> list[FormattedQuantity]:
    errors = fit.standard_errors if with_errors else [None] * len(fit.parameters)
    return [
        format_quantity(
            parameter.name,
            parameter.value,
            error,
            format_unit(parameter.dimension, document),
            equation.parameter_texts[parameter.name],
        )
        for parameter, error in zip(fit.parameters, errors, strict=True)
    ]


def _compute_derived_quantities(fit: Fit, document: Document) -> list[DerivedQuantity]:
    """Return the model's derived quantities and the user's, skipping invalid formulas."""
    if not document.fit_settings.derive and not fit.builtin_quantities:
        return []
    from leastline.fitting.stats.derived_quantities import (
        compute_builtin_quantities,
        derive_quantity,
        split_formulas,
    )

    quantities = compute_builtin_quantities(fit)
    with suppress(LeastlineError):
        for formula in split_formulas(document.fit_settings.derive):
            with suppress(LeastlineError):
                quantities.append(derive_quantity(fit, formula))
    return quantities


def format_derived_quantities(fit: Fit, document: Document) -> list[FormattedQuantity]:
    quantities = _compute_derived_quantities(fit, document)
    return [
        format_quantity(
            quantity.name,
            quantity.value,
            quantity.stderr,
            quantity.unit or format_unit(quantity.dimension, document),
        )
        for quantity in quantities
        if quantity.value is not None
    ]


def _evaluate_on_line(fit: Fit, line: Sequence[Fraction], formula: str) -> Fraction | None:
    from copy import copy

    from leastline.fitting.stats.derived_quantities import derive_quantity

    line_fit = copy(fit)
    line_fit.parameters = [
        parameter._replace(value=value) for parameter, value in zip(fit.parameters, line, strict=False)
    ]
    return derive_quantity(line_fit, formula).value


def format_slope_bounds(analysis: Analysis) -> list[FormattedQuantity]:
    """Return the slope and each derived quantity, ± half its difference between the extreme lines."""
    fit, document, lines = analysis.fit, analysis.document, get_extreme_lines(analysis)
    if not (fit and lines and analysis.slope_bounds):
        return []
    slope, method = fit.parameters[0], "by error bars" if analysis.slope_bounds.lines else "by end bars"
    quantities = [
        format_quantity(
            f"slope {method}",
            slope.value,
            compute_slope_half_range(lines),
            format_unit(slope.dimension, document),
        )
    ]
    # The difference between the extremes bounds a quantity only if it is monotonic between them.
    interpolated_lines = [
        [a + (b - a) * Fraction(i, _MONOTONICITY_SAMPLES) for a, b in zip(*lines, strict=True)]
        for i in range(_MONOTONICITY_SAMPLES + 1)
    ]
    for quantity in _compute_derived_quantities(fit, document):
        values = [
            value
            for line in interpolated_lines
            if (value := _evaluate_on_line(fit, line, quantity.formula)) is not None
        ]
        if (
            quantity.value is None
            or len(values) < len(interpolated_lines)
            or sorted(values) not in (values, values[::-1])
        ):
            quantities.append(
                FormattedQuantity(
                    f"{quantity.name} {method}", "none, as it turns or has no value between the two lines"
                )
            )
        else:
            quantities.append(
                format_quantity(
                    f"{quantity.name} {method}",
                    quantity.value,
                    abs(values[0] - values[-1]) / 2,
                    quantity.unit,
                )
            )
    return quantities


def prefix_series_name(series: Analysis, text: str) -> str:
    """Return `text` prefixed with the name of `series`, if it has one."""
    name = series.document.series_name
    return f"{name}: {text}" if name else text


def format_result_lines(analysis: Analysis) -> list[str]:
    fit, document = analysis.fit, analysis.document
    assert fit is not None
    quantities = [
        *format_parameters(fit, document, build_equation(fit, document)),
        *format_derived_quantities(fit, document),
        *format_slope_bounds(analysis),
    ]
    return [quantity.text for quantity in quantities]


def format_equation_lines(analysis: Analysis) -> list[str]:
    return [
        prefix_series_name(
            series, build_equation(series.fit, series.document).text if series.fit else series.error_message
        )
        for series in analysis.series_analyses
    ]


def format_latex_equations(analysis: Analysis) -> str:
    """Return the equation as LaTeX math, or an array of equations for several series."""
    if analysis.fit and not analysis.named_series:
        return build_equation(analysis.fit, analysis.document).latex
    from leastline.formula.latex import escape_latex

    rows = (
        rf"\mbox{{{escape_latex(series.document.series_name)}:}} & "
        f"{build_equation(fit, series.document).latex}"
        for series, fit in analysis.fitted_series
    )
    return "\\begin{array}{ll}\n" + " \\\\\n".join(rows) + "\n\\end{array}"


def format_result_text(analysis: Analysis) -> str:
    """Return the result as self-contained text.

    The equation is included where it defines the parameters: for a curve, or for a date axis.
    """
    lines = []
    for series, fit in analysis.fitted_series:
        equation = (
            [build_equation(fit, series.document).text]
            if not fit.slope_intercept or series.document.time_axis_description
            else []
        )
        lines += [
            prefix_series_name(series, line)
            for line in (*equation, *format_result_lines(series), *map(format_diagnostic, fit.warnings))
        ]
    return "\n".join(
        filter(None, [*lines, describe_series_comparison(analysis), f"({describe_fit(analysis)})"])
    )
