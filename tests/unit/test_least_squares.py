import doctest
from fractions import Fraction
from statistics import linear_regression

import pytest
from hypothesis import given

from leastline import least_squares
from tests.reference import fit_by_qr, generate_point_sets


def test_doctest_passes():
    assert doctest.testmod(least_squares) == (0, 1)


def test_float_line_matches_statistics_module():
    xs, ys = [0.5, 1.25, 4.0, 9.5], [3.0, 2.5, -1.0, -8.25]
    assert least_squares.fit_line(least_squares.compute_sums(xs, ys)) == pytest.approx(
        linear_regression(xs, ys)
    )


@given(generate_point_sets())
def test_fraction_line_matches_high_precision_qr(points):
    xs, ys = (list(map(Fraction, column)) for column in points)
    assert list(map(float, least_squares.fit_line(least_squares.compute_sums(xs, ys)))) == fit_by_qr(*points)
