"""The bootstrap over patients: all rows of one patient are drawn together."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from cdss.schema.estimate import Estimate

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Groups = NDArray[np.intp]
Counts = NDArray[np.int32]

Item = TypeVar("Item")
Result = TypeVar("Result")

N_RESAMPLES = 1000
_CELLS_AT_ONCE = 100_000


def unit_weights(n_rows: int) -> Counts:
    """The rows as they are, in the shape of a block with one resample."""
    return np.ones((1, n_rows), dtype=np.int32)


def resampled_weights(groups: Groups, *, random_state: int = 0) -> Iterator[Counts]:
    """Blocks of resamples × rows, giving how often each row's patient was drawn.

    The same ``groups`` give the same resamples, which is what pairs two models' figures.
    """
    rng = np.random.default_rng(random_state)
    n_patients = int(groups.max()) + 1
    block = max(1, _CELLS_AT_ONCE // len(groups))
    for start in range(0, N_RESAMPLES, block):
        size = min(block, N_RESAMPLES - start)
        drawn = rng.integers(n_patients, size=(size, n_patients))
        drawn += n_patients * np.arange(size)[:, None]
        counts = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
        yield counts.astype(np.int32).take(groups, axis=1)


def side_by_side(bootstrap: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """Run bootstraps on all cores. Threads will do, as NumPy does their work outside the GIL."""
    from joblib import cpu_count

    with ThreadPoolExecutor(cpu_count()) as threads:
        return list(threads.map(bootstrap, items))


def percentile_estimate(value: float, draws: Floats) -> Estimate:
    """A value with the middle 95% of its resampled values. Resamples without one are skipped."""
    draws = draws[np.isfinite(draws)]
    low, high = np.percentile(draws, [2.5, 97.5]) if draws.size else (np.nan, np.nan)
    return Estimate(float(value), float(low), float(high), "bootstrap over patients")
