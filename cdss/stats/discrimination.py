"""How well risks put events above non-events."""

import numpy as np

from cdss.stats.resampling import Counts, Flags, Floats, unit_weights


class WeightedAUC:
    """The AUC of fixed risks under many weightings of the rows. The risks are sorted once.

    ``risk`` has one row per repeat of a cross-validation, and the AUC is their mean.
    """

    def __init__(self, had_event: Flags, risk: Floats) -> None:
        self._events = np.flatnonzero(had_event)
        others = np.flatnonzero(~had_event)
        self._repeats = []
        for repeat in np.atleast_2d(risk):
            ordered = others[np.argsort(repeat[others])]
            below = np.searchsorted(repeat[ordered], repeat[self._events], side="left")
            not_above = np.searchsorted(repeat[ordered], repeat[self._events], side="right")
            self._repeats.append((ordered, below, not_above))

    def __call__(self, weights: Counts) -> Floats:
        """One AUC for each row of ``weights``; NaN where a class has no weight."""
        of_events = weights.take(self._events, axis=1)
        total = np.zeros(len(weights))
        for ordered, below, not_above in self._repeats:
            running = np.zeros((len(weights), len(ordered) + 1), dtype=weights.dtype)
            weights.take(ordered, axis=1).cumsum(axis=1, dtype=weights.dtype, out=running[:, 1:])
            twice_beaten = running.take(below, axis=1) + running.take(not_above, axis=1)
            wins = np.einsum("ij,ij->i", of_events, twice_beaten, dtype=float) / 2
            with np.errstate(invalid="ignore"):
                total += wins / (of_events.sum(axis=1) * running[:, -1])
        return total / len(self._repeats)


def auc(had_event: Flags, risk: Floats) -> float:
    """The chance that a random event has a higher risk than a random non-event; ties count half."""
    return float(WeightedAUC(had_event, risk)(unit_weights(len(had_event)))[0])


def sweep(had_event: Flags, risk: Floats, *, points: int = 300) -> tuple[Floats, Floats, Floats]:
    """False positive rate, sensitivity and precision as the threshold falls through the risks."""
    cuts = np.unique(np.quantile(risk, np.linspace(0, 1, points), method="nearest"))[::-1]
    true, false = flagged_counts(had_event, risk, cuts)
    return false / false[-1], true / true[-1], true / (true + false)


def flagged_counts(had_event: Flags, risk: Floats, thresholds: Floats) -> tuple[Floats, Floats]:
    """The events, then the non-events, at or above each threshold: a mean over the repeats."""
    risk = np.atleast_2d(risk)

    def count(rows: Flags) -> Floats:
        ordered = np.sort(risk[:, rows], axis=None)
        return (len(ordered) - np.searchsorted(ordered, thresholds)) / len(risk)

    return count(had_event), count(~had_event)
