"""How the data was read: the summary, the skipped lines and the assumptions."""

from itertools import islice

from leastline.table.table import Table
from page.browser import dom
from page.browser.app import App
from page.markup import escape_html

_MAX_SKIPPED_LINES = 100


def _render_assumptions(table: Table) -> str:
    from leastline.document.replicate_detection import list_layout_assumptions
    from leastline.reader.report import get_assumptions

    return "".join(
        f'<li><span>{escape_html(text)}</span> <button class="text-button" {action} name="{option_name}" '
        f'value="{escape_html(str(value))}">{escape_html(alternative)}</button></li>'
        for action, assumptions in (
            ('data-action="set-read-option"', get_assumptions(table)),
            ('data-action="override-assumption"', list_layout_assumptions(table)),
        )
        for text, alternative, option_name, value, _ in assumptions
    )


def _render_summary(app: App) -> str:
    from leastline.reader.report import describe_import, iter_skipped_lines

    sentence = escape_html(describe_import(app.table, app.analysis.plotted_point_count))
    lines = list(islice(iter_skipped_lines(app.table), _MAX_SKIPPED_LINES + 1))
    if not lines:
        return "" if app.document.figure_settings.credit else f"<p>{sentence}</p>"
    items = [
        f"<li>{f'Line {line_number}: ' if line_number else ''}{escape_html(reason)}</li>"
        for line_number, reason, _ in lines[:_MAX_SKIPPED_LINES]
    ]
    if len(lines) > _MAX_SKIPPED_LINES:
        items.append(f"<li>Only the first {_MAX_SKIPPED_LINES} are listed.</li>")
    return (
        f"<details><summary>{sentence}</summary>"
        f'<ul tabindex="0" aria-label="Skipped lines">{"".join(items)}</ul></details>'
    )


def _render_preview(app: App) -> None:
    """Render the import preview. Its modules are imported only once it has been opened."""
    details = dom.get_element("how-read")
    # The user may have closed it during a question, whose layout must still be removed.
    if app.question_rows or details.open or details.classList.contains("question"):
        from .import_preview import ImportPreview

        app.get_component(ImportPreview).render()


def render_import_report(app: App) -> None:
    if app.drag_gesture or app.queue.changes:
        return
    source = app.table.source
    dom.set_visible("how-read", source or app.question_rows)
    _render_preview(app)
    if app.analysis.points.n or not app.queue.fit_task:
        dom.set_html("reading", _render_summary(app) if source and not app.question else "")
        dom.set_html("assumptions", _render_assumptions(app.table) if source and not app.question else "")
