"""The preview of a link or a reload, and the transition to the live page."""

import json
import math
import random

import pytest

import leastline
from leastline.core.tasks import run_to_completion
from leastline.document.serialization.link import pack_document, unpack_document
from leastline.views.figure.theme import LIGHT_PALETTE
from tests.documents import FIVE, format_table, make_document
from tests.reference import load_released_records

RESERVED_SELECTOR = "[style*='--reserved']"
SECOND_LINE_SCRIPT = """() => {
  const texts = document.createTreeWalker(document.getElementById("equation"), NodeFilter.SHOW_TEXT);
  const letters = [], range = new Range();
  for (let text; (text = texts.nextNode()); )
    for (let i = 0; i < text.length; i++) {
      range.setStart(text, i), range.setEnd(text, i + 1);
      letters.push([text.data[i], range.getBoundingClientRect().top]);
    }
  return letters.filter(([, top]) => top > letters[0][1] + 10).map(([letter]) => letter).join("").trim();
}"""


def generate_thirty_points():
    rng = random.Random(5)
    xs = [rng.uniform(1, 1000) for _ in range(30)]
    return format_table([f"{x:.3f}" for x in xs], [f"{2 * x + rng.gauss(170, 20):.3f}" for x in xs])


def capture_screen(user):
    texts = [user.page.inner_text(name) for name in ("#equation", "#result-row")]
    return texts, [user.find_pixels(LIGHT_PALETTE[colour]) for colour in ("point", "fit", "grid")]


def compute_max_distance(pixels, others):
    """Return the directed Hausdorff distance from a sample of `pixels` to `others`."""
    return max(
        min(math.dist(pixel, other) for other in others) for pixel in pixels[:: len(pixels) // 100 + 1]
    )


def assert_preview_matches_live_page(user, release):
    assert user.page.get_attribute("html", "data-preview") == ""
    assert "Python is starting" in user.page.inner_text("#loading")
    texts, marks = capture_screen(user)
    live_texts, live_marks = capture_screen(release())
    assert texts == live_texts
    for before, after in zip(marks, live_marks, strict=True):
        assert max(compute_max_distance(before, after), compute_max_distance(after, before)) <= 3


def test_link_preview_matches_live_page_on_phone(user, device):
    link = user.paste(generate_thirty_points()).get_link()
    fragment = link.partition("#")[2]
    assert (
        0
        < len(fragment)
        - len(run_to_completion(pack_document(run_to_completion(unpack_document(fragment)), 32_000)))
        <= 250
    )
    recipient = device(phone=True, device_scale_factor=1)(None)
    assert_preview_matches_live_page(recipient, recipient.delay_python(lambda: recipient.page.goto(link)))


def test_preview_collapses_paste_box_but_accepts_data(user, device):
    link = user.paste(generate_thirty_points()).get_link()
    recipient = device()(None)
    release = recipient.delay_python(lambda: recipient.page.goto(link))
    recipient.page.wait_for_selector("html[data-preview]", state="attached")
    assert not recipient.page.is_visible("#paste-box")
    recipient.page.click("#data-sources summary")
    recipient.page.fill("#paste-box", "1,3\n2,5\n3,7")
    assert release().line == (3, 2, 1)


def test_preview_fades_after_paste(user, device):
    link = user.paste(generate_thirty_points()).get_link()
    recipient = device()(None)
    release = recipient.delay_python(lambda: recipient.page.goto(link))
    recipient.page.wait_for_selector("html[data-preview]", state="attached")

    def get_opacity():
        return recipient.page.eval_on_selector(".headline", "line => +getComputedStyle(line).opacity")

    assert get_opacity() == 1
    assert recipient.paste("1,3\n2,5\n3,7") and get_opacity() < 0.5
    assert (release().line, get_opacity()) == ((3, 2, 1), 1)


def test_api_link_has_preview(device, site):
    line = leastline.read("L (m),T (s)\n" + generate_thirty_points().partition("\n")[2]).fit()
    recipient = device()(None)
    assert_preview_matches_live_page(
        recipient, recipient.delay_python(lambda: recipient.page.goto(line.link(site)))
    )
    student = device()(None)
    student.delay_python(lambda: student.page.goto(line.link(site, hide_best=True)))
    assert student.get_text("#fit-status") == "The best line is hidden."
    assert student.find_pixels(LIGHT_PALETTE["point"]) and not (
        student.equation or student.find_pixels(LIGHT_PALETTE["fit"])
    )


def test_reload_shows_preview_and_replays_click(user):
    user.click_plot(0.3, 0.7).click_plot(0.5, 0.4).click_plot(0.7, 0.3)
    assert_preview_matches_live_page(user, user.delay_python(user.page.reload))
    release = user.delay_python(user.page.reload)
    ring = user.click_plot(0.5, 0.8).page.locator(".tap").bounding_box()
    assert (
        math.dist(
            (ring["x"] + ring["width"] / 2, ring["y"] + ring["height"] / 2),
            user.get_canvas_position(0.5, 0.8),
        )
        < 2
    )
    assert release().line.point_count == 4
    assert not user.page.query_selector(".tap")


def test_preview_omits_hidden_fit_and_ignores_corrupt_link(device, site):
    link = device()(
        f"{site}#{run_to_completion(pack_document(make_document(FIVE, hide_best=True)))}"
    ).get_link()
    altered = link[:-4] + ("A" if link[-4] != "A" else "B") + link[-3:]
    for address, has_points in ((link, True), (link[:-9] + "Z", False), (altered, False)):
        recipient = device()(None)
        recipient.delay_python(lambda recipient=recipient, address=address: recipient.page.goto(address))
        assert bool(recipient.find_pixels(LIGHT_PALETTE["point"])) == has_points
        assert (recipient.equation, recipient.find_pixels(LIGHT_PALETTE["fit"])) == ("", [])
        assert not any(number in recipient.page.inner_text(".headline") for number in ("0.9", "1.3"))


def test_forged_preview_is_escaped_and_replaced(device, site):
    forged = json.dumps(["<img src=x>|<b>|forged=9", [0, 1e9, [1e-9]], [0, 1, [["<i>", 5]]], [["99999"]]])
    recipient = device()(None)
    release = recipient.delay_python(
        lambda: recipient.page.goto(
            f"{site}#{run_to_completion(pack_document(make_document(), 2000, forged))}"
        )
    )
    assert recipient.equation == "y = <img src=x>"
    assert recipient.page.locator(".headline :is(img, b)").count() == 0
    assert release().equation == "y = 0.9x + 1.3"
    assert recipient.page.inner_text("#count-figure").split() == ["n", "5"]


def test_preview_renders_nested_superscripts(user):
    user.paste(format_table([0, 10**9, 2 * 10**9], [1, 2, 4])).select_option("#model", "exp")
    user.delay_python(user.page.reload)
    assert user.page.locator("#equation sup").all_text_contents() == ["6.931×10−10x", "−10"]


def test_deleting_document_in_another_tab_removes_preview(device, site):
    new_tab = device()
    user, other = new_tab().paste("secret,v\n0,0\n1,7\n").reload(), new_tab()
    record = user.page.evaluate("history.state.record")
    user.page.goto(site + "licences/")
    other.page.evaluate("name => navigator.locks.request(name, () => {})", record)  # once it is free
    other.press("#delete-all").press("text=Delete earlier work")
    other.page.wait_for_selector("#saved-documents", state="hidden")
    assert "secret" not in user.page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_only_taps_on_current_preview_are_replayed(user):
    release = user.click_plot(0.3, 0.7).click_plot(0.7, 0.3).delay_python(user.page.reload)
    user.drag(user.get_canvas_position(0.3, 0.2), user.get_canvas_position(0.5, 0.2)).click_plot(0.8, 0.8)
    user.paste("0,0\n1,7\n").click_plot(0.3, 0.2)
    assert release().line == (2, 7, 0)
    assert user.press("#undo").line.point_count == 3


def test_hash_change_ends_preview(user, site):
    release = user.paste("0,0\n1,7\n").delay_python(user.page.reload)
    user.click_plot(0.8, 0.8).page.goto(f"{site}#{run_to_completion(pack_document(make_document()))}")
    user.page.wait_for_selector("html:not([data-preview])", state="attached")
    assert "7" not in user.page.inner_text(".headline")
    assert not user.find_pixels(LIGHT_PALETTE["fit"])
    assert release().equation == "y = 0.9x + 1.3"
    assert user.page.is_visible("#count")


def test_preview_escapes_separators_in_labels(device, site):
    line = leastline.fit([1, 2, 3, 4], [2, 3, 5, 4], x_label="t (~s)", y_label="|v|, a=b (%41)", y_as="2y")
    recipient = device()(None)
    recipient.delay_python(lambda: recipient.page.goto(line.link(site)))
    assert recipient.get_text("#equation small") == "where y is 2(|v|, a=b / %41)"
    assert recipient.get_text("#result li") == "slope = (1.60 ± 0.85) per ~s"


def test_preview_reserves_space_for_scores(device, site):
    exercise = make_document(FIVE, hide_best=True).replace_settings(guess_slope=1, guess_intercept=0)
    link = device()(f"{site}#{run_to_completion(pack_document(exercise))}").get_link()
    assert_plot_does_not_shift(device()(None), link)


@pytest.mark.parametrize(
    "options",
    [
        {"model": "poly2"},
        {"model": "exp"},
        {"model": "4pl"},
        {"from_": 3},
        {"sy": "+-0.1", "extremes": True},
        {"group": "g"},
        {"formula": "a*x/(b + x)"},
    ],
    ids=str,
)
def test_api_link_reserves_space_for_controls(device, site, options):
    rows = "".join(f"{x},{10 * x / (3 + x) + x % 3:.2f},{'abc'[x % 3]}\n" for x in range(1, 19))
    link, recipient = leastline.read("x,y,g\n" + rows).fit(**options).link(site), device()(None)
    release = recipient.delay_python(lambda: recipient.page.goto(link))
    before = recipient.wait_until_idle().page.locator("#plot").bounding_box()
    assert recipient.page.eval_on_selector("#under-plot", "part => part.scrollHeight <= part.clientHeight")
    assert release().page.locator("#plot").bounding_box() == pytest.approx(before, abs=15)  # a line of text


def assert_plot_does_not_shift(recipient, link):
    release = recipient.delay_python(lambda: recipient.page.goto(link))
    recipient.page.wait_for_selector("html[data-preview]", state="attached")
    before = recipient.wait_until_idle().page.locator("#plot").bounding_box()
    assert release().page.locator("#plot").bounding_box() == pytest.approx(before, abs=1)
    assert not recipient.page.query_selector(f"{RESERVED_SELECTOR}, [style*='visibility']")
    assert "lorem" not in recipient.page.text_content("main")


def test_api_link_reserves_space_for_scores(device, site):
    link = leastline.read(FIVE).fit().link(site, hide_best=True, guess_slope=0, guess_intercept=5)
    assert_plot_does_not_shift(device()(None), link)


def test_page_link_reserves_space_for_wrapped_messages(device, site):
    link = device()(leastline.read(FIVE).fit(sy=0.1, extremes=True).link(site)).get_link()
    assert_plot_does_not_shift(device()(None), link)


def test_placeholders_follow_window_width(device, site):
    rows = "".join(f"{x},{x + x % 2},{'abc'[x % 3]}\n" for x in range(12))
    link = leastline.read("x,y,g\n" + rows).fit(group="g").link(site, hide_best=True)
    assert_plot_does_not_shift(device(viewport={"width": 1000, "height": 900})(None), link)


@pytest.mark.parametrize(
    ("name", "colour"),
    [
        ("series from groups", "series1"),
        ("exercise settings", "point"),
        ("york with weight columns", "point"),
    ],
)
def test_released_preview_is_painted(device, site, name, colour):
    record, recipient = load_released_records("links")[f"version-2/{name}"], device()(None)
    recipient.delay_python(lambda: recipient.page.goto(f"{site}#{record['link']}"))
    recipient.page.wait_for_selector("html[data-preview]", state="attached")
    assert recipient.find_pixels(LIGHT_PALETTE[colour]) and recipient.page.query_selector(RESERVED_SELECTOR)


@pytest.mark.parametrize("is_embedded", [False, True])
def test_controls_of_exercise_with_series_do_not_shift(device, site, is_embedded):
    rows = "".join(f"{x},{x + x % 2},{'abc'[x % 3]}\n" for x in range(12))
    fits = leastline.read("x,y,g\n" + rows).fit(group="g")
    link = fits.link(f"{site}?embed" if is_embedded else site, hide_best=True)
    recipient = (device(viewport={"width": 720, "height": 540}) if is_embedded else device(phone=True))(None)
    release = recipient.delay_python(lambda: recipient.page.goto(link))
    before = recipient.wait_until_idle().page.locator("#editing").bounding_box()
    assert release().page.locator("#editing").bounding_box() == pytest.approx(before, abs=5)


def test_embed_reserves_no_space_for_absent_controls(device, site):
    link = leastline.fit([1, 2, 3], [2, 3, 5], sy=0.5).link(site + "?embed")
    assert device()(link).page.is_hidden("#under-plot")


def test_malformed_preview_releases_reserved_space(device, site):
    forged = json.dumps(["`x`", None, None, [], 0, 0, "", "", 0, 0, "", 300])
    assert not device()(
        f"{site}#{run_to_completion(pack_document(make_document(), 2000, forged))}"
    ).page.query_selector(RESERVED_SELECTOR)


def test_equation_wraps_before_sign(device, site):
    ys = [-1234.5 * x**3 - 98765 * x - 4321 + x % 3 for x in range(12)]
    recipient = device(phone=True)(None)
    link = leastline.fit(range(12), ys, model="poly3").link(site)
    release = recipient.delay_python(lambda: recipient.page.goto(link))
    for reach_stage in (recipient.wait_until_idle, release):
        reach_stage()
        for width in range(300, 400, 10):
            recipient.page.set_viewport_size({"width": width, "height": 740})
            assert recipient.page.evaluate(SECOND_LINE_SCRIPT).startswith(("+ ", "− "))
