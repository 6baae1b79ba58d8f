"""The formula that an axis plots: resolving its names to columns, and deriving its label."""

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from leastline.core.errors import LeastlineError, quote_text
from leastline.core.unit_powers import format_unit, parse_unit_powers
from leastline.core.units import split_label
from leastline.formula.expression import Expression, find_symbol_names, make_group, make_symbol
from leastline.formula.parser import parse_formula
from leastline.formula.renderer import render_expression
from leastline.formula.substitution import substitute_symbols
from leastline.table.column import Column

from .formula_units import DEGREE_UNITS, PRODUCT_KINDS, convert_degrees_to_radians, infer_unit

_MAX_SUGGESTED_NAMES = 4

type Quantity = tuple[str, str]  # a name and a unit


class AxisFormula(NamedTuple):
    """A resolved formula. Its symbols are x and y as measured, and the index of any other column."""

    expression: Expression
    name: str
    unit: str = ""
    is_dimensionless: bool = False  # an empty `unit` may also mean that it is unknown
    parse_error: LeastlineError | None = None

    @property
    def label(self) -> str:
        unit = f"({self.unit})" if "/" in self.unit else self.unit
        name = f"({self.name})" if self.expression.kind in ("add", "subtract") else self.name
        return f"{name} / {unit}" if unit else self.name

    @property
    def operand_columns(self) -> list[int]:
        """The columns that the formula uses besides x and y."""
        return _find_operand_columns(self.expression)


def _find_operand_columns(expression: Expression) -> list[int]:
    return sorted(int(name) for name in find_symbol_names(expression) if name.isdigit())


def _rename_symbols(expression: Expression, names: Mapping[str, str]) -> Expression:
    return substitute_symbols(expression, {old: make_symbol(new) for old, new in names.items()})


def _render_formula(expression: Expression) -> str:
    """Return `expression` as text with explicit products, since two juxtaposed names would read as one."""
    return render_expression(expression, explicit_products=True)


def _map_names_to_symbols(
    text: str, columns: tuple[Column, ...], x: int | None = None, y: int | None = None
) -> dict[str, str]:
    """Return the symbol for each unambiguous column name in `text`, and for a few that an error can suggest.

    A column is named with or without its unit, in brackets unless that is one word, or as `[#position]`.
    """
    symbols = {
        i: "x" if i == x else "y" if i == y else str(i)
        for i, column in enumerate(columns)
        if column.is_numeric
    }
    pairs = [
        (name, symbol)
        for index, symbol in symbols.items()
        if (column := columns[index]).name
        for bare in dict.fromkeys((split_label(column.name).name, column.name, column.label))
        for name in ([f"[{bare}]", bare] if re.fullmatch(r"[^\W\d]\w*|\[.*\]", bare) else [f"[{bare}]"])
    ]
    exact_names = dict(pairs)
    pairs += [
        (name.lower(), symbol) for name, symbol in pairs if name[0] == "[" and name.lower() not in exact_names
    ]
    pairs += [(f"[#{index + 1}]", symbol) for index, symbol in symbols.items()]
    counts = Counter(name for name, _ in pairs)
    first_names = {symbol: name for name, symbol in reversed(pairs) if symbol.isdigit()}
    suggested = list(first_names.values())[::-1][:_MAX_SUGGESTED_NAMES]
    return {"x": "x", "y": "y"} | {
        name: symbol
        for name, symbol in pairs
        if counts[name] == 1 and name not in ("x", "y") and (name in text or name in suggested)
    }


def resolve_formula(
    text: str, columns: tuple[Column, ...], x: int | None = None, y: int | None = None
) -> Expression:
    """Parse `text`, naming columns `x` and `y` by those letters and any other column by its index."""
    symbols = _map_names_to_symbols(text, columns, x, y)
    expression = _rename_symbols(parse_formula(text, symbols), symbols)
    if not find_symbol_names(expression):
        raise LeastlineError(f"{quote_text(text)} is the same for every point: use x or y in it.")
    for index in _find_operand_columns(expression):
        if columns[index].kind == "date":
            raise LeastlineError(f"{quote_text(columns[index].name)} holds dates, which can only be x.")
    while expression.kind == "group":
        expression = expression.children[0]
    return expression


def validate_formula(text: str, columns: tuple[Column, ...], x: int, y: int) -> None:
    """Raise if `text` is invalid, or uses a bare x or y that is also another column's name."""
    if not (text := text.strip()):
        return
    resolve_formula(text, columns, x, y)
    for axis, index in (("x", x), ("y", y)):
        other_names = (
            column.quantity.name for i, column in enumerate(columns) if i != index and column.is_numeric
        )
        if axis in other_names and axis in find_symbol_names(resolve_formula(text, columns)):
            reference = _format_column_reference(columns, index)
            raise LeastlineError(
                f"Is {axis} the column {axis}, or the {axis} axis? Write [{axis}] or {reference}."
            )


def _format_column_reference(columns: tuple[Column, ...], index: int) -> str:
    """Return `[name]` for column `index`, or `[#position]` if its name is ambiguous."""
    name = f"[{columns[index].quantity.name}]"
    return name if _map_names_to_symbols(name, columns).get(name) == str(index) else f"[#{index + 1}]"


def remap_formula(
    text: str, old: tuple[Column, ...], new: tuple[Column, ...], symbol_map: Mapping[str, str]
) -> str:
    """Return the formula `text` rewritten for the columns `new`; unchanged if it means the same there.

    `symbol_map` has the new symbol for each axis or column index that has changed.
    """
    expression = resolve_formula(text, old)
    symbols = {name: symbol_map.get(name, name) for name in find_symbol_names(expression)}
    with suppress(LeastlineError):
        if _render_formula(resolve_formula(text, new)) == _render_formula(
            _rename_symbols(expression, symbols)
        ):
            return text
    references = {
        name: _format_column_reference(new, int(symbol)) if symbol.isdigit() else symbol
        for name, symbol in symbols.items()
    }
    return _render_formula(_rename_symbols(expression, references))


def _make_label_symbol(name: str, unit: str) -> Expression:
    """Return a quantity as it appears inside a label: divided by `unit`, if there is one."""
    if unit:
        return make_group(make_symbol(f"{name} / ({unit})" if "/" in unit else f"{name} / {unit}"))
    is_atomic = re.fullmatch(r"[^\W\d][^\W⁰¹²³⁴-⁹]*|\[[^][]*\]", name)
    return make_symbol(name) if is_atomic else make_group(make_symbol(name))


def _describe_formula(expression: Expression, quantities: Mapping[str, Quantity]) -> AxisFormula:
    units = {symbol: parse_unit_powers(unit) if unit else None for symbol, (_, unit) in quantities.items()}
    powers = infer_unit(expression, units)
    # If the result has no unit, as a logarithm has not, each operand is shown divided by its own.
    hides_units = powers or (powers == {} and expression.kind in PRODUCT_KINDS)
    labels = {
        symbol: _make_label_symbol(name, "" if hides_units else unit)
        for symbol, (name, unit) in quantities.items()
    }
    name = re.sub(r"√\((\w+)\)", r"√\1", _render_formula(substitute_symbols(expression, labels)))
    name = re.sub(r"\blog(?:10)?\(", "log₁₀(", name)
    return AxisFormula(expression, name, format_unit(powers or {}), powers == {})


@lru_cache(maxsize=32)
def build_axis_formula(
    text: str,
    columns: tuple[Column, ...],
    x: int | None,
    y: int | None,
    measured: tuple[Quantity, Quantity],
    required_symbol: str = "",
) -> AxisFormula:
    """Resolve and label `text`. `measured` has the quantities of x and y before any formula.

    An error is returned in `parse_error`, since reparsing the table can invalidate a stored formula.
    """
    try:
        expression = resolve_formula(text, columns, x, y)
        if required_symbol and required_symbol not in find_symbol_names(expression):
            raise LeastlineError(
                f"Several columns are {required_symbol}, so write {required_symbol} in {quote_text(text)}"
                " for each in turn."
            )
    except LeastlineError as error:
        return AxisFormula(make_symbol("x"), text, parse_error=error.with_traceback(None))
    quantities = dict(zip("xy", measured, strict=True))
    quantities |= {str(index): columns[index].quantity for index in _find_operand_columns(expression)}
    angles = [symbol for symbol, (_, unit) in quantities.items() if unit.lower() in DEGREE_UNITS]
    return _describe_formula(expression, quantities)._replace(
        expression=convert_degrees_to_radians(expression, angles)
    )
