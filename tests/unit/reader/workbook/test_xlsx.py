"""Variants of xlsx markup that other programs write."""

import re
from datetime import datetime

import openpyxl
import pytest
from openpyxl.chart import LineChart
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from leastline import LeastlineError
from tests.workbooks.loading import load_cells, load_lines
from tests.workbooks.raw_xml import MAIN_NAMESPACE, make_xlsx, make_zip, read_zip
from tests.workbooks.sample_sheets import DATA_SHEET, XY_ROWS
from tests.workbooks.sheet_writers import SheetSpec, save_to_bytes, write_xlsx

ROWS_XML = "".join(f"<row><c><v>{x}</v></c><c><v>{y}</v></c></row>" for x, y in XY_ROWS[1:])
EXPECTED_LINES = ["1|2", "2|4·5", "4|7"]
XLSXWRITER_SETTINGS = '<calcPr calcId="124519" fullCalcOnLoad="1"/>'
LIBREOFFICE_SETTINGS = '<calcPr iterateCount="100" refMode="A1" iterate="false" iterateDelta="0.001"/>'


def test_cells_without_references_are_consecutive():
    assert load_lines(make_xlsx(ROWS_XML)) == EXPECTED_LINES


def test_strict_namespaces_and_iso_dates():
    prefix = "http://purl.oclc.org/ooxml/"
    workbook = make_xlsx(
        '<row><c t="d"><v>2026-03-01T00:00:00</v></c><c><v>2</v></c></row>',
        namespace=prefix + "spreadsheetml/main",
        relationship_namespace=prefix + "officeDocument/relationships",
    )
    assert load_lines(workbook) == ["2026-03-01T00:00:00|2"]


def test_prefixed_and_indented_markup():
    body = re.sub(r"<(/?)", r"<\1x:", f"<sheetData>{ROWS_XML}</sheetData>").replace("><", ">\n  <")
    sheet_xml = f'<x:worksheet xmlns:x="{MAIN_NAMESPACE}">{body}</x:worksheet>'
    assert load_lines(make_xlsx("", sheet_xml=sheet_xml)) == EXPECTED_LINES


@pytest.mark.parametrize("name_separator", ["/", "\\"])
@pytest.mark.parametrize("target_separator", [b"/", b"\\"])
def test_part_names_and_targets_may_use_backslashes(name_separator, target_separator):
    parts = {
        name.replace("/", name_separator): re.sub(
            rb'Target="[^"]*"',
            lambda target: target[0].replace(b"/", target_separator).replace(b"xl", b"XL"),
            content,
        )
        for name, content in read_zip(write_xlsx(DATA_SHEET)).items()
    }
    assert load_lines(make_zip(parts)) == ["x|y", *EXPECTED_LINES]


def test_rich_text_is_joined_without_phonetic_guides():
    strings = (
        "<si><t>時間</t><rPh><t>ジカン</t></rPh></si>"
        "<si><r><t>CO</t></r><r><rPr/><t>2_x000D_</t></r><r><t>(ppm)</t></r></si>"
    )
    row = '<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>'
    assert load_lines(make_xlsx(row, strings)) == ["時間|CO2 (ppm)"]


def test_typed_point_is_removed_from_text():
    assert load_lines(make_xlsx('<row><c t="inlineStr"><is><t>a_x0001_b</t></is></c></row>')) == ["ab"]


def test_booleans_errors_and_text_stored_as_a_number():
    row = '<row><c t="b"><v>0</v></c><c t="e"><v>#DIV/0!</v></c><c><v>n.d.</v></c></row>'
    assert load_lines(make_xlsx(row)) == ["FALSE|#DIV/0!|n.d."]


@pytest.mark.parametrize("format_id", [14, 22, 31, 57])
def test_builtin_date_formats(format_id):
    assert load_lines(make_xlsx('<row><c s="1"><v>46083</v></c></row>', format_ids=[format_id])) == [
        "2026-03-02"
    ]


def test_1904_date_system():
    book = openpyxl.Workbook()
    book.epoch = CALENDAR_MAC_1904
    book.active.append([datetime(2026, 3, 1)])
    assert load_lines(save_to_bytes(book)) == ["2026-03-01"]


def test_chart_sheet_is_not_listed():
    book = openpyxl.Workbook()
    book.create_chartsheet("Chart", 0).add_chart(LineChart())
    assert load_cells(save_to_bytes(book)).sheet_names == ("Sheet",)


def test_row_number_zero_is_refused():
    with pytest.raises(LeastlineError, match="cannot be opened"):
        load_cells(make_xlsx(ROWS_XML.replace("<row>", '<row r="0">', 1)))


def test_formula_without_result_is_uncalculated():
    assert load_lines(write_xlsx(SheetSpec([*XY_ROWS[1:], [5, "=A4*2"]]))) == [
        *EXPECTED_LINES,
        "5|#UNCALCULATED!",
    ]


@pytest.mark.parametrize(
    ("settings", "expected_zero"),
    [(XLSXWRITER_SETTINGS, "#UNCALCULATED!"), (LIBREOFFICE_SETTINGS, "0"), ("", "0")],
    ids=["XlsxWriter", "LibreOffice", "no calcPr"],
)
def test_formula_zero_is_a_placeholder_only_with_full_calc_on_load(settings, expected_zero):
    # The first row is parsed as XML, and the others are folded.
    results = [0, 0.5, 0, 2, "0.0"]
    rows = "".join(
        f'<row r="{number}"><c r="A{number}"><v>0</v></c>'
        f'<c r="B{number}"><f>C{number}</f><v>{result}</v></c></row>'
        for number, result in enumerate(results, 1)
    )
    expected = [expected_zero, "0·5", expected_zero, "2", "0"]
    assert load_lines(make_xlsx(rows, settings=settings)) == [f"0|{cell}" for cell in expected]
