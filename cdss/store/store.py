"""The models folder: where each kind of saved model lives."""

import hashlib
import json
import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

from cdss.modelling.fit import Fit
from cdss.schema.task import Task
from cdss.store.files import locked, remove_folder
from cdss.store.history import Event, History, append_event, read_history
from cdss.store.saved_model import FORMAT, SavedModel, library_versions, save

_ID = re.compile(r"\w[\w-]{0,120}")


@dataclass(frozen=True)
class Store:
    """``root`` holds what users made. ``builtin`` can be made again, and may be read-only."""

    root: Path
    builtin: Path

    @cached_property
    def _history_file(self) -> Path:
        return self.root / "history.jsonl"

    def history(self) -> History:
        return read_history(self._history_file)

    @contextmanager
    def changing(self) -> Iterator[History]:
        """The history, which nobody else can add to until the block ends."""
        with locked(self.root):
            yield self.history()

    def record(self, event: Event) -> None:
        """Add to the history, inside ``changing``."""
        append_event(self._history_file, event)

    def check_writable(self) -> None:
        """Refuse now what would otherwise be refused after the training."""
        with self.changing(), locked(self.root / "trained"):
            pass

    def trained_ids(self) -> list[str]:
        return sorted(folder.name for folder in (self.root / "trained").glob("[!.]*/"))

    def trained_folder(self, model_id: str) -> Path | None:
        """The folder of a user's model, if there is one. Any text is safe to ask about."""
        folder = self.root / "trained" / model_id
        return folder if _ID.fullmatch(model_id) and os.path.isdir(folder) else None  # noqa: PTH112

    def refit_folder(self, model_id: str) -> Path:
        """Where a model is kept once refitted, since its own folder never changes."""
        return self.root / "refits" / model_id

    @staticmethod
    def new_id(fit: Fit) -> str:
        return f"{fit.task.name}-{fit.recipe.algorithm}-{secrets.token_hex(4)}"

    def add(self, model_id: str, fit: Fit, *, user: str) -> None:
        """Save a candidate. However this ends, no model exists without its line of history."""
        task, key = fit.task.name, fit.recipe.algorithm
        event = Event(action="train", model=model_id, task=task, key=key, user=user)
        with self.changing():
            save(fit, self.root / "trained" / model_id, on_written=lambda: self.record(event))

    def remove(self, model_id: str) -> None:
        remove_folder(self.refit_folder(model_id))
        remove_folder(self.root / "trained" / model_id)

    def builtin_folder(self, task: Task, key: str) -> Path:
        """The name changes with the release and the libraries, so a stale model is missing."""
        stamp = json.dumps([FORMAT, library_versions(), task.to_json()])
        return self.builtin / f"{task.name}.{key}.{hashlib.sha256(stamp.encode()).hexdigest()[:8]}"

    def add_builtin(self, fit: Fit) -> SavedModel:
        folder = self.builtin_folder(fit.task, fit.recipe.algorithm)
        saved = save(fit, folder)
        for stale in set(self.builtin.glob(f"{folder.stem}.*")) - {folder}:
            remove_folder(stale)
        return saved


def current_store() -> Store:
    """The store that the environment names."""
    folders = os.environ.get("CDSS_MODELS_DIR"), os.environ.get("CDSS_BUILTIN_MODELS_DIR")
    return _store(os.getcwd(), *folders)  # noqa: PTH109


@lru_cache(maxsize=4)
def _store(working_folder: str, root: str | None, builtin: str | None) -> Store:
    models = Path(working_folder, root or "models")
    return Store(models, Path(working_folder, builtin) if builtin else models / "builtin")
