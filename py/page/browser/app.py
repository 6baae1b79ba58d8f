"""The state bound to the browser: tasks run in time slices, and views write to the DOM."""

import asyncio
import math
from collections.abc import Callable
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Any

import js
from pyodide.ffi import create_proxy

from leastline.core.errors import LeastlineError
from leastline.core.tasks import WAITING, Task
from page.state.store import State
from page.state.task_queue import FITTING_LABEL

from . import dom
from .bundles import BundleLoader
from .jobs import JobScheduler
from .menus import MenuManager

if TYPE_CHECKING:  # not imported at start-up
    from leastline.views.figure.illustration import Illustration

type EventHandler = Callable[[Any], object]

_DOUBLE_CLICK_MILLISECONDS = 500
_DOUBLE_CLICK_PIXELS = 8
_MAX_PAINT_DELAY = 0.12  # seconds to wait for the fit, since painting the points alone would delay it


class App(State):
    def __init__(self, start_panel_job: Callable[[App], None]) -> None:
        super().__init__()
        self.language = js.navigator.language
        self.active_panel = "data"
        self.illustration: Illustration | None = None  # of the current derivation step
        self.cloud_module: Any = None  # static/cloud.js, once it has loaded
        self.jobs = JobScheduler(self.report_error)
        self.bundles = BundleLoader()
        self.menus = MenuManager()
        self.views: list[Callable[[], None]] = []  # called on every refresh
        self.painters: list[Callable[[], None]] = []  # called on the next animation frame
        self._components: dict[object, Any] = {App: self}
        self._start_panel_job = start_panel_job
        self._is_frame_pending = self._is_panel_stale = False
        self._frame_callback = create_proxy(partial(self.handle_event, lambda _: self.paint()))
        self._last_click = (-math.inf, (0, 0))  # time stamp and position
        self._unpainted_since: float | None = None
        self.change_listeners.append(self._record_change_time)

    def get_component[T](self, component_class: Callable[[App], T]) -> T:
        """Return this app's instance of `component_class`, which is created on first use."""
        if component_class not in self._components:
            self._components[component_class] = component_class(self)
        component: T = self._components[component_class]
        return component

    def _record_change_time(self) -> None:
        self._unpainted_since = self._unpainted_since or perf_counter()

    def add_document_listener(self, listener: Callable[[], None]) -> None:
        """Call `listener` whenever `document_id` changes."""
        document_id = self.document_id

        def on_change() -> None:
            nonlocal document_id
            if document_id != self.document_id:
                document_id = self.document_id
                listener()

        self.change_listeners.append(on_change)

    def report_error(self, error: Exception) -> None:
        if not isinstance(error, LeastlineError | OverflowError):
            dom.log_exception()
            error = LeastlineError("That did not work. If your data has changed, Undo brings it back.")
        super().report_error(error)

    def load_bundle(self, bundle_name: str) -> Task[None]:
        if self.bundles.is_loaded(bundle_name):
            return
        download = asyncio.ensure_future(self.bundles.load(bundle_name, self.jobs.set_download_progress))
        while not download.done():
            yield WAITING
        download.result()

    def handle_event(self, handler: EventHandler, event: Any) -> None:
        """Call `handler` in a new time slice, and report any exception to the user."""
        self.jobs.begin_slice()
        try:
            handler(event)
        except Exception as error:
            self.report_error(error)

    def add_listeners(self, target: Any, handlers: dict[str, EventHandler], **options: bool) -> None:
        """Register `handlers`, keyed by event type, on `target` with the addEventListener `options`."""
        for event_type, handler in handlers.items():
            dom.add_listener(target, event_type, partial(self.handle_event, handler), **options)

    def record_click(self, event: Any) -> None:
        """Record that a button has acted on `event`, for `is_repeated_click`."""
        self._last_click = event.timeStamp, (event.clientX, event.clientY)

    def is_repeated_click(self, event: Any) -> bool:
        """Return whether `event` forms a double click with the recorded click, whatever its target is now."""
        time_stamp, position = self._last_click
        is_near = math.dist(position, (event.clientX, event.clientY)) < _DOUBLE_CLICK_PIXELS
        return bool(is_near and event.timeStamp - time_stamp < _DOUBLE_CLICK_MILLISECONDS)

    def schedule_tasks(self) -> None:
        if self.queue.is_stepping:
            return
        label = (task.label or FITTING_LABEL) if (task := self.queue.current_task) else ""
        self.jobs.start("state", self.jobs.run(self._run_labelled_tasks()), label)
        if self.queue.current_task:
            self.refresh()

    def flush_tasks(self) -> None:
        """Run the queued tasks synchronously, for an event that cannot wait. Stop at a pending download."""
        for progress in self.run_tasks():
            if progress == WAITING:
                return

    def _run_labelled_tasks(self) -> Task[None]:
        for progress in self.run_tasks():
            if task := self.queue.current_task:
                self.jobs.set_label("state", task.label or FITTING_LABEL)
            yield progress

    def cancel_tasks(self) -> None:
        self.jobs.cancel_labelled()
        super().cancel_tasks()

    def refresh(self, include_panel: bool = True) -> None:
        for render_view in self.views:
            render_view()
        self._is_panel_stale |= include_panel
        self.request_frame()

    def request_frame(self) -> None:
        if not self._is_frame_pending:
            self._is_frame_pending = True
            js.requestAnimationFrame(self._frame_callback)

    def paint(self) -> None:
        if not self._is_frame_pending:
            return
        is_recent = self._unpainted_since and perf_counter() - self._unpainted_since < _MAX_PAINT_DELAY
        if is_recent and self.queue.fit_task and not self.drag_gesture:
            js.requestAnimationFrame(self._frame_callback)
            return
        if self._is_panel_stale:
            self._is_panel_stale = False
            self._start_panel_job(self)
        self._is_frame_pending, self._unpainted_since = False, None
        for paint_view in self.painters:
            paint_view()
