"""The errors that Leastline raises. Each message is written for the user."""


class LeastlineError(ValueError):
    """The input cannot be used; the message names the cause."""


class Undefined(LeastlineError):
    """The input is valid, but the requested result does not exist for it."""


class AssumptionWarning(UserWarning):
    """The reader dropped a row or changed a value, on an assumption that an option reverses."""


class Question(LeastlineError):
    """The input is ambiguous. Parse it again with `option` set to a key of `answers`."""

    def __init__(self, cause: str, option: str, answers: dict[str, str], lines: tuple[int, ...] = ()) -> None:
        super().__init__(f"{cause}. Is it {' or '.join(answers.values())}?")
        self.cause, self.option, self.answers = cause, option, answers
        self.lines = lines  # of the source, that the question is about


OVERFLOW_MESSAGE = "These numbers span too wide a range for this calculation: rescale x or y."


def quote_text(text: str, limit: int = 40) -> str:
    """Return `text` in quotation marks, on one line and truncated to `limit` characters."""
    printable = " ".join("".join(c if c.isprintable() else " " for c in text[: limit + 1]).split())
    return f"“{printable[:limit]}…”" if len(text) > limit else f"“{printable}”"


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
