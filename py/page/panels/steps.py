"""The Steps panel: the derivation of the fit from the user's points."""

from typing import Any

import js

from leastline.core.errors import Undefined
from leastline.core.tasks import run_to_completion
from leastline.table.block import RowPosition
from leastline.views.derivation.builder import build_derivation
from leastline.views.derivation.renderer import (
    render_derivation_html,
    render_derivation_latex,
    render_derivation_text,
)
from page.browser import dom, outputs
from page.browser.app import App
from page.markup import render_paragraph
from page.state.row_actions import parse_row_key

from .stepper import Stepper


def _get_event_row(event: Any) -> RowPosition | None:
    element = event.target.closest("[data-row]")
    return parse_row_key(element.dataset.row) if element else None


class RowHighlighter:
    """Links the rows of the derivation's tables to the selected and hovered points."""

    def __init__(self, app: App) -> None:
        self.app = app
        self.highlighted_keys: set[str] = set()
        app.add_listeners(
            dom.get_element("steps"),
            {
                "mouseover": lambda event: app.set_hovered_row(_get_event_row(event)),
                "mouseleave": lambda _: app.set_hovered_row(None),
                "click": lambda event: app.select_row(_get_event_row(event) or app.selected_row),
            },
        )
        app.painters.append(self.paint)

    def paint(self) -> None:
        if self.app.active_panel == "steps":
            row_keys = {
                f"{row.block_index} {row.row_index}"
                for row in (self.app.selected_row, self.app.hovered_row)
                if row
            }
            for row_key in row_keys ^ self.highlighted_keys:
                for element in js.document.querySelectorAll(f'#steps [data-row="{row_key}"]'):
                    element.classList.toggle("selected", row_key in row_keys)
            self.highlighted_keys = row_keys


async def render_panel(app: App) -> None:
    highlighter = app.get_component(RowHighlighter)
    try:
        if app.is_fit_hidden or app.queue.fit_task:
            suffix = " The steps would give it away." if app.document.lesson_settings.hide_best else ""
            raise Undefined(app.fit_unavailable_reason + suffix)
        steps = await app.jobs.run(build_derivation(app.analysis.current_series_only))
        html = render_derivation_html(steps)
    except Undefined as error:
        html, steps = render_paragraph(str(error), "lead"), []
    if dom.set_html("steps", html):
        highlighter.highlighted_keys.clear()
    dom.set_visible("steps-copy", steps)
    dom.set_visible("steps-fields", steps and not app.document.model.is_nonlinear)
    app.get_component(Stepper).render(steps)


def copy_text(app: App) -> None:
    outputs.start_copy(
        app,
        render_derivation_text(run_to_completion(build_derivation(app.analysis.current_series_only))),
        "the steps",
    )


def copy_latex(app: App) -> None:
    outputs.start_copy(
        app,
        render_derivation_latex(run_to_completion(build_derivation(app.analysis.current_series_only))),
        "the steps as LaTeX",
    )
