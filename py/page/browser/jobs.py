"""Named asyncio jobs that run in time slices, so that the page stays responsive and can cancel them."""

import asyncio
from collections.abc import Callable, Container, Coroutine
from time import perf_counter
from typing import Any

from leastline.core.tasks import WAITING, Task

from . import dom

type Job = Coroutine[Any, Any, None]

# In seconds.
_TIME_SLICE = 0.07
_BACKGROUND_TIME_SLICE = 0.012
_BACKGROUND_PAUSE = 0.004
_POLL_INTERVAL = 0.02
_PROGRESS_DELAY = 0.3


class JobScheduler:
    """Runs at most one job of each name. Starting a job cancels the previous one of that name."""

    def __init__(self, report_error: Callable[[Exception], None]) -> None:
        self._report_error = report_error
        self._running: dict[str, asyncio.Task[None]] = {}
        self._labels: dict[str, str] = {}
        self._busy_since = self._slice_start = perf_counter()
        self._download_progress = 0.0

    def __contains__(self, name: str) -> bool:
        return name in self._running

    def begin_slice(self) -> None:
        """Start a time slice for an event, so that its handler's time counts toward the job it starts."""
        if not asyncio.current_task():
            self._slice_start = perf_counter()

    def start(self, name: str, job: Job, label: str = "") -> None:
        """Start `job` eagerly, so a short one is done on return. A `label` marks the page as busy."""
        self.cancel(name)
        if not self._labels:
            self._busy_since = perf_counter()
        if label:
            self._labels[name] = label
        task = asyncio.Task(self._run_and_report(job), loop=asyncio.get_event_loop(), eager_start=True)
        if task.done():
            self._labels.pop(name, None)
        else:
            self._running[name] = task
            task.add_done_callback(lambda _: self.cancel(name) if self._running.get(name) is task else None)
        self._update_busy_state()

    def cancel(self, name: str) -> None:
        if task := self._running.pop(name, None):
            task.cancel()
        self._labels.pop(name, None)
        self._update_busy_state()

    def set_label(self, name: str, label: str) -> None:
        self._labels[name] = label

    def set_download_progress(self, progress: float) -> None:
        self._download_progress = progress

    def cancel_labelled(self) -> None:
        for name in list(self._labels):
            self.cancel(name)

    async def wait_for_jobs(self, names: Container[str]) -> None:
        """Wait until no job in `names` is running."""
        while tasks := [task for name, task in self._running.items() if name in names]:
            await asyncio.wait(tasks)

    async def wait_until_idle(self) -> None:
        """Wait until no labelled job is running."""
        await self.wait_for_jobs(self._labels)

    async def _run_and_report(self, job: Job) -> None:
        try:
            await job
        except Exception as error:
            self._report_error(error)

    def _update_busy_state(self) -> None:
        dom.toggle_root_attribute("data-busy", bool(self._labels.keys() & self._running.keys()))
        if not self._labels:
            dom.set_visible("job-status", False)

    def _show_progress(self, progress: float) -> None:
        if self._labels and perf_counter() - self._busy_since > _PROGRESS_DELAY:
            dom.set_visible("job-status", True)
            dom.set_text("job-label", next(iter(self._labels.values())))
            dom.set_properties("progress", value=round(progress, 2))

    async def run[T](self, steps: Task[T], background: bool = False) -> T:
        """Run `steps` to completion, and yield to the event loop after each time slice."""
        time_slice, pause = (_BACKGROUND_TIME_SLICE, _BACKGROUND_PAUSE) if background else (_TIME_SLICE, 0)
        while True:
            try:
                progress = next(steps)
            except StopIteration as stop:
                result: T = stop.value
                return result
            is_waiting = progress == WAITING
            if is_waiting or perf_counter() - self._slice_start > time_slice:
                if not background:
                    self._show_progress(self._download_progress if is_waiting else progress)
                await asyncio.sleep(_POLL_INTERVAL if is_waiting else pause)
                self._slice_start = perf_counter()
