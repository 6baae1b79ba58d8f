"""The current document and UI state, and the single path from a change to its fit."""

from collections.abc import Callable
from itertools import count
from typing import Any, NamedTuple

from leastline.core.errors import OVERFLOW_MESSAGE, LeastlineError
from leastline.core.tasks import Task
from leastline.document.analysis import Analysis, analyse_document
from leastline.document.axis_limits import AXIS_LIMIT_SETTINGS
from leastline.document.document import Document
from leastline.document.history import History
from leastline.fitting.models.fit_result import Fit
from leastline.fitting.points import Points
from leastline.table.block import RowPosition
from leastline.table.table import Table
from leastline.views.equation import Equation, build_equation
from leastline.views.figure.hit_testing import prepare_for_drawing
from leastline.views.figure.view import View, compute_initial_view, store_view
from leastline.views.headline import describe_missing_equation

from .notifications import Notification, QuestionRows
from .task_queue import FITTING_LABEL, QueuedTask, TaskQueue

FEATURES_BUNDLE = "features"  # the modules that a straight-line fit does not need
_FIT_CANCELLED = "The fit was cancelled."
_MODEL_DOWNLOAD_FAILED = "This model could not be downloaded."
_PREVIOUS_DOCUMENT_SAVED = "What was here is kept under Earlier work."
_QUESTION_PENDING = "Answer this first."


class UndoContext(NamedTuple):
    """The UI state that undo and redo restore with a document."""

    view: View | None  # None until the document's points are computed
    document_id: int


def _get_axes_key(document: Document) -> tuple[object, ...]:
    """Return the properties of `document` whose change resets the view."""
    table, figure_settings = document.table, document.figure_settings
    return (
        table.source and table.source.serial,
        table.row_filter,
        table.date_origin,
        {series.selection for series in table.visible_series.values()},
        sum(series.hidden for series in table.series),
        table.x_column.is_filled_down,
        document.time_unit,
        figure_settings.log_x,
        figure_settings.log_y,
        figure_settings.include_origin,
        *map(
            document.get_setting,
            (
                "x_as",
                "y_as",
                "x_uncertainty",
                "y_uncertainty",
                *AXIS_LIMIT_SETTINGS["x"],
                *AXIS_LIMIT_SETTINGS["y"],
            ),
        ),
    )


class State:
    def __init__(self) -> None:
        self.history: History[UndoContext] = History(Document())
        self._document_ids = count(1)
        self.document_id = 0  # kept by edits, and changed by `replace_document`
        self.analysis = Analysis(self.document, Points())
        self.equation: Equation | None = None
        self.is_fit_cancelled = False  # by the user, or because the model's download failed
        self.view = View()
        self._needs_view_reset = False
        self.selected_row: RowPosition | None = None
        self.selected_indices: frozenset[int] = frozenset()  # empty unless several rows are selected
        self.hovered_row: RowPosition | None = None
        self.flagged_rows: list[RowPosition] = []  # outliers and influential points
        self.drag_gesture: object = None  # identifies the drag in progress
        self._warm_start: Analysis | None = None  # the previous fit of that drag
        self.notification: Notification | None = None
        self.question: Notification | None = None  # blocks edits and hides the fit until it is answered
        self._question_rows: QuestionRows | None = None
        self.language = ""  # a language tag, such as de-AT
        self.announcement = ""  # the last action's result, for a screen reader
        self.queue = TaskQueue(self.report_error)
        self._idle_callback: Callable[[], None] | None = None
        self.change_listeners: list[Callable[[], None]] = []

    # Hooks that `App` overrides. Without them, the caller runs `run_tasks()` itself.

    def refresh(self, include_panel: bool = True) -> None:
        """Render the state."""

    def request_frame(self) -> None:
        """Schedule a repaint of the plots."""

    def schedule_tasks(self) -> None:
        """Start running the queued tasks."""

    def load_bundle(self, bundle_name: str) -> Task[None]:
        """Make the modules of `bundle_name` importable."""
        yield from ()

    def report_error(self, error: Exception) -> None:
        """Show `error` if it is meant for the user, and raise it otherwise."""
        if not isinstance(error, LeastlineError | OverflowError):
            raise error
        self.notify(
            Notification(OVERFLOW_MESSAGE if isinstance(error, OverflowError) else str(error), is_error=True)
        )

    @property
    def document(self) -> Document:
        return self.history.document

    @property
    def table(self) -> Table:
        return self.history.document.table

    @property
    def is_fit_hidden(self) -> bool:
        """Whether the fit is the answer to an exercise, or a question about the data is open."""
        return self.document.lesson_settings.hide_best or self.question is not None

    @property
    def fit(self) -> Fit | None:
        return None if self.is_fit_hidden else self.analysis.fit

    @property
    def visible_analysis(self) -> Analysis:
        """The analysis, without its fits if they are hidden."""
        return self.analysis.without_fits if self.is_fit_hidden else self.analysis

    @property
    def document_with_view(self) -> Document:
        """The document with the current view stored in it, for sharing."""
        return store_view(self.analysis, self.view)

    @property
    def fit_unavailable_reason(self) -> str:
        if self.question:
            return "Waiting for your answer about the data."
        return describe_missing_equation(self.analysis._replace(document=self.document))

    def notify(self, notification: Notification | None) -> None:
        if notification is not self.notification:
            self.notification = notification
            self.refresh(include_panel=False)

    def show_toast(self, text: str) -> None:
        self.notify(Notification(text, timeout=3))

    @property
    def question_rows(self) -> QuestionRows | None:
        return self._question_rows if self.question else None

    def show_question(self, question: Notification | None, rows: QuestionRows | None = None) -> None:
        self._question_rows = rows
        if question is not self.question:
            self.question, self.notification, self.drag_gesture = question, None, None
            self.refresh()

    def select_answer(self, answer_index: str) -> None:
        # A second click can arrive after the first has closed the question.
        callbacks = list(prompt.answers.values()) if (prompt := self.question or self.notification) else []
        if int(answer_index) < len(callbacks):
            self.question = self.notification = None
            callbacks[int(answer_index)]()
            self.refresh()

    def dismiss(self) -> None:
        self.notify(None)
        self.show_question(None)
        self.schedule_tasks()

    def run_when_idle(self, callback: Callable[[], None]) -> None:
        """Call `callback` once no task is queued and no question is open. It replaces a pending callback."""
        self._idle_callback = callback
        if self.question:
            self.notify(Notification(_QUESTION_PENDING))
        self.schedule_tasks()

    def run_tasks(self) -> Task[None]:
        while task := self.queue.current_task:
            progress = self.queue.step(task)
            if self.queue.current_task:
                yield progress
            else:
                self.refresh()
        if self._idle_callback and not self.question:
            callback, self._idle_callback = self._idle_callback, None
            callback()

    def enqueue(self, steps: Task[None], label: str = "") -> None:
        """Queue a change. `steps` must not read the document before its first step."""
        self.queue.changes.append(QueuedTask(steps, label))
        self.schedule_tasks()

    def enqueue_callback(self, callback: Callable[[], None]) -> None:
        """Call `callback` after the changes that are already queued."""

        def run_callback() -> Task[None]:
            yield from ()
            callback()

        self.enqueue(run_callback())

    def update_document(
        self,
        update: Callable[[Document], Document | Task[Document]],
        gesture: object = None,
        reset_view: bool = False,
    ) -> None:
        """Queue `update` and commit its result. Consecutive updates with one `gesture` are one undo step."""

        def apply_update() -> Task[None]:
            result = update(self.document)
            self.commit(result if isinstance(result, Document) else (yield from result), gesture, reset_view)

        self.enqueue(apply_update())

    def update_settings(self, **settings: Any) -> None:
        self.update_document(lambda document: document.replace_settings(**settings))

    def check_editable(self) -> bool:
        """Return whether rows can be edited now, and notify the user if not.

        An edit addresses rows as they are displayed, so it cannot queue behind a task that may reorder them.
        """
        if self.question or any(task.label for task in self.queue.changes):
            self.show_toast(
                _QUESTION_PENDING if self.question else "One moment: the table is still changing."
            )
            return False
        return True

    def cancel_tasks(self) -> None:
        if self.queue.fit_task:
            self._cancel_fit(_FIT_CANCELLED)
        self.queue.clear()
        self._idle_callback = None
        self.notification = Notification("Cancelled.", timeout=3)
        self.refresh()

    def _cancel_fit(self, reason: str) -> None:
        self.analysis, self.is_fit_cancelled = self.analysis._replace(error_message=reason), True

    @property
    def _undo_context(self) -> UndoContext:
        return UndoContext(None if self._needs_view_reset else self.view, self.document_id)

    def commit(self, document: Document, gesture: object = None, reset_view: bool = False) -> None:
        """Make `document` current. Only a queued task may call this; others use `update_document`."""
        previous = self.document
        reset_view |= _get_axes_key(previous) != _get_axes_key(document)
        if reset_view and document.figure_settings.view:
            document = document.replace_settings(view="")
        if document != previous:
            self.history.commit(document, self._undo_context, gesture)
        self.drag_gesture = self.drag_gesture if self.drag_gesture is gesture else None
        self._needs_view_reset |= reset_view
        self._on_document_change(previous)

    def replace_document(self, document: Document, undoable: bool = True) -> None:
        """Switch to `document` under a new `document_id`, so that storage retains the previous one."""
        previous = self.document
        if undoable:
            self.history.commit(document, self._undo_context)
        else:
            self.history = History(document)
        self.document_id, self._needs_view_reset = next(self._document_ids), True
        self.selected_row = self.question = self.drag_gesture = None
        notification = Notification(_PREVIOUS_DOCUMENT_SAVED, timeout=5) if previous.table.row_count else None
        self._on_document_change(previous, notification)

    def _navigate_history(self, navigate: Callable[[], UndoContext]) -> None:
        previous = self.document
        view, self.document_id = navigate()
        if previous.table is not self.table or _get_axes_key(previous) != _get_axes_key(self.document):
            self.view, self._needs_view_reset = view or self.view, view is None
        self.selected_row = self.drag_gesture = None
        self._on_document_change(previous)

    def undo(self) -> None:
        """Undo the last action, which may be one that is still queued or waiting for an answer."""
        self.announcement = "Undone."
        if self.question:
            self.dismiss()
        elif self.queue.import_task or self.queue.changes:
            self.queue.drop_latest()
            self.refresh()
        elif self.history.can_undo:
            self._navigate_history(lambda: self.history.undo(self._undo_context))

    def redo(self) -> None:
        if self.history.can_redo and not (self.question or self.queue.changes):
            self.announcement = "Redone."
            self._navigate_history(lambda: self.history.redo(self._undo_context))

    def cancel_gesture(self, gesture: object) -> None:
        """Revert the changes of `gesture`, a drag or a cell edit, without leaving a redo step."""

        def revert_gesture() -> None:
            if self.history.is_gesture_active(gesture):
                selected_row = self.selected_row
                self._navigate_history(self.history.revert)
                self.select_row(selected_row)

        self.drag_gesture = None
        self.enqueue_callback(revert_gesture)

    def end_drag(self) -> None:
        """End the drag. Refit a nonlinear model without a warm start, so the drag's path has no effect."""
        self.drag_gesture = None
        if self.document.model.is_nonlinear:
            self._on_document_change(self.document)
        self.refresh()

    def _on_document_change(self, previous: Document, notification: Notification | None = None) -> None:
        document, table = self.document, self.table
        self.notification, self.hovered_row, self.flagged_rows = notification, None, []
        self._warm_start = self._warm_start if self.drag_gesture else None
        self.selected_row = self._validate_row(self.selected_row)
        has_same_rows = (
            previous.table.row_count == table.row_count and previous.table.current == table.current
        )
        if not (has_same_rows and self.selected_row):
            self.selected_indices = frozenset()
        self.analysis = Analysis(document, Points(), error_message=FITTING_LABEL)
        self.equation, self.is_fit_cancelled = None, False
        self.queue.fit_task = QueuedTask(self._update_analysis(document), FITTING_LABEL)
        for listener in self.change_listeners:
            listener()
        self.schedule_tasks()

    def _update_analysis(self, document: Document) -> Task[None]:
        try:
            unfitted = yield from prepare_for_drawing(document)
            self.analysis = unfitted._replace(error_message=FITTING_LABEL)
            if self._needs_view_reset:
                self.view, self._needs_view_reset = compute_initial_view(unfitted), False
            self.request_frame()
            if document.fit_settings.model != "line":
                yield from self._load_models()
            analysis = yield from analyse_document(
                document, unfitted, self._warm_start if self.drag_gesture else None
            )
            self.equation = build_equation(analysis.fit, document) if analysis.fit else None
            self.analysis = self._warm_start = analysis
        except OverflowError:
            self.analysis = self.analysis._replace(error_message=OVERFLOW_MESSAGE)

    def _load_models(self) -> Task[None]:
        try:
            yield from self.load_bundle(FEATURES_BUNDLE)
        except LeastlineError:
            self._cancel_fit(_MODEL_DOWNLOAD_FAILED)
            raise

    def _validate_row(self, row: RowPosition | None) -> RowPosition | None:
        """Return `row` if the table lists it, and None otherwise."""
        return row if row and self.table.is_listed(row) else None

    def select_row(self, row: RowPosition | None, row_indices: frozenset[int] = frozenset()) -> None:
        """Select `row`. If `row_indices` has several rows, select those, with `row` as the anchor."""
        selection = self._validate_row(row), row_indices if len(row_indices) > 1 else frozenset()
        if selection != (self.selected_row, self.selected_indices):
            self.selected_row, self.selected_indices = selection
            self.refresh(include_panel=False)

    def set_hovered_row(self, row: RowPosition | None) -> None:
        if row != self.hovered_row:
            self.hovered_row = row
            self.request_frame()

    def set_view(self, view: View) -> None:
        self.view = view
        self.request_frame()
