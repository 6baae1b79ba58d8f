"""Conversion of the `formula`, `start`, `fix` and `bounds` arguments to settings."""

import math
from collections.abc import Mapping
from typing import Any

from leastline.core.errors import LeastlineError

from .exact_values import format_number_argument


def _format_bounds(name: str, bounds: Any) -> list[str]:
    """Return the constraint lines, such as `a>=0`, for the pair `bounds` of parameter `name`."""
    if isinstance(bounds, str) or not hasattr(bounds, "__len__") or len(bounds) != 2:
        raise LeastlineError(f"The bounds of {name} must be a pair, with None for an open end.")
    return [
        f"{name}{operator}{format_number_argument(bound, name)}"
        for operator, bound, unbounded in zip((">=", "<="), bounds, (-math.inf, math.inf), strict=True)
        if bound not in (None, unbounded)
    ]


def add_implied_model(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return `settings` with the model `formula` as the default, if they have a formula."""
    return {"model": "formula", **settings} if settings.get("formula") else dict(settings)


def normalize_curve_settings(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return `settings` with the implied model, and with dictionaries of constraints as lists of lines."""
    normalized = add_implied_model(settings)
    for option in ("start", "fix"):
        if isinstance(values := settings.get(option), Mapping):
            normalized[option] = [
                f"{name}={format_number_argument(value, name)}" for name, value in values.items()
            ]
    if isinstance(bounds := settings.get("bounds"), Mapping):
        normalized["bounds"] = [line for name, pair in bounds.items() for line in _format_bounds(name, pair)]
    return normalized
