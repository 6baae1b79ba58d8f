"""An array of exact decimals, which remembers how each was written."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import gcd, lcm

from leastline.core.number_format import format_decimal, format_exact
from leastline.core.sequences import take_items

from .numeric_array import NumericArray

BLOCK_ROWS = 2048


class DecimalArray(NumericArray):
    """Exact values with the number of decimal places that each was written with: 0.200 is not shown as 0.2.

    The divisor is 1 except for derived values, such as times in days, and fractions given to the API.
    """

    _decimal_places: tuple[int, ...] = ()  # empty if the values were not written

    def __init__(
        self,
        mantissas: Iterable[int],
        exponent: int = 0,
        missing_cells: Mapping[int, str] | None = None,
        divisor: int = 1,
        decimal_places: Iterable[int] = (),
    ) -> None:
        self.mantissas = tuple(mantissas)
        self.exponent = exponent
        self.missing_cells = missing_cells or {}
        self.divisor = divisor
        self._decimal_places = tuple(decimal_places)

    @classmethod
    def from_fractions(cls, values: Sequence[Fraction]) -> DecimalArray:
        denominator = lcm(*(value.denominator for value in values))
        numerators = [value.numerator * (denominator // value.denominator) for value in values]
        decimal_places = denominator.bit_length()  # enough for any denominator of the form 2ᵃ·5ᵇ
        if 10**decimal_places % denominator:
            return cls(numerators, divisor=denominator)
        return cls(
            [value * (10**decimal_places // denominator) for value in numerators], -decimal_places
        ).reduce()

    @classmethod
    def create_blank(cls, size: int) -> DecimalArray:
        return cls([0] * size, missing_cells=dict.fromkeys(range(size), ""))

    @property
    def byte_size(self) -> int:
        """An estimate of the memory used, including the cached floats."""
        return len(self) * (36 + abs(self.exponent) // 2) + 80 * len(self.missing_cells)

    @property
    def decimal_places(self) -> tuple[int, ...]:
        """Each value's decimal places as written (negative for 1.5e6), or else the fewest that it needs."""
        if self._decimal_places or not self.exponent:
            return self._decimal_places or (0,) * len(self)
        return tuple(map(self._count_required_places, self.mantissas))

    def _count_required_places(self, mantissa: int) -> int:
        digits = str(mantissa)
        return max(0, len(digits.rstrip("0")) - len(digits) - self.exponent) if mantissa else 0

    def format_cell(self, index: int) -> str:
        if index in self.missing_cells:
            return self.missing_cells[index]
        if self.divisor != 1:
            return format_exact(self[index])
        if not self._decimal_places:
            return format_decimal(self.mantissas[index], self.exponent)
        mantissa, decimal_places = self.mantissas[index], self._decimal_places[index]
        shift = decimal_places + self.exponent
        digits = mantissa * 10**shift if shift >= 0 else mantissa // 10**-shift
        if not digits and decimal_places > 0:
            return "0." + "0" * decimal_places
        return format_decimal(digits, -decimal_places, trim=abs(digits) >= 10**20 and not decimal_places)

    def format_cells(self) -> list[str]:
        """Return every cell's text, in one formatting operation if all have the same decimal places."""
        size, decimal_places = len(self), -self.exponent
        is_uniform = (
            self.divisor == 1 and not self.missing_cells and self._decimal_places == (decimal_places,) * size
        )
        # A float holds 15 digits, and beyond six decimal places `format_cell` may use scientific notation.
        if not (
            size and is_uniform and 0 <= decimal_places <= 6 and max(map(abs, self.mantissa_bounds)) < 10**15
        ):
            return super().format_cells()
        if not decimal_places:
            return ("%d\n" * size % self.mantissas).split()
        return (f"%.{decimal_places}f\n" * size % tuple(self.floats)).split()

    def take(self, rows: Sequence[int]) -> DecimalArray:
        texts = self.missing_cells
        missing_cells = {new: texts[old] for new, old in enumerate(rows) if old in texts} if texts else {}
        decimal_places = take_items(self._decimal_places, rows) if self._decimal_places else ()
        return DecimalArray(
            take_items(self.mantissas, rows), self.exponent, missing_cells, self.divisor, decimal_places
        )

    def splice(self, start: int, stop: int, new: DecimalArray) -> DecimalArray:
        """Return a copy with rows `start:stop` replaced by `new`. Both arrays must have a divisor of 1."""
        exponent = min(self.exponent, new.exponent)
        mantissas = list(self.scale_mantissas(10 ** (self.exponent - exponent)))
        mantissas[start:stop] = new.scale_mantissas(10 ** (new.exponent - exponent))
        shift = len(mantissas) - len(self)
        missing_cells = {
            i if i < start else i + shift: text
            for i, text in self.missing_cells.items()
            if not start <= i < stop
        }
        missing_cells.update((start + i, text) for i, text in new.missing_cells.items())
        decimal_places: tuple[int, ...] = ()
        if self._decimal_places or new._decimal_places:
            decimal_places = self.decimal_places[:start] + new.decimal_places + self.decimal_places[stop:]
        return DecimalArray(mantissas, exponent, missing_cells, decimal_places=decimal_places).reduce()

    def concatenate(self, other: DecimalArray) -> DecimalArray:
        return self.splice(len(self), len(self), other)

    def clear_missing_texts(self) -> DecimalArray:
        """Return the array with every missing cell's text replaced by an empty string."""
        if not self.missing_cells:
            return self
        missing_cells = dict.fromkeys(self.missing_cells, "")
        return DecimalArray(self.mantissas, self.exponent, missing_cells, decimal_places=self._decimal_places)

    def reduce(self) -> DecimalArray:
        """Return the same values with the largest exponent, up to 0, that keeps the mantissas integers."""
        common_factor, zero_count = gcd(*self.mantissas), 0
        while zero_count < -self.exponent and common_factor % 10 ** (zero_count + 1) == 0:
            zero_count += 1
        if not zero_count:
            return self
        factor = 10**zero_count
        mantissas = [value // factor for value in self.mantissas]
        return DecimalArray(
            mantissas, self.exponent + zero_count, self.missing_cells, self.divisor, self._decimal_places
        )


def mark_missing[T: NumericArray](numbers: T, missing_cells: Mapping[int, str]) -> T | DecimalArray:
    """Return `numbers` with `missing_cells` added to its own, and their mantissas set to 0."""
    if not missing_cells:
        return numbers
    mantissas = list(numbers.mantissas)
    for row_index in missing_cells:
        mantissas[row_index] = 0
    return DecimalArray(
        mantissas, numbers.exponent, {**numbers.missing_cells, **missing_cells}, numbers.divisor
    )
