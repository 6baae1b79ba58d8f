"""The Guess panel: the user's own line and the map of its sum of squared errors."""

import js

from leastline.document.user_line import get_user_line, supports_user_line
from leastline.views.equation import NOTATIONS
from leastline.views.figure.sse_contours import SseContours
from page.browser import dom
from page.browser.app import App
from page.state import settings_actions

from .sse_surface import SseSurfaceView

_SURFACE_CAPTION = (
    "Each spot on this map is a line, and each ring joins lines of equal E. The two derivatives find"
    " the bottom of the bowl."
)
_PIVOT_CAPTION = " The data lie far from x = 0, so the line's height among them stands in for {intercept}."


def toggle_guess(app: App) -> None:
    settings_actions.toggle_guess(app)
    js.scrollTo(0, 0)  # on a phone, the handles and the score are above the panel


def _get_instructions(app: App, has_user_line: bool) -> str:
    if not supports_user_line(app.document):
        return "Guessing is for the straight line without weights. Choose that model to try it."
    if not app.analysis.points.n:
        return "Add some points, then try to beat the best line with one of your own."
    if has_user_line:
        return (
            "Drag the two handles on the plot, and make E, the total area of the squares, "
            "as small as you can."
        )
    return "Draw a line of your own, and see how close it comes to the best one."


async def render_panel(app: App) -> None:
    document, points, fit, view = (
        app.document,
        app.analysis.points,
        app.fit,
        app.get_component(SseSurfaceView),
    )
    user_line, notation = get_user_line(document), NOTATIONS[document.figure_settings.notation]
    can_guess = supports_user_line(document) and points.n > 0 and not app.question
    dom.set_text("guess-note", _get_instructions(app, user_line is not None))
    dom.set_properties(
        "guess-toggle",
        textContent="Remove your line" if user_line else "Draw your line",
        className="" if user_line else "primary",
        disabled=not can_guess and not user_line,
    )
    dom.set_visible("guess-fields", user_line)
    dom.set_visible("map-note", can_guess and document.lesson_settings.hide_best)
    dom.set_text("guess-slope-name", f"Your slope, {notation.slope}")
    dom.set_text("guess-intercept-name", f"Your intercept, {notation.intercept}")
    dom.set_visible("surface-figure", can_guess and fit)
    if not can_guess:
        view.surface = None
        return
    moments = await app.jobs.run(points.compute_moments())
    if not view.gesture:
        # The map stays fixed while the line is dragged, but not while a point is.
        fixed_surface = (
            view.surface if app.drag_gesture and view.surface and view.surface.moments == moments else None
        )
        view.surface = (fixed_surface or SseContours(fit, moments, user_line)) if fit else None
    if view.surface:
        pivot_caption = _PIVOT_CAPTION.format(intercept=notation.intercept) if view.surface.pivot else ""
        dom.set_text("surface-caption", _SURFACE_CAPTION + pivot_caption)
