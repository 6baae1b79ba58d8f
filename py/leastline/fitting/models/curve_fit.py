"""The result of fitting a named curve or a custom formula."""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain
from operator import sub

from leastline.core.rational import compute_dot_product, compute_sqrt
from leastline.fitting.diagnostics import Diagnostic
from leastline.fitting.nonlinear.critical_points import find_critical_points
from leastline.fitting.nonlinear.objectives import zero_non_finite
from leastline.fitting.nonlinear.solution import Direction, ParameterStatus, Solution
from leastline.fitting.options import FitOptions
from leastline.fitting.points import PointBlock, Points
from leastline.formula.compiler import CompiledExpressions
from leastline.formula.curve import Curve
from leastline.formula.derivative import compute_derivative
from leastline.formula.expression import Expression
from leastline.formula.renderer import render_expression

from .fit_result import Fit
from .fitted_function import Parameter
from .named_curves import CurveDefinition
from .overflow import detect_possible_overflow
from .x_offset import apply_x_offset

_INFINITE_DEVIATION = Fraction(10**400)


@lru_cache(maxsize=32)
def _compile_curve(curve: Curve) -> tuple[CompiledExpressions, CompiledExpressions]:
    """Return the compiled function of `curve`, and its compiled derivatives by the parameters."""
    expression, names = curve
    derivatives = [compute_derivative(expression, name) for name in names]
    return CompiledExpressions([expression], names), CompiledExpressions(derivatives, names)


@lru_cache(maxsize=8)
def _make_uniform_grid(low: float, high: float, step_count: int) -> tuple[float, ...]:
    return (*(low + (high - low) * k / step_count for k in range(step_count)), high)


def _iter_parameter_warnings(solution: Solution, has_plateau: bool) -> Iterator[Diagnostic]:
    if divergent := tuple(solution.get_names_with_status(ParameterStatus.DIVERGENT)):
        yield Diagnostic(
            "parameters_diverge_without_plateau" if has_plateau else "parameters_diverge", divergent
        )
    if unidentifiable := tuple(solution.get_names_with_status(ParameterStatus.UNIDENTIFIABLE)):
        are_confounded = len(unidentifiable) > 1 and any(
            sum(map(bool, direction.values())) > 1 for direction in solution.flat_directions
        )
        yield Diagnostic(
            "parameters_confounded" if are_confounded else "parameters_unidentifiable", unidentifiable
        )
    for name in solution.get_names_with_status(ParameterStatus.AT_BOUND):
        yield Diagnostic("parameter_at_bound", (name,), (solution.values[name],))
    if solution.is_stalled and not divergent:
        yield Diagnostic("not_stationary")


class CurveFit(Fit):
    """A nonlinear fit, linearized at its solution for variances.

    It is evaluated as a local curve in t = x − `_x_offset`. A subclass may give that curve other parameters.
    """

    method = "nonlinear"

    def __init__(
        self,
        points: Points,
        options: FitOptions,
        definition: CurveDefinition,
        curve: Curve,
        solution: Solution,
        sst: Fraction,
        x0: Fraction | None = None,
    ) -> None:
        parameters = [
            Parameter(name, value, definition.dimensions.get(name)) for name, value in solution.values.items()
        ]
        super().__init__(points, options, parameters, solution.sse, sst)
        self.curve, self.solution, self.x0 = curve, solution, x0
        self.free_parameter_count = solution.estimated_count
        self.builtin_quantities = definition.builtin_quantities
        self.parameters_without_stderr = frozenset(solution.statuses)
        self.warnings = tuple(_iter_parameter_warnings(solution, definition.has_plateau))
        if x0 is None and (definition.rate_parameter or not definition.dimensions):
            self.warnings += detect_possible_overflow(points, curve, solution)
        self.notes = tuple(
            Diagnostic("parameter_fixed", (name,), (solution.values[name],))
            for name in solution.get_names_with_status(ParameterStatus.FIXED)
        )
        if "log(" in render_expression(curve.expression):
            self.notes += (Diagnostic("log_is_base_10"),)
        if definition.x_domain == "> 0":
            self.domain_start = 0.0
        self._min_x = 0.0 if definition.x_domain else -math.inf
        self._x_offset = x0 or Fraction(0)
        self._local_curve = curve  # the form that is evaluated, in x − `_x_offset`

    def _to_local_values(self, values: Mapping[str, Fraction], is_direction: bool = False) -> list[float]:
        """Return the local curve's parameters for `values`, or their change if `values` is a direction."""
        return [float(values.get(name, 0)) for name in self.curve.parameter_names]

    @cached_property
    def _local_values(self) -> list[float]:
        return self._to_local_values(self.solution.values)

    @cached_property
    def _local_directions(self) -> list[list[float]]:
        """The directions in parameter space whose effects on the curve are orthonormal."""
        norms = (
            (direction, compute_sqrt(square)) for direction, square in self.solution.orthogonal_directions
        )
        return [
            self._to_local_values({name: step / norm for name, step in direction.items()}, is_direction=True)
            for direction, norm in norms
        ]

    def _evaluate(self, ts: Sequence[float], local_values: Sequence[float]) -> Sequence[float]:
        function, _ = _compile_curve(self._local_curve)
        return function(ts, local_values)[0]

    def _compute_local_leverages(self, ts: Sequence[float]) -> list[float]:
        _, derivatives = _compile_curve(self._local_curve)
        jacobian = list(map(zero_non_finite, derivatives(ts, self._local_values)))
        leverages = [0.0] * len(ts)
        for direction in self._local_directions:
            effects = [0.0] * len(ts)
            for step, column in zip(direction, jacobian, strict=True):
                if step:
                    effects = [effect + step * value for effect, value in zip(effects, column, strict=True)]
            leverages = [total + effect * effect for total, effect in zip(leverages, effects, strict=True)]
        return leverages

    def _to_local_x(self, xs: Sequence[float]) -> Sequence[float]:
        if not self._x_offset and self._min_x == -math.inf:
            return xs
        x_offset, min_x = float(self._x_offset), self._min_x
        return [x - x_offset if x >= min_x else math.nan for x in xs]

    def _get_local_x(self, block: PointBlock) -> Sequence[float]:
        return block.x.normalize(self._x_offset, Fraction(1)) if self._x_offset else block.x.floats

    def predict(self, xs: Sequence[float]) -> list[float]:
        return list(self._evaluate(self._to_local_x(xs), self._local_values))

    def compute_leverages(self, xs: Sequence[float]) -> list[float]:
        return self._compute_local_leverages(self._to_local_x(xs))

    def compute_block_leverages(self, block: PointBlock) -> list[float]:
        return self._compute_local_leverages(self._get_local_x(block))

    def _compute_residuals_at(self, block: PointBlock, local_values: Sequence[float]) -> list[float]:
        return list(
            map(sub, block.y.floats, self._evaluate(self._get_local_x(block), local_values), strict=True)
        )

    def compute_residuals(self, block: PointBlock) -> list[float]:
        is_perfect = not self.sse and block in self.points.blocks
        return [0.0] * len(block) if is_perfect else self._compute_residuals_at(block, self._local_values)

    def compute_block_sse(self, block: PointBlock, values: Mapping[str, Fraction]) -> float:
        """Return the weighted sum of squared residuals of `block`, with `values` for the parameters."""
        squares = [r * r for r in self._compute_residuals_at(block, self._to_local_values(values))]
        return float(compute_dot_product(squares, block.float_weights))

    def compute_fitted_and_residuals(
        self, block: PointBlock
    ) -> tuple[Sequence[float | None], Sequence[float | None]]:
        in_domain = list(map(math.isfinite, self.predict(block.x.floats)))
        fitted, residuals = (
            [value if is_defined else None for value, is_defined in zip(column, in_domain, strict=True)]
            for column in super().compute_fitted_and_residuals(block)
        )
        return fitted, residuals

    def compute_unscaled_covariance(self) -> list[list[Fraction]]:
        indices = {name: i for i, name in enumerate(self.curve.parameter_names)}
        matrix = [[Fraction(0)] * len(indices) for _ in indices]
        for direction, square in self.solution.orthogonal_directions:
            steps = [(indices[name], step) for name, step in direction.items() if step]
            for k, (i, row_step) in enumerate(steps):
                factor = row_step / square
                for j, column_step in steps[k:]:
                    matrix[i][j] = matrix[j][i] = matrix[i][j] + factor * column_step
        return matrix

    def is_identifiable(self, gradient: Direction) -> bool:
        # The gradient must be orthogonal to every flat direction, to a relative tolerance of 10⁻⁴.
        products = (
            [step * gradient.get(name, 0) for name, step in direction.items()]
            for direction in self.solution.flat_directions
        )
        return all(
            abs(sum(terms, Fraction(0))) * 10**4 <= sum(abs(term) for term in terms) for terms in products
        )

    def has_stderr(self, gradient: Direction) -> bool:
        statuses = {self.solution.statuses.get(name) for name, derivative in gradient.items() if derivative}
        return ParameterStatus.AT_BOUND not in statuses and statuses != {ParameterStatus.FIXED}

    def _sample_x(self, count: int) -> list[float]:
        """Return a sorted uniform grid merged with about `count` of the data's x, which may be clustered."""
        low, high = map(float, self.points.x_bounds)
        stride = self.n // count + 1
        data_xs = chain.from_iterable(block.x.floats[::stride] for block in self.points.blocks)
        # Sort before removing duplicates, since the input is nearly sorted and a set would shuffle it.
        return list(dict.fromkeys(sorted([*_make_uniform_grid(low, high, count), *data_xs])))

    @cached_property
    def critical_points(self) -> list[float]:
        return find_critical_points(self.predict, self._sample_x(min(max(250, 2 * self.n), 2000)))

    def build_expression(self, values: Sequence[Expression], constant_first: bool) -> Expression:
        return apply_x_offset(self.curve.substitute_parameters(values), self.x0)

    @cached_property
    def _reference_samples(self) -> tuple[Sequence[float], Sequence[float]]:
        ts = self._to_local_x(self._sample_x(97))
        return ts, self._evaluate(ts, self._local_values)

    def compute_max_deviation(self, values: Sequence[Fraction]) -> Fraction:
        ts, reference_ys = self._reference_samples
        ys = self._evaluate(
            ts, self._to_local_values(dict(zip(self.curve.parameter_names, values, strict=True)))
        )
        deviations = [abs(a - b) for a, b in zip(reference_ys, ys, strict=True) if math.isfinite(a)]
        # The 10% margin covers x between the samples.
        return (
            Fraction(max(deviations)) * Fraction(11, 10)
            if math.isfinite(sum(deviations))
            else _INFINITE_DEVIATION
        )
