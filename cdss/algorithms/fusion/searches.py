"""The two genetic searches: for a member's features, and for the members to fuse."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

import numpy as np

from cdss.algorithms.fusion.arrays import Codes, Floats, Positions
from cdss.algorithms.fusion.dempster import fuse
from cdss.algorithms.fusion.measures import balanced_accuracy, macro_auc, stratified_folds
from cdss.algorithms.fusion.neighbours import by_feature, neighbour_votes
from cdss.algorithms.genetic import CachedFitness, GeneticSearch, OnGeneration
from cdss.algorithms.genetic_operators import Bits, resize
from cdss.algorithms.rebalancing import rebalance

PAPER_SEARCH = GeneticSearch(population_size=25, n_generations=1000, patience=30, prefer_fewer=True)
FEATURE_COSTS = ("product", "additive")
FEATURE_FOLDS = 3
ERROR_FLOOR = 0.001
FEATURE_PENALTY = 0.01


class SubsetError:
    """One minus the cross-validated balanced accuracy of 5-NN on a subset of the features.

    Each fold's training rows are rebalanced once, on all features, and serve every subset.
    """

    def __init__(self, X: Floats, y: Codes, rebalancer: str, seed: int) -> None:
        self._n_classes = int(y.max()) + 1
        self._folds = []
        folds = stratified_folds(y, FEATURE_FOLDS, seed)
        for train, test in folds:
            rows, codes = rebalance(X[train], y[train], rebalancer, random_state=seed)
            self._folds.append((by_feature(rows), codes, by_feature(X[test])))
        self._truth = np.concatenate([y[test] for _, test in folds])

    def __call__(self, subset: Bits) -> float:
        votes = [
            neighbour_votes(stored[subset], codes, self._n_classes, queries[subset])
            for stored, codes, queries in self._folds
        ]
        return 1 - balanced_accuracy(self._truth, np.concatenate(votes).argmax(axis=1))


@dataclass(frozen=True)
class FeatureSearch:
    """Genetic feature selection, which minimises one of ``FEATURE_COSTS``."""

    search: GeneticSearch = PAPER_SEARCH
    feature_cost: str = "product"

    def cost(self, error: float, n_selected: int, n_features: int) -> float:
        """The price of a subset of that size and error."""
        if self.feature_cost == "product":
            return n_selected * max(error, ERROR_FLOOR)
        return error + FEATURE_PENALTY * n_selected / n_features

    def run(self, X: Floats, y: Codes, rebalancer: str, seed: int) -> Positions:
        """The features to keep, given real rows that are rebalanced only inside the folds."""
        error, n_features = SubsetError(X, y, rebalancer, seed), X.shape[1]

        def fitness(population: Bits) -> list[float]:
            return [-self.cost(error(subset), subset.sum(), n_features) for subset in population]

        # One faultless feature cannot be bettered.
        search = replace(self.search, target=-self.cost(0, 1, n_features))
        repair = partial(resize, fewest=1, most=n_features)
        found = search.run(CachedFitness(fitness), n_features, random_state=seed, repair=repair)
        return np.flatnonzero(found.genome)


@dataclass(frozen=True)
class Ballot:
    """Members' votes on rows of known class, by which any fusion of them can be judged."""

    members: tuple[str, ...]
    votes: Floats
    reliabilities: Floats
    y: Codes

    def probability(self, chosen: Positions) -> Floats:
        """The fused answer, rows × classes, of the members at these positions."""
        names = [self.members[position] for position in chosen]
        return fuse(names, self.votes[:, chosen], self.reliabilities[chosen]).probability

    def auc(self, chosen: Positions) -> float:
        """The AUC of that answer."""
        return macro_auc(self.y, self.probability(chosen))

    def evolve(
        self,
        search: GeneticSearch,
        *,
        size: int | None,
        seed: int,
        on_generation: OnGeneration | None = None,
    ) -> Positions:
        """The best fusion that the search finds, of ``size`` members or else of two or more."""
        n_members = len(self.members)
        found = search.run(
            CachedFitness(lambda genomes: [self.auc(np.flatnonzero(bits)) for bits in genomes]),
            n_members,
            random_state=seed,
            repair=partial(resize, fewest=size or 2, most=size or n_members),
            on_generation=on_generation,
        )
        return np.flatnonzero(found.genome)

    def try_all(self, size: int) -> Positions:
        """The best of all fusions of ``size`` members."""
        return max(map(np.array, combinations(range(len(self.members)), size)), key=self.auc)
