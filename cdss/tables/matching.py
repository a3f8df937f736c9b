"""Which of a table's columns holds which variable of a task."""

import re
from collections.abc import Collection, Mapping
from types import MappingProxyType

from cdss.schema.numbers import quote, unit_key
from cdss.schema.patients import no_such_variable
from cdss.schema.problems import InputError, Problem
from cdss.schema.task import Task
from cdss.schema.variable import Variable
from cdss.tables.table import Table, heading_key, listing

_BRACKETED = re.compile(r"(.*\S)\s*[(\[]\s*([^()\[\]]+?)\s*[)\]]")
_SCALE = re.compile(r"[0-9]+\s*[-–]\s*[0-9]+|n")
_CHOICES = re.compile(r"[^/=]+(?:/[^/=]+)+")
_WORD = re.compile(r"[a-z]+")
_SHORTHAND = {
    "bx": "biopsy",
    "clin": "clinical",
    "dx": "diagnosis",
    "fhx": "family history",
    "hx": "history",
    "neg": "negative",
    "pos": "positive",
    "prev": "previous",
    "vol": "volume",
}


def match_columns(
    task: Task,
    table: Table,
    chosen: Mapping[str, str] = MappingProxyType({}),
    *,
    without: Collection[str] = (),
) -> dict[str, str]:
    """The column of each variable that the table has, by name, label or alias.

    ``chosen`` overrides the headings, and an empty column name in it leaves a variable without a
    column. The columns in ``without`` are matched only if they are chosen.
    """
    if strangers := [name for name in chosen if name not in task.by_name]:
        raise InputError(Problem(no_such_variable(task, name)) for name in strangers)
    matched = {name: table.find(column) for name, column in chosen.items() if column}
    taken = {*without, *matched.values()}
    free = [column for column in table.columns if column not in taken]
    open_variables = [variable for variable in task.variables if variable.name not in chosen]
    fits = _fits(open_variables, {column: table.renamed.get(column, column) for column in free})
    problems = []
    for variable in open_variables:
        columns = fits.get(variable.name, [])
        if len(columns) == 1:
            matched[variable.name] = columns[0]
        elif columns:
            message = (
                f"The columns {listing(columns)} all fit {variable.name}. "
                f"Choose one (--map {variable.name}=COLUMN)."
            )
            problems.append(Problem(message, variable.name))
    unmatched = [column for column in free if not any(column in found for found in fits.values())]
    problems += _other_units([v for v in open_variables if v.name not in fits], unmatched)
    if problems:
        raise InputError(problems)
    return {name: matched[name] for name in task.by_name if name in matched}


def split_heading(heading: str) -> tuple[str, str]:
    """A heading without its closing bracket, and what stands in that bracket."""
    match = _BRACKETED.fullmatch(heading)
    return (match[1], match[2]) if match else (heading, "")


def _keys(variable: Variable) -> dict[str, int]:
    """The headings that a variable answers to, each with its rank: 0 is the best."""
    own = (variable.name, variable.label)
    keys = dict.fromkeys(map(heading_key, variable.aliases), 1)
    return keys | dict.fromkeys(map(heading_key, own), 0)


def _spelled_out(heading: str) -> str:
    return _WORD.sub(lambda word: _SHORTHAND.get(word[0], word[0]), heading.casefold())


def _fits(variables: list[Variable], headings: Mapping[str, str]) -> dict[str, list[str]]:
    """The columns that fit each variable best."""
    by_key: dict[str, list[tuple[Variable, int]]] = {}
    for variable in variables:
        for key, rank in _keys(variable).items():
            by_key.setdefault(key, []).append((variable, rank))
    labelled = {variable.label: variable for variable in variables}

    def fitting(heading: str) -> list[tuple[Variable, int]]:
        base, bracket = split_heading(heading)
        return by_key.get(heading_key(heading)) or [
            (variable, rank)
            for variable, rank in by_key.get(heading_key(base), [])
            if _bracket_suits(variable, bracket)
        ]

    ranked: dict[str, dict[int, list[str]]] = {}
    for column, heading in headings.items():
        found = fitting(column if column in labelled else heading) or [
            (variable, rank + 2) for variable, rank in fitting(_spelled_out(heading))
        ]
        if len(found) > 1 and column in labelled:
            # Punctuation alone may tell two variables apart, as in CD4+ and CD4-.
            found = [(labelled[column], 0)]
        for variable, rank in found:
            ranked.setdefault(variable.name, {}).setdefault(rank, []).append(column)
    return {name: by_rank[min(by_rank)] for name, by_rank in ranked.items()}


def _bracket_suits(variable: Variable, bracket: str) -> bool:
    if variable.unit:
        return unit_key(bracket) == unit_key(variable.unit)
    return bool(_SCALE.fullmatch(bracket) or (variable.levels and _CHOICES.fullmatch(bracket)))


def _other_units(variables: list[Variable], columns: list[str]) -> list[Problem]:
    """Say so where only its unit keeps a column from a variable that has no other."""
    by_key = {key: variable for variable in variables if variable.unit for key in _keys(variable)}
    problems = []
    for column in columns:
        base, bracket = split_heading(column)
        variable = by_key.get(heading_key(base)) or by_key.get(heading_key(_spelled_out(base)))
        if bracket and variable:
            message = (
                f"The column {quote(column)} says {quote(bracket)}, but {variable.name} is in "
                f"{variable.unit}. Convert it and correct the heading; or, if it is in "
                f'{variable.unit}, choose it (--map "{variable.name}={column}"); or leave it out '
                f"(--map {variable.name}=)."
            )
            problems.append(Problem(message, variable.name))
    return problems
