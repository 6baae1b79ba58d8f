"""Results as JSON-compatible values. The keys are released, so none is derived from a field name."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from leastline.core.rational import to_float
from leastline.document.analysis import Analysis
from leastline.fitting.slope_bounds import Line, SlopeBounds
from leastline.fitting.stats.prediction import InversePrediction, Prediction
from leastline.fitting.stats.residual_analysis import ResidualAnalysis
from leastline.fitting.stats.series_comparison import SeriesComparison
from leastline.table.block import RowPosition
from leastline.table.table import Table
from leastline.views.diagnostics import format_diagnostic, format_diagnostics
from leastline.views.series_comparison import describe_series_comparison
from leastline.views.slope_bounds import (
    compute_slope_half_range,
    describe_slope_bounds_warning,
    sort_steepest_first,
)


def _serialize_interval(interval: tuple[Fraction, Fraction] | None) -> list[float | None] | None:
    return None if interval is None else list(map(to_float, interval))


def serialize_estimate(
    value: Fraction | None, stderr: Fraction | None, interval: tuple[Fraction, Fraction] | None
) -> dict[str, Any]:
    return {"value": to_float(value), "stderr": to_float(stderr), "interval": _serialize_interval(interval)}


def _serialize_row(table: Table, row: RowPosition) -> dict[str, int | None]:
    return {"index": table.get_position(row), "line": table.get_source_line(row) or None}


def serialize_prediction(prediction: Prediction) -> dict[str, Any]:
    return {
        "x": to_float(prediction.x),
        "y": to_float(prediction.y),
        "confidence": _serialize_interval(prediction.confidence),
        "prediction": _serialize_interval(prediction.prediction),
        "extrapolated": prediction.extrapolated,
        "note": format_diagnostics(prediction.diagnostics) or None,
    }


def serialize_inverse(inverse: InversePrediction) -> dict[str, Any]:
    solutions = [
        {
            "x": to_float(solution.x),
            "interval": _serialize_interval(solution.interval),
            "extrapolated": solution.extrapolated,
        }
        for solution in inverse.solutions
    ]
    return {
        **(solutions[0] if solutions else dict.fromkeys(("x", "interval", "extrapolated"))),
        "method": inverse.method and inverse.method.value,
        "solutions": solutions,
        "y": to_float(inverse.y),
        "replicates": inverse.replicates,
        "g": to_float(inverse.g),
        "note": format_diagnostics(inverse.diagnostics) or None,
    }


def serialize_residual_analysis(residual_analysis: ResidualAnalysis, table: Table) -> dict[str, Any]:
    return {
        "flags": [
            {
                **_serialize_row(table, point.row),
                "reasons": list(point.reasons),
                "studentised": to_float(point.studentised),
                "leverage": point.leverage,
                "cook": to_float(point.cooks_distance),
            }
            for point in residual_analysis.flags
        ],
        "flag_count": residual_analysis.flag_count,
        "curvature": format_diagnostic(residual_analysis.curvature) or None,
    }


def _serialize_line_pair(lines: Sequence[Line], fitted_slope: Fraction) -> dict[str, Any]:
    if not lines:
        return dict.fromkeys(("steepest", "shallowest", "slope_error"))
    steepest, shallowest = (
        {"slope": to_float(line.slope), "intercept": to_float(line.intercept)}
        for line in sort_steepest_first(lines, fitted_slope)
    )
    slope_error = to_float(compute_slope_half_range(lines))
    return {"steepest": steepest, "shallowest": shallowest, "slope_error": slope_error}


def serialize_slope_bounds(analysis: Analysis, fitted_slope: Fraction) -> dict[str, Any]:
    bounds = analysis.slope_bounds or SlopeBounds()
    return _serialize_line_pair(bounds.lines, fitted_slope) | {
        "blocking": [_serialize_row(analysis.document.table, row) for row in bounds.conflicting_rows],
        "through_ends": (
            _serialize_line_pair(bounds.endpoint_lines, fitted_slope) if bounds.endpoint_lines else None
        ),
        "note": describe_slope_bounds_warning(analysis) or None,
    }


def serialize_series_comparison(analysis: Analysis) -> dict[str, Any]:
    """Return the tests and estimates that compare the series, with None for those that do not apply."""
    comparison, pooled = analysis.comparison or SeriesComparison(), analysis.pooled_fit
    tests = {
        "slopes_differ": comparison.slopes,
        "intercepts_differ": comparison.intercepts,
        "curves_differ": comparison.curves,
    }
    estimates = {"common_slope": comparison.common_slope, "slope_difference": comparison.slope_difference}
    return {
        "verdict": describe_series_comparison(analysis) or None,
        **{
            key: test and {"f": to_float(test.f), "df": list(test.df), "p": to_float(test.p)}
            for key, test in tests.items()
        },
        **{
            key: slope and serialize_estimate(slope.value, slope.stderr, slope.interval)
            for key, slope in estimates.items()
        },
        "crossing": comparison.intersection
        and dict(zip("xy", map(to_float, comparison.intersection), strict=True)),
        "pooled": pooled and {parameter.name: to_float(parameter.value) for parameter in pooled.parameters},
    }
