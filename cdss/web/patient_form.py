"""A form generated from task declarations, with its result beside it."""

import json
from collections.abc import Sequence
from typing import Any

import gradio as gr

from cdss.schema.task import Task
from cdss.schema.variable import Variable
from cdss.web.answers import DEFAULT_MODEL
from cdss.web.handlers import Values, html, in_browser
from cdss.web.services import Services
from cdss.workflows.forms import field_help, fields_in_use
from cdss.workflows.registry import offered_models

UNKNOWN = "unknown"
NEVER_REMEMBERED = gr.InputHTMLAttributes(autocomplete="off", autocorrect="off", spellcheck=False)
"""A browser would otherwise keep what was typed for autofill, or send it to a spelling service."""

_MOST_BUTTONS = 6
_RESULTS = (
    '<div class="answer" aria-live="polite"></div>'
    '<p class="cdss placeholder">Fill in the form and choose Calculate.</p>'
)


class PatientForm:
    """One set of fields that feeds a result for each of ``tasks``.

    The page's script asks for the answer, and shows it only while the fields still hold what was
    asked. So no result outlives an edit, even one made in mid-request.

    A tab subclasses this to arrange the fields.
    """

    def __init__(self, services: Services, tasks: Sequence[Task], *, name: str) -> None:
        self.services, self.tasks, self.name = services, tasks, name
        self.variables: dict[str, Variable] = {}
        for task in tasks:
            self.variables |= {
                v.name: v for v in task.variables if v.on_form and v.name not in self.variables
            }
        self.fields: dict[str, Any] = {}
        self._shown = self._in_use()
        with gr.Row(elem_classes="patient", elem_id=name):
            with gr.Column(scale=1, min_width=300):
                with gr.Row(elem_classes="buttons"):
                    example = gr.Button("Example patient", size="md")
                    clear = gr.Button("Clear", size="md")
                self.lay_out_fields()
                self._pickers = {task.name: self._add_picker(task) for task in tasks}
                with gr.Row(elem_classes=["buttons", "calculate"]):
                    calculate = gr.Button("Calculate", variant="primary")
                    everyone = gr.Button("Compare models")
            with gr.Column(scale=1, min_width=300):
                html(_RESULTS, elem_classes="results")
        self._wire(example, clear, calculate, everyone)

    def lay_out_fields(self) -> None:
        self.add_fields(list(self.variables))

    def add_fields(self, names: Sequence[str], *, classes: str = "fields") -> None:
        with gr.Column(elem_classes=classes.split()):
            for name in names:
                variable = self.variables[name]
                place = {"elem_id": f"{self.name}-{name}", "visible": name in self._shown}
                self.fields[name] = _field(variable, field_help(self.tasks, variable), **place)

    def model_label(self, task: Task) -> str:
        return "Model"

    @property
    def refreshed(self) -> list[Any]:
        """The components that ``refresh`` updates."""
        return [
            *(self.fields[name] for name in self.variables),
            *(p for p, _ in self._pickers.values()),
        ]

    def refresh(self) -> Values:
        """Follow promotions: offer the active models, and the fields that they use."""
        shown = self._in_use()
        updates = {self.fields[name]: gr.update(visible=name in shown) for name in self.variables}
        pickers = {
            self._pickers[t.name][0]: gr.update(choices=self._choices(t)) for t in self.tasks
        }
        return updates | pickers

    def _in_use(self) -> set[str]:
        return {name for task in self.tasks for name in fields_in_use(self.services.store, task)}

    def _choices(self, task: Task) -> list[tuple[str, str]]:
        default, *others = offered_models(self.services.store, task.name)
        return [(f"{default.label} (default)", DEFAULT_MODEL), *((m.label, m.key) for m in others)]

    def _add_picker(self, task: Task) -> tuple[gr.Dropdown, gr.Slider | None]:
        with gr.Row():
            label = self.model_label(task)
            picker = gr.Dropdown(
                self._choices(task),
                value=DEFAULT_MODEL,
                label=label,
                interactive=True,
                filterable=False,
                min_width=220,
            )
            if task.learns_rule:
                return picker, None
            percent = round(100 * task.threshold, 1)
            return picker, gr.Slider(
                0.5, 99.5, percent, step=0.5, label="Threshold, %", interactive=True, min_width=220
            )

    def _wire(
        self, example: gr.Button, clear: gr.Button, calculate: gr.Button, everyone: gr.Button
    ) -> None:
        fields = list(self.fields.values())
        controls = [*fields, *(c for pair in self._pickers.values() for c in pair if c)]
        picks = [
            {"task": task.name, "percent": None if slider else 100 * task.threshold}
            for task, (_, slider) in zip(self.tasks, self._pickers.values(), strict=True)
        ]
        form = json.dumps({"id": self.name, "fields": list(self.fields), "picks": picks})
        enter = [field.submit for field in fields if isinstance(field, gr.Textbox)]
        for triggers, action in (
            ([calculate.click, *enter], "calculate"),
            (everyone.click, "compare"),
            ([control.change for control in controls], "edited"),
        ):
            in_browser(triggers, f"(...values) => cdss.{action}({form}, values)", controls, [])
        examples = {name: text for task in self.tasks for name, text in task.example.items()}
        for button, texts in ((example, examples), (clear, {})):
            values = [texts.get(name, field.value or "") for name, field in self.fields.items()]
            fill = f"() => (cdss.forget({json.dumps(self.name)}), {json.dumps(values)})"
            in_browser(button.click, fill, [], fields)


def _field(variable: Variable, help_text: str, **place: Any) -> Any:
    """Numbers are text boxes, as Gradio's number box turns a blank into 0 and 4,5 into 45."""
    about = {"label": variable.label, "info": help_text or None, "interactive": True, **place}
    if variable.kind in ("flag", "category"):
        choices = [UNKNOWN, *variable.levels]
        if len(variable.levels) > _MOST_BUTTONS:
            return gr.Dropdown(choices, value=UNKNOWN, **about)
        wide = "wide" if len(variable.levels) > 2 else None
        return gr.Radio(choices, value=UNKNOWN, elem_classes=wide, **about)
    if variable.unit and not variable.label.endswith((")", "]")):
        about["label"] = f"{variable.label} ({variable.unit})"
    return gr.Textbox(max_lines=1, max_length=80, html_attributes=NEVER_REMEMBERED, **about)
