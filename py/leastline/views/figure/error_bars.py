"""Error bars for the main plot and the residual strip."""

import math
from collections.abc import Iterable, Iterator, Sequence

from leastline.document.document import Document
from leastline.document.error_bars import get_error_bar_lengths
from leastline.fitting.points import PointBlock

from . import styles
from .marks import Path
from .view import Frame

type ErrorBar = tuple[float, float, float, float]  # x, y, and the half-length along each axis


def iter_error_bars(
    document: Document, block: PointBlock, ys: Sequence[float], axes: str = "xy"
) -> Iterator[ErrorBar]:
    """Return the error bars of `block` along `axes`, centred on `ys`."""
    lengths = (get_error_bar_lengths(document, block, axis) if axis in axes else None for axis in "xy")
    dxs, dys = (numbers.floats if numbers else [0.0] * len(block) for numbers in lengths)
    return zip(block.x.floats, ys, dxs, dys, strict=True)


def draw_error_bars(bars: Iterable[ErrorBar], frame: Frame, colour: str) -> Path:
    subpaths = []
    for x, y, dx, dy in (bar for bar in bars if not math.isnan(bar[0] + bar[1])):
        px, py = frame.to_pixel(x, y)
        if dy > 0:
            subpaths.append(
                f"M{px - 3:.1f} {frame.to_pixel_y(y - dy):.1f}h6m-3 0V{frame.to_pixel_y(y + dy):.1f}m-3 0h6"
            )
        if dx > 0:
            subpaths.append(
                f"M{frame.to_pixel_x(x - dx):.1f} {py - 3:.1f}v6m0 -3H{frame.to_pixel_x(x + dx):.1f}m0 -3v6"
            )
    return Path("".join(subpaths), styles.ERROR_BAR.recolour(colour))
