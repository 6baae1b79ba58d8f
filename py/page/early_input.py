"""Replay of the input that static/boot.js recorded while Python was starting."""

from typing import Any

import js

from leastline.document.document import Document

from .actions import dispatch_action
from .browser import dom
from .browser.app import App
from .controls import Controls
from .plot.pointer import PointerInput


def _is_data_event(event_type: str, detail: object, *_: object) -> bool:
    is_import_control = isinstance(detail, str) and detail.startswith(("example-", "file"))
    return is_import_control or event_type in ("click", "paste", "file")


class EarlyInput:
    """Each recorded event is an array of its type and its details."""

    def __init__(self, app: App, controls: Controls, pointer_input: PointerInput) -> None:
        self.app, self._controls, self._pointer_input = app, controls, pointer_input
        self._events, self._paste_box = js.leastline.earlyInput, dom.get_element("paste-box")

    @property
    def has_data(self) -> bool:
        """Whether the user has already added points, pasted, or chosen a file or an example."""
        return any(_is_data_event(*event) for event in self._events) or bool(self._paste_box.value.strip())

    async def replay(self) -> None:
        """Replay the events in order, each after the work of the previous one, then submit the paste box."""
        app, previewed_id = self.app, self.app.document_id
        while self._events.length:
            event = list(self._events.shift())
            # A tap on the preview does not apply to a document that has replaced the previewed one.
            if event[0] != "tap" or app.document_id == previewed_id:
                app.handle_event(self._replay_event, event)
                await app.jobs.wait_until_idle()
        if self._paste_box.value.strip():
            dispatch_action(app, "submit-paste-box", self._paste_box)
            await app.jobs.wait_until_idle()

    def flush(self) -> None:
        """Replay the events that came after `replay` without yielding, and stop the recording."""
        while self._events.length:
            self.app.handle_event(self._replay_event, list(self._events.shift()))
        js.leastline.stopRecording()

    def _replay_event(self, event: list[Any]) -> None:
        app, pointer_input = self.app, self._pointer_input
        match event:
            case ["click", x, y]:
                # The user clicked an empty plot, so this must not edit a document that has opened since.
                if app.document_id and app.table.row_count and not app.selected_row:
                    app.replace_document(Document())
                pointer_input.add_point(pointer_input.plot.frame.clamp(x, y))
            case ["tap", x, y, pointer_type]:
                bounds = pointer_input.plot.canvas.element.getBoundingClientRect()
                options = dom.to_js_object(
                    clientX=bounds.left + x, clientY=bounds.top + y, pointerType=pointer_type, isPrimary=True
                )
                pointer_input.on_pointerdown(js.PointerEvent.new("pointerdown", options))
                pointer_input.on_pointerup(js.PointerEvent.new("pointerup", options))
            case ["paste" | "file" as event_type, content]:
                from .data_import import sources

                (sources.import_text if event_type == "paste" else sources.import_file)(app, content)
            case ["button", element_id]:
                dispatch_action(app, dom.get_element(element_id).dataset.action, dom.get_element(element_id))
            case ["change", element_id, value, is_checked] if element_id != "paste-box":
                control = dom.get_element(element_id)
                if control.type == "checkbox":
                    control.checked = is_checked
                elif control.type != "file":
                    control.value = value
                self._controls.apply_control(control)
