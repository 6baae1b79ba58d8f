"""The headline above the plot: the equation, the quoted result and the goodness of fit."""

from collections.abc import Mapping
from fractions import Fraction

from leastline.core.number_format import format_float
from leastline.document.user_line import get_user_line
from leastline.views.headline import MAX_MEASURES, Headline, build_headline
from leastline.views.result_format import FormattedQuantity
from page.browser import dom
from page.browser.app import App
from page.markup import escape_html
from page.state.quick_fixes import find_quick_fix

_EQUATION_PLACEHOLDER = "Your line's equation will appear here"
_LENGTH_CLASSES = ("", "long", "longer")
_LINE_PARAMETERS = ("slope", "intercept")


def _render_equation(app: App, headline: Headline) -> None:
    equation, length_class = headline.right_side, _LENGTH_CLASSES[headline.length_class]
    definitions = (
        headline.where_clause
        and f'<span class="visually-hidden">, </span><small>{escape_html(headline.where_clause)}</small>'
    )
    dom.set_html("equation", equation and f"<i>y</i> = {equation}{definitions}")
    # The longest equations scroll, so they need a tab stop.
    dom.set_properties("equation", className=length_class, tabIndex=0 if length_class == "longer" else -1)
    dom.set_visible("copy-equation", equation)
    is_empty = not app.table.row_count and not app.question
    dom.set_properties(
        "fit-status",
        textContent="" if equation else _EQUATION_PLACEHOLDER if is_empty else app.fit_unavailable_reason,
        className="prompt" if is_empty else "",
    )
    quick_fix = find_quick_fix(app)
    dom.set_optional_text("quick-fix", quick_fix.label if quick_fix else "")


def _render_quantity(quantity: FormattedQuantity, line_values: Mapping[str, Fraction]) -> str:
    """Return a list item. A quantity in `line_values` gets a <data> element with its full precision."""
    prefix, suffix = map(escape_html, quantity.affixes)
    value = escape_html(quantity.value)
    if quantity.name in line_values:
        # The hidden exponent makes the element's own text the complete number.
        exponent = f"<span hidden>e{quantity.exponent}</span>" if quantity.exponent else ""
        full_value = format_float(line_values[quantity.name])
        value = f'<data id="{quantity.name}" value="{full_value}">{value}{exponent}</data>'
    return f"<li><span>{escape_html(quantity.name)} =</span> {prefix}{value}{suffix}</li>"


def _render_result(app: App, headline: Headline) -> None:
    fit = app.fit
    line_values = (
        dict(zip(_LINE_PARAMETERS, fit.slope_intercept, strict=True)) if fit and fit.slope_intercept else {}
    )
    # #slope and #intercept always exist, also for a model that lacks those parameters.
    unquoted_elements = "".join(
        f'<data id="{name}" value="{format_float(line_values[name])}">0</data>'
        if line_values
        else f'<data id="{name}" value=""></data>'
        for name in _LINE_PARAMETERS
        if name not in (parameter.name for parameter in headline.parameters)
    )
    items = [
        *(_render_quantity(parameter, line_values) for parameter in headline.parameters),
        *(_render_quantity(quantity, {}) for quantity in headline.derived),
    ]
    dom.set_html("result", f"{''.join(items)}<li hidden>{unquoted_elements}</li>")
    dom.set_class("result-row", "sketched", headline.is_sketched or not app.table.row_count)
    dom.set_visible("copy-result", fit and not headline.is_sketched)
    dom.set_text("caveats", headline.caveats)
    dom.set_text("conditions", headline.conditions)


def _render_statistics(app: App, headline: Headline) -> None:
    point_count = 0 if app.question else app.analysis.points.n
    dom.set_properties(
        "count",
        value=str(point_count) if app.fit else "",
        textContent=f"{point_count:,}" if point_count else "",
    )
    dom.set_class("fit-statistics", "empty", not point_count)
    for index in range(MAX_MEASURES):
        name, value = headline.measures[index] if index < len(headline.measures) else ("", "")
        dom.set_visible(f"quality-{index}-figure", name)
        dom.set_text(f"quality-{index}-name", name)
        dom.set_text(f"quality-{index}", value)


def _render_scores(app: App) -> None:
    user_line = get_user_line(app.document) if app.table.row_count and not app.question else None
    if user_line and app.queue.fit_task:
        return
    dom.set_visible("scores", user_line and app.analysis.points.n)
    if user_line and app.analysis.points.n:
        from .scores import render_sse_scores

        dom.set_html("scores", render_sse_scores(app, user_line))


def render_headline(app: App) -> None:
    headline = build_headline(app.analysis, app.equation if app.fit else None)
    _render_equation(app, headline)
    _render_result(app, headline)
    _render_statistics(app, headline)
    _render_scores(app)
