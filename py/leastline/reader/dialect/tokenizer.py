"""Split lines into cells, in a dialect that is already known."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import repeat

from leastline.reader.parsers.cells import NUMERIC_KINDS, SPREADSHEET_ERROR, classify_cell
from leastline.table.source import Dialect

# "cells" is the store of a source that was not delimited text. It has no quotes and no comments.
DELIMITERS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ",", "cells": "\t"}
BLANK_CHARACTERS = ' \t,;|"\xa0'
CONTINUATION: list[str] = []  # this very list is the row of a line that continues a quoted cell

# The spaces inside these never separate cells.
_CELL = (
    r'"[^"]*"(?!\S)|(?:\d[-/.]\d{1,4} (?=\d\d?:\d\d)|:\d\d (?=[AaPp]\.?[Mm]\b)'
    r"|(?<=\d) ?[×xX*·] ?(?=10[\^⁺⁻⁰¹²³⁴-⁹])"
    r"|(?<=\d)[\xa0\u2009\u202f](?=\d{3}(?!\d))| ?(?:±|\+/-) ?|\S)+"
)
_MONTH, _DAY = r"[^\W\d]{3,10}\.?", r"\d\d?(?:st|nd|rd|th|\.)?"
_WORDED_DATE = (
    rf"(?:\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?(?:{_DAY} {_MONTH},? \d{{4}}|{_MONTH} {_DAY},? \d{{4}})"
    r"(?: \d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?)?"
    rf"|^(?:(?:{_MONTH}|Q[1-4]) (?:19|20)\d\d|\d{{4}} Q[1-4]|{_DAY} {_MONTH}|{_MONTH} {_DAY})(?= +\S)"
)
# The separators that are patterns of a cell, each of which allows other characters inside one.
CELL_PATTERNS = {
    "spaces": _CELL,
    "aligned": r"\S+(?: \S+)*",
    "spaced_dates": rf"(?:{_WORDED_DATE})(?!\S)|{_CELL}",
    "spaced_numbers": rf"(?<= )-?(?:\d{{1,3}}(?: \d{{3}})+(?:[.,]\d+)?|\d+ \d\d?/\d\d?)(?!\S)|{_CELL}",
    "comma_space": r"[^\s,](?:[^,]|,(?=\d))*",
}
_NEEDS_PATTERN = re.compile(r'[":^±/\xa0\u2009\u202f×·]')


def _split_with_stray_quotes(line: str, delimiter: str) -> list[str]:
    """Return the cells of `line`, in which a quote that does not enclose a whole cell is a character."""
    cells = re.findall(rf'(?: *"((?:[^"\t]|"")*+)" *|([^{delimiter}]*))[{delimiter}]', line + delimiter)
    return [quoted.replace('""', '"') or bare for quoted, bare in cells]


def _iter_quoted_rows(lines: list[str], delimiter: str) -> Iterator[list[str]]:
    """Yield a row for each of `lines`. A stray quote or a ditto mark takes in no other cells."""
    start = 0
    while start < len(lines):
        following_lines = (lines[index] + "\n" for index in range(start, min(start + 200, len(lines))))
        reader = csv.reader(following_lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        cells, line_count = _split_with_stray_quotes(lines[start], delimiter), 1
        with suppress(csv.Error):
            record = next(reader)
            if not 0 < lines[start].count('"') == [cell.strip() for cell in cells].count('"'):
                cells, line_count = [cell.replace("\n", " ") for cell in record], reader.line_num
        yield cells
        yield from repeat(CONTINUATION, line_count - 1)
        start += line_count


def split_lines(text: str, separator: str) -> tuple[list[str], list[list[str]]]:
    """Return the lines of `text`, each of which ends in a newline, and the cells of each."""
    lines = text.split("\n")[:-1]
    if separator == "none":
        return lines, [[line.strip(' \t";')] for line in lines]
    if separator == "spaces" and not _NEEDS_PATTERN.search(text):
        return lines, list(map(str.split, lines))
    if separator in CELL_PATTERNS:
        rows = map(re.compile(CELL_PATTERNS[separator]).findall, lines)
        return lines, [[cell.strip('"') for cell in row] for row in rows]
    delimiter = DELIMITERS[separator]
    if separator == "cells" or '"' not in text:
        return lines, list(map(str.split, lines, repeat(delimiter)))
    with suppress(csv.Error):
        records = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
        if len(records) == len(lines) and '"\t"\t' not in text.replace('"\t"\t"', ""):
            return lines, records
    return lines, list(_iter_quoted_rows(lines, delimiter))


def split_line(line: str, separator: str) -> list[str]:
    return split_lines(line + "\n", separator)[1][0]


def find_line_start(text: str, line: int) -> int:
    """Return the offset of `line`, counted from 1, or the length of `text` if it has fewer lines."""
    return len(text) - len(text.split("\n", line - 1)[-1])


def is_blank(line: str) -> bool:
    return not line.strip(BLANK_CHARACTERS)


def is_comment(line: str, dialect: Dialect) -> bool:
    """Return whether `line` is a comment. Among labelled rows, one such as `#1,2.5` is a row."""
    text = line[:2000].lstrip(' \t"')
    if not text or text[0] not in dialect.comments or re.match(rf"{SPREADSHEET_ERROR}(?![ \w])|/(?!/)", text):
        return False
    cells = split_line(line[:2000], dialect.separator)[1:] if dialect.has_labels else []
    return not any(classify_cell(cell) in NUMERIC_KINDS for cell in cells)
