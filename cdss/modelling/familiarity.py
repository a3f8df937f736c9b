"""Whether a patient's combination of values resembles that of any training patient."""

import numpy as np

from cdss.algorithms.auto.preparation import Preparation, squared_distances
from cdss.algorithms.auto.sample import blocks
from cdss.schema.cohort import Cohort
from cdss.stats.resampling import Flags, Floats

_USUAL_SHARE = 0.995
# In standard deviations. Closer than this is alike, however densely the training patients lie.
_ALWAYS_ALIKE = 1.0
_DISTANCES_AT_ONCE = 16_000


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
        # A point with a 1 appended, times this, gives its squared distances less its own square.
        self._known = np.column_stack([-2 * known, (known**2).sum(axis=1)])
        between = squared_distances(known, known)
        between[patient[:, None] == patient] = np.inf
        usual = np.quantile(between.min(axis=1), _USUAL_SHARE, method="higher")
        self._farthest = max(usual, _ALWAYS_ALIKE**2)

    def unfamiliar(self, values: Floats) -> Flags:
        return np.concatenate([np.zeros(0, bool), *map(self._alone, blocks(values))])

    def _alone(self, values: Floats) -> Flags:
        """Most patients find their like among the first few rows, and are spared the rest."""
        points = self._prepare(values) @ self._whitening
        reach = self._farthest - (points**2).sum(axis=1)
        points = np.concatenate([points, np.ones((len(points), 1))], axis=1)
        alone, tried = np.ones(len(points), dtype=bool), 0
        while tried < len(self._known) and (n_alone := np.count_nonzero(alone)):
            part = self._known[tried:][: min(_DISTANCES_AT_ONCE // n_alone, 64 + 8 * tried)]
            tried += len(part)
            alone[alone] = (part @ points[alone].T).min(axis=0) > reach[alone]
        return alone
