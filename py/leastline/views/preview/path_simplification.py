"""Parsing and simplification of polylines."""

import math
import re

from leastline.views.figure.view import Pixel


def parse_polylines(path_data: str) -> list[list[Pixel]]:
    """Return the subpaths of SVG `path_data`, which must consist of straight segments."""
    polylines: list[list[Pixel]] = []
    x = y = 0.0
    for letter, arguments in re.findall(r"([MLHVmlhv])([^MLHVmlhvz]*)", path_data):
        numbers = list(map(float, arguments.split()))
        command, is_relative = letter.upper(), letter.islower()
        if command == "M":
            polylines.append([])
        while numbers:
            x = x if command == "V" else numbers.pop(0) + (x if is_relative else 0)
            y = y if command == "H" else numbers.pop(0) + (y if is_relative else 0)
            polylines[-1].append((x, y))
    return [polyline + polyline[:1] for polyline in polylines] if "z" in path_data else polylines


def _compute_segment_distance(pixel: Pixel, start: Pixel, stop: Pixel) -> float:
    dx, dy = stop[0] - start[0], stop[1] - start[1]
    projection = ((pixel[0] - start[0]) * dx + (pixel[1] - start[1]) * dy) / (dx * dx + dy * dy or 1)
    fraction = min(max(projection, 0), 1)
    return math.dist(pixel, (start[0] + fraction * dx, start[1] + fraction * dy))


def simplify_polyline(vertices: list[Pixel], tolerance: float) -> list[Pixel]:
    """Return a subset of `vertices` that stays within `tolerance` of all of them (Douglas–Peucker)."""
    if len(vertices) <= 2:
        return vertices
    first, *interior, last = vertices
    max_distance, index = max(
        (_compute_segment_distance(vertex, first, last), i) for i, vertex in enumerate(interior, 1)
    )
    if max_distance <= tolerance:
        return [first, last]
    head = simplify_polyline(vertices[: index + 1], tolerance)
    return head[:-1] + simplify_polyline(vertices[index:], tolerance)
