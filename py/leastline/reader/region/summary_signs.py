"""The structural signs of a summary row: a label such as Total, no label, or a blank line before it."""

import re

from leastline.core.tasks import Task
from leastline.reader.parsers.cells import classify_cell
from leastline.reader.parsers.months import parse_month
from leastline.reader.sources.cell_source import CellSource
from leastline.table.block import Block
from leastline.table.column import Column
from leastline.table.table import Table

# Any other sign is the statistic that a label names.
BLANK_LINE, NO_LABEL = "blank line", "no label"
TOTAL_LABELS = ("sum", "mean")
_LABEL_WORDS = {
    "sum": "∑ total totals totale totales totalt totaal subtotal subtotals sum summe zwischensumme gesamt "
    "insgesamt gesamtergebnis ergebnis somme suma soma somma summa razem toplam итого всего "
    "合計 小計 総計 合计 总计 합계",
    "mean": "mean average avg mittel mittelwert durchschnitt moyenne promedio media média gemiddelde "
    "среднее 平均 평균",
    "standard deviation": "sd stdev std deviation standardabweichung",
    "minimum": "min minimum",
    "maximum": "max maximum",
    "count": "count n anzahl",
    "other": "median se sem cv rsd variance range slope intercept",
}
_STATISTICS = {word: statistic for statistic, words in _LABEL_WORDS.items() for word in words.split()}
_WORD_TRANSLATION = str.maketrans(
    dict.fromkeys((chr(code) for code in range(128) if not chr(code).isalpha()), " ")
    | {"Σ": "∑"}  # lower() would give σ, which is no sum
)


def _find_statistic(text: str) -> str:
    """Return the statistic that a word of `text` names, a sum before any other."""
    words = _STATISTICS.keys() & text.translate(_WORD_TRANSLATION).lower().split()
    return min((_STATISTICS[word] for word in words), key=list(_LABEL_WORDS).index, default="")


def _find_unlabelled_lines(source: CellSource, block: Block, index: int, column: Column) -> list[int]:
    """Return the lines whose first cell is empty or, in a column of numbers, a word."""
    assert block.chunk
    if index in block.columns:
        missing_cells = block.columns[index].missing_cells
    elif column.is_numeric or re.search(
        r"\n[\t,;| ]", source.text[max(block.chunk.start - 1, 0) : block.chunk.stop]
    ):
        cells = source.read_chunk(block.chunk, [index]).columns[index]
        is_month = column.spelling == "month_name"
        missing_cells = {
            row: cell.strip()
            for row, cell in enumerate(cells)
            if not (cell[:1].isdigit() or (is_month and parse_month(cell)))
        }
    else:
        return []
    return [
        block.lines[row]
        for row, cell in missing_cells.items()
        if not cell or (column.is_numeric and classify_cell(cell) == "text")
    ]


def find_signs(source: CellSource, table: Table) -> Task[dict[int, str]]:
    """Return the sign of each row that has one, by its line."""
    first_index = next(index for index, column in enumerate(table.columns) if column.kind != "empty")
    labelled: dict[int, str] = {}
    unlabelled: list[int] = []
    for block_index, block in enumerate(table.blocks):
        assert block.chunk
        unlabelled += _find_unlabelled_lines(source, block, first_index, table.columns[first_index])
        text = source.text[block.chunk.start : block.chunk.stop]
        may_have_words = len(block.columns) < len(table.columns) or any(
            cells.missing_cells for cells in block.columns.values()
        )
        if may_have_words and _find_statistic(text):
            texts = text.split("\n")
            statistics = (
                (line, _find_statistic(texts[line - block.chunk.first_line])) for line in block.lines
            )
            labelled |= {line: statistic for line, statistic in statistics if statistic}
        yield block_index / len(table.blocks)
    row_count = sum(map(len, table.blocks))
    isolated: list[int] = []
    if not all(isinstance(block.lines, range) for block in table.blocks):
        lines = [line for block in table.blocks for line in block.lines]
        triples = zip(lines, lines[1:], [*lines[2:], 0], strict=False)
        # The first row of a group also follows a blank line, but neither stands alone nor starts a footer.
        isolated = [
            line
            for above, line, below in triples
            if line > above + 1 and (below != line + 1 or below == lines[-1])
        ]
    # A sign that a third of the rows have is none.
    signs = {BLANK_LINE: isolated, NO_LABEL: unlabelled}
    return {
        line: sign for sign, lines in signs.items() if 3 * len(lines) <= row_count for line in lines
    } | labelled
