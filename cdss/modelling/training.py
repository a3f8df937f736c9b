"""Cross-validation of several recipes on shared folds, their final fits and their refits."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import numpy as np
from joblib import Parallel
from sklearn.utils.validation import has_fit_parameter

from cdss.algorithms.catalogue import ALGORITHMS, make_estimator
from cdss.algorithms.parallel import delayed, on_one_thread
from cdss.modelling.fit import Fit, Pipelines
from cdss.modelling.folds import OUTER_FOLDS, assign_folds
from cdss.modelling.jobs import FINAL, Plan, make_plan
from cdss.modelling.model import Model
from cdss.modelling.pipeline import OnGeneration
from cdss.modelling.recipe import Recipe, obstacles
from cdss.modelling.refits import N_REFITS, Refits
from cdss.schema.cohort import Cohort
from cdss.schema.problems import InputError
from cdss.schema.task import Task
from cdss.stats.performance import measure
from cdss.stats.resampling import Floats

_BATCH = -(-N_REFITS // OUTER_FOLDS)
_BATCHES = [range(N_REFITS)[start : start + _BATCH] for start in range(0, N_REFITS, _BATCH)]


@dataclass(frozen=True)
class _Job:
    """For one plan, either the fit without a fold or a batch of refits."""

    plan: int
    repeat: int = 0
    fold: int = FINAL
    refits: range | None = None


def fit_recipes(
    task: Task,
    cohort: Cohort,
    recipes: Sequence[Recipe],
    *,
    base: Model | None = None,
    n_jobs: int = -1,
    on_fit: Callable[[int, int], object] | None = None,
    on_generation: Callable[[str, int, float], object] | None = None,
) -> list[Fit]:
    """Validate and fit each recipe. They share ``repeats`` and ``random_state``, and so the folds.

    ``base`` is the task's published equation. An algorithm that starts from it leaves out the rows
    that it refuses, so that fit's cohort is ``cohort.take(covered_rows(base, cohort))``.

    ``on_fit`` receives the jobs done and their total; ``on_generation`` an algorithm's key, and
    the generation and best fitness of the search in its final fit.
    """
    if problems := list(obstacles(task, cohort, recipes, base=base)):
        raise InputError(problems)
    repeats, seed = recipes[0].repeats, recipes[0].random_state
    deal = partial(assign_folds, cohort.outcome, cohort.groups, n_folds=OUTER_FOLDS)
    folds = np.array([deal(random_state=seed + repeat) for repeat in range(repeats)])
    plans = [make_plan(task, cohort, recipe, folds, base) for recipe in recipes]
    jobs = _jobs(recipes)
    watches = {
        _Job(i): partial(on_generation, recipe.algorithm)
        for i, recipe in enumerate(recipes)
        if on_generation and has_fit_parameter(make_estimator(recipe.algorithm), "on_generation")
    }
    # max_nbytes=None keeps joblib from writing patients' rows to a temporary file.
    spread = partial(Parallel, n_jobs, max_nbytes=None, batch_size=1)
    in_workers = spread(return_as="generator_unordered")(
        delayed(_run)(plans[job.plan], job) for job in jobs if job not in watches
    )
    # A search can be watched only in this process. It runs while the workers do the folds.
    here = (on_one_thread(_run, plans[job.plan], job, watch) for job, watch in watches.items())
    done: dict[_Job, Any] = {}
    for job, result in chain(here, in_workers):
        done[job] = result
        if on_fit:
            on_fit(len(done), len(jobs))
    risks = [_out_of_fold(plan, i, done) for i, plan in enumerate(plans)]
    performances = spread()(
        delayed(measure)(plan.cohort.outcome, risks[i], plan.cohort.groups)
        for i, plan in enumerate(plans)
    )
    return [
        Fit(
            task=task,
            cohort=plan.cohort,
            recipe=plan.recipe,
            pipelines=_pipelines(i, done),
            folds=plan.folds[0],
            out_of_fold=risks[i],
            performance=performances[i],
        )
        for i, plan in enumerate(plans)
    ]


def _jobs(recipes: Sequence[Recipe]) -> list[_Job]:
    """Recipes take turns, so that the time left can be told from the first few jobs.

    Batches of refits take the longest. At the end, one would leave the other cores idle.
    """
    places = [*np.ndindex(recipes[0].repeats, OUTER_FOLDS), (0, FINAL)]
    resampled = [i for i, r in enumerate(recipes) if ALGORITHMS[r.algorithm].gives_interval]
    jobs = []
    for turn, (repeat, fold) in enumerate(places):
        jobs += [_Job(i, refits=batch) for batch in _BATCHES[turn : turn + 1] for i in resampled]
        jobs += [_Job(i, repeat, fold) for i in range(len(recipes))]
    return jobs


def _run(plan: Plan, job: _Job, on_generation: OnGeneration | None = None) -> tuple[_Job, Any]:
    if job.refits:
        return job, plan.refit(job.refits)
    pipeline, risk = plan.fit_without(job.repeat, job.fold, on_generation)
    # Only the first repeat's pipelines are kept.
    return job, (None if job.repeat else pipeline, risk)


def _out_of_fold(plan: Plan, i: int, done: Mapping[_Job, Any]) -> Floats:
    risks = np.empty(plan.folds.shape)
    for repeat, fold in np.ndindex(len(plan.folds), OUTER_FOLDS):
        risks[repeat, plan.folds[repeat] == fold] = done[_Job(i, repeat, fold)][1]
    return risks


def _pipelines(i: int, done: Mapping[_Job, Any]) -> Pipelines:
    final = done[_Job(i)][0]
    refits = [refit for batch in _BATCHES for refit in done.get(_Job(i, refits=batch), ())]
    return Pipelines(
        final=final,
        by_fold=[done[_Job(i, 0, fold)][0] for fold in range(OUTER_FOLDS)],
        refits=Refits.of(final, refits) if refits else None,
    )
