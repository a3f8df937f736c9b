"""Chandana, Leung and Trpkov (2009): cancer staging by Dempster-Shafer fusion."""

from dataclasses import replace

import numpy as np

from cdss.algorithms.fusion.searches import PAPER_SEARCH
from cdss.algorithms.parallel import delayed
from cdss.studies.staging_fusion.datasets import load_datasets
from cdss.studies.staging_fusion.experiments import Plan, run_split
from cdss.studies.staging_fusion.report import write_report
from cdss.studies.staging_fusion.results import Results
from cdss.studies.study import StudyResult, StudyRun

FULL = Plan(n_splits=10, search=PAPER_SEARCH, sizes=(2, 3, 4, 5, 6), exhaustive_sizes=(2, 3, 4))
QUICK = Plan(
    n_splits=3,
    search=replace(PAPER_SEARCH, n_generations=10),
    sizes=(2, 3, 4),
    exhaustive_sizes=(2,),
)


def run(settings: StudyRun) -> StudyResult:
    """Run every system on repeated 70:30 splits of each table."""
    plan = QUICK if settings.quick else FULL
    seeds = np.random.default_rng(settings.random_state).integers(2**31, size=plan.n_splits)
    results = []
    for dataset in load_datasets(settings.data):
        jobs = [delayed(run_split)(dataset, plan, seed) for seed in seeds.tolist()]
        results.append(Results(dataset, settings.gather(dataset.label, jobs)))
    return StudyResult(
        write_report(results, plan, quick=settings.quick),
        {result.dataset.key: result.figures() for result in results},
    )
