"""Formulas of the parameters, with standard errors by the delta method."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from leastline.core.errors import LeastlineError, Undefined, quote_text
from leastline.core.rational import compute_sqrt
from leastline.core.units import split_label
from leastline.fitting.diagnostics import Diagnostic, DiagnosticCode
from leastline.fitting.models.fit_result import Fit
from leastline.fitting.models.fitted_function import Dimension
from leastline.formula.derivative import compute_derivative
from leastline.formula.evaluator import evaluate_expression
from leastline.formula.expression import Expression, find_symbol_names
from leastline.formula.parser import parse_formula

MAX_FORMULAS = 20
_NAME_PATTERN = r"[^\W\d][^=*^+]*"
_ARITHMETIC_PATTERN = r"\w [-−/] \d"


class DerivedQuantity(NamedTuple):
    formula: str  # as typed, with its label
    name: str
    unit: str
    value: Fraction | None = None
    stderr: Fraction | None = None
    diagnostics: tuple[Diagnostic, ...] = ()
    dimension: Dimension | None = None  # replaces `unit` for a built-in quantity


def split_formulas(text: str) -> list[str]:
    """Return the nonblank lines of `text`."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if len(lines) > MAX_FORMULAS:
        raise LeastlineError(f"There are {len(lines):,} formulas, and the limit is {MAX_FORMULAS}.")
    return lines


@lru_cache(maxsize=2 * MAX_FORMULAS)
def _parse_with_derivatives(text: str, names: tuple[str, ...]) -> tuple[Expression, dict[str, Expression]]:
    """Return the expression and its derivative by each parameter in it. Cached for drags."""
    expression = parse_formula(text, names)
    used_names = find_symbol_names(expression)
    return expression, {name: compute_derivative(expression, name) for name in names if name in used_names}


def derive_quantity(fit: Fit, formula: str) -> DerivedQuantity:
    """Return the value and standard error of `formula`, which may have a label: `g (m/s²) = 4*pi^2/slope`."""
    label, _, body = (part.strip() for part in formula.rpartition("="))
    values = {parameter.name: parameter.value for parameter in fit.parameters}
    if label and (
        not re.fullmatch(_NAME_PATTERN, split_label(label).name) or re.search(_ARITHMETIC_PATTERN, label)
    ):
        raise LeastlineError(
            f"In {quote_text(formula, 60)}, put a name before the =, and the formula after it."
        )
    expression, derivatives = _parse_with_derivatives(body, tuple(values))
    quantity = DerivedQuantity(formula, *(split_label(label) if label else (body, "")))
    try:
        quantity = quantity._replace(value=evaluate_expression(expression, values))
        if (fit.covariance is None and not fit.parameters_without_stderr) or not derivatives:
            return quantity
        gradient = {name: evaluate_expression(derivative, values) for name, derivative in derivatives.items()}
    except Undefined as error:
        code: DiagnosticCode = (
            "quantity_undefined" if quantity.value is None else "quantity_gradient_undefined"
        )
        return quantity._replace(diagnostics=(Diagnostic(code, (quantity.name,), cause=str(error)),))
    if not fit.is_identifiable(gradient):
        return quantity._replace(
            value=None, diagnostics=(Diagnostic("quantity_unidentifiable", (quantity.name,)),)
        )
    if not fit.has_stderr(gradient):
        return quantity._replace(diagnostics=(Diagnostic("quantity_not_estimated", (quantity.name,)),))
    if (covariance := fit.covariance) is None:
        return quantity
    components = [(i, gradient[name]) for i, name in enumerate(values) if name in gradient]
    variance = sum((a * b * covariance[i][j] for i, a in components for j, b in components), Fraction(0))
    return quantity._replace(stderr=compute_sqrt(max(variance, Fraction(0))))


def compute_builtin_quantities(fit: Fit) -> list[DerivedQuantity]:
    """Return the model's own quantities, such as a half-life, that exceed their standard error."""
    quantities = (
        derive_quantity(fit, f"{name} = {formula}")._replace(dimension=dimension)
        for name, formula, dimension in fit.builtin_quantities
    )
    return [
        quantity
        for quantity in quantities
        if quantity.value is not None and quantity.value > (quantity.stderr or 0)
    ]


def compute_derived_quantities(fit: Fit, text: str) -> list[DerivedQuantity]:
    """Return the built-in quantities, followed by one for each line of `text`."""
    return [*compute_builtin_quantities(fit), *(derive_quantity(fit, line) for line in split_formulas(text))]
