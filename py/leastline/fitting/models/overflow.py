"""Detection of a best fit that floating point cannot represent.

Far from x = 0, the factor of an exponential can overflow, and the solver then stops at a worse curve.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction

from leastline.core.errors import Undefined
from leastline.core.number_format import round_for_display
from leastline.core.tasks import Task
from leastline.fitting.diagnostics import Diagnostic
from leastline.fitting.nonlinear.constraints import Constraints
from leastline.fitting.nonlinear.estimation import estimate_parameters
from leastline.fitting.nonlinear.invariance import find_absorbing_parameters
from leastline.fitting.nonlinear.parameter_roles import find_exponentials
from leastline.fitting.nonlinear.solution import ParameterStatus, Solution
from leastline.fitting.points import Points
from leastline.formula.compiler import CompiledExpressions
from leastline.formula.curve import Curve
from leastline.formula.expression import Expression, X, make_integer, make_number
from leastline.formula.renderer import render_expression

from .named_curves import CurveDefinition
from .x_offset import apply_x_offset, choose_distant_x_offset, choose_x_offset

_OVERFLOW_THRESHOLD = 1e280  # leaves room below the largest float for a factor and for derivatives
_WARNING_THRESHOLD = 1e200  # the solver can already stall at this magnitude
_SIGNIFICANT_SSE_RATIO = Fraction(99, 100)


def _evaluate_node(xs: Sequence[Fraction], node: Expression, solution: Solution) -> Sequence[float]:
    values = solution.values
    return CompiledExpressions([node], list(values))(list(map(float, xs)), list(map(float, values.values())))[
        0
    ]


def _is_overflowing(
    points: Points, node: Expression, solution: Solution, threshold: float = _OVERFLOW_THRESHOLD
) -> bool:
    return not 1 / threshold < max(_evaluate_node(points.x_bounds, node, solution)) < threshold


def _iter_x_substitutions(
    curve: Curve, solution: Solution, x_offset: Fraction
) -> Iterator[tuple[Expression, Expression, list[Expression]]]:
    """Yield the shift and the rescaling of x, each with its generator and affected exponentials."""
    nodes, x_scale = (
        find_exponentials(curve.expression),
        make_number(round_for_display(abs(x_offset), 17, 400)),
    )
    # An exponential that is 1 at x = 0 has no location parameter that could move it to the data.
    unshifted_nodes = [node for node in nodes if _evaluate_node([Fraction(0)], node, solution)[0] == 1]
    yield apply_x_offset(X, x_offset), make_integer(1), unshifted_nodes
    yield X / x_scale, X, [node for node in nodes if node.kind == "power" and node.children[0].text == "x"]


def _refit_unshifted(
    points: Points,
    definition: CurveDefinition,
    curve: Curve,
    constraints: Constraints,
    invariant_values: Mapping[str, Fraction],
) -> Task[Solution]:
    """Fit `curve` in x itself, starting from the parameters that the substitution of x leaves unchanged."""
    positive = definition.positive_parameters
    partial_constraints = Constraints({}, constraints.fixed | dict(invariant_values), constraints.bounds)
    partial_solution = yield from estimate_parameters(points, curve, partial_constraints, positive)
    start = {name: value for name, value in partial_solution.values.items() if name not in constraints.fixed}
    return (
        yield from estimate_parameters(
            points, curve, constraints._replace(start=start), positive, global_search=False
        )
    )


def resolve_overflow(
    points: Points, definition: CurveDefinition, curve: Curve, constraints: Constraints, solution: Solution
) -> Task[Solution]:
    """Return `solution`, or a better one that is found by shifting or rescaling x.

    Raise `Undefined` if the better one overflows when it is written in x.
    """
    x_offset = choose_x_offset(points, math.inf)
    if not x_offset or not (solution.flat_directions or solution.is_stalled):
        return solution
    for new_x, generator, nodes in _iter_x_substitutions(curve, solution, x_offset):
        if not nodes:
            continue
        new_curve = curve._replace(expression=curve.substitute({"x": new_x}))
        try:
            trial = yield from estimate_parameters(
                points, new_curve, constraints, definition.positive_parameters
            )
            if trial.sse >= solution.sse * _SIGNIFICANT_SSE_RATIO or trial.get_names_with_status(
                ParameterStatus.DIVERGENT
            ):
                continue
            # If no free parameter absorbs the substitution, as with y0 fixed, `trial` is another model.
            absorbing = find_absorbing_parameters(
                new_curve, trial, generator, list(map(float, points.x_bounds))
            )
            if not absorbing:
                continue
            if not any(_is_overflowing(points, node, trial) for node in nodes):
                invariant_values = {
                    name: value for name, value in trial.values.items() if name not in absorbing
                }
                refit = yield from _refit_unshifted(points, definition, curve, constraints, invariant_values)
                return refit if refit.sse < solution.sse else solution
        except Undefined, OverflowError:
            continue
        advice = f"type a formula with ({render_expression(new_x)}) in place of x"
        if names := definition.offset_dependent_parameters:
            advice = f"leave {' and '.join(names)} free, or {advice}"
        raise Undefined(f"This far from x = 0, the best curve needs numbers too large to compute: {advice}.")
    return solution


def detect_possible_overflow(points: Points, curve: Curve, solution: Solution) -> tuple[Diagnostic, ...]:
    """Return a warning if `solution` is poorly determined and an exponential is close to overflow."""
    x_offset = choose_distant_x_offset(points)
    if not x_offset or not (solution.flat_directions or solution.is_stalled):
        return ()
    nodes = find_exponentials(curve.expression)
    if not any(_is_overflowing(points, node, solution, _WARNING_THRESHOLD) for node in nodes):
        return ()
    return (Diagnostic("possible_overflow", (render_expression(apply_x_offset(X, x_offset)),)),)
