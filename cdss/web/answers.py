"""What a form's Calculate button asks, and what it gets back.

The page asks this route itself. A Gradio event would take several times as long, and would keep
the patient's values in its session.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from fastapi import APIRouter
from pydantic import BaseModel, Field

from cdss.modelling.model import STILL_NEEDED
from cdss.reports.card import no_result_card, result_card, sections_html
from cdss.reports.findings import finding_section
from cdss.reports.result import comparison_section, rule_against_risk
from cdss.schema.prediction import NoRiskError, Prediction
from cdss.schema.problems import InputError, Problem
from cdss.schema.task import Task
from cdss.web.services import Services
from cdss.workflows.compare import compare
from cdss.workflows.forms import form_task, with_pasted_row
from cdss.workflows.loading import NotReadyError
from cdss.workflows.predict import answer
from cdss.workflows.registry import check_offered, find_model

DEFAULT_MODEL = "default"


class Pick(BaseModel):
    """One task of a form, with its model and its threshold in percent."""

    task: str
    model: str
    percent: float | None


class FilledForm(BaseModel):
    """``texts`` are as they were typed. ``everyone`` asks for the other models' results too."""

    texts: dict[str, str]
    picks: list[Pick] = Field(min_length=1, max_length=2)
    everyone: bool = False


@dataclass(frozen=True)
class Answer:
    """``problems`` has a message for each field at fault. ``waiting``: a model is being trained."""

    html: str
    prediction: Prediction | None = None
    problems: Mapping[str, str] = field(default_factory=dict)
    waiting: bool = False


def answer_routes(services: Services) -> APIRouter:
    router = APIRouter(include_in_schema=False)

    @router.post("/answers")
    def answer_form(form: FilledForm) -> dict[str, object]:
        answers = [_answer(services, pick, form) for pick in form.picks]
        return {
            "html": _arranged(answers),
            "problems": {name: text for a in answers[::-1] for name, text in a.problems.items()},
            "waiting": any(answer.waiting for answer in answers),
        }

    return router


def _answer(services: Services, pick: Pick, form: FilledForm) -> Answer:
    task = form_task(services.store, pick.task)
    try:
        if pick.percent is None or not 0 < pick.percent < 100:
            raise InputError("The threshold must be a percentage from 0.5 to 99.5.")
        threshold, values = round(pick.percent / 100, 9), with_pasted_row(task, form.texts)
        key = None if pick.model == DEFAULT_MODEL else pick.model
        ref = find_model(services.store, task.name, key)
        check_offered(services.store, ref)
        model = services.preparer.model(ref)
        own = {name: text for name, text in values.items() if name in model.task.by_name}
        result = answer(services.store, ref, model, own, threshold=threshold)
    except NotReadyError as error:
        wait = f"{error.ref.label} is being trained. Its result will appear here."
        return Answer(no_result_card(task, [wait]), waiting=True)
    except InputError as error:
        return _refusal(task, error)
    others = [compare(task.name, values, threshold=threshold)] if form.everyone else []
    return Answer(result_card(result, more=list(map(comparison_section, others))), result)


def _arranged(answers: Sequence[Answer]) -> str:
    """A referral rule that is not met is set against the risk above it."""
    cards, last = [answer.html for answer in answers], answers[-1].prediction
    if (
        last
        and last.task.learns_rule
        and (warning := rule_against_risk(last, answers[0].prediction))
    ):
        cards.insert(-1, sections_html([warning]))
    return "".join(cards)


def _refusal(task: Task, error: InputError) -> Answer:
    """A faulty value is marked at its field. A missing one is only asked for, in the card."""
    at_fields: dict[str, str] = {}
    for problem in error.problems:
        if problem.kind != "missing" and problem.column:
            known = problem.column in task.by_name
            name = task.field_of(problem.column) if known else problem.column
            at_fields[name] = f"{at_fields.get(name, '')} {problem.message}".strip()
    findings = error.findings if isinstance(error, NoRiskError) else ()
    sections = [finding_section(task, finding) for finding in findings]
    return Answer(
        no_result_card(task, _reasons(task, error.problems), sections), problems=at_fields
    )


def _reasons(task: Task, problems: Sequence[Problem]) -> list[str]:
    marked = [p for p in problems if p.kind == "invalid" and p.column in task.by_name]
    labels = "; ".join(dict.fromkeys(task[str(problem.column)].label for problem in marked))
    missing = " ".join(p.message for p in problems if p.kind == "missing")
    missing = missing.replace(f". {STILL_NEEDED}", ";")
    others = [p.message for p in problems if p not in marked and p.kind != "missing"]
    return list(
        filter(None, [labels and f"Correct the marked fields: {labels}.", *others, missing])
    )
