"""The pieces of training that a worker does alone."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from cdss.algorithms.catalogue import ALGORITHMS
from cdss.modelling.model import Model
from cdss.modelling.pipeline import OnGeneration, RiskPipeline, fit_encoder
from cdss.modelling.recipe import Recipe, level_counts
from cdss.modelling.refits import refit_on_half
from cdss.modelling.updating import EquationEncoder, covered_rows
from cdss.schema.cohort import Cohort
from cdss.schema.problems import InputError
from cdss.schema.task import Task
from cdss.stats.resampling import Floats, Groups

FINAL = -1
"""The fold that holds no row, so that the fit without it sees them all."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Plan:
    """One recipe with its patients. ``folds`` has one line per repeat."""

    recipe: Recipe
    cohort: Cohort
    n_levels: Sequence[int]
    folds: Groups
    equation: EquationEncoder | None = None

    def fit_without(
        self, repeat: int, fold: int, on_generation: OnGeneration | None = None
    ) -> tuple[RiskPipeline, Floats]:
        """The pipeline, and its risks for the fold that it did not see."""
        held_out = self.folds[repeat] == fold
        seen = self.cohort.take(~held_out)
        with self._training():
            pipeline = RiskPipeline.fit(
                self.recipe,
                self.n_levels,
                seen.values,
                seen.outcome,
                seen.groups,
                equation=self.equation,
                on_generation=on_generation,
            )
            risk = pipeline.risk(self.cohort.values[held_out]) if held_out.any() else np.empty(0)
        return pipeline, risk

    def refit(self, numbers: Sequence[int]) -> list[RiskPipeline]:
        with self._training():
            encoder = fit_encoder(self.recipe, self.n_levels, self.cohort.values, self.equation)
            return [refit_on_half(self.recipe, encoder, self.cohort, n) for n in numbers]

    @contextmanager
    def _training(self) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            label = ALGORITHMS[self.recipe.algorithm].label
            raise InputError(f"{label} could not be trained: {error}") from error


def make_plan(
    task: Task, cohort: Cohort, recipe: Recipe, folds: Groups, base: Model | None
) -> Plan:
    """An algorithm that starts from the equation ``base`` gets only the rows that it covers."""
    n_levels = level_counts(task, cohort.names)
    if base is None or not ALGORITHMS[recipe.algorithm].needs_equation:
        return Plan(recipe=recipe, cohort=cohort, n_levels=n_levels, folds=folds)
    covered = covered_rows(base, cohort)
    return Plan(
        recipe=replace(recipe, equation=base.key),
        cohort=cohort.take(covered),
        n_levels=n_levels,
        folds=folds[:, covered],
        equation=EquationEncoder(base, [task[name] for name in cohort.names]),
    )
