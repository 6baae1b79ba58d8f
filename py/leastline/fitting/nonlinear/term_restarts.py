"""Escape a local minimum by removing insignificant terms and reinserting them where the residuals are large.

The multistart search runs on bin means, in which close peaks merge and narrow ones disappear.
"""

import math
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from itertools import accumulate, chain
from operator import sub

from leastline.core.tasks import Task

from .initial_values import InitialValueSampler
from .levenberg_marquardt import minimize_sse
from .multistart import is_white_noise
from .objectives import ProjectedObjective, Trial, get_sse, zero_non_finite
from .problem import Problem, Term
from .qr import Column
from .samples import Sample
from .terms import MIN_SIGNIFICANT_T, find_unshared_indexes, rank_terms, widen_sharp_terms

_SPLIT_FRACTION = 0.25  # how much each half of a split term differs from the original, relative to its norm
_MAX_TERM_HEIGHT = 2  # times the range of y; a taller term must be cancelled by another
_SAMPLES_PER_BUMP = 8


def _remove_terms(objective: ProjectedObjective, terms: Sequence[Term]) -> ProjectedObjective:
    """Return the objective without `terms`, for values in which their linear parameters are 0."""
    problem = copy(objective.problem)
    problem.terms = [term for term in problem.terms if term not in terms]
    return ProjectedObjective(problem, objective.sample, 1e-5)


def _set_to_zero(values: Sequence[float], indexes: Collection[int]) -> list[float]:
    return [0.0 if i in indexes else value for i, value in enumerate(values)]


def _iter_split_starts(
    objective: ProjectedObjective, values: Sequence[float], spare_term: Term
) -> Iterator[list[float]]:
    """Yield starts in which `spare_term` takes over half of a term whose parameters have the same roles."""
    problem, xs = objective.problem, objective.sample.xs
    spare_indexes = find_unshared_indexes(problem, spare_term)
    spare_kinds = [problem.role_kinds[i] for i in spare_indexes]
    jacobian = dict(
        zip(problem.nonlinear_indexes, problem.evaluate_nonlinear_jacobian(xs, values), strict=True)
    )
    for term in problem.terms:
        indexes = find_unshared_indexes(problem, term)
        if term is spare_term or [problem.role_kinds[i] for i in indexes] != spare_kinds:
            continue
        basis = zip(term.linear_indexes, term.evaluate_basis(xs, values), strict=True)
        norm = max(abs(values[i]) * math.hypot(*column) for i, column in basis)
        for split_index in indexes:
            step = _SPLIT_FRACTION * norm / (math.hypot(*zero_non_finite(jacobian[split_index])) or math.inf)
            start = list(values)
            for i, j in zip(indexes, spare_indexes, strict=True):
                start[i] = problem.apply_step(i, values[i], step if i == split_index else 0.0)
                start[j] = problem.apply_step(j, values[i], -step if i == split_index else 0.0)
            yield start


def _find_bumps(residuals: Column) -> list[range]:
    """Return the disjoint windows of `residuals` with the most significant sums: two of each sign."""
    prefix_sums, length = [0.0, *accumulate(residuals)], 1
    windows = []
    while 4 * length <= len(residuals):
        sums = map(sub, prefix_sums[length:], prefix_sums, strict=False)
        windows += [(total / math.sqrt(length), start, start + length) for start, total in enumerate(sums)]
        length *= 2
    bumps = []
    for select in (max, min, max, min):
        if windows:
            _, start, stop = select(windows)
            bumps.append(range(start, stop))
            windows = [(score, low, high) for score, low, high in windows if high <= start or stop <= low]
    return bumps


def _make_gaussian_sample(xs: Column, bump: range) -> Sample:
    """Return points on a Gaussian that falls to 1/e halfway from each end of `bump` to the next x."""
    low = (xs[max(bump[0] - 1, 0)] + xs[bump[0]]) / 2
    high = (xs[bump[-1]] + xs[min(bump.stop, len(xs) - 1)]) / 2
    zs = (-2, -1, -0.5, 0, 0.5, 1, 2)
    # The xs are clamped because the formula may be undefined outside the data.
    clamped_xs = [min(max((low + high + z * (high - low)) / 2, xs[0]), xs[-1]) for z in zs]
    return Sample(clamped_xs, [math.exp(-z * z) for z in zs])


def _fit_term(
    problem: Problem, values: Sequence[float], term: Term, sample: Sample, seed: int
) -> Task[list[float]]:
    """Return `values` with the unshared parameters of `term` fitted to `sample`."""
    isolated, indexes = copy(problem), find_unshared_indexes(problem, term)
    isolated.terms, isolated.evaluate_offset = [term], None
    objective, sampler = ProjectedObjective(isolated, sample), InitialValueSampler(isolated, sample, seed)
    starts = (
        _set_to_zero(sampler.resample(values, indexes), problem.linear_indexes)
        for _ in range(_SAMPLES_PER_BUMP)
    )
    best = yield from minimize_sse(objective, min(map(objective.evaluate_now, starts), key=get_sse), 0.1, 6)
    return [best.values[i] if i in indexes else value for i, value in enumerate(values)]


def _list_bump_starts(
    objective: ProjectedObjective, values: Sequence[float], term: Term, residuals: Column, seed: int
) -> Task[list[list[float]]]:
    """Return starts in which `term`, if it has a position and a width, matches a bump of `residuals`.

    It is fitted to a Gaussian: on the bump's own few points it would collapse to a spike.
    """
    problem, xs, starts = objective.problem, objective.sample.xs, []
    indexes = find_unshared_indexes(problem, term)
    for bump in _find_bumps(residuals) if len(indexes) > 1 and not problem.is_periodic else ():
        start = yield from _fit_term(problem, values, term, _make_gaussian_sample(xs, bump), seed)
        starts.append(widen_sharp_terms(problem, xs, start, indexes))
    return starts


def _has_cancelling_terms(objective: ProjectedObjective, trial: Trial) -> bool:
    problem, (xs, ys, _) = objective.problem, objective.sample
    return any(
        abs(trial.values[i]) * max(map(abs, column)) > _MAX_TERM_HEIGHT * (max(ys) - min(ys))
        for term in problem.terms
        if term.nonlinear_indexes
        for i, column in zip(term.linear_indexes, term.evaluate_basis(xs, trial.values), strict=True)
    )


def _reinsert_terms(
    objective: ProjectedObjective, trial: Trial, terms: Sequence[Term], seed: int
) -> Task[Trial]:
    """Return the minimum after removing `terms`, refitting, and reinserting each at its best start.

    With three or more, nothing is refitted until the last is back, or a term would widen to cover the others.
    """
    starts = iter([trial.values])
    for k in range(len(terms) + 1):
        reduced = _remove_terms(objective, terms[k:])
        removed_indexes = {i for term in terms[k:] for i in term.linear_indexes}
        trial, max_trials = Trial(math.inf, trial.values), 0 if removed_indexes and len(terms) > 2 else 25
        for start in starts:
            candidate = yield from reduced.evaluate(_set_to_zero(start, removed_indexes))
            candidate = yield from minimize_sse(reduced, candidate, 1e-4, max_trials, best_trial=trial)
            # Two cancelling terms can imitate three, which would leave no residual for the third to fit.
            if trial.sse == math.inf or not (removed_indexes and _has_cancelling_terms(reduced, candidate)):
                trial = min(trial, candidate, key=get_sse)
        if k < len(terms):
            extended, residuals = _remove_terms(objective, terms[k + 1 :]), reduced.compute_residuals(trial)
            bump_starts = yield from _list_bump_starts(extended, trial.values, terms[k], residuals, seed)
            starts = chain(bump_starts, _iter_split_starts(extended, trial.values, terms[k]))
    return trial


def restart_terms(objective: ProjectedObjective, trial: Trial, seed: int) -> Task[Trial | None]:
    """Return a trial in a lower basin than `trial`, or None."""
    is_periodic = objective.problem.is_periodic
    if len(objective.problem.terms) < 2 or not 0 < trial.sse < math.inf:
        return None
    is_noise = is_white_noise(objective.compute_residuals(trial))
    if is_noise and is_periodic:
        return None
    ranking = rank_terms(objective, trial)
    # A negative peak among positive ones often only corrects the shape of a peak that should be two.
    signs = {
        trial.values[term.linear_indexes[0]] > 0 for _, term in ranking if len(term.nonlinear_indexes) > 1
    }
    is_suspect = not is_noise or len(signs) > 1
    weak_terms = [term for t, term in ranking if t < MIN_SIGNIFICANT_T or is_suspect]
    attempts = [weak_terms[:1]] if weak_terms else []
    if len(weak_terms) > 1 and not is_periodic:
        attempts += [weak_terms[:2], weak_terms[1:2]]
    if len(weak_terms) > 2 and not is_periodic and is_suspect:
        attempts.append(weak_terms)
    # A reduction of SSE/n corresponds to a change of one standard error in the parameters.
    target_sse = trial.sse * (1 - min(0.01, 0.3 / len(objective.sample.xs)))
    for terms in attempts:
        if (candidate := (yield from _reinsert_terms(objective, trial, terms, seed))).sse < target_sse:
            return candidate
    return None
