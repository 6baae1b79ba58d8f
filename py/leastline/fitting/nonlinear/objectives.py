"""The sum of squared residuals (SSE) and its Jacobian, with and without variable projection."""

import math
from collections.abc import Sequence
from operator import attrgetter, sub
from typing import NamedTuple

from leastline.core.tasks import Task

from .problem import Problem
from .qr import (
    RANK_TOLERANCE,
    Column,
    RFactor,
    factorize_qr,
    pad_to_square,
    refactorize_qr,
    solve_least_squares,
)
from .samples import Sample

RELATIVE_ROUNDING = 4e-16  # the rounding error of a residual, relative to y


class Trial(NamedTuple):
    sse: float
    values: list[float]
    columns: Sequence[Column] = ()  # kept by the objective for `linearize`
    basis_r_factor: RFactor | None = None


get_sse = attrgetter("sse")


# `linearize` returns the square R factor of the Jacobian for `step_indexes`, the parameters that the
# optimizer varies, with the residuals last. `y_norm` is weighted. `sample` holds some or all of the points.
type Objective = ProjectedObjective | FullObjective


def is_no_worse(objective: Objective, trial: Trial, reference: Trial, tolerance: float = 1e-7) -> bool:
    return trial.sse <= reference.sse * (1 + tolerance) + (1e-12 * objective.y_norm) ** 2


def zero_non_finite(column: Column) -> Column:
    """Return `column` with 0 for NaN and infinity, the limit of a derivative on a plateau (a dose of 0)."""
    return column if math.isfinite(sum(column)) else [v if math.isfinite(v) else 0.0 for v in column]


def _project_out_basis(column: list[float], basis_size: int) -> list[float]:
    """Return the component of an R column orthogonal to the basis, or zeros if it is rounding noise."""
    component = column[basis_size:]
    is_significant = math.hypot(*component) > RANK_TOLERANCE * math.hypot(*column)
    return component if is_significant else [0.0] * len(component)


class ProjectedObjective:
    """Variable projection: the linear parameters take their best values for each set of nonlinear ones."""

    def __init__(self, problem: Problem, sample: Sample, min_pivot: float = 1e-8) -> None:
        self.problem, self.sample, self._min_pivot = problem, sample, min_pivot
        self.step_indexes: Sequence[int] = problem.nonlinear_indexes
        self._weighted_ys = sample.apply_weights(sample.ys)
        self.y_norm = math.hypot(*self._weighted_ys)
        # Cached from the last trial: each term's nonlinear values, the weighted basis, and its R factor.
        self._term_values: list[list[float] | None] = [None] * len(problem.terms)
        self._basis: dict[int, Column] = {}
        self._r_factor: RFactor = []

    def _update_basis(self, values: Sequence[float]) -> None:
        """Recompute the changed terms and move them last, so that the R factor of the others is reused."""
        for k, term in enumerate(self.problem.terms):
            if (term_values := [values[i] for i in term.nonlinear_indexes]) != self._term_values[k]:
                self._term_values[k] = term_values
                columns = term.evaluate_basis(self.sample.xs, values)
                for i, column in zip(term.linear_indexes, columns, strict=True):
                    if i in self._basis:
                        del self._r_factor[list(self._basis).index(i) :], self._basis[i]
                    self._basis[i] = self.sample.apply_weights(column)

    def evaluate_now(self, values: Sequence[float]) -> Trial:
        """Return the trial at `values`. A linear parameter that leaves its bounds is fixed at the bound."""
        problem, values = self.problem, list(values)
        self._update_basis(values)
        free_indexes, basis, target = list(self._basis), list(self._basis.values()), self._weighted_ys
        if problem.evaluate_offset:
            (offsets,) = problem.evaluate_offset(self.sample.xs, values)
            target = list(map(sub, target, self.sample.apply_weights(offsets), strict=True))
        r_factor = factorize_qr([*basis, target], self._min_pivot, prefix=self._r_factor)
        self._r_factor = r_factor[:-1] if r_factor else []
        while r_factor:
            for index, coefficient in zip(free_indexes, solve_least_squares(r_factor), strict=True):
                values[index] = coefficient
            infeasible = problem.is_bounded and [
                i
                for i in problem.linear_indexes
                if i in free_indexes and not problem.is_feasible(i, values[i])
            ]
            if not infeasible:
                residual_norm = r_factor[-1][-1]
                sse = residual_norm * residual_norm if math.isfinite(sum(values)) else math.inf
                return Trial(sse, values, [*basis, target], r_factor[:-1])
            index = infeasible[0]
            bound = values[index] = problem.clamp(index, values[index])
            column = basis.pop(free_indexes.index(index))
            target = [y - bound * entry for y, entry in zip(target, column, strict=True)]
            free_indexes.remove(index)
            r_factor = factorize_qr([*basis, target], self._min_pivot)
        return Trial(math.inf, values)

    def evaluate(self, values: Sequence[float]) -> Task[Trial]:
        yield 0.0
        return self.evaluate_now(values)

    def linearize(self, trial: Trial) -> Sequence[Column] | None:
        """Return Kaufman's approximation: the nonlinear Jacobian, projected orthogonally to the basis."""
        *basis, target = trial.columns
        jacobian = self.problem.evaluate_nonlinear_jacobian(self.sample.xs, trial.values)
        columns = [
            *basis,
            *(self.sample.apply_weights(zero_non_finite(column)) for column in jacobian),
            target,
        ]
        r_factor = factorize_qr(columns, self._min_pivot, prefix=trial.basis_r_factor)
        if not r_factor:
            return None
        *r_columns, residuals = pad_to_square(r_factor)[len(basis) :]
        return [*(_project_out_basis(column, len(basis)) for column in r_columns), residuals[len(basis) :]]

    def compute_residuals(self, trial: Trial) -> Column:
        """Return the weighted residuals."""
        *_, fitted = self.problem.evaluate_jacobian_and_curve(self.sample.xs, trial.values)
        return zero_non_finite(self.sample.apply_weights(list(map(sub, self.sample.ys, fitted, strict=True))))


def _merge_r_factors(r_factors: Sequence[RFactor]) -> RFactor:
    """Return the square R factor of the row blocks whose square R factors are `r_factors`."""
    if len(r_factors) == 1:
        return r_factors[0]
    stacked = [[entry for column in columns for entry in column] for columns in zip(*r_factors, strict=True)]
    return pad_to_square(refactorize_qr(stacked))


class FullObjective:
    """The SSE over every parameter and every point, evaluated one block at a time."""

    def __init__(self, problem: Problem, samples: Sequence[Sample], y_norm: float) -> None:
        self.problem, self.samples, self.y_norm = problem, samples, y_norm
        self.sample = samples[0]
        self.step_indexes: Sequence[int] = range(len(problem.names))

    def evaluate(self, values: Sequence[float]) -> Task[Trial]:
        r_factors: list[RFactor] = []
        block_sses = []
        for sample_index, sample in enumerate(self.samples):
            *jacobian, fitted = self.problem.evaluate_jacobian_and_curve(sample.xs, values)
            residuals = sample.apply_weights(list(map(sub, sample.ys, fitted, strict=True)))
            columns = [*(sample.apply_weights(zero_non_finite(column)) for column in jacobian), residuals]
            if not (r_factor := factorize_qr(columns, 1e-4, RELATIVE_ROUNDING)):
                return Trial(math.inf, list(values))
            r_factors.append(pad_to_square(r_factor))
            block_sses.append(math.sumprod(r_factor[-1], r_factor[-1]))
            if len(r_factors) > 16:
                r_factors = [_merge_r_factors(r_factors)]
            yield sample_index / len(self.samples)
        return Trial(sum(block_sses), list(values), _merge_r_factors(r_factors))

    def linearize(self, trial: Trial) -> Sequence[Column] | None:
        return trial.columns
