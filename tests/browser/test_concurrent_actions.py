"""Double clicks, cancellations and overlapping actions."""

import pytest

from tests.documents import FIVE, format_table

EQUATION = "y = 0.9x + 1.3"
AMBIGUOUS_DECIMALS = "1\t1,250\n2\t2,500\n"


@pytest.mark.parametrize("menu", ["share", "export"])
def test_closing_menu_adds_no_point(user, menu):
    user.press("#example-five")
    for close_menu in (
        lambda: user.click_plot(0.3, 0.2),
        lambda: user.press(f"#{menu}"),
        lambda: user.press_keys("Escape"),
    ):
        assert user.press(f"#{menu}").page.is_visible(f"#{menu}-menu")
        close_menu()
        assert (user.page.is_visible(f"#{menu}-menu"), user.equation) == (False, EQUATION)


def test_double_click_acts_once(user):
    user.paste(FIVE).page.dblclick("#remove-0")
    assert len(user.rows) == 4
    user.press("#cell-0-0").page.dblclick("#exclude")
    assert user.line.point_count == 3
    user.press("#example-five").paste(AMBIGUOUS_DECIMALS).page.dblclick("#messages >> text=Cancel", delay=60)
    assert user.equation == EQUATION
    user.paste(AMBIGUOUS_DECIMALS + "4\t3,000\n7\t9,000\n14\t15,750\n").page.dblclick("#answer-0", delay=60)
    assert "a summary row or a data point" in user.messages


def test_clear_dismisses_open_question(user):
    user.paste(FIVE).paste(AMBIGUOUS_DECIMALS).press("#clear")
    assert (user.rows, user.page.locator("[data-answer]").count()) == ([], 0)
    assert user.press("#undo").equation == EQUATION


def test_model_change_keeps_question_open(user):
    user.paste("1\t1,250\n2\t2,750\n").select_option("#model", "origin")
    assert user.press("#messages button:text-is('1250')").equation == "y = 1350x"


def test_share_waits_for_open_question(user, device):
    user.paste(FIVE).paste(AMBIGUOUS_DECIMALS).press("#share")
    assert not user.page.is_visible("#share-menu")
    link = user.press("#messages button:text-is('1250')").page.input_value("#link")
    assert device()(link).equation == "y = 1250x"


@pytest.mark.parametrize(
    "first_text", [AMBIGUOUS_DECIMALS, "Dear all,\nsee you soon\n"], ids=["cancelled", "unreadable"]
)
def test_paste_box_discards_unused_text(user, first_text):
    user.paste(first_text, into="#paste-box").press_keys("Escape")
    assert user.paste(FIVE, into="#paste-box").equation == EQUATION
    assert user.page.input_value("#paste-box") == ""


def test_queued_column_and_model_changes_both_apply(user):
    xs = range(1, 200_001)
    user.paste("a\tb\tc\n" + format_table(xs, (2 * x for x in xs), (3 * x for x in xs)))
    user.page.evaluate(
        """() => [["pick-y", "2"], ["model", "origin"]].forEach(([id, value]) => {
          const control = document.getElementById(id);
          control.value = value;
          control.dispatchEvent(new Event("change", { bubbles: true }));
        })"""
    )
    assert (user.equation, user.page.input_value("#model")) == ("y = 3x", "origin")


_REPEATED_CHANGES_SCRIPT = """async () => {
  const model = document.getElementById("model");
  const context = document.getElementById("plot").getContext("2d");
  const paintedChanges = new Set();
  for (let i = 0; i < 30; i++) {
    const frame = new Promise(requestAnimationFrame);  // resolves before the page paints
    model.value = i % 2 ? "logistic" : "gaussian";
    model.dispatchEvent(new Event("change", { bubbles: true }));
    context.stroke = () => paintedChanges.add(i);
    await frame;
  }
  return paintedChanges.size;
}"""


def test_plot_repaints_during_rapid_model_changes(user):
    user.paste("".join(f"{x}\t{x * x % 97}\n" for x in range(300))).select_option("#model", "logistic")
    assert user.page.evaluate(_REPEATED_CHANGES_SCRIPT) >= 8
