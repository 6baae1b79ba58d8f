import pytest

import leastline
from leastline import LeastlineError
from tests.unit.reader.helpers import get_points, read_points

POINTS = [(1, 2.5), (2, 4), (4, 7.25)]
TEXTS = {
    "old Mac line ends": "1,2.5\r2,4\r4,7.25",
    "comma and space": "x, y\n1, 2.5\n2, 4\n4, 7.25\n",
    "comma and tab": "1,\t2.5\n2,\t4\n4,\t7.25\n",
    "pipes": "x|y\n1|2.5\n2|4\n4|7.25\n",
    "spaces and decimal commas": "1 2,5\n2 4\n4 7,25\n",
    "quoted decimal commas": '"1","2,5"\n"2","4"\n"4","7,25"\n',
    "tabs that line up": "1\t\t2.5\n2\t4\n4\t\t\t7.25\n",
    "trailing separators": "x;y;;\n1;2,5;;\n2;4;;\n4;7,25;;\n;;;\n",
    "leading empty column": ",,\n,x,y\n,1,2.5\n,2,4\n,4,7.25\n",
    "Excel's sep line": "sep=;\nx;y\n1;2,5\n2;4\n4;7,25\n",
    "saved as one column": '"x,y"\n"1,2.5"\n"2,4"\n"4,7.25"\n',
    "comments": "# run 7, 2 May\n1,2.5\n# 3,9\n2,4\n// 5,5\n4,7.25\n",
    "preamble": "Model,DS-10\nGain,5\nRange,0,10\nPoints,3\n\nt,v\n1,2.5\n2,4\n4,7.25\n",
    "preamble of numbers": "Points,Rate\n3,50\n\nt,v\n1,2.5\n2,4\n4,7.25\n",
    "a year as title": "2026\nx,y\n1,2.5\n2,4\n4,7.25\n",
    "units row": "t,v\ns,m/s\n1,2.5\n2,4\n4,7.25\n",
    "repeated header": "t,v\n1,2.5\n2,4\n\nt,v\n4,7.25\n",
    "line break in a name": '"t\n(s)",v\n1,2.5\n2,4\n4,7.25\n',
    "line break in a note": 'x,y,note\n1,2.5,"a\n9,9"\n2,4,\n4,7.25,b\n',
    "stray quote": 'name,x,y\n"a,1,2.5\nb,2,4\nc,4,7.25\n',
    "labelled totals": "name,x,y\nA,1,2.5\nB,2,4\nMax,4,7.25\n",
    "totals and means": (
        "name,x,y\nA,1,2.5\nB,2,4\nSubtotal,3,6.5\nC,4,7.25\nTotal,7,13.75\nMean,2.3,4.6\nSource: lab 4\n"
    ),
    "a second table": "x,y\n1,2.5\n2,4\n4,7.25\n\nslope,intercept\n1.6,0.9\n",
    "settings on the right": "x,y,,Gain,5\n1,2.5,,Rate,50\n2,4\n4,7.25\n",
    "a bad first row": "x,y\n0,oops\n1,2.5\n2,4\n4,7.25\n",
    "missing values": "1,2.5\n1.5,<0.05\n#N/A,3\n2,4\n3,#DIV/0!\n4,7.25\n",
    "units in cells": "1 s\t2.5 m/s^2\n2 s\t4 m/s^2\n4 s\t7.25 m/s^2\n",
    "currency": "1\t$2.50\n2\t$ 4.00\n4\t7.25\n",
    "euros": "1;2,50 €\n2;4,00 €\n4;7,25 €\n",
    "percent": "1%,2.5%\n2%,4%\n4%,7.25%\n",
    "an id column": "id,t,v\n101,1,2.5\n102,2,4\n107,4,7.25\n",
    "a counter": "Trial,t,v\n1,1,2.5\n2,2,4\n3,4,7.25\n",
    "numbered labels": "#1,1,2.5\n#2,2,4\n#3,4,7.25\n",
    "a mostly empty column": "a,t,v\n,1,2.5\n9,2,4\n,4,7.25\n",
    "y before x": "y,x\n2.5,1\n4,2\n7.25,4\n",
    "years as names": "Country,2019,2020\nA,1,2.5\nB,2,4\nC,4,7.25\n",
    "pairs on lines": "(1, 2.5)\n(2, 4)\n(4, 7.25)\n",
    "named points": "A(1; 2,5) B(2; 4) C(4; 7,25)",
    "tuples": "points = [(1,2.5),(2,4),(4,7.25)]",
    "braces": "{{1, 2.5}, {2, 4}, {4, 7.25}}",
    "NumPy": (
        "import numpy as np\nx = np.array([1., 2., 4.])  # s\ny = np.array([2.5, 4,\n  7.25])\n"
        "plt.plot(x, y)\n"
    ),
    "R": "t <- c(1, 2, 4)\nv <- c(2.5, 4, 7.25)\n",
    "MATLAB lists": "x = [1 2 4];\ny = [2.5 4 7.25];\n",
    "MATLAB matrix": "A = [1 2.5; 2 4; 4 7.25]",
    "bare lists": "x: 1, 2, 4\ny: 2.5, 4, 7.25\n",
    "printed array": "[[1.   2.5 ]\n [2.   4.  ]\n [4.   7.25]]\n",
    "JSON pairs": "[[1, 2.5], [2, 4], [4, 7.25]]",
    "JSON records": (
        '{"data": [{"t": 1, "v": 2.5}, {"v": 4, "t": 2}, {"t": 3, "v": null}, {"t": 4, "v": 7.25}]}'
    ),
    "JSON columns": '{"t": [1, 2, 4], "v": [2.5, 4, 7.25]}',
    "a Python dict": "data = {'t': [1, 2, 3, 4], 'v': [2.5, 4, None, 7.25]}",
    "a long commented preamble": "# setting 12, 34\n" * 400 + "1,2.5\n2,4\n4,7.25\n\n\n",
    "a title over a commented header": "Survey,May\n# id t v\nSMC,1,2.5\n5194,2,4\n1055,4,7.25\n",
    "JSON lines": '{"t": 1, "v": 2.5}\n{"t": 2, "v": 4}\n{"t": 4, "v": 7.25}\n',
    "across, unlabelled": "1 2 4\n2.5 4 7.25\n",
    "across, with a blank": "Time (s)\t1\t2\t3\t4\nSpeed\t2.5\t4\t\t7.25\n",
    "across, in Markdown": "| x | 1 | 2 | 4 |\n|---|---|---|---|\n| y | 2.5 | 4 | 7.25 |\n",
    "Markdown": "t | v\n--:|:--\n1 | **2.5**\n2 | 4\n4 | 7.25\n",
    "boxes": (
        "+---+------+\n| t | v    |\n+---+------+\n| 1 | 2.5  |\n| 2 | 4    |\n| 4 | 7.25 |\n+---+------+\n"
    ),
    "LaTeX": (
        "\\begin{tabular}{rr}\nt & v \\\\ \\hline\n1 & 2.5 \\\\\n2 & 4 \\\\\n4 & 7.25 \\\\\n\\end{tabular}\n"
    ),
    "pandas": "   t     v\n0  1  2.50\n1  2  4.00\n2  3   NaN\n3  4  7.25\n\n[4 rows x 2 columns]\n",
    "pandas, cut short": "     t     v\n0    1  2.50\n1    2  4.00\n..  ..   ...\n99   4  7.25\n",
    "R data frame": (
        "              t    v\nMazda RX4     1 2.50\nDatsun 710    2 4.00\nValiant       4 7.25\n"
    ),
    "tibble": (
        "# A tibble: 3 × 2\n      t     v\n  <dbl> <dbl>\n1     1  2.5 \n2     2  4   \n3     4  7.25\n"
    ),
    "polars": "shape: (3, 2)\n│t┆v│\n│---┆---│\n│i64┆f64│\n│1┆2.5│\n│2┆4│\n│4┆7.25│\n",
    "footnotes": "t\tv\n1[a]\t2.5\n2\t4[12][note 3]\n4\t7.25\n",
    "named days": "t\tv\nDay 1\t2.5\nDay 2\t4\nDay 4\t7.25\n",
    "a unit in the plural": "1 hour,2.5 µg\n2 hours,4 μg\n4 hours,7.25 µg\n",
    "results below": "x,y\n1,2.5\n2,4\n4,7.25\nMean,4.6\nSlope,1.6\nIntercept,0.9\nR2,0.99\n",
    "across, plus or minus": "x\t1\t2\t4\ny\t2.5 ± 0.1\t4 ± 0.1\t7.25 ± 0.2\n",
    "assignments": "t=1, v=2.5\nt=2, v=4\nrestart\nt=3, v=nan\nt=4, v=7.25\n",
    "plus or minus": "t,v\n1±0.1,2.5 +/- 0.2\n2±0.1,4 +/- 0.2\n3±0.1,\n4±0.1,7.25 +/- 0.3\n",
    "plus or minus, with spaces": "t v\n1 2.5±0.2\n2 4±0.2\n4 7.25±0.3\n",
    "plus or minus, with a unit": "t;v\n1;(2,5 ± 0,2) mV\n2;4 ± 0,2 mV\n3;6 ± 1 A\n4;7,25 ± 0,3 mV\n",
    "plus or minus, with a power": "t\tv\n1\t(25 ± 2)e-1\n2\t4 ± 2e-1\n4\t725 ± 3 × 10^-2\n",
    "sums below an empty row": "x,y\n1,2.5\n2,4\n4,7.25\n\n7,13.75\n",
    "write.table": '"t" "v"\n"1" 1 2.5\n"2" 2 4\n"3" 4 7.25\n',
    "aligned, with a blank": "x    y     z\n1    2.5   9\n3          9\n2    4     8\n4    7.25  9\n",
    "aligned, with spaces in names": (
        "Site name   Time (s)   Speed\nNew York    1          2.5\nRome        2          4\n"
        "La Paz      4          7.25\n"
    ),
}


@pytest.mark.parametrize("text", TEXTS.values(), ids=TEXTS)
def test_every_source_format_gives_same_points(text):
    assert read_points(text) == POINTS


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("units row", ("t (s)", "v (m/s)")),
        ("units in cells", ("x (s)", "y (m/s^2)")),
        ("line break in a name", ("t (s)", "v")),
        ("across, with a blank", ("Time (s)", "Speed")),
        ("aligned, with spaces in names", ("Time (s)", "Speed")),
        ("R data frame", ("t", "v")),
        ("preamble", ("t", "v")),
        ("polars", ("t", "v")),
        ("assignments", ("t", "v")),
        ("plus or minus, with a unit", ("t", "v (mV)")),
    ],
)
def test_source_format_keeps_column_names(name, labels):
    data = leastline.read(TEXTS[name])
    assert (data.x_label, data.y_label) == labels


@pytest.mark.parametrize(
    "text",
    [
        '"t\tv\n1\t2.5\n2\t4\n4\t7.25\n5\t9"',
        '"""t"",""v""\n1,2.5\n2,4\n4,7.25\n5,9\n"\n',
        '"t\n(s)","v"\n1,2.5\n2,4\n4,7.25\n5,"9"\n',
        "(1, 2.5), (2, 4), (4, 7.25), 5, 9",
        "(1, 2.5), (2, 4), (4, 7.25), (5, 9",
        "(1, 2.5), 2, 4), (4, 7.25), (5, 9)",
        (
            "A =\n\n   1.0e+02 *\n\n    0.0100    0.0250\n    0.0200    0.0400\n    0.0400    0.0725\n"
            "    0.0500    0.0900\n"
        ),
        "n | t | v | w\n--+---+---+--\na | 1 | 2.5 | 3\n  | 2 | 4 | 1\nc | 4 | 7.25 | 8\nd | 5 | 9 | 2\n",
        "1,2.5,NA\n2,4,ok\n4,7.25,ok\n5,9,fine\n",
        "1,2.5,12\n2,4,ok\n4,7.25,ok\n5,9,15\n",
    ],
)
def test_irregular_source_loses_no_point(text):
    assert read_points(text) == [*POINTS, (5, 9)]


@pytest.mark.parametrize(
    "row_format",
    [
        "{x}, {y}",
        "{x} cm\t{y} kg",
        "{x} cm, {y} kg",
        "{x}*\t{y} (p)",
        "{x}\t{y} (0.{i})",
        "{x} - {y}",
        "- {x}, {y}",
        "- {x}\t{y}",
        "{i}. {x} {y}",
        "({i}) {x} {y}",
        "Trial {i} {x} {y}",
    ],
)
def test_list_markers_and_annotations_are_not_values(row_format):
    points = [(1.25, 2.1), (2.11, 3.9), (3.05, 6.2), (4.12, 7.8), (6.31, 10.1)]
    text = "".join(row_format.format(i=index, x=x, y=y) + "\n" for index, (x, y) in enumerate(points, 1))
    assert read_points(text) == points


@pytest.mark.parametrize(
    ("text", "dropped"),
    [
        ("t\t0\t1\t2\t4\t5\nv\t~1\t2.5\t4\t7.25\t9\n", 1),
        ("t\t0\t1\t2\t4\t5\nv\tlost\t2.5\t4\t7.25\t9\n", 1),
        ("\t0\t1\t2\t4\t5\nv\tlost\t2.5\t4\t7.25\t9\n", 1),
        ("t\t\t1\t2\t4\t5\nv\tm/s\t2.5\t4\t7.25\t9\n", 0),
        ("t\t1\t2\t3\t3\t4\t5\nv\t2.5\t4\tlost\tlost\t7.25\t9\nP\t7\t8\t9\t7\t8\t9\n", 2),
    ],
)
def test_text_cell_in_transposed_table_shifts_no_value(text, dropped):
    data = leastline.read(text)
    assert (get_points(data), data.dropped) == ([*POINTS, (5, 9)], dropped)


@pytest.mark.parametrize(
    "text", ["Month\tJan\tFeb\tApr\tMay\nSales\t2\t5\t9\t11\n", "\t1\t2\t4\t5\nSales\t2\t5\t9\t11\n"]
)
def test_transposed_table_takes_x_from_first_line(text):
    assert read_points(text) == [(1, 2), (2, 5), (4, 9), (5, 11)]


def test_comma_in_list_literal_separates_values():
    assert read_points("x = [100,200, 300]\ny = [210,390, 620]\n", decimal="point") == [
        (100, 210),
        (200, 390),
        (300, 620),
    ]


@pytest.mark.parametrize(
    ("name", "cells", "expected"),
    [
        ("y", ["200 ± 5%", "50 ± 2 %"], [10, 1]),
        ("y", ["2,5 ± 10%", "4 ± 2,5%"], [0.25, 0.1]),
        ("y", ["42% ± 5%", "50% ± 2%"], [5, 2]),
        ("y", ["2.05(3)", "12.345(67)"], [0.03, 0.067]),
        ("y", ["1.5(2)e3", "120(15)"], [200, 15]),
        ("y", ["2.5 V ± 0.1 V", "3.5 V ± 0.2 V"], [0.1, 0.2]),
    ],
)
def test_uncertainty_in_cell_becomes_column(name, cells, expected):
    data = leastline.read(f"x\t{name}\n1\t{cells[0]}\n2\t{cells[1]}\n", 1, 3)
    assert list(map(float, data.ys)) == expected
    assert data.document.table.columns[2].uncertainty_of == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("See you at 10\n", "text with numbers"),
        (
            "In 2019, sales rose by 12%, and in 2020, by 15%.\nThe board met 4 times, as planned.\n",
            "text with",
        ),
        ("Wir haben 12 Proben gemessen; 3 davon waren leer.\nBitte bis 14 Uhr antworten.\n", "text with"),
        ("昨日は12個、今日は15個を測定しました。\n", "text with numbers"),
        ("Dear Ann,\n\nI bought 3 apples and 4 pears today.\n12\nThey cost 5 euros in all.\n", "text with"),
        ('<?xml version="1.0"?>\n<svg>\n<path d="M 1 2 L 3 4"/>\n</svg>\n', "SVG"),
        ("<table><tr><td>1</td><td>2</td></tr></table>\n", "HTML"),
        ("<points>\n<p>1 2</p>\n<p>3 4</p>\n</points>\n", "XML"),
        ("%PDF-1.4\n1 0 obj\n0 0 612 792\n10 20 30 40\n", "PDF"),
        ("{\\rtf1\\ansi 1 2\\par\n3 4\\par}\n", "RTF"),
        ("Dear all,\nsee you soon\n", "No numbers"),
        ("x,y\n1,5,2,5\n2,5,4,5\n", "commas seem to both"),
        ("mass,length\n1,\n2,\n", "“length” has no values"),
        ("x: 1, 2, 3\ny: 1, 2\n", "has 3 values and “y” has 2"),
        ("1,2\n2,1e999999999\n", "line 2 is past the limit"),
        ("x,y\n1~4,1\n3~4,2\n5~6,4\n", "“1~4” cannot be read"),
        ("x,y\n1,#REF!\n2,#REF!\n", "“y” has no values but “#REF!”"),
    ],
)
def test_unreadable_input_is_refused_with_cause(text, message):
    with pytest.raises(LeastlineError, match=message):
        leastline.read(text)


@pytest.mark.parametrize(
    ("line", "line_count", "message"),
    [("1,2", 2_000_001, "2,000,000"), ("1," * 1500 + "1", 400, "1,000"), ("1" * 999, 100_001, "100 MB")],
    ids=["rows", "columns", "bytes"],
)
def test_input_beyond_limits_is_refused(line, line_count, message):
    with pytest.raises(LeastlineError, match=message):
        leastline.read(f"{line}\n" * line_count)


@pytest.mark.parametrize(
    "text",
    [
        "<meta>run 4</meta>\nx,y\n1,2\n2,5\n4,9\n",
        "at time 1 the level was 2\nat time 2 the level was 5\nat time 4 the level was 9\n",
        "the first of the samples,1,2\nthe second one,2,5\nand the last of them,4,9\n",
        "We ran 3 tests on the 2 old rigs.\nAll 3 of them went well.\n\n1 2\n2 5\n4 9\n",
        "x: 1,2, 4\ny: 2, 5, 9\n",
        "x\u3000y\n１\u3000２\n２\u3000５\n４\u3000９\n",
    ],
)
def test_table_among_words_is_not_prose(text):
    assert read_points(text) == [(1, 2), (2, 5), (4, 9)]


def test_pairs_on_one_line_are_points_unless_their_commas_may_be_decimal():
    assert read_points("1,2.5 2,4 4,7.25") == [(1, 2.5), (2, 4), (4, 7.25)]
    assert read_points("1,2 2,4 3,5\n", answer="point") == [(1, 2), (2, 4), (3, 5)]
    assert read_points("1,2 2,4 3,5\n", answer="comma") == [(1, 1.2), (2, 2.4), (3, 3.5)]


def test_stopwatch_times_may_omit_the_minutes():
    assert read_points("Lap,Time\n1,58.2\n2,59.5\n3,1:01.2\n") == [(1, 58.2), (2, 59.5), (3, 61.2)]
