"""The mean of the replicates at each x, for a plot that shows means in place of single points."""

import math
from array import array
from collections import defaultdict
from typing import NamedTuple

from leastline.core.tasks import Task, map_with_progress

from .points import PointBlock, Points

_GROUPS_PER_STEP = 2000


class ReplicateMeans(NamedTuple):
    xs: array[float]
    ys: array[float]
    half_widths: array[float]  # of the error bars; 0 for a single replicate


def compute_replicate_means(points: Points, use_standard_error: bool) -> Task[ReplicateMeans]:
    """Return the unweighted mean at each x, with its standard deviation or its standard error."""
    replicates_by_x = defaultdict[float, list[float]](list)

    def collect_replicates(block: PointBlock) -> None:
        for x, y in zip(block.x.floats, block.y.floats, strict=True):
            if not math.isnan(x + y):
                replicates_by_x[x].append(y)

    yield from map_with_progress(collect_replicates, points.blocks)
    means = ReplicateMeans(array("d", replicates_by_x), array("d"), array("d"))
    for index, ys in enumerate(replicates_by_x.values()):
        count, mean = len(ys), math.fsum(y / len(ys) for y in ys)
        divisor = max(count - 1, 1) * (count if use_standard_error else 1)
        means.ys.append(mean)
        means.half_widths.append(math.dist(ys, [mean] * count) / math.sqrt(divisor))
        if not index % _GROUPS_PER_STEP:
            yield index / len(replicates_by_x)
    return means
