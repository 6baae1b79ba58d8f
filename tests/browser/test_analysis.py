"""Statistics, prediction and export."""

import csv
import io
from xml.etree import ElementTree

import numpy as np
import pytest
import statsmodels.api as sm
from PIL import Image

from leastline.views.figure.theme import LIGHT_PALETTE
from tests.documents import FIVE
from tests.waiting import wait_until
from tests.workbooks.sheet_writers import SheetSpec, write_xlsx

XS, YS = np.array([1, 2, 5, 10, 20, 50.0]), np.array([0.105, 0.198, 0.512, 0.991, 2.04, 4.93])


def test_weighted_calibration_matches_statsmodels(user, device):
    reference_fit = sm.WLS(YS, sm.add_constant(XS), XS**-2).fit()
    user.upload(write_xlsx(SheetSpec([["Dose", "Signal"], *zip(XS, YS, strict=True)], "Standards")))
    user.press("#tab-stats").select_option("#weighting", "1/x2")
    user.press("#show").press("text=Confidence band").press_keys("Escape")
    assert user.line == pytest.approx((6, *reference_fit.params[::-1]))
    user.press("#tab-predict").fill_field("#unknowns", "A: 0.75, 0.77\nB: 3.1\nC: 6.2").press(
        "#calibration-details summary"
    )
    assert user.get_text("#inverses").count("extrapolated") == 1
    assert "ICH 3.3σ/S" in user.get_text("#calibration")

    rows = {
        row[0]: row
        for row in csv.reader(io.StringIO(user.download("Results as CSV").decode("utf-8-sig")))
        if row
    }
    assert float(rows["slope"][2]) == pytest.approx(reference_fit.bse[1])
    assert float(rows["A"][3]) == pytest.approx((0.76 - reference_fit.params[0]) / reference_fit.params[1])
    recipient = device()(user.get_link())
    assert recipient.get_text("#inverses") == user.get_text("#inverses")


def test_flagged_point_is_excluded_only_on_request(user):
    user.press("#example-influence").press("#tab-stats")
    assert "(12, 1.5)" in user.get_text("#flags")
    assert user.line.point_count == 8
    assert user.find_pixels(LIGHT_PALETTE["flag"]) and user.find_pixels(LIGHT_PALETTE["flag"], "residuals")
    user.page.locator("#residuals").scroll_into_view_if_needed()
    x, y = min(user.find_pixels(LIGHT_PALETTE["point"], "residuals"))
    user.page.mouse.click(x + 3, y)
    assert user.get_text("#selection-text") == "(1, 2.1)"
    assert user.press("#flags >> text=Exclude").line.point_count == 7
    assert "repeated" in user.press("#results >> text=Std. error").messages
    assert user.get_text("#comparison") == ""
    assert "Exponential" in user.press("#compare-details summary").get_text("#comparison")


def test_new_uncertainty_column_weights_fit(user):
    user.paste("1,2\n2,4\n3,7\n").press("#tab-stats").select_option("#weighting", "sigma")
    assert "(1, 2)" in user.get_text("#fit-status")
    user.press("#tab-data").paste("1\n1\n0.5\n", into="#cell-0-2").press("#tab-stats")
    assert user.line.slope == pytest.approx(np.polyfit([1, 2, 3], [2, 4, 7], 1, w=[1, 1, 2])[0])
    assert "stated uncertainties" in user.get_text("#results")
    assert "from the scatter" in user.select_option("#set-errors_from", "scatter").get_text("#results")
    assert user.select_option("#model", "theil-sen").press("text=Remove weights").equation == "y = 2.5x − 0.5"


def test_model_options_change_fit_and_reject_invalid_values(user):
    user.paste("(0,1), (1,3), (2,4), (3,20)").select_option("#model", "exp")
    assert user.equation == "y = 0.31783·e^(1.3784x)"
    assert user.press("#by-logs").equation.startswith("y = 0.979")
    assert "(0, 1)" in user.select_option("#model", "power").get_text("#fit-status")
    default_slope = user.select_option("#model", "deming").line.slope
    assert user.fill_field("#variance-ratio", "0.001").line.slope < default_slope
    assert "greater than zero" in user.fill_field("#variance-ratio", "-1").messages
    assert user.page.input_value("#variance-ratio") == "0.001"


def test_exports_contain_fit_and_escape_labels(user):
    user.paste("=SUM(A1),</text>\n" + FIVE[4:]).press("#tab-options").fill_field("#title", "Spring & <mass>")
    image = Image.open(io.BytesIO(user.download("PNG")))
    assert image.width >= 1520
    assert image.getpixel((1, 1)) == (255, 255, 255, 255)
    assert {"Spring & <mass>", "</text>", "y = 0.9x + 1.3"} <= set(
        ElementTree.fromstring(user.download("SVG")).itertext()
    )
    assert user.export("Spreadsheet formula").clipboard == "=0.9*A2+1.3"
    assert user.export("LaTeX").clipboard == "y = 0.9 x + 1.3"
    assert user.export("Copy data").clipboard.splitlines()[:2] == [
        "'=SUM(A1)\t</text>\tFitted\tResidual\tIncluded",
        "1\t2\t2.2\t-0.2\tyes",
    ]
    user.export("Copy image")
    wait_until(lambda: "Copied the figure" in user.messages)
    assert user.page.evaluate("navigator.clipboard.read().then(items => items[0].types)") == ["image/png"]


def test_print_view_shows_report_without_controls(user):
    user.paste(FIVE + "9,0\n").press("#use-5")
    assert user.page.pdf().startswith(b"%PDF")
    user.page.emulate_media(media="print")
    report = user.page.inner_text("body")
    assert all(
        text in report
        for text in ("y = 0.9x + 1.3", "Std. error", "Excluded points", "(9, 0)", "Check the answer")
    )
    assert user.page.is_visible("#report > svg")
    assert not user.page.is_visible("#tabs")


def test_embed_code_gives_interactive_plot(user, site):
    snippet = user.press("#example-five").export("Copy embed code").clipboard
    user.page.route(
        site + "lesson.html",
        lambda route: route.fulfill(
            body=f'<link rel="icon" href="icon.svg">{snippet}', content_type="text/html"
        ),
    )
    user.page.goto(site + "lesson.html")
    frame = user.page.frame_locator("iframe")
    wait_until(frame.locator("html[data-ready]").count)
    assert frame.locator("#equation").text_content() == "y = 0.9x + 1.3"
    assert not frame.locator("#tabs").is_visible()
    frame.locator("#plot").click(position={"x": 200, "y": 60})
    assert frame.locator("#count").text_content() == "6"
