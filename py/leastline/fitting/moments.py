"""The exact weighted power sums from which linear least squares is solved."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from operator import add, mul, sub
from typing import NamedTuple

from leastline import least_squares
from leastline.core.rational import compute_dot_product, get_power_of_ten
from leastline.table.numeric_array import NumericArray


class BlockSums(NamedTuple):
    """The moments of one block as integers, before they are scaled by the units of the columns."""

    mantissas: list[int]  # in the order of the fields of `Moments`
    degree: int
    units: tuple[int, ...]  # the exponent and the divisor of x, of y and of the weights

    @classmethod
    def from_columns(
        cls,
        x: NumericArray,
        y: NumericArray,
        weights: NumericArray | None,
        degree: int,
        rows: slice = slice(None),
    ) -> BlockSums:
        weight_unit = (weights.exponent, weights.divisor) if weights else (0, 1)
        units = (x.exponent, x.divisor, y.exponent, y.divisor, *weight_unit)
        if degree == 1 and not weights and rows == slice(None) and (fast_sums := x.compute_fast_sums(y)):
            return cls(fast_sums, degree, units)
        xs, ys = x.mantissas[rows], y.mantissas[rows]
        if weights or degree > 1:
            sums = _compute_power_sums(xs, ys, weights.mantissas[rows] if weights else None, degree)
        else:
            n, sum_x, sum_y, sum_xx, sum_xy = least_squares.compute_sums(xs, ys)
            sums = [n, sum_x, sum_xx, sum_y, sum_xy, compute_dot_product(ys, ys)]
        return cls(sums, degree, units)

    def add(self, other: BlockSums, sign: int = 1) -> BlockSums:
        """Return these sums plus `sign` times `other`, which must have the same units."""
        mantissas = list(map(add if sign > 0 else sub, self.mantissas, other.mantissas, strict=True))
        return BlockSums(mantissas, self.degree, self.units)

    def to_fractions(self) -> list[Fraction]:
        return list(map(mul, _compute_sum_units(self.units, self.degree), self.mantissas, strict=True))


@lru_cache(maxsize=16)
def _compute_sum_units(units: tuple[int, ...], degree: int) -> tuple[Fraction, ...]:
    x, y, weight = (get_power_of_ten(units[i]) / units[i + 1] for i in (0, 2, 4))
    powers = [weight * x**k for k in range(2 * degree + 1)]
    return (*powers, *(power * y for power in powers[: degree + 1]), weight * y**2)


class Moments(NamedTuple):
    x: list[Fraction]  # Σw·xᵏ for k up to twice the degree
    xy: list[Fraction]  # Σw·xᵏ·y for k up to the degree
    yy: Fraction  # Σw·y²

    @classmethod
    def from_block_sums(cls, block_sums: Sequence[BlockSums]) -> Moments:
        """Return the total of `block_sums`. Blocks with equal units are added as integers."""
        by_units: dict[tuple[int, ...], BlockSums] = {}
        for sums in block_sums:
            by_units[sums.units] = by_units[sums.units].add(sums) if sums.units in by_units else sums
        columns = zip(*(sums.to_fractions() for sums in by_units.values()), strict=True)
        *totals, yy = map(_sum_fractions, columns)
        x_count = 2 * block_sums[0].degree + 1
        return cls(totals[:x_count], totals[x_count:], yy)

    @property
    def five_sums(self) -> tuple[Fraction, ...]:
        """N, Σx, Σy, Σx² and Σxy."""
        return self.x[0], self.x[1], self.xy[0], self.x[2], self.xy[1]

    def compute_sse(self, m: Fraction, b: Fraction) -> Fraction:
        """Return Σw·(y − mx − b)²."""
        n, sum_x, sum_y, sum_xx, sum_xy = self.five_sums
        return self.yy + m * (m * sum_xx - 2 * sum_xy + 2 * b * sum_x) + b * (n * b - 2 * sum_y)

    @property
    def centred_xx(self) -> Fraction:
        return self.x[2] - self.x[1] ** 2 / self.x[0]

    @property
    def centred_xy(self) -> Fraction:
        return self.xy[1] - self.x[1] * self.xy[0] / self.x[0]

    @property
    def centred_yy(self) -> Fraction:
        return self.yy - self.xy[0] ** 2 / self.x[0]


def _sum_fractions(values: Sequence[Fraction]) -> Fraction:
    """Return the sum of `values` with one reduction to lowest terms, where `sum` makes one per term."""
    if len(values) == 1:
        return values[0]
    denominator = math.lcm(*(value.denominator for value in values))
    return Fraction(
        sum(value.numerator * (denominator // value.denominator) for value in values), denominator
    )


def _compute_power_sums(
    xs: Sequence[int], ys: Sequence[int], weights: Sequence[int] | None, degree: int
) -> list[int]:
    """Return the weighted sums in the order of `BlockSums.mantissas`."""
    weighted_ys, weighted_powers = (
        list(map(mul, weights, values, strict=True)) if weights else values for values in (ys, xs)
    )
    x_sums, xy_sums = [sum(weights) if weights else len(xs), sum(weighted_powers)], [sum(weighted_ys)]
    for k in range(1, 2 * degree):
        if k > 1:
            weighted_powers = list(map(mul, weighted_powers, xs, strict=True))
        x_sums.append(compute_dot_product(weighted_powers, xs))
        if k <= degree:
            xy_sums.append(compute_dot_product(weighted_powers, ys))
    return [*x_sums, *xy_sums, compute_dot_product(weighted_ys, ys)]
