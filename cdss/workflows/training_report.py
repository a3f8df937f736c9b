"""Putting together the report of a training run."""

from collections.abc import Mapping
from datetime import date

from cdss.modelling.fit import Fit
from cdss.modelling.importance import permutation_importance
from cdss.reports.audit import audit_section
from cdss.reports.curves import evolution_figure, importance_figure
from cdss.reports.document import Chart, Document, Section, Text
from cdss.reports.evaluation import curve_sections, participants_section, subgroup_section
from cdss.reports.training import (
    leaderboard_section,
    recipe_section,
    tripod_section,
    update_section,
)
from cdss.stats.description import subgroup_performance
from cdss.stats.leaderboard import Leaderboard
from cdss.store.saved_model import library_versions
from cdss.tables.dataset import Dataset
from cdss.workflows.progress import Evolution
from cdss.workflows.table_input import subgroup_members


def training_report(
    dataset: Dataset,
    board: Leaderboard,
    fits: Mapping[str, Fit],
    evolution: Evolution,
) -> Document:
    """``fits`` are the candidates by id, and ``evolution`` the course of their searches."""
    task, cohort, best = dataset.task, dataset.cohort, board.candidates[0]
    fit = fits[best.id]
    subgroups = subgroup_performance(best, cohort.outcome, cohort.groups, subgroup_members(dataset))
    losses = {task[name].label: loss for name, loss in permutation_importance(fit).items()}
    reliance = f"{best.label}, on unseen patients. This shows reliance, not cause."
    sections = [
        leaderboard_section(board),
        *curve_sections(task, board.entries, cohort.outcome),
        subgroup_section(best, subgroups),
        Section("Feature importance", [Chart(importance_figure(losses), reliance)]),
    ]
    if evolution:
        caution = "A search sees the labels that it is scored on, so its fitness is optimistic."
        sections.append(Section("Searches", [Chart(evolution_figure(evolution), caution)]))
    updates = [update_section(f, dataset.audit.n) for f in fits.values() if f.recipe.equation]
    sections += [
        *updates,
        recipe_section(fit, best.id, library_versions()),
        audit_section(dataset.audit),
        participants_section(task, cohort),
        tripod_section(fit, dataset.audit, updated=bool(updates)),
    ]
    if cohort.synthetic:
        warning = Text("These patients are invented. No figure here is evidence.", warning=True)
        sections.insert(0, Section("Synthetic data", [warning]))
    subtitle = (
        f"{task.name}. Event: {task.event}. {dataset.audit.n:,} {cohort.source}. {date.today()}."
    )
    return Document("Training report", sections, subtitle)
