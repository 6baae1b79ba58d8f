"""The document's options, in three groups: the fit, the figure and the lesson."""

import re
from fractions import Fraction
from typing import Any

from leastline.core.errors import LeastlineError
from leastline.core.number_format import format_exact
from leastline.core.options import BoolOption, ChoiceOption, DecimalOption, ListOption, Options, TextOption
from leastline.core.time_format import SECONDS_IN
from leastline.fitting.models.registry import MODELS
from leastline.fitting.options import FitOptions

MAX_LIST_LENGTH = 100_000
MAX_FORMULA_LENGTH = 300
STRICT_DIGIT_COUNTS = (2, 3)  # never increased, even if the equation needs more digits to match the fit


class UncertaintyOption(TextOption):
    """A positive number or percentage, such as 0.05 or 5%."""

    def parse(self, raw: Any) -> str:
        if text := super().parse(raw):
            size = DecimalOption(None, allows=lambda size: size > 0, rule="greater than zero")
            size.__set_name__(Options, "uncertainty")
            size.parse(text.removesuffix("%") or text)
        return text


class ViewportOption(TextOption):
    """The left, right, bottom and top limits; on a logarithmic axis, their base-10 logarithms."""

    def parse(self, raw: Any) -> str:
        if text := super().parse(raw):
            try:
                left, right, bottom, top = map(float, text.split())
            except ValueError:
                raise LeastlineError("The view is four numbers: left, right, bottom and top.") from None
            for low, high in ((left, right), (bottom, top)):
                if not max(abs(low) * 1e-15, 1e-304) < high - low < 1e302:
                    raise LeastlineError("The view has no width or no height.")
        return text


class RatioOption(DecimalOption[Fraction | None]):
    """A decimal, or a short fraction such as 1/3, which stays exact."""

    _FRACTION_PATTERN = r"-?[0-9]{1,9}/[1-9][0-9]{0,8}"

    def parse(self, raw: Any) -> Fraction | None:
        return Fraction(raw) if re.fullmatch(self._FRACTION_PATTERN, str(raw)) else super().parse(raw)

    def serialize(self, value: Fraction | None) -> str:
        is_repeating = value is not None and Fraction(format_exact(value)) != value
        return str(value) if is_repeating else super().serialize(value)


class FitSettings(FitOptions):
    """The model, its inputs, and the quantities to compute from the fit."""

    model = ChoiceOption({name: model.title for name, model in MODELS.items()}, "Model", "line by default")
    time_unit = ChoiceOption(
        {"": "Automatic"} | {unit: unit.capitalize() for unit in SECONDS_IN},
        "x counts",
        "what a date or duration x counts",
    )
    x_as = TextOption(help="plot and fit a formula in place of x, such as 1/x", limit=MAX_FORMULA_LENGTH)
    y_as = TextOption(help="the same for y, such as ln(y) or y-[Blank]", limit=MAX_FORMULA_LENGTH)
    # The fitted range; in seconds if the x axis shows dates or durations.
    from_ = DecimalOption(None, help="fit only from this plotted x on")
    to = DecimalOption(None, help="fit only up to this plotted x")
    # One uncertainty for all points, in place of a column.
    x_uncertainty = UncertaintyOption()
    y_uncertainty = UncertaintyOption()
    extremes = BoolOption("Steepest and shallowest lines", "the two extreme lines through the error bars")
    end_bars = BoolOption(help="where no line passes through every bar, use the first and the last")
    derive = ListOption(help="a formula of the parameters, such as 4*pi^2/slope; repeatable", limit=10_000)
    typed_as = ChoiceOption(
        {"measured": "As measured", "plotted": "As plotted"},
        "The values below are",
        "how values to predict from are given, where an axis has a formula (default: measured)",
    )
    at = TextOption(limit=MAX_LIST_LENGTH)
    unknowns = TextOption(
        help="readings to read back, such as 'A: 0.52 0.54'; repeatable", limit=MAX_LIST_LENGTH
    )


class FigureSettings(Options):
    """The appearance of the figure and its equation."""

    notation = ChoiceOption(
        {"mx+b": "y = mx + b", "mx+c": "y = mx + c", "ax+b": "y = ax + b", "a+bx": "y = a + bx"},
        "Notation",
        "the letters and their order",
    )
    digits = ChoiceOption(
        {"auto": "Automatic"}
        | {str(digits): f"{digits} significant figures" for digits in STRICT_DIGIT_COUNTS}
        | {str(digits): f"{digits} digits" for digits in (6, 8, 10, 15)}
        | {"fraction": "Exact fractions"},
        "Digits",
        "of the equation",
    )
    title = TextOption("Title")
    x_label = TextOption("x axis label")
    y_label = TextOption("y axis label")
    x_as_label = TextOption("x axis label", "of the plotted x, where the axis has a formula")
    y_as_label = TextOption("y axis label", "the same for y")
    credit = TextOption(help="where the data came from")
    log_x = BoolOption("Logarithmic x axis")
    log_y = BoolOption("Logarithmic y axis")
    x_min = DecimalOption(None, help="the left end of the figure")
    x_max = DecimalOption(None, help="its right end")
    y_min = DecimalOption(None, help="its lower end")
    y_max = DecimalOption(None, help="its upper end")
    include_origin = BoolOption("Include the origin", "show the origin in the figure")
    residual_plot = BoolOption("Residual plot", "draw the residuals under the figure")
    readings = ChoiceOption(
        {"each": "Every reading", "sd": "Means ± SD", "se": "Means ± SE"},
        "Show",
        "draw each reading, or the mean at each x with a bar",
    )
    pooled = BoolOption("One fit for all", "also draw one fit through every series")
    view = ViewportOption(help="what a link first shows: 'left right bottom top'")
    confidence_band = BoolOption("Confidence band")
    prediction_band = BoolOption("Prediction band")
    result_on_figure = BoolOption("Write the result on it")
    export_decimal = ChoiceOption(
        {"source": "As in the data", "point": "Point: 1.5", "comma": "Comma: 1,5"},
        "Decimal separator for spreadsheets",
    )


class LessonSettings(Options):
    """The exercise that a teacher sets up, and the student's own line."""

    steps_form = ChoiceOption(
        {
            "sums": "Calculus: sums",
            "averages": "Calculus: averages",
            "deviations": "Calculus: deviations",
            "parabolas": "Completing the square",
            "correlation": "r and standard deviations",
        },
        "Solve with",
    )
    locked = BoolOption(help="the points cannot be moved on the plot")
    sketched = BoolOption()  # the first point was clicked, so the points are not measurements
    guess_slope = RatioOption(None, help="of the line that a student starts from")
    guess_intercept = RatioOption(None, help="of the same line")
    hide_best = BoolOption("Hide the best line")
    residuals_of = ChoiceOption(
        {"none": "Neither line", "guess": "Your line", "best": "The best line"}, "Residual lines to"
    )
    squares = BoolOption("With their squares")


# Keyed by the attribute of `Document` that holds each group.
SETTING_GROUPS: dict[str, type[Options]] = {
    "fit_settings": FitSettings,
    "figure_settings": FigureSettings,
    "lesson_settings": LessonSettings,
}
GROUP_BY_SETTING = {name: field for field, group in SETTING_GROUPS.items() for name in group.declared}
SETTINGS = {name: option for group in SETTING_GROUPS.values() for name, option in group.declared.items()}
