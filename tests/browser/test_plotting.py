from statistics import linear_regression

import pytest

from leastline.views.figure.theme import LIGHT_PALETTE
from tests.documents import FIVE, format_table
from tests.waiting import wait_until

CLICK_POSITIONS = [(0.25, 0.7), (0.5, 0.55), (0.8, 0.25)]


def test_clicks_add_points_and_fit_line(user):
    assert (user.equation, user.line) == ("", (None, None, None))
    box = user.page.locator("#plot").bounding_box()
    assert "One point" in user.click_plot(*CLICK_POSITIONS[0]).messages
    user.click_plot(*CLICK_POSITIONS[1]).click_plot(*CLICK_POSITIONS[2])
    assert all(len(cell.partition(".")[2]) <= 1 for row in user.rows for cell in row)
    xs, ys = ([float(cell) for cell in column] for column in zip(*user.rows, strict=True))
    assert user.line == pytest.approx((3, *linear_regression(xs, ys)))
    assert user.press("#copy-equation").clipboard == user.equation
    assert user.page.locator("#plot").bounding_box() == box
    for x, y in (user.get_canvas_position(*position) for position in CLICK_POSITIONS):
        assert any(abs(x - px) < 3 and abs(y - py) < 3 for px, py in user.find_pixels(LIGHT_PALETTE["point"]))


def test_point_edits_support_undo_and_redo(user):
    for position in CLICK_POSITIONS:
        user.click_plot(*position)
    initial_rows = user.rows
    dragged_rows = user.drag(
        user.get_canvas_position(*CLICK_POSITIONS[1]), user.get_canvas_position(0.5, 0.2)
    ).rows
    assert dragged_rows[::2] == initial_rows[::2]
    assert float(dragged_rows[1][1]) > float(initial_rows[1][1]) + 3
    assert user.press("#exclude").line.point_count == 2
    assert user.rows == dragged_rows
    assert user.click_plot(*CLICK_POSITIONS[0], button="right").rows == dragged_rows[1:]
    assert user.press("#clear").rows == []
    assert user.press_keys(*["ControlOrMeta+z"] * 4).rows == initial_rows
    assert user.press("#redo").rows == dragged_rows


def test_pasted_data_is_locked_until_editing_is_enabled(user):
    user.paste(FIVE)
    before = min(user.find_pixels(LIGHT_PALETTE["point"]))
    assert user.click_plot(0.3, 0.2).line.point_count == 5
    user.drag(user.get_canvas_position(0.3, 0.2), user.get_canvas_position(0.35, 0.2))
    assert min(user.find_pixels(LIGHT_PALETTE["point"]))[0] > before[0] + 30
    assert min(user.press("[aria-label='Fit to data']").find_pixels(LIGHT_PALETTE["point"])) == before
    user.page.mouse.click(before[0] + 4, before[1])
    assert user.get_text("#selection-text") == "(1, 2)"
    assert user.press("#editing").click_plot(0.3, 0.2).line.point_count == 6


def test_typed_cells_update_fit_and_invalid_cell_is_marked(user):
    user.page.focus("#cell-0-0")
    for value in ("1", "2", "3", "8,5"):
        user.page.keyboard.type(value)
        user.press_keys("Enter")
    assert user.equation == "y = 3.25x − 1.25"
    assert user.fill_field("#cell-1-1", "oops").equation == ""
    assert user.page.get_attribute("#cell-1-1", "aria-invalid") == "true"
    assert user.press("#undo").rows == [("1", "2"), ("3", "8.5")]


def test_paste_goes_to_focused_field(user):
    user.paste(FIVE).paste("50\t60\n70\t80\n", into="#cell-4-0")
    assert user.rows[3:] == [("4", "4"), ("50", "60"), ("70", "80")]
    user.press("#tab-options").paste("9\t9", into="#title")
    assert user.line.point_count == 6
    assert user.page.input_value("#title") == "9\t9"


def test_long_table_renders_only_visible_rows(user):
    user.paste(format_table(range(60_000), range(0, 120_000, 2)))
    assert len(user.rows) == 10
    user.page.evaluate("document.getElementById('table-scroll').scrollTop = 1e9")
    assert user.rows[-1] == ("59999", "119998")
    assert user.fill_field("#cell-8-1", "0").line.slope < 2


def test_density_plot_still_draws_outlier(user):
    count = 40_000
    user.paste(
        format_table([*(i % 200 for i in range(count)), 5000], [*(i % 199 for i in range(count)), -5000])
    )
    assert user.find_pixels(LIGHT_PALETTE["dense"])
    assert max(user.find_pixels(LIGHT_PALETTE["point"]))[0] > user.get_canvas_position(0.85, 0)[0]


_CANCEL_BUTTON_POSITION_SCRIPT = """() => {
  const button = document.querySelector("#job-status button");
  if (!button.offsetWidth) return null;
  const box = button.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
}"""


def test_slow_fit_can_be_cancelled(user):
    user.paste(format_table(range(45_000), (i * 7919 % 10_007 for i in range(45_000))))
    user.page.select_option("#model", "theil-sen")
    # On a busy page, the actionability checks of page.click can take as long as the fit.
    user.page.mouse.click(*wait_until(lambda: user.page.evaluate(_CANCEL_BUTTON_POSITION_SCRIPT)))
    assert (user.equation, user.get_text("#fit-status")) == ("", "The fit was cancelled.")
    assert user.press("#undo").line.point_count == 45_000


def test_touch_adds_drags_zooms_and_scrolls(phone):
    for position in CLICK_POSITIONS:
        phone.page.touchscreen.tap(*phone.get_canvas_position(*position))
    initial_rows = phone.rows
    assert len(initial_rows) == 3
    assert (
        phone.swipe(
            (phone.get_canvas_position(*CLICK_POSITIONS[1]), phone.get_canvas_position(0.5, 0.2))
        ).rows[1]
        != initial_rows[1]
    )
    assert phone.page.evaluate("scrollY") == 0

    leftmost = min(phone.find_pixels(LIGHT_PALETTE["point"]))[0]
    phone.swipe(
        (phone.get_canvas_position(0.3, 0.4), phone.get_canvas_position(0.45, 0.4)),
        (phone.get_canvas_position(0.8, 0.6), phone.get_canvas_position(0.65, 0.6)),
    )
    assert min(phone.find_pixels(LIGHT_PALETTE["point"]))[0] > leftmost + 15

    phone.swipe((phone.get_canvas_position(0.9, 0.8), phone.get_canvas_position(0.9, 0.1)))
    assert phone.page.evaluate("scrollY") > 50
    assert len(phone.rows) == 3


def test_keyboard_adds_moves_excludes_and_deletes_points(user):
    user.page.focus("#plot")
    user.press_keys("Enter", "Enter", "Shift+ArrowUp", "Shift+ArrowUp", "Enter")
    (_, first), (_, second), _ = user.rows
    assert float(second) == pytest.approx(float(first) + 0.2)
    assert "Point 2 of 3" in user.press_keys("ArrowLeft").get_text("#announcement")
    assert "excluded" in user.press_keys("x").get_text("#announcement")
    assert len(user.press_keys("Delete").rows) == 2
    assert user.equation in user.get_text("#description")
    assert user.press_keys("Tab").page.evaluate("document.activeElement.id") == "x-axis"
