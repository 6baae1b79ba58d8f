"""The band and the handles that show the fitted x range."""

import math
from fractions import Fraction

from leastline.document.document import Document

from . import styles
from .marks import Mark, Path
from .view import Frame, Pixel

_RELATIVE_TOLERANCE = 2**-50  # the fit's tolerance for a transformed x
_HANDLE_WIDTH, _HANDLE_HEIGHT = 12, 26


def get_range_limits(document: Document) -> tuple[float, float] | None:
    def widen_limit(value: Fraction | None, side: int) -> float:
        return (
            side * math.inf
            if value is None
            else float(value) + side * abs(float(value)) * _RELATIVE_TOLERANCE
        )

    limits = document.fit_range
    return limits and (widen_limit(limits[0], -1), widen_limit(limits[1], 1))


def compute_range_handles(document: Document, frame: Frame) -> list[Pixel]:
    """Return the pixel of each handle. An open or invisible limit has its handle at the frame's edge."""
    left, right = frame.left + _HANDLE_WIDTH / 2 + 1, frame.right - _HANDLE_WIDTH / 2 - 1
    py = frame.top + _HANDLE_HEIGHT / 2 + 2
    return [
        (min(max(frame.to_pixel_x(limit), left), right), py) for limit in get_range_limits(document) or ()
    ]


def draw_range_band(x_range: tuple[float, float], frame: Frame) -> list[Mark]:
    left, right = (min(max(frame.to_pixel_x(limit), frame.left - 2), frame.right + 2) for limit in x_range)
    edges = [f"M{x:.1f} {frame.top}v{frame.height}" for x in (left, right)]
    return [
        Path(f"{edges[0]}H{right:.1f}V{frame.top}z", styles.RANGE),
        Path("".join(edges), styles.RANGE_EDGE),
    ]


def draw_range_handles(document: Document, frame: Frame) -> Path:
    radius, side_length = _HANDLE_WIDTH / 2, _HANDLE_HEIGHT - _HANDLE_WIDTH
    cap = f"a{radius} {radius} 0 0 1 "
    pills = (
        f"M{x - radius:.1f} {y - side_length / 2}{cap}{2 * radius} 0v{side_length}{cap}{-2 * radius} 0z"
        for x, y in compute_range_handles(document, frame)
    )
    return Path("".join(pills), styles.RANGE_HANDLE)
