"""One ``ds-fusion`` fit against the same pipeline in plain scikit-learn and imbalanced-learn.

The peer is given every saving that needs no code of ours: it resamples once per fold, caches
subsets, shares reductions between the classifiers and refits only the chosen members. What no
library offers (the genetic search, rough sets, binning, Dempster's rule) it borrows from us.
Both run in full on one thread.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import numpy as np
from imblearn.over_sampling import SMOTE
from imblearn.under_sampling import RandomUnderSampler
from sklearn.datasets import make_classification
from sklearn.decomposition import PCA
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from benchmarks.timing import compile_seconds, print_table, seconds
from cdss.algorithms.fusion import MEMBERS, FusionClassifier
from cdss.algorithms.fusion.dempster import fuse, measure_reliabilities
from cdss.algorithms.fusion.members import Selection
from cdss.algorithms.fusion.rough_set import rough_set_features
from cdss.algorithms.fusion.searches import PAPER_SEARCH, FeatureSearch
from cdss.algorithms.fusion.voting import Calibration
from cdss.algorithms.genetic import CachedFitness
from cdss.algorithms.genetic_operators import resize

N_ROWS, N_FEATURES, N_HELD_OUT = 1000, 12, 2000
TARGET = 10


def plain_sample(X: Any, y: Any, sampler: str) -> Any:
    if sampler == "S":
        return SMOTE(random_state=0).fit_resample(X, y)
    if sampler == "US":
        X, y = SMOTE(sampling_strategy={1: 2 * y.sum()}, random_state=0).fit_resample(X, y)
    return RandomUnderSampler(random_state=0).fit_resample(X, y)


def evolve(score: Callable[[Any], float], n_bits: int, fewest: int) -> Any:
    fitness = CachedFitness(lambda population: [score(np.flatnonzero(bits)) for bits in population])
    repair = partial(resize, fewest=fewest, most=n_bits)
    return np.flatnonzero(PAPER_SEARCH.run(fitness, n_bits, random_state=0, repair=repair).genome)


def plain_genetic_features(X: Any, y: Any, sampler: str) -> Any:
    splits = StratifiedKFold(3, shuffle=True, random_state=0).split(X, y)
    folds = [(*plain_sample(X[train], y[train], sampler), test) for train, test in splits]

    def merit(subset: Any) -> float:
        predicted = np.empty_like(y)
        for rows, labels, test in folds:
            knn = KNeighborsClassifier().fit(rows[:, subset], labels)
            predicted[test] = knn.predict(X[test][:, subset])
        error = 1 - balanced_accuracy_score(y, predicted)
        return -FeatureSearch().cost(error, len(subset), X.shape[1])

    return evolve(merit, X.shape[1], fewest=1)


def plain_scores(members: Sequence[str], X: Any, y: Any, new: Any) -> Any:
    scaler = StandardScaler().fit(X)
    X, new = scaler.transform(X), scaler.transform(new)
    sample = cache(partial(plain_sample, X, y))

    @cache
    def reduced(reducer: str, sampler: str) -> Any:
        rows, labels = sample(sampler)
        if reducer == "P":
            step = PCA(0.95).fit(rows)
        elif reducer == "R":
            step = Selection(rough_set_features(rows, labels))
        else:
            step = Selection(plain_genetic_features(X, y, sampler))
        return step.transform(rows), labels, step.transform(new)

    def score(classifier: str, reducer: str, sampler: str) -> Any:
        rows, labels, queries = reduced(reducer, sampler)
        if classifier == "SVM":
            return np.outer(SVC().fit(rows, labels).decision_function(queries), [-1, 1])
        return (5 * KNeighborsClassifier().fit(rows, labels).predict_proba(queries) + 1) / 7

    return np.stack([score(*member.split("-")) for member in members], axis=1)


def plain_fusion(X: Any, y: Any, new: Any) -> Any:
    folds = list(StratifiedKFold(5, shuffle=True, random_state=0).split(X, y))
    scores, votes = np.empty((2, len(y), len(MEMBERS), 2))
    for train, test in folds:
        scores[test] = plain_scores(MEMBERS, X[train], y[train], X[test])
    for train, test in folds:
        votes[test] = Calibration(MEMBERS, scores[train], y[train])(scores[test])
    trust = measure_reliabilities(votes, y)

    def auc(subset: Any) -> float:
        return roc_auc_score(y, fuse((), votes[:, subset], trust[subset]).probability[:, 1])

    chosen = evolve(auc, len(MEMBERS), fewest=2)
    names = [MEMBERS[position] for position in chosen]
    new_votes = Calibration(names, scores[:, chosen], y)(plain_scores(names, X, y, new))
    return fuse(names, new_votes, trust[chosen]).probability


def our_fusion(X: Any, y: Any, new: Any) -> Any:
    return FusionClassifier(random_state=0).fit(X, y).predict_proba(new)


def main() -> None:
    # As imbalanced as the paper's cohort.
    X, y = make_classification(
        N_ROWS + N_HELD_OUT, N_FEATURES, n_informative=6, weights=[0.886], random_state=0
    )

    def measure(fusion: Callable[..., Any], repeats: int) -> tuple[float, float]:
        runs = []
        took = seconds(
            lambda: runs.append(fusion(X[:N_ROWS], y[:N_ROWS], X[N_ROWS:])), repeats=repeats
        )
        return took, roc_auc_score(y[N_ROWS:], runs[0][:, 1])

    with threadpool_limits(1):
        ours, our_auc = measure(our_fusion, repeats=2)
        peer, peer_auc = measure(plain_fusion, repeats=1)
    job = f"Fit {N_ROWS:,} × {N_FEATURES}, predict {N_HELD_OUT:,}"
    print_table(
        ["Job", "Ours", "Plain scikit-learn", "Ratio", "Target"],
        [
            [job, f"{ours:.2f} s", f"{peer:.1f} s", f"{peer / ours:.1f}×", f"{TARGET}×"],
            ["Held-out AUC", f"{our_auc:.3f}", f"{peer_auc:.3f}", "", ""],
        ],
    )
    compiling = compile_seconds(
        "from cdss.algorithms.fusion import FusionClassifier",
        "FusionClassifier(members='KNN-R-U').fit([[0], [1], [2], [3]], [0, 0, 1, 1])",
    )
    print(f"Compiling on the first call: {compiling:.1f} s")


if __name__ == "__main__":
    main()
