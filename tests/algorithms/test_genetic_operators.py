import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from cdss.algorithms import genetic_operators as operators

populations = arrays(bool, st.tuples(st.integers(1, 6), st.integers(1, 70)))


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize(
    ("selection", "scores", "shares"),
    [
        ("roulette", [1, 2, 5], [1 / 8, 2 / 8, 5 / 8]),
        ("roulette", [-1, 1, 3], [0, 1 / 4, 3 / 4]),
        ("shifted-roulette", [1, 2, 5], [0, 1 / 5, 4 / 5]),
        # The mean is 3, so the best is scaled to 6 and the others to 1 and 2.
        ("scaled-roulette", [1, 2, 6], [1 / 9, 2 / 9, 6 / 9]),
        # Doubling the best would make the worst negative, so the worst gets nothing.
        ("scaled-roulette", [1, 5, 6], [0, 4 / 9, 5 / 9]),
        ("tournament", [1, 2, 5], [1 / 9, 3 / 9, 5 / 9]),
        *[(name, [0.7, -np.inf, 0.7], [0.5, 0, 0.5]) for name in operators.SELECTIONS],
        *[(name, [-np.inf, -np.inf], [0.5, 0.5]) for name in operators.SELECTIONS],
    ],
)
def test_parents_are_drawn_in_the_shares_worked_out_by_hand(selection, scores, shares, rng):
    parents = operators.select(np.array(scores, float), 40_000, rng, selection=selection)
    assert np.bincount(parents, minlength=len(scores)) / 40_000 == pytest.approx(shares, abs=0.01)


def test_count_start_sets_a_uniform_count_of_bits_with_replacement(rng):
    sizes = operators.count_start(3000, 10, rng).sum(axis=1)
    expected = np.mean([10 * (1 - 0.9**count) for count in range(1, 11)])
    assert sizes.min() == 1
    assert sizes.mean() == pytest.approx(expected, abs=0.1)


@given(populations, st.sampled_from(list(operators.CROSSOVERS)))
def test_crossover_only_exchanges_bits_within_a_pair(population, crossover):
    pairs = np.stack((population, population[::-1]))
    before = pairs.sum(axis=0)
    operators.cross(pairs, np.random.default_rng(0), crossover=crossover, rate=1)
    assert (pairs.sum(axis=0) == before).all()


def crossed(crossover, rate, rng):
    pairs = np.stack((np.zeros((4000, 70), bool), np.ones((4000, 70), bool)))
    operators.cross(pairs, rng, crossover=crossover, rate=rate)
    return pairs[0]


def test_uniform_crossover_swaps_half_the_bits_of_the_crossed_pairs(rng):
    children = crossed("uniform", 0.8, rng)
    assert children.any(axis=1).mean() == pytest.approx(0.8, abs=0.02)
    assert children.mean(axis=0) == pytest.approx(0.4, abs=0.04)


def test_one_point_crossover_swaps_a_tail_at_every_inner_cut(rng):
    children = crossed("one-point", 1, rng)
    assert (np.diff(children.astype(int)) >= 0).all()
    assert set(children.sum(axis=1)) == set(range(1, 70))


def test_per_bit_mutation_flips_a_binomial_number_of_bits(rng):
    population = np.zeros((5000, 40), bool)
    operators.flip_each_bit(population, 0.3, rng)
    assert population.sum(axis=1).mean() == pytest.approx(12, abs=0.15)
    assert population.sum(axis=1).var() == pytest.approx(8.4, abs=0.6)


def test_per_child_mutation_flips_one_bit_in_a_share_of_children(rng):
    population = np.zeros((5000, 40), bool)
    operators.flip_one_bit(population, 0.05, rng)
    assert np.bincount(population.sum(axis=1)) / 5000 == pytest.approx([0.95, 0.05], abs=0.01)


@given(st.integers(0, 10**6), st.integers(1, 5), st.integers(0, 4))
def test_resizing_changes_as_few_bits_as_it_must(seed, fewest, slack):
    rng = np.random.default_rng(seed)
    before = rng.random((12, 9)) < rng.random((12, 1))
    after = operators.resize(before, rng, fewest=fewest, most=fewest + slack)
    sizes = np.clip(before.sum(axis=1), fewest, fewest + slack)
    assert (after.sum(axis=1) == sizes).all()
    assert ((after != before).sum(axis=1) == abs(sizes - before.sum(axis=1))).all()
