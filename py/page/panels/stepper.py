"""Navigation through the derivation: the current step, and the mode that shows one step at a time."""

from collections.abc import Sequence
from typing import Any

import js

from leastline.views.derivation.elements import Step
from page.browser import dom
from page.browser.app import App
from page.browser.result_tables import update_scroll_focus
from page.markup import format_aria_bool

_DIRECTION_BY_KEY = {"PageDown": 1, "ArrowRight": 1, "PageUp": -1, "ArrowLeft": -1}
_PANEL_PADDING = 20  # pixels
# As fractions of the panel's height.
_PAGE_SCROLL = 0.75
_ACTIVATION_OFFSET = 0.35  # the step at this offset is the current one


def _get_step_elements() -> list[Any]:
    return list(dom.get_element("steps").querySelectorAll(".steps > li"))


class Stepper:
    def __init__(self, app: App) -> None:
        self.app, self._step_index, self._is_single_step = app, 0, False
        self._steps: Sequence[Step] = ()
        app.add_listeners(dom.get_element("panel-steps"), {"scroll": self._on_scroll})
        app.add_listeners(dom.get_element("steps"), {"click": self._on_click})
        app.add_listeners(js.document, {"keydown": self._on_keydown})
        app.painters.append(lambda: dom.toggle_root_attribute("data-stepping", self._is_stepping))

    @property
    def _is_stepping(self) -> bool:
        return self._is_single_step and bool(self._steps) and self.app.active_panel == "steps"

    def render(self, steps: Sequence[Step]) -> None:
        self._steps = steps
        step_index = self._step_index = min(self._step_index, len(steps) - 1) if steps else self._step_index
        self.app.illustration = steps[step_index].illustration if steps else None
        for index, element in enumerate(_get_step_elements()):
            element.ariaCurrent = "step" if index == step_index else "false"
        dom.set_class("panel-steps", "single", self._is_single_step)
        dom.set_visible("stepper", steps)
        dom.set_properties("single-step", checked=self._is_single_step)
        dom.set_text("step-count", f"{step_index + 1} of {len(steps)}")
        dom.set_properties("step-back", ariaDisabled=format_aria_bool(step_index == 0))
        dom.set_properties("step-next", ariaDisabled=format_aria_bool(step_index == len(steps) - 1))
        update_scroll_focus(self.app, "steps")
        self.app.request_frame()

    def _select_step(self, step_index: int) -> None:
        if step_index != self._step_index and 0 <= step_index < len(self._steps):
            self._step_index = step_index
            self.render(self._steps)

    def move(self, offset: int | str) -> None:
        """Move by `offset` steps, and scroll to the top."""
        self._select_step(self._step_index + int(offset))
        dom.get_element("panel-steps").scrollTop = 0
        js.scrollTo(0, 0)  # on a phone, the page scrolls instead of the panel

    def set_single_step(self, is_single_step: bool) -> None:
        self._is_single_step = is_single_step
        if not is_single_step:
            self._step_index = 0  # the full list opens at its top, and the plot must match it
        self.render(self._steps)
        self.move(0)

    def _scroll_or_move(self, direction: int) -> None:
        """Scroll through the rest of a long step, or else move to the adjacent one."""
        panel = dom.get_element("panel-steps")
        remaining = (
            panel.scrollHeight - panel.clientHeight - panel.scrollTop if direction > 0 else panel.scrollTop
        )
        if remaining > _PANEL_PADDING:
            panel.scrollTop += direction * _PAGE_SCROLL * panel.clientHeight
        else:
            self.move(direction)

    def _on_scroll(self, event: Any) -> None:
        if not self._is_single_step:
            panel = event.target
            # At the end, use the panel's bottom edge, since a short last step never reaches the offset.
            is_at_end = panel.scrollTop + panel.clientHeight > panel.scrollHeight - _PANEL_PADDING
            threshold = panel.scrollTop + (1 if is_at_end else _ACTIVATION_OFFSET) * panel.clientHeight
            self._select_step(
                max(sum(element.offsetTop <= threshold for element in _get_step_elements()) - 1, 0)
            )

    def _on_click(self, event: Any) -> None:
        if element := event.target.closest(".steps > li"):
            self._select_step(_get_step_elements().index(element))

    def _on_keydown(self, event: Any) -> None:
        """Handle the keys of a presentation remote, except arrows in an element that uses them itself."""
        key = getattr(event, "key", "")
        if key in _DIRECTION_BY_KEY and self._is_stepping and not event.defaultPrevented:
            is_key_in_use = key.startswith("Arrow") and event.target.closest(
                "input:not([type]), select, .scroll, .formula"
            )
            if not (is_key_in_use or event.altKey or event.ctrlKey or event.metaKey):
                event.preventDefault()
                self._scroll_or_move(_DIRECTION_BY_KEY[key])
