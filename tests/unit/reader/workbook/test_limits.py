import tracemalloc
from functools import partial

import openpyxl
import pytest

from leastline import LeastlineError
from leastline.core.limits import LimitExceededError
from tests.workbooks.loading import for_each_format, load_cells
from tests.workbooks.raw_xml import (
    MAIN_NAMESPACE,
    make_ods,
    make_ods_cell,
    make_ods_row,
    make_xlsx,
    make_zip,
    read_zip,
)
from tests.workbooks.sheet_writers import SheetSpec, save_to_bytes


def make_repeated_ods(row_count, column_count, text="1"):
    cell = make_ods_cell(
        text, value_type="string", attributes=f' table:number-columns-repeated="{column_count}"'
    )
    return make_ods(make_ods_row(cell, attributes=f' table:number-rows-repeated="{row_count}"'))


def make_xlsx_with_notes(row_count, note_count):
    """Return a workbook in which each row refers `note_count` times to one string of 30,000 characters."""
    notes = '<c t="s"><v>0</v></c>' * note_count
    rows = "".join(f"<row><c><v>{x}</v></c><c><v>{2 * x}</v></c>{notes}</row>" for x in range(row_count))
    return make_xlsx(rows, f"<si><t>{'note ' * 6000}</t></si>")


@pytest.fixture
def get_peak_megabytes():
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()


@pytest.mark.parametrize(
    ("make_workbook", "limit"),
    [
        (partial(make_repeated_ods, 10**9, 2), "2,000,000"),
        (partial(make_repeated_ods, 2, 10**9), "1,000"),
        (partial(make_repeated_ods, 10**6, 900), "20,000,000"),
        (partial(make_repeated_ods, 10**6, 2, "note " * 60), "100 MB"),
        (partial(make_xlsx_with_notes, 2, 1500), "1,000"),
        (partial(make_xlsx, '<row r="999999999"><c><v>1</v></c></row>'), "2,000,000"),
    ],
)
def test_limits_apply_before_memory_is_allocated(make_workbook, limit, get_peak_megabytes):
    with pytest.raises(LimitExceededError, match=f"limit (is|of) {limit}"):
        load_cells(make_workbook())
    assert get_peak_megabytes() < 20


def test_long_shared_string_is_truncated(get_peak_megabytes):
    assert load_cells(make_xlsx_with_notes(5000, 1)).text.count("\n") == 5000
    assert get_peak_megabytes() < 30  # the complete notes would take 150 MB


def test_cell_in_the_last_row_and_column():
    book = openpyxl.Workbook()
    book.active.append([1, 2])
    book.active["XFD1048576"] = 3
    assert load_cells(save_to_bytes(book)).text == "1\t2\t\t" + "\n" * 1_048_575 + "\t\t\t3\n"


def test_unpacked_size_is_limited():
    workbook = make_zip(read_zip(make_xlsx("")) | {"xl/filler.xml": bytes(100_000_001)})
    with pytest.raises(LimitExceededError, match="Unpacked"):
        load_cells(workbook)


def test_entities_are_not_expanded():
    sheet_xml = f'<!DOCTYPE a [<!ENTITY a "1">]><worksheet xmlns="{MAIN_NAMESPACE}"/>'
    with pytest.raises(LeastlineError, match="cannot be opened"):
        load_cells(make_xlsx("", sheet_xml=sheet_xml))


@pytest.mark.parametrize("make_workbook", [make_xlsx, make_ods])
@pytest.mark.parametrize(
    "markup",
    ["<a>" * 200 + "</a>" * 200, "<a>" * 500_000 + "</a>" * 500_000, "<a>" * 5000 + "</b>"],
    ids=["within a chunk", "across chunks", "malformed"],
)
def test_nesting_depth_is_limited(make_workbook, markup):
    with pytest.raises(LimitExceededError, match="limit of 100 levels"):
        load_cells(make_workbook(markup))


def test_elements_in_one_row_are_limited():
    with pytest.raises(LimitExceededError, match="limit of 1,000,000 elements"):
        load_cells(make_xlsx(f"<row>{'<c/>' * 1_100_000}</row>"))


@for_each_format
def test_sheet_count_is_limited(write):
    with pytest.raises(LimitExceededError, match="more sheets than the limit of 1,000"):
        load_cells(write(*(SheetSpec([], f"s{index}") for index in range(1001))))
