import numpy as np
import pytest

import cdss
from cdss.schema.findings import FeaturesUsed, Prototypes, TreePath, UnknownSpan, Votes
from cdss.schema.prediction import NoRiskError
from cdss.tasks.catalogue import TASKS
from cdss.tasks.cohorts import load_cohort
from cdss.workflows.forms import PASTED_ROW, with_pasted_row

STAGED = TASKS["staging"].example
CYTOLOGY = TASKS["breast-cytology"].example


def problems(task, values, model=None):
    with pytest.raises(cdss.InputError) as caught:
        cdss.predict(task, values, model)
    return {problem.column: problem.message for problem in caught.value.problems}


def finding(result, kind):
    return next(found for found in result.findings if isinstance(found, kind))


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_every_default_answers_its_example_in_full(task):
    result = cdss.predict(task.name, task.example)
    assert result.model.endswith(task.default_model)
    assert 0 < result.risk < 1
    assert result.performance.auc.low < result.performance.auc.value < result.performance.auc.high
    assert result.cut.threshold == task.threshold
    assert result.what_ifs


def test_every_bad_value_is_reported_at_once():
    values = {
        "age": "abc",
        "psa": -1,
        "clinical_stage": "pT3a",
        "positive_cores": 14,
        "total_cores": 12,
    }
    assert problems("staging", values).keys() == {*values, "gleason"} - {"total_cores"}


def test_an_unreadable_source_is_not_also_called_missing():
    values = {**TASKS["biopsy-triage"].example, "volume": "big"}
    assert problems("biopsy-triage", values, "tree").keys() == {"volume"}


def test_a_blank_is_unknown_and_not_no():
    blank = cdss.predict("biopsy-risk", {"age": 65, "psa": 6, "dre": ""})
    assert "dre" in blank.unknown
    assert blank.risk != cdss.predict("biopsy-risk", {"age": 65, "psa": 6, "dre": False}).risk


def test_outside_a_range_there_is_no_number_and_a_covering_model_is_named():
    message = problems("biopsy-risk", {"age": 60, "psa": 1.2})["psa"]
    assert "outside the range of PBCG (2–50 ng/mL)" in message
    assert "does not mean a low risk" in message
    assert "pcptrc" in message
    assert "pcptrc" not in problems("biopsy-risk", {"age": 45, "psa": 1.2})["psa"]


def test_known_free_psa_offers_the_model_that_uses_it():
    result = cdss.predict("biopsy-risk", {"age": 65, "psa": 6, "free_psa": 0.6})
    assert "free_psa" in result.not_used
    assert any("pcptrc" in note for note in result.notes)


@pytest.mark.parametrize(
    ("change", "field", "cure"),
    [
        ({"gleason": "7"}, "gleason", "3+4 or 4+3"),
        ({"clinical_stage": "T2"}, "clinical_stage", "T2a, T2b or T2c"),
    ],
)
def test_a_coarse_value_is_asked_for_again(change, field, cure):
    assert cure in problems("staging", {**STAGED, **change})[field]


def test_a_banded_model_takes_a_bare_seven_and_says_that_it_sees_no_finer():
    result = cdss.predict("staging", {**STAGED, "gleason": "7"}, "logistic")
    assert result.risk == cdss.predict("staging", {**STAGED, "gleason": "4+3"}, "logistic").risk
    assert any("no finer" in note for note in result.notes)


def test_m1_gets_its_stage_and_no_risk():
    with pytest.raises(NoRiskError) as caught:
        cdss.predict("staging", {**STAGED, "clinical_stage": "cT2aN0M1"})
    assert caught.value.findings[0].groups[1].group == "IVB"


def test_involved_nodes_are_warned_of():
    assert "cN1" in cdss.predict("staging", {**STAGED, "clinical_n": "N1"}).notes[0]


def test_beyond_the_training_rows_the_number_is_called_extrapolated():
    notes = cdss.predict("staging", {**STAGED, "psa": 90}, "logistic").notes
    assert any(note.startswith("Extrapolated: PSA 90") for note in notes)


def test_a_what_if_equals_the_prediction_with_that_change():
    patient = {"age": 65, "psa": 6, "volume": 40}
    changes = cdss.predict("biopsy-risk", patient).to_json()["what_ifs"]
    assert len(changes) > 10
    for change in changes:
        changed = cdss.predict("biopsy-risk", {**patient, change["variable"]: change["value"]})
        assert change["risk"] == pytest.approx(changed.risk)


@pytest.mark.parametrize("model", ["logistic", "aisac-mmd"])
def test_unknown_values_get_a_masked_validation_and_a_span(model):
    whole = cdss.predict("breast-cytology", CYTOLOGY, model)
    partial = cdss.predict(
        "breast-cytology", {**CYTOLOGY, "bare_nuclei": "", "clump_thickness": None}, model
    )
    span = finding(partial, UnknownSpan)
    assert span.unknown == ("Clump thickness", "Bare nuclei")
    assert span.low < whole.risk < span.high
    assert "same values hidden" in partial.evidence.validated_on
    assert partial.performance.log_loss.value > whole.performance.log_loss.value


def test_more_than_a_third_unknown_gets_a_request_and_no_guess():
    five = dict(list(CYTOLOGY.items())[:5])
    assert "4 of 9 values are unknown" in problems("breast-cytology", five, "aisac-mmd")[None]


def test_prototypes_shown_are_no_training_row():
    cases = finding(cdss.predict("breast-cytology", CYTOLOGY, "aisac-mmd"), Prototypes).nearest
    training = load_cohort("breast-cytology").values
    assert len(cases) == 3
    for case in cases:
        assert case.rows >= 5
        assert not (training == np.array(list(case.values.values()), float)).all(axis=1).any()


def test_a_wrapper_names_its_features_and_a_tree_its_path():
    result = cdss.predict("breast-cytology", CYTOLOGY, "genetic-c45-c45")
    features, steps = finding(result, FeaturesUsed).features, finding(result, TreePath).steps
    own = {result.task[name].label: value for name, value in result.values.items()}
    assert steps
    for step in steps:
        label, test = step.split(" is ")
        assert label in features
        assert (own[label] > float(test.split()[-1])) == test.startswith("above")


def test_fusion_shows_its_votes_beside_the_risk():
    votes = finding(cdss.predict("staging", STAGED, "ds-fusion"), Votes)
    assert len(votes.members) >= 2
    assert 0 <= votes.belief <= votes.plausibility <= 1


def test_unknown_names_list_the_choices():
    assert "Choose from: biopsy-risk" in problems("biopsy", {})[None]
    assert "Choose from: pbcg, pcptrc" in problems("biopsy-risk", {}, "mskcc")["model"]


@pytest.mark.parametrize("join", ["\t", ";", ", ", ",", " ", "\n"])
def test_a_pasted_row_fills_the_thirty_values(join):
    task = TASKS["breast-nuclei"]
    values = with_pasted_row(task, {PASTED_ROW: join.join(task.example.values()) + "\n"})
    assert {n: float(v) for n, v in values.items()} == {
        n: float(v) for n, v in task.example.items()
    }


def test_a_pasted_row_settles_its_own_decimal_commas():
    task = TASKS["breast-nuclei"]
    row = "\t".join({**task.example, "texture_se": "1.095"}.values()).replace(".", ",")
    assert with_pasted_row(task, {PASTED_ROW: row})["texture_se"] == "1.095"
    with pytest.raises(cdss.InputError, match="has 32 values, not 30"):
        with_pasted_row(task, {PASTED_ROW: f"842302\tM\t{row}"})
