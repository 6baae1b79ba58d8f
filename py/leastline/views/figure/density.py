"""Density rendering of a large point cloud as SVG paths."""

import math
from array import array
from collections.abc import Iterable
from functools import cache
from itertools import compress, groupby
from operator import add

from leastline.core.tasks import Task, map_with_progress

from .marks import PointCloud
from .view import Frame, Pixel

MAX_OPAQUE_MARKERS, MAX_MARKERS = 200, 3000
_SHADE_COUNT = 12
_CHUNK_SIZE = 20_000


def rasterize_points(cloud: PointCloud, frame: Frame) -> Task[tuple[list[Pixel], list[list[int]]]]:
    """Return the first `MAX_MARKERS + 1` visible pixels, and the point count in each pixel by row."""
    pixels: list[Pixel] = []
    counts = [[0] * (int(frame.width) + 3) for _ in range(int(frame.height) + 3)]
    left, top = frame.left - 1, frame.top - 1
    for start in range(0, len(cloud.xs), _CHUNK_SIZE):
        xs, ys = cloud.xs[start : start + _CHUNK_SIZE], cloud.ys[start : start + _CHUNK_SIZE]
        if cloud.x_range:
            mask = list(map(cloud.is_visible, xs))
            xs, ys = array("d", compress(xs, mask)), array("d", compress(ys, mask))
        visible = [pixel for pixel in frame.to_pixels(xs, ys) if frame.contains(*pixel)]
        pixels += visible[: MAX_MARKERS + 1 - len(pixels)]
        for x, y in visible:
            counts[int(y - top)][int(x - left)] += 1
        yield start / len(cloud.xs)
    return pixels, counts


def _add_rows(first: Iterable[int], second: Iterable[int], third: Iterable[int]) -> list[int]:
    return list(map(add, map(add, first, second, strict=False), third, strict=False))


def _interpolate_colour(sparse_colour: str, dense_colour: str, level: float) -> str:
    depth = max(0, (level * 255 - 64) / 191)
    pairs = zip(bytes.fromhex(sparse_colour[1:]), bytes.fromhex(dense_colour[1:]), strict=True)
    return "#" + bytes(round(a * (1 - depth) + b * depth) for a, b in pairs).hex()


def build_density_paths(
    counts: list[list[int]], sparse_colour: str, dense_colour: str
) -> Task[list[tuple[str, str, float]]]:
    """Return the path data, colour and opacity of each shade.

    A point counts in the 3 × 3 pixels around it.
    """
    empty = [0] * len(counts[0])
    row_sums = [
        empty,
        *(yield from map_with_progress(lambda row: _add_rows([0, *row], row, [*row[1:], 0]), counts)),
        empty,
    ]
    sums = yield from map_with_progress(lambda y: _add_rows(*row_sums[y : y + 3]), range(len(counts)))
    scale = (_SHADE_COUNT - 1) / math.log(max(16, *map(max, sums)))
    get_shade = cache(lambda count: round(math.log(count) * scale) if count else None)
    runs: list[list[str]] = [[] for _ in range(_SHADE_COUNT)]
    for y, row in enumerate(sums):
        x = 0
        for shade, pixels in groupby(map(get_shade, row)):
            length = len(list(pixels))
            if shade is not None:
                runs[shade].append(f"M{x} {y}h{length}")
            x += length
        yield y / len(sums)
    levels = (shade / (_SHADE_COUNT - 1) for shade in range(_SHADE_COUNT))
    return [
        (
            "".join(shade_runs),
            _interpolate_colour(sparse_colour, dense_colour, level),
            min(1, 165 / 255 + 1.4 * level),
        )
        for shade_runs, level in zip(runs, levels, strict=True)
        if shade_runs
    ]
