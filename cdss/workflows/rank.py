"""From a table to its risk factors, overall and by group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from cdss.algorithms.ranking.catalogue import MAIN_RANKERS, RANKERS
from cdss.modelling.factor_analysis import (
    FactorGroup,
    Method,
    OnStage,
    Pruned,
    analyse_factors,
    prune_cohort,
    with_factors,
)
from cdss.modelling.factor_panel import Panel, run_panel
from cdss.modelling.recipe import level_counts
from cdss.reports.audit import audit_section
from cdss.reports.document import Document, Section
from cdss.reports.factor_combinations import combinations_section
from cdss.reports.factor_json import group_json
from cdss.reports.factor_panel import panel_section
from cdss.reports.factor_ranking import details_section, opening_section, ranking_section
from cdss.schema.audit import Audit
from cdss.schema.cohort import Cohort
from cdss.schema.plain import plain
from cdss.schema.problems import InputError
from cdss.stats.calibration import logit, sigmoid
from cdss.stats.resampling import Flags
from cdss.tables.dataset import Dataset
from cdss.workflows.progress import OnProgress, Progress, ignore
from cdss.workflows.rank_plan import method_problems
from cdss.workflows.rank_table import first_rows, members_by, prepare_factors
from cdss.workflows.table_input import (
    TableSource,
    Values,
    check_output,
    is_synthetic,
    open_table,
    select,
    write_report,
)

EVERYONE = "everyone"


@dataclass(frozen=True, kw_only=True, eq=False)
class RankingRun:
    """The first of ``groups`` is everyone. ``choices`` are those made about the table."""

    title: str
    synthetic: bool
    table_name: str
    choices: Mapping[str, Any]
    audit: Audit
    warnings: Sequence[str]
    groups: Sequence[FactorGroup]
    panel: Panel | None

    @property
    def leaks(self) -> dict[str, str]:
        """Why each leaking column was set aside."""
        return {leak.column: leak.reason for leak in self.audit.leaks if not leak.kept}

    def training_choices(self) -> dict[str, Any]:
        """The choices that give training every ranked factor, to select from inside its folds.

        Handing over only the top factors would let the test folds vote, and flatter the score.
        """
        selection = select(**self.choices)
        ignored = (*selection.ignored, *self.leaks, *self.groups[0].pruned)
        kept = [column for column in selection.kept if column not in ignored]
        return {**self.choices, "ignore": ignored, "keep": kept}

    def sections(self) -> list[Section]:
        """The findings, without the audit."""
        found = [opening_section(self.leaks, self.warnings, synthetic=self.synthetic)]
        for group in self.groups:
            found += [ranking_section(group), combinations_section(group)]
        return [*found, panel_section(self.panel)] if self.panel else found

    @cached_property
    def document(self) -> Document:
        details = map(details_section, self.groups)
        return Document(self.title, [*self.sections(), *details, audit_section(self.audit)])

    def to_json(self) -> dict[str, Any]:
        everyone, *others = map(group_json, self.groups)
        return plain(
            {
                **everyone,
                "synthetic": self.synthetic,
                "leaks": [{"name": name, "reason": why} for name, why in self.leaks.items()],
                "warnings": self.warnings,
                "groups": others,
                "panel": self.panel,
                "audit": self.audit,
            }
        )


def rank(
    table: TableSource,
    *,
    outcome: str,
    event: Values,
    by: str | None = None,
    prune_first: bool = False,
    panel: bool = False,
    sheet: str | None = None,
    report: str | Path | None = None,
    on_progress: OnProgress = ignore,
    **options: Any,
) -> RankingRun:
    """Rank a table's columns as risk factors for ``event``, and within each value of ``by``.

    ``options`` are the fields of ``Method`` and of ``Choices``. Each group is pruned by itself, so
    that it keeps the questions put to it alone; with ``prune_first`` it has only the factors that
    everyone has. ``panel`` adds the 25 classifiers. ``report`` names an HTML file to write.
    """

    def on_stage(stage: str, done: int, total: int) -> None:
        on_progress(Progress(stage, done, total))

    method = _method({f.name: options.pop(f.name) for f in fields(Method) if f.name in options})
    check_output(report, table)
    on_stage("Reading the table", 0, 0)
    source, selection = open_table(table, sheet), select(outcome, event, **options)
    dataset = prepare_factors(source, selection)
    members = members_by(source, dataset, by) if by else {}
    task, cohort, counted = dataset.task, dataset.cohort, first_rows(dataset)
    pruned = prune_cohort(task, cohort.take(counted), method.missing_limit)
    groups = [analyse_factors(task, pruned, method, name=EVERYONE, on_stage=on_stage)]

    warnings = _warnings(dataset, counted)
    if prune_first:
        cohort = with_factors(cohort, pruned.cohort.names)
    for name, rows in members.items():
        own = cohort.take(rows & counted)
        try:
            left = prune_cohort(task, own, method.missing_limit)
        except InputError as error:
            warnings.append(f"{name} was not ranked. {error}")
        else:
            within = _within(method, own, cohort.outcome[counted])
            groups.append(analyse_factors(task, left, within, name=name, on_stage=on_stage))
    if len(groups) > 1 and method.prevalence is not None:
        warnings.append(
            "Each group's prevalence is derived from the one that you gave. If controls were "
            f"matched to cases on {by}, the groups' absolute risks are wrong."
        )
    run = RankingRun(
        title=f"Risk factors: {task.event}",
        synthetic=is_synthetic(source),
        audit=dataset.audit,
        table_name=source.name,
        choices={"outcome": outcome, "event": event, **options},
        warnings=warnings,
        groups=groups,
        panel=_panel(dataset, pruned, method, on_stage) if panel else None,
    )
    if report:
        write_report(run.document, report)
    return run


def _method(options: dict[str, Any]) -> Method:
    asked = options.get("rankers") or MAIN_RANKERS
    keys = (asked,) if isinstance(asked, str) else tuple(asked)
    method = Method(**{**options, "rankers": tuple(RANKERS) if "all" in keys else keys})
    if problems := list(method_problems(method)):
        raise InputError(problems)
    return method


def _warnings(dataset: Dataset, counted: Flags) -> list[str]:
    """Of the audit's warnings, those about a doubtful column belong beside the ranking."""
    warnings = list(dataset.audit.doubts)
    if n_later := int((~counted).sum()):
        warnings.append(f"Each person's first row was used. Later rows left out: {n_later:,}.")
    return warnings


def _within(method: Method, group: Cohort, everyone: Flags) -> Method:
    """Sampling by outcome multiplies every group's odds of being a case alike."""
    if method.prevalence is None:
        return method
    true, own, overall = logit(np.array([method.prevalence, group.outcome.mean(), everyone.mean()]))
    return replace(method, prevalence=float(sigmoid(true + own - overall)))


def _panel(dataset: Dataset, pruned: Pruned, method: Method, on_stage: OnStage) -> Panel:
    cohort = pruned.cohort
    on_stage("Classifier panel", 0, 0)
    return run_panel(
        cohort,
        level_counts(dataset.task, cohort.names),
        prevalence=method.prevalence or float(cohort.outcome.mean()),
        random_state=method.random_state,
        n_jobs=method.n_jobs,
        on_step=lambda done, total: on_stage("Classifier panel", done, total),
    )
