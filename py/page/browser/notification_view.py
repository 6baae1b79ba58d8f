"""The message box, which shows the open question or else the notification."""

import js

from page.markup import escape_html, render_icon, render_options, render_paragraph
from page.state.notifications import Answers, Notification

from . import dom
from .app import App
from .timer import Timer

_MAX_ANSWER_BUTTONS = 4
_CANCEL_BUTTON = '<button data-action="dismiss">Cancel</button>'
_CLOSE_BUTTON = (
    f'<button class="icon" data-action="dismiss" aria-label="Dismiss">{render_icon("close")}</button>'
)


def _render_answers(answers: Answers) -> str:
    if len(answers) > _MAX_ANSWER_BUTTONS:
        options = render_options([("", "Choose…"), *enumerate(answers)])
        return (
            '<select id="answer-0" data-change="select-answer" data-answer aria-label="Answer">'
            f"{options}</select>"
        )
    return "".join(
        f'<button id="answer-{index}" class="primary" data-action="select-answer" data-answer '
        f'value="{index}">{escape_html(label)}</button>'
        for index, label in enumerate(answers)
    )


def _render_message(question: Notification | None, notification: Notification | None) -> str:
    if not (message := question or notification):
        return ""
    reminder = render_paragraph(notification.text, "alert") if question and notification else ""
    dismiss_button = _CANCEL_BUTTON if question else "" if message.timeout else _CLOSE_BUTTON
    return render_paragraph(message.text) + reminder + _render_answers(message.answers) + dismiss_button


class NotificationView:
    def __init__(self, app: App) -> None:
        self.app = app
        self._question: Notification | None = None
        self._notification: Notification | None = None
        self._dismiss_timer = Timer(lambda: app.notify(None))

    def render(self) -> None:
        question, notification = self.app.question, self.app.notification
        if self._question is question and self._notification is notification:
            return
        self._question, self._notification = question, notification
        self._dismiss_timer.cancel()
        if notification and notification.timeout:
            self._dismiss_timer.restart(notification.timeout)
        dom.set_html("notice", _render_message(question, notification))
        is_error = notification and notification.is_error
        dom.set_properties("notice", className="question" if question else "error" if is_error else "")
        if question:
            js.document.getElementById("answer-0").focus()
