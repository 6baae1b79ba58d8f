from leastline.table.column import Column
from leastline.table.table import ColumnSelection, RowGroup, Series, Table

COLUMNS = tuple(map(Column, "abcd"))
NEW_SELECTION = ColumnSelection(x=1, y=2, y_error=0)


def test_plain_table_has_one_unnamed_series():
    table = Table(COLUMNS).replace_selection(NEW_SELECTION)
    assert table.series == (Series(selection=NEW_SELECTION),)
    assert not table.has_named_series


def test_replace_selection_sets_every_row_group():
    table = Table(COLUMNS, series=(Series("A", group=RowGroup(3, 0)), Series("B", group=RowGroup(3, 1))))
    assert {series.selection for series in table.replace_selection(NEW_SELECTION).series} == {NEW_SELECTION}


def test_replace_selection_sets_only_current_column_series():
    table = Table(COLUMNS, series=(Series("A"), Series("B", ColumnSelection(y=3))), current=1)
    selections = [series.selection for series in table.replace_selection(NEW_SELECTION).series]
    assert selections == [ColumnSelection(), NEW_SELECTION]


def test_column_indexes_include_column_zero_and_omit_absent_errors():
    assert NEW_SELECTION.column_indexes == [1, 2, 0]
