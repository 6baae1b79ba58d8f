"""The series comparison as one sentence. A large p-value is never worded as proof of equality."""

from decimal import Decimal
from typing import TYPE_CHECKING

from leastline.core.number_format import format_display_number
from leastline.core.rational import to_decimal
from leastline.document.analysis import Analysis

if TYPE_CHECKING:  # not imported at start-up
    from leastline.fitting.stats.series_comparison import FTest

_MIN_DISPLAYED_P = Decimal("0.0001")


def _format_p_value(p: Decimal) -> str:
    return f"p < {_MIN_DISPLAYED_P}" if p < _MIN_DISPLAYED_P else f"p = {format_display_number(p, 2)}"


def is_significant(analysis: Analysis, test: FTest | None) -> bool:
    return (
        test is not None
        and test.p is not None
        and test.p < to_decimal(1 - analysis.document.fit_settings.level)
    )


def describe_series_comparison(analysis: Analysis) -> str:
    """Return a sentence on whether the series differ, or "" if there is nothing to compare."""
    comparison, fitted_count = analysis.comparison, len(analysis.fitted_series)
    if not comparison or not (test := comparison.slopes or comparison.curves):
        return analysis.comparison_unavailable_reason
    subject = "slopes" if comparison.slopes else "curves"
    prefix = (
        f"Of the {fitted_count} series with a fit, the"
        if fitted_count < len(analysis.series_analyses)
        else "The"
    )
    predicate = "differ" if fitted_count == 2 else "are not all the same"
    if test.p is None:
        return f"{prefix} {subject} cannot be tested: no scatter is left to judge a difference by."
    if is_significant(analysis, test):
        return f"{prefix} {subject} {predicate} ({_format_p_value(test.p)})."
    main_clause = f"{prefix} {subject} cannot be told apart ({_format_p_value(test.p)})"
    if comparison.intercepts and comparison.intercepts.p is not None:
        p_text = _format_p_value(comparison.intercepts.p)
        if is_significant(analysis, comparison.intercepts):
            return f"{main_clause}, but at a common slope the intercepts {predicate} ({p_text})."
        main_clause += f", nor can the intercepts ({p_text})"
    return f"{main_clause}; that does not show that they are the same."
