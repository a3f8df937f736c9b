"""Whether a patient's combination of values resembles that of any training patient."""

import numpy as np

from cdss.algorithms.auto.preparation import Preparation, squared_distances
from cdss.algorithms.auto.sample import blocks
from cdss.schema.cohort import Cohort
from cdss.stats.resampling import Flags, Floats

_USUAL_SHARE = 0.995
# In standard deviations. Closer than this is alike, however densely the training patients lie.
_ALWAYS_ALIKE = 1.0
_TRIED_BY_TURN = (8, 64, 512)


class Familiarity:
    """A patient is unfamiliar who lies farther from all others than 99.5% of ``cohort`` do.

    The distance is Mahalanobis's, between unskewed values, so that it counts most what breaks a
    correlation: a large radius with a small area. ``categories`` are positions of variables.
    """

    def __init__(self, cohort: Cohort, categories: list[int]) -> None:
        self._prepare = Preparation.fit(cohort.values, cohort.outcome.astype(float), categories)
        prepared = self._prepare(cohort.values)
        ridge = 0.05 + prepared.shape[1] / len(prepared)
        covariance = prepared.T @ prepared / len(prepared) + ridge * np.eye(prepared.shape[1])
        self._whitening = np.linalg.cholesky(np.linalg.inv(covariance))
        # Shuffled, so that the rows tried first are typical of the rest.
        order = np.random.default_rng(0).permutation(len(prepared))
        known, patient = prepared[order] @ self._whitening, cohort.groups[order]
        self._parts = np.split(known, _TRIED_BY_TURN)
        between = squared_distances(known, known)
        between[patient[:, None] == patient] = np.inf
        usual = np.quantile(between.min(axis=1), _USUAL_SHARE, method="higher")
        self._farthest = max(usual, _ALWAYS_ALIKE**2)

    def unfamiliar(self, values: Floats) -> Flags:
        return np.concatenate([np.zeros(0, bool), *map(self._alone, blocks(values))])

    def _alone(self, values: Floats) -> Flags:
        """Most patients find their like among the first few rows, and are spared the rest."""
        points = self._prepare(values) @ self._whitening
        alone = np.ones(len(points), dtype=bool)
        for part in self._parts:
            if alone.any():
                alone[alone] = (squared_distances(part, points[alone]) > self._farthest).all(0)
        return alone
