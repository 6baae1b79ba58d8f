"""Determine from the Jacobian at a minimum which parameters the data identify, and their covariance."""

import math
from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from .objectives import RELATIVE_ROUNDING, Trial
from .problem import Problem
from .qr import Column, compute_explained_squares, refactorize_qr, solve_least_squares, solve_triangular
from .solution import ParameterStatus

_MIN_EFFECT = 1e-9  # relative to y, for a change as large as the parameter
_DIVERGENCE_RATIO = 1e4  # times the parameter's typical magnitude
_MAX_CONVERGED_STEP = 0.05  # relative to the parameter


class FloatSolution(NamedTuple):
    """A `Solution` in floats, by parameter index. Each orthogonal direction changes the curve by norm 1."""

    values: list[float]
    sse: float
    statuses: dict[int, ParameterStatus]
    orthogonal_directions: list[list[float]]
    flat_directions: list[list[float]]
    estimated_count: int
    is_stalled: bool


def _to_dense_vector(indexes: Sequence[int], entries: Column, length: int) -> list[float]:
    entries_by_index = dict(zip(indexes, entries, strict=False))
    return [entries_by_index.get(i, 0.0) for i in range(length)]


def _find_flat_direction(trial: Trial, index: int, free_indexes: Sequence[int]) -> list[float]:
    """Return a unit step in parameter `index`, with the steps in `free_indexes` that compensate for it."""
    steps = solve_least_squares(refactorize_qr([trial.columns[i] for i in (*free_indexes, index)]))
    return _to_dense_vector([index, *free_indexes], [1.0, *(-step for step in steps)], len(trial.values))


def _is_numerically_singular(direction: Column, column_norms: Column) -> bool:
    """Return whether the effect of `direction` on the curve is within its rounding error.

    R's diagonal alone is not enough: several nearly dependent columns can hide a fully dependent one.
    """
    return not 0 < math.hypot(*map(mul, direction, column_norms, strict=True)) * RELATIVE_ROUNDING < 1


def analyze_identifiability(
    problem: Problem, trial: Trial, typical_magnitudes: Sequence[float], y_norm: float
) -> FloatSolution:
    """Return the solution at a `FullObjective` trial. `typical_magnitudes` is 0 for linear parameters."""
    values, count = trial.values, len(trial.values)
    *jacobian, residuals = trial.columns
    norms = [math.hypot(*column) for column in jacobian]
    scales = [typical_magnitudes[i] or (norms[i] and y_norm / norms[i]) or 1.0 for i in range(count)]
    magnitudes = [abs(value) + scale for value, scale in zip(values, scales, strict=True)]
    is_large = [abs(value) > _DIVERGENCE_RATIO * scale for value, scale in zip(values, scales, strict=True)]
    statuses = {i: ParameterStatus.AT_BOUND for i, value in enumerate(values) if value in problem.bounds[i]}
    flat_directions, estimated_count = [], count - len(statuses)
    for i in problem.nonlinear_indexes:
        if i not in statuses and norms[i] * magnitudes[i] <= _MIN_EFFECT * y_norm:
            statuses[i] = ParameterStatus.DIVERGENT if is_large[i] else ParameterStatus.UNIDENTIFIABLE
            flat_directions.append(_to_dense_vector([i], [1.0], count))
    # Remove one parameter at a time until the others are independent and have converged.
    # The linear ones come first, so that it is a nonlinear one that is found to be dependent.
    free = [i for i in (*problem.linear_indexes, *problem.nonlinear_indexes) if i not in statuses]
    while True:
        r_factor = refactorize_qr([*(jacobian[i] for i in free), residuals])
        steps = dict(zip(free, solve_least_squares(r_factor), strict=True))
        directions = [
            _to_dense_vector(free, solve_triangular(r_factor, [0.0] * k + [1.0]), count)
            for k in range(len(free))
        ]
        dependent = [
            i
            for i, direction in zip(free, directions, strict=True)
            if _is_numerically_singular(direction, norms)
        ]
        relative_steps = [
            abs(step) / (values[i] if i in problem.positive_indexes else magnitudes[i])
            for i, step in steps.items()
        ]
        if not dependent and max(relative_steps, default=0) <= _MAX_CONVERGED_STEP:
            break
        candidates = [i for i in free if i in problem.nonlinear_indexes] or free
        removed = (
            dependent[0] if dependent else max(candidates, key=lambda i: abs(steps[i] / (values[i] or 1)))
        )
        free.remove(removed)
        direction = _find_flat_direction(trial, removed, free)
        involved = [i for i, step in enumerate(direction) if abs(step) * norms[i] > 1e-6 * norms[removed]]
        if not dependent or any(is_large[i] for i in involved):
            status = ParameterStatus.DIVERGENT
            # A parameter that barely changes when the removed one doubles has a finite limit.
            involved = [
                i
                for i in involved
                if abs(direction[i] * values[removed])
                > 1e-3 * (abs(values[i]) if typical_magnitudes[i] else magnitudes[i])
            ]
        else:
            status = ParameterStatus.UNIDENTIFIABLE
            estimated_count -= 1
        involved.append(removed)
        flat_directions.append([step if i in involved else 0.0 for i, step in enumerate(direction)])
        statuses = dict.fromkeys(involved, status) | statuses
    is_stalled = compute_explained_squares(r_factor[-1]) > 1e-6 * trial.sse + (1e-12 * y_norm) ** 2
    return FloatSolution(
        values, trial.sse, statuses, directions, flat_directions, estimated_count, is_stalled
    )
