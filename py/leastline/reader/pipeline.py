"""The reader's stages in order: decode, source, dialect, region, column types, conversion and roles."""

from collections.abc import Mapping
from contextlib import suppress

from leastline.core.errors import LeastlineError, format_count
from leastline.core.limits import MAX_ROWS, check_bytes, check_rows
from leastline.core.tasks import Task
from leastline.table.block import serial_numbers
from leastline.table.column import Column
from leastline.table.decimal_array import DecimalArray
from leastline.table.source import Assumption, Dialect, ReadOptions, Source, parse_line_numbers
from leastline.table.table import Table

from .columns import infer_columns
from .conversion import convert_columns, parse_blocks
from .decision import Decision, assume, resolve_decision
from .decode.encodings import decode_text
from .decode.file_types import is_workbook, refuse_markup
from .own_export import configure_for_own_export
from .region.summary_rows import find_summary_rows
from .region.table_region import find_region
from .selection import resolve_selection, update_date_origin, validate_selection
from .sources.cell_source import CellSource
from .sources.markup import normalize_lines
from .sources.text_source import open_text
from .sources.transposition import decide_orientation

type SelectedColumns = Mapping[str, str | int] | None  # by role: a column's name, or its position from 1


def _find_summaries(source: CellSource, table: Table) -> Task[Decision[dict[int, str]]]:
    """Return the summary rows. A line that the user skips is no summary, but still counts in the totals."""
    if (options := source.options).skip_lines:
        kept_lines = [*parse_line_numbers(f"{options.skip_lines},{options.keep_lines}")]
        unskipped = source._replace(options=options.replace(skip_lines="", keep_lines=kept_lines))
        columns = {index: table.columns[index] for index in table.blocks[0].columns}
        with suppress(LeastlineError):  # a line may have been skipped because it cannot be parsed
            blocks = yield from parse_blocks(unskipped, table.chunks, columns)
            source, table = unskipped, table._replace(blocks=tuple(blocks))
    return (yield from find_summary_rows(source, table))


def _mark_rows(source: CellSource, table: Table, assumptions: list[Assumption]) -> Task[Table]:
    """Return `table` with its summary rows marked, its hidden rows excluded, and any row numbers added."""
    reasons = resolve_decision((yield from _find_summaries(source, table)), assumptions)
    hidden_lines = source.hidden_lines if source.options.hidden_rows != "include" else frozenset()
    blocks, row_count, hidden_count = [], 0, 0
    for block in table.blocks:
        if reasons or hidden_lines:
            summary_rows = {row: reasons[line] for row, line in enumerate(block.lines) if line in reasons}
            excluded = frozenset(
                row for row, line in enumerate(block.lines) if line in hidden_lines and line not in reasons
            )
            block, hidden_count = (
                block.replace(summary_rows=summary_rows, excluded=excluded),
                hidden_count + len(excluded),
            )
        if table.source and len(table.columns) > table.source.width:
            row_numbers = DecimalArray(range(row_count + 1, (row_count := row_count + len(block)) + 1))
            block = block.replace(columns={**block.columns, table.source.width: row_numbers})
        blocks.append(block)
        yield len(blocks) / len(table.blocks)
    if hidden_count and not source.options.hidden_rows:
        statement = (
            f"{format_count(hidden_count, 'hidden row')} {'is' if hidden_count == 1 else 'are'} excluded"
        )
        resolve_decision(assume(None, statement, "include", "Include them", "hidden_rows"), assumptions)
    return table._replace(blocks=tuple(blocks))


def read_cells(
    source: CellSource, selected_columns: SelectedColumns, assumptions: list[Assumption]
) -> Task[Table]:
    """Return the table in `source`, with the `assumptions` that were made to get that source."""
    source = resolve_decision(decide_orientation(source), assumptions)
    yield 0.0
    region = find_region(source, assumptions)
    source = source._replace(dialect=region.dialect)
    chunks = []
    for chunk in source.iter_chunks(*region.rows):
        chunks.append(chunk)
        yield 0.0
    if chunks[-1].first_line > MAX_ROWS / 2:
        start, stop = region.rows.start, region.rows.stop
        check_rows(source.text.count("\n", start, stop) - source.text.count("\n\n", start, stop))
    columns, order = yield from infer_columns(source, chunks, region.names, selected_columns or {})
    width = len(columns)
    if len(order) == 1:
        order.insert(1 if columns[order[0]].kind == "date" else 0, width)
        columns.append(Column("Row number"))
    stored = Source(
        source.text,
        source.options,
        source.dialect,
        width,
        region.header_line,
        tuple(region.skipped),
        next(serial_numbers),
        has_lines=source.has_lines,
    )
    table = Table(tuple(columns), source=stored)
    table = table.replace_selection(resolve_selection(table, order, selected_columns or {}))
    indexes = [index for index in table.selection.column_indexes if index < width]
    converted, blocks = yield from convert_columns(source, chunks, columns[:width], indexes)
    table = table._replace(columns=(*converted, *columns[width:]), blocks=tuple(blocks))
    validate_selection(table)
    check_rows(sum(map(len, blocks)))
    table = yield from _mark_rows(source, table, assumptions)
    return (
        yield from update_date_origin(table._replace(source=stored._replace(assumptions=tuple(assumptions))))
    )


def read_text(
    text: str,
    options: ReadOptions = ReadOptions(),
    selected_columns: SelectedColumns = None,
    encoded: bytes = b"",
) -> Task[Table]:
    """Return the table in `text`. `encoded` is its file, if another encoding could apply to that."""
    check_bytes(len(text))
    text = normalize_lines(text)
    refuse_markup(text)
    assumptions: list[Assumption] = []
    source = yield from open_text(text, configure_for_own_export(text, options), assumptions)
    table = yield from read_cells(source, selected_columns, assumptions)
    assert table.source
    original = "" if table.source.text == text else text
    return table._replace(source=table.source._replace(original=original, encoded=encoded))


def read_bytes(
    data: bytes, options: ReadOptions = ReadOptions(), selected_columns: SelectedColumns = None
) -> Task[Table]:
    """Return the table in a text file, or in a sheet of a workbook."""
    check_bytes(len(data), "The file")
    if not is_workbook(data):
        text, is_encoding_certain = decode_text(data, options.encoding, options.language)
        if options.sheet:
            raise LeastlineError("A sheet was named, but this file is not a workbook.")
        return (yield from read_text(text, options, selected_columns, b"" if is_encoding_certain else data))
    from .workbook.loader import load_sheet

    sheet = yield from load_sheet(data, options.sheet)
    source = CellSource(
        sheet.text,
        Dialect("cells"),
        options.replace(sheet=sheet.name),
        True,
        sheet.hidden_lines,
        sheet.hidden_columns,
    )
    table = yield from read_cells(source, selected_columns, [])
    assert table.source
    return table._replace(source=table.source._replace(sheets=sheet.sheet_names, workbook=data))
