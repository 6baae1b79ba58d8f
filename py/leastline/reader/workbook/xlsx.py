"""Parse xlsx, the format of Excel since 2007."""

import posixpath
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from string import digits
from xml.etree.ElementTree import Element

from leastline.core.tasks import Task

from .archive import Archive, normalize_part_name, strip_namespace
from .cell_text import EPOCH_1900, EPOCH_1904, UNCALCULATED, clean_text, format_number, format_numbers
from .number_formats import Formatter, create_formatter, get_builtin_format
from .row_folding import FOLDED_TAG, RowSyntax, unfold_columns
from .sheet import CellRange, Sheet, Workbook, check_sheet_count

_TRUE_VALUES = ("1", "true")
_CHARACTER_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_ROW_SYNTAX = RowSyntax(
    row_pattern=re.compile(
        rb'<row r="\d+"[^<>]*+>(?:<c r="[A-Z]+\d+"[^<>]*+>'
        rb"(?:(?<=/>)|(?:<f[^<>]*+>(?:[^<]*+</f>)?)?<v>[^<]++</v></c>"
        rb'|(?<=t="inlineStr">)<is><t>[^<]++</t></is></c>))++</row>'
    ),
    # The row's number is its first value. Each cell's reference repeats it.
    field_pattern=re.compile(
        rb'(?P<value>(?<=<row r=")\d+|(?<=<[vt]>)[^<]+)'
        rb'|(?P<row_number>(?<=[A-Z])\d+(?="))|(?P<formula>(?<=>)[^<]+(?=</f>))'
    ),
)


def _read_relationships(archive: Archive, part_name: str) -> dict[str, tuple[str, str]]:
    """Return the type and the name of each existing part that `part_name` refers to, by relationship id."""
    directory, file_name = posixpath.split(part_name)
    relationships = {}
    for element in archive.iter_elements(
        posixpath.join(directory, "_rels", f"{file_name}.rels"), "Relationships"
    ):
        path = posixpath.join("/", directory, normalize_part_name(element.get("Target", "")))
        if (target := posixpath.normpath(path).lstrip("/")) in archive.parts:
            relationships[element.get("Id", "")] = posixpath.basename(element.get("Type", "")), target
    return relationships


@cache
def _parse_column_letters(letters: str) -> int:
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise ValueError(f"Invalid column letters: {letters!r}")
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters.upper()[::-1])) - 1


def _parse_range(reference: str) -> CellRange:
    corners = re.findall(r"([A-Za-z]+)\$?(\d+)", reference)
    (left, top), (right, bottom) = corners[0], corners[-1]
    return CellRange(
        range(int(top) - 1, int(bottom)), range(_parse_column_letters(left), _parse_column_letters(right) + 1)
    )


def _unescape_text(text: str) -> str:
    if "_x" in text:
        # The round trip replaces unpaired surrogates.
        text = (
            _CHARACTER_ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
            .encode(errors="replace")
            .decode()
        )
    return clean_text(text)


def _parse_rich_text(element: Element) -> str:
    """Return the text runs of `element` joined, without Japanese phonetic guides."""
    runs = (run for run in element if strip_namespace(run.tag) != "rPh")
    return _unescape_text(
        "".join(node.text or "" for run in runs for node in run.iter() if strip_namespace(node.tag) == "t")
    )


def _is_hidden(row_or_column: Element, size_attribute: str) -> bool:
    return row_or_column.get("hidden") in _TRUE_VALUES or not float(row_or_column.get(size_attribute) or 1)


def _read_formatters(archive: Archive, part_name: str, epoch: datetime) -> dict[str, Formatter]:
    """Return the formatter of each cell style, by the style's index as cells write it."""
    custom_formats: dict[int, str] = {}
    format_ids: list[int] = []
    for group in archive.iter_elements(part_name, "styleSheet"):
        if strip_namespace(group.tag) == "numFmts":
            custom_formats = {int(item.get("numFmtId", 0)): item.get("formatCode", "") for item in group}
        elif strip_namespace(group.tag) == "cellXfs":
            format_ids = [int(style.get("numFmtId", 0)) for style in group]
    formatters = {
        format_id: create_formatter(custom_formats.get(format_id) or get_builtin_format(format_id), epoch)
        for format_id in set(format_ids)
    }
    return {str(style_index): formatters[format_id] for style_index, format_id in enumerate(format_ids)}


@dataclass
class _SheetParser:
    archive: Archive
    shared_strings: list[str]
    formatters: dict[str, Formatter]
    # XlsxWriter stores 0 for a formula whose result it was not given, and requests a recalculation on load.
    has_placeholder_zeros: bool

    def _format_cell(self, cell: Element, value: str | None) -> str:
        """Return the text of a cell that has the markup of `cell` and the stored `value`."""
        cell_type = cell.get("t", "n")
        if cell_type == "n" and value:
            if value == "0" and self.has_placeholder_zeros and cell.find("{*}f") is not None:
                return UNCALCULATED
            try:
                return self.formatters.get(cell.get("s", "0"), format_number)(float(value))
            except ValueError, OverflowError:  # some programs store arbitrary text as a number
                return clean_text(value)
        if not value:
            children = {strip_namespace(child.tag): child for child in cell}
            if "is" in children:
                return _parse_rich_text(children["is"])
            return UNCALCULATED if "f" in children and cell_type != "str" else ""
        if cell_type == "s":
            return self.shared_strings[int(value)]
        if cell_type == "b":
            return "TRUE" if value in _TRUE_VALUES else "FALSE"
        return _unescape_text(value)

    def _format_folded_column(self, cell: Element, values: list[str]) -> list[str]:
        """Return `_format_cell(cell, value)` for each of `values`, in bulk if all are numbers."""
        if cell.get("t", "n") == "n" and not (
            self.has_placeholder_zeros and "0" in values and cell.find("{*}f") is not None
        ):
            formatter = self.formatters.get(cell.get("s", "0"), format_number)
            with suppress(ValueError, OverflowError):
                return (
                    format_numbers(values)
                    if formatter is format_number
                    else list(map(formatter, map(float, values)))
                )
        return [self._format_cell(cell, value) for value in values]

    def _add_row(self, sheet: Sheet, element: Element, row: int) -> None:
        column, value_tag = -1, element.tag.removesuffix("row") + "v"
        for cell in element:
            reference = cell.get("r")
            column = _parse_column_letters(reference.rstrip(digits)) if reference else column + 1
            if len(cell) and (text := self._format_cell(cell, cell.findtext(value_tag))):
                sheet.set_cell(row, column, text)
        if _is_hidden(element, "ht"):
            sheet.hidden_rows.add(row)

    def _add_folded_rows(self, sheet: Sheet, template: Element, folded: Element) -> int:
        """Add the rows in `folded` to `sheet`, and return the index of the last."""
        numbers, *columns = unfold_columns(folded)
        first_row, last_row = int(numbers[0]) - 1, int(numbers[-1]) - 1
        for cell, values in zip(filter(len, template), columns, strict=True):
            column = _parse_column_letters(cell.attrib["r"].rstrip(digits))
            texts = self._format_folded_column(cell, values)
            if last_row - first_row + 1 == len(texts):
                sheet.set_cells(first_row, column, texts)
            else:  # the file omits empty rows
                for number, text in zip(numbers, texts, strict=True):
                    sheet.set_cell(int(number) - 1, column, text)
        if _is_hidden(template, "ht"):
            sheet.hidden_rows.update(int(number) - 1 for number in numbers)
        return last_row

    def parse(self, part_name: str) -> Task[Sheet]:
        sheet, row, template = Sheet(), -1, Element("row")
        for batch, progress in self.archive.iter_batches(
            part_name, "worksheet", "cols", "sheetData", "mergeCells", row_syntax=_ROW_SYNTAX
        ):
            for element in batch:
                if (tag := strip_namespace(element.tag)) == "row":
                    row, template = int(element.get("r") or row + 2) - 1, element
                    self._add_row(sheet, element, row)
                elif tag == FOLDED_TAG:
                    row = self._add_folded_rows(sheet, template, element)
                elif tag == "col" and _is_hidden(element, "width"):
                    sheet.hidden_columns.append(
                        range(int(element.attrib["min"]) - 1, int(element.attrib["max"]))
                    )
                elif tag == "mergeCell":
                    sheet.merged_ranges.append(_parse_range(element.attrib["ref"]))
            yield progress
        return sheet


def open_xlsx(archive: Archive) -> Task[Workbook]:
    workbook_part = dict(_read_relationships(archive, "").values())["officeDocument"]
    relationships = _read_relationships(archive, workbook_part)
    settings: dict[str, str] = {}
    visibility, sheet_parts = {}, dict[str, str]()
    for element in archive.iter_elements(workbook_part, "workbook", "sheets", "definedNames"):
        attributes = {strip_namespace(name): value for name, value in element.items()}
        part_type, part_name = relationships.get(attributes.get("id", ""), ("", ""))
        settings |= attributes  # date1904 is on workbookPr, and fullCalcOnLoad on calcPr
        if part_type == "worksheet" and part_name not in sheet_parts.values():
            sheet_parts[attributes["name"]] = part_name
            visibility[attributes["name"]] = attributes.get("state", "visible") == "visible"
            check_sheet_count(len(sheet_parts))
    parts_by_type = dict(relationships.values())
    parser = _SheetParser(archive, [], {}, settings.get("fullCalcOnLoad") in _TRUE_VALUES)
    if "sharedStrings" in parts_by_type:
        for batch, progress in archive.iter_batches(parts_by_type["sharedStrings"], "sst"):
            parser.shared_strings += [
                _parse_rich_text(item) for item in batch if strip_namespace(item.tag) == "si"
            ]
            yield progress
    if "styles" in parts_by_type:
        epoch = EPOCH_1904 if settings.get("date1904") in _TRUE_VALUES else EPOCH_1900
        parser.formatters = _read_formatters(archive, parts_by_type["styles"], epoch)
    return Workbook(visibility, lambda name: parser.parse(sheet_parts[name]))
