from fractions import Fraction

import pytest

from leastline.core.errors import LeastlineError
from leastline.core.options import BoolOption, ChoiceOption, DecimalOption, Options, TextOption


class SampleOptions(Options):
    size = DecimalOption(Fraction(1), help="how large", allows=lambda size: size > 0, rule="above zero")
    shape = ChoiceOption({"round": "Round", "square": "Square"})
    name = TextOption(limit=3)
    filled = BoolOption()


def test_options_are_parsed_immutable_and_compared_by_value():
    first = SampleOptions(size="2.50", shape="round")
    assert (first.size, first.shape, first.filled) == (Fraction(5, 2), "round", False)
    assert first.replace(size=1) == SampleOptions()
    assert hash(first) == hash(SampleOptions(size=Fraction(5, 2)))
    assert list(SampleOptions.get_public_options()) == ["size"]
    with pytest.raises(AttributeError):
        first.size = 3


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"size": "0"}, "size must be above zero"),
        ({"size": "1e999"}, "must be a number"),
        ({"shape": "oval"}, "one of round, square"),
        ({"name": "four"}, "limit of 3"),
        ({"filled": "yes"}, "wrong type"),
    ],
)
def test_invalid_value_is_rejected(values, message):
    with pytest.raises(LeastlineError, match=message):
        SampleOptions(**values)
