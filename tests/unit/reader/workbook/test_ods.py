"""Variants of ods markup that other programs write."""

import pytest

from tests.workbooks.loading import load_cells, load_lines
from tests.workbooks.raw_xml import make_ods, make_ods_cell, make_ods_row, make_zip, read_zip

ROW_XML = make_ods_row(make_ods_cell(1), make_ods_cell(2))


def test_row_groups_repeats_and_comments():
    comment = "<office:annotation><text:p>9</text:p></office:annotation>"
    rows = [
        f"<table:table-header-rows>{ROW_XML}</table:table-header-rows>",
        "<table:table-row-group>" * 2 + ROW_XML + "</table:table-row-group>" * 2,
        make_ods_row(
            make_ods_cell(3, attributes=' table:number-columns-repeated="2"'),
            attributes=' table:number-rows-repeated="2" table:visibility="collapse"',
        ),
        make_ods_row(make_ods_cell(6), f"<table:table-cell>{comment}</table:table-cell>"),
        make_ods_row(
            '<table:table-cell table:number-columns-repeated="16384"/>',
            attributes=' table:number-rows-repeated="1048571" table:visibility="collapse"',
        ),
    ]
    workbook = make_ods("".join(rows))
    assert load_lines(workbook) == ["1|2", "1|2", "3|3", "3|3", "6|"]
    assert load_cells(workbook).hidden_lines == {3, 4}


def test_sheet_longer_than_one_chunk_is_one_sheet():
    cells = load_cells(make_ods(ROW_XML * 5000))
    assert (cells.text, cells.sheet_names) == ("1\t2\n" * 5000, ("a",))


def test_part_names_may_use_backslashes():
    parts = {name.replace("/", "\\"): content for name, content in read_zip(make_ods(ROW_XML)).items()}
    assert load_lines(make_zip(parts)) == ["1|2"]


def test_time_stored_as_a_date_is_a_duration():
    assert load_lines(make_ods(make_ods_row(make_ods_cell("1899-12-31T01:00:00", "1:00", "date")))) == [
        "25:00:00"
    ]


@pytest.mark.parametrize(
    "displayed", ["#DIV/0!", "#WERT!", "#ЗНАЧ!", "#¡VALOR!", "#値!", "Err:502", "Fehler:502", "Ошибка:502"]
)
@pytest.mark.parametrize(
    ("value_type", "attributes"),
    [("float", ""), ("float", ' calcext:value-type="error"'), ("string", ' calcext:value-type="error"')],
)
def test_error_cell_is_an_english_error_in_any_language(displayed, value_type, attributes):
    error_row = make_ods_row(make_ods_cell(1), make_ods_cell(0, displayed, value_type, attributes))
    expected = "1|#DIV/0!" if displayed == "#DIV/0!" else "1|#N/A"
    assert load_lines(make_ods(error_row * 3 + ROW_XML)) == [expected] * 3 + ["1|2"]


def test_text_resembling_an_error_is_kept():
    assert load_lines(make_ods(make_ods_row(make_ods_cell("#Samples", value_type="string")))) == ["#Samples"]
