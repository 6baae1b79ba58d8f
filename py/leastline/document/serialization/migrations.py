"""Migration of each released version's records to the next version.

This module imports nothing from Leastline, so that the meaning of a released version cannot change.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

type Record = dict[str, Any]
type Records = Iterator[Record]

# Each setting of version 1: its default, and its group and name in version 2.
_V1_SETTINGS: dict[str, tuple[str | bool, str, str]] = {
    "model": ("line", "fit", "model"),
    "by_logs": (False, "fit", "by_logs"),
    "variance_ratio": ("1", "fit", "variance_ratio"),
    "weighting": ("none", "fit", "weights"),
    "x_weighting": ("sigma", "fit", "x_errors"),
    "errors_from": ("stated", "fit", "errors_from"),
    "level": ("0.95", "fit", "level"),
    "time_unit": ("", "fit", "time_unit"),
    "at": ("", "fit", "at"),
    "unknowns": ("", "fit", "unknowns"),
    "sample_weight": ("", "fit", "reading_weight"),
    "limit_alpha": ("0.01", "fit", "alpha"),
    "notation": ("mx+b", "picture", "notation"),
    "digits": ("auto", "picture", "digits"),
    "title": ("", "picture", "title"),
    "x_label": ("", "picture", "x_label"),
    "y_label": ("", "picture", "y_label"),
    "credit": ("", "picture", "credit"),
    "log_x": (False, "picture", "log_x"),
    "log_y": (False, "picture", "log_y"),
    "confidence_band": (False, "picture", "confidence"),
    "prediction_band": (False, "picture", "prediction"),
    "steps_form": ("sums", "lesson", "steps"),
    "locked": (False, "lesson", "locked"),
    "guess_slope": ("", "lesson", "slope"),
    "guess_intercept": ("", "lesson", "intercept"),
    "hide_best": (False, "lesson", "hide"),
    "residuals_of": ("none", "lesson", "residuals"),
    "squares": (False, "lesson", "squares"),
}
_V1_SELECTION = {
    "x": 0,
    "y": 1,
    "x_error": -1,
    "y_error": -1,
    "filter_column": -1,
    "filter_value": "",
    "origin": "0",
}
_V1_COLUMN = {"kind": "number", "unit": "", "decimal": ""}
_V1_SLICE_LENGTH = 600_000


def _migrate_v1_head(old: Record) -> Record:
    head: Record = {"version": 2, "blocks": old["blocks"], "fit": {}, "picture": {}, "lesson": {}}
    defaults = {name: default for name, (default, _, _) in _V1_SETTINGS.items()}
    for name, value in (defaults | old["settings"]).items():
        _, group, key = _V1_SETTINGS[name]
        head[group][key] = value
    fit = head["fit"]
    if fit["weights"] in ("sigma", "column"):
        # In version 1, `weighting` was also the kind of York's errors in y.
        fit["y_errors"] = fit["weights"]
        fit["weights"] = "none" if fit["model"] == "york" else fit["weights"]
    selection = _V1_SELECTION | old["choice"]
    if fit["model"] != "york":
        # Version 2 would draw error columns that version 1 had selected but did not use.
        selection |= {"x_error": -1} | ({} if fit["weights"] in ("sigma", "column") else {"y_error": -1})
    head["columns"] = [_V1_COLUMN | column for column in old["columns"]]
    head["origin"] = selection.pop("origin")
    head["filter"] = {"column": selection.pop("filter_column"), "value": selection.pop("filter_value")}
    head["series"] = [selection]
    if "source" in old:
        source = dict(old["source"])
        sizes = dict(zip(("text", "workbook"), source["sizes"], strict=True))
        slices = sum(-(-size // _V1_SLICE_LENGTH) for size in sizes.values())
        head["source"] = source | {"sizes": sizes, "slices": slices, "edits_unrecorded": True}
        for index, column in enumerate(head["columns"][1:]):
            if column["name"].startswith("±"):  # split off the column before it
                column["uncertainty_of"] = index
    return head


def _migrate_v1_column(exponent: int, integers: list[int], gaps: Record | None = None) -> Record:
    """Give each value the fewest decimal places that hold it, since version 1 stored no trailing zeros."""
    if type(exponent) is not int or not -400 <= exponent <= 0:
        raise ValueError
    digits, decimal_places = [], []
    for value in integers:
        count = -exponent
        while count and type(value) is int and not value % 10:
            value, count = value // 10, count - 1 if value else 0
        digits.append(value)
        decimal_places.append(count)
    return {"digits": digits, "places": decimal_places, "gaps": gaps or {}}


def _migrate_v1_block(old: Record) -> Record:
    block = old | {
        "columns": {index: _migrate_v1_column(*column) for index, column in old.get("columns", {}).items()}
    }
    if lines := old.get("lines"):
        # In version 1, every exclusion was the user's.
        excluded_lines = (
            lines[row] if isinstance(lines, list) else lines + row for row in old.get("excluded", ())
        )
        block["toggled"] = list(filter(None, excluded_lines))
    return block


def _migrate_v1(head: Record, rest: Records) -> Records:
    yield _migrate_v1_head(head)
    yield from map(_migrate_v1_block, islice(rest, head["blocks"]))
    yield from rest


def drop_withdrawn_fields(head: Record) -> Record:
    """Return `head` without the reader's state that early releases of versions 1 and 2 stored.

    The values are in the blocks, so only the way to parse the source text again is rewritten.
    """
    for index, column in enumerate(head["columns"]):
        if (clock := column.pop("clock", -1)) >= 0:
            column["parts"] = [[index, "date"], [clock, "clock"]]
        elif column.get("kind", "number") == "number":
            column.pop("parts", None)  # feet + inches
        if "assumed" in column:
            column["assumed"] = [entry for entry in column["assumed"] if not entry.startswith("mended\t")]
    options = head.get("source", {}).get("options", {})
    if "read_as" in options:
        entries = options["read_as"].split(",")
        options["read_as"] = ",".join(entry for entry in entries if not entry.endswith("=mended"))
    return head


# By version: a function of the head and the remaining records that yields them in the next version.
MIGRATIONS: dict[int, Callable[[Record, Records], Records]] = {1: _migrate_v1}
