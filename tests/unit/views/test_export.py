import csv
import re
from io import StringIO

import pytest

from leastline.core.tasks import run_to_completion
from leastline.document.analysis import analyse_document
from leastline.table.block import RowPosition
from leastline.table.edits import set_excluded
from leastline.views.export import export_data_chunks, export_results
from leastline.views.spreadsheet import escape_spreadsheet_text
from page.state import settings_actions
from page.state.row_actions import toggle_excluded
from tests.documents import apply_to_table, make_analysis, make_document
from tests.page import Page


def parse_csv(text):
    return list(csv.reader(StringIO(text)))


def test_data_export_has_fitted_values_and_residuals():
    analysis = run_to_completion(
        analyse_document(
            apply_to_table(
                set_excluded, make_document("t,v\n0,1\n5,100\n1,-2\n2,1\n"), [RowPosition(0, 1)], True
            )
        )
    )
    header, *body = parse_csv("".join(run_to_completion(export_data_chunks(analysis, as_csv=True))))
    assert header == ["t", "v", "Fitted", "Residual", "Included", "Fit"]
    assert body[0][5] == "1 row excluded"
    assert [[*map(float, row[:4]), row[4]] for row in body] == [
        [0, 1, 0, 1, "yes"],
        [5, 100, 0, 100, "no"],
        [1, -2, 0, -2, "yes"],
        [2, 1, 0, 1, "yes"],
    ]


@pytest.mark.parametrize("label", ["=SUM(A1)", "+1", "-2+3", "@cmd", "\t=1", '"=1'])
def test_formula_like_label_is_escaped(label):
    assert escape_spreadsheet_text(label).startswith("'")
    header = parse_csv(run_to_completion(export_data_chunks(make_analysis(x_label=label), as_csv=True))[0])[0]
    assert header[0] == escape_spreadsheet_text(label)


def export_results_text(analysis, as_csv=True):
    return run_to_completion(export_results(analysis, as_csv))


def test_results_have_full_precision_and_escaped_names():
    text = export_results_text(make_analysis(unknowns="=HYPERLINK(1): 4"))
    slope = next(row for row in parse_csv(text) if row[:1] == ["slope"])
    assert [float(cell) for cell in slope[1:3]] == [0.9, pytest.approx(0.2516611478423583, rel=1e-15)]
    assert any(row[:1] == ["'=HYPERLINK(1)"] for row in parse_csv(text))
    assert max(len(digits.replace(".", "").strip("0")) for digits in re.findall(r"[\d.]+", text)) == 17


def test_results_include_units_dates_and_calibration():
    text = export_results_text(
        make_analysis("Day,Mass (g)\n2026-01-01,1\n2026-01-03,2.1\n2026-01-05,3\n2026-01-07,4.1\n", at="10")
    )
    assert "Mass (g) against Day" in text and "g/day" in text and "2026-01-11" in text
    text = export_results_text(make_analysis(weighting="1/x", unknowns="A: 4"))
    assert "weighted by 1/x" in text and "Standards" in text
    assert "Detection" in export_results_text(make_analysis())


def test_export_keeps_decimal_comma_of_source():
    analysis = make_analysis("x;y\n1;3,125\n2;4,5\n3;7,25\n")
    assert (
        "".join(run_to_completion(export_data_chunks(analysis, as_csv=True)))
        .splitlines()[1]
        .startswith("1;3,125;2,8958")
    )
    assert "slope\t2,0625\t" in export_results_text(analysis, as_csv=False)


@pytest.mark.parametrize("as_csv", [True, False])
@pytest.mark.parametrize(
    ("text", "settings"),
    [
        ("x,y\n1,2.50\n2,3\n3,5\n4,4\n5,16\n", {}),
        ("x;y\n1;3,125\n2;4,5\n3;7,25\n4;9\n5;9,5\n", {"model": "poly2", "weighting": "1/x"}),
        ("t,v,σv\n1,2,0.1\n2,3,0.2\n3,5,0.1\n4,4,0.5\n5,7,0.3\n", {"weighting": "sigma"}),
        ("t,v,σt,σv\n1,2,.1,.1\n2,3,.1,.2\n3,5,.3,.1\n4,4,.2,.5\n5,7,.1,.3\n", {"model": "york"}),
        ("d,v\n2026-01-01 06:00,1\n2026-01-02,3\n2026-01-04,4\n2026-01-09,8\n", {"time_unit": "hours"}),
        ("d,v\n1 Apr,1\n3 Apr,3\n14 Apr,4\n9 May,8\n", {}),
        ("t,v\n0:00:10,1\n0:01:30,3\n0:02:00,4\n1:00:00,8\n", {"time_unit": "minutes", "model": "exp"}),
    ],
)
def test_exported_data_reimports_to_same_fit(text, settings, as_csv):
    first = Page().paste(text)
    for name, value in settings.items():
        settings_actions.set_option(first, name, value)
    toggle_excluded(first, RowPosition(0, 1))
    second = Page().paste("".join(run_to_completion(export_data_chunks(first.analysis, as_csv))))
    assert second.points == first.points and not second.question
    assert [p.value for p in second.fit.parameters] == [p.value for p in first.fit.parameters]
