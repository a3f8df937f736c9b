from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdss.algorithms.genetic import WEKA_SEARCH, CachedFitness, GeneticSearch
from cdss.algorithms.genetic_operators import CROSSOVERS, MUTATIONS, SELECTIONS, resize

SEARCH = GeneticSearch(population_size=25, n_generations=60)


def ones(population):
    return population.sum(axis=1)


def flat(population):
    return np.ones(len(population))


def binary_value(population):
    return population @ 2.0 ** np.arange(population.shape[1])


def populations_scored(search, fitness, n_bits, **options):
    seen = []

    def record(population):
        seen.append(population.copy())
        return fitness(population)

    return seen, search.run(record, n_bits, random_state=0, **options)


@pytest.mark.parametrize("selection", ["tournament", "shifted-roulette", "scaled-roulette"])
def test_search_finds_a_hidden_pattern(selection):
    pattern = np.arange(24) % 3 == 0
    search = replace(SEARCH, selection=selection)
    found = search.run(lambda population: ones(population == pattern), 24, random_state=0)
    assert (found.genome == pattern).all()


@given(
    st.builds(
        GeneticSearch,
        population_size=st.integers(3, 9),
        n_generations=st.integers(0, 6),
        start=st.sampled_from(["coin", "count"]),
        selection=st.sampled_from(SELECTIONS),
        crossover=st.sampled_from(list(CROSSOVERS)),
        mutation=st.sampled_from(list(MUTATIONS)),
        n_elites=st.integers(0, 2),
        clone_best=st.booleans(),
        flip_twins=st.booleans(),
    ),
    st.integers(1, 12),
)
def test_any_settings_return_the_best_genome_ever_scored(search, n_bits):
    seen, found = populations_scored(search, binary_value, n_bits)
    assert np.shape(seen) == (search.n_generations + 1, search.population_size, n_bits)
    bests = np.maximum.accumulate([binary_value(population).max() for population in seen])
    assert found.history.tolist() == bests.tolist()
    assert found.fitness == bests[-1] == binary_value(found.genome[np.newaxis])[0]
    assert found.sizes[-1] == found.genome.sum()


def test_same_seed_repeats_the_search_and_another_does_not():
    first, again, other = (SEARCH.run(ones, 300, random_state=seed) for seed in (0, 0, 1))
    assert (first.genome == again.genome).all()
    assert (first.genome != other.genome).any()


def test_callback_hears_each_generation_once():
    calls = []
    found = SEARCH.run(ones, 300, random_state=0, on_generation=lambda *call: calls.append(call))
    assert calls == list(enumerate(found.history))[1:]
    assert len(calls) == 60


@pytest.mark.parametrize(("clone_best", "places"), [(False, [0, 1]), (True, [0, 0])])
def test_elites_pass_on_unchanged(clone_best, places):
    seen, _ = populations_scored(replace(SEARCH, clone_best=clone_best), binary_value, 30)
    fittest_first = np.sort(binary_value(seen[0]))[::-1]
    assert binary_value(seen[1][:2]).tolist() == fittest_first[places].tolist()


def test_a_parent_drawn_twice_gets_one_flip_and_no_other_mutation():
    search = replace(WEKA_SEARCH, population_size=4, n_generations=1, mutation_rate=1)
    seen, _ = populations_scored(search, lambda _: [1, -np.inf, -np.inf, -np.inf], 30)
    assert ones(seen[1] != seen[0][0]).tolist() == [0, 0, 1, 0]


def test_a_tie_goes_to_the_fewest_ones_only_when_asked():
    seen, fewest = populations_scored(replace(SEARCH, prefer_fewer=True), flat, 30)
    assert fewest.genome.sum() == ones(np.concatenate(seen)).min()
    assert (SEARCH.run(flat, 30, random_state=0).genome == seen[0][0]).all()


def test_patience_counts_generations_since_the_last_gain():
    history = replace(SEARCH, patience=7).run(ones, 20, random_state=0).history
    assert len(history) - 1 - history.argmax() == 7
    assert history.argmax() > 0


def test_search_stops_on_reaching_the_target():
    history = replace(SEARCH, target=35).run(ones, 40, random_state=0).history
    assert history[-2] < 35 <= history[-1]


def test_wekas_search_stops_when_all_merits_are_equal():
    assert len(WEKA_SEARCH.run(flat, 30, random_state=0).history) == 1


def test_an_invalid_genome_never_wins():
    found = SEARCH.run(lambda p: np.where(ones(p) >= 2, -ones(p), -np.inf), 10, random_state=0)
    assert found.genome.sum() == 2


def test_only_repaired_genomes_are_scored():
    three_ones = partial(resize, fewest=3, most=3)
    seen, found = populations_scored(SEARCH, binary_value, 10, repair=three_ones)
    assert set(ones(np.concatenate(seen))) == {3}
    assert np.flatnonzero(found.genome).tolist() == [7, 8, 9]


@pytest.mark.parametrize(
    ("score", "message"), [(-np.inf, "No genome was valid"), (np.nan, "a number or -inf")]
)
def test_a_search_without_a_usable_score_says_so(score, message):
    with pytest.raises(ValueError, match=message):
        SEARCH.run(lambda population: np.full(len(population), score), 5, random_state=0)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"population_size": 2}, "population_size must be a whole number of at least 3; got 2"),
        ({"mutation_rate": 5}, "mutation_rate must be a number from 0 to 1; got 5"),
        ({"selection": "rank"}, "selection must be one of 'roulette', .*; got 'rank'"),
    ],
)
def test_a_bad_setting_is_named(setting, message):
    with pytest.raises(ValueError, match=message):
        replace(SEARCH, **setting)


def test_cache_scores_each_genome_once_and_changes_no_result():
    scored = []
    cached = CachedFitness(lambda p: scored.extend(binary_value(p)) or binary_value(p))
    seen, plain = populations_scored(SEARCH, binary_value, 11)
    assert SEARCH.run(cached, 11, random_state=0).history.tolist() == plain.history.tolist()
    assert sorted(scored) == np.unique(binary_value(np.concatenate(seen))).tolist()
    assert len(cached) == len(scored)
