"""Auditing the choices about a table, and putting back a column that looks like a leak."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import gradio as gr

from cdss.reports.audit import audit_section
from cdss.reports.card import sections_html
from cdss.schema.audit import Audit
from cdss.web.access import Visitor
from cdss.web.handlers import Values, html, in_browser, message_box, on
from cdss.web.table_form import TableForm


class AuditForm:
    """``put_back`` holds the leaks that the user wants kept."""

    def __init__(self, form: TableForm) -> None:
        self._form = form
        self._button = gr.Button("Confirm and audit", variant="primary")
        self._message = message_box()
        self._audit = html(elem_classes="preview")
        self.put_back = gr.CheckboxGroup(
            label="Put back",
            info="These seem to give away the outcome. Tick one only if it is known at the moment "
            "of the decision",
            visible=False,
            interactive=True,
        )

    def wire(
        self,
        audit_of: Callable[[Values], Audit],
        controls: Sequence[Any],
        inputs: Sequence[Any],
        revealed: Any,
    ) -> None:
        """Editing one of ``controls`` clears the audit. ``revealed`` appears with the first."""

        def run(values: Values, visitor: Visitor) -> Values:
            audit = audit_of(values)
            leaks = [leak.column for leak in audit.leaks]
            kept = [column for column in values[self.put_back] or () if column in leaks]
            return {
                self._audit: sections_html([replace(audit_section(audit), title="")]),
                self.put_back: gr.update(visible=bool(leaks), choices=leaks, value=kept),
                revealed: gr.update(visible=True),
            }

        def start_afresh(*_: object) -> Values:
            return {
                self._audit: "",
                self.put_back: gr.update(visible=False, value=[]),
                revealed: gr.update(visible=False),
            }

        outputs = [self._audit, self.put_back, revealed]
        self._form.follow(start_afresh, outputs)
        edits = [*(control.change for control in controls), self.put_back.input]
        in_browser(edits, "() => ''", [], [self._audit])
        on(
            self._button.click,
            run,
            [*inputs, self.put_back],
            outputs,
            message=self._message,
            show_progress="minimal",
            show_progress_on=self._audit,
        )
