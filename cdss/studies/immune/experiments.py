"""Cross-validation of every method on the same folds, with and without values removed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedKFold

from cdss.algorithms.catalogue import ALGORITHMS, make_estimator
from cdss.algorithms.parallel import delayed
from cdss.studies.immune.datasets import N_FOLDS, Dataset
from cdss.studies.immune.paper import METHODS
from cdss.studies.immune.yardstick import ImputedLogistic
from cdss.studies.study import StudyRun

# The scaling of the programs that the paper ran, where our default differs.
VARIANTS = {"clonalg-unscaled": ("clonalg", "none"), "immunos-row": ("immunos", "row")}
YARDSTICKS = {"logistic": None, "logistic-balanced": "balanced"}
LABELS = {key: ALGORITHMS[key].label for key in METHODS} | {
    "clonalg-unscaled": "CLONALG, numbers unscaled",
    "immunos-row": "Immunos-1, rows at unit length",
    "logistic": "Imputation + logistic",
    "logistic-balanced": "Imputation + logistic, classes balanced",
}

Hits = Mapping[str, np.ndarray]
"""By method: for each row of a table, the share of repeats in which its class was predicted."""


@dataclass(frozen=True, kw_only=True)
class Plan:
    """How often the folds are drawn, and the shares of values to remove."""

    repeats: int
    removal_repeats: int
    removed_shares: tuple[float, ...]


FULL = Plan(repeats=5, removal_repeats=2, removed_shares=(0, 0.1, 0.2, 0.3, 0.4))
QUICK = Plan(repeats=1, removal_repeats=1, removed_shares=(0, 0.2, 0.4))


def compare_methods(datasets: Sequence[Dataset], plan: Plan, settings: StudyRun) -> list[Hits]:
    """The nine methods and the two variants on each table as it is."""
    trials = [(dataset, 0.0) for dataset in datasets]
    return _run("Nine methods", trials, (*METHODS, *VARIANTS), plan.repeats, settings)


def remove_values(
    datasets: Sequence[Dataset], plan: Plan, settings: StudyRun
) -> dict[float, list[Hits]]:
    """The nine methods and the yardsticks on each table, by the share of its values removed."""
    trials = [(dataset, share) for share in plan.removed_shares for dataset in datasets]
    hits = iter(
        _run("Values removed", trials, (*METHODS, *YARDSTICKS), plan.removal_repeats, settings)
    )
    return {share: [next(hits) for _ in datasets] for share in plan.removed_shares}


def _run(
    stage: str,
    trials: Sequence[tuple[Dataset, float]],
    methods: Sequence[str],
    repeats: int,
    settings: StudyRun,
) -> list[Hits]:
    seeds = np.random.SeedSequence(settings.random_state).generate_state(repeats).tolist()
    jobs = [
        delayed(cross_validate)(dataset, methods, share, seed)
        for (dataset, share), seed in product(trials, seeds)
    ]
    results = iter(settings.gather(stage, jobs))
    means = (np.mean([next(results) for _ in seeds], axis=0) for _ in trials)
    return [dict(zip(methods, mean, strict=True)) for mean in means]


def cross_validate(
    dataset: Dataset, methods: Sequence[str], removed_share: float, seed: int
) -> np.ndarray:
    """Methods × rows: whether the row's class was predicted while its patient was held out.

    Values are removed from training and test rows alike. With one seed, a larger share removes
    the same values and more.
    """
    removed = np.random.default_rng(seed).random(dataset.values.shape) < removed_share
    values, labels = np.where(removed, np.nan, dataset.values), dataset.labels
    hits = np.empty((len(methods), len(labels)), dtype=bool)
    for held_out in _folds(dataset, seed):
        training = (values[~held_out], labels[~held_out])
        for position, method in enumerate(methods):
            model = _make(method, dataset, seed).fit(*training)
            hits[position, held_out] = model.predict(values[held_out]) == labels[held_out]
    return hits


def _folds(dataset: Dataset, seed: int) -> list[np.ndarray]:
    """Which rows each fold holds out. A patient is stratified by the class of their first row."""
    classes = dataset.labels[np.unique(dataset.groups, return_index=True)[1]]
    splits = StratifiedKFold(N_FOLDS, shuffle=True, random_state=seed).split(classes, classes)
    return [np.isin(dataset.groups, patients) for _, patients in splits]


def _make(method: str, dataset: Dataset, seed: int) -> Any:
    if method in YARDSTICKS:
        return ImputedLogistic(dataset.categorical, YARDSTICKS[method])
    options = {"categorical_features": dataset.categorical, "random_state": seed}
    if method in VARIANTS:
        key, scaling = VARIANTS[method]
        return make_estimator(key, scaling=scaling, **options)
    return make_estimator(method, **options)
