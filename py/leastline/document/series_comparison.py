"""The pooled fit of several series, and the test of whether they differ."""

from collections.abc import Sequence

from leastline.core.errors import Undefined
from leastline.core.tasks import Task
from leastline.fitting.models.fit_result import Fit
from leastline.fitting.points import Points
from leastline.fitting.stats.series_comparison import SeriesComparison, compare_curves, compare_lines

from .document import Document


def compare_series(
    fitted: Sequence[tuple[Document, Points, Fit]], warm_start: Fit | None
) -> Task[tuple[Fit | None, SeriesComparison | None, str]]:
    """Return the pooled fit of two or more series, their comparison, and the reason if there is none."""
    documents, point_sets, fits = zip(*fitted, strict=True)
    document, first_fit = documents[0], fits[0]
    if any(len({series.get_series_unit(axis) for series in documents} - {""}) > 1 for axis in "xy"):
        return None, None, "The series are in different units, so they are not compared."
    no_test_reason = f"{document.model.title} has no test of whether series differ."
    if not (first_fit.is_least_squares or document.figure_settings.pooled):
        return None, None, no_test_reason
    pooled_points = Points(dict(enumerate(block for points in point_sets for block in points.blocks)))
    try:
        pooled_fit = yield from document.model.fit(pooled_points, document.fit_options, warm_start)
    except Undefined as error:
        return None, None, f"The series are not compared, as there is no one fit for all. {error}"
    if not first_fit.is_least_squares:
        return pooled_fit, None, no_test_reason
    if not (first_fit.slope_intercept and first_fit.has_intercept):
        return pooled_fit, compare_curves(fits, pooled_fit), ""
    moments = []
    for fit in fits:
        moments.append((yield from fit.points.compute_moments()))
    return pooled_fit, compare_lines(fits, moments, pooled_fit), ""
