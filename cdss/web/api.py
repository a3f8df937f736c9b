"""The JSON API."""

import asyncio
import math
import time
from collections.abc import Sequence
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from pydantic_core import ValidationError, to_json

from cdss.schema.plain import plain
from cdss.schema.problems import InputError, Problem
from cdss.version import __version__
from cdss.web import api_schema as schema
from cdss.web.access import Visitor
from cdss.web.guard import problem_response
from cdss.web.services import Services
from cdss.workflows.loading import NotReadyError
from cdss.workflows.models import list_models
from cdss.workflows.predict import answer
from cdss.workflows.registry import (
    ModelRef,
    NotFoundError,
    check_offered,
    find_model,
    find_task,
    task_names,
)

_WAIT_FOR_TRAINING_SECONDS = 60
_QUICK_SECONDS = 0.003


class _Predictor:
    """Answers in the event loop where that has lately cost less than handing over to a thread."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._seconds: dict[ModelRef, float] = {}

    async def respond(self, task: str, body: schema.PredictRequest, visitor: Visitor) -> Response:
        ref = find_model(self._services.store, task, body.model)
        if body.model and not visitor.is_researcher:
            check_offered(self._services.store, ref)
        deadline = time.monotonic() + _WAIT_FOR_TRAINING_SECONDS
        while time.monotonic() < deadline:
            try:
                if self._seconds.get(ref, math.inf) < _QUICK_SECONDS:
                    return self._answer(ref, body)
                return await run_in_threadpool(self._answer, ref, body)
            except NotReadyError:
                await asyncio.sleep(0.25)
        waiting = InputError("This model is still being trained. Ask again shortly.")
        return problem_response(503, waiting, **{"Retry-After": "10"})

    def _answer(self, ref: ModelRef, body: schema.PredictRequest) -> Response:
        started = time.thread_time()
        model = self._services.preparer.model(ref)
        result = answer(self._services.store, ref, model, body.values, threshold=body.threshold)
        response = _json(result.contents(what_ifs=body.what_ifs))
        self._seconds[ref] = time.thread_time() - started
        return response


def add_api(app: FastAPI, services: Services) -> None:
    router, store = APIRouter(prefix="/api/v1"), services.store

    predictor = _Predictor(services)

    # FastAPI's own reading of the body and the path would add a tenth to the time.
    @app.post(
        schema.PREDICT, responses=schema.PREDICT_RESPONSES, openapi_extra=schema.predict_inputs()
    )
    async def predict(request: Request) -> Response:
        """One patient's risk. A model that is still being trained is waited for, up to a minute."""
        try:
            body = schema.PredictRequest.model_validate_json(await request.body())
        except ValidationError as error:
            raise _unquoted(error.errors(), depth=0) from None
        return await predictor.respond(request.path_params["task"], body, request.state.visitor)

    @router.get("/health")
    async def health() -> Response:
        """Answers without a login."""
        return _json({"status": "ok", "version": __version__})

    @router.get("/tasks")
    def tasks() -> Response:
        """Every task's declaration."""
        return _json(plain({"tasks": [find_task(store, name) for name in task_names(store)]}))

    @router.get("/tasks/{task}", responses={404: schema.REFUSAL})
    def task(task: str) -> Response:
        """One task's variables, event and threshold."""
        return _json(plain(find_task(store, task)))

    @router.get("/models")
    def models(request: Request) -> Response:
        """The models with their performance. Only researchers are shown candidates."""
        everything = request.state.visitor.is_researcher
        shown = [m for m in list_models() if everything or m.status != "candidate"]
        return _json({"models": [model.to_json() for model in shown]})

    @router.get("/openapi.json", include_in_schema=False)
    def openapi() -> dict[str, Any]:
        return app.openapi()

    app.include_router(router)
    generated = app.openapi
    app.openapi = lambda: schema.with_tasks(generated(), store)  # type: ignore[method-assign]
    app.add_exception_handler(InputError, _refuse)
    app.add_exception_handler(RequestValidationError, _refuse)


def _json(value: object) -> Response:
    return Response(to_json(value, inf_nan_mode="null"), media_type="application/json")


def _unquoted(faults: Sequence[Any], *, depth: int) -> InputError:
    """Pydantic's own report would echo the patient's values. Its places start at ``depth``."""
    return InputError(
        Problem(fault["msg"], ".".join(map(str, fault["loc"][depth : depth + 2])) or "body")
        for fault in faults[:50]
    )


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        error = _unquoted(error.errors(), depth=1)
    assert isinstance(error, InputError)
    return problem_response(404 if isinstance(error, NotFoundError) else 422, error)
