import numpy as np
import pytest

import leastline
from leastline.core.tasks import run_to_completion
from leastline.views.export import export_data_chunks
from leastline.views.fit_description import describe_conditions
from page.state import settings_actions
from tests.page import Page

XS, YS, ERRORS = np.array([1, 2, 3, 4]), np.array([200, 410, 590, 810]), np.array([5, 4, 5, 2])


def make_weighted_page(text):
    page = Page().paste(text)
    settings_actions.set_option(page, "weighting", "sigma")
    return page


@pytest.mark.parametrize(
    ("names", "sigmas", "expected_description"),
    [
        ("I (A),V (V),u(V) (mV)", ERRORS / 1000, "converted to V"),
        ("I,V,Error (%)", ERRORS / 100 * YS, "percentages of V"),
        ("I,V,% error", ERRORS / 100 * YS, "percentages of V"),
        ("I,V,relative error", ERRORS * YS, "fractions of V"),
        ("t,v,σv/v", ERRORS * YS, "fractions of v"),
        ("I,Yield (%),SD (%)", ERRORS, "SD (%)"),
        ("I,V,error (95%)", ERRORS, "(95%)"),
        ("I,Release,Release SD", ERRORS, "Release SD"),
    ],
)
def test_uncertainties_are_converted_to_value_unit(names, sigmas, expected_description):
    page = make_weighted_page(names + "\n" + "".join(map("{},{},{}\n".format, XS, YS, ERRORS, strict=True)))
    covariance = np.polyfit(XS, YS, 1, w=1 / sigmas, cov="unscaled")[1]
    assert float(page.fit.standard_errors[0]) == pytest.approx(covariance[0, 0] ** 0.5)
    assert describe_conditions(page.analysis).endswith(expected_description)
    reimported = Page().paste("".join(run_to_completion(export_data_chunks(page.analysis, as_csv=True))))
    assert reimported.fit.standard_errors == page.fit.standard_errors


def test_inline_uncertainty_is_converted_from_its_own_unit():
    text = "I (A),V\n1,2.00 V ± 5 mV\n2,4.01 V ± 5 mV\n3,6.00 V ± 5 mV\n4,8.01 V ± 5 mV\n"
    assert leastline.read(text).fit().slope == pytest.approx(2.002)
    assert float(make_weighted_page(text).fit.standard_errors[0]) == pytest.approx(0.005 / 5**0.5)


def test_swapping_axes_clears_sample_weight():
    page = make_weighted_page("t,v,σt,σv\n1,2,.1,.2\n2,3,.1,.2\n3,5,.1,.2\n")
    settings_actions.set_option(page, "sample_weight", "0.1")
    settings_actions.swap_axes(page)
    assert page.document.fit_settings.sample_weight is None
