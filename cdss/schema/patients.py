"""From columns of text to a table of patients, with every fault in them. One patient is one row."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import chain, product
from math import isnan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cdss.schema.derivations import Column, Derivation
from cdss.schema.numbers import DecimalMark, UnreadableError, quote, settle_decimal_mark
from cdss.schema.problems import Problem, ProblemKind
from cdss.schema.task import Limit, Task
from cdss.schema.values import UNKNOWN, Reading, implausible, read_value
from cdss.schema.variable import Variable

Patients = Mapping[str, Column]
"""Parsed values by variable name, one entry per patient. NaN is unknown."""

Rows = NDArray[np.intp]


class Cells(NamedTuple):
    """A column of text as its distinct ``texts`` and each row's position among them."""

    texts: Sequence[str]
    codes: NDArray[np.integer]


@dataclass(frozen=True)
class Faults:
    """One sort of fault in one variable: the rows that have it, from 0, and a message for each."""

    variable: str | None
    rows: Rows
    messages: Sequence[str]
    kind: ProblemKind = "invalid"

    def problems(self, row_numbers: NDArray[np.integer] | None = None) -> Iterator[Problem]:
        """``row_numbers`` gives each row's place in the user's file."""
        for row, message in zip(self.rows, self.messages, strict=True):
            place = None if row_numbers is None else int(row_numbers[row])
            yield Problem(message, self.variable, place, self.kind)


@dataclass(frozen=True)
class Parsed:
    """``patients`` has every variable of the task; a faulty value is NaN there.

    ``derived`` names the variables computed from others, and ``bounds`` counts by variable the
    values such as ``<0.1`` that were taken at their bound.
    """

    patients: Patients
    faults: Sequence[Faults]
    derived: frozenset[str]
    bounds: Mapping[str, int]


def read_patients(
    task: Task, columns: Mapping[str, Cells], *, n_rows: int, take_bounds: bool = False
) -> Parsed:
    """Parse columns, keyed by variable name, then derive and cross-check.

    ``take_bounds`` suits a training table. A prediction needs the value itself.
    """
    reader = _Reader(task, n_rows)
    marks = _decimal_marks(task, columns) if n_rows > 1 else {}
    for name, cells in columns.items():
        reader.read(task[name], cells, marks.get(name), take_bounds=take_bounds)
    return reader.finish()


def read_patient(task: Task, values: Mapping[str, object]) -> Parsed:
    """Parse one patient's values, given as text, numbers, booleans or None."""
    first = np.zeros(1, dtype=np.intp)
    given = {name: _as_text(value) for name, value in values.items() if value not in (None, "")}
    columns = {name: Cells([text], first) for name, text in given.items() if name in task.by_name}
    parsed = read_patients(task, columns, n_rows=1)
    strangers = [
        Faults(str(name), first, [no_such_variable(task, str(name))])
        for name in values
        if name not in task.by_name
    ]
    return Parsed(parsed.patients, [*strangers, *parsed.faults], parsed.derived, parsed.bounds)


def known_values(patient: Patients) -> dict[str, float]:
    """One patient's values, without the unknown ones."""
    return {name: value for name, column in patient.items() if not isnan(value := column.item())}


def rows_of(flags: NDArray[np.bool_]) -> Rows:
    """The positions of the true flags."""
    return flags.nonzero()[0]


def no_such_variable(task: Task, name: str) -> str:
    close = get_close_matches(name.casefold()[:80], task.by_name, n=1)
    cure = f"Did you mean {close[0]}?" if close else f"Use: {', '.join(task.by_name)}."
    return f"{quote(name)} is not a variable of {task.name}. {cure}"


def _as_text(value: object) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _decimal_marks(task: Task, columns: Mapping[str, Cells]) -> dict[str, DecimalMark]:
    marks = {
        name: settle_decimal_mark(cells.texts)
        for name, cells in columns.items()
        if task[name].kind == "number"
    }
    if "," in marks.values() and "." not in marks.values():
        # Among decimal commas, 1.200 in a column of whole numbers is no safe decimal.
        return {name: mark or "unsettled" for name, mark in marks.items()}
    return marks


class _Reader:
    """The state of one ``read_patients`` call."""

    def __init__(self, task: Task, n_rows: int) -> None:
        self.task = task
        self.n_rows = n_rows
        self.values: dict[str, Column] = {}
        self.written: dict[str, tuple[list[Reading], NDArray[np.integer]]] = {}
        # The columns that have had their say in each variable.
        self.origins: dict[str, set[str]] = {}
        self.implied: list[tuple[str, str, Column]] = []
        self.faults: list[Faults] = []
        self.derived: set[str] = set()
        self.bounds: dict[str, int] = {}

    def read(
        self, variable: Variable, cells: Cells, decimal: DecimalMark, *, take_bounds: bool
    ) -> None:
        name, codes = variable.name, cells.codes
        readings: list[Reading] = []
        refusals, bounded, implied = {}, [], {}
        for code, text in enumerate(cells.texts):
            try:
                reading = read_value(variable, text, decimal)
                if reading.bound and not take_bounds:
                    raise UnreadableError(f"{quote(text)} is a bound. Enter the measured value.")
            except UnreadableError as error:
                reading, refusals[code] = UNKNOWN, str(error)
            readings.append(reading)
            if reading.bound:
                bounded.append(code)
            if reading.implies:
                implied[code] = reading.implies
        self.values[name] = np.array([reading.value for reading in readings], dtype=float)[codes]
        self.written[name], self.origins[name] = (readings, codes), {name}
        if refusals and (rows := np.flatnonzero(np.isin(codes, list(refusals)))).size:
            self.faults.append(Faults(name, rows, [refusals[code] for code in codes[rows]]))
        if bounded:
            self.bounds[name] = int(np.isin(codes, bounded).sum())
        for other in sorted({*chain(*implied.values())}) if implied else ():
            said = [implied.get(code, {}).get(other, np.nan) for code in range(len(readings))]
            self.implied.append((other, name, np.array(said)[codes]))

    def finish(self) -> Parsed:
        for name, source, said in self.implied:
            self._merge(name, source, said, said, said)
        for name in self.written:
            if self.task[name].at_most in self.values:
                self._check_ceiling(self.task[name])
        for rule in self.task.rules:
            if all(map(self.origins.__contains__, rule.sources)):
                self._derive(rule)
        unknown = np.array([np.nan]).repeat(self.n_rows)
        patients = dict.fromkeys(self.task.by_name, unknown) | self.values
        return Parsed(patients, self.faults, frozenset(self.derived), self.bounds)

    def _slack(self, name: str) -> Column | float:
        """Half of the last digit written, which is how far rounding may have moved a value."""
        if name not in self.written:
            return 0.0
        readings, codes = self.written[name]
        return np.array([reading.slack for reading in readings])[codes]

    def _refuse(self, name: str, rows: Rows, messages: Sequence[str]) -> None:
        if rows.size:
            self.faults.append(Faults(name, rows, messages))
            self.values[name][rows] = np.nan

    def _check_ceiling(self, variable: Variable) -> None:
        ceiling = self.task[str(variable.at_most)]
        own, most = self.values[variable.name], self.values[ceiling.name]
        rows = rows_of(own > most)
        messages = [
            f"{variable.label} ({variable.show(own[row])}) cannot exceed "
            f"{ceiling.label} ({ceiling.show(most[row])}). Correct one of them."
            for row in rows
        ]
        self._refuse(variable.name, rows, messages)

    def _derive(self, rule: Derivation) -> None:
        origins = set().union(*map(self.origins.__getitem__, rule.sources))
        if origins <= self.origins.get(rule.target, set()):
            return
        self.origins.setdefault(rule.target, set()).update(origins)
        sources = [self.values[source] for source in rule.sources]
        found = low = high = rule.formula(*sources)
        if self.task[rule.target].unit:
            self._drop_implausible(rule, found)
        if rule.target in self.values:
            # A value given as well need only agree with some value that its sources round from.
            slacks = map(self._slack, rule.sources)
            ends = [
                (value - slack, value + slack) for value, slack in zip(sources, slacks, strict=True)
            ]
            corners = [rule.formula(*corner) for corner in product(*ends)]
            low, high = np.min(corners, axis=0), np.max(corners, axis=0)
        self._merge(rule.target, rule.sources[0], found, low, high)

    def _drop_implausible(self, rule: Derivation, found: Column) -> None:
        target = self.task[rule.target]
        rows = rows_of(Limit(target.name, target.minimum, target.maximum).excludes(found))
        messages = [
            f"{target.label} follows from this value, and {implausible(target, found[row])}"
            for row in rows
        ]
        self._refuse(rule.sources[0], rows, messages)
        found[rows] = np.nan

    def _merge(self, name: str, source: str, found: Column, low: Column, high: Column) -> None:
        """Fill the gaps in a variable, and refuse given values outside ``low`` to ``high``."""
        if name not in self.values:
            self.values[name] = found
            self.derived.add(name)
            return
        target, given, slack = self.task[name], self.values[name], self._slack(name) + 1e-9
        rows = rows_of((given + slack < low) | (given - slack > high))
        messages = [
            f"{target.label} is given as {target.show(given[row])}, but {self.task[source].label} "
            f"makes it {target.show(found[row])}. Correct one of them or leave it blank."
            for row in rows
        ]
        if (gaps := rows_of(np.isnan(given) & ~np.isnan(found))).size:
            given[gaps] = found[gaps]
            self.derived.add(name)
        self._refuse(name, rows, messages)
