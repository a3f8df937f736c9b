"""The researchers' own questions, each with a generated form."""

from typing import Any
from uuid import uuid4

import gradio as gr

from cdss.schema.problems import InputError
from cdss.tasks.catalogue import TASKS
from cdss.web.handlers import Values, html, problems_html
from cdss.web.patient_form import PatientForm
from cdss.web.services import Services
from cdss.workflows.forms import form_task
from cdss.workflows.registry import task_names


class QuestionsTab:
    """It is hidden until some question has a promoted model."""

    def __init__(self, services: Services) -> None:
        self._services = services
        with gr.Tab("Local questions", id="questions", visible=False) as self.tab:
            self.picker = gr.Dropdown(label="Question", interactive=True, allow_custom_value=True)
            # The form is drawn again only when this changes, so that typed values stay.
            self._version = gr.Textbox(visible=False)
            triggers: list[Any] = [self.picker.change, self._version.change]
            gr.render([self.picker], triggers, queue=False, show_progress="hidden")(self._draw)

    @property
    def refreshed(self) -> list[Any]:
        return [self.tab, self.picker, self._version]

    def refresh(self, values: Values) -> Values:
        """Offer the promoted questions, the newest first. The one that is open stays open."""
        store = self._services.store
        names = [name for name in task_names(store) if name not in TASKS][::-1]
        picked = values[self.picker] if values[self.picker] in names else next(iter(names), None)
        promotions = [event.model for name in names for event in store.history().promoted[name]]
        return {
            self.tab: gr.update(visible=bool(names)),
            self.picker: gr.update(choices=names, value=picked),
            self._version: " ".join(promotions),
        }

    def _draw(self, name: str | None) -> None:
        if not name:
            return
        try:
            task = form_task(self._services.store, name)
            # A form of another name shows nothing that was asked on the one before.
            PatientForm(self._services, [task], name=f"question-{uuid4().hex}")
        except InputError as error:
            html(problems_html(error))
