"""An array of derived values, such as logarithms, that have no exact decimal form."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import repeat

from leastline.core.limits import MAX_MAGNITUDE

from .numeric_array import NumericArray, pack_floats

_MAX_VALUE = 10.0**MAX_MAGNITUDE
_SIGNIFICAND_BITS = 53


class FloatArray(NumericArray):
    """Doubles held exactly, as integers over a power of two, so that no value depends on its neighbours.

    A value that is NaN or beyond the magnitude limit is a missing cell, and is NaN in `floats`.
    """

    def __init__(self, values: Sequence[float]) -> None:
        self.floats = pack_floats(values, len(values))
        if not math.hypot(*values) <= _MAX_VALUE:  # a fast test for any invalid value
            self.missing_cells = {i: "" for i, value in enumerate(values) if not abs(value) <= _MAX_VALUE}
            values = [0.0 if i in self.missing_cells else value for i, value in enumerate(values)]
            for index in self.missing_cells:
                self.floats[index] = math.nan
        smallest = min(map(abs, filter(None, values)), default=_MAX_VALUE)
        shift = max(_SIGNIFICAND_BITS - math.frexp(smallest)[1], 0)
        self.divisor = 2**shift
        try:
            self.mantissas = tuple(map(int, map(math.ldexp, values, repeat(shift))))
        except OverflowError:
            self.mantissas = tuple(int(Fraction(value) * self.divisor) for value in values)

    @cached_property
    def mantissa_bounds(self) -> tuple[int, int]:
        """The least and greatest mantissas of the cells that are not missing."""
        mantissas: Sequence[int] = self.mantissas
        if self.missing_cells:
            mantissas = [value for index, value in enumerate(mantissas) if index not in self.missing_cells]
        return min(mantissas, default=0), max(mantissas, default=0)

    def format_cell(self, index: int) -> str:
        return "" if index in self.missing_cells else repr(self.floats[index]).removesuffix(".0")

    def take(self, rows: Sequence[int]) -> FloatArray:
        return FloatArray(list(map(self.floats.__getitem__, rows)))
