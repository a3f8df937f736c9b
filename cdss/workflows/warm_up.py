"""Loading the saved models ahead of the first patient."""

import time
from contextlib import suppress
from itertools import chain, zip_longest

from cdss.reports.card import result_card
from cdss.schema.problems import InputError
from cdss.store.store import Store
from cdss.workflows.loading import NotReadyError, load_model
from cdss.workflows.predict import answer
from cdss.workflows.registry import ModelRef, offered_models, task_names

# The other models wait, so that a browser can have the cores to draw the first page.
_FIRST_PAGE_SECONDS = 2


def warm_up(store: Store) -> None:
    """Answer each task's example with each model, the defaults first.

    Whatever is missing or broken is left to the first request for it, which can tell the user.
    """
    offers = [offered_models(store, name) for name in task_names(store)]
    for default, *_ in offers:
        _try_out(store, default)
    time.sleep(_FIRST_PAGE_SECONDS)
    for ref in filter(None, chain(*zip_longest(*(others for _, *others in offers)))):
        _try_out(store, ref)


def _try_out(store: Store, ref: ModelRef) -> None:
    with suppress(InputError, NotReadyError):
        model = load_model(store, ref, train=False)
        result_card(answer(store, ref, model, model.task.example))
