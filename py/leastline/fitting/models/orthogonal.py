"""The base of the fits that are polynomials in x, held as a series of orthogonal polynomials.

The coefficients of the series are uncorrelated, so predictions and their variances stay accurate in floating
point where the power basis would cancel.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import inf, lcm
from typing import Any, NamedTuple

from leastline.core.rational import bisect_root, compute_dot_product
from leastline.fitting.moments import Moments
from leastline.fitting.options import FitOptions
from leastline.fitting.points import PointBlock, Points
from leastline.formula.expression import Expression, X

from .fit_result import Fit
from .fitted_function import LiteralFactory, Parameter
from .power_basis import build_centred_polynomial, build_polynomial, evaluate_polynomial, shift_polynomial

ZERO = Fraction(0)
_RESIDUAL_BITS = 256
# Residuals below this, relative to y, are rounding errors of transformed coordinates.
_RELATIVE_NOISE_FLOOR = Fraction(1, 10**14)


class OrthogonalTerm(NamedTuple):
    """coefficient × pₖ(x), where p₀ = 1 and pₖ = (x − alpha)·pₖ₋₁ − beta·pₖ₋₂. Floats or fractions."""

    coefficient: Any
    variance: Any  # of the coefficient, in units of `Fit.error_scale`
    alpha: Any = ZERO
    beta: Any = ZERO


def _iter_basis_values(
    terms: Sequence[OrthogonalTerm], xs: Sequence[Any]
) -> Iterator[tuple[OrthogonalTerm, list[Any]]]:
    """Yield each term after the first, with the values of its polynomial at `xs`."""
    previous: list[Any] = []
    current: list[Any] = [1] * len(xs)
    for term in terms[1:]:
        alpha, beta = term.alpha, term.beta
        if previous:
            values = [(x - alpha) * p - beta * q for x, p, q in zip(xs, current, previous, strict=True)]
        else:
            values = [x - alpha for x in xs]
        previous, current = current, values
        yield term, current


def _evaluate_series(terms: Sequence[OrthogonalTerm], xs: Sequence[Any]) -> list[Any]:
    totals = [terms[0].coefficient] * len(xs)
    for term, values in _iter_basis_values(terms, xs):
        coefficient = term.coefficient
        totals = [total + coefficient * p for total, p in zip(totals, values, strict=True)]
    return totals


def _evaluate_variance(terms: Sequence[OrthogonalTerm], xs: Sequence[Any]) -> list[Any]:
    totals = [terms[0].variance] * len(xs)
    for term, values in _iter_basis_values(terms, xs):
        variance = term.variance
        totals = [total + variance * p * p for total, p in zip(totals, values, strict=True)]
    return totals


def compute_next_polynomial(current: list[Any], previous: list[Any], alpha: Any, beta: Any) -> list[Any]:
    """Return (x − `alpha`)·`current` − `beta`·`previous`, with coefficients in ascending powers."""
    columns = zip([0, *current], [*current, 0], [*previous, 0, 0], strict=False)
    return [shifted - alpha * p - beta * q for shifted, p, q in columns]


def _expand_basis(terms: Sequence[OrthogonalTerm]) -> list[list[Any]]:
    """Return the polynomial of each term in the power basis, padded to equal length."""
    polynomials: list[list[Any]] = [[], [1]]
    for term in terms[1:]:
        polynomials.append(compute_next_polynomial(polynomials[-1], polynomials[-2], term.alpha, term.beta))
    return [polynomial + [0] * (len(terms) - len(polynomial)) for polynomial in polynomials[1:]]


def to_power_basis(terms: Sequence[OrthogonalTerm]) -> list[Any]:
    coefficients = [term.coefficient for term in terms]
    return [compute_dot_product(coefficients, column) for column in zip(*_expand_basis(terms), strict=True)]


def _find_turning_points(coefficients: list[float]) -> list[float]:
    """Return the extrema of a polynomial in [−1, 1]. The extrema of its derivative bracket them."""
    derivative = [power * coefficient for power, coefficient in enumerate(coefficients)][1:]
    if len(derivative) < 2:
        return []
    return [
        bisect_root(lambda t: evaluate_polynomial(derivative, t), low, high)
        for low, high in pairwise([-1.0, *_find_turning_points(derivative), 1.0])
        if (evaluate_polynomial(derivative, low) > 0) != (evaluate_polynomial(derivative, high) > 0)
    ]


def _to_saturated_float(value: Fraction) -> float:
    try:
        return float(value)
    except OverflowError:
        return inf if value > 0 else -inf


class OrthogonalFit(Fit):
    """A polynomial fit. `coefficients` are in ascending powers, and `parameters` are keyed by power."""

    def __init__(
        self,
        points: Points,
        options: FitOptions,
        moments: Moments,
        terms: list[OrthogonalTerm],
        coefficients: list[Fraction],
        parameters: dict[int, Parameter],
        sse: Fraction,
    ) -> None:
        if points.is_rounded:
            self.is_exact = False
            sse = sse if sse > moments.yy * _RELATIVE_NOISE_FLOOR**2 else ZERO
        super().__init__(points, options, list(parameters.values()), sse, moments.centred_yy)
        self.moments, self.terms, self.coefficients = moments, terms, coefficients
        self.powers = list(parameters)
        self.centre = Fraction(float(sum(points.x_bounds) / 2))
        self.half_range = max(abs(bound - self.centre) for bound in points.x_bounds) or abs(self.centre)

    @cached_property
    def _local_terms(self) -> list[OrthogonalTerm]:
        """The terms as floats, for t = (x − centre) / half_range."""
        return [
            OrthogonalTerm(
                _to_saturated_float(term.coefficient * self.half_range**k),
                _to_saturated_float(term.variance * self.half_range ** (2 * k)),
                _to_saturated_float((term.alpha - self.centre) / self.half_range),
                _to_saturated_float(term.beta / self.half_range**2),
            )
            for k, term in enumerate(self.terms)
        ]

    def _to_local_x(self, xs: Sequence[float]) -> list[float]:
        centre, half_range = float(self.centre), float(self.half_range) or 5e-324
        return [(x - centre) / half_range for x in xs]

    def predict(self, xs: Sequence[float]) -> list[float]:
        return _evaluate_series(self._local_terms, self._to_local_x(xs))

    def predict_fraction(self, x: Fraction) -> Fraction:
        return Fraction(evaluate_polynomial(self.coefficients, x))

    def compute_leverages(self, xs: Sequence[float]) -> list[float]:
        return _evaluate_variance(self._local_terms, self._to_local_x(xs))

    def compute_block_leverages(self, block: PointBlock) -> list[float]:
        return _evaluate_variance(self._local_terms, block.x.normalize(self.centre, self.half_range))

    def compute_leverage(self, x: Fraction) -> Fraction:
        return Fraction(_evaluate_variance(self.terms, [x])[0])

    @cached_property
    def critical_points(self) -> list[float]:
        local_extrema = _find_turning_points(to_power_basis(self._local_terms))
        return [float(self.centre) + t * float(self.half_range) for t in local_extrema]

    def compute_unscaled_covariance(self) -> list[list[Fraction]]:
        columns = list(zip(*_expand_basis(self.terms), strict=True))
        weighted = [
            [term.variance * p for term, p in zip(self.terms, column, strict=True)] for column in columns
        ]
        upper_triangle = {
            (i, j): compute_dot_product(weighted[i], columns[j])
            for i in self.powers
            for j in self.powers
            if i <= j
        }
        return [[upper_triangle[min(i, j), max(i, j)] for j in self.powers] for i in self.powers]

    def compute_residuals(self, block: PointBlock) -> list[float]:
        # Integer arithmetic gives a point on the curve a residual of exactly 0, for any size of x and y.
        factors = [c * block.x.unit**k for k, c in enumerate(self.coefficients)] + [block.y.unit]
        denominator = lcm(*(factor.denominator for factor in factors))
        if self.sse:
            max_mantissa = int(max(map(abs, block.x.bounds)) / block.x.unit)
            guard_bits = _RESIDUAL_BITS + max_mantissa.bit_length() * (len(self.terms) - 1)
            denominator = min(denominator, block.y.unit.denominator << guard_bits)
        *coefficients, y_factor = (factor.numerator * denominator // factor.denominator for factor in factors)
        xs, fitted = block.x.mantissas, [coefficients[-1]] * len(block)
        for coefficient in coefficients[-2::-1]:
            fitted = [total * x + coefficient for total, x in zip(fitted, xs, strict=True)]
        return [
            (y * y_factor - total) / denominator for y, total in zip(block.y.mantissas, fitted, strict=True)
        ]

    def build_expression(self, values: Sequence[Expression], constant_first: bool) -> Expression:
        return build_polynomial(sorted(zip(self.powers, values, strict=True), reverse=not constant_first), X)

    def build_stable_expression(self, make_literal: LiteralFactory) -> Expression:
        centred = build_centred_polynomial(self.coefficients, self.points, make_literal)
        return centred or super().build_stable_expression(make_literal)

    def compute_max_deviation(self, values: Sequence[Fraction]) -> Fraction:
        changes = [ZERO] * len(self.terms)
        for power, value in zip(self.powers, values, strict=True):
            changes[power] = value - self.coefficients[power]
        if len(changes) == 2:
            return max(abs(changes[0] + changes[1] * x) for x in self.points.x_bounds)
        # The triangle inequality, applied to the change as a polynomial in x − centre.
        return Fraction(
            evaluate_polynomial(list(map(abs, shift_polynomial(changes, self.centre))), self.half_range)
        )
