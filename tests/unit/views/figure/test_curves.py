import re

import numpy as np
import pytest

from leastline.core.tasks import run_to_completion
from leastline.views.figure.curves import draw_bands, trace_curve
from leastline.views.figure.plot import build_plot
from leastline.views.figure.svg import export_svg
from leastline.views.figure.view import Axis, Frame, View, compute_initial_view
from tests.documents import format_table, make_analysis


def test_confidence_band_of_sine_is_not_aliased():
    xs = np.arange(400)
    ys = np.random.default_rng(0).normal(np.sin(2 * np.pi * xs / 10), 0.05).round(3)
    svg = run_to_completion(
        export_svg(make_analysis(format_table(xs, ys), model="sine", confidence_band=True))
    )
    band = max(re.findall(r' d="(M[^a"]+)z"', svg), key=len)
    pys = np.array(re.findall(r" (-?[\d.]+)", band), float)
    crossings = np.count_nonzero(np.diff(pys > pys.mean()))
    assert crossings >= 40 * 2 * 2  # cycles, crossings in each, and edges


@pytest.mark.parametrize("ec50", [0.05, 1, 6])
@pytest.mark.parametrize(
    "options",
    [{"model": "4pl"}, {"model": "michaelis-menten"}, {"model": "formula", "formula": "V*x/(K + x)"}],
)
def test_curve_path_passes_through_points_clustered_near_zero(ec50, options):
    doses = np.array([0, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300])
    responses = (2 * doses / (ec50 + doses)).round(6)
    fitted = make_analysis(format_table(doses, responses), **options)
    frame = build_plot(fitted, compute_initial_view(fitted), (760, 500)).frame
    subpaths = trace_curve(frame, fitted.fit).split("M")[1:]
    vertices = [np.array(re.findall(r"-?[\d.]+", subpath), float).reshape(-1, 2) for subpath in subpaths]
    drawn = np.concatenate(
        [np.linspace(subpath[:-1], subpath[1:], 200).reshape(-1, 2) for subpath in vertices]
    )
    for dose, response in zip(doses, responses, strict=True):
        assert np.hypot(*(drawn - (frame.to_pixel_x(dose), frame.to_pixel_y(response))).T).min() < 2


@pytest.mark.parametrize("axis", [Axis(-3, 8), Axis(-1, 2, is_log=True)])
def test_to_pixels_matches_scalar_conversion(axis):
    frame, values = Frame(View(axis, axis), 50, 10, 600, 400), [0.3, 7, 0, -2, 1e300, -np.inf, np.nan]
    assert frame.to_pixels(values, values) == [
        (frame.to_pixel_x(value), frame.to_pixel_y(value)) for value in values
    ]


def test_bands_are_split_where_model_is_undefined():
    xs = np.array([-8, -6, -5, -4, 4, 5, 6, 8])
    ys = np.random.default_rng(0).normal(2 * np.sqrt(xs**2 - 9), 0.1).round(2)
    options = {
        "model": "formula",
        "formula": "a*sqrt(x^2 - b)",
        "confidence_band": True,
        "prediction_band": True,
    }
    fitted = make_analysis(format_table(xs, ys), **options)
    frame = build_plot(fitted, compute_initial_view(fitted), (760, 500)).frame
    confidence, prediction = draw_bands(fitted.fit, fitted.document.figure_settings, frame, "red")
    subpaths = (confidence[0] + prediction[0]).split("M")[1:]
    assert len(subpaths) == 2 + 4
    for subpath in subpaths:
        assert len({float(px) < frame.to_pixel_x(0) for px in re.findall(r"-?[\d.]+", subpath)[::2]}) == 1
