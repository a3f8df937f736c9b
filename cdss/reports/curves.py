"""The figures by which models are judged."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from cdss.reports.document import plot_text
from cdss.reports.figure_style import COLOURS, line_style, new_figure
from cdss.reports.wording import share, threshold_percent
from cdss.schema.estimate import Estimate
from cdss.schema.evidence import THRESHOLDS, Cut, Performance
from cdss.stats.calibration import calibration_curve
from cdss.stats.discrimination import sweep
from cdss.stats.leaderboard import Entry
from cdss.stats.resampling import Flags, Floats
from cdss.stats.thresholds import cut_at, net_benefit

_GUIDE = {"color": "#94a3b8", "width": 1}


def _line(x: Any, y: Any, name: str, style: Mapping[str, Any]) -> dict[str, Any]:
    points = {"x": np.round(x, 4).tolist(), "y": np.round(y, 4).tolist()}
    return {"type": "scatter", "mode": "lines", "name": plot_text(name), "line": style, **points}


def _curves(
    entries: Sequence[Entry],
    had_event: Flags,
    points: Callable[[Flags, Floats], Sequence[Floats]],
    *,
    x: str,
    y: str,
    guide: tuple[str, Sequence[float]],
) -> Any:
    figure = new_figure(x=x, y=y, height=480)
    for position, entry in enumerate(entries):
        across, up = points(had_event[entry.covered], entry.risk[0, entry.covered])
        figure.add_trace(_line(across, up, entry.label, line_style(position)))
    figure.add_trace(_line([0, 1], guide[1], guide[0], _GUIDE))
    axis = {"range": [-0.02, 1.02], "tickformat": ".0%"}
    return figure.update_layout(xaxis=axis, yaxis=axis)


def roc_figure(entries: Sequence[Entry], had_event: Flags) -> Any:
    def points(outcome: Flags, risk: Floats) -> list[Floats]:
        return [np.append(0, rate) for rate in sweep(outcome, risk)[:2]]

    guide = ("Chance", [0, 1])
    return _curves(entries, had_event, points, x="1 − specificity", y="Sensitivity", guide=guide)


def precision_recall_figure(entries: Sequence[Entry], had_event: Flags) -> Any:
    def points(outcome: Flags, risk: Floats) -> Sequence[Floats]:
        return sweep(outcome, risk)[1:]

    guide = ("Share of events", [had_event.mean()] * 2)
    return _curves(entries, had_event, points, x="Recall (sensitivity)", y="Precision", guide=guide)


def calibration_figure(entries: Sequence[Entry], had_event: Flags) -> Any:
    axes = {"x": "Predicted risk", "y": "Observed share of events"}
    return _curves(entries, had_event, calibration_curve, **axes, guide=("Ideal", [0, 1]))


def decision_figure(entries: Sequence[Entry]) -> Any:
    """Net benefit is per patient, so the entries must share their rows."""
    first = entries[0].performance
    figure = new_figure(x="Threshold", y="Net benefit", height=480)
    for position, entry in enumerate(entries):
        p = entry.performance
        benefit = net_benefit(np.array(p.true_positives), np.array(p.false_positives), n=p.n)
        figure.add_trace(_line(THRESHOLDS, benefit, entry.label, line_style(position)))
    everyone = net_benefit(first.events, first.n - first.events, n=first.n)
    figure.add_trace(_line(THRESHOLDS, everyone, "Act on everyone", _GUIDE))
    figure.add_trace(_line([0, 1], [0, 0], "Act on nobody", {**_GUIDE, "dash": "dot"}))
    top = first.events / first.n
    return figure.update_layout(xaxis_tickformat=".0%", yaxis_range=[-0.2 * top, 1.05 * top])


def confusion_figure(performance: Performance, threshold: float) -> Any:
    """A confusion matrix whose slider moves the threshold by whole percents."""
    cuts = [cut for t in THRESHOLDS[1::2] if (cut := cut_at(performance, t))]
    start = min(range(len(cuts)), key=lambda i: abs(cuts[i].threshold - threshold))
    steps = [
        {
            "method": "update",
            "label": threshold_percent(cut.threshold),
            "args": [{"z": [_cells(cut)]}, {"title.text": _rates(cut)}],
        }
        for cut in cuts
    ]
    figure = new_figure(x="", y="", title=_rates(cuts[start]), height=460)
    figure.add_heatmap(
        z=_cells(cuts[start]),
        x=["At or above", "Below"],
        y=["Event", "No event"],
        texttemplate="%{z:,.0f}",
        textfont_size=22,
        colorscale=[[0, "#f1f6f9"], [1, "#8cc3e0"]],
        zmin=0,
        showscale=False,
        hoverinfo="skip",
        xgap=3,
        ygap=3,
    )
    slider = {"active": start, "steps": steps, "currentvalue": {"prefix": "Threshold: "}}
    return figure.update_layout(
        sliders=[{**slider, "pad": {"t": 40}, "minorticklen": 0}],
        yaxis_autorange="reversed",
        title={"font_size": 13, "y": 0.95},
        margin_t=80,
    )


def _cells(cut: Cut) -> list[list[float]]:
    return [[cut.true_positives, cut.false_negatives], [cut.false_positives, cut.true_negatives]]


def _rates(cut: Cut) -> str:
    names = ("Sensitivity", "Specificity", "Accuracy")
    return "<br>".join(f"{name} {share(getattr(cut, name.lower()))}" for name in names)


def importance_figure(losses: Mapping[str, Estimate]) -> Any:
    """``losses`` has, by label, the AUC lost when that input is shuffled."""
    # Rows are numbered, as two long labels may begin alike.
    rows, labels = list(range(len(losses))), [plot_text(label, longest=26) for label in losses]
    figure = new_figure(x="AUC lost when shuffled", y="", height=140 + 28 * len(losses))
    figure.add_scatter(
        x=[loss.value for loss in losses.values()],
        y=rows,
        hovertext=list(map(plot_text, losses)),
        hoverinfo="text+x",
        mode="markers",
        marker={"color": COLOURS[0], "size": 9},
        error_x={
            "array": [loss.high - loss.value for loss in losses.values()],
            "arrayminus": [loss.value - loss.low for loss in losses.values()],
        },
    )
    return figure.update_yaxes(autorange="reversed", tickvals=rows, ticktext=labels, zeroline=False)


def evolution_figure(curves: Mapping[str, Sequence[tuple[int, float]]]) -> Any:
    """``curves`` has, by algorithm, pairs of a generation and the best fitness so far."""
    figure = new_figure(x="Generation", y="Best fitness (not an accuracy)", height=340)
    for position, (name, points) in enumerate(curves.items()):
        shown = np.array([*points[:: 1 + len(points) // 500], points[-1]])
        figure.add_trace(_line(shown[:, 0], shown[:, 1], name, line_style(position)))
    return figure.update_layout(showlegend=True)
