"""The page, the command and the Python API give the same warnings."""

import json
from typing import get_args

import pytest

import leastline
from leastline.cli.main import main
from leastline.core.tasks import run_to_completion
from leastline.fitting.diagnostics import Diagnostic, DiagnosticCode
from leastline.fitting.stats.residual_analysis import analyse_residuals
from leastline.views.diagnostics import MESSAGES, format_diagnostic
from leastline.views.fit_warnings import format_short_warning
from leastline.views.report.summary import summarize_fit

NOISE = [0.1, -0.2, 0.15, -0.05, 0.2, -0.15, 0.05, -0.1, 0.1, -0.1, 0.05, -0.05]
LINEAR = [round(2 * x + noise, 2) for x, noise in enumerate(NOISE)]
WITH_OUTLIER = [*LINEAR[:5], 25, *LINEAR[6:]]
QUADRATIC = [round(x * x + noise, 2) for x, noise in enumerate(NOISE)]


def test_every_diagnostic_code_has_a_complete_message():
    assert set(MESSAGES) == set(get_args(DiagnosticCode.__value__))
    for code in MESSAGES:
        assert format_diagnostic(Diagnostic(code, ("a", "b"), (1.5,), "A cause.")).endswith(".")


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (("a",), "a: other values fit equally well, so it has"),
        (("a", "b", "c"), "a, b and c: other values fit equally well, so they have"),
    ],
)
def test_message_agrees_in_number_with_its_names(names, expected):
    assert expected in format_diagnostic(Diagnostic("parameters_unidentifiable", names))


@pytest.mark.parametrize(
    ("ys", "options", "title", "expected"),
    [
        (WITH_OUTLIER, {}, "The point (5, 25) needs a look", "The point (5, 25) needs a look"),
        (QUADRATIC, {}, "The residuals are curved", "curve like a U"),
        (LINEAR, {"sy": "0.01"}, "The points scatter more than their uncertainties allow", "reduced χ²"),
        (LINEAR, {"sy": "9.5"}, "The points scatter less than their uncertainties allow", "standard errors"),
        (LINEAR, {"sy": "9.5"}, "The points scatter less than their uncertainties allow", "reduced χ²"),
        (LINEAR, {"formula": "a*b*x"}, "The parameters need a look", "cannot tell a and b apart"),
    ],
)
def test_page_command_and_api_give_the_same_warning(ys, options, title, expected, tmp_path, capsys):
    path = tmp_path / "data.csv"
    path.write_text("x,y\n" + "".join(f"{x},{y}\n" for x, y in enumerate(ys)))
    arguments = [str(path), *(f"--{name}={value}" for name, value in options.items())]
    result = leastline.read(path).fit(**options)
    (caveat,) = result.caveats
    assert expected in caveat

    fit, document = result.analysis.fit, result.analysis.document
    residuals = run_to_completion(analyse_residuals(fit))
    assert format_short_warning(fit, residuals, document) == title
    assert caveat in summarize_fit(fit, document, residuals)

    main([*arguments, "--json"])
    assert json.loads(capsys.readouterr().out)["caveats"] == [caveat]
    main(arguments)
    assert caveat in capsys.readouterr().out


def test_caveats_key_is_present_without_warnings():
    assert leastline.fit(range(12), LINEAR).to_dict()["caveats"] == []


def test_caveats_include_an_imprecise_equation():
    result = leastline.fit(range(2000, 2012), [y + 0.03 * x for x, y in enumerate(LINEAR)], digits="2")
    assert ["so few digits" in caveat for caveat in result.caveats] == [True]


def test_each_series_has_its_own_caveats():
    rows = (f"{x},{a},{b}\n" for x, (a, b) in enumerate(zip(LINEAR, QUADRATIC, strict=True)))
    groups = leastline.read("x,a,b\n" + "".join(rows), series=["a", "b"]).fit().to_dict()["groups"]
    assert groups["a"]["caveats"] == []
    assert ["curve like a U" in caveat for caveat in groups["b"]["caveats"]] == [True]
