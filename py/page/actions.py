"""The actions of controls, by the name in their `data-action` or `data-change` attribute.

An action's module is imported on first use, so that start-up imports only what a line fit needs.
"""

from importlib import import_module
from importlib.util import find_spec
from operator import attrgetter
from typing import Any, NamedTuple

from .browser.app import App
from .state.store import FEATURES_BUNDLE


class Action(NamedTuple):
    module: str  # relative to this package
    handler: str  # a function of the app, or "Class.method" of one of the app's components
    arguments: tuple[str, ...] = ()  # the properties of the control that are passed to the handler
    is_repeatable: bool = False  # both clicks of a double click invoke it

    @property
    def is_importable(self) -> bool:
        """Whether the module's bundle has been downloaded."""
        try:
            return find_spec(f"page.{self.module}") is not None
        except ModuleNotFoundError:  # its package is missing too
            return False

    def resolve(self, qualified_name: str) -> Any:
        return attrgetter(qualified_name)(import_module(f"page.{self.module}"))

    def call(self, app: App, values: list[Any]) -> None:
        class_name = self.handler.rpartition(".")[0]
        self.resolve(self.handler)(
            app.get_component(self.resolve(class_name)) if class_name else app, *values
        )


_VALUE, _NAME_AND_VALUE, _CHECKED = ("value",), ("name", "value"), ("checked",)

ACTIONS = {
    "undo": Action("browser.app", "App.undo", is_repeatable=True),
    "redo": Action("browser.app", "App.redo", is_repeatable=True),
    "select-answer": Action("browser.app", "App.select_answer", _VALUE),
    "dismiss": Action("browser.app", "App.dismiss"),
    "cancel-tasks": Action("browser.app", "App.cancel_tasks"),
    "show-panel": Action("browser.tabs", "show_panel", _VALUE),
    "show-definition": Action("browser.result_tables", "show_definition", ("name", "title")),
    "apply-quick-fix": Action("state.quick_fixes", "apply_quick_fix"),
    "zoom-in": Action("state.view_actions", "zoom_in", is_repeatable=True),
    "zoom-out": Action("state.view_actions", "zoom_out", is_repeatable=True),
    "zoom-to-data": Action("state.view_actions", "zoom_to_data"),
    "toggle-excluded": Action("state.row_actions", "toggle_selection_excluded"),
    "exclude-flagged": Action("state.row_actions", "exclude_flagged", _VALUE),
    "remove-selected": Action("state.row_actions", "remove_selected"),
    "insert-row": Action("grid.grid_view", "Grid.insert_row"),
    "copy-rows": Action("grid.grid_view", "copy_rows"),
    "clear-document": Action("state.import_actions", "clear_document"),
    "submit-paste-box": Action("data_import.paste_box", "PasteBox.submit"),
    "import-file": Action("data_import.sources", "import_selected_file"),
    "import-example": Action("data_import.sources", "import_example", _VALUE),
    "set-read-option": Action("state.settings_actions", "set_read_option", _NAME_AND_VALUE),
    "set-line-status": Action("state.preview_actions", "set_line_status", _NAME_AND_VALUE),
    "set-column-type": Action("state.preview_actions", "set_column_type", _NAME_AND_VALUE),
    "set-column-role": Action("state.preview_actions", "set_column_role", _NAME_AND_VALUE),
    "turn-preview-page": Action(
        "data_import.import_preview", "ImportPreview.turn_page", _VALUE, is_repeatable=True
    ),
    "show-preview-line": Action("data_import.import_preview", "ImportPreview.show_line", _VALUE),
    "show-next-skipped": Action(
        "data_import.import_preview", "ImportPreview.show_next_skipped", is_repeatable=True
    ),
    "select-sheet": Action("state.settings_actions", "select_sheet", _VALUE),
    "select-column": Action("data_import.columns_menu", "select_column", _NAME_AND_VALUE),
    "open-columns-menu": Action("data_import.columns_menu", "open_menu"),
    "apply-y-columns": Action("data_import.columns_menu", "apply_y_columns", _VALUE),
    "override-assumption": Action("state.series_actions", "override_assumption", _NAME_AND_VALUE),
    "show-series": Action("state.series_actions", "show_series", _VALUE),
    "toggle-series": Action("state.series_actions", "toggle_hidden", _VALUE),
    "add-series": Action("plot.legend", "add_series"),
    "rename-series": Action("state.series_actions", "rename_series", _VALUE),
    "set-row-filter": Action("state.series_actions", "set_row_filter", _VALUE),
    "swap-axes": Action("state.settings_actions", "swap_axes"),
    "toggle-axis-menu": Action("plot.axis_menu", "AxisMenu.toggle", _VALUE),
    "enter-axis-formula": Action("plot.axis_menu", "AxisMenu.enter_formula", _VALUE),
    "select-axis-formula": Action("plot.axis_menu", "AxisMenu.select_formula", _VALUE),
    "select-error-column": Action("plot.axis_menu", "AxisMenu.select_error_column", _VALUE),
    "set-uncertainty": Action("plot.axis_menu", "AxisMenu.set_uncertainty", _VALUE),
    "edit-axis-label": Action("plot.axis_menu", "AxisMenu.edit_label"),
    "begin-range": Action("plot.axis_menu", "begin_range"),
    "clear-range": Action("plot.axis_menu", "clear_range"),
    "set-axis-limit": Action("state.axis_actions", "set_axis_limit", _NAME_AND_VALUE),
    "set-error-weighting": Action("state.axis_actions", "set_error_weighting", _CHECKED),
    "toggle-end-bars": Action("state.axis_actions", "toggle_end_bars"),
    "enter-curve-formula": Action("plot.curve_fields", "enter_formula", _VALUE),
    "set-constraint": Action("state.curve_actions", "set_constraint", _NAME_AND_VALUE),
    "set-confidence-level": Action("state.settings_actions", "set_confidence_level", _VALUE),
    "set-editing": Action("state.settings_actions", "set_editing", _CHECKED),
    "toggle-guess": Action("panels.guess", "toggle_guess"),
    "move-step": Action("panels.stepper", "Stepper.move", _VALUE, is_repeatable=True),
    "set-single-step": Action("panels.stepper", "Stepper.set_single_step", _CHECKED),
    "toggle-presentation": Action("panels.presentation", "Presentation.toggle"),
    "toggle-presented-panel": Action("panels.presentation", "toggle_panel", _VALUE),
    "toggle-show-menu": Action("plot.plot_options", "toggle_show_menu"),
    "copy-steps": Action("panels.steps", "copy_text"),
    "copy-steps-latex": Action("panels.steps", "copy_latex"),
    "toggle-share-menu": Action("export.share_menu", "ShareMenu.toggle"),
    "copy-link": Action("export.share_menu", "copy_link"),
    "toggle-qr-size": Action("export.share_menu", "toggle_qr_size"),
    "save-fit": Action("export.share_menu", "save_file"),
    "copy-embed": Action("export.share_menu", "copy_embed_code"),
    "toggle-export-menu": Action("export.export_menu", "toggle_menu"),
    "edit-labels": Action("export.export_menu", "edit_labels"),
    "save-png": Action("export.export_menu", "save_png"),
    "save-svg": Action("export.export_menu", "save_svg"),
    "copy-figure": Action("export.export_menu", "copy_figure"),
    "copy-equation": Action("export.export_menu", "copy_equation"),
    "copy-result": Action("export.export_menu", "copy_result"),
    "copy-latex": Action("export.export_menu", "copy_latex"),
    "copy-formula": Action("export.export_menu", "copy_formula"),
    "save-results": Action("export.export_menu", "save_results"),
    "copy-results": Action("export.export_menu", "copy_results"),
    "save-data": Action("export.export_menu", "save_data"),
    "copy-data": Action("export.export_menu", "copy_data"),
    "print-report": Action("export.print_report", "print_report"),
    "open-saved": Action("storage.saved_documents", "SavedDocuments.open", _VALUE),
    "delete-saved": Action("storage.saved_documents", "SavedDocuments.confirm_delete", ("value", "name")),
    "delete-all-saved": Action("storage.saved_documents", "SavedDocuments.confirm_delete_all"),
}


def dispatch_action(app: App, action_name: str, control: Any) -> None:
    """Call an action with the current properties of `control`, after downloading its bundle if necessary."""
    action = ACTIONS[action_name]
    values = [getattr(control, property_name) for property_name in action.arguments]

    async def call_after_download() -> None:
        document_id = app.document_id
        await app.jobs.run(app.load_bundle(FEATURES_BUNDLE))
        if app.document_id == document_id:  # otherwise it was meant for the previous document
            action.call(app, values)

    if action.is_importable:
        action.call(app, values)
    else:
        app.jobs.start(f"action {action_name}", call_after_download(), "Downloading…")
