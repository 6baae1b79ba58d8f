"""Conversion of uncertainties to the unit of their values, as from millivolts or per cent to volts."""

import re
from fractions import Fraction
from operator import mul
from typing import NamedTuple

from leastline.core.units import TIME_SYMBOLS, split_label
from leastline.table.column import Column
from leastline.table.decimal_array import DecimalArray
from leastline.table.numeric_array import NumericArray

from .document import ERROR_ROLES, Document

# A % that follows a number, as in “95% CI”, is a confidence level.
_PERCENT = re.compile(r"(?<!\d)(?<!\d )%|(?i:per ?cent|prozent|\bpct\b)")
_RELATIVE = re.compile(r"(?i:\brel(?:ati\w+|\b|_)|\bfrac|\brsd\b)|^[σδΔ∆dsu][_(]?(\w+)\)? ?/ ?\|?\1\|?$")


class ErrorScale(NamedTuple):
    factor: Fraction = Fraction(1)
    is_relative: bool = False  # whether each error is also multiplied by |value|
    description: str = ""  # tells the user which conversion was applied

    def apply[T: NumericArray](self, errors: T, values: NumericArray) -> T | DecimalArray:
        """Return `errors` in the unit of `values`."""
        if self == ErrorScale():
            return errors
        unit = DecimalArray.from_fractions(
            [self.factor * errors.unit * (values.unit if self.is_relative else 1)]
        )
        mantissas = errors.scale_mantissas(unit.mantissas[0])
        if self.is_relative:
            mantissas = map(mul, mantissas, map(abs, values.mantissas), strict=True)
        return DecimalArray(mantissas, unit.exponent, errors.missing_cells, unit.divisor)


def _get_unit(column: Column, time_unit: str = "") -> str:
    if column.is_time:
        return TIME_SYMBOLS[time_unit or "seconds"]
    return column.unit or split_label(column.name).unit


def infer_error_scale(errors: Column, values: Column, time_unit: str = "") -> ErrorScale:
    """Return the conversion from the column `errors` to the unit of `values`, as their labels give it."""
    from leastline.reader.parsers.units import get_conversion_factor

    name, error_unit, value_unit = (
        split_label(values.name).name,
        _get_unit(errors),
        _get_unit(values, time_unit),
    )
    is_relative = _RELATIVE.search(errors.name.removeprefix(name) if len(name) > 3 else errors.name)
    if _PERCENT.search(errors.label) and (is_relative or not _PERCENT.search(values.label)):
        return ErrorScale(Fraction(1, 100), True, f"as percentages of {name}")
    if is_relative:
        return ErrorScale() if error_unit else ErrorScale(Fraction(1), True, f"as fractions of {name}")
    factor = get_conversion_factor(error_unit, value_unit) if error_unit and value_unit else None
    return ErrorScale(factor, False, f"converted to {value_unit}") if factor and factor != 1 else ErrorScale()


def build_uniform_errors(text: str, values: DecimalArray) -> DecimalArray:
    """Return an uncertainty for each of `values` from `text`, such as "0.05" or "5%"."""
    is_relative = text.endswith("%")
    factor = Fraction(text.removesuffix("%")) / (100 if is_relative else 1)
    return ErrorScale(factor, is_relative).apply(DecimalArray([1] * len(values)), values)


def get_error_scales(document: Document) -> dict[str, ErrorScale]:
    """Return the scale for each axis that has a column of uncertainties. Weights are never converted."""
    columns = {role: document.table.columns[index] for role, index in document.role_columns.items()}
    return {
        axis: infer_error_scale(columns[role], columns[axis], document.time_unit if axis == "x" else "")
        for axis, role in ERROR_ROLES.items()
        if role in columns and document.get_error_kind(role) == "sigma"
    }
