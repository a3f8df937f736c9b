"""Who and what is ranked: one row for each person, no leak, and the groups of a column."""

from dataclasses import replace

import numpy as np

from cdss.algorithms.ranking.catalogue import MOST_GROUPS
from cdss.modelling.encoder import encoded_width
from cdss.modelling.factor_levels import factor_levels
from cdss.modelling.recipe import level_counts
from cdss.schema.audit import Leak
from cdss.schema.numbers import quote
from cdss.schema.problems import InputError
from cdss.stats.resampling import Flags
from cdss.tables.column_values import known_values, natural_order
from cdss.tables.dataset import Dataset, Selection, prepare_dataset
from cdss.tables.identifiers import names_a_site
from cdss.tables.leaks import suspect
from cdss.tables.table import Table

_MOST_COLUMNS, _MOST_CELLS = 1000, 200_000_000
_IMPLAUSIBLE_ODDS_RATIO = 200


def prepare_factors(table: Table, selection: Selection) -> Dataset:
    """The table as a cohort, without the audit's leaks or those that would only top a ranking."""
    dataset = prepare_dataset(table, selection)
    width = encoded_width(level_counts(dataset.task, dataset.cohort.names), "scaled")
    if width > (widest := min(_MOST_COLUMNS, _MOST_CELLS // dataset.audit.n)):
        raise InputError(
            f"A ranking of these rows takes at most {widest:,} columns, counting each level of a "
            f"category, and this table has {width:,}. Leave some out (--ignore)."
        )
    insisted = {table.find(column) for column in (*selection.predictors, *selection.kept)}
    known = {leak.column for leak in dataset.audit.leaks}
    found = [
        Leak(column, reason, column in insisted)
        for name in dataset.cohort.names
        if (column := dataset.columns[name]) not in known
        and (reason := _recruits(dataset, name) or _too_strong(dataset, name))
    ]
    aside = {leak.column: leak.reason for leak in found if not leak.kept}
    if aside:
        dataset = prepare_dataset(table, replace(selection, ignored=(*selection.ignored, *aside)))
    audit = dataset.audit
    doubts = [f"{column} was kept. {why}" for column, why, kept in found if kept]
    left_out = [f"{column} was left out. {why}" for column, why in aside.items()]
    audit = replace(
        audit,
        leaks=(*audit.leaks, *found),
        columns=tuple(replace(u, reason=aside.get(u.name, u.reason)) for u in audit.columns),
        warnings=(*left_out, *doubts, *audit.warnings),
        doubts=(*doubts, *audit.doubts),
    )
    return replace(dataset, audit=audit)


def _recruits(dataset: Dataset, name: str) -> str:
    """A centre or a batch that predicts the outcome shows where the cases were collected."""
    cohort, column = dataset.cohort, dataset.columns[name]
    if not names_a_site(column) or not dataset.task[name].levels:
        return ""
    n_columns = len(dataset.audit.columns)
    found = suspect(
        column, cohort.patients[name], cohort.outcome, ordered=False, n_columns=n_columns
    )
    return f"It seems to say where people were recruited. {found.reason}" if found else ""


def _too_strong(dataset: Dataset, name: str) -> str:
    """A two-valued factor whose odds ratio is beyond that of any cause.

    A diagnosis that only a third of the cases report settles too few rows for the audit to notice.
    """
    values = dataset.cohort.patients[name]
    if len(np.unique(values[~np.isnan(values)])) != 2:
        return ""
    levels = factor_levels(dataset.task[name], values, dataset.cohort.outcome)[0]
    contrast, ratio = levels.clearest, levels.clearest.odds_ratio
    if not (ratio.low > _IMPLAUSIBLE_ODDS_RATIO or ratio.high < 1 / _IMPLAUSIBLE_ODDS_RATIO):
        return ""
    return (
        f"Where it is {levels.names[contrast.level]}, {contrast.cases:,} of {contrast.people:,} "
        f"people are cases: the odds differ more than {_IMPLAUSIBLE_ODDS_RATIO}-fold."
    )


def first_rows(dataset: Dataset) -> Flags:
    """A person with several rows counts once, or the tests would be too sure of themselves."""
    groups = dataset.cohort.groups
    if not dataset.audit.repeated_patients:
        return np.ones(len(groups), dtype=bool)
    return np.isin(np.arange(len(groups)), np.unique(groups, return_index=True)[1])


def members_by(table: Table, dataset: Dataset, heading: str) -> dict[str, Flags]:
    """The dataset's rows at each known value of a column."""
    column = table.find(heading)
    if any(use.name == column and use.role == "outcome" for use in dataset.audit.columns):
        raise InputError(
            f"{quote(column)} is the outcome. Break the results down by another column."
        )
    rows = table.take(np.isin(table.row_numbers, dataset.row_numbers))
    values = known_values(rows.columns[column])
    if not 2 <= values.n_distinct <= MOST_GROUPS:
        raise InputError(
            f"{quote(column)} has {values.n_distinct:,} different values. To break the results "
            f"down (--by), choose a column with 2 to {MOST_GROUPS}."
        )
    shown = sorted(values.shown, key=natural_order)
    return {f"{column}: {text}": values.codes == values.shown.index(text) for text in shown}
