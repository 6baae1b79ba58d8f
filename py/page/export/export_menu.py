"""The Export menu: the figure, the equation and the tables."""

from collections.abc import Sequence
from functools import partial
from itertools import batched
from typing import Any

import js
from pyodide.ffi import create_once_callable

from leastline.core.errors import LeastlineError
from leastline.core.tasks import map_with_progress
from leastline.document.analysis import Analysis
from leastline.views.export import export_data_chunks, export_results
from leastline.views.figure.svg import build_export_figure, export_svg
from leastline.views.figure.theme import LIGHT_PALETTE
from leastline.views.result_format import format_equation_lines, format_latex_equations, format_result_text
from leastline.views.spreadsheet import format_spreadsheet_formula
from page.browser import dom, tabs
from page.browser.app import App
from page.browser.outputs import copy_to_clipboard, create_blob, download_file
from page.plot.painter import paint_figure

from .export_action import as_export_action

_PNG_SCALE = 3
_CHUNKS_PER_BLOB = 16  # each blob costs a round trip to the browser process
_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel does not read a CSV file as UTF-8


def toggle_menu(app: App) -> None:
    app.menus.toggle("export", partial(app.run_when_idle, lambda: app.menus.open("export")))


def edit_labels(app: App) -> None:
    tabs.focus_option(app, "title")


def _create_no_fit_error(app: App) -> LeastlineError:
    return LeastlineError(f"There is no fit to export. {app.fit_unavailable_reason}")


def _get_fitted_analysis(app: App) -> Analysis:
    """Return the analysis, or raise LeastlineError if no series has a visible fit."""
    if not app.visible_analysis.fitted_series:
        raise _create_no_fit_error(app)
    return app.analysis


@as_export_action
async def copy_equation(app: App) -> None:
    await copy_to_clipboard(app, "\n".join(format_equation_lines(_get_fitted_analysis(app))), "the equation")


@as_export_action
async def copy_result(app: App) -> None:
    await copy_to_clipboard(app, format_result_text(_get_fitted_analysis(app)), "the result")


@as_export_action
async def copy_latex(app: App) -> None:
    await copy_to_clipboard(app, format_latex_equations(_get_fitted_analysis(app)), "the equation as LaTeX")


@as_export_action
async def copy_formula(app: App) -> None:
    if app.fit is None:
        raise _create_no_fit_error(app)
    document = app.document
    x_name, y_name = (
        document.get_quantity(axis).name if axis in document.formulas else axis for axis in "xy"
    )
    description = f"the formula{'' if y_name == 'y' else f' for {y_name}'}, which takes {x_name} from cell A2"
    await copy_to_clipboard(app, format_spreadsheet_formula(app.fit, document), description)


def _render_png(app: App) -> Any:
    """Return a promise of the PNG blob. Safari allows a clipboard write only during the click itself."""
    canvas = js.document.createElement("canvas")
    paint_figure(
        app.cloud_module,
        canvas,
        build_export_figure(app.analysis, app.view),
        _PNG_SCALE,
        LIGHT_PALETTE,
        opaque=True,
    )
    return js.Promise.new(create_once_callable(lambda resolve, _: canvas.toBlob(resolve)))


@as_export_action
async def save_png(app: App) -> None:
    download_file("leastline.png", "image/png", await _render_png(app))


@as_export_action
async def copy_figure(app: App) -> None:
    await copy_to_clipboard(app, _render_png(app), "the figure")


@as_export_action
async def save_svg(app: App) -> None:
    download_file("leastline.svg", "image/svg+xml", await app.jobs.run(export_svg(app.analysis, app.view)))


async def _format_results(app: App, as_csv: bool) -> str:
    return await app.jobs.run(
        export_results(_get_fitted_analysis(app), as_csv, dom.get_element("compare-details").open)
    )


@as_export_action
async def save_results(app: App) -> None:
    download_file(
        "leastline-results.csv", "text/csv", _BYTE_ORDER_MARK, await _format_results(app, as_csv=True)
    )


@as_export_action
async def copy_results(app: App) -> None:
    await copy_to_clipboard(app, await _format_results(app, as_csv=False), "the results")


def _encode_chunks(chunks: Sequence[str]) -> Any:
    """Return `chunks` as a UTF-8 blob. Bytes cross into JavaScript faster than strings."""
    return create_blob(["".join(chunks).encode(errors="replace")])


@as_export_action
async def save_data(app: App) -> None:
    chunks = await app.jobs.run(export_data_chunks(app.visible_analysis, as_csv=True))
    blobs = await app.jobs.run(
        map_with_progress(_encode_chunks, list(batched(chunks, _CHUNKS_PER_BLOB, strict=False)))
    )
    download_file("leastline-data.csv", "text/csv", _BYTE_ORDER_MARK, *blobs)


@as_export_action
async def copy_data(app: App) -> None:
    chunks = await app.jobs.run(export_data_chunks(app.visible_analysis, as_csv=False))
    await copy_to_clipboard(app, "".join(chunks), "the data")
