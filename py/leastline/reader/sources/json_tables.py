"""JSON and JSON Lines as rows of cells."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from leastline.core.limits import check_columns, check_rows
from leastline.core.safe_json import parse_json
from leastline.core.tasks import Task, map_with_progress
from leastline.reader.decode.typed_cells import TYPED_POINT

from .lists import Rows, arrange_lists, zip_columns


def _format_cell(value: Any) -> str:
    if value is None:
        return ""
    return "…" if isinstance(value, list | dict) else " ".join(str(value).split())


def _format_rows(rows: Sequence[Iterable[Any]]) -> Task[Rows]:
    return map_with_progress(lambda row: list(map(_format_cell, row)), rows)


def _convert_object(value: dict[str, Any]) -> Task[Rows]:
    lists = {name: item for name, item in value.items() if isinstance(item, list) and item}
    if tables := [item for item in lists.values() if isinstance(item[0], list | dict)]:
        names = [value["columns"]] if isinstance(value.get("columns"), list) else []
        return (yield from _format_rows(names)) + (yield from _convert_value(max(tables, key=len)))
    objects = {name: item for name, item in value.items() if isinstance(item, dict) and item}
    if not (columns := lists or {name: [*item.values()] for name, item in objects.items()}):
        return (yield from _format_rows(list(value.items())))
    return zip_columns(list(map(_format_cell, columns)), (yield from _format_rows(list(columns.values()))))


def _convert_value(value: Any) -> Task[Rows]:
    if isinstance(value, dict):
        return (yield from _convert_object(value))
    if all(isinstance(item, dict) for item in value):
        names = list(dict.fromkeys(name for item in value for name in item))
        check_columns(len(names))
        return (yield from _format_rows([names, *(map(item.get, names) for item in value)]))
    return arrange_lists(
        (yield from _format_rows(value if all(isinstance(item, list) for item in value) else [value]))
    )


def parse_json_table(text: str) -> Task[Rows]:
    """Return the rows that `text` holds, or none if it is not JSON."""
    if not re.match(r"\s*+[\[{]", text):
        return []
    check_rows(max(map(text.count, "[{")) - 2)
    is_json_lines = re.match(r"\{.*\}\n\{", text)
    try:
        # Numbers stay text, which keeps the digits that were written.
        value = parse_json(
            "[" + text.replace("}\n{", "},{") + "]" if is_json_lines else text,
            parse_float=lambda number: number.replace(".", TYPED_POINT),
            parse_int=str,
            parse_constant=str,
        )
    except ValueError:
        return []
    return (yield from _convert_value(value)) if value else []
