"""Operators on populations of bit genomes: boolean matrices with one genome to a row.

A fitness is maximised, and ``-inf`` marks an invalid genome.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Bits = NDArray[np.bool_]
Scores = NDArray[np.float64]
Positions = NDArray[np.intp]
Repair = Callable[[Bits, Generator], Bits]


def coin_start(size: int, n_bits: int, rng: Generator, *, share: float = 0.5) -> Bits:
    """Genomes whose bits are each one with probability ``share``."""
    return rng.random((size, n_bits)) < share


def count_start(size: int, n_bits: int, rng: Generator) -> Bits:
    """Weka's start: draw a count from 1 to ``n_bits``, then set as many bits, with replacement."""
    population = np.zeros((size, n_bits), dtype=bool)
    for genome in population:
        genome[rng.integers(n_bits, size=rng.integers(1, n_bits + 1))] = True
    return population


def ranking(population: Bits, scores: Scores, *, prefer_fewer: bool) -> Positions:
    """Positions from the fittest down. A tie goes to fewer ones if asked, then to the earlier."""
    if prefer_fewer:
        return np.lexsort((population.sum(axis=1), -scores))
    return np.argsort(-scores, kind="stable")


def plain_weights(scores: Scores) -> Scores:
    """The fitness itself. A negative one gets no share of the wheel."""
    return np.maximum(scores, 0)


def shifted_weights(scores: Scores) -> Scores:
    """The lead over the worst genome, which keeps up the pressure when scores are close."""
    return scores - scores.min()


def scaled_weights(scores: Scores) -> Scores:
    """Goldberg's linear scaling, in units of the mean.

    The best genome gets twice the mean, unless the worst would then be negative: in that case
    the worst gets zero.
    """
    lead = scores - scores.mean()
    return 1 + lead / (np.abs(lead).max() or 1)


ROULETTES: dict[str, Callable[[Scores], Scores]] = {
    "roulette": plain_weights,
    "shifted-roulette": shifted_weights,
    "scaled-roulette": scaled_weights,
}
SELECTIONS = (*ROULETTES, "tournament")


def select(scores: Scores, count: int, rng: Generator, *, selection: str) -> Positions:
    """Draw parents with replacement. Invalid genomes breed only when there are no others."""
    valid = np.flatnonzero(scores > -np.inf)
    if not valid.size:
        return rng.integers(len(scores), size=count)
    if selection == "tournament":
        first, second = valid[rng.integers(valid.size, size=(2, count))]
        return np.where(scores[first] >= scores[second], first, second)
    wheel = ROULETTES[selection](scores[valid]).cumsum()
    if not wheel[-1]:
        return valid[rng.integers(valid.size, size=count)]
    return valid[np.searchsorted(wheel / wheel[-1], rng.random(count), side="right")]


def uniform_swaps(n_pairs: int, n_bits: int, rng: Generator) -> Bits:
    """Each bit is swapped with probability one half."""
    # One random word serves 64 bits; a draw per bit would cost more than a cheap fitness.
    words = rng.integers(2**64, size=(n_pairs, -(-n_bits // 64)), dtype=np.uint64)
    return np.unpackbits(words.view(np.uint8), axis=1, count=n_bits).view(bool)


def one_point_swaps(n_pairs: int, n_bits: int, rng: Generator) -> Bits:
    """The bits after a cut are swapped. The cut falls between two bits."""
    return np.arange(n_bits) >= rng.integers(1, max(n_bits, 2), size=(n_pairs, 1))


CROSSOVERS = {"uniform": uniform_swaps, "one-point": one_point_swaps}


def cross(pairs: Bits, rng: Generator, *, crossover: str, rate: float) -> None:
    """Cross ``pairs[0, i]`` with ``pairs[1, i]`` in place, with probability ``rate``."""
    _, n_pairs, n_bits = pairs.shape
    swaps = CROSSOVERS[crossover](n_pairs, n_bits, rng)
    swaps[rng.random(n_pairs) >= rate] = False
    swaps &= pairs[0] ^ pairs[1]
    pairs ^= swaps


def flip_each_bit(population: Bits, rate: float, rng: Generator) -> None:
    """Flip every bit with probability ``rate``, in place."""
    # Drawing how many flip, then which, takes time in proportion to the flips and not the bits.
    count = rng.binomial(population.size, rate)
    flips = rng.choice(population.size, count, replace=False, shuffle=False)
    population[np.divmod(flips, population.shape[1])] ^= True


def flip_one_bit(population: Bits, rate: float | Bits, rng: Generator) -> None:
    """Flip one random bit of each genome with probability ``rate``, in place."""
    chosen = np.flatnonzero(rng.random(len(population)) < rate)
    population[chosen, rng.integers(population.shape[1], size=chosen.size)] ^= True


MUTATIONS: dict[str, Callable[[Bits, float, Generator], None]] = {
    "per-bit": flip_each_bit,
    "per-child": flip_one_bit,
}


def resize(population: Bits, rng: Generator, *, fewest: int, most: int) -> Bits:
    """A repair: set or clear random bits until each genome has ``fewest`` to ``most`` ones."""
    sizes = np.clip(population.sum(axis=1, keepdims=True), fewest, most)
    ones_first = (rng.random(population.shape) - population).argsort(axis=1)
    return ones_first.argsort(axis=1) < sizes
