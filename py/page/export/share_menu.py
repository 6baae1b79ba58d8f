"""The Share menu: the link, its QR code, the document as a file, and the embed code."""

from functools import partial
from typing import Any

import js

from leastline.core.errors import LeastlineError
from leastline.core.tasks import Task, run_to_completion
from leastline.document.serialization.link import FILE_SUFFIX, MAX_LINK_CHARACTERS, pack_document
from leastline.views.preview.encoder import MAX_EMAIL_LINK_LENGTH, MAX_QR_LINK_LENGTH, build_link_with_preview
from page.browser import dom, outputs
from page.browser.app import App
from page.markup import escape_html
from page.storage.previews import EXCLUDED_FROM_LINK, measure_heights

_MAX_MASK_SEARCH_LENGTH = 400  # characters; trying all eight masks of a larger QR code takes seconds
_LINK_LABEL = "Making the link…"


def _build_link(app: App, query: str = "") -> Task[str]:
    """Return the link of the current document, or "" if the document is too large."""
    base_url = f"{js.location.origin}{js.location.pathname}{query}#"
    return build_link_with_preview(
        base_url, app.document_with_view, app.analysis, app.view, measure_heights(EXCLUDED_FROM_LINK)
    )


def _describe_link(link: str, has_hidden_series: bool) -> str:
    description = (
        "The link holds the fit itself: its columns, labels and options. Nothing is uploaded."
        if link
        else f"This fit is too large for a link ({MAX_LINK_CHARACTERS:,} characters). "
        "Save it as a file: opening that file in Leastline brings it back."
    )
    if len(link) > MAX_EMAIL_LINK_LENGTH:
        description += (
            f" At {len(link):,} characters, mail and chat programs may cut it: there, send the file."
        )
        description += " It is too long for a QR code." if len(link) > MAX_QR_LINK_LENGTH else ""
    return description + (" Hidden series are left out of links and files." if has_hidden_series else "")


class ShareMenu:
    def __init__(self, app: App) -> None:
        self.app = app
        app.change_listeners.append(self._invalidate_link)

    def _invalidate_link(self) -> None:
        dom.set_properties("link", value="")
        if self.app.menus.is_open("share"):
            self.app.menus.close()
        self.app.jobs.cancel("share")

    async def _render_qr_code(self, link: str) -> None:
        await self.app.bundles.load("segno")
        import segno

        qr_code = segno.make_qr(link, error="l", mask=None if len(link) <= _MAX_MASK_SEARCH_LENGTH else 2)
        dom.set_html("qr", qr_code.svg_inline(omitsize=True))
        dom.set_visible("qr", dom.get_element("link").value == link)

    async def _open(self) -> None:
        app = self.app
        link = await app.jobs.run(_build_link(app))
        dom.set_properties("link", value=link)
        dom.set_visible("link-row", link)
        dom.set_visible("qr", False)
        dom.get_element("qr").classList.remove("large")
        dom.set_text("share-note", _describe_link(link, any(series.hidden for series in app.table.series)))
        dom.set_class("save-fit", "primary", not link)
        app.menus.open("share")
        dom.get_element("copy-link" if link else "save-fit").focus()
        if 0 < len(link) <= MAX_QR_LINK_LENGTH:
            app.jobs.start("qr", self._render_qr_code(link))

    def toggle(self) -> None:
        app = self.app
        app.menus.toggle(
            "share", partial(app.run_when_idle, lambda: app.jobs.start("share", self._open(), _LINK_LABEL))
        )


def toggle_qr_size(_: App) -> None:
    dom.get_element("qr").classList.toggle("large")


def copy_link(app: App) -> None:
    dom.get_element("link").select()
    outputs.start_copy(app, dom.get_element("link").value, "the link")


def save_file(app: App) -> None:
    async def download_document() -> None:
        content = await app.jobs.run(pack_document(app.document_with_view))
        outputs.download_file(f"fit{FILE_SUFFIX}", "application/octet-stream", content)

    app.jobs.start("export", download_document(), "Saving…")


def update_full_page_link(app: App, event: Any) -> None:
    """Point an embed's "Open in Leastline" link at the current document, before the browser follows it."""
    app.flush_tasks()
    if link := run_to_completion(_build_link(app)):
        dom.get_element("open-full").href = link
    else:
        event.preventDefault()
        raise LeastlineError("This fit has grown too large for a link, so it cannot be opened in Leastline.")


def copy_embed_code(app: App) -> None:
    async def copy_iframe() -> None:
        if not (link := await app.jobs.run(_build_link(app, "?embed"))):
            raise LeastlineError("This fit is too large to embed: it does not fit in a link.")
        title = escape_html(app.document.figure_settings.title or "Least squares fit")
        iframe = (
            f'<iframe src="{escape_html(link)}" title="{title}" width="720" height="540" '
            f'allow="clipboard-write" style="max-width: 100%; border: 0"></iframe>'
        )
        await outputs.copy_to_clipboard(app, iframe, "the embed code")

    app.menus.close()
    app.run_when_idle(lambda: app.jobs.start("export", copy_iframe(), _LINK_LABEL))
