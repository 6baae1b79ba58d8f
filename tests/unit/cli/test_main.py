import json
import re
import subprocess
import sys
from types import SimpleNamespace

import pytest

from leastline.cli import progress
from leastline.cli.main import main
from leastline.core.tasks import run_to_completion
from leastline.document.serialization.link import unpack_document
from leastline.document.user_line import get_user_line
from tests.documents import FIVE
from tests.reference import CASES, DATA_DIRECTORY, load_expected_values, needs_data


@pytest.fixture
def run_command(tmp_path, capsys):
    def run_main(source, *options):
        if isinstance(source, str):
            (tmp_path / "data").write_bytes(source.encode())
            source = tmp_path / "data"
        exit_code = main([str(source), *map(str, options)])
        out, err = capsys.readouterr()
        if exit_code:
            assert (exit_code, out, err.count("\n")) == (2, "", 1)
        return err if exit_code else json.loads(out) if "--json" in options else out

    return run_main


def get_line(output):
    return output["n"], output["parameters"]["slope"]["value"], output["parameters"]["intercept"]["value"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["why"])
def test_reference_case_gives_expected_line_or_error(run_command, case):
    output = run_command(case["text"], "--json")
    if "refused" in case:
        assert output.startswith("leastline: ")
        assert ("--d" in output) == (case["refused"] == "question")
    else:
        assert get_line(output) == (case["n"], case["slope"], case["intercept"])
        assert output["equation"] == case.get("equation", output["equation"])


@needs_data
@pytest.mark.parametrize(("name", "expected"), load_expected_values("real").items())
def test_real_file_gives_expected_line(run_command, name, expected):
    output = run_command(DATA_DIRECTORY / "real" / name, "--x", expected["x"], "--y", expected["y"], "--json")
    assert get_line(output) == (expected["n"], expected["slope"], expected["intercept"])


def test_json_has_documented_keys(run_command):
    output = run_command("x,y\n1,2\n2,3\n9,\n3,5\n4,4\n5,6\n", "--json", "--at", 3, "--inverse", 4)
    assert output["equation"] == "y = 0.9x + 1.3"
    assert output["parameters"]["slope"]["stderr"] == 0.2516611478423583
    assert (output["r_squared"], output["residual_sd"]) == (0.81, 0.7958224257542215)
    assert output["skipped"] == [{"line": 4, "reason": "y is empty"}]
    assert (output["at"]["y"], output["inverse"]["x"], output["inverse"]["method"]) == (4, 3, "Fieller")
    interval_bounds = [
        *output["at"]["confidence"],
        *output["at"]["prediction"],
        *output["inverse"]["interval"],
    ]
    assert interval_bounds == pytest.approx([2.87, 5.13, 1.23, 6.77, -3.76, 9.76], abs=0.005)


def test_undefined_value_is_null(run_command):
    assert run_command("1\t2\n3\t8\n", "--json")["parameters"]["slope"]["stderr"] is None
    assert run_command("1,5\n2,5\n4,5\n", "--json")["r_squared"] is None


def test_flags_resolve_ambiguous_decimals_and_dates(run_command):
    text = "1\t1,250\n2\t2,500\n"
    assert [
        get_line(run_command(text, "--decimal", separator, "--json"))[1] for separator in ("comma", "point")
    ] == [
        1.25,
        1250,
    ]
    text = "01/02/2026,0\n01/03/2026,28\n"
    assert [get_line(run_command(text, "--dates", order, "--json"))[1] for order in ("dmy", "mdy")] == [1, 28]


def test_negative_value_is_not_parsed_as_flag(run_command):
    output = run_command(FIVE, "--json", "--at", "-1e1", "--inverse", "-1,-3")
    assert (output["at"]["y"], output["inverse"]["y"]) == (-7.7, -2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--x", "nope"], "no column “nope”"),
        (["--y", "7"], "no column “7”"),
        (["--model", "cubic"], "invalid choice"),
        (["--level", "95"], "level"),
        (["--at", "soon"], "“soon”"),
        (["--weights", "y"], "say which column is y"),
        (["--sheet", "A"], "not a workbook"),
        (["--model", "york"], "two more columns"),
        (["--model", "deming", "--weights", "1/x"], "cannot use weights"),
        (["--model", "deming", "--variance-ratio", "0"], "greater than zero"),
    ],
)
def test_invalid_option_error_names_cause(run_command, options, cause):
    assert cause in run_command(FIVE, *options)


def test_missing_file_is_reported(run_command, tmp_path):
    assert "No such file" in run_command(tmp_path / "gone.csv")


@pytest.mark.parametrize("model", ["line", "origin", "poly2", "exp", "power", "log", "deming", "theil-sen"])
def test_every_table_prints_for_every_model(run_command, model):
    out = run_command(
        FIVE, "--model", model, "--at", 2, "--inverse", "4,4.5", "--diagnostics", "--calibration", "--compare"
    )
    assert out.startswith("y = ")
    assert all(
        title in out for title in ("Parameters", "y at x", "x from y", "Points to check", "Models compared")
    )
    assert "nan" not in out.lower().split()


@pytest.mark.parametrize("file", [["-"], []])
def test_reads_standard_input(file):
    process = subprocess.run(
        [sys.executable, "-m", "leastline", *file], input=b"1 -1\n2 2\n", capture_output=True, check=True
    )
    assert process.stdout.decode().splitlines()[0] == "y = 3x − 4"


def test_repeated_at_and_inverse_flags_give_lists(run_command):
    options = ["--at", 10, "--at", 20, "--inverse", 4, "--inverse", "2,2.4"]
    output = run_command(FIVE, "--json", *options)
    assert [entry["y"] for entry in output["at"]] == [10.3, 19.3]
    assert [entry["x"] for entry in output["inverse"]] == [3, 1]
    assert all(text in run_command(FIVE, *options) for text in ("  10  10.3 ", "  20    19 ", "Unknown 2"))


@pytest.mark.parametrize(
    "options",
    [
        "--model exp --model line",
        "--y 1 --y 2",
        "--where x=1 --where y=2",
        "--header 0 --header 1",
        "--steps --steps averages",
        "--locked --no-locked",
    ],
)
def test_repeated_single_value_flag_is_rejected(run_command, options):
    assert "given twice" in run_command(FIVE, *options.split())


def test_link_holds_exercise_and_prediction_flags(run_command):
    options = ["--link", "https://example.org/", "--hide-best", "--no-locked", "--at", 2, "--inverse", "4,5"]
    options += ["--guess-slope", "-1e0", "--guess-intercept", 2]
    link = run_command(FIVE, *options).splitlines()[-1]
    assert link == run_command(FIVE, *options, "--json")["link"]
    document = run_to_completion(unpack_document(link.removeprefix("https://example.org/#")))
    assert (document.lesson_settings.hide_best, document.lesson_settings.locked, get_user_line(document)) == (
        True,
        False,
        (-1, 2),
    )
    assert (document.fit_settings.at, document.fit_settings.unknowns) == ("2", "Unknown:\t4\t5")


def test_svg_flag_writes_figure_and_protects_input_file(run_command, tmp_path):
    run_command(FIVE, "--svg", tmp_path / "figure.svg", "--title", "a < b")
    assert "a &lt; b" in (tmp_path / "figure.svg").read_text(encoding="utf-8")
    assert run_command(FIVE, "--svg", "-").startswith("<svg")
    assert "replace the data" in run_command(FIVE, "--svg", tmp_path / "data")


def test_help_groups_flags_by_topic_and_version_prints(capsys):
    for option in ("--version", "--help"):
        with pytest.raises(SystemExit, match="0"):
            main([option])
    out = capsys.readouterr().out
    assert re.match(r"leastline \d+\.\d+", out)
    topic = out.partition("custom curves:")[2].partition("axes and ranges:")[0]
    assert re.findall(r"(?m)^  (--\w+)", topic) == ["--formula", "--start", "--fix", "--bounds"]


def test_terminal_on_standard_input_is_rejected(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(isatty=lambda: True))
    assert main([]) == 2
    assert "Name a file" in capsys.readouterr().err


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_shows_only_on_terminal(tmp_path, monkeypatch, capsys, is_terminal):
    monkeypatch.setattr(progress, "INITIAL_DELAY_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    (tmp_path / "data").write_text(FIVE)
    main([str(tmp_path / "data")])
    out, err = capsys.readouterr()
    assert out.startswith("y = 0.9x")
    assert ("Reading…" in err and err.endswith(" \r")) if is_terminal else not err
