"""Where joblib runs the folds, searches and subsets: on this machine's cores, or on a cluster."""

import os
import warnings
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from cdss.algorithms.catalogue import ALGORITHMS
from cdss.schema.problems import InputError

RANKING_MODULES = ("cdss.algorithms.ranking.consensus",)

_THREAD_COUNTS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def training_modules(keys: Iterable[str]) -> list[str]:
    """What a worker imports to train these algorithms. Training refuses an unknown key itself."""
    factories = [ALGORITHMS[key].factory for key in keys if key in ALGORITHMS]
    return ["cdss.modelling.training", *(factory.partition(":")[0] for factory in factories)]


def workers(scheduler: str | None, modules: Iterable[str]) -> AbstractContextManager[None]:
    """The cluster at ``scheduler``, or else local workers that are to import ``modules``."""
    return local_workers(modules) if scheduler is None else on_cluster(scheduler)


@contextmanager
def local_workers(modules: Iterable[str]) -> Iterator[None]:
    """Fork the workers from a helper that imports ``modules`` while this process does the same.

    Left to joblib, each worker would spend seconds on those imports once the work is waiting.
    This is for cdss's own programs: a forked worker imports the main script again.
    """
    from multiprocessing import forkserver

    from joblib import cpu_count
    from joblib.externals.loky.backend import context

    usual = context.get_start_method()
    if cpu_count() > 1:
        forkserver.set_forkserver_preload([*modules, "cdss.workflows.forked"])
        unset = [name for name in _THREAD_COUNTS if name not in os.environ]
        os.environ.update(dict.fromkeys(unset, "1"))
        # The helper's socket cannot lie in a temporary folder with a very long path.
        with suppress(OSError):
            forkserver.ensure_running()
            context.set_start_method("forkserver", force=True)
        for name in unset:
            del os.environ[name]
    try:
        yield
    finally:
        context.set_start_method(usual, force=True)


@contextmanager
def on_cluster(scheduler: str) -> Iterator[None]:
    """Send joblib's work, and so patients' rows, to a Dask scheduler."""
    from joblib import parallel_config

    try:
        from distributed import Client
    except ImportError:
        raise InputError('A scheduler needs the cluster extra: pip install ".[cluster]"') from None
    try:
        client = Client(scheduler, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {scheduler}: {error}") from None
    with client, parallel_config(backend="dask"), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")  # The rows have to travel.
        yield
