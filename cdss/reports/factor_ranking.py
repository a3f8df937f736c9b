"""The ranking of a group's factors, in words, tables and figures."""

import math
from collections.abc import Mapping, Sequence

from cdss.algorithms.ranking.standing_out import LEVEL, N_SHUFFLES
from cdss.modelling.factor_analysis import MAPPED_FACTORS, Factor, FactorGroup
from cdss.reports.document import Block, Chart, Grid, Section, Text, plot_text
from cdss.reports.figure_style import COLOURS, new_figure
from cdss.reports.wording import figure
from cdss.schema.estimate import Estimate
from cdss.stats.odds import Contrast

SYNTHETIC = Text("This table is synthetic. Nothing here is true of any real cancer.", warning=True)

_MOST_SHOWN = 20
_LONGEST_LABEL = 22


def opening_section(
    leaks: Mapping[str, str], warnings: Sequence[str], *, synthetic: bool
) -> Section:
    cautions = [
        *(
            f"{name} gives away the outcome, and was set aside. {why}"
            for name, why in leaks.items()
        ),
        *warnings,
    ]
    about = (
        "These are associations, not causes. No statistic can tell when a value was recorded, so "
        "leave out every column that was filled in at or after the diagnosis."
    )
    return Section(
        "Before you read",
        [*[SYNTHETIC] * synthetic, *(Text(text, warning=True) for text in cautions), Text(about)],
    )


def ranking_section(group: FactorGroup) -> Section:
    subsets = group.ranking.n_subsets
    blocks: list[Block] = [
        verdict(group),
        Text(
            f"{group.n:,} people, {group.events:,} of them cases, and {len(group.factors):,} "
            f"factors, ranked in {subsets:,} balanced subset{'s' * (subsets > 1)}."
        ),
        _factor_grid(group),
        Text(
            "The range in brackets holds 95% of the places when the people are resampled. An odds "
            "ratio is crude, for the level that differs most clearly; its interval does not allow "
            "for that choice. The adjusted p does allow for trying every factor."
        ),
        *_pruning(group),
        *([Text(f"Caps: {' '.join(group.caps)}")] if group.caps else []),
        _heat_map(group),
        *_map(group),
    ]
    return Section(f"Ranking ({group.name})", blocks)


def details_section(group: FactorGroup) -> Section:
    rows = [
        (
            *(f"{factor.place.value:.0f}", factor.name, _comparison(factor, contrast)),
            *(f"{contrast.people:,}", f"{contrast.cases:,}", _ratio(contrast.odds_ratio)),
        )
        for factor in group.factors
        for contrast in factor.levels.contrasts
    ]
    header = ("Place", "Factor", "Comparison", "People", "Cases", "Odds ratio")
    return Section(f"Every factor and level ({group.name})", [Grid(header, rows)], appendix=True)


def verdict(group: FactorGroup) -> Text:
    standing = [factor.name for factor in group.factors if factor.stands_out]
    test = f"{N_SHUFFLES} shuffles of the outcome, at the {LEVEL:.0%} level"
    if not standing:
        return Text(f"No factor stands out ({test}). This order may be chance.", warning=True)
    return Text(f"Standing out from chance ({test}): {', '.join(standing)}.")


def _factor_grid(group: FactorGroup) -> Grid:
    voters = sum(ranker.vote > 0 for ranker in group.ranking.rankers)
    rows = [
        (
            figure(factor.place, 0),
            factor.name,
            factor.levels.clearest.direction,
            _ratio(factor.levels.clearest.odds_ratio),
            _comparison(factor, factor.levels.clearest),
            f"{factor.p_value:.3f}",
            f"{group.ranking.consensus[factor.position]:.1f}",
            f"{group.ranking.top_ten[factor.position]} of {voters}",
        )
        for factor in group.factors[:_MOST_SHOWN]
    ]
    header = ("Place", "Factor", "Odds", "Odds ratio", "Comparison", "Adjusted p", "Mean rank")
    caption = f"The first {_MOST_SHOWN} factors" if len(group.factors) > _MOST_SHOWN else ""
    return Grid((*header, "In a top ten"), rows, caption)


def _comparison(factor: Factor, contrast: Contrast) -> str:
    names = factor.levels.names
    return f"{names[contrast.level]} against {names[contrast.reference]}"


def _ratio(estimate: Estimate) -> str:
    if math.isinf(estimate.value):
        return f"above {estimate.low:.2f}"
    return f"below {estimate.high:.2f}" if estimate.value == 0 else figure(estimate, 2)


def _pruning(group: FactorGroup) -> list[Text]:
    pruned = ", ".join(f"{name} ({reason})" for name, reason in group.pruned.items())
    lines = [f"Pruned, and so not ranked: {pruned}."] * bool(pruned)
    lines += [f"People pruned for gaps: {group.n_people_dropped:,}."] * bool(group.n_people_dropped)
    return [Text(line) for line in lines]


def _heat_map(group: FactorGroup) -> Chart:
    shown, ranking = group.factors[:_MOST_SHOWN], group.ranking
    columns = [factor.position for factor in shown]
    chart = new_figure(x="", y="", height=190 + 22 * len(shown))
    chart.add_heatmap(
        z=ranking.ranks[:, columns].T.round(1),
        x=[ranker.label + " *" * (not ranker.vote) for ranker in ranking.rankers],
        y=[f"{plot_text(f.name, longest=_LONGEST_LABEL)} · {f.place.value:.0f}" for f in shown],
        customdata=ranking.rank_spread[:, columns].T.round(1),
        hovertemplate="%{y}<br>%{x}: mean rank %{z}, SD %{customdata}<extra></extra>",
        texttemplate="%{z:.0f}",
        colorscale="Blues_r",
        showscale=False,
        xgap=1,
        ygap=1,
    )
    chart.update_yaxes(autorange="reversed", dtick=1, showgrid=False)
    chart.update_xaxes(side="top", tickangle=-90, dtick=1, showgrid=False)
    caption = "Each ranker's mean rank over the subsets. Rank 1 is the strongest."
    blind = any(not ranker.vote for ranker in ranking.rankers)
    return Chart(chart, caption + " * Never sees the outcome, and has no vote." * blind)


def _map(group: FactorGroup) -> list[Chart]:
    if group.map is None:
        return []
    points, is_case = group.map
    chart = new_figure(x="", y="", height=380)
    for rows, name, colour, symbol in (
        (~is_case, "Controls", COLOURS[0], "circle-open"),
        (is_case, "Cases", COLOURS[1], "x-thin-open"),
    ):
        marker = {"color": colour, "symbol": symbol, "size": 7}
        x, y = points[rows].T
        chart.add_scatter(x=x, y=y, name=name, mode="markers", marker=marker, hoverinfo="skip")
    chart.update_xaxes(visible=False).update_yaxes(visible=False)
    caption = (
        f"t-SNE of {is_case.sum()} cases and {(~is_case).sum()} controls, by the first "
        f"{min(MAPPED_FACTORS, len(group.factors))} factors. Neighbours are alike; larger "
        "distances mean nothing."
    )
    return [Chart(chart, caption)]
