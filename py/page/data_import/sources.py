"""Import from pasted text, a file or an example. Each cancels the import that is in progress."""

import json
from typing import Any

from leastline.core.errors import LeastlineError
from leastline.core.limits import check_bytes
from leastline.document.loader import get_required_library
from page.browser import dom
from page.browser.app import App
from page.browser.bundles import fetch_asset
from page.browser.jobs import Job
from page.state import import_actions
from page.state.task_queue import READING_LABEL


def _start_import_job(app: App, job: Job) -> None:
    app.queue.import_task = None
    app.jobs.start("import", job, READING_LABEL)


def import_text(app: App, text: str) -> None:
    app.jobs.cancel("import")
    import_actions.import_text(app, text)


async def _read_file(app: App, file: Any) -> None:
    check_bytes(file.size, "The file")
    try:
        file_bytes: bytes = (await file.arrayBuffer()).to_bytes()
    except dom.BROWSER_ERRORS:
        raise LeastlineError("That file could not be read.") from None
    await app.jobs.run(app.load_bundle(get_required_library(file_bytes)))
    import_actions.import_file(app, file_bytes)


def import_file(app: App, file: Any) -> None:
    _start_import_job(app, _read_file(app, file))


def import_selected_file(app: App) -> None:
    file_input = dom.get_element("file")
    if file_input.files.length:
        import_file(app, file_input.files.item(0))
        file_input.value = ""  # so that selecting the same file again fires a change event


def import_example(app: App, example_name: str) -> None:
    async def fetch_example() -> None:
        import_actions.import_example(app, json.loads(await fetch_asset("examples.json"))[example_name])

    _start_import_job(app, fetch_example())
