"""The Predict panel: predictions, inverse predictions and the calibration."""

from leastline.core.errors import LeastlineError
from leastline.views.report.predictions import (
    build_limits_table,
    build_requested_inverse_tables,
    build_requested_prediction_tables,
    build_standards_table,
)
from page.browser import dom
from page.browser.app import App
from page.browser.result_tables import render_table, update_scroll_focus
from page.markup import render_paragraph


async def render_panel(app: App) -> None:
    fit, document = app.fit, app.document
    dom.set_optional_text("predict-note", "" if fit else app.fit_unavailable_reason)
    dom.set_visible("sample-fields", fit and fit.needs_observation_weight)
    quantity = "Uncertainty (σ)" if document.fit_options.weighting == "sigma" else "Weight"
    observation = f"value of {document.y_label}" if document.fit_settings.y_as else "reading"
    dom.set_text("sample-name", f"{quantity} of one new {observation}")
    dom.set_visible("typed-as-field", document.formulas)
    for element_id, build_tables in (
        ("predictions", build_requested_prediction_tables),
        ("inverses", build_requested_inverse_tables),
    ):
        try:
            tables = await app.jobs.run(build_tables(fit, document)) if fit else []
            html = "".join(
                render_table(table, show_title=index > 0) for index, table in enumerate(tables) if table.rows
            )
        except LeastlineError as error:
            html = render_paragraph(str(error), "alert")
        dom.set_html(element_id, html)
    calibration_tables = (
        [await app.jobs.run(build_standards_table(fit)), build_limits_table(fit, document)]
        if fit and dom.get_element("calibration-details").open
        else []
    )
    dom.set_html("calibration", "".join(map(render_table, calibration_tables)))
    update_scroll_focus(app, "predict")
