"""The line, the line through the origin and the polynomials."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastline
from tests.documents import format_table
from tests.reference import (
    approximate_to_digits,
    fit_by_qr,
    generate_point_sets,
    load_nist_dataset,
    needs_data,
    parse_certified_values,
)

NIST = {"Norris": "line", "NoInt1": "origin", "NoInt2": "origin", "Pontius": "poly2", "Filip": "poly10"}
NIST |= {f"Wampler{i}": "poly5" for i in range(1, 6)}


@needs_data
@pytest.mark.parametrize(("name", "model"), NIST.items())
def test_fit_matches_nist_certified_values_to_14_digits(name, model):
    xs, ys, text = load_nist_dataset(name)
    output = leastline.fit(xs, ys, model=model).to_dict()
    for key, parameter in output["parameters"].items():
        power = {"slope": "1", "intercept": "0"}.get(key, key[1:])
        assert [parameter["value"], parameter["stderr"]] == approximate_to_digits(
            14, parse_certified_values(text, f"B{power}")
        )
    assert [output["residual_sd"]] == approximate_to_digits(
        14, parse_certified_values(text, "Standard Deviation")
    )
    assert [output["r_squared"]] == approximate_to_digits(14, parse_certified_values(text, "R-Squared"))
    for source in ("Regression", "Residual"):
        row = output["anova"][source.lower()]
        values = [row[key] for key in ("df", "sum_of_squares", "mean_square", "f") if row[key] is not None]
        assert values == approximate_to_digits(14, parse_certified_values(text, f"\n{source}"))


@given(generate_point_sets())
def test_line_is_correctly_rounded(points):
    result = leastline.fit(*points)
    assert [result.slope, result.intercept] == fit_by_qr(*points)


@given(generate_point_sets())
def test_line_through_origin_is_correctly_rounded(points):
    assert [leastline.fit(*points, model="origin").slope] == fit_by_qr(*points, powers=[1])


@given(generate_point_sets(min_size=7, min_distinct_x=7), st.integers(2, 5))
def test_polynomial_is_correctly_rounded(points, degree):
    output = leastline.fit(*points, model=f"poly{degree}").fractions
    assert list(map(float, output.values())) == fit_by_qr(*points, powers=range(degree + 1))


@given(generate_point_sets(), st.integers(-(10**15), 10**15))
def test_slope_is_invariant_under_shift_and_reordering(points, shift):
    xs, ys = points
    shifted = leastline.fit([Fraction(x) + shift for x in reversed(xs)], ys[::-1])
    assert shifted.fractions["slope"] == leastline.fit(xs, ys).fractions["slope"]


def test_blocks_with_different_exponents_sum_exactly():
    xs = [*range(3000), *(Fraction(i, 1000) for i in range(3000)), Fraction(1, 10**299)]
    result = leastline.fit(xs, [Fraction(3, 2) * x - 7 for x in xs])
    assert result.fractions == {"slope": Fraction(3, 2), "intercept": -7}
    assert not any(result.residuals)


def test_origin_model_reports_uncentred_and_centred_r_squared():
    # From the formulas: m = 56/77, SSE = 3/11, Σy² = 41, Σ(y − ⟨y⟩)² = 2/3.
    output = leastline.fit([4, 5, 6], [3, 4, 4], model="origin").to_dict()
    assert (output["r_squared"], output["r_squared_centred"]) == (448 / 451, 13 / 22)


@pytest.mark.parametrize(
    ("xs", "model", "cause"),
    [
        ([3], "line", "One point"),
        ([0.1, 0.1, 0.1], "line", r"vertical line x = 0\.1"),
        ([0, 0], "origin", "Every x is 0"),
        ([1, 2], "poly2", "at least 3 points"),
        ([1, 2, 2, 1], "poly2", "3 different x values"),
    ],
)
def test_undefined_fit_reports_the_cause(xs, model, cause):
    with pytest.raises(leastline.Undefined, match=cause):
        leastline.fit(xs, range(len(xs)), model=model)


@pytest.mark.parametrize(("name", "ratio"), [("Wampler1", 1), ("Wampler2", Fraction(1, 10))])
def test_wampler_polynomials_are_recovered_exactly(name, ratio):
    """NIST defines y = Σ(ratio·x)ᵏ up to k = 5, at x = 0 to 20, so this needs no reference data."""
    xs = range(21)
    text = format_table(xs, (f"{float(sum((ratio * x) ** k for k in range(6))):.5f}" for x in xs))
    result = leastline.read(text).fit(model="poly5")
    assert list(result.fractions.values()) == [ratio**k for k in range(6)], name
    assert (result.residual_sd, result.r_squared) == (0, 1)
