"""Import and paint sample tables while the page is idle, so that the first paste is as fast as later ones."""

import asyncio
from importlib import import_module

import js

from leastline.views.figure.plot import build_plot
from leastline.views.figure.theme import LIGHT_PALETTE

from .browser.app import App
from .plot import painter
from .state.store import State

_READER = ("leastline.reader.parsers.cells", "leastline.reader.selection", "leastline.reader.pipeline")
# The browser compiles each WebAssembly function on first use, and optimises it once it is hot.
_ROW_COUNTS = (60, 10_000)
_DISTINCT_ROW_COUNT = 250
_PAINT_COUNT = 3  # after one paint, the per-pixel loops are still 50% slower


def _generate_table(row_count: int) -> str:
    lines = [f"{i * 13.7:.2f}\t{i * i % 997 - 0.5}\n" for i in range(min(row_count, _DISTINCT_ROW_COUNT))]
    return "x\ty\n" + "".join(lines) * (row_count // len(lines))


async def warm_up(app: App, size: tuple[float, float]) -> None:
    await asyncio.sleep(0.03)  # let the first frame paint
    for module in (*_READER, "page.data_import.paste_box", "page.state.settings_actions"):
        await asyncio.sleep(0.01)
        import_module(module)
    from .state.import_actions import import_text

    for row_count in _ROW_COUNTS:
        await app.jobs.wait_until_idle()
        state = State()
        import_text(state, _generate_table(row_count))
        await app.jobs.run(state.run_tasks(), background=True)
        figure = build_plot(state.analysis, state.view, size)
        for _ in range(_PAINT_COUNT):
            await asyncio.sleep(0.01)
            painter.paint_figure(app.cloud_module, js.OffscreenCanvas.new(1, 1), figure, 1, LIGHT_PALETTE)
