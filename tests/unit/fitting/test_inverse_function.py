import math

import pytest

from leastline.fitting.array_evaluator import evaluate_floats
from leastline.fitting.inverse_function import InverseFunction
from leastline.formula.parser import parse_formula


@pytest.mark.parametrize(
    ("text", "y", "expected"),
    [
        ("1/(x - 2.5)", 1e6, [2.500001]),
        ("abs(x - 5)", 1e-6, [4.999999, 5.000001]),
        ("(x - 3)^2", 0, [3]),
        ("sqrt(x - 0.3)", 1e-4, [0.30000001]),
        ("ln(x)", -30, [math.exp(-30)]),
    ],
)
def test_solutions_are_found_beside_poles_extrema_and_domain_edges(text, y, expected):
    expression = parse_formula(text, ["x"])
    inverse = InverseFunction(lambda xs: evaluate_floats(expression, {"x": xs}), 1.0, 6.0)
    assert sorted(x for x, _ in inverse.find_solutions(y)) == pytest.approx(expected, rel=1e-12)
