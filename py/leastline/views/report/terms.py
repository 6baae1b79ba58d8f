"""Table headers with their definitions."""

from fractions import Fraction

from leastline.core.number_format import format_percent

from .table import IntervalHeader, Term

VALUE = Term("Value", "The estimate of the parameter from these points.")
STANDARD_ERROR = Term(
    "Std. error", "How much the estimate would typically vary if the measurements were repeated."
)
T = Term("t", "The estimate divided by its standard error (z, where stated uncertainties are used).")
P = Term("p", "The chance of a result at least this extreme if there were in truth no effect.")
DF = Term("df", "Degrees of freedom: how many independent pieces of information the row has.")
SUM_OF_SQUARES = Term("Sum of squares", "The part of the variation in y that belongs to this source.")
MEAN_SQUARE = Term("Mean square", "The sum of squares per degree of freedom.")
F = Term("F", "The row's mean square over that of its error; a large F means more than chance.")
LACK_OF_FIT = Term(
    "Lack of fit", "Whether the means of repeated x miss the fit by more than the repeats differ."
)
STUDENTISED = Term("Studentised", "The residual in standard deviations, judged by a fit without this point.")
LEVERAGE = Term("Leverage", "How far this point's own y decides the fit at its x, from 0 to 1.")
COOKS_DISTANCE = Term("Cook's D", "How far the whole fit moves when this point is left out; above 1 is far.")
DELTA_AICC = Term(
    "ΔAICc", "Closeness of fit with a penalty for parameters: 0 is best, and within 2 is about as good."
)
CONFIDENCE = IntervalHeader("Confidence", "Where the true mean of y at this x is likely to lie.")
PREDICTION = IntervalHeader("Prediction", "Where one new reading at this x is likely to fall.")


def build_interval_header(level: Fraction) -> IntervalHeader:
    return IntervalHeader(
        format_percent(level), "Intervals made this way contain the true value as often as their level says."
    )
