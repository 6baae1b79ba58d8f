"""The interface through which a fitted function is evaluated and written as an expression."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from operator import sub
from typing import NamedTuple

from leastline.fitting.points import PointBlock
from leastline.formula.expression import Expression

type Dimension = tuple[int, int]  # (p, q): the unit is that of yᵖ/x^q
type LiteralFactory = Callable[[Fraction], Expression]


class Parameter(NamedTuple):
    name: str
    value: Fraction
    dimension: Dimension | None
    interval: tuple[Fraction, Fraction] | None = None  # if the model does not derive it from a standard error


class FittedFunction(ABC):
    """A function of x with fitted parameters.

    Predictions and residuals are on the fitted scale, which `to_y` and `from_y` convert to and from y.
    """

    parameters: Sequence[Parameter]
    is_exact = False  # the parameters are exact fractions
    fits_y = True  # the fitted scale is y, not ln y
    domain_start = -math.inf  # the function is undefined at and below this x
    x0: Fraction | None = None  # the offset, if the function is written in x − x0
    slope_intercept: tuple[Fraction, Fraction] | None = None  # if the function is a straight line

    @cached_property
    def critical_points(self) -> list[float]:
        """The extrema and discontinuities within the range of the data, in ascending order."""
        return []

    def to_y(self, value: float) -> float:
        return value

    def from_y(self, y: Fraction) -> Fraction | None:
        return y

    @abstractmethod
    def predict(self, xs: Sequence[float]) -> list[float]:
        """Return the value on the fitted scale at each of `xs`."""

    def predict_y(self, xs: Sequence[float]) -> list[float]:
        """Return y at each of `xs`. It is not finite where the function is undefined."""
        return list(map(self.to_y, self.predict(xs)))

    def predict_fraction(self, x: Fraction) -> Fraction:
        """Return the value on the fitted scale at `x`, exactly if `is_exact`."""
        return Fraction(self.predict([float(x)])[0])

    @abstractmethod
    def compute_residuals(self, block: PointBlock) -> list[float]:
        """Return the unweighted residuals of `block` on the fitted scale."""

    def compute_fitted_and_residuals(
        self, block: PointBlock
    ) -> tuple[Sequence[float | None], Sequence[float | None]]:
        """Return the fitted y and the residual in y for each point, or None outside the domain."""
        ys = block.y.floats
        if self.fits_y and block.x.bounds[0] > self.domain_start:
            residuals = self.compute_residuals(block)
            return list(map(sub, ys, residuals, strict=True)), residuals
        fitted = [self.predict_y([x])[0] if x > self.domain_start else None for x in block.x.floats]
        return fitted, [None if value is None else y - value for y, value in zip(ys, fitted, strict=True)]

    @abstractmethod
    def build_expression(self, values: Sequence[Expression], constant_first: bool) -> Expression:
        """Return the right side of the equation, with `values` for the parameters."""

    def build_stable_expression(self, make_literal: LiteralFactory) -> Expression:
        """Return the right side in a form that does not cancel when it is evaluated in floating point."""
        return self.build_expression([make_literal(parameter.value) for parameter in self.parameters], False)

    @abstractmethod
    def compute_max_deviation(self, values: Sequence[Fraction]) -> Fraction:
        """Return a bound on the change in y over the range of the data if the parameters become `values`."""
