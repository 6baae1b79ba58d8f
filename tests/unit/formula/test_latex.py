import subprocess

import leastline
from leastline.document.settings import LessonSettings
from leastline.formula.latex import escape_latex
from tests.programs import require_program

LABELS = ("Δλ (µm⁻¹) ≈ σ₂, 5 °C", r"Ω & 50% \input{x} #_^~ Größe 温度 Масса")


def test_commands_in_a_label_are_escaped():
    assert escape_latex(r"\input{a}") == r"\textbackslash{}input\{a\}"


def test_pdflatex_compiles_every_derivation_and_equation(tmp_path):
    data = leastline.read("\t".join(LABELS) + "\n1\t2\n2\t3e-7\n3\t5\n4.5\t4\n")
    fragments = [
        data.fit(model=model, weights=weights).steps(form, latex=True)
        for model in ("line", "origin")
        for weights in (None, "1/x")
        for form in LessonSettings.steps_form.choices
    ]
    fragments += [f"${data.fit(model=model).latex}$" for model in ("line", "poly2", "exp", "power", "log")]
    body = "\n\n".join(fragments)
    (tmp_path / "a.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}\end{{document}}", "utf-8"
    )
    process = subprocess.run(
        [require_program("pdflatex"), "-halt-on-error", "-no-shell-escape", "a.tex"],
        cwd=tmp_path,
        capture_output=True,
    )
    assert process.returncode == 0, process.stdout.decode(errors="replace")[-800:]
    assert r"\lambda" in body
