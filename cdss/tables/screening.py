"""Every column of a table judged against the outcome, and the use that was made of it."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from cdss.schema.audit import ColumnUse, Leak
from cdss.schema.derivations import Column
from cdss.schema.patients import Cells, Patients
from cdss.schema.variable import Variable
from cdss.tables.column_types import MOST_LEVELS, as_number
from cdss.tables.column_values import Values, natural_order
from cdss.tables.leaks import Suspicion, suspect
from cdss.tables.question import Question
from cdss.tables.roles import Proposal

_SUBGROUP_SIZES = range(2, 9)
_MOST_NAMED = 8


@dataclass(frozen=True)
class Screening:
    """What the columns other than the outcome and the patient id are suspected of."""

    question: Question
    proposals: Mapping[str, Proposal]
    suspicions: Mapping[str, Suspicion]

    @property
    def leaking(self) -> set[str]:
        """The variables that are left out as leaks."""
        return {
            name
            for name, column in self.question.columns.items()
            if self._leaks(column) and name not in self.question.insisted
        }

    def leaks(self, used: Collection[str]) -> tuple[Leak, ...]:
        """``used`` are the columns that feed a predictor."""
        return tuple(Leak(c, s.reason, c in used) for c, s in self.suspicions.items() if s.leak)

    def warnings(self, used: Collection[str], candidates: Collection[str]) -> Iterator[str]:
        """``candidates`` are the columns that would be used if none were a leak."""
        for column, reason, kept in self.leaks(used):
            if not kept and column in candidates:
                yield f"{column} gives away the outcome, and was left out. {reason}"
        yield from self.doubts(used)

    def doubts(self, used: Collection[str]) -> Iterator[str]:
        """The warnings about columns that are used."""
        for column, reason, kept in self.leaks(used):
            if kept:
                yield f"{column} seems to give away the outcome, but was kept. {reason}"
        doubtful = [(c, s) for c, s in self.suspicions.items() if not s.leak and c in used]
        for column, suspicion in doubtful[:_MOST_NAMED]:
            yield (
                f"{column} was kept, but check that it is known before the outcome and does not "
                f"reflect how patients were recruited. {suspicion.reason}"
            )

    def uses(self, used: Collection[str], outcome: str, patient_id: str) -> Iterator[ColumnUse]:
        variables = {column: name for name, column in self.question.columns.items()}
        for column, proposal in self.proposals.items():
            name, column_type = variables.get(column), proposal.type
            if name:
                column_type = "category" if self.question.task[name].levels else "number"
            if column == outcome:
                yield ColumnUse(column, "outcome", "category", None, "It is the outcome.")
            elif column == patient_id:
                reason = proposal.reason if proposal.role == "patient id" else "You chose it."
                yield ColumnUse(column, "patient id", column_type, None, reason)
            elif column in used:
                reason = f"It is read as {name}." + " It was put back." * self._leaks(column)
                yield ColumnUse(column, "predictor", column_type, name, reason)
            else:
                yield ColumnUse(column, "ignore", column_type, None, self._why_not(column, name))

    def subgroups(self, patients: Patients, reserved: Collection[str]) -> dict[str, Cells]:
        """A variable's column is divided by what its cells mean, however they are spelled."""
        task, variables = self.question.task, {c: n for n, c in self.question.columns.items()}
        return {
            column: _by_meaning(task[name], patients[name])
            if (name := variables.get(column))
            else _by_text(p.values)
            for column, p in self.proposals.items()
            if p.values.n_distinct in _SUBGROUP_SIZES
            and p.role == "predictor"
            and column not in reserved
            and not self._leaks(column)
        }

    def _leaks(self, column: str) -> bool:
        return column in self.suspicions and self.suspicions[column].leak

    def _why_not(self, column: str, variable: str | None) -> str:
        proposal, task = self.proposals[column], self.question.task
        if self._leaks(column):
            return f"It gives away the outcome. {self.suspicions[column].reason}"
        if proposal.role != "predictor":
            return proposal.reason
        if variable:
            return f"It holds {variable}, which is not among the predictors."
        return f"It matches no variable of {task.name}." if task.name else "You left it out."


def screen(
    question: Question,
    proposals: Mapping[str, Proposal],
    patients: Patients,
    outcome: NDArray[np.bool_],
    reserved: Collection[str],
) -> Screening:
    variables = {column: name for name, column in question.columns.items()}
    suspicions = {}
    for column, proposal in proposals.items():
        name = variables.get(column)
        if column in reserved or (not name and (proposal.identifier is not None or proposal.dates)):
            continue
        if name and not question.task[name].levels:
            values, ordered = patients[name], True
        else:
            values, ordered = _codes(proposal.values)
        found = suspect(column, values, outcome, ordered=ordered, n_columns=len(proposals))
        if found and name and question.task.name and not found.by_blanks:
            # A task declares only what is known before the decision, however strong it is.
            found = replace(found, leak=False)
        if found:
            suspicions[column] = found
    return Screening(question, proposals, suspicions)


def _codes(values: Values) -> tuple[Column, bool]:
    """A score is judged as a measurement even where it is used as categories."""
    if values.n_distinct <= MOST_LEVELS:
        numbers = [as_number(key) for key in values.keys]
        if all(number and not number.unit for number in numbers):
            return np.array([*(n.value for n in numbers if n), np.nan])[values.codes], True
    return np.where(values.codes < 0, np.nan, values.codes), False


def _by_meaning(variable: Variable, values: Column) -> Cells:
    distinct, codes = np.unique(values, return_inverse=True)
    return Cells([variable.show(value) for value in distinct], codes)


def _by_text(values: Values) -> Cells:
    texts = sorted(values.shown, key=natural_order)
    positions = np.array([*map(texts.index, values.shown), len(texts)])
    unknown = ["unknown"] * bool(np.any(values.codes < 0))
    return Cells([*texts, *unknown], positions[values.codes])
