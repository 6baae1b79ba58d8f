"""Controls bound to a setting by `data-setting`, or to an action by `data-action` or `data-change`."""

from typing import Any

import js

from leastline.core.number_format import format_exact
from leastline.document.axis_limits import LIMIT_SETTINGS, format_axis_limit
from leastline.document.document import Document
from leastline.document.settings import SETTINGS
from leastline.table.table import Table

from .actions import ACTIONS, dispatch_action
from .browser import dom
from .browser.app import App

_GENERATED_FIELD_CONTAINERS = ("pickers", "model-fields", "weight-fields", "read-options", "preview-grid")
_TEXT_FIELD_SELECTOR = ":is(textarea, input:not([type], [data-number]))[data-setting], #formula"


def _render_label_fields(document: Document) -> None:
    """Show the label field of each axis's formula if it has one, and that of its column otherwise."""
    for axis in "xy":
        formula = document.get_formula(axis)
        dom.set_properties(
            f"{axis}-label", placeholder=document.get_axis_column(axis).label, hidden=bool(formula)
        )
        dom.set_properties(
            f"{axis}-as-label", placeholder=formula.label if formula else "", hidden=not formula
        )


class Controls:
    def __init__(self, app: App) -> None:
        self.app = app
        self._setting_controls = [
            (control.dataset.setting, control) for control in js.document.querySelectorAll("[data-setting]")
        ]
        self._rendered_settings: Document | None = None  # without its tables, so that those can be freed
        self._rendered_limits: dict[str, str] = {}
        self._import_section_key: tuple[int, bool] | None = None

    def add_listeners(self) -> None:
        app = self.app
        app.add_listeners(js.document, {"click": self._discard_repeated_click}, capture=True)
        app.add_listeners(
            js.document,
            {
                "click": self._on_click,
                "change": lambda event: self.apply_control(event.target),
                "input": self._on_input,
                "focusout": lambda _: None if app.drag_gesture else app.history.end_gesture(),
            },
        )

    def _discard_repeated_click(self, event: Any) -> None:
        """Drop the second click of a double click, which may land on another row or button by then."""
        if event.detail > 1 and self.app.is_repeated_click(event):
            event.preventDefault()
            event.stopPropagation()
            self.app.record_click(event)

    def _on_click(self, event: Any) -> None:
        if button := event.target.closest("[data-action]"):
            if not ACTIONS[button.dataset.action].is_repeatable:
                self.app.record_click(event)
            dispatch_action(self.app, button.dataset.action, button)

    def _on_input(self, event: Any) -> None:
        """Apply a text field on each keystroke. A number field applies on its change event."""
        if event.target.matches(_TEXT_FIELD_SELECTOR):
            self.apply_control(event.target)

    def apply_control(self, control: Any) -> None:
        """Pass the value of `control` to its action or setting, if it has one."""
        action_name, setting_name = control.getAttribute("data-change"), control.getAttribute("data-setting")
        if not (action_name or setting_name):
            return
        try:
            if action_name:
                dispatch_action(self.app, action_name, control)
            else:
                from .state.settings_actions import set_option

                set_option(
                    self.app, setting_name, control.checked if control.type == "checkbox" else control.value
                )
        finally:
            # Render every control again, so that a rejected value reverts to the document's.
            self._rendered_settings, self._rendered_limits = None, {}
            for element_id in _GENERATED_FIELD_CONTAINERS:
                dom.invalidate_html(element_id)
            self.app.refresh()

    def _render_import_section(self) -> None:
        """Collapse the paste box and the examples for each new document that has rows."""
        has_rows = bool(self.app.table.row_count)
        if self._import_section_key != (key := (self.app.document_id, has_rows)):
            self._import_section_key, section = key, dom.get_element("data-sources")
            had_focus = section.contains(js.document.activeElement)
            section.open, section.className = not has_rows, "" if has_rows else "empty-state"
            if has_rows and had_focus:
                dom.focus_in_place(section.firstElementChild)

    def _render_limits(self, document: Document) -> None:
        for name in LIMIT_SETTINGS:
            if self._rendered_limits.get(name) != (text := format_axis_limit(document, name)):
                dom.get_element(f"place-{name}").value = self._rendered_limits[name] = text

    def _render_settings(self, document: Document) -> None:
        previous, self._rendered_settings = (
            self._rendered_settings,
            document._replace(table=Table(), other_sheets=()),
        )
        if previous == self._rendered_settings:
            return
        for name, control in self._setting_controls:
            value = document.get_setting(name)
            if previous is None or previous.get_setting(name) != value:
                if isinstance(value, bool):
                    control.checked = value
                else:
                    dom.set_input_value(control, SETTINGS[name].serialize(value))
        dom.get_element("editing").checked = not document.lesson_settings.locked
        dom.get_element("level").value = format_exact(100 * document.fit_settings.level)
        dom.set_properties("squares", disabled=document.lesson_settings.residuals_of == "none")
        # A model that has error columns takes its weights from them.
        dom.set_properties("weighting", disabled=bool(document.model.error_columns))
        dom.get_element("weighting").value = document.model.resolve_options(document.fit_settings).weighting

    def render(self) -> None:
        app, document = self.app, self.app.document
        _render_label_fields(document)
        self._render_import_section()
        dom.set_properties("undo", disabled=not (app.history.can_undo or app.question))
        dom.set_properties("redo", disabled=not app.history.can_redo)
        dom.set_properties("clear", disabled=document == Document() and not app.question)
        dom.set_properties("swap", disabled=not app.table.row_count)
        if not app.queue.changes:  # otherwise the controls are newer than the document
            self._render_settings(document)
            self._render_limits(document)
