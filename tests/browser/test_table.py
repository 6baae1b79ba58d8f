"""Editing the table with the keyboard, the mouse and touch."""

import pytest

from tests.documents import FIVE, format_table


def type_cells(user, *cells, key="Tab"):
    for cell in cells:
        user.page.keyboard.type(cell)
        user.press_keys(key)
    return user


@pytest.mark.parametrize("key", ["Tab", "Enter"])
def test_key_advances_past_visible_rows(user, key):
    user.press("#cell-0-0")
    type_cells(user, *(str(value) for x in range(12) for value in (x, 2 * x + 1)), key=key)
    assert (user.line, user.get_text("#row-count")) == ((12, 2, 1), "12 rows")


def test_escape_cancels_edit_and_drag(user):
    user.press("#example-five").press("#cell-1-1").press_keys("End").page.keyboard.type("99")
    assert user.rows[1] == ("2", "399")
    assert user.press_keys("Escape").rows[1] == ("2", "3")
    user.click_plot(0.5, 0.1).page.mouse.down()
    initial_rows = user.rows
    user.page.mouse.move(*user.get_canvas_position(0.3, 0.3), steps=3)
    assert user.rows != initial_rows
    user.press_keys("Escape").page.mouse.move(*user.get_canvas_position(0.2, 0.4), steps=3)
    user.page.mouse.up()
    assert user.rows == initial_rows


def test_delete_during_drag_moves_no_other_point(user):
    user.click_plot(0.25, 0.7).click_plot(0.5, 0.55).click_plot(0.8, 0.25)
    initial_rows = user.rows
    user.page.mouse.move(*user.get_canvas_position(0.25, 0.7))
    user.page.mouse.down()
    user.page.mouse.move(*user.get_canvas_position(0.3, 0.3), steps=3)
    user.press_keys("Delete").page.mouse.move(*user.get_canvas_position(0.2, 0.4), steps=3)
    user.page.mouse.up()
    assert user.rows == initial_rows[1:]


def test_retyped_cell_still_tracks_document(user):
    user.paste("1,2\n2,4.2\n4,7.8\n5,10.1\n").fill_field("#cell-2-1", "7.8").press("#remove-0")
    assert user.rows == [("2", "4.2"), ("4", "7.8"), ("5", "10.1")]
    assert user.press("#clear").page.input_value("#cell-2-1") == ""


def test_ambiguous_entry_keeps_text_and_is_not_fitted(user):
    user.paste(FIVE).page.fill("#cell-4-1", "")
    type_cells(user, "1,255")
    assert (user.rows[4], user.line.point_count) == (("5", "1,255"), 4)
    assert user.page.get_attribute("#cell-4-1", "aria-invalid") == "true"
    assert "1.255 or 1255" in user.messages


@pytest.mark.parametrize(
    ("times", "slope"),
    [(["2026-04-03", "2026-04-05", "2026-04-09"], 0.5), (["0:00:10", "0:00:12", "0:00:16"], 0.5)],
)
def test_dates_and_times_are_typed_row_by_row(user, times, slope):
    type_cells(user.press("#cell-0-0"), *(cell for pair in zip(times, "124", strict=True) for cell in pair))
    assert ([x for x, _ in user.rows], user.line.slope) == (times, slope)


def test_trailing_zeros_survive_reload_link_and_export(user, device):
    user.paste("0.100\t2.50\n0.200\t5\n").fill_field("#cell-1-1", "5.10")
    cells = [("0.100", "2.50"), ("0.200", "5.10")]
    assert user.rows == user.reload().rows == device()(user.get_link()).rows == cells
    assert user.export("Copy data").clipboard.splitlines()[2].startswith("0.200\t5.10\t")


def test_columns_are_pasted_one_at_a_time(user):
    user.paste("Load\n1\n2\n4\n", into="#cell-0-0").paste("3\n5\n9\n", into="#cell-0-1")
    assert (user.equation, user.get_text("#heading-0")) == ("y = 2x + 1", "Load")


def test_rows_are_selected_excluded_copied_removed_and_inserted(user):
    user.paste(FIVE).press("#row-1").page.click("#row-3", modifiers=["Shift"])
    assert user.press("#exclude-rows").line == (2, 1, 1)
    assert user.press("#copy-rows").clipboard == "2\t3\n3\t5\n4\t4\n"
    user.press("#row-0").page.click("#row-2", modifiers=["ControlOrMeta"])
    assert (
        user.press_keys("ControlOrMeta+c").page.evaluate("navigator.clipboard.readText()") == "1\t2\n3\t5\n"
    )
    assert user.press_keys("Delete").rows == [("2", "3"), ("4", "4"), ("5", "6")]
    type_cells(user.press("#cell-1-0").press("#insert-row"), "2.5", "7")
    assert user.rows[:3] == [("2", "3"), ("2.5", "7"), ("4", "4")]
    assert user.press_keys("Shift+ArrowDown", "Delete").rows == [("2", "3"), ("2.5", "7")]


def test_column_is_renamed_in_header(user):
    type_cells(user.paste(FIVE).press("#heading-1"), "Force <N>", key="Enter")
    assert "x and Force <N>" in user.messages
    assert user.reload().get_text("#heading-1") == "Force <N>"
    assert type_cells(user.press("#heading-1"), "oops", key="Escape").get_text("#heading-1") == "Force <N>"


def test_paste_after_header_click_replaces_data(user):
    user.paste(FIVE).page.evaluate("navigator.clipboard.writeText('0\\t1\\n1\\t8\\n')")
    assert user.press("#heading-0").press_keys("ControlOrMeta+v").equation == "y = 7x + 1"


@pytest.mark.parametrize("into", [None, "#paste-box", "#cell-0-0"])
def test_undo_shortcut_works_immediately_after_paste(user, into):
    user.paste(FIVE).paste("0\t1\n1\t8\n", into=into)
    assert user.press_keys("ControlOrMeta+z").equation == "y = 0.9x + 1.3"


def test_new_data_resets_scroll_position(user):
    user.paste(format_table(range(500), range(500))).page.evaluate(
        "document.getElementById('table-scroll').scrollTop = 1e9"
    )
    assert user.rows[-1] == ("499", "499")
    assert user.paste(format_table(range(7, 900), range(893))).rows[0] == ("7", "0")


def test_phone_table_clips_no_cell(phone):
    clipped_cells_script = """[...document.querySelectorAll("#table td > input")]
      .filter(cell => cell.scrollWidth > cell.clientWidth)"""
    phone.paste("t,v\n2026-04-03 14:30:15,1234.5\n2026-04-04 09:00:20,2345.25\n")
    assert not phone.page.evaluate(clipped_cells_script)
    phone.paste("x,y,sx,sy\n1.25,1234.5,0.012,12.25\n2.5,2345.25,0.015,13.5\n").select_option(
        "#model", "york"
    )
    assert (len(phone.rows[0]), phone.page.evaluate(clipped_cells_script)) == (4, [])


def test_first_click_selects_cell_and_second_sets_caret(user):
    type_cells(user.paste(FIVE).press("#cell-1-1"), "7", key="End")
    assert user.rows[1] == ("2", "7")
    user.press("#cell-1-1").press_keys("5")
    assert sorted(user.rows[1][1]) == ["5", "7"]


def test_backspace_after_scrolling_removes_no_row(user):
    user.paste(format_table(range(30), range(30))).press("#cell-2-1").press_keys("9")
    user.page.evaluate("document.getElementById('table-scroll').scrollTop = 1e9")
    assert user.wait_until_idle().press_keys("Backspace").get_text("#row-count") == "30 rows"


def test_paste_overwrites_selected_rows_including_empty_cells(user):
    user.paste(FIVE).press("#row-0").press_keys("ControlOrMeta+c").press("#row-1").press_keys(
        "ControlOrMeta+v"
    )
    user.press("#row-5").press_keys("ControlOrMeta+v").paste("\t9\n", into="#cell-2-0")
    assert user.rows == [("1", "2"), ("1", "2"), ("", "9"), ("4", "4"), ("5", "6"), ("1", "2")]
    user.page.evaluate("navigator.clipboard.writeText('0\\t1\\n1\\t8\\n')")
    assert user.press("#row-0").press_keys("ControlOrMeta+a", "ControlOrMeta+v").rows == [
        ("0", "1"),
        ("1", "8"),
    ]


def test_tapping_rows_does_not_select_previously_focused_row(phone):
    phone.paste(FIVE)
    for target in ("#cell-3-1", "#row-0", "#row-1"):
        phone.page.tap(target)
    assert phone.get_text("#row-count") == "2 of 5"
