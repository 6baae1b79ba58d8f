import csv
import io
import random

import pytest

import leastline
from leastline import LeastlineError
from tests.unit.reader.helpers import get_points, get_reversals, read_points


def test_random_dialects_round_trip():
    rng = random.Random(1)
    for _ in range(150):
        decimal, thousands = rng.choice([".,", ",.", ".'", (".", ""), (",", "")])
        translation = str.maketrans({",": thousands, ".": decimal, "-": rng.choice("-−")})
        points = [(rng.randrange(10**8) / 10**4, rng.randrange(-(10**8), 10**8) / 10**4) for _ in range(6)]
        buffer = io.StringIO()
        writer = csv.writer(
            buffer,
            delimiter=rng.choice("\t,;| "),
            quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
            lineterminator=rng.choice(["\n", "\r\n", "\r"]),
        )
        writer.writerows([["Report"], []] if rng.random() < 0.5 else [])
        writer.writerow(["mass", "length"])
        writer.writerows([f"{value:,.4f}".translate(translation) for value in point] for point in points)
        assert read_points(buffer.getvalue()) == points, buffer.getvalue()


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("row_count", [2, 5, 6])
@pytest.mark.parametrize(
    ("header", "row_format"), [("Group x y", "{0} {1} {2}"), ("x y Group", "{1} {2} {0}")]
)
def test_ditto_marks_do_not_open_quoted_cell(separator, row_count, header, row_format):
    rows = [row_format.format(label, x, 2 * x + 1) for x, label in enumerate('A""B""'[:row_count], 3)]
    text = "\n".join([header, *rows]).replace(" ", separator)
    assert read_points(text) == [(x, 2 * x + 1) for x in range(3, 3 + row_count)]


@pytest.mark.parametrize("separator", "\t,;")
@pytest.mark.parametrize("row_format", ["{x}|{y}|{note}", "{note}|{x}|{y}", "{x}|{note}|{y}"])
@pytest.mark.parametrize("note", ['"two\nlines"', '"first\n\nthird"'])
@pytest.mark.parametrize("note_indexes", [(0,), (1, 3), (4, 6)])
def test_multiline_cell_does_not_bound_table(separator, row_format, note, note_indexes):
    xs = (258, 691, 27, 87, 120, 72, 28)
    rows = [
        row_format.format(x=x, y=2 * x + 1, note=note if index in note_indexes else "").rstrip("|")
        for index, x in enumerate(xs)
    ]
    text = "\n".join([row_format.format(x="x", y="y", note="Note"), *rows, "", "The end"])
    assert read_points(text.replace("|", separator)) == [(x, 2 * x + 1) for x in xs]


def test_quoted_cell_may_hold_separator_or_line_break():
    assert read_points('Sign,x,y\n",",1,3\n"a\n",2,5\nb,4,9\n') == [(1, 3), (2, 5), (4, 9)]


def build_aligned_table(rng):
    """Return a space-aligned table with empty cells, and the points of its rows that have both a and b."""
    row_count, decimal_places = rng.randint(6, 10), rng.randint(1, 2)
    maxima = rng.choices([9, 200, 5000], k=rng.randint(3, 4))
    rows = [[f"{rng.uniform(1, maximum):.{decimal_places}f}" for maximum in maxima] for _ in range(row_count)]
    for row in rng.sample(rows, rng.randint(1, row_count - 2)):
        row[rng.randrange(len(maxima))] = ""
    points = [(float(a), float(b)) for a, b, *_ in rows if a and b]
    table = [list("abcd"[: len(maxima)]), *rows]
    if rng.random() < 0.5:
        labels = ["Tree", *rng.choices(["Oak", "Fir", "Red oak"], k=row_count)]
        table = [[label, *row] for label, row in zip(labels, table, strict=True)]
    if rng.random() < 0.5:
        notes = ["Note", *rng.choices(["", "", "", "", "redo", "too hot"], k=row_count)]
        table = [[*row, note] for note, row in zip(notes, table, strict=True)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    pad, gap = rng.choice([str.ljust, str.rjust]), " " * rng.randint(2, 4)
    return "".join(gap.join(map(pad, row, widths, strict=True)).rstrip() + "\n" for row in table), points


def test_empty_cells_in_aligned_table_shift_no_value():
    rng = random.Random(3)
    for _ in range(200):
        text, points = build_aligned_table(rng)
        assert read_points(text, "a", "b") == points, text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1    2\n10    21\n1000    1999\n", [(1, 2), (10, 21), (1000, 1999)]),
        ("1  2.1\n2       3.9\n3       6.2\n4  8.5\n", [(1, 2.1), (2, 3.9), (3, 6.2), (4, 8.5)]),
        ("7 23.4 60 redo\n12 21.1 168\n22 25.5 170\n", [(7, 23.4), (12, 21.1), (22, 25.5)]),
    ],
)
def test_empty_cell_is_distinguished_from_uneven_spacing(text, expected):
    assert read_points(text, 1, 2) == expected


def test_aligned_table_with_labels_and_notes_is_not_prose():
    text = (
        "Tree      a    b Note\nOak     154\nRed oak 172 1162\nFir     116 2296 too hot\n"
        "Red oak 191   30 redo\nRed oak 157      redo\nFir     162 2594 too hot\n"
    )
    assert read_points(text) == [(172, 1162), (116, 2296), (191, 30), (162, 2594)]


@pytest.mark.parametrize("header", ["", "Date Weight\n"])
@pytest.mark.parametrize(
    ("dates", "days"),
    [
        (["1 Apr 2024", "2 Apr 2024", "5 May 2024"], [0, 1, 34]),
        (["Apr 1, 2020", "Apr 1, 2022", "Apr 1, 2025"], [0, 730, 1826]),
        (["Mon 1 Apr 2024", "Tue 2 Apr 2024", "Fri 5 Apr 2024"], [0, 1, 4]),
        (["1 Apr 2024 9:00 AM", "1 Apr 2024 3:00 PM", "2 Apr 2024 9:00 PM"], [0, 0.25, 1.5]),
        (["Nov 2023", "Dec 2023", "Jan 2024"], [0, 30, 61]),
        (["Q3 2024", "Q4 2024", "Q1 2025"], [0, 92, 184]),
        (["1 Apr 24", "2 Apr 24", "5 Apr 24"], [0, 1, 4]),
        (["1 Apr", "8 May", "15 Jun"], [0, 37, 75]),
    ],
)
def test_date_with_spaces_is_one_cell(header, dates, days):
    ys = [80.5, 79.5, 77]
    text = header + "".join(f"{date} {y}\n" for date, y in zip(dates, ys, strict=True))
    assert read_points(text) == list(zip(days, ys, strict=True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("n d (in)\n1 1/2\n2 1\n3 1 1/2\n4 2 3/4\n", [(1, 0.5), (2, 1), (3, 1.5), (4, 2.75)]),
        ("n v\n1 990\n2 12 500\n3 13 250\n4 14 200\n", [(1, 990), (2, 12500), (3, 13250), (4, 14200)]),
        ("n v\n1 11 000\n2 12 500\n3 13 250\n4 14 200\n", [(1, 11000), (2, 12500), (3, 13250), (4, 14200)]),
        ("1 8 x 10^2\n2 1.5 × 10³\n3 2.1 x 10^3\n", [(1, 800), (2, 1500), (3, 2100)]),
        ("1,5, 2,1\n2,5, 3,9\n3,5, 6,2\n", [(1.5, 2.1), (2.5, 3.9), (3.5, 6.2)]),
        ("34,1 175,35 ok\n38,5 182,32 ok\n42,9 193,4 ok\n", [(34.1, 175.35), (38.5, 182.32), (42.9, 193.4)]),
        (
            "Oak 03/13/2024 09:00 AM 2.5\nElm 03/14/2024 09:00 AM 3.5\nAsh 03/16/2024 09:00 AM 5.5\n",
            [(0, 2.5), (1, 3.5), (3, 5.5)],
        ),
        (
            "Oak   Mar 13, 2024   2,5\nElm   Mar 14, 2024   3,5\nAsh   Mar 16, 2024   5,5\n",
            [(0, 2.5), (1, 3.5), (3, 5.5)],
        ),
    ],
)
def test_separator_inside_value_does_not_split_it(text, expected):
    assert read_points(text) == expected


def test_leading_zero_after_comma_implies_single_column():
    data = leastline.read("1,05\n2,10\n3,25\n")
    assert (get_points(data), get_reversals(data)) == (
        [(1, 1.05), (2, 2.1), (3, 3.25)],
        [("separator", "comma")],
    )


def test_extra_cells_in_single_column_shift_no_row():
    assert read_points("v\n5\n7\tredo\n9\n12\n", separator="tab")[-2:] == [(3, 9), (4, 12)]
    assert read_points("v\n5\n7,redo\n9\n12\n", separator="comma")[-2:] == [(3, 9), (4, 12)]


def test_thousands_commas_in_unquoted_csv_are_refused():
    with pytest.raises(LeastlineError, match="commas seem"):
        leastline.read("x,y\n1,990\n2,1,180\n3,1,320\n4,1,500\n")
