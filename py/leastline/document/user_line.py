"""The line that the user draws to compare with the least squares line."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from .document import Document
from .settings import FitSettings

_MAX_Y = Fraction(10**305)


class UserLine(NamedTuple):
    """A line, with the part of `Fit`'s interface that drawing needs."""

    slope: Fraction
    intercept: Fraction

    @property
    def slope_intercept(self) -> tuple[Fraction, Fraction]:
        return self

    @property
    def domain_start(self) -> float:
        return -math.inf

    def predict_fraction(self, x: Fraction) -> Fraction:
        return self.slope * x + self.intercept

    def predict_y(self, xs: Sequence[float]) -> list[float]:
        # Evaluating exactly at the first x avoids cancellation when the data is far from the origin.
        x0, slope = xs[0], float(self.slope)
        y0 = float(max(-_MAX_Y, min(self.predict_fraction(Fraction(x0)), _MAX_Y)))
        return [y0 + slope * (x - x0) for x in xs]


def supports_user_line(document: Document) -> bool:
    """Return whether the fit is the unweighted line, with whose error the user's line is compared."""
    return (
        document.fit_settings.model == FitSettings.model.default and document.fit_options.weighting == "none"
    )


def get_user_line(document: Document) -> UserLine | None:
    slope, intercept = document.lesson_settings.guess_slope, document.lesson_settings.guess_intercept
    if slope is None or intercept is None or not supports_user_line(document):
        return None
    return UserLine(slope, intercept)


def set_user_line(document: Document, line: UserLine | None) -> Document:
    slope, intercept = line or (None, None)
    return document.replace_settings(guess_slope=slope, guess_intercept=intercept)
