"""Conversion of single values between an axis's measured and plotted scales, for predictions."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from leastline.core.errors import LeastlineError, Undefined
from leastline.core.number_format import format_exact
from leastline.core.rational import to_float
from leastline.fitting.array_evaluator import evaluate_floats
from leastline.fitting.diagnostics import Diagnostic
from leastline.fitting.inverse_function import InverseFunction
from leastline.fitting.points import Points
from leastline.fitting.stats.inference import Interval
from leastline.formula.evaluator import evaluate_expression
from leastline.formula.expression import find_symbol_names

from .document import Document


class MeasuredValue(NamedTuple):
    """A plotted value and its intervals, converted to the measured scale."""

    value: Fraction
    intervals: Sequence[Interval | None]


def _round_root(value: float) -> Fraction:
    """Return `value` rounded to 15 digits, which removes root-finding noise."""
    return Fraction(f"{value:.15g}")


def _to_interval(ends: Sequence[float | None]) -> Interval | None:
    rounded = sorted(_round_root(end) for end in ends if end is not None)
    return (rounded[0], rounded[1]) if len(rounded) == 2 else None


class AxisTransform:
    """An axis's formula as a function of one value. Any other column in it must be constant."""

    def __init__(self, document: Document, points: Points, axis: str) -> None:
        self.axis, self.formula = axis, document.formulas[axis]
        self.name = document.get_measured_quantity(axis).name
        blocks, symbols = points.unrestricted.blocks, find_symbol_names(self.formula.expression)
        extrema = {
            name: [end for block in blocks for end in block.raw[name].bounds] for name in symbols | {axis}
        }
        self.bounds = min(extrema[axis]), max(extrema[axis])
        self._constants = {name: values[0] for name, values in extrema.items() if name != axis}
        self.is_univariate = axis in symbols and all(len(set(extrema[name])) == 1 for name in self._constants)

    def apply(self, value: Fraction) -> Fraction:
        """Return the plotted value for the measured `value`."""
        if not self.is_univariate:
            raise LeastlineError(
                f"{self.formula.name} depends on more than {self.name}, so give values as plotted."
            )
        try:
            return evaluate_expression(self.formula.expression, {**self._constants, self.axis: value})
        except Undefined:
            raise LeastlineError(f"{self.formula.name} has no value at {format_exact(value)}.") from None

    @cached_property
    def _inverse(self) -> InverseFunction:
        def evaluate_formula(values: Sequence[float]) -> list[float]:
            constants = {name: [float(value)] * len(values) for name, value in self._constants.items()}
            return evaluate_floats(self.formula.expression, {**constants, self.axis: values})

        return InverseFunction(evaluate_formula, *map(float, self.bounds))

    def invert(
        self, plotted: Fraction, intervals: Sequence[Interval | None]
    ) -> tuple[list[MeasuredValue], tuple[Diagnostic, ...]]:
        """Return the measured values for `plotted` on the branches with data, and any diagnostics."""
        names = self.name, self.formula.name
        if not self.is_univariate:
            return [], (Diagnostic("transform_uses_other_columns", names),)
        inverse, target = self._inverse, to_float(plotted)
        solutions = [] if target is None else inverse.find_solutions(target)
        if not solutions:
            return [], (Diagnostic("transform_without_inverse", names, (plotted,)),)
        preferred = [(root, branch) for root, branch in solutions if inverse.contains_data(branch)]
        values, diagnostics = [], []
        for root, branch in preferred or solutions[:1]:
            ends = [
                [inverse.solve_on_branch(branch, float(end)) for end in interval or ()]
                for interval in intervals
            ]
            values.append(MeasuredValue(_round_root(root), list(map(_to_interval, ends))))
            if any(None in pair for pair in ends):
                diagnostics = [Diagnostic("transform_interval_out_of_range", names)]
        if len(solutions) > 1:
            roots = tuple(root for root, _ in solutions)
            diagnostics.append(Diagnostic("transform_inverse_not_unique", names, roots))
        return values, tuple(diagnostics)
