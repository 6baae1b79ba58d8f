"""Module bundles and other files of the site that are downloaded on first use."""

import asyncio
import sys
from collections.abc import Callable

import js

from leastline.core.errors import LeastlineError

from . import dom
from .timer import Timer

type ProgressCallback = Callable[[float], None]

_DOWNLOAD_FAILED = (
    "A part of Leastline could not be downloaded. Check your connection, or reload, and try again."
)
_STALL_TIMEOUT = 30  # seconds without receiving data


async def fetch_asset(file_name: str, on_progress: ProgressCallback = lambda _: None) -> bytes:
    content, abort_controller = b"", js.AbortController.new()
    # Callers share a download, so a stalled one must fail before any of them can retry.
    timer = Timer(abort_controller.abort)
    timer.restart(_STALL_TIMEOUT)
    try:
        # Revalidate, or a 404 response from the middle of a deployment would stay in the browser's cache.
        request_options = dom.to_js_object(cache="no-cache", signal=abort_controller.signal)
        response = await js.fetch(js.leastline.getAssetUrl("app", file_name), request_options)
        if not response.ok:
            raise OSError(response.status)
        reader, content_length = response.body.getReader(), int(response.headers.get("Content-Length") or 0)
        while not (chunk := await reader.read()).done:
            timer.restart(_STALL_TIMEOUT)
            content += chunk.value.to_bytes()
            on_progress(len(content) / max(content_length, len(content), 1))
    except dom.BROWSER_ERRORS:
        raise LeastlineError(_DOWNLOAD_FAILED) from None
    finally:
        timer.cancel()
    return content


class BundleLoader:
    def __init__(self) -> None:
        self._loaded_names = {""}  # the empty name means that no bundle is needed
        self._downloads: dict[str, asyncio.Task[None]] = {}

    def is_loaded(self, bundle_name: str) -> bool:
        return bundle_name in self._loaded_names

    async def _download(self, bundle_name: str, on_progress: ProgressCallback) -> None:
        content = await fetch_asset(f"{bundle_name}.bin", on_progress)
        try:
            sys.modules["sitecustomize"].add_bundle(content)
        except Exception:  # a truncated file raises one of several types
            raise LeastlineError(_DOWNLOAD_FAILED) from None
        self._loaded_names.add(bundle_name)

    async def load(self, bundle_name: str, on_progress: ProgressCallback = lambda _: None) -> None:
        """Make a bundle importable. Callers share one download, which continues if one is cancelled."""
        if not self.is_loaded(bundle_name):
            if bundle_name not in self._downloads or self._downloads[bundle_name].done():
                self._downloads[bundle_name] = asyncio.ensure_future(self._download(bundle_name, on_progress))
            await asyncio.shield(self._downloads[bundle_name])
