"""The formula field, parameter constraints and the model menu."""

from tests.documents import format_table

SATURATION_DATA = format_table([1, 2, 4, 6, 14], [4, 6, 8, 9, 10.5])


def test_formula_parse_error_keeps_last_fit(device):
    user = device()().paste(SATURATION_DATA).select_option("#model", "formula")
    user.page.type("#formula", "Vmax x/(Km + x)")
    assert user.equation == "y = (12x)/(2 + x)"
    assert user.page.is_visible("#curve-preview mfrac")
    assert user.press_keys("+").equation == "y = (12x)/(2 + x)"
    assert user.page.is_visible("#curve-preview mark")
    user.press_keys("Backspace").press("#parameters summary").fill_field("[name='fixed Km']", "3")
    assert "(3 + x)" in user.equation
    assert device()(user.get_link()).equation == user.equation
    assert "cannot" in user.fill_field("#formula", "a*b*x").get_text("#caveats")


def test_constraint_field_rounds_only_computed_values(user):
    user.paste(SATURATION_DATA).select_option("#model", "michaelis-menten").press("#parameters summary")
    user.fill_field("[name='fixed Km']", "2/3").fill_field("[name='most Vmax']", "123.456789")
    assert user.page.input_value("[name='fixed Km']") == "0.666667"
    assert user.page.input_value("[name='most Vmax']") == "123.456789"
    assert "Km = 2/3 fixed" in user.get_text("#conditions")


def test_model_menu_lists_one_polynomial(user):
    user.paste(SATURATION_DATA).select_option("#model", "poly2").select_option("#degree", "poly3")
    model_titles = user.page.locator("#model option:not([hidden])").all_text_contents()
    assert ("x³" in user.equation, model_titles.count("Polynomial"), user.page.input_value("#model")) == (
        True,
        1,
        "poly3",
    )
