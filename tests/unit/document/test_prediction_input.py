from fractions import Fraction

import pytest

from leastline import LeastlineError
from leastline.core.tasks import run_to_completion
from leastline.document.prediction_input import parse_unknowns, parse_x_list
from leastline.reader.typed_input import parse_typed_number
from tests.documents import make_analysis, make_document


def test_unknowns_are_parsed_with_names_replicates_and_header():
    samples, header = parse_unknowns(
        make_document(), "Name\tSignal\nA: 1.5, 2.5\n7\nSample 2\t0,5\t0,25\nB 3.0 4\nA\t3.5\n"
    )
    assert samples == [("A", [1.5, 2.5, 3.5]), ("Unknown 3", [7]), ("Sample 2", [0.5, 0.25]), ("B", [3, 4])]
    assert header == "Name\tSignal"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("90,91", "one number or two"),
        ("Sample 1 0.5", "colon"),
        ("A: 1, <0.05", "“<0.05”"),
        ("1\nB:", "no reading"),
        ("101\t3230\t3410", "is 101 a name"),
        ("1\t20\t21", "is 1 a name"),
        ("101\t105\t107\n102\t99\t98", "is 102 a name"),
        ("Tube 1,0.52,0.54", "colon"),
        ("A 1:10 0.52 0.54", "colon"),
        ("pH 7.4  0.52", "colon"),
        ("10:30 0.52", "“10:30”"),
        ("A: 15,230, 15,410", "15.23 or 15230"),
        ("O.52\n0.54", "Line 1|not a number"),
        ("A: 0.5z\nB: 0.54", "“0.5z”"),
    ],
)
def test_ambiguous_unknowns_are_rejected(text, message):
    with pytest.raises(LeastlineError, match=message):
        parse_unknowns(make_document(), text, (2, 20))


def test_comma_is_decimal_separator_if_table_uses_it():
    assert parse_unknowns(make_document("1;2,5\n2;3,5\n"), "2,75")[0] == [("Unknown 1", [2.75])]


def test_date_axis_accepts_dates_and_numbers():
    assert run_to_completion(
        parse_x_list(make_document("2026-01-01,1\n2026-01-03,2\n"), "5 Jan 2026\n1.5")
    ) == [
        4,
        Fraction(3, 2),
    ]


def test_ambiguous_number_is_rejected_with_both_interpretations():
    with pytest.raises(LeastlineError, match=r"Write it as 1\.25 or 1250"):
        parse_typed_number("1,250")


@pytest.mark.parametrize(
    ("source", "typed", "name", "readings"),
    [
        ("1;0,25\n2;0,75\n", "A: 0,52, 0,54", "A", ["0.52", "0.54"]),
        ("1,0.25\n2,0.75\n", "A: 0,52, 0,54", "A", ["0.52", "0.54"]),
        ("1,10000.5\n2,20000.5\n", "A: 15,230, 15,410", "A", ["15230", "15410"]),
        ("1;10,5\n2;20,5\n", "A: 15,230, 15,410", "A", ["15.23", "15.41"]),
        ("1,0.25\n2,0.75\n", "Sample 1.1\t0.52\t0.54", "Sample 1.1", ["0.52", "0.54"]),
        ("1,0.25\n2,0.75\n", "Dil 1:1\t0.72", "Dil 1:1", ["0.72"]),
        ("1,0.25\n2,0.75\n", "Dil 1:10: 0.72", "Dil 1:10", ["0.72"]),
        ("1,0.25\n2,0.75\n", "A: 0.52; 0.54", "A", ["0.52", "0.54"]),
        ("1,0.25\n2,0.75\n", "A:\t0.52\t0.54", "A", ["0.52", "0.54"]),
        ("1,0.25\n2,0.75\n", "S1:0.52", "S1", ["0.52"]),
        ("1,0.25\n2,0.75\n", "0.52; 0.54", "Unknown 1", ["0.52", "0.54"]),
        ("1,10000\n2,20000\n", "Sample 101  15230  15410", "Sample 101", ["15230", "15410"]),
    ],
)
def test_unknowns_use_number_format_of_table(source, typed, name, readings):
    analysis = make_analysis(source)
    assert parse_unknowns(analysis.document, typed, analysis.points.y_bounds)[0] == [
        (name, list(map(Fraction, readings)))
    ]


def test_typed_dates_use_date_order_of_table():
    assert run_to_completion(parse_x_list(make_document("03/01/2026,1\n03/15/2026,2\n"), "04/03/2026")) == [
        33
    ]
    assert run_to_completion(parse_x_list(make_document("01/03/2026,1\n15/03/2026,2\n"), "04/03/2026")) == [3]
    with pytest.raises(LeastlineError, match="year-month-day"):
        run_to_completion(parse_x_list(make_document("2026-03-01,1\n2026-03-15,2\n"), "04/03/2026"))


def test_date_without_year_resolves_nearest_to_data():
    analysis = make_analysis("1 Nov,1\n15 Nov,2\n20 Dec,4\n")
    assert run_to_completion(parse_x_list(analysis.document, "5 Jan\n30 Oct", analysis.points.x_bounds)) == [
        65,
        -2,
    ]
    assert analysis.document.time_axis_description == "days since 1 Nov"


def test_time_of_day_resolves_past_midnight_if_data_does():
    analysis = make_analysis("t,T\n22:30,80\n23:30,79\n0:30,78\n1:30,77\n", time_unit="hours")
    assert run_to_completion(
        parse_x_list(analysis.document, "01:00\n22:00\n26:00", analysis.points.x_bounds)
    ) == [
        25,
        22,
        26,
    ]
