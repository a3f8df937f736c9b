"""The API's request, and the OpenAPI schema that the task declarations generate."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from cdss.schema.problems import Problem
from cdss.schema.task import Task
from cdss.store.store import Store
from cdss.tables.limits import MAX_COLUMNS
from cdss.workflows.registry import find_task, task_names

PREDICT = "/api/v1/tasks/{task}/predict"


class PredictRequest(BaseModel):
    """Values may be written as on the form. An absent or null one is unknown."""

    model_config = ConfigDict(extra="forbid", strict=True)

    values: dict[str, bool | int | float | str | None] = Field(max_length=MAX_COLUMNS)
    model: str | None = Field(None, description="An id or a key. By default, the task's.")
    threshold: float | None = Field(None, gt=0, lt=1, description="By default, the task's.")
    what_ifs: bool = Field(False, description="Add the risk with each input changed.")


class Interval(BaseModel):
    low: float | None
    high: float | None


class Estimate(Interval):
    """A figure with its 95% interval."""

    value: float | None


class Performance(BaseModel, extra="allow"):
    """On patients whom the model never saw. The shares are at ``threshold``."""

    n: int
    events: int
    auc: Estimate
    accuracy: Estimate
    sensitivity: Estimate
    specificity: Estimate
    threshold: float
    validated_on: str


class PredictResponse(BaseModel, extra="allow"):
    """``risk`` is the chance of ``event``. Show the ``notes`` to whoever reads it."""

    event: str
    risk: float = Field(ge=0, le=1)
    prediction: str
    threshold: float
    interval: Interval | None
    too_close_to_call: bool
    model: str
    inputs: dict[str, float | str]
    unknown: list[str]
    performance: Performance
    notes: list[str]
    findings: list[dict[str, Any]]


class Refusal(BaseModel, extra="allow"):
    """Every problem at once. ``column`` names the variable."""

    error: str
    problems: list[Problem]


REFUSAL: dict[str, Any] = {"model": Refusal}
PREDICT_RESPONSES: dict[int | str, dict[str, Any]] = {
    200: {"model": PredictResponse},
    404: {**REFUSAL, "description": "No such task or model."},
    422: {**REFUSAL, "description": "A value is unreadable, missing or outside the model's range."},
    503: {**REFUSAL, "description": "The model is still being trained."},
}


def predict_inputs() -> dict[str, Any]:
    """What the general prediction route takes."""
    task = {"name": "task", "in": "path", "required": True, "schema": {"type": "string"}}
    return {"parameters": [task], "requestBody": _body(schema=PredictRequest.model_json_schema())}


def with_tasks(generated: Mapping[str, Any], store: Store) -> dict[str, Any]:
    """The schema with one more path for each task, which spells out its variables."""
    schema = deepcopy(dict(generated))
    schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    schema["security"] = [{}, {"token": []}]
    for name in task_names(store):
        task = find_task(store, name)
        request = PredictRequest.model_json_schema()
        request["properties"]["values"] = _values_schema(task)
        schema["paths"][PREDICT.format(task=name)] = {
            "post": {
                "summary": task.title,
                "operationId": f"predict-{name}",
                "requestBody": _body(schema=request, example={"values": dict(task.example)}),
                "responses": schema["paths"][PREDICT]["post"]["responses"],
            }
        }
    return schema


def _body(**content: object) -> dict[str, Any]:
    return {"required": True, "content": {"application/json": content}}


def _values_schema(task: Task) -> dict[str, Any]:
    properties = {
        variable.name: {
            "title": variable.label,
            "description": variable.accepted(),
            "type": ["number", "string", "null", *["boolean"] * (variable.kind == "flag")],
        }
        for variable in task.variables
    }
    return {"type": "object", "properties": properties, "additionalProperties": False}
