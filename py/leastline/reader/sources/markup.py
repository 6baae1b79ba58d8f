"""Remove the markup around the cells of a typed or printed table. Every line keeps its number."""

import re

from leastline.core.units import HALF_WIDTH
from leastline.reader.parsers.cells import classify_cell

_HEAD_LENGTH = 3000
_RULE = r"(?m)^[ \t]*+(?:[|+:=─━┼├┤┌┐└┘┬┴╞╡═╪┏┓┳┡┩╇ \t-]*+)(?<=[^ \t\n])[ \t]*+$"
_COLUMN_TYPES = r"(?m)^(?:[ |]*+(?:<\w+>|[iuf]\d+|str|date)(?![^ |\n]))++[ |]*+$"
_COMMON_FACTOR = re.compile(r"(?m)^((?:\w+ =\n++)? *+1\.0(e[-+]\d+) \* *+$)([^=*]*\n)")
# Before two numbers. In “1. 2.5”, the first is x.
_LIST_MARKER = re.compile(
    r"(?m)^ *+([-–*•]|\d{1,4}+[.):]|\(\d{1,4}+\)) ++(?=-?\d[\d.,]*+[^\d\n]++\d)(?!\d+\. )"
)


def normalize_lines(text: str) -> str:
    """Return `text` with every line ended by a newline alone, and without invisible control characters."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    for old, new in (*dict.fromkeys("\0\1\x1a\ufeff\f", "").items(), ("\u2028", "\n"), ("\x85", "\n")):
        text = text.replace(old, new) if old in text else text
    if not text.isascii() and re.search(r"[０-９]|\d[，；\u3000]", text[:_HEAD_LENGTH]):
        text = text.translate(HALF_WIDTH)
    return text if text.endswith("\n") else text + "\n"


def _get_head_lines(text: str) -> list[str]:
    return text[:_HEAD_LENGTH].split("\n")[:-1]


def remove_outer_quotes(text: str) -> str:
    """Return `text` without the quotes that a spreadsheet puts around a whole table or around each line."""
    if not text.startswith('"'):
        return text
    inner, _, rest = text[1:].rpartition('"')
    if text.count('"', 0, text.find("\n")) % 2 and not rest.strip() and '"' not in inner.replace('""', ""):
        return inner.replace('""', '"') + rest
    lines = _get_head_lines(text)
    are_quoted = all(re.fullmatch(r'"(?:[^"]|"")*[,;\t](?:[^"]|"")*"', line) for line in lines)
    if are_quoted and any(classify_cell(line[1:-1]) == "text" for line in lines):
        return re.sub(r'(?m)^"|"$', "", text).replace('""', '"')
    return text


def _apply_common_factor(matrix: re.Match[str]) -> str:
    rows = re.sub(
        r"(?m)^(?:[-\d. ]|NaN|Inf)++$", lambda row: re.sub(r"(?<=\d)(?!\S)", matrix[2], row[0]), matrix[3]
    )
    return "\n" * matrix[1].count("\n") + rows


def remove_table_markup(text: str) -> str:
    """Return Markdown, box-drawn and LaTeX tables, data frames and MATLAB matrices as lines of cells."""
    head = text[:_HEAD_LENGTH]
    if re.search(r"1\.0e[-+]\d+ \*", head[:300]):
        text = _COMMON_FACTOR.sub(_apply_common_factor, text)
    elif "&" in head and re.search(r"\d\s*&.*\\\\", head):
        text = re.sub(r"(?m)\\\\.*|^\\(?:begin|end|hline|\w+rule).*|\$", "", text).replace("&", "|")
    elif re.search(r"(?m)^ *[|│┃]|--:? ?[|+] ?:?--", head):
        text = re.sub(r"[│┃┆]", "|", text).replace("**", "").replace("`", "")
        text = re.sub(_RULE, lambda rule: "" if len(rule[0]) > 2 else rule[0], text)
        # A pipe at the start of only a few lines follows an empty first cell, and is no border.
        first_cells = re.findall(r"(?m)^ *+(.*?)\|", text[:_HEAD_LENGTH])
        if 2 * first_cells.count("") > len(first_cells):
            text = re.sub(r"(?m)^ *+\||\| *+$", "", text)
    elif re.search(r"(?m)^ *[-=]{3,}[-= ]*$", head):
        text = re.sub(r"(?m)^ *+[-=]{3,}+[-= ]*+$", "", text)
    if "columns]" in text[-20:]:
        text = re.sub(r"\[\d+ rows x \d+ columns\]\s*$", "\n", text)
    is_data_frame = re.match(r"\s*(?:# A tibble|shape: \()", head)
    return re.sub(_COLUMN_TYPES, "", text, count=1) if is_data_frame else text


def remove_list_markers(text: str) -> str:
    """Return `text` without the bullet or the number that starts each of its points."""
    if not (first := _LIST_MARKER.search(text, 0, 300)):
        return text
    rows = [line for line in _get_head_lines(text) if re.match(r"\W*\d", line)]
    markers = [match[1] for match in map(_LIST_MARKER.match, rows) if match]
    numbered = [first[1].replace("1", str(index + 1)) for index in range(len(rows))]
    return _LIST_MARKER.sub("", text) if len(rows) > 1 and markers == numbered else text
