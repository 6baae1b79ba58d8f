import itertools
import math
from functools import partial

from leastline.views.figure.plot import build_empty_plot, build_plot
from leastline.views.figure.view import compute_initial_view
from leastline.views.preview.figure_encoder import DetailLimits, encode_axes, encode_marks
from leastline.views.preview.path_simplification import parse_polylines, simplify_polyline
from tests.documents import format_table, make_analysis

LIMITS = DetailLimits(max_points=300, max_subpaths=200)


def build_figure(*arguments, **settings):
    analysed = make_analysis(*arguments, **settings)
    return build_plot(analysed, compute_initial_view(analysed), (760, 560))


def test_path_data_is_parsed_into_polylines():
    assert parse_polylines("M1 2h6m-3 0V9L0 0l1 -1 2 2") == [
        [(1, 2), (7, 2)],
        [(4, 2), (4, 9), (0, 0), (1, -1), (3, 1)],
    ]


def test_simplified_polyline_is_within_tolerance():
    circle = [(100 * math.cos(i / 100), 100 * math.sin(i / 100)) for i in range(629)]
    simplified = simplify_polyline(circle, 0.4)
    assert len(simplified) < 80
    assert min(math.hypot(a[0] + b[0], a[1] + b[1]) / 2 for a, b in itertools.pairwise(simplified)) >= 99.6


def test_hidden_fit_encodes_only_points():
    (points,) = encode_marks(
        build_figure(hide_best=True, confidence_band=True, residuals_of="best"), LIMITS
    ).marks
    assert isinstance(points[0], str)


def test_large_cloud_is_sampled_and_flagged_partial():
    encoded = encode_marks(
        build_figure(format_table(range(5000), [i * i % 977 for i in range(5000)])), LIMITS
    )
    assert encoded.is_partial and 200 < encoded.vertex_count <= 320
    assert not encode_marks(build_figure(), LIMITS).is_partial


def test_log_ticks_are_listed_and_linear_ticks_are_a_step():
    analysed = make_analysis(format_table([1, 10, 100], [1, 2, 4]), log_x=True)
    lay_out = partial(build_empty_plot, analysed, compute_initial_view(analysed))
    x_axis, y_axis = encode_axes(lay_out, (760, 560), (760, 560))
    assert x_axis[2][0][0] == "1,2,5,10,20,50,100"
    assert y_axis[2][0] == 0.5
