"""The result as value ± standard error, and its exports."""

from tests.waiting import wait_until

OHMS_LAW_DATA = "I (A)\tU (V)\n1\t2\n2\t3\n3\t5\n4\t4\n5\t6\n"


def test_copied_result_includes_fit_description(user):
    assert "slope = (0.90 ± 0.25) V/A" in user.paste(OHMS_LAW_DATA).get_text("#result")
    user.press("#table tbody tr:nth-child(3) input[type=checkbox]")
    assert "1 row excluded" in user.get_text("#result-row")
    assert user.press("#copy-result").clipboard.splitlines() == [
        "slope = (0.90 ± 0.18) V/A",
        "intercept = (1.05 ± 0.61) V",
        "(U (V) against I (A), 4 points; 1 row excluded)",
    ]


def test_clicked_points_show_no_standard_errors(user):
    user.click_plot(0.2, 0.8).click_plot(0.5, 0.6).click_plot(0.8, 0.2)
    assert "±" not in user.get_text("#result-row")


def test_derived_quantity_shows_value_or_parse_error(user):
    user.paste(OHMS_LAW_DATA).press("#tab-stats").fill_field("#derive", "G (S) = 1/slope")
    assert "G = (1.11 ± 0.31) S" in user.get_text("#result")
    user.fill_field("#derive", "1/<b>slope")
    assert user.get_text("#derived mark") == "<"
    assert "G =" not in user.get_text("#result")


def test_residual_curvature_shows_warning(user):
    user.paste("".join(f"{x}\t{x * x + x % 2}\n" for x in range(12)))
    wait_until(user.page.locator("#warning:has-text('curved')").is_visible)
    assert user.press("#warning").page.is_visible("#fit-summary")
    assert user.select_option("#model", "poly2").page.is_hidden("#warning")


def test_exported_csv_reopens_as_same_fit(user):
    user.paste("t;v\n1;2,5\n2;3,125\n3;5\n4;4\n5;6\n").press("#tab-stats").select_option("#weighting", "1/x")
    line, exported_csv = user.line, user.download("Data as CSV")
    assert "2;3,125;" in exported_csv.decode()
    assert user.paste(OHMS_LAW_DATA).upload(exported_csv, "leastline-data.csv").line == line
