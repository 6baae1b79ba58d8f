"""Axis formulas, fit ranges and error bars."""

import numpy as np
import pytest

from leastline.views.figure.theme import LIGHT_PALETTE
from tests.documents import format_table

CURVE = format_table(
    ["t (s)", *range(0, 200, 5)], ["A", *(f"{1 - np.exp(-t / 80):.3f}" for t in range(0, 200, 5))]
)


def compute_expected_fit(low, high):
    xs = np.array([t for t in range(0, 200, 5) if low <= t <= high])
    return pytest.approx((len(xs), *np.polyfit(xs, np.round(1 - np.exp(-xs / 80), 3), 1)))


def get_range_limits(user):
    return [float(user.wait_until_idle().page.input_value(f"#place-{name}")) for name in ("from_", "to")]


def test_derived_quantity_uses_transformed_axis(device):
    user = device()().paste("L (m)\tT (s)\n0.2\t0.91\n0.5\t1.43\n0.8\t1.81\n1.2\t2.21\n")
    user.press("#y-axis").fill_field("#axis-formula", "y^")
    assert user.page.is_visible("#axis-error mark")
    user.press("#axis-choices >> text=y²").fill_field("#axis-uncertainty", "0.03").press_keys("Escape").press(
        "#extremes"
    )
    slope, intercept = np.polyfit([0.2, 0.5, 0.8, 1.2], np.array([0.91, 1.43, 1.81, 2.21]) ** 2, 1)
    assert user.line == pytest.approx((4, slope, intercept))
    assert user.page.locator("#table .derived").all_text_contents()[:2] == ["T² / s²", "0.8281"]
    user.press("#tab-stats").fill_field("#derive", "g (m/s²) = 4*pi^2/slope")
    result = user.get_text("#result")
    assert f"g = ({4 * np.pi**2 / slope:.3f}" in result and "slope by error bars" in result
    user.press("#tab-options").press("#residual-plot")
    assert {"T² / s²", "Residual"} <= set(user.download("SVG").decode().replace(">", "<").split("<"))
    assert device()(user.get_link()).get_text("#result") == result


def test_fit_range_supports_drag_typing_and_undo(user):
    user.paste(CURVE).page.keyboard.down("Shift")
    user.drag(user.get_canvas_position(0.2, 0.5), user.get_canvas_position(0.5, 0.5)).page.keyboard.up(
        "Shift"
    )
    assert user.line == compute_expected_fit(*get_range_limits(user))
    assert 5 < user.line.point_count < 20 and user.find_pixels(LIGHT_PALETTE["faint"])
    assert user.press("#undo").line.point_count == 40
    user.press("#x-axis").press("#begin-range").press_keys("Tab", "0", "Tab", "6", "0", "Enter")
    assert user.line == compute_expected_fit(0, 60)
    assert "Only t from 0 to 60 s" in user.get_text("#conditions")


def test_touch_drag_moves_range_limit(phone):
    phone.paste(CURVE).press("#x-axis").press("#begin-range")
    top = phone.get_canvas_position(0, 0)[1]
    x, y = max(pixel for pixel in phone.find_pixels(LIGHT_PALETTE["point"]) if pixel[1] < top + 16)
    phone.swipe(((x, y + 8), (x - 120, y + 8)))
    assert get_range_limits(phone)[1] < 140
    assert phone.line == compute_expected_fit(*get_range_limits(phone))
