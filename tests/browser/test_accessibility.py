from pathlib import Path

import pytest

from tests.waiting import wait_until

AXE_PATH = Path(__file__).resolve().parents[2] / "node_modules" / "axe-core" / "axe.min.js"
VIOLATIONS_SCRIPT = """async () => {
  const { violations } = await axe.run(
    { runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], preload: false });
  return violations.flatMap((violation) =>
    violation.nodes.map((node) => `${violation.id}: ${node.html.slice(0, 150)}`));
}"""
OVERFLOWS_SCRIPT = """() => [document.documentElement,
  ...document.querySelectorAll("[role=tabpanel], .plot-card, .menu")]
  .filter((box) => box.scrollWidth > Math.min(box.clientWidth, 360))
    .map((box) => box.id || box.className || "page")"""
SMALL_TARGETS_SCRIPT = """() => [...document.querySelectorAll("button, select, textarea, input, summary")]
  .map((control) => control.closest("label") ?? control)
  .filter((target) => target.checkVisibility({ visibilityProperty: true }))
  .filter((target) => Math.min(target.offsetWidth, target.offsetHeight) < 43)
    .map((target) => target.outerHTML.slice(0, 100))"""
TABLE = "A rather long name for the x column (units),y,sx,sy,group\n" + "".join(
    f"{i * 1234.567:.3f},{i * 98765.4321 + i % 3 * 999 + (500_000 if i == 9 else 0):.4f},"
    f"1,900,{'ab'[i % 2]}\n"
    for i in range(1, 14)
)


def visit_every_view(user):
    """Open every panel, menu and kind of message, and yield a name for each."""
    yield "empty"
    user.paste(TABLE + "x,,,,\n9,,,,a\n").press("#reading summary").press("#how-read summary").press("#use-1")
    yield "data"
    user.press("#tab-steps")
    yield "steps"
    user.select_option("#steps-form", "parabolas").press("#single-step").press("#step-next").press(
        "#step-next"
    ).press("#step-next")
    yield "one step"
    if user.page.is_visible("#present"):
        user.press("#present")
        yield "presentation"
        user.press("#present")
    user.press("#tab-guess").press("#guess-toggle")
    yield "guess"
    user.press("#show")
    yield "show"
    user.press_keys("Escape").press("#x-axis")
    yield "axis"
    user.press("#begin-range").select_option("#pick-rows", "4")
    yield "range and series"
    user.press("#clear-range").select_option("#pick-rows", "-1 ")
    user.press("#tab-stats").select_option("#weighting", "sigma")
    for name in ("quantile", "anova", "compare"):
        user.press(f"#{name}-details summary")
    yield "stats"
    user.press("#tab-predict").fill_field("#at", "5000 99999").fill_field("#unknowns", "A: 300000.5").press(
        "#calibration-details summary"
    )
    yield "predict"
    user.press("#tab-options").select_option("#model", "poly10")
    yield "options"
    user.select_option("#model", "exp").press("#parameters summary")
    yield "curve"
    user.select_option("#model", "york").press("#export")
    yield "export"
    user.press_keys("Escape").press("#share")
    wait_until(user.page.locator("#qr svg").is_visible)
    yield "share"
    user.press_keys("Escape").paste("1\t1,250\n2\t2,500\n")
    yield "question"


@pytest.mark.parametrize(
    ("scheme", "phone"), [("light", False), ("dark", False), ("light", True), ("dark", True)]
)
def test_every_view_passes_accessibility_checks(device, scheme, phone):
    user = device(phone=phone, color_scheme=scheme)()
    user.page.evaluate(AXE_PATH.read_text())
    checks = [VIOLATIONS_SCRIPT, OVERFLOWS_SCRIPT, SMALL_TARGETS_SCRIPT] if phone else [VIOLATIONS_SCRIPT]
    violations = [
        f"{view_name}: {violation}"
        for view_name in visit_every_view(user)
        for check in checks
        for violation in user.page.evaluate(check)
    ]
    assert not violations, "\n".join(violations)


def test_help_opens_accessible_manual(phone):
    with phone.page.context.expect_page() as page_event:
        phone.press("#help")
    manual = page_event.value
    manual.wait_for_load_state()
    assert manual.text_content("h1") == "Using the page"
    manual.evaluate(AXE_PATH.read_text())
    assert manual.evaluate(VIOLATIONS_SCRIPT) + manual.evaluate(OVERFLOWS_SCRIPT) == []


def test_tabs_and_menus_support_keyboard(user):
    user.press("#example-five").page.focus("#tab-data")
    assert user.press_keys("ArrowRight").page.is_visible("#steps")
    user.page.focus("#export")
    assert user.press_keys("Enter", "Tab").page.evaluate("document.activeElement.textContent") == "PNG"
