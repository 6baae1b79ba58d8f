"""Name and type a table's columns from a sample of its rows, and rank them for the default roles."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from leastline.core.errors import LeastlineError, quote_text
from leastline.core.tasks import Task, map_with_progress
from leastline.table.column import Column
from leastline.table.source import Chunk
from leastline.table.table import Table

from .decision import Certainty, ColumnOverrides, offer
from .inference.column_cells import ColumnCells, select_evenly, select_sample_chunks
from .inference.column_type import infer_column_type
from .parsers.numbers import collect_decimal_evidence
from .region.table_region import NO_NUMBERS_MESSAGE
from .roles.defaults import ColumnSample, rank_columns
from .roles.split_times import join_split_time
from .roles.uncertainties import link_axis_uncertainties, link_uncertainties
from .roles.unread_columns import decide_unread_column
from .selection import find_column
from .sources.cell_source import CellSource

MAX_GROUPS = 20
_SAMPLED_ROWS = 16  # from the start, and as many from the rest


def _sample_column(name: str, cells: list[str], overrides: ColumnOverrides) -> ColumnSample:
    distinct = list(filter(str.strip, dict.fromkeys(cells)))
    decision = infer_column_type(name, select_evenly(distinct, _SAMPLED_ROWS), overrides)
    # A question about the type waits until the column is used.
    column = decision.value if decision.certainty is Certainty.AMBIGUOUS else overrides.resolve(decision)
    # Months, and labels such as Day 1 that repeat, are groups too.
    if 1 < len(distinct) <= min(MAX_GROUPS, len(cells) / 2) and (
        column.kind == "text"
        or (column.kind == "number" and distinct[0][0].isalpha() and (column.unit or column.spelling))
    ):
        column = column._replace(
            kind="text" if column.unit else column.kind,
            unit="",
            groups=tuple(select_evenly(distinct, MAX_GROUPS)),
        )
    return ColumnSample(column, select_evenly(cells, _SAMPLED_ROWS))


def _sample_columns(
    source: CellSource, chunks: Sequence[Chunk], cell_names: Sequence[str]
) -> Task[list[ColumnSample]]:
    origins = [(cell, part) for cell, part in source.column_origins if cell < source.dialect.filled]
    chunk_cells = [
        source.read_chunk(chunk, range(len(origins))).columns for chunk in select_sample_chunks(chunks)
    ]

    def sample(index: int) -> ColumnSample:
        name, is_uncertainty = cell_names[origins[index][0]], origins[index][1]
        cells = [cell for columns in chunk_cells for cell in columns[index]]
        column, sampled = _sample_column(
            f"±{name}" if is_uncertainty and name else name, cells, ColumnOverrides(source.options, index)
        )
        # Trying the likely decimal separator first saves a long column a second pass.
        has_commas = "," in "".join(sampled) and collect_decimal_evidence(sampled, column.unit).proven == {
            "comma"
        }
        column = column._replace(
            decimal="comma" if has_commas and column.kind == "number" else "",
            uncertainty_of=index - 1 if is_uncertainty else None,
        )
        return ColumnSample(column, sampled)

    return map_with_progress(sample, range(len(origins)))


def _replace_columns(samples: Sequence[ColumnSample], columns: Sequence[Column]) -> list[ColumnSample]:
    return [sample._replace(column=column) for sample, column in zip(samples, columns, strict=True)]


def _find_selected(samples: Sequence[ColumnSample], keys: Collection[str | int]) -> set[int]:
    selected = set()
    for key in keys:
        with suppress(LeastlineError):  # it may name a column that is yet to be joined
            selected.add(find_column(Table(tuple(sample.column for sample in samples)), key))
    return selected


def _explain_unused_columns(
    source: CellSource,
    chunks: Sequence[Chunk],
    samples: Sequence[ColumnSample],
    order: Sequence[int],
    fitted: Collection[int],
) -> list[Column]:
    """Return the columns, with an assumption on each that the default axes pass over unexpectedly."""
    columns = [sample.column for sample in samples]
    for index, sample in enumerate(samples if len(order) == 1 else samples[: max(order[:2])]):
        cells = ColumnCells(source, chunks, columns, index)
        if not sample.column.is_numeric and index not in source.hidden_columns:
            columns[index] = cells.resolve(decide_unread_column(sample, cells.overrides, len(order) == 1))
        elif (
            index in order[2:]
            and sample.is_counter
            and index in rank_columns(samples, source.hidden_columns, {*fitted, index})[:2]
        ):
            columns[index] = cells.resolve(
                offer(
                    sample.column,
                    f"{quote_text(sample.column.name)} only numbers the rows",
                    "values",
                    "Fit it",
                )
            )
    return columns


def _add_default_names(columns: Sequence[Column], order: Sequence[int]) -> list[Column]:
    quantities = [index for index in order if columns[index].uncertainty_of is None]
    is_plain = len(quantities) <= 2 and not any(column.name for column in columns)
    names = dict(zip(quantities[::-1], "yx", strict=False)) if is_plain else {}
    names |= {
        index: f"±{names[column.uncertainty_of]}"
        for index, column in enumerate(columns)
        if column.uncertainty_of in names
    }
    return [
        column._replace(name=column.name or names.get(index, f"Column {index + 1}"))
        for index, column in enumerate(columns)
    ]


def infer_columns(
    source: CellSource,
    chunks: Sequence[Chunk],
    cell_names: Sequence[str],
    selected_columns: Mapping[str, str | int],
) -> Task[tuple[list[Column], list[int]]]:
    """Return the columns, and the indexes of the numeric ones in order of preference."""
    samples = yield from _sample_columns(source, chunks, cell_names)
    hidden = (index for index, (cell, _) in enumerate(source.column_origins) if cell in source.hidden_columns)
    source = source._replace(hidden_columns=frozenset(hidden))  # a ± cell is two columns
    signed = {
        index
        for index, sample in enumerate(samples)
        if any(re.match(r"[-−](?!99)[\d.]", cell) for cell in sample.cells)
    }
    samples = _replace_columns(samples, link_uncertainties([sample.column for sample in samples], signed))
    fitted = {index for index in range(len(samples)) if ColumnOverrides(source.options, index).find("values")}
    if not (order := rank_columns(samples, source.hidden_columns, fitted)):
        raise LeastlineError(NO_NUMBERS_MESSAGE)
    if len(samples) > 2:
        selected = _find_selected(samples, selected_columns.values())
        samples = _replace_columns(samples, join_split_time(samples, order[:2], selected, source.options))
        order = rank_columns(samples, source.hidden_columns, fitted)
    columns = [sample.column for sample in samples]
    if not {"x", "y"} <= selected_columns.keys():
        columns = _explain_unused_columns(source, chunks, samples, order, fitted)
    return _add_default_names(
        link_axis_uncertainties(columns, *order[:2]) if len(order) > 2 else columns, order
    ), order
