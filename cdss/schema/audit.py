"""What is found out about a table before anything is trained on it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from cdss.schema.problems import Problem

Role = Literal["predictor", "patient id", "ignore"]
ColumnType = Literal["number", "category"]


@dataclass(frozen=True)
class ColumnProfile:
    """A column's proposed role, why, and how its values are read."""

    name: str
    role: Role
    type: ColumnType
    reason: str
    n_known: int
    n_distinct: int
    summary: str


@dataclass(frozen=True)
class SampleSize:
    """``needed`` is the largest of ``criteria``: the patients needed for a shrinkage of 0.9, for
    an optimism of 0.05, and for the overall risk to within 0.05. ``r2`` is the Cox-Snell R² used.
    """

    parameters: int
    needed: int
    r2: float
    criteria: tuple[int, int, int]


@dataclass(frozen=True)
class ColumnUse:
    """``role`` is outcome, predictor, patient id or ignore. A source of a predictor is one too."""

    name: str
    role: str
    type: str
    variable: str | None
    reason: str


class Leak(NamedTuple):
    column: str
    reason: str
    kept: bool


@dataclass(frozen=True, kw_only=True)
class Audit:
    """``flow`` runs from the rows read, through those left out at each step, to the rows used.

    ``gaps`` and ``bounds`` count rows by variable. ``problems`` holds the first of ``n_problems``
    cells that were taken as unknown. ``duplicates`` counts copies of earlier rows, and
    ``repeated_patients`` the patients with several rows. ``doubts`` are those ``warnings`` that
    concern a column in use. ``notes`` say how the file was read.
    """

    flow: tuple[tuple[str, int], ...]
    n: int
    events: int
    patients: int
    columns: tuple[ColumnUse, ...]
    gaps: Mapping[str, int]
    bounds: Mapping[str, int]
    problems: tuple[Problem, ...]
    n_problems: int
    duplicates: int
    repeated_patients: int
    leaks: tuple[Leak, ...]
    sample_size: SampleSize
    warnings: tuple[str, ...]
    doubts: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
