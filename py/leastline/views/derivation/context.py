"""The symbols, sums and tables that the line derivations share."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import islice

from leastline.document.analysis import Analysis
from leastline.fitting.moments import Moments
from leastline.fitting.points import Points
from leastline.formula.expression import Expression, X, Y, make_symbol
from leastline.table.block import RowPosition
from leastline.views.equation import NOTATIONS
from leastline.views.figure.hit_testing import locate_row
from leastline.views.fit_description import describe_unit_step

from .elements import (
    MAX_EXACT_DIGITS,
    CalculationTable,
    Formula,
    format_approximately,
    format_cell,
    show_calculation,
    substitute_numbers,
)

_MAX_UNABRIDGED_ROWS = 24
_ROWS_AT_EACH_END = 6
_MAX_WEIGHTED_DIGITS = 10  # a weight such as 1/3 is stored with 17 digits


def build_sum(expression: Expression) -> Expression:
    return Expression("sum", expression)


def build_mean(expression: Expression) -> Expression:
    return Expression("mean", expression)


def build_partial(function: Expression, variable: Expression) -> Expression:
    return Expression("partial", function) / Expression("partial", variable)


E, RESIDUAL, R, W = make_symbol("E"), make_symbol("e"), make_symbol("r"), make_symbol("w")
DX, DY = X - build_mean(X), Y - build_mean(Y)


class DerivationContext:
    """The sums of a line fit. `SX` is the symbol Σx and `sx` its value; with weights, `N` is Σw."""

    def __init__(self, analysis: Analysis, points: Points, moments: Moments) -> None:
        self.fit, self.document, self.points = analysis.fit, analysis.document, points
        self.notation = NOTATIONS[self.document.figure_settings.notation]
        self.m, self.b = make_symbol(self.notation.slope), make_symbol(self.notation.intercept)
        (self.n, self.sx, self.sxx), (self.sy, self.sxy), self.syy = moments
        self.moments, self.is_weighted = moments, points.is_weighted
        self.weighted_prefix = "weighted " if self.is_weighted else ""
        self.mean_x, self.mean_y = self.sx / self.n, self.sy / self.n
        self.N = build_sum(W) if self.is_weighted else make_symbol("N")
        self.SX, self.SY, self.SXX, self.SXY, self.SYY = map(self.build_sum, (X, Y, X**2, X * Y, Y**2))
        max_digits = _MAX_WEIGHTED_DIGITS if self.is_weighted else MAX_EXACT_DIGITS
        self.show_calculation = partial(show_calculation, max_digits=max_digits)
        self.substitute_numbers = partial(substitute_numbers, max_digits=max_digits)
        self.format_cell = partial(format_cell, max_digits=max_digits)

    def apply_weight(self, term: Expression) -> Expression:
        return W * term if self.is_weighted else term

    def build_sum(self, term: Expression) -> Expression:
        return build_sum(self.apply_weight(term))

    def build_line(self, m: Expression, x: Expression, b: Expression) -> Expression:
        return b + m * x if self.notation.constant_first else m * x + b

    def show_slope(self, numerator: Fraction, denominator: Fraction) -> Formula:
        division = (Expression.__truediv__, (numerator, denominator))
        return self.show_calculation(self.m, numerator / denominator, division, as_fraction=True)

    def show_means(self, *sums: tuple[Expression, Fraction]) -> list[Formula]:
        return [
            self.show_calculation(build_mean(term), value / self.n, (Expression.__truediv__, (value, self.n)))
            for term, value in sums
        ]

    def _build_table(
        self,
        terms: list[Expression],
        evaluate_terms: Callable[[Fraction, Fraction], Sequence[Fraction]],
        totals: Sequence[Fraction],
    ) -> CalculationTable:
        """Return a table of `terms` per point. With weights, it starts with the first two terms and w."""

        def format_row(x: Fraction, y: Fraction, w: Fraction) -> list[str]:
            values = evaluate_terms(x, y)
            if self.is_weighted:
                values = [*values[:2], w, *(w * value for value in values)]
            return list(map(self.format_cell, values))

        header, total_cells = terms, list(map(self.format_cell, totals))
        if self.is_weighted:
            header = [*terms[:2], W, *map(self.apply_weight, terms)]
            total_cells = ["", "", self.format_cell(self.n), *total_cells]
        return tabulate_points(self.points, header, format_row, total_cells)

    def build_sums_table(self) -> CalculationTable:
        return self._build_table(
            [X, Y, X**2, X * Y, Y**2],
            lambda x, y: (x, y, x * x, x * y, y * y),
            (self.sx, self.sy, self.sxx, self.sxy, self.syy),
        )

    def build_deviations_table(self, with_yy: bool = False) -> CalculationTable:
        count, sums = 5 if with_yy else 4, self.moments

        def evaluate_terms(x: Fraction, y: Fraction) -> Sequence[Fraction]:
            dx, dy = x - self.mean_x, y - self.mean_y
            return (dx, dy, dx * dx, dx * dy, dy * dy)[:count]

        totals = (Fraction(0), Fraction(0), sums.centred_xx, sums.centred_xy, sums.centred_yy)
        return self._build_table([DX, DY, DX**2, DX * DY, DY**2][:count], evaluate_terms, totals[:count])

    def describe_slope(self, slope: Fraction) -> str:
        """Return a sentence that interprets `slope` with the axis labels."""
        x, y = self.document.x_label, self.document.y_label
        if not slope:
            return f"On this line, {y} stays the same whatever {x} is."
        verb, step = "rises" if slope > 0 else "falls", describe_unit_step(self.document, f"1 in {x}")
        return f"On this line, {y} {verb} by {format_approximately(abs(slope), 4)} for each {step}."


def select_table_points(points: Points) -> list[tuple[RowPosition, Fraction, Fraction] | None]:
    """Return all points, or the first and last few with None between them."""
    if points.n <= _MAX_UNABRIDGED_ROWS:
        return list(points)
    backwards = (
        (block.get_row(index, i), block.x[i], block.y[i])
        for index, block in reversed(points.blocks_by_index.items())
        for i in reversed(range(len(block)))
    )
    return [*islice(points, _ROWS_AT_EACH_END), None, *reversed(list(islice(backwards, _ROWS_AT_EACH_END)))]


def tabulate_points(
    points: Points,
    header: list[Expression],
    format_row: Callable[[Fraction, Fraction, Fraction], list[str]],
    totals: list[str],
) -> CalculationTable:
    """Return a table with `format_row(x, y, weight)` for each point, abridged if there are many."""
    rows: list[tuple[RowPosition | None, list[str]]] = []
    for point in select_table_points(points):
        if point is None:
            rows.append((None, ["⋮"] * len(header)))
            continue
        row, x, y = point
        block, index = locate_row(points, row) or (None, 0)
        rows.append((row, format_row(x, y, block.weights[index] if block and block.weights else Fraction(1))))
    return CalculationTable(header, rows, totals)
