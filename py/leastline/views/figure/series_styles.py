"""The colour and marker of each series."""

import math
from typing import NamedTuple

from leastline.table.table import Table


def _compute_star_vertices(
    tip_count: int, rotation: float, outer_radius: float, inner_radius: float = 0
) -> tuple[float, ...]:
    """Return the flattened vertices of a star, or of a regular polygon if `inner_radius` is 0.

    `rotation` is in turns, clockwise from the top.
    """
    radii = [outer_radius, inner_radius] * tip_count if inner_radius else [outer_radius] * tip_count
    angles = (2 * math.pi * (rotation + i / len(radii)) for i in range(len(radii)))
    return tuple(
        round(coordinate, 2)
        for radius, angle in zip(radii, angles, strict=True)
        for coordinate in (radius * math.sin(angle), -radius * math.cos(angle))
    )


# Sized so that they look equally heavy.
_MARKERS = (
    (),
    _compute_star_vertices(4, 1 / 8, 1.25),
    _compute_star_vertices(3, 0, 1.4),
    _compute_star_vertices(4, 0, 1.3),
    _compute_star_vertices(3, 1 / 2, 1.4),
    _compute_star_vertices(5, 0, 1.5, 0.7),
    _compute_star_vertices(4, 1 / 8, 1.55, 0.55),
    _compute_star_vertices(5, 0, 1.15),
    _compute_star_vertices(3, 1 / 4, 1.4),
    _compute_star_vertices(4, 0, 1.55, 0.55),
    _compute_star_vertices(3, 3 / 4, 1.4),
    _compute_star_vertices(6, 0, 1.4, 0.75),
)


class SeriesStyle(NamedTuple):
    """A colour and a marker. The defaults are for a single series."""

    colour: str = ""
    vertices: tuple[float, ...] = ()

    @classmethod
    def from_table(cls, table: Table, index: int | None = None) -> SeriesStyle:
        if not table.has_named_series:
            return cls()
        style_index = table.series[table.current if index is None else index].style_index
        return cls(f"series{style_index}", _MARKERS[style_index])
