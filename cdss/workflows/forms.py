"""What a task's form asks for, and how a pasted row fills it."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from cdss.reports.wording import sentence
from cdss.schema.numbers import DecimalMark, UnreadableError, read_number, settle_decimal_mark
from cdss.schema.problems import InputError, Problem
from cdss.schema.task import Task
from cdss.schema.variable import Variable
from cdss.store.saved_model import SavedModel
from cdss.store.store import Store
from cdss.tasks.catalogue import TASKS
from cdss.tasks.equations import EQUATIONS
from cdss.tasks.guidance import task_inputs
from cdss.tasks.offers import OFFERS
from cdss.workflows.registry import find_task, offered_models

PASTED_ROW = "pasted_row"


def fields_in_use(store: Store, task: Task) -> set[str]:
    """The variables that some model on offer reads, with those from which they are derived."""
    used = set(task_inputs(task.name))
    used.update(name for e in EQUATIONS.values() if e.task.name == task.name for name in e.inputs)
    if task.name in OFFERS:
        # Built-in models read the required variables, or all of them where none is required.
        used.update([v.name for v in task.variables if v.required] or task.by_name)
    for saved in _promoted(store, task.name):
        used.update(saved.manifest["cohort"]["names"])
    return task.with_sources(used)


def field_help(tasks: Sequence[Task], variable: Variable) -> str:
    """A field's range and hint. The range is the published default's, if it has one."""
    bare = replace(variable, unit="")
    ranges = [
        f"{bare.show_range(limit.low, limit.high)} for {equation.label}"
        for task in tasks
        if (equation := EQUATIONS.get(task.default_model))
        for limit in equation.limits
        if limit.variable == variable.name
    ]
    extent = next(iter(ranges), bare.plausible_range())
    return ". ".join(filter(None, [sentence(extent), variable.hint.removesuffix(".")]))


def form_task(store: Store, name: str) -> Task:
    """A question with the variables of all its models on offer, whose tables may have differed."""
    task = find_task(store, name)
    if task.name in TASKS:
        return task
    variables = dict(task.by_name)
    for saved in _promoted(store, task.name):
        variables |= {n: v for n, v in saved.task.by_name.items() if n not in variables}
    return replace(task, variables=tuple(variables.values()))


def _promoted(store: Store, task_name: str) -> list[SavedModel]:
    found = []
    for ref in offered_models(store, task_name):
        # A damaged model says so when it is asked. It must not keep the form from opening.
        with suppress(InputError):
            found += [SavedModel.open(folder)] if (folder := store.trained_folder(ref.id)) else []
    return found


def with_pasted_row(task: Task, texts: Mapping[str, str]) -> Mapping[str, str]:
    """The values of a row pasted in the task's order. Without one, those that were typed."""
    typed = dict(texts)
    row = "" if PASTED_ROW in task.by_name else typed.pop(PASTED_ROW, "")
    if not row.strip():
        return typed
    if any(text.strip() for text in typed.values()):
        message = "Both a pasted row and the grid are filled in. Empty one of them."
        raise InputError(Problem(message, PASTED_ROW))
    names, row = list(task.by_name), row.strip(" \r\n")
    splits = [re.split(pattern, row) for pattern in (r"\t|;|\r?\n", r",?\s+", r",")]
    cells = next((s for s in splits if len(s) == len(names)), None)
    if cells is None:
        message = (
            f"The row has {max(map(len, splits))} values, not {len(names)}. Leave out any id and "
            "diagnosis, and separate the values by tabs, semicolons, commas or spaces."
        )
        raise InputError(Problem(message, PASTED_ROW))
    mark = settle_decimal_mark(cells)
    return {name: _settled(cell, mark) for name, cell in zip(names, cells, strict=True)}


def _settled(cell: str, mark: DecimalMark) -> str:
    """The row's other values can tell what 1,095 means, which one value alone cannot."""
    try:
        number = read_number(cell, mark)
    except UnreadableError:
        return cell  # The form's parser will say what is wrong with it.
    return cell if number.bound or number.unit else repr(number.value)
