import pytest

import leastline
from tests.unit.reader.helpers import get_points, get_reversals, read_points

POINTS = [(1, 2.5), (2, 4), (4, 7.25), (5, 9)]
ROWS = "1,2.5\n2,4\n4,7.25\n5,9\n"
TABLE = "t,v\n" + ROWS
WIDER_ROWS = "".join(f"{x},{x * x},{x % 3}\n" for x in range(60))


def build_settings(line_format):
    names = (f"Option {chr(65 + index % 26)}{chr(97 + index // 26)}" for index in range(90))
    return "".join(line_format.format(name, index) + "\n" for index, name in enumerate(names))


SURROUNDED_TABLES = {
    "settings with colons": build_settings("{}: {}") + TABLE,
    "settings with equals signs": build_settings("{} = {}.5") + "\n" + ROWS,
    "settings with tabs": build_settings("{}\t{}") + "\n" + TABLE,
    "many settings with two numbers": build_settings("{},{},10") + "\n" + TABLE,
    "a longer table below": TABLE + "\na,b,c\n" + WIDER_ROWS,
    "a longer table of the same shape": TABLE + "\nU,I\n" + ROWS * 20,
    "a wider table without names": TABLE + "\n" + WIDER_ROWS,
    "settings with two numbers": (
        "Range,0,10\nSpan,2,5\nGate,1,3\nTrim,4,4\nBand,2,9\n\nt,v\n1,2.5\n2,4\n4,7.25\n5,9\n"
    ),
    "names with digits below": "t,v\n1,2.5\n2,4\n4,7.25\n5,9\n\nt2,v2\n1,2.5\n2,4\n4,7.25\n5,9\n",
    "a titled table": "t,v\n1,2.5\n2,4\n4,7.25\n5,9\n\nFit results\n\nk,value,error\n1,0.5,0.1\n2,0.7,0.1\n",
    "a remark between rows": "t,v\n1,2.5\n2,4\nlamp changed\n4,7.25\n5,9\n",
    "headings between rows": "t,v\nMorning\n1,2.5\n2,4\n\nEvening\n4,7.25\n5,9\n",
    "a header on each page": "t,v\n1,2.5\n2,4\n\nPage 2\nt,v\n4,7.25\n5,9\n",
    "numbered labels first": "#1\t1\t2.5\n#2\t2\t4\nBlank\t4\t7.25\nQC\t5\t9\n",
    "numbered labels and a comment": "# by hand\nn;t;v\n#1;1;2,5\n#2;2;4\n#3;4;7,25\n#4;5;9\n",
    "a row commented out": "1,2.5,0\n2,4,0\n#3,9,0\n4,7.25,0\n5,9,0\n",
}


@pytest.mark.parametrize("text", SURROUNDED_TABLES.values(), ids=SURROUNDED_TABLES)
def test_first_table_is_found_among_other_lines(text):
    assert read_points(text) == POINTS


@pytest.mark.parametrize("interruption", ["\nt,v\n", "\nRun 2\nt,v\n", "\nSecond run\n", "U,I\n"])
def test_rows_that_restart_under_title_raise_question(interruption):
    assert read_points(TABLE + interruption + ROWS, answer="first") == POINTS
    assert read_points(TABLE + interruption + ROWS, answer="all") == POINTS * 2


@pytest.mark.parametrize(
    ("header", "separator", "labels"),
    [
        ("DATE, DGS10\n", " ", ("DATE", "DGS10")),
        ("DATE, DGS10\n", "\t", ("DATE", "DGS10")),
        ("# DATE, DGS10\n", " ", ("DATE", "DGS10")),
        ("Dose,Yield\nkg/ha,t/ha\n", ",", ("Dose (kg/ha)", "Yield (t/ha)")),
        ("Time,Count\ns,\n", ",", ("Time (s)", "Count")),
        ("# time speed\n# s m/s\n", " ", ("time (s)", "speed (m/s)")),
        ("Operator,Smith\nt,v\n", ",", ("t", "v")),
        ("% late\t# of cars\n", "\t", ("% late", "# of cars")),
        ("# t\tv\n", "\t", ("t", "v")),
        ("# Raw data\n", " ", ("x", "y")),
        ("# Source: NOAA\n", " ", ("x", "y")),
        ("# Thanks, everyone.\n", ",", ("x", "y")),
        ("Time (s),Distance\ns,m\n", ",", ("Time (s)", "Distance (m)")),
        ("1/[S],1/v\n", ",", ("1/[S]", "1/v")),
    ],
)
def test_column_names_come_from_header(header, separator, labels):
    data = leastline.read(header + ROWS.replace(",", separator))
    assert (data.x_label, data.y_label, get_points(data)) == (*labels, POINTS)


@pytest.mark.parametrize(
    "text",
    [
        "1 2.1 first try\n2 3.9\n3 6.2\n4 8.1\n5 9.7\n",
        "1,2.1 ± 0.2\n2,3.9\n3,6.2\n4,8.1\n5,9.7\n",
        "1 2.1 # redo\n2 3.9\n3 6.2\n4 8.1\n5 9.7\n",
        "Iron nail 1 2.1\na 2 3.9\nb 3 6.2\nc 4 8.1\nd 5 9.7\n",
        "Part m V\nBig steel ball 1 2.1\na 2 3.9\nb 3 6.2\nc 4 8.1\nd 5 9.7\n",
    ],
)
def test_first_row_with_words_is_data(text):
    assert read_points(text) == [(1, 2.1), (2, 3.9), (3, 6.2), (4, 8.1), (5, 9.7)]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("1,2.1?\n2,3.9\n3,6.2\n4,8.1\n5,9.7\n", 1),
        ("1,broken\n2,3.9\n3,6.2\n4,8.1\n5,9.7\n", 1),
        ("1 cm 2.1\n2 3.9\n3 6.2\n4 8.1\n5 9.7\n", 1),
        ("#1,2.1\n2,3.9\n3,6.2\n4,8.1\n5,9.7\n", 1),
        ("1 2.1\n2,3.9\n3,6.2\n4,8.1\n5,9.7\n", 1),
        ('"1\t2.1"\n2\t3.9\n3\t6.2\n4\t8.1\n5\t9.7\n', 1),
        ('t\tv\n"1\t2.1"\n2\t3.9\n3\t6.2\n4\t8.1\n5\t9.7\n', 2),
        ("2,3.9\n3,6.2\n4,8.1\n5,9.7\n6 12.1\n", 5),
        ("2,3.9\n3,6.2\n4,8.1\n5,9.7\n#6,12.1\n\nSource: my own\n", 5),
    ],
)
def test_malformed_first_or_last_row_is_listed(text, line):
    data = leastline.read(text)
    assert get_points(data) == [(2, 3.9), (3, 6.2), (4, 8.1), (5, 9.7)]
    assert line in [row["line"] for row in data.skipped + data.passed_over]


@pytest.mark.parametrize(
    "text",
    [
        "Dose,5\n2,3.9\n3,6.2\n4,8.1\n5,9.7\n",
        "Run 1,5 h\n2,3.9\n3,6.2\n4,8.1\n5,9.7\n",
        "Test 1,2\n2,3.9\n3,6.2\n4,8.1\n5,9.7\n",
        "2 theta,counts\n2,3.9\n3,6.2\n4,8.1\n5,9.7\n",
        "n,T\n1,°C\n2,3.9\n3,6.2\n4,8.1\n5,9.7\n",
        "Figure 2-3\n2,3.9\n3,6.2\n4,8.1\n5,9.7\n",
        "x1,5\n2,3.9\n3,6.2\n4,8.1\n5,9.7\n",
        "Site,3,7,Total\na,2,3.9,20\nb,3,6.2,20\nc,4,8.1,20\nd,5,9.7,20\n",
        "Site 2,3,7,Total\na,2,3.9,8\nb,3,6.2,8\nc,4,8.1,8\nd,5,9.7,8\n",
        "Table 2, at 5 bar\n\n2,3.9\n3,6.2\n4,8.1\n5,9.7\nPage 2 of 3\n",
        "t v\n# run 2 at 5 bar\n2 3.9\n3 6.2\n4 8.1\n5 9.7\n",
        "260 nm,280 nm\n2,3.9\n3,6.2\n4,8.1\n5,9.7\n",
        "0 h,24 h\n2,3.9\n3,6.2\n4,8.1\n5,9.7\n",
        "5K,10K\n2,3.9\n3,6.2\n4,8.1\n5,9.7\n",
    ],
)
def test_header_with_digits_is_not_data(text):
    assert read_points(text) == [(2, 3.9), (3, 6.2), (4, 8.1), (5, 9.7)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1.2k,2.4k\n900,1810\n800,1590\n600,1220\n", (1200, 2400)),
        ("1.5 V,3.0 V\n2.0,4.1\n2.5,5.2\n3.0,5.9\n", (1.5, 3)),
        ("t,d\n0 s,2 m\n1,4\n2,7\n3,8\n", (0, 2)),
        ("2000,2001\n1500,1499\n1000,1002\n400,403\n", (2000, 2001)),
        ("2019,2020\n2020,1750\n2021,2300\n2022,2210\n", (2019, 2020)),
        ("10 20 Iron nail\n20 41 Tin\n30 62 Zinc\n40 79 Lead\n", (10, 20)),
    ],
)
def test_first_row_with_units_or_years_is_data(text, expected):
    assert read_points(text)[0] == expected


# The sums are 18.2 and 127.9, the means 3.64 and 25.58, and the standard deviations 1.965 and 10.56.
SUMMARIZED_POINTS = [(1.2, 12.4), (2.5, 19.1), (3.4, 25.3), (4.9, 31.6), (6.2, 39.5)]
SUMMARIZED_TABLES = {
    "a sum in whole numbers": (
        "By\tAreal\tPris\nS1\t1.2\t12.4\nS2\t2.5\t19.1\nS3\t3.4\t25.3\nS4\t4.9\t31.6\nS5\t6.2\t39.5\n"
        "Всего\t18\t128\n"
    ),
    "a blank label": (
        "By\tAreal\tPris\nOslo\t1.2\t12.4\nBergen\t2.5\t19.1\nTromsø\t3.4\t25.3\nBodø\t4.9\t31.6\n"
        "Molde\t6.2\t39.5\n\t18.2\t127.9\n"
    ),
    "a label among numbers": (
        "id\tx\ty\n1\t1.2\t12.4\n2\t2.5\t19.1\n3\t3.4\t25.3\n4\t4.9\t31.6\n5\t6.2\t39.5\n"
        "合計値\t18.2\t127.9\n"
    ),
    "a label among dates": (
        "d\tx\ty\n2026-01-01\t1.2\t12.4\n2026-01-02\t2.5\t19.1\n2026-01-03\t3.4\t25.3\n"
        "2026-01-04\t4.9\t31.6\n2026-01-05\t6.2\t39.5\nUke\t18.2\t127.9\n"
    ),
    "subtotals": (
        "By\tAreal\tPris\nN\t1.2\t12.4\nN\t2.5\t19.1\nN Ergebnis\t3.7\t31.5\nS\t3.4\t25.3\n"
        "S\t4.9\t31.6\nS\t6.2\t39.5\nS Ergebnis\t14.5\t96.4\nGesamtergebnis\t18.2\t127.9\n"
    ),
    "quarters among months": (
        "By\tAreal\tPris\nJan\t1.2\t12.4\nFeb\t2.5\t19.1\nMar\t3.4\t25.3\nQ1\t7.1\t56.8\n"
        "Apr\t4.9\t31.6\nMay\t6.2\t39.5\nQ2\t11.1\t71.1\n"
    ),
    "a group of one": (
        "By\tAreal\tPris\nA\t1.2\t12.4\nA Summa\t1.2\t12.4\nB\t2.5\t19.1\nB\t3.4\t25.3\nB\t4.9\t31.6\n"
        "B\t6.2\t39.5\nB Summa\t17\t115.5\n"
    ),
}


@pytest.mark.parametrize("text", SUMMARIZED_TABLES.values(), ids=SUMMARIZED_TABLES)
def test_summary_row_with_two_signs_is_skipped(text):
    data = leastline.read(text, *(("x", "y") if text.startswith(("d\t", "id")) else ()))
    assert (get_points(data), get_reversals(data)) == (SUMMARIZED_POINTS, [("sums", "all")])


@pytest.mark.parametrize(
    "text",
    [
        "1.2\t12.4\n2.5\t19.1\n3.4\t25.3\n4.9\t31.6\n6.2\t39.5\n18.2\t127.9\n",
        "1.2\t12.4\n2.5\t19.1\n3.4\t25.3\n4.9\t31.6\n6.2\t39.5\n18.3\t127.8\n",
        "1.2\t12.4\n2.5\t19.1\n3.4\t25.3\n4.9\t31.6\n6.2\t39.5\n3.64\t25.58\n",
        "18.2\t127.9\n1.2\t12.4\n2.5\t19.1\n3.4\t25.3\n4.9\t31.6\n6.2\t39.5\n",
        (
            "By\tAreal\tPris\nOslo\t1.2\t12.4\nBergen\t2.5\t19.1\nTromsø\t3.4\t25.3\nBodø\t4.9\t31.6\n"
            "Molde\t6.2\t39.5\nI alt\t18.2\t127.9\n"
        ),
        (
            "By\tAreal\tPris\nOslo\t1.2\t12.4\nBergen\t2.5\t19.1\nTromsø\t3.4\t25.3\nBodø\t4.9\t31.6\n"
            "Molde\t6.2\t39.5\nYhteensä\t18.3\t127.8\n"
        ),
        (
            "By\tAreal\tPris\nHele landet\t18.2\t127.9\nOslo\t1.2\t12.4\nBergen\t2.5\t19.1\n"
            "Tromsø\t3.4\t25.3\nBodø\t4.9\t31.6\nMolde\t6.2\t39.5\n"
        ),
        (
            "By\tAreal\tPris\nOslo\t1.2\t12.4\nBergen\t2.5\t19.1\nTromsø\t3.4\t25.3\nBodø\t4.9\t31.6\n"
            "Molde\t6.2\t39.5\nGjennomsnitt\t3.64\t25.58\n"
        ),
        (
            "By\tAreal\tPris\nSnitt\t3.64\t25.58\nOslo\t1.2\t12.4\nBergen\t2.5\t19.1\nTromsø\t3.4\t25.3\n"
            "Bodø\t4.9\t31.6\nMolde\t6.2\t39.5\n"
        ),
        (
            "By\tAreal\tPris\nOslo\t1.2\t12.4\nBergen\t2.5\t19.1\nTromsø\t3.4\t25.3\nBodø\t4.9\t31.6\n"
            "Molde\t6.2\t39.5\nI alt\t18.2\t127.9\nKilde: SSB 2024\t\t\n"
        ),
        (
            "By Areal Pris\nOslo 1.2 12.4\nBergen 2.5 19.1\nTromsø 3.4 25.3\nBodø 4.9 31.6\n"
            "Molde 6.2 39.5\nIalt 18.2 127.9\n"
        ),
    ],
)
def test_outer_row_with_one_sign_raises_question(text):
    assert read_points(text, answer="skip") == SUMMARIZED_POINTS
    assert len(read_points(text, answer="keep")) == 6


@pytest.mark.parametrize(
    "text",
    [
        "n,x,y\nAl,1,2\nBo,2,4\nCy,3,6\nDi,5,10\nEd,8,16\nFay,13,26\n",
        "state,x,y\nSD,1,5\nND,2,3\nMN,4,9\n",
        "n,x,y\nBlank,0,0\nS1,1,2\nS2,2,4\nS3,4,8\nUnknown,1.5,3.1\n",
        "1,2\n2,4\n3,6\n\n4,8\n",
        "1,2\n\n3,6\n4,8\n",
        "n,x,y\nS0,0,0\nS1,1,2.1\nS2,2,4\nS3,3,6.2\nS4,4,8\nBlank,0,0\n",
        "n,x,y\nS0,0,0\nS1,1,2.1\nS2,2,4\nS3,3,6.2\nS4,4,8\nCheck,4,8\n",
        "-1,3\n1,7\n-1,3\n1,7\n0,5\n",
        "0,1\n1,2\n2,4\n3,7\n",
        "1,2\n2,4\n3,6\n6,12\n",
        "1,2\n2,3\n3,5\n6,11\n",
    ],
)
def test_coincidental_sum_is_data(text):
    data = leastline.read(text)
    row_count = sum(any(map(str.isdigit, line)) for line in text.split())
    assert (data.n, data.skipped) == (row_count, [])


def test_means_among_numbered_replicates_are_skipped():
    text = "Dose,Rep,Abs\n1,1,2.1\n1,2,2.3\n1,3,2.8\n1,Mean,2.4\n2,1,4.1\n2,2,4.2\n2,3,4.6\n2,Mean,4.3\n"
    assert read_points(text) == [(1, 2.1), (1, 2.3), (1, 2.8), (2, 4.1), (2, 4.2), (2, 4.6)]


@pytest.mark.parametrize("group_size", [4, 4000])
def test_subtotals_among_20000_rows_are_skipped(group_size):
    points = [(index % 97 + 1, index % 89 + 7) for index in range(20_000)]
    lines = ["Item,Hours,Cost"]
    for start in range(0, len(points), group_size):
        group = points[start : start + group_size]
        lines += (f"a,{x},{y}" for x, y in group)
        lines.append(f"Subtotal,{sum(x for x, _ in group)},{sum(y for _, y in group)}")
    assert read_points("\n".join(lines)) == points


def test_sums_and_means_below_blank_line_are_skipped():
    text = "".join(f"{x}\t{y}\n" for x, y in SUMMARIZED_POINTS) + "\n18.2\t127.9\n3.64\t25.58\n"
    assert read_points(text, sums="skip") == SUMMARIZED_POINTS
