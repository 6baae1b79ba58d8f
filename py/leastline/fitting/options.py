"""The options of a fit."""

from fractions import Fraction

from leastline.core.options import BoolOption, ChoiceOption, DecimalOption, ListOption, Options, TextOption

WEIGHTINGS = {
    "none": "None",
    "1/x": "1/x",
    "1/x2": "1/x²",
    "1/y": "1/y",
    "1/y2": "1/y²",
    "column": "Weight column",
    "sigma": "Uncertainties (σ)",
}
# The weightings that take their values from an error column.
ERROR_KINDS = {"sigma": "Uncertainties (σ)", "column": "Weights (1/σ²)"}
_POSITIVE_RULE = "greater than zero"


class FitOptions(Options):
    weighting = ChoiceOption(WEIGHTINGS, "Weights")
    x_errors = ChoiceOption(ERROR_KINDS, "given as")
    y_errors = ChoiceOption(ERROR_KINDS, "given as")
    errors_from = ChoiceOption(
        {"stated": "The stated σ", "scatter": "The scatter"},
        "Errors come from",
        "with uncertainties (default: stated)",
    )
    by_logs = BoolOption(
        "Fit ln y, as Excel and TI calculators do", "fit exp or power as a line through ln y"
    )
    formula = TextOption("Formula", "fit any formula of x, such as b1*(1-exp(-b2*x))", limit=300)
    start = ListOption(help="a parameter's starting value, such as a=1; repeatable", limit=2_000)
    fix = ListOption(help="hold a parameter at a value, such as a=1; repeatable", limit=2_000)
    bounds = ListOption(help="a parameter's range, such as 0<=a<=1 or a>=0; repeatable", limit=2_000)
    variance_ratio = DecimalOption(
        Fraction(1),
        "Error variance of x ÷ that of y",
        "Deming's var(x errors) / var(y errors)",
        lambda ratio: ratio > 0,
        _POSITIVE_RULE,
    )
    level = DecimalOption(
        Fraction(95, 100),
        help="of the intervals (default: 0.95)",
        allows=lambda level: Fraction(1, 100) <= level <= 1 - Fraction(1, 10**9),
        rule="at least 0.01 (1%) and below 1 (100%), such as 0.95",
    )
    # The weight of a new observation, or its uncertainty if `weighting` is "sigma".
    sample_weight = DecimalOption(None, allows=lambda weight: weight > 0, rule=_POSITIVE_RULE)
    limit_alpha = ChoiceOption(
        {"0.01": "1%", "0.05": "5%"}, "α for DIN 32645", "DIN 32645's α (default: 0.01)"
    )

    @property
    def trusts_uncertainties(self) -> bool:
        return self.weighting == "sigma" and self.errors_from == "stated"
