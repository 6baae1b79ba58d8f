"""The fit of a range of x equals the fit of the points in it, after any sequence of changes."""

import random
from fractions import Fraction

import numpy as np
import pytest

import leastline
from page.state import axis_actions, row_actions, settings_actions
from page.state.quick_fixes import apply_quick_fix
from tests.documents import format_table
from tests.page import Page


@pytest.mark.parametrize("model", ["line", "poly2"])
def test_dragged_range_matches_numpy_and_is_one_undo_step(model):
    rng = random.Random(1)
    xs = [round(rng.uniform(0, 100), 1) for _ in range(5000)]
    ys = [round(x * x / 50 + rng.gauss(0, 3), 2) for x in xs]
    page, gesture = Page().paste(format_table(xs, ys)), object()
    settings_actions.set_option(page, "model", model)
    for _ in range(12):
        low, high = sorted(rng.sample(range(100), 2))
        axis_actions.set_range(page, (Fraction(low), Fraction(high)), gesture)
        points_in_range = [(x, y) for x, y in zip(xs, ys, strict=True) if low <= x <= high]
        assert page.fit.points.y_bounds == tuple(
            Fraction(str(select(y for _, y in points_in_range))) for select in (min, max)
        )
        expected = np.polyfit(*zip(*points_in_range, strict=True), len(page.fit.parameters) - 1)[::-1]
        assert list(map(float, page.fit.coefficients)) == pytest.approx(expected, rel=1e-6)
        assert [(float(x), float(y)) for x, y in page.points] == points_in_range
    page.undo()
    assert (page.fit.n, page.document.fit_settings.model) == (5000, model)


def test_range_includes_limits_on_transformed_axis():
    xs = [1, 2, 4, 5, 10, 20]
    assert leastline.fit(xs, xs, x_as="1/x", from_=0.1, to=0.2).n == 2
    assert leastline.fit(xs, xs, x_as="log10(x)", **{"from": 0, "to": 1}).n == 5


def test_undefined_transform_outside_range_is_ignored():
    assert leastline.fit([1, 2, 3, 4], [8, 4, 2, -0.1], y_as="ln(y)", to=3).slope == pytest.approx(-np.log(2))


def test_date_range_survives_change_of_origin_and_unit():
    page = Page().paste("Day,v\n" + "".join(f"2026-03-{day:02},{day * day}\n" for day in range(1, 10)))
    axis_actions.set_axis_limit(page, "from_", "2026-03-04")
    axis_actions.set_axis_limit(page, "to", "2026-03-06")
    row_actions.remove_row(page, page.table.get_row(0))
    settings_actions.set_option(page, "time_unit", "hours")
    assert [y for _, y in page.points] == [16, 25, 36]


def test_new_x_transform_keeps_selected_points_if_contiguous():
    page = Page().paste(format_table(range(1, 9), [3, 1, 4, 1, 5, 9, 2, 6]))
    axis_actions.set_axis_limit(page, "to", "3")
    axis_actions.set_axis_formula(page, "x", "1/x")
    assert ([y for _, y in page.points], page.document.fit_range) == ([3, 1, 4], (Fraction(3, 10), None))
    axis_actions.set_axis_formula(page, "x", "(x - 4)^2")
    assert (page.fit.n, "no longer lie together" in page.notification.text) == (8, True)


def test_empty_range_is_reported_with_a_quick_fix():
    page = Page().paste(format_table([1, 2, 3], [2, 4, 7]))
    axis_actions.set_axis_limit(page, "from_", "50")
    assert "No point lies in the range" in page.fit_unavailable_reason
    axis_actions.set_axis_limit(page, "to", "20")
    assert "lower end" in page.notification.text
    apply_quick_fix(page)
    assert page.fit.n == 3
