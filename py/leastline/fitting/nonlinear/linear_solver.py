"""Solve a formula that is linear in its parameters, in rational arithmetic."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations_with_replacement
from operator import mul

from leastline.core.errors import Undefined
from leastline.core.rational import compute_dot_product
from leastline.core.tasks import Task
from leastline.fitting.points import PointBlock, Points
from leastline.formula.compiler import CompiledExpressions
from leastline.formula.expression import Expression
from leastline.formula.linearity import extract_polynomial, split_linear_terms
from leastline.table.numeric_array import NumericArray

from .solution import Direction, ParameterStatus, Solution

type _Column = tuple[Sequence[int], Fraction]  # mantissas and their unit
type _Vector = list[Fraction]

# For a column evaluated in floats, the fraction of its squared norm that may be rounding error.
_FLOAT_TOLERANCE = Fraction(1, 10**27)
_MAX_BITS = 3000  # a longer multiplication would freeze the page


def _evaluate_polynomial(coefficients: _Vector, x: NumericArray) -> _Column:
    if len(coefficients) * max(map(abs, x.mantissas)).bit_length() > _MAX_BITS:
        raise Undefined("The x values span too many digits for this formula to be solved exactly.")
    scaled = [coefficient * x.unit**k for k, coefficient in enumerate(coefficients)]
    denominator = math.lcm(*(coefficient.denominator for coefficient in scaled))
    totals = [int(scaled[-1] * denominator)] * len(x)
    for numerator in (int(coefficient * denominator) for coefficient in scaled[-2::-1]):
        totals = [total * mantissa + numerator for total, mantissa in zip(totals, x.mantissas, strict=True)]
    return totals, Fraction(1, denominator)


def _to_integer_column(values: Sequence[float]) -> _Column:
    """Return `values` as integers, exactly for those within a factor of 10⁸⁰ of the largest."""
    magnitudes = list(filter(None, map(abs, values))) or [1.0]
    shift = min(53 - math.frexp(min(magnitudes))[1], 320 - math.frexp(max(magnitudes))[1])
    return [int(math.ldexp(value, shift)) for value in values], Fraction(2) ** -shift


def _accumulate_gram_matrix(block: PointBlock, columns: list[_Column], gram: list[_Vector]) -> Task[None]:
    """Add the weighted dot products of `columns` to `gram`."""
    weights, (mantissas, units) = block.weights, zip(*columns, strict=True)
    weighted = [
        list(map(mul, column, weights.mantissas, strict=True)) if weights else column for column in mantissas
    ]
    for i, j in combinations_with_replacement(range(len(columns)), 2):
        unit = units[i] * units[j] * (weights.unit if weights else 1)
        gram[i][j] = gram[j][i] = gram[i][j] + compute_dot_product(weighted[i], mantissas[j]) * unit
        if i == j:
            yield 0.0


def _solve_normal_equations(gram: list[_Vector], names: Sequence[str], tolerance: Fraction) -> Task[Solution]:
    """Return the solution by Gram–Schmidt. The columns of `gram` are the basis, the offset and y."""
    count = len(names)
    orthogonal: list[tuple[_Vector, Fraction]] = []
    flat: list[Direction] = []
    for k in range(count + 1):
        direction = [Fraction(i == k) for i in range(count + 2)]
        if k == count:
            direction[count:] = Fraction(-1), Fraction(1)  # y − offset
        products = [compute_dot_product(direction, row) for row in gram]
        for earlier, earlier_squared_norm in orthogonal:
            projection = compute_dot_product(earlier, products) / earlier_squared_norm
            direction = [a - projection * b for a, b in zip(direction, earlier, strict=True)]
            yield k / (count + 1)
        squared_norm = compute_dot_product(direction, products)
        if k < count and squared_norm > tolerance * gram[k][k]:
            orthogonal.append((direction, squared_norm))
        elif k < count:
            threshold = tolerance * 10**8 * gram[k][k]
            entries = [
                c if i == k or c * c * gram[i][i] > threshold else Fraction(0)
                for i, c in enumerate(direction)
            ]
            flat.append(dict(zip(names, entries, strict=False)))
    return Solution(
        {name: -step for name, step in zip(names, direction, strict=False)},
        squared_norm if squared_norm > tolerance / 10 * gram[-1][-1] else Fraction(0),
        {name: ParameterStatus.UNIDENTIFIABLE for steps in flat for name, step in steps.items() if step},
        [(dict(zip(names, steps, strict=False)), norm) for steps, norm in orthogonal],
        flat,
        len(orthogonal),
    )


def solve_linear(points: Points, expression: Expression, names: Sequence[str]) -> Task[Solution | None]:
    """Return the solution, or None if `expression` is undefined at a point.

    A basis function that is a polynomial is exact, and any other is rounded to floats.
    """
    basis, offset = split_linear_terms(expression, names)
    functions = [*basis, offset]
    polynomials = [extract_polynomial(function) for function in functions]
    inexact = [
        function for function, polynomial in zip(functions, polynomials, strict=True) if not polynomial
    ]
    evaluate_inexact = CompiledExpressions(inexact, ())
    gram = [[Fraction(0)] * (len(functions) + 1) for _ in range(len(functions) + 1)]
    for block in points.blocks:
        float_columns = evaluate_inexact(block.x.floats, ())
        if not all(all(map(math.isfinite, column)) for column in float_columns):
            return None
        columns = []
        for polynomial in polynomials:
            columns.append(
                _evaluate_polynomial(polynomial, block.x)
                if polynomial
                else _to_integer_column(float_columns.pop(0))
            )
            yield 0.0
        yield from _accumulate_gram_matrix(block, [*columns, (block.y.mantissas, block.y.unit)], gram)
    solution = yield from _solve_normal_equations(gram, names, _FLOAT_TOLERANCE if inexact else Fraction(0))
    if inexact:
        return solution
    *basis_polynomials, offset_polynomial = filter(None, polynomials)
    return solution._replace(
        polynomials=(dict(zip(names, basis_polynomials, strict=True)), offset_polynomial)
    )
