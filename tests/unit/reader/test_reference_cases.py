"""Inputs whose fits were computed independently: the project's own cases, and public files."""

import pytest

import leastline
from leastline import LeastlineError, Question
from tests.reference import DATA_DIRECTORY, MISREADINGS, load_expected_values, load_nist_dataset, needs_data

FILES = {
    f"{directory}/{name}": case
    for directory in ("instruments", "real")
    for name, case in load_expected_values(directory).items()
}


def assert_expected_fit(source, case, tolerance):
    columns = case.get("columns") or [case[axis] for axis in "xy" if axis in case]
    try:
        data = leastline.read(source, *columns)
    except Question as question:
        assert case.get("may_ask")
        data = leastline.read(source, *columns, **{question.option: next(iter(question.answers))})
    result, labels = data.fit(), (data.x_label, data.y_label)
    expected = {name: case[name] for name in ("n", "slope", "intercept") if name in case}
    assert {name: getattr(result, name) for name in expected} == pytest.approx(expected, rel=tolerance, abs=0)
    assert all(map(str.startswith, labels, case.get("labels", ()), strict=False))
    assert not set(labels) & set(case.get("not_labels", ()))


@pytest.mark.parametrize("case", MISREADINGS, ids=lambda case: case["why"])
def test_text_gives_expected_fit_or_refusal(case):
    if "refused" not in case:
        assert_expected_fit(case["text"], case, tolerance=0)
        return
    with pytest.raises(LeastlineError) as raised:
        leastline.read(case["text"], *case.get("columns", ()))
    assert not isinstance(raised.value, Question)


@needs_data
@pytest.mark.parametrize("name", FILES)
def test_public_file_gives_expected_fit(name):
    assert_expected_fit(DATA_DIRECTORY / name, FILES[name], tolerance=2e-8)  # some have only 9 digits


@needs_data
def test_default_columns_and_filter_of_public_files():
    hubble = leastline.read(DATA_DIRECTORY / "real" / "hubble-1929.csv")
    assert (hubble.x_label, hubble.y_label, hubble.n) == ("r", "v", 24)
    result = leastline.read(DATA_DIRECTORY / "real" / "anscombe-long.csv", where=("dataset", "III")).fit()
    assert (result.n, round(result.slope, 3), round(result.intercept, 2)) == (11, 0.5, 3)


@needs_data
@pytest.mark.parametrize("name", ["Norris", "NoInt2", "Filip", "DanWood", "Pontius", "Wampler4"])
def test_nist_preamble_is_skipped(name):
    xs, ys, _ = load_nist_dataset(name)
    data = leastline.read(DATA_DIRECTORY / "nist" / f"{name}.dat", 2, 1)
    assert (data.xs, data.ys) == (list(xs), list(ys))
