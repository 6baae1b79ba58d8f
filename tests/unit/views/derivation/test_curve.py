import pytest

import leastline
from leastline.core.tasks import run_to_completion
from leastline.views.derivation.builder import build_derivation
from leastline.views.derivation.renderer import render_derivation_html
from tests.documents import make_analysis

XS, YS = [1, 2, 4, 8, 16], [1.1, 1.6, 2.4, 2.8, 3.4]


def test_derivation_shows_weighted_objective():
    result = leastline.fit(XS, YS, model="michaelis-menten", weights="1/x")
    text = result.steps()
    vmax, km = map(float, result.fractions.values())
    squares = [(y - vmax * x / (km + x)) ** 2 / x for x, y in zip(XS, YS, strict=True)]
    for expected in ("f = (Vmax·x)/(Km + x)", "E = Σwr²", "∂f/∂Vmax = x/(Km + x)", f"E ≈ {sum(squares):.6g}"):
        assert expected in text
    assert all(f"{square:.6g}" in text for square in squares)
    assert text.count("raises E") == 4


def test_linear_formula_is_described_as_solved_directly():
    html = render_derivation_html(
        run_to_completion(build_derivation(make_analysis(model="formula", formula="E x + r")))
    )
    assert "no search" in html and "E′" in html


def test_log_linear_fit_has_no_derivation():
    with pytest.raises(leastline.Undefined, match="by logarithms"):
        leastline.fit(XS, YS, model="exp", by_logs=True).steps()
