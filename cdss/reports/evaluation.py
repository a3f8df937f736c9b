"""The sections that a training report and a validation report share."""

from collections.abc import Sequence

import numpy as np

from cdss.reports import curves
from cdss.reports.document import Chart, Grid, Section, Text
from cdss.reports.wording import figure, share
from cdss.schema.cohort import Cohort
from cdss.schema.task import Task
from cdss.schema.variable import Variable, show_number
from cdss.stats.description import Subgroup, quartiles, rows_per_level
from cdss.stats.leaderboard import Entry
from cdss.stats.resampling import Flags, Floats

_MOST_CURVES = 8
_MOST_DESCRIBED = 100


def performance_blocks(entries: Sequence[Entry]) -> list[Grid | Text]:
    """Discrimination, then calibration, one row to a model."""
    first = entries[0].performance
    named = [(entry.label, entry.performance) for entry in entries]
    return [
        Grid(
            ("Model", "Rows", "AUC", "Log loss", "Accuracy", "Sensitivity", "Specificity"),
            [
                (
                    *(label, f"{p.n:,}", figure(p.auc), figure(p.log_loss)),
                    *map(share, (p.accuracy, p.sensitivity, p.specificity)),
                )
                for label, p in named
            ],
        ),
        Text(
            "Intervals are 95%. Accuracy, sensitivity and specificity are at a 50% threshold; "
            f"always guessing the commoner outcome is {first.majority_accuracy:.1%} accurate."
        ),
        Grid(
            (
                "Model",
                "Brier score",
                "Slope (ideal 1)",
                "Intercept (ideal 0)",
                "Observed / expected",
            ),
            [
                (
                    *(label, figure(p.brier), figure(p.calibration_slope, 2)),
                    *(figure(p.calibration_intercept, 2), figure(p.observed_expected, 2)),
                )
                for label, p in named
            ],
            caption="Calibration",
        ),
    ]


def curve_sections(task: Task, entries: Sequence[Entry], had_event: Flags) -> list[Section]:
    """The first entry is the one whose confusion matrix is shown."""
    best = entries[0]
    shown = list(entries) if len(entries) <= _MOST_CURVES else [*entries[:6], *entries[-2:]]
    alike = [entry for entry in shown if entry.performance.n == best.performance.n]
    figures = {
        "ROC curve": (curves.roc_figure(shown, had_event), "Higher and further left is better."),
        "Precision and recall": (
            curves.precision_recall_figure(shown, had_event),
            "Precision is the share of events among the patients flagged.",
        ),
        "Calibration curve": (
            curves.calibration_figure(shown, had_event),
            "Smoothed. Above the diagonal, the risks are too low.",
        ),
        "Decision curve": (
            curves.decision_figure(alike),
            "A model helps at the thresholds where it lies above both grey lines.",
        ),
        "Confusion matrix": (
            curves.confusion_figure(best.performance, task.threshold),
            f"{best.label}. Move the slider to change the threshold.",
        ),
    }
    return [Section(title, [Chart(*chart)]) for title, chart in figures.items()]


def subgroup_section(entry: Entry, subgroups: Sequence[Subgroup]) -> Section:
    if not subgroups:
        return Section("Subgroups", [Text("No column divides the patients into a few groups.")])
    rows = [
        (
            *(group.name, f"{group.n:,}", f"{group.events:,}"),
            *((figure(p.auc), figure(p.observed_expected, 2)) if p else ("too few", "too few")),
        )
        for group in subgroups
        for p in [group.performance]
    ]
    header = ("Subgroup", "Rows", "Events", "AUC", "Observed / expected")
    return Section("Subgroups", [Grid(header, rows, caption=entry.label)])


def participants_section(task: Task, cohort: Cohort) -> Section:
    """Each predictor by outcome."""
    parts = (cohort.outcome, ~cohort.outcome)
    rows = [
        (
            task[name].label,
            *(_described(task[name], values[part]) for part in parts),
            f"{np.isnan(values).sum():,}",
        )
        for name, values in list(cohort.patients.items())[:_MOST_DESCRIBED]
    ]
    header = (
        "Predictor",
        f"Event ({parts[0].sum():,})",
        f"No event ({parts[1].sum():,})",
        "Unknown",
    )
    note = Text("Numbers are medians with quartiles, and categories are counts.")
    return Section("Participants", [Grid(header, rows), note], appendix=True)


def _described(variable: Variable, values: Floats) -> str:
    if variable.levels:
        counts = zip(variable.levels, rows_per_level(values, len(variable.levels)), strict=True)
        return "; ".join(f"{level}: {count:,}" for level, count in counts if count)
    if (found := quartiles(values)) is None:
        return "unknown"
    low, middle, high = (float(f"{quartile:.3g}") for quartile in found)
    return f"{variable.show(middle)} ({show_number(low)} to {show_number(high)})"
