"""The selection bar under the plot, and the texts that a screen reader gets for the plot."""

from leastline.core.errors import format_count
from leastline.core.number_format import format_number
from leastline.views.result_format import format_equation_lines
from leastline.views.series_comparison import describe_series_comparison
from page.browser import dom
from page.browser.app import App
from page.state.row_actions import describe_selection, has_included_selection


def _get_residual_texts(app: App) -> tuple[str, ...]:
    """Return the predicted value and the residual of the selected point, if exactly one is selected."""
    if not (app.selected_row and app.fit) or app.selected_indices:
        return ()
    from leastline.views.point_residual import format_prediction_and_residual

    values = format_prediction_and_residual(app.fit, app.analysis.points, app.selected_row)
    return (f"predicted {values[0]}", f"residual {values[1]}") if values else ()


def _render_selection_bar(app: App, residual_texts: tuple[str, ...]) -> None:
    dom.set_class("selection", "empty", not app.selected_row)
    dom.set_html("selection-fit", " ".join(f"<span>{text}</span>" for text in residual_texts))
    if app.selected_row:
        dom.set_text("selection-text", describe_selection(app))
        for button_id in ("exclude", "exclude-rows"):
            dom.set_text(button_id, "Exclude" if has_included_selection(app) else "Include")
        dom.set_visible("remove", not app.document.lesson_settings.locked)


def _format_selection_announcement(app: App, residual_texts: tuple[str, ...]) -> str:
    if not (row := app.selected_row):
        return ""
    if app.selected_indices:
        return f"{describe_selection(app)} selected."
    details = [
        describe_selection(app),
        *(["excluded"] if app.table.is_excluded(row) else []),
        *residual_texts,
    ]
    return f"Point {app.table.get_position(row) + 1} of {app.table.listed_count}: {', '.join(details)}."


def _describe_plot(app: App, fit_text: str) -> str:
    points, document = app.analysis.points, app.document
    description = "The plot is empty."
    if points.n:
        (min_x, max_x), (min_y, max_y) = (
            map(format_number, bounds) for bounds in (points.x_bounds, points.y_bounds)
        )
        description = (
            f"{format_count(points.n, 'point')}, with {document.x_label} from {min_x} to {max_x} "
            f"and {document.y_label} from {min_y} to {max_y}. {fit_text}"
        )
    if not app.analysis.named_series or app.queue.fit_task:
        return description
    series_texts = (
        [analysis.document.series_name for analysis in app.analysis.named_series]
        if app.is_fit_hidden
        else format_equation_lines(app.analysis)
    )
    comparison = describe_series_comparison(app.visible_analysis)
    overview = f"{len(series_texts)} series. {'; '.join(series_texts)}. {comparison}"
    return f"{overview} {document.series_name}: {description}"


def render_selection_status(app: App) -> None:
    residual_texts = _get_residual_texts(app)
    _render_selection_bar(app, residual_texts)
    if not app.drag_gesture:
        fit_text = app.equation.text if app.fit and app.equation else app.fit_unavailable_reason
        selection_text = _format_selection_announcement(app, residual_texts)
        sentences = [app.announcement, app.document.series_name, selection_text, fit_text]
        dom.set_text("announcement", " ".join(filter(None, sentences)))
        app.announcement = ""
        dom.set_text("description", _describe_plot(app, fit_text))
