"""Jobs for joblib whose results do not depend on the worker that runs them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import joblib
from threadpoolctl import threadpool_limits


def delayed(function: Callable[..., Any]) -> Callable[..., Any]:
    """As joblib's, on one thread: sums add up, and neighbours tie, in one order everywhere."""
    return partial(joblib.delayed(_on_one_thread), function)


def _on_one_thread(function: Callable[..., Any], *arguments: Any) -> Any:
    with threadpool_limits(1):
        return function(*arguments)
