from dataclasses import replace

import numpy as np
import pytest

from cdss.modelling.importance import permutation_importance
from cdss.modelling.recipe import Recipe
from cdss.modelling.trained import UNFAMILIAR, TrainedModel
from cdss.modelling.training import fit_recipes
from cdss.modelling.what_if import what_ifs
from cdss.tasks.equations import EQUATIONS

NAN = np.nan


@pytest.fixture(scope="module")
def train(task):
    def train(cohort):
        return TrainedModel("id", fit_recipes(task, cohort, [Recipe("logistic")], n_jobs=1)[0])

    return train


@pytest.fixture(scope="module")
def model(train, draw):
    return train(draw(600))


def refusals(model, patient):
    return [message for fault in model.refusals(patient) for message in fault.messages]


def test_a_third_of_the_inputs_may_be_unknown_but_no_required_one(model, patient):
    assert not refusals(model, patient(twin=NAN, noise=NAN))
    assert refusals(model, patient(marker=NAN)) == ["Still needed: Marker."]
    assert refusals(model, patient(twin=NAN, noise=NAN, site=NAN)) == [
        "3 of 6 values are unknown, which is more than a third. "
        "Enter at least 1 more of: Twin of the marker; Noise; Site."
    ]


def test_unknown_value_is_validated_as_unknown_and_its_span_is_shown(model, patient):
    assert model.evidence_for(patient()) is model.evidence
    masked = model.evidence_for(patient(site=NAN))
    assert masked.validated_on.endswith("the same values hidden as are unknown here (Site)")
    assert masked.performance.auc.value < model.evidence.performance.auc.value
    [span] = model.findings(patient(site=NAN))
    risks = [model.risk(patient(site=site))[0] for site in range(3)]
    assert (span.low, span.high) == pytest.approx((min(risks), max(risks)))


def test_value_beyond_the_training_rows_is_extrapolated_and_nothing_more(model, patient):
    assert model.notes(patient()) == []
    [note] = model.notes(patient(marker=9))
    assert note.startswith("Extrapolated: Marker 9 U/L lies beyond the patients")


def test_level_that_training_never_met_is_extrapolated(train, draw, patient):
    cohort = draw(200)
    model = train(cohort.take(cohort.patients["site"] != 1))
    assert model.notes(patient(site=1))[0].startswith("Extrapolated: Site body")
    assert not model.notes(patient(site=2))


def test_synthetic_training_is_said_on_every_result(train, draw, patient):
    [note] = train(replace(draw(100), synthetic=True)).notes(patient())
    assert note == "This model was trained on synthetic patients. It gives no cancer risk."


def test_values_in_range_that_never_occur_together_are_unfamiliar(model, patient):
    assert model.notes(patient(marker=1.5, twin=-1.5)) == [UNFAMILIAR]
    assert model.notes(patient(marker=1.5, twin=1.5)) == []
    assert model.notes(patient(marker=1.5, twin=NAN)) == []


def test_ordinary_new_patients_are_rarely_unfamiliar(model, draw):
    assert model.warnings(draw(5000, seed=1, gaps=0.05).patients)[UNFAMILIAR].mean() < 0.02


def test_table_is_judged_unfamiliar_as_its_rows_would_be(model, draw):
    patients = dict(draw(3000, seed=2).patients)
    patients["twin"] = patients["twin"] * np.where(np.arange(3000) % 2, -1, 1)
    flagged, rows = model.warnings(patients)[UNFAMILIAR], range(0, 3000, 61)
    alone = [
        model.warnings({n: v[[row]] for n, v in patients.items()})[UNFAMILIAR][0] for row in rows
    ]
    assert flagged[rows].tolist() == alone
    assert 0 < sum(alone) < len(alone)
    assert model.warnings({name: np.empty(0) for name in patients})[UNFAMILIAR].shape == (0,)


def test_equation_finds_nobody_unfamiliar():
    assert EQUATIONS["pbcg"].warnings({"age": np.array([45.0, 89.0])}) == {}


def test_each_what_if_is_the_risk_with_that_one_value_changed(model, patient):
    changes = what_ifs(model, patient())
    assert len(changes) == 4 * 2 + 1 + 2
    for change in changes:
        assert change.risk == pytest.approx(model.risk(patient(**{change.variable: change.value})))


def test_what_ifs_keep_to_plausible_and_whole_values_and_skip_an_unknown_number(model, patient):
    changes = what_ifs(model, patient(noise=10, twin=NAN, smoker=NAN))
    tried = {name: [c.value for c in changes if c.variable == name] for name in model.inputs}
    assert tried["noise"] == [9.5]
    assert tried["score"] == [4, 6]
    assert tried["twin"] == []
    assert tried["smoker"] == [0, 1]


def test_a_what_if_is_not_extrapolated(model, patient):
    lowest = np.nanmin(model.fit.cohort.patients["marker"])
    changes = what_ifs(model, patient(marker=lowest + 0.01))
    assert min(change.value for change in changes if change.variable == "marker") == lowest


def test_importance_puts_the_cause_first_and_noise_near_zero(model):
    losses = permutation_importance(model.fit)
    assert next(iter(losses)) == "marker"
    assert losses["marker"].low > 0.05
    assert abs(losses["noise"].value) < 0.01
