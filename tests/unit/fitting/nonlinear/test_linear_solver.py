from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm

import leastline
from tests.reference import approximate_to_digits, load_nist_dataset, needs_data, parse_certified_values


def test_typed_line_is_exact():
    result = leastline.fit([0, 2, 5], [1.5, 2.5, 4.5], formula="y = mx + b", digits="fraction")
    assert result.fractions == {"m": Fraction(23, 38), "b": Fraction(27, 19)}
    assert result.equation == "y = (23/38)x + 27/19"


@needs_data
def test_filip_matches_nist_to_14_digits():
    xs, ys, text = load_nist_dataset("Filip")
    result = leastline.fit(xs, ys, formula=" + ".join(f"B{k}*x^{k}" for k in range(11)))
    for name, parameter in result.parameters.items():
        assert [parameter["value"], parameter["stderr"]] == approximate_to_digits(
            14, parse_certified_values(text, name)
        )


def test_large_x_offset_loses_no_precision():
    ts, ys = np.arange(9.0), [1, 3, 2, 5, 9, 12, 20, 24, 33]
    result = leastline.fit(ts + 10**9, ys, formula="a + bx + cx²")
    oracle = sm.OLS(ys, np.vander(ts, 3)).fit()
    frame = oracle.get_prediction([6.25, 2.5, 1]).summary_frame().iloc[0]
    assert result.predict(10**9 + 2.5)["confidence"] == approximate_to_digits(
        10, [frame.mean_ci_lower, frame.mean_ci_upper]
    )
    assert result.residuals == pytest.approx(oracle.resid, abs=1e-11)


def test_weighted_basis_with_offset_matches_statsmodels():
    xs = np.arange(1.0, 12)
    ys = np.random.default_rng(0).normal(xs**2, 1)
    oracle = sm.WLS(ys - xs**2, np.column_stack([1 / xs, -np.log(xs), np.sin(xs) / 2]), 1 / xs).fit()
    parameters = leastline.fit(
        xs, ys, formula="a/x + x² - b ln(x) + c sin(x)/2", weights="1/x"
    ).parameters.values()
    assert [p[key] for key in ("value", "stderr") for p in parameters] == approximate_to_digits(
        11, [*oracle.params, *oracle.bse]
    )


def test_basis_dependent_up_to_rounding_is_unidentifiable():
    result = leastline.fit([1, 2, 3, 5, 7], [1, 3, 4, 4, 6], formula="a ln(x) + b ln(3x) + c + d x")
    assert "cannot tell a, b and c apart" in result.caveats[0]


@pytest.mark.parametrize("formula", ["a + b/x", "a*ln(x)^b"])
def test_point_outside_the_domain_raises(formula):
    with pytest.raises(leastline.Undefined, match=r"no value at .*\(0, 1\)|defined for every point"):
        leastline.fit([0, 1, 2, 3], [1, 2, 3, 5], formula=formula)
