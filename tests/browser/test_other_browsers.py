"""A link, a click, a paste, the table, Steps, a guess and a reload, in Firefox and in WebKit."""

import pytest

from leastline.core.tasks import run_to_completion
from leastline.document.serialization.link import pack_document
from tests.browser.drivers import ENTER, launch_firefox, launch_webkit
from tests.documents import make_document
from tests.waiting import wait_until

PREVIEW = '["`x`||2",[0,10,[2]],[0,10,[2]],[[[[0,0,999,999]]],["5010050200"]]]'
HIDE_RESIDUALS = """(menu =>
  (menu.value = "none", menu.dispatchEvent(new Event("change", { bubbles: true }))))
  (document.getElementById("residuals-of"))"""
WAIT_THREE_FRAMES = """new Promise((done) =>
  requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(() => done(true)))))"""
# The user's line is horizontal, so the topmost green pixel on the right belongs to a handle.
FIND_HANDLE = """((plot) => {
  const { width, height } = plot, box = plot.getBoundingClientRect(), scale = box.width / width;
  const copy = new OffscreenCanvas(width, height).getContext("2d");
  copy.drawImage(plot, 0, 0);
  const { data } = copy.getImageData(0, 0, width, height);
  for (let i = 0; i < width * height; i++) {
    const [red, green, blue, alpha] = data.subarray(4 * i, 4 * i + 4);
    if (i % width > 0.6 * width && alpha > 200 && green > red + 80 && green > blue)
      return `${box.left + (i % width) * scale} ${box.top + (i / width) * scale + 10}`;
  }
})(document.getElementById("plot"))"""


@pytest.mark.parametrize("launch_browser", [launch_firefox, launch_webkit])
def test_main_features_work_in_firefox_and_webkit(launch_browser, site, tmp_path):
    with launch_browser(tmp_path) as driver:

        def wait_for_value(expression, expected):
            wait_until(lambda: driver.evaluate(expression) == expected, timeout=90)

        equation = "document.getElementById('equation').textContent"
        driver.open(f"{site}#{run_to_completion(pack_document(make_document(locked=False), 2000, PREVIEW))}")
        wait_for_value("'ready' in document.documentElement.dataset", True)
        assert driver.evaluate("'preview' in document.documentElement.dataset")
        assert driver.evaluate(equation) == "y = 0.9x + 1.3"

        box = "document.getElementById('plot').getBoundingClientRect()"
        driver.click(driver.evaluate(f"{box}.left") + 150, driver.evaluate(f"{box}.top") + 40)
        wait_for_value("document.getElementById('count').value", "6")

        # Copied from the page's own field, so that the paste is the browser's.
        driver.evaluate("document.getElementById('data-sources').open = true")
        driver.evaluate(
            "(box => (box.value = '1\\t2,5\\n2\\t5\\n', box.focus(), box.select()))"
            "(document.getElementById('paste-box'))"
        )
        driver.press_with_control("x")
        driver.evaluate("document.getElementById('plot').focus()")
        driver.press_with_control("v")
        wait_for_value(equation, "y = 2.5x")
        assert driver.evaluate("document.getElementById('notice').className") == ""

        def click_element(name):
            driver.evaluate(f"document.getElementById('{name}').click()")

        driver.evaluate("(cell => (cell.focus(), cell.select()))(document.getElementById('cell-1-1'))")
        driver.type(f"6{ENTER}")
        wait_for_value(equation, "y = 3.5x − 1")

        click_element("tab-steps")
        wait_for_value("document.getElementById('steps').textContent.includes('5m+3b=14.5')", True)

        click_element("tab-guess")
        wait_for_value("document.getElementById('guess-toggle').textContent", "Draw your line")
        click_element("guess-toggle")
        wait_for_value("document.getElementById('scores').hidden", False)
        driver.evaluate(HIDE_RESIDUALS)
        wait_for_value("document.getElementById('squares').disabled", True)
        driver.evaluate(WAIT_THREE_FRAMES)
        x, y = map(float, driver.evaluate(FIND_HANDLE).split())
        driver.drag((x, y), (x, y - 30), (x, y - 60))
        wait_for_value("document.getElementById('guess-slope').value > 0", True)

        driver.open(site)
        wait_for_value("'ready' in document.documentElement.dataset", True)
        assert driver.evaluate(equation) == "y = 3.5x − 1"
