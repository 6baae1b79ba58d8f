"""The fixed values, bounds and initial values of a curve's parameters, as editable text."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from leastline.core.errors import LeastlineError
from leastline.core.number_format import format_exact
from leastline.fitting.nonlinear.constraints import parse_constraints

from .document import Document


class ParameterConstraints(NamedTuple):
    """The constraints on one parameter. An empty string means none."""

    fixed: str = ""
    least: str = ""
    most: str = ""
    start: str = ""


def get_parameter_names(document: Document) -> Sequence[str]:
    """Return the curve's parameter names; none if its formula is empty or invalid."""
    with suppress(LeastlineError):
        curve = document.model.parse_curve(document.fit_settings)
        return curve.parameter_names if curve else ()
    return ()


def get_constraints(document: Document) -> dict[str, ParameterConstraints]:
    """Return the constraints by parameter name, all empty if the settings do not parse."""

    def format_values(*values: Fraction | None) -> ParameterConstraints:
        return ParameterConstraints(*("" if value is None else format_exact(value) for value in values))

    names = get_parameter_names(document)
    with suppress(LeastlineError, IndexError):
        start, fixed, bounds = parse_constraints(document.fit_settings, names)
        return {
            name: format_values(fixed.get(name), *bounds.get(name, (None, None)), start.get(name))
            for name in names
        }
    return dict.fromkeys(names, ParameterConstraints())


def set_constraints(document: Document, constraints: Mapping[str, ParameterConstraints]) -> Document:
    """Store the `constraints` of the parameters that the curve has. Raise if they are inconsistent."""
    names = get_parameter_names(document)
    entries = [(name, constraints[name]) for name in names if name in constraints]
    document = document.replace_settings(
        fix=[f"{name}={entry.fixed}" for name, entry in entries if entry.fixed],
        start=[f"{name}={entry.start}" for name, entry in entries if entry.start and not entry.fixed],
        bounds=[
            f"{name}{operator}{bound}"
            for name, entry in entries
            for operator, bound in ((">=", entry.least), ("<=", entry.most))
            if bound
        ],
    )
    parse_constraints(document.fit_settings, names)
    return document
