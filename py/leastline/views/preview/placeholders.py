"""Placeholders for the elements around the plot, for a link that is made without a page to measure.

A placeholder describes an element's content. static/preview.js fills the element with invisible content of
that shape, so the page's own style sheet gives it its height, at the recipient's window size.
"""

from leastline.core.options import BoolOption, TextOption
from leastline.document.analysis import Analysis
from leastline.document.document import Document
from leastline.document.user_line import get_user_line
from leastline.formula.expression import Expression
from leastline.views.equation import build_equation
from leastline.views.plot_controls import PlotControls
from leastline.views.series_comparison import describe_series_comparison
from leastline.views.slope_bounds import describe_slope_bounds_warning

# In the order of PLACEHOLDER_BUILDERS in static/preview.js.
RESERVED_ELEMENT_IDS = ("pickers", "plot-options", "messages", "series", "model-fields", "curve", "scores")

type Reservation = int | list[int]  # a measured height in pixels, or the arguments of a placeholder builder


def _count_fraction_rows(expression: Expression) -> int:
    """Return the number of rows that `expression` takes with stacked fractions. Exponents do not count."""
    children = expression.children[:1] if expression.kind == "power" else expression.children
    row_counts = map(_count_fraction_rows, children)
    return sum(row_counts) if expression.kind == "divide" else max(row_counts, default=1)


def _count_model_fields(document: Document) -> list[int]:
    """Return the number of labelled fields and the number of checkboxes."""
    model = document.model
    options = [option for option in model.options if not isinstance(option, TextOption)]
    checkbox_count = sum(isinstance(option, BoolOption) for option in options)
    # An error column has one field for the column and one for the kind of error.
    error_field_count = sum(2 for role, _ in model.error_columns if not document.get_uniform_error(role))
    return [len(options) - checkbox_count + bool(model.degree) + error_field_count, checkbox_count]


def _measure_legend_entry(series: Analysis) -> int:
    equation = build_equation(series.fit, series.document).text if series.fit else series.error_message
    return len(series.document.series_name + equation)


def describe_placeholders(analysis: Analysis) -> list[Reservation]:
    """Return the placeholder for each of `RESERVED_ELEMENT_IDS`, or 0 if the element is empty."""
    document = analysis.document
    analysis = analysis.without_fits if document.lesson_settings.hide_best else analysis
    curve = document.model.parse_curve(document.fit_settings)
    warning, bounds = describe_slope_bounds_warning(analysis), analysis.slope_bounds
    placeholders = {
        "plot-options": list(map(int, [bool(document.fit_range), *PlotControls.from_analysis(analysis)])),
        "messages": [len(warning), int(bool(bounds and bounds.endpoint_lines))] if warning else [],
        "series": [
            len(describe_series_comparison(analysis)),
            *map(_measure_legend_entry, analysis.named_series),
        ],
        "model-fields": _count_model_fields(document),
        "curve": [_count_fraction_rows(curve.expression), int(not document.model.arguments)] if curve else [],
        "scores": [2] if get_user_line(document) and analysis.points.n else [],  # the user's E and the least
    }
    return [placeholders[id_] if any(placeholders.get(id_, ())) else 0 for id_ in RESERVED_ELEMENT_IDS]
