"""The visible region, and the mapping between data coordinates and pixels."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from operator import add, sub
from typing import NamedTuple

from leastline.core.rational import get_power_of_ten
from leastline.document.analysis import Analysis
from leastline.document.axis_limits import AXIS_LIMIT_SETTINGS
from leastline.document.document import Document
from leastline.document.error_bars import get_error_bar_lengths
from leastline.table.numeric_array import NumericArray

type Pixel = tuple[float, float]

MAX_DETAILED_POINTS = 2000  # above this, error bars, residuals and squares are not drawn
_PADDING = 0.07
_MAX_VALUE = 1e300
_MAX_PIXEL = 1e6


class Axis(NamedTuple):
    """A visible range. If `is_log`, `low` and `high` are base-10 logarithms."""

    low: float = -0.4
    high: float = 10.4
    is_log: bool = False

    @classmethod
    def from_bounds(cls, low: float, high: float, is_log: bool = False) -> Axis:
        """Return an axis that spans the data from `low` to `high`, with padding."""
        if is_log:
            low, high = math.log10(low), math.log10(high)
        padding = (high - low) * _PADDING or (0.5 if is_log else abs(low) / 2 or 1)
        padding = max(padding, abs(low) * 1e-14, 1e-303)
        return cls(low - padding, high + padding, is_log)

    @property
    def span(self) -> float:
        return self.high - self.low

    def to_fraction(self, value: float) -> float:
        """Return the position of `value` on the axis, from 0 at `low` to 1 at `high`."""
        if self.is_log:
            value = math.log10(value) if value > 0 else -math.inf
        return (value - self.low) / self.span

    def to_fractions(self, values: Sequence[float]) -> list[float]:
        low, span = self.low, self.span
        return (
            list(map(self.to_fraction, values)) if self.is_log else [(value - low) / span for value in values]
        )

    def to_value(self, fraction: float) -> float:
        position = self.low + fraction * self.span
        return (
            10 ** max(-300, min(position, 300))
            if self.is_log
            else max(-_MAX_VALUE, min(position, _MAX_VALUE))
        )

    def pan_and_zoom(self, shift: float, zoom: float = 1, centre: float = 0.5) -> Axis:
        """Return the axis shifted by `shift` and zoomed about `centre`, both fractions of its span.

        The axis is unchanged if the result would exceed the range or the precision of floats.
        """
        span = self.span / zoom
        low = self.low + (centre + shift) * self.span - centre * span
        size = max(abs(low), abs(low + span))
        if (zoom > 1 and span < max(size * 1e-14, 1e-303)) or size > max(
            299 if self.is_log else 4 * _MAX_VALUE, abs(self.low), abs(self.high)
        ):
            return self
        return Axis(low, low + span, self.is_log)


class View(NamedTuple):
    x: Axis = Axis()
    y: Axis = Axis()


def _compute_extent(numbers: NumericArray, errors: NumericArray | None, is_log: bool) -> tuple[float, ...]:
    """Return the minimum and maximum of `numbers` with their error bars, or () if none can be shown."""
    if len(numbers.missing_cells) == len(numbers):
        return ()
    if is_log and numbers.bounds[0] <= 0:
        return tuple(
            extremum(values) for extremum in (min, max) if (values := [v for v in numbers.floats if v > 0])
        )
    low, high = map(float, numbers.bounds)
    if is_log or errors is None:
        return low, high
    # An error bar counts for at most twice the range of the data.
    lengths = [min(max(length, 0), 2 * (high - low) or length) for length in errors.floats]
    bars = [
        (value, length)
        for value, length in zip(numbers.floats, lengths, strict=True)
        if not math.isnan(value)
    ]
    return min(value - length for value, length in bars), max(value + length for value, length in bars)


def _apply_limits(axis: Axis, limits: Iterable[Fraction | None]) -> Axis:
    low, high = (
        None if end is None or (axis.is_log and end <= 0) else math.log10(end) if axis.is_log else float(end)
        for end in limits
    )
    if low is None:
        low = axis.low if high is None or axis.low < high else high - axis.span
    if high is None:
        high = axis.high if low < axis.high else low + axis.span
    return Axis(low, high, axis.is_log) if high - low > max(abs(low) * 1e-14, 1e-303) else axis


def _extend_to_origin(low: float, high: float) -> Axis:
    """Return a linear axis that includes 0, without padding at an end that is 0."""
    axis = Axis.from_bounds(min(low, 0.0), max(high, 0.0))
    return axis._replace(low=0.0) if low >= 0 else axis._replace(high=0.0) if high <= 0 else axis


def _compute_axis(analysis: Analysis, name: str) -> Axis:
    document = analysis.document
    is_log, has_bars = (
        document.get_setting(f"log_{name}"),
        analysis.plotted_point_count <= MAX_DETAILED_POINTS,
    )
    extents = [
        end
        for series in analysis.series_analyses
        for block in [*series.points.unrestricted.blocks, *series.points.excluded.values()]
        for end in _compute_extent(
            getattr(block, name), get_error_bar_lengths(document, block, name) if has_bars else None, is_log
        )
    ]
    for means in (
        series.means for series in analysis.series_analyses if series.means and name == "y" and not is_log
    ):
        extents += [
            *map(add, means.ys, means.half_widths, strict=True),
            *map(sub, means.ys, means.half_widths, strict=True),
        ]
    if not extents:
        axis = Axis(-1.1, 2.1, is_log=True) if is_log else Axis()
    elif document.figure_settings.include_origin and not is_log:
        axis = _extend_to_origin(min(extents), max(extents))
    else:
        axis = Axis.from_bounds(min(extents), max(extents), is_log)
    return _apply_limits(axis, map(document.get_axis_limit, AXIS_LIMIT_SETTINGS[name]))


def compute_auto_view(analysis: Analysis) -> View:
    """Return the view of all points, excluded ones too, within the document's axis limits."""
    return View(*(_compute_axis(analysis, name) for name in "xy"))


def compute_initial_view(analysis: Analysis) -> View:
    """Return the document's stored view, or else the automatic view."""
    settings = analysis.document.figure_settings
    if not settings.view:
        return compute_auto_view(analysis)
    left, right, bottom, top = map(float, settings.view.split())
    return View(Axis(left, right, settings.log_x), Axis(bottom, top, settings.log_y))


def store_view(analysis: Analysis, view: View) -> Document:
    """Return the document with `view` stored for sharing, to 0.1% of each axis."""
    limits = [
        repr(round(end, 3 - math.floor(math.log10(axis.span)))).removesuffix(".0")
        for axis in view
        for end in (axis.low, axis.high)
    ]
    return analysis.document.replace_settings(
        view="" if view == compute_auto_view(analysis) else " ".join(limits)
    )


def _clamp_pixel(pixels: float) -> float:
    return _MAX_PIXEL if pixels > _MAX_PIXEL else pixels if pixels > -_MAX_PIXEL else -_MAX_PIXEL


class Frame(NamedTuple):
    """A view mapped to a rectangle of pixels."""

    view: View
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def contains(self, px: float, py: float) -> bool:
        return self.left <= px <= self.right and self.top <= py <= self.bottom

    def clamp(self, px: float, py: float) -> Pixel:
        return min(max(px, self.left), self.right), min(max(py, self.top), self.bottom)

    def to_pixel_x(self, x: float) -> float:
        return _clamp_pixel(self.left + self.view.x.to_fraction(x) * self.width)

    def to_pixel_y(self, y: float) -> float:
        return _clamp_pixel(self.bottom - self.view.y.to_fraction(y) * self.height)

    def to_pixel(self, x: float, y: float) -> Pixel:
        return self.to_pixel_x(x), self.to_pixel_y(y)

    def to_pixels(self, xs: Sequence[float], ys: Sequence[float]) -> list[Pixel]:
        """Return the pixels of many points, faster than a call of `to_pixel` for each."""
        left, bottom, width, height = self.left, self.bottom, self.width, self.height
        pxs = [left + fraction * width for fraction in self.view.x.to_fractions(xs)]
        pys = [bottom - fraction * height for fraction in self.view.y.to_fractions(ys)]
        return list(zip(map(_clamp_pixel, pxs), map(_clamp_pixel, pys), strict=True))

    def to_data_x(self, px: float) -> float:
        return self.view.x.to_value((px - self.left) / self.width)

    def to_data_y(self, py: float) -> float:
        return self.view.y.to_value((self.bottom - py) / self.height)

    def compute_snap_steps(self, px: float, py: float) -> tuple[Fraction, Fraction]:
        """Return, for each axis, the smallest power of ten that spans more than a pixel at (`px`, `py`)."""
        x, y = self.view
        x_pixel = x.span / self.width * (self.to_data_x(px) * math.log(10) if x.is_log else 1)
        y_pixel = y.span / self.height * (self.to_data_y(py) * math.log(10) if y.is_log else 1)
        x_step, y_step = (
            get_power_of_ten(max(-300, math.ceil(math.log10(1.5 * size)))) for size in (x_pixel, y_pixel)
        )
        return x_step, y_step

    def snap_to_data(self, px: float, py: float) -> tuple[Fraction, Fraction]:
        """Return the round data coordinates nearest a pixel: 3.2 rather than 3.1974."""
        x_step, y_step = self.compute_snap_steps(px, py)
        return round_to_step(Fraction(self.to_data_x(px)), x_step), round_to_step(
            Fraction(self.to_data_y(py)), y_step
        )

    def pan_and_zoom(self, dx: float, dy: float, zoom: float = 1, centre: Pixel | None = None) -> View:
        """Return the view after a drag by (`dx`, `dy`) pixels and a zoom about the pixel `centre`."""
        px, py = centre or (self.left + self.width / 2, self.top + self.height / 2)
        return View(
            self.view.x.pan_and_zoom(-dx / self.width, zoom, (px - self.left) / self.width),
            self.view.y.pan_and_zoom(dy / self.height, zoom, (self.bottom - py) / self.height),
        )


def round_to_step(value: Fraction, step: Fraction) -> Fraction:
    return round(value / step) * step
