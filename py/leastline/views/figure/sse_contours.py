"""A contour plot of the sum of squared errors E(m, b).

E = E_min + Σ(x − ⟨x⟩)²·Δm² + N·(Δb + ⟨x⟩·Δm)², so each contour is an ellipse. If the data is far from
x = 0, the ellipses are too narrow to read. The vertical axis is then the line's y at `pivot`, a round x
within the data, instead of the intercept.
"""

import math
from fractions import Fraction

from leastline.core.number_format import format_minus_sign, format_number, round_for_display
from leastline.core.rational import compute_sqrt, get_magnitude, get_power_of_ten
from leastline.document.user_line import UserLine
from leastline.fitting.models.fit_result import Fit
from leastline.fitting.moments import Moments
from leastline.views.equation import Notation

from . import styles
from .chart import Captions, build_chart
from .labels import LabelLayout
from .marks import Figure, Path, trace_circle, trace_polyline
from .view import Axis, Frame, Pixel, View, round_to_step

_CONTOUR_COUNT = 7
_UNIT_CIRCLE = [(math.cos(math.tau * i / 64), math.sin(math.tau * i / 64)) for i in range(64)]


class SseContours:
    def __init__(self, fit: Fit, moments: Moments, user_line: UserLine | None) -> None:
        """Fix a view that includes the best line and `user_line`."""
        assert fit.slope_intercept is not None
        self.fit, self.best_line, self.n = fit, UserLine(*fit.slope_intercept), moments.x[0]
        self.moments = moments
        self.mean_x, self.sd_x = moments.x[1] / self.n, compute_sqrt(moments.centred_xx / self.n)
        is_far_from_origin = abs(self.mean_x) > 3 * self.sd_x
        self.pivot = (
            round_to_step(self.mean_x, get_power_of_ten(get_magnitude(self.sd_x)))
            if is_far_from_origin
            else Fraction(0)
        )
        # The RMS vertical distance from the best line to any line on the outermost contour.
        self.max_rms_distance = 2 * compute_sqrt(moments.centred_yy / self.n) or Fraction(1)
        if user_line:
            slope_offset, y_offset = (
                user_line.slope - self.best_line.slope,
                user_line.predict_fraction(self.mean_x) - self.best_line.predict_fraction(self.mean_x),
            )
            self.max_rms_distance = max(
                self.max_rms_distance,
                compute_sqrt((slope_offset * self.sd_x) ** 2 + y_offset**2) * Fraction(11, 10),
            )
        self.shear = (self.mean_x - self.pivot) / self.sd_x
        half_widths = (
            self.max_rms_distance / self.sd_x,
            self.max_rms_distance * compute_sqrt(1 + self.shear**2),
        )
        centres = self.best_line.slope, self.best_line.predict_fraction(self.pivot)
        self.view = View(
            *(Axis.from_bounds(float(c - r), float(c + r)) for c, r in zip(centres, half_widths, strict=True))
        )

    def to_pixel(self, frame: Frame, line: UserLine) -> Pixel:
        return frame.to_pixel(float(line.slope), float(line.predict_fraction(self.pivot)))

    def get_line_at(self, frame: Frame, px: float, py: float) -> UserLine:
        slope, pivot_y = frame.snap_to_data(px, py)
        return UserLine(slope, pivot_y - slope * self.pivot)

    def build_figure(
        self, user_line: UserLine | None, notation: Notation, size: tuple[float, float]
    ) -> Figure:
        y_label = (
            f"height at x = {format_number(self.pivot, 17)}"
            if self.pivot
            else f"intercept {notation.intercept}"
        )
        figure = build_chart(self.view, size, Captions(f"slope {notation.slope}", y_label))
        frame, inside = figure.frame, figure.inside
        slope, pivot_y = float(self.best_line.slope), float(self.best_line.predict_fraction(self.pivot))
        shear, sd_x = float(self.shear), float(self.sd_x)
        labelled_contours: list[tuple[str, list[Pixel]]] = []
        is_user_line_above = user_line is not None and user_line.predict_fraction(self.pivot) > pivot_y
        for level_index in range(_CONTOUR_COUNT, 0, -1):
            rms_distance = self.max_rms_distance * level_index / _CONTOUR_COUNT
            r = float(rms_distance)
            contour = [
                frame.to_pixel(slope + r * cos / sd_x, pivot_y + r * (sin - shear * cos))
                for cos, sin in _UNIT_CIRCLE
            ]
            inside.append(Path(trace_polyline(contour) + "z", styles.CONTOUR))
            if level_index in (4, 7):
                sse_text = format_minus_sign(
                    round_for_display(self.fit.sse + self.n * rms_distance**2, 3, 3, whole_digits=6).text
                )
                labelled_contours.append(
                    (
                        f"E = {sse_text}",
                        sorted(contour, key=lambda pixel: pixel[1], reverse=is_user_line_above),
                    )
                )
        x, y = self.to_pixel(frame, self.best_line)
        inside.append(Path(f"M{x - 6:.1f} {y:.1f}h12m-6 -6v12", styles.FIT))
        markers = {"least": (x, y)}
        if user_line:
            markers["your line"] = self.to_pixel(frame, user_line)
            inside.append(Path(trace_circle(*markers["your line"], 7), styles.HANDLE))
        labels = LabelLayout(frame, markers.values())
        for name, pixel in markers.items():
            inside += labels.add_label(name, [pixel], gap=11)
        for name, contour in labelled_contours:
            inside += labels.add_label(name, contour, gap=2)
        return figure
