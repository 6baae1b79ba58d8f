"""A column's metadata: its name, type and source format."""

from fractions import Fraction
from typing import NamedTuple

from leastline.core.time_format import format_date, format_duration
from leastline.core.units import Quantity, split_label


class Column(NamedTuple):
    name: str
    kind: str = "number"  # number, date (seconds since 1970), duration (seconds), text or empty
    unit: str = ""  # written beside each number in the source
    decimal: str = ""  # the decimal separator, point or comma; empty while undetermined
    order: str = ""  # dmy, mdy, ymd or serial for dates; ms, hhmm or mmss for durations
    parts: tuple[tuple[int, str], ...] = ()  # (column, field) of each part of a split time, this first
    groups: tuple[str, ...] = ()  # the distinct values of a categorical column
    # Numbers: fraction, scaled, month_name, year_span. Dates: digits, no_year, zoned.
    # Durations: past_midnight. Stored documents may also have flagged and packed.
    spelling: str = ""
    missing: tuple[str, ...] = ()  # sentinels for a missing value, such as -999
    assumed: tuple[str, ...] = ()  # the reader's assumptions about this column, encoded
    uncertainty_of: int | None = None  # the column whose uncertainties or weights this one holds
    is_weight: bool = False
    is_filled_down: bool = False  # its empty cells were forward-filled
    # For internal columns, whose kind is text so that they are never offered as an axis.
    codes_of: int | None = None  # the column whose values this one encodes as groups; itself if none
    excludes_in: int | None = None  # the column whose cells this one excludes (1) or includes (0)

    @property
    def is_time(self) -> bool:
        return self.kind in ("date", "duration")

    @property
    def is_numeric(self) -> bool:
        return self.kind == "number" or self.is_time

    @property
    def has_year(self) -> bool:
        """False if the dates were written without a year, and are stored in a placeholder year."""
        return self.spelling != "no_year"

    def format_time(self, seconds: Fraction) -> str:
        if self.spelling == "zoned":
            return format_date(seconds) + (" UTC" if seconds % 86400 else " 00:00 UTC")
        return format_date(seconds, self.has_year) if self.kind == "date" else format_duration(seconds)

    @property
    def label(self) -> str:
        """The name, followed by the unit unless the name already has it."""
        unit = self.unit
        unit_forms = ("%",) if unit == "%" else (f"({unit})", f"[{unit}]", f"/ {unit}", f"in {unit}")
        has_unit = any(form in self.name for form in unit_forms)
        return f"{self.name} ({unit})" if unit and not has_unit else self.name

    @property
    def quantity(self) -> Quantity:
        name, unit = split_label(self.label)
        return Quantity(name, "s" if self.is_time else unit or self.unit)
