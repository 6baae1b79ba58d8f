"""The tabs that select the active panel."""

from typing import Any

from page.markup import format_aria_bool

from . import dom
from .app import App

_PANEL_NAMES = ("data", "steps", "guess", "stats", "predict", "options")


def show_panel(app: App, panel_name: str) -> None:
    app.active_panel = panel_name
    for name in _PANEL_NAMES:
        is_active = name == panel_name
        dom.set_visible(f"panel-{name}", is_active)
        dom.set_properties(
            f"tab-{name}", ariaSelected=format_aria_bool(is_active), tabIndex=0 if is_active else -1
        )
    app.refresh()


def focus_option(app: App, element_id: str) -> None:
    """Close any menu, and focus the control `element_id` of the Options panel."""
    app.menus.close()
    show_panel(app, "options")
    dom.get_element(element_id).focus()


def on_keydown(app: App, event: Any) -> None:
    active_index = _PANEL_NAMES.index(app.active_panel)
    index_by_key = {"ArrowLeft": active_index - 1, "ArrowRight": active_index + 1, "Home": 0, "End": -1}
    if event.key in index_by_key:
        event.preventDefault()
        show_panel(app, _PANEL_NAMES[index_by_key[event.key] % len(_PANEL_NAMES)])
        dom.get_element(f"tab-{app.active_panel}").focus()
