"""One saved model: a folder in format 1, which docs/models.md describes."""

import hashlib
import json
import logging
import pickle
import platform
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

import numpy as np

from cdss.modelling.fit import Fit, Pipelines
from cdss.modelling.recipe import Recipe
from cdss.schema.cohort import Cohort
from cdss.schema.evidence import Performance
from cdss.schema.plain import plain
from cdss.schema.problems import InputError
from cdss.schema.task import Task
from cdss.stats.resampling import Floats
from cdss.store.files import new_folder
from cdss.version import __version__

FORMAT = 1
MANIFEST = "manifest.json"
VALIDATION = "validation.json"
OUT_OF_FOLD = "out_of_fold.npz"
TRAINING = "training.npz"
PICKLE = "model.joblib"

_N_PROBES = 8
_logger = logging.getLogger(__name__)


class DamagedModelError(InputError):
    """A file that cannot be made again is missing or changed."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            f"The saved model {path.parent.name} is damaged: {path.name} is missing or changed. "
            "Restore its folder from a backup, or roll the model back and delete it. "
            "The other models are unharmed."
        )


@cache
def library_versions() -> Mapping[str, str]:
    """All that a pickle depends on."""
    libraries = {name: version(name) for name in ("scikit-learn", "numpy", "scipy", "joblib")}
    python = ".".join(platform.python_version_tuple()[:2])
    return {"cdss": __version__, "python": python, **libraries}


def same_risks(first: Sequence[float] | Floats, second: Sequence[float] | Floats) -> bool:
    """Whether two fits agree on the probes, but for rounding."""
    return bool(np.allclose(first, second, rtol=0, atol=1e-6))


@dataclass(frozen=True)
class SavedModel:
    """A folder with its manifest and validation read. Patients and pickle load on demand."""

    folder: Path
    manifest: Mapping[str, Any]
    task: Task
    recipe: Recipe
    performance: Performance

    @classmethod
    def open(cls, folder: Path) -> Self:
        try:
            manifest = json.loads((folder / MANIFEST).read_bytes())
            if manifest["format"] > FORMAT:
                raise InputError(f"{folder.name} was saved by a newer cdss. Upgrade to open it.")
            validation = json.loads(_checked(folder / VALIDATION, manifest).read_bytes())
            task, recipe = Task.from_json(manifest["task"]), Recipe(**manifest["recipe"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise DamagedModelError(folder / MANIFEST) from error
        return cls(folder, manifest, task, recipe, Performance.from_json(validation))

    @property
    def probes(self) -> Floats:
        """Invented patients, one to a row."""
        return np.array(self.manifest["probes"]["values"], dtype=float)

    @property
    def probe_risks(self) -> list[float]:
        return self.manifest["probes"]["risks"]

    def cohort(self) -> Cohort:
        about = {**self.manifest["cohort"], "names": tuple(self.manifest["cohort"]["names"])}
        with np.load(_checked(self.folder / TRAINING, self.manifest)) as arrays:
            return Cohort(**arrays, **about)

    def cached_fit(self) -> Fit | None:
        """The fit, or None where the pickle cannot be trusted and the recipe must be run again."""
        cohort = self.cohort()
        pipelines = self._unpickle() if self.manifest["versions"] == library_versions() else None
        if pipelines is None:
            return None
        with np.load(_checked(self.folder / OUT_OF_FOLD, self.manifest)) as arrays:
            return Fit(
                task=self.task,
                cohort=cohort,
                recipe=self.recipe,
                pipelines=pipelines,
                performance=self.performance,
                **arrays,
            )

    def _unpickle(self) -> Pipelines | None:
        import joblib

        try:
            pipelines = joblib.load(_checked(self.folder / PICKLE, self.manifest))
            risks = pipelines.final.risk(self.probes)
        except Exception as error:  # A stale pickle can fail in any way, and only when it predicts.
            _logger.info("%s will be refitted: %s", self.folder.name, type(error).__name__)
            return None
        return pipelines if same_risks(risks, self.probe_risks) else None


def save(
    fit: Fit,
    folder: Path,
    *,
    probes: Floats | None = None,
    on_written: Callable[[], None] = lambda: None,
) -> SavedModel:
    """Write a fit as ``folder``, which appears only after ``on_written`` has succeeded.

    A refit passes the original's ``probes``.
    """
    cohort = fit.cohort
    probes = _invent_patients(fit) if probes is None else probes
    about = {k: v for k, v in vars(cohort).items() if not isinstance(v, np.ndarray)}
    with new_folder(folder) as draft:
        np.savez(
            draft / TRAINING, values=cohort.values, outcome=cohort.outcome, groups=cohort.groups
        )
        np.savez(draft / OUT_OF_FOLD, out_of_fold=fit.out_of_fold, folds=fit.folds)
        (draft / VALIDATION).write_text(json.dumps(plain(fit.performance)), encoding="utf-8")
        # joblib reads a plain pickle too, and takes ten times as long to write its own.
        with (draft / PICKLE).open("wb") as cache_file:
            pickle.dump(fit.pipelines, cache_file, pickle.HIGHEST_PROTOCOL)
        manifest = {
            "format": FORMAT,
            "created": datetime.now(UTC).isoformat(timespec="seconds"),
            "recipe": asdict(fit.recipe),
            "cohort": about,
            "versions": library_versions(),
            "checksums": {file.name: _checksum(file) for file in sorted(draft.iterdir())},
            "probes": {"values": probes, "risks": fit.pipelines.final.risk(probes)},
            "task": fit.task.to_json(),
        }
        (draft / MANIFEST).write_text(json.dumps(plain(manifest), indent=1), encoding="utf-8")
        on_written()
    return SavedModel.open(folder)


def _invent_patients(fit: Fit) -> Floats:
    """Each value is drawn apart from the others, so that no probe is a real patient."""
    rng = np.random.default_rng(0)
    columns = []
    for name, values in fit.cohort.patients.items():
        known = values[~np.isnan(values)]
        method: Any = "nearest" if fit.task[name].levels else "linear"
        shares = rng.uniform(0.05, 0.95, _N_PROBES)
        columns.append(np.quantile(known if known.size else [0.0], shares, method=method))
    return np.transpose(columns)


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _checked(path: Path, manifest: Mapping[str, Any]) -> Path:
    if not path.is_file() or _checksum(path) != manifest["checksums"][path.name]:
        raise DamagedModelError(path)
    return path
