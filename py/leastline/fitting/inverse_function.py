"""Invert an axis transform numerically: find every measured value that maps to a plotted one."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from leastline.core.rational import bisect_root

from .nonlinear.critical_points import VectorFunction, find_critical_points

_LINEAR_GRID_SIZE = 96  # over the data's range and one span on either side
_GRID_EXPONENTS = [*range(-300, -20, 10), *(k / 4 for k in range(-80, 80)), *range(20, 301, 10)]
_MAX_EXTREMA = 16  # a sine has infinitely many, so only those nearest to the data are refined


class Branch(NamedTuple):
    """Samples of the function over an interval on which it is monotonic, sorted by y."""

    xs: Sequence[float]
    ys: Sequence[float]

    def measure_distance(self, low: float, high: float) -> float:
        """Return the distance from the interval [`low`, `high`], which is negative if they overlap."""
        start, stop = sorted((self.xs[0], self.xs[-1]))
        return max(start - high, low - stop)


def _split_branches(xs: Sequence[float], ys: Sequence[float]) -> list[Branch]:
    runs: list[list[tuple[float, float]]] = []
    direction = 0
    for (x0, y0), (x1, y1) in pairwise(zip(xs, ys, strict=True)):
        sign = (y1 > y0) - (y1 < y0)
        if math.isnan(y0 + y1):
            direction = 0
        elif sign and sign != direction:
            runs.append([(x0, y0), (x1, y1)])
            direction = sign
        elif direction:
            runs[-1].append((x1, y1))
    return [Branch(*zip(*(run if run[0][1] < run[-1][1] else run[::-1]), strict=True)) for run in runs]


class InverseFunction:
    """The inverse of `function`, which is NaN where undefined, for data that spans [`low`, `high`]."""

    def __init__(self, function: VectorFunction, low: float, high: float) -> None:
        self._function, self._data_bounds = function, (low, high)
        span = high - low or abs(low) or 1.0
        linear_grid = (low + span * (3 * i / _LINEAR_GRID_SIZE - 1) for i in range(_LINEAR_GRID_SIZE + 1))
        log_grid = (sign * 10.0**exponent for exponent in _GRID_EXPONENTS for sign in (-1, 1))
        xs = sorted({0.0, low, high, *linear_grid, *log_grid})
        critical_points = find_critical_points(
            function, xs, max_extrema=_MAX_EXTREMA, center=(low + high) / 2, is_precise=True
        )
        xs = sorted({*xs, *critical_points})
        self.branches = sorted(
            _split_branches(xs, function(xs)), key=lambda branch: branch.measure_distance(low, high)
        )

    def solve_on_branch(self, branch: Branch, y: float) -> float | None:
        """Return the x on `branch` at which the function equals `y`, or None."""
        if not branch.ys[0] <= y <= branch.ys[-1]:
            return None
        i = bisect_left(branch.ys, y)
        if branch.ys[i] == y:
            return branch.xs[i]
        root = bisect_root(lambda x: self._function([x])[0] - y, branch.xs[i - 1], branch.xs[i])
        # Across a pole, the sign changes without a root.
        scale = abs(y) + min(y - branch.ys[i - 1], branch.ys[i] - y)
        return root if abs(self._function([root])[0] - y) <= scale / 1000 else None

    def find_solutions(self, y: float, max_count: int = 3) -> list[tuple[float, Branch]]:
        """Return each x at which the function equals `y`, with its branch, nearest to the data first."""
        solutions: dict[float, Branch] = {}
        for branch in self.branches:
            if len(solutions) < max_count and (x := self.solve_on_branch(branch, y)) is not None:
                solutions.setdefault(x, branch)
        return list(solutions.items())

    def contains_data(self, branch: Branch) -> bool:
        return branch.measure_distance(*self._data_bounds) < 0 or branch is self.branches[0]
