from leastline.core.sequences import forward_fill


def test_forward_fill_replaces_only_none():
    assert forward_fill([None, 3, None, 0, None, None], initial=7) == [7, 3, 3, 0, 0, 0]
