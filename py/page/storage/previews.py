"""Measurement of the plot and the elements around it, for a preview."""

import js

from leastline.views.preview.encoder import encode_reload_preview
from leastline.views.preview.placeholders import RESERVED_ELEMENT_IDS
from page.browser import dom
from page.browser.app import App

from . import web_storage

# A link omits the source, the unused columns and hidden series, and so the controls for them.
EXCLUDED_FROM_LINK = (
    "#pickers > :has(#read-sheet, #pick-x, #pick-rows), #messages > :not(#remarks, #extremes-note),"
    " #legend > .hidden-series"
)


def _measure_element(element_id: str) -> int:
    element = dom.get_element(element_id)
    if not element.innerText.strip():
        return 0
    # Long messages wrap below the selection, but their reserved space does not, so it covers both rows.
    row_height = element.parentElement.offsetHeight if element_id == "messages" else 0
    return int(max(element.offsetHeight, row_height))


def measure_heights(excluded_selector: str = ":not(*)") -> list[int]:
    """Return the heights of `RESERVED_ELEMENT_IDS`, without the elements that match `excluded_selector`."""
    excluded = [element for element in js.document.querySelectorAll(excluded_selector) if not element.hidden]
    for element in excluded:
        element.hidden = True
    heights = list(map(_measure_element, RESERVED_ELEMENT_IDS))
    for element in excluded:
        element.hidden = False
    return heights


def save_reload_preview(app: App, name: str) -> None:
    """Store the preview that a reload of this tab shows for the record `name`."""
    if not (app.question or app.queue.current_task) and app.table.row_count:
        size = dom.get_element("plot").clientWidth, dom.get_element("plot").clientHeight
        web_storage.save_preview(name, encode_reload_preview(app.analysis, size, measure_heights()))
