"""`Result`, a fit as Python programs see it: plain floats, with None for undefined values."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

from leastline.core.errors import LeastlineError, Undefined, quote_text
from leastline.core.number_format import format_number
from leastline.core.rational import to_float
from leastline.document.analysis import Analysis, analyse_document
from leastline.document.document import Document
from leastline.document.predictor import Predictor
from leastline.fitting.stats import inference
from leastline.fitting.stats.calibration import compute_back_calculated_standards, compute_detection_limits
from leastline.fitting.stats.derived_quantities import compute_derived_quantities
from leastline.fitting.stats.goodness_of_fit import (
    compute_adjusted_r_squared,
    compute_measures,
    compute_r_squared,
)
from leastline.fitting.stats.model_comparison import compare_models
from leastline.fitting.stats.prediction import compute_x_intercept
from leastline.fitting.stats.residual_analysis import analyse_residuals
from leastline.views.diagnostics import format_diagnostics
from leastline.views.equation import build_equation
from leastline.views.figure.svg import export_svg
from leastline.views.fit_description import describe_fit
from leastline.views.fit_method import format_method_name
from leastline.views.fit_warnings import collect_caveats
from leastline.views.notebook import render_notebook_html
from leastline.views.report.predictions import (
    build_requested_inverse_tables,
    build_requested_prediction_tables,
    describe_limit_method,
)
from leastline.views.result_format import format_equation_lines, format_result_lines, prefix_series_name

from .containers import is_scalar, unwrap_sequence
from .curve_evaluation import evaluate_curve
from .exact_values import to_fraction
from .input_column import to_exact_x
from .links import build_link
from .progress import run_task
from .serialization import (
    serialize_estimate,
    serialize_inverse,
    serialize_prediction,
    serialize_residual_analysis,
    serialize_series_comparison,
    serialize_slope_bounds,
)
from .text_report import format_derivation, format_report


def _get_series_name(series: Analysis) -> str:
    return series.document.table.current_series.name


def _isolate_series(document: Document, name: str) -> Document:
    """Return `document` with every series hidden except `name`."""
    table = document.table
    table = table.select_series([series.name for series in table.series].index(name))
    all_series = tuple(series._replace(hidden=series.name != name) for series in table.series)
    return document.replace_table(table._replace(series=all_series))


class DataContext(NamedTuple):
    """The properties of a `Data` object that its results need."""

    describe_data: Callable[[], str]
    build_document: Callable[..., Document]  # takes options that override the fit's
    dropped: int = 0


class Result:
    """The result of `leastline.fit`. docs/python.md lists its members."""

    def __init__(self, analysis: Analysis, context: DataContext) -> None:
        """Wrap the fit of the current series, or else of the first series that has one."""
        if not analysis.fitted_series:
            raise Undefined(prefix_series_name(analysis, analysis.error_message))
        self.analysis, self._context, self.dropped = analysis, context, context.dropped
        analysis, self._fit = (
            (analysis.current_series_only, analysis.fit) if analysis.fit else analysis.fitted_series[0]
        )
        self._series_analysis = analysis
        self.n = self._fit.n
        equation = build_equation(self._fit, analysis.document)
        self.equation, self.latex = equation.text, equation.latex
        self.fractions = {parameter.name: parameter.value for parameter in self._fit.parameters}
        self.slope, self.intercept = map(to_float, self._fit.slope_intercept or (None, None))
        self.r = to_float(self._fit.correlation)
        self.r_squared = to_float(compute_r_squared(self._fit))
        self.residual_sd, self.sse = to_float(self._fit.residual_sd), to_float(self._fit.sse)
        self.derived = [
            {
                "formula": quantity.formula,
                "value": to_float(quantity.value),
                "stderr": to_float(quantity.stderr),
                "note": format_diagnostics(quantity.diagnostics) or None,
            }
            for quantity in compute_derived_quantities(self._fit, analysis.document.fit_settings.derive)
        ]

    def __repr__(self) -> str:
        if len(self.analysis.named_series) > 1:
            return f"<leastline.Result {'; '.join(format_equation_lines(self.analysis))}>"
        return f"<leastline.Result {self.equation}, n = {self.n}>"

    def __str__(self) -> str:
        return format_report(self.analysis, self._context.describe_data())

    def _repr_html_(self) -> str:
        return run_task(render_notebook_html(self.analysis, self._context.describe_data()))

    def __call__(self, x: Any, *, plotted: bool | None = None) -> Any:
        """Return y at a number, a date or an array of them, with NaN where the curve is undefined.

        x and y are both as measured, or with `plotted` both as in the equation.
        """
        if len(self.analysis.named_series) > 1:
            names = ", ".join(map(quote_text, self.groups))
            raise LeastlineError(f"Each series has a fit of its own: call groups[name], with one of {names}.")
        if plotted is None:
            plotted = self._series_analysis.document.fit_settings.typed_as == "plotted"
        return evaluate_curve(x, self._predictor, plotted)

    def _reanalyse(self, options: dict[str, Any]) -> Analysis:
        """Return the analysis with `options` applied, limited to this result's series if it is one of
        `groups`.
        """
        document = self._context.build_document(**options) if options else self.analysis.document
        if self._series_analysis.document.table.has_named_series and not self.analysis.named_series:
            document = _isolate_series(document, _get_series_name(self._series_analysis))
        return Result(run_task(analyse_document(document)), self._context).analysis

    def link(self, address: str, **options: Any) -> str:
        """Return a link that opens this fit in the page hosted at `address`. Takes any option of `fit`."""
        analysis = self._reanalyse(options)
        # Raise here for any entry of the Predict lists that the page would reject.
        for series, fit in analysis.fitted_series:
            run_task(build_requested_prediction_tables(fit, series.document))
            run_task(build_requested_inverse_tables(fit, series.document))
        return build_link(analysis, address)

    @cached_property
    def caveats(self) -> list[str]:
        """Every warning that the page would show. Computing it takes one pass over the residuals."""
        return run_task(collect_caveats(self._series_analysis, self._fit))

    @cached_property
    def parameters(self) -> dict[str, dict[str, Any]]:
        return {
            estimate.name: {
                **serialize_estimate(estimate.value, estimate.stderr, estimate.interval),
                "t": to_float(estimate.t),
                "p": to_float(estimate.p),
                "p_text": None if estimate.p is None else format_number(estimate.p, 6),
            }
            for estimate in inference.compute_parameter_estimates(self._fit)
        }

    @property
    def quoted(self) -> list[str]:
        """Each parameter and derived quantity as value ± standard error, with its unit."""
        return format_result_lines(self._series_analysis)

    @property
    def x_intercept(self) -> dict[str, Any] | None:
        intercept = compute_x_intercept(self._fit)
        return intercept and serialize_estimate(intercept.x, intercept.stderr, intercept.interval)

    @property
    def extremes(self) -> dict[str, Any] | None:
        """The steepest and shallowest lines through the error bars, if the option `extremes` is set."""
        if not self._series_analysis.document.fit_settings.extremes:
            return None
        return serialize_slope_bounds(self._series_analysis, self._fit.parameters[0].value)

    def _describe_series_data(self) -> str:
        return f"One series of {self._context.describe_data()}"

    @cached_property
    def groups(self) -> dict[str, Result | None]:
        """The result of each series by name, or None if it has no fit. Empty for a single series."""
        context = self._context._replace(describe_data=self._describe_series_data)
        return {
            _get_series_name(series): Result(series, context) if series.fit else None
            for series in self.analysis.named_series
        }

    @property
    def differences(self) -> dict[str, Any]:
        """The tests of whether the series differ."""
        return serialize_series_comparison(self.analysis)

    @property
    def covariance(self) -> list[list[float | None]] | None:
        if (matrix := self._fit.covariance) is None:
            return None
        has_stderr = [error is not None for error in self._fit.standard_errors]
        return [
            [to_float(entry) if has_stderr[i] and has_stderr[j] else None for j, entry in enumerate(row)]
            for i, row in enumerate(matrix)
        ]

    @property
    def residuals(self) -> list[float]:
        return [value for block in self._fit.points.blocks for value in self._fit.compute_residuals(block)]

    @cached_property
    def _predictor(self) -> Predictor:
        return Predictor(self._fit, self._series_analysis.document)

    def predict(self, x: Any) -> dict[str, Any]:
        """Return y at `x`, with its confidence and prediction intervals."""
        plotted, measured = self._predictor.predict_y(
            self._predictor.parse_x(x)
            if isinstance(x, str)
            else to_exact_x(x, "x", self._predictor.input_document)
        )
        if not self._predictor.axes:
            return serialize_prediction(plotted)
        prediction = (
            serialize_prediction(measured[0]) if measured else dict.fromkeys(serialize_prediction(plotted))
        )
        return prediction | {"plotted": serialize_prediction(plotted)}

    def inverse(self, readings: Any) -> dict[str, Any]:
        """Return the x that corresponds to one reading of y, or to the mean of several replicates."""
        cells = [readings] if is_scalar(readings) else unwrap_sequence(readings, "y")
        values = [to_fraction(cell, f"y[{i}]") for i, cell in enumerate(cells)]
        if not values:
            raise LeastlineError("inverse needs at least one reading of y.")
        plotted, measured = self._predictor.predict_x(values)
        return serialize_inverse(measured) | (
            {"plotted": serialize_inverse(plotted)} if self._predictor.axes else {}
        )

    def diagnostics(self) -> dict[str, Any]:
        """Return the outliers, the influential points and any curvature in the residuals."""
        residual_analysis = run_task(analyse_residuals(self._fit))
        return serialize_residual_analysis(residual_analysis, self._series_analysis.document.table)

    def calibration(self) -> dict[str, Any]:
        """Return the back-calculated standards and the detection limits."""
        return {
            "standards": [
                {
                    "x": to_float(standard.x),
                    "y": to_float(standard.y),
                    "found": to_float(standard.estimated_x),
                    "percent_error": to_float(standard.percent_error),
                }
                for standard in compute_back_calculated_standards(self._fit)
            ],
            "limits": {
                key: {"value": to_float(value), "method": describe_limit_method(self._fit, key)}
                for key, value in compute_detection_limits(self._fit).items()
            },
        }

    def compare(self) -> list[dict[str, Any]]:
        """Return the residual standard deviation and AICc of each least squares model."""
        document = self._series_analysis.document
        return [
            {
                "model": score.model,
                "residual_sd": to_float(score.residual_sd),
                "aicc": score.aicc,
                "note": format_diagnostics(score.diagnostics) or None,
            }
            for score in run_task(
                compare_models(
                    self._series_analysis.points, document.fit_options, document.fit_settings.model
                )
            )
        ]

    def steps(self, form: str = "sums", latex: bool = False) -> str:
        """Return the derivation of the fit, as text or as LaTeX."""
        return format_derivation(self._series_analysis, form, latex)

    def svg(self, **options: Any) -> str:
        """Return the figure as SVG. Takes any option of `fit`."""
        return run_task(export_svg(self._reanalyse(options) if options else self.analysis))

    def to_dict(self) -> dict[str, Any]:
        """Return the fit with the keys of the command's JSON."""
        fit, document = self._fit, self._series_analysis.document
        anova_rows = [*inference.compute_anova(fit), *run_task(inference.compute_lack_of_fit(fit))]
        result = {
            "n": self.n,
            "model": document.fit_settings.model,
            "method": format_method_name(fit),
            "equation": self.equation,
            "parameters": self.parameters,
            "r": self.r,
            "r_squared": self.r_squared,
            "adjusted_r_squared": to_float(compute_adjusted_r_squared(fit)),
            "residual_sd": self.residual_sd,
            "sse": self.sse,
            "quoted": self.quoted,
            "fitted": describe_fit(self._series_analysis),
            "caveats": self.caveats,
            "df": fit.df,
            "level": float(fit.options.level),
            "errors_from": "stated" if fit.trusts_uncertainties else "scatter",
            "anova": {
                row.source.value: {
                    "df": row.df,
                    "sum_of_squares": to_float(row.sum_of_squares),
                    "mean_square": to_float(row.mean_square),
                    "f": to_float(row.f),
                    "p": to_float(row.p),
                }
                for row in anova_rows
            },
        }
        result |= {key: to_float(value) for key, value in compute_measures(fit).items()}
        if "reduced_chi_squared" in result:
            result["mswd"] = result["reduced_chi_squared"]
        if fit.slope_intercept:
            result["x_intercept"] = self.x_intercept
        if self.analysis.named_series:
            fits = zip(self.analysis.named_series, self.groups.items(), strict=True)
            result["series"] = _get_series_name(self._series_analysis)
            result["groups"] = {
                name: series_result.to_dict() if series_result else {"error": series.error_message}
                for series, (name, series_result) in fits
            }
            result |= self.differences
        if extremes := self.extremes:
            result["extremes"] = extremes
        if self.derived:
            result["derived"] = self.derived
        if fit.x0 is not None:
            result["x0"] = to_float(fit.x0)
        if document.time_axis_description:
            result["x_meaning"] = document.time_axis_description
        return result
