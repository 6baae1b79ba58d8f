"""Start-up: assemble the app, open the initial document, and register the event listeners."""

import gc
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import Any

import js
from pyodide.ffi import create_proxy

from leastline.core.errors import LeastlineError

from .browser import dom, tabs
from .browser.app import App
from .browser.notification_view import NotificationView
from .controls import Controls
from .data_import import transfer_events
from .data_import.import_report import render_import_report
from .data_import.picker_fields import render_pickers
from .early_input import EarlyInput
from .grid.grid_input import GridInput
from .grid.grid_view import Grid
from .plot.headline import render_headline
from .plot.keyboard import on_page_keydown, on_plot_keydown
from .plot.legend import render_legend
from .plot.main_plot import MainPlot
from .plot.model_fields import render_model_fields
from .plot.plot_options import render_plot_options
from .plot.pointer import PointerInput
from .plot.remarks import render_remarks
from .plot.residual_warning import ResidualWarning
from .plot.selection_status import render_selection_status
from .state.notifications import Notification
from .state.store import FEATURES_BUNDLE
from .storage.saved_documents import SavedDocuments
from .storage.session import OPENING_LABEL, Session
from .warmup import warm_up

_LAZY_PANELS = ("steps", "guess", "stats", "predict")


async def _render_panel(app: App) -> None:
    await app.jobs.run(app.load_bundle(FEATURES_BUNDLE))
    await import_module(f"page.panels.{app.active_panel}").render_panel(app)


def _start_panel_job(app: App) -> None:
    if app.active_panel in _LAZY_PANELS:
        app.jobs.start("panel", _render_panel(app), "Working…")
    else:
        app.jobs.cancel("panel")


async def _prefetch_features(app: App) -> None:
    with suppress(LeastlineError):  # the first use retries the download, and reports its failure
        await app.jobs.run(app.load_bundle(FEATURES_BUNDLE), background=True)


def _on_beforeprint(app: App, _: Any) -> None:
    if app.bundles.is_loaded(FEATURES_BUNDLE):
        import_module("page.export.print_report").on_beforeprint(app)
    else:
        dom.set_html("report", "<p>The report has not been downloaded yet. Print again in a moment.</p>")
        app.jobs.start("features", _prefetch_features(app))


def _on_open_full_click(app: App, event: Any) -> None:
    from .export.share_menu import update_full_page_link

    update_full_page_link(app, event)


def _scroll_to_plot(app: App) -> None:
    """Scroll to the top for a new document. On a phone, the import controls are below the plot."""
    if app.table.blocks and js.scrollY:
        js.scrollTo(0, 0)


async def _open_initial_document(app: App, has_early_data: bool) -> None:
    """Open the URL's link or the stored document. Early data replaces the latter unless it was previewed."""
    session, is_previewed = (
        app.get_component(Session),
        js.document.documentElement.hasAttribute("data-preview"),
    )
    if js.location.hash or is_previewed or (session.is_persistent and not has_early_data):
        app.jobs.start("import", session.open_link() if js.location.hash else session.resume(), OPENING_LABEL)
    await app.jobs.wait_until_idle()


async def _notify_of_saved_documents(app: App) -> None:
    """Tell a user whose early data replaced the stored document where to find it."""
    session = app.get_component(Session)
    entries = (
        await session.context.database.list_entries()
        if session.is_persistent and not app.notification
        else []
    )
    if any(entry.title and entry.name != session.record.name for entry in entries):
        app.notify(Notification("Your last work is kept under Earlier work.", timeout=5))


def _start_rendering(app: App, plot: MainPlot, controls: Controls) -> None:
    """Replace the preview with the live views. The initial document must be open, or an empty one flashes."""
    js.leastline.endPreview()
    app.views += [
        partial(render_headline, app),
        partial(render_selection_status, app),
        partial(render_remarks, app),
        partial(render_legend, app),
        controls.render,
        partial(render_pickers, app),
        partial(render_import_report, app),
        partial(render_model_fields, app),
        partial(render_plot_options, app),
        app.get_component(Grid).render,
    ]
    app.painters += [plot.paint, app.get_component(ResidualWarning).schedule_check]
    app.refresh()
    plot.canvas.measure()
    app.paint()


def _add_listeners(app: App, controls: Controls, pointer_input: PointerInput) -> None:
    menus, plot = app.menus, pointer_input.plot
    app.add_listeners(
        js.document, {"pointerdown": menus.close_if_outside, "keydown": menus.on_keydown}, capture=True
    )
    app.add_listeners(
        js.document, {"focusin": menus.close_if_outside, "keydown": partial(on_page_keydown, app)}
    )
    controls.add_listeners()
    pointer_input.add_listeners()
    GridInput(app.get_component(Grid)).add_listeners()
    transfer_events.add_listeners(app)
    app.add_listeners(plot.canvas.element, {"keydown": partial(on_plot_keydown, plot)})
    app.add_listeners(dom.get_element("tabs"), {"keydown": partial(tabs.on_keydown, app)})
    app.add_listeners(
        js.document.querySelector(".panel-card"), {"toggle": lambda _: app.refresh()}, capture=True
    )
    if js.leastline.isEmbedded:
        app.add_listeners(dom.get_element("open-full"), {"click": partial(_on_open_full_click, app)})
    else:
        app.add_listeners(js.window, {"beforeprint": partial(_on_beforeprint, app)})


async def _start_app(app: App) -> None:
    app.cloud_module = await js.leastline.cloudModule
    plot, controls = MainPlot(app), Controls(app)
    pointer_input = PointerInput(plot)
    early_input = EarlyInput(app, controls, pointer_input)
    app.views.append(NotificationView(app).render)
    app.add_document_listener(partial(_scroll_to_plot, app))
    app.update_settings()  # changes nothing, but analyses the empty document
    saved_documents, has_early_data = app.get_component(SavedDocuments), early_input.has_data

    await _open_initial_document(app, has_early_data)
    _start_rendering(app, plot, controls)
    await early_input.replay()
    if has_early_data:
        await _notify_of_saved_documents(app)
    early_input.flush()

    _add_listeners(app, controls, pointer_input)
    app.paint()
    saved_documents.refresh()
    dom.toggle_root_attribute("data-ready", True)
    js.leastline.registerServiceWorker(create_proxy(app.get_component(Session).notify_update_available))
    # Everything allocated so far lives as long as the page, so the collector can skip it.
    gc.freeze()
    gc.enable()
    app.jobs.start("features", _prefetch_features(app))
    await warm_up(app, plot.canvas.size if all(plot.canvas.size) else (300, 200))


async def _start_and_report(app: App) -> None:
    try:
        await _start_app(app)
    except Exception as error:
        js.reportError(js.Error.new(repr(error)))  # for static/watchdog.js
        raise


def main() -> None:
    app = App(_start_panel_job)
    app.jobs.start("start", _start_and_report(app))
