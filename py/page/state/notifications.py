"""Messages to the user: status, errors, suggestions and questions."""

from collections.abc import Callable, Mapping
from functools import partial
from types import MappingProxyType
from typing import Any, NamedTuple

from leastline.core.errors import Question
from leastline.table.table import Table

type Answers = Mapping[str, Callable[[], None]]  # callbacks by button label


class Notification(NamedTuple):
    text: str
    answers: Answers = MappingProxyType({})
    is_error: bool = False
    timeout: float | None = None  # seconds until it is dismissed automatically


class QuestionRows(NamedTuple):
    """The lines that a question is about, in a table that was read with a provisional answer."""

    table: Table
    lines: tuple[int, ...]


def build_prompt(question: Question, retry: Callable[[dict[str, Any]], None]) -> Notification:
    """Return `question` as a notification whose answers call `retry` with the read option that they set."""
    answers = {label: partial(retry, {question.option: value}) for value, label in question.answers.items()}
    return Notification(str(question), answers)
