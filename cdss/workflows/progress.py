"""How a long workflow tells of its progress."""

from collections.abc import Callable
from dataclasses import dataclass

Evolution = dict[str, list[tuple[int, float]]]
"""By algorithm, each generation of its search with the best fitness so far."""


@dataclass(frozen=True)
class Progress:
    """``done`` of a stage's ``total`` steps. A total of 0 is not known beforehand."""

    stage: str
    done: int = 0
    total: int = 0


@dataclass(frozen=True)
class Generation:
    """One point on the curve of a genetic search."""

    algorithm: str
    generation: int
    fitness: float

    def add_to(self, evolution: Evolution) -> None:
        evolution.setdefault(self.algorithm, []).append((self.generation, self.fitness))


OnProgress = Callable[[Progress | Generation], object]


def ignore(update: Progress | Generation) -> None:
    """The listener of a caller who does not want one."""
