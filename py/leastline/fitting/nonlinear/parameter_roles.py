"""Classify each nonlinear parameter by its position in a simplified expression."""

from collections.abc import Collection, Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from leastline.formula.compiler import CompiledExpressions
from leastline.formula.evaluator import evaluate_expression
from leastline.formula.expression import (
    LITERAL_1,
    LITERAL_2,
    SUM_KINDS,
    Expression,
    find_symbol_names,
    make_call,
)


class RoleKind(Enum):
    RATE = auto()  # scales x in a function's argument: k in exp(−kx)
    FREQUENCY = auto()  # a rate in a periodic function
    SHIFT = auto()  # is added to a function's argument: p in exp(kx + p)
    PHASE = auto()  # a shift in a periodic function
    ADDEND = auto()  # competes with the other terms of a sum: K in K + x
    EXPONENT = auto()  # b in x^b
    BASE = auto()  # b in b^x
    SCALE = auto()  # none of these, so only the magnitude of y constrains it


class Role(NamedTuple):
    """A parameter's role. Its monomial is the largest product that is proportional to a power of it."""

    parameter_index: int
    kind: RoleKind
    # Evaluates the monomial, the parameter's power in it, and the reference that sets its scale.
    evaluate_monomial: CompiledExpressions
    evaluate_angle: CompiledExpressions  # the argument of the periodic function, for a frequency or phase
    is_odd: bool  # the monomial changes sign with the parameter
    has_log_steps: bool  # it is the base or the amplitude of an exponential


class _Edge(NamedTuple):
    parent: Expression
    child_index: int

    @property
    def child(self) -> Expression:
        return self.parent.children[self.child_index]

    @property
    def is_within_sum(self) -> bool:
        """Whether the child's terms are terms of the parent. A subtracted sum is a single term."""
        is_subtracted_sum = (
            self.parent.kind == "subtract" and self.child_index and self.child.kind in SUM_KINDS
        )
        return self.parent.kind in SUM_KINDS and not is_subtracted_sum


type _Path = list[_Edge]  # from the root down


def _iter_paths(node: Expression, name: str) -> Iterator[_Path]:
    if node.kind == "symbol" and node.text == name:
        yield []
    for i, child in enumerate(node.children):
        for path in _iter_paths(child, name):
            yield [_Edge(node, i), *path]


def _get_end_node(root: Expression, path: _Path) -> Expression:
    return path[-1].child if path else root


def _contains_x(node: Expression) -> bool:
    return "x" in find_symbol_names(node)


def _get_child_power(edge: _Edge) -> Expression | None:
    """Return the power of the child to which the parent is proportional, or None."""
    node, child_index = edge
    if node.operation in ("multiply", "negate", "abs"):
        return LITERAL_1
    if node.kind == "divide":
        return -LITERAL_1 if child_index else LITERAL_1
    if node.kind == "power" and not child_index and not _contains_x(node.children[1]):
        return node.children[1]
    return LITERAL_1 / LITERAL_2 if node.operation == "sqrt" else None


def _strip_products(path: _Path) -> tuple[_Path, Expression]:
    """Return the path to the monomial that contains the end of `path`, and that end's power in it."""
    power = LITERAL_1
    while path and (factor := _get_child_power(path[-1])):
        path, power = path[:-1], power * factor
    return path, power


def _list_signed_terms(node: Expression) -> list[tuple[Expression, Expression]]:
    """Return each term of a sum as (node, node with its sign)."""
    if node.kind not in SUM_KINDS:
        return [(node, node)]
    left, right = node.children
    return _list_signed_terms(left) + (_list_signed_terms(right) if node.kind == "add" else [(right, -right)])


def find_exponentials(node: Expression) -> list[Expression]:
    """Return the powers and calls of exp that depend on x and have a symbol in their exponent."""
    nested = [exponential for child in node.children for exponential in find_exponentials(child)]
    is_exponential = node.operation == "exp" or (node.kind == "power" and find_symbol_names(node.children[1]))
    return [node, *nested] if is_exponential and _contains_x(node) else nested


def _measure_depth(path: _Path) -> int:
    """Return the number of functions and distinct sums on `path`."""
    continued_sums = sum(
        upper.is_within_sum and lower.parent.kind in SUM_KINDS for upper, lower in pairwise(path)
    )
    return sum(not _get_child_power(edge) for edge in path) - continued_sums


def _classify_monomial(
    root: Expression, path: _Path, known_names: Collection[str]
) -> tuple[RoleKind, Expression, Expression]:
    """Return the role of the monomial at the end of `path`, the monomial with its sign, and its reference."""
    unsigned = _get_end_node(root, path)
    while path and path[-1].is_within_sum:
        path = path[:-1]
    terms = _list_signed_terms(_get_end_node(root, path))
    monomial = next(signed for term, signed in terms if term is unsigned)
    known_terms = [
        signed
        for term, signed in terms
        if term is not unsigned and find_symbol_names(term) <= {"x", *known_names}
    ]
    known_sum = sum(known_terms[1:], known_terms[0]) if known_terms else None
    outer_path, power = _strip_products(path)
    outer, child_index = outer_path[-1] if outer_path else (LITERAL_1, 0)
    is_periodic = outer.operation in ("sin", "cos", "tan")
    is_exponent = outer.kind == "power" and child_index == 1
    is_argument = is_exponent or (outer.kind == "call" and not outer.text.startswith(("ln", "log")))
    if is_argument and _contains_x(monomial) and (known_sum is None or outer_path == path):
        return RoleKind.FREQUENCY if is_periodic else RoleKind.RATE, monomial, LITERAL_1
    if known_sum is not None:
        if is_argument and _contains_x(known_sum) and not _contains_x(monomial):
            return RoleKind.PHASE if is_periodic else RoleKind.SHIFT, monomial, known_sum
        return RoleKind.ADDEND, monomial, known_sum
    if is_exponent:
        return RoleKind.EXPONENT, monomial, make_call("ln", outer.children[0])
    if outer.kind == "power":
        return RoleKind.BASE, monomial, outer.children[1]
    return (
        (RoleKind.ADDEND, monomial, LITERAL_1) if outer.kind == "call" else (RoleKind.SCALE, monomial, power)
    )


def _is_odd_power(path: _Path, power: Expression) -> bool:
    if find_symbol_names(power) or any(edge.parent.operation == "abs" for edge in path):
        return False
    return evaluate_expression(power) % 2 == 1


def classify_parameters(
    expression: Expression, names: Sequence[str], nonlinear_names: Sequence[str]
) -> list[Role]:
    """Return the roles, innermost first, so that each parameter can be sampled given the earlier ones."""
    paths = {name: max(_iter_paths(expression, name), key=_measure_depth) for name in nonlinear_names}

    def rank_parameter(name: str) -> tuple[int, bool]:
        monomial_path, _ = _strip_products(paths[name])
        return -_measure_depth(paths[name]), not _contains_x(_get_end_node(expression, monomial_path))

    order, roles = sorted(nonlinear_names, key=rank_parameter), []
    for i, name in enumerate(order):
        path, power = _strip_products(paths[name])
        kind, monomial, reference = _classify_monomial(expression, path, order[:i])
        is_odd = _is_odd_power(paths[name][len(path) :], power)
        is_amplitude = (
            kind in (RoleKind.ADDEND, RoleKind.SCALE) and is_odd and bool(find_exponentials(monomial))
        )
        evaluate_monomial = evaluate_angle = CompiledExpressions([monomial, power, reference], names)
        if kind in (RoleKind.FREQUENCY, RoleKind.PHASE):
            angles = [
                edge.child for edge in path if edge.parent.kind == "call" and edge.parent.text != "sqrt"
            ]
            evaluate_angle = CompiledExpressions(angles[-1:], names)
        has_log_steps = is_amplitude or kind is RoleKind.BASE
        roles.append(Role(names.index(name), kind, evaluate_monomial, evaluate_angle, is_odd, has_log_steps))
    return roles
