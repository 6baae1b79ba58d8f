"""Problems on which Levenberg–Marquardt converges slowly without corrector steps or extrapolation."""

import math

import pytest

from leastline.core.tasks import run_to_completion
from leastline.fitting.nonlinear.levenberg_marquardt import minimize_sse
from leastline.fitting.nonlinear.objectives import ProjectedObjective
from leastline.fitting.nonlinear.problem import Problem
from leastline.fitting.nonlinear.samples import Sample
from leastline.formula.curve import parse_curve


def make_objective(formula, xs, ys):
    return ProjectedObjective(Problem(*parse_curve(formula), {}), Sample(xs, ys))


def test_curved_valley_converges_within_20_trials():
    xs = [7 + k / 4 for k in range(20)]
    objective = make_objective("a*(b + x)^(-1/c)", xs, [1000 / (40 + x) for x in xs])
    minimum = run_to_completion(minimize_sse(objective, objective.evaluate_now([1, 3, 4]), 1e-10, 20))
    assert minimum.values == pytest.approx([1000, 40, 1], rel=1e-4)


def test_large_residuals_converge_within_14_trials():
    # Without extrapolation, each step only halves the error.
    objective = make_objective("exp(b*x)", [1, 2, 3], [2, 4, -1])
    (b,) = run_to_completion(minimize_sse(objective, objective.evaluate_now([1]), 0, 14)).values
    gradient = sum(
        (y - math.exp(b * x)) * x * math.exp(b * x)
        for x, y in zip(objective.sample.xs, objective.sample.ys, strict=True)
    )
    assert gradient == pytest.approx(0, abs=1e-9)
