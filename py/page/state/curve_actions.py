"""Actions on a nonlinear model's formula and on the constraints of its parameters."""

from fractions import Fraction

from leastline.core.number_format import format_exact, round_for_display
from leastline.document.document import Document
from leastline.document.parameter_constraints import ParameterConstraints, get_constraints, set_constraints
from leastline.document.settings import FitSettings
from leastline.reader.typed_input import parse_typed_number

from .store import State

_MAX_UNROUNDED_DIGITS = 13


def _get_verbatim_constraints(document: Document) -> dict[str, ParameterConstraints]:
    """Return the constraints by parameter name, with each fixed value as it was typed.

    The result quotes fixed values, so 2/3 must not become a 17-digit decimal when another field is edited.
    """
    constraints = get_constraints(document)
    for line in document.fit_settings.fix.splitlines():
        name, _, text = map(str.strip, line.partition("="))
        if name in constraints and constraints[name].fixed:
            constraints[name] = constraints[name]._replace(fixed=text)
    return constraints


def set_curve_formula(state: State, formula_text: str) -> None:
    def update_document(document: Document) -> Document:
        # Take the constraints from before the edit, so that they survive a partly typed parameter name.
        constraints = _get_verbatim_constraints(state.history.get_document_before(FitSettings.formula))
        return set_constraints(document.replace_settings(formula=formula_text), constraints)

    state.update_document(update_document, gesture=FitSettings.formula)


def format_constraint(text: str) -> str:
    """Return the decimal `text`, rounded if it has so many digits that a formula must have produced it."""
    digits = text.partition("e")[0].replace(".", "").strip("-0")
    return round_for_display(Fraction(text), 6, 6).text if len(digits) > _MAX_UNROUNDED_DIGITS else text


def set_constraint(state: State, key: str, text: str) -> None:
    """Set the constraint `key`, written "FIELD PARAMETER", to `text`: a number or a formula such as 2π/12."""
    field_name, _, parameter_name = key.partition(" ")
    value = format_exact(parse_typed_number(text.strip())) if "," in text else text.strip()

    def update_document(document: Document) -> Document:
        constraints = _get_verbatim_constraints(document)
        if parameter_name not in constraints:
            return document
        constraints[parameter_name] = constraints[parameter_name]._replace(**{field_name: value})
        return set_constraints(document, constraints)

    state.update_document(update_document)
