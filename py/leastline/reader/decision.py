"""The result of a stage, and the one rule that makes it silent, a reversible assumption or a question."""

from collections.abc import Mapping
from enum import Enum, auto
from types import MappingProxyType
from typing import Any, NamedTuple

from leastline.core.errors import Question
from leastline.table.column import Column
from leastline.table.source import Assumption, ReadOptions


class Certainty(Enum):
    CERTAIN = auto()
    AS_WRITTEN = auto()  # no value or row is changed, and another reading is offered
    LIKELY = auto()  # a value or a row is changed, and that can be reversed
    AMBIGUOUS = auto()


class Decision[T](NamedTuple):
    """`alternatives` maps values of `option` to labels: every answer if ambiguous, else the other one."""

    value: T
    alternatives: Mapping[Any, str] = MappingProxyType({})
    certainty: Certainty = Certainty.CERTAIN
    statement: str = ""  # what was assumed, or why the reader cannot decide
    option: str = "read_as"
    lines: tuple[int, ...] = ()  # the source lines that a question is about
    example: str = ""  # or a cell that it is about, from which those lines are found


def resolve_decision[T](decision: Decision[T], assumptions: list[Assumption]) -> T:
    """Return the value of `decision`, and add its assumption to `assumptions` or raise its question."""
    if decision.certainty is Certainty.AMBIGUOUS:
        raise Question(decision.statement, decision.option, dict(decision.alternatives), decision.lines)
    changes_data = decision.certainty is Certainty.LIKELY
    assumptions += (
        Assumption(decision.statement, label, decision.option, answer, changes_data)
        for answer, label in decision.alternatives.items()
    )
    return decision.value


class ColumnOverrides(NamedTuple):
    """The words of `read_as` that apply to one column."""

    options: ReadOptions
    column_index: int

    def find(self, *words: str) -> str:
        """Return the one of `words` that was given last for this column, or an empty string."""
        entries = (entry.partition("=") for entry in reversed(self.options.read_as.split(",")))
        position = self.column_index + 1
        return next((word for column, _, word in entries if word in words and int(column) == position), "")

    def add(self, word: str) -> str:
        """Return the value of `read_as` that has `word` for this column, and every earlier entry."""
        return f"{self.options.read_as},{self.column_index + 1}={word}".lstrip(",")

    def resolve(self, decision: Decision[Column]) -> Column:
        """Resolve a decision whose alternatives are single words. The column keeps its assumption."""
        if decision.certainty is Certainty.AMBIGUOUS and decision.option == "read_as":
            answers = {self.add(word): label for word, label in decision.alternatives.items()}
            decision = decision._replace(alternatives=answers)
        assumptions: list[Assumption] = []
        column = resolve_decision(decision, assumptions)
        entries = (
            "\t".join((str(word), text, label, "changes" if changes_data else ""))
            for text, label, _, word, changes_data in assumptions
        )
        return column._replace(assumed=tuple(dict.fromkeys((*column.assumed, *entries))))

    def list_assumptions(self, column: Column) -> list[Assumption]:
        """Return the assumptions that `resolve` has stored in `column`."""
        return [
            Assumption(text, label, "read_as", self.add(word), any(flags))
            for word, text, label, *flags in (entry.split("\t") for entry in column.assumed)
        ]


def assume[T](
    value: T, statement: str, answer: str | int, label: str, option: str = "read_as"
) -> Decision[T]:
    """Return a decision that changes the data. Setting `option` to `answer` reverses it."""
    return Decision(value, {answer: label}, Certainty.LIKELY, statement, option)


def offer[T](value: T, statement: str, answer: str | int, label: str, option: str = "read_as") -> Decision[T]:
    """Return a decision that leaves the data as written. Setting `option` to `answer` reinterprets it."""
    return Decision(value, {answer: label}, Certainty.AS_WRITTEN, statement, option)


def ask[T](
    value: T, statement: str, answers: Mapping[str, str], example: str = "", option: str = "read_as"
) -> Decision[T]:
    """Return an ambiguous decision about the cell `example`. `value` is provisional."""
    return Decision(value, answers, Certainty.AMBIGUOUS, statement, option, example=example)
