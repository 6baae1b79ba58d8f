"""Frame times of dragging, panning and zooming, and heap growth."""

from statistics import median

from playwright.sync_api import Page

from . import data
from .harness import Harness, format_duration, time_paste

_DRAG = """async ([count]) => {
  probes.sendPointerEvent("pointerdown", ...window.dragStart);
  const times = await probes.timeFrames(count, (i) =>
    probes.sendPointerEvent("pointermove", dragStart[0] + 8 + i, dragStart[1] - 8 - i));
  probes.sendPointerEvent("pointerup", 0, 0);
  return times;
}"""
_DRAG_RANGE = """async (count) => {
  probes.sendPointerEvent("pointerdown", 150, 200, { shiftKey: true });
  const times = await probes.timeFrames(count, (i) =>
    probes.sendPointerEvent("pointermove", 300 + 4 * i, 200));
  probes.sendPointerEvent("pointerup", 0, 0);
  return times;
}"""
_FIND_POINT = """() => {
  for (let y = 200; y < 600; y += 4) {
    probes.sendPointerEvent("pointerdown", 400, y % 400);
    probes.sendPointerEvent("pointerup", 400, y % 400);
    if (!document.getElementById("selection").className) return void (window.dragStart = [400, y % 400]);
  }
  throw new Error("no point to drag");
}"""
_ZOOM = """() => probes.timeFrames(30, (i) => document.getElementById("plot").dispatchEvent(
  new WheelEvent("wheel", { deltaY: i % 6 < 3 ? -30 : 30, clientX: 400, clientY: 400, cancelable: true })))"""
_REPEAT_DRAGS = """async (count) => {
  for (let i = 0; i < count; i++) {
    const [from, to] = i % 2 ? [20, 0] : [0, 20];
    probes.sendPointerEvent("pointerdown", dragStart[0], dragStart[1] - from);
    probes.sendPointerEvent("pointermove", dragStart[0], dragStart[1] - to);
    probes.sendPointerEvent("pointerup", dragStart[0], dragStart[1] - to);
    if (i % 10 == 0) await new Promise(requestAnimationFrame);
  }
}"""


def _select_point(page: Page) -> None:
    page.evaluate(_FIND_POINT)
    page.check("#editing")
    page.wait_for_timeout(2000)


def _prepare_drag(page: Page, row_count: int) -> None:
    time_paste(page, data.generate_clean_table(row_count))
    page.click("#show")
    for band in ("confidence_band", "prediction_band"):
        page.check(f"[data-setting={band}]")
    page.keyboard.press("Escape")
    _select_point(page)


def measure_drag_frame(page: Page) -> float:
    _select_point(page)
    return float(median(page.evaluate(_DRAG, [60])))


def benchmark_interaction(harness: Harness) -> None:
    for row_count, limit in ((1000, 16.7), (100_000, 33.3)):
        with harness.open_page() as page:
            _prepare_drag(page, row_count)
            before = page.get_attribute("#slope", "value")
            frame_time = median(page.evaluate(_DRAG, [90]))
            if page.get_attribute("#slope", "value") == before:
                raise RuntimeError("The drag did not change the slope")
            harness.report(
                f"drag with bands, {row_count:,} points", "frame time", frame_time * 1000, limit, " ms"
            )
    with harness.open_page() as page:
        time_paste(page, data.generate_clean_table(100_000))
        page.wait_for_timeout(2000)
        frame_time = median(page.evaluate(_DRAG_RANGE, 90))
        if "Only" not in (page.text_content("#conditions") or ""):
            raise RuntimeError("The drag set no range")
        harness.report("drag a range, 100,000 points", "frame time", frame_time * 1000, 33.3, " ms")
    with harness.open_page() as page:
        time_paste(page, data.generate_clean_table(1_000_000))
        page.wait_for_timeout(6000)
        page.evaluate("window.dragStart = [300, 150]")
        for name, frame_times in (("pan", page.evaluate(_DRAG, [30])), ("zoom", page.evaluate(_ZOOM))):
            frame_time = median(frame_times)
            harness.report(
                f"{name}, 1,000,000 points",
                f"{1 / frame_time:.0f} frames a second",
                frame_time * 1000,
                100,
                " ms",
            )
        harness.report("heap at 1,000,000 rows", "", page.evaluate("probes.getHeapMegabytes()"), 600, " MB")


def benchmark_memory(harness: Harness) -> None:
    with harness.open_page() as page:
        _prepare_drag(page, 1000)
        page.evaluate(_REPEAT_DRAGS, 1000)
        before = page.evaluate("probes.getHeapMegabytes()")
        seconds = page.evaluate(f"probes.timeAction(() => ({_REPEAT_DRAGS})(5000))")[0]
        after = page.evaluate("probes.getHeapMegabytes()")
        harness.report(
            "heap over 5,000 drags",
            f"{before:.0f} MB to {after:.0f} MB, in {format_duration(seconds)}",
            after / before,
            1,
        )
    with harness.open_page() as page:
        heaps = []
        for count in (100, 200):
            for _ in range(count):
                time_paste(page, data.generate_clean_table(20_000))
            heaps.append(page.evaluate("probes.getHeapMegabytes()"))
        harness.report(
            "heap over 200 pastes of 20,000 rows",
            f"{heaps[0]:.0f} MB to {heaps[1]:.0f} MB",
            heaps[1] / heaps[0],
            1,
        )
