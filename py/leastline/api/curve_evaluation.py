"""Evaluation of a fit as a function. x and y are both as measured, or both as plotted."""

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Rational
from typing import Any

from leastline.core.errors import LeastlineError
from leastline.document.inverse_transform import AxisTransform
from leastline.document.predictor import Predictor
from leastline.fitting.models.fit_result import Fit
from leastline.reader.parsers.cells import classify_cell
from leastline.table.decimal_array import BLOCK_ROWS
from leastline.views.diagnostics import format_diagnostics

from .containers import is_library_instance, is_scalar, wrap_like
from .exact_values import MISSING_VALUE_TEXTS, to_fraction
from .input_column import InputColumn, to_axis_units


def _to_floats(input_column: InputColumn) -> list[float]:
    if (
        not isinstance(input_column.cells, list)
        and input_column.cells.dtype == float
        and not hasattr(input_column.cells, "mask")
    ):
        return list(input_column.cells.tolist())
    return [
        math.nan if i in block.missing_cells else x
        for block in input_column.blocks
        for i, x in enumerate(block.floats)
    ]


def _convert_x_values(x_input: Any, predictor: Predictor, plotted: bool) -> list[float]:
    """Return `x_input` as floats in the units of x, with NaN for missing values."""
    document = predictor.document
    if is_library_instance(x_input, "numpy", "ndarray"):
        x_input = x_input.reshape(-1)
    input_column = InputColumn.from_values([x_input] if is_scalar(x_input) else x_input, "x")
    if input_column.kind == "text" and all(
        isinstance(cell, str) and classify_cell(cell) != "number" for cell in input_column.cells
    ):
        text_predictor = Predictor(
            predictor.fit, document.replace_settings(typed_as="plotted" if plotted else "measured")
        )
        return [float(text_predictor.parse_x(text)) for text in input_column.cells]
    for block_index, block in enumerate(input_column.blocks if isinstance(input_column.cells, list) else ()):
        for row_index, text in block.missing_cells.items():
            if text not in MISSING_VALUE_TEXTS | {"inf", "-inf"}:
                raise LeastlineError(
                    input_column.format_cell_error(block_index * BLOCK_ROWS + row_index, text)
                )
    if input_column.column.is_time:
        xs = to_axis_units(input_column, document if plotted else predictor.untransformed_document)
        return [math.nan if x is None else float(x) for x in xs]
    if input_column.kind != "empty" and document.table.x_column.is_time and not plotted:
        raise LeastlineError(
            f"x is a {document.table.x_column.kind}: pass those, or else plotted=True with "
            f"{document.x_quantity.name if document.fit_settings.x_as else document.time_axis_description}."
        )
    return _to_floats(input_column)


def _predict_or_nan(fit: Fit, xs: Sequence[float]) -> Sequence[float]:
    """Return the fit's y at each of `xs`, with NaN where the evaluation fails."""
    try:
        return fit.predict_y(xs)
    except OverflowError, ValueError:
        return [_predict_or_nan(fit, [x])[0] for x in xs] if len(xs) > 1 else [math.nan]


def _evaluate_points(fit: Fit, xs: Sequence[float]) -> list[float]:
    domain_start = fit.domain_start
    xs_in_domain = [x for x in xs if domain_start < x < math.inf]
    ys = iter(_predict_or_nan(fit, xs_in_domain) if xs_in_domain else ())
    return [next(ys) if domain_start < x < math.inf else math.nan for x in xs]


def _apply_transform(axis: AxisTransform, x: float) -> float:
    try:
        return float(axis.apply(Fraction(repr(x)))) if math.isfinite(x) else math.nan
    except LeastlineError, OverflowError:
        return math.nan


def _invert_transform(axis: AxisTransform, y: float) -> float:
    solutions, diagnostics = axis.invert(Fraction(y), ()) if math.isfinite(y) else ([], ())
    if len(solutions) > 1:
        raise LeastlineError(
            f"{format_diagnostics(diagnostics)} Pass plotted=True for {axis.formula.name} itself."
        )
    return float(solutions[0].value) if solutions else math.nan


def evaluate_curve(x_input: Any, predictor: Predictor, plotted: bool) -> Any:
    """Return y at each value of `x_input`, in the same type of container."""
    axes = {} if plotted else predictor.axes
    for axis in axes.values():
        if not axis.is_univariate:
            raise LeastlineError(
                f"{axis.formula.name} depends on more than {axis.name}: pass plotted=True, "
                "to give x and get y as they are plotted."
            )
    xs = _convert_x_values(x_input, predictor, plotted)
    xs = [_apply_transform(axes["x"], x) for x in xs] if "x" in axes else xs
    ys = _evaluate_points(predictor.fit, xs)
    if is_scalar(x_input) and predictor.fit.is_exact and predictor.fit.fits_y and math.isfinite(ys[0]):
        # A float would round a large integer, such as a count of nanoseconds.
        is_exact = isinstance(x_input, Rational | Decimal) and "x" not in axes
        x = to_fraction(x_input if is_exact else xs[0], "x")
        ys = [float(predictor.fit.predict_fraction(x))]
    return wrap_like(x_input, [_invert_transform(axes["y"], y) for y in ys] if "y" in axes else ys)
