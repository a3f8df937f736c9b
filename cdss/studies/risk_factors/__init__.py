"""Ranking the risk factors of pancreatic cancer, after Dutta (Preprints 202308.1933, 2023)."""

from dataclasses import dataclass

from cdss.algorithms.parallel import delayed
from cdss.modelling.factor_analysis import Method, prune_cohort
from cdss.modelling.factor_panel import PANEL_SIZES, run_panel
from cdss.modelling.recipe import level_counts
from cdss.reports.document import Document
from cdss.reports.factor_panel import panel_section
from cdss.schema.plain import plain
from cdss.studies.risk_factors import experiments, paper, report
from cdss.studies.risk_factors.inputs import as_extract, find_tables, read_extract
from cdss.studies.study import StudyResult, StudyRun
from cdss.tables.dataset import Selection
from cdss.tasks.questionnaire import N_PEOPLE
from cdss.workflows.progress import Generation, Progress
from cdss.workflows.rank import rank
from cdss.workflows.rank_example import example_table
from cdss.workflows.rank_table import prepare_factors


@dataclass(frozen=True)
class Size:
    people: int
    random_states: int
    resamples: int
    panel: tuple[int, int]
    controls: int
    max_subsets: int | None


FULL = Size(N_PEOPLE, 5, 20, PANEL_SIZES, 20_000, None)
QUICK = Size(40_000, 1, 10, (100, 200), 4000, 10)


def run(settings: StudyRun) -> StudyResult:
    """Run the study on the synthetic questionnaire, or on the extract in ``settings.data``."""
    size, seed = QUICK if settings.quick else FULL, settings.random_state
    own, urine = find_tables(settings.data)
    extract = (
        read_extract(own) if own else as_extract(example_table(size.people, random_state=seed))
    )

    def on_progress(step: Progress | Generation) -> None:
        if settings.progress and isinstance(step, Progress):
            settings.progress(step.stage, step.done, step.total)

    ranked = rank(
        extract.table,
        outcome=extract.outcome,
        event=extract.event,
        by=extract.by,
        rankers="all",
        resamples=size.resamples,
        max_subsets=size.max_subsets,
        whole_cohort=not own,
        random_state=seed,
        n_jobs=settings.n_jobs,
        on_progress=on_progress,
    )
    dataset = prepare_factors(extract.table, Selection(extract.outcome, (extract.event,)))
    task, cohort = (
        dataset.task,
        prune_cohort(dataset.task, dataset.cohort, Method.missing_limit).cohort,
    )
    panel = run_panel(
        cohort,
        level_counts(task, cohort.names),
        prevalence=float(cohort.outcome.mean()),
        sizes=size.panel,
        random_state=seed,
        n_jobs=settings.n_jobs,
        on_step=lambda *step: on_progress(Progress("Classifier panel", *step)),
    )
    compare, states = delayed(experiments.compare_balancing), range(seed, seed + size.random_states)
    comparisons = settings.gather(
        "Balancing", [compare(task, cohort, *pair, size.controls, seed) for pair in paper.ACCURACY]
    )
    recoveries = settings.gather(
        "Planted factors",
        [delayed(experiments.recover)(size.people, state, size.max_subsets) for state in states],
    )
    limits = experiments.MISSING_LIMITS
    markers = {m: experiments.rank_urine_markers(urine, m, seed) for m in limits} if urine else {}
    opening, *rankings = ranked.sections()
    sections = [
        opening,
        report.recovery_section(recoveries, size.people),
        report.balancing_section(comparisons, size.controls),
        *rankings,
        report.triples_section(),
        *report.urine_sections(markers),
        panel_section(panel),
    ]
    subtitle = f"After Dutta (Preprints 202308.1933, 2023), on {extract.table.name}"
    figures = {
        "ranking": ranked.to_json(),
        "recovery": recoveries,
        "balancing": comparisons,
        "panel": panel,
        "triples": paper.recomputed_triples(),
        "urine_markers": {f"{limit:.0%}": found.to_json() for limit, found in markers.items()},
    }
    return StudyResult(Document("Ranking risk factors", sections, subtitle), plain(figures))
