"""Preset axis transforms, each with a thumbnail of the transformed points."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from leastline.fitting.array_evaluator import evaluate_floats
from leastline.fitting.points import Points
from leastline.formula.parser import parse_formula

WIDTH, HEIGHT, _MARGIN = 84, 52, 5
_MAX_POINTS, _MAX_BLOCKS = 80, 16
# Display name: formula. The braces stand for the axis.
_PRESET_FORMULAS = {
    "{}": "",
    "{}²": "{}^2",
    "1/{}": "1/{}",
    "√{}": "sqrt({})",
    "ln {}": "ln({})",
    "log₁₀ {}": "log10({})",
}


class Thumbnail(NamedTuple):
    name: str
    formula: str
    path_data: str  # one zero-length stroke per point
    is_defined_everywhere: bool  # at every sampled point


def _scale_to_pixels(values: Sequence[float], length: float) -> list[float]:
    low, high = min(values, default=0), max(values, default=0)
    fractions = (
        (value / 2 - low / 2) / (high / 2 - low / 2) if high / 2 > low / 2 else 0.5 for value in values
    )
    return [_MARGIN + fraction * (length - 2 * _MARGIN) for fraction in fractions]


def build_thumbnails(points: Points, axis: str) -> list[Thumbnail]:
    """Return a thumbnail for each preset transform of `axis`. The other axis keeps its current transform."""
    points, other_axis = points if points.n else points.unrestricted, "y" if axis == "x" else "x"
    blocks = points.blocks[:: len(points.blocks) // _MAX_BLOCKS + 1]
    stride = math.ceil(sum(map(len, blocks)) / _MAX_POINTS) or 1
    measured = [value for block in blocks for value in block.raw[axis].floats[::stride]]
    other_values = [value for block in blocks for value in getattr(block, other_axis).floats[::stride]]
    thumbnails = []
    for name, formula in _PRESET_FORMULAS.items():
        values = evaluate_floats(parse_formula(formula.format(axis) or axis, [axis]), {axis: measured})
        pairs = [pair for pair in zip(values, other_values, strict=True) if not any(map(math.isnan, pair))]
        xs, ys = ([pair[side != axis] for pair in pairs] for side in "xy")
        pixels = zip(_scale_to_pixels(xs, WIDTH), _scale_to_pixels(ys, HEIGHT), strict=True)
        path_data = "".join(f"M{x:.1f} {HEIGHT - y:.1f}h0" for x, y in pixels)
        thumbnails.append(
            Thumbnail(name.format(axis), formula.format(axis), path_data, not any(map(math.isnan, values)))
        )
    return thumbnails
