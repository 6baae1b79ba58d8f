"""Write a SheetSpec as xlsx, xls or ods, with libraries that the reader does not use."""

import io
from typing import NamedTuple

import openpyxl
import xlwt
from odf import opendocument, style, table, text
from openpyxl.utils import get_column_letter, range_boundaries


class FormattedNumber(NamedTuple):
    """A number with a format. An ods cell has no format code, only a value type and its displayed text."""

    value: float
    format_code: str
    text: str = ""
    ods_value: tuple[str, str] = ()  # the value type and the stored value, unless it is a float


class SheetSpec(NamedTuple):
    rows: list
    name: str = "data"
    hidden_rows: tuple = ()  # rows and columns count from 1
    hidden_columns: tuple = ()
    merged_ranges: tuple = ()  # such as A2:A4
    is_visible: bool = True

    def iter_cells(self):
        for row_index, row in enumerate(self.rows):
            yield from (
                (row_index, column_index, value)
                for column_index, value in enumerate(row)
                if value is not None
            )


def make_percentage(value, text, format_code="0%"):
    return FormattedNumber(value, format_code, text, ("percentage", repr(value)))


def make_time(hours, minutes=0, seconds=0, format_code="h:mm"):
    days = (hours * 3600 + minutes * 60 + seconds) / 86400
    return FormattedNumber(days, format_code, "", ("time", f"PT{hours:02}H{minutes:02}M{seconds:02}S"))


def make_date(serial, iso_text, format_code="dd/mm/yyyy"):
    return FormattedNumber(serial, format_code, "", ("date", iso_text))


def save_to_bytes(book):
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def write_xlsx(*specs):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for spec in specs:
        sheet = book.create_sheet(spec.name)
        sheet.sheet_state = "visible" if spec.is_visible else "hidden"
        for row_index, column_index, value in spec.iter_cells():
            cell = sheet.cell(
                row_index + 1, column_index + 1, value.value if isinstance(value, FormattedNumber) else value
            )
            if isinstance(value, FormattedNumber):
                cell.number_format = value.format_code
        for row in spec.hidden_rows:
            sheet.row_dimensions[row].hidden = True
        for column in spec.hidden_columns:
            sheet.column_dimensions[get_column_letter(column)].hidden = True
        for reference in spec.merged_ranges:
            sheet.merge_cells(reference)
    return save_to_bytes(book)


def write_xls(*specs):
    book = xlwt.Workbook()
    for spec in specs:
        sheet = book.add_sheet(spec.name, cell_overwrite_ok=True)
        sheet.visibility = int(not spec.is_visible)
        for left, top, right, bottom in map(range_boundaries, spec.merged_ranges):
            sheet.merge(top - 1, bottom - 1, left - 1, right - 1)
        for row_index, column_index, value in spec.iter_cells():
            if isinstance(value, FormattedNumber):
                sheet.write(
                    row_index, column_index, value.value, xlwt.easyxf(num_format_str=value.format_code)
                )
            else:
                sheet.write(row_index, column_index, value)
        for row in spec.hidden_rows:
            sheet.row(row - 1).hidden = True
        for column in spec.hidden_columns:
            sheet.col(column - 1).hidden = True
    return save_to_bytes(book)


def _make_ods_cell(value, **spans):
    if value is None:
        return table.TableCell(**spans)
    if isinstance(value, str):
        cell, displayed = table.TableCell(valuetype="string", **spans), value
    else:
        value = value if isinstance(value, FormattedNumber) else FormattedNumber(value, "", str(value))
        value_type, stored = value.ods_value or ("float", repr(value.value))
        attribute = {"date": "datevalue", "time": "timevalue"}.get(value_type, "value")
        cell, displayed = table.TableCell(valuetype=value_type, **{attribute: stored}, **spans), value.text
    cell.addElement(text.P(text=displayed))
    return cell


def write_ods(*specs):
    book = opendocument.OpenDocumentSpreadsheet()
    book.automaticstyles.addElement(hidden_style := style.Style(name="hidden", family="table"))
    hidden_style.addElement(style.TableProperties(display="false"))
    for spec in specs:
        sheet = table.Table(name=spec.name, **({} if spec.is_visible else {"stylename": hidden_style}))
        for column in range(1, max(spec.hidden_columns, default=1) + 1):
            visibility = "collapse" if column in spec.hidden_columns else "visible"
            sheet.addElement(table.TableColumn(visibility=visibility))
        spans = {
            (top, left): {"numberrowsspanned": bottom - top + 1, "numbercolumnsspanned": right - left + 1}
            for left, top, right, bottom in map(range_boundaries, spec.merged_ranges)
        }
        for row_number, row in enumerate(spec.rows, 1):
            sheet.addElement(
                row_element := table.TableRow(
                    visibility="filter" if row_number in spec.hidden_rows else "visible"
                )
            )
            for column_number, value in enumerate(row or [None], 1):
                row_element.addElement(_make_ods_cell(value, **spans.get((row_number, column_number), {})))
        book.spreadsheet.addElement(sheet)
    return save_to_bytes(book)


WRITERS = {"xlsx": write_xlsx, "xls": write_xls, "ods": write_ods}
