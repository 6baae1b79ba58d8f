import pytest

import leastline
from leastline.core.tasks import run_to_completion
from leastline.document.analysis import analyse_document
from leastline.views.export import export_data_chunks
from tests.documents import AS_WRITTEN, format_table, make_analysis
from tests.unit.reader.helpers import get_points


def export_data(analysis, as_csv):
    return "".join(run_to_completion(export_data_chunks(analysis, as_csv)))


@pytest.mark.parametrize("decimal", ["point", "comma"])
@pytest.mark.parametrize("as_csv", [True, False])
@pytest.mark.parametrize(
    ("xs", "ys"),
    [
        ([1, 2, 3, 4, 6, 7], [2, 3, 5, 7, 11, 13]),
        ([1, 2, 3, 4, 5], [2, 4.1, 5.9, 8.2, 9.9]),
        ([1, 2, 3, 5, 11], [990, "1.180", 870, 9999, 5]),
        ([202401, 202405, 202411, 202502], [1, 2, 4, 7]),
        ([11, 12, 1, 2], [1, 2, 4, 7]),
    ],
)
def test_export_reopens_without_inference(xs, ys, as_csv, decimal):
    analysis = make_analysis(format_table(xs, ys), read_options=AS_WRITTEN, export_decimal=decimal)
    data = leastline.read(export_data(analysis, as_csv))
    assert get_points(data) == [(x, float(y)) for x, y in zip(xs, ys, strict=True)]


@pytest.mark.parametrize("decimal", ["point", "comma"])
@pytest.mark.parametrize("as_csv", [True, False])
@pytest.mark.parametrize(
    ("x_label", "y_label"), [("0.5", "1.5"), ("t", "0.5"), ("2019", "2020"), ("n", "Total")]
)
def test_export_reopens_with_any_labels(x_label, y_label, as_csv, decimal):
    document = leastline.read(f"{x_label}\t{y_label}\n1\t2.5\n2\t4\n4\t7.25\n", header=1).build_document(
        export_decimal=decimal
    )
    data = leastline.read(export_data(run_to_completion(analyse_document(document)), as_csv))
    assert (data.y_label, get_points(data)) == (y_label, [(1, 2.5), (2, 4), (4, 7.25)])


@pytest.mark.parametrize("as_csv", [True, False])
@pytest.mark.parametrize("labels", [("0.5", "1.5"), ("A", "Total")])
def test_export_of_series_reopens_whole(labels, as_csv):
    rows = "{0},1,2\n{0},2,4\n{0},4,7\n{1},1,3\n{1},2,6\n{1},4,13\n".format(*labels)
    document = leastline.read("Dose,t,v\n" + rows, "t", "v").build_document(group="Dose")
    data = leastline.read(export_data(run_to_completion(analyse_document(document)), as_csv))
    assert get_points(data) == [(1, 2), (2, 4), (4, 7), (1, 3), (2, 6), (4, 13)]


def test_exported_x_that_counts_rows_stays_x():
    data = leastline.read(export_data(make_analysis("Student,Score\n1,70\n2,52\n3,91\n4,60\n5,83\n"), True))
    assert (data.xs, data.assumptions) == ([1, 2, 3, 4, 5], [])


def test_exported_yearless_dates_continue_through_new_year():
    header = "Date,x (days since 31 Dec),T,Fitted,Residual,Included\n"
    text = header + "31 Dec,0,5,5,0,yes\n1 Jan,1,7,7,0,yes\n3 Jan,3,11,11,0,yes\n"
    assert get_points(leastline.read(text, "Date", "T")) == [(0, 5), (1, 7), (3, 11)]
