"""Importing Gradio without its two-second rewrite of its own type stubs."""

import inspect
from importlib import import_module
from typing import Any


def import_gradio() -> None:
    """Gradio leaves a component's stub alone if it cannot find the component's source file."""
    getfile = inspect.getfile

    def unless_component(thing: Any) -> str:
        if type(thing).__module__ == "gradio.component_meta":
            raise OSError("source not needed")
        return getfile(thing)

    inspect.getfile = unless_component  # type: ignore[assignment]
    try:
        import_module("gradio")
    finally:
        inspect.getfile = getfile
