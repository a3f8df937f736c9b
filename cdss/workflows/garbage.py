"""Sparing the garbage collector, in the processes that cdss owns."""

import atexit
import gc


def collect_rarely() -> None:
    """The libraries make a million lasting objects, which it would walk again and again."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
