"""Inverse predictions, marked on the curve."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

from leastline.core.errors import LeastlineError
from leastline.core.rational import to_float
from leastline.document.document import Document
from leastline.document.predictor import Predictor
from leastline.fitting.models.fit_result import Fit
from leastline.views.report.predictions import add_date_annotation
from leastline.views.report.table import format_estimate_cell

from . import styles
from .labels import are_overlapping
from .marks import Box, Mark, Path, Text, trace_diamond, trace_guide_lines
from .text_layout import estimate_text_width
from .view import Frame

_MAX_MARKERS = 24
_LABEL_SIZE, _LINE_HEIGHT = 12, 15


class _Marker(NamedTuple):
    x: float
    y: float
    label: str
    is_extrapolated: bool


# Panning and zooming redraw the same fit.
_marker_cache: WeakKeyDictionary[Fit, list[_Marker]] = WeakKeyDictionary()


def _compute_markers(fit: Fit, document: Document) -> list[_Marker]:
    """Return a marker for each solution, labelled with the untransformed x where that is unambiguous."""
    predictor = Predictor(fit, document)
    try:
        unknowns = predictor.parse_unknowns()[0][:_MAX_MARKERS]
        results = [predictor.predict_x(unknown.readings) for unknown in unknowns]
    except LeastlineError:
        return []  # the Predict panel reports the error
    markers = []
    for (name, _), (plotted, measured) in zip(unknowns, results, strict=True):
        is_unambiguous = len(measured.solutions) == len(plotted.solutions)
        labelled, source = (
            (measured, predictor.untransformed_document) if is_unambiguous else (plotted, document)
        )
        for (x, _, is_extrapolated), (label_x, interval, _) in zip(
            plotted.solutions, labelled.solutions, strict=True
        ):
            cell = add_date_annotation(source, format_estimate_cell(label_x, interval), interval)
            value = cell.annotation or f"{cell.text} {source.x_quantity.unit}".rstrip()
            markers.append(
                _Marker(to_float(x) or 0, to_float(plotted.y) or 0, f"{name}: {value}", is_extrapolated)
            )
    return markers


def draw_inverse_predictions(fit: Fit, document: Document, frame: Frame) -> list[Mark]:
    """Return guide lines, markers and labels. A label that would overlap an earlier one is omitted."""
    if fit not in _marker_cache:
        _marker_cache[fit] = _compute_markers(fit, document)
    guides, diamonds, labels, occupied_boxes = [], [], [], list[Box]()
    for x, y, text, is_extrapolated in _marker_cache[fit]:
        px, py = frame.to_pixel(x, y)
        guides.append(trace_guide_lines(frame, px, py))
        diamonds.append(trace_diamond(px, py, 6))
        if is_extrapolated and not frame.contains(px, py):
            (px, py), text = frame.clamp(px, py), f"{text} (off the plot)"
        width = estimate_text_width(text, _LABEL_SIZE)
        left = px + 10 if px + 10 + width <= frame.right else max(frame.left + 2, px - 10 - width)
        is_right, is_rising = left > px, fit.predict_y([x + frame.view.x.span / 1e4])[0] > y
        # Below or above the marker, on the side that the curve does not cross.
        baseline = min(max(py + 18 if is_rising == is_right else py - 9, frame.top + 13), frame.bottom - 4)
        box = (left, baseline, width, _LINE_HEIGHT)
        if frame.contains(px, py) and not any(are_overlapping(box, other) for other in occupied_boxes):
            occupied_boxes.append(box)
            anchor_x, anchor = (left, "start") if is_right else (left + width, "end")
            labels.append(Text(anchor_x, baseline, text, anchor, "ink", _LABEL_SIZE))
    return [Path("".join(guides), styles.GUIDE_LINE), Path("".join(diamonds), styles.UNKNOWN), *labels]
