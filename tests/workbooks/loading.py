"""Load a workbook's cells for comparison in tests."""

import pytest

from leastline.core.tasks import run_to_completion
from leastline.reader.decode.typed_cells import TYPED_POINT
from leastline.reader.workbook.loader import load_sheet
from tests.workbooks.sheet_writers import WRITERS

for_each_format = pytest.mark.parametrize("write", WRITERS.values(), ids=WRITERS)


def load_cells(data, sheet_name=""):
    return run_to_completion(load_sheet(data, sheet_name))


def load_lines(data):
    """Return the lines of the default sheet, with "|" between cells and "·" for TYPED_POINT."""
    return load_cells(data).text.replace("\t", "|").replace(TYPED_POINT, "·").splitlines()
