"""Pairs, lists and assignments, as students and programmers paste them, as rows of cells."""

import re

from leastline.core.errors import Question, quote_text
from leastline.core.limits import check_rows
from leastline.core.tasks import Task, map_with_progress
from leastline.reader.parsers.cells import NUMERIC_KINDS, classify_cell

from .json_tables import parse_json_table
from .lists import Rows, arrange_lists, split_items, split_lists, zip_columns

_HEAD_LENGTH = 4000
_GROUP = re.compile(r"[(\[{]([^()\[\]{}]*+)[)\]}]")
_TWO_ITEMS = re.compile(r"[\d.][\s,;'\"]+[-+−.\dnN]|\d['\"]?, ")
_NAME = re.compile(r"""([^\W\d][\w. ]*?)['"]?(?:\[\])? *(?::|=|<-|:=)[ \w.(]*$""")
_NAMED_LIST = re.compile(r" *([^\W\d][\w ()/.]{0,40}?) *(?:=|(?<!\d):) *([-+−.\d][^=:]*)")
_ASSIGNMENT = re.compile(r"([^\W\d]\w{0,40}+) *+[=:] *+([-+−.\w]++(?:,\d++)?)[,;\s]*+")
_TIGHT_PAIR = r"-?[\d.]++,-?[\d.]++"
_PAIR = re.compile(r"(?<![\d.])[-−]?[\d.]++(?:(?:,\d++)? *+;|,| ) *+[-−]?[\d.]++(?:,\d++)?")


def _has_bracketed_lists(head: str, decimal: str) -> bool:
    """Return whether most digits are in brackets. A table has some too, in notes and negative amounts."""
    groups, outside = list(filter(_TWO_ITEMS.search, _GROUP.findall(head))), _GROUP.sub("", head)
    amount = r"[\d.]+,\d+" if decimal == "comma" else r"\d{1,3}(?:[,. ]\d{3})+(?:[.,]\d+)?"
    is_table = ")\t(" in head or (
        re.search(r"(?m)^ *-?\d", outside) and all(re.fullmatch(amount, group) for group in groups)
    )
    return not is_table and len(re.findall(r"\d", "".join(groups))) >= max(len(re.findall(r"\d", outside)), 1)


def _find_loose_pairs(text: str) -> list[str]:
    """Return the points that lack their brackets, in the `text` between two that have them."""
    return [] if re.search(r"[^\W\d]", text) else _PAIR.findall(text)


def _parse_bracketed_lists(text: str, decimal: str) -> Task[Rows]:
    if "#" in text[:_HEAD_LENGTH] or "//" in text[:_HEAD_LENGTH]:
        text = re.sub(r"(?m)(?:^| )(?:#|//).*", "", text)
    if not _has_bracketed_lists(text[:_HEAD_LENGTH] + ("]" if len(text) > _HEAD_LENGTH else ""), decimal):
        return []
    check_rows(max(map(text.count, "([{")) - 1)
    named: dict[str, str] = {}
    unnamed: list[str] = []
    position = 0
    for group in _GROUP.finditer(text):
        prefix, position = text[position : group.start()], group.end()
        if ";" in group[1] and group[0][0] == "[" and re.match(r"\s*[^\s;,]+[ ,]+[^\s;]", group[1]):
            return [split_items(row) for row in group[1].split(";")]  # a MATLAB matrix
        unnamed += _find_loose_pairs(prefix)
        kinds = list(map(classify_cell, split_items(group[1][:400]))) if len(unnamed) < 20 else ["number"]
        if 2 * sum(kind in NUMERIC_KINDS for kind in kinds) < max(len(kinds), 1):
            continue
        if name := _NAME.search(prefix[-60:]):
            named[name[1].split()[-1]] = group[1]
        else:
            unnamed.append(group[1])
        yield position / len(text)
    # Named groups of two are points, such as A = (1, 2), unless one of two is x.
    has_x = len(named) == 2 and any(name[0] in "xX" for name in named)
    columns = {name: items for name, items in named.items() if has_x or len(split_items(items[:400])) > 2}
    if columns and len(unnamed) < 2:
        return zip_columns(list(columns), split_lists(list(columns.values()), decimal))
    groups = [*named.values(), *unnamed, *_find_loose_pairs(text[position:])]
    if len(groups) <= 2:
        return arrange_lists(split_lists(groups, decimal)) if groups else []
    return [*(yield from map_with_progress(split_items, groups))]


def _parse_named_lists(text: str, decimal: str) -> Rows:
    """Parse `x = 1, 2, 3` above `y = 4, 5, 6`."""
    lines = text.split("\n", 12)
    matches = (
        [_NAMED_LIST.fullmatch(line) for line in lines if re.search(r"\d", line)] if len(lines) <= 12 else []
    )
    lists = {match[1]: match[2] for match in matches if match and len(split_items(match[2])) > 1}
    if not lists or len(lists) < len(matches):
        return []
    return zip_columns(list(lists), split_lists(list(lists.values()), decimal))


def _parse_single_line_pairs(text: str, decimal: str) -> Rows:
    """Parse `1,2 2,4 3,7` on one line, unless it is a list with decimal commas or thousands separators."""
    if decimal == "comma" or not re.fullmatch(rf"\s*+{_TIGHT_PAIR}(?:(?:; *| +){_TIGHT_PAIR})++;?\s*+", text):
        return []
    pairs = re.findall(_TIGHT_PAIR, text)
    if all(re.fullmatch(r"-?\d{1,3},\d{3}(?:\.\d+)?", pair) for pair in pairs):
        return []
    if not decimal and "." not in text and ",-" not in text:
        answers = {"point": f"the point ({pairs[0].replace(',', ', ')})", "comma": pairs[0].replace(",", ".")}
        raise Question(f"The comma of {quote_text(pairs[0])} may separate two values", "decimal", answers)
    return [pair.split(",") for pair in pairs]


def _parse_assignments(text: str) -> Task[Rows]:
    """Parse a line such as `x=1, y=2` for each point."""
    head = text[:_HEAD_LENGTH] if "=" in text[:_HEAD_LENGTH] or ":" in text[:_HEAD_LENGTH] else ""
    lines = [line.strip() for line in head.split("\n") if line.strip()]
    records = [_ASSIGNMENT.findall(line) for line in lines if not _ASSIGNMENT.sub("", line)]
    name_lists = [[name for name, _ in record] for record in records if len(record) > 1]
    if not name_lists or name_lists.count(names := name_lists[0]) <= max(len(lines) / 2, 1):
        return []

    def parse_line(line: str) -> list[str]:
        values = dict(_ASSIGNMENT.findall(line))
        return [values.get(name, "") for name in names] if values else [" ".join(line.split())]

    check_rows(text.count("\n"))
    return [names, *(yield from map_with_progress(parse_line, text.split("\n")[:-1]))]


def parse_literal(text: str, decimal: str) -> Task[Rows]:
    """Return the rows that `text` spells out, or none if it has none of these forms."""
    return (
        (yield from parse_json_table(text))
        or (yield from _parse_bracketed_lists(text, decimal))
        or _parse_named_lists(text, decimal)
        or _parse_single_line_pairs(text, decimal)
        or (yield from _parse_assignments(text))
    )
