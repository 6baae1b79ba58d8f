"""Actions that replace the document: a paste, a file, an example and Clear."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from leastline.core.errors import LeastlineError, Question, quote_text
from leastline.core.tasks import Task
from leastline.document import preferences
from leastline.document.cell_input import get_single_column_index, join_single_columns
from leastline.document.document import Document
from leastline.document.error_bars import select_linked_errors
from leastline.document.grouping import group_by_column
from leastline.document.loader import create_document, create_locked_document, load_bytes, load_text
from leastline.document.replace_data import replace_data
from leastline.reader.decode.encodings import ENCODINGS, EncodingError
from leastline.reader.pipeline import read_text
from leastline.reader.report import is_single_column, require_points
from leastline.reader.selection import filter_rows, find_column, load_filter_values
from leastline.table.source import ReadOptions
from leastline.table.table import Table
from leastline.views.figure.hit_testing import prepare_for_drawing

from .notifications import Notification, QuestionRows, build_prompt
from .prompts import OptionOverrides
from .store import State
from .task_queue import READING_LABEL, QueuedTask

_MAX_PROVISIONAL_READS = 5
_DECODING_FAILED = "This file's text could not be read. Choose its encoding."


def _read_provisionally(
    read_document: Callable[[ReadOptions], Task[Document]], options: ReadOptions, question: Question
) -> Task[QuestionRows | None]:
    """Return the rows of `question`, read with its first answer and that of any later question."""
    lines = question.lines
    for _ in range(_MAX_PROVISIONAL_READS):
        options = options.replace(**{question.option: next(iter(question.answers))})
        try:
            return QuestionRows((yield from read_document(options)).table, lines)
        except Question as later_question:
            question = later_question
        except LeastlineError:
            break
    return None


def _start_import(
    state: State,
    read_document: Callable[[ReadOptions], Task[Document]],
    options: ReadOptions,
    apply_document: Callable[[State, Document], Task[None]],
) -> None:
    """Run `read_document` and queue `apply_document`. On a question or an error, the current data stays."""

    def retry_import(answer: OptionOverrides) -> None:
        _start_import(state, read_document, options.replace(**answer), apply_document)

    def run_import() -> Task[None]:
        try:
            document = yield from read_document(options)
        except Question as question:
            rows = yield from _read_provisionally(read_document, options, question)
            state.show_question(build_prompt(question, retry_import), rows)
        except EncodingError:
            answers = {
                label: partial(retry_import, {"encoding": codec}) for codec, label in ENCODINGS.items()
            }
            state.notify(Notification(_DECODING_FAILED, answers, is_error=True))
        else:
            table = yield from load_filter_values(require_points(document.table))
            state.enqueue(apply_document(state, document.replace_table(table)), READING_LABEL)

    state.notification = None
    state.show_question(None)
    state.queue.import_task = QueuedTask(run_import(), READING_LABEL)
    state.schedule_tasks()


def _replace_document(state: State, document: Document) -> Task[None]:
    # Compute the points first, so that the old plot stays until the new one can be drawn.
    yield from prepare_for_drawing(document)
    state.replace_document(document)


def _replace_data(state: State, document: Document) -> Task[None]:
    """Switch to `document`. A saved fit has its own settings; a parsed table inherits the current ones."""
    old_table, new_table = state.table, document.table
    if new_table.source:
        try:
            document = yield from replace_data(state.document, new_table)
        except Question:
            # It concerns a column selected in the old table, and is asked again if that is selected here.
            document = yield from create_document(new_table, previous=state.document)
    yield from _replace_document(state, document)
    if is_single_column(old_table) and is_single_column(new_table):
        _suggest_pairing(state, old_table, new_table)


def _suggest_pairing(state: State, x_table: Table, y_table: Table) -> None:
    """Offer to combine two single-column tables as x and y."""

    def read_document(options: ReadOptions) -> Task[Document]:
        return create_locked_document((yield from join_single_columns(x_table, y_table, options)))

    def commit_document(state: State, document: Document) -> Task[None]:
        yield from ()
        state.commit(preferences.copy_preferences(document, state.document))

    x_name, y_name = (
        quote_text(table.columns[get_single_column_index(table)].name) for table in (x_table, y_table)
    )
    x_description = "the earlier column" if x_name == y_name else x_name
    state.notify(
        Notification(
            f"This is a second single column. Should it be y, with {x_description} as x?",
            {"Use it as y": partial(_start_import, state, read_document, ReadOptions(), commit_document)},
        )
    )


def import_text(state: State, text: str) -> None:
    _start_import(state, partial(load_text, text), ReadOptions(language=state.language), _replace_data)


def import_file(state: State, file_bytes: bytes) -> None:
    _start_import(state, partial(load_bytes, file_bytes), ReadOptions(language=state.language), _replace_data)


def import_example(state: State, example: Mapping[str, Any]) -> None:
    """Import `example`, an entry of static/examples.json."""

    def read_document(options: ReadOptions) -> Task[Document]:
        table = yield from read_text("\n".join(example["table"]), options)
        if "where" in example:
            table = yield from filter_rows(table, *example["where"])
        if "group" in example:
            table = yield from group_by_column(table, find_column(table, example["group"]))
        document = yield from select_linked_errors(
            Document(table).replace_settings(**example.get("settings", {}))
        )
        return document.replace_settings(
            credit=example["credit"],
            locked=not example["editable"],
            notation=state.document.figure_settings.notation,
        )

    _start_import(state, read_document, ReadOptions(), _replace_document)


def clear_document(state: State) -> None:
    state.queue.clear()
    state.announcement = "Cleared."
    state.replace_document(preferences.clear_document(state.document))
