"""cdss rank."""

from typing import Annotated

from typer import Option

import cdss
from cdss.cli import options as o
from cdss.cli.output import Json, emit, repairable
from cdss.cli.progress import progress_bar


def rank(
    table: o.TablePath,
    outcome: o.Outcome,
    event: o.Event,
    non_event: o.NonEvent = None,
    leave_out: o.LeaveOut = None,
    ranker: Annotated[
        o.Texts, Option(metavar="KEY", help="A ranker, or all. Repeats. [default: the main eleven]")
    ] = None,
    by: Annotated[str | None, Option(metavar="COLUMN", help="Also rank within its values.")] = None,
    prune_first: Annotated[
        bool, Option("--prune-first", help="Give groups only the factors that everyone has.")
    ] = False,
    missing_limit: Annotated[
        float, Option(help="Prune factors and people with a larger share of gaps.")
    ] = 0.1,
    imputation: Annotated[str, Option(help="cosine or mean.")] = "cosine",
    prevalence: Annotated[
        float | None, Option(help="The true share of cases, such as 0.005, for absolute risks.")
    ] = None,
    whole_cohort: Annotated[
        bool, Option("--whole-cohort", help="The table's share of cases is the true one.")
    ] = False,
    panel: Annotated[bool, Option("--panel", help="Cross-validate the 25 classifiers.")] = False,
    resamples: Annotated[int, Option(help="Bootstrap resamples for the places' ranges.")] = 40,
    max_subsets: Annotated[int | None, Option(help="Read only so many, for a quick look.")] = None,
    predictor: o.Predictor = None,
    keep: o.Keep = None,
    ignore: o.Ignore = None,
    typed: o.Typed = None,
    patient_id: o.PatientId = None,
    sheet: o.Sheet = None,
    where: o.Where = None,
    random_state: o.RandomState = 0,
    report: o.Report = None,
    scheduler: o.Scheduler = None,
    as_json: Json = False,
) -> None:
    """Rank a table's columns as risk factors for an outcome."""
    from cdss.workflows.workers import RANKING_MODULES, workers

    with repairable(as_json):
        chosen = o.choices(locals())
        with workers(scheduler, RANKING_MODULES), progress_bar() as on_progress:
            run = cdss.rank(
                table,
                outcome=outcome,
                event=event,
                by=by,
                prune_first=prune_first,
                panel=panel,
                sheet=sheet,
                report=report,
                on_progress=on_progress,
                rankers=ranker,
                missing_limit=missing_limit,
                imputation=imputation,
                resamples=resamples,
                max_subsets=max_subsets,
                prevalence=prevalence,
                whole_cohort=whole_cohort,
                random_state=random_state,
                **chosen,
            )
        emit(as_json, run.to_json(), run.sections)
