"""A page object that drives the site through real input events."""

from pathlib import Path
from typing import NamedTuple

from tests.waiting import wait_until

_WAIT_FOR_FRAME = "new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)))"
_FIND_PIXELS = """([name, expected]) => {
  const canvas = document.getElementById(name), scale = canvas.width / canvas.clientWidth;
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  copy.drawImage(canvas, 0, 0);
  const { data } = copy.getImageData(0, 0, canvas.width, canvas.height),
    box = canvas.getBoundingClientRect(), positions = [];
  for (let i = 0; i < data.length; i += 4)
    if (data[i + 3] > 150 && expected.every((value, k) => Math.abs(data[i + k] - value) < 6))
      positions.push([box.left + ((i / 4) % canvas.width) / scale,
        box.top + Math.floor(i / 4 / canvas.width) / scale]);
  return positions;
}"""


class DisplayedLine(NamedTuple):
    point_count: float | None
    slope: float | None
    intercept: float | None


class User:
    def __init__(self, page):
        self.page = page

    def open(self, url):
        self.page.goto(url)
        return self.wait_until_ready()

    def wait_until(self, condition):
        """Poll `condition`, sleeping through Playwright so that its route handlers can run."""
        return wait_until(condition, sleep=lambda seconds: self.page.wait_for_timeout(seconds * 1000))

    def wait_until_ready(self):
        self.page.wait_for_selector("html[data-ready]", state="attached")
        return self.wait_until_idle()

    def delay_python(self, navigate):
        """Call `navigate` with the interpreter's download blocked. Return a function that unblocks it."""
        pending_routes = []
        self.page.route("**/*.wasm.bin", lambda route: pending_routes.append(route), times=1)
        with self.page.expect_request("**/*.wasm.bin"):
            navigate()
        assert self.page.is_visible("#download")

        def resume_download():
            self.wait_until(lambda: pending_routes)
            pending_routes[0].continue_()
            return self.wait_until_ready()

        return resume_download

    def reload(self):
        self.page.reload()
        return self.wait_until_ready()

    def wait_until_idle(self):
        self.page.evaluate(_WAIT_FOR_FRAME)
        self.page.wait_for_selector("html:not([data-busy])", state="attached")
        self.page.evaluate(_WAIT_FOR_FRAME)
        return self

    def run_python(self, code):
        script = """async code => {
          const { loadPyodide } = await import(leastline.getAssetUrl("app", "interpreter.js"));
          return (await loadPyodide()).runPython(code);
        }"""
        return self.page.evaluate(script, code)

    def get_text(self, selector):
        return self.wait_until_idle().page.text_content(selector)

    @property
    def equation(self):
        return self.get_text("#equation")

    @property
    def messages(self):
        return self.get_text("#messages")

    @property
    def line(self):
        values = [
            self.wait_until_idle().page.get_attribute(name, "value")
            for name in ("#count", "#slope", "#intercept")
        ]
        return DisplayedLine(*(float(value) if value else None for value in values))

    @property
    def rows(self):
        table_rows = self.wait_until_idle().page.locator("#table tbody tr:not(.new)").all()
        return [
            tuple(cell.input_value() for cell in row.locator("input:not([type])").all()) for row in table_rows
        ]

    @property
    def clipboard(self):
        self.page.wait_for_selector("#notice:has-text('Copied')")
        return self.page.evaluate("navigator.clipboard.readText()")

    def expand_data_sources(self, selector):
        """Expand the section of the paste box and examples if `selector` is hidden in it."""
        if selector.startswith(("#example-", "#paste-box")) and not self.wait_until_idle().page.is_visible(
            selector
        ):
            self.page.focus("#data-sources summary")
            self.press_keys("Enter")

    def press(self, selector):
        self.expand_data_sources(selector)
        self.page.click(selector)
        return self.wait_until_idle()

    def select_option(self, selector, value):
        self.page.select_option(selector, value)
        return self.wait_until_idle()

    def press_keys(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
        return self.wait_until_idle()

    def fill_field(self, selector, text):
        self.page.fill(selector, text)
        return self.press_keys("Tab")

    def paste(self, text, into=None):
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        if into:
            self.expand_data_sources(into)
            self.page.focus(into)
        else:
            self.page.evaluate("document.activeElement.blur()")
        return self.press_keys("ControlOrMeta+v")

    def upload(self, source, name="data"):
        file = source if isinstance(source, Path) else {"name": name, "mimeType": "", "buffer": source}
        self.page.set_input_files("#file", file)
        return self.wait_until_idle()

    def get_canvas_position(self, x_fraction, y_fraction, canvas="#plot"):
        box = self.page.locator(canvas).bounding_box()
        return box["x"] + box["width"] * x_fraction, box["y"] + box["height"] * y_fraction

    def click_plot(self, x_fraction, y_fraction, **options):
        self.page.mouse.click(*self.get_canvas_position(x_fraction, y_fraction), **options)
        return self.wait_until_idle()

    def drag(self, start, stop):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*stop, steps=5)
        self.page.mouse.up()
        return self.wait_until_idle()

    def swipe(self, *touches):
        """Move each of `touches`, a pair of start and end positions, across the screen."""
        session = self.page.context.new_cdp_session(self.page)
        for step in range(9):
            positions = [[a + (b - a) * step / 8 for a, b in zip(*touch, strict=True)] for touch in touches]
            points = [{"x": x, "y": y, "id": i} for i, (x, y) in enumerate(positions)]
            session.send(
                "Input.dispatchTouchEvent",
                {"type": "touchMove" if step else "touchStart", "touchPoints": points},
            )
            self.page.evaluate(_WAIT_FOR_FRAME)
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        return self.wait_until_idle()

    def find_pixels(self, colour, canvas="plot"):
        """Return the viewport positions at which `canvas` has `colour`."""
        return self.wait_until_idle().page.evaluate(_FIND_PIXELS, [canvas, list(bytes.fromhex(colour[1:]))])

    def get_link(self):
        link = self.press("#share").page.input_value("#link")
        self.press_keys("Escape")
        return link

    def export(self, label):
        return self.press("#export").press(f"#export-menu >> text='{label}'")

    def download(self, label):
        with self.page.expect_download() as download:
            self.export(label)
        return download.value.path().read_bytes()
