"""The metadata tag in exported data, from which reimporting that data restores its fit."""

import re
from fractions import Fraction
from typing import Any

from leastline.core.number_format import format_exact
from leastline.core.tasks import Task
from leastline.reader.own_export import LAST_COLUMNS
from leastline.reader.selection import apply_row_filter, select_columns
from leastline.table.edits import set_excluded, update_column
from leastline.table.table import ColumnSelection, RowFilter

from .document import Document
from .grouping import group_by_column
from .serialization import schema
from .series import keep_single_y

INCLUDED, EXCLUDED = "yes", "no"
SERIES_ROLE = "series"
_ROLES_KEY, _ORIGIN_KEY = "columns", "origin"
# The stored names of the settings that determine the fit.
_FIELD_NAMES = (
    *("model", "weights", "x_errors", "y_errors", "errors_from", "by_logs", "variance_ratio", "time_unit"),
    *("formula", "start", "fix", "bounds"),
)
_FIELDS = {
    name: field for name, field in schema.SETTINGS_SCHEMA["fit_settings"][1].items() if name in _FIELD_NAMES
}
_TAG = re.compile(r"\[Leastline ([^][\n]{1,20000})\]")


def _escape_value(text: str) -> str:
    """Replace each character that would end the tag or split its cell with % and four hex digits."""
    return re.sub(r'[][\s%",;]', lambda match: f"%{ord(match[0]):04x}", text)


def _unescape_value(text: str) -> str:
    return re.sub(r"%([0-9a-c][0-9a-f]{3})", lambda match: chr(int(match[1], 16)), text)


def _get_default_roles(column_count: int, has_time_x: bool) -> list[str]:
    """Return the roles of the leading columns when the tag gives none.

    A date or duration is followed by its numeric value, which has no role. A single error column is y's.
    """
    axes = ["x", "", "y"] if has_time_x and column_count > 2 else ["x", "y"]
    return axes + ["x_error", "y_error"][max(len(axes) + 2 - column_count, 0) :]


def format_settings_tag(document: Document, roles: list[str]) -> str:
    """Return the tag for an export whose columns have `roles`, or an empty string if all is default."""
    table, has_x_formula = document.table, bool(document.fit_settings.x_as)
    options = document.fit_options.replace(time_unit="") if has_x_formula else document.fit_options
    entries = [
        f"{name}={_escape_value(str(value))}"
        for name, value in schema.encode_fields(_FIELDS, options).items()
    ]
    if roles != _get_default_roles(len(roles), table.x_column.is_time and not has_x_formula):
        entries.append(f"{_ROLES_KEY}={'/'.join(role or '-' for role in roles)}")
    # Such an export may omit the row with the earliest date.
    if document.plots_dates and (document.formulas or table.has_named_series):
        entries.append(f"{_ORIGIN_KEY}={format_exact(table.date_origin)}")
    return f"[Leastline {' '.join(entries)}]" if entries else ""


def _parse_tag(text: str) -> dict[str, str]:
    match = _TAG.search(text)
    entries = (entry.partition("=") for entry in (match[1].split() if match else ()))
    return {name: _unescape_value(value) for name, _, value in entries}


def _decode_settings(tag: dict[str, str]) -> dict[str, Any]:
    record = {
        name: value == "True" if isinstance(_FIELDS[name].default, bool) else value
        for name, value in tag.items()
        if name in _FIELDS
    }
    return schema.decode_fields(_FIELDS, record)


def restore_exported_fit(document: Document) -> Task[Document]:
    """Restore the roles, exclusions, series and settings if the table is one of Leastline's exports."""
    table = document.table
    names = tuple(column.name for column in table.columns)
    # The input columns are followed by LAST_COLUMNS, and perhaps by a column of notes.
    if not table.source or LAST_COLUMNS not in (names[-3:], names[-4:-1]) or len(names) < 5:
        return document
    input_count = len(names) - (3 if names[-3:] == LAST_COLUMNS else 4)
    included_column, tag = input_count + 2, _parse_tag(table.source.text)
    default_roles = _get_default_roles(input_count, table.columns[0].is_time)
    roles = (tag[_ROLES_KEY].split("/") if _ROLES_KEY in tag else default_roles)[:input_count]
    columns = {role: index for index, role in enumerate(roles) if role in ("x", "y", "x_error", "y_error")}
    table = yield from select_columns(keep_single_y(table), ColumnSelection().assign_roles(columns))
    excluded = yield from apply_row_filter(table, RowFilter(included_column, EXCLUDED))
    table = yield from set_excluded(table, excluded.iter_rows(0), True)
    table = update_column(table, included_column, groups=())
    if SERIES_ROLE in roles:
        table = yield from group_by_column(table, roles.index(SERIES_ROLE))
    if re.fullmatch(r"-?\d{1,12}(\.\d{1,9})?", origin := tag.get(_ORIGIN_KEY, "")):
        table = table._replace(date_origin=Fraction(origin))
    return document.replace_table(table).replace_settings(**_decode_settings(tag))
