"""The textbook formulas of the least squares line.

The residual of the point (x, y) from the line y = mx + b is y − mx − b. The least squares line minimizes
the sum of squared residuals, E = Σ(y − mx − b)². Setting ∂E/∂m and ∂E/∂b to 0 gives the normal equations

    Σx²·m + Σx·b = Σxy
     Σx·m +  N·b = Σy

The line therefore depends on the points through five sums. With `Fraction` input, every step is exact.

>>> fit_line(compute_sums([1, 2, 3, 4, 5], [2, 3, 5, 4, 6]))
(0.9, 1.3)
"""

from collections.abc import Sequence
from fractions import Fraction
from math import sumprod
from typing import Any


def compute_sums(xs: Sequence[Any], ys: Sequence[Any]) -> tuple[Any, ...]:
    """Return N, Σx, Σy, Σx² and Σxy."""
    n = len(xs)
    sum_x = sum(xs)
    sum_y = sum(ys)
    sum_xx = sumprod(xs, xs)
    sum_xy = sumprod(xs, ys)
    return n, sum_x, sum_y, sum_xx, sum_xy


def fit_line[Number: (float, Fraction)](sums: Sequence[Number]) -> tuple[Number, Number]:
    """Return the slope m and the intercept b from the five `sums`. The x values must not all be equal."""
    n, sum_x, sum_y, sum_xx, sum_xy = sums
    denominator = n * sum_xx - sum_x * sum_x
    m = (n * sum_xy - sum_x * sum_y) / denominator
    b = (sum_xx * sum_y - sum_x * sum_xy) / denominator
    return m, b
