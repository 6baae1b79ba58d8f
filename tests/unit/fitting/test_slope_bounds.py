"""The slope bounds, with SciPy's linear programming as the oracle."""

import random

import pytest
from scipy.optimize import linprog

import leastline


def solve_with_linprog(boxes):
    """Return the feasible lines of minimum and maximum slope. Each sign of slope is a separate program."""
    solutions = []
    for sign, bounds in ((1, (0, None)), (-1, (None, 0))):
        rows = [[-(x + sign * dx), -1] for x, _, dx, _ in boxes] + [
            [x - sign * dx, 1] for x, _, dx, _ in boxes
        ]
        limits = [dy - y for _, y, _, dy in boxes] + [y + dy for _, y, _, dy in boxes]
        results = [
            linprog([direction, 0], rows, limits, bounds=[bounds, (None, None)]) for direction in (1, -1)
        ]
        solutions += [tuple(result.x) for result in results if result.status == 0]
    return (min(solutions), max(solutions)) if solutions else None


def fit_extremes(boxes, **options):
    xs, ys, dxs, dys = zip(*boxes, strict=True)
    return leastline.fit(xs, ys, sx=dxs, sy=dys, extremes=True, bars_only=True, **options).extremes


@pytest.mark.parametrize("seed", range(60))
def test_slope_bounds_match_linear_programming(seed):
    rng = random.Random(seed)
    slope, x_error = rng.choice([-3, -0.02, 0.02, 2]), rng.choice([0, 0.2])
    boxes = [
        (x, round(slope * x + rng.gauss(5, 0.3), 3), x_error, round(rng.uniform(0.3, 0.8), 2))
        for x in rng.sample(range(-4, 12), rng.randint(3, 9))
    ]
    extremes, expected = fit_extremes(boxes), solve_with_linprog(boxes)
    if expected:
        lines = sorted(
            (extremes[name]["slope"], extremes[name]["intercept"]) for name in ("steepest", "shallowest")
        )
        assert [*lines[0], *lines[1]] == pytest.approx([*expected[0], *expected[1]], abs=1e-7)
        assert abs(extremes["steepest"]["slope"]) >= abs(extremes["shallowest"]["slope"])
    else:
        blocking = {point["index"] for point in extremes["blocking"]}
        assert extremes["steepest"] is None
        assert blocking
        assert solve_with_linprog([box for i, box in enumerate(boxes) if i not in blocking])


def test_infeasible_bounds_report_conflicting_point_and_endpoint_lines():
    extremes = fit_extremes(
        [(1, 1, 0, 0.1), (2, 2, 0, 0.1), (3, 3.9, 0, 0.1), (4, 4, 0, 0.1), (5, 5, 0, 0.1)]
    )
    assert [point["index"] for point in extremes["blocking"]] == [2]
    assert "without (3, 3.9)" in extremes["note"]
    assert extremes["through_ends"]["steepest"] == {"slope": 1.05, "intercept": -0.15}


def test_origin_model_constrains_bounds_to_origin():
    extremes = fit_extremes([(1, 2, 0, 0.5), (2, 4, 0, 0.5)], model="origin")
    assert (extremes["steepest"], extremes["shallowest"]["slope"]) == ({"slope": 2.25, "intercept": 0}, 1.75)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({}, "need error bars"), ({"sx": 5, "sy": 1}, "vertical"), ({"sy": 1, "model": "poly2"}, "straight")],
)
def test_undefined_bounds_report_the_cause(options, cause):
    assert cause in leastline.fit([1, 2, 3, 4], [2, 3, 5, 6], extremes=True, **options).extremes["note"]


def test_derived_quantity_uncertainty_is_half_its_range():
    result = leastline.fit([0, 1], [0, 2], sy=0.25, extremes=True, derive="k = 15/slope")
    assert result.quoted[-2:] == ["slope by error bars = 2.00 ± 0.50", "k by error bars = 7.5 ± 2.0"]


def test_derived_quantity_with_pole_between_bounds_has_no_uncertainty():
    result = leastline.fit([1, 2, 3, 4], [1, 2.1, 2.9, 4], sy=0.5, extremes=True, derive="V = 1/intercept")
    assert result.quoted[-1].startswith("V by error bars = none")


def test_point_without_error_bar_is_reported():
    data = leastline.read("x,y,sy\n1,1,0.5\n2,2.1,\n3,2.9,0.5\n4,4,0.5\n")
    assert "missing at the point (2, 2.1)" in data.fit(extremes=True).extremes["note"]


def test_replicates_at_an_endpoint_merge_into_one_box():
    boxes = [(x, y, 0, 0.1) for x, y in ((1, 1), (1, 1.5), (2, 2.1), (4, 4), (4, 4.4))]
    assert fit_extremes(boxes)["through_ends"]["steepest"]["slope"] == 1.2
