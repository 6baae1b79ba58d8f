"""The pending tasks, which advance one step at a time."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from leastline.core.tasks import Task

FITTING_LABEL, READING_LABEL = "Fitting…", "Reading…"


class QueuedTask(NamedTuple):
    steps: Task[None]
    label: str = ""  # progress text; set for a task that may be slow and may reorder rows


class TaskQueue:
    """Tasks by priority: document changes in submission order, then the import, then the fit.

    Each change starts from the result of the previous one. A new import or fit replaces the pending one.
    """

    def __init__(self, report_error: Callable[[Exception], None]) -> None:
        self._report_error = report_error
        self.changes: deque[QueuedTask] = deque()
        self.import_task: QueuedTask | None = None
        self.fit_task: QueuedTask | None = None
        self.is_stepping = False

    @property
    def current_task(self) -> QueuedTask | None:
        return self.changes[0] if self.changes else self.import_task or self.fit_task

    def _remove(self, task: QueuedTask) -> None:
        if task in self.changes:
            self.changes.remove(task)
        self.import_task = None if self.import_task is task else self.import_task
        self.fit_task = None if self.fit_task is task else self.fit_task

    def step(self, task: QueuedTask) -> float:
        """Advance `task` by one step and return its progress. Remove it once it ends or fails."""
        self.is_stepping = True
        try:
            return next(task.steps)
        except StopIteration:
            self._remove(task)
        except Exception as error:
            self._remove(task)
            self._report_error(error)
        finally:
            self.is_stepping = False
        return 1.0

    def drop_latest(self) -> None:
        self._remove(self.import_task or self.changes[-1])

    def clear(self) -> None:
        self.changes.clear()
        self.import_task = self.fit_task = None
