"""Paste and drag-and-drop events. The reader is imported only once there is something to read."""

from functools import partial
from typing import Any

import js

from page.browser import dom
from page.browser.app import App

_MAX_PASTE_BOX_CHARACTERS = 20_000  # a text area takes seconds to lay out a large paste


def _on_paste(app: App, event: Any) -> None:
    from . import paste_box, sources

    field = event.target.closest("textarea, input:not([type])") if hasattr(event.target, "closest") else None
    if event.defaultPrevented or (field and field.id != "paste-box"):
        return
    transfer = event.clipboardData
    text = js.leastline.getTextAsBytes(transfer).to_bytes().decode()
    if not text and transfer.files.length:
        sources.import_file(app, transfer.files.item(0))
    elif text:
        app.get_component(paste_box.PasteBox).clear_if_submitted()
        if not field or len(text) > _MAX_PASTE_BOX_CHARACTERS or not event.isTrusted:
            event.preventDefault()
            sources.import_text(app, text)


def _on_paste_box_input(app: App, event: Any) -> None:
    from .paste_box import PasteBox

    app.get_component(PasteBox).on_input(event)


def _on_drag(event: Any) -> None:
    event.preventDefault()
    dom.toggle_root_attribute("data-dropping", event.type == "dragover")


def _on_drop(app: App, event: Any) -> None:
    from . import sources

    dom.toggle_root_attribute("data-dropping", False)
    transfer = event.dataTransfer
    if transfer.files.length:
        event.preventDefault()
        sources.import_file(app, transfer.files.item(0))
    elif not event.target.closest("textarea, input") and (text := transfer.getData("text/plain")):
        event.preventDefault()
        sources.import_text(app, text)


def add_listeners(app: App) -> None:
    app.add_listeners(dom.get_element("paste-box"), {"input": partial(_on_paste_box_input, app)})
    app.add_listeners(
        js.document,
        {
            "paste": partial(_on_paste, app),
            "dragover": _on_drag,
            "dragleave": _on_drag,
            "drop": partial(_on_drop, app),
        },
    )
