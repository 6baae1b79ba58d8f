"""Sample starting values at which each term of the formula varies within the range of the data."""

import math
from bisect import bisect
from collections.abc import Collection, Sequence
from itertools import accumulate
from random import Random

from .parameter_roles import Role, RoleKind
from .problem import Problem
from .qr import Column
from .samples import Sample

# How often a monomial is made to balance its reference at an x outside the data.
_OUTSIDE_PROBABILITIES = {RoleKind.ADDEND: 0.33, RoleKind.SHIFT: 0.12}


class InitialValueSampler:
    def __init__(self, problem: Problem, sample: Sample, seed: int) -> None:
        self.problem, self._xs = problem, sample.xs
        # No other method of Random is guaranteed to give the same sequence in every version of Python.
        self.random = Random(seed).random
        self.frequencies: Sequence[float] = ()  # candidates, strongest first
        self._x_span = self._xs[-1] - self._xs[0] or abs(self._xs[0]) or 1.0
        self._y_scale = max(map(abs, sample.ys)) or 1.0
        self._cumulative_weights: list[float] = []
        self._anchor_x = self._xs[0]  # where the term that is being sampled should vary

    def set_residuals(self, residuals: Column) -> None:
        """Sample x more often where `residuals` are large."""
        scale = max(map(abs, residuals)) or 1.0
        self._cumulative_weights = list(accumulate((residual / scale) ** 4 for residual in residuals))

    def choose[T](self, items: Sequence[T]) -> T:
        return items[int(self.random() * len(items))]

    def _sample_log_uniform(self, min_exponent: float, max_exponent: float) -> float:
        return math.pow(10, min_exponent + (max_exponent - min_exponent) * self.random())

    def _sample_sign(self, positive_probability: float = 0.5) -> int:
        return 1 if self.random() < positive_probability else -1

    def _sample_x_inside(self) -> float:
        xs, weights = self._xs, self._cumulative_weights
        if weights and self.random() < 0.5:
            k = bisect(weights, self.random() * weights[-1], hi=len(xs) - 1)
        else:
            k = int(self.random() * len(xs))
        neighbor = xs[min(max(k + self._sample_sign(), 0), len(xs) - 1)]
        return xs[k] + (neighbor - xs[k]) * self.random() ** 2 / 2

    def _sample_x_outside(self) -> float:
        distance = self._x_span * self._sample_log_uniform(-2, 1)
        return self._xs[0] - distance if self.random() < 0.5 else self._xs[-1] + distance

    def _sample_length_scale(self, kind: RoleKind) -> float:
        """Return a distance along x over which a function's argument changes by 1."""
        if kind is RoleKind.FREQUENCY and self.frequencies and self.random() < 0.85:
            # sin² and |sin| have twice the frequency of their argument.
            harmonic = 2 if self.random() < 0.25 else 1
            return harmonic / self.frequencies[int(len(self.frequencies) * self.random() ** 2.5)]
        if kind is RoleKind.FREQUENCY:
            return self._x_span * self._sample_log_uniform(-1.2, 0.3)
        if self.random() < 0.25:
            return abs(self._sample_x_inside() - self._anchor_x) / 2 or self._x_span
        return self._x_span * self._sample_log_uniform(*((-1.6, 0.2) if self.random() < 0.8 else (-2.7, 1)))

    def _sample_multiplier(self, role: Role, values: Sequence[float]) -> tuple[float, float]:
        """Return a factor by which to multiply the role's monomial, and the parameter's power in it."""
        kind, chance = role.kind, self.random()
        if kind in (RoleKind.RATE, RoleKind.FREQUENCY, RoleKind.EXPONENT, RoleKind.BASE):
            xs = [self._anchor_x, self._anchor_x + self._sample_length_scale(kind)]
            (monomial, next_monomial), (power, _), references = role.evaluate_monomial(xs, values)
            if kind in (RoleKind.RATE, RoleKind.FREQUENCY):
                sign = self._sample_sign(0.6) if kind is RoleKind.RATE else 1
                return sign / abs(next_monomial - monomial), power
            exponent = self._sample_sign(0.65) / (abs(references[1] - references[0]) or math.nan)
            if kind is RoleKind.BASE:
                return math.exp(exponent) / monomial, power
            if chance >= 0.3 or not math.isfinite(exponent):
                exponent = self._sample_sign(0.65) * self._sample_log_uniform(-0.6, 0.7)
            return exponent / monomial, power
        is_outside = chance < _OUTSIDE_PROBABILITIES.get(kind, 0)
        x = self._sample_x_outside() if is_outside else self._sample_x_inside()
        self._anchor_x = self._sample_x_inside() if is_outside else x
        (monomial,), (power,), (reference,) = role.evaluate_monomial([x], values)
        if kind is RoleKind.SCALE:
            magnitude = math.pow(self._y_scale, 1 / reference) if chance < 0.7 else abs(monomial)
            return self._sample_sign(0.75) * magnitude * self._sample_log_uniform(-1, 0.5) / abs(
                monomial
            ), power
        if kind is not RoleKind.ADDEND or chance < 0.55:
            return -reference / monomial, power  # the sum is then 0 at x
        ratio = (
            self._sample_sign(0.85) * self._sample_log_uniform(-1, 1) * self._sample_log_uniform(-0.7, 0.7)
        )
        return ratio * reference / monomial, power

    def _sample_value(self, role: Role, values: Sequence[float]) -> float:
        """Return a feasible value for the role's parameter, which is 1 in `values`."""
        problem, index = self.problem, role.parameter_index
        for attempt in range(4):
            if attempt:
                self._anchor_x = self._sample_x_inside()
            try:
                multiplier, power = self._sample_multiplier(role, values)
                magnitude = math.pow(abs(multiplier), 1 / power)
            except ArithmeticError, ValueError:
                continue
            preferred = -magnitude if multiplier < 0 and role.is_odd else magnitude
            for value in (preferred, -preferred):
                if 0 < magnitude < math.inf and problem.is_feasible(index, value):
                    return value
        low, high = problem.bounds[index]
        low = 0.0 if index in problem.positive_indexes else low
        if high - low < math.inf:
            return low + (high - low) * self.random()
        bound, inward = (high, -1) if high < math.inf else (0.0 if low == -math.inf else low, 1)
        return bound + inward * (abs(bound) or 1.0) * self._sample_log_uniform(-2, 1)

    def resample(self, values: Sequence[float], indexes: Collection[int]) -> list[float]:
        """Return `values` with the nonlinear parameters in `indexes` resampled and the linear ones at 1."""
        values = list(values)
        for index in (*indexes, *self.problem.linear_indexes):
            values[index] = 1.0
        self._anchor_x = self._sample_x_inside()
        for role in self.problem.roles:
            if role.parameter_index in indexes:
                values[role.parameter_index] = self._sample_value(role, values)
        return values
