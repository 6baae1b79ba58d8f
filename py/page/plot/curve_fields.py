"""The fields of a nonlinear model: its formula, typeset as it is typed, and its parameters' constraints."""

from collections.abc import Iterable

import js

from leastline.core.errors import LeastlineError
from leastline.document.parameter_constraints import ParameterConstraints, get_constraints
from leastline.formula.curve import parse_curve
from leastline.formula.expression import Expression
from leastline.formula.renderer import MATHML, render_expression
from page.browser import dom
from page.browser.app import App
from page.markup import escape_html, render_error
from page.state import curve_actions

_CONSTRAINT_HEADERS = ParameterConstraints("Fix at", "At least", "At most", "Start at")


def _render_formula(expression: Expression) -> str:
    return f'<math displaystyle="true"><mi>y</mi><mo>=</mo>{render_expression(expression, MATHML)}</math>'


def _render_constraint_table(parameter_names: Iterable[str]) -> str:
    header_cells = "".join(f'<th scope="col">{header}</th>' for header in _CONSTRAINT_HEADERS)
    rows = (
        f'<tr><th scope="row">{name}</th>'
        + "".join(
            f'<td><input name="{field_name} {name}" data-change="set-constraint" '
            f'aria-label="{name}: {header}" size="1" autocomplete="off"></td>'
            for field_name, header in _CONSTRAINT_HEADERS._asdict().items()
        )
        + "</tr>"
        for name in map(escape_html, parameter_names)
    )
    return f"<thead><tr><td></td>{header_cells}</tr></thead><tbody>{''.join(rows)}</tbody>"


class CurveFields:
    def __init__(self, app: App) -> None:
        self.app = app
        self._rendered_key: object = None

    def render(self) -> None:
        document, settings = self.app.document, self.app.document.fit_settings
        constraints = get_constraints(document)
        dom.set_visible("formula-field", not document.model.arguments)
        if self._rendered_key != (key := (settings.model, settings.formula, self.app.document_id)):
            self._rendered_key, curve = key, document.model.parse_curve(settings) if constraints else None
            dom.set_html("curve-preview", _render_formula(curve.expression) if curve else "")
            dom.set_input_value(dom.get_element("formula"), settings.formula)
        constrained_count = sum(map(any, constraints.values()))
        dom.set_visible("parameters", constraints)
        suffix = f" ({constrained_count} set)" if constrained_count else ""
        dom.set_text("parameters-summary", f"Fix or bound parameters{suffix}")
        dom.set_html("parameter-table", _render_constraint_table(constraints))
        texts = (text for constraint in constraints.values() for text in constraint)
        for field, text in zip(
            dom.get_element("parameter-table").querySelectorAll("input"), texts, strict=True
        ):
            if field != js.document.activeElement or self.app.notification:
                field.value = curve_actions.format_constraint(text)


def enter_formula(app: App, formula_text: str) -> None:
    """Apply a typed formula. If it is invalid, show the error and keep the last valid fit."""
    try:
        if formula_text.strip():
            dom.set_html("curve-preview", _render_formula(parse_curve(formula_text).expression))
    except LeastlineError as error:
        dom.set_html("curve-preview", render_error(error))
    else:
        curve_actions.set_curve_formula(app, formula_text)
