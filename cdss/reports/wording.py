"""How figures are written. This is the only place where they are rounded."""

import math

from cdss.schema.estimate import Estimate


def risk_percent(risk: float, *, near: float | None = None) -> str:
    """A risk, never as 0% or 100%. Close to the threshold ``near``, a decimal shows the side.

    >>> [risk_percent(0.004), risk_percent(0.272), risk_percent(0.0996, near=0.1)]
    ['under 1%', '27%', '9.9%']
    """
    if risk < 0.01:
        return "under 1%"
    if risk > 0.99:
        return "over 99%"
    if near is not None and abs(risk - near) <= 0.005:
        return f"{math.floor(risk * 1000 + 1e-9) / 10:.1f}%"
    return f"{risk:.0%}"


def in_100(risk: float) -> str:
    if risk < 0.01:
        return "fewer than 1 in 100"
    return "more than 99 in 100" if risk > 0.99 else f"about {round(100 * risk)} in 100"


def threshold_percent(threshold: float) -> str:
    return f"{round(100 * threshold, 6):g}%"


def count_in_100(count: float) -> str:
    """A rate per 100, where a small one is not passed off as none."""
    return "fewer than 1" if count < 1 else f"{count:.0f}"


def share(estimate: Estimate) -> str:
    """A share with its interval, such as 94.5% (92.5–96.0)."""
    if math.isnan(estimate.value):
        return "not measurable"
    return f"{estimate.value:.1%} ({100 * estimate.low:.1f}–{100 * estimate.high:.1f})"


def figure(estimate: Estimate, digits: int = 3, *, signed: bool = False) -> str:
    """A figure with its interval, such as 0.747 (0.718–0.776)."""
    if math.isnan(estimate.value):
        return "not measurable"
    style = f"{'+' if signed else ''}z.{digits}f"
    between = " to " if signed or estimate.low < 0 else "–"
    return f"{estimate.value:{style}} ({estimate.low:{style}}{between}{estimate.high:{style}})"


def sentence(text: str) -> str:
    """Text with a capital first letter, and the rest untouched."""
    return text[:1].upper() + text[1:]


def unbroken(text: str) -> str:
    """Keep a few words on one line."""
    return text.replace(" ", "\N{NO-BREAK SPACE}") if len(text) <= 20 else text
