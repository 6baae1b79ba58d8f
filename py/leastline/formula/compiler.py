"""Compile expressions to a Python function over columns of floats.

The generated code contains only generated names and float reprs, never text that the user typed.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

from leastline.core.rational import to_float

from .expression import Expression
from .operations import FUNCTIONS, OPERATIONS

_MAX_NESTING = 25  # parentheses in one line of generated code

# An operation and the indexes of its operands. A variable's name or a constant has no operands.
type _Instruction = tuple[str | float, tuple[int, ...]]
type _ColumnFunction = Callable[[Sequence[float], Sequence[float]], list[Sequence[float]]]


def _divide_ieee(numerator: float, denominator: float) -> float:
    return numerator / denominator if denominator else numerator * math.copysign(math.inf, denominator)


def _compute_power_ieee(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except OverflowError, ValueError:
        if base < 0 and exponent % 1:
            return math.nan
        return -math.inf if base < 0 and exponent % 2 else math.inf


def _call_ieee(function: Callable[[float], float], argument: float) -> float:
    try:
        return function(argument)
    except OverflowError:
        return math.copysign(math.inf, argument) if function is math.sinh else math.inf
    except ValueError:
        return math.nan if argument else -math.inf


# The fast functions raise on overflow and domain errors, where the IEEE ones return infinity or NaN.
_FAST_FUNCTIONS = {
    name: operation.evaluate_floats for name, operation in OPERATIONS.items() if not operation.python_template
}
_IEEE_FUNCTIONS = {"power": _compute_power_ieee, "divide": _divide_ieee} | {
    name: partial(_call_ieee, function.evaluate_floats) for name, function in FUNCTIONS.items()
}


class CompiledExpressions:
    """A callable that takes xs and the values of `parameter_names`, and returns a column per expression.

    It never raises: an undefined result is infinity or NaN, as in IEEE arithmetic.
    """

    def __init__(self, expressions: Sequence[Expression], parameter_names: Sequence[str]) -> None:
        self._variables = {name: f"p[{i}]" for i, name in enumerate(parameter_names)} | {"x": "x"}
        self._instructions: list[_Instruction] = []
        self._instruction_indexes: dict[_Instruction, int] = {}
        visited: dict[Expression, int] = {}
        self._outputs = [self._visit_node(expression, visited) for expression in expressions]
        self._fast_function = self._generate_function(_FAST_FUNCTIONS)

    @cached_property
    def _ieee_function(self) -> _ColumnFunction:
        return self._generate_function(_IEEE_FUNCTIONS)

    def __call__(self, xs: Sequence[float], values: Sequence[float]) -> list[Sequence[float]]:
        try:
            return self._fast_function(xs, values)
        except ArithmeticError, ValueError:
            return self._ieee_function(xs, values)

    def _emit(self, operation: str | float, *operands: int) -> int:
        """Return the instruction's index. An equal one is reused (common subexpression elimination)."""
        instruction = (operation, operands)
        if instruction not in self._instruction_indexes:
            self._instruction_indexes[instruction] = len(self._instructions)
            self._instructions.append(instruction)
        return self._instruction_indexes[instruction]

    def _visit_node(self, node: Expression, visited: dict[Expression, int]) -> int:
        if node not in visited:
            operands = list(map(partial(self._visit_node, visited=visited), node.children))
            visited[node] = self._emit_optimized(node, operands)
        return visited[node]

    def _emit_optimized(self, node: Expression, operands: list[int]) -> int:
        kind = node.kind
        if kind == "symbol":
            return self._emit(self._variables[node.text])
        if not operands:
            value = to_float(node.value) if kind == "number" else OPERATIONS[kind].evaluate_floats()
            return self._emit(math.inf if value is None else value)
        (left, _), (right, _) = self._instructions[operands[0]], self._instructions[operands[-1]]
        if kind == "group" or (kind in ("multiply", "divide", "power") and right == 1):
            return operands[0]
        if kind == "multiply" and left == 1:
            return operands[1]
        if kind == "subtract" and isinstance(left, float) and right == 1:
            return self._emit(left - 1)
        if kind == "power" and right == 2:
            return self._emit("multiply", operands[0], operands[0])
        if kind == "power" and left == math.e:
            return self._emit("exp", operands[1])
        return self._emit(node.operation, *operands)

    def _generate_function(self, functions: dict[str, Any]) -> _ColumnFunction:
        """Return the function, with scalars hoisted out of its loops and each reused column stored."""
        use_counts = Counter(operand for _, operands in self._instructions for operand in operands)
        lines: list[str] = []
        codes: list[str] = []
        inputs: list[set[str]] = []  # the columns that each instruction's code reads
        for i, (operation, operands) in enumerate(self._instructions):
            arguments = [codes[operand] for operand in operands]
            columns = {"x"} if operation == "x" else set().union(*(inputs[operand] for operand in operands))
            if not operands:
                code = str(operation)
            elif operation in functions:
                code = f"{operation}({', '.join(arguments)})"
            else:
                code = OPERATIONS[str(operation)].python_template.format(*arguments)
            if not columns:
                lines.append(f"v{i} = {code}")
                code = f"v{i}"
            elif operands and (use_counts[i] > 1 or i in self._outputs or code.count("(") > _MAX_NESTING):
                names = sorted(columns)
                iterable = f"zip({'s, '.join(names)}s)" if len(names) > 1 else f"{names[0]}s"
                lines.append(f"v{i}s = [{code} for {', '.join(names)} in {iterable}]")
                code, columns = f"v{i}", {f"v{i}"}
            codes.append(code)
            inputs.append(columns)
        results = (f"{codes[i]}s" if inputs[i] else f"[{codes[i]}] * len(xs)" for i in self._outputs)
        namespace: dict[str, Any] = functions | {"inf": math.inf}
        exec("\n ".join(["def evaluate(xs, p):", *lines, f"return [{', '.join(results)}]"]), namespace)
        function: _ColumnFunction = namespace["evaluate"]
        return function
