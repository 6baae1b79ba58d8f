"""A block of decimals that stays in NumPy arrays until its Python integers are needed."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from operator import mul
from typing import Any

import numpy as np

from leastline.core.rational import get_power_of_ten
from leastline.fitting.models.power_basis import evaluate_polynomial
from leastline.table.decimal_array import DecimalArray
from leastline.table.numeric_array import NumericArray

# With limbs of this size, a block's sum of products is below 2⁵³, so it is exact in a double.
_LIMB_DIGITS = 6
_LIMB_BASE = 10**_LIMB_DIGITS
_SMALL_POWERS = 10 ** np.arange(_LIMB_DIGITS + 1)


class NumpyDecimalArray(DecimalArray):
    """Value i is digits[i] × 10^−decimal_places[i]. `sort_keys` is any array that sorts as the values do."""

    def __init__(self, digits: Any, decimal_places: Any, sort_keys: Any) -> None:
        max_places = max(int(decimal_places.max()), 0)
        self._digits, self._shifts, self._sort_keys = digits, max_places - decimal_places, sort_keys
        self.exponent = -max_places

    def __len__(self) -> int:
        return len(self._digits)

    @cached_property
    def mantissas(self) -> tuple[int, ...]:
        powers = np.array([10**shift for shift in range(self._shifts.max() + 1)], dtype=object)
        return tuple(map(mul, self._digits.tolist(), powers.take(self._shifts).tolist(), strict=True))

    @cached_property
    def mantissa_bounds(self) -> tuple[int, int]:
        low, high = (
            int(self._digits[i]) * 10 ** int(self._shifts[i])
            for i in (self._sort_keys.argmin(), self._sort_keys.argmax())
        )
        return low, high

    def _split_limbs(self) -> Any:
        """Return a matrix whose row k holds each mantissa's coefficient of _LIMB_BASE^k."""
        size, first_limb = len(self), self._shifts // _LIMB_DIGITS
        limb_shift = self._shifts - first_limb * _LIMB_DIGITS
        modulus = _SMALL_POWERS.take(_LIMB_DIGITS - limb_shift)
        quotient = self._digits // modulus
        low_limbs = [(self._digits - quotient * modulus) * _SMALL_POWERS.take(limb_shift)]
        while np.abs(quotient).max() >= _LIMB_BASE:
            next_quotient = quotient // _LIMB_BASE
            low_limbs.append(quotient - next_quotient * _LIMB_BASE)
            quotient = next_quotient
        limbs = np.zeros((first_limb.max() + len(low_limbs) + 1) * size)
        offsets = first_limb * size + np.arange(size)
        for row, limb in enumerate([*low_limbs, quotient]):
            limbs[row * size :][offsets] = limb
        return limbs.reshape(-1, size)

    def compute_fast_sums(self, y: NumericArray) -> list[int] | None:
        if not isinstance(y, NumpyDecimalArray):
            return None
        ones, xs, ys = np.ones((1, len(self))), self._split_limbs(), y._split_limbs()
        return [
            len(self),
            *map(_compute_exact_dot, (ones, xs, ones, xs, ys), (xs, xs, ys, ys, ys), strict=True),
        ]

    @classmethod
    def compute_fast_pure_error(
        cls, xs: Sequence[NumericArray], ys: Sequence[NumericArray]
    ) -> tuple[int, Fraction] | None:
        x_blocks, y_blocks = ([block for block in blocks if isinstance(block, cls)] for blocks in (xs, ys))
        if len(x_blocks + y_blocks) < 2 * len(xs):
            return None
        x = np.concatenate([block._sort_keys for block in x_blocks])
        sorted_x = np.sort(x)
        starts = np.flatnonzero(np.append(True, sorted_x[1:] != sorted_x[:-1]))
        if len(starts) == len(x):
            return len(x), Fraction(0)
        exponent = min(block.exponent for block in y_blocks)
        magnitudes = (
            max(map(abs, block.mantissa_bounds)) * 10 ** (block.exponent - exponent) for block in y_blocks
        )
        if max(magnitudes) >= 2**62:  # differences would overflow int64
            return None
        y = np.concatenate(
            [block._digits * 10 ** (block._shifts + block.exponent - exponent) for block in y_blocks]
        )
        y, counts = y.take(x.argsort()), np.diff(starts, append=len(x))
        # Subtracting the first replicate in integers avoids cancellation when y is large.
        deviations = (y - y.take(starts).repeat(counts)).astype(float)
        deviations -= (np.add.reduceat(deviations, starts) / counts).repeat(counts)
        return len(starts), Fraction(float(np.square(deviations).sum())) * get_power_of_ten(2 * exponent)


def _compute_exact_dot(left_limbs: Any, right_limbs: Any) -> int:
    """Return the dot product of two integer vectors that are given as matrices of limbs, by Horner's rule."""
    products = (left_limbs @ right_limbs.T).astype(np.int64).tolist()
    return int(evaluate_polynomial([evaluate_polynomial(row, _LIMB_BASE) for row in products], _LIMB_BASE))
