"""Retrain: upload, map, audit, train, judge, and promote."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import gradio as gr

from cdss.schema.audit import Audit
from cdss.tables.roles import describe_columns
from cdss.tables.table import Table
from cdss.tasks.catalogue import TASKS
from cdss.tasks.equations import EQUATIONS
from cdss.web.access import Visitor
from cdss.web.audit_form import AuditForm
from cdss.web.column_forms import MappingForm, RolesForm
from cdss.web.handlers import Signal, Values, heading, html, message_box, on, text_html
from cdss.web.job_view import JobView
from cdss.web.outcome_form import OutcomeForm
from cdss.web.plan_form import PlanForm
from cdss.web.report_view import ReportView, download_links
from cdss.web.services import Services
from cdss.web.table_form import TableForm
from cdss.workflows.jobs import Job
from cdss.workflows.models import promote_model
from cdss.workflows.preparation import prepare
from cdss.workflows.table_input import select

if TYPE_CHECKING:
    from cdss.workflows.train import TrainingRun

_NEW_QUESTION = ""

Handover = tuple[Table, Mapping[str, Any], int]
"""A table, the options of an ``OutcomeForm`` and a ``RolesForm``, and the factors to select."""


class RetrainTab:
    """``promoted`` is sent after a promotion."""

    def __init__(self, services: Services, tabs: gr.Tabs) -> None:
        self._services, self._tabs = services, tabs
        with gr.Tab("Retrain", id="retrain", visible=not services.access.required) as self.tab:
            self.promoted = Signal()
            self._add_upload()
            with gr.Column(visible=False) as mapped:
                self._add_mapping()
                heading("3. Audit")
                self._audit = AuditForm(self._table)
            with gr.Column(visible=False) as self._training:
                self._add_training()
            with gr.Column(visible=False) as self._judging:
                self._add_judging()
        self._wire()
        self._table.wire([mapped])

    def receive(
        self,
        trigger: Any,
        hand_over: Callable[[Values], Handover],
        inputs: Iterable[Any],
        message: gr.HTML,
    ) -> None:
        """On ``trigger``, open this tab with another tab's table and choices as a new question."""

        def take_over(values: Values, visitor: Visitor) -> Values:
            table, options, n_factors = hand_over(values)
            return {
                **self._table.showing(table, values),
                **self._outcome.showing(table, dict(options)),
                **self._roles.showing(describe_columns(table), options),
                self._task: _NEW_QUESTION,
                self._plan.numbers["top_factors"]: str(n_factors),
                self._tabs: gr.Tabs(selected="retrain"),
            }

        own = [self._task, self._plan.numbers["top_factors"], self._tabs]
        on(trigger, take_over, inputs, [*self._table.outputs, *own], message=message)

    def _add_upload(self) -> None:
        heading("1. Question and table")
        questions = [(f"{task.title} ({name})", name) for name, task in TASKS.items()]
        self._task = gr.Dropdown(
            [("A new question, from any table", _NEW_QUESTION), *questions],
            value=_NEW_QUESTION,
            label="Question to train for",
            info="A built-in question comes with a template and an example table",
            interactive=True,
            filterable=False,
        )
        self._examples = html()
        self._table = TableForm(self._services, "train")

    def _add_mapping(self) -> None:
        heading("2. Outcome and predictors")
        self._outcome = OutcomeForm(self._table)
        with gr.Column() as self._new_question:
            self._name = gr.Textbox(label="Name of the new question", max_lines=1, interactive=True)
            self._roles = RolesForm(self._table)
        self._mapping = MappingForm(self._table, self._task, TASKS.get)

    def _add_training(self) -> None:
        heading("4. Train and compare")
        self._plan = PlanForm()
        self._patients = gr.Textbox(
            label="Who these patients were",
            info="Physicians read this on every result, after the number of rows",
            placeholder="men biopsied at our clinic in 2021–2025",
            max_lines=1,
            interactive=True,
        )
        self._job = JobView("Train")

    def _add_judging(self) -> None:
        heading("5. Judge")
        self._report = ReportView(self._services)
        heading("6. Promote")
        self._candidate = gr.Dropdown(
            label="Candidate",
            info="Physicians see a model only once it is promoted. The Models tab rolls it back",
            interactive=True,
        )
        self._promote_button = gr.Button("Promote", variant="primary")
        self._promote_message = message_box()

    def _wire(self) -> None:
        changed = [self._examples, self._new_question, self._plan.algorithms, self._audit.put_back]
        on(self._task.change, self._task_chosen, [self._task], changed)
        self._table.follow(lambda table, *_: {self._name: Path(table.name).stem}, [self._name])
        controls = [self._task, *self._outcome.controls, *self._roles.controls]
        inputs = [
            *controls,
            *self._outcome.inputs,
            *self._roles.inputs,
            self._mapping.chosen,
            self._name,
        ]
        self._audit.wire(self._audit_of, controls, inputs, self._training)
        self._job.wire(
            self._start_training,
            self._show_run,
            [*inputs, self._audit.put_back, *self._plan.inputs, self._patients],
            [self._judging, self._candidate, self._promote_message, *self._report.outputs],
            while_running=self._report.cleared | {self._judging: gr.update(visible=False)},
        )
        on(
            self._promote_button.click,
            self._promote,
            [self._candidate],
            [self.promoted.box],
            message=self._promote_message,
        )

    def _task_chosen(self, values: Values, visitor: Visitor) -> Values:
        from cdss.workflows.examples import write_example

        name, files = values[self._task], {}
        for kind in ("template", "example") if name else ():
            files[f"Download the {kind}"] = file = self._services.files.new(
                f"{name}-{kind}.csv", visitor.name
            )
            write_example(name, file.path, template=kind == "template")
        return {
            self._examples: download_links(files) if files else "",
            self._new_question: gr.update(visible=not name),
            self._audit.put_back: gr.update(visible=False, value=[]),
            **self._plan.proposing(
                has_equation=bool(name) and TASKS[name].default_model in EQUATIONS
            ),
        }

    def _choices(self, values: Values) -> tuple[dict[str, Any], dict[str, Any]]:
        """The question, and the choices about the table."""
        options = self._outcome.options(values)
        put_back = values[self._audit.put_back] or []
        if task := values[self._task]:
            mapping = self._mapping.mapping(values)
            return {"task": task, "name": None}, {**options, "mapping": mapping, "keep": put_back}
        roles = self._roles.options(values)
        return {"task": None, "name": values[self._name]}, {
            **options,
            **roles,
            "keep": roles["keep"] + put_back,
        }

    def _audit_of(self, values: Values) -> Audit:
        question, choices = self._choices(values)
        dataset = prepare(self._table.table(values), select(**choices), **question)
        if not question["task"]:
            return dataset.audit
        # A column that is no variable of the task cannot be put back.
        leaks = [leak for leak in dataset.audit.leaks if leak.column in dataset.columns.values()]
        return replace(dataset.audit, leaks=tuple(leaks))

    def _start_training(self, values: Values, visitor: Visitor) -> Job:
        question, choices = self._choices(values)
        about = {"patients": values[self._patients].strip(), "user": visitor.name}
        options = {**question, **choices, **self._plan.options(values), **about}
        return Job("train", self._table.table(values), **options)

    def _show_run(self, run: "TrainingRun", visitor: Visitor) -> Values:
        candidates = [(f"{m.label}, AUC {m.auc.value:.3f} ({m.id})", m.id) for m in run.models]
        return {
            **self._report.showing(run.document, visitor, {"out-of-fold risks": run.risks}),
            self._candidate: gr.update(choices=candidates, value=run.models[0].id),
            self._promote_message: "",
            self._judging: gr.update(visible=True),
        }

    def _promote(self, values: Values, visitor: Visitor) -> Values:
        done = promote_model(values[self._candidate], user=visitor.name)
        where = "its tab" if done.task in TASKS else "the Local questions tab"
        said = text_html(f"{done.id} is now the default of {done.task}, on {where}.")
        return {self._promote_message: said, **self.promoted.send()}
