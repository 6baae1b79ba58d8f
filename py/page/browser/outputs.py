"""Output to the clipboard and to downloaded files."""

import asyncio
from collections.abc import Sequence
from typing import Any

import js
from pyodide.ffi import to_js

from leastline.core.errors import LeastlineError

from . import dom
from .app import App

_MAX_DIALOG_CHARACTERS = 200_000  # a text area takes seconds to lay out more
_OBJECT_URL_LIFETIME = 60  # seconds


def create_blob(chunks: Sequence[Any], media_type: str = "") -> Any:
    return js.Blob.new(to_js(list(chunks)), dom.to_js_object(type=media_type))


def download_file(file_name: str, media_type: str, *chunks: Any) -> None:
    """Save `chunks`, which are strings, bytes or blobs, as a file."""
    anchor = js.document.createElement("a")
    anchor.href, anchor.download = js.URL.createObjectURL(create_blob(chunks, media_type)), file_name
    anchor.click()
    asyncio.get_event_loop().call_later(_OBJECT_URL_LIFETIME, js.URL.revokeObjectURL, anchor.href)


def _show_copy_dialog(text: str, description: str) -> None:
    """Show `text` selected, for manual copying. Plain HTTP and some frames have no clipboard access."""
    dom.set_text("copy-note", f"The browser does not let this page copy {description}. Copy it from here:")
    dom.get_element("copy-text").value = text
    dom.get_element("copy-dialog").showModal()
    dom.get_element("copy-text").select()


async def copy_to_clipboard(app: App, content: Any, description: str) -> None:
    """Copy `content`, a string or a promise of a PNG blob. Messages refer to it as `description`."""
    try:
        if isinstance(content, str):
            await js.navigator.clipboard.writeText(content)
        else:
            item = js.ClipboardItem.new(dom.to_js_object(**{"image/png": content}))
            await js.navigator.clipboard.write(to_js([item]))
    except dom.BROWSER_ERRORS:
        if not isinstance(content, str) or len(content) > _MAX_DIALOG_CHARACTERS:
            raise LeastlineError(
                f"The browser did not allow {description} to be copied. Save it as a file."
            ) from None
        _show_copy_dialog(content, description)
    else:
        app.show_toast(f"Copied {description}.")


def start_copy(app: App, text: str, description: str) -> None:
    app.jobs.start("copy", copy_to_clipboard(app, text, description))
