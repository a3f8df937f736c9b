"""How far a long command has come, on standard error."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from cdss.cli.output import say
from cdss.workflows.progress import Generation, OnProgress, Progress

SECONDS_BETWEEN_LINES = 3


@contextmanager
def progress_bar() -> Iterator[OnProgress]:
    """A bar with the time left in a terminal, and elsewhere a line now and then."""
    if not sys.stderr.isatty():
        yield _lines()
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        line, stage = bar.add_task("Starting", total=None), ""

        def update(step: Progress | Generation) -> None:
            nonlocal line, stage
            if isinstance(step, Progress):
                if step.stage != stage:
                    bar.remove_task(line)
                    line, stage = bar.add_task(step.stage, total=None), step.stage
                bar.update(line, completed=step.done, total=step.total or None)

        yield update


def _lines() -> OnProgress:
    last = time.monotonic()

    def update(step: Progress | Generation) -> None:
        nonlocal last
        if isinstance(step, Progress) and time.monotonic() - last >= SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            count = f": {step.done:,}" * bool(step.done or step.total)
            say(step.stage + count + f" of {step.total:,}" * bool(step.total), error=True)

    return update
