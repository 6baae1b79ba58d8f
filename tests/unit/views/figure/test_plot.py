import random
import re
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from leastline.core.tasks import run_to_completion
from leastline.document.analysis import analyse_document
from leastline.fitting.models.registry import MODELS
from leastline.table.block import RowPosition
from leastline.table.edits import set_excluded
from leastline.views.equation import NOTATIONS
from leastline.views.figure.plot import build_plot
from leastline.views.figure.sse_contours import SseContours
from leastline.views.figure.svg import export_svg
from leastline.views.figure.theme import LIGHT_PALETTE
from leastline.views.figure.view import compute_initial_view
from tests.documents import apply_to_table, format_table, make_analysis, make_document


def export_fit_svg(*args, **settings):
    return run_to_completion(export_svg(make_analysis(*args, **settings)))


def test_svg_uses_basic_elements_and_escapes_labels():
    root = ElementTree.fromstring(
        export_fit_svg(title="</text><script>", x_label="a & b\x07", confidence_band=True)
    )
    assert {node.tag.split("}")[1] for node in root.iter()} == {
        "svg",
        "defs",
        "clipPath",
        "rect",
        "g",
        "path",
        "text",
    }
    assert {"</text><script>", "a & b ", "y = 0.9x + 1.3", "95% confidence"} <= set(root.itertext())


def test_svg_omits_hidden_fit():
    text = export_fit_svg(hide_best=True, confidence_band=True, residuals_of="best")
    assert LIGHT_PALETTE["fit"] not in text
    assert "0.9x" not in text


def test_squares_are_square_in_pixels():
    analysis = make_analysis("1,200\n2,300\n3,900\n", residuals_of="best", squares=True)
    outline = build_plot(analysis, compute_initial_view(analysis), (900, 400)).inside[0].data
    squares = re.findall(r"M\S+ (\S+?)V(\S+?)h(\S+?)V", outline)
    assert len(squares) == 3
    for start, end, width in squares:
        assert abs(float(width)) == pytest.approx(abs(float(start) - float(end)), abs=0.11)


@pytest.mark.parametrize("model", [name for name in MODELS if name != "york"])
@pytest.mark.parametrize("exponent", [-290, 0, 290])
def test_every_model_draws_finite_marks_at_any_scale(model, exponent):
    xs, ys = [f"{i}e{exponent}" for i in range(1, 14)], [f"{i * i + i % 3}e{-exponent}" for i in range(1, 14)]
    for log in (False, True):
        text = export_fit_svg(
            format_table(xs, ys),
            model=model,
            confidence_band=True,
            prediction_band=True,
            log_x=log,
            log_y=log,
        )
        assert not re.search(r"nan|inf", "".join(re.findall(r' d="(.*?)"', text)))


def test_density_plot_is_compact_and_keeps_outlier():
    rng = random.Random(1)
    xs, ys = ([round(rng.gauss(0, 1), 3) for _ in range(30_000)] + [40] for _ in "xy")
    text = export_fit_svg(format_table(xs, ys))
    assert len(text) < 300_000
    assert max(int(x) for x in re.findall(r"M(\d+) \d+h3", text)) > 600
    assert len(set(re.findall(r'stroke="(#\w+)"[^>]*stroke-opacity', text))) > 5


@pytest.mark.parametrize("offset", [0, 2000, 10**9])
def test_contour_has_constant_sse(offset):
    xs, ys = [offset + x for x in (1, 2, 3, 4, 5)], [2, 3, 5, 4, 6]
    analysis = make_analysis(format_table(xs, ys))
    contours = SseContours(analysis.fit, run_to_completion(analysis.points.compute_moments()), None)
    figure = contours.build_figure(None, NOTATIONS["mx+b"], (400, 300))
    frame, errors = figure.frame, []
    pixels = [tuple(map(float, pair.split())) for pair in figure.inside[0].data[1:-1].split("L")]
    for px, py in pixels:
        m, height = Fraction(frame.to_data_x(px)), Fraction(frame.to_data_y(py))
        errors.append(
            float(sum((y - height - m * (x - contours.pivot)) ** 2 for x, y in zip(xs, ys, strict=True)))
        )
    assert errors == pytest.approx([errors[0]] * len(errors), rel=0.01)
    # Legible: the ring covers a fair share of the frame rather than being a needle.
    area = sum(a[0] * b[1] - a[1] * b[0] for a, b in zip(pixels, pixels[1:] + pixels[:1], strict=True)) / 2
    assert abs(area) > 0.15 * frame.width * frame.height


def extract_text(text):
    return "".join("".join(ElementTree.fromstring(text).itertext()).split())


def test_long_labels_are_wrapped_without_truncation():
    labels = {
        "title": "検量線の測定結果" * 12,
        "x_label": "Концентрация раствора " * 8,
        "y_label": "A long name, " * 15,
    }
    text = extract_text(export_fit_svg(**labels))
    assert all("".join(label.split()) in text for label in labels.values())


def test_svg_labels_exclusions_result_and_inverse_predictions():
    source = make_document("I (A),U (V)\n1,2\n2,3\n3,5\n4,4\n5,6\n", result_on_figure=True, unknowns="Tap: 4")
    text = extract_text(
        run_to_completion(
            export_svg(
                run_to_completion(
                    analyse_document(apply_to_table(set_excluded, source, [RowPosition(0, 2)], True))
                )
            )
        )
    )
    assert "Excluded" in text and "slope=(0.90±0.18)V/A" in text and re.search(r"Tap:3\.\d+A", text)
