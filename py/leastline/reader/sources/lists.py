"""Lists of values, as people type them and programs print them."""

import re
from collections.abc import Sequence

from leastline.core.errors import LeastlineError, quote_text

type Rows = list[Sequence[str]]


def zip_columns(names: Sequence[str], columns: Sequence[Sequence[str]]) -> Rows:
    """Return the rows of `columns`. Unequal lengths are refused: nothing shows which value is missing."""
    for index, column in enumerate(columns):
        if len(column) != len(columns[0]):
            first, other = (quote_text(names[i]) if names[i] else f"list {i + 1}" for i in (0, index))
            raise LeastlineError(
                f"The lists differ in length: {first} has {len(columns[0])} values "
                f"and {other} has {len(column)}."
            )
    return [*([names] if any(names) else []), *zip(*columns, strict=True)]


def arrange_lists(lists: Rows) -> Rows:
    """Return unnamed `lists` as rows: each is a point, unless there are only one or two long ones."""
    return zip_columns([""] * len(lists), lists) if len(lists) <= 2 < max(map(len, lists)) else lists


def split_items(text: str, has_inner_commas: bool = True) -> list[str]:
    """Return the items of a list. With `has_inner_commas`, a comma without a space may be in a number."""
    text = " ".join(text.split()).rstrip(",;")
    if ";" in text:
        items = text.split(";")
    elif (
        has_inner_commas
        and re.search(r"\d,? -?\d", text[:200])
        and not re.search(r"\.|,\d\d?,\d|[a-z]", text)
    ):
        items = re.split(r",? ", text)
    else:
        items = text.split(",") if "," in text else text.split()
    return [item.strip(" '\"") for item in items]


def split_lists(texts: Sequence[str], decimal: str) -> Rows:
    """Return the items of each list. `10,20, 30` lacks a space, whereas `1,5, 2,5` has decimal commas."""
    joined: Rows = [split_items(text) for text in texts]
    split: Rows = [split_items(text, ", " not in text) for text in texts]
    is_joined_valid, is_split_valid = (len(set(map(len, lists))) == 1 for lists in (joined, split))
    if not (is_joined_valid and is_split_valid) or joined == split:
        return joined if is_joined_valid else split
    if decimal == "comma" or all(len({"," in item for item in items}) == 1 for items in joined):
        return joined
    return split
