"""Inference of a table's layout from its columns: side-by-side runs, replicates, and an x to forward-fill."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from string import ascii_lowercase

from leastline.core.errors import LeastlineError, quote_text
from leastline.core.tasks import Task
from leastline.reader.selection import load_columns
from leastline.table.column_names import find_column_family, find_series_x, is_nameless
from leastline.table.source import Assumption
from leastline.table.table import Table

from .empty_x import count_empty_x_runs, forward_fill_x, has_regular_x_gaps, select_sparse_x
from .grouping_candidates import find_repeating_columns
from .series import copy_series, define_column_series

# Columns are replicates if their median range in a row is at most this fraction of the range of row means.
_MAX_RELATIVE_SPREAD = 0.15
_MAX_RUN_WIDTH = 20  # columns
_ROMAN_NUMERALS = ["i", "ii", "iii", "iv"]


def find_runs(table: Table, x: int, y: int) -> list[list[int]]:
    """Return the `[x, y]` columns of each run that repeats `x` and `y`, as a data logger writes them."""
    xs, ys = find_column_family(table, x), find_column_family(table, y)
    if len(xs) < 2 or y in xs or [name.tag for name in xs.values()] != [name.tag for name in ys.values()]:
        return []
    pairs = [[*pair] for pair in zip(xs, ys, strict=True)]
    has_one_offset = len({run_y - run_x for run_x, run_y in pairs}) == 1
    return pairs if has_one_offset and [x, y] in pairs else []


def _find_default_runs(table: Table) -> list[list[int]]:
    """Return the runs of the default x and y or, if there are none, those of the first two quantities."""
    if len(find_column_family(table, table.selection.x)) < 2:
        return []
    families = (
        (i, list(find_column_family(table, i))) for i in range(min(len(table.columns), _MAX_RUN_WIDTH))
    )
    first_run = [index for index, family in families if len(family) > 1 and family[0] == index]
    return find_runs(table, *table.selection.axes) or (
        find_runs(table, *first_run[:2]) if len(first_run) > 1 else []
    )


def _are_sequential(tags: list[str]) -> bool:
    """Return whether `tags` count up. Two numbers may be skipped, and the first column may have none."""
    count = len(tags)
    if all(map(str.isdigit, tags)):
        numbers = list(map(int, tags))
        return numbers == sorted(set(numbers)) and numbers[0] == 1 and numbers[-1] <= count + 2
    return tags in (
        [*ascii_lowercase[:count]],
        _ROMAN_NUMERALS[:count],
        [""] * count,
        ["", *map(str, range(1, count))],
    )


def find_replicates(table: Table, y: int) -> list[int]:
    """Return `y` and its replicates by name: a numbered, lettered or identical family, or unnamed columns."""
    family = find_column_family(table, y)
    if len(family) > 1:
        tags = [name.tag.lower().rpartition(" ")[2] for name in family.values()]
        has_one_unit = len({name.unit for name in family.values()} - {""}) < 2
        has_errors = any(table.find_error_column(index) is not None for index in family)
        is_replicated = _are_sequential(tags) and has_one_unit and not has_errors
        return list(family) if is_replicated and table.selection.x not in family else [y]
    lettered = [index for index, column in enumerate(table.columns) if re.fullmatch("[A-Z]", column.name)]
    letters = [table.columns[index].name.lower() for index in lettered]
    if y in lettered and table.selection.x not in lettered and _are_sequential(letters):
        return lettered
    replicates = [y]
    for index, column in enumerate(table.columns[y + 1 :], y + 1) if family else ():
        if not (is_nameless(column) and column.kind == "number"):
            break
        replicates.append(index)
    return replicates


def partition_into_series(table: Table, ys: Sequence[int]) -> list[list[int]]:
    """Return `[x, y, *replicates]` for each column of `ys`, or for each complete set of replicates."""
    xs = {y: find_series_x(table, y) for y in ys}
    replicate_sets = list(dict.fromkeys(tuple(find_replicates(table, y)) for y in ys))
    are_complete = sorted(y for replicates in replicate_sets for y in replicates) == sorted(ys)
    if len(replicate_sets) > 1 and len(set(xs.values())) == 1 and are_complete:
        return [[xs[replicates[0]], *replicates] for replicates in replicate_sets]
    return [[xs[y], y] for y in ys]


def _have_small_spread(table: Table, ys: Sequence[int]) -> bool:
    """Return whether the columns `ys` agree closely enough, in the first block, to be replicates."""
    block = table.blocks[0]
    columns = [block.get_column(y) for y in ys]
    rows = [
        [values.floats[i] for values in columns if i not in values.missing_cells] for i in block.visible_rows
    ]
    rows = [row for row in rows if len(row) > 1]
    means = [sum(row) / len(row) for row in rows]
    spreads = sorted(max(row) - min(row) for row in rows)
    return bool(rows) and spreads[len(rows) // 2] <= _MAX_RELATIVE_SPREAD * (max(means) - min(means))


def infer_series_layout(
    table: Table, explicit_axes: Collection[str] = (), should_fill_x: bool | None = None
) -> Task[Table]:
    """Apply the runs, replicates and forward fill that a newly read `table` suggests.

    The columns of `explicit_axes` are kept, and `should_fill_x` overrides the detection of a regular gap.
    """
    if not (table.source and table.blocks) or table.has_named_series or table.selection.replicates:
        return table
    has_spare_columns = table.source.width > 2
    if has_spare_columns and not explicit_axes and should_fill_x is not False:
        table = yield from select_sparse_x(table)
    if has_spare_columns and "y" not in explicit_axes:
        runs, ys = (
            [] if explicit_axes else _find_default_runs(table),
            find_replicates(table, table.selection.y),
        )
        with suppress(LeastlineError):  # the table then stays one series, which an assumption reports
            if runs:
                table = yield from define_column_series(table, runs)
            elif len(ys) > 1 and len({find_series_x(table, y) for y in ys}) == 1:
                table = yield from load_columns(table, ys)
                if _have_small_spread(table, ys):
                    table = yield from define_column_series(table, [[table.selection.x, *ys]])
    if should_fill_x is None:
        should_fill_x = not table.has_named_series and has_regular_x_gaps(table)
    return (yield from forward_fill_x(table)) if should_fill_x else table


def copy_series_layout(old: Table, new: Table, column_map: Mapping[int, int]) -> Task[Table]:
    """Apply the series, replicates and forward fill of `old` to the newly read table `new`."""
    new = yield from copy_series(old, new, column_map)
    is_same_text = old.source and new.source and old.source.original_text == new.source.original_text
    for old_index, new_index in column_map.items():
        if old.columns[old_index].is_filled_down and (is_same_text or has_regular_x_gaps(new)):
            new = yield from forward_fill_x(new, new_index)
    return new


def _format_column_names(table: Table, columns: Sequence[int]) -> str:
    names = [table.columns[index].name for index in columns]
    return ", ".join(names) if len(names) <= 4 else f"{names[0]} to {names[-1]}"


def _list_group_assumptions(table: Table) -> list[Assumption]:
    """Return an offer to split the rows by the first column of repeated labels, if there is one."""
    labels = tuple(i for i, column in enumerate(table.columns) if column.kind == "text" and column.groups)
    for index in find_repeating_columns(table, labels):
        text = f"the groups in {quote_text(table.columns[index].name)} are fitted as one"
        return [Assumption(text, "Fit each", "group", index + 1)]
    return []


def list_layout_assumptions(table: Table) -> list[Assumption]:
    """Return the reversible assumptions of `table` about runs, replicates, groups and empty x cells."""
    if not table.source:
        return []
    selection, assumptions = table.selection, []
    if table.source.width > 2:
        single_y = Assumption("", f"Only {table.y_column.name}", "y", selection.y + 1)
        replicates, runs = find_replicates(table, selection.y), find_runs(table, *selection.axes)
        if selection.replicates and not table.has_series_in_columns:
            assumptions.append(
                single_y._replace(text=f"{_format_column_names(table, selection.ys)} are repeats of one y")
            )
        elif runs and table.has_series_in_columns:
            assumptions.append(single_y._replace(text=f"the {len(runs)} runs side by side are series"))
        elif len(replicates) > 1 and not table.has_named_series:
            positions = ",".join(str(index + 1) for index in replicates)
            names = _format_column_names(table, replicates)
            text = f"of {names}, only {quote_text(table.y_column.name)} is fitted"
            assumptions.append(Assumption(text, "Fit each", "series", positions))
        if not (table.has_named_series or table.row_filter):
            assumptions += _list_group_assumptions(table)
    if table.x_column.is_filled_down:
        assumptions.append(
            Assumption("an empty x repeats the one above it", "Skip those rows", "empty_x", "skip", True)
        )
    elif table.blocks and any(count_empty_x_runs(table)):
        assumptions.append(
            Assumption("readings without an x are skipped", "Repeat the x above", "empty_x", "repeat", True)
        )
    return assumptions
