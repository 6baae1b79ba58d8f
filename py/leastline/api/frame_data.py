"""`Data` for a frame. It is rebuilt for each fit, since the dropped points depend on the columns in use."""

from collections.abc import Mapping
from fractions import Fraction
from numbers import Integral
from typing import Any

from leastline.core.errors import LeastlineError, format_count
from leastline.document.document import Document
from leastline.document.grouping import assign_groups
from leastline.document.loader import create_locked_document
from leastline.document.replicate_detection import partition_into_series
from leastline.document.series import define_column_series
from leastline.table.column_names import find_column_family
from leastline.table.table import Table

from .arguments import (
    ERROR_ARGUMENTS,
    SERIES_ARGUMENTS,
    apply_axis_limits,
    apply_settings,
    format_uniform_uncertainty,
    override_options,
    parse_weight_formula,
    pop_series_options,
    split_column_keys,
    split_options,
)
from .containers import get_named_columns, is_frame, is_library_instance, is_scalar
from .data import Data
from .exact_values import split_into_blocks
from .frame_roles import assign_frame_roles, attach_error_bars
from .frames import Frame
from .input_column import InputColumn, format_column_name
from .missing_values import load_frame_cells
from .progress import run_task
from .result import Result

_MULTI_COLUMN_OPTIONS = ("series", "replicates")


def _convert_y_columns(y_input: Any, allows_keys: bool, row_count: int) -> Any:
    """Return `series` or `replicates` with each sequence as an `InputColumn`, and keys unchanged."""
    if is_library_instance(y_input, "numpy", "ndarray") and y_input.ndim == 2 and len(y_input) == row_count:
        if y_input.shape[1] == row_count:
            raise LeastlineError(
                "The array is square, so either its rows or its columns could be the sequences of y: "
                "pass list(array) for its rows, or list(array.T) for its columns."
            )
        y_input = y_input.T
    if isinstance(y_input, Mapping) or is_frame(y_input):
        return [InputColumn(values, format_column_name(key)) for key, values in get_named_columns(y_input)]
    if is_scalar(y_input):
        return y_input if allows_keys else [InputColumn(y_input, "Each series")]
    return [
        entry if allows_keys and is_scalar(entry) else InputColumn.from_values(entry, f"y {number}")
        for number, entry in enumerate(y_input, 1)
    ]


def _wrap_sequence_options(options: Mapping[str, Any], frame: Frame) -> dict[str, Any]:
    """Return the `options` that are set, with each sequence as an `InputColumn`.

    An integer `sx` or `sy` is an uncertainty, unless integers identify other columns of this fit.
    """
    wrapped = {name: value for name, value in options.items() if value is not None}
    has_integer_keys = frame.has_integer_names or any(
        isinstance(options.get(axis), Integral) for axis in "xy"
    )
    for name, value in wrapped.items():
        is_uncertainty = not frame.columns or (isinstance(value, Integral) and not has_integer_keys)
        if name in _MULTI_COLUMN_OPTIONS:
            row_count = len(frame.columns[0] if frame.columns else options["x"])
            wrapped[name] = _convert_y_columns(value, bool(frame.columns), row_count)
        elif isinstance(value, InputColumn) or (name == "weights" and parse_weight_formula(value)):
            continue
        elif name in ("sx", "sy") and is_scalar(value) and is_uncertainty:
            wrapped[name] = format_uniform_uncertainty(value, name)
        elif name in ERROR_ARGUMENTS | SERIES_ARGUMENTS and not (is_scalar(value) and frame.columns):
            wrapped[name] = InputColumn.from_values(value, name)
    return wrapped


def _list_y_keys(series_options: Mapping[str, Any], frame: Frame) -> list[Any]:
    """Return the column keys in the option `series` or `replicates`, or [] if neither is set."""
    keys = series_options.get("series", series_options.get("replicates"))
    if keys is None:
        return []
    if y_keys := split_column_keys(keys, {column.name for column in frame.columns}):
        return y_keys
    raise LeastlineError("series and replicates need at least one y column.")


def _group_rows(table: Table, group_column: InputColumn) -> Table:
    label_blocks = split_into_blocks(group_column.labels)
    if None in group_column.labels:
        # Unlabelled rows are dropped or rejected later, so they can join any series that has other rows.
        visible_labels = (
            labels[i]
            for block, labels in zip(table.blocks, label_blocks, strict=True)
            for i in block.visible_rows
        )
        fallback = next(filter(None, visible_labels), "")
        label_blocks = [[fallback if label is None else label for label in labels] for labels in label_blocks]
    name = "Group" if group_column.name == "group" else group_column.name
    return run_task(assign_groups(table, name, None, label_blocks))


class FrameData(Data):
    def __init__(self, frame: Frame, **options: Any) -> None:
        """Build the document for `frame` from `x`, `y`, `where`, `missing` and the options of `fit`."""
        self._input_frame, self._options = frame, _wrap_sequence_options(options, frame)
        options = dict(self._options)
        axis_keys = {axis: options.pop(axis) for axis in "xy" if axis in options}
        where, missing = options.pop("where", None), options.pop("missing", "raise")
        series_options = pop_series_options(options)
        error_keys, settings = split_options(options)
        y_keys, group_key = _list_y_keys(series_options, frame), series_options.get("group")
        self._frame = frame = frame.add_columns(
            [*axis_keys.values(), *y_keys, *error_keys.values(), group_key]
        )

        y_columns = list(map(frame.find_column_index, y_keys))
        group_column = None if group_key is None else frame.find_column_index(group_key)
        roles = {role: frame.find_column_index(key) for role, key in (axis_keys | error_keys).items()}
        roles |= {"y": y_columns[0]} if y_columns else {}
        table = assign_frame_roles(frame, frame.build_table(where), roles, y_columns, group_column)
        x, y = table.selection.axes
        self._candidate_y_names = [
            table.columns[i].name
            for i in (() if "y" in roles else find_column_family(table, y))
            if i not in (x, group_column, *roles.values())
        ]

        is_series = "series" in series_options
        if self._input_frame.columns:
            explicit_columns = [x] if "x_errors" in settings else []
            if "y_errors" in settings or "replicates" in series_options:
                explicit_columns += [y, *y_columns]
            has_sy_key = isinstance(options.get("sy"), str | Integral)
            table = attach_error_bars(
                frame, table, explicit_columns, y_columns if is_series and has_sy_key else ()
            )
        if y_columns:
            series_columns = [[x, column] for column in y_columns] if is_series else [[x, *y_columns]]
            if is_series and not any(isinstance(key, InputColumn) for key in y_keys):
                series_columns = partition_into_series(table, y_columns)
            table = run_task(define_column_series(table, series_columns))
        if group_column is not None:
            table = _group_rows(table, frame.columns[group_column])

        document = apply_settings(create_locked_document(table), settings)
        document, self._dropped_cells = load_frame_cells(document, frame, group_column, missing)
        super().__init__(apply_axis_limits(document, settings), axis_keys)

    def _require_unambiguous_y(self) -> None:
        """Raise if y is one of several similar columns. `read` does not, as `fit` can select them."""
        if len(names := self._candidate_y_names) > 1:
            raise LeastlineError(
                f"Several columns could be y: pass replicates={names} to pool them, "
                f"series= with the same list to fit each, or y={names[0]!r} to fit one."
            )

    @property
    def ys(self) -> list[Fraction]:
        self._require_unambiguous_y()
        return super().ys

    @property
    def dropped(self) -> int:
        return len(self._dropped_cells)

    @property
    def summary(self) -> str:
        summary, point_count = super().summary, format_count(self.dropped, "point")
        return f"{summary}; {point_count} with a missing value dropped" if self.dropped else summary

    @property
    def skipped(self) -> list[dict[str, Any]]:
        return [
            {"line": 0, "index": row, "reason": f"{self._frame.columns[column].name}[{row}] is missing"}
            for row, column, _ in self._dropped_cells
        ]

    def _apply_options(self, options: Mapping[str, Any]) -> FrameData:
        is_unchanged = all(value is None for value in options.values())
        return (
            self if is_unchanged else FrameData(self._input_frame, **override_options(self._options, options))
        )

    def build_document(self, **options: Any) -> Document:
        return self._apply_options(options).document

    def fit(self, **options: Any) -> Result:
        data = self._apply_options(options)
        data._require_unambiguous_y()
        return data._compute_result({})
