import warnings

import pytest

import leastline
from leastline import AssumptionWarning
from leastline.cli.main import main
from tests.unit.reader.helpers import get_points, get_reversals, get_skipped_lines

# Each is a text, the override that reverses its assumption, and whether that assumption changes the data.
ASSUMPTIONS = {
    "summary row": ("n,x,y\nA,1,2\nB,3,7\nTotal,4,9\n", ("sums", "all"), True),
    "sentinel": ("x,y\n1,12\n2,-9999\n3,15\n4,17\n", ("read_as", "2=measured"), True),
    "multiplier": ("x,y\n1,800\n2,1.2k\n3,1.5k\n", ("read_as", "2=unscaled"), True),
    "midnight": ("t,y\n23:00:00,1\n23:30:00,2\n00:00:00,4\n00:30:00,5\n", ("read_as", "1=restarted"), True),
    "later table": ("t,v\n1,2\n2,4\n3,7\n\na,b\n1,5\n2,9\n3,8\n", ("header", 6), True),
    "unit of bare number": ("x,y\n1,10.1\n2,12.3 g\n3,4.5\n4,7.1\n", ("read_as", "2=labels"), False),
    "index column": ("Student,Hours,Score\n1,2,61\n2,5,78\n3,1,55\n4,7,90\n", ("read_as", "1=values"), False),
}


@pytest.fixture
def run_command(tmp_path, capsys):
    def run_main(text, *arguments):
        (path := tmp_path / "data.csv").write_text(text, "utf-8")
        return main([str(path), *arguments]), *capsys.readouterr()

    return run_main


@pytest.mark.parametrize(("text", "reversal", "changes_data"), ASSUMPTIONS.values(), ids=ASSUMPTIONS)
def test_assumption_is_reversible_and_warns_only_if_data_changes(text, reversal, changes_data):
    with warnings.catch_warnings(record=True, action="always") as issued:
        data = leastline.read(text)
    assert get_reversals(data) == [reversal]
    assert [(warning.category, warning.filename) for warning in issued] == (
        [(AssumptionWarning, __file__)] if changes_data else []
    )
    reversed_data = leastline.read(text, **dict([reversal]))
    assert reversal not in get_reversals(reversed_data)
    assert get_points(reversed_data) != get_points(data)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", ["x,y\n1,2\n2,4\n3,7\n", "Title\nx,y\n1,2\n2,NA\n3,7\n"])
def test_table_without_assumptions_issues_no_warning(text):
    assert leastline.read(text).assumptions == []


@pytest.mark.filterwarnings("error")
def test_command_reports_assumption_without_warning(run_command):
    exit_code, output, errors = run_command(ASSUMPTIONS["summary row"][0])
    assert (exit_code, errors) == (0, "")
    assert "--sums all" in output


@pytest.mark.parametrize(("zone", "other_zone"), [("+02:00", ""), ("", "+02:00")])
def test_zoned_and_naive_times_are_not_mixed(run_command, zone, other_zone):
    text = f"t,v\n2026-01-01T00:00{zone},1\n2026-01-02T00:00{zone},3\n2026-01-03T00:00{zone},5\n"
    assert run_command(text, "--at", f"2026-01-04T00:00{zone}")[0] == 0
    exit_code, _, errors = run_command(text, "--at", f"2026-01-04T00:00{other_zone}")
    assert exit_code == 2
    assert "time zone" in errors


@pytest.mark.parametrize(
    "cells",
    [
        "0-9|10-19|20-29|30+",
        "5'3\"|5'5\"|5'9\"|6'1\"",
        "5 ft 3 in|5 ft 5 in|5 ft 9 in|6 ft 1 in",
        "1:2|1:4|1:8|1:100",
        "2024-01-01 10:00 EST|2024-01-02 10:00 EST|2024-01-04 10:00 EST|2024-01-08 10:00 EST",
    ],
)
def test_unreadable_column_is_mentioned(cells):
    rows = (f"{cell}\t{index**2 + 0.5}\t{20 - index}\n" for index, cell in enumerate(cells.split("|")))
    try:
        report = str(leastline.read("Size\tb\tc\n" + "".join(rows)))
    except leastline.Question as question:
        report = str(question)
    assert "“Size”" in report


def test_unused_group_column_is_mentioned():
    data = leastline.read("Species,x,y\nA,1,2\nA,2,4\nA,3,7\nB,1,3\nB,2,6\nB,3,8\n")
    (assumption,) = data.assumptions
    assert (assumption["option"], data.n) == ("group", 6)
    assert "Species" in assumption["text"]


def test_skipped_lines_have_reasons():
    data = leastline.read("Title\nx,y\n1,2\n2,\nn/a,3\n3,six\n4,1,250\n5,9\n6,7\n")
    assert data.summary == "3 points from x and y; 4 rows skipped"
    assert [(row["line"], row["reason"]) for row in data.skipped] == [
        (4, "y is empty"),
        (5, "x is missing (“n/a”)"),
        (6, "y is not a number (“six”)"),
        (7, "it has 3 cells where the table has 2"),
    ]
    assert data.passed_over == [{"line": 1, "reason": "above the table"}]


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        ("| x | y |\n|---|---|\n| 1 | 2 |\n| 2 | |\n| 4 | 9 |\n", 4, "y is empty"),
        ("x\ty\n1\t2 ± 1\n2\t\n4\t9 ± 1\n", 3, "y is empty"),
        ("[[1, 2], [2, null], [4, 9]]\n", 0, "in row 2, y is empty"),
        ("x\t1\t2\t4\ny\t2\t\t9\n", 0, "in row 2, y is empty"),
    ],
)
def test_line_numbers_refer_to_input(text, line, reason):
    assert leastline.read(text).skipped == [{"line": line, "reason": reason}]


def test_line_numbers_count_multiline_cells_across_blocks():
    rows = (f"{x},{'' if x % 1000 == 999 else 2 * x},{'"a\nb"' if x % 7 == 0 else 'c'}" for x in range(9000))
    text = "x,y,note\n" + "\n".join(rows)
    data, lines = leastline.read(text), text.split("\n")
    assert data.xs == [x for x in range(9000) if x % 1000 != 999]
    assert [int(lines[line - 1].split(",")[0]) for line in get_skipped_lines(data)] == [
        *range(999, 9000, 1000)
    ]
