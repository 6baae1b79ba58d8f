"""Typing and pasting into the table's cells."""

import pytest

from page.state import cell_actions, row_actions
from tests.page import Page


def create_page_with_y_values():
    page = Page()
    cell_actions.paste_cells(page, 0, [1], "3\n5\n9\n")
    return page


@pytest.mark.parametrize(
    ("text", "answers", "xs"),
    [
        ("0,5\n1,5\n2,5\n", ["one value"], [0.5, 1.5, 2.5]),
        ("t\n0,5\n1\n1,5\n", ["one value"], [0.5, 1, 1.5]),
        ("1 000\n2 000\n4 000\n", ["one value"], [1000, 2000, 4000]),
        ("1,250\n2,500\n5,000\n", ["one value", "1250"], [1250, 2500, 5000]),
        ("Apr 3, 2026\nApr 4, 2026\nApr 9, 2026\n", [], [0, 1, 6]),
        ("1/5/2026\n2/5/2026\n4/5/2026\n", ["1 May 2026"], [0, 1, 3]),
        ("0:59.5\n1:10\n2:00\n", [], [59.5, 70, 120]),
    ],
)
def test_paste_into_x_column_preserves_y(text, answers, xs):
    page = create_page_with_y_values()
    cell_actions.paste_cells(page, 0, [0, 1], text)
    for answer in answers:
        page.choose_answer(answer)
    assert page.points == list(zip(xs, [3, 5, 9], strict=True))


def test_pasted_pairs_overwrite_and_append_rows():
    page = create_page_with_y_values()
    cell_actions.paste_cells(page, 0, [0, 1], "1,2\n2,4\n3,7\n")
    cell_actions.paste_cells(page.choose_answer("two cells"), 3, [0, 1], "4,8\n5,9\n")
    assert page.points == [(1, 2), (2, 4), (3, 7), (4, 8), (5, 9)]


def test_decimal_commas_pasted_into_empty_table_fill_only_x():
    page = Page()
    cell_actions.paste_cells(page, 0, [0, 1], "0,05\n0,10\n")
    assert page.choose_answer("one value").cells == [("0.05", ""), ("0.10", "")]


def test_decimal_commas_pasted_on_header_fill_its_column():
    page = create_page_with_y_values()
    cell_actions.paste_on_header(page, 0, "0,5\n1,5\n2,5\n")
    assert page.points == [(0.5, 3), (1.5, 5), (2.5, 9)]


@pytest.mark.parametrize(
    ("texts", "xs"), [(["25/4/2026", "1/5/2026"], [0, 6]), (["0:59.5", "1:10"], [59.5, 70])]
)
def test_typed_column_keeps_format_of_unambiguous_cell(texts, xs):
    page = create_page_with_y_values().type_cell(0, 0, texts[0]).type_cell(1, 0, texts[1])
    assert [x for x, _ in page.points] == xs


@pytest.mark.parametrize(("text", "reason"), [("3 Apr", "year-month-day"), ("1O", "not a number")])
def test_invalid_cell_reports_parse_error(text, reason):
    assert reason in create_page_with_y_values().type_cell(0, 0, text).notification.text


def test_removing_earliest_date_moves_date_origin():
    page = Page().paste("day,v\n2026-04-03,1\n2026-04-05,2\n2026-04-09,4\n")
    row_actions.remove_row(page, page.table.get_row(0))
    assert page.points == [(0, 2), (4, 4)]


def test_pasted_text_in_first_cell_does_not_shift_column():
    page = create_page_with_y_values()
    cell_actions.paste_cells(page, 0, [0], "failed\n2\n4\n")
    assert page.points == [(2, 5), (4, 9)]
