"""`Data`, the table that `read` returns."""

import os
import shlex
import warnings
from collections.abc import Collection, Iterator, Mapping
from fractions import Fraction
from typing import Any

from leastline.core.errors import AssumptionWarning, LeastlineError, quote_text
from leastline.document.analysis import analyse_document, collect_points
from leastline.document.column_roles import set_grouping_column, set_selection, set_y_columns
from leastline.document.document import Document
from leastline.document.replicate_detection import list_layout_assumptions, partition_into_series
from leastline.reader.report import (
    count_skipped,
    describe_import,
    get_assumptions,
    iter_skipped_lines,
    require_points,
)
from leastline.reader.selection import find_column
from leastline.table.source import Assumption

from .arguments import (
    ERROR_ARGUMENTS,
    apply_axis_limits,
    apply_settings,
    format_flag,
    override_options,
    pop_series_options,
    split_column_keys,
    split_options,
)
from .containers import is_scalar
from .progress import run_task
from .result import DataContext, Result

_MAX_SKIPPED_LINES_SHOWN = 10
_PACKAGE_DIRECTORY = os.path.dirname(os.path.dirname(__file__))


def check_file_missing_policy(missing: str | None) -> None:
    if missing not in (None, "drop"):
        raise LeastlineError("For a text or a file, missing can only be 'drop': see skipped for the rows.")


class Data:
    """A table that has been read. It unpacks as `xs, ys`."""

    def __init__(self, document: Document, explicit_axes: Collection[str] = ()) -> None:
        self.document, self._explicit_axes = document, explicit_axes
        self._series_analyses = run_task(collect_points(document)).series_analyses
        self.n = sum(series.points.n for series in self._series_analyses)
        self.columns = [column.name for column in document.table.columns]
        self.x_label, self.y_label = document.x_label, document.y_label

    def __repr__(self) -> str:
        return f"<leastline.Data {self.summary}>"

    def __iter__(self) -> Iterator[list[Fraction]]:
        return iter((self.xs, self.ys))

    @property
    def xs(self) -> list[Fraction]:
        return [x for series in self._series_analyses for _, x, _ in series.points]

    @property
    def ys(self) -> list[Fraction]:
        return [y for series in self._series_analyses for _, _, y in series.points]

    @property
    def summary(self) -> str:
        return describe_import(self.document.table, self.n)

    def _list_skipped_lines(self, are_rows: bool) -> list[dict[str, Any]]:
        lines = iter_skipped_lines(self.document.table)
        return [{"line": line, "reason": reason} for line, reason, is_row in lines if is_row == are_rows]

    @property
    def skipped(self) -> list[dict[str, Any]]:
        """The rows that have no point, each with its line number and the reason."""
        return self._list_skipped_lines(are_rows=True)

    @property
    def passed_over(self) -> list[dict[str, Any]]:
        """Titles, comments and other lines that are not rows."""
        return self._list_skipped_lines(are_rows=False)

    def _list_assumptions(self) -> list[Assumption]:
        table = self.document.table
        layout_assumptions = (
            assumption
            for assumption in list_layout_assumptions(table)
            if assumption.option in ("empty_x", "group") or "y" not in self._explicit_axes
        )
        return [*get_assumptions(table), *layout_assumptions]

    @property
    def assumptions(self) -> list[dict[str, Any]]:
        """The reader's assumptions. To reverse one, read again with its `option` set to its `answer`."""
        return [
            {"text": text, "alternative": alternative, "option": option, "answer": answer}
            for text, alternative, option, answer, _ in self._list_assumptions()
        ]

    def warn_of_changes(self) -> None:
        """Issue an `AssumptionWarning` for each assumption that drops a row or changes a value."""
        for text, alternative, option, answer, changes_data in self._list_assumptions():
            if changes_data:
                message = f"Assumed: {text} ({alternative}: {option}={answer!r})"
                warnings.warn(message, AssumptionWarning, skip_file_prefixes=(_PACKAGE_DIRECTORY,))

    @property
    def dropped(self) -> int:
        return count_skipped(self.document.table)

    def __str__(self) -> str:
        """Return the summary, the skipped rows and the assumptions."""
        lines, skipped = [self.summary], self.skipped
        for row in skipped[:_MAX_SKIPPED_LINES_SHOWN]:
            lines.append(f"  line {row['line']}: {row['reason']}" if row["line"] else f"  {row['reason']}")
        if len(skipped) > _MAX_SKIPPED_LINES_SHOWN:
            lines.append(f"  and {len(skipped) - _MAX_SKIPPED_LINES_SHOWN:,} more")
        for assumption in self.assumptions:
            override = f"{format_flag(assumption['option'])} {shlex.quote(str(assumption['answer']))}"
            lines.append(f"Assumed: {assumption['text']} ({assumption['alternative']}: {override})")
        return "\n".join(lines)

    def _compute_result(self, options: Mapping[str, Any]) -> Result:
        def build_document(**overrides: Any) -> Document:
            return self.build_document(**override_options(options, overrides))

        context = DataContext(self.__str__, build_document, self.dropped)
        analysis = run_task(analyse_document(self.build_document(**options)))
        if not analysis.plotted_point_count:
            require_points(analysis.document.table)
        return Result(analysis, context)

    def fit(self, **options: Any) -> Result:
        """Return the fit. Takes the options of `leastline.fit`, with column keys in place of sequences."""
        if series_options := pop_series_options(options):
            return apply_series_options(self.document, self._explicit_axes, series_options).fit(**options)
        return self._compute_result(options)

    def build_document(self, **options: Any) -> Document:
        """Return the document with the options of `fit` applied."""
        check_file_missing_policy(options.pop("missing", None))
        if series_options := pop_series_options(options):
            return apply_series_options(self.document, self._explicit_axes, series_options).build_document(
                **options
            )
        for name in ERROR_ARGUMENTS:
            if not is_scalar(options.get(name)):
                raise LeastlineError(
                    f"For a text or a file, {name} must be a column name or position, not a sequence."
                )
        error_keys, settings = split_options(options)
        error_columns = {role: find_column(self.document.table, key) for role, key in error_keys.items()}
        document = self.document
        for axis in {"x", "y"} - set(self._explicit_axes):
            if (index := document.role_columns[axis]) in error_columns.values():
                name = quote_text(document.table.columns[index].name)
                raise LeastlineError(
                    f"{name} would be both {axis} and its own errors: say which column is {axis}."
                )
        if error_columns:
            document = run_task(set_selection(document, document.table.selection.assign_roles(error_columns)))
        return apply_axis_limits(apply_settings(document, settings), settings)


def apply_series_options(
    document: Document, explicit_axes: Collection[str], series_options: Mapping[str, Any]
) -> Data:
    """Return the data of `document`, split by the options `series`, `replicates` and `group`."""
    for name in series_options.keys() & {"series", "replicates"}:
        table = document.table
        keys = split_column_keys(series_options[name], [column.name for column in table.columns])
        y_columns = [find_column(table, key) for key in keys]
        if table.selection.x in y_columns and "x" not in explicit_axes:
            raise LeastlineError(
                f"{quote_text(table.x_column.name)} would be both x and y: say which column is x."
            )
        series_columns = (
            partition_into_series(table, y_columns) if name == "series" else [[table.selection.x, *y_columns]]
        )
        document, explicit_axes = run_task(set_y_columns(document, series_columns)), {*explicit_axes, "y"}
    if "group" in series_options:
        column = find_column(document.table, series_options["group"])
        for axis in explicit_axes:
            if column == document.role_columns[axis]:
                name = quote_text(document.table.columns[column].name)
                raise LeastlineError(f"{name} would be both {axis} and the groups.")
        document = run_task(set_grouping_column(document, column))
    return Data(document, explicit_axes)
