from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from leastline.core.tasks import run_to_completion
from leastline.document import point_edits
from leastline.document.cell_input import enter_cell, join_single_columns, paste_cells
from leastline.document.document import Document
from leastline.reader.selection import filter_rows, select_columns
from leastline.table.block import RowPosition
from leastline.table.edits import remove_rows, set_excluded
from tests.documents import apply_to_table, format_table, get_points, make_document
from tests.reference import generate_decimals

ACTIONS = st.tuples(
    st.sampled_from(["add", "move", "remove", "exclude"]),
    st.integers(0, 99),
    generate_decimals(),
    generate_decimals(),
)


@given(st.lists(ACTIONS, max_size=25))
def test_random_point_edits_match_list_model(actions):
    document, expected = Document(), []
    for kind, index, x, y in actions:
        x, y = Fraction(x), Fraction(y)
        if kind == "add" or not expected:
            document = point_edits.add_point(document, x, y)
            expected.append([x, y, True])
            continue
        index %= len(expected)
        row = next(document.table.iter_rows(index))
        if kind == "move":
            document, expected[index][:2] = point_edits.move_point(document, row, x, y), (x, y)
        elif kind == "remove":
            document = apply_to_table(remove_rows, document, [row])
            del expected[index]
        else:
            document, expected[index][2] = (
                apply_to_table(set_excluded, document, [row], expected[index][2]),
                not expected[index][2],
            )
    assert get_points(document) == [(x, y) for x, y, is_included in expected if is_included]


def test_edit_replaces_and_rescales_only_its_block():
    before = make_document(format_table(range(10_000), range(10_000)))
    after = point_edits.move_point(before, RowPosition(1, 5), None, Fraction(1, 10**300))
    assert [old is new for old, new in zip(before.table.blocks, after.table.blocks, strict=True)].count(
        False
    ) == 1
    assert [block.columns[1].exponent for block in after.table.blocks].count(-300) == 1


def test_selecting_another_column_keeps_edits_and_exclusions():
    document = make_document("a,b,c\n1,10,100\n2,20,200\n3,30,300\n4,40,400\n")
    document = apply_to_table(
        set_excluded, apply_to_table(remove_rows, document, [RowPosition(0, 0)]), [RowPosition(0, 1)], True
    )
    document = point_edits.add_point(
        point_edits.move_point(document, RowPosition(0, 0), Fraction(7), None), Fraction(9), Fraction(90)
    )
    assert get_points(apply_to_table(select_columns, document, document.table.selection._replace(y=2))) == [
        (7, 200),
        (4, 400),
    ]


def test_paste_skips_filtered_rows_and_appends_rows():
    document = apply_to_table(filter_rows, make_document("g,x,y\na,1,1\nb,2,2\na,3,3\nb,4,4\n"), "g", "a")
    document = apply_to_table(paste_cells, document, 1, [1, 2], "5\t50\n6\t60\n")
    assert get_points(document) == [(1, 1), (5, 50), (6, 60)]
    assert get_points(apply_to_table(filter_rows, document, "g", "b")) == [(2, 2), (4, 4), (6, 60)]


def test_pasted_column_keeps_blank_cells_and_decimal_commas():
    document = apply_to_table(paste_cells, make_document(), 0, [1], "1,5\n\n2,25\n")
    assert get_points(document) == [(1, 1.5), (3, 2.25), (4, 4), (5, 6)]


def test_typing_dates_into_empty_table_makes_date_column():
    document = Document()
    for position, column, text in [(0, 0, "2026-03-05"), (0, 1, "1"), (1, 0, "1 March 2026"), (1, 1, "2")]:
        document = document.replace_table(
            run_to_completion(enter_cell(document.table, position, column, text))[0]
        )
    assert get_points(document) == [(4, 1), (0, 2)]


def test_single_columns_join_as_x_and_y():
    assert get_points(
        Document(
            run_to_completion(
                join_single_columns(
                    make_document("t\n1\n2\n4\n").table, make_document("v\n1.250\nNA\n7\n").table
                )
            )
        )
    ) == [
        (1, 1.25),
        (4, 7),
    ]
