"""A formula analyzed and compiled for the solver."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from leastline.formula.compiler import CompiledExpressions
from leastline.formula.derivative import compute_derivative
from leastline.formula.expression import SUM_KINDS, Expression, find_symbol_names, is_literal, make_call
from leastline.formula.linearity import find_linear_parameters, split_linear_terms

from .parameter_roles import RoleKind, classify_parameters

_UNBOUNDED = (-math.inf, math.inf)
_MAX_STEP_RATIO = 10.0  # for a parameter that must stay positive


def _build_magnitude_bound(node: Expression) -> Expression | None:
    """Return `node` with its terms added in absolute value, or None if no rounded terms can cancel."""
    if node.kind == "negate":
        return _build_magnitude_bound(node.children[0])
    if node.kind not in (*SUM_KINDS, "multiply", "divide"):
        return None
    u, v = node.children
    u_bound, v_bound = _build_magnitude_bound(u), None if node.kind == "divide" else _build_magnitude_bound(v)
    left, right = u_bound or make_call("abs", u), v_bound or make_call("abs", v)
    if node.kind in SUM_KINDS:
        return left + right if u.children or v.children else None
    return Expression(node.kind, left, right) if u_bound or v_bound else None


class Term(NamedTuple):
    """The basis functions that depend on one set of nonlinear parameters, such as one peak of a spectrum."""

    nonlinear_indexes: tuple[int, ...]
    linear_indexes: list[int]
    evaluate_basis: CompiledExpressions  # one column for each of `linear_indexes`


class Problem:
    """Parameters are identified by their index in `names`. Those in `positive_names` never reach 0."""

    def __init__(
        self,
        expression: Expression,
        names: Sequence[str],
        bounds: Mapping[str, tuple[float, float]],
        positive_names: Collection[str] = (),
    ) -> None:
        self.names = names
        linear_names = find_linear_parameters(expression, names)
        self.linear_indexes = [i for i, name in enumerate(names) if name in linear_names]
        self.nonlinear_indexes = [i for i, name in enumerate(names) if name not in linear_names]
        self.bounds = [bounds.get(name, _UNBOUNDED) for name in names]
        self.is_bounded = bool(bounds)
        self.positive_indexes = {
            i for i in self.nonlinear_indexes if names[i] in positive_names and self.bounds[i][0] < 0
        }
        self.roles = classify_parameters(expression, names, [names[i] for i in self.nonlinear_indexes])
        self.role_kinds = {role.parameter_index: role.kind for role in self.roles}
        self.is_periodic = RoleKind.FREQUENCY in self.role_kinds.values()
        self._log_step_indexes = {role.parameter_index for role in self.roles if role.has_log_steps}

        derivatives = [compute_derivative(expression, name) for name in names]
        self.evaluate_nonlinear_jacobian = CompiledExpressions(
            [derivatives[i] for i in self.nonlinear_indexes], names
        )
        self.evaluate_jacobian_and_curve = CompiledExpressions([*derivatives, expression], names)

        basis, offset = split_linear_terms(expression, linear_names)
        basis_by_index = dict(zip(self.linear_indexes, basis, strict=True))
        self.evaluate_offset = None if is_literal(offset, 0) else CompiledExpressions([offset], names)
        magnitudes = {
            i: bound for i, function in basis_by_index.items() if (bound := _build_magnitude_bound(function))
        }
        self.cancelling_indexes = list(magnitudes)
        self._evaluate_magnitudes = CompiledExpressions(list(magnitudes.values()), names)

        term_indexes: dict[tuple[int, ...], list[int]] = {}
        for i, function in basis_by_index.items():
            term_indexes.setdefault(self._find_nonlinear_indexes(function), []).append(i)
        self.terms = [
            Term(nonlinear, linear, CompiledExpressions([basis_by_index[i] for i in linear], names))
            for nonlinear, linear in term_indexes.items()
        ]
        # The nonlinear parameters of each term and of the offset.
        self.parameter_groups = list(
            filter(None, dict.fromkeys((*term_indexes, self._find_nonlinear_indexes(offset))))
        )

    def _find_nonlinear_indexes(self, expression: Expression) -> tuple[int, ...]:
        return tuple(i for i in self.role_kinds if self.names[i] in find_symbol_names(expression))

    def measure_cancellation(self, xs: Sequence[float], values: Sequence[float]) -> float:
        """Return the largest magnitude that cancels within a basis function, as a does in a(1 − e^(−kx))."""
        columns = zip(self.cancelling_indexes, self._evaluate_magnitudes(xs, values), strict=True)
        return max(abs(values[i]) * max(magnitudes) for i, magnitudes in columns)

    def clamp(self, index: int, value: float) -> float:
        low, high = self.bounds[index]
        return min(high, max(low, value))

    def is_feasible(self, index: int, value: float) -> bool:
        return self.clamp(index, value) == value and (value > 0 or index not in self.positive_indexes)

    def apply_step(self, index: int, value: float, step: float) -> float:
        """Return the feasible value of parameter `index` after a `step` from `value`."""
        if index in self._log_step_indexes and value:
            return self.clamp(index, value * math.exp(min(step / value, 200)))
        if index in self.positive_indexes:
            return self.clamp(index, min(max(value + step, value / _MAX_STEP_RATIO), value * _MAX_STEP_RATIO))
        return self.clamp(index, value + step) if self.is_bounded else value + step
