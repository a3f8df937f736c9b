"""Ranking models on shared patients, against the baselines that they must beat."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cdss.schema.estimate import Estimate
from cdss.schema.evidence import Performance
from cdss.stats.comparison import auc_gains, corrected_winner
from cdss.stats.performance import measure
from cdss.stats.resampling import Flags, Floats, Groups, side_by_side


@dataclass(frozen=True, kw_only=True, eq=False)
class Entry:
    """A model's risks for unseen patients: one line per repeat, NaN where it gives no number."""

    id: str
    algorithm: str
    label: str
    risk: Floats
    performance: Performance

    @property
    def covered(self) -> Flags:
        return ~np.isnan(self.risk[0])

    @property
    def auc(self) -> Estimate:
        return self.performance.auc

    @property
    def log_loss(self) -> Estimate:
        return self.performance.log_loss

    @property
    def accuracy(self) -> Estimate:
        return self.performance.accuracy

    def on(self, rows: Flags, had_event: Flags, groups: Groups) -> Self:
        """The entry measured on no other rows than these."""
        if not (self.covered & ~rows).any():
            return self
        kept = self.covered & rows
        performance = measure_rows(kept, had_event, self.risk, groups)
        return replace(self, risk=np.where(kept, self.risk, np.nan), performance=performance)


@dataclass(frozen=True)
class Leaderboard:
    """``candidates`` are best first by AUC, all on the same rows.

    ``corrected`` is the AUC to expect of the winner, where there was a choice. ``leads`` has, by
    baseline, the AUC by which the best of the others exceeds it on the rows that it covers.
    """

    candidates: Sequence[Entry]
    baselines: Sequence[Entry]
    corrected: Estimate | None
    leads: Mapping[str, Estimate]

    @property
    def entries(self) -> list[Entry]:
        """Every model once. A candidate can be a baseline too."""
        return list({entry.id: entry for entry in (*self.candidates, *self.baselines)}.values())


def measure_rows(rows: Flags, had_event: Flags, risk: Floats, groups: Groups) -> Performance:
    return measure(had_event[rows], risk[..., rows], _renumbered(groups[rows]))


def build_leaderboard(
    candidates: Sequence[Entry], baselines: Sequence[Entry], had_event: Flags, groups: Groups
) -> Leaderboard:
    shared = np.logical_and.reduce([entry.covered for entry in candidates])
    ranked = [entry.on(shared, had_event, groups) for entry in candidates]
    ranked.sort(key=lambda entry: (-entry.auc.value, entry.log_loss.value))
    baselines = [entry.on(shared, had_event, groups) for entry in baselines]

    def best_against(rival: Entry | None) -> Estimate | None:
        entries = [entry for entry in ranked if rival is None or entry.id != rival.id]
        if len(entries) < (1 if rival else 2):
            return None
        rows = rival.covered if rival else shared
        risks = [entry.risk[:, rows] for entry in entries]
        outcome, patients = had_event[rows], _renumbered(groups[rows])
        if rival and len(entries) == 1:
            return auc_gains(outcome, risks[0], [rival.risk[:, rows]], patients)[0]
        return corrected_winner(
            outcome, risks, patients, rival=rival.risk[:, rows] if rival else None
        )

    corrected, *gains = side_by_side(best_against, [None, *baselines])
    leads = {entry.label: gain for entry, gain in zip(baselines, gains, strict=True) if gain}
    return Leaderboard(ranked, baselines, corrected, leads)


def _renumbered(groups: Groups) -> Groups:
    return np.unique(groups, return_inverse=True)[1]
