"""Find the least squares parameters in three stages: coarse, medium and full.

The search runs on a coarse sample of a few dozen points. Its best minima are refined on a medium sample of
about 800, and the best of those on every point. The result depends only on the arguments.
"""

import math
from collections.abc import Mapping, Sequence
from functools import partial

from leastline.core.tasks import Task, map_with_progress

from .canonicalization import canonicalize_trial, wrap_large_phases
from .identifiability import FloatSolution, analyze_identifiability
from .initial_values import InitialValueSampler
from .levenberg_marquardt import minimize_sse
from .multistart import MultistartSearch, is_white_noise
from .objectives import FullObjective, ProjectedObjective, Trial, get_sse, is_no_worse
from .periodogram import MAX_GRID_SIZE, compute_median_spacing
from .problem import Problem
from .samples import Sample, compute_bin_means, count_points, interleave_samples, select_random_subset
from .term_restarts import restart_terms

_MEDIUM_SAMPLE_SIZE = 800
_MAX_REFINED_MINIMA = 4
_WARM_START_TOLERANCE = 1e-6  # relative to the SSE; a smaller change is not visible in a plot
_NOISE_FLOOR = 1e-14  # relative to y


def _reduce_samples(problem: Problem, samples: Sequence[Sample], size: int) -> Task[Sample]:
    """Return about `size` representative points. Bin means would average out a periodic signal."""
    if problem.is_periodic:
        return select_random_subset(samples, size)
    return (yield from compute_bin_means(samples, size))


def _refine_values(
    objective: ProjectedObjective, values: Sequence[float], max_trials: int = 120
) -> Task[Trial]:
    trial = yield from objective.evaluate(values)
    return (yield from minimize_sse(objective, trial, 1e-11, max_trials, 1e-4))


def _search_minima(medium: ProjectedObjective, spacing: float, seed: int) -> Task[list[Trial]]:
    """Return the candidates for the global minimum, in order of SSE."""
    problem = medium.problem
    size = max(64, 22 * len(problem.names)) if problem.is_periodic else max(32, 6 * len(problem.names))
    coarse = ProjectedObjective(problem, (yield from _reduce_samples(problem, [medium.sample], size)))
    search = MultistartSearch(coarse, medium, spacing, seed)
    yield from search.run()
    is_lossless = len(coarse.sample.xs) == len(medium.sample.xs) or (
        not problem.is_periodic and len(coarse.sample.xs) == len(set(medium.sample.xs))
    )
    starts = [wrap_large_phases(medium, medium.evaluate_now(trial.values)) for trial in search.minima[:8]]
    minima: list[Trial] = []
    for start in sorted(starts, key=get_sse)[:_MAX_REFINED_MINIMA]:
        if not minima or start.sse < minima[0].sse * (1.05 if is_lossless else 1.3):
            minima = sorted([*minima, (yield from _refine_values(medium, start.values))], key=get_sse)
    if is_lossless or (minima and is_white_noise(medium.compute_residuals(minima[0]))):
        return minima
    # The structure that remains in the residuals may be too narrow for the coarse sample.
    finer = ProjectedObjective(problem, (yield from _reduce_samples(problem, [medium.sample], 200)))
    search = MultistartSearch(finer, medium, spacing, seed + 1)
    if minima:
        yield from search.add_start(finer.evaluate_now(minima[0].values))
    yield from search.run(is_short=bool(minima))
    for trial in search.minima[:1]:
        if not minima or abs(medium.evaluate_now(trial.values).sse / (minima[0].sse or 1) - 1) > 1e-3:
            minima.append((yield from _refine_values(medium, trial.values)))
    return sorted(minima, key=get_sse)


def _search_high_frequency(
    medium: ProjectedObjective, samples: Sequence[Sample], spacing: float, seed: int
) -> Task[Trial | None]:
    """Return a fit with more cycles than a periodogram resolves, found in a window of x that then widens."""
    problem, xs = medium.problem, medium.sample.xs
    span, width = xs[-1] - xs[0], spacing * _MEDIUM_SAMPLE_SIZE
    if not problem.is_periodic or span <= spacing * MAX_GRID_SIZE or count_points(samples) == len(xs):
        return None
    minima: list[Trial] = []
    while width < span:
        truncated = yield from map_with_progress(partial(Sample.truncate, max_x=xs[0] + width), samples)
        truncated = [sample for sample in truncated if sample.xs]
        if count_points(truncated) > 10 * len(problem.names):
            window = ProjectedObjective(problem, select_random_subset(truncated, _MEDIUM_SAMPLE_SIZE))
            if minima:
                minima = [(yield from _refine_values(window, minima[0].values, 10))]
            else:
                minima = yield from _search_minima(window, spacing, seed)
        width *= 8
    return (yield from _refine_values(medium, minima[0].values, 10)) if minima else None


def _search_globally(
    medium: ProjectedObjective, samples: Sequence[Sample], spacing: float, seed: int
) -> Task[list[Trial]]:
    minima = yield from _search_minima(medium, spacing, seed)
    for attempt in range(2 * len(medium.problem.parameter_groups) if minima else 0):
        if not (improved := (yield from restart_terms(medium, minima[0], seed + attempt))):
            break
        minima.insert(0, (yield from _refine_values(medium, improved.values)))
    high_frequency = yield from _search_high_frequency(medium, samples, spacing, seed)
    # An alias ties with the lower frequency, which is then preferred.
    if high_frequency and not (minima and is_no_worse(medium, minima[0], high_frequency, 1e-3)):
        return [high_frequency]
    return minima


def _minimize_from_start(
    medium: ProjectedObjective, start: Mapping[int, float], spacing: float, seed: int
) -> Task[Trial]:
    """Return the minimum reached from `start`, whose missing nonlinear parameters are sampled."""
    values = [start.get(i, 1.0) for i in range(len(medium.problem.names))]
    missing = [i for i in medium.problem.nonlinear_indexes if i not in start]
    search = MultistartSearch(medium, medium, spacing, seed)
    trial = yield from search.sample_best_start(values, missing, 1 + 12 * len(missing))
    trial = yield from minimize_sse(medium, trial, 1e-4, 50)
    return (yield from _refine_values(medium, trial.values))


def _estimate_typical_magnitudes(sampler: InitialValueSampler, values: Sequence[float]) -> list[float]:
    """Return the median magnitude of 7 samples of each nonlinear parameter, and 0 for a linear one."""
    indexes = sampler.problem.nonlinear_indexes
    starts = [sampler.resample(values, indexes) for _ in range(7)]
    return [sorted(abs(start[i]) for start in starts)[3] if i in indexes else 0.0 for i in range(len(values))]


def _build_solution(
    full: FullObjective, best: Trial, typical_magnitudes: Sequence[float]
) -> Task[FloatSolution]:
    """Return the solution at `best`, with 0 for an SSE or parameter that is only rounding noise."""
    solution = analyze_identifiability(full.problem, best, typical_magnitudes, full.y_norm)
    noise = _NOISE_FLOOR * full.y_norm
    values = [
        0.0
        if i not in solution.statuses
        and abs(value) * math.hypot(*best.columns[i]) < noise
        and abs(value) < 1e-12 * (typical_magnitudes[i] or math.inf)
        else value
        for i, value in enumerate(best.values)
    ]
    # Zero cannot always replace a tiny value: x/(K + x) is undefined at x = 0 for K = 0.
    if values != best.values and not is_no_worse(full, (yield from full.evaluate(values)), best):
        values = best.values
    return solution._replace(values=values, sse=0.0 if best.sse <= noise**2 else best.sse)


def solve_problem(
    problem: Problem,
    samples: Sequence[Sample],
    start: Mapping[int, float],
    seed: int = 0,
    global_search: bool = True,
) -> Task[FloatSolution | None]:
    """Return the best solution, or None if no values were found that define the formula at every point.

    `start` is one more starting point, and wins a tie. Without `global_search` it is the only one.
    """
    point_count = count_points(samples)
    medium_sample = yield from _reduce_samples(problem, samples, _MEDIUM_SAMPLE_SIZE)
    medium, xs = ProjectedObjective(problem, medium_sample, 1e-5), medium_sample.xs
    is_reduced, spacing = point_count != len(xs), compute_median_spacing(xs)
    if is_reduced:
        spacing = min(compute_median_spacing(sorted(samples[0].xs)), spacing * len(xs) / point_count * 2)
    minima: list[Trial] = []
    if global_search and problem.nonlinear_indexes:
        minima = yield from _search_globally(medium, samples, spacing, seed)
    pinned_indexes = [i for i in start if i in problem.nonlinear_indexes]
    if pinned_indexes or not problem.nonlinear_indexes:
        trial = yield from _minimize_from_start(medium, start, spacing, seed)
        if not minima or is_no_worse(medium, trial, minima[0]):
            minima = [trial]
        else:
            pinned_indexes = []
    minima = [trial for trial in minima if trial.sse < math.inf]
    if not minima:
        return None

    y_norm = medium.y_norm * (math.sqrt(point_count / len(xs)) if problem.is_periodic else 1)
    full = FullObjective(problem, (yield from interleave_samples(samples)), y_norm)
    # A reduced sample cannot rank two close minima, so both are refined on every point.
    has_runner_up = is_reduced and len(minima) > 1 and 1.0001 < minima[1].sse / (minima[0].sse or 1) < 1.1
    # Small data converges to machine precision, and large data to a thousandth of a standard error.
    tolerance, max_trials = (0.0, 60) if point_count <= 4 * _MEDIUM_SAMPLE_SIZE else (1e-7 / point_count, 12)
    refined = []
    for trial in minima[: 2 if has_runner_up else 1]:
        trial = yield from canonicalize_trial(medium, trial, spacing, pinned_indexes)
        trial = yield from full.evaluate(trial.values)
        refined.append((yield from minimize_sse(full, trial, tolerance, max_trials, 1e-14)))
    best = min(refined, key=get_sse)
    if best.sse == math.inf:
        return None
    magnitudes = _estimate_typical_magnitudes(InitialValueSampler(problem, medium_sample, seed), best.values)
    return (yield from _build_solution(full, best, magnitudes))


def solve_from_warm_start(
    problem: Problem, samples: Sequence[Sample], values: Sequence[float]
) -> Task[FloatSolution | None]:
    """Return the solution a few steps from `values` (a drag's last frame), or None if it is not regular."""
    y_norm = math.hypot(*(math.hypot(*sample.apply_weights(sample.ys)) for sample in samples))
    full = FullObjective(problem, (yield from interleave_samples(samples)), y_norm)
    trial = yield from minimize_sse(full, (yield from full.evaluate(values)), _WARM_START_TOLERANCE, 8, 1e-9)
    if trial.sse == math.inf:
        return None
    magnitudes = [abs(value) if i in problem.nonlinear_indexes else 0.0 for i, value in enumerate(values)]
    solution = yield from _build_solution(full, trial, magnitudes)
    return None if solution.is_stalled or solution.flat_directions else solution
