"""From a table to validated candidates, saved and reported."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from cdss.algorithms.catalogue import ALGORITHMS
from cdss.modelling.recipe import Recipe
from cdss.modelling.training import fit_recipes
from cdss.reports.audit import audit_section
from cdss.reports.document import Document, Grid, Section, Text
from cdss.reports.training import UPDATE_TITLE, leaderboard_section, verdict
from cdss.schema.audit import Audit
from cdss.schema.plain import plain
from cdss.stats.leaderboard import Entry, Leaderboard
from cdss.store.store import current_store
from cdss.tables.export import Exported, write_table
from cdss.tasks.equations import EQUATIONS
from cdss.workflows.contest import contest, published_entry
from cdss.workflows.models import acting_user
from cdss.workflows.plan import Plan
from cdss.workflows.preparation import prepare
from cdss.workflows.progress import Evolution, Generation, OnProgress, Progress, ignore
from cdss.workflows.table_input import (
    TableSource,
    Values,
    check_output,
    open_table,
    select,
    write_report,
)
from cdss.workflows.training_report import training_report


@dataclass(frozen=True, kw_only=True, eq=False)
class TrainingRun:
    """``models`` are saved as candidates, best first. ``risks`` are out of fold, by row."""

    task: str
    audit: Audit
    board: Leaderboard
    document: Document
    risks: Mapping[str, Exported]

    @property
    def n(self) -> int:
        return self.audit.n

    @property
    def events(self) -> int:
        return self.audit.events

    @property
    def models(self) -> Sequence[Entry]:
        return self.board.candidates

    def summary(self) -> list[Section]:
        """The proposals that applied, the leaderboard, and what to do next."""
        saved = Grid(("Id", "Model"), [(entry.id, entry.label) for entry in self.models])
        cue = Text(f"Physicians see one after: cdss models promote {self.models[0].id}")
        equations = [s for s in self.document.sections if s.title == UPDATE_TITLE]
        return [
            audit_section(self.audit),
            leaderboard_section(self.board),
            *equations,
            Section("Saved as candidates", [saved, cue]),
        ]

    def to_json(self) -> dict[str, Any]:
        def row(entry: Entry) -> dict[str, Any]:
            return {"id": entry.id, "algorithm": entry.algorithm, **entry.performance.summary()}

        return plain(
            {
                "task": self.task,
                "n": self.n,
                "events": self.events,
                "models": [row(entry) for entry in self.models],
                "baselines": [row(entry) for entry in self.board.baselines],
                "corrected_auc": self.board.corrected,
                "verdict": [line.text for line in verdict(self.board)],
                "audit": self.audit,
            }
        )


def train(
    table: TableSource,
    *,
    outcome: str,
    event: Values,
    task: str | None = None,
    name: str | None = None,
    sheet: str | None = None,
    patients: str = "",
    report: str | Path | None = None,
    risks: str | Path | None = None,
    user: str | None = None,
    on_progress: OnProgress = ignore,
    **options: Any,
) -> TrainingRun:
    """Train for an existing ``task``, or for a new question called ``name``, or as the file is.

    ``options`` are the fields of ``Plan`` and of ``Choices``. ``patients`` tells physicians who
    they were. ``report`` and ``risks`` name an HTML and a CSV file to write.
    """
    planned = {f.name: options.pop(f.name) for f in fields(Plan) if f.name in options}
    plan = Plan(**planned)
    plan.check()
    for path in (report, risks):
        check_output(path, table)
    store = current_store()
    store.check_writable()
    on_progress(Progress("Reading the table"))
    dataset = prepare(open_table(table, sheet), select(outcome, event, **options), task, name)
    if patients:
        dataset = replace(dataset, cohort=replace(dataset.cohort, source=patients))

    published = published_entry(dataset)
    recipes = plan.recipes(has_equation=published is not None)
    yardstick = Recipe("logistic", repeats=plan.repeats, random_state=plan.random_state)
    evolution: Evolution = {}

    def on_generation(key: str, generation: int, fitness: float) -> None:
        point = Generation(ALGORITHMS[key].label, generation, fitness)
        point.add_to(evolution)
        on_progress(point)

    on_progress(Progress("Training"))
    fits = fit_recipes(
        dataset.task,
        dataset.cohort,
        recipes if yardstick in recipes else [*recipes, yardstick],
        base=EQUATIONS.get(dataset.task.default_model),
        on_fit=lambda done, total: on_progress(Progress("Training", done, total)),
        on_generation=on_generation,
    )
    on_progress(Progress("Comparing the models"))
    by_id = {store.new_id(fit): fit for fit in fits[: len(recipes)]}
    plain_logistic = next(fit for fit in fits if fit.recipe == yardstick)
    board, out_of_fold = contest(dataset, by_id, plain_logistic, published)
    document = training_report(dataset, board, by_id, evolution)

    on_progress(Progress("Saving"))
    for model_id, fit in by_id.items():
        store.add(model_id, fit, user=acting_user(user))
    run = TrainingRun(
        task=dataset.task.name,
        audit=dataset.audit,
        board=board,
        document=document,
        risks=out_of_fold,
    )
    write_report(document, report)
    if risks:
        write_table(risks, [run.risks])
    return run
