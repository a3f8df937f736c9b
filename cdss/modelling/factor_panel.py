"""The classifier panel under each way of balancing, all of it learned inside the folds."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from joblib import Parallel

from cdss.algorithms.panel import presets
from cdss.algorithms.parallel import delayed
from cdss.algorithms.ranking.selector import TopFactors
from cdss.algorithms.ranking.subsets import sample_classes
from cdss.algorithms.rebalancing import rebalance, with_costs
from cdss.modelling.encoder import Encoder
from cdss.modelling.folds import OUTER_FOLDS, assign_folds
from cdss.schema.cohort import Cohort
from cdss.schema.estimate import Estimate
from cdss.stats.resampling import (
    Counts,
    Flags,
    Floats,
    percentile_estimate,
    resampled_weights,
    unit_weights,
)

BALANCINGS = {
    "kmeans": "k-means centres",
    "smote": "SMOTE",
    "adasyn": "ADASYN",
    "every-nth": "Down-sampling",
    "costs": "Cost weights",
}
MEASURES = ("accuracy", "precision", "recall", "f1", "balanced_accuracy")
PANEL_FACTORS = 10
PANEL_SIZES = (750, 1500)


@dataclass(frozen=True)
class PanelScore:
    """``measures`` is empty where the preset could not be fitted in some fold."""

    preset: str
    balancing: str
    measures: Mapping[str, Estimate]


@dataclass(frozen=True)
class Panel:
    """Scores of ``n`` sampled people, weighted so that cases make up ``prevalence``."""

    scores: Sequence[PanelScore]
    n: int
    events: int
    prevalence: float


def run_panel(
    cohort: Cohort,
    n_levels: Sequence[int],
    *,
    prevalence: float,
    sizes: tuple[int, int] = PANEL_SIZES,
    random_state: int = 0,
    n_jobs: int | None = None,
    on_step: Callable[[int, int], object] | None = None,
) -> Panel:
    """Cross-validate on at most ``sizes`` rows of the rarer and the commoner class.

    Each fold selects its own top factors, fills and scales them, and balances its training rows.
    """
    sample = cohort.take(sample_classes(cohort.outcome, sizes, np.random.default_rng(random_state)))
    fold = assign_folds(
        sample.outcome, sample.groups, n_folds=OUTER_FOLDS, random_state=random_state
    )
    encoded = [_encoded(sample, n_levels, fold != k, random_state) for k in range(OUTER_FOLDS)]
    cells = list(product(BALANCINGS, range(OUTER_FOLDS)))
    jobs = (
        delayed(_predict)(encoded[k], sample.outcome, fold != k, balancing, random_state)
        for balancing, k in cells
    )
    calls: dict[tuple[str, str], Floats] = {}
    results = Parallel(n_jobs, return_as="generator", max_nbytes=None)(jobs)
    for done, ((balancing, k), found) in enumerate(zip(cells, results, strict=True), 1):
        for preset, flagged in found.items():
            calls.setdefault((preset, balancing), np.empty(len(fold)))[fold == k] = flagged
        if on_step:
            on_step(done, len(cells))
    measured = measure_calls(np.array(list(calls.values())), sample.outcome, prevalence)
    scores = [PanelScore(*key, measures) for key, measures in zip(calls, measured, strict=True)]
    return Panel(scores, len(fold), int(sample.outcome.sum()), prevalence)


def measure_calls(
    flagged: Floats, had_event: Flags, prevalence: float
) -> list[dict[str, Estimate]]:
    """The ``MEASURES`` of each row of yes-or-no calls, where cases make up ``prevalence``."""

    def measures(weights: Counts) -> Floats:
        with np.errstate(invalid="ignore"):
            recall, alarms = (
                weights[:, rows] @ flagged[:, rows].T / weights[:, rows].sum(axis=1, keepdims=True)
                for rows in (had_event, ~had_event)
            )
            true, false = prevalence * recall, (1 - prevalence) * alarms
            accuracy, f1 = true + 1 - prevalence - false, 2 * true / (true + false + prevalence)
            return np.stack(
                [accuracy, true / (true + false), recall, f1, (recall + 1 - alarms) / 2]
            )

    values = measures(unit_weights(len(had_event)))[:, 0]
    draws = np.hstack([measures(w) for w in resampled_weights(np.arange(len(had_event)))])
    return [
        {name: percentile_estimate(values[m, k], draws[m, :, k]) for m, name in enumerate(MEASURES)}
        if np.isfinite(calls).all()
        else {}
        for k, calls in enumerate(flagged)
    ]


def _encoded(sample: Cohort, n_levels: Sequence[int], training: Flags, seed: int) -> Floats:
    selector = TopFactors(PANEL_FACTORS, np.flatnonzero(n_levels).tolist(), seed)
    kept = selector.fit(sample.values[training], sample.outcome[training]).support_
    values = sample.values[:, kept]
    return Encoder(np.array(n_levels)[kept].tolist()).fit(values[training]).transform(values)


def _predict(
    columns: Floats, had_event: Flags, training: Flags, balancing: str, seed: int
) -> dict[str, Any]:
    X, y = columns[training], had_event[training].astype(int)
    if balancing != "costs":
        X, y = rebalance(X, y, balancing, random_state=seed)
    found = {}
    for name, estimator in presets(*X.shape, random_state=seed).items():
        rows, labels, options = (
            with_costs(estimator, X, y, random_state=seed) if balancing == "costs" else (X, y, {})
        )
        with warnings.catch_warnings():
            # Indicator columns are collinear, and an optimiser at its limit is scored like any.
            warnings.simplefilter("ignore")
            try:
                found[name] = estimator.fit(rows, labels, **options).predict(columns[~training])
            except ValueError:
                # Boosting refuses a first tree no better than chance. The report shows the gap.
                found[name] = np.nan
    return found
