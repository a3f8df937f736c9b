"""cdss inspect, train, validate, example, algorithms and reproduce."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import cdss
from cdss.cli import options as o
from cdss.cli.output import Json, assignments, emit, repairable
from cdss.cli.progress import progress_bar
from cdss.schema.problems import InputError

ExistingTask = Annotated[str | None, Option("--task", help="An existing task to match columns to.")]


def inspect(
    table: o.TablePath,
    outcome: Annotated[str | None, Option(metavar="COLUMN", help="The outcome's column.")] = None,
    event: Annotated[o.Texts, Option(metavar="VALUE", help="The event. Repeats.")] = None,
    non_event: o.NonEvent = None,
    leave_out: o.LeaveOut = None,
    task: ExistingTask = None,
    predictor: o.Predictor = None,
    ignore: o.Ignore = None,
    keep: o.Keep = None,
    mapped: o.Mapped = None,
    typed: o.Typed = None,
    patient_id: o.PatientId = None,
    sheet: o.Sheet = None,
    where: o.Where = None,
    as_json: Json = False,
) -> None:
    """Show how a table is read and, given its outcome and event, audit it."""
    with repairable(as_json):
        chosen = o.choices(locals())
        found = cdss.inspect(
            table, outcome=outcome, event=event or (), task=task, sheet=sheet, **chosen
        )
        emit(as_json, found.to_json(), found.sections)


def train(
    table: o.TablePath,
    outcome: o.Outcome,
    event: o.Event,
    non_event: o.NonEvent = None,
    leave_out: o.LeaveOut = None,
    task: ExistingTask = None,
    name: Annotated[str | None, Option(help="Name a new question. [default: the file's]")] = None,
    algorithm: Annotated[
        o.Texts, Option(metavar="KEY", help="Repeats. [default: auto, and update where it applies]")
    ] = None,
    predictor: o.Predictor = None,
    ignore: o.Ignore = None,
    keep: o.Keep = None,
    mapped: o.Mapped = None,
    typed: o.Typed = None,
    patient_id: o.PatientId = None,
    sheet: o.Sheet = None,
    where: o.Where = None,
    population_size: Annotated[int | None, Option(help="Of every population search.")] = None,
    generations: Annotated[int | None, Option(help="Of every population search.")] = None,
    alpha: Annotated[float | None, Option(help="The genetic hybrids' price of a row.")] = None,
    option: Annotated[
        o.Texts, Option(metavar="KEY.NAME=VALUE", help="Any estimator's parameter. Repeats.")
    ] = None,
    rebalance: Annotated[str, Option(help="none, under, over, smote and others.")] = "none",
    top_factors: Annotated[int | None, Option(help="Select this many, in every fold.")] = None,
    repeats: Annotated[int, Option(help="Repeats of the 5-fold cross-validation.")] = 1,
    random_state: o.RandomState = 0,
    patients: Annotated[str, Option(help="Who the patients were, for physicians to read.")] = "",
    report: o.Report = None,
    risks: Annotated[Path | None, Option(metavar="FILE", help="Write out-of-fold risks.")] = None,
    scheduler: o.Scheduler = None,
    as_json: Json = False,
) -> None:
    """Train, validate and save candidate models."""
    from cdss.workflows.workers import training_modules, workers

    modules = training_modules(algorithm or ["auto"])
    with repairable(as_json):
        chosen = o.choices(locals())
        with workers(scheduler, modules), progress_bar() as on_progress:
            run = cdss.train(
                table,
                outcome=outcome,
                event=event,
                task=task,
                name=name,
                sheet=sheet,
                patients=patients,
                report=report,
                risks=risks,
                on_progress=on_progress,
                algorithms=algorithm or (),
                population_size=population_size,
                n_generations=generations,
                alpha=alpha,
                options=_estimator_options(option),
                rebalance=rebalance,
                top_factors=top_factors,
                repeats=repeats,
                random_state=random_state,
                **chosen,
            )
        emit(as_json, run.to_json(), run.summary)


def _estimator_options(items: o.Texts) -> dict[str, dict[str, Any]]:
    options: dict[str, dict[str, Any]] = {}
    for place, text in assignments(items, "--option knn.n_neighbors=5").items():
        key, dot, name = place.partition(".")
        if not dot:
            raise InputError(f"{place!r} names no algorithm. Write --option knn.n_neighbors=5.")
        try:
            options.setdefault(key, {})[name] = json.loads(text)
        except ValueError:
            options[key][name] = text
    return options


def validate(
    task: o.TaskName,
    table: o.TablePath,
    outcome: o.Outcome,
    event: o.Event,
    non_event: o.NonEvent = None,
    leave_out: o.LeaveOut = None,
    model: o.ModelName = None,
    mapped: o.Mapped = None,
    patient_id: o.PatientId = None,
    sheet: o.Sheet = None,
    where: o.Where = None,
    report: o.Report = None,
    as_json: Json = False,
) -> None:
    """Test a model or an equation on an outside table."""
    with repairable(as_json):
        chosen = o.choices(locals())
        with progress_bar() as on_progress:
            about = {"outcome": outcome, "event": event, "model": model, "sheet": sheet}
            found = cdss.validate(
                task, table, report=report, on_progress=on_progress, **about, **chosen
            )
        emit(as_json, found.to_json(), lambda: found.document.sections)


def example(
    task: o.TaskName,
    output: Annotated[Path, Option(metavar="FILE", help="The CSV file to write.")],
    template: Annotated[bool, Option("--template", help="Only the headings.")] = False,
    as_json: Json = False,
) -> None:
    """Write a built-in task's example table, whose outcome column is `outcome`."""
    from cdss.workflows.examples import write_example

    with repairable(as_json):
        n = write_example(task, output, template=template)
        emit(as_json, {"output": str(output), "n": n}, lambda: f"{n:,} rows written to {output}.")


def algorithms(as_json: Json = False) -> None:
    """List the algorithms that can be trained."""
    from cdss.algorithms.catalogue import ALGORITHMS
    from cdss.reports.models import algorithms_section

    listed = [{"key": a.key, "label": a.label, "family": a.family} for a in ALGORITHMS.values()]
    emit(as_json, {"algorithms": listed}, lambda: [algorithms_section()])


def reproduce(
    study: Annotated[
        str, Argument(help="psa-hybrids, staging-fusion, breast-wrappers, risk-factors or immune.")
    ],
    quick: Annotated[bool, Option("--quick", help="Fewer repeats and smaller searches.")] = False,
    data: Annotated[Path | None, Option(metavar="DIR", help="The study's other tables.")] = None,
    report: Annotated[Path | None, Option(metavar="FILE", help="[default: STUDY.html]")] = None,
    random_state: o.RandomState = 0,
    scheduler: o.Scheduler = None,
    as_json: Json = False,
) -> None:
    """Run one paper's experiments and write their HTML report."""
    from cdss.workflows.workers import training_modules, workers

    report = report or Path(f"{study}.html")
    with repairable(as_json):
        with workers(scheduler, training_modules(())), progress_bar() as on_progress:
            settings = {"quick": quick, "data": data, "random_state": random_state}
            result = cdss.reproduce(study, report=report, on_progress=on_progress, **settings)
        figures = {"study": study, "report": str(report), **result.figures}
        emit(as_json, figures, lambda: f"{result.document.title}: written to {report}.")
