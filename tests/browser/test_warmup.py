"""The warm-up paste that page/warmup.py runs after start-up."""

COUNT_CANVASES = """window.canvasCount = 0;
OffscreenCanvas = class extends OffscreenCanvas { id = ++window.canvasCount }"""
WARMUP_CANVAS_COUNT = 6  # two tables, each painted three times


def test_warmup_changes_no_visible_or_stored_state(device):
    user = device(script=COUNT_CANVASES)()
    user.page.focus("#paste-box")

    def is_warmup_complete():
        assert user.page.is_hidden("#job-status")
        return user.page.evaluate("window.canvasCount") >= WARMUP_CANVAS_COUNT

    user.wait_until(is_warmup_complete)
    assert user.page.evaluate("document.activeElement.id") == "paste-box"
    assert user.page.is_disabled("#undo") and not user.rows
    assert not user.reload().rows and user.page.is_hidden("#saved-documents")
