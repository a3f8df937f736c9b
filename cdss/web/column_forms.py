"""Which columns are predictors: matched to a task's variables, or chosen for a new question."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import gradio as gr

from cdss.schema.audit import ColumnProfile
from cdss.schema.problems import InputError
from cdss.schema.task import Task
from cdss.tables.matching import match_columns
from cdss.tables.table import Table
from cdss.web.access import Visitor
from cdss.web.handlers import Signal, Values, html, on, problems_html
from cdss.web.outcome_form import NO_COLUMN
from cdss.web.table_form import TableForm

_MOST_MENUS = 100


class MappingForm:
    """One menu for each variable of the task that ``task_of`` finds for the value of ``picker``."""

    def __init__(self, form: TableForm, picker: Any, task_of: Callable[[Any], Task | None]) -> None:
        self._task_of = task_of
        self.chosen = gr.State({})
        redraw = Signal()

        def start_afresh(*_: object) -> Values:
            return {**redraw.send(), self.chosen: {}}

        form.follow(start_afresh, [redraw.box, self.chosen])
        on(picker.change, start_afresh, [], [redraw.box, self.chosen], trigger_mode="always_last")
        gr.render([form.state, picker], [redraw.sent], queue=False, show_progress="hidden")(
            self._draw
        )

    def mapping(self, values: Values) -> dict[str, str]:
        """The user's corrections. The workflows match the other variables as the menus show."""
        return dict(values[self.chosen])

    def _draw(self, table: Table | None, picked: Any) -> None:
        try:
            task = self._task_of(picked) if table else None
        except InputError as error:
            html(problems_html(error))
            return
        if table is None or task is None:
            return
        matched = _matches(task, table)
        with gr.Column(elem_classes="fields"):
            for variable in task.variables[:_MOST_MENUS]:
                menu = gr.Dropdown(
                    [NO_COLUMN, *table.columns],
                    value=matched.get(variable.name, ""),
                    label=f"Column for {variable.label}",
                    interactive=True,
                )
                correct = partial(self._correct, variable.name, menu)
                on(menu.change, correct, [menu, self.chosen], [self.chosen])

    def _correct(self, name: str, menu: gr.Dropdown, values: Values, visitor: Visitor) -> Values:
        return {self.chosen: {**values[self.chosen], name: values[menu] or ""}}


def _matches(task: Task, table: Table) -> Mapping[str, str]:
    """A variable that several columns fit starts without one. The next step asks which is meant."""
    try:
        return match_columns(task, table)
    except InputError as error:
        return match_columns(task, table, {p.column: "" for p in error.problems if p.column})


class RolesForm:
    """The proposed predictors and categories of a new question, to be confirmed."""

    def __init__(self, form: TableForm) -> None:
        self._predictors = gr.CheckboxGroup(
            label="Predictors",
            info="Tick only what is known at the moment of the decision. The outcome and the "
            "patient id are never used",
            interactive=True,
        )
        self._categories = gr.Dropdown(
            label="Read as categories",
            info="Add any column of codes, such as 1 for round and 2 for oval",
            multiselect=True,
            interactive=True,
        )
        self._profiles = gr.State(())
        self.controls = [self._predictors, self._categories]
        self.inputs = [*self.controls, self._profiles]
        form.follow(self._propose, self.inputs)

    def options(self, values: Values) -> dict[str, Any]:
        """Where the ticks depart from the proposals, as the workflows take it."""
        profiles: Sequence[ColumnProfile] = values[self._profiles]
        ticked, categories = set(values[self._predictors]), set(values[self._categories])
        types = {p.name: "category" if p.name in categories else "number" for p in profiles}
        return {
            "ignore": [p.name for p in profiles if p.role == "predictor" and p.name not in ticked],
            "keep": [p.name for p in profiles if p.role != "predictor" and p.name in ticked],
            "types": {
                p.name: types[p.name]
                for p in profiles
                if p.name in ticked and types[p.name] != p.type
            },
        }

    def showing(self, profiles: Sequence[ColumnProfile], options: Mapping[str, Any]) -> Values:
        """The updates that put on this form the ``options`` of another."""
        names = [p.name for p in profiles]
        ignore, keep, types = (options.get(name, {}) for name in ("ignore", "keep", "types"))
        ticked = [
            p
            for p in profiles
            if p.name in keep or (p.role == "predictor" and p.name not in ignore)
        ]
        categories = [p.name for p in profiles if types.get(p.name, p.type) == "category"]
        return {
            self._profiles: profiles,
            self._predictors: gr.update(choices=names, value=[p.name for p in ticked]),
            self._categories: gr.update(choices=names, value=categories),
        }

    def _propose(self, table: Table, profiles: Sequence[ColumnProfile], values: Values) -> Values:
        return self.showing(profiles, {})
