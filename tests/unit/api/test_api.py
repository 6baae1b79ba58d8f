import doctest
import io
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import leastline
from leastline.api.exact_values import convert_block
from tests.documents import FIVE

TENTHS = ["0.1", "0.2", "0.3"]


@pytest.mark.parametrize(
    "xs",
    [
        [0.1, 0.2, 0.3],
        map(Decimal, TENTHS),
        list(map(Fraction, TENTHS)),
        np.array([0.1, 0.2, 0.3]),
        np.array([0.1, 0.2, 0.3], dtype=np.float32),
        [np.float64(0.1), Fraction(1, 5), Decimal("0.3")],
    ],
)
def test_numbers_are_read_as_their_repr(xs):
    assert leastline.fit(xs, np.array([3, 6, 9])).fractions == {"slope": 30, "intercept": 0}


@given(
    st.lists(st.floats(-1e6, 1e6).filter(lambda v: not 0 < abs(v) < 1e-200), min_size=1, max_size=40),
    st.integers(0, 18),
)
def test_float_converts_to_its_shortest_decimal(values, decimal_places):
    values = [round(value, decimal_places) for value in values]
    block = convert_block(values, "x")
    assert [block[i] for i in range(len(block))] == [Fraction(repr(value)) for value in values]


def test_fractions_stay_exact():
    assert leastline.fit([Fraction(1, 3), Fraction(2, 3), 1], [1, 2, 3]).fractions == {
        "slope": 3,
        "intercept": 0,
    }


@pytest.mark.parametrize(
    ("xs", "ys", "cause"),
    [
        ([1, 2, 3], [1, 2], "x has 3 values and y has 2"),
        ([1, 2], [1, float("nan")], r"y\[1\]"),
        ([1, None], [1, 2], r"x\[1\]"),
        ([1, Decimal("1e999999999")], [1, 2], "limit"),
        ([1, 10**5000], [1, 2], "limit"),
        ([[1, 2], [3, 4]], [1, 2], r"x\[0\]"),
        ([], [], "no points"),
        ("12", [1, 2], "sequence"),
    ],
)
def test_invalid_input_error_names_cause(xs, ys, cause):
    with pytest.raises(leastline.LeastlineError, match=cause):
        leastline.fit(xs, ys)


def test_read_takes_text_bytes_paths_and_files(tmp_path):
    path = tmp_path / "five.csv"
    path.write_text(FIVE)
    for source in (FIVE, FIVE.encode(), path, str(path), io.StringIO(FIVE), io.BytesIO(FIVE.encode())):
        assert leastline.fit(*leastline.read(source)).equation == "y = 0.9x + 1.3"
    with pytest.raises(FileNotFoundError):
        leastline.read("run 1 2.csv")


def test_unknown_option_raises_type_error():
    with pytest.raises(TypeError, match="wieghts"):
        leastline.fit([1, 2], [1, 2], wieghts="1/x")


def test_manual_examples_pass_as_doctests():
    manual = Path(__file__).resolve().parents[3] / "docs" / "python.md"
    failure_count, example_count = doctest.testfile(str(manual), module_relative=False, encoding="utf-8")
    assert example_count and not failure_count


def test_options_accept_any_numeric_type():
    for alpha in (Fraction(1, 20), Decimal("0.050"), 0.05):
        assert leastline.fit([1, 2, 3], [2, 3, 5], limit_alpha=alpha).slope == 1.5
    assert leastline.read("1,2\n2,3\n3,5\n", header=np.int64(1)).n == 2
