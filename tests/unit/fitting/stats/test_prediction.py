import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import brentq

import leastline
from tests.reference import DATA_DIRECTORY, approximate_to_digits, load_expected_values, needs_data


def get_centre_and_half_width(output):
    low, high = output["interval"]
    return [output["x"], (high - low) / 2]


@needs_data
def test_inverse_prediction_matches_massart():
    reference, data = (
        load_expected_values("published")["massart-ex1.csv"],
        leastline.read(DATA_DIRECTORY / "published" / "massart-ex1.csv"),
    )
    for case in reference["inverse"]:
        output = data.fit().inverse([case["y"]] * case["replicates"])
        assert (get_centre_and_half_width(output), output["method"]) == (
            approximate_to_digits(10, case["recomputed"]),
            "approximation",
        )
    for case in reference["weighted"]["inverse"]:
        result = leastline.fit(
            *data, weights=reference["weighted"]["weights"], sample_weight=case["sample_weight"]
        )
        assert get_centre_and_half_width(result.inverse(case["y"])) == approximate_to_digits(
            10, case["recomputed"]
        )


@needs_data
def test_detection_limits_match_din_32645():
    reference = load_expected_values("published")["din32645.csv"]["published"]
    result = leastline.read(DATA_DIRECTORY / "published" / "din32645.csv").fit(level=0.99)
    limits = {key: limit["value"] for key, limit in result.calibration()["limits"].items()}
    assert limits["din_decision"] == pytest.approx(reference["decision_limit_dintest"], abs=5e-5)
    assert limits["din_detection"] == pytest.approx(reference["detection_limit_din"], abs=5e-3)
    assert limits["din_quantification"] == pytest.approx(0.21195, abs=5e-6)
    assert get_centre_and_half_width(result.inverse(3500))[1] == pytest.approx(
        reference["half_width_99_at_y3500"], abs=5e-6
    )


def test_ich_limits_and_back_calculated_standards_match_formulas():
    output = leastline.fit([1, 2, 3, 4, 5], [2, 3, 5, 4, 6]).calibration()
    sigma = (1.9 / 3) ** 0.5
    assert [
        output["limits"][key]["value"] for key in ("ich_detection", "ich_quantification")
    ] == approximate_to_digits(14, [3.3 * sigma / 0.9, 10 * sigma / 0.9])
    assert output["standards"][3] == {"x": 4, "y": 4, "found": 3, "percent_error": -25}


@pytest.mark.parametrize(
    ("model", "powers", "method"),
    [("line", [1, 0], "Fieller"), ("poly2", [2, 1, 0], "inverted prediction band")],
)
def test_exact_inverse_interval_inverts_prediction_band(model, powers, method):
    xs, ys = np.arange(1.0, 9), np.array([1.2, 1.7, 3.4, 3.6, 5.5, 5.7, 7.4, 7.6])
    oracle = sm.OLS(ys, xs[:, None] ** powers).fit()

    def compute_band_distance(x, side):
        return oracle.get_prediction(x ** np.array([powers])).conf_int(obs=True, alpha=0.01)[0, side] - 4

    output = leastline.fit(xs, ys, model=model, level=0.99).inverse(4)
    assert output["method"] == method
    assert output["interval"] == approximate_to_digits(
        9, [brentq(compute_band_distance, 0, 8, args=(side,)) for side in (1, 0)]
    )


def test_inverse_prediction_is_undefined_for_insignificant_slope():
    output = leastline.fit([1, 2, 3, 4], [2, 5, 1, 4]).inverse(3)
    assert (output["x"], output["interval"]) == (None, None)
    assert "cannot be read back" in output["note"]


def test_weight_column_requires_sample_weight_for_intervals():
    result = leastline.fit([1, 2, 3, 4], [2, 4.1, 5.9, 8], weights=[1, 2, 3, 4])
    prediction, inverse = result.predict(2), result.inverse(4)
    assert prediction["confidence"] and inverse["x"]
    assert (prediction["prediction"], inverse["interval"]) == (None, None)
    assert "own weight" in prediction["note"]


def test_extrapolation_is_marked():
    result = leastline.fit([1, 2, 3, 4], [2, 4.1, 5.9, 8])
    assert [result.predict(x)["extrapolated"] for x in (0.9, 1, 4, 4.1)] == [True, False, False, True]
    assert [result.inverse(y)["extrapolated"] for y in (5, 9)] == [False, True]


def test_inverse_prediction_of_curve_returns_every_root():
    xs = range(-4, 5)
    cubic = leastline.fit(xs, [x**3 - 7 * x for x in xs], model="poly3")
    assert [solution["x"] for solution in cubic.inverse(6)["solutions"]] == pytest.approx([-2, -1, 3])
    extrapolated = cubic.inverse(4.5**3 - 7 * 4.5)
    assert (extrapolated["x"], extrapolated["extrapolated"]) == (pytest.approx(4.5), True)
    assert cubic.inverse(1000)["solutions"] == []
    assert "range" in cubic.inverse(1000)["note"]
    tangent = leastline.fit(xs, [(x - 1) ** 2 for x in xs], model="poly2").inverse(0)
    assert [solution["x"] for solution in tangent["solutions"]] == pytest.approx([1])


def test_aicc_differences_match_statsmodels():
    xs = np.arange(1.0, 13)
    ys = (xs**1.5 + np.random.default_rng(2).normal(0, 1, 12)).round(3)
    output = {row["model"]: row["aicc"] for row in leastline.fit(xs, ys).compare()}
    designs = {
        "line": xs[:, None] ** [0, 1],
        "poly2": xs[:, None] ** [0, 1, 2],
        "log": sm.add_constant(np.log(xs)),
    }
    oracle = {
        name: sm.tools.eval_measures.aicc(sm.OLS(ys, d).fit().llf, 12, d.shape[1] + 1)
        for name, d in designs.items()
    }
    assert [output[name] - output["line"] for name in oracle] == pytest.approx(
        [v - oracle["line"] for v in oracle.values()]
    )
