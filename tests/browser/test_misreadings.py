from tests.reference import MISREADINGS


def test_text_gives_expected_fit_or_question(user):
    answers = user.page.locator("#messages [data-answer]")

    def answer_any_question(case):
        if user.page.is_visible("#notice.question"):
            assert case.get("may_ask"), case["why"]
            answers.first.click()
            user.wait_until_idle()

    for case in MISREADINGS:
        if "refused" in case:
            before = user.line
            assert user.paste(case["text"]).line == before, case["why"]
            assert user.page.is_visible("#notice.error"), case["why"]
            continue
        user.paste(case["text"])
        answer_any_question(case)
        for picker, column in zip(("#pick-x", "#pick-y"), case.get("columns", ()), strict=False):
            if user.page.is_visible(picker):
                user.select_option(picker, str(column - 1))
                answer_any_question(case)
        assert user.line == (case["n"], case["slope"], case["intercept"]), case["why"]
