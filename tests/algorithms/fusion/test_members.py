import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_classification
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from cdss.algorithms.fusion import FIXED_FUSIONS, MEMBERS
from cdss.algorithms.fusion.binning import Bins
from cdss.algorithms.fusion.members import Panel
from cdss.algorithms.fusion.rough_set import (
    dependency_and_support,
    quartile_bands,
    rough_set_features,
)
from cdss.algorithms.fusion.searches import PAPER_SEARCH, Ballot, FeatureSearch
from cdss.algorithms.fusion.voting import out_of_fold
from cdss.algorithms.rebalancing import rebalance

X, Y = make_classification(120, 5, weights=[0.75], random_state=0)


def mirrored(scores):
    return np.column_stack([np.negative(scores), scores]).astype(float)


def test_there_are_18_members_and_12_fixed_fusions():
    assert (len(set(MEMBERS)), len(FIXED_FUSIONS)) == (18, 12)
    assert FIXED_FUSIONS["KNN-[R,P,G]-US"] == ("KNN-R-US", "KNN-P-US", "KNN-G-US")


def test_members_equal_their_plain_pipelines():
    rows = rebalance(scale(X), Y, "smote", random_state=3)
    svm = make_pipeline(PCA(0.95), SVC()).fit(*rows).decision_function(scale(X))
    knn = make_pipeline(PCA(0.95), KNeighborsClassifier()).fit(*rows).predict_proba(scale(X))
    scores = Panel(["SVM-P-S", "KNN-P-S"], X, Y, FeatureSearch(), 3).scores(X)
    assert scores[:, 0, 1] == pytest.approx(svm, abs=1e-6)
    assert scores[:, 1] == pytest.approx((5 * knn + 1) / 7)


def test_a_member_is_the_same_alone_and_among_the_others():
    together = Panel(MEMBERS, X, Y, FeatureSearch(), 0).scores(X)
    alone = Panel(["KNN-G-US"], X, Y, FeatureSearch(), 0).scores(X)
    np.testing.assert_array_equal(alone[:, 0], together[:, MEMBERS.index("KNN-G-US")])


def test_out_of_fold_votes_find_nothing_in_noise():
    rng = np.random.default_rng(0)
    noise, y = rng.normal(size=(300, 6)), np.arange(300) % 3 // 2
    names = ("SVM-P-S", "SVM-R-US", "KNN-P-S", "KNN-G-S")
    ballot = Ballot(names, out_of_fold(names, noise, y, FeatureSearch(), 0)[1], np.ones(4), y)
    assert ballot.auc(np.arange(4)) == pytest.approx(0.5, abs=0.1)


def test_bins_weigh_the_classes_equally_and_smooth():
    # Two bins of ten. The five cases weigh 2 each and the fifteen others 2/3.
    y = np.array([1] + [0] * 15 + [1] * 4)
    bins = Bins(mirrored(np.arange(20)), y)
    low, high = (2 + 1) / (2 + 6 + 2), (8 + 1) / (8 + 4 + 2)
    assert bins(mirrored([-99, 9, 10, 99]))[:, 1] == pytest.approx([low, low, high, high])


def test_bins_of_constant_scores_say_nothing():
    bins = Bins(np.ones((60, 3)), np.repeat([0, 1, 2], [40, 15, 5]))
    assert bins(np.array([[0.0, 1, 2]]))[0] == pytest.approx([1 / 3] * 3)


@given(st.integers(0, 10**6), st.integers(4, 200))
def test_bins_never_reverse_the_order_of_scores(seed, n_rows):
    scores = np.random.default_rng(seed).normal(size=n_rows)
    votes = Bins(mirrored(scores), np.arange(n_rows) % 2)(mirrored(np.sort(scores)))
    assert (np.diff(votes[:, 1]) >= 0).all()


def test_bins_do_not_divide_the_solvers_noise():
    y = np.arange(200) % 2
    scores = np.where(np.arange(200) % 6 == 0, 1, 2 * y - 1) + np.linspace(-1e-3, 1e-3, 200)
    assert len(np.unique(Bins(mirrored(scores), y)(mirrored(scores))[:, 1])) == 2


def test_there_are_at_most_ten_bins():
    scores = mirrored(np.arange(1000))
    y = (np.random.default_rng(0).random(1000) < np.linspace(0, 1, 1000)).astype(int)
    assert len(np.unique(Bins(scores, y)(scores)[:, 1])) == 10


def test_dependency_and_support_worked_by_hand():
    # Block 0 is a rule for class 0 (9 of 10), block 1 is mixed, block 2 is a rule for class 1.
    blocks = np.repeat([0, 1, 2], [10, 6, 4])
    y = np.array([0] * 9 + [1] + [0, 1] * 3 + [1] * 4)
    assert dependency_and_support(blocks, y) == pytest.approx((0.7, 0.7 * (9 + 4) / 2))


def test_rough_set_keeps_the_two_features_that_decide():
    table = np.random.default_rng(0).normal(size=(400, 6))
    high = table > np.median(table, axis=0)
    assert rough_set_features(table, (high[:, 1] & high[:, 4]).astype(int)).tolist() == [1, 4]


def test_rare_and_common_indicators_keep_two_bands():
    rare = (np.arange(20) == 0).astype(float)
    bands = quartile_bands(np.column_stack([rare, 1 - rare]))
    assert [len(set(column)) for column in bands.T] == [2, 2]


@pytest.mark.parametrize("cost", ["product", "additive"])
def test_genetic_selection_finds_a_pair_that_is_useless_apart(cost):
    table = np.random.default_rng(0).normal(size=(240, 6))
    y = (table[:, 0] * table[:, 3] > 0).astype(int)
    assert FeatureSearch(feature_cost=cost).run(table, y, "under", 0).tolist() == [0, 3]


def test_feature_costs():
    assert FeatureSearch().cost(0.2, 3, 12) == pytest.approx(0.6)
    assert FeatureSearch().cost(0, 3, 12) == pytest.approx(0.003)
    assert FeatureSearch(feature_cost="additive").cost(0.2, 3, 12) == pytest.approx(0.2025)


def test_both_searches_find_the_three_informed_members():
    rng = np.random.default_rng(0)
    y, informed = np.arange(400) % 2, [2, 9, 16]
    logits = rng.normal(size=(400, 18))
    logits[:, informed] += 2 * y[:, None] - 1
    p = 1 / (1 + np.exp(-logits))
    ballot = Ballot(MEMBERS, np.stack([1 - p, p], axis=2), np.full(18, 0.9), y)
    assert ballot.try_all(3).tolist() == informed
    assert ballot.evolve(PAPER_SEARCH, size=3, seed=0).tolist() == informed
    assert ballot.evolve(PAPER_SEARCH, size=None, seed=0).tolist() == informed


def test_equally_good_fusions_give_way_to_the_smallest():
    y = np.arange(20) % 2
    votes = np.repeat(np.eye(2)[y][:, None], 18, axis=1)
    ballot = Ballot(MEMBERS, votes, np.full(18, 0.9), y)
    assert len(ballot.evolve(PAPER_SEARCH, size=None, seed=0)) == 2
