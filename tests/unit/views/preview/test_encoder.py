"""A link's preview matches the opened document, and reveals nothing that the link omits."""

import json
import zlib
from base64 import urlsafe_b64decode

import pytest

import leastline
from leastline.api.links import build_link
from leastline.core.tasks import run_to_completion
from leastline.document.analysis import analyse_document, collect_points
from leastline.document.serialization.link import unpack_document
from leastline.views.preview.placeholders import RESERVED_ELEMENT_IDS, describe_placeholders
from tests.documents import make_analysis, make_document

SITE = "https://example.org/"
PUPILS = "Pupil,x,y\nBobby,1,104\nBobby,2,107\nBobby,3,111\nAlice,1,2\nAlice,2,4.1\nAlice,3,6\n"
COLUMNS = "t,Bobby,Alice,Carol\n1,104,2,5\n2,107,4.1,7\n3,111,6,8\n"
XS, YS = [1, 2, 4, 6, 9], [3, 4.5, 6.1, 6.75, 7.3]


def decompress_link(link):
    return zlib.decompress(urlsafe_b64decode(link.partition("#v2.")[2][:-1] + "===")).decode()


def parse_preview(link):
    return json.loads(decompress_link(link).partition("\n")[0])


@pytest.mark.parametrize(
    ("result", "secret"),
    [
        (leastline.read(PUPILS, where=("Pupil", "Alice")).fit(), "Alice"),
        (leastline.read(PUPILS, group="Pupil").fit().groups["Alice"], "Bobby"),
        (leastline.read(COLUMNS, series="Bobby,Alice,Carol").fit().groups["Alice"], "Bobby"),
    ],
)
def test_preview_omits_filter_and_hidden_series(result, secret):
    link = result.link(SITE, residual_plot=True, confidence_band=True)
    assert secret not in decompress_link(link)
    reopened = run_to_completion(analyse_document(run_to_completion(unpack_document(link.partition("#")[2]))))
    assert parse_preview(link) == parse_preview(build_link(reopened, SITE))


@pytest.mark.parametrize(
    "options",
    [
        {"formula": "V_max x/(K_m + x)"},
        {"model": "exp-offset"},
        {"model": "poly2"},
        {"y_as": "y^2", "sy": 0.9, "derive": "g = 4 pi^2/slope", "extremes": True},
    ],
)
def test_preview_includes_parameters_of_curve_or_long_result(options):
    _, quantities, statistics, *_ = parse_preview(leastline.fit(XS, YS, **options).link(SITE))[0].split("|")
    assert "~" in quantities and statistics.startswith("5,")


def test_hidden_fit_has_same_preview_as_unfitted_document():
    options = {"pooled": True, "residual_plot": True, "confidence_band": True, "unknowns": {"A": [5]}}
    link = (
        leastline.read(PUPILS, group="Pupil").fit().link(SITE, hide_best=True, residuals_of="best", **options)
    )
    unfitted = run_to_completion(collect_points(run_to_completion(unpack_document(link.partition("#")[2]))))
    assert parse_preview(link) == parse_preview(build_link(unfitted, SITE))


def test_preview_error_message_omits_source_line():
    failed = run_to_completion(analyse_document(make_document("t,N\n0,1\n1,5\n2,7\n", model="log")))
    assert "on line 2" in failed.error_message
    link = build_link(failed, SITE)
    assert "the point (0%2C 1):" in parse_preview(link)[0]


def test_equation_is_encoded_with_italics_and_nested_superscripts():
    link = leastline.fit([0, 10**9, 2 * 10**9], [1, 2, 4], model="exp").link(SITE)
    assert parse_preview(link)[0].partition("|")[0].endswith("`e`{6.931×10{−10}`x`}")


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, {}),
        ({"model": "poly2"}, {"model-fields": [1, 0]}),
        ({"model": "exp"}, {"model-fields": [0, 1], "curve": [1, 0]}),
        ({"model": "formula", "formula": "a/(1 + b/x)"}, {"curve": [3, 1]}),
        ({"from_": "2"}, {"plot-options": [1, 0, 0, 0]}),
    ],
)
def test_placeholders_describe_controls_of_fit(settings, expected):
    placeholders = zip(RESERVED_ELEMENT_IDS, describe_placeholders(make_analysis(**settings)), strict=True)
    assert {element_id: placeholder for element_id, placeholder in placeholders if placeholder} == expected
