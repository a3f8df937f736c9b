"""From a table of patients to the columns that an estimator is fed."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from cdss.algorithms.catalogue import Diet
from cdss.algorithms.gaps import GapFiller
from cdss.stats.resampling import Floats


def encoded_width(n_levels: Sequence[int], diet: Diet) -> int:
    """The number of columns that an ``Encoder`` makes."""
    return len(n_levels) if diet == "native" else sum(n if n > 2 else 1 for n in n_levels)


class Encoder(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Prepare variables for one diet. ``n_levels`` gives each one's levels, 0 for a number.

    A category of more than two levels becomes one indicator column per level, and a gap is filled
    from the patient's known values.

    After ``fit``, column j comes from variable ``sources_[j]`` and indicates level ``levels_[j]``,
    or holds the variable itself where that is -1.
    """

    def __init__(self, n_levels: Sequence[int], *, diet: Diet = "scaled") -> None:
        self.n_levels = n_levels
        self.diet = diet

    def fit(self, X: Floats, y: object = None) -> Self:
        columns = [
            (source, level)
            for source, n in enumerate(self.n_levels)
            for level in (range(n) if n > 2 and self.diet != "native" else [-1])
        ]
        self.sources_, self.levels_ = np.transpose(columns)
        if self.diet != "native":
            self.filler_ = GapFiller.fit(self._spread(X))
        return self

    def transform(self, X: Floats) -> Floats:
        if self.diet == "native":
            return X
        filled = self.filler_.fill(self._spread(X))
        return self.filler_.standardise(filled) if self.diet == "scaled" else filled

    def _spread(self, X: Floats) -> Floats:
        wide = X[:, self.sources_]
        indicates = (self.levels_ >= 0) & ~np.isnan(wide)
        return np.where(indicates, wide == self.levels_, wide)
