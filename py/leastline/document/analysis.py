"""The analysis of a document: its points and fits, from which every view is derived."""

from array import array
from collections.abc import Mapping, Sequence
from functools import partial
from operator import add
from typing import TYPE_CHECKING, NamedTuple

from leastline.core.errors import Undefined
from leastline.core.tasks import Task, map_with_progress
from leastline.fitting.models.fit_result import Fit
from leastline.fitting.points import InvalidPointsError, PointBlock, Points
from leastline.table.block import RowPosition

from .document import Document
from .error_bars import get_error_bar_lengths
from .point_extraction import extract_points

if TYPE_CHECKING:  # imported on first use, to shorten start-up
    from leastline.fitting.replicate_means import ReplicateMeans
    from leastline.fitting.slope_bounds import SlopeBounds
    from leastline.fitting.stats.series_comparison import SeriesComparison

_MAX_RESIDUAL_EXTENT = 1e300


class Residuals(NamedTuple):
    by_block: Mapping[int, array[float]]  # y minus the fitted value
    max_extent: float = 0.0  # the largest |residual| plus its error bar


class Analysis(NamedTuple):
    """The results for the current series. `series_analyses` has those of every visible series."""

    document: Document
    points: Points
    fit: Fit | None = None
    error_message: str = ""  # why `fit`, or the requested `slope_bounds`, is missing
    blocking_rows: Sequence[RowPosition] = ()  # excluding these would allow a fit
    slope_bounds: SlopeBounds | None = None
    residuals: Residuals = Residuals({})  # only with a residual plot
    means: ReplicateMeans | None = None  # only when means are plotted
    named_series: Sequence[
        Analysis
    ] = ()  # `series_analyses` if the series have names, as a legend lists them
    pooled_fit: Fit | None = None  # one fit through all series
    comparison: SeriesComparison | None = None
    comparison_unavailable_reason: str = ""

    @property
    def series_analyses(self) -> Sequence[Analysis]:
        """One analysis per visible series. In each one's document, that series is current."""
        return self.named_series or [self]

    @property
    def without_fits(self) -> Analysis:
        named_series = [series._replace(fit=None) for series in self.named_series]
        return self.current_series_only._replace(fit=None, named_series=named_series)

    @property
    def current_series_only(self) -> Analysis:
        return self._replace(
            named_series=(), pooled_fit=None, comparison=None, comparison_unavailable_reason=""
        )

    @property
    def plotted_point_count(self) -> int:
        return sum(series.points.unrestricted.n for series in self.series_analyses)

    @property
    def fitted_series(self) -> list[tuple[Analysis, Fit]]:
        return [(series, series.fit) for series in self.series_analyses if series.fit]


def _require_points(document: Document, points: Points) -> Task[None]:
    """Raise `Undefined` if an axis formula is invalid or undefined at a point, or the range is empty."""
    for axis, formula in document.formulas.items():
        if formula.parse_error:
            raise Undefined(str(formula.parse_error))
        yield from points.require_values(axis, f"{formula.name} has no value")
    if points.unrestricted.n and not points.n:
        raise Undefined("No point lies in the range that is fitted.")


def _compute_residuals(document: Document, fit: Fit) -> Task[Residuals]:
    def compute_block_residuals(block: PointBlock) -> tuple[array[float], float]:
        residuals = array("d", [value or 0.0 for value in fit.compute_fitted_and_residuals(block)[1]])
        bars, sizes = get_error_bar_lengths(document, block, "y"), map(abs, residuals)
        return residuals, max(map(add, sizes, bars.floats, strict=True) if bars else sizes)

    results = yield from map_with_progress(compute_block_residuals, fit.points.blocks)
    residuals, extents = zip(*results, strict=True)
    by_block = dict(zip(fit.points.blocks_by_index, residuals, strict=True))
    return Residuals(by_block, min(max(extents), _MAX_RESIDUAL_EXTENT))


def _add_slope_bounds(analysis: Analysis, fit: Fit) -> Task[Analysis]:
    from leastline.fitting.slope_bounds import find_slope_bounds

    if not fit.slope_intercept:
        return analysis._replace(
            error_message="The steepest and shallowest lines belong to a straight line's fit."
        )
    get_bars = partial(get_error_bar_lengths, analysis.document)
    try:
        bounds = yield from find_slope_bounds(
            analysis.points, get_bars, fit.slope_intercept, not fit.has_intercept
        )
    except Undefined as error:
        return analysis._replace(error_message=str(error))
    return analysis._replace(slope_bounds=bounds)


def _fit_series(unfitted: Analysis, warm_start: Fit | None) -> Task[Analysis]:
    document, points = unfitted.document, unfitted.points
    analysis = Analysis(document, points, means=unfitted.means)
    try:
        yield from _require_points(document, points)
        fit = yield from document.model.fit(points, document.fit_options, warm_start)
    except Undefined as error:
        rows = error.rows if isinstance(error, InvalidPointsError) else ()
        return analysis._replace(error_message=str(error), blocking_rows=rows)
    analysis = analysis._replace(fit=fit)
    if document.figure_settings.residual_plot:
        analysis = analysis._replace(residuals=(yield from _compute_residuals(document, fit)))
    return (yield from _add_slope_bounds(analysis, fit)) if document.fit_settings.extremes else analysis


def _combine_series(document: Document, analyses: Sequence[Analysis]) -> Analysis:
    """Return the current series' entry of `analyses`, with the others attached."""
    table = document.table
    current = next(series for series in analyses if series.document.table.current == table.current)
    return current._replace(document=document, named_series=analyses if table.has_named_series else ())


def collect_points(document: Document) -> Task[Analysis]:
    """Return an analysis that has the points of every visible series, and no fit."""
    analyses, readings = [], document.figure_settings.readings
    for series_document in document.split_series():
        points, means = (yield from extract_points(series_document)), None
        if readings != "each":
            from leastline.fitting.replicate_means import compute_replicate_means

            means = yield from compute_replicate_means(points.unrestricted, readings == "se")
        analyses.append(Analysis(series_document, points, means=means))
    return _combine_series(document, analyses)


def analyse_document(
    document: Document, unfitted: Analysis | None = None, warm_start: Analysis | None = None
) -> Task[Analysis]:
    """Fit every visible series, and compare them.

    `unfitted` is the result of `collect_points(document)`, if the caller has it. The fits of `warm_start`,
    such as the previous frame of a drag, are the initial values of iterative models.
    """
    previous = warm_start.series_analyses if warm_start else ()
    previous_fits = {series.document.table.current: series.fit for series in previous}
    analyses = []
    for series in (unfitted or (yield from collect_points(document))).series_analyses:
        analyses.append((yield from _fit_series(series, previous_fits.get(series.document.table.current))))
    analysis = _combine_series(document, analyses)
    fitted = [(series.document, series.points, fit) for series, fit in analysis.fitted_series]
    if len(fitted) < 2:
        return analysis
    from .series_comparison import compare_series

    pooled_fit, comparison, reason = yield from compare_series(
        fitted, warm_start.pooled_fit if warm_start else None
    )
    return analysis._replace(
        pooled_fit=pooled_fit, comparison=comparison, comparison_unavailable_reason=reason
    )
