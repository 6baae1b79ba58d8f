"""Render an expression as plain text, HTML, LaTeX, MathML or a spreadsheet formula."""

import re
from collections.abc import Callable
from typing import NamedTuple

from leastline.core.number_format import SUPERSCRIPTS, format_minus_sign

from .expression import SUM_KINDS, Expression, make_group
from .typography import PRODUCT_KINDS, find_leading_node, layout_expression

TEXT, LATEX, MATHML, SPREADSHEET = range(4)

# For each kind of display node, one template per output format, in the order above.
_TEMPLATES = {
    "euler": ("e", "e", "<mi>e</mi>", "EXP(1)"),
    "pi": ("π", r"\pi ", "<mi>π</mi>", "PI()"),
    "call": (
        "{name}({0})",
        r"\mathrm{{{name}}}\left({0}\right)",
        "<mi>{name}</mi><mo>(</mo>{0}<mo>)</mo>",
        "{upper_name}({0})",
    ),
    "add": ("{0} + {1}", "{0} + {1}", "{0}<mo>+</mo>{1}", "{0}+{1}"),
    "subtract": ("{0} − {1}", "{0} - {1}", "{0}<mo>−</mo>{1}", "{0}-{1}"),
    "negate": ("−{0}", "-{0}", '<mo form="prefix" lspace="0" rspace="0">−</mo>{0}', "-{0}"),
    "implicit": ("{0}{1}", "{0} {1}", "{0}{1}", "{0}*{1}"),
    "dot": ("{0}·{1}", r"{0} \cdot {1}", '{0}<mo lspace="0.12em" rspace="0.12em">·</mo>{1}', "{0}*{1}"),
    "divide": (
        "{0}/{1}",
        r"\frac{{{0}}}{{{1}}}",
        "<mfrac><mrow>{0}</mrow><mrow>{1}</mrow></mfrac>",
        "{0}/{1}",
    ),
    "power": ("{0}^({1})", "{0}^{{{1}}}", "<msup><mrow>{0}</mrow><mrow>{1}</mrow></msup>", "{0}^({1})"),
    "group": (
        "({0})",
        r"\left({0}\right)",
        "<mrow><mo{stretchy}>(</mo>{0}<mo{stretchy}>)</mo></mrow>",
        "({0})",
    ),
    "sqrt": ("√({0})", r"\sqrt{{{0}}}", "<msqrt>{0}</msqrt>", "SQRT({0})"),
    "ln": ("ln({0})", r"\ln {0}", '<mi>ln</mi><mspace width="0.17em"/>{0}', "LN({0})"),
    "sum": ("Σ{0}", r"\Sigma {0}", '<mspace width="0.08em"/><mi mathvariant="normal">Σ</mi>{0}', ""),
    "mean": (
        "⟨{0}⟩",
        r"\langle {0} \rangle",
        '<mrow><mo stretchy="false">⟨</mo>{0}<mo stretchy="false">⟩</mo></mrow>',
        "",
    ),
    "partial": ("∂{0}", r"\partial {0}", "<mi>∂</mi>{0}", ""),
}
# These need no parentheses as the numerator or denominator of an inline fraction.
_UNGROUPED_KINDS = ("pi", "call", "number", "symbol", "group", "mean", "power", "sqrt", "partial", "sum")


class Markup(NamedTuple):
    """Templates that decorate the TEXT format."""

    italic: str
    superscript: str
    power_of_ten: str  # `exponent` is in ASCII, and `display_exponent` has a typographic minus
    sign: str  # a binary + or − with the space after it
    escape: Callable[[str], str] = str


def _escape_html(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


# The element's text stays that of TEXT, which can be copied and parsed. The style sheet draws ×10ⁿ.
HTML_MARKUP = Markup(
    italic="<i>{}</i>",
    superscript='<span class="visually-hidden">^(</span><sup>{}</sup><span class="visually-hidden">)</span>',
    power_of_ten=(
        '<span class="visually-hidden">e{exponent}</span>'
        '<span class="power-of-ten" data-power="{display_exponent}"></span>'
    ),
    sign='<span class="sign">{}</span>',
    escape=_escape_html,
)


def _render_number(text: str, output_format: int, markup: Markup | None) -> str:
    significand, _, exponent = text.partition("e")
    if markup and exponent:
        power = markup.power_of_ten.format(exponent=exponent, display_exponent=format_minus_sign(exponent))
        return significand + power
    if output_format == LATEX and exponent:
        return rf"{significand} \times 10^{{{exponent}}}"
    if output_format == MATHML:
        power = f"<mo>×</mo><msup><mn>10</mn><mn>{exponent.replace('-', '−')}</mn></msup>"
        return f"<mn>{significand}</mn>{power if exponent else ''}"
    return text.upper() if output_format == SPREADSHEET else text


def _render_symbol(name: str, output_format: int, markup: Markup | None) -> str:
    """Return `name` escaped for `output_format`: a column's name can contain any character."""
    if output_format == SPREADSHEET:
        return "A2"
    if output_format == TEXT:
        return markup.italic.format(markup.escape(name)) if markup else name
    if match := re.fullmatch(r"([^\W\d_])(?:([0-9]+)|_([^\W_]+))", name):
        letter, index = (
            _render_symbol(part, output_format, markup) for part in (match[1], match[2] or match[3])
        )
        return f"{letter}_{{{index}}}" if output_format == LATEX else f"<msub>{letter}{index}</msub>"
    if output_format == MATHML:
        return f"<mn>{name}</mn>" if name.isdecimal() else f"<mi>{_escape_html(name)}</mi>"
    if name.isascii() and name.isalnum():
        return name if len(name) == 1 or name.isdecimal() else rf"\mathit{{{name}}}"
    from .latex import escape_latex

    return rf"\mbox{{{escape_latex(name)}}}"


def _has_leading_caret(node: Expression) -> bool:
    """Return whether the spreadsheet form of `node` starts with a power."""
    if node.kind in (*PRODUCT_KINDS, "divide"):
        left = node.children[0]
        return _has_leading_caret(left) and find_leading_node(left).kind != "euler"
    return node.kind == "power"


def _render_node(node: Expression, output_format: int, markup: Markup | None = None) -> str:
    kind, children = node.kind, node.children
    if kind == "number":
        return _render_number(node.text, output_format, markup)
    if kind == "symbol":
        return _render_symbol(node.text, output_format, markup)
    if kind == "ln" and output_format in (LATEX, MATHML) and children[0].children:
        children = (make_group(children[0]),)
    operands = [_render_node(child, output_format, markup) for child in children]
    if output_format in (TEXT, SPREADSHEET):
        # An inline fraction needs the parentheses that a fraction bar implies.
        for i, child in enumerate(children):
            if (kind == "divide" and child.kind not in _UNGROUPED_KINDS) or (
                kind in PRODUCT_KINDS and child.kind == "divide"
            ):
                operands[i] = f"({operands[i]})"
    if output_format == TEXT and kind == "power":
        base, exponent = operands
        if children[1].kind == "number" and children[1].text.isdigit():
            return base + exponent.translate(SUPERSCRIPTS)
        if markup:
            return base + markup.superscript.format(exponent)
    if output_format == SPREADSHEET and kind == "power" and children[0].kind == "euler":
        return f"EXP({operands[1]})"
    if output_format == SPREADSHEET and kind == "negate" and _has_leading_caret(children[0]):
        return f"-({operands[0]})"  # spreadsheets parse -A2^2 as (-A2)^2
    if output_format == SPREADSHEET and kind == "call" and node.text == "log2":
        return f"(LN({operands[0]})/LN(2))"
    if markup and kind == "euler":
        return markup.italic.format("e")
    if markup and kind in SUM_KINDS:
        return f"{operands[0]} {markup.sign.format('+ ' if kind == 'add' else '− ')}{operands[1]}"
    # Browsers give stretchy parentheses more width, so only those around a fraction stretch.
    stretchy = "" if kind != "group" or "<mfrac>" in operands[0] else ' stretchy="false"'
    template = _TEMPLATES[kind][output_format]
    return template.format(*operands, name=node.text, upper_name=node.text.upper(), stretchy=stretchy)


def render_expression(
    expression: Expression,
    output_format: int = TEXT,
    markup: Markup | None = None,
    explicit_products: bool = False,
) -> str:
    """Return `expression` in `output_format`.

    `markup` decorates the TEXT format. `explicit_products` puts a dot between
    symbols, for names that would otherwise read as one.
    """
    return _render_node(layout_expression(expression, explicit_products), output_format, markup)


def render_mathml_terms(expression: Expression) -> list[str]:
    """Return the MathML of `expression`, split before each top-level + and −, where a line may break."""
    node, terms = layout_expression(expression), []
    while node.kind in SUM_KINDS:
        sign = "+" if node.kind == "add" else "−"
        node, term = node.children
        terms.append(f'<mo form="infix">{sign}</mo>{_render_node(term, MATHML)}')
    return [_render_node(node, MATHML), *reversed(terms)]
