"""The one interface of published equations and trained algorithms."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from cdss.schema.evidence import Evidence
from cdss.schema.findings import Finding
from cdss.schema.patients import Faults, Patients, rows_of
from cdss.schema.task import Limit, Task
from cdss.stats.resampling import Flags, Floats

STILL_NEEDED = "Still needed:"


class Model(ABC):
    """Answers one task: a table of patients in, risks out.

    It reads ``inputs``, of which it cannot do without ``required`` nor without more than
    ``most_unknown``, and gives no number outside ``limits``.
    """

    id: str
    key: str
    label: str
    task: Task
    inputs: tuple[str, ...]
    required: tuple[str, ...]
    most_unknown: int
    limits: tuple[Limit, ...]

    @property
    @abstractmethod
    def evidence(self) -> Evidence:
        """Who the model was built on, and how it fared on others."""

    @abstractmethod
    def risk(self, patients: Patients) -> Floats:
        """The chance of the task's event, for patients who have no ``refusals``."""

    def risk_where(self, rows: Flags, patients: Patients) -> Floats:
        """The risk of these rows, and NaN for the others."""
        risk = np.full(len(rows), np.nan)
        if rows.any():
            risk[rows] = self.risk({name: values[rows] for name, values in patients.items()})
        return risk

    def evidence_for(self, patient: Patients) -> Evidence:
        """The evidence that applies to one patient, given what is unknown."""
        return self.evidence

    def interval(self, patient: Patients) -> tuple[float, float] | None:
        """The 95% interval of one patient's risk, from a model that has a trustworthy one."""
        return None

    def inputs_used(self, patient: Patients) -> tuple[str, ...]:
        """The inputs that can change one patient's risk."""
        return self.inputs

    def findings(self, patient: Patients) -> Sequence[Finding]:
        return ()

    def notes(self, patient: Patients) -> Sequence[str]:
        """What a reader of one patient's result must know about it."""
        return ()

    def warnings(self, patients: Patients) -> Mapping[str, Flags]:
        """Reasons to trust a number less, and the patients to whom each applies."""
        return {}

    def alternatives(self, name: str, value: float) -> Sequence[float]:
        """The values that a what-if tries for one input. An unknown number has none."""
        variable = self.task[name]
        if variable.levels:
            return [code for code in range(len(variable.levels)) if code != value]
        if math.isnan(value):
            return []
        step = variable.step or self._usual_step(name, value)
        low = -np.inf if variable.minimum is None else variable.minimum
        high = np.inf if variable.maximum is None else variable.maximum
        moved = [min(max(round(value + sign * step, 12), low), high) for sign in (-1, 1)]
        return [new for new in moved if new != value and (new > 0 or not variable.positive)]

    def _usual_step(self, name: str, value: float) -> float:
        return one_digit(value / 4)

    def refusals(self, patients: Patients) -> list[Faults]:
        """The patients who get no number, and why."""
        # Someone outside the whole question needs no request for further values.
        beyond = list(self._outside(self.task.limits, patients, "this question"))
        settled = refused_rows(beyond, len(patients[self.inputs[0]]))
        return [
            *beyond,
            *self._outside(self.limits, patients, self.label),
            *self._missing(patients, settled),
        ]

    def _outside(self, limits: Sequence[Limit], patients: Patients, owner: str) -> Iterator[Faults]:
        for limit in limits:
            variable, values = self.task[limit.variable], patients[limit.variable]
            rows = rows_of(limit.excludes(values))
            if rows.size:
                covered = variable.show_range(limit.low, limit.high)
                messages = [
                    f"{variable.label} {variable.show(value)} is outside the range of {owner} "
                    f"({covered}). No number is given, which does not mean a low risk."
                    for value in values[rows]
                ]
                yield Faults(limit.variable, rows, messages, "range")

    def _missing(self, patients: Patients, settled: Flags) -> Iterator[Faults]:
        gaps = np.isnan(self._values(patients))
        if not gaps.any():
            return
        gaps[settled] = False
        for name in self.required:
            lacking = gaps[:, self.inputs.index(name)]
            if not np.count_nonzero(lacking):
                continue
            settled = settled | lacking
            field = self.task.field_of(name)
            too_coarse = lacking & ~np.isnan(patients[field])
            for rows, message in (
                (rows_of(too_coarse), self.task.too_coarse(name)),
                (rows_of(lacking & ~too_coarse), f"{STILL_NEEDED} {self.task.ways_to_give(name)}."),
            ):
                if rows.size:
                    yield Faults(field, rows, [message] * rows.size, "missing")
        if (rows := rows_of((gaps.sum(axis=1) > self.most_unknown) & ~settled)).size:
            yield Faults(None, rows, [self._ask_for_more(gaps[row]) for row in rows], "missing")

    def _ask_for_more(self, gaps: Flags) -> str:
        labels = [self.task[self.inputs[position]].label for position in rows_of(gaps)]
        listed = "; ".join(labels[:10]) + ("; …" if len(labels) > 10 else "")
        return (
            f"{len(labels)} of {len(gaps)} values are unknown, which is more than a third. "
            f"Enter at least {len(labels) - self.most_unknown} more of: {listed}."
        )

    def _values(self, patients: Patients) -> Floats:
        """Patients × inputs."""
        return (
            np.concatenate([patients[name] for name in self.inputs]).reshape(len(self.inputs), -1).T
        )


def refused_rows(faults: Sequence[Faults], n_rows: int) -> Flags:
    """Which rows have any of these faults."""
    refused = np.zeros(n_rows, dtype=bool)
    for fault in faults:
        refused[fault.rows] = True
    return refused


def one_digit(value: float) -> float:
    """The size of a value, to one significant digit."""
    return float(f"{abs(value):.1g}")
