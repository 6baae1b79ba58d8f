"""Headers that are common in lab sheets and logger exports give the expected default axes."""

import pytest

import leastline
from tests.unit.reader.helpers import get_points, read_data

POINTS = [(10, 2.5), (20, 4), (40, 7.25), (50, 9)]


def build_table(header, row_format):
    rows = (row_format.format(number=number, x=x, y=y) for number, (x, y) in enumerate(POINTS, 1))
    return "\n".join([header, *rows, ""])


@pytest.mark.parametrize(
    ("header", "row_format", "labels"),
    [
        ('"#","Load, N","Length, cm"', "{number},{x},{y}", ("Load, N", "Length, cm")),
        ("#,Load,Length,Note", "{number},{x},{y},", ("Load", "Length")),
        ("No.\tU (V)\tI (A)", "{number}\t{x}\t{y}", ("U (V)", "I (A)")),
        ("Standard\tConc\tAbs", "{number}\t{x}\t{y}", ("Conc", "Abs")),
        ("Standard\tAbs\tBlank", "{x}\t{y}\t{number}", ("Standard", "Abs")),
        ("Sl. No.\tConc\tAbs", "{number}.\t{x}\t{y}", ("Conc", "Abs")),
        ("   Load (N)  Length", "{number}        {x}    {y}", ("Load (N)", "Length")),
        ("   Obs  Load  Length", "     {number}    {x}    {y}", ("Load", "Length")),
        ("Load\tLength\n±0.1\t±0.05", "{x}\t{y}", ("Load", "Length")),
        ("\tTemperature\t\t\nTime\t20\t30\t40", "{x}\t{y}\t1{y}\t2{y}", ("Time", "20")),
        ("Enzyme lab\t\t\t\nTime\t20\t30\t40", "{x}\t{y}\t1{y}\t2{y}", ("Time", "20")),
    ],
)
def test_default_axes_follow_header(header, row_format, labels):
    data = leastline.read(build_table(header, row_format))
    assert (data.x_label, data.y_label, get_points(data)) == (*labels, POINTS)


@pytest.mark.parametrize("label", ["Σ", "∑"])
def test_summation_sign_labels_total(label):
    text = build_table("\tx\ty", "\t{x}\t{y}") + f"{label}\t120\t22.75\n"
    with pytest.warns(UserWarning, match="total"):
        assert get_points(leastline.read(text)) == POINTS


@pytest.mark.parametrize(
    ("header", "labels"),
    [
        ("Mass (kg),Δx (m),Force (N)", ("Mass (kg)", "Δx (m)")),
        ("Trial,Δx (m),F (N)", ("Δx (m)", "F (N)")),
        ("L (cm),Δx (mm),F (N)", ("L (cm)", "F (N)")),
    ],
)
def test_column_in_a_unit_of_its_own_is_no_uncertainty(header, labels):
    data = read_data(f"{header}\n1,0.02,9.8\n2,0.05,19.6\n3,0.06,29.4\n")
    assert (data.x_label, data.y_label) == labels


def test_square_table_of_named_lines_raises_a_question_about_its_orientation():
    text = "Conc,0,5,10,20\nAbs 1,0,1.0,2.0,4.1\nAbs 2,0,1.1,2.1,4.0\nAbs 3,0,0.9,2.0,3.9\n"
    assert sorted(set(read_data(text, answer="rows").xs)) == [0, 5, 10, 20]
    assert read_data(text, answer="columns").n == 4
