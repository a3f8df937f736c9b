"""The paper's experiments on our surrogate men. Each model is also scored on men it never saw."""

import warnings
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from cdss.algorithms.catalogue import make_estimator
from cdss.algorithms.hybrids.neighbour_votes import NeighbourAccuracy
from cdss.algorithms.parallel import delayed
from cdss.studies.psa_hybrids import paper
from cdss.studies.study import StudyRun
from cdss.tasks.triage_cohort import TRIAGE_COLUMNS, Flags, Values, draw_men

HYBRIDS = ("ga-knn", "ga-kmeans", "ga-clust")
TEST_SHARES = tuple(tenths / 10 for tenths in range(1, 10))

Men = tuple[Values, Flags]
Record = dict[str, Any]


@dataclass(frozen=True)
class Size:
    """How often each experiment is repeated. ``generations`` overrides the paper's numbers."""

    splits: int
    knn_splits: int
    searches: int
    unseen: int = 3000
    generations: int | None = None


FULL = Size(splits=20, knn_splits=100_000, searches=5)
QUICK = Size(splits=2, knn_splits=2000, searches=2, generations=300)


@dataclass(frozen=True)
class Sets:
    """Three independent draws, with free PSA as the paper's ratio."""

    first: Men
    second: Men
    unseen: Men


@dataclass(frozen=True)
class Results:
    """Tables with a row for each fit, except ``training_size``, which has one for each size."""

    size: Size
    sets: Sets
    sweep: pd.DataFrame
    training_size: pd.DataFrame
    table_6: pd.DataFrame
    table_7: pd.DataFrame
    comparison: pd.DataFrame


def run_experiments(settings: StudyRun, size: Size) -> Results:
    """Run everything, each fit with a seed of its own."""
    rng = np.random.default_rng(settings.random_state)
    sets = Sets(
        _draw(paper.SET_1, rng, paper.SET_1_POSITIVES),
        _draw(paper.SET_2, rng),
        _draw(size.unseen, rng),
    )

    def gather(stage: str, job: Any, cases: Any, repeats: int) -> pd.DataFrame:
        jobs = [
            delayed(job)(sets, size, case, int(rng.integers(2**31)))
            for case, _ in product(cases, range(repeats))
        ]
        return pd.DataFrame([row for rows in settings.gather(stage, jobs) for row in rows])

    return Results(
        size,
        sets,
        gather("Split sweep", _split, TEST_SHARES, size.splits),
        gather("KNN training size", _knn_splits, TEST_SHARES[::-1], 1),
        gather("Table 6", _printed_run, enumerate(paper.TABLE_6), size.searches),
        gather("Table 7", _printed_run, enumerate(paper.TABLE_7), size.searches),
        gather("Hybrids and baselines", _compare, HYBRIDS, size.searches),
    )


def _draw(n: int, rng: np.random.Generator, positives: int | None = None) -> Men:
    values, rule_met = draw_men(n, random_state=rng, positives=positives)
    values[:, TRIAGE_COLUMNS.index("free_psa_percent")] /= 100
    return values, rule_met


def _classifiers(seed: int) -> dict[str, Any]:
    return {
        "Tree": DecisionTreeClassifier(random_state=seed),
        "Forest": RandomForestClassifier(random_state=seed),
        "KNN": KNeighborsClassifier(3, metric="manhattan", algorithm="kd_tree"),
        "Logistic": LogisticRegression(solver="liblinear", C=2, random_state=seed),
        "SVM": LinearSVC(dual=False, C=2),
        "Naive Bayes": GaussianNB(),
        "MLP": MLPClassifier((11,), solver="lbfgs", alpha=1e-4, max_iter=10000, random_state=seed),
    }


def _split(sets: Sets, _: Size, share: float, seed: int) -> list[Record]:
    train, test, train_met, test_met = train_test_split(
        *sets.first, test_size=share, random_state=seed
    )
    rows = []
    for name, model in _classifiers(seed).items():
        # On unscaled columns the paper's network often stops short. That is part of its result.
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            fitted_accuracy = model.fit(train, train_met).score(train, train_met)
        for men, (values, met) in (("test", (test, test_met)), ("unseen", sets.unseen)):
            predicted = model.predict(values)
            accuracy = np.mean(predicted == met)
            precision, recall, *_rest = precision_recall_fscore_support(
                met, predicted, average="binary", zero_division=np.nan
            )
            rows.append(
                {"model": name, "share": share, "men": men, "accuracy": accuracy}
                | {"precision": precision, "recall": recall}
                | {"overfit": (fitted_accuracy - accuracy) / fitted_accuracy}
            )
    return rows


def _knn_splits(sets: Sets, size: Size, share: float, seed: int) -> list[Record]:
    values, met = sets.first
    rng = np.random.default_rng(seed)
    is_training = np.arange(len(met)) < round((1 - share) * len(met))
    score = NeighbourAccuracy(values, met.astype(np.intp), votes=2)
    batches = np.array_split(np.arange(size.knn_splits), -(-size.knn_splits // 1024))
    accuracy = np.concatenate(
        [score(rng.permuted(np.tile(is_training, (len(batch), 1)), axis=1)) for batch in batches]
    )
    spread = {"minimum": accuracy.min(), "mean": accuracy.mean(), "maximum": accuracy.max()}
    return [{"rows": is_training.sum(), "perfect": np.sum(accuracy == 1), **spread}]


def _as_published(key: str, size: Size, **options: Any) -> Any:
    shortened = {"n_generations": size.generations} if size.generations else {}
    return make_estimator(key).as_published(**(shortened | options))


def _measure(model: Any, sets: Sets) -> Record:
    model.fit(*sets.first)
    return {
        "kept": len(model.kept_rows_),
        "positives": sets.first[1][model.kept_rows_].sum(),
        "set_1": model.history_["search_accuracy"][-1],
        "set_2": model.score(*sets.second),
        "unseen": model.score(*sets.unseen),
    }


def _printed_run(
    sets: Sets, size: Size, case: tuple[int, paper.PrintedRun], seed: int
) -> list[Record]:
    row, printed = case
    model = _as_published(printed.key, size, alpha=printed.alpha, random_state=seed)
    return [{"row": row, **_measure(model, sets)}]


def _compare(sets: Sets, size: Size, key: str, seed: int) -> list[Record]:
    def measure(variant: str, model: Any) -> Record:
        return {"key": key, "variant": variant, **_measure(model, sets), "history": model.history_}

    def unsearched(share: float) -> Any:
        one_genome = {"population_size": 1, "n_elites": 0, "n_generations": 0}
        return _as_published(key, size, start_share=share, random_state=seed, **one_genome)

    published = measure("published", _as_published(key, size, random_state=seed))
    return [
        published,
        measure("random_rows", unsearched(published["kept"] / paper.SET_1)),
        measure("all_rows", unsearched(1)),
        measure("all_rows_scaled", unsearched(1).set_params(scale=True)),
        measure("default", make_estimator(key, random_state=seed)),
    ]
