import pytest

import leastline
from leastline import LeastlineError
from tests.unit.reader.helpers import read_points

YS = [20.1, 20.9, 21.8, 22.9]


def append_y_column(header, rows):
    return header + "\n" + "".join(f"{row},{y}\n" for row, y in zip(rows.split(), YS, strict=True))


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("t|v|σt|σv", {2: 0, 3: 1}),
        ("L (m)|ΔL (m)|T (s)|ΔT (s)", {1: 0, 3: 2}),
        ("t|v|dv|dt", {2: 1, 3: 0}),
        ("I / mA|V / V|u(I)|u(V)", {2: 0, 3: 1}),
        ("conc|abs|sx|sy", {2: 0, 3: 1}),
        ("x|y|y_err", {2: 1}),
        ("Mass|±|Length|±", {1: 0, 3: 2}),
        ("dose|mean|SD", {2: 1}),
        ("Mass (g)|Length (cm)|Mass error (g)", {2: 0}),
        ("x|w_x|y|w_y", {1: 0, 3: 2}),
        ("conc|OD 1|OD 2|OD 3", {}),
        ("ΔT|ΔL|P", {}),
        ("h|error", {}),
        ("height|age|weight", {}),
        ("t|I|U", {}),
        ("t|s|d", {}),
    ],
)
def test_uncertainty_column_is_linked_by_name(header, expected):
    rows = (
        [f"{(row + 2) ** 2 + 9 * index}.{row}" for index in range(header.count("|") + 1)] for row in range(4)
    )
    text = "\n".join([header.replace("|", "\t"), *map("\t".join, rows)])
    table = leastline.read(text).document.table
    assert [column.uncertainty_of for column in table.columns] == list(
        map(expected.get, range(len(table.columns)))
    )
    assert not {table.selection.x, table.selection.y} & expected.keys()


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("yr,mn,decimal,ppm\n1990,1,1990.04,350\n1990,7,1990.54,352\n1991,1,1991.04,353\n", ("yr", "ppm")),
        ("year,storms,cost\n1990,3,350\n1991,7,352\n1992,2,353\n", ("year", "storms")),
        ("depth,flag,T\n1,2,9.5\n2,1,9.1\n3,4,8.2\n", ("depth", "T")),
        ("depth,bad,T\n1,0,9.5\n2,1,9.1\n3,0,8.2\n4,0,8\n", ("depth", "T")),
        ("a,b,when\n5,20,2026-01-01\n3,21,2026-01-02\n4,23,2026-01-05\n", ("when", "a")),
        ("Distance,Time\n10,1.4\n20,2.0\n30,2.5\n", ("Distance", "Time")),
        ("Month,Ads,Sales\nJan,1,5\nFeb,3,8\nMar,7,9\n", ("Ads", "Sales")),
        ("Student,Hours,Score\n1,2,61\n2,5,78\n3,1,55\n4,7,90\n5,3,64\n", ("Hours", "Score")),
        ("Patient,Dose,Effect\n101,2,61\n102,5,78\n103,1,55\n104,7,90\n105,3,64\n", ("Dose", "Effect")),
        (
            "County,Income,Rent\n01001,2,61\n01003,5,78\n01051,1,55\n02007,7,90\n04009,3,64\n",
            ("Income", "Rent"),
        ),
        ("Tube,Conc,Abs\n1,0,2.1\n2,2,3.9\n3,4,6.2\n4,6,7.8\n5,8,10.1\n", ("Conc", "Abs")),
        ("Conc,Rep,Abs\n1,1,2.1\n1,2,2.2\n2,1,3.9\n2,2,4.1\n3,1,6.2\n3,2,6\n", ("Conc", "Abs")),
        (
            (
                "Stamp,Elapsed,T\n2024-03-01T10:00:00,0,2.1\n2024-03-01T10:00:10,10,3.9\n"
                "2024-03-01T10:00:20,20,6.2\n2024-03-01T10:00:30,30,7.8\n2024-03-01T10:00:40,40,10.1\n"
            ),
            ("Stamp", "T"),
        ),
        (
            "Mass (g),Mass (kg),L\n100,.1,2.1\n200,.2,3.9\n300,.3,6.2\n500,.5,7.8\n900,.9,10.1\n",
            ("Mass (g)", "L"),
        ),
    ],
)
def test_default_columns_follow_names_and_types(text, labels):
    data = leastline.read(text)
    assert (data.x_label, data.y_label) == labels


@pytest.mark.parametrize("header", ["Day,Height,Mass", "Weeks,Sales,Costs", "Load (N),Length,Width", "t,v,a"])
def test_quantity_that_counts_rows_is_x(header):
    assert read_points(f"{header}\n1,2,61\n2,5,78\n3,1,55\n4,7,90\n") == [(1, 2), (2, 5), (3, 1), (4, 7)]


@pytest.mark.parametrize(
    ("header", "rows", "xs"),
    [
        ("Hour,Minute,T", "9,0 9,30 10,0 10,45", [32400, 34200, 36000, 38700]),
        ("Std,h,min,T", "a,23,30 b,23,50 c,0,10 d,0,30", [84600, 85800, 87000, 88200]),
        ("Day,Hour,OD", "1,6 1,18 2,6 3,0", [108000, 151200, 194400, 259200]),
        ("Date,Hour,T", "31/1/2024,0 31/1/2024,12 1/2/2024,6 1/2/2024,24", [0, 0.5, 1.25, 2]),
        ("Month,Day,T", "3,5 3,25 4,7 6,1", [0, 20, 33, 88]),
        ("Year,Month,T", "2024,1 2024,2 2024,3 2024,5", [0, 31, 60, 121]),
        ("Tag,Monat,Jahr,T", "5,1,2024 25,1,2024 7,2,2024 1,3,2024", [0, 20, 33, 56]),
        ("Year,DOY,Time,T", "2024,1,00:00 2024,1,12:00 2024,60,06:00 2024,366,00:00", [0, 0.5, 59.25, 365]),
        ("Year,Month,Day,T", "2023,12,30 2023,12,31 2024,1,1 2024,1,9", [0, 1, 2, 10]),
        ("YY,MM,DD,T", "23,12,30 23,12,31 24,2,28 24,3,1", [0, 1, 60, 62]),
        ("Min,Sec,T", "0.0,0.0 0.0,30.0 1.0,0.0 2.0,5.0", [0, 30, 60, 125]),
        ("Hour (UTC),Minute,T", "0,0 0,30 1,0 2,5", [0, 1800, 3600, 7500]),
        ("Day,Time,T", "0,8:00 0,20:00 1,8:00 1,20:00", [28800, 72000, 115200, 158400]),
        ("Month,Day,Time,T", "3,1,6:00 3,1,18:00 3,2,6:00 4,1,0:00", [0, 0.5, 1, 30.75]),
        ("Month,Day,Hour,T", "3,1,6:00 3,1,18:00 3,2,6:00 4,1,0:00", [0, 0.5, 1, 30.75]),
        ("Hour,Minute,Half,T", "12,30,AM 8,0,AM 12,0,PM 9,0,PM", [1800, 28800, 43200, 75600]),
        (
            "Date,Time,AM/PM,T",
            "2024-01-01,6:00,AM 2024-01-01,3:00,PM 2024-01-02,12:00,AM 2024-01-02,12:00,PM",
            [0, 0.375, 0.75, 1.25],
        ),
    ],
)
def test_time_fields_are_joined(header, rows, xs):
    assert read_points(append_y_column(header, rows)) == list(zip(xs, YS, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "Day,Hours,Score\n1,2,50\n2,5,61\n3,3,58\n4,8,80\n",
        "Hour,Min,Max\n1,12,15\n2,11,17\n3,14,18\n4,13,21\n",
        "Hours,Minutes,Cost\n1,60,15\n2,120,17\n3,180,18\n4,240,21\n",
        "Hour,Rain (mm),Level\n1,5,2\n2,9,3\n3,14,5\n4,20,6\n",
        "Year,Rain (mm),Yield\n2019,5,2\n2020,9,3\n2021,12,5\n2022,7,6\n",
        "Time (h),Distance (mi),Fuel\n1,15,2\n2,28,3\n3,44,5\n4,58,6\n",
        "Time (min),s,v\n1,2.5,2\n2,5.1,3\n3,7.4,5\n4,9.9,6\n",
        "Study (h),Exercise (min),Score\n5,15,62\n5,28,73\n7,44,85\n8,58,86\n",
        "Day,Sleep (h),Mood\n1,7,5\n1,8,6\n2,6,4\n2,7,7\n",
        "Month,Days,Cost\n1,31,100\n2,28,90\n3,31,104\n4,30,99\n",
        "Datum,Stunden,Lohn\n1.1.2024,8,80\n1.1.2024,7,70\n3.1.2024,9,90\n4.1.2024,2,20\n",
        "Min,Sec\n1,12\n2,11\n3,14\n4,13\n",
    ],
)
def test_measurements_named_like_time_fields_are_not_joined(text):
    assert not any(column.parts for column in leastline.read(text).document.table.columns)


def test_selected_time_field_is_read_alone():
    text = append_y_column("Hour,Minute,T", "9,0 9,30 10,0 10,45")
    assert leastline.read(text, "Hour", "T").xs == [9, 9, 10, 10]
    assert leastline.read(text, "Minute", "T").xs == [0, 30, 0, 45]


def test_nonexistent_date_is_skipped():
    data = leastline.read(append_y_column("Year,Month,Day,T", "2023,2,27 2023,2,28 2023,2,30 2023,3,1"))
    assert (data.xs, [row["line"] for row in data.skipped]) == ([0, 1, 2], [4])


def test_row_numbers_count_blank_lines():
    assert read_points("v\n5\n\n7\n9\n") == [(1, 5), (3, 7), (4, 9)]


def test_row_numbers_replace_text_column_only_on_request():
    text = "Dose,Effect\nlow,3\nmid,5\nhigh,9\n"
    assert read_points(text, answer="labels") == [(1, 3), (2, 5), (3, 9)]
    with pytest.raises(LeastlineError, match="“low” cannot be read"):
        read_points(text, answer="values")


@pytest.mark.parametrize("value", [37, "37.0"])
def test_filter_matches_number_and_is_not_default_axis(value):
    text = "T,t,v\n25,0,1\n0,2,5\nNA,3,5\n37.0,0,1\n37,2,7\n37.00,5,16\n"
    assert read_points(text, where=("T", value)) == [(0, 1), (2, 7), (5, 16)]
