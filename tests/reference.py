"""Reference data, and oracles that share no code with the package."""

import json
import re
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest
from hypothesis import strategies as st

DATA_DIRECTORY = Path(__file__).resolve().parents[2] / "shared" / "data"
needs_data = pytest.mark.skipif(
    not DATA_DIRECTORY.is_dir(), reason="the reference data in ../shared/data is absent"
)
CASES = json.loads((Path(__file__).parent / "cases.json").read_text("utf-8"))
MISREADINGS = json.loads((Path(__file__).parent / "misreadings.json").read_text("utf-8"))
RELEASED_DIRECTORY = Path(__file__).parent / "released"


def load_released_records(name):
    """Return the records in each released version's `name`.json, keyed by "version/title"."""
    files = sorted(RELEASED_DIRECTORY.glob(f"*/{name}.json"))
    return {
        f"{file.parent.name}/{title}": record
        for file in files
        for title, record in json.loads(file.read_text("utf-8")).items()
    }


def load_expected_values(directory):
    return (
        json.loads((DATA_DIRECTORY / directory / "expected.json").read_text())
        if DATA_DIRECTORY.is_dir()
        else {}
    )


def load_nist_dataset(name, directory="nist"):
    """Return xs, ys and the header text, which holds the certified values."""
    lines = (DATA_DIRECTORY / directory / f"{name}.dat").read_text().splitlines()
    ys, xs = zip(*(map(Decimal, line.split()) for line in lines[60:] if line.strip()), strict=True)
    return xs, ys, "\n".join(lines[:60])


def load_nonlinear_formulas():
    return (
        json.loads((DATA_DIRECTORY / "nist-nonlinear" / "formulas.json").read_text())
        if DATA_DIRECTORY.is_dir()
        else {}
    )


def parse_certified_values(text, label):
    """Return the numbers on the first line of `text` where numbers follow `label`."""
    return [
        float(number) for number in re.search(rf"{label} +([-\d].*)", text)[1].split() if number != "Infinity"
    ]


def approximate_to_digits(digits, value):
    return pytest.approx(value, rel=10.0**-digits, abs=0)


def fit_by_qr(xs, ys, powers=(1, 0)):
    """Return the least squares coefficients from a QR factorization at 150 digits."""
    with mpmath.workdps(150):
        design = mpmath.matrix([[mpmath.mpf(str(x)) ** k for k in powers] for x in xs])
        q, r = (
            mpmath.qr(design, mode="skinny")
            if len(powers) > 1
            else (design / mpmath.norm(design), mpmath.matrix([mpmath.norm(design)]))
        )
        solution = mpmath.lu_solve(r, q.T * mpmath.matrix([mpmath.mpf(str(y)) for y in ys]))
        return [0.0 if abs(value) < 1e-70 else float(value) for value in solution]


def compile_printed_formula(text):
    """Return a function that evaluates the printed formula `text`, with its variables as keywords."""
    text = re.sub(
        "[⁰¹²³⁴-⁹]+", lambda m: "^" + m[0].translate(str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")), text
    )
    tokens = re.findall(r"\d+\.?\d*(?:e-?\d+)?|ln|\S", text.replace("−", "-").replace("·", "*"))
    code, previous_token = [], "("
    for token in tokens:
        if re.match(r"[\w(√]", token) and re.search(r"[\w)]$", previous_token) and previous_token != "ln":
            code.append("*")
        code.append(f"F('{token}')" if token[0].isdigit() else {"^": "**", "√": "sqrt"}.get(token, token))
        previous_token = token

    def evaluate_formula(**variables):
        with mpmath.workdps(200):
            values = {
                name: mpmath.mpf(Fraction(v).numerator) / Fraction(v).denominator
                for name, v in variables.items()
            }
            return eval(
                " ".join(code),
                {"F": mpmath.mpf, "sqrt": mpmath.sqrt, "ln": mpmath.ln, "e": +mpmath.e, **values},
            )

    return evaluate_formula


def generate_decimals(limit=10**6, decimal_places=4):
    return st.builds(
        lambda digits, k: Decimal(digits).scaleb(-k),
        st.integers(-limit, limit),
        st.integers(0, decimal_places),
    )


@st.composite
def generate_point_sets(draw, min_size=2, max_size=12, min_distinct_x=2):
    """Draw xs and ys as decimals, with xs sometimes far from the origin."""
    offset = draw(st.sampled_from([0, 0, 2000, 10**9]))
    pairs = st.lists(
        st.tuples(generate_decimals(), generate_decimals()), min_size=min_size, max_size=max_size
    )
    points = draw(pairs.filter(lambda points: len({x for x, _ in points}) >= min_distinct_x))
    return [x + offset for x, _ in points], [y for _, y in points]
