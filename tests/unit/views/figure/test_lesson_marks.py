import itertools
from fractions import Fraction

import pytest

from leastline.core.tasks import run_to_completion
from leastline.document.serialization.link import pack_document, unpack_document
from leastline.document.user_line import UserLine, get_user_line
from leastline.table.block import RowPosition
from leastline.views.equation import NOTATIONS
from leastline.views.figure.illustration import Illustration
from leastline.views.figure.labels import are_overlapping
from leastline.views.figure.marks import Text
from leastline.views.figure.plot import Overlay, build_plot
from leastline.views.figure.sse_contours import SseContours
from leastline.views.figure.text_layout import estimate_text_width
from leastline.views.figure.view import compute_initial_view
from tests.documents import make_analysis, make_document

ILLUSTRATIONS = [
    Illustration("error", RowPosition(0, 3)),
    *map(Illustration, ("residuals", "squares", "means")),
]


def draw_marks(illustration, **settings):
    analysis = make_analysis(**settings)
    return build_plot(
        analysis, compute_initial_view(analysis), (600, 400), Overlay(illustration=illustration)
    ).inside


def filter_texts(marks):
    return [mark for mark in marks if isinstance(mark, Text)]


def test_illustration_labels_residual_and_means():
    assert [mark.text for mark in filter_texts(draw_marks(ILLUSTRATIONS[0]))] == ["e = −0.9"]
    assert [mark.text for mark in filter_texts(draw_marks(ILLUSTRATIONS[-1]))] == ["means (3, 4)"]


@pytest.mark.parametrize("illustration", ILLUSTRATIONS)
def test_hidden_fit_has_no_illustration(illustration):
    assert draw_marks(illustration) != draw_marks(None)
    assert draw_marks(illustration, hide_best=True) == draw_marks(None, hide_best=True)


def test_contour_labels_do_not_overlap():
    fit = make_analysis().fit
    for slope, intercept in itertools.product(range(-10, 30, 3), range(-50, 80, 7)):
        user_line = UserLine(Fraction(slope, 10), Fraction(intercept, 10))
        labels = filter_texts(
            SseContours(fit, fit.moments, user_line)
            .build_figure(user_line, NOTATIONS["mx+b"], (320, 270))
            .inside
        )
        widths = [estimate_text_width(label.text, label.size) for label in labels]
        boxes = [
            (label.x - width / 2, label.y, width, label.size)
            for label, width in zip(labels, widths, strict=True)
        ]
        assert len(boxes) >= 3
        assert not any(itertools.starmap(are_overlapping, itertools.combinations(boxes, 2)))


def test_user_line_fraction_round_trips_through_link():
    sent = make_document(guess_slope=Fraction(1, 3), guess_intercept="0.75")
    assert get_user_line(run_to_completion(unpack_document(run_to_completion(pack_document(sent))))) == (
        Fraction(1, 3),
        Fraction(3, 4),
    )
