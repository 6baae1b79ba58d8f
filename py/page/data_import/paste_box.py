"""The text area into which data is pasted or typed."""

from typing import Any

from page.browser import dom
from page.browser.app import App

from .sources import import_text


class PasteBox:
    """Submitted text stays, for correction, until its import succeeds or other text is pasted."""

    def __init__(self, app: App) -> None:
        self.app, self._element = app, dom.get_element("paste-box")
        self._is_submitted = False
        app.add_document_listener(self.clear_if_submitted)

    def submit(self) -> None:
        self._is_submitted = True
        import_text(self.app, self._element.value)

    def clear_if_submitted(self) -> None:
        if self._is_submitted:
            self._element.value, self._is_submitted = "", False
            dom.set_visible("submit-paste-box", False)

    def on_input(self, event: Any) -> None:
        inserted_text = str(getattr(event, "data", "") or "")
        # Phone keyboards insert their clipboard as ordinary text, in one event.
        is_paste = getattr(event, "inputType", "") == "insertFromPaste" or "\n" in inserted_text.strip()
        if is_paste and self._is_submitted and inserted_text:
            self._element.value = inserted_text
        self._is_submitted = False
        dom.set_visible("submit-paste-box", self._element.value.strip())
        if is_paste:
            self.submit()
