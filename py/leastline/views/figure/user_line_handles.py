"""The two handles that drag the user's line."""

from fractions import Fraction

from leastline.core.rational import get_magnitude, get_power_of_ten
from leastline.document.user_line import UserLine

from .view import Frame, round_to_step

_SAMPLE_COUNT = 60


def compute_handle_xs(line: UserLine, frame: Frame) -> tuple[float, ...]:
    """Return two xs on the visible part of `line`, or () if too little of it is visible."""
    xs = [frame.view.x.to_value(i / _SAMPLE_COUNT) for i in range(_SAMPLE_COUNT + 1)]
    visible_xs = [
        x
        for x, y in zip(xs, line.predict_y(xs), strict=True)
        if frame.top <= frame.to_pixel_y(y) <= frame.bottom
    ]
    return (
        (visible_xs[len(visible_xs) // 5], visible_xs[-1 - len(visible_xs) // 5])
        if len(visible_xs) > 2
        else ()
    )


def drag_user_line(line: UserLine, frame: Frame, fixed_x: float, moving_x: float, py: float) -> UserLine:
    """Return `line` rotated about `fixed_x` to reach `py` at `moving_x`, with rounded parameters."""
    px, py = frame.clamp(frame.to_pixel_x(moving_x), py)
    anchor, run = Fraction(fixed_x), Fraction(moving_x) - Fraction(fixed_x)
    step = frame.compute_snap_steps(px, py)[1] / 10
    slope = round_to_step(
        (Fraction(frame.to_data_y(py)) - line.predict_fraction(anchor)) / run,
        get_power_of_ten(get_magnitude(3 * step / run)),
    )
    return UserLine(slope, round_to_step(line.predict_fraction(anchor) - slope * anchor, step))
