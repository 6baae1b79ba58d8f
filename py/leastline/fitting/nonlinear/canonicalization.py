"""Choose the conventional solution among those that give the same curve."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations

from leastline.core.tasks import Task

from .levenberg_marquardt import minimize_sse
from .objectives import ProjectedObjective, Trial, is_no_worse
from .parameter_roles import Role, RoleKind
from .periodogram import list_spacings
from .problem import Problem

_PLATEAU_NAME_PATTERNS = re.compile("(?i)top|max|upper|high"), re.compile("(?i)bot|min|low")


def _compute_angle_derivative(role: Role, values: Sequence[float], index: int) -> float:
    """Return ∂(angle)/∂(parameter `index`): for p, 1 in sin(wx + p) and −w in sin(w(x − p))."""
    shifted = list(values)
    shifted[index] += (step := abs(values[index]) or 1.0)
    difference = role.evaluate_angle([0.0], shifted)[0][0] - role.evaluate_angle([0.0], values)[0][0]
    return difference / step if math.isfinite(difference) else 0.0


def _find_phase_scales(problem: Problem, values: Sequence[float]) -> dict[int, float]:
    """Return the radians per unit of each phase, by parameter index."""
    return {
        role.parameter_index: abs(derivative)
        for role in problem.roles
        if role.kind is RoleKind.PHASE
        and (derivative := _compute_angle_derivative(role, values, role.parameter_index))
    }


def wrap_large_phases(objective: ProjectedObjective, trial: Trial) -> Trial:
    """Return `trial` with phases beyond 10⁶ radians reduced modulo 2π, to restore their precision."""
    values = list(trial.values)
    for i, scale in _find_phase_scales(objective.problem, values).items():
        if abs(values[i]) * scale > 1e6:
            values[i] = objective.problem.clamp(i, math.remainder(values[i], math.tau / scale))
    wrapped = trial if values == trial.values else objective.evaluate_now(values)
    return wrapped if is_no_worse(objective, wrapped, trial, 0.2) else trial


def _has_swapped_plateaus(problem: Problem, values: Sequence[float]) -> bool:
    """Return whether a parameter named like Top or max is below the one named like Bottom or min."""
    tops, bottoms = (
        [values[i] for i in problem.linear_indexes if pattern.search(problem.names[i])]
        for pattern in _PLATEAU_NAME_PATTERNS
    )
    return len(tops) == len(bottoms) == 1 and tops[0] < bottoms[0]


def _rank_values(problem: Problem, values: Sequence[float]) -> tuple[float, ...]:
    """Return a sort key that is lowest for the most conventional `values`."""
    phase_scales, groups = _find_phase_scales(problem, values), problem.parameter_groups
    return (
        _has_swapped_plateaus(problem, values),
        sum(values[i] < 0 for i in problem.nonlinear_indexes if i not in phase_scales),
        sum(values[i] < 0 for i in problem.linear_indexes),
        sum(abs(values[i]) * scale > math.pi for i, scale in phase_scales.items()),
        sum(values[i] not in (0, 1) for i in problem.nonlinear_indexes),
        *(values[group[0]] for group in groups if len(groups) > 1),
    )


def _iter_symmetries(problem: Problem, values: Sequence[float]) -> Iterator[dict[int, float]]:
    """Yield new values, by index, that may give the same curve once the linear parameters are refitted."""
    phase_scales, is_swapped = _find_phase_scales(problem, values), _has_swapped_plateaus(problem, values)
    kinds, groups = problem.role_kinds, problem.parameter_groups
    for group in groups:
        for size in (1, 2, 3):
            for indexes in combinations(group[:6], size):
                if is_swapped or any(values[i] < 0 and i not in phase_scales for i in indexes):
                    yield {i: -values[i] for i in indexes}
    if any(values[i] < 0 for i in problem.linear_indexes):
        # Swapping the rates in A·(e^(−bx) − e^(−cx)) negates A.
        pairs = (pair for group in groups for pair in combinations(group[:6], 2))
        yield from ({i: values[j], j: values[i]} for i, j in pairs if kinds[i] is kinds[j])
    for i, scale in phase_scales.items():
        period = math.tau / scale
        yield from ({i: math.remainder(values[i] + shift, period)} for shift in (0, period / 2))
    yield from ({i: 1.0} for i, kind in kinds.items() if kind in (RoleKind.SCALE, RoleKind.ADDEND))
    yield from ({i: 0.0} for i, kind in kinds.items() if kind is RoleKind.SHIFT)
    for first, second in combinations(groups, 2):
        if len(first) == len(second) and values[first[0]] > values[second[0]]:
            yield {i: values[j] for i, j in zip(first + second, second + first, strict=True)}


def _find_lowest_alias(objective: ProjectedObjective, best: Trial, role: Role, spacing: float) -> Task[Trial]:
    """Return `best` with the role's frequency below the Nyquist limit of `spacing`, if that fits as well."""
    problem, x, values = objective.problem, objective.sample.xs[0], list(best.values)
    ((angle, next_angle),) = role.evaluate_angle([x, x + spacing], values)
    _, (power,), _ = role.evaluate_monomial([x], values)
    advance = next_angle - angle
    if not math.pi < abs(advance) < math.inf or not (ratio := math.remainder(advance, math.tau) / advance):
        return best
    values[role.parameter_index] *= math.pow(abs(ratio), 1 / power)
    if not problem.is_feasible(role.parameter_index, values[role.parameter_index]):
        return best
    # Keep the angle at the first point, negated if the alias has a negative frequency.
    for i in _find_phase_scales(problem, values):
        if derivative := _compute_angle_derivative(role, values, i):
            angle_error = (angle if ratio > 0 else -angle) - role.evaluate_angle([x], values)[0][0]
            values[i] = problem.clamp(i, values[i] + math.remainder(angle_error, math.tau) / derivative)
    alias = yield from minimize_sse(objective, objective.evaluate_now(values), 1e-11, 30, 1e-6)
    return alias if is_no_worse(objective, alias, best, 1e-3) else best


def canonicalize_trial(
    objective: ProjectedObjective, best: Trial, spacing: float, pinned_indexes: Collection[int]
) -> Task[Trial]:
    """Return the most conventional equivalent of `best` that leaves `pinned_indexes` alone."""
    problem = objective.problem
    for role in problem.roles:
        if role.kind is RoleKind.FREQUENCY and role.parameter_index not in pinned_indexes:
            for step in (min(list_spacings(objective.sample.xs), default=spacing), spacing):
                best = yield from _find_lowest_alias(objective, best, role, step)
    canonical = best
    for _ in range(4 * len(problem.nonlinear_indexes)):
        for changes in _iter_symmetries(problem, canonical.values):
            if all(i not in pinned_indexes and problem.is_feasible(i, value) for i, value in changes.items()):
                trial = yield from objective.evaluate(
                    [changes.get(i, v) for i, v in enumerate(canonical.values)]
                )
                if is_no_worse(objective, trial, best) and (
                    _rank_values(problem, trial.values) < _rank_values(problem, canonical.values)
                ):
                    canonical = trial
                    break
        else:
            break
    return canonical
