"""The far end of a ``Job``: get ready, read one call, and send back its progress and outcome."""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Iterable
from contextlib import nullcontext
from importlib import import_module
from typing import Any

import cdss
from cdss.schema.problems import InputError
from cdss.workflows.faults import report_fault
from cdss.workflows.garbage import collect_rarely
from cdss.workflows.workers import RANKING_MODULES, local_workers, training_modules

_WORKERS_IMPORT = {"train": training_modules(["auto"]), "rank": RANKING_MODULES}


def main(niceness: str, expected: str) -> None:
    """What the ``expected`` workflow needs is imported ahead of the call."""
    os.nice(int(niceness))
    collect_rarely()
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever a library prints must not reach the channel.
    lock = threading.Lock()

    def send(message: object) -> None:
        with lock:
            channel.write(pickle.dumps(message))
            channel.flush()

    modules = _WORKERS_IMPORT.get(expected, ())
    with local_workers(modules) if modules else nullcontext():
        if expected:
            _get_ready(expected, modules)
        if not sys.stdin.buffer.peek():  # type: ignore[union-attr]
            return  # The parent had no work after all.
        workflow, arguments, options = pickle.load(sys.stdin.buffer)
        threading.Thread(target=_end_with_parent, daemon=True).start()
        outcome: tuple[Any, InputError | None]
        try:
            workflow = getattr(cdss, workflow) if isinstance(workflow, str) else workflow
            outcome = (workflow(*arguments, on_progress=send, **options), None)
        except InputError as error:
            outcome = (None, InputError(error.problems))
        except Exception as error:
            outcome = (None, report_fault(error))
        send(outcome)


def _get_ready(workflow: str, modules: Iterable[str]) -> None:
    getattr(cdss, workflow)
    for module in modules:
        import_module(module)
    if workflow != "score":  # It draws nothing.
        from cdss.reports.figure_style import new_figure

        new_figure(x="", y="").add_scatter()  # Plotly loads its parts on first use.


def _end_with_parent() -> None:
    """The parent holds the other end of standard input for as long as it lives."""
    while os.read(0, 1):
        pass
    os.killpg(0, signal.SIGTERM)


if __name__ == "__main__":
    main(*sys.argv[1:])
