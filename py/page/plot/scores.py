"""The sum of squared errors (E) of the user's line, beside that of the fit."""

from fractions import Fraction

from leastline.core.number_format import round_for_display
from leastline.core.tasks import run_to_completion
from leastline.document.user_line import UserLine
from page.browser.app import App

_MIN_DIGITS, _MAX_DIGITS = 3, 11


def _format_distinctly(*values: Fraction) -> list[str]:
    """Return `values` rounded to the fewest digits that keep unequal ones distinct."""
    for digits in range(_MIN_DIGITS, _MAX_DIGITS + 1):
        rounded_values = [round_for_display(value, digits, digits, whole_digits=6) for value in values]
        if len({rounded.value for rounded in rounded_values}) == len(set(values)):
            break
    return [rounded.text for rounded in rounded_values]


def render_sse_scores(app: App, user_line: UserLine) -> str:
    user_sse = run_to_completion(app.analysis.points.compute_moments()).compute_sse(
        *user_line
    )  # the blocks cache their sums
    user_text, fit_text = (
        _format_distinctly(user_sse, app.fit.sse)
        if app.fit
        else [*_format_distinctly(user_sse), "hidden" if app.is_fit_hidden else "undefined"]
    )
    return f"<div><dt>Your E</dt><dd>{user_text}</dd></div><div><dt>Least E</dt><dd>{fit_text}</dd></div>"
