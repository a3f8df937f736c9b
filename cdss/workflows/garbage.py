"""Sparing the garbage collector, in the processes that cdss owns."""

import atexit
import gc


def collect_rarely() -> None:
    """The libraries make a million lasting objects, which it would walk again and again."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def collect_as_usual() -> None:
    """For a process that lives on: what is loaded by now is spared, and new garbage is not."""
    gc.freeze()
    gc.set_threshold(2000)
