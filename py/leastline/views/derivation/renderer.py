"""Rendering of a derivation as HTML with MathML, as LaTeX or as plain text."""

from collections.abc import Callable, Sequence
from html import escape

from leastline.formula.latex import escape_latex
from leastline.formula.renderer import LATEX, MATHML, render_expression, render_mathml_terms

from .elements import CalculationTable, Formula, Parabola, Step


def _render_parts(
    step: Step,
    render_text: Callable[[str], str],
    render_formula: Callable[[Formula], str],
    render_table: Callable[[CalculationTable], str],
) -> list[str]:
    return [
        render_text(part)
        if isinstance(part, str)
        else render_formula(part)
        if isinstance(part, Formula)
        else render_table(part)
        for part in step.parts
    ]


def _render_text_formula(formula: Formula) -> str:
    return "   " + " ".join(f"{relation} {render_expression(side)}" for relation, side in formula.sides)


def _render_text_table(table: CalculationTable) -> str:
    rows = [
        ["", *map(render_expression, table.header)],
        *(["", *cells] for _, cells in table.rows),
        ["Σ", *table.totals],
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("    " + "  ".join(map(str.rjust, row, widths, strict=False)) for row in rows)


def render_derivation_text(steps: Sequence[Step]) -> str:
    return "\n\n".join(
        "\n".join(
            [f"{number}. {step.title}", *_render_parts(step, str, _render_text_formula, _render_text_table)]
        )
        for number, step in enumerate(steps, 1)
    )


def _render_latex_formula(formula: Formula) -> str:
    sides = (
        f"{relation.replace('≈', r'\approx')} {render_expression(side, LATEX)}"
        for relation, side in formula.sides
    )
    return r"\[" + " ".join(sides) + r" \]"


def _render_latex_table(table: CalculationTable) -> str:
    def render_row(label: str, cells: Sequence[str]) -> str:
        return " & ".join([label, *cells]) + r" \\"

    return "\n".join(
        [
            r"\begin{center}\begin{tabular}{l" + "r" * len(table.header) + "}",
            render_row("", [f"${render_expression(header, LATEX)}$" for header in table.header]) + r" \hline",
            *(render_row("", list(map(escape_latex, cells))) for _, cells in table.rows),
            r"\hline " + render_row(r"$\Sigma$", list(map(escape_latex, table.totals))),
            r"\end{tabular}\end{center}",
        ]
    )


def render_derivation_latex(steps: Sequence[Step]) -> str:
    return "\n\n".join(
        "\n".join(
            [
                rf"\subsection*{{{number}. {step.title}}}",
                *_render_parts(step, escape_latex, _render_latex_formula, _render_latex_table),
            ]
        )
        for number, step in enumerate(steps, 1)
    )


def _render_html_formula(formula: Formula) -> str:
    fragments = []
    for relation, side in formula.sides:
        first, *rest = render_mathml_terms(side)
        fragments += [f'<mo form="infix">{relation}</mo>{first}' if relation else first, *rest]
    maths = "".join(f'<math displaystyle="true">{fragment}</math>' for fragment in fragments)
    return f'<div class="formula{"" if formula.is_symbolic else " substituted"}">{maths}</div>'


def _render_html_table(table: CalculationTable) -> str:
    def render_cells(texts: Sequence[str]) -> str:
        return "".join(f"<td>{text}</td>" for text in texts)

    header = "".join(
        f'<th scope="col"><math>{render_expression(name, MATHML)}</math></th>' for name in table.header
    )
    body = "".join(
        (f'<tr data-row="{row.block_index} {row.row_index}">' if row else "<tr>")
        + f"<td></td>{render_cells(texts)}</tr>"
        for row, texts in table.rows
    )
    return (
        f'<div class="scroll"><table class="calculation"><thead><tr><td></td>{header}</tr></thead>'
        f"<tbody>{body}</tbody>"
        f'<tfoot><tr><th scope="row">Σ</th>{render_cells(table.totals)}</tr></tfoot></table></div>'
    )


def _render_html_parabola(parabola: Parabola | None) -> str:
    if not parabola:
        return ""
    unknown, vertex_label = map(escape, parabola)
    return (
        '<svg class="parabola" viewBox="0 0 300 132" role="img" '
        f'aria-label="E against {unknown} is a parabola, lowest at {vertex_label}">'
        '<path d="M24 6V108H280"/><path class="curve" d="M56 10Q150 166 244 10"/>'
        '<path stroke-dasharray="3 3" d="M24 88H150V108"/><circle cx="150" cy="88" r="4"/>'
        f'<text x="12" y="16">E</text><text x="290" y="112">{unknown}</text>'
        f'<text x="150" y="126">{vertex_label}</text></svg>'
    )


def _render_html_step(step: Step) -> str:
    parts = _render_parts(
        step, lambda text: f"<p>{escape(text)}</p>", _render_html_formula, _render_html_table
    )
    return f"<li><h3>{step.title}</h3>{''.join(parts)}{_render_html_parabola(step.parabola)}</li>"


def render_derivation_html(steps: Sequence[Step]) -> str:
    return f'<ol class="steps">{"".join(map(_render_html_step, steps))}</ol>'
