"""Running a workflow in a child process, where it can be watched and stopped at once."""

import os
import pickle
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from cdss.schema.problems import InputError
from cdss.workflows.children import child_for, start_child
from cdss.workflows.progress import Evolution, Generation, Progress

_CANCELLED = "Cancelled. The models in use are unchanged."
_CRASHED = (
    "The work stopped unexpectedly, perhaps for lack of memory. The saved models are unharmed. "
    "Try again, with fewer rows or algorithms if need be."
)


class Job:
    """One call of ``workflow(*arguments, on_progress=..., **options)``, started at once.

    ``workflow`` is a function, or a public name such as ``"train"``, which spares this process
    the import.

    The child and its workers end when this process does. They give way to the physicians'
    predictions: a function by its ``niceness``.
    """

    def __init__(
        self,
        workflow: Callable[..., Any] | str,
        /,
        *arguments: Any,
        niceness: int = 5,
        **options: Any,
    ) -> None:
        self.progress = Progress("Starting")
        self.evolution: Evolution = {}
        self.finished = threading.Event()
        self._first_step: tuple[float, int] | None = None
        self._outcome: tuple[Any, InputError | None] = (None, InputError(_CRASHED))
        self._process = child_for(workflow) if isinstance(workflow, str) else start_child(niceness)
        call = (workflow, arguments, options)
        threading.Thread(target=self._attend, args=(call,), daemon=True).start()

    @property
    def seconds_left(self) -> float | None:
        """At the pace since the stage's first step, once there is one to go by."""
        done, total = self.progress.done, self.progress.total
        if self._first_step is None or not total or done <= self._first_step[1]:
            return None
        started, first = self._first_step
        return (time.monotonic() - started) * (total - done) / (done - first)

    def result(self) -> Any:
        """Wait for the workflow's value. A cancel or a crash is an ``InputError`` too."""
        self.finished.wait()
        value, error = self._outcome
        if error:
            raise error
        return value

    def cancel(self) -> None:
        if not self.finished.is_set():
            self._outcome = (None, InputError(_CANCELLED))
            self._end_group()

    def _attend(self, call: object) -> None:
        with self._process, suppress(BrokenPipeError, EOFError, pickle.UnpicklingError):
            try:
                assert self._process.stdin
                assert self._process.stdout
                pickle.dump(call, self._process.stdin)
                self._process.stdin.flush()
                while not isinstance(message := pickle.load(self._process.stdout), tuple):
                    self._note(message)
                self._outcome = message
            finally:
                self._end_group()
                self.finished.set()

    def _note(self, update: Progress | Generation) -> None:
        if isinstance(update, Generation):
            update.add_to(self.evolution)
            return
        if update.stage != self.progress.stage or self._first_step is None:
            self._first_step = (time.monotonic(), update.done) if update.done else None
        self.progress = update

    def _end_group(self) -> None:
        # joblib's tracker outlives SIGTERM, and so can still free the workers' semaphores.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGTERM)
