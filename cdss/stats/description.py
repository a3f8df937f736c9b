"""Who the patients were, and how a model did in parts of them."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cdss.schema.evidence import Performance
from cdss.stats.leaderboard import Entry, measure_rows
from cdss.stats.resampling import Flags, Floats, Groups, side_by_side

_FEWEST_OF_EACH = 5


@dataclass(frozen=True)
class Subgroup:
    """``performance`` is None where either outcome is too rare to measure it."""

    name: str
    n: int
    events: int
    performance: Performance | None


def subgroup_performance(
    entry: Entry, had_event: Flags, groups: Groups, members: Mapping[str, Flags]
) -> list[Subgroup]:
    def measured(name: str) -> Subgroup:
        rows = members[name] & entry.covered
        n, events = int(rows.sum()), int(had_event[rows].sum())
        enough = min(events, n - events) >= _FEWEST_OF_EACH
        performance = measure_rows(rows, had_event, entry.risk, groups) if enough else None
        return Subgroup(name, n, events, performance)

    return side_by_side(measured, members)


def quartiles(values: Floats) -> Floats | None:
    """The three quartiles of the known values."""
    known = values[~np.isnan(values)]
    return np.percentile(known, [25, 50, 75]) if known.size else None


def rows_per_level(values: Floats, n_levels: int) -> Groups:
    return np.bincount(values[~np.isnan(values)].astype(int), minlength=n_levels)
