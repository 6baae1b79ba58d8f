"""Grouping of rows into one series for each value of a column.

An internal code column holds each row's group as an integer, so rows that the user adds have a group too.
"""

from collections.abc import Sequence
from itertools import count

from leastline.core.errors import LeastlineError, quote_text
from leastline.core.limits import MAX_LABEL, MAX_SERIES
from leastline.core.number_format import format_exact
from leastline.core.tasks import Task, map_with_progress
from leastline.reader.group_labels import fill_group_labels
from leastline.reader.selection import get_cell_texts, load_columns
from leastline.table.block import Block
from leastline.table.column import Column
from leastline.table.decimal_array import DecimalArray
from leastline.table.table import RowGroup, Series, Table

type _Labels = Sequence[Sequence[str | None]]  # by block and row; None for a row that the user added

_BLANK_LABEL = "(blank)"
_UNUSED_CODE = -1  # of an unlisted row whose value no series has


def check_series_count(series_count: int, message_prefix: str) -> None:
    if series_count > MAX_SERIES:
        raise LeastlineError(
            f"{message_prefix} more than {MAX_SERIES} series, which is the most that one plot can hold."
        )


def find_unused_style(series_list: Sequence[Series]) -> int:
    used_styles = {series.style_index for series in series_list}
    return next(style for style in count() if style not in used_styles) % MAX_SERIES


def reset_series(table: Table) -> Table:
    """Return `table` with one unnamed series: the current columns over all rows."""
    return table._replace(series=(Series(selection=table.selection),), current=0)


def get_grouping_column(table: Table) -> int | None:
    """Return the column whose values define the series, if there is one."""
    if table.code_column is None:
        return None
    column = table.columns[table.code_column].codes_of
    return None if column == table.code_column else column


def _get_labels(table: Table, block: Block, index: int) -> Sequence[str | None]:
    """Return the cells of column `index` as text, normalized so that 20 and 20.0 are one label."""
    column = table.columns[index]
    if table.source and not column.is_numeric:
        return get_cell_texts(table.source, block, index)
    values, format_value = block.get_column(index), column.format_time if column.is_time else format_exact
    # A column with more distinct values than this is rejected, so the rest need not be formatted.
    distinct = list(set(values.mantissas))[: 5 * MAX_SERIES]
    texts = {mantissa: format_value(mantissa * values.unit) for mantissa in distinct}
    labels: list[str | None] = [texts.get(mantissa, str(mantissa)) for mantissa in values.mantissas]
    for row_index, text in values.missing_cells.items():
        labels[row_index] = text if block.lines[row_index] else None
    return labels


def _restore_added_row_labels(table: Table, column: int, labels: _Labels) -> _Labels:
    """Give each added row the label of the group that it was in when `column` last grouped the table."""
    code_column = next((i for i, other in enumerate(table.columns) if other.codes_of == column), None)
    if code_column is None or not any(None in block_labels for block_labels in labels):
        return labels
    coded_blocks = [
        [
            (None if i in codes.missing_cells else codes.mantissas[i], label)
            for i, label in enumerate(block_labels)
        ]
        for codes, block_labels in zip(
            (block.get_column(code_column) for block in table.blocks), labels, strict=True
        )
    ]
    label_by_code = {
        code: label for rows in coded_blocks for code, label in rows if None not in (code, label)
    }
    return [
        [label_by_code.get(code) if label is None else label for code, label in rows] for rows in coded_blocks
    ]


def _replace_groups(table: Table, groups: Sequence[Series], current_code: int) -> Table:
    """Return `table` with `groups` as its series. That with `current_code` is current, if it is visible."""
    if not groups:
        return reset_series(table)
    if all(series.hidden for series in groups):
        groups = [series._replace(hidden=False) for series in groups]
    visible = {series.group.code: i for i, series in enumerate(groups) if series.group and not series.hidden}
    current = visible.get(current_code, min(visible.values()))
    return table._replace(series=tuple(groups), current=current).replace_selection(table.selection)


def assign_groups(
    table: Table, name: str, column: int | None, labels: _Labels, previous: Table | None = None
) -> Task[Table]:
    """Create a series for each of `labels`, and write their codes to a code column called `name`.

    The series of `previous` keep their codes, names and styles, and added rows then keep their codes.
    """
    existing = (index for index, other in enumerate(table.columns) if other.codes_of is not None)
    code_column = next(existing, len(table.columns))
    columns = list(table.columns)
    columns[code_column : code_column + 1] = [
        Column(name, "text", codes_of=code_column if column is None else column)
    ]
    known = [(series, series.group) for series in (previous.series if previous else ()) if series.group]
    groups = [series._replace(group=group._replace(code_column=code_column)) for series, group in known]
    codes = {group.value or series.name: group.code for series, group in known}

    def encode_block(index: int) -> Block:
        block, texts = table.blocks[index], labels[index]
        for text in dict.fromkeys(
            map(texts.__getitem__, block.visible_rows) if block.unlisted_rows else texts
        ):
            if text is not None and (label := text or _BLANK_LABEL) not in codes:
                check_series_count(len(groups) - len(known) + 1, f"{quote_text(name)} would make")
                codes[label] = max(codes.values(), default=-1) + 1
                group = RowGroup(code_column, codes[label], label)
                groups.append(Series(label[:MAX_LABEL], group=group, style_index=find_unused_style(groups)))
        code_by_text = {text: codes.get(text or _BLANK_LABEL, _UNUSED_CODE) for text in set(texts)}
        row_codes = list(map(code_by_text.__getitem__, texts))
        if None in code_by_text:
            old_codes = block.get_column(code_column).mantissas if known else [0] * len(block)
            row_codes = [old_codes[i] if texts[i] is None else code for i, code in enumerate(row_codes)]
        return block.replace(columns={**block.columns, code_column: DecimalArray(row_codes)})

    blocks = yield from map_with_progress(encode_block, range(len(table.blocks)))
    current_group = previous.current_series.group if previous else None
    table = table._replace(columns=tuple(columns), blocks=tuple(blocks))
    return _replace_groups(table, groups, current_group.code if current_group else 0)


def drop_empty_series(table: Table) -> Table:
    """Remove the row groups that have no visible row."""
    if not (current := table.current_series.group):
        return table
    codes = {code for block in table.blocks for code in block.group_rows_by_code(current.code_column)}
    groups = [series for series in table.series if series.group and series.group.code in codes]
    check_series_count(len(groups), f"{quote_text(table.columns[current.code_column].name)} would make")
    return _replace_groups(table, groups, current.code)


def group_by_column(table: Table, column: int | None, previous: Table | None = None) -> Task[Table]:
    """Create a series for each value of `column`; if it is None, the source's rows are the first series.

    `previous` is an earlier version of `table` with the same grouping, whose series are kept.
    """
    labels: _Labels
    if column is None:
        groups = (series.group for series in (previous.series if previous else ()))
        label = next((group.value for group in groups if group and group.code == 0), "Series 1")
        labels = [[label if line or not previous else None for line in block.lines] for block in table.blocks]
        return (yield from assign_groups(table, "Series", None, labels, previous))
    table = yield from load_columns(table, [column] if table.columns[column].is_numeric else [])
    labels = yield from map_with_progress(lambda block: _get_labels(table, block, column), table.blocks)
    table, labels = yield from fill_group_labels(table, column, labels)
    labels = labels if previous else _restore_added_row_labels(table, column, labels)
    return (yield from assign_groups(table, table.columns[column].label, column, labels, previous))


def regroup_rows(table: Table) -> Task[Table]:
    """Update the row groups after the filter has changed, so that they are those with visible rows."""
    if table.code_column is None or not table.source:
        return table
    return drop_empty_series((yield from group_by_column(table, get_grouping_column(table), table)))
