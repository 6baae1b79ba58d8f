"""Compute one Levenberg–Marquardt step from the Jacobian at a trial."""

import math
from collections.abc import Sequence
from math import sumprod
from operator import sub
from typing import NamedTuple

from leastline.core.tasks import Task

from .objectives import Objective, Trial
from .qr import Column, compute_explained_squares, factorize_qr, solve_least_squares

_MAX_EXTRAPOLATION = 10  # times the previous step


class Step(NamedTuple):
    indexes: list[int]  # of the parameters that it changes
    proposed: list[float]  # before extrapolation
    applied: list[float]
    predicted_reduction: float  # of the SSE


def _is_free(objective: Objective, trial: Trial, index: int, column: Column, residuals: Column) -> bool:
    """Return whether parameter `index` affects the curve and is not held by an active bound."""
    problem = objective.problem
    if problem.is_bounded:
        low, high = problem.bounds[index]
        if trial.values[index] == (high if sumprod(column, residuals) > 0 else low):
            return False
    return any(column)


class Jacobian:
    """The columns of the free parameters, from `columns` = `objective.linearize(trial)`."""

    def __init__(self, objective: Objective, trial: Trial, columns: Sequence[Column]) -> None:
        self._objective, self._trial, self._residuals = objective, trial, columns[-1]
        self._columns = {
            index: column
            for index, column in zip(objective.step_indexes, columns[:-1], strict=True)
            if _is_free(objective, trial, index, column, self._residuals)
        }

    @property
    def max_reduction(self) -> float:
        """The reduction of the SSE that is predicted for an undamped (Gauss–Newton) step."""
        if len(self._columns) < len(self._objective.step_indexes):
            return self.compute_step(0.0).predicted_reduction
        return compute_explained_squares(self._residuals)

    def compute_step(self, damping: float) -> Step:
        zeros, sqrt_damping = [0.0] * len(self._columns), math.sqrt(damping)
        augmented = [
            [*column, *zeros[:k], sqrt_damping * math.hypot(*column), *zeros[k + 1 :]]
            for k, column in enumerate(self._columns.values())
        ]
        r_factor = factorize_qr([*augmented, [*self._residuals, *zeros]], 1e-9)
        if not r_factor:
            return Step(list(self._columns), zeros, zeros, 0.0)
        deltas = solve_least_squares(r_factor)
        return Step(list(self._columns), deltas, deltas, compute_explained_squares(r_factor[-1]))

    def extrapolate_step(self, step: Step, previous: Step) -> Step:
        """Return `step` with Anderson acceleration, as convergence is only linear for large residuals."""
        if step.indexes != previous.indexes:
            return step
        differences = list(map(sub, step.proposed, previous.proposed, strict=True))
        effect = [sumprod(row, differences) for row in zip(*self._columns.values(), strict=True)]
        gamma = sumprod(effect, self._residuals) / (sumprod(effect, effect) or math.nan)
        if not abs(gamma) <= _MAX_EXTRAPOLATION:
            return step
        deltas = zip(step.proposed, previous.applied, differences, strict=True)
        return step._replace(applied=[new - gamma * (old + difference) for new, old, difference in deltas])

    def evaluate_step(self, step: Step) -> Task[Trial]:
        values = list(self._trial.values)
        for index, delta in zip(step.indexes, step.applied, strict=True):
            values[index] = self._objective.problem.apply_step(index, values[index], delta)
        return self._objective.evaluate(values)
