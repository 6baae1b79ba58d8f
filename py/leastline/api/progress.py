"""Synchronous execution of tasks, with progress reports to an optional listener."""

from collections.abc import Callable
from contextvars import ContextVar

from leastline.core.tasks import Task, run_to_completion

progress_listener: ContextVar[Callable[[float], None] | None] = ContextVar("progress_listener", default=None)


def run_task[T](task: Task[T]) -> T:
    """Run `task` to completion, and report its progress to the current `progress_listener`."""
    return run_to_completion(task, progress_listener.get())
