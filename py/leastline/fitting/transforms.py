"""Transforms of coordinates, and the propagation of their uncertainties."""

from collections.abc import Mapping

from leastline.core.tasks import Task
from leastline.formula.derivative import compute_derivative
from leastline.formula.expression import Expression, find_symbol_names, make_call, make_integer, make_symbol
from leastline.table.decimal_array import mark_missing
from leastline.table.numeric_array import NumericArray

from .array_evaluator import evaluate_arrays
from .points import PointBlock, Points

_UNCERTAINTY = make_symbol("±")


def _mask_invalid_errors(errors: NumericArray, sources: list[NumericArray]) -> NumericArray:
    """Return `errors` with 0 wherever it is missing, or one of `sources` is missing or negative.

    An uncertainty of 0 draws no error bar, and is reported if it is used as a weight.
    """
    invalid_indices = set(errors.missing_cells)
    for source in sources:
        negative_indices = (i for i, value in enumerate(source.mantissas) if value < 0)
        invalid_indices.update(source.missing_cells, negative_indices)
    return mark_missing(errors, dict.fromkeys(invalid_indices, ""))


def propagate_errors(
    expression: Expression, columns: Mapping[str, NumericArray], errors: Mapping[str, NumericArray]
) -> NumericArray | None:
    """Return the first-order uncertainty of `expression`, for independent `errors` of its `columns`.

    Return None if no symbol of `expression` has an uncertainty.
    """
    names = sorted(find_symbol_names(expression) & errors.keys())
    if not names:
        return None
    terms = [compute_derivative(expression, name) * make_symbol(f"± {name}") for name in names]
    squares = [term**2 for term in terms]
    norm = make_call("sqrt", sum(squares[1:], squares[0])) if len(terms) > 1 else make_call("abs", terms[0])
    propagated = evaluate_arrays(norm, {**columns, **{f"± {name}": errors[name] for name in names}})
    return _mask_invalid_errors(propagated, [errors[name] for name in names])


def convert_weights_to_sigmas(weights: NumericArray) -> NumericArray:
    sigma = make_integer(1) / make_call("sqrt", _UNCERTAINTY)
    return _mask_invalid_errors(evaluate_arrays(sigma, {_UNCERTAINTY.text: weights}), [])


def convert_sigmas_to_weights(sigmas: NumericArray) -> NumericArray:
    weight = make_integer(1) / _UNCERTAINTY**2
    return _mask_invalid_errors(evaluate_arrays(weight, {_UNCERTAINTY.text: sigmas}), [])


def transform_block_to_log(block: PointBlock, axis: str) -> PointBlock:
    """Return `block` with `axis` replaced by its natural logarithm, and the weights unchanged."""
    logarithm = make_call("ln", make_symbol(axis))
    return block.derive(
        f"ln {axis}", lambda: {axis: evaluate_arrays(logarithm, {axis: getattr(block, axis)})}
    )


def transform_points_to_log(points: Points, axis: str, model_name: str) -> Task[Points]:
    """Return `points` with `axis` replaced by its natural logarithm. Reject values that are not positive."""
    points = yield from points.map_blocks(lambda block: transform_block_to_log(block, axis))
    yield from points.require_values(axis, f"{model_name} needs {axis} > 0, which fails")
    return points
