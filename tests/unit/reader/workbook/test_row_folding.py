"""The fast path must give the same result as the XML parser alone."""

import random

import pytest

from leastline.core.tasks import run_to_completion
from leastline.reader.workbook import archive, row_folding
from leastline.reader.workbook.loader import load_sheet
from tests.workbooks.raw_xml import make_ods, make_ods_cell, make_ods_row, make_xlsx

XLSX_CELLS = (
    '<c r="{reference}"><v>{number}</v></c>',
    '<c r="{reference}" s="1"><v>{number}</v></c>',
    '<c r="{reference}" s="2" t="n"><v>{number}</v></c>',
    '<c r="{reference}" t="s"><v>{index}</v></c>',
    '<c r="{reference}"><f>IF({reference}&gt;1,"",2)</f><v>{number}</v></c>',
    '<c r="{reference}"><f t="shared" si="0"/><v>{number}</v></c>',
    '<c r="{reference}" t="str"><f>X</f><v>{word}</v></c>',
    '<c r="{reference}" t="inlineStr"><is><t>{word}</t></is></c>',
    '<c r="{reference}" s="1"/>',
)
ODS_CELLS = (
    make_ods_cell("{number}"),
    make_ods_cell("{number}", "{number}0 mV", attributes=' table:formula="of:=[.{reference}]"'),
    make_ods_cell("{number}", value_type="percentage"),
    make_ods_cell("PT2{index}H00M00S", value_type="time"),
    make_ods_cell("2026-03-1{index}", value_type="date"),
    make_ods_cell("{word}", value_type="string"),
    make_ods_cell("{number}", attributes=' table:number-columns-repeated="2"'),
    '<table:table-cell table:number-columns-repeated="3"/>',
    "<table:table-cell/>",
)
WORD_WEIGHTS = {"é": 80, "b c": 80, " ": 4, "a&amp;b": 4, '"1" > 0': 4, "x\ny": 4, "a\tb": 1, "a&#9;b": 1}


def generate_rows(seed, cell_templates):
    """Yield runs of rows with equal markup. Each run differs from the previous one in one respect."""
    generator = random.Random(seed)
    cells, letters, is_hidden, row = generator.choices(cell_templates, k=3), ["A", "B", "C"], False, 0
    for _ in range(1500):
        change = generator.randrange(200)
        row += 1 + (change == 0)
        is_hidden ^= change == 1
        if change == 2:
            letters[2] = "CA" if letters[2] == "C" else "C"
        if change < 6 < change + 4:
            cells[change % 3] = generator.choice(cell_templates)
        yield (
            row,
            is_hidden,
            [
                cell.format(
                    reference=f"{letter}{row}",
                    number=round(generator.uniform(-9, 9), generator.choice([3, 3, 3, 2, 17]))
                    if change % 50
                    else 0,
                    index=generator.randrange(3),
                    word=generator.choices(list(WORD_WEIGHTS), list(WORD_WEIGHTS.values()))[0],
                )
                for cell, letter in zip(cells, letters, strict=True)
            ],
        )


def generate_xlsx(seed):
    rows = (
        f'<row r="{row}" hidden="{is_hidden:d}">{"".join(cells)}</row>'
        for row, is_hidden, cells in generate_rows(seed, XLSX_CELLS)
    )
    return make_xlsx(
        "".join(rows),
        "<si><t>a</t></si><si><t/></si><si><t>c</t></si>",
        (10, 20),
        '<calcPr fullCalcOnLoad="1"/>',
    )


def generate_ods(seed):
    rows = generate_rows(seed, ODS_CELLS)
    return make_ods(
        "".join(
            make_ods_row(*cells, attributes=' table:visibility="filter"' if is_hidden else "")
            for _, is_hidden, cells in rows
        )
    )


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("generate_workbook", [generate_xlsx, generate_ods])
def test_folding_does_not_change_cells(generate_workbook, seed, monkeypatch):
    workbook = generate_workbook(seed)
    monkeypatch.setattr(row_folding, "_MAX_FAILURES_PER_CHUNK", 1000)
    with_folding = run_to_completion(load_sheet(workbook, ""))
    monkeypatch.setattr(archive, "fold_rows", lambda chunk, _: chunk)
    without_folding = run_to_completion(load_sheet(workbook, ""))
    assert with_folding.text.rstrip("\n") == without_folding.text.rstrip("\n")
    assert with_folding.hidden_lines == without_folding.hidden_lines


@pytest.mark.parametrize("generate_workbook", [generate_xlsx, generate_ods])
def test_repeated_rows_are_folded(generate_workbook, monkeypatch):
    chunks = []

    def record_chunk(chunk, syntax):
        chunks.append(row_folding.fold_rows(chunk, syntax))
        return chunks[-1]

    monkeypatch.setattr(archive, "fold_rows", record_chunk)
    run_to_completion(load_sheet(generate_workbook(0), ""))
    assert b"<folded" in b"".join(chunks)
