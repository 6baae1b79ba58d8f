"""Estimate a curve's parameters: exactly if it is linear in them, and otherwise by a numerical search."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from leastline.core.errors import Undefined
from leastline.core.rational import get_magnitude, get_power_of_ten
from leastline.core.tasks import Task, map_with_progress
from leastline.fitting.points import Points
from leastline.formula.compiler import CompiledExpressions
from leastline.formula.curve import Curve
from leastline.formula.expression import Expression, make_fraction
from leastline.formula.linearity import find_linear_parameters
from leastline.table.block import RowPosition

from .constraints import Constraints, is_within_bounds
from .linear_solver import solve_linear
from .problem import Problem
from .samples import Sample
from .solution import ParameterStatus, Solution
from .solver import solve_from_warm_start, solve_problem

_MAX_UNSCALED_MAGNITUDE = 100  # of Σwy²; beyond it the residuals are rescaled so that no square overflows

type _FixedItems = tuple[tuple[str, Fraction], ...]


def _substitute_fixed(curve: Curve, fixed: Mapping[str, Fraction]) -> tuple[Expression, list[str]]:
    """Return the expression with the `fixed` values in it, and the names of the free parameters."""
    expression = curve.substitute({name: make_fraction(value) for name, value in fixed.items()})
    return expression, [name for name in curve.parameter_names if name not in fixed]


@lru_cache(maxsize=32)
def _is_linear(curve: Curve, fixed: _FixedItems) -> bool:
    expression, names = _substitute_fixed(curve, dict(fixed))
    return find_linear_parameters(expression, names) == names


@lru_cache(maxsize=32)
def _build_problem(
    curve: Curve,
    fixed: _FixedItems,
    bounds: tuple[tuple[str, tuple[float, float]], ...],
    positive_names: tuple[str, ...],
) -> Problem:
    return Problem(*_substitute_fixed(curve, dict(fixed)), dict(bounds), positive_names)


def _make_domain_error(points: Points, expression: Expression, names: Sequence[str]) -> Task[Undefined]:
    """Return an error that names a point at which `expression` is undefined for all parameters tried."""
    evaluate = CompiledExpressions([expression], names)
    for block_index, block in points.blocks_by_index.items():
        undefined: Sequence[int] = range(len(block))
        for scale in (1.1, -0.9, 1e-12, -1e-12, 1e12, -1e12):
            (ys,) = evaluate(
                [block.x.floats[i] for i in undefined], [scale * 1.1**k for k in range(len(names))]
            )
            undefined = [i for i, y in zip(undefined, ys, strict=True) if not math.isfinite(y)]
            yield 0.0
        if undefined:
            point = points.describe_row(RowPosition(block_index, block.row_indices[undefined[0]]))
            return Undefined(f"The formula has no value at {point}: exclude or correct it.")
    return Undefined("No values were found at which the formula is defined for every point: give a start.")


def _solve_exactly(points: Points, curve: Curve, fixed: Mapping[str, Fraction]) -> Task[Solution]:
    expression, names = _substitute_fixed(curve, fixed)
    solution = yield from solve_linear(points, expression, names)
    if solution is None:
        raise (yield from _make_domain_error(points, expression, names))
    return solution


def _to_named_fractions(names: Sequence[str], floats: Sequence[float]) -> dict[str, Fraction]:
    if not all(map(math.isfinite, floats)):
        raise OverflowError
    return dict(zip(names, map(Fraction, floats), strict=True))


def _solve_numerically(
    points: Points,
    curve: Curve,
    constraints: Constraints,
    positive_names: tuple[str, ...],
    origin: Fraction,
    global_search: bool,
) -> Task[Solution]:
    problem = _build_problem(
        curve, tuple(constraints.fixed.items()), constraints.float_bounds, positive_names
    )
    names, sum_yy = problem.names, (yield from points.compute_moments()).yy
    magnitude = get_magnitude(sum_yy) if sum_yy else 0
    scale = get_power_of_ten(-magnitude // 2 if abs(magnitude) > _MAX_UNSCALED_MAGNITUDE else 0)
    samples = yield from map_with_progress(
        lambda block: Sample.from_block(block, origin, float(scale)), points.blocks
    )
    start = {names.index(name): float(value) for name, value in constraints.start.items()}
    result = None
    if not global_search and len(start) == len(names):
        result = yield from solve_from_warm_start(problem, samples, [start[i] for i in range(len(names))])
    result = result or (yield from solve_problem(problem, samples, start, global_search=global_search))
    if result is None:
        raise (yield from _make_domain_error(points, *_substitute_fixed(curve, constraints.fixed)))

    values = _to_named_fractions(names, result.values)
    statuses = {names[i]: status for i, status in result.statuses.items()}
    for name, bounds in constraints.bounds.items():
        if statuses.get(name) is ParameterStatus.AT_BOUND:
            values[name] = next(
                bound for bound in bounds if bound is not None and float(bound) == values[name]
            )
    return Solution(
        values,
        Fraction(result.sse) / scale**2,
        statuses,
        [(_to_named_fractions(names, direction), scale**-2) for direction in result.orthogonal_directions],
        [_to_named_fractions(names, direction) for direction in result.flat_directions],
        result.estimated_count,
        tuple(names[i] for i in problem.nonlinear_indexes),
        result.is_stalled,
    )


def _is_feasible(solution: Solution, constraints: Constraints) -> bool:
    return all(
        is_within_bounds(solution.values[name], bounds)
        for name, bounds in constraints.bounds.items()
        if name in solution.values
    )


def estimate_parameters(
    points: Points,
    curve: Curve,
    constraints: Constraints,
    positive_names: tuple[str, ...] = (),
    origin: Fraction = Fraction(0),
    global_search: bool = True,
) -> Task[Solution]:
    """Return the fit of `curve` in x − `origin`. Without `global_search`, only refine `constraints.start`."""
    fixed = constraints.fixed
    is_linear = not origin and _is_linear(curve, tuple(fixed.items()))
    solution = (yield from _solve_exactly(points, curve, fixed)) if is_linear else None
    if not solution or not _is_feasible(solution, constraints):
        solution = yield from _solve_numerically(
            points, curve, constraints, positive_names, origin, global_search
        )
        if is_linear:
            # The numerical solution identifies the active bounds, and the other parameters are then exact.
            active = {
                name: solution.values[name]
                for name in solution.get_names_with_status(ParameterStatus.AT_BOUND)
            }
            exact = yield from _solve_exactly(points, curve, fixed | active)
            if _is_feasible(exact, constraints):
                statuses = exact.statuses | dict.fromkeys(active, ParameterStatus.AT_BOUND)
                solution = exact._replace(values=exact.values | active, statuses=statuses)
    values = solution.values | fixed
    return solution._replace(
        values={name: values[name] for name in curve.parameter_names},
        statuses=solution.statuses | dict.fromkeys(fixed, ParameterStatus.FIXED),
    )
