"""Jobs for joblib whose results do not depend on the worker that runs them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import joblib
from threadpoolctl import threadpool_limits


def delayed(function: Callable[..., Any]) -> Callable[..., Any]:
    """As joblib's, on one thread."""
    return partial(joblib.delayed(on_one_thread), function)


def on_one_thread(function: Callable[..., Any], *arguments: Any) -> Any:
    """Sums then add up, and neighbours tie, in one order on any number of cores."""
    with threadpool_limits(1):
        return function(*arguments)
