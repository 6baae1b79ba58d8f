"""Ordinary tables that resemble something else, and must be read as they are written."""

import pytest

import leastline
from tests.unit.reader.helpers import get_points, read_points

# Each is a text, the names or positions of x and y if they are not the default, and the points.
TABLES = {
    "state named SD": ("State,Wells,Depth\nND,14,31\nWY,22,18\nSD,9,27\n", (), [(14, 31), (22, 18), (9, 27)]),
    "replicate named R2": (
        "Rep,Load,Sag\nR1,2,0.4\nR1,5,1.1\nR2,3,0.7\n",
        (),
        [(2, 0.4), (5, 1.1), (3, 0.7)],
    ),
    "repeated row with a note": (
        "U,I,Note\n3,1.4,\n3,1.4,again\n6,2.9,\n9,4.1,\n",
        (),
        [(3, 1.4), (3, 1.4), (6, 2.9), (9, 4.1)],
    ),
    "rows of zeros": (
        "Trap,Moths,Bats,Note\nA,9,4,\nB,14,6,\nC,0,0,broken\nD,0,0,\n",
        (),
        [(9, 4), (14, 6), (0, 0), (0, 0)],
    ),
    "zeros around empty rows": (
        "a\tb\n0\t0\n0\t0\n\t\n0\t0\n\t\n4\t5\n2\t1\n",
        (),
        [(0, 0), (0, 0), (0, 0), (4, 5), (2, 1)],
    ),
    "word among ranges": (
        "Band,Age,Trips\n1 to 5,20,2\n5 to 9,60,12\nUnknown,40,7\n1 to 5,33,9\n",
        (2, 3),
        [(20, 2), (60, 12), (40, 7), (33, 9)],
    ),
    "names of two words": (
        (
            "Tree,Soil,Height,Age,Girth\nRed oak,wet clay,21,80,\nScots pine,dry sand,17,45,2\n"
            "Wild cherry,deep loam,9,,\n"
        ),
        (),
        [(21, 80), (17, 45)],
    ),
    "quoted sentences": (
        'Id,Remark,Km,Fuel,Toll\nA,"stuck in a long queue",12,1.4,3\nB,"took the old road",30,2.6,\n',
        (3, 4),
        [(12, 1.4), (30, 2.6)],
    ),
    "counts that fall": (
        "Week,Calls\n1,11\n2,12\n3,1\n4,2\n5,3\n",
        (),
        [(1, 11), (2, 12), (3, 1), (4, 2), (5, 3)],
    ),
    "outlier": (
        "Day,Cars\n1,21\n2,22\n3,231\n4,24\n5,25\n",
        (),
        [(1, 21), (2, 22), (3, 231), (4, 24), (5, 25)],
    ),
    "blanks at the end": (
        "c,A\n1,11\n2,19\n5,52\n0,0\n0,0\n",
        (),
        [(1, 11), (2, 19), (5, 52), (0, 0), (0, 0)],
    ),
    "doses that count the rows": (
        "Dose,Pulse,Age\n1,62,41\n2,66,35\n3,71,58\n4,73,29\n",
        (),
        [(1, 62), (2, 66), (3, 71), (4, 73)],
    ),
    "month without values": (
        "Monat\tRegen\tErtrag\nMai\t3,5\t8,1\nJuni\t\t\nJuli\t2,5\t6,4\n",
        (2, 3),
        [(3.5, 8.1), (2.5, 6.4)],
    ),
    "flag on late rows": (
        (
            "  year  wind  sun\n  2011   4.2  140\n  2012   3.9  155\n  2013   4.6  131\n"
            "  2014   4.1  149  provisional\n"
        ),
        ("year", "sun"),
        [(2011, 140), (2012, 155), (2013, 131), (2014, 149)],
    ),
    "years in the second header row": (
        (
            "Area\tCars\t\tBikes\t\n\t2000\t2020\t2000\t2020\nHill\t31\t44\t5\t9\nVale\t27\t35\t8\t14\n"
            "Port\t52\t61\t3\t7\n"
        ),
        (2, 3),
        [(31, 44), (27, 35), (52, 61)],
    ),
    "wide table": (
        (
            "Shop,2020 units,2021 units,2022 units,2023 units,2024 units\nAsh,12,15,19,22,24\n"
            "Elm,40,38,45,51,50\nYew,7,9,8,11,13\n"
        ),
        (2, 3),
        [(12, 15), (40, 38), (7, 9)],
    ),
    "channels that differ": (
        "t,Channel A,Channel B\n0,0.1,0.0\n1,4.2,0.4\n2,6.1,0.7\n3,3.9,0.3\n",
        (),
        [(0, 0.1), (1, 4.2), (2, 6.1), (3, 3.9)],
    ),
    "columns A, B and C that differ": (
        "t,A,B,C\n0,1.1,9.4,20\n5,2.3,7.7,31\n10,3.2,5.1,45\n",
        (),
        [(0, 1.1), (5, 2.3), (10, 3.2)],
    ),
    "clock beside an empty column": (
        "Time\tTemp\tBlank\tSample\n0:00:00\t\t0.2\t0.6\n0:05:00\t\t0.3\t0.9\n0:10:00\t\t0.5\t1.4\n",
        (),
        [(0, 0.2), (300, 0.3), (600, 0.5)],
    ),
    "colon before milliseconds": (
        "time,ax,ay\n09:00:01:000,0.2,0.7\n09:00:01:250,0.4,0.1\n09:00:01:500,0.5,0.9\n",
        (),
        [(32401, 0.2), (32401.25, 0.4), (32401.5, 0.5)],
    ),
    "run number": (
        "Run,Conc,Area\n1,2,11\n1,4,20\n1,8,43\n2,2,12\n2,4,22\n2,8,41\n",
        (),
        [(2, 11), (4, 20), (8, 43), (2, 12), (4, 22), (8, 41)],
    ),
}


@pytest.mark.parametrize(("text", "columns", "expected"), TABLES.values(), ids=TABLES)
def test_table_is_read_as_written(text, columns, expected):
    assert read_points(text, *columns) == expected


def test_blocks_under_comments_are_not_joined():
    text = (
        "##TITLE= leaf\n500, 0.4\n510, 0.6\n520, 0.7\n##END=\n##TITLE= blank\n500, 0.1\n510, 0.2\n520, 0.1\n"
    )
    assert read_points(text, answer="first") == [(500, 0.4), (510, 0.6), (520, 0.7)]


def test_setting_in_comment_is_not_header():
    data = leastline.read("#Probe : left\n#Range : 20.0\n0\t7\t1.5\n2\t9\t2.5\n5\t14\t2.9\n")
    assert (data.columns, get_points(data)) == (
        ["Column 1", "Column 2", "Column 3"],
        [(0, 7), (2, 9), (5, 14)],
    )


def test_every_unlabelled_subtotal_is_skipped():
    text = (
        "Job,Days,Fee\nA1,13,420\nA2,28,905\nA3,17,560\n,58,1885\nB1,9,310\nB2,31,990\nB3,22,745\n,62,2045\n"
    )
    assert leastline.read(text).xs == [13, 28, 17, 9, 31, 22]
