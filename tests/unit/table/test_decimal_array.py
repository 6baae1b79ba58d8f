from hypothesis import example, given
from hypothesis import strategies as st

from leastline.table.decimal_array import DecimalArray


@given(st.lists(st.integers(-(10**16), 10**16)), st.integers(0, 8))
@example([], 0)
def test_format_cells_matches_format_cell(mantissas, decimal_places):
    values = DecimalArray(mantissas, -decimal_places, decimal_places=[decimal_places] * len(mantissas))
    assert values.format_cells() == [values.format_cell(i) for i in range(len(mantissas))]
