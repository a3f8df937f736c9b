"""From a table and the researcher's choices to a cohort that can be trained on, with its audit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cdss.schema.audit import Audit
from cdss.schema.cohort import Cohort
from cdss.schema.patients import Cells, Faults, Parsed, Patients, read_patients
from cdss.schema.problems import InputError
from cdss.schema.task import Task
from cdss.tables import audit as checks
from cdss.tables.audit import MOST_PROBLEMS
from cdss.tables.grouping import group_rows
from cdss.tables.inclusion import IncludedRows, outside_limits
from cdss.tables.question import (
    Question,
    check_required,
    existing_question,
    finished_task,
    new_question,
    supplied_predictors,
    task_name_for,
)
from cdss.tables.roles import Proposal, propose_columns
from cdss.tables.screening import screen
from cdss.tables.selection import Selection
from cdss.tables.table import Table, heading_key

__all__ = ["Dataset", "Selection", "prepare_dataset"]

FEWEST_TO_TRAIN = 8
FEWEST_TO_VALIDATE = 5


@dataclass(frozen=True, kw_only=True, eq=False)
class Dataset:
    """``cohort`` holds the predictors, and ``patients`` all the task's variables for its rows.

    ``columns`` names the column of each variable that has one. ``subgroups`` holds the columns
    with a few values by which performance can be broken down.
    """

    task: Task
    cohort: Cohort
    patients: Patients
    row_numbers: NDArray[np.intp]
    columns: Mapping[str, str]
    subgroups: Mapping[str, Cells]
    audit: Audit


def prepare_dataset(
    table: Table,
    selection: Selection,
    *,
    task: Task | None = None,
    name: str = "",
    variables: Sequence[str] | None = None,
) -> Dataset:
    """Prepare a table for ``task``, or without one for a new question called ``name``.

    ``variables`` are the predictors of an existing model of ``task`` that is to be validated.
    """
    if variables is not None and task is None:
        raise ValueError("variables need the task that declares them; got task=None.")
    fewest = FEWEST_TO_TRAIN if variables is None else FEWEST_TO_VALIDATE
    rows = IncludedRows(table, selection)
    rows.check_classes(fewest)
    proposals = propose_columns(rows.table, selection.types)
    patient_id = _patient_id(rows.table, selection, proposals, rows.outcome.column)
    reserved = {rows.outcome.column, patient_id}
    if task is None:
        question = new_question(rows.table, selection, proposals, reserved)
    else:
        question = existing_question(task, rows.table, selection, reserved, variables)
    parsed = _read(question, rows.table)
    if (outside := outside_limits(question.task, parsed.patients, rows.table.n_rows)).any():
        rows.drop("Outside the task's range", outside)
        rows.check_classes(fewest)
        proposals = propose_columns(rows.table, selection.types)
        parsed = _read(question, rows.table)
    screening = screen(question, proposals, parsed.patients, rows.event, reserved)
    candidates = _sources(question, question.wanted)
    sound = {name: column for name, column in candidates.items() if name not in screening.leaking}
    _check_readable(sound, parsed.faults, proposals, rows.table, new=task is None)
    check_required(question, parsed.patients, rows.table)
    names = _predictors(question, parsed.patients, screening.leaking, exactly=variables is not None)
    used = _sources(question, names)

    values = np.column_stack([parsed.patients[name] for name in names])
    ids = proposals[patient_id].values.codes if patient_id else None
    grouping = group_rows(ids, values, rows.event)
    rows.check_classes(fewest, grouping.groups)
    cohort = Cohort(names=names, values=values, outcome=rows.event, groups=grouping.groups)
    final = task or finished_task(
        question.task, cohort, name=name or task_name_for(table), event=rows.outcome.wording
    )

    n, row_numbers = rows.table.n_rows, rows.table.row_numbers
    faults = [fault for fault in parsed.faults if fault.variable in final.by_name]
    n_problems = sum(len(fault.rows) for fault in faults)
    gaps = {name: int(np.isnan(column).sum()) for name, column in cohort.patients.items()}
    size = checks.sample_size(final, cohort)
    warnings = (
        *screening.warnings(used.values(), candidates.values()),
        *checks.size_warnings(cohort, size, validating=variables is not None),
        *checks.row_warnings(n_problems, grouping),
        *checks.gap_warnings(final, gaps, n),
        *(() if task else checks.new_question_warnings(final, cohort, row_numbers)),
    )
    audit = Audit(
        flow=(*rows.flow, ("Rows used", n)),
        n=n,
        events=int(rows.event.sum()),
        patients=int(grouping.groups.max()) + 1,
        columns=tuple(screening.uses(used.values(), rows.outcome.column, patient_id)),
        gaps=gaps,
        bounds={name: count for name, count in parsed.bounds.items() if name in final.by_name},
        problems=checks.first_problems(faults, question.columns, row_numbers, MOST_PROBLEMS),
        n_problems=n_problems,
        duplicates=grouping.duplicates,
        repeated_patients=grouping.repeated,
        leaks=screening.leaks(used.values()),
        sample_size=size,
        warnings=warnings,
        doubts=tuple(screening.doubts(used.values())),
        notes=table.notes,
    )
    return Dataset(
        task=final,
        cohort=cohort,
        patients={name: parsed.patients[name] for name in final.by_name},
        row_numbers=row_numbers,
        columns={name: c for name, c in question.columns.items() if name in final.by_name},
        subgroups=screening.subgroups(parsed.patients, reserved),
        audit=audit,
    )


def _patient_id(
    table: Table, selection: Selection, proposals: Mapping[str, Proposal], outcome: str
) -> str:
    if selection.patient_id:
        if (column := table.find(selection.patient_id)) == outcome:
            raise InputError(f"{column} is the outcome, so it cannot be the patient id.")
        return column
    proposed = next((c for c, p in proposals.items() if p.role == "patient id"), "")
    claimed = {
        heading_key(c) for c in (outcome, *selection.predictors, *selection.mapping.values())
    }
    return "" if selection.patient_id == "" or heading_key(proposed) in claimed else proposed


def _read(question: Question, table: Table) -> Parsed:
    cells = {name: table.columns[column] for name, column in question.columns.items()}
    return read_patients(question.task, cells, n_rows=table.n_rows, take_bounds=True)


def _sources(question: Question, names: Sequence[str]) -> dict[str, str]:
    """The variables that feed these predictors, with their columns."""
    sources = question.task.with_sources(names)
    return {name: column for name, column in question.columns.items() if name in sources}


def _check_readable(
    columns: Mapping[str, str],
    faults: Sequence[Faults],
    proposals: Mapping[str, Proposal],
    table: Table,
    *,
    new: bool,
) -> None:
    for name, column in columns.items():
        other = "read it as a category" if new else f"map another column (--map {name}=COLUMN)"
        checks.check_readable(
            column,
            [fault for fault in faults if fault.variable == name],
            proposals[column].values.n_known,
            table.row_numbers,
            f"Correct them, {other} or leave the column out.",
        )


def _predictors(
    question: Question, patients: Patients, leaking: set[str], *, exactly: bool
) -> tuple[str, ...]:
    task = question.task
    honest = [name for name in question.wanted if not task.with_sources([name]) & leaking]
    names = supplied_predictors(task, honest, patients)
    if not names:
        leaks = ", ".join(question.columns[name] for name in sorted(leaking))
        cause = f" These give away the outcome: {leaks}." if leaks else ""
        raise InputError(
            f"No column can serve as a predictor.{cause} Name the predictors (--predictor), or "
            "give the task's variables their columns (--map VARIABLE=COLUMN)."
        )
    return question.wanted if exactly else names
