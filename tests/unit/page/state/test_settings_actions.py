"""Each action changes only the part of the document that it targets."""

from fractions import Fraction

import numpy as np
import pytest

from page.state import cell_actions, import_actions, row_actions, series_actions, settings_actions
from tests.page import Page
from tests.workbooks.sheet_writers import SheetSpec, write_xlsx

CSV_WITH_ERRORS = "t,v,σt,σv\n1,2.1,0.01,0.1\n2,3.9,0.02,0.4\n3,6.3,0.04,0.2\n5,9.6,0.01,0.8\n"
T, V, SIGMA_T, SIGMA_V = np.loadtxt(CSV_WITH_ERRORS.splitlines()[1:], delimiter=",").T


def create_weighted_page(text=CSV_WITH_ERRORS):
    page = Page().paste(text)
    settings_actions.set_option(page, "weighting", "sigma")
    return page


def assert_line(page, xs, ys, sigmas=None):
    assert page.fit.slope_intercept == pytest.approx(
        np.polyfit(xs, ys, 1, w=None if sigmas is None else 1 / sigmas)
    )


@pytest.mark.parametrize("weighting", ["none", "sigma", "1/y"])
def test_switching_to_york_and_back_preserves_weighting(weighting):
    page = Page().paste(CSV_WITH_ERRORS)
    settings_actions.set_option(page, "weighting", weighting)
    before = page.fit.slope_intercept
    settings_actions.set_option(page, "model", "york")
    assert page.fit.has_uncertainties and page.fit.slope_intercept != before
    settings_actions.set_option(page, "model", "line")
    assert (page.document.fit_settings.weighting, page.fit.slope_intercept) == (weighting, before)


def test_axis_swap_also_swaps_uncertainties():
    page = create_weighted_page()
    assert_line(page, T, V, SIGMA_V)
    settings_actions.swap_axes(page)
    assert_line(page, V, T, SIGMA_T)
    settings_actions.swap_axes(page)
    assert_line(page, T, V, SIGMA_V)


def test_axis_swap_does_not_apply_previous_y_uncertainties():
    page = create_weighted_page(
        "t,v,other\n" + "".join(f"{t},{v},{s}\n" for t, v, s in zip(T, V, SIGMA_V, strict=True))
    )
    assert "Choose the column" in page.fit_unavailable_reason
    settings_actions.select_column(page, "y_error", "2")
    settings_actions.swap_axes(page)
    assert_line(page, V, T)
    settings_actions.swap_axes(page)
    assert_line(page, T, V, SIGMA_V)


def test_paste_with_same_columns_preserves_settings():
    page = create_weighted_page()
    page.update_settings(unknowns="A: 4", hide_best=True, title="Run 1")
    page.paste(CSV_WITH_ERRORS.replace("6.3", "6.0"))
    assert (page.document.fit_settings.unknowns, page.document.lesson_settings.hide_best) == ("A: 4", True)
    page.update_settings(hide_best=False)
    assert_line(page, T, [2.1, 3.9, 6.0, 9.6], SIGMA_V)


@pytest.mark.parametrize(
    ("first", "second"), [(CSV_WITH_ERRORS, "m,L\n1,2\n2,5\n"), ("1,2\n2,5\n", "70,2\n80,5\n")]
)
def test_paste_with_other_columns_resets_title_and_weighting(first, second):
    page = Page().paste(first)
    page.update_settings(title="Run 1", weighting="1/x", model="origin")
    document = page.paste(second).document
    assert (document.figure_settings.title, document.fit_settings.weighting, document.fit_settings.model) == (
        "",
        "none",
        "origin",
    )


def test_reparse_preserves_edits_and_settings():
    page = Page().paste("set;t;v\na;1;1,500\nb;1;9\na;2;2,500\na;3;7\na;4;4,500\nb;2;8\na;5;5,500\n")
    page.select_answer(str(list(page.question.answers).index("1500")))
    series_actions.set_row_filter(page, "0 a")
    settings_actions.set_option(page, "weighting", "sigma")
    cell_actions.paste_cells(page, 0, [3], "1\n2\n3\n4\n5\n")
    page.type_cell(2, 2, "3.50")
    row_actions.toggle_excluded(page, page.table.get_row(1))
    row_actions.remove_row(page, page.table.get_row(3))
    cell_actions.paste_cells(page, 4, [1, 2, 3], "9\t9.5\t6\n")
    cell_actions.set_column_name(page, 1, "Time")
    page.update_settings(title="Run 1", unknowns="4")

    settings_actions.set_read_option(page, "decimal", "comma")
    assert page.cells == [
        ("1", "1.500", "1"),
        ("2", "2.500", "2"),
        ("3", "3.50", "3"),
        ("5", "5.500", "5"),
        ("9", "9.5", "6"),
    ]
    assert_line(page, [1, 3, 5, 9], [1.5, 3.5, 5.5, 9.5], np.array([1, 3, 5, 6]))
    assert (len(page.points), page.document.x_label, page.document.figure_settings.title) == (
        4,
        "Time",
        "Run 1",
    )


def test_reparse_preserves_edits_in_every_block():
    page = Page().paste("x,y\n" + "".join(f"{i},{2 * i}\n" for i in range(6000)))
    for row_index in (0, 2047, 2048, 4500):
        page.select_row(page.table.get_row(row_index))
        row_actions.insert_above(page)
        cell_actions.paste_cells(page, row_index, [0, 1], f"-{row_index}\t1\n")
    page.type_cell(5000, 1, "7")
    before = page.points
    settings_actions.set_read_option(page, "separator", "comma")
    assert page.points == before


def test_each_sheet_retains_its_edits():
    page = Page()
    import_actions.import_file(
        page,
        write_xlsx(
            SheetSpec([["t", "v"], [1, 2], [2, 4], [3, 9], [4, 8]], "One"),
            SheetSpec([["m", "L"], [1, 5], [2, 7]], "Two"),
        ),
    )
    row_actions.toggle_excluded(page, page.table.get_row(2))
    page.update_settings(title="Springs", weighting="1/x")
    settings_actions.select_sheet(page, "Two")
    assert (page.equation.text, page.document.figure_settings.title) == ("y = 2x + 3", "Springs")
    page.type_cell(1, 1, "8")
    settings_actions.select_sheet(page, "One")
    assert (page.equation.text, page.document.fit_settings.weighting) == ("y = 2x", "1/x")
    settings_actions.select_sheet(page, "Two")
    assert page.equation.text == "y = 3x + 2"


def test_idle_callback_waits_for_answer_and_fit():
    page, equations = Page(), []
    page.paste("1\t1,250\n2\t2,500\n").run_when_idle(lambda: equations.append(page.equation.text))
    assert not equations
    page.select_answer(str(list(page.question.answers).index("1250")))
    assert equations == ["y = 1250x"]


def test_undo_restores_view():
    page = Page().paste("1,2\n2,5\n")
    view = page.view
    page.type_cell(1, 1, "5000")
    assert page.view.y.high > 5000
    page.undo()
    assert page.view == view


def test_unrelated_change_ends_drag():
    page = Page().paste("1,2\n2,5\n3,7\n")
    page.drag_gesture = gesture = object()
    row_actions.move_point(page, page.table.get_row(1), Fraction(2), Fraction(6), gesture)
    assert page.drag_gesture is gesture
    row_actions.remove_selected(page)
    assert (page.drag_gesture, page.points) == (None, [(1, 2), (3, 7)])


@pytest.mark.parametrize(
    "names", ["t,v,σt,σv", "L,T,ΔL,ΔT", "t,v,dt,dv", "I,V,u(I),u(V)", "t (s),v (m/s),t error,v error", ""]
)
def test_sigma_weighting_selects_uncertainty_column_of_y(names):
    xs, ys, sigmas = [1, 2, 3, 4, 5], [2.1, 3.9, 6.2, 7.8, 10.1], [0.1, 0.2, 0.1, 0.3, 0.2]
    row = "{},{},0.01,{}\n" if names else "{0} ± 0.01,{1} ± {2}\n"
    page = Page().paste(f"{names}\n" + "".join(map(row.format, xs, ys, sigmas, strict=True)))
    settings_actions.set_option(page, "weighting", "sigma")
    expected_sse = np.polyfit(xs, ys, 1, w=1 / np.array(sigmas), full=True)[1][0]
    assert float(page.fit.sse) == pytest.approx(expected_sse)


def test_sigma_weighting_does_not_select_replicate_column():
    page = Page().paste("c,A1,A2,A3\n1,2.1,2.2,2.0\n2,3.9,4.1,4.0\n3,6.2,6.0,6.1\n")
    settings_actions.set_option(page, "weighting", "sigma")
    assert page.table.selection.y_error is None and page.fit is None


def test_percent_uncertainty_is_relative_to_value():
    page = Page().paste("x,y\n1,100 ± 5%\n2,200 ± 5%\n3,310 ± 10%\n")
    settings_actions.set_option(page, "weighting", "sigma")
    assert [float(cells[2]) for cells in page.cells] == [5, 10, 31]


def test_weights_survive_reparse_between_axis_swaps():
    page = create_weighted_page(
        "t,v,other\n" + "".join(f"{t},{v},{s}\n" for t, v, s in zip(T, V, SIGMA_V, strict=True))
    )
    settings_actions.select_column(page, "y_error", "2")
    settings_actions.swap_axes(page)
    settings_actions.set_read_option(page, "decimal", "point")
    settings_actions.swap_axes(page)
    assert_line(page, T, V, SIGMA_V)


def test_typed_date_is_invalid_when_column_is_reparsed_as_numbers():
    page = (
        Page()
        .paste("date,v\n202401,1\n202402,3\n202403,4\n")
        .type_cell(3, 0, "2024-05-01")
        .type_cell(3, 1, "9")
    )
    date_points = page.points
    settings_actions.set_read_option(page, "read_as", "1=numbers")
    assert (page.cells[3], len(page.points)) == (("2024-05-01", "9"), 3)
    settings_actions.set_read_option(page, "read_as", "1=dates")
    assert page.points == date_points


def test_typed_date_follows_column_into_leap_year():
    page = Page().paste("day,v\n26 Feb,1\n27 Feb,3\n1 Mar,4\n").choose_answer("a February of 28 days")
    settings_actions.set_read_option(page.type_cell(3, 0, "5 Mar").type_cell(3, 1, "9"), "read_as", "1=leap")
    assert [x for x, _ in page.points] == [0, 1, 4, 8]


def test_reparse_in_other_orientation_does_not_misapply_edits():
    page = Page().paste("x,1,2,3,4\ny,2,4,7,8\nz,5,6,8,9\n")
    row_actions.toggle_excluded(page, page.table.get_row(1))
    before = page.points
    settings_actions.set_read_option(page, "header", "1")
    assert page.points == [(2, 4), (5, 6)]
    assert page.choose_answer("Undo").points == before


def test_reparse_that_discards_edit_notifies_user():
    page = Page().paste("t,v\n1,2\n2,4\n3,7\n5,9").type_cell(0, 1, "2.2")
    settings_actions.set_read_option(page, "decimal", "point")
    assert not page.notification
    settings_actions.set_read_option(page, "header", "2")
    assert "Undo brings them back" in page.notification.text


@pytest.mark.parametrize(("header", "label"), [("t,v", "Time"), ("mass,length", "mass")])
def test_column_renames_carry_over_only_to_same_headers(header, label):
    page = Page().paste("t,v\n1,2\n2,4\n")
    cell_actions.set_column_name(page, 0, "Time")
    cell_actions.set_column_name(page, 1, "Speed")
    assert page.paste(f"{header}\n1,3\n2,5\n").document.x_label == label


def test_pairing_single_columns_preserves_exclusions():
    page = Page().paste("t\n1\n2\n4\n8\n")
    row_actions.toggle_excluded(page, page.table.get_row(1))
    settings_actions.swap_axes(page)
    assert "“t” as x" in page.paste("v\n3\n50\n9\n17\n").notification.text
    assert page.choose_answer("Use it as y").points == [(1, 3), (4, 9), (8, 17)]


def test_filter_that_hides_selected_rows_clears_selection():
    page = Page().paste("set,t,v\na,1,2\na,2,5\nb,1,3\nb,2,9\n")
    series_actions.set_row_filter(page, "0 a")
    page.select_row(page.table.get_row(0), frozenset({0, 1}))
    series_actions.set_row_filter(page, "0 b")
    assert not page.selected_indices
