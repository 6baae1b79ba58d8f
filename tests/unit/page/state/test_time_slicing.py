"""The page yields to the browser only between steps, so a step may read only a few blocks."""

from fractions import Fraction

import pytest

from leastline.table.decimal_array import BLOCK_ROWS, DecimalArray
from page.state import series_actions, settings_actions
from tests.page import Page

ROW_COUNT = 12 * BLOCK_ROWS
MAX_BLOCKS_PER_STEP = 5


class BlockCountingPage(Page):
    """A page that records the most blocks whose mantissas one step iterates over."""

    def __init__(self):
        super().__init__()
        self.block_ids, self.max_blocks_read = set(), 0

    def run_tasks(self):
        for progress in super().run_tasks():
            self.max_blocks_read = max(self.max_blocks_read, len(self.block_ids))
            self.block_ids.clear()
            yield progress


@pytest.fixture
def page(monkeypatch):
    page = BlockCountingPage()

    class CountedMantissas(tuple):
        def __iter__(self):
            page.block_ids.add(id(self))
            return super().__iter__()

    def get_mantissas(array):
        return vars(array)["mantissas"]

    def set_mantissas(array, mantissas):
        vars(array)["mantissas"] = CountedMantissas(mantissas)

    monkeypatch.setattr(DecimalArray, "mantissas", property(get_mantissas, set_mantissas))
    yield page
    assert page.max_blocks_read <= MAX_BLOCKS_PER_STEP


def format_rows(format_row):
    return "".join(f"{format_row(i)}\n" for i in range(ROW_COUNT))


@pytest.mark.parametrize(
    ("header", "format_row", "missing_count"),
    [
        ("Year,y", lambda i: f"{1900 + i // 400},{i % 7}", 0),
        ("# missing = -1\nx,y", lambda i: f"{i},{i % 7 * 2 - 6}", 0),
        (
            "# 9999 = unknown, 88 = refused\nx,y",
            lambda i: f"{i},{i % 2 * 100 if i % 512 else 9999}",
            ROW_COUNT // 512,
        ),
        ("x,y", lambda i: f"{i},{-9999 if i == 7 else i % 5 if i % 512 else -999}", ROW_COUNT // 512 + 1),
    ],
    ids=["years", "declared sentinel", "documented sentinels", "two sentinels"],
)
def test_sentinel_detection_yields_between_blocks(page, header, format_row, missing_count):
    page.paste(f"{header}\n{format_rows(format_row)}")
    if page.question:
        page.select_answer("0")
    assert page.fit.n == ROW_COUNT - missing_count


def test_replicate_selection_yields_between_blocks(page):
    page.paste("x1,y1,x2,y2\n" + format_rows(lambda i: f"{i},{3 * i + 1},{i},{3 * i - 1}"))
    series_actions.select_y_columns(page, [1, 3], as_replicates=True)
    assert (page.fit.n, [parameter.value for parameter in page.fit.parameters]) == (2 * ROW_COUNT, [3, 0])


def test_theil_sen_yields_between_blocks(page):
    page.paste("x,y\n" + format_rows(lambda i: f"{2 * i},{i + 4}"))
    settings_actions.set_option(page, "model", "theil-sen")
    assert [parameter.value for parameter in page.fit.parameters] == [Fraction(1, 2), 4]
