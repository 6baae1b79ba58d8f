"""The exact fit of a custom formula that is a polynomial in x.

It is evaluated about the centre of the data, since the powers of x cancel in floating point far from 0.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import cache
from itertools import zip_longest

from leastline.fitting.nonlinear.solution import Solution
from leastline.fitting.options import FitOptions
from leastline.fitting.points import Points
from leastline.formula.curve import Curve
from leastline.formula.expression import Expression, X, make_symbol

from .curve_fit import CurveFit
from .fitted_function import LiteralFactory
from .named_curves import CurveDefinition
from .orthogonal import ZERO
from .power_basis import build_centred_polynomial, evaluate_polynomial, shift_polynomial


@cache
def _build_power_series(term_count: int) -> Curve:
    """Return c0 + c1·x + … in Horner form."""
    names = tuple(f"c{k}" for k in range(term_count))
    return Curve(evaluate_polynomial(list(map(make_symbol, names)), X), names)


class PolynomialFormulaFit(CurveFit):
    is_exact = True

    def __init__(
        self,
        points: Points,
        options: FitOptions,
        definition: CurveDefinition,
        curve: Curve,
        solution: Solution,
        sst: Fraction,
    ) -> None:
        super().__init__(points, options, definition, curve, solution, sst)
        assert solution.polynomials
        self._parameter_polynomials, self._fixed_polynomial = solution.polynomials
        self._coefficients = self._to_power_basis(solution.values)
        self._x_offset = Fraction(float(sum(points.x_bounds) / 2))
        self._local_curve = _build_power_series(len(self._coefficients))
        has_constant_term = any(
            polynomial[0] and not any(polynomial[1:]) for polynomial in self._parameter_polynomials.values()
        )
        self.has_anova = (
            has_constant_term and not any(self._fixed_polynomial) and solution.estimated_count > 1
        )

    def _to_power_basis(self, values: Mapping[str, Fraction], is_direction: bool = False) -> list[Fraction]:
        terms = [
            [values[name] * c for c in polynomial] for name, polynomial in self._parameter_polynomials.items()
        ]
        fixed = [ZERO] * len(self._fixed_polynomial) if is_direction else self._fixed_polynomial
        return [sum(column, ZERO) for column in zip_longest(fixed, *terms, fillvalue=ZERO)]

    def _to_local_values(self, values: Mapping[str, Fraction], is_direction: bool = False) -> list[float]:
        return list(map(float, shift_polynomial(self._to_power_basis(values, is_direction), self._x_offset)))

    def predict_fraction(self, x: Fraction) -> Fraction:
        return Fraction(evaluate_polynomial(self._coefficients, x))

    def build_stable_expression(self, make_literal: LiteralFactory) -> Expression:
        centred = build_centred_polynomial(self._coefficients, self.points, make_literal)
        return centred or super().build_stable_expression(make_literal)
