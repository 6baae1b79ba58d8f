"""Link each column of uncertainties or weights to the column of its values."""

import re
from collections.abc import Collection, Mapping, Sequence

from leastline.reader.parsers.units import get_conversion_factor
from leastline.table.column import Column
from leastline.table.column_names import ColumnName

_ERROR = (
    r"(?i:err(?:ors?|eur|ore|o)?|sig(?:ma)?|s\.?d\.?|s\.?e\.?m?\.?|"
    r"st(?:d|dev|derr)\.?(?:[ _.]?(?:dev|err(?:or)?)\.?)?|"
    r"standard (?:deviation|error)|unc(?:ert(?:ainty|ainties)?)?\.?|fehler|unsicherheit|incert\w+|±|\+/-|σ)"
)
_WEIGHT = r"(?i:w|wt|weights?)"
# These two hold the name of the values' column.
_PREFIXED = re.compile(
    rf"(?:(?P<weight>{_WEIGHT})|{_ERROR}(?: (?:in|of|on|de))?|(?i:delta)|[Δ∆δdsuU]|e(?=[_xy]))"
    r"[ _.]?(?P<bracket>[({])?(?P<name>.+)(?(bracket)[)}])"
)
_SUFFIXED = re.compile(rf"(?P<name>.+?)(?:[ _.-]?\(?{_ERROR}\)?|_(?P<weight>{_WEIGHT}))")
_UNSPECIFIC = re.compile(
    rf"(?:(?i:%|(?:rel|abs|frac|per ?cent|meas|est|tot|stat|sys|rand|exp)\w*\.?|\d) ?)?{_ERROR}|[uΔ∆δ]|±.*"
)
_DERIVATIVE = re.compile(r"[dΔ∆δ](\w+) ?/ ?[dΔ∆δ]\w+")


def _strip_unit(name: str) -> str:
    return re.sub(r" [(\[].*[)\]]$|\[.*\]$| ?/.*| in \S{1,4}$", "", name).strip() if name != "+/-" else name


def _list_aliases(name: str) -> list[str]:
    """Return the names by which a column may be referred to: “Length L (m)” is also L."""
    bare = _strip_unit(name)
    return [bare, re.sub(r"\(.*\)$", "", bare), *bare.split()[-1:], *bare.split()[:1]]


def _link_by_name(column: Column, aliases: Mapping[int, list[str]]) -> Column:
    """Return `column` linked to the last of the columns in `aliases` that its name refers to."""
    for text in (column.name, _strip_unit(column.name), re.sub(r"\([^(]*\)$", "", column.name).strip()):
        for match in filter(None, (_SUFFIXED.fullmatch(text), _PREFIXED.fullmatch(text))):
            name = match["name"]
            # The case of a single letter matters: T is not t.
            for fold in (str, str.casefold) if len(name) > 1 or name in "xyXY" else (str,):
                if owners := [index for index, names in aliases.items() if fold(name) in map(fold, names)]:
                    return column._replace(uncertainty_of=owners[-1], is_weight=bool(match["weight"]))
    return column


def may_be_uncertainty_of(column: Column, owner: Column) -> bool:
    """Return whether the units allow it: Δx (m) is no uncertainty of a mass in kg."""
    unit, owner_unit = column.quantity.unit, owner.quantity.unit
    return unit in ("", "%") or not owner_unit or get_conversion_factor(unit, owner_unit) is not None


def is_uncertainty_name(name: str) -> bool:
    pattern = rf"{_ERROR}|[uUΔ∆δ]|±.*|.+[ _.]{_ERROR}|(?:[sduΔδ]|{_ERROR})_?[xy]\w?"
    return bool(re.fullmatch(pattern, _strip_unit(name)))


def _link_by_position(columns: Sequence[Column], index: int) -> Column:
    """Return the column at `index` linked to the one before it, if its name is only that of an error."""
    column, name = columns[index], _strip_unit(columns[index].name)
    # Two in a row may belong to the two columns before them, and an SD after OD 1 and OD 2 belongs to both.
    has_neighbour = any(is_uncertainty_name(other.name) for other in columns[index - 1 : index + 2 : 2])
    previous = list(map(ColumnName.from_column, columns[max(index - 2, 0) : index]))
    follows_replicates = len({other.quantity for other in previous}) < len(previous) and all(
        other.tag for other in previous
    )
    is_linked = _UNSPECIFIC.fullmatch(name) and not (has_neighbour or follows_replicates)
    return (
        column._replace(uncertainty_of=index - 1)
        if is_linked and may_be_uncertainty_of(column, columns[index - 1])
        else column
    )


def link_uncertainties(columns: Sequence[Column], signed_columns: Collection[int]) -> list[Column]:
    """Return `columns` with their links. `signed_columns` have negative values, and so are no errors."""
    linked = list(columns)
    aliases = {
        i: _list_aliases(column.name)
        for i, column in enumerate(columns)
        if column.is_numeric and column.uncertainty_of is None
    }
    for index in list(aliases):
        column = columns[index]
        # Two columns are x and y, whatever their names.
        if (
            len(aliases) < 3
            or column.kind != "number"
            or index in signed_columns
            or not column.name
            or _DERIVATIVE.match(column.name)
        ):
            continue
        # Of several columns with one name, it belongs to the nearest on its left.
        owners = sorted(aliases.keys() - {index}, key=lambda other: (other < index, other))
        linked[index] = _link_by_name(column, {owner: aliases[owner] for owner in owners})
        if linked[index].uncertainty_of is None and index - 1 in aliases:
            linked[index] = _link_by_position(columns, index)
        if linked[index].uncertainty_of is not None:
            del aliases[index]
    return linked


def link_axis_uncertainties(columns: Sequence[Column], x: int, y: int) -> list[Column]:
    """Link sx and sy to the default `x` and `y`, where no columns have those names."""
    return [
        _link_by_name(column, {x: ["x"], y: ["y"]})
        if column.kind == "number" and column.uncertainty_of is None and index not in (x, y)
        else column
        for index, column in enumerate(columns)
    ]
