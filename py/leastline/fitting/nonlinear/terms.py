"""Measure each term's significance, and widen terms that are too sharp for the data to resolve."""

import math
from collections.abc import Collection, Sequence
from operator import itemgetter, sub

from .objectives import ProjectedObjective, Trial, zero_non_finite
from .parameter_roles import RoleKind
from .problem import Problem, Term
from .qr import Column, factorize_qr, pad_to_square

MIN_SIGNIFICANT_T = 8  # the best of many positions for a peak in pure noise reaches t = 4
_MAX_ARGUMENT_STEP = 3  # the change in a function's argument between adjacent points


def find_unshared_indexes(problem: Problem, term: Term) -> list[int]:
    """Return the nonlinear parameters that only `term` has. Peaks may share their width, for example."""
    return [
        i for i in term.nonlinear_indexes if sum(i in other.nonlinear_indexes for other in problem.terms) == 1
    ]


def rank_terms(objective: ProjectedObjective, trial: Trial) -> list[tuple[float, Term]]:
    """Return (t statistic, term) for each term with unshared parameters, least significant first."""
    problem, sample = objective.problem, objective.sample
    *jacobian, _ = problem.evaluate_jacobian_and_curve(sample.xs, trial.values)
    columns = pad_to_square(factorize_qr([sample.apply_weights(zero_non_finite(c)) for c in jacobian]) or [])
    rms_residual = math.sqrt(trial.sse / len(sample.xs))

    def compute_t_statistic(i: int) -> float:
        r_factor = factorize_qr([*columns[:i], *columns[i + 1 :], columns[i]]) if columns else None
        return abs(trial.values[i]) * r_factor[-1][-1] / rms_residual if r_factor else 0.0

    terms = [term for term in problem.terms if find_unshared_indexes(problem, term)]
    return sorted(
        ((max(map(compute_t_statistic, term.linear_indexes)), term) for term in terms), key=itemgetter(0)
    )


def widen_sharp_terms(
    problem: Problem, xs: Column, values: Sequence[float], indexes: Collection[int]
) -> list[float]:
    """Return `values` with the rates in `indexes` slowed to the spacing of `xs`, to restore a gradient."""
    spacing, values = (xs[-1] - xs[0]) / len(xs), list(values)
    for role in problem.roles:
        if role.kind is RoleKind.RATE and (index := role.parameter_index) in indexes:
            monomials, powers, _ = role.evaluate_monomial(xs, values)
            shifted, _, _ = role.evaluate_monomial([x + spacing for x in xs], values)
            step = min(map(abs, map(sub, shifted, monomials, strict=True)))
            if _MAX_ARGUMENT_STEP < step < 1e30 and abs(powers[0]) > 0.1:  # so that the root cannot overflow
                values[index] = problem.clamp(index, values[index] / step ** (1 / powers[0]))
    return values
