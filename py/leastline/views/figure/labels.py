"""Label placement that avoids the frame's edges, markers and other labels."""

from collections.abc import Iterable

from .marks import Box, Mark, Path, Text
from .styles import Style
from .text_layout import estimate_text_width
from .view import Frame, Pixel

_FONT_SIZE, _MARKER_CLEARANCE = 12, 9
_BACKGROUND = Style(fill="paper", opacity=0.8)


def are_overlapping(first: Box, second: Box) -> bool:
    return all(first[i] < second[i] + second[i + 2] and second[i] < first[i] + first[i + 2] for i in (0, 1))


class LabelLayout:
    def __init__(self, frame: Frame, markers: Iterable[Pixel]) -> None:
        self.frame = frame
        self.occupied_boxes: list[Box] = [
            (x - _MARKER_CLEARANCE, y - _MARKER_CLEARANCE, 2 * _MARKER_CLEARANCE, 2 * _MARKER_CLEARANCE)
            for x, y in markers
        ]

    def add_label(self, text: str, anchors: Iterable[Pixel], gap: float) -> list[Mark]:
        """Return the marks of a label beside the first of `anchors` that has space, or [] if none has."""
        width = estimate_text_width(text, _FONT_SIZE)
        for x, y in anchors:
            for left, top in (
                (x + gap, y - _FONT_SIZE),
                (x - gap - width, y),
                (x - width / 2, y - gap - _FONT_SIZE),
                (x - width / 2, y + gap),
            ):
                box = (left, top, width, _FONT_SIZE + 2)
                is_inside = self.frame.contains(left, top) and self.frame.contains(left + width, top + box[3])
                if is_inside and not any(are_overlapping(box, other) for other in self.occupied_boxes):
                    self.occupied_boxes.append(box)
                    return [
                        Path(f"M{left:.1f} {top:.1f}h{width:.1f}v{box[3]}H{left:.1f}z", _BACKGROUND),
                        Text(left + width / 2, top + _FONT_SIZE - 1, text, colour="ink", size=_FONT_SIZE),
                    ]
        return []
