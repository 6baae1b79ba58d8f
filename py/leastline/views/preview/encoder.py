"""Assembly of a preview, and the choice of the most detailed one that fits in a link."""

import json
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import product
from typing import NamedTuple

from leastline.core.tasks import Task
from leastline.document.analysis import Analysis, analyse_document
from leastline.document.document import Document
from leastline.document.serialization.link import MAX_LINK_CHARACTERS, pack_document
from leastline.document.serialization.redaction import redact_document
from leastline.views.figure.plot import build_empty_plot, build_plot
from leastline.views.figure.view import View, compute_initial_view

from .figure_encoder import (
    DetailLimits,
    EncodedMarks,
    JsonArray,
    Size,
    encode_axes,
    encode_header,
    encode_marks,
    strip_trailing_defaults,
)
from .headline_encoder import encode_headline
from .placeholders import RESERVED_ELEMENT_IDS, Reservation, describe_placeholders

MAX_EMAIL_LINK_LENGTH = 2000  # Outlook and some gateways truncate a link at about this length
MAX_QR_LINK_LENGTH = 2953  # bytes

# The budget is the number of characters that a preview may add to a link. The base budget covers a line
# through 30 points, which has the base counts. Each item beyond those adds its own budget.
_BASE_BUDGET, _MAX_BUDGET = 250, 2000
_BASE_VERTEX_COUNT, _BASE_MARK_COUNT, _BASE_HEADLINE_BYTES = 32, 2, 64
_VERTEX_BUDGET, _MARK_BUDGET, _SERIES_BUDGET, _CURVE_BUDGET = 8, 30, 80, 150

_REFERENCE_SIZE = (760, 560)
# Ranges of canvas sizes, as (minimum, maximum). A phone's few ticks are legible on any canvas.
_PHONE_SIZE = (340, 340)
_ALL_SIZES, _COMMON_SIZES = ((300, 240), (1150, 900)), (_PHONE_SIZE, (800, 600))
_PHONE_ONLY = (_PHONE_SIZE, _PHONE_SIZE)
_DETAIL_LEVELS = (DetailLimits(300, 200), DetailLimits(150, 12), DetailLimits(40, 4))
_MIN_DETAIL, _RELOAD_DETAIL = DetailLimits(12, 2), DetailLimits(1500, 300)


class _Candidate(NamedTuple):
    text: str
    budget: int


def _serialize_preview(
    headline: str, axes: tuple[JsonArray, JsonArray], marks: EncodedMarks, page_state: JsonArray
) -> str:
    record = strip_trailing_defaults(
        [headline, *axes, marks.marks, int(marks.is_partial), *page_state],
        [0, 0, "", "", 0, 0, "", *(0 for _ in RESERVED_ELEMENT_IDS)],
    )
    return json.dumps(record, ensure_ascii=False, separators=(",", ":"))


def _iter_candidates(
    analysis: Analysis, view: View, reservations: Sequence[Reservation]
) -> Iterator[_Candidate]:
    """Yield the distinct previews, from the most detailed to the least."""
    headline = encode_headline(analysis)
    page_state = [*headline.state, *reservations]
    build_figure = partial(build_empty_plot, analysis, view)
    get_axes = cache(partial(encode_axes, build_figure))
    get_marks = cache(partial(encode_marks, build_plot(analysis, view, _REFERENCE_SIZE)))
    extra_text = json.dumps(list(filter(None, [*page_state, encode_header(build_figure(_PHONE_SIZE))])))
    text_budget = (
        len(extra_text)
        - len("[]")
        + max(0, len(headline.text.encode(errors="replace")) - _BASE_HEADLINE_BYTES)
        + _SERIES_BUDGET * len(analysis.named_series)
        + (_CURVE_BUDGET if any(not fit.slope_intercept for _, fit in analysis.fitted_series) else 0)
    )
    variants = [
        *product([headline.text], _DETAIL_LEVELS, (_ALL_SIZES, _COMMON_SIZES)),
        *product([headline.text, headline.short_text], _DETAIL_LEVELS, [_PHONE_ONLY]),
        (headline.short_text, _MIN_DETAIL, _PHONE_ONLY),
    ]
    seen = set()
    for headline_text, limits, sizes in variants:
        marks = get_marks(limits)
        marks_budget = _VERTEX_BUDGET * max(0, marks.vertex_count - _BASE_VERTEX_COUNT)
        marks_budget += _MARK_BUDGET * max(0, len(marks.marks) - _BASE_MARK_COUNT)
        text = _serialize_preview(headline_text, get_axes(*sizes), marks, page_state)
        if text not in seen:
            seen.add(text)
            yield _Candidate(text, min(_BASE_BUDGET + text_budget + marks_budget, _MAX_BUDGET))


def _redact_analysis(analysis: Analysis, document: Document) -> Task[Analysis]:
    """Return the same fits on the redacted `document`, so that the preview reveals no more than the link."""
    redacted = yield from redact_document(document)
    if analysis.blocking_rows:  # the error message cites a source line, which a link omits
        return (yield from analyse_document(redacted))
    named_series = [
        series._replace(document=redacted.replace_table(redacted.table.select_series(index)))
        for index, series in enumerate(analysis.named_series)
    ]
    return analysis._replace(document=redacted, named_series=named_series)


def build_link_with_preview(
    address: str, document: Document, analysis: Analysis, view: View, heights: Sequence[int] = ()
) -> Task[str]:
    """Return a link to `document` with the best preview that fits, or "" if the document is too large.

    `heights` are those of `RESERVED_ELEMENT_IDS`, if there is a page to measure.
    """
    bare_fragment = yield from pack_document(document, max(MAX_LINK_CHARACTERS - len(address), 1))
    if not bare_fragment:
        return ""
    # A preview must not push the link past a limit that it would otherwise meet.
    limits = (MAX_EMAIL_LINK_LENGTH, MAX_QR_LINK_LENGTH, MAX_LINK_CHARACTERS)
    fragment_limit = next(limit for limit in limits if len(address + bare_fragment) <= limit) - len(address)
    if document.table.row_count:
        redacted = yield from _redact_analysis(analysis, document)
        for text, budget in _iter_candidates(redacted, view, heights or describe_placeholders(redacted)):
            max_length = min(fragment_limit, len(bare_fragment) + budget)
            if fragment := (yield from pack_document(document, max_length, text)):
                return address + fragment
    return address + bare_fragment


def encode_reload_preview(analysis: Analysis, size: Size, heights: Sequence[int]) -> str:
    """Return a preview for a canvas of exactly `size`."""
    view = compute_initial_view(analysis)  # storage keeps no pan or zoom
    axes = encode_axes(partial(build_empty_plot, analysis, view), size, size)
    marks = encode_marks(build_plot(analysis, view, size), _RELOAD_DETAIL)
    headline = encode_headline(analysis)
    return _serialize_preview(headline.text, axes, marks, [*headline.state, *heights])
