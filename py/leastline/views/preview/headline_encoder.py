"""Compact encoding of the headline, which static/preview.js turns into text nodes."""

import re
from collections.abc import Iterable
from itertools import chain, repeat
from typing import NamedTuple

from leastline.document.analysis import Analysis
from leastline.formula.renderer import Markup, render_expression
from leastline.views.equation import build_equation
from leastline.views.headline import build_headline, describe_missing_equation

_SEPARATORS = re.compile(r"[|,=~]|%(?=[0-9A-F]{2})")
_EQUATION_MARKUP = Markup(
    italic="`{}`", superscript="{{{}}}", power_of_ten="×10{{{display_exponent}}}", sign="{}"
)


class EncodedHeadline(NamedTuple):
    text: str  # equation|quantities|statistics|note|series name
    short_text: str  # the same without the quantities and the statistics
    state: list[int | str]  # the classes and controls around the plot


def _escape_separators(text: str) -> str:
    return _SEPARATORS.sub(lambda match: f"%{ord(match[0]):X}", text)


def _encode_pairs(pairs: Iterable[tuple[str, str]], default_names: tuple[str, ...]) -> str:
    """Return comma-separated name=value pairs, omitting each name that is the default for its position."""
    return ",".join(
        ("" if name == default_name else f"{_escape_separators(name)}=")
        + _escape_separators(value).replace(" ± ", "~", 1)
        for (name, value), default_name in zip(pairs, chain(default_names, repeat("")), strict=False)
    )


def encode_headline(analysis: Analysis) -> EncodedHeadline:
    fit, document, lesson = analysis.fit, analysis.document, analysis.document.lesson_settings
    equation = build_equation(fit, document) if fit and not lesson.hide_best else None
    headline = build_headline(analysis, equation)
    right_side = (
        _escape_separators(render_expression(equation.right_side, markup=_EQUATION_MARKUP))
        if equation
        else ""
    )
    quantities = _encode_pairs(
        (
            (quantity.name, quantity.value.join(quantity.affixes))
            for quantity in (*headline.parameters, *headline.derived)
        ),
        ("slope", "intercept"),
    )
    statistics = _encode_pairs([("n", f"{analysis.points.n:,}"), *headline.measures], ("n", "r", "R²"))
    note = equation.where_clause if equation else describe_missing_equation(analysis)
    suffix = f"{_escape_separators(note)}|{_escape_separators(document.series_name)}"
    return EncodedHeadline(
        f"{right_side}|{quantities}|{statistics}|{suffix}".rstrip("|"),
        f"{right_side}|||{suffix}".rstrip("|"),
        [
            headline.length_class,
            "" if document.fit_settings.model == "line" else document.fit_settings.model,
            headline.conditions,
            int(headline.is_sketched),
            int(not lesson.locked),
            headline.caveats,
        ],
    )
