"""Read xls, the format of Excel up to 2003, with xlrd."""

from functools import cache
from io import StringIO
from typing import Any

import xlrd  # type: ignore[import-untyped]
from xlrd.compdoc import CompDoc  # type: ignore[import-untyped]

from leastline.core.tasks import Task

from .cell_text import EPOCH_1900, EPOCH_1904, clean_text, format_number
from .number_formats import Formatter, create_formatter, get_builtin_format
from .sheet import ROWS_PER_STEP, CellRange, Sheet, Workbook, check_sheet_count


def list_streams(data: bytes) -> set[str]:
    """Return the lowercase names of the top-level streams of an OLE2 container, not of embedded objects."""
    entries = CompDoc(data, logfile=StringIO()).dirlist
    return {entries[child].name.lower() for child in entries[0].children}


def open_xls(data: bytes) -> Workbook:
    book = xlrd.open_workbook(
        # The check for shared sectors rejects files that web exports write and Excel opens.
        ignore_workbook_corruption=True,
        file_contents=data,
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        logfile=StringIO(),
    )
    check_sheet_count(book.nsheets)
    clean_shared_text = cache(clean_text)

    @cache
    def get_formatter(style_index: int) -> Formatter:
        if not 0 <= style_index < len(book.xf_list):
            return format_number
        format_id = book.xf_list[style_index].format_key
        format_code = book.format_map[format_id].format_str if format_id in book.format_map else None
        if not format_code or format_code == xlrd.formatting.std_format_strings.get(format_id):
            format_code = get_builtin_format(format_id)
        return create_formatter(format_code, EPOCH_1904 if book.datemode else EPOCH_1900)

    def format_cell(cell_type: int, value: Any, style_index: int) -> str:
        if cell_type in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
            return get_formatter(style_index)(value)
        if cell_type == xlrd.XL_CELL_BOOLEAN:
            return "TRUE" if value else "FALSE"
        return clean_shared_text(
            xlrd.error_text_from_code.get(value, "#N/A") if cell_type == xlrd.XL_CELL_ERROR else value
        )

    def read_sheet(name: str) -> Task[Sheet]:
        source, sheet = book.sheet_by_name(name), Sheet()
        book.unload_sheet(name)
        for row in range(source.nrows):
            for column, (cell_type, value) in enumerate(
                zip(source.row_types(row), source.row_values(row), strict=True)
            ):
                if value != "":
                    sheet.set_cell(
                        row, column, format_cell(cell_type, value, source.cell_xf_index(row, column))
                    )
            if not row % ROWS_PER_STEP:
                yield row / source.nrows
        sheet.hidden_rows = {row for row, info in source.rowinfo_map.items() if info.hidden}
        sheet.hidden_columns = [
            range(column, column + 1)
            for column, info in source.colinfo_map.items()
            if info.hidden or not info.width
        ]
        sheet.merged_ranges = [
            CellRange(range(top, bottom), range(left, right))
            for top, bottom, left, right in source.merged_cells
        ]
        return sheet

    # The public `visibility` attribute would load every sheet. State 0 is visible.
    return Workbook(
        {name: book._sheet_visibility[index] == 0 for index, name in enumerate(book.sheet_names())},
        read_sheet,
    )
