from leastline.document import history
from leastline.document.document import Document
from leastline.document.history import History
from tests.documents import make_document


def test_commits_in_one_gesture_are_one_undo_step():
    states = [Document().replace_settings(title=str(i)) for i in range(4)]
    undo_history = History(states[0])
    undo_history.commit(states[1], "first view")
    undo_history.commit(states[2], "second view", "drag")
    undo_history.commit(states[3], "view in the drag", "drag")
    assert undo_history.undo("last view") == "second view"
    assert undo_history.document is states[1]
    assert undo_history.redo("second view") == "last view"
    assert undo_history.document is states[3]


def test_undo_byte_limit_keeps_last_step(monkeypatch):
    monkeypatch.setattr(history, "MAX_UNDO_BYTES", 10)
    first, second, undo_history = make_document(), make_document(), History(Document())
    for state in (first, second, make_document()):
        undo_history.commit(state, None)
    undo_history.undo(None)
    assert undo_history.document is second
    assert not undo_history.can_undo
