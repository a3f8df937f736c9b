"""One line of the table."""

from collections.abc import Callable

Row = tuple[str, str, str, str, str]


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def megabytes(size: float) -> str:
    return f"{size:.0f} MB"


def within(
    what: str,
    ours: float,
    baseline: float,
    limit: float | None,
    *,
    written: Callable[[float], str] = duration,
) -> Row:
    """Two measurements, of which ours may be ``limit`` times the baseline's."""
    ratio = ours / baseline
    target = "" if limit is None else f"at most {limit:g}×: {verdict(ratio <= limit)}"
    return what, written(ours), written(baseline), f"{ratio:.2f}×", target


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"
