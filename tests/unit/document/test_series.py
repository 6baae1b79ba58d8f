"""Series and replicates. Expected values come from statsmodels and NumPy."""

import json
import random

import numpy as np
import pytest
import statsmodels.api as sm

import leastline
from leastline.cli.main import main
from leastline.core.tasks import run_to_completion
from leastline.document.replicate_detection import list_layout_assumptions
from leastline.document.serialization.json_lines import deserialize_document, serialize_document
from leastline.document.serialization.link import pack_document, unpack_document
from leastline.document.serialization.targets import STORAGE
from leastline.table.block import RowPosition
from leastline.views.export import export_data_chunks
from leastline.views.series_comparison import describe_series_comparison
from page.state import axis_actions, row_actions, series_actions, settings_actions
from tests.page import Page

GROUPS = "Dose,Response,Arm\n1,2.1,a\n1,1.0,b\n2,3.9,a\n2,2.2,b\n3,6.2,a\n3,2.9,b\n4,7.9,a\n4,4.1,b\n"
WIDE = "t,Control,Treated\n1,2.1,1.0\n2,3.9,2.2\n3,6.2,2.9\n4,7.9,4.1\n"
RUNS = "Run 1: t,Run 1: s,Run 2: t,Run 2: s\n1,2.1,1,1.0\n2,3.9,2,2.2\n3,6.2,3,2.9\n4,7.9,4,4.1\n,,5,5.0\n"
TRIPLICATES = "Conc,OD 1,OD 2,OD 3\n1,0.11,0.12,0.10\n2,0.21,0.19,0.35\n3,0.30,,0.31\n4,0.42,0.40,0.39\n"
TRIPLICATE_POINTS = [(1, 0.11), (1, 0.12), (1, 0.10), (2, 0.21), (2, 0.19), (2, 0.35), (3, 0.30), (3, 0.31)]
TRIPLICATE_POINTS += [(4, 0.42), (4, 0.40), (4, 0.39)]
A, B = [(1, 2.1), (2, 3.9), (3, 6.2), (4, 7.9)], [(1, 1.0), (2, 2.2), (3, 2.9), (4, 4.1)]


def get_series_points(page):
    return [
        [(float(x), float(y)) for _, x, y in series_analysis.points]
        for series_analysis in page.analysis.series_analyses
    ]


def make_round_trip_copies(page):
    """Return pages restored from the link, the storage record and the exported data of `page`."""
    linked, stored = Page(), Page()
    linked.replace_document(
        run_to_completion(unpack_document(run_to_completion(pack_document(page.document, 32_000))))
    )
    stored.replace_document(
        run_to_completion(
            deserialize_document(
                [part.encode() for part in serialize_document(page.document, STORAGE)], STORAGE
            )
        )
    )
    return (
        linked,
        stored,
        Page().paste("".join(run_to_completion(export_data_chunks(page.analysis, as_csv=True)))),
    )


def make_two_series_page(layout):
    page = Page().paste({"rows": GROUPS, "columns": WIDE, "runs": RUNS.removesuffix(",,5,5.0\n")}[layout])
    if layout == "rows":
        series_actions.set_row_filter(page, "2")
    elif layout == "columns":
        series_actions.select_y_columns(page, [1, 2], as_replicates=False)
    return page


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("count", [2, 4])
def test_line_comparison_matches_statsmodels(count, weighted):
    rng = random.Random(count)
    groups = np.array([rng.randrange(count) for _ in range(40)])
    xs = np.array([round(rng.uniform(0, 10), 2) for _ in groups])
    ys = np.array([round(x * (1 + g / 10) + g + rng.gauss(0, 1), 2) for x, g in zip(xs, groups, strict=True)])
    sigmas = np.array([rng.choice([0.5, 1, 2]) if weighted else 1 for _ in groups])
    indicators = np.array([groups == g for g in dict.fromkeys(groups)], float).T
    pooled, parallel, separate = (
        sm.WLS(ys, np.column_stack(design), 1 / sigmas**2).fit()
        for design in ([xs, xs**0], [xs, indicators], [indicators * xs[:, None], indicators])
    )
    comparison = leastline.fit(xs, ys, group=groups, sy=sigmas if weighted else None).differences
    for key, restricted, full in (
        ("slopes_differ", parallel, separate),
        ("intercepts_differ", pooled, parallel),
    ):
        f, p, df = full.compare_f_test(restricted)
        assert [comparison[key]["f"], comparison[key]["p"], *comparison[key]["df"]] == pytest.approx(
            [f, p, df, full.df_resid]
        )
    assert comparison["common_slope"]["interval"] == pytest.approx(parallel.conf_int()[0])
    if count == 2:
        assert comparison["slope_difference"]["interval"] == pytest.approx(
            separate.t_test([-1, 1, 0, 0]).conf_int()[0]
        )
        first, second, first_intercept, second_intercept = separate.params
        assert comparison["crossing"]["x"] == pytest.approx(
            (first_intercept - second_intercept) / (second - first)
        )


def test_curve_comparison_uses_extra_sum_of_squares():
    xs, first, second = [1, 2, 3, 4, 5], [1.1, 3.8, 9.3, 15.9, 25.2], [1.4, 4.9, 10.1, 17.8, 26.3]
    separate_sse = sum(np.polyfit(xs, ys, 2, full=True)[1][0] for ys in (first, second))
    pooled_sse = np.polyfit(xs * 2, first + second, 2, full=True)[1][0]
    result = leastline.fit(xs, series={"a": first, "b": second}, model="poly2").differences["curves_differ"]
    assert (result["f"], result["df"]) == (
        pytest.approx((pooled_sse - separate_sse) / 3 / (separate_sse / 4)),
        [3, 4],
    )


def test_large_p_value_is_not_reported_as_equality():
    result = leastline.fit([1, 2, 3], series=[[1, 2.2, 2.9], [1.1, 1.9, 3.1]])
    assert "does not show that they are the same" in result.differences["verdict"]


@pytest.mark.parametrize("layout", ["rows", "columns", "runs"])
def test_edit_affects_one_series_and_survives_reparse_and_round_trips(layout):
    page = make_two_series_page(layout)
    assert (get_series_points(page), describe_series_comparison(page.analysis)[:17]) == (
        [A, B],
        "The slopes differ",
    )
    series_actions.show_series(page, 1)
    row_actions.toggle_excluded(page, page.table.get_row(0))
    page.type_cell(1, page.table.selection.y, "2.5")
    row_actions.remove_row(page, page.table.get_row(3))
    expected = [A, [(2, 2.5), (3, 2.9)]]
    settings_actions.set_read_option(page, "separator", "comma")
    assert [get_series_points(copy) for copy in (page, *make_round_trip_copies(page))] == [expected] * 4
    row_actions.toggle_excluded(page, page.table.get_row(0))
    assert get_series_points(page)[1][0] == B[0]


@pytest.mark.parametrize("layout", ["rows", "columns", "runs"])
def test_link_omits_hidden_series(layout):
    page = make_two_series_page(layout)
    series_actions.toggle_hidden(page, "0")
    linked = make_round_trip_copies(page)[0]
    values = {
        numbers.format_cell(i)
        for b in linked.table.blocks
        for numbers in b.columns.values()
        for i in range(len(b))
    }
    assert (get_series_points(linked), values & {"2.1", "3.9"}, len(linked.table.series)) == ([B], set(), 1)


@pytest.mark.parametrize("layout", ["rows", "columns", "runs"])
def test_formula_range_and_revised_paste_apply_to_all_series(layout):
    page = make_two_series_page(layout)
    axis_actions.set_axis_formula(page, "y", "2y")
    axis_actions.set_axis_limit(page, "from_", "2")
    page.paste(page.table.source.text.replace("2.9", "3.0"))
    assert get_series_points(page) == [[(2, 7.8), (3, 12.4), (4, 15.8)], [(2, 4.4), (3, 6), (4, 8.2)]]


def test_unequal_runs_are_series_by_reversible_assumption():
    page = Page().paste(RUNS)
    assert (get_series_points(page), [entry.name for entry in page.table.series]) == (
        [A, [*B, (5, 5)]],
        ["Run 1", "Run 2"],
    )
    (assumption,) = list_layout_assumptions(page.table)
    series_actions.override_assumption(page, assumption.option, str(assumption.answer))
    assert get_series_points(page) == [A]


def test_added_series_takes_typed_points():
    page = Page()
    for points in (A, B):
        for x, y in points:
            page.type_cell(page.table.listed_count, 0, str(x)).type_cell(
                page.table.listed_count - 1, 1, str(y)
            )
        series_actions.add_series(page)
    assert [get_series_points(copy) for copy in (page, *make_round_trip_copies(page)[:2])] == [[A, B, []]] * 3
    assert describe_series_comparison(page.analysis).startswith(
        "Of the 2 series with a fit, the slopes differ"
    )


def test_numeric_group_without_fit_does_not_affect_other_groups(tmp_path, capsys):
    (path := tmp_path / "runs.csv").write_text("Temp,t,c\n20,1,2\n20.0,2,4\n20,3,7\n30,1,5\n")
    assert main([str(path), "--group", "Temp", "--json"]) == 0
    groups = json.loads(capsys.readouterr().out)["groups"]
    assert (groups["20"]["parameters"]["slope"]["value"], groups["30"]["error"][:9]) == (2.5, "One point")


def test_more_than_twelve_series_are_rejected():
    with pytest.raises(leastline.LeastlineError, match="more than 12 series"):
        leastline.fit(range(26), range(26), group=[*range(13)] * 2)


def test_every_replicate_is_a_point():
    data = leastline.read(TRIPLICATES)
    result, (xs, ys) = data.fit().to_dict(), zip(*TRIPLICATE_POINTS, strict=True)
    line, means = (
        sm.OLS(ys, design).fit() for design in (sm.add_constant(xs), np.equal.outer(xs, range(1, 5)) * 1.0)
    )
    assert (result["df"], result["parameters"]["slope"]["stderr"]) == (9, pytest.approx(line.bse[1]))
    assert result["anova"]["lack_of_fit"]["f"] == pytest.approx(means.compare_f_test(line)[0])
    (assumption,) = data.assumptions
    assert leastline.read(TRIPLICATES, **{assumption["option"]: assumption["answer"]}).n == 4


def test_single_replicate_can_be_excluded():
    page = Page().paste(TRIPLICATES)
    page.select_row(RowPosition(0, 1, 3))
    row_actions.toggle_selection_excluded(page)
    assert [get_series_points(copy) for copy in (page, *make_round_trip_copies(page))] == [
        [[p for p in TRIPLICATE_POINTS if p != (2, 0.35)]]
    ] * 4
    row_actions.toggle_excluded(page, RowPosition(0, 1))
    assert page.fit.n == 8


@pytest.mark.parametrize(("kind", "divisor"), [("sd", 1), ("se", 3**0.5)])
def test_replicate_means_have_error_bars_and_do_not_change_fit(kind, divisor):
    page = Page().paste(TRIPLICATES)
    settings_actions.set_option(page, "readings", kind)
    _, ys, half_widths = page.analysis.means
    assert (page.fit.n, ys[1], half_widths[1]) == pytest.approx(
        (11, 0.25, np.std([0.21, 0.19, 0.35], ddof=1) / divisor)
    )


def test_empty_x_is_forward_filled_by_reversible_assumption():
    page = Page().paste("Conc,OD\n1,2.1\n,2.2\n2,4.1\n,4.3\n3,6.2\n,6.1\n").type_cell(5, 1, "6.0")
    settings_actions.set_read_option(page, "separator", "comma")
    assert get_series_points(page) == [[(1, 2.1), (1, 2.2), (2, 4.1), (2, 4.3), (3, 6.2), (3, 6)]]
    series_actions.override_assumption(page, "empty_x", "skip")
    assert get_series_points(page) == [[(1, 2.1), (2, 4.1), (3, 6.2)]]


def test_numbered_columns_with_large_spread_are_not_replicates():
    data = leastline.read("t,Sensor 1,Sensor 2\n1,2,50\n2,4,71\n3,7,88\n")
    assert (data.n, data.assumptions[0]["option"]) == (3, "series")


UNEVEN_RUNS = "Run 1: t,Run 1: s,Run 2: t,Run 2: s\n0,1,0,1\n10,2,20,2.1\n20,3.1,40,3\n"
SECOND_RUN_POINTS = [(0, 1), (20, 2.1), (40, 3)]


def test_run_keeps_its_x_column_however_y_is_selected():
    page = Page().paste(UNEVEN_RUNS)
    settings_actions.select_column(page, "y", "3")
    assert get_series_points(page) == [SECOND_RUN_POINTS]
    series_actions.override_assumption(page, "series", "2,4")
    assert get_series_points(page)[1] == SECOND_RUN_POINTS
    series_actions.select_y_columns(page, [1, 3], as_replicates=True)
    assert "different xs" in page.notification.text
    page.paste("Time,Control,Time,Treated" + UNEVEN_RUNS[UNEVEN_RUNS.index("\n") :])
    series_actions.select_y_columns(page, [1, 3], as_replicates=False)
    assert get_series_points(page)[1] == SECOND_RUN_POINTS
    assert (
        leastline.read(UNEVEN_RUNS, y="Run 2: s").xs
        == leastline.read(UNEVEN_RUNS, x="Run 2: t").xs
        == [0, 20, 40]
    )


def test_column_name_in_formula_refers_to_that_column_in_every_series():
    result = leastline.read("Load,L1,L2\n0,10,10.5\n2,12,12.7\n4,14,14.9\n").fit(y_as="L2-L1")
    assert (result.n, result.slope) == (3, 0.1)
    data = leastline.read(WIDE, series="Control,Treated")
    assert data.fit(y_as="y-Control").groups["Treated"].slope == pytest.approx(1 - 1.97)
    with pytest.raises(leastline.LeastlineError, match="write y"):
        data.fit(y_as="ln(Control)")


def test_irregular_empty_x_is_not_forward_filled():
    page = Page().paste("Conc,Abs\n5,0.1\n,0.11\n10,0.2\n,0.21\n")
    assert page.paste("Conc,Abs\n5,0.1\n,0.11\n10,0.2\n,0.21\n,0.25\n,0.26\n").fit.n == 2


def test_sparse_column_is_x_beside_replicate_numbers():
    rows = "".join(
        f"{conc if i == 1 else ''},{i},{conc / 50 + i / 100:.2f}\n" for conc in (5, 10, 20) for i in (1, 2, 3)
    )
    assert leastline.read("Conc,Rep,Abs\n" + rows).fit().slope == 0.02


def test_reparse_forward_fills_from_source_values():
    page = Page().paste("Conc,Abs\n5,0.1\n,0.11\n10,0.2\n,0.21\n20,0.41\n,0.4\n").type_cell(0, 0, "6")
    row_actions.remove_row(page, page.table.get_row(2))
    settings_actions.swap_axes(page)
    before = get_series_points(page)
    settings_actions.set_read_option(page, "decimal", "point")
    assert get_series_points(page) == before == [[(0.1, 6), (0.11, 5), (0.21, 10), (0.41, 20), (0.4, 20)]]


def test_added_rows_keep_their_group_after_regrouping():
    page = Page().paste("Arm,x,y\na,1,2\n,2,4\n,3,6.1\nb,1,3\n,2,6\n,3,9.2\n")
    series_actions.set_row_filter(page, "0")
    series_actions.show_series(page, 1)
    row_actions.remove_row(page, page.table.get_row(0))
    page.type_cell(2, 1, "9").type_cell(2, 2, "8")
    settings_actions.set_read_option(page, "decimal", "point")
    for value in ("-1 ", "0"):
        series_actions.set_row_filter(page, value)
    assert get_series_points(page)[1] == [(2, 6), (3, 9.2), (9, 8)]


def test_weight_column_applies_to_every_series():
    result = leastline.read("x,A,B,w\n1,1,2,1\n2,2,5,4\n3,4,6,2\n", series="A,B").fit(weights="w")
    assert result.groups["B"].slope == pytest.approx(
        np.polyfit([1, 2, 3], [2, 5, 6], 1, w=np.sqrt([1, 4, 2]))[0]
    )


@pytest.mark.parametrize(
    ("names", "count"),
    [
        ("Trial 1 (s),Trial 2,Trial 4", 9),
        ("1st,2nd,3rd", 9),
        ("Trial I,Trial II,Trial III", 9),
        ("Abs,Abs.1,Abs.2", 9),
        ("1 M,2 M,3 M", 3),
        ("OD,Unnamed: 2,Unnamed: 3", 9),
        ("OD 1,OD 2,SD", 6),
    ],
)
def test_replicates_are_detected_by_column_names(names, count):
    assert leastline.read(f"L,{names}\n20,0.9,0.91,0.89\n40,1.27,1.26,1.28\n60,1.55,1.56,1.54\n").n == count


def test_trials_under_merged_header_are_replicates():
    data = leastline.read("L (cm),Time (s),\n,Trial 1,Trial 2\n20,0.9,0.91\n40,1.27,1.26\n60,1.55,1.56\n")
    assert (data.n, data.x_label, data.y_label) == (6, "L (cm)", "Time Trial (s)")


def test_run_time_column_is_not_treated_as_row_number():
    assert leastline.read(RUNS, y="Run 2: s").x_label == "Run 2: t"


def test_filter_uses_forward_filled_group_labels():
    text = "Group,x,y\nA,1,2\n,2,4\n,3,6\nB,1,3\n,2,6\n,3,9\n"
    data = leastline.read(text, where=("Group", "B"))
    assert (data.n, data.fit().slope) == (3, 3)


@pytest.mark.parametrize(
    "rows",
    [
        "A,1,2 ,2,4 B,1,3 ,2,6 A,3,6 ,4,8 B,3,9 ,4,12",
        "A,1,2 〃,2,4 B,1,3 〃,2,6 〃,3,9 〃,4,12",
        "A,1,2 ,2,4 ,4,8 Total,7,14 B,1,3 ,2,6 ,4,12 ,5,15 Total,12,36",
    ],
)
def test_group_labels_are_filled_with_repeats_ditto_marks_and_totals(rows):
    data = leastline.read("\n".join(["Group,x,y", *rows.split()]), where=("Group", "B"))
    assert (data.n, data.fit().slope) == (4, 3)


def test_forward_filled_group_labels_are_reversible_assumption():
    text = "x,y,Note\n1,2,ok\n2,4,\n3,6,\n4,18,spilt\n5,10,\n6,12,\n"
    assert leastline.read(text).assumptions == []
    (assumption,) = leastline.read(text, where=("Note", "spilt")).assumptions
    assert leastline.read(text, group="Note").assumptions == [assumption]
    data = leastline.read(text, where=("Note", "spilt"), read_as=assumption["answer"])
    assert (data.n, data.assumptions) == (1, [])
