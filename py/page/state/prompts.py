"""Document updates that may have to ask the user for a read option."""

from collections.abc import Callable, Mapping
from typing import Any

from leastline.core.errors import Question
from leastline.core.tasks import Task
from leastline.document.document import Document
from leastline.table.edits import count_corrections

from .notifications import Notification, QuestionRows, build_prompt
from .store import State
from .task_queue import READING_LABEL

type OptionOverrides = Mapping[str, Any]  # values of read options, by name

_EDITS_DISCARDED = "Some of your edits have no row or column in this reading. Undo brings them back."


def _has_discarded_edits(previous: Document, current: Document) -> bool:
    old_source, new_source = previous.table.source, current.table.source
    if not (old_source and new_source) or old_source is new_source:
        return False
    is_same_sheet = old_source.options.sheet == new_source.options.sheet
    return is_same_sheet and count_corrections(current.table) < count_corrections(previous.table)


def update_with_prompts(
    state: State,
    update: Callable[[Document, OptionOverrides], Task[Document]],
    overrides: OptionOverrides,
    label: str = READING_LABEL,
    reset_view: bool = False,
) -> None:
    """Queue `update`. On a Question, ask the user and retry with the answer added to `overrides`."""

    def retry_update(answer: OptionOverrides) -> None:
        update_with_prompts(state, update, {**overrides, **answer}, label, reset_view)

    def apply_update() -> Task[None]:
        previous = state.document
        try:
            state.commit((yield from update(previous, overrides)), reset_view=reset_view)
        except Question as question:
            rows = QuestionRows(previous.table, question.lines) if question.lines else None
            state.show_question(build_prompt(question, retry_update), rows)
        if _has_discarded_edits(previous, state.document):
            state.notify(Notification(_EDITS_DISCARDED, {"Undo": state.undo}, is_error=True))

    state.enqueue(apply_update(), label)
