"""The stroke and fill of each kind of mark."""

from typing import NamedTuple


class Style(NamedTuple):
    """Stroke and fill attributes. Colours are palette keys."""

    stroke: str = ""
    width: float = 1
    dash: tuple[int, ...] = ()
    fill: str = ""
    opacity: float = 1  # of the fill

    def recolour(self, colour: str) -> Style:
        """Return the style with `colour`, unless empty, as its stroke, or as its fill if it has no stroke."""
        if self.stroke:
            return self._replace(stroke=colour or self.stroke)
        return self._replace(fill=colour or self.fill)


GRID = Style("grid")
AXIS = Style("axis")
FIT = Style("fit", 2.25)
REFERENCE_LINE = Style("fit", 1.5)
BEYOND_RANGE = Style("faint", 1.75)
RANGE = Style(fill="point", opacity=0.06)
RANGE_EDGE = Style("point", 1, (3, 3))
RANGE_HANDLE = Style("point", 2, fill="paper")
POOLED = Style("ink", 2, (10, 4, 2, 4))
EXTREME = Style("ink", 1.25, (7, 4))
USER_LINE = Style("guess", 2.25, (8, 5))
HANDLE = Style("guess", 2.5, fill="paper")
CONFIDENCE = Style(fill="fit", opacity=0.16)
PREDICTION = Style("fit", 1.25, (2, 4))
ERROR_BAR = Style("muted", 1.25)
HOLLOW = Style("muted", 1.5, fill="paper")
GUIDE_LINE = Style("muted", 1, (4, 4))
UNKNOWN = Style("ink", 1.75, fill="paper")
SELECTED = Style("ink", 2)
FLAGGED = Style("flag", 2)
CONTOUR = Style("point", 1, fill="point", opacity=0.055)
