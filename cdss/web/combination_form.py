"""The risk of two or three chosen factor values."""

from typing import TYPE_CHECKING

import gradio as gr

from cdss.reports.card import sections_html
from cdss.reports.document import Section
from cdss.schema.problems import InputError
from cdss.web.access import Visitor
from cdss.web.handlers import Values, message_box, on, picked
from cdss.web.outcome_form import NO_COLUMN
from cdss.web.private_files import LIFETIME_SECONDS

if TYPE_CHECKING:
    from cdss.workflows.rank import RankingRun


class CombinationForm:
    """``state`` holds the ranking that the form answers from."""

    def __init__(self) -> None:
        self.state = gr.State(None, time_to_live=LIFETIME_SECONDS)
        with gr.Column(elem_classes="fields"):
            self._group = gr.Dropdown(label="Among", interactive=True, filterable=False)
            self._menus = [
                gr.Dropdown(label=f"{place} factor", interactive=True)
                for place in ("First", "Second", "Third")
            ]
        self._answer = message_box()
        self.outputs = [self.state, self._group, *self._menus, self._answer]
        inputs = [self.state, self._group]
        on(picked(self._group), self._group_chosen, inputs, self._menus, message=self._answer)
        on(
            [menu.change for menu in self._menus],
            self._combine,
            [*inputs, *self._menus],
            [self._answer],
            message=self._answer,
            trigger_mode="always_last",
        )

    def showing(self, run: "RankingRun") -> Values:
        groups = [(group.name, position) for position, group in enumerate(run.groups)]
        return {
            self.state: run,
            self._group: gr.update(choices=groups, value=0),
            self._answer: "",
            **self._offering(run, 0),
        }

    def run(self, values: Values) -> "RankingRun":
        if values[self.state] is None:
            raise InputError("Rank the factors first. A result is kept for an hour at most.")
        return values[self.state]

    def _offering(self, run: "RankingRun", group: int) -> Values:
        choices = [
            (f"{factor.name}: {name}", f"{factor.position} {level}")
            for factor in run.groups[group].factors
            for level, name in enumerate(factor.levels.names)
        ]
        return {menu: gr.update(choices=[NO_COLUMN, *choices], value="") for menu in self._menus}

    def _group_chosen(self, values: Values, visitor: Visitor) -> Values:
        return self._offering(self.run(values), values[self._group])

    def _combine(self, values: Values, visitor: Visitor) -> Values:
        from cdss.reports.factor_combinations import combination_blocks

        picks = [values[menu].split() for menu in self._menus if values[menu]]
        if not picks:
            return {}
        chosen = {int(factor): int(level) for factor, level in picks}
        if len(chosen) < len(picks):
            raise InputError("One factor is chosen twice. Choose different factors.")
        group = self.run(values).groups[values[self._group]]
        blocks = combination_blocks(group, [group.combinations.of(chosen)])
        return {self._answer: sections_html([Section("", blocks)])}
