"""The public `read` function."""

import errno
import os
import re
from typing import IO, Any

from leastline.core.errors import LeastlineError
from leastline.core.limits import MAX_BYTES, check_bytes
from leastline.document.column_roles import move_axes_off_column
from leastline.document.grouping import regroup_rows
from leastline.document.loader import create_document, load_bytes, load_text
from leastline.reader.selection import filter_rows, find_column
from leastline.table.source import ReadOptions

from .arguments import check_choice, pop_series_options
from .data import Data, apply_series_options, check_file_missing_policy
from .frame_data import FrameData
from .frames import Frame, is_tabular
from .progress import run_task

EMPTY_X_POLICIES = ("repeat", "skip")


def _read_contents(source: str | bytes | os.PathLike[str] | IO[Any]) -> str | bytes:
    """Return the contents of a path or an open file. Other text or bytes are returned unchanged."""
    if isinstance(source, os.PathLike) or (
        isinstance(source, str) and "\n" not in source and os.path.isfile(source)
    ):
        check_bytes(os.path.getsize(source), "The file")
        with open(source, "rb") as file:
            return file.read(MAX_BYTES + 1)
    if isinstance(source, str) and re.fullmatch(r"(?i).{1,4000}\.(?:csv|tsv|txt|dat|xlsx?|ods)", source):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), source)
    if isinstance(source, str | bytes):
        return source
    if not hasattr(source, "read"):
        raise LeastlineError(
            "read takes text, bytes, a path, an open file, a data frame or a dictionary of columns, "
            f"and this is of the type {type(source).__name__}. For sequences, use fit(xs, ys)."
        )
    contents: str | bytes = source.read(MAX_BYTES + 1)
    return contents


def read(
    source: Any,
    x: str | int | None = None,
    y: str | int | None = None,
    *,
    where: tuple[str | int, Any] | None = None,
    missing: str | None = None,
    empty_x: str | None = None,
    **options: Any,
) -> Data:
    """Read a table from text, bytes, a path, an open file, a data frame or a dictionary of columns.

    `x` and `y` are column names, or positions from 1. docs/python.md lists the options.
    """
    series_options = pop_series_options(options)
    if where is not None and (not isinstance(where, tuple | list) or len(where) != 2):
        raise LeastlineError('where takes a column and a value, as in where=("dataset", "II").')
    if is_tabular(source):
        for name in (name for name, value in (options | {"empty_x": empty_x}).items() if value is not None):
            raise TypeError(f"There is no option {name!r} for reading a data frame.")
        return FrameData(Frame.from_source(source), x=x, y=y, where=where, missing=missing, **series_options)
    check_file_missing_policy(missing)
    contents = _read_contents(source)
    check_choice("empty_x", empty_x, EMPTY_X_POLICIES)
    read_options = ReadOptions(**{name: value for name, value in options.items() if value is not None})
    axis_keys = {role: key for role, key in (("x", x), ("y", y)) if key is not None}
    document = run_task(
        load_text(contents, read_options, axis_keys)
        if isinstance(contents, str)
        else load_bytes(contents, read_options, axis_keys)
    )
    if document.table.source:
        should_fill_x = None if empty_x is None else empty_x == "repeat"
        has_series = bool(series_options.keys() - {"group"})
        document = run_task(
            create_document(document.table, axis_keys, should_fill_x, has_explicit_series=has_series)
        )
    if where:
        column = find_column(document.table, where[0])
        if column not in (document.role_columns[axis] for axis in axis_keys):
            document = run_task(move_axes_off_column(document, column))
        table = run_task(filter_rows(document.table, where[0], str(where[1])))
        document = document.replace_table(run_task(regroup_rows(table)))
    data = apply_series_options(document, axis_keys, series_options)
    data.warn_of_changes()
    return data
