"""The document: the user's table and settings, as one immutable value."""

from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from leastline.core.time_format import SECONDS_IN
from leastline.core.units import TIME_SYMBOLS, Quantity, split_label
from leastline.fitting.models.registry import MODELS, Model
from leastline.fitting.options import ERROR_KINDS, FitOptions
from leastline.fitting.points import XRange
from leastline.table.column import Column
from leastline.table.table import Table

from .settings import GROUP_BY_SETTING, FigureSettings, FitSettings, LessonSettings

if TYPE_CHECKING:  # the formula parser is imported on first use, to shorten start-up
    from .axis_formulas import AxisFormula

ERROR_ROLES = {"x": "x_error", "y": "y_error"}


class Document(NamedTuple):
    """A table and its settings. "Measured" refers to values before the axis formulas, "plotted" to after."""

    table: Table = Table()
    fit_settings: FitSettings = FitSettings()
    figure_settings: FigureSettings = FigureSettings()
    lesson_settings: LessonSettings = LessonSettings()
    other_sheets: tuple[Any, ...] = ()  # a Document for each other sheet of the workbook that was opened

    def replace_table(self, table: Table) -> Document:
        return self._replace(table=table)

    def split_series(self) -> list[Document]:
        """Return a document for each visible series, with that series current."""
        return [self.replace_table(self.table.select_series(index)) for index in self.table.visible_series]

    def get_setting(self, name: str) -> Any:
        return getattr(getattr(self, GROUP_BY_SETTING[name]), name)

    def replace_settings(self, **changes: Any) -> Document:
        groups: dict[str, Any] = {}
        for name, value in changes.items():
            field = GROUP_BY_SETTING[name]
            groups[field] = groups.get(field, getattr(self, field)).replace(**{name: value})
        return self._replace(**groups)

    @property
    def without_constraints(self) -> Document:
        """The document without initial, fixed and bounded parameter values."""
        return self.replace_settings(start="", fix="", bounds="")

    @property
    def model(self) -> Model:
        return MODELS[self.fit_settings.model]

    @property
    def fit_options(self) -> FitOptions:
        """The settings that are in effect for the selected model."""
        settings = self.fit_settings
        return self.model.resolve_options(
            settings.replace(weighting="none") if self.is_weighting_inactive else settings
        )

    @property
    def is_weighting_inactive(self) -> bool:
        """Whether weighting by y's errors is selected while only x has errors, as after swapping the axes."""
        is_selected = self.fit_settings.weighting in ERROR_KINDS
        return is_selected and self.has_errors("x_error") and not self.has_errors("y_error")

    def get_error_kind(self, role: str) -> str:
        """Return "sigma" if the errors in `role` are uncertainties, or "column" if they are weights."""
        settings = self.fit_settings
        if role == "x_error":
            return settings.x_errors
        is_weighted = settings.weighting in ERROR_KINDS and not self.model.error_columns
        return settings.weighting if is_weighted else settings.y_errors

    def get_uniform_error(self, role: str) -> str:
        """Return the uncertainty that applies to every point in place of a column, or an empty string."""
        text = self.fit_settings.x_uncertainty if role == "x_error" else self.fit_settings.y_uncertainty
        return text if self.get_error_kind(role) == "sigma" else ""

    def has_errors(self, role: str) -> bool:
        return self.table.selection.get_column(role) is not None or bool(self.get_uniform_error(role))

    def has_absolute_errors(self, role: str) -> bool:
        """Return whether errors in `role` have a length to draw as a bar. Relative weights do not."""
        return self.get_error_kind(role) == "sigma" or bool(self.model.error_columns)

    @property
    def role_columns(self) -> dict[str, int]:
        """The columns that are fitted or drawn, by role."""
        selection = self.table.selection
        columns = {"x": selection.x, "y": selection.y}
        for role, index in (("y_error", selection.y_error), ("x_error", selection.x_error)):
            if index is None or self.get_uniform_error(role):
                continue
            is_weighting = role == "y_error" and self.fit_settings.weighting in ERROR_KINDS
            if is_weighting or self.has_absolute_errors(role):
                columns[role] = index
        return columns

    @property
    def _has_multiple_y_columns(self) -> bool:
        return bool(self.table.selection.replicates) or self.table.has_series_in_columns

    def get_formula(self, axis: str) -> AxisFormula | None:
        """Return the formula that `axis` plots, or None if it plots its column unchanged."""
        if not (text := self.fit_settings.x_as if axis == "x" else self.fit_settings.y_as):
            return None
        from .axis_formulas import build_axis_formula

        table = self.table
        measured = (self.get_measured_quantity("x"), self.get_measured_quantity("y"))
        if not self._has_multiple_y_columns:
            return build_axis_formula(text, table.columns, *table.selection.axes, measured)
        # When an axis has several columns, a name refers to that one column in every series.
        x = table.selection.x if table.shares_x else None
        required_symbol = axis if axis == "y" or x is None else ""
        return build_axis_formula(text, table.columns, x, None, measured, required_symbol)

    @property
    def formulas(self) -> dict[str, AxisFormula]:
        return {axis: formula for axis in "xy" if (formula := self.get_formula(axis))}

    @property
    def operand_columns(self) -> dict[int, int | None]:
        """The other columns that the axis formulas use, each with the column of its uncertainties."""
        table = self.table
        operands = (index for formula in self.formulas.values() for index in formula.operand_columns)
        pairs = ((operand, table.find_error_column(operand)) for operand in operands)
        return {
            operand: None if errors is None or table.columns[errors].is_weight else errors
            for operand, errors in pairs
        }

    @property
    def columns_in_use(self) -> list[int]:
        """The columns that the current series reads, in display order."""
        x, y, *errors = self.role_columns.values()
        columns = [x, y, *self.table.selection.replicates, *errors]
        operands = (index for pair in self.operand_columns.items() for index in pair if index is not None)
        return columns + [index for index in dict.fromkeys(operands) if index not in columns]

    @property
    def time_unit(self) -> str:
        """The unit of x if it is a date or a duration, and otherwise an empty string."""
        if not self.table.x_column.is_time:
            return ""
        return self.fit_settings.time_unit or ("days" if self.table.x_column.kind == "date" else "seconds")

    @property
    def time_scale(self) -> tuple[Fraction, int]:
        """The `(origin, scale)` for which a stored x equals origin + scale × the measured x."""
        origin = self.table.date_origin if self.table.x_column.kind == "date" else Fraction(0)
        return origin, SECONDS_IN.get(self.time_unit, 1)

    @property
    def time_axis_description(self) -> str:
        if self.table.x_column.kind == "date":
            return f"{self.time_unit} since {self.table.x_column.format_time(self.table.date_origin)}"
        return self.time_unit

    @property
    def x_scale(self) -> tuple[Fraction, int]:
        """The `(origin, scale)` for which a stored x limit equals origin + scale × the plotted x."""
        return (Fraction(0), 1) if self.fit_settings.x_as else self.time_scale

    @property
    def plots_dates(self) -> bool:
        return self.table.x_column.kind == "date" and not self.fit_settings.x_as

    def get_axis_limit(self, setting: str) -> Fraction | None:
        """Return the range or axis limit named `setting`, in plotted units."""
        value: Fraction | None = self.get_setting(setting)
        if value is None or setting.startswith("y"):
            return value
        origin, scale = self.x_scale
        return (value - origin) / scale

    @property
    def fit_range(self) -> XRange | None:
        limits = self.get_axis_limit("from_"), self.get_axis_limit("to")
        return None if limits == (None, None) else limits

    def get_axis_column(self, axis: str) -> Column:
        return self.table.columns[self.table.selection.get_axis(axis)]

    def _get_columns_label(self, axis: str) -> str:
        """Return a label for all the columns that the visible series plot on `axis`."""
        if not self._has_multiple_y_columns:
            return self.get_axis_column(axis).label
        from leastline.table.column_names import get_common_label

        selections = (series.selection for series in self.table.visible_series.values())
        indexes = (i for selection in selections for i in ([selection.x] if axis == "x" else selection.ys))
        return get_common_label([self.table.columns[index] for index in indexes], axis)

    def get_series_unit(self, axis: str) -> str:
        """Return the unit of the current series' column on `axis`."""
        return self.get_axis_column(axis).quantity.unit

    @property
    def series_name(self) -> str:
        """The current series' name. A group named by a number is prefixed with its column's label."""
        series = self.table.current_series
        if series.group and series.name.lstrip("-").replace(".", "").isdigit():
            return f"{self.table.columns[series.group.code_column].label} {series.name}"
        return series.name

    def get_measured_label(self, axis: str) -> str:
        suffix = " (seconds)" if axis == "y" and self.table.y_column.is_time else ""
        return self.get_setting(f"{axis}_label") or self._get_columns_label(axis) + suffix

    def get_measured_quantity(self, axis: str) -> Quantity:
        """Return the name and unit of `axis` before its formula."""
        name, unit = split_label(self.get_measured_label(axis))
        if self.get_axis_column(axis).is_time:
            return Quantity(name, TIME_SYMBOLS[self.time_unit if axis == "x" else "seconds"])
        return Quantity(name, unit or self.get_series_unit(axis))

    def get_label(self, axis: str) -> str:
        if formula := self.get_formula(axis):
            return self.get_setting(f"{axis}_as_label") or formula.label
        return self.get_measured_label(axis)

    def get_quantity(self, axis: str) -> Quantity:
        """Return the name and unit of `axis` as it is plotted."""
        if not (formula := self.get_formula(axis)):
            return self.get_measured_quantity(axis)
        name, unit = split_label(self.get_setting(f"{axis}_as_label"))
        return Quantity(name or formula.name, unit or formula.unit)

    @property
    def x_label(self) -> str:
        return self.get_label("x")

    @property
    def y_label(self) -> str:
        return self.get_label("y")

    @property
    def x_quantity(self) -> Quantity:
        return self.get_quantity("x")

    @property
    def y_quantity(self) -> Quantity:
        return self.get_quantity("y")

    @property
    def decimal_separator(self) -> str:
        """The separator of the columns in use: "point", "comma", or empty if none of them has one."""
        separators = {self.table.columns[index].decimal for index in self.role_columns.values()}
        return "comma" if "comma" in separators else "point" if "point" in separators else ""
