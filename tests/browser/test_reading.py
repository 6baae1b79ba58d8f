import random
from fractions import Fraction

from tests.documents import FIVE
from tests.reference import CASES, DATA_DIRECTORY, load_expected_values, needs_data
from tests.workbooks.sheet_writers import SheetSpec, write_ods, write_xls, write_xlsx


def test_reference_cases_give_expected_fit(user):
    for case in CASES:
        before = user.paste("1,1\n2,8\n").line
        user.paste(case["text"])
        if "refused" not in case:
            assert user.line == (case["n"], case["slope"], case["intercept"]), case["why"]
            assert user.equation == case.get("equation", user.equation)
        elif case["refused"] == "unreadable":
            assert user.line == before
            assert "has 4 values and “y” has 3" in user.messages
        else:
            assert (user.equation, user.line) == ("", (None, None, None)), case["why"]
            assert user.get_text("#fit-status")
            assert user.page.locator("#messages [data-answer]").count() == 2 * (case["refused"] == "question")


@needs_data
def test_public_files_give_expected_fit(user):
    for name, expected in load_expected_values("real").items():
        user.upload(DATA_DIRECTORY / "real" / name)
        if user.page.is_visible("#pick-x"):
            user.select_option("#pick-x", str(expected["x"] - 1)).select_option(
                "#pick-y", str(expected["y"] - 1)
            )
        assert user.line == (expected["n"], expected["slope"], expected["intercept"]), name


def test_question_is_answered_or_cancelled(user):
    text = "1\t1,250\n2\t2,500\n"
    assert user.paste(FIVE).paste(text).press("#messages >> text=Cancel").equation == "y = 0.9x + 1.3"
    assert user.paste(text).press("#messages button:text-is('1250')").equation == "y = 1250x"


def test_column_question_is_raised_on_selection(user):
    user.paste("a\tb\tc\n1\t2\t1,250\n2\t3\t2,500\n").select_option("#pick-y", "2")
    assert user.press("#messages button:text-is('1.25')").equation == "y = 1.25x"


def test_summary_lists_skipped_lines_and_escapes_markup(user):
    user.paste("<img src=x>,<b>y\n1,2\n2,\n3,<i>\n4,8\n").press("#reading summary")
    assert user.get_text("#reading summary") == "2 points from <img src=x> and <b>y; 2 rows skipped"
    assert user.page.locator("#reading li").all_inner_texts() == [
        "Line 3: y is empty",
        "Line 4: y is not a number (“<i>”)",
    ]
    assert user.page.locator("main img, main b").count() == 0


def test_header_and_separator_overrides_apply(user):
    user.paste("9,1\n1,5\n2,5\n").press("#how-read summary")
    assert user.press("#line-header-1").equation == "y = 5"
    assert user.select_option("#read-separator", "none").rows == [("1", "1.5"), ("2", "2.5")]


def test_dates_name_their_origin_and_unit(user):
    user.paste("day,level\n2026-01-01,10\n2026-01-15,12\n").select_option("#set-time_unit", "weeks")
    assert user.equation == "y = x + 10, x in weeks since 2026-01-01"
    assert user.rows[1] == ("2026-01-15", "12")


def test_second_single_column_is_offered_as_y(user):
    assert "row number" in user.paste("t\n2\n4\n8\n").messages
    assert user.paste("v\n5\n9\n17\n").press("#messages [data-answer]").equation == "y = 2x + 1"


def test_filter_and_swap(user):
    user.paste("set,x,y\na,1,2\nb,1,5\na,2,4\nb,2,9\n").select_option("#pick-rows", "0 a")
    assert user.equation == "y = 2x"
    assert user.press("#swap").equation == "y = 0.5x"


def test_workbook_opens_and_sheet_can_be_selected(user):
    first = SheetSpec([["Title"], [], ["t", "v"], [1, 1.234], [2, None], [3, 0.3], [4, "#DIV/0!"], [5, -7]])
    for book in (write_xls(first), write_ods(first), write_xlsx(first, SheetSpec([[1, 5], [2, 7]], "Two"))):
        assert user.press("#example-five").upload(book).line.point_count == 3
    assert user.reload().select_option("#read-sheet", "Two").equation == "y = 2x + 3"
    assert "cannot be opened" in user.upload(b"PK\x03\x04 broken").messages
    assert user.equation == "y = 2x + 3"


def test_dropped_file_is_decoded_as_windows_1252(user):
    file_bytes = list("T (°C);L (µm)\r\n1;2,5\r\n2;5\r\n".encode("cp1252"))
    script = (
        "b => { const d = new DataTransfer(); d.items.add(new File([new Uint8Array(b)], 'a.csv')); return d }"
    )
    user.page.dispatch_event("#plot", "drop", {"dataTransfer": user.page.evaluate_handle(script, file_bytes)})
    assert user.equation == "y = 2.5x"
    assert "T (°C) and L (µm)" in user.messages


def test_paste_box_accepts_pasted_and_typed_text(phone):
    assert phone.paste(FIVE, into="#paste-box").equation == "y = 0.9x + 1.3"
    phone.expand_data_sources("#paste-box")
    phone.page.focus("#paste-box")
    phone.page.keyboard.type("(0, 1), (1, 3)")
    assert phone.press("#submit-paste-box").equation == "y = 2x + 1"


def test_unlabelled_sum_row_raises_question(user):
    text = "1\t2\n2\t3\n3\t5\n4\t4\n5\t6\n15\t20\n"
    assert user.paste(text).press("#messages button:text-is('a summary row')").line == (5, 0.9, 1.3)
    assert user.reload().get_text("#reading summary") == "5 points from x and y; 1 row skipped"
    assert user.paste(text).press("#messages button:text-is('a data point')").line.point_count == 6


def test_uncertainty_in_cell_can_weight_fit(user):
    user.paste("x\ty\n0\t0 ± 1\n0\t3 ± 2\n1\t4 ± 1\n").press("#tab-stats").select_option(
        "#weighting", "sigma"
    )
    # At x = 0 the line passes through the weighted mean, (0·1 + 3/4) / (1 + 1/4).
    assert user.line == (3, 3.4, 0.6)


def test_new_data_scrolls_equation_into_view_on_phone(phone):
    assert phone.press("#example-women").page.locator("#equation").bounding_box()["y"] > 0


def test_sums_are_exact_in_webassembly(user):
    # The values lie so close together that an error of 1 in any sum would show in the slope.
    randint = random.Random(7).randint
    xs, ys = ([9_999_999 - randint(0, 9) for _ in range(5000)] for _ in "xy")
    user.paste("".join(f"{x / 100:.2f}\t{y / 10**5:.5f}\n" for x, y in zip(xs, ys, strict=True)))
    mean_x, mean_y = Fraction(sum(xs), 5000), Fraction(sum(ys), 5000)
    slope = sum((x - mean_x) * y for x, y in zip(xs, ys, strict=True)) / sum((x - mean_x) ** 2 for x in xs)
    assert user.line == (5000, float(slope / 1000), float((mean_y - slope * mean_x) / 10**5))
