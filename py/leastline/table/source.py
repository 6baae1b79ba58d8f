"""The source that a table was read from, and the options and results of reading it."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from leastline.core.errors import LeastlineError, quote_text
from leastline.core.options import ChoiceOption, IntOption, Options, TextOption

_AUTOMATIC = {"": "Automatic"}
_MAX_LIST_LENGTH = 10_000  # characters

# The words of `read_as`. docs/reading.md explains each.
COLUMN_OVERRIDES = (
    *("point", "comma", "scaled", "unscaled", "missing", "measured", "labels", "values"),
    *("numbers", "dates", "fractions", "years", "months", "days", "dmy", "mdy", "ymd", "leap", "common"),
    *("hours", "minutes", "continued", "restarted", "joined", "apart", "empty", "text"),
)


class ColumnOverridesOption(TextOption):
    """A list such as 2=minutes,3=measured, in which columns count from 1."""

    def parse(self, given: Any) -> str:
        text = super().parse(given).replace(" ", "")
        for entry in filter(None, text.split(",")):
            position, _, word = entry.partition("=")
            if not position.isdecimal() or word not in COLUMN_OVERRIDES:
                raise LeastlineError(
                    f"{quote_text(entry)} is not a column's position and a way to read it, as in 2=minutes."
                    f" The ways are {', '.join(COLUMN_OVERRIDES)}."
                )
        return text


class LineNumbersOption(TextOption):
    """Line numbers from 1, as a list or a text such as 3,9."""

    def parse(self, given: Any) -> str:
        text = ",".join(map(str, given)) if isinstance(given, list | tuple) else str(given).replace(" ", "")
        if not re.fullmatch(r"(?:[1-9][0-9]{0,8}(?:,|$))*", text):
            raise LeastlineError(f"{quote_text(text)} is not a list of line numbers, such as 3,9.")
        return super().parse(text)


@lru_cache(maxsize=8)
def parse_line_numbers(text: str) -> frozenset[int]:
    """Return the line numbers in the value of a `LineNumbersOption`."""
    return frozenset(map(int, filter(None, text.split(","))))


class ReadOptions(Options):
    """The user's overrides. At its default, an option leaves the reader to decide."""

    sheet = TextOption("Sheet", "a workbook's sheet")
    hidden_rows = ChoiceOption(
        _AUTOMATIC | {"exclude": "Excluded", "include": "Included"},
        help="what becomes of the rows that a sheet hides or filters out",
    )
    encoding = TextOption("Encoding", "a text file's code page, such as cp1251 or shift_jis")
    language = (
        TextOption()
    )  # the user's, as a tag such as ja-JP; it suggests a code page and a decimal separator
    separator = ChoiceOption(
        _AUTOMATIC
        | {name: name.capitalize() for name in ("tab", "comma", "semicolon", "pipe", "spaces")}
        | {"aligned": "Two or more spaces", "none": "One column"},
        "Separator",
        "what stands between cells",
    )
    decimal = ChoiceOption(
        _AUTOMATIC | {"point": "Point: 1.5", "comma": "Comma: 1,5"},
        "Decimal separator",
        "settles numbers such as 1,250",
    )
    header = IntOption(-1, "Header row", "the header's line number; 0 for none")
    dates = ChoiceOption(
        _AUTOMATIC | {"dmy": "Day first", "mdy": "Month first"}, "Dates", "settles dates such as 03/04/2026"
    )
    sums = ChoiceOption(
        _AUTOMATIC | {"skip": "Totals", "keep": "Points", "all": "Points, whatever their labels"},
        help="settles rows that equal the sums or means of others; all fits even one labelled Total",
    )
    tables = ChoiceOption(
        _AUTOMATIC | {"first": "The first", "all": "All, joined"},
        help="settles rows that start again under a title or a header",
    )
    orientation = ChoiceOption(
        _AUTOMATIC | {"columns": "In columns", "rows": "In rows"},
        "Variables",
        "rows if the table runs across the page, with a variable on each line",
    )
    keep_lines = LineNumbersOption(help="lines to read as data, as in 3,9", limit=_MAX_LIST_LENGTH)
    skip_lines = LineNumbersOption(help="lines to skip, as in 3,9", limit=_MAX_LIST_LENGTH)
    read_as = ColumnOverridesOption(
        help="settles how single columns are read, as in 2=minutes,3=measured", limit=_MAX_LIST_LENGTH
    )


class Assumption(NamedTuple):
    """An uncertain decision of the reader. Reading again with `option` set to `answer` reverses it."""

    text: str  # what was assumed, in a few words
    alternative: str  # the other reading, short enough for a button
    option: str
    answer: str | int
    changes_data: bool = False  # it drops a row or changes a value


class Dialect(NamedTuple):
    """How the lines of a table split into cells."""

    separator: str
    comments: str = ""  # the characters that start a comment line
    width: int = 1  # cells in a regular line
    filled: int = 1  # the same, less trailing separators
    edges: tuple[int, ...] = ()  # where aligned columns meet
    has_labels: bool = False  # most rows start with text, which may start with a comment mark
    uncertainty_cells: tuple[int, ...] = ()  # the cells that are two columns, as 2.5 ± 0.1 is


class SkippedLine(NamedTuple):
    line: int
    reason: str
    is_row: bool = True  # False for titles, comments and other lines that never were data


class Source(NamedTuple):
    """The text that a table was read from. Columns that are not in use exist only here."""

    text: str
    options: ReadOptions
    dialect: Dialect
    width: int  # how many of the document's columns it holds
    header_line: int
    skipped: tuple[SkippedLine, ...]
    serial: int
    sheets: tuple[str, ...] = ()
    workbook: bytes = b""
    encoded: bytes = b""  # a text file's bytes, where another encoding would read them differently
    assumptions: tuple[Assumption, ...] = ()
    original: str = ""  # the input, if `text` differs from it
    line_shift: int = 0  # from a line of `text` to that of the input, in work that version 2 stored
    has_lines: bool = True  # False where the rows were not lines, as in a table that ran across the page
    edits_unrecorded: bool = False  # in work that version 1 stored

    @property
    def original_text(self) -> str:
        return self.original or self.text

    def get_original_line(self, line: int) -> int:
        """Return the input's line for `line` of `text`, or 0 if the rows were not lines."""
        return max(line + self.line_shift, 0) if line and self.has_lines else 0


class Chunk(NamedTuple):
    """A run of whole lines in the source text."""

    start: int
    stop: int
    first_line: int
