"""The decorator that turns an export coroutine into an action."""

from collections.abc import Callable

from page.browser.app import App
from page.browser.jobs import Job


def as_export_action(export: Callable[[App], Job]) -> Callable[[App], None]:
    """Return an action that closes the menu, and starts `export` once the fit on screen is final."""

    def start_export(app: App) -> None:
        app.menus.close()
        app.run_when_idle(lambda: app.jobs.start("export", export(app), "Exporting…"))

    return start_export
