"""The marks of a figure, and the path data of basic shapes."""

from array import array
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import iadd
from typing import NamedTuple

from .styles import HOLLOW, Style
from .view import Frame, Pixel


class Path(NamedTuple):
    data: str  # SVG path data
    style: Style


class Text(NamedTuple):
    x: float
    y: float  # of the baseline
    text: str
    anchor: str = "middle"
    colour: str = "muted"
    size: int = 12
    bold: bool = False
    is_horizontal: bool = True


class PointCloud(NamedTuple):
    """Points in data coordinates, which the painter maps through the frame."""

    xs: array[float]
    ys: array[float]
    radius: float
    is_hollow: bool = False
    x_range: tuple[float, float] | None = None  # see `is_visible`
    colour: str = ""  # overrides the default
    vertices: tuple[float, ...] = ()  # flattened, for radius 1; empty for a circle

    @property
    def style(self) -> Style:
        return HOLLOW.recolour(self.colour) if self.is_hollow else Style(fill=self.colour or "point")

    def is_visible(self, x: float) -> bool:
        """Return whether to draw a point at `x`: a filled cloud inside `x_range`, a hollow one outside."""
        return not self.x_range or (self.x_range[0] <= x <= self.x_range[1]) != self.is_hollow


type Mark = Path | Text | PointCloud
type Box = tuple[float, float, float, float]  # left, top, width, height


class Pane(NamedTuple):
    frame: Frame
    inside: list[Mark]


class AxisLayout(NamedTuple):
    ticks: list[tuple[float, str]]  # value and label
    label_lines: list[str]


class Figure(NamedTuple):
    width: float
    height: float
    frame: Frame
    outside: list[Mark]  # axes, titles and the legend
    inside: list[Mark]  # clipped to the frame
    header: list[Path | Text]  # the marks of `outside` that are above the frame
    x_axis: AxisLayout
    y_axis: AxisLayout
    axis_label_boxes: tuple[Box, Box]
    strip: Pane | None  # below the frame, on the same x axis

    @property
    def panes(self) -> list[Pane]:
        return [Pane(self.frame, self.inside), *([self.strip] if self.strip else [])]


def trace_polyline(pixels: Iterable[Pixel]) -> str:
    return "M" + "L".join([f"{x:.1f} {y:.1f}" for x, y in pixels])


def trace_circle(x: float, y: float, radius: float) -> str:
    arc = f"a{radius} {radius} 0 1 0 "
    return f"M{x - radius:.1f} {y:.1f}{arc}{2 * radius} 0{arc}{-2 * radius} 0z"


def trace_marker(x: float, y: float, radius: float, vertices: Sequence[float]) -> str:
    if not vertices:
        return trace_circle(x, y, radius)
    offsets = zip(vertices[::2], vertices[1::2], strict=True)
    return trace_polyline((x + dx * radius, y + dy * radius) for dx, dy in offsets) + "z"


def trace_diamond(x: float, y: float, radius: float) -> str:
    return f"M{x - radius:.1f} {y:.1f}l{radius} {-radius} {radius} {radius} {-radius} {radius}z"


def trace_guide_lines(frame: Frame, x: float, y: float) -> str:
    """Return lines from the pixel (`x`, `y`) to the left and bottom edges of `frame`."""
    return f"M{frame.left} {y:.1f}H{x:.1f}V{frame.bottom}"


def concatenate_arrays(arrays: Iterable[array[float]]) -> array[float]:
    return reduce(iadd, arrays, array("d"))


def get_marker_radius(point_count: int) -> float:
    return 5.5 if point_count <= 40 else 4 if point_count <= 200 else 3 if point_count <= 1000 else 2


def get_residual_marker_radius(point_count: int) -> float:
    return min(4, get_marker_radius(point_count))
