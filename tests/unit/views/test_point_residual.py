import numpy as np
import pytest

from leastline.table.block import RowPosition
from leastline.views.point_residual import format_prediction_and_residual
from tests.documents import format_table, make_analysis

XS, YS = [1, 2, 3, 5, 8], [1002.5, 1003, 1005.25, 1004, 1009]


@pytest.mark.parametrize(("model", "degree"), [("line", 1), ("poly2", 2)])
def test_prediction_and_residual_match_numpy(model, degree):
    analysis, fitted = (
        make_analysis(format_table(XS, YS), model=model),
        np.polyval(np.polyfit(XS, YS, degree), XS),
    )
    for row_index, (y, expected) in enumerate(zip(YS, fitted, strict=True)):
        texts = format_prediction_and_residual(analysis.fit, analysis.points, RowPosition(0, row_index))
        predicted, residual = (float(text.replace("−", "-")) for text in texts)
        assert residual == pytest.approx(y - expected, rel=5e-3)
        assert predicted + residual == pytest.approx(y, abs=1e-9)
