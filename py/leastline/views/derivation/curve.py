"""The derivation for a named curve or a custom formula: the objective, and a check of its minimum."""

import math
from fractions import Fraction
from functools import partial

from leastline.core.errors import Undefined
from leastline.core.number_format import format_number, round_for_display
from leastline.core.tasks import Task, map_with_progress
from leastline.document.analysis import Analysis
from leastline.fitting.models.curve_fit import CurveFit
from leastline.fitting.models.x_offset import apply_x_offset
from leastline.formula.derivative import compute_derivative
from leastline.formula.expression import (
    LITERAL_0,
    LITERAL_2,
    Expression,
    X,
    Y,
    make_number,
    make_symbol,
)
from leastline.formula.renderer import render_expression
from leastline.formula.substitution import simplify_expression
from leastline.views.diagnostics import format_list
from leastline.views.fit_method import format_fit_notes

from .context import build_partial, build_sum, tabulate_points
from .elements import (
    Formula,
    Parts,
    Step,
    format_cell,
    get_relation,
    state_identity,
)

_MAX_DERIVATIVE_LENGTH = 160  # characters


def _make_symbol(name: str, fit: CurveFit) -> Expression:
    """Return the symbol `name`, with a prime if a parameter has the same name."""
    return make_symbol(f"{name}′" if name in fit.curve.parameter_names else name)


def _apply_weight(term: Expression, fit: CurveFit) -> Expression:
    return _make_symbol("w", fit) * term if fit.points.is_weighted else term


def _build_objective_step(fit: CurveFit) -> Step:
    f, r, error = (_make_symbol(letter, fit) for letter in "frE")
    weights = ", each times its weight" if fit.points.is_weighted else ""
    parts: Parts = [
        "At each x the curve has a height, and a point's error is how far it lies above that.",
        state_identity(f, apply_x_offset(fit.curve.expression, fit.x0)),
        state_identity(r, Y - f),
        f"The best curve has the least total of the squared errors{weights}.",
        state_identity(error, build_sum(_apply_weight(r**2, fit))),
    ]
    return Step("Measure how far a curve misses", parts)


def _build_gradient_step(fit: CurveFit) -> Step:
    f, r, error = (_make_symbol(letter, fit) for letter in "frE")
    parameter, solution = _make_symbol("p", fit), fit.solution
    parts: Parts = [
        f"At its lowest, {error.text} is flat in each parameter {parameter.text} that is free to move.",
        state_identity(
            build_partial(error, parameter),
            -LITERAL_2 * build_sum(_apply_weight(r * build_partial(f, parameter), fit)),
            LITERAL_0,
        ),
    ]
    free_names = [
        name
        for name in fit.curve.parameter_names
        if any(name in direction for direction, _ in solution.orthogonal_directions)
    ]
    for name in free_names:
        derivative = apply_x_offset(
            simplify_expression(compute_derivative(fit.curve.expression, name)), fit.x0
        )
        if len(render_expression(derivative)) <= _MAX_DERIVATIVE_LENGTH:
            parts.append(state_identity(build_partial(f, make_symbol(name)), derivative))
    linear = [name for name in free_names if name not in solution.nonlinear_names]
    if not solution.nonlinear_names:
        parts.append("These equations are linear, so they are solved directly, with no search.")
    else:
        parts.append(
            f"No formula solves these for {format_list(solution.nonlinear_names)}. "
            "So the search tries many starts, drawn from the scales of the points, "
            "and goes downhill from the best (Levenberg–Marquardt)."
        )
        if linear:
            parts.append(f"At each trial, the equations are solved directly for {format_list(linear)}.")
    return Step("Find the bottom", parts)


def _round_with_relation(value: Fraction, digits: int) -> tuple[str, Expression]:
    rounded = round_for_display(value, digits)
    return get_relation(rounded), make_number(rounded)


def _build_residuals_step(fit: CurveFit) -> Step:
    def format_row(x: Fraction, y: Fraction, weight: Fraction) -> list[str]:
        fitted = fit.predict_fraction(x) if fit.sse else y
        weights = [weight] if fit.points.is_weighted else []
        return list(map(format_cell, [x, y, fitted, y - fitted, *weights, weight * (y - fitted) ** 2]))

    symbols = (_make_symbol(letter, fit) for letter in ("frw" if fit.points.is_weighted else "fr"))
    header = [X, Y, *symbols, _apply_weight(_make_symbol("r", fit) ** 2, fit)]
    table = tabulate_points(fit.points, header, format_row, [*[""] * (len(header) - 1), format_cell(fit.sse)])
    values = [
        Formula([("", make_symbol(name)), _round_with_relation(value, 8)])
        for name, value in fit.solution.values.items()
    ]
    result = Formula([("", _make_symbol("E", fit)), _round_with_relation(fit.sse, 6)])
    return Step(
        "Add up the squared errors",
        ["These are the values found.", *values, *format_fit_notes(fit), table, result],
    )


def _build_check_steps(fit: CurveFit) -> Task[list[Step]]:
    error, values = _make_symbol("E", fit).text, fit.solution.values
    parts: Parts = []
    for name, stderr in zip(values, fit.standard_errors, strict=True):
        if name in fit.parameters_without_stderr:
            continue
        perturbation = round_for_display(stderr or abs(values[name]) / 100 or Fraction(1, 100), 1, 1, 0).value
        effects = []
        for value in (values[name] - perturbation, values[name] + perturbation):
            block_sums = yield from map_with_progress(
                partial(fit.compute_block_sse, values=values | {name: value}), fit.points.blocks
            )
            increase = sum(block_sums) - float(fit.sse)
            effects.append(
                f"{'raises' if increase >= 0 else 'lowers'} {error} by {format_number(abs(increase), 3)}"
                if math.isfinite(increase)
                else f"leaves {error} with no value"
            )
        parts.append(
            f"Taking {format_number(perturbation)} from {name} {effects[0]}, and adding it {effects[1]}."
        )
    introduction = "Move one parameter at a time, and add up the squared errors again."
    return [Step("Check the answer", [introduction, *parts])] if parts else []


def build_steps(analysis: Analysis) -> Task[list[Step]]:
    fit = analysis.fit
    if fit is None:
        raise Undefined(analysis.error_message)
    if not isinstance(fit, CurveFit):
        raise Undefined(
            "The steps cover least squares in y, so they do not describe the fit by logarithms. For its "
            "working, fit a straight line to ln y against x, or against ln x for the power."
        )
    return [
        _build_objective_step(fit),
        _build_gradient_step(fit),
        _build_residuals_step(fit),
        *(yield from _build_check_steps(fit)),
    ]
