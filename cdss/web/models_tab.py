"""Models: list, inspect, promote, roll back and delete; validate one, or score a list with it."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

import gradio as gr

from cdss.reports.card import sections_html
from cdss.reports.models import history_section, models_section
from cdss.schema.problems import InputError
from cdss.schema.task import Task
from cdss.web.access import Visitor
from cdss.web.column_forms import MappingForm
from cdss.web.handlers import Signal, Values, heading, html, message_box, on, text_html
from cdss.web.job_view import JobView
from cdss.web.outcome_form import OutcomeForm, RowFilter
from cdss.web.private_files import PrivateFile
from cdss.web.report_view import ReportView, download_links
from cdss.web.services import Services
from cdss.web.table_form import TableForm
from cdss.workflows import models
from cdss.workflows.jobs import Job
from cdss.workflows.loading import NotReadyError
from cdss.workflows.registry import ModelRef, find_model, task_of

if TYPE_CHECKING:
    from cdss.workflows.score import Scoring


class ModelsTab:
    """``changed`` is sent after a promotion, a rollback or a deletion."""

    def __init__(self, services: Services) -> None:
        self._services = services
        with gr.Tab("Models", id="models", visible=not services.access.required) as self.tab:
            self.changed = Signal()
            self._local = html()
            self._picker = gr.Dropdown(label="Model to work with", interactive=True)
            with gr.Tabs():
                with gr.Tab("Details"):
                    self._add_details()
                with gr.Tab("Validate"):
                    self._add_validation()
                with gr.Tab("Score a list"):
                    self._add_scoring()
                with gr.Tab("Built in"):
                    self._shipped = html()
                with gr.Tab("History"):
                    self._history = html()
        listed = [self._local, self._shipped, self._history, self._picker]
        listing = on([self.tab.select, self.changed.sent], self._list, [self._picker], listed)
        for moment in (self._picker.input, listing.then):
            on(moment, self._show, [self._picker], [], message=self._details)

    def _add_details(self) -> None:
        with gr.Row(elem_classes="buttons"):
            promote, roll_back = gr.Button("Promote", variant="primary"), gr.Button("Roll back")
            delete = gr.Button("Delete")
        self._sure = gr.Checkbox(label="Allow deleting this model and its training rows for good")
        self._message = message_box()
        self._details = html()
        actions = {promote: self._promote, roll_back: self._roll_back, delete: self._delete}
        inputs, outputs = [self._picker, self._sure], [self._sure, self.changed.box]
        for button, action in actions.items():
            on(button.click, partial(self._act, action), inputs, outputs, message=self._message)

    def _add_validation(self) -> None:
        table = TableForm(self._services, "validate", label="Outside table")
        with gr.Column(visible=False) as mapped:
            outcome = OutcomeForm(table)
            mapping = MappingForm(table, self._picker, self._task_of)
            job = JobView("Validate")
            heading("Result")
            report = ReportView(self._services)
        table.follow(lambda *_: dict(report.cleared), report.outputs)
        table.wire([mapped])

        def start(values: Values, visitor: Visitor) -> Job:
            ref, options = self._picked(values), outcome.options(values)
            options |= {"model": ref.id, "mapping": mapping.mapping(values)}
            return Job("validate", ref.task, table.table(values), **options)

        job.wire(
            start,
            lambda found, visitor: report.showing(found.document, visitor),
            [self._picker, *outcome.inputs, mapping.chosen],
            report.outputs,
            while_running=report.cleared,
        )

    def _add_scoring(self) -> None:
        table = TableForm(self._services, "score", label="Clinic list")
        with gr.Column(visible=False) as mapped:
            rows = RowFilter(table)
            mapping = MappingForm(table, self._picker, self._task_of)
            job = JobView("Score")
            result = html()
        table.follow(lambda *_: {result: ""}, [result])
        table.wire([mapped])
        outputs: dict[str, PrivateFile] = {}

        def start(values: Values, visitor: Visitor) -> Job:
            ref, file = self._picked(values), self._services.files.new("risks.csv", visitor.name)
            options: dict[str, Any] = {
                "mapping": mapping.mapping(values),
                "where": rows.where(values),
            }
            job = Job("score", ref.task, table.table(values), file.path, ref.id, **options)
            outputs[str(file.path)] = file
            return job

        def finish(scoring: "Scoring", visitor: Visitor) -> Values:
            link = download_links({"Download the scored list": outputs.pop(scoring.output)})
            return {result: text_html(*scoring.summary()) + link}

        inputs = [self._picker, table.state, *rows.inputs, mapping.chosen]
        job.wire(start, finish, inputs, [result], while_running={result: ""})

    def _picked(self, values: Values) -> ModelRef:
        return find_model(self._services.store, None, _chosen(values[self._picker]))

    def _task_of(self, model_id: str | None) -> Task | None:
        store = self._services.store
        return task_of(store, find_model(store, None, model_id)) if model_id else None

    def _list(self, values: Values, visitor: Visitor) -> Values:
        everything = models.list_models()
        local = sorted(
            (m for m in everything if m.origin == "trained"), key=lambda m: m.created, reverse=True
        )
        shipped = [m for m in everything if m.origin != "trained"]
        ids = [m.id for m in (*local, *shipped)]
        picked = values[self._picker] if values[self._picker] in ids else ids[0]
        return {
            self._local: sections_html([models_section("Trained here", local)]),
            self._shipped: sections_html([models_section("", shipped)]),
            self._history: sections_html([history_section(self._services.store.history().events)]),
            self._picker: gr.update(choices=ids, value=picked),
        }

    def _show(self, values: Values, visitor: Visitor) -> Values:
        details = self._when_ready(models.show_model, _chosen(values[self._picker]))
        return {self._details: sections_html(details.sections())}

    def _act(
        self, action: Callable[[Values, Visitor], str], values: Values, visitor: Visitor
    ) -> Values:
        return {
            self._message: text_html(action(values, visitor)),
            self._sure: False,
            **self.changed.send(),
        }

    def _promote(self, values: Values, visitor: Visitor) -> str:
        done = self._when_ready(
            models.promote_model, _chosen(values[self._picker]), user=visitor.name
        )
        return f"{done.id} is now the default of {done.task}."

    def _roll_back(self, values: Values, visitor: Visitor) -> str:
        event = models.roll_back(_chosen(values[self._picker]), user=visitor.name)
        return f"{event.model} no longer serves {event.task}."

    def _delete(self, values: Values, visitor: Visitor) -> str:
        if not values[self._sure]:
            raise InputError("Deleting cannot be undone. Tick the box to allow it.")
        done = models.delete_model(_chosen(values[self._picker]), user=visitor.name)
        return f"{done.id} is deleted."

    def _when_ready(self, workflow: Callable[..., Any], model_id: str, **options: Any) -> Any:
        """A model that must be trained first is trained in a child process, not in this one."""
        try:
            return workflow(model_id, train=False, **options)
        except NotReadyError as error:
            self._services.preparer.request(error.ref)
            raise


def _chosen(model_id: str | None) -> str:
    if not model_id:
        raise InputError("Choose a model.")
    return model_id
