import json
from dataclasses import asdict

import numpy as np
import pytest

from cdss.schema.patients import read_patient
from cdss.schema.problems import InputError
from cdss.schema.task import Task
from cdss.tables.dataset import Selection, prepare_dataset
from cdss.tables.matching import match_columns
from cdss.tasks.catalogue import TASKS
from cdss.tasks.triage_cohort import draw_men

N = 120


@pytest.fixture
def men():
    rng = np.random.default_rng(0)
    return {
        "Age": rng.integers(45, 80, N).tolist(),
        "PSA (ng/mL)": rng.lognormal(2, 0.5, N).round(2).tolist(),
        "volume": rng.uniform(20, 90, N).round(1).tolist(),
        "site": rng.choice(["North", "South"], N).tolist(),
        "cancer": ["yes", "no", "no"] * 40,
    }


@pytest.fixture
def prepare(table_of):
    def prepared(columns, task=None, variables=None, **choices):
        selection = Selection(**{"outcome": "cancer", "events": ("yes",), **choices})
        table = table_of(columns)
        return prepare_dataset(table, selection, task=TASKS.get(task), variables=variables)

    return prepared


def test_a_new_question_is_declared_from_its_columns(men, prepare, table_of):
    men |= {"CD4+": men["Age"][::-1], "CD4-": men["volume"][::-1], "年齢": men["site"][::-1]}
    dataset = prepare(men)
    task = dataset.task
    assert dataset.cohort.names == ("age", "psa_ng_ml", "volume", "site", "cd4", "cd4_2", "value")
    assert (task.name, task.event, task.threshold) == ("table", "cancer is yes", 0.33)
    assert (task["psa_ng_ml"].unit, task["age"].minimum, task["age"].maximum) == ("ng/mL", 0, None)
    assert not read_patient(task, task.example).faults
    assert Task.from_json(json.loads(json.dumps(task.to_json()))) == task
    assert match_columns(task, table_of(men)) == dataset.columns
    assert list(dataset.subgroups) == ["site", "年齢"]
    assert json.loads(json.dumps(asdict(dataset.audit)))["sample_size"]["parameters"] == 7


def test_a_subgroup_holds_every_spelling_of_its_level(men, prepare):
    exams = ["normal", "Benign", "suspicious", "+", "Normal", "-"] * 20
    cells = prepare({**men, "DRE": exams}, task="biopsy-risk").subgroups["DRE"]
    assert (cells.texts, np.bincount(cells.codes).tolist()) == (["normal", "abnormal"], [80, 40])


def test_respelling_the_outcome_changes_nothing(men, prepare):
    respelt = {**men, "cancer": ["TRUE", "0", "N", "1.0", "no", "false"] * 20}
    assert prepare(respelt).cohort.outcome.tolist() == [True, False, False] * 40
    assert prepare(men, events=("no",)).cohort.outcome.tolist() == [False, True, True] * 40


def test_a_third_value_never_counts_as_healthy(men, prepare):
    men["cancer"][:3] = ["pending", "pending", ""]
    with pytest.raises(InputError, match=r"'no' \(78 rows\), 'pending' \(2 rows\)"):
        prepare(men)
    dataset = prepare(men, non_events=("no",), left_out=("pending",))
    assert dict(dataset.audit.flow) == {
        "Rows read": 120,
        "No outcome": 1,
        "Outcome left out": 2,
        "Rows used": 117,
    }
    assert dataset.row_numbers[0] == 5


@pytest.mark.parametrize(
    ("outcome", "message"),
    [
        (["yes"] * N, "120 rows had the event .* and 0 did not"),
        (["yes"] * 3 + ["no"] * 117, "3 rows had the event .* and 117 did not"),
        (["a", "b"] * 60, "No row has cancer equal to 'yes'"),
    ],
)
def test_too_few_events_are_refused_with_the_counts(men, prepare, outcome, message):
    with pytest.raises(InputError, match=message):
        prepare({**men, "cancer": outcome})


def test_bad_cells_and_bounds_are_accounted_for(men, prepare):
    men["Age"][4], men["PSA (ng/mL)"][:2] = 650, ["<0.1", "high"]
    dataset = prepare(men, "biopsy-risk")
    audit = dataset.audit
    assert [(p.row, p.column) for p in audit.problems] == [(3, "PSA (ng/mL)"), (6, "Age")]
    assert (audit.bounds, audit.gaps) == ({"psa": 1}, {"age": 1, "psa": 1, "volume": 0})
    assert dataset.patients["psa"][0] == 0.1
    assert [use.role for use in audit.columns] == [*["predictor"] * 3, "ignore", "outcome"]
    assert any("Age lies far" in w and "row 6" in w for w in prepare(men).audit.warnings)


def test_a_mostly_unreadable_or_absent_predictor_is_an_error(men, prepare):
    with pytest.raises(InputError, match=r"(?s)120 of its 120 values.*row 2, free_psa_percent"):
        prepare({**men, "free_psa_percent": [0.18] * N}, "biopsy-risk")
    men["years"] = men.pop("Age")
    with pytest.raises(InputError, match=r"needs age .*--map age=COLUMN"):
        prepare(men, "biopsy-risk")
    assert prepare(men, "biopsy-risk", mapping={"age": "years"}).columns["age"] == "years"


@pytest.mark.parametrize(
    ("scores", "expected"),
    [(["3+4", "3+3", "4+4"], "grade_group"), (["7", "7", "6"], "gleason_band")],
)
def test_staging_takes_the_finest_variable_that_is_known(men, prepare, scores, expected):
    men |= {"gleason": np.repeat(scores, 40), "cT": ["T4", *["T1c"] * 59, *["T2b"] * 60]}
    dataset = prepare(men, "staging", predictors=("Age", "psa", "gleason", "cT"))
    assert dataset.cohort.names == ("age", "psa", expected, "stage_class")
    assert ("Outside the task's range", 1) in dataset.audit.flow


def test_validation_keeps_exactly_the_models_variables(men, prepare):
    men["pirads"] = [5, "", ""] * 40
    assert "pirads" not in prepare(men, "biopsy-risk").cohort.names
    dataset = prepare(men, "biopsy-risk", ["psa", "dre", "pirads"])
    assert dataset.cohort.names == ("psa", "dre", "pirads")
    assert dataset.audit.gaps == {"psa": 0, "dre": N, "pirads": 80}


@pytest.mark.parametrize("task", [None, "biopsy-triage"])
def test_the_papers_layout_works_as_it_is(prepare, task):
    values, met = draw_men(200, random_state=0)
    age, psa, density, velocity, free, dre = values.T.round(4)
    columns = {"id": range(200), "Age": age, "PSA": psa, "PSAD": density, "PSAV": velocity}
    columns |= {"Ratio": (free / 100).round(4), "DRE": dre}
    columns |= {"Class": np.where(met, "yes", "no"), "Target": met.astype(int)}
    dataset = prepare(columns, task, outcome="Class")
    assert dataset.cohort.values.shape == (200, 6)
    assert [(leak.column, leak.kept) for leak in dataset.audit.leaks] == [("Target", False)]


def test_a_leak_can_be_put_back(men, prepare):
    men["grade"] = [3, 0, 1] * 40
    assert "grade" not in prepare(men).cohort.names
    dataset = prepare(men, predictors=("grade", "age"))
    assert dataset.cohort.names == ("age", "grade")
    assert dataset.audit.leaks[0].kept


def test_noise_is_never_a_leak_in_a_small_table(prepare):
    rng = np.random.default_rng(0)
    noise = {f"x{i}": rng.choice(["", "a", "b", "c"][i % 2 :], 32) for i in range(300)}
    dataset = prepare({"cancer": ["yes"] * 9 + ["no"] * 23, **noise})
    assert len(dataset.cohort.names) == 300


def test_copies_share_a_group_but_chance_likeness_does_not(men, prepare):
    doubled = {name: values + values[:30] for name, values in men.items()}
    dataset = prepare({"id": range(150), **doubled})
    assert dataset.cohort.groups.tolist() == [*range(N), *range(30)]
    assert dataset.audit.duplicates == 30
    assert prepare(men, predictors=("site",)).audit.patients == N


def test_rows_of_one_patient_share_a_group_and_blank_ids_do_not(men, prepare):
    men["patient_id"] = ["b", "B", "", "", *(f"p{i}" for i in range(N - 4))]
    dataset = prepare(men)
    assert dataset.cohort.groups[:5].tolist() == [0, 0, 1, 2, 3]
    assert dataset.audit.repeated_patients == 1
    assert prepare(men, patient_id="").audit.patients == N
