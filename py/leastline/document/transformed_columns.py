"""Evaluation of the axis formulas, with error propagation, over a block's columns."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from leastline.fitting.array_evaluator import evaluate_arrays
from leastline.fitting.transforms import (
    convert_sigmas_to_weights,
    convert_weights_to_sigmas,
    propagate_errors,
)
from leastline.formula.expression import Expression
from leastline.table.numeric_array import NumericArray

from .document import ERROR_ROLES, Document
from .error_units import ErrorScale, infer_error_scale


class ColumnTransform(NamedTuple):
    expressions: Mapping[str, Expression]  # by axis
    operands: tuple[int, ...]  # the columns that the expressions use besides x and y
    operand_errors: Mapping[int, tuple[int, ErrorScale]]  # operand → its error column and that column's scale
    error_kinds: Mapping[str, str]  # by axis, for absolute errors only: relative weights are not propagated

    @classmethod
    def from_document(cls, document: Document) -> ColumnTransform:
        columns, operands = document.table.columns, document.operand_columns
        operand_errors = {
            operand: (error_column, infer_error_scale(columns[error_column], columns[operand]))
            for operand, error_column in operands.items()
            if error_column is not None
        }
        error_kinds = {
            axis: document.get_error_kind(role)
            for axis, role in ERROR_ROLES.items()
            if document.has_absolute_errors(role)
        }
        expressions = {axis: formula.expression for axis, formula in document.formulas.items()}
        return cls(expressions, tuple(operands), operand_errors, error_kinds)

    def apply(
        self, measured: Mapping[str, NumericArray], get_column: Callable[[int], NumericArray]
    ) -> dict[str, Any]:
        """Return the keyword arguments of the transformed `PointBlock`.

        `measured` has the untransformed columns by role, and `get_column` returns any other by its index.
        """
        raw = {"x": measured["x"], "y": measured["y"]} | {str(i): get_column(i) for i in self.operands}
        errors = {
            str(operand): scale.apply(get_column(error_column), raw[str(operand)])
            for operand, (error_column, scale) in self.operand_errors.items()
        }
        for axis, kind in self.error_kinds.items():
            if values := measured.get(ERROR_ROLES[axis]):
                errors[axis] = values if kind == "sigma" else convert_weights_to_sigmas(values)
        arguments: dict[str, Any] = {**measured, "raw": raw}
        for axis, expression in self.expressions.items():
            arguments[axis] = evaluate_arrays(expression, raw)
            if axis in self.error_kinds:
                sigmas, is_sigma = (
                    propagate_errors(expression, raw, errors),
                    self.error_kinds[axis] == "sigma",
                )
                arguments[ERROR_ROLES[axis]] = (
                    sigmas if is_sigma else sigmas and convert_sigmas_to_weights(sigmas)
                )
        return arguments
