"""How every Gradio event reaches the server: privately, and with its role checked."""

import re
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from functools import partial
from html import escape
from inspect import isasyncgenfunction
from typing import Any
from uuid import uuid4

import gradio as gr

from cdss.reports.card import sections_html
from cdss.reports.document import Section, Text
from cdss.schema.problems import InputError
from cdss.web.access import Visitor
from cdss.workflows.faults import report_fault
from cdss.workflows.loading import NotReadyError

Values = dict[Any, Any]
"""By component: the values that an event brings, or the updates that it returns."""

_OPTION_HINT = re.compile(r' \(--[a-z-]+(?: "[^"]*"| [^()\s]+)?\)')
_MOST_PROBLEMS = 20


def on(
    triggers: Any,
    handler: Callable[[Values, Visitor], Any],
    inputs: Iterable[Any],
    outputs: Sequence[Any],
    *,
    message: gr.HTML | None = None,
    anyone: bool = False,
    **options: Any,
) -> Any:
    """Run ``handler(values, visitor)``, a function or an async generator, on one or more triggers.

    It is for researchers unless ``anyone``: hiding a button would not stop a request. Its
    ``InputError`` is shown in ``message``, which is cleared otherwise.
    """
    cleared = {message: ""} if message else {}

    def admitted(request: gr.Request) -> Visitor:
        visitor: Visitor = request.state.visitor
        if not (anyone or visitor.is_researcher):
            raise InputError("Only researchers can do this.")
        return visitor

    def failed(error: Exception) -> Values:
        problem = user_error(error)
        if message is None:
            raise gr.Error(escape(str(problem)), print_exception=False) from None
        return {message: problems_html(problem)}

    def call(values: Values, request: gr.Request) -> Any:
        try:
            return cleared | handler(values, admitted(request)) or gr.skip()
        except Exception as error:
            return failed(error)

    async def stream(values: Values, request: gr.Request) -> AsyncIterator[Values]:
        try:
            async for updates in handler(values, admitted(request)):
                yield cleared | updates
        except Exception as error:
            yield failed(error)

    streams = isasyncgenfunction(handler)
    settings = {"queue": streams, "show_progress": "hidden", "concurrency_limit": None, **options}
    return _listener(triggers)(
        stream if streams else call,
        set(inputs),
        list(dict.fromkeys([*outputs, *cleared])),
        api_visibility="private",
        **settings,
    )


def in_browser(triggers: Any, script: str, inputs: Sequence[Any], outputs: Sequence[Any]) -> Any:
    """Run a JavaScript function on one or more triggers, with no request to the server."""
    return _listener(triggers)(
        None,
        list(inputs),
        list(outputs),
        js=script,
        api_visibility="private",
        show_progress="hidden",
        trigger_mode="multiple",
    )


def picked(menu: gr.Dropdown) -> Any:
    """The trigger of a user's choosing another option.

    Gradio's ``select`` misses the keyboard, its ``input`` also fires on merely leaving the menu,
    and its ``change`` also when we set the value.
    """
    before = gr.Textbox(visible=False)
    picks = gr.Number(0, label=f"Picks of {menu.label}", visible=False)
    in_browser(menu.focus, "(value) => String(value)", [menu], [before])
    count = "(value, before, picks) => [String(value), picks + (String(value) !== before)]"
    in_browser(menu.input, count, [menu, before, picks], [before, picks])
    return picks.change


def _listener(triggers: Any) -> Any:
    """``gr.on`` takes several triggers, but not an event's ``then``."""
    return partial(gr.on, triggers) if isinstance(triggers, list) else triggers


def user_error(error: Exception) -> InputError:
    """What the user is told of an exception."""
    if isinstance(error, NotReadyError):
        return InputError(f"{error.ref.label} is being trained. Try again in a moment.")
    return error if isinstance(error, InputError) else report_fault(error)


def problems_html(error: InputError) -> str:
    """A message's hints at command-line options mean nothing on the page."""
    messages = (_OPTION_HINT.sub("", str(problem)) for problem in error.problems[:_MOST_PROBLEMS])
    texts = [Text(message, warning=True) for message in messages]
    return sections_html([Section("", texts)])


def text_html(*texts: str) -> str:
    return sections_html([Section("", [Text(text) for text in texts])])


def html(value: str = "", *, attributes: str = "", **options: Any) -> gr.HTML:
    """A place for HTML that our templates have escaped."""
    frame = f'<div class="may-be-empty" {attributes}>${{value}}</div>'
    return gr.HTML(value, html_template=frame, apply_default_css=False, js_on_load=None, **options)


def message_box() -> gr.HTML:
    """A place for an event's outcome, which screen readers announce."""
    return html(attributes='role="status"')


class Signal:
    """Lets one event set off others: they listen to ``sent``, and it returns ``send()``."""

    def __init__(self) -> None:
        self.box = gr.Textbox(visible=False)
        self.sent: Any = self.box.change

    def send(self) -> Values:
        return {self.box: uuid4().hex}


def heading(text: str) -> gr.HTML:
    """``text`` is our own."""
    return html(f'<div class="cdss"><h2 class="step">{text}</h2></div>')
