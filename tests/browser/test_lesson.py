import pytest

from leastline.views.figure.theme import LIGHT_PALETTE
from tests.documents import FIVE

POINTS = [(1, 2), (2, 3), (3, 5), (4, 4), (5, 6)]


def get_verified_user_line(user):
    """Return the user line's slope and intercept, after checking its displayed sum of squares."""
    m, b = (float(user.page.input_value(name)) for name in ("#guess-slope", "#guess-intercept"))
    displayed_sse = float(user.get_text("#scores dd >> nth=0"))
    assert displayed_sse == pytest.approx(sum((y - m * x - b) ** 2 for x, y in POINTS), rel=5e-3)
    return m, b


def test_exercise_link_hides_fit_and_scores_user_line(user, device):
    user.press("#example-five").press("#tab-guess").press("#guess-toggle").press("text=Hide the best line")
    student = device()(user.get_link())
    assert student.page.is_visible("#scores")
    assert (student.equation, student.line.slope, student.line.intercept) == ("", None, None)
    student.page.focus("#plot")
    assert student.press_keys("Home").get_text("#selection-text") == "(1, 2)"
    assert student.get_text("#selection-fit") == ""
    for panel in ("steps", "stats", "predict", "guess"):
        text = student.press(f"#tab-{panel}").page.text_content("body")
        assert not any(fit_value in text for fit_value in ("0.9", "1.3", "1.9", "0.81"))
    assert not student.find_pixels(LIGHT_PALETTE["fit"])
    assert not student.page.is_visible("#surface")
    assert b"0.9x" not in student.download("SVG")
    assert student.download("Data as CSV").splitlines()[1] == b"1,2,,,yes"

    assert get_verified_user_line(student) == (0, 4)
    # The line is horizontal, so the topmost pixels of its colour belong to its handles.
    top_margin = student.get_canvas_position(0, 0)[1] + 40
    student.press("#show").select_option("#residuals-of", "none").press_keys("Escape")
    top = min(y for _, y in student.find_pixels(LIGHT_PALETTE["guess"]) if y > top_margin)
    handle = max(x for x, y in student.find_pixels(LIGHT_PALETTE["guess"]) if y == top), top + 10
    student.drag(handle, (handle[0], handle[1] - 100))
    assert get_verified_user_line(student)[0] > 0.2
    assert get_verified_user_line(
        student.fill_field("#guess-slope", "1").fill_field("#guess-intercept", "1")
    ) == (1, 1)

    assert student.fill_field("#guess-slope", "3/4").page.input_value("#guess-slope") == "0.75"

    assert student.press("#quick-fix").equation == "y = 0.9x + 1.3"
    assert student.get_text("#scores dd >> nth=1") == "1.9"
    student.page.locator("#surface").scroll_into_view_if_needed()
    marker_pixels = student.find_pixels(LIGHT_PALETTE["fit"], "surface")
    minimum_position = [sum(axis) / len(marker_pixels) for axis in zip(*marker_pixels, strict=True)]
    student.drag(
        student.get_canvas_position(0.4, 0.3, "#surface"), student.get_canvas_position(0.3, 0.2, "#surface")
    )
    assert get_verified_user_line(student)[0] < 0.3
    student.drag(student.get_canvas_position(0.3, 0.2, "#surface"), minimum_position)
    assert get_verified_user_line(student) == pytest.approx((0.9, 1.3), abs=0.45)


def test_derivation_follows_points_and_notation(user):
    user.paste(FIVE).press("#tab-steps")
    assert user.page.locator("#steps math mfrac").count() > 5
    assert "55m+15b=69" in user.get_text("#steps")
    user.press("#single-step").press("#step-next").press("#step-next")
    unhighlighted_count = len(user.find_pixels(LIGHT_PALETTE["ink"]))
    user.page.hover("#steps [data-row='0 0']")
    assert len(user.find_pixels(LIGHT_PALETTE["ink"])) > unhighlighted_count + 30
    x, y = max(user.find_pixels(LIGHT_PALETTE["point"]))
    user.page.mouse.move(x - 4, y)
    assert user.get_text("#steps tr.selected") == "56253036"

    user.press("#editing").page.mouse.move(x - 4, y)
    user.page.mouse.down()
    user.page.mouse.move(x - 4, y + 150, steps=3)
    assert "55m+15b=69" not in user.get_text("#steps")
    user.page.mouse.up()

    user.press("#undo").select_option("#panel-steps [data-setting=notation]", "a+bx").select_option(
        "[data-setting=steps_form]", "averages"
    )
    assert user.equation == "y = 1.3 + 0.9x"
    assert r"\langle x y \rangle" in user.press("text=Copy as LaTeX").clipboard
    assert "not this model" in user.select_option("#model", "poly2").get_text("#steps")


def test_presentation_mode_enlarges_plot_and_steps_through_derivation(device):
    user = device()().press("#example-five")
    assert not user.page.is_visible("#paste-box")
    assert user.press("#cell-3-1").get_text("#selection-fit") == "predicted 4.9 residual −0.9"
    point_pixel_count = len(user.find_pixels(LIGHT_PALETTE["point"]))
    user.press("#present").press("#present-steps")
    assert len(user.find_pixels(LIGHT_PALETTE["point"])) > 1.5 * point_pixel_count
    assert user.page.locator("#steps h3:visible").all_inner_texts() == ["Measure how far a line misses"]
    line_pixel_count = len(user.find_pixels(LIGHT_PALETTE["fit"]))
    assert user.press_keys("PageDown").page.locator("#steps h3:visible").all_inner_texts() == [
        "Square the errors"
    ]
    assert len(user.find_pixels(LIGHT_PALETTE["fit"])) > line_pixel_count + 100

    x, y = max(user.find_pixels(LIGHT_PALETTE["point"]))
    user.page.mouse.click(x - 6, y)
    assert user.get_text("#selection-text") == "(5, 6)"

    student = device()(user.get_link())
    assert student.equation == "y = 0.9x + 1.3"
    assert student.page.is_visible("#tabs")
    assert user.press("#present").page.is_visible("#tabs")


def test_phone_shows_plot_and_scores_together(phone):
    def is_in_viewport(selector):
        box = phone.page.locator(selector).bounding_box()
        return 0 <= box["y"] <= 740 - box["height"]

    phone.paste("x,y,sx,sy\n1,2,1,1\n2,3,1,1\n3,5,1,1\n").press("#tab-guess").press("#guess-toggle")
    assert is_in_viewport("#scores")
    assert is_in_viewport("#plot")
    phone.select_option("#model", "york").page.evaluate("scrollTo(0, 0)")
    assert phone.page.locator("#plot").bounding_box()["y"] < 250


def test_anscombe_datasets_give_same_line(user):
    user.press("#example-anscombe")
    for name in ("I", "II", "III", "IV"):
        assert user.select_option("#pick-rows", f"0 {name}").line == pytest.approx((11, 0.5, 3), abs=0.003)
    assert "Anscombe" in user.messages
