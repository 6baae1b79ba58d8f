"""Global search: minimize from many starts, until the lowest minimum has been reached often enough."""

import math
from collections.abc import Collection, Sequence
from math import sumprod

from leastline.core.tasks import Task

from .initial_values import InitialValueSampler
from .levenberg_marquardt import is_local_minimum, minimize_sse
from .objectives import ProjectedObjective, Trial, get_sse
from .parameter_roles import RoleKind
from .periodogram import find_dominant_frequencies
from .qr import Column
from .terms import MIN_SIGNIFICANT_T, rank_terms, widen_sharp_terms

_COARSE_TOLERANCE = 1e-4
_SAME_MINIMUM_TOLERANCE = 2e-3  # relative to the SSE
_SPARSE_POINTS_PER_PARAMETER = 8


def is_white_noise(residuals: Column) -> bool:
    """Return whether `residuals` have no outlier and no significant lag-1 autocorrelation."""
    if max(map(abs, residuals)) * math.sqrt(len(residuals)) > 4.5 * math.hypot(*residuals):
        return False
    max_correlation = min(0.3, 1.5 / math.sqrt(len(residuals)))
    return sumprod(residuals[1:], residuals[:-1]) <= sumprod(residuals, residuals) * max_correlation


class MultistartSearch:
    """A search of `objective`. Periodograms use the points of `dense_objective` and the data's `spacing`."""

    def __init__(
        self, objective: ProjectedObjective, dense_objective: ProjectedObjective, spacing: float, seed: int
    ) -> None:
        self.objective, self._dense_objective, self._spacing = objective, dense_objective, spacing
        self.problem = objective.problem
        self.sampler = InitialValueSampler(self.problem, objective.sample, seed)
        self.minima: list[Trial] = []  # distinct, in order of SSE
        self._minima_by_start: dict[tuple[object, ...], Trial] = {}
        self._hit_count = 0.0  # how often the lowest minimum has been reached
        self._effort = 1  # multiplies the search's length while the lowest minimum is suspect
        self._targeted_sse = math.inf  # of the trial whose residuals guide the sampler
        self._y_frequencies: list[float] = []
        self._residual_frequencies: list[float] = []
        self._samples_per_parameter = (
            3 if self.problem.is_periodic else 6
        )  # the periodogram narrows the choice
        self._noise_floor = (1e-13 * objective.y_norm) ** 2

    def _set_target_residuals(self, residuals: Column, dense_residuals: Column) -> Task[list[float]]:
        """Direct the sampler to the largest `residuals`, and return their dominant frequencies."""
        self.sampler.set_residuals(residuals)
        if not self.problem.is_periodic:
            return []
        sample = self._dense_objective.sample
        weighted = sample.apply_weights(dense_residuals)
        return (yield from find_dominant_frequencies(sample.xs, weighted, self._spacing))

    def _choose_effort(self, trial: Trial) -> int:
        # With few uneven xs, many wrong frequencies fit well and leave residuals that resemble noise.
        is_sparse = len(self.objective.sample.xs) <= _SPARSE_POINTS_PER_PARAMETER * len(self.problem.names)
        if (self.problem.is_periodic and is_sparse) or not is_local_minimum(self.objective, trial):
            return 3
        return 1 if is_white_noise(self.objective.compute_residuals(trial)) else 2

    def add_start(self, start: Trial, is_independent: bool = True) -> Task[None]:
        """Minimize from `start` and record the result. A start derived from a minimum counts for less."""
        nonlinear_indexes, best = self.problem.nonlinear_indexes, self.minima[0] if self.minima else None
        # The periodogram has few peaks, so periodic starts often repeat, up to a permutation of their terms.
        key = (f"{start.sse:.9e}", *sorted(start.values[i] for i in nonlinear_indexes))
        if key not in self._minima_by_start:
            self._minima_by_start[key] = yield from minimize_sse(
                self.objective, start, _COARSE_TOLERANCE, 12 + 5 * len(nonlinear_indexes), best_trial=best
            )
        minimum = self._minima_by_start[key]
        if minimum.sse == math.inf:
            return
        tolerance = _SAME_MINIMUM_TOLERANCE * minimum.sse + self._noise_floor
        duplicates = [other for other in self.minima if abs(other.sse - minimum.sse) <= tolerance]
        distinct = [other for other in self.minima if other not in duplicates]
        self.minima = sorted([*distinct, min([minimum, *duplicates], key=get_sse)], key=get_sse)
        if best in duplicates:
            self._hit_count += 1 if is_independent else 1 / 3
        elif self.minima[0] is minimum:
            self._hit_count, self._effort = 1, self._choose_effort(minimum)

    def sample_best_start(self, values: Sequence[float], indexes: Collection[int], count: int) -> Task[Trial]:
        """Return the best of `count` trials that resample `indexes` in `values`."""
        trials = []
        for _ in range(count):
            trials.append((yield from self.objective.evaluate(self.sampler.resample(values, indexes))))
        return min(trials, key=get_sse)

    def _choose_subset(self) -> Collection[int]:
        """Return the nonlinear parameters of one or two terms, or any one or two parameters."""
        problem, sampler = self.problem, self.sampler
        if len(problem.parameter_groups) > 1 and sampler.random() < 0.8:
            group_count = 2 if sampler.random() < 0.3 else 1
            return {i for _ in range(group_count) for i in sampler.choose(problem.parameter_groups)}
        indexes = {sampler.choose(problem.nonlinear_indexes) for _ in range(2)}
        if any(problem.role_kinds[i] is RoleKind.FREQUENCY for i in indexes):
            indexes.update(i for i, kind in problem.role_kinds.items() if kind is RoleKind.PHASE)
        return indexes

    def _should_stop(self, round_count: int) -> bool:
        if not self.minima:
            return round_count >= 40
        best, effort, dimension = self.minima[0], self._effort, len(self.problem.nonlinear_indexes)
        if best.sse <= self._noise_floor or round_count >= min(effort, 2) * (
            4 + dimension * (3 + min(dimension, 5))
        ):
            return True
        if self._hit_count >= effort * (1 + min(len(self.minima), 3)) and round_count >= effort * (
            1 + dimension
        ):
            return True
        # With many terms a minimum is rarely reached twice, but a wrong one has an insignificant term.
        return (
            round_count == 4 + 3 * dimension
            and effort == 1
            and len(self.problem.parameter_groups) > 2
            and all(t > MIN_SIGNIFICANT_T for t, _ in rank_terms(self.objective, best))
        )

    def _restart_fully(self, restart_index: int) -> Task[None]:
        indexes = self.problem.nonlinear_indexes
        self.sampler.frequencies = self._y_frequencies
        # A large batch finds narrow basins, and a small one admits starts with a high initial SSE.
        count = (4 + self._samples_per_parameter * len(indexes)) // (1, 3, 1, 6)[restart_index % 4]
        start = yield from self.sample_best_start([1.0] * len(self.problem.names), indexes, count)
        yield from self.add_start(start)

    def _restart_partially(self) -> Task[None]:
        """Keep most of the best minimum, and resample the rest where its residuals are large."""
        best = self.minima[0]
        if best.sse < 0.98 * self._targeted_sse:
            self._targeted_sse = best.sse
            self._residual_frequencies = yield from self._set_target_residuals(
                self.objective.compute_residuals(best), self._dense_objective.compute_residuals(best)
            )
        self.sampler.frequencies, indexes = self._residual_frequencies, self._choose_subset()
        count = 2 + self._samples_per_parameter * len(indexes) * 2 // 3
        start = yield from self.sample_best_start(best.values, indexes, count)
        yield from self.add_start(start, is_independent=len(indexes) == len(self.problem.nonlinear_indexes))

    def _try_negated_rates(self) -> Task[None]:
        """Restart with each rate negated, since the reflected curve often fits almost as well."""
        for role in self.problem.roles:
            if self.minima and role.kind in (RoleKind.RATE, RoleKind.EXPONENT) and role.is_odd:
                values = list(self.minima[0].values)
                values[role.parameter_index] *= -1
                start = yield from self.objective.evaluate(values)
                if self.problem.is_feasible(role.parameter_index, values[role.parameter_index]):
                    yield from self.add_start(start, is_independent=False)

    def _try_widened_terms(self) -> Task[None]:
        for index in self.problem.nonlinear_indexes if self.minima else ():
            values = self.minima[0].values
            if (
                widened := widen_sharp_terms(self.problem, self.objective.sample.xs, values, [index])
            ) != values:
                yield from self.add_start((yield from self.objective.evaluate(widened)), is_independent=False)

    def run(self, is_short: bool = False) -> Task[None]:
        """Fill `minima`. With `is_short`, run about one round for each nonlinear parameter."""
        ys, dense = self.objective.sample.ys, self._dense_objective.sample
        median_y, dimension = sorted(ys)[len(ys) // 2], len(self.problem.nonlinear_indexes)
        self._y_frequencies = yield from self._set_target_residuals(
            [y - median_y for y in ys], dense.apply_weights([y - median_y for y in dense.ys])
        )
        round_count = 0
        while not self._should_stop(round_count) and not (is_short and round_count > dimension):
            is_partial = round_count % 2 and self.minima and dimension > 1
            yield from self._restart_partially() if is_partial else self._restart_fully(round_count // 2)
            round_count += 1
        if not is_short and 1 < dimension < 5:
            yield from self._try_negated_rates()
        yield from self._try_widened_terms()
