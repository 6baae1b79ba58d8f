from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leastline.views.figure.ticks import compute_date_ticks, compute_number_ticks
from leastline.views.figure.view import Axis, Frame, View


def get_labels(ticks):
    return [label for _, label in ticks.marks], ticks.note


@pytest.mark.parametrize(
    ("axis", "expected"),
    [
        (Axis(-0.01, 0.41), (["0", "0.1", "0.2", "0.3", "0.4"], "")),
        (Axis(0.9e-19, 5.1e-19), (["1e-19", "2e-19", "3e-19", "4e-19", "5e-19"], "")),
        (Axis(1e9 - 0.1, 1e9 + 2.1), (["0", "0.5", "1", "1.5", "2"], "+ 1000000000")),
        (Axis(1979, 2021), (["1980", "1990", "2000", "2010", "2020"], "")),
        (Axis(-2.1, 2.1, is_log=True), (["0.01", "0.1", "1", "10", "100"], "")),
    ],
)
def test_number_tick_labels(axis, expected):
    assert get_labels(compute_number_ticks(axis, 5)) == expected


@given(st.floats(-1, 1), st.integers(-290, 290), st.integers(0, 12))
def test_tick_labels_are_short_distinct_and_exact_at_any_scale(centre, exponent, zoom):
    low = centre * 10.0**exponent
    ticks = compute_number_ticks(Axis(low, low + 10.0 ** (exponent - zoom)), 6)
    base = Fraction(ticks.note.replace("−", "-").replace(" ", "") or 0)
    assert 2 <= len({label for _, label in ticks.marks}) == len(ticks.marks) <= 8
    for value, label in ticks.marks:
        assert len(label) <= 14
        assert float(base + Fraction(label.replace("−", "-"))) == value


def test_date_ticks_fall_on_round_dates():
    new_year = Fraction(1767225600)  # 2026-01-01
    assert get_labels(compute_date_ticks(Axis(-5, 100), 4, new_year, 86400))[0] == [
        "Jan 2026",
        "Feb 2026",
        "Mar 2026",
        "Apr 2026",
    ]
    assert get_labels(compute_date_ticks(Axis(0, 0.8), 4, new_year, 86400))[0] == [
        "1 Jan",
        "06:00",
        "12:00",
        "18:00",
    ]


def test_pixel_snaps_to_round_coordinates():
    frame = Frame(View(), 50, 10, 700, 500)
    assert frame.snap_to_data(frame.to_pixel_x(3.1974), frame.to_pixel_y(7.04)) == (Fraction("3.2"), 7)


def test_zoom_keeps_the_point_under_the_pointer():
    frame = Frame(View(), 50, 10, 700, 500)
    zoomed = frame._replace(view=frame.pan_and_zoom(0, 0, 3, (200, 100)))
    assert (zoomed.to_data_x(200), zoomed.to_data_y(100)) == pytest.approx(
        (frame.to_data_x(200), frame.to_data_y(100))
    )
