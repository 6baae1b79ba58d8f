import pytest

from leastline.table.decimal_array import BLOCK_ROWS
from leastline.views.source_grid import get_column_roles, get_column_type, list_source_lines
from page.state.preview_actions import set_column_role, set_column_type, set_line_status
from tests.page import Page

SPRINGS = (
    "Bench 4\n\nMass,Length,Width,Spring\n50,12,3,steel\n100,15,4,steel\n150,n/a,4,steel\n"
    "50,13,5,brass\n100,17,7,brass\n150,20,8,brass\nTotal,77,31,\nSource: lab book\n"
)
SPRING_POINTS = [(50, 12), (100, 15), (50, 13), (100, 17), (150, 20)]


def list_statuses(page):
    return [line.status for line in list_source_lines(page.table, range(1, 51))]


def test_each_line_has_a_status_and_each_skipped_line_a_reason():
    page = Page().paste(SPRINGS)
    assert list_statuses(page) == [
        *("skipped", "blank", "header", "data", "data", "skipped"),
        *("data", "data", "data", "skipped", "skipped"),
    ]
    assert {
        line.number: line.reason for line in list_source_lines(page.table, range(1, 51)) if line.reason
    } == {
        1: "above the table",
        6: "y is missing (“n/a”)",
        10: "it is the sum of other rows",
        11: "below the table",
    }


def test_page_of_lines_spans_two_blocks():
    page = Page().paste("x,y\n" + "".join(f"{i},{i % 7}\n" for i in range(2, 3 * BLOCK_ROWS)))
    first_line = page.table.blocks[1].chunk.first_line - 2
    numbers = range(first_line, first_line + 4)
    assert list_source_lines(page.table, numbers) == [(i, "data", "", [str(i), str(i % 7)]) for i in numbers]


def test_skipping_a_line_is_reversible():
    page = Page().paste(SPRINGS)
    set_line_status(page, "skipped", "5")
    assert (page.points, list_statuses(page)[4]) == ([(50, 12), *SPRING_POINTS[2:]], "skipped")
    set_line_status(page, "data", "5")
    assert page.points == SPRING_POINTS


def test_queued_presses_accumulate():
    page = Page().paste(SPRINGS)
    page.is_paused = True
    set_line_status(page, "skipped", "4")
    set_line_status(page, "skipped", "5")
    page.resume()
    assert (page.points, page.document.x_label) == (SPRING_POINTS[2:], "Mass")


def test_summary_row_can_be_data():
    page = Page().paste("Plot,x,y\nA,11,23\nB,17,41\nC,29,58\nTotal,57,122\n")
    assert len(page.points) == 3
    set_line_status(page, "data", "5")
    assert page.points[3:] == [(57, 122)]


def test_line_without_numbers_cannot_be_data():
    page = Page().paste(SPRINGS)
    document = page.document
    set_line_status(page, "data", "6")
    assert page.notification.text == "Line 6 cannot be data: y is missing (“n/a”)."
    assert page.document is document


def test_row_can_become_the_header_and_data_again():
    page = Page().paste("2023,2024\n1,5\n2,7\n3,8\n")
    set_line_status(page, "header", "1")
    assert (page.points, page.document.x_label) == ([(1, 5), (2, 7), (3, 8)], "2023")
    set_line_status(page, "data", "1")
    assert page.points == [(2023, 2024), (1, 5), (2, 7), (3, 8)]


@pytest.mark.parametrize(
    ("cells", "column_type", "seconds"),
    [
        (("0930", "1000", "1115"), "hours", [0, 1800, 6300]),
        (("20240130", "20240131", "20240202"), "dates", [0, 86400, 259200]),
    ],
)
def test_column_type_changes_the_values(cells, column_type, seconds):
    page = Page().paste("a,b\n" + "".join(f"{cell},{i}\n" for i, cell in enumerate(cells)))
    set_column_type(page, "0", column_type)
    values = page.table.blocks[0].get_column(0)
    assert get_column_type(page.table.columns[0]) == column_type
    assert [values[row] - values[0] for row in range(3)] == seconds


def test_type_that_the_cells_lack_is_refused():
    page = Page().paste(SPRINGS)
    set_column_type(page, "3", "dates")
    assert page.notification.text == "The cells of “Spring” cannot be read as “Date”."
    assert page.points == SPRING_POINTS


def test_axis_moves_off_a_column_that_becomes_text():
    page = Page().paste(SPRINGS)
    set_column_type(page, "0", "text")
    assert get_column_roles(page.document) == {1: "x", 2: "y"}


@pytest.mark.parametrize(
    ("index", "role", "expected_role"),
    [(2, "additional_y", "y"), (2, "y_error", "y_error"), (2, "x_error", "x_error"), (3, "group", "group")],
)
def test_role_can_be_given_and_removed(index, role, expected_role):
    page = Page().paste(SPRINGS)
    set_column_role(page, str(index), role)
    assert get_column_roles(page.document) == {0: "x", 1: "y", index: expected_role}
    set_column_role(page, str(index), "unused")
    assert (get_column_roles(page.document), page.points) == ({0: "x", 1: "y"}, SPRING_POINTS)


def test_question_has_the_rows_that_it_is_about_until_it_is_answered():
    page = Page().paste("Day,v\n01/01/2026,1\n02/02/2026,2\n03/04/2026,4\n")
    table, lines = page.question_rows
    assert [list_source_lines(table, range(line, line + 1))[0].cells for line in lines] == [
        ["03/04/2026", "4"]
    ]
    assert page.choose_answer("3 April 2026").question_rows is None
