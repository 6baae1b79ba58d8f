"""The import preview shows how each line and column was read, and corrects it."""

import pytest

TABLE = "Bench <b>4</b>\n\nx,y,z\n1,2,10\n2,4,20\n3,6,30\n4,99,40\n"
AMBIGUOUS_DATES = "Day,v\n" + "01/01/2026,1\n" * 80 + "03/04/2026,4\n"


@pytest.mark.parametrize("is_phone", [False, True])
def test_plot_follows_each_correction(device, is_phone):
    user = device(phone=is_phone)().paste(TABLE)
    assert not user.page.is_visible("#preview-grid")
    user.press("#how-read summary")
    assert user.page.locator("#preview-grid .status").all_inner_texts() == [
        "Skipped",
        "Header",
        *["Data"] * 4,
    ]
    assert "Bench <b>4</b>" in user.get_text("#preview-grid")
    assert user.press("#line-status-7").equation == "y = 2x"
    assert user.select_option("#column-role-2", "y").equation == "y = 10x"
    assert user.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_refused_type_reverts_its_select(user):
    user.paste(TABLE).press("#how-read summary").select_option("#column-type-1", "dates")
    assert "cannot be read as" in user.messages
    assert user.page.input_value("#column-type-1") == "numbers"


@pytest.mark.parametrize("is_phone", [False, True])
def test_question_opens_the_preview_at_its_row(device, is_phone):
    user = device(phone=is_phone)().press("#tab-stats").paste(AMBIGUOUS_DATES)
    row, answer = user.page.locator("#preview-grid .marked"), user.page.locator("#answer-0")
    assert row.inner_text().split() == ["82", "03/04/2026", "4"]
    for box in (row.bounding_box(), answer.bounding_box()):
        assert 0 < box["y"] < user.page.viewport_size["height"] - box["height"]
    assert user.press("#answer-0").equation
    assert not user.page.is_visible("#preview-grid")


def test_plot_and_table_return_if_the_preview_was_closed_during_a_question(phone):
    phone.paste(AMBIGUOUS_DATES).press("#how-read summary").press("#answer-0")
    assert phone.page.is_visible("#plot")
    assert phone.page.is_visible("#table")


def test_long_table_is_paged(user):
    rows = "".join(f"{i},{'n/a' if i == 150_000 else 2 * i}\n" for i in range(2, 200_001))
    user.paste(f"x,y\n{rows}").press("#how-read summary").press("#preview-skipped")
    assert user.page.locator("#preview-grid .skipped td").all_inner_texts() == ["150000", "n/a"]
    user.fill_field("#preview-line", "199,999")
    assert user.page.locator("#preview-grid td").all_inner_texts() == ["199999", "399998", "200000", "400000"]
    assert user.press("#preview-previous").page.input_value("#preview-line") == "199949"
