"""`Result` as a function, as text, in a notebook and as a link."""

import math
import re
from datetime import UTC, datetime
from fractions import Fraction
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import polars as pl
import pytest

from leastline import LeastlineError, fit, read
from leastline.cli.main import main
from leastline.core.tasks import run_to_completion
from leastline.document.analysis import analyse_document
from leastline.document.serialization.link import unpack_document
from leastline.document.user_line import get_user_line
from tests.documents import FIVE

PAGE_URL = "https://example.org/leastline/"
LINE = fit([1, 2, 3, 4, 5], [2, 3, 5, 4, 6])
DAYS = pd.date_range("2026-03-01", periods=3)


def open_link(link):
    address, fragment = link.split("#")
    assert address == PAGE_URL
    return run_to_completion(unpack_document(fragment))


def get_points(document):
    return [
        (x, y)
        for series in run_to_completion(analyse_document(document)).series_analyses
        for _, x, y in series.points
    ]


def test_call_returns_same_container_type():
    assert (LINE(10), LINE(np.float32(10)), LINE(range(2)), LINE([])) == (
        10.3,
        10.3,
        pytest.approx([1.3, 2.2]),
        [],
    )
    grid = np.arange(6.0).reshape(2, 3)
    np.testing.assert_allclose(LINE(grid), 0.9 * grid + 1.3)
    series = pd.Series([1, None], ["p", "q"], dtype="Int64")
    pd.testing.assert_series_equal(LINE(series), pd.Series([2.2, math.nan], ["p", "q"]))
    assert LINE(pl.Series([10])).to_list() == [10.3]
    np.testing.assert_allclose(LINE(np.ma.array([10.0, 1], mask=[0, 1])), [10.3, math.nan])


@pytest.mark.parametrize("model", ["origin", "poly2", "exp", "power", "log", "deming", "theil-sen"])
def test_call_agrees_with_predict(model):
    curve = fit([1, 2, 3, 4, 5], [2, 3, 5, 4, 6], model=model)
    expected = [curve.predict(x)["y"] for x in (-1, 2.5, 1e6)]
    actual = [y if math.isfinite(y) else None for y in curve([-1, 2.5, 1e6])]
    assert actual == pytest.approx(expected)


def test_call_uses_one_scale_for_x_and_y():
    xs = np.array([1.0, 2, 4, 5])
    options = {"x_as": "1/x", "y_as": "ln(y)"}
    curve = fit(xs, 3 * np.exp(2 / xs), **options)
    np.testing.assert_allclose(curve([8, 0]), [3 * math.exp(0.25), math.nan])
    assert curve(0.5, plotted=True) == pytest.approx(math.log(3) + 1)
    assert fit(xs, 3 * np.exp(2 / xs), **options, typed_as="plotted")(0.5) == pytest.approx(math.log(3) + 1)
    date_fit = fit(DAYS, [1, 3, 5])
    assert (date_fit(10, plotted=True), date_fit("2026-03-11")) == (21, 21)
    assert fit(DAYS, [0, 1, 4], x_as="x^2")(datetime(2026, 3, 4)) == pytest.approx(9)


@pytest.mark.parametrize(
    ("call_api", "cause"),
    [
        (lambda: fit(DAYS, [1, 3, 5])(np.arange(3.0)), "days since 2026-03-01"),
        (lambda: fit(DAYS, [1, 3, 5])(datetime(2026, 3, 1, tzinfo=UTC)), "no time zone"),
        (lambda: fit(DAYS.tz_localize("Asia/Tokyo"), [1, 3, 5])(DAYS), "have a time zone"),
        (lambda: fit(DAYS.tz_localize("Asia/Tokyo"), [1, 3, 5])("2026-03-02"), "has none"),
        (lambda: fit(DAYS.tz_localize("Asia/Tokyo"), [1, 3, 5], to="2026-03-02"), "has none"),
        (lambda: fit(DAYS, [1, 3, 5])("20260302"), "plotted=True"),
        (lambda: LINE(DAYS), "cannot take a date"),
        (lambda: LINE([1, "soon"]), "“soon”"),
        (lambda: fit([1, 2], series=[[1, 2], [2, 4]])(1), r"groups\[name\]"),
        (lambda: fit({"x": [1, 2], "y": [3, 5], "b": [1, 2]}, y_as="y-b")(1), "plotted=True"),
        (lambda: fit([1, 4, 9], [-1, 2, 3], y_as="y^2")(4), "not unique"),
        (lambda: LINE.link("example.org"), "not the address"),
        (lambda: LINE.link(PAGE_URL, guess_slope=1), "both its slope and its intercept"),
        (lambda: LINE.link(PAGE_URL, unknowns="A: much"), "much"),
        (lambda: LINE.link(PAGE_URL, view="1 2"), "four numbers"),
        (lambda: fit([Fraction(1, 3), 1], [1, 2]).link(PAGE_URL), "holds decimals"),
        (lambda: fit(*np.random.default_rng(1).random((2, 3000))).link(PAGE_URL), "too large for a link"),
    ],
)
def test_invalid_call_or_link_error_names_cause(call_api, cause):
    with pytest.raises(LeastlineError, match=cause):
        call_api()


def test_str_equals_command_output(tmp_path, capsys):
    (path := tmp_path / "five.csv").write_text(FIVE + "9,\n")
    main([str(path)])
    assert capsys.readouterr().out == f"{read(path).fit()}\n"


def test_notebook_html_escapes_labels():
    markup = "<b id='own'>&</b>"
    frame = {markup: [1, 2, 3, 1, 2, 3], f"y ({markup})": [1, 2, 4, 2, 4, 7], "g": [markup] * 3 + ["B"] * 3}
    root = ElementTree.fromstring(fit(frame, group="g", title=markup)._repr_html_().replace("<br>", "<br/>"))
    text = "".join(root.itertext())
    assert [element for element in root.iter() if element.get("id") == "own"] == []
    assert all(expected in text for expected in (markup, "y = 1.5x", "Parameters"))
    assert root[0].tag.endswith("svg")


def test_link_omits_unused_rows_and_columns():
    frame = {
        "name": list("pqrs"),
        "kind": list("AAAB"),
        "t": [1, 2, 3, 4],
        "v": [0.1, None, 0.35, 9],
        "pay": [7] * 4,
    }
    document = open_link(
        fit(frame, x="t", y="v", where=("kind", "A"), missing="drop").link(PAGE_URL + "#old")
    )
    assert [column.name for column in document.table.columns] == ["t", "v"]
    assert (document.table.row_count, get_points(document)) == (
        2,
        [(1, Fraction("0.1")), (3, Fraction("0.35"))],
    )


def test_link_keeps_full_precision_and_dates():
    ys = np.random.default_rng(2).normal(size=3)
    document = open_link(fit(DAYS, ys).link(PAGE_URL))
    assert get_points(document) == [(x, Fraction(repr(y))) for x, y in enumerate(ys.tolist())]
    assert document.time_axis_description == "days since 2026-03-01"


def test_series_link_omits_other_series():
    by_rows = fit([1, 2, 1, 2], [1, 2, 5, 7], group=list("AABB"))
    by_columns = fit([1, 2], series={"A": [1, 2], "B": [5, 7]})
    for result in (by_rows, by_columns):
        assert len(get_points(open_link(result.link(PAGE_URL)))) == 4
        assert get_points(open_link(result.groups["B"].link(PAGE_URL, title="B"))) == [(1, 5), (2, 7)]


def test_link_accepts_page_options():
    line = read("x;y\n1;2,5\n2;4\n3;7\n").fit(model="exp")
    options = {"title": "T", "log_y": True, "prediction_band": True, "locked": False, "by_logs": True}
    document = open_link(line.link(PAGE_URL, **options, at=[1.234, 2], unknowns={"Well 1": [3, 3.125]}))
    assert {name: document.get_setting(name) for name in options} == options
    assert (document.fit_settings.model, document.fit_settings.at) == ("exp", "1.2340\n2")
    assert document.fit_settings.unknowns == "Well 1:\t3\t3.1250"


@pytest.mark.parametrize("fit_data", [read("x,y\n1,2\n2,4\n3,7\n").fit, partial(fit, [1, 2, 3], [2, 4, 7])])
def test_link_with_other_model_drops_inapplicable_options(fit_data):
    curve = fit_data(formula="a*x^b", fix={"b": 1})
    settings = open_link(curve.link(PAGE_URL, model="line")).fit_settings
    assert (settings.model, settings.formula, settings.fix) == ("line", "", "")
    assert open_link(curve.link(PAGE_URL, model="power")).fit_settings.fix == "b=1"
    assert open_link(fit_data(model="line").link(PAGE_URL, formula="a*x")).fit_settings.model == "formula"
    with pytest.raises(LeastlineError, match="only to the model formula"):
        curve.link(PAGE_URL, model="line", formula="a*x")


def test_manual_example_generates_distinct_exercises(capsys):
    manual = (Path(__file__).resolve().parents[3] / "docs" / "teachers.md").read_text(encoding="utf-8")
    exec(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)[-1], {})
    rows = [row.split("\t") for row in capsys.readouterr().out.splitlines()]
    assert len({equation for _, equation, _ in rows}) == 30
    document = open_link(rows[0][2])
    assert (document.lesson_settings.hide_best, document.lesson_settings.locked, get_user_line(document)) == (
        True,
        True,
        (0, 5),
    )
    assert fit(*zip(*get_points(document), strict=True)).equation == rows[0][1]


def test_call_evaluates_scalar_exactly():
    start = 17 * 10**17
    line = fit([start + 1, start + 2, start + 3], [1, 2, 3])
    assert line(start + 2) == line(np.int64(start + 2)) == 2
    assert fit([0, 1, 2], [0, 3, 6])(Fraction(1, 3)) == 1


def test_repr_lists_every_series():
    assert re.search("A.*2x.*B.*3x", repr(fit([1, 2], series={"A": [2, 4], "B": [3, 6]})))
