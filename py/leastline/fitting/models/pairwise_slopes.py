"""Exact selection of the k-th smallest of the O(n²) slopes between points, in O(n) memory.

Sort the points by y − s·x. Two points swap when s passes the slope between them. The slopes between two
values of s are the inversions between two orders, which can be counted and sampled without listing them.
"""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from math import comb, isqrt
from typing import NamedTuple

from leastline.core.tasks import Task

_SAMPLE_SIZE = 6000
_POINTS_PER_STEP = 1024


class _Pivot(NamedTuple):
    """A value of s between two slopes."""

    rank: int  # the number of slopes below s
    order: list[int]  # the point indices, sorted by y − s·x


def _count_equal_pairs(values: Iterable[object]) -> int:
    return sum(comb(count, 2) for count in Counter(values).values() if count > 1)


class PairwiseSlopes:
    def __init__(self, xs: list[int], ys: list[int]) -> None:
        self.xs, self.ys = xs, ys
        by_y = sorted(range(len(xs)), key=ys.__getitem__)
        self.by_ascending_x = sorted(by_y, key=xs.__getitem__)
        self.by_descending_x = sorted(by_y, key=xs.__getitem__, reverse=True)
        self.count = comb(len(xs), 2) - _count_equal_pairs(xs)
        # Identical points tie for every s, and have no slope.
        self._duplicate_pair_count = _count_equal_pairs(zip(xs, ys, strict=True))
        self._pivots = [_Pivot(0, self.by_ascending_x), _Pivot(self.count, self.by_descending_x)]
        self._known_ranks: list[tuple[range, Fraction]] = []  # of each slope that has been a pivot
        # With this many fractional bits, different slopes have different integer quotients.
        self._fraction_bits = 2 * (max(xs) - min(xs)).bit_length() + 1

    def _sample_inversions(
        self, low_order: list[int], high_order: list[int], stride: int
    ) -> Task[tuple[int, list[tuple[int, int]]]]:
        """Return the number of inversions between the orders, and every `stride`-th as (rise, run)."""
        low_positions = [0] * len(low_order)
        for position, point in enumerate(low_order):
            low_positions[point] = position
        xs, ys = self.xs, self.ys
        visited_positions: list[int] = []
        samples = []
        count, next_sample = 0, stride // 2
        for start in range(0, len(high_order), _POINTS_PER_STEP):
            for point in high_order[start : start + _POINTS_PER_STEP]:
                index = bisect(visited_positions, low_positions[point])
                count += len(visited_positions) - index
                while next_sample < count:
                    other = low_order[visited_positions[next_sample - count]]
                    samples.append((ys[point] - ys[other], xs[point] - xs[other]))
                    next_sample += stride
                visited_positions.insert(index, low_positions[point])
            yield start / len(high_order)
        return count, samples

    def _add_pivots(self, slope: Fraction) -> Task[None]:
        """Record the pivots just below and just above `slope`."""
        rise, run = slope.as_integer_ratio()
        intercepts = [y * run - x * rise for x, y in zip(self.xs, self.ys, strict=True)]
        # The sort is stable, so tied points keep the order that they have just below `slope`.
        order_below = sorted(self.by_ascending_x, key=intercepts.__getitem__)
        rank, _ = yield from self._sample_inversions(self.by_ascending_x, order_below, 4 * self.count)
        tie_count = _count_equal_pairs(intercepts) - self._duplicate_pair_count
        yield 1.0
        order_above = sorted(self.by_descending_x, key=intercepts.__getitem__)
        self._pivots += [_Pivot(rank, order_below), _Pivot(rank + tie_count, order_above)]
        self._known_ranks.append((range(rank, rank + tie_count), slope))

    def select(self, rank: int) -> Task[Fraction]:
        """Return the slope at the zero-based `rank` in ascending order."""
        while True:
            for ranks, slope in self._known_ranks:
                if rank in ranks:
                    return slope
            low = max((pivot for pivot in self._pivots if pivot.rank <= rank), key=lambda pivot: pivot.rank)
            high = min((pivot for pivot in self._pivots if pivot.rank > rank), key=lambda pivot: pivot.rank)
            candidate_count = high.rank - low.rank
            stride = 1 if candidate_count <= 4 * _SAMPLE_SIZE else candidate_count // _SAMPLE_SIZE
            _, samples = yield from self._sample_inversions(low.order, high.order, stride)
            samples.sort(key=lambda sample: (sample[0] << self._fraction_bits) // sample[1])
            index = (rank - low.rank) // stride
            if stride == 1:
                return Fraction(*samples[index])
            margin = isqrt(len(samples))
            bracket = (max(0, min(index + offset, len(samples) - 1)) for offset in (-margin, margin))
            for slope in {Fraction(*samples[i]) for i in bracket}:
                yield from self._add_pivots(slope)
