"""Several series and replicates."""

import pytest

from leastline.views.figure.theme import LIGHT_PALETTE

GROUPS = "Dose,Response,Arm\n1,2,a\n1,1,b\n2,4.1,a\n2,2.1,b\n3,6,a\n3,3,b\n"
TRIPLICATES = "Conc\tOD 1\tOD 2\tOD 3\n1\t1\t1.1\t0.9\n2\t2\t2\t3.5\n3\t3\t3.1\t2.9\n"


def test_groups_are_compared_exported_and_shared(device):
    user = device()().paste(GROUPS).select_option("#pick-rows", "2")
    assert (user.line.point_count, user.line.slope) == (3, 2)
    assert user.get_text("#verdict").startswith("The slopes differ")
    assert user.find_pixels(LIGHT_PALETTE["series0"]) and user.find_pixels(LIGHT_PALETTE["series1"])
    line = user.press("#series-1").line
    assert (line.point_count, line.slope, user.rows[1]) == (3, 1, ("2", "2.1"))
    assert "Common slope" in user.press("#verdict").get_text("#differences")
    assert "2 series" in user.get_text("#description")
    figure = user.download("SVG").decode()
    assert "a: y = 2x + 0.03333" in figure and "b: y = x + 0.03333" in figure
    recipient = device()(user.press("#hide-series-0").get_link())
    assert recipient.page.locator("#legend li").count() == 1
    assert (recipient.line.point_count, recipient.line.slope) == (3, 1)
    line = user.reload().press("#series-0").line
    assert (line.point_count, line.slope) == (3, 2)


def test_clicks_add_second_series(user):
    user.click_plot(0.3, 0.7).click_plot(0.6, 0.4)
    first_line = user.line
    user.press("#y-axis").press("#axis-add-series").click_plot(0.3, 0.3).click_plot(0.7, 0.6).click_plot(
        0.8, 0.8
    )
    assert user.line.point_count == 3 and user.line.slope < 0
    assert user.press("#series-0").line == first_line


def test_assumed_replicates_can_be_excluded_or_split(user):
    assert user.paste(TRIPLICATES).line.point_count == 9
    user.press("#cell-1-3").press("#exclude-rows").select_option("#readings", "sd")
    assert user.line == pytest.approx((8, 1, 0))
    assert user.press("#assumptions button[name=y]").line == (3, 1, 0)
    user.select_option("#pick-y", "several").press("#y-columns >> text=OD 3").press("#as-series")
    assert user.page.locator("#legend b").all_text_contents() == ["OD 1", "OD 3"]
