"""cdss predict, score and tasks."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import cdss
from cdss.cli import options as o
from cdss.cli.output import Json, assignments, emit, pairs, repairable, show
from cdss.cli.progress import progress_bar


def predict(
    task: o.TaskName,
    values: Annotated[o.Texts, Argument(metavar="NAME=VALUE...", show_default=False)] = None,
    model: o.ModelName = None,
    threshold: o.Threshold = None,
    as_json: Json = False,
) -> None:
    """Give one patient's risk."""
    from cdss.reports.findings import finding_section
    from cdss.reports.result import result_sections
    from cdss.schema.prediction import NoRiskError

    with repairable(as_json):
        try:
            result = cdss.predict(task, assignments(values, "psa=4.5"), model, threshold=threshold)
        except NoRiskError as refusal:
            show(finding_section(refusal.task, f) for f in refusal.findings if not as_json)
            raise
        emit(as_json, result.to_json(), lambda: result_sections(result))


def score(
    task: o.TaskName,
    table: o.TablePath,
    output: Annotated[Path, Option(metavar="FILE", help="The CSV file to write.")],
    model: o.ModelName = None,
    mapped: o.Mapped = None,
    sheet: o.Sheet = None,
    where: o.Where = None,
    threshold: o.Threshold = None,
    as_json: Json = False,
) -> None:
    """Give each row of a list its risk, or its problem."""
    with repairable(as_json):
        with progress_bar() as on_progress:
            scoring = cdss.score(
                task,
                table,
                output,
                model,
                mapping=assignments(mapped, "--map NAME=COLUMN"),
                sheet=sheet,
                where=pairs(where, "--where COLUMN=VALUE"),
                threshold=threshold,
                on_progress=on_progress,
            )
        emit(as_json, scoring, lambda: "\n".join([*scoring.summary(), f"Written to {output}."]))


def tasks(
    task: Annotated[str | None, Argument(help="Show this task alone.")] = None,
    as_json: Json = False,
) -> None:
    """List the tasks and their variables."""
    from cdss.reports.models import task_section
    from cdss.store.store import current_store
    from cdss.workflows.registry import find_task, task_names

    with repairable(as_json):
        store = current_store()
        found = [find_task(store, name) for name in ([task] if task else task_names(store))]
        emit(as_json, {"tasks": found}, lambda: map(task_section, found))
