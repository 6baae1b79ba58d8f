"""Pop-up menus, of which at most one is open."""

from collections.abc import Callable
from typing import Any, NamedTuple

import js

from . import dom


class _OpenMenu(NamedTuple):
    menu_id: str
    button_id: str


class MenuManager:
    def __init__(self) -> None:
        self._open_menu: _OpenMenu | None = None

    def is_open(self, button_id: str) -> bool:
        """Return whether the button `button_id` has its menu open."""
        return self._open_menu is not None and self._open_menu.button_id == button_id

    def open(self, name: str, button_id: str = "") -> None:
        """Open the element `NAME-menu` for the button `button_id`, which defaults to `name`."""
        menu = _OpenMenu(f"{name}-menu", button_id or name)
        if menu != self._open_menu:
            self.close()
        self._open_menu = menu
        dom.set_visible(menu.menu_id, True)
        dom.set_properties(menu.button_id, ariaExpanded="true")
        dom.get_element(menu.menu_id).focus()

    def close(self) -> None:
        menu, self._open_menu = self._open_menu, None
        if menu:
            if dom.get_element(menu.menu_id).contains(js.document.activeElement):
                dom.get_element(menu.button_id).focus()  # before hiding, so that an edited field commits
            dom.set_visible(menu.menu_id, False)
            dom.set_properties(menu.button_id, ariaExpanded="false")

    def toggle(self, button_id: str, open_menu: Callable[[], None]) -> None:
        """Close the menu of the button `button_id` if it is open, and call `open_menu` otherwise."""
        (self.close if self.is_open(button_id) else open_menu)()

    def close_if_outside(self, event: Any) -> None:
        """Close the open menu unless the target of `event` is in it or in its button."""
        if (menu := self._open_menu) and not event.target.closest(f"#{menu.button_id}, #{menu.menu_id}"):
            self.close()
            if event.type == "pointerdown" and event.target.tagName == "CANVAS":
                event.stopPropagation()  # or the click would also add a point

    def on_keydown(self, event: Any) -> None:
        if self._open_menu and event.key == "Escape":
            self.close()
            event.stopPropagation()
