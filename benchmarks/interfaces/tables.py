"""Invented patients, at any size."""

from pathlib import Path

import numpy as np
import pandas as pd


def invented_men(scratch: Path, n: int) -> Path:
    """A clinic's export, with gaps and with some men outside the equations' ranges."""
    path = scratch / f"men-{n}.csv"
    if not path.exists():
        rng = np.random.default_rng(n)
        psa, volume = rng.lognormal(1.9, 0.7, n), rng.lognormal(3.9, 0.4, n)
        pirads = rng.integers(1, 6, n)
        log_odds = 1.2 * np.log(psa / volume) + 0.8 * pirads - 1.2
        table = {
            "patient_id": np.arange(n) + 10**6,
            "age": rng.integers(45, 85, n),
            "psa": psa.round(2),
            "volume": np.where(rng.random(n) < 0.1, np.nan, volume.round(1)),
            "dre": rng.choice(["normal", "abnormal", ""], n),
            "family_history": rng.choice(["no", "yes"], n),
            "pirads": pirads,
            "cancer": np.where(rng.logistic(size=n) < log_odds, "yes", "no"),
        }
        pd.DataFrame(table).to_csv(path, index=False)
    return path
