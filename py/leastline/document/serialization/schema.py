"""The stored fields: for each, its name, its default and the attribute that holds it.

A field at its default is omitted, so the names and defaults here are part of the format and never change.
"""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from leastline.core.options import Options

VERSION = 2

type Record = dict[str, Any]


class Field(NamedTuple):
    attribute: str
    default: Any
    is_nullable: bool = False  # whether the attribute is None where the field has its default


type Schema = Mapping[str, Field]


class UnknownFieldError(Exception):
    """The record is well formed, but has a field or a value from a later release."""


# For each settings attribute of `Document`: the group's stored name, and its fields.
SETTINGS_SCHEMA: dict[str, tuple[str, Schema]] = {
    "fit_settings": (
        "fit",
        {
            "model": Field("model", "line"),
            "weights": Field("weighting", "none"),
            "x_errors": Field("x_errors", "sigma"),
            "y_errors": Field("y_errors", "sigma"),
            "errors_from": Field("errors_from", "stated"),
            "by_logs": Field("by_logs", False),
            "formula": Field("formula", ""),
            "start": Field("start", ""),
            "fix": Field("fix", ""),
            "bounds": Field("bounds", ""),
            "variance_ratio": Field("variance_ratio", "1"),
            "level": Field("level", "0.95"),
            "alpha": Field("limit_alpha", "0.01"),
            "reading_weight": Field("sample_weight", ""),
            "time_unit": Field("time_unit", ""),
            "x_as": Field("x_as", ""),
            "y_as": Field("y_as", ""),
            "from": Field("from_", ""),
            "to": Field("to", ""),
            "x_error": Field("x_uncertainty", ""),
            "y_error": Field("y_uncertainty", ""),
            "extremes": Field("extremes", False),
            "end_bars": Field("end_bars", False),
            "derive": Field("derive", ""),
            "typed_as": Field("typed_as", "measured"),
            "at": Field("at", ""),
            "unknowns": Field("unknowns", ""),
        },
    ),
    "figure_settings": (
        "picture",
        {
            "notation": Field("notation", "mx+b"),
            "digits": Field("digits", "auto"),
            "title": Field("title", ""),
            "x_label": Field("x_label", ""),
            "y_label": Field("y_label", ""),
            "x_as_label": Field("x_as_label", ""),
            "y_as_label": Field("y_as_label", ""),
            "credit": Field("credit", ""),
            "log_x": Field("log_x", False),
            "log_y": Field("log_y", False),
            "x_min": Field("x_min", ""),
            "x_max": Field("x_max", ""),
            "y_min": Field("y_min", ""),
            "y_max": Field("y_max", ""),
            "show_origin": Field("include_origin", False),
            "residual_plot": Field("residual_plot", False),
            "readings": Field("readings", "each"),
            "pooled": Field("pooled", False),
            "view": Field("view", ""),
            "result": Field("result_on_figure", False),
            "decimal": Field("export_decimal", "source"),
            "confidence": Field("confidence_band", False),
            "prediction": Field("prediction_band", False),
        },
    ),
    "lesson_settings": (
        "lesson",
        {
            "steps": Field("steps_form", "sums"),
            "sketched": Field("sketched", False),
            "locked": Field("locked", False),
            "slope": Field("guess_slope", ""),
            "intercept": Field("guess_intercept", ""),
            "hide": Field("hide_best", False),
            "residuals": Field("residuals_of", "none"),
            "squares": Field("squares", False),
        },
    ),
}
SELECTION: Schema = {
    "x": Field("x", 0),
    "y": Field("y", 1),
    "x_error": Field("x_error", -1, is_nullable=True),
    "y_error": Field("y_error", -1, is_nullable=True),
    "replicates": Field("replicates", ()),
}
SERIES_STYLE: Schema = {
    "name": Field("name", ""),
    "look": Field("style_index", 0),
    "hidden": Field("hidden", False),
}
ROW_GROUP: Schema = {"code": Field("code", 0), "value": Field("value", "")}
# A series is one flat record of those three. Only browser storage has `hidden` and `value`.
STORED_SERIES: Schema = {**SELECTION, **SERIES_STYLE, **ROW_GROUP}
SERIES: Schema = {name: STORED_SERIES[name] for name in (*SELECTION, "name", "code", "look")}
COLUMN: Schema = {
    "name": Field("name", ""),
    "kind": Field("kind", "number"),
    "unit": Field("unit", ""),
    "decimal": Field("decimal", ""),
    "order": Field("order", ""),
    "spelling": Field("spelling", ""),
    "uncertainty_of": Field("uncertainty_of", -1, is_nullable=True),
    "codes_of": Field("codes_of", -1, is_nullable=True),
    "excludes_in": Field("excludes_in", -1, is_nullable=True),
}

# Only browser storage has the following.
STORED_COLUMN: Schema = {
    **COLUMN,
    "missing": Field("missing", ()),
    "assumed": Field("assumed", ()),
    "filled_down": Field("is_filled_down", False),
    "is_weight": Field("is_weight", False),
    "parts": Field("parts", ()),
    "groups": Field("groups", ()),
}
FILTER: Schema = {"column": Field("column", -1, is_nullable=True), "value": Field("value", "")}
DIALECT: Schema = {
    "separator": Field("separator", ""),
    "comments": Field("comments", ""),
    "width": Field("width", 1),
    "filled": Field("filled", 1),
    "edges": Field("edges", ()),
    "has_labels": Field("has_labels", False),
    "uncertainty_cells": Field("uncertainty_cells", ()),
}
READ_OPTIONS: Schema = {
    "sheet": Field("sheet", ""),
    "hidden_rows": Field("hidden_rows", ""),
    "encoding": Field("encoding", ""),
    "language": Field("language", ""),
    "separator": Field("separator", ""),
    "decimal": Field("decimal", ""),
    "header": Field("header", -1),
    "dates": Field("dates", ""),
    "sums": Field("sums", ""),
    "tables": Field("tables", ""),
    "read_as": Field("read_as", ""),
    "orientation": Field("orientation", ""),
    "keep_lines": Field("keep_lines", ""),
    "skip_lines": Field("skip_lines", ""),
}
SOURCE: Schema = {
    "width": Field("width", 0),
    "header_line": Field("header_line", 0),
    "skipped": Field("skipped", ()),
    "sheets": Field("sheets", ()),
    "assumptions": Field("assumptions", ()),
    "line_shift": Field("line_shift", 0),
    "has_lines": Field("has_lines", True),
    "edits_unrecorded": Field("edits_unrecorded", False),
}
# A source's long texts and bytes, which follow its blocks in slices.
SOURCE_BULK: Schema = {
    "text": Field("text", ""),
    "original": Field("original", ""),
    "workbook": Field("workbook", b""),
    "encoded": Field("encoded", b""),
}


def require_valid(condition: object) -> None:
    if not condition:
        raise ValueError


def require_known_fields(record: Record, names: Iterable[str]) -> None:
    if record.keys() - set(names):
        raise UnknownFieldError


def drop_empty_fields(record: Record) -> Record:
    return {name: value for name, value in record.items() if value}


def encode_fields(schema: Schema, instance: object) -> Record:
    """Return the record of the attributes of `instance` that are not at their defaults."""
    record = {}
    for name, field in schema.items():
        value = getattr(instance, field.attribute)
        value = (
            instance.declared[field.attribute].serialize(value) if isinstance(instance, Options) else value
        )
        if value not in (None, field.default):
            record[name] = value
    return record


def _freeze_value(value: Any) -> Any:
    """Return `value` with its lists converted to tuples. Raise if it has a string with a lone surrogate."""
    if isinstance(value, str):
        value.encode()
    return tuple(map(_freeze_value, value)) if isinstance(value, list) else value


def decode_fields(schema: Schema, record: Record) -> dict[str, Any]:
    """Return the value of every attribute in `schema`. Raise if a field has another type than its default."""
    require_known_fields(record, schema)
    attributes = {}
    for name, field in schema.items():
        value = _freeze_value(record.get(name, field.default))
        require_valid(
            type(value) is type(field.default) and (not field.is_nullable or value >= field.default)
        )
        attributes[field.attribute] = None if field.is_nullable and value == field.default else value
    return attributes
