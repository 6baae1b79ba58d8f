import subprocess
import sys
from collections import defaultdict
from datetime import UTC, date, datetime, timedelta, timezone
from fractions import Fraction
from statistics import pvariance

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.stats import linregress

import leastline
from leastline import LeastlineError, fit, read
from leastline.api.numpy_blocks import convert_array

DAYS = ["2026-03-01", "2026-03-02", "2026-03-05"]
TIMESTAMPS = pd.to_datetime(DAYS)
TRIAL = {
    "Drug": ["A", "A", "A", "B", "B", "B"],
    "Dose": [1, 2, 3, 1, 2, 3],
    "Response": [2.0, 4.0, 6.0, 4.0, 7.0, 10.0],
    "Spare": [None, 1.0, float("inf"), 1.0, 5.0, 1.0],
}
FRAME_FACTORIES = [dict, pd.DataFrame, pl.DataFrame, pl.LazyFrame, lambda d: pd.DataFrame(d).convert_dtypes()]


def test_float64_array_converts_to_repr_decimals():
    rng = np.random.default_rng(3)
    tens, twos = 10.0 ** np.arange(-199, 200), 2.0 ** np.arange(-600, 600)
    samples = [
        rng.normal(size=9000),
        rng.normal(size=9000) * 10.0 ** rng.integers(-190, 190, 9000),
        rng.uniform(0, 100, 3000).round(3),
        rng.integers(2**50, 2**62, 3000).astype(float),
        rng.integers(2**50, 2**53, 3000) / 8,
        rng.normal(size=3000).astype(np.float32).astype(float),
        np.array([0.0, -0.0, 1e-250, 3.0]),
        np.zeros(3),
        *(np.nextafter(powers, powers * factor) for powers in (tens, twos) for factor in (0, 1, 2)),
    ]
    for values in samples:
        actual = [block[i] for block in convert_array(values, "x") for i in range(len(block))]
        assert actual == [Fraction(repr(value)) for value in values.tolist()]


@pytest.mark.parametrize("max_exponent", [0, 3, 50])
def test_arrays_and_lists_give_identical_fits(max_exponent):
    rng = np.random.default_rng(max_exponent)
    x, y = rng.normal(size=(2, 5000)) * 10.0 ** rng.integers(-max_exponent, max_exponent + 1, (2, 5000))
    for xs, ys in ((x, y), (x.round(2), y), (rng.integers(-(2**63), 2**63, 5000), y.round(1))):
        array_fit, list_fit = fit(xs, ys), fit(xs.tolist(), ys.tolist())
        assert (array_fit.fractions, array_fit.sse) == (list_fit.fractions, list_fit.sse)
        assert array_fit.analysis.points.x_bounds == list_fit.analysis.points.x_bounds
        assert array_fit.residuals == pytest.approx(list_fit.residuals)
        assert array_fit.slope == pytest.approx(linregress(xs.astype(float), ys).slope, rel=1e-9)


@pytest.mark.parametrize(
    "xs",
    [
        *(np.array(DAYS, dtype=f"datetime64[{unit}]") for unit in ("D", "h", "15m", "s", "us", "ns")),
        list(np.array(DAYS, dtype="datetime64[ns]")),
        [date.fromisoformat(day) for day in DAYS],
        [datetime.fromisoformat(day) for day in DAYS],
        TIMESTAMPS,
        list(TIMESTAMPS),
        TIMESTAMPS.to_period("D"),
        list(TIMESTAMPS.to_period("D")),
        pd.Series(TIMESTAMPS).astype("category"),
        TIMESTAMPS.tz_localize(UTC).tz_convert("Asia/Tokyo"),
        list(TIMESTAMPS.tz_localize(UTC).tz_convert("Asia/Tokyo")),
        pl.Series(DAYS).str.to_date(),
        pl.Series(DAYS).str.to_datetime(time_zone="UTC").dt.convert_time_zone("Asia/Tokyo"),
    ],
)
def test_every_date_type_counts_days(xs):
    line = fit(xs, [1, 3, 9])
    origin = "2026-03-01 00:00 UTC" if "+09:00" in str(next(iter(xs))) else "2026-03-01"
    assert (line.slope, line.intercept, line.to_dict()["x_meaning"]) == (2, 1, f"days since {origin}")
    assert list(line(xs)) == pytest.approx([1, 3, 9])


@pytest.mark.parametrize("model", ["line", "poly2"])
@pytest.mark.parametrize(("offset", "decimal_places"), [(0, 2), (1e12, 2), (0, 30)])
def test_array_pure_error_matches_exact_variance(model, offset, decimal_places):
    rng = np.random.default_rng(4)
    x = rng.integers(0, 900, 3000) / 10
    y = (offset + np.sin(x) + rng.normal(size=3000)).round(decimal_places)
    replicates = defaultdict(list)
    for level, value in zip(x.tolist(), y.tolist(), strict=True):
        replicates[level].append(Fraction(repr(value)))
    expected = sum(len(values) * pvariance(values) for values in replicates.values())
    actual = fit(x, y, model=model).to_dict()["anova"]["pure_error"]
    assert (actual["df"], actual["sum_of_squares"]) == (
        3000 - len(replicates),
        pytest.approx(expected, rel=1e-13),
    )


def test_elapsed_time_accounts_for_daylight_saving():
    noons = pd.to_datetime(["2026-03-28 12:00", "2026-03-29 12:00"]).tz_localize("Europe/Berlin")
    assert fit(noons, [0, 23], time_unit="hours").slope == 1


def test_nanoseconds_and_months_are_kept():
    timestamps = pd.Timestamp("2026-01-01") + pd.to_timedelta([0, 1, 2], "ns")
    for xs in (timestamps, list(timestamps), pl.Series(timestamps.to_numpy())):
        assert fit(xs, [0, 1, 2], time_unit="seconds").slope == 1e9
    assert fit(np.array(["2026-01", "2026-02"], "datetime64[M]"), [0, 31]).slope == 1


MINUTES = [timedelta(minutes=count) for count in (1, 2, 4)]


@pytest.mark.parametrize(
    "xs", [MINUTES, np.array([1, 2, 4], "m8[m]"), pd.Series(MINUTES), pl.Series(MINUTES)]
)
def test_durations_count_seconds(xs):
    assert fit(xs, [60, 120, 240]).slope == 1
    assert fit([1, 2, 4], xs).slope == 60


def test_range_and_predict_accept_dates():
    assert fit(TIMESTAMPS, [1, 3, 100], to=date(2026, 3, 2)).slope == 2
    assert fit(TIMESTAMPS, [1, 3, 9]).predict(pd.Timestamp("2026-03-11"))["y"] == 21


@pytest.mark.parametrize("make_frame", FRAME_FACTORIES)
def test_frame_supports_group_and_where(make_frame):
    frame = make_frame(TRIAL)
    assert read(frame, "Dose", "Response", where=("Drug", "B")).fit().slope == 3
    assert read(frame, where=("Drug", "A")).summary == "3 points from Dose and Response where Drug is A"
    for result in (read(frame, group="Drug").fit(), read(frame).fit(group="Drug"), fit(frame, group=1)):
        assert {name: series_fit.slope for name, series_fit in result.groups.items()} == {"A": 2, "B": 3}


def test_frame_supports_formulas_series_and_uncertainties():
    frame = pd.DataFrame({"t": [1, 2, 3], "a": [3, 5, 7], "b": [1, 2, 3], "s": [0.5, 0.5, 0.5]})
    assert fit(frame, x="t", y="a", y_as="y - [b]").slope == 1
    assert [series_fit.slope for series_fit in fit(frame, series="a,b").groups.values()] == [2, 1]
    assert fit(frame["t"], replicates=frame[["a", "b"]]).slope == 1.5
    for sy in ("s", frame["s"], 0.5, np.float32(0.5), np.array(0.5), Fraction(1, 2)):
        # σ / √Σ(x − x̄)²
        assert fit(frame, sy=sy).parameters["slope"]["stderr"] == pytest.approx(0.5 / 2**0.5)
    for sy in (2, np.int64(2), 1e-7, 1.234):
        assert fit([1, 2, 3], [3, 5, 7], sy=sy).parameters["slope"]["stderr"] == pytest.approx(sy / 2**0.5)


def test_integer_sy_is_uncertainty_unless_axes_are_positions():
    frame = {"t": [1, 2, 3], "a": [3, 5, 7], "s": [0.5, 0.5, 0.5]}
    fits = fit(frame, sy=3), fit(frame["t"], frame["a"], sy="2"), fit(frame, x=1, y=2, sy=3)
    assert [series_fit.parameters["slope"]["stderr"] * 2**0.5 for series_fit in fits] == pytest.approx(
        [3, 2, 0.5]
    )


def test_pandas_index_is_usable_as_column():
    series = pd.Series([1, 3, 9], TIMESTAMPS, name="Mass")
    assert fit(series).slope == fit(series.index, series).slope == 2
    assert read(series.to_frame().assign(other=[7, 1, 2])).fit().slope == 2
    frame = pd.DataFrame(TRIAL).set_index(["Drug", "Dose"])
    assert fit(frame, x="Dose", y="Response", where=("Drug", "B")).slope == 3


def test_integer_column_names_are_not_positions():
    frame = pd.DataFrame([[1, 2, 10], [2, 4, 30]])
    assert (fit(frame, x=0, y=1).slope, fit(frame, x=1, y=2).slope) == (2, 10)
    with pytest.raises(LeastlineError, match="not positions"):
        read(frame, x=1, y=3)


def test_series_name_becomes_axis_label():
    line = fit(pd.Series([1, 2, 4], name="Time (s)"), pl.Series("Distance (m)", [2, 4, 9]))
    assert "m/s" in line.quoted[0]
    assert ">Time (s)<" in line.svg()
    assert ">Run 3<" in line.svg(title="Run 3") and ">Run 3<" not in line.svg()


@pytest.mark.parametrize(
    "xs",
    [
        [0.1, float("nan"), 0.2, 0.4],
        [Fraction(1, 10), None, 0.2, 0.4],
        np.ma.array([0.1, 9, 0.2, 0.4], mask=[0, 1, 0, 0]),
        *(
            pd.Series([0.1, None, 0.2, 0.4], dtype=kind)
            for kind in ("float32", "Float32", "Float64", "category")
        ),
        pd.Series([0.1, pd.NA, 0.2, 0.4], dtype=object),
        pl.Series([0.1, None, 0.2, 0.4], dtype=pl.Float32),
        pl.Series(["0.1", None, "0.2", "0.4"]).cast(pl.Decimal(5, 1)),
    ],
)
def test_missing_value_is_rejected_or_dropped(xs):
    with pytest.raises(LeastlineError, match=r'x\[1\] is missing: pass missing="drop"'):
        fit(xs, [1, 50, 2, 4])
    line = fit(xs, [1, 50, 2, 4], missing="drop")
    assert (line.fractions, line.n, line.dropped) == ({"slope": 10, "intercept": 0}, 3, 1)


def test_nullable_integers_keep_full_precision():
    values = [2**60, None, 2**60 + 1]
    for xs in (pd.Series(values, dtype="Int64"), pl.Series(values)):
        assert fit(xs, [0, 9, 1], missing="drop").slope == 1


def test_dropping_keeps_every_column_aligned():
    rng = np.random.default_rng(5)
    frame = pd.DataFrame(rng.uniform(1, 2, (5000, 4)), columns=["a", "b", "s", "blank"])
    frame["g"] = rng.choice(["p", "q"], 5000)
    frame = frame.mask(rng.random(frame.shape) < 0.05)
    result = fit(frame, x="a", y="b", sy="s", group="g", y_as="y-[blank]", missing="drop")
    assert result.dropped == 5000 - len(frame.dropna())
    assert f"{result.dropped:,} points with a missing value dropped" in str(result)
    for name, rows in frame.dropna().groupby("g"):
        slope = np.polyfit(rows.a, rows.b - rows.blank, 1, w=1 / rows.s)[0]
        assert (result.groups[name].n, result.groups[name].slope) == (len(rows), pytest.approx(slope))


def test_dropping_keeps_row_indexes_and_date_origin():
    ys = [None, *(x + (-1) ** x / 10 for x in range(1, 12))]
    ys[7] = 40
    assert fit(range(12), ys, missing="drop").diagnostics()["flags"][0]["index"] == 7
    line = fit(pd.to_datetime([*DAYS, None]), [0, 3, 9, 0], sy=[None, 1, 1, 1], missing="drop")
    assert (line.intercept, line.dropped) == (3, 2)
    result = fit([1, 2, 3], series={"a": [1, None, 3], "b": [2, 4, 6]}, missing="drop")
    assert [series_fit.n for series_fit in result.groups.values()] == [2, 3]


@pytest.mark.parametrize(
    ("call_api", "cause"),
    [
        (lambda: fit(pd.Series([1, 2]), pd.Series([1, 2], [1, 0])), "different indexes"),
        (lambda: fit(pd.DataFrame({"a": [1, 2], "b": [1, 2]}), sy=pd.Series([1, 2], [1, 0])), "indexes"),
        (lambda: read({"a": pd.Series([1, 2]), "b": pd.Series([1, 2], [1, 0])}), "different indexes"),
        (lambda: fit([1, 2, 3], np.array([1, np.inf, 2]), missing="drop"), r"y\[1\] is “inf”"),
        (lambda: fit([1, 2], [1, 2], missing="skip"), "one of raise, drop"),
        (lambda: fit([datetime(2026, 1, 1), datetime(2026, 1, 2, tzinfo=timezone.max)], [1, 2]), "time zone"),
        (lambda: fit([date(2026, 1, 1), 5], [1, 2]), "not a date"),
        (lambda: fit([1, 2, 3], TIMESTAMPS), "only be x"),
        (lambda: fit(np.array([1, 2], "m8[M]"), [1, 2]), "no fixed length"),
        (lambda: fit(np.ones((3, 2)), [1, 2, 3]), "shape"),
        (lambda: fit({3, 1, 2}, [1, 2, 3]), "sequence"),
        (lambda: fit(pd.cut([1, 5, 9], 3), [1, 2, 3]), "not a finite number"),
        (lambda: read(TRIAL, "Drug", "Response"), r"Drug\[0\] is “A”"),
        (lambda: read(TRIAL, where=("Drug", "C")), "No row has “C”"),
        (lambda: read({"a": [1, 2], "b": [1]}), "differ in length"),
        (lambda: read({"a": ["p", "q"]}), "No column of numbers"),
        (lambda: read(pd.DataFrame()), "no rows"),
        (lambda: read([1, 2]), "type list"),
    ],
)
def test_invalid_container_error_names_cause(call_api, cause):
    with pytest.raises(LeastlineError, match=cause):
        call_api()


def test_read_copies_input_arrays():
    columns = {"x": np.array([1.0, 2]), "y": np.array([1.0, 2]), "z": np.array([1.0, 1])}
    data = leastline.read(columns)
    columns["z"][1] = 50
    assert data.fit(y_as="y*z").slope == 1


def test_no_array_library_is_imported():
    program = (
        "import sys, leastline, leastline.cli.main; line = leastline.fit({'a': [1, 2], 'b': [2, 4.5]});"
        "str(line), line([1]), line._repr_html_(); print({'numpy', 'pandas', 'polars'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


PLATE = {"Conc": [1, 2, 3], "OD 1": [1, 2, 3], "OD 2": [3, 6, 9]}


@pytest.mark.parametrize("make_frame", [*FRAME_FACTORIES, lambda d: pd.DataFrame(d).set_index("Conc")])
def test_ambiguous_default_y_is_rejected(make_frame):
    data = read(make_frame(PLATE))
    for use_data in (data.fit, lambda: list(data)):
        with pytest.raises(LeastlineError, match=r"replicates=\['OD 1', 'OD 2'\]"):
            use_data()
    assert data.fit(replicates=["OD 1", "OD 2"]).slope == 2
    assert data.fit(y="OD 2").slope == 3


def test_each_run_uses_its_own_x_column():
    runs = {"Run 1: t": [2, 3, 4], "Run 1: s": [4, 6, 8], "Run 2: t": [10, 20, 30], "Run 2: s": [5, 10, 15]}
    assert fit(runs, y="Run 2: s").slope == 0.5
    assert [
        series_fit.slope for series_fit in fit(runs, series=["Run 1: s", "Run 2: s"]).groups.values()
    ] == [2, 0.5]


def test_inferred_error_bars_drop_no_point():
    table = pd.DataFrame({"t": [0, 1, 2], "v": [0, 1, 5], "dv": [2.0, 2.0, 2.0]})
    line = fit(table, extremes=True)
    assert (line.slope, line.extremes["steepest"]["slope"]) == (2.5, 4.5)  # from (0, −2) to (2, 7)
    assert line.svg() == read(table.to_csv(index=False)).fit(extremes=True).svg()
    assert fit(table.assign(dv=[1, None, 9]), missing="drop").n == 3
    # With σ = 1, the slope's variance is 1/Σ(t − 1)².
    result = fit(table.assign(w=[1, 0, 2]), x="t", series=["v", "w"], sy=[1, 1, 1])
    assert result.groups["v"].parameters["slope"]["stderr"] == pytest.approx(0.5**0.5)


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ({"Day": DAYS, "a": [1, 5, 3]}, {}, "Day.*holds text"),
        ({"Day": DAYS, "a": [1, 5, 3], "b": [2, 3, 9]}, {}, "Day.*holds text"),
        ({"t": [1, 2, 4], "a": ["1", "n.d.", "8"]}, {}, "a.*holds text"),
        ({"t": [1, 2, 4], "a": [1, 2, 8]}, {"sy": "a"}, "No column"),
    ],
)
def test_unusable_default_column_is_rejected_not_replaced(table, options, message):
    with pytest.raises(LeastlineError, match=message):
        fit(pd.DataFrame(table), **options)


def test_replicate_array_is_oriented_along_x_unless_square():
    readings = np.array([[1, 3], [2, 6], [3, 9]])
    assert fit([1, 2, 3], replicates=readings).slope == fit([1, 2, 3], replicates=readings.T).slope == 2
    with pytest.raises(LeastlineError, match="square"):
        fit([1, 2], replicates=readings[:2])


def test_fit_rejects_ys_with_data_object():
    with pytest.raises(LeastlineError, match="its own ys"):
        fit(read("1,2\n2,3\n3,5\n"), [7, 8, 9])


def test_each_series_is_weighted_by_its_own_uncertainties():
    table = {
        "t": [0, 1, 2, 3],
        "a": [0, 1, 5, 7],
        "a sd": [1, 1, 1, None],
        "b": [1, 0, 2, 9],
        "b sd": [2, 2, 2, None],
    }
    result = fit(table, series="a,b", sy="a sd", missing="drop")
    errors = [series_fit.parameters["slope"]["stderr"] for series_fit in result.groups.values()]
    assert errors == pytest.approx([1 / 2**0.5, 2 / 2**0.5])  # σ/√Σ(t − 1)²
    shared = fit({"t": [0, 1, 2], "a": [0, 1, 5], "b": [1, 0, 2], "sy": [2, 2, 2]}, series="a,b", sy="sy")
    assert shared.groups["b"].parameters["slope"]["stderr"] == pytest.approx(2 / 2**0.5)


def test_uncertainty_column_is_not_default_y_with_time_index():
    assert fit(pd.DataFrame({"y": [0, 2, 8], "sy": [1, 2, 2]}, index=TIMESTAMPS)).slope == 2
