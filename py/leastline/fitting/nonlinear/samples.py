"""The points as floats, and the smaller samples that represent them during the search."""

import math
from bisect import bisect
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain, compress, pairwise
from operator import itemgetter, mul
from random import Random
from typing import NamedTuple

from leastline.core.tasks import Task, map_with_progress
from leastline.fitting.points import PointBlock

from .qr import Column


class Sample(NamedTuple):
    xs: Column
    ys: Column
    sqrt_weights: Column | None = None

    @classmethod
    def from_block(cls, block: PointBlock, origin: Fraction, residual_scale: float) -> Sample:
        xs = block.x.normalize(origin, Fraction(1)) if origin else block.x.floats.tolist()
        is_weighted = block.weights or residual_scale != 1
        sqrt_weights = [residual_scale * math.sqrt(w) for w in block.float_weights] if is_weighted else None
        return cls(xs, block.y.floats.tolist(), sqrt_weights)

    def apply_weights(self, column: Column) -> Column:
        return list(map(mul, column, self.sqrt_weights, strict=True)) if self.sqrt_weights else column

    def truncate(self, max_x: float) -> Sample:
        """Return the points with x ≤ `max_x`."""
        mask = [x <= max_x for x in self.xs]
        xs, ys, sqrt_weights = (list(compress(column or (), mask)) for column in self)
        return Sample(xs, ys, sqrt_weights or None)


def count_points(samples: Sequence[Sample]) -> int:
    return sum(len(sample.xs) for sample in samples)


def select_random_subset(samples: Sequence[Sample], size: int) -> Sample:
    """Return about `size` points, sorted by x: one at random per stratum, as a fixed stride would alias."""
    fraction, random = size / count_points(samples), Random(0).random
    points = []
    for xs, ys, sqrt_weights in samples:
        stratum_count = min(len(xs), math.ceil(len(xs) * fraction))
        for start, stop in pairwise(k * len(xs) // stratum_count for k in range(stratum_count + 1)):
            i = start + int(random() * (stop - start))
            points.append((xs[i], ys[i], sqrt_weights[i] if sqrt_weights else 1.0))
    points.sort(key=itemgetter(0))
    xs, ys, sqrt_weights = map(list, zip(*points, strict=True))
    return Sample(xs, ys, sqrt_weights if samples[0].sqrt_weights else None)


def interleave_samples(samples: Sequence[Sample]) -> Task[list[Sample]]:
    """Return as many samples, each spanning all of x. On a short range the Jacobian is ill-conditioned."""
    xs, ys, sqrt_weights = (
        list(chain.from_iterable(column or () for column in columns))
        for columns in zip(*samples, strict=True)
    )
    stride = len(samples)
    return map_with_progress(
        lambda k: Sample(xs[k::stride], ys[k::stride], sqrt_weights[k::stride] or None), range(stride)
    )


def _choose_bin_edges(samples: Sequence[Sample], bin_count: int) -> list[float]:
    """Return quantiles of x, subdivided toward both ends, where a curve is often steepest."""
    if len(samples) == 1 and len(levels := set(samples[0].xs)) <= bin_count * 5 // 4:
        return sorted(levels)[1:]  # one bin for each set of replicates loses no information
    xs = select_random_subset(samples, 3 * bin_count).xs
    low, high = min(min(sample.xs) for sample in samples), max(max(sample.xs) for sample in samples)
    quantiles = [xs[k * len(xs) // bin_count] for k in range(1, bin_count)]
    subdivisions = [
        end + (quantile - end) * 0.5**k
        for end, quantile in ((low, quantiles[0]), (high, quantiles[-1]))
        for k in range(1, 2 + (count_points(samples) // bin_count).bit_length())
    ]
    return sorted({*quantiles, *subdivisions, math.nextafter(low, math.inf), high})


def compute_bin_means(samples: Sequence[Sample], bin_count: int) -> Task[Sample]:
    """Return the weighted means of about `bin_count` bins along x, so that every point contributes."""
    if count_points(samples) <= bin_count * 5 // 4:
        return select_random_subset(samples, count_points(samples))
    edges = _choose_bin_edges(samples, bin_count)
    starts = [min(min(sample.xs) for sample in samples), *edges]
    weight_sums, offset_sums, y_sums = ([0.0] * len(starts) for _ in range(3))
    unit = samples[0].sqrt_weights[0] if samples[0].sqrt_weights else 1.0  # so that no square overflows
    for sample_index, (xs, ys, sqrt_weights) in enumerate(samples):
        weights = [(root / unit) ** 2 for root in sqrt_weights] if sqrt_weights else [1.0] * len(xs)
        for x, y, weight in zip(xs, ys, weights, strict=True):
            k = bisect(edges, x)
            weight_sums[k] += weight
            offset_sums[k] += weight * (x - starts[k])
            y_sums[k] += weight * y
        yield sample_index / len(samples)
    nonempty = [k for k, weight in enumerate(weight_sums) if weight]
    return Sample(
        [starts[k] + offset_sums[k] / weight_sums[k] for k in nonempty],
        [y_sums[k] / weight_sums[k] for k in nonempty],
        [unit * math.sqrt(weight_sums[k]) for k in nonempty],
    )
