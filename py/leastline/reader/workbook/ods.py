"""Parse OpenDocument spreadsheets, whose cells contain both a stored value and the displayed text."""

import re
from datetime import datetime, timedelta
from itertools import repeat
from xml.etree.ElementTree import Element

from xlrd import error_text_from_code  # type: ignore[import-untyped]

from leastline.core.limits import check_bytes, check_cells, check_columns, check_rows
from leastline.core.tasks import Task

from .archive import Archive
from .cell_text import (
    EPOCH_1900,
    UNCALCULATED,
    clean_text,
    format_number,
    format_percentage,
    format_serial_duration,
    format_serial_time,
)
from .number_formats import find_unit
from .row_folding import FOLDED_TAG, RowSyntax, unfold_columns
from .sheet import CellRange, Sheet, Workbook, check_sheet_count

_OFFICE, _TABLE, _TEXT, _STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text", "style")
)
_VALUE_TYPE, _PARAGRAPH = _OFFICE + "value-type", _TEXT + "p"
_EXTENDED_VALUE_TYPE = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}value-type"
_VALUE_ATTRIBUTES = dict.fromkeys(("float", "percentage", "currency"), _OFFICE + "value") | {
    "date": _OFFICE + "date-value",
    "time": _OFFICE + "time-value",
}
_ROW = _TABLE + "table-row"
_ROWS_REPEATED, _COLUMNS_REPEATED = _TABLE + "number-rows-repeated", _TABLE + "number-columns-repeated"
_ROWS_SPANNED, _COLUMNS_SPANNED = _TABLE + "number-rows-spanned", _TABLE + "number-columns-spanned"
_CONTAINER_TAGS = (
    *("document-content", "automatic-styles", "body", "spreadsheet", "table"),
    *("table-rows", "table-row-group", "table-header-rows"),
    *("table-columns", "table-column-group", "table-header-columns"),
)
_ISO_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?")
# A prefix, the digits before and after the last separator, and a suffix.
_DISPLAYED_NUMBER = re.compile(r"(\D*?)((?:\d+(?:[\s.,'’]\d+)*?)??)(?:[.,](\d+))?((?![.,]?\d)\D*[23]?)")
# OpenOffice stores an error as the value 0, and translates its text: #VALUE!, #ЗНАЧ!, Err:502, Fehler:502.
_DISPLAYED_ERROR = re.compile(r"#[^#\d\s]|[^\d:]+:\s?5\d\d$")
_ROW_SYNTAX = RowSyntax(
    # A row without merged cells or errors, in which only empty cells are repeated.
    row_pattern=re.compile(
        rb"<table:table-row(?![^<>]*-repeated)[^<>]*+>(?=(?:<[^<>]*/>)*+<table:table-cell)"
        rb"(?:<table:table-cell(?![^<>]*(?:-spanned|value|formula))[^<>]*+(?<=/)>"
        rb'|<table:table-cell(?![^<>]*(?:-spanned|-repeated|"error"|value=[^<>]*value=))'
        rb'(?=[^<>]*office:value-type="(?:(?:float|percentage|currency)"[^<>]* office:value="[^"]'
        rb'|date" office:date-value="[^"]|time" office:time-value="[^"]|string"(?![^<>]*value=)))'
        rb"[^<>]*+><text:p>[^<]++</text:p></table:table-cell>)++</table:table-row>"
    ),
    field_pattern=re.compile(
        rb'(?P<value>(?<=[:-]value=")[^"]+|(?<=<text:p>)[^<]+)|(?P<formula>(?<=:formula=")[^"]+)'
    ),
)


def _get_displayed_text(cell: Element) -> str:
    """Return the text of the paragraphs of `cell`, without those of a comment."""
    paragraphs = cell.findall(_PARAGRAPH)
    if len(paragraphs) == 1 and not len(paragraphs[0]):
        return paragraphs[0].text or ""
    for element in cell.iter():
        if element.tag in (_TEXT + "s", _TEXT + "tab", _TEXT + "line-break"):
            element.text = " "
    return " ".join("".join(paragraph.itertext()) for paragraph in paragraphs)


def _infer_format(value: float, displayed: str) -> tuple[int, str] | None:
    """Return the decimal places and the unit of `displayed`, or None if it does not display `value`."""
    match = _DISPLAYED_NUMBER.fullmatch(displayed) if len(displayed) < 60 else None
    if not match or not (match[2] or match[3]):
        return None
    prefix, leading_digits, trailing_digits, suffix = match.groups("")
    digits = int("".join(filter(str.isdecimal, leading_digits + trailing_digits)))
    # The last separator is a decimal or a thousands separator, depending on the locale. `value` decides.
    for decimal_places in (len(trailing_digits), 0):
        if abs(abs(value) * 10**decimal_places - digits) <= 0.51:
            return decimal_places, find_unit(prefix, suffix)
    return None


def _format_number_cell(value: float, displayed: str, is_percentage: bool) -> str:
    if is_percentage or ("%" in displayed and _infer_format(value * 100, displayed)):
        decimal_places, _ = _infer_format(value * 100, displayed) or (0, "")
        return format_percentage(value, decimal_places)
    decimal_places, unit = _infer_format(value, displayed) or (0, "")
    return f"{format_number(value, decimal_places)} {unit}".rstrip()


def _format_time_cell(stored: str) -> str:
    if not (match := _ISO_DURATION.fullmatch(stored)):
        return clean_text(stored)
    days, hours, minutes, seconds = (float(field or 0) for field in match.groups()[1:])
    days += (hours * 3600 + minutes * 60 + seconds) / 86400
    return format_serial_time(-days if match[1] else days)


def _format_date_cell(stored: str, displayed: str) -> str:
    # Some programs store a time of over 24 hours as a timestamp just after the epoch.
    if stored.startswith(("1899-12", "1900-")) and re.fullmatch(r"\d+:[\d:.,]+(?: ?[AP]M)?", displayed):
        return format_serial_duration((datetime.fromisoformat(stored) - EPOCH_1900) / timedelta(days=1))
    return clean_text(stored).replace("T", " ")


def _format_value(value_type: str, stored: str, displayed: str) -> str:
    if not stored and value_type != "error":
        return clean_text(displayed)
    if (
        value_type == "float"
        and stored == displayed.replace(",", ".")
        and not (stored[-1] == "0" and "." in stored)
    ):
        return format_number(float(stored))  # no unit and no padding to infer
    if value_type == "error" or _DISPLAYED_ERROR.match(displayed):
        return displayed if displayed in error_text_from_code.values() else "#N/A"
    if value_type == "date":
        return _format_date_cell(stored, displayed)
    if value_type == "time":
        return _format_time_cell(stored)
    return _format_number_cell(float(stored), displayed, value_type == "percentage")


def _parse_cell(cell: Element) -> str:
    value_type = "error" if cell.get(_EXTENDED_VALUE_TYPE) == "error" else cell.get(_VALUE_TYPE, "")
    if not value_type and not len(cell):
        return UNCALCULATED if cell.get(_TABLE + "formula") else ""
    stored = cell.get(_VALUE_ATTRIBUTES.get(value_type, ""), "")
    return _format_value(
        value_type, stored, _get_displayed_text(cell) or cell.get(_OFFICE + "string-value", "")
    )


def _fill_range(sheet: Sheet, rows: range, columns: range, text: str) -> None:
    """Set the cells in `rows` and `columns` to `text`, after checking the size limits."""
    check_columns(len(columns))
    check_rows(rows.stop)
    check_cells(len(rows) * len(columns))
    check_bytes(len(rows) * len(columns) * len(text), "The workbook's text")
    for column in columns:
        sheet.set_cells(rows.start, column, [text] * len(rows))


def _is_hidden(row_or_column: Element) -> bool:
    return row_or_column.get(_TABLE + "visibility", "visible") != "visible"


def _add_row(sheet: Sheet, element: Element, row: int) -> int:
    """Add the row `element` to `sheet` at index `row`, and return how many rows it represents."""
    row_count, column = int(element.get(_ROWS_REPEATED, 1)), 0
    for cell in element:
        column_count = int(cell.get(_COLUMNS_REPEATED, 1))
        height, width = int(cell.get(_ROWS_SPANNED, 1)), int(cell.get(_COLUMNS_SPANNED, 1))
        if height > 1 or width > 1:
            sheet.merged_ranges.append(CellRange(range(row, row + height), range(column, column + width)))
        if (text := _parse_cell(cell)) and row_count == column_count == 1:
            sheet.set_cell(row, column, text)
        elif text:
            _fill_range(sheet, range(row, row + row_count), range(column, column + column_count), text)
        column += column_count
    return row_count


def _add_folded_rows(sheet: Sheet, template: Element, folded: Element, first_row: int) -> int:
    """Add the rows in `folded` to `sheet` from index `first_row`, and return their count."""
    fields, column = iter(unfold_columns(folded)), 0
    for cell in template:
        if value_type := cell.get(_VALUE_TYPE):
            stored_values = next(fields) if value_type in _VALUE_ATTRIBUTES else repeat("")
            sheet.set_cells(
                first_row, column, list(map(_format_value, repeat(value_type), stored_values, next(fields)))
            )
        column += int(cell.get(_COLUMNS_REPEATED, 1))
    return int(folded.attrib["rows"])


def open_ods(archive: Archive) -> Task[Workbook]:
    """Parse every sheet. One part contains them all, so they share the size limits."""
    sheet, row, column, template = Sheet(), 0, 0, Element(_ROW)
    sheets: dict[str, Sheet] = {}
    visibility, hidden_styles, table_elements = {}, set(), set()
    for batch, progress in archive.iter_batches("content.xml", *_CONTAINER_TAGS, row_syntax=_ROW_SYNTAX):
        for element in batch:
            first_row = row
            if element.tag == _ROW:
                row, template = row + _add_row(sheet, element, row), element
            elif element.tag == FOLDED_TAG:
                row += _add_folded_rows(sheet, template, element, row)
            elif element.tag == _TABLE + "table-column":
                first_column, column = column, column + int(element.get(_COLUMNS_REPEATED, 1))
                if _is_hidden(element):
                    sheet.hidden_columns.append(range(first_column, column))
            elif element.tag == _TABLE + "table" and element not in table_elements:
                table_elements.add(element)
                check_sheet_count(len(table_elements))
                name = element.get(_TABLE + "name") or f"Sheet{len(table_elements)}"
                sheet, row, column = Sheet(sheet.cell_count), 0, 0
                sheets[name] = sheet
                visibility[name] = element.get(_TABLE + "style-name") not in hidden_styles
            elif element.find(f"{_STYLE}table-properties[@{_TABLE}display='false']") is not None:
                hidden_styles.add(element.get(_STYLE + "name", ""))
            if _is_hidden(template):
                sheet.hidden_rows.update(range(first_row, min(row, sheet.row_count)))
        yield progress

    def read_sheet(name: str) -> Task[Sheet]:
        yield 1.0
        return sheets[name]

    return Workbook(visibility, read_sheet)
