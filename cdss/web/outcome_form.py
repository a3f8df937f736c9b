"""Naming a table's outcome, filtering its rows and choosing its patient id."""

from collections.abc import Sequence
from typing import Any

import gradio as gr

from cdss.schema.audit import ColumnProfile
from cdss.schema.problems import InputError
from cdss.tables.roles import outcome_values
from cdss.tables.table import Table
from cdss.web.access import Visitor
from cdss.web.handlers import Values, message_box, on, picked
from cdss.web.table_form import TableForm

NO_COLUMN = ("(none)", "")
_MOST_VALUES = 60


def _counted(table: Table, column: str | None) -> list[tuple[str, str]]:
    counts = outcome_values(table, column) if column else {}
    if len(counts) > _MOST_VALUES:
        raise InputError(
            f"{column} has {len(counts):,} different values. Choose a column with {_MOST_VALUES} "
            "at most."
        )
    return [(f"{value} ({n:,} rows)", value) for value, n in counts.items()]


class RowFilter:
    """Keeps the rows that have chosen values in one column."""

    def __init__(self, form: TableForm) -> None:
        self._form = form
        with gr.Row():
            self._column = gr.Dropdown(label="Filter rows by", interactive=True)
            self._values = gr.CheckboxGroup(label="Keep rows with", visible=False, interactive=True)
        message = message_box()
        self.inputs = [self._column, self._values]
        form.follow(self._reset, self.inputs)
        on(
            picked(self._column),
            self._list,
            [form.state, self._column],
            [self._values],
            message=message,
        )

    def where(self, values: Values) -> list[tuple[str, str]]:
        if values[self._column] and not values[self._values]:
            raise InputError(
                f"Tick the values of {values[self._column]} to keep, or filter by none."
            )
        return [(values[self._column], value) for value in values[self._values] or ()]

    def showing(self, table: Table, where: Sequence[tuple[str, str]]) -> Values:
        column, kept = where[0][0] if where else "", [value for _, value in where]
        return {
            self._column: gr.update(choices=[NO_COLUMN, *table.columns], value=column),
            self._values: gr.update(
                choices=_counted(table, column), value=kept, visible=bool(where)
            ),
        }

    def _reset(self, table: Table, profiles: Sequence[ColumnProfile], values: Values) -> Values:
        return self.showing(table, ())

    def _list(self, values: Values, visitor: Visitor) -> Values:
        choices = _counted(self._form.table(values), values[self._column])
        return {self._values: gr.update(choices=choices, value=[], visible=bool(choices))}


class OutcomeForm:
    """Gives ``outcome``, ``event`` and the row choices, as the workflows take them."""

    def __init__(self, form: TableForm) -> None:
        self._form = form
        with gr.Row():
            self.outcome = gr.Dropdown(
                label="Outcome column", info="What was found in the end", interactive=True
            )
            self.patient_id = gr.Dropdown(
                label="Patient id column",
                info="All rows of one patient stay in one fold",
                interactive=True,
            )
        with gr.Row():
            self._assigned = {
                option: gr.CheckboxGroup(label=label, visible=False, interactive=True)
                for option, label in (
                    ("event", "Event"),
                    ("non_event", "No event"),
                    ("leave_out", "Left out"),
                )
            }
        message = message_box()
        groups = list(self._assigned.values())
        form.follow(self._reset, [self.outcome, self.patient_id, *groups])
        on(picked(self.outcome), self._list, [form.state, self.outcome], groups, message=message)
        self._filter = RowFilter(form)
        self.controls = [self.outcome, self.patient_id, *groups, *self._filter.inputs]
        self.inputs = [form.state, *self.controls]

    def options(self, values: Values) -> dict[str, Any]:
        if not values[self.outcome]:
            raise InputError("Choose the outcome column.")
        if not values[self._assigned["event"]]:
            raise InputError(f"Tick the values of {values[self.outcome]} that are the event.")
        return {
            "outcome": values[self.outcome],
            **{option: values[group] or () for option, group in self._assigned.items()},
            "where": self._filter.where(values),
            "patient_id": values[self.patient_id] or "",
        }

    def showing(self, table: Table, options: dict[str, Any]) -> Values:
        """The updates that put on this form the ``options`` of another."""
        choices = _counted(table, options.get("outcome"))
        return {
            self.outcome: gr.update(choices=list(table.columns), value=options.get("outcome")),
            self.patient_id: gr.update(
                choices=[NO_COLUMN, *table.columns], value=options["patient_id"]
            ),
            **self._groups(choices, options),
            **self._filter.showing(table, options.get("where", ())),
        }

    def _groups(self, choices: Sequence[tuple[str, str]], ticked: dict[str, Any]) -> Values:
        """Of two values, the one that is not the event needs no assigning."""
        return {
            group: gr.update(
                choices=choices,
                value=list(ticked.get(option, ())),
                visible=len(choices) > (0 if option == "event" else 2),
            )
            for option, group in self._assigned.items()
        }

    def _reset(self, table: Table, profiles: Sequence[ColumnProfile], values: Values) -> Values:
        proposed = next((p.name for p in profiles if p.role == "patient id"), "")
        return self.showing(table, {"patient_id": proposed})

    def _list(self, values: Values, visitor: Visitor) -> Values:
        return self._groups(_counted(self._form.table(values), values[self.outcome]), {})
