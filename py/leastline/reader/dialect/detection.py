"""Choose the separator that splits a text's lines most consistently into numbers."""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from math import inf

from leastline.core.errors import quote_text
from leastline.reader.decision import Decision, ask, assume
from leastline.reader.parsers.cells import NUMERIC_KINDS, classify_cell
from leastline.table.source import Dialect, ReadOptions

from .tokenizer import CELL_PATTERNS, DELIMITERS, is_blank, is_comment, split_line

_COMMENT_MARKS = "#%/!"
_HEAD_LINES, _SPREAD_LINES = 24, 40
_MAX_SCORED_LENGTH = 400
_ZERO_DIGITS = str.maketrans("123456789", "0" * 9)
# In order of preference, each with a pattern that the data lines must contain.
_CANDIDATES = {
    "tab": r"\t",
    "semicolon": r";",
    "pipe": r"\|",
    "comma_space": r"\A(?:(?=.*\d,\d)[-+$£€\d.,]+(?:, +[-+$£€\d.,]+)+\n?)+\Z",
    "spaced_dates": r"\d\.? [^\W\d]{3}|[^\W\d]{3}\.? \d|Q\d ",
    "comma": r",",
    "spaces": r"\S\s+\S",
    "aligned": r"\S  +\S",
    "spaced_numbers": r"\d \d{3}|\d \d\d?/",
    "none": r"",
}
_UNAMBIGUOUS = ("tab", "semicolon", "pipe")  # these never stand inside a number
# For those that leave a space or a comma inside a cell: the assumption, and how it is reversed.
_JOINING_SEPARATORS = {
    "comma_space": ("a comma without a space is part of a number", "comma", "Split at every comma"),
    "spaced_dates": ("a word and its number are one cell, as in a date", "spaces", "Split at every space"),
    "spaced_numbers": ("a number may have spaces in it", "spaces", "Split at every space"),
}
# A line with one number is more likely a setting than a row.
_SINGLE_NUMBER_WEIGHT = 0.05


def sample_lines(text: str, start: int = 0) -> list[str]:
    """Return the first lines from `start` and others at even steps, with their digits set to 0.

    Lines of one shape are then equal, and are examined once.
    """
    lines: list[str] = []
    step = 0
    while start < len(text):
        stop = text.index("\n", start)
        line = text[start : min(stop, start + 50_000)]
        lines.append(line if "^" in line or not line.isascii() else line.translate(_ZERO_DIGITS))
        if len(lines) == _HEAD_LINES:
            step = (len(text) - stop) // _SPREAD_LINES
        start = text.rfind("\n", stop, min(stop + 1 + step, max(len(text) - 200, stop + 1))) + 1
    return [line for line in lines if not is_blank(line)]


@lru_cache(maxsize=1024)
def _score_line(line: str, separator: str) -> tuple[int, float, bool]:
    """Return the number of cells in `line`, how much they resemble a row, and whether all are well formed."""
    cells = split_line(line[:_MAX_SCORED_LENGTH], separator)
    kinds = list(map(classify_cell, cells))
    number_count = sum(kind in NUMERIC_KINDS for kind in kinds)
    is_spaced = separator in CELL_PATTERNS
    score = (
        1
        if number_count > 1 or (number_count and "missing" in kinds and not is_spaced)
        else number_count * _SINGLE_NUMBER_WEIGHT
    )
    # The wrong separator leaves cells with the digits and the punctuation of several numbers.
    is_well_formed = not any(
        re.fullmatch(r"\d+ \d+", cell)
        if separator == "comma" and kind == "number"
        else kind == "text" and re.search(r"\d", cell) and not re.fullmatch(r"[^\t;|]*[^\W\d][^\t;|]*", cell)
        for cell, kind in zip(cells, kinds, strict=True)
    )
    weight = (
        0.9 if is_spaced and "text" in kinds else 1.2 if separator in _UNAMBIGUOUS and len(cells) > 1 else 1
    )
    return len(split_line(line, separator)), score * weight * (1 if is_well_formed else 0.6), is_well_formed


def _score_separator(data_lines: Counter[str], header: str, separator: str) -> float:
    scores: defaultdict[int, float] = defaultdict(float)  # by number of cells
    is_well_formed = separator in _UNAMBIGUOUS
    for line, count in data_lines.items():
        width, score, is_line_well_formed = _score_line(line, separator)
        scores[width] += count * score
        is_well_formed &= is_line_well_formed
    width = max(scores, key=scores.__getitem__)
    matches_header = len(split_line(re.sub(r" (?=[(\[])", "", header), separator)) == width
    if (
        separator in DELIMITERS
        and len(scores) == 1 < width
        and scores[width]
        and (matches_header or is_well_formed)
    ):
        return inf  # a rectangle
    # Rows of the commonest width count double.
    return (sum(scores.values()) + scores[width]) * (1.15 if matches_header else 1)


def _decide_comma(text: str, dialect: Dialect, header: str) -> Decision[Dialect]:
    """Decide whether lines such as 1,5 hold two cells or one number."""
    if "," in header or not (row := re.search(r"(?m)^(-?\d+),(\d+)", text[:2000])):
        return Decision(dialect)
    single_column, point = dialect._replace(separator="none"), f"the point ({row[1]}, {row[2]})"
    if re.search(r"(?m)^-?\d+,0(?!00$)\d", text[:2000]):
        return assume(
            single_column, f"{quote_text(row[0])} is one number", "comma", f"Read it as {point}", "separator"
        )
    if not header:
        return Decision(dialect)
    statement = f"The header has one name, but the comma of {quote_text(row[0])} may separate two cells"
    decision = ask(single_column, statement, {"none": "one number", "comma": point}, option="separator")
    return decision._replace(lines=(text.count("\n", 0, row.start()) + 1,))


def detect_dialect(text: str, sample: list[str], options: ReadOptions) -> Decision[Dialect]:
    """Return the separator and the comment marks of `text`, from `sample`. The region sets the width."""
    # A mark that starts every line with digits belongs to labels.
    first_characters = {line.lstrip()[:1] for line in sample if "0" in line}
    dialect = Dialect("none", "".join(mark for mark in _COMMENT_MARKS if first_characters != {mark}))
    lines = [line for line in sample if not is_comment(line, dialect)]
    # Digits that follow a letter are part of a name, and a line such as “Gain: 5” is a setting.
    numbered_lines = [line for line in lines if re.search(r"(?<!\w)\d", line)]
    data_lines = Counter(
        [line for line in numbered_lines if not re.match(r"[^\d\t,;|]+[:=]", line)] or numbered_lines
    )
    if not data_lines:
        return Decision(dialect._replace(separator=options.separator or "none"))
    usual_line = max(data_lines, key=data_lines.__getitem__)
    header = "".join([line for line in lines[: lines.index(usual_line)] if line not in data_lines][-1:])
    data_text = "\n".join(data_lines)
    is_comma_decimal = options.decimal == "comma" and not re.search(r"\.|,.*,", data_text)
    candidates = [
        name
        for name, pattern in _CANDIDATES.items()
        if re.search(pattern, usual_line if name == "spaced_dates" else data_text)
        and not (name == "comma" and is_comma_decimal)
    ]
    separator = options.separator or max(
        candidates, key=lambda name: _score_separator(data_lines, header, name)
    )
    label_count = sum(
        count
        for line, count in data_lines.items()
        if classify_cell("".join(split_line(line[:200], separator)[:1])) == "text"
    )
    has_labels = separator in DELIMITERS and 2 * label_count > data_lines.total()
    dialect = dialect._replace(separator=separator, has_labels=has_labels)
    if separator in _JOINING_SEPARATORS:
        statement, answer, label = _JOINING_SEPARATORS[separator]
        return assume(dialect, statement, answer, label, "separator")
    is_told = options.separator or options.decimal
    if (
        separator == "comma"
        and not is_told
        and all(re.fullmatch(r"-?\d+(?:,\d+)? *", line) for line in data_lines)
    ):
        return _decide_comma(text, dialect, header)
    return Decision(dialect)
