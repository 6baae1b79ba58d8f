"""DOM access. Calls into JavaScript are slow, so lookups are memoized and redundant writes are skipped."""

import asyncio
import traceback
from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import js
from pyodide.ffi import JsException, create_proxy, to_js

# What a browser API raises when it is blocked, fails or does not exist.
BROWSER_ERRORS = (JsException, OSError, AttributeError)

_write_cache: dict[tuple[str, str], object] = {}  # the last value, by element id and property name
_UNSET = object()


@cache
def get_element(element_id: str) -> Any:
    """Return a static element of index.html. Look up generated elements through `js.document`."""
    return js.document.getElementById(element_id)


def _record_write(element_id: str, property_name: str, value: object) -> bool:
    """Store `value` in the write cache, and return whether it differs from the cached one."""
    has_changed = _write_cache.get((element_id, property_name), _UNSET) != value
    _write_cache[element_id, property_name] = value
    return has_changed


def set_properties(element_id: str, **properties: object) -> None:
    for property_name, value in properties.items():
        if _record_write(element_id, property_name, value):
            setattr(get_element(element_id), property_name, value)


def set_text(element_id: str, text: str) -> None:
    set_properties(element_id, textContent=text)


def set_visible(element_id: str, condition: object) -> None:
    """Show the element if `condition` is truthy, and hide it otherwise."""
    set_properties(element_id, hidden=not condition)


def set_optional_text(element_id: str, text: str) -> None:
    """Set the element's text, and hide the element if `text` is empty."""
    set_properties(element_id, textContent=text, hidden=not text)


def set_class(element_id: str, class_name: str, condition: object) -> None:
    """Make `class_name` the element's only class if `condition` is truthy, and else clear its classes."""
    set_properties(element_id, className=class_name if condition else "")


def set_input_value(control: Any, value: object) -> None:
    """Set the value of `control` only if it differs, since an assignment moves the caret."""
    if control.value != value:
        control.value = value


def set_html(element_id: str, html: str) -> bool:
    """Replace the element's contents, restore the focus within it, and return whether they changed."""
    if not _record_write(element_id, "innerHTML", html):
        return False
    container, active_element = get_element(element_id), js.document.activeElement
    focused_id = active_element.id if active_element and container.contains(active_element) else ""
    container.innerHTML = html
    if focused_id and (replacement := js.document.getElementById(focused_id)):
        focus_in_place(replacement)
    return True


def set_fields(element_id: str, fields: Iterable[str]) -> bool:
    """Fill the element with the HTML of `fields`, hide it if there is none, and return whether it changed."""
    html = "".join(fields)
    has_changed = set_html(element_id, html)
    set_visible(element_id, html)
    return has_changed


def invalidate_html(element_id: str) -> None:
    """Force the next `set_html`, since the user may have changed a control inside the element."""
    _write_cache.pop((element_id, "innerHTML"), None)


def toggle_root_attribute(attribute: str, is_present: bool) -> None:
    if _record_write("", attribute, is_present):
        js.document.documentElement.toggleAttribute(attribute, is_present)


def focus_in_place(element: Any) -> None:
    """Focus `element` without scrolling."""
    element.focus(to_js_object(preventScroll=True))


def to_js_object(**fields: object) -> Any:
    return to_js(fields, dict_converter=js.Object.fromEntries)


def add_listener(target: Any, event_type: str, handler: Callable[[Any], object], **options: bool) -> None:
    """Register `handler` for the lifetime of the page. Its proxy is never destroyed."""
    target.addEventListener(event_type, create_proxy(handler), to_js_object(**options))


def log_exception() -> None:
    js.console.error(traceback.format_exc())


async def wait_for_event(target: Any, success_type: str, failure_type: str) -> None:
    """Wait for a `success_type` event on `target`. Raise OSError if a `failure_type` event comes first."""
    future = asyncio.get_event_loop().create_future()
    listener = create_proxy(lambda event: None if future.done() else future.set_result(event.type))
    for event_type in (success_type, failure_type):
        target.addEventListener(event_type, listener)
    try:
        if await future != success_type:
            raise OSError(failure_type)
    finally:
        for event_type in (success_type, failure_type):
            target.removeEventListener(event_type, listener)
        listener.destroy()
