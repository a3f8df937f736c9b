"""Every ranker on every subset, their consensus, and how far it moves with other people."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from zlib import crc32

import numpy as np
from joblib import Parallel
from numpy.typing import NDArray
from scipy.stats import rankdata
from sklearn.exceptions import ConvergenceWarning

from cdss.algorithms.options import check_choice, check_count
from cdss.algorithms.parallel import delayed
from cdss.algorithms.ranking.catalogue import MAIN_RANKERS, RANKERS, Ranker
from cdss.algorithms.ranking.preparation import Factors
from cdss.algorithms.ranking.subsets import Rows, Subset, balanced_subsets, sample_classes
from cdss.stats.resampling import Flags, Floats

N_RESAMPLES = 40
SUBSETS_PER_RESAMPLE = 4

OnStep = Callable[[int, int], object]
Job = tuple[Rows, Sequence[Ranker]]


@dataclass(frozen=True, kw_only=True, eq=False)
class Ranking:
    """``ranks``, ``rank_spread`` and ``scores`` are rankers × factors, taken over the subsets.

    ``consensus`` is each factor's mean rank over the rankers that have a vote, and ``top_ten``
    counts those of them that put it in their first ten. ``caps`` words each limit that was met.
    """

    rankers: tuple[Ranker, ...]
    ranks: Floats
    rank_spread: Floats
    scores: Floats
    consensus: Floats
    top_ten: NDArray[np.intp]
    n_subsets: int
    caps: tuple[str, ...]

    @property
    def order(self) -> NDArray[np.intp]:
        """The factors, strongest first."""
        return np.argsort(self.consensus, kind="stable")


def rank_factors(
    factors: Factors,
    outcome: Flags,
    rankers: Sequence[str] = MAIN_RANKERS,
    *,
    max_subsets: int | None = None,
    random_state: int = 0,
    n_jobs: int | None = None,
    on_step: OnStep | None = None,
) -> Ranking:
    """Rank in each balanced subset and average the ranks. A factor has its best level's score."""
    chosen = _chosen(rankers, outcome)
    if max_subsets is not None:
        check_count("max_subsets", max_subsets)
        chosen = [replace(r, max_subsets=min(r.max_subsets, max_subsets)) for r in chosen]
    subsets = balanced_subsets(outcome, np.random.default_rng(random_state))
    jobs = [(rows, [r for r in chosen if k < r.max_subsets]) for k, rows in enumerate(subsets)]
    results = _run(factors, outcome, [job for job in jobs if job[1]], random_state, n_jobs, on_step)
    scores, ranks = zip(*_by_ranker(results, chosen), strict=True)
    mean_ranks = np.array([each.mean(axis=0) for each in ranks])
    votes = np.array([ranker.vote for ranker in chosen])
    return Ranking(
        rankers=tuple(chosen),
        ranks=mean_ranks,
        rank_spread=np.array([each.std(axis=0) for each in ranks]),
        scores=np.array([np.ma.masked_invalid(s).mean(axis=0).filled(np.nan) for s in scores]),
        consensus=votes @ mean_ranks / votes.sum(),
        top_ten=(rankdata(mean_ranks[votes > 0], axis=1) <= 10).sum(axis=0),
        n_subsets=len(subsets),
        caps=tuple(_caps(chosen, len(subsets), len(subsets[0]))),
    )


def resampled_places(
    factors: Factors,
    outcome: Flags,
    rankers: Sequence[str] = MAIN_RANKERS,
    *,
    n_resamples: int = N_RESAMPLES,
    random_state: int = 0,
    n_jobs: int | None = None,
    on_step: OnStep | None = None,
) -> Floats:
    """Resamples × factors: the place in the consensus when cases and controls are drawn anew.

    All subsets share the cases, so their own spread would understate the uncertainty. A resample
    averages over a few subsets only, and a capped ranker reads one, which errs on the wide side.
    """
    check_count("n_resamples", n_resamples)
    chosen = [ranker for ranker in _chosen(rankers, outcome) if ranker.vote]
    quick = [ranker for ranker in chosen if ranker.max_subsets >= N_RESAMPLES]
    rng = np.random.default_rng([random_state, 1])
    classes = np.flatnonzero(outcome), np.flatnonzero(~outcome)
    jobs: list[Job] = []
    for _ in range(n_resamples):
        drawn = np.concatenate([rng.choice(rows, len(rows)) for rows in classes])
        subsets = balanced_subsets(outcome[drawn], rng)[:SUBSETS_PER_RESAMPLE]
        jobs += [(drawn[rows], quick if k else chosen) for k, rows in enumerate(subsets)]
    results = _run(factors, outcome, jobs, random_state + 1, n_jobs, on_step)
    votes, size = np.array([ranker.vote for ranker in chosen]), len(jobs) // n_resamples
    consensus = [
        votes @ [ranks.mean(axis=0) for _, ranks in _by_ranker(results[k : k + size], chosen)]
        for k in range(0, len(jobs), size)
    ]
    return rankdata(consensus, axis=1)


def score_subset(subset: Subset, ranker: Ranker, seed: Sequence[int]) -> Floats:
    """One score for each factor, and NaN for one that does not vary in the subset."""
    scores = np.full(subset.codes.shape[1], np.nan)
    if not len(subset.sources):
        return scores
    module, name = ranker.function.split(":")
    function = getattr(import_module(f"{__package__}.{module}"), name)
    with warnings.catch_warnings():
        # Only the order of a lasso's coefficients counts, which settles long before their digits.
        warnings.simplefilter("ignore", ConvergenceWarning)
        found = function(subset, np.random.default_rng([*seed, crc32(ranker.key.encode())]))
    np.fmax.at(scores, subset.sources, found[subset.sources] if ranker.whole_factors else found)
    return scores


def _chosen(keys: Sequence[str], outcome: Flags) -> list[Ranker]:
    for key in keys:
        check_choice("each ranker", key, RANKERS)
    chosen = [ranker for key, ranker in RANKERS.items() if key in keys]
    if not any(ranker.vote for ranker in chosen):
        raise ValueError(f"rankers must include one that reads the outcome; got {keys!r}.")
    if outcome.all() or not outcome.any():
        raise ValueError("outcome must hold cases and controls; got one class.")
    return chosen


def _run(
    factors: Factors,
    outcome: Flags,
    jobs: Sequence[Job],
    seed: int,
    n_jobs: int | None,
    on_step: OnStep | None,
) -> list[dict[str, Floats]]:
    calls = (
        delayed(_score)(factors.take(rows), outcome[rows], rows, rankers, (seed, k))
        for k, (rows, rankers) in enumerate(jobs)
    )
    results = []
    for result in Parallel(n_jobs, return_as="generator", max_nbytes=None)(calls):
        results.append(result)
        if on_step:
            on_step(len(results), len(jobs))
    return results


def _score(
    factors: Factors, outcome: Flags, people: Rows, rankers: Sequence[Ranker], seed: Sequence[int]
) -> dict[str, Floats]:
    subsets = {}
    for size in {min(ranker.max_rows, len(people)) for ranker in rankers}:
        rare = min(outcome.sum(), (~outcome).sum()) * size // len(people)
        rows = sample_classes(outcome, (rare, size - rare), np.random.default_rng(seed))
        subsets[size] = Subset(factors.take(rows), outcome[rows], people[rows])
    return {r.key: score_subset(subsets[min(r.max_rows, len(people))], r, seed) for r in rankers}


def _by_ranker(
    results: Sequence[dict[str, Floats]], rankers: Sequence[Ranker]
) -> Iterator[tuple[Floats, Floats]]:
    """Each ranker's scores and ranks, as subsets × factors."""
    for ranker in rankers:
        scores = np.array([result[ranker.key] for result in results if ranker.key in result])
        # Rounding keeps equal scores tied, whatever the order in which they were summed.
        yield scores, rankdata(np.where(np.isnan(scores), np.inf, -scores.round(10)), axis=1)


def _caps(rankers: Sequence[Ranker], n_subsets: int, n_rows: int) -> list[str]:
    capped = defaultdict(list)
    for ranker in rankers:
        limits = []
        if n_subsets > ranker.max_subsets:
            limits.append(f"{ranker.max_subsets:,} of the {n_subsets:,} subsets")
        if n_rows > ranker.max_rows:
            limits.append(f"{ranker.max_rows:,} of a subset's {n_rows:,} rows")
        capped[" and ".join(limits)].append(ranker.label)
    return [f"{', '.join(labels)} read {limit}." for limit, labels in capped.items() if limit]
