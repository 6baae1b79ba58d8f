"""Evaluate an expression for every row of a block. Sums, products and integer powers stay exact."""

import math
import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import repeat

from leastline.core.errors import Undefined
from leastline.core.limits import MAX_MAGNITUDE
from leastline.formula.evaluator import evaluate_expression
from leastline.formula.expression import SUM_KINDS, Expression, find_symbol_names
from leastline.formula.operations import OPERATIONS
from leastline.table.decimal_array import DecimalArray
from leastline.table.float_array import FloatArray
from leastline.table.numeric_array import NumericArray

# An exact column, an exact scalar, or a column of floats.
type _Operand = NumericArray | Fraction | Sequence[float]

_MAX_EXACT_BITS = 3000  # sums of longer values would freeze the page
_MAX_CONSTANT_DENOMINATOR = 10**45  # a larger one belongs to a rounded irrational, such as π


def _call_or_nan(function: Callable[..., float], *arguments: object) -> float:
    try:
        return function(*arguments)
    except ArithmeticError, ValueError:
        return math.nan


def _map_or_nan(function: Callable[..., float], *columns: Sequence[object]) -> list[float]:
    try:
        return list(map(function, *columns, strict=True))
    except ArithmeticError, ValueError:
        return list(map(partial(_call_or_nan, function), *columns, strict=True))


def _to_floats(operand: _Operand, row_count: int) -> Sequence[float]:
    if isinstance(operand, Fraction):
        return [_call_or_nan(float, operand)] * row_count
    if not isinstance(operand, NumericArray):
        return operand
    try:
        return operand.floats
    except OverflowError:
        return _map_or_nan(float, [operand[i] for i in range(row_count)])


def _count_bits(array: NumericArray) -> int:
    return max(max(map(abs, array.mantissas), default=0), array.unit.denominator).bit_length()


def _make_array(mantissas: Iterable[int], unit: Fraction) -> NumericArray:
    numerators = mantissas if unit.numerator == 1 else map(operator.mul, mantissas, repeat(unit.numerator))
    return DecimalArray(numerators, divisor=unit.denominator)


def _apply_exactly(
    operation: str, operands: Sequence[NumericArray | Fraction], row_count: int
) -> NumericArray | None:
    """Return the exact result of `operation`, or None if there is none within `_MAX_EXACT_BITS`."""
    left, right = operands[0], operands[-1]
    if operation == "divide" and isinstance(right, Fraction) and right:
        operation, right = "multiply", 1 / right
    if operation == "multiply" and isinstance(left, Fraction):
        left, right = right, left
    if isinstance(left, NumericArray) and isinstance(right, Fraction):
        if operation == "multiply":
            return _make_array(left.mantissas, left.unit * right)
        if operation == "power" and right.is_integer() and 0 <= right * _count_bits(left) <= _MAX_EXACT_BITS:
            return _make_array(map(pow, left.mantissas, repeat(int(right))), left.unit ** int(right))
    left, right = (
        _make_array([1] * row_count, operand) if isinstance(operand, Fraction) else operand
        for operand in (left, right)
    )
    if operation in SUM_KINDS:
        denominator = math.lcm(left.unit.denominator, right.unit.denominator)
        numerators = (array.scale_mantissas(int(array.unit * denominator)) for array in (left, right))
        combine = operator.add if operation == "add" else operator.sub
        return DecimalArray(map(combine, *numerators, strict=True), divisor=denominator)
    if operation == "multiply" and _count_bits(left) + _count_bits(right) <= _MAX_EXACT_BITS:
        products = map(operator.mul, left.mantissas, right.mantissas, strict=True)
        return _make_array(products, left.unit * right.unit)
    if operation in ("negate", "abs"):
        return _make_array(map(abs if operation == "abs" else operator.neg, left.mantissas), left.unit)
    return None


def _evaluate_constant(expression: Expression, row_count: int) -> _Operand:
    try:
        value = evaluate_expression(expression)
    except Undefined:
        return [math.nan] * row_count
    return value if value.denominator < _MAX_CONSTANT_DENOMINATOR else _to_floats(value, row_count)


def _evaluate_node(
    node: Expression, columns: Mapping[str, NumericArray | Sequence[float]], row_count: int
) -> _Operand:
    if not find_symbol_names(node):
        return _evaluate_constant(node, row_count)
    if node.kind == "symbol":
        column = columns[node.text]
        return column.floats if isinstance(column, FloatArray) else column
    operands = [_evaluate_node(child, columns, row_count) for child in node.children]
    if node.kind == "group":
        return operands[0]
    exact = [operand for operand in operands if isinstance(operand, NumericArray | Fraction)]
    if (
        len(exact) == len(operands)
        and (result := _apply_exactly(node.operation, exact, row_count)) is not None
    ):
        return result
    function = OPERATIONS[node.operation].evaluate_floats
    return _map_or_nan(function, *(_to_floats(operand, row_count) for operand in operands))


def evaluate_arrays(expression: Expression, columns: Mapping[str, NumericArray]) -> NumericArray:
    """Return `expression` for each row. A cell is missing where it is undefined or an input is missing."""
    row_count = len(next(iter(columns.values())))
    result = _evaluate_node(expression, columns, row_count)
    missing_rows = {row for name in find_symbol_names(expression) for row in columns[name].missing_cells}
    if (
        isinstance(result, NumericArray)
        and not missing_rows
        and max(map(abs, result.bounds)) <= 10**MAX_MAGNITUDE
    ):
        return result
    floats = _to_floats(result, row_count)
    if missing_rows:
        floats = [math.nan if row in missing_rows else value for row, value in enumerate(floats)]
    return FloatArray(floats)


def evaluate_floats(expression: Expression, columns: Mapping[str, Sequence[float]]) -> list[float]:
    """Return `expression` for each row, with NaN where it is undefined or infinite."""
    row_count = len(next(iter(columns.values())))
    floats = _to_floats(_evaluate_node(expression, columns, row_count), row_count)
    return [value if math.isfinite(value) else math.nan for value in floats]
