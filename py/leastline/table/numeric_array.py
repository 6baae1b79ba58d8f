"""The base class of the arrays that hold one column of one block."""

import struct
from abc import abstractmethod
from array import array
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import repeat
from math import lcm
from operator import mul
from types import MappingProxyType

from leastline.core.rational import get_power_of_ten


def pack_floats(values: Iterable[float], count: int) -> array[float]:
    """Return `array("d", values)`, in half the time that its constructor takes."""
    return array("d", struct.pack(f"{count}d", *values))


class NumericArray:
    """An immutable array of exact values: value i is mantissas[i] × 10^exponent / divisor.

    `missing_cells` maps the index of each cell that has no value to its text. That cell's mantissa is 0.
    """

    exponent: int = 0
    divisor: int = 1
    missing_cells: Mapping[int, str] = MappingProxyType({})

    @cached_property
    def mantissas(self) -> tuple[int, ...]:
        """The integers. A subclass assigns them when it is constructed, or computes them on first use."""
        raise NotImplementedError

    @abstractmethod
    def format_cell(self, index: int) -> str: ...

    @abstractmethod
    def take(self, rows: Sequence[int]) -> NumericArray:
        """Return the values at `rows`, in that order."""

    def __len__(self) -> int:
        return len(self.mantissas)

    def __getitem__(self, index: int) -> Fraction:
        return self.mantissas[index] * self.unit

    @cached_property
    def unit(self) -> Fraction:
        """The value of a mantissa of 1."""
        return get_power_of_ten(self.exponent) / self.divisor

    @cached_property
    def floats(self) -> array[float]:
        numerator, denominator = self.unit.as_integer_ratio()
        return pack_floats([value / denominator for value in self.scale_mantissas(numerator)], len(self))

    @cached_property
    def mantissa_bounds(self) -> tuple[int, int]:
        return min(self.mantissas), max(self.mantissas)

    @cached_property
    def bounds(self) -> tuple[Fraction, Fraction]:
        return self.mantissa_bounds[0] * self.unit, self.mantissa_bounds[1] * self.unit

    def scale_mantissas(self, factor: int) -> Iterable[int]:
        return self.mantissas if factor == 1 else map(mul, self.mantissas, repeat(factor))

    def normalize(self, origin: Fraction, span: Fraction) -> list[float]:
        """Return each (value − origin) / span, rounded once so that a large origin causes no cancellation."""
        slope, offset = self.unit / span, origin / span
        denominator = lcm(slope.denominator, offset.denominator)
        factor, shift = int(slope * denominator), int(offset * denominator)
        return [(value * factor - shift) / denominator for value in self.mantissas]

    def format_cells(self) -> list[str]:
        return list(map(self.format_cell, range(len(self))))

    def compute_fast_sums(self, y: NumericArray) -> list[int] | None:
        """Return n, Σx, Σx², Σy, Σxy and Σy² of the mantissas, or None if this type has no fast path."""
        return None

    @classmethod
    def compute_fast_pure_error(
        cls, xs: Sequence[NumericArray], ys: Sequence[NumericArray]
    ) -> tuple[int, Fraction] | None:
        """Return the count of distinct xs and Σ(y − mean at its x)², or None if there is no fast path."""
        return None


def find_common_unit(arrays: Iterable[NumericArray]) -> Fraction:
    """Return a unit of which every value in `arrays` is an integer multiple."""
    return Fraction(1, lcm(*(values.unit.denominator for values in arrays)))
