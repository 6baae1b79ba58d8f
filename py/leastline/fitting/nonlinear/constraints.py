"""Parse the starting values, fixed values and bounds of a curve's parameters."""

import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from leastline.core.errors import LeastlineError, Undefined, quote_text
from leastline.core.rational import to_float
from leastline.fitting.options import FitOptions
from leastline.formula.evaluator import evaluate_expression
from leastline.formula.parser import parse_formula

type _Bounds = tuple[Fraction | None, Fraction | None]


def is_within_bounds(value: Fraction, bounds: _Bounds) -> bool:
    low, high = bounds
    return (low is None or low <= value) and (high is None or value <= high)


class Constraints(NamedTuple):
    start: dict[str, Fraction]
    fixed: dict[str, Fraction]
    bounds: dict[str, _Bounds]

    @property
    def float_bounds(self) -> tuple[tuple[str, tuple[float, float]], ...]:
        """The bounds of the free parameters, in a hashable form."""
        return tuple(
            (name, (-math.inf if low is None else float(low), math.inf if high is None else float(high)))
            for name, (low, high) in self.bounds.items()
            if name not in self.fixed
        )


def _iter_lines(text: str) -> Iterator[str]:
    return filter(None, map(str.strip, text.splitlines()))


def _parse_constant(text: str, line: str) -> Fraction:
    try:
        value = evaluate_expression(parse_formula(text, ()))
    except LeastlineError:
        raise Undefined(f"In {quote_text(line)}, {quote_text(text)} is not a number.") from None
    if to_float(value) is None:
        raise Undefined(f"In {quote_text(line)}, the number is too large.")
    return value


def _make_name_error(line: str, names: Sequence[str]) -> Undefined:
    return Undefined(f"{quote_text(line)} must name one parameter of this curve: {', '.join(names)}.")


def _parse_assignments(text: str, names: Sequence[str]) -> dict[str, Fraction]:
    values: dict[str, Fraction] = {}
    for line in _iter_lines(text):
        name, equals, value_text = map(str.strip, line.partition("="))
        if not equals:
            raise Undefined(f"Write {quote_text(line)} as a name and a value, such as {names[0]}=1.")
        if name not in names:
            raise _make_name_error(line, names)
        if values.setdefault(name, value := _parse_constant(value_text, line)) != value:
            raise Undefined(f"{name} is given two different values.")
    return values


def _parse_bounds(text: str, names: Sequence[str]) -> dict[str, _Bounds]:
    lows: dict[str, Fraction] = {}
    highs: dict[str, Fraction] = {}
    for line in _iter_lines(text):
        ascending, descending = re.split("<=?|≤", line), re.split(">=?|≥", line)
        operands = [operand.strip() for operand in (ascending if len(ascending) > 1 else descending[::-1])]
        if (len(ascending) > 1) == (len(descending) > 1) or len(operands) > 3:
            raise Undefined(
                f"Write {quote_text(line)} as a range, such as 0<={names[0]}<=1 or {names[0]}>=0."
            )
        for lesser, greater in pairwise(operands):
            if (lesser in names) == (greater in names):
                raise _make_name_error(line, names)
            if lesser in names:
                highs[lesser] = min(high := _parse_constant(greater, line), highs.get(lesser, high))
            else:
                lows[greater] = max(low := _parse_constant(lesser, line), lows.get(greater, low))
    return {name: (lows.get(name), highs.get(name)) for name in names if name in lows or name in highs}


def parse_constraints(options: FitOptions, names: Sequence[str]) -> Constraints:
    start, fixed = _parse_assignments(options.start, names), _parse_assignments(options.fix, names)
    bounds = _parse_bounds(options.bounds, names)
    for name, (low, high) in bounds.items():
        if low is not None and high is not None and low > high:
            raise Undefined(f"No value of {name} lies within its bounds.")
        value = fixed.get(name, start.get(name))
        if value is not None and not is_within_bounds(value, (low, high)):
            raise Undefined(f"{name} is {'fixed' if name in fixed else 'started'} outside its bounds.")
        if low is not None and low == high:
            fixed[name] = low
    return Constraints({name: value for name, value in start.items() if name not in fixed}, fixed, bounds)
