"""cdss models list, show, promote, rollback, delete and build."""

from typing import Annotated

from typer import Argument, Option, Typer

import cdss
from cdss.cli.output import Json, emit, repairable
from cdss.cli.progress import progress_bar

app = Typer(help="List, inspect, promote and delete models.", no_args_is_help=True)

Model = Annotated[str, Argument(metavar="M", help="A model's id, or a key with --task.")]
OfTask = Annotated[str | None, Option("--task", help="The task that is meant.")]


@app.command("list")
def list_all(task: OfTask = None, as_json: Json = False) -> None:
    """List the equations, the built-in models and those trained here."""
    from cdss.reports.models import models_section

    with repairable(as_json):
        models = cdss.list_models(task)
        listed = {"models": [model.to_json() for model in models]}
        emit(as_json, listed, lambda: [models_section("Models", models)])


@app.command()
def show(model: Model, task: OfTask = None, as_json: Json = False) -> None:
    """Show a model's inputs, recipe, evidence and history."""
    with repairable(as_json):
        details = cdss.show_model(model, task=task)
        emit(as_json, details.to_json(), details.sections)


@app.command()
def promote(model: Model, task: OfTask = None, as_json: Json = False) -> None:
    """Make a model its task's default."""
    with repairable(as_json):
        done = cdss.promote_model(model, task=task)
        emit(as_json, done.to_json(), lambda: f"{done.id} is now the default of {done.task}.")


@app.command()
def rollback(
    promoted: Annotated[str, Argument(help="A promoted model's id, or a task for its latest.")],
    as_json: Json = False,
) -> None:
    """Withdraw a promotion, so that the model before it serves again."""
    with repairable(as_json):
        event = cdss.roll_back(promoted)
        emit(as_json, event, lambda: f"{event.model} no longer serves {event.task}.")


@app.command()
def delete(model: Model, task: OfTask = None, as_json: Json = False) -> None:
    """Delete a model that was trained here, with its training rows."""
    with repairable(as_json):
        done = cdss.delete_model(model, task=task)
        emit(as_json, done.to_json(), lambda: f"{done.id} is deleted.")


@app.command()
def build(as_json: Json = False) -> None:
    """Train the built-in models that are not saved yet."""
    with repairable(as_json):
        with progress_bar() as on_progress:
            built = cdss.build_models(on_progress=on_progress)
        emit(
            as_json, {"built": built}, lambda: f"Built {len(built)}. All built-in models are ready."
        )
