"""What the benchmarks share: timing, cold compile time, peak memory and the printed table."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import chain

_COMPILE = """
import time
{setup}
def call():
    start = time.perf_counter()
    {statement}
    return time.perf_counter() - start
print(call() - call())
"""

# getrusage would report the parent's peak, which a child inherits.
_MEMORY = """
{code}
print(int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024 / 1e6)
"""


def once(call: Callable[[], object]) -> float:
    """The wall time of one call."""
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def seconds(call: Callable[[], object], *, repeats: int = 3) -> float:
    """The wall time of the quickest of ``repeats`` calls, which leaves out any compiling."""
    return min(once(call) for _ in range(repeats))


def compile_seconds(setup: str, statement: str) -> float:
    """How much longer one line of code takes the first time, with no compiled kernel on disk."""
    with tempfile.TemporaryDirectory() as empty:
        return _child(_COMPILE.format(setup=setup, statement=statement), NUMBA_CACHE_DIR=empty)


def peak_megabytes(code: str) -> float:
    """The peak resident memory of a new Python process that runs ``code``, imports included."""
    return _child(_MEMORY.format(code=code))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, then a blank line."""
    for row in chain([header, ["---"] * len(header)], rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
    print()


def _child(code: str, **environment: str) -> float:
    command = [sys.executable, "-c", code]
    output = subprocess.check_output(command, env=os.environ | environment, text=True)
    return float(output.split()[-1])
