"""Decide the one unit of a column whose cells have several: 900 µA beside 1.9 mA, or 1.2k beside 900."""

import re
from collections import Counter
from collections.abc import Sequence

from leastline.core.errors import quote_text
from leastline.core.units import split_label
from leastline.reader.decision import ColumnOverrides, Decision, ask, assume, offer
from leastline.reader.parsers.cells import classify_cell
from leastline.reader.parsers.number_shapes import normalize_text
from leastline.reader.parsers.units import (
    get_base_unit,
    get_conversion_factor,
    parse_multiplier,
    split_unit,
)
from leastline.table.column import Column

# These may also be kelvin, metres, molar, tesla, gauss or bytes.
_AMBIGUOUS_MULTIPLIERS = ("K", "m", "M", "T", "G", "B")


def _is_known_unit(unit: str) -> bool:
    return bool(split_label(f"y ({unit})")[1])


def _decide_multiplier(column: Column, cell: str, unit: str, answer: str) -> Decision[Column]:
    """Decide whether the suffix of `cell`, the only one in its column, multiplies it."""
    number, scaled = split_unit(cell)[0], column._replace(unit="", spelling="scaled")
    product = f"{number} × {get_conversion_factor(unit, '')!s}"
    if answer or (unit in _AMBIGUOUS_MULTIPLIERS and cell.endswith(f" {unit}")):
        return Decision(scaled if answer == "scaled" else column._replace(unit=unit))
    if unit in _AMBIGUOUS_MULTIPLIERS:
        answers = {"scaled": product, "unscaled": f"{number} in the unit {unit}"}
        return ask(column, f"The letter in {quote_text(cell)} may be a multiplier or a unit", answers, cell)
    return assume(scaled, f"{quote_text(cell)} is {product}", "unscaled", f"Read it as {number}")


def decide_unit(column: Column, sample: Sequence[str], overrides: ColumnOverrides) -> Decision[Column]:
    cell_units = {cell: split_unit(cell)[1] for cell in sample if classify_cell(cell) == "number"}
    bare_cells = [cell for cell, unit in cell_units.items() if not unit and re.search("[1-9]", cell)]
    if not (units := Counter(filter(None, cell_units.values()))):
        return Decision(column)
    usual_unit, answer = units.most_common(1)[0][0], overrides.find("scaled", "unscaled")
    example = next(cell for cell, unit in cell_units.items() if unit == usual_unit)
    name_unit = "".join(re.findall(r"(?:[(\[]|/ ?|\bin )([^\s()\[\]]+)[)\]]?$", normalize_text(column.name)))
    if name_unit and all(
        get_conversion_factor(unit, name_unit) and not parse_multiplier(unit)
        for unit in units.keys() - {name_unit}
    ):
        return Decision(
            column._replace(unit=name_unit, spelling="scaled") if bare_cells or len(units) > 1 else column
        )

    multipliers = [multiplier for multiplier in map(parse_multiplier, units) if multiplier]
    if len(multipliers) == len(units) and any(exponent for exponent, _ in multipliers):
        currency = max(currency for _, currency in multipliers)
        if len(units) > 1 or currency:
            return Decision(column._replace(unit=currency, spelling="scaled"))
        return _decide_multiplier(column, example, usual_unit, answer) if bare_cells else Decision(column)

    size, base_unit = get_base_unit(usual_unit)
    is_written_once = units.total() == 1 and example == next(iter(cell_units))
    if bare_cells and size != 1 and answer == "scaled":
        return Decision(column._replace(unit=base_unit, spelling="scaled"))
    if bare_cells and size != 1 and not (answer or is_written_once):
        answers = {
            "unscaled": f"{bare_cells[0]} {usual_unit}",
            "scaled": f"{bare_cells[0]} {base_unit or '× 100%'}",
        }
        statement = f"{quote_text(bare_cells[0])} has no unit, unlike {quote_text(example)}"
        return ask(column, statement, answers, bare_cells[0])
    with_unit = column._replace(unit=usual_unit, spelling="scaled" if len(units) > 1 else column.spelling)
    if overrides.find("labels") or not (column.unit or (_is_known_unit(usual_unit) and not name_unit)):
        return Decision(column._replace(unit=""))
    if answer or not bare_cells or is_written_once or parse_multiplier(usual_unit):
        return Decision(with_unit)
    return offer(
        with_unit, f"{quote_text(bare_cells[0])} is in {usual_unit}", "labels", "Skip the rows with a unit"
    )
