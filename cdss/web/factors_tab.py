"""Risk factors: upload, map, audit, rank, combine, and send on to Retrain."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import gradio as gr

from cdss.reports.card import sections_html
from cdss.reports.document import Section
from cdss.schema.audit import Audit
from cdss.schema.problems import InputError
from cdss.tasks.questionnaire import EVENT, FILE_NAME, N_PEOPLE, OUTCOME
from cdss.web.access import Visitor
from cdss.web.audit_form import AuditForm
from cdss.web.column_forms import RolesForm
from cdss.web.combination_form import CombinationForm
from cdss.web.factor_method_form import MethodForm
from cdss.web.handlers import Values, heading, html, message_box, on, text_html
from cdss.web.job_view import JobView
from cdss.web.outcome_form import OutcomeForm
from cdss.web.report_view import ReportView, download_links
from cdss.web.retrain_tab import Handover
from cdss.web.services import Services
from cdss.web.table_form import TableForm
from cdss.workflows.jobs import Job
from cdss.workflows.rank_example import example_table, write_questionnaire
from cdss.workflows.table_input import select

if TYPE_CHECKING:
    from cdss.workflows.rank import RankingRun

_ABOUT = (
    "Rank the columns of any table as risk factors for a yes-or-no outcome. The example is a "
    f"synthetic questionnaire of {N_PEOPLE:,} invented people, with ten planted effects."
)


def factors_tab(services: Services, send_to_retrain: Callable[..., None]) -> gr.Tab:
    """``send_to_retrain`` is the Retrain tab's ``receive``."""
    with gr.Tab("Risk factors", id="factors", visible=not services.access.required) as tab:
        _Steps(services).wire(send_to_retrain)
    return tab


class _Steps:
    def __init__(self, services: Services) -> None:
        self._services = services
        self._add_upload()
        with gr.Column(visible=False) as self._mapped:
            heading("2. Outcome and factors")
            self._outcome = OutcomeForm(self._table)
            self._roles = RolesForm(self._table)
            heading("3. Audit")
            self._audit = AuditForm(self._table)
        with gr.Column(visible=False) as self._ranking:
            heading("4. Rank")
            self._method = MethodForm(self._table)
            self._job = JobView("Rank")
        with gr.Column(visible=False) as self._results:
            self._add_results()

    def wire(self, send_to_retrain: Callable[..., None]) -> None:
        controls = [*self._outcome.controls, *self._roles.controls]
        inputs = [*self._outcome.inputs, *self._roles.inputs]
        self._audit.wire(self._audit_of, controls, inputs, self._ranking)
        cleared = [self._results, self._combination.state, *self._report.outputs]
        self._table.follow(lambda *_: self._no_results(), cleared)
        self._table.wire([self._mapped])
        waiting: dict[str, Any] = {
            "message": self._links,
            "show_progress": "minimal",
            "show_progress_on": self._links,
        }
        on(self._example.click, self._load_example, [], self._table.outputs, **waiting)
        on(self._export.click, self._export_example, [], [self._links], **waiting)
        shown = [self._verdict, self._n_factors, self._sent, *self._combination.outputs]
        self._job.wire(
            self._start,
            self._show_run,
            [*inputs, self._audit.put_back, *self._method.inputs],
            [*cleared, *shown],
            while_running=self._no_results(),
        )
        handed = [self._table.state, self._combination.state, self._n_factors]
        send_to_retrain(self._send.click, self._hand_over, handed, self._sent)

    def _add_upload(self) -> None:
        heading("1. Table")
        html(text_html(_ABOUT))
        with gr.Row(elem_classes="buttons"):
            self._example = gr.Button("Use the synthetic example")
            self._export = gr.Button("Export it as CSV")
        self._links = message_box()
        self._table = TableForm(self._services, "rank")

    def _add_results(self) -> None:
        heading("5. Train on the top factors")
        self._verdict = html()
        self._n_factors = gr.Dropdown(
            label="Factors to select",
            info="Retrain selects this many anew inside each fold, so that its score stays honest",
            interactive=True,
        )
        self._send = gr.Button("Send to Retrain")
        self._sent = message_box()
        heading("6. Risk of a combination")
        self._combination = CombinationForm()
        heading("7. Report")
        self._report = ReportView(self._services)

    def _no_results(self) -> Values:
        hidden = {self._results: gr.update(visible=False), self._combination.state: None}
        return self._report.cleared | hidden

    def _load_example(self, values: Values, visitor: Visitor) -> Values:
        table = example_table()
        return {
            **self._table.showing(table, values),
            **self._outcome.showing(
                table, {"outcome": OUTCOME, "event": [EVENT], "patient_id": ""}
            ),
            **self._method.as_whole_cohort(),
        }

    def _export_example(self, values: Values, visitor: Visitor) -> Values:
        file = self._services.files.new(FILE_NAME, visitor.name)
        write_questionnaire(file.path)
        return {self._links: download_links({"Download the synthetic questionnaire": file})}

    def _choices(self, values: Values) -> dict[str, Any]:
        roles, put_back = self._roles.options(values), values[self._audit.put_back] or []
        return {**self._outcome.options(values), **roles, "keep": roles["keep"] + put_back}

    def _audit_of(self, values: Values) -> Audit:
        from cdss.workflows.rank_table import prepare_factors

        return prepare_factors(self._table.table(values), select(**self._choices(values))).audit

    def _start(self, values: Values, visitor: Visitor) -> Job:
        options = self._choices(values) | self._method.options(values)
        return Job("rank", self._table.table(values), **options)

    def _show_run(self, run: "RankingRun", visitor: Visitor) -> Values:
        from cdss.reports.factor_json import factor_columns
        from cdss.reports.factor_ranking import SYNTHETIC, verdict

        factors = run.groups[0].factors
        # The number that stand out would not do: it was learned from the test folds too.
        proposed = min(10, (len(factors) + 1) // 2)
        return {
            **self._report.showing(
                run.document, visitor, {"the factors": factor_columns(run.groups)}
            ),
            **self._combination.showing(run),
            self._verdict: sections_html(
                [Section("", [*[SYNTHETIC] * run.synthetic, verdict(run.groups[0])])]
            ),
            self._n_factors: gr.update(choices=list(range(1, len(factors) + 1)), value=proposed),
            self._sent: "",
            self._results: gr.update(visible=True),
        }

    def _hand_over(self, values: Values) -> Handover:
        table, run = self._table.table(values), self._combination.run(values)
        if table.name != run.table_name:
            raise InputError(f"This ranking is of {run.table_name}. Rank {table.name} first.")
        return table, run.training_choices(), values[self._n_factors]
