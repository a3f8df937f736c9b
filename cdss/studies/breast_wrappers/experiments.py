"""The paper's grid under two protocols: in the paper's order, and nested inside the folds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, product

import numpy as np
from sklearn.model_selection import StratifiedKFold

from cdss.algorithms.parallel import delayed
from cdss.algorithms.rebalancing import rebalance
from cdss.algorithms.wrappers import FeatureSearch, final_model
from cdss.algorithms.wrappers.final_models import N_EPOCHS
from cdss.stats.weka_metrics import WekaMetrics, baseline_risk, weka_metrics
from cdss.studies.breast_wrappers.paper import NO_SELECTION, PRINTED, WINNERS, Method
from cdss.studies.study import StudyRun
from cdss.tasks.cohorts import load_cohort

RAW = "none"
PAPER_RECIPE = "resample-smote"
APP_RECIPE = "smote"


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The sizes of a run. The defaults are the paper's, or Weka's where it gives none."""

    n_folds: int = 10
    n_states: int = 10
    population_size: int = 20
    n_generations: int = 20
    max_repeats: int = 5
    n_trees: int = 100
    n_epochs: int = N_EPOCHS


FULL = Plan(n_trees=10)
QUICK = Plan(
    n_folds=5,
    n_states=3,
    population_size=8,
    n_generations=3,
    max_repeats=2,
    n_trees=3,
    n_epochs=100,
)


@dataclass(frozen=True, kw_only=True)
class Trial:
    """One search and the classifiers that share it, under one protocol."""

    search: str
    evaluator: str
    classifiers: tuple[str, ...]
    recipe: str
    nested: bool
    random_state: int


@dataclass(frozen=True, kw_only=True)
class Outcome:
    """One method's pooled predictions, and the columns used in each fold (folds × features)."""

    method: Method
    trial: Trial
    metrics: WekaMetrics
    supports: np.ndarray


@dataclass(frozen=True, kw_only=True)
class Results:
    """``grid`` is keyed by method, recipe and nesting. ``winners`` has an outcome per state."""

    plan: Plan
    feature_names: tuple[str, ...]
    grid: Mapping[tuple[Method, str, bool], Outcome]
    winners: Mapping[Method, Sequence[Outcome]]


def run_experiments(plan: Plan, settings: StudyRun) -> Results:
    """Run the grid on raw and rebalanced rows, then the winners under several random states."""
    cohort, seed = load_cohort("breast-nuclei"), settings.random_state

    def run(stage: str, trials: Sequence[Trial]) -> list[Outcome]:
        jobs = [delayed(run_trial)(t, cohort.values, cohort.outcome, plan) for t in trials]
        return [outcome for outcomes in settings.gather(stage, jobs) for outcome in outcomes]

    trials = _trials(WINNERS, APP_RECIPE, nested=True, random_state=seed)
    for nested, recipe in product((True, False), (PAPER_RECIPE, RAW)):
        trials += _trials(PRINTED, recipe, nested=nested, random_state=seed)
    grid = run("The grid", trials)
    repeats = [
        trial
        for state in range(seed, seed + plan.n_states)
        for trial in _trials(WINNERS, PAPER_RECIPE, nested=False, random_state=state)
    ]
    winners = run("The three winners", repeats)
    return Results(
        plan=plan,
        feature_names=cohort.names,
        grid={(o.method, o.trial.recipe, o.trial.nested): o for o in grid},
        winners={method: [o for o in winners if o.method == method] for method in WINNERS},
    )


def _trials(
    methods: Iterable[Method], recipe: str, *, nested: bool, random_state: int
) -> list[Trial]:
    """Group methods so that those with the same search run it once."""
    return [
        Trial(
            search=search,
            evaluator=evaluator,
            classifiers=tuple(method.classifier for method in group),
            recipe=recipe,
            nested=nested,
            random_state=random_state,
        )
        for (search, evaluator), group in groupby(sorted(methods), key=lambda method: method[:2])
    ]


def run_trial(trial: Trial, X: np.ndarray, y: np.ndarray, plan: Plan) -> list[Outcome]:
    """Cross-validate a trial. Unless it is nested, its test rows have shaped the training rows."""
    seed = trial.random_state
    if not trial.nested:
        X, y, support = _rebalance_and_select(trial, X, y, plan)
    risks, baseline = np.empty((len(trial.classifiers), len(y))), np.empty(len(y))
    supports = []
    for train, test in StratifiedKFold(plan.n_folds, shuffle=True, random_state=seed).split(X, y):
        rows, labels = X[train], y[train]
        baseline[test] = baseline_risk(labels)
        if trial.nested:
            rows, labels, support = _rebalance_and_select(trial, rows, labels, plan)
        supports.append(support)
        for classifier, risk in zip(trial.classifiers, risks, strict=True):
            model = final_model(classifier, n_epochs=plan.n_epochs, random_state=seed)
            scores = model.fit(rows[:, support], labels).predict_proba(X[test][:, support])[:, 1]
            # Weka's SVM answers 0 or 1, and the paper's AUC and errors were computed from that.
            risk[test] = scores > 0.5 if classifier == "svm" else scores
    return [
        Outcome(
            method=Method(trial.search, trial.evaluator, classifier),
            trial=trial,
            metrics=weka_metrics(y, risk, baseline=baseline),
            supports=np.array(supports),
        )
        for classifier, risk in zip(trial.classifiers, risks, strict=True)
    ]


def _rebalance_and_select(
    trial: Trial, X: np.ndarray, y: np.ndarray, plan: Plan
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    X, y = rebalance(X, y, trial.recipe, random_state=trial.random_state)
    if trial.search == NO_SELECTION:
        return X, y, np.ones(X.shape[1], dtype=bool)
    search = FeatureSearch(
        search=trial.search,
        evaluator=trial.evaluator,
        population_size=plan.population_size,
        n_generations=plan.n_generations,
        max_repeats=plan.max_repeats,
        n_trees=plan.n_trees,
    )
    return X, y, search.run(X, y, random_state=trial.random_state).genome
