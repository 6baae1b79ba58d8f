"""Presentation mode: the plot and its equation fill the screen, optionally beside Steps or Guess."""

from contextlib import suppress
from typing import Any

import js

from page.browser import dom, tabs
from page.browser.app import App
from page.markup import format_aria_bool

from .stepper import Stepper

_PRESENTABLE_PANELS = ("steps", "guess")


async def _set_fullscreen(is_fullscreen: bool) -> None:
    """Enter or leave full screen. If the browser refuses, the presentation fills the window."""
    with suppress(*dom.BROWSER_ERRORS):
        if is_fullscreen:
            await js.document.documentElement.requestFullscreen()
        elif js.document.fullscreenElement:
            await js.document.exitFullscreen()


class Presentation:
    """The mode is specific to this screen, so it is not part of the document."""

    def __init__(self, app: App) -> None:
        self.app, self.is_active = app, False
        app.add_listeners(js.document, {"fullscreenchange": self._on_fullscreenchange})
        app.add_listeners(
            js.window, {"keydown": self._on_keydown}, capture=True
        )  # before Escape closes a menu
        app.views.append(self.render)

    def render(self) -> None:
        for name in _PRESENTABLE_PANELS:
            dom.set_properties(f"present-{name}", ariaPressed=format_aria_bool(self.app.active_panel == name))

    def toggle(self) -> None:
        self.is_active = not self.is_active
        dom.toggle_root_attribute("data-presenting", self.is_active)
        dom.set_text("present-label", "Leave" if self.is_active else "Present")
        self.app.get_component(Stepper).set_single_step(self.is_active)
        self.app.jobs.start("fullscreen", _set_fullscreen(self.is_active))
        self.app.refresh()

    def _on_fullscreenchange(self, _: Any) -> None:
        if self.is_active and not js.document.fullscreenElement:
            self.toggle()

    def _on_keydown(self, event: Any) -> None:
        is_escape_in_use = self.app.drag_gesture or js.document.querySelector(".menu:not(dialog, [hidden])")
        if self.is_active and getattr(event, "key", "") == "Escape" and not is_escape_in_use:
            self.toggle()


def toggle_panel(app: App, panel_name: str) -> None:
    tabs.show_panel(app, "data" if app.active_panel == panel_name else panel_name)
