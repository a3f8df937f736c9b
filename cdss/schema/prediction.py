"""The whole answer for one patient."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from cdss.schema.evidence import Cut, Evidence, Performance
from cdss.schema.findings import Finding
from cdss.schema.plain import plain
from cdss.schema.problems import InputError, Problem
from cdss.schema.task import Task
from cdss.version import __version__

EXTRAPOLATED = "Extrapolated:"
"""How the note on a value beyond the training patients begins."""


@dataclass(frozen=True)
class WhatIf:
    """The risk with one variable set to ``value`` and the others held."""

    variable: str
    value: float
    risk: float


@dataclass(frozen=True, kw_only=True)
class Prediction:
    """``risk`` is the chance of ``task.event``, from the model whose id is ``model``.

    ``values`` holds the parsed inputs that are known, and ``derived`` names those computed from
    others. Of the model's inputs, ``unknown`` were left blank; ``not_used`` were given but played
    no part. ``cut`` is what the threshold did in validation, where that was counted.
    """

    task: Task
    risk: float
    threshold: float
    model: str
    model_label: str
    values: Mapping[str, float]
    derived: tuple[str, ...]
    unknown: tuple[str, ...]
    not_used: tuple[str, ...]
    evidence: Evidence
    cut: Cut | None
    notes: tuple[str, ...]
    findings: tuple[Finding, ...]
    interval: tuple[float, float] | None
    try_changes: Callable[[], tuple[WhatIf, ...]] = field(repr=False, compare=False)

    @cached_property
    def what_ifs(self) -> tuple[WhatIf, ...]:
        """Computed when first read, as they cost more than the risk itself."""
        return self.try_changes()

    @property
    def too_close_to_call(self) -> bool:
        """Whether the 95% interval of this patient's risk spans the threshold."""
        return self.interval is not None and self.interval[0] < self.threshold <= self.interval[1]

    @property
    def is_extrapolated(self) -> bool:
        return any(note.startswith(EXTRAPOLATED) for note in self.notes)

    @property
    def prediction(self) -> str:
        return verdicts(self.task)[self.risk >= self.threshold]

    @property
    def inputs(self) -> dict[str, float | str | None]:
        """The inputs as understood: numbers, or the names of levels."""
        return {name: self.task[name].plain(value) for name, value in self.values.items()}

    @property
    def performance(self) -> Performance:
        return self.evidence.performance

    def to_json(self) -> dict[str, Any]:
        return plain(self.contents(what_ifs=True))

    def contents(self, *, what_ifs: bool) -> dict[str, Any]:
        """The keys of ``to_json``, with dataclasses still among their values."""
        contents = {
            "task": self.task.name,
            "event": self.task.event,
            "risk": self.risk,
            "prediction": self.prediction,
            "threshold": self.threshold,
            "interval": self.interval and {"low": self.interval[0], "high": self.interval[1]},
            "too_close_to_call": self.too_close_to_call,
            "model": self.model,
            "model_label": self.model_label,
            "inputs": self.inputs,
            "derived": self.derived,
            "unknown": self.unknown,
            "not_used": self.not_used,
            "performance": {**self.evidence.summary, "at_threshold": self.cut},
            "notes": self.notes,
            "findings": self.findings,
            "version": __version__,
        }
        if what_ifs:
            contents["what_ifs"] = [
                {**vars(change), "value": self.task[change.variable].plain(change.value)}
                for change in self.what_ifs
            ]
        return contents


def verdicts(task: Task) -> tuple[str, str]:
    """The prediction for a risk below the threshold, and for one at or above it."""
    if task.learns_rule:
        return ("rule not met", "rule met")
    return ("below threshold", "above threshold")


class NoRiskError(InputError):
    """The values are sound, but the model gives no number for them. ``findings`` still hold."""

    def __init__(
        self, problems: Iterable[Problem], task: Task, findings: Iterable[Finding]
    ) -> None:
        super().__init__(problems)
        self.task, self.findings = task, tuple(findings)
        self.args = (self.problems, task, self.findings)

    def to_json(self) -> dict[str, Any]:
        return {**super().to_json(), "findings": self.findings}


@dataclass(frozen=True)
class Comparison:
    """Several models' answers for one patient, and by label why the others gave none."""

    answers: tuple[Prediction, ...]
    silent: Mapping[str, str]
    notes: tuple[str, ...] = ()
