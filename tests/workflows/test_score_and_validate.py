import pandas as pd
import pytest

import cdss
from cdss.tables import batches
from tests.tables_for_tests import clinic_table

LIST = """name,Age,PSA (ng/mL),pirads,risk
=cmd|calc,65,"6,0",nonsense,old
b,65,high,,
c,65,1.2,,
d,,6,,
e,65,6,0,4,
f,70,<0.1,,
g,71,9,,
"""


def scored(tmp_path, text, task="biopsy-risk", **options):
    (tmp_path / "list.csv").write_text(text)
    summary = cdss.score(task, tmp_path / "list.csv", tmp_path / "out.csv", **options)
    return summary, pd.read_csv(tmp_path / "out.csv", dtype=str, keep_default_na=False)


def test_a_bad_row_gets_its_problem_and_the_others_their_risk(tmp_path):
    summary, out = scored(tmp_path, LIST)
    assert (summary.n, summary.scored) == (7, 2)
    assert float(out.risk[0]) == cdss.predict("biopsy-risk", {"age": 65, "psa": 6}).risk
    assert out.prediction.tolist() == ["above threshold", "", "", "", "", "", "above threshold"]
    causes = [
        "PSA (ng/mL): 'high' is not",
        "outside the range",
        "Age",
        "wrong columns",
        "is a bound",
    ]
    assert all(cause in problem for cause, problem in zip(causes, out.problem[1:6], strict=True))
    assert out["risk (given)"][0] == "old"
    assert out.name[0] == "'=cmd|calc"


def test_the_pieces_in_which_a_list_is_read_do_not_show(tmp_path, monkeypatch):
    whole = scored(tmp_path, LIST, where={"Age": 65})[1]
    monkeypatch.setattr(batches, "BATCH_CELLS", 5)
    assert scored(tmp_path, LIST, where={"Age": 65})[1].equals(whole)
    assert whole.name.tolist()[1:] == ["b", "c", "e"]


def test_a_missing_column_is_asked_for_and_can_be_mapped(tmp_path):
    with pytest.raises(cdss.InputError, match="--map psa=COLUMN"):
        scored(tmp_path, "age,marker\n65,6\n")
    assert not (tmp_path / "out.csv").exists()
    assert scored(tmp_path, "age,marker\n65,6\n", mapping={"psa": "marker"})[0].scored == 1


def test_a_row_carries_the_warnings_of_its_risk(tmp_path):
    men = ["60,7,3+4,T1c", "60,90,3+4,T1c", "60,7,3+4,T1cN1", "60,7,3+4,T1cM1"]
    text = "\n".join(["age,psa,gleason,clinical_stage", *men])
    out = scored(tmp_path, text, "staging", model="logistic")[1]
    assert out.note[0] == ""
    assert "Extrapolated" in out.note[1]
    assert "cN1" in out.note[2]
    assert (out.risk[3], "M1" in out.problem[3]) == ("", True)


def test_an_equation_is_validated_on_the_men_that_it_covers(shared, tmp_path):
    options = {"outcome": "case_csPCa", "event": "YES", "report": tmp_path / "report.html"}
    found = cdss.validate("biopsy-risk", shared / "cohorts" / "picai.csv", **options)
    assert found.auc.value == pytest.approx(0.747, abs=0.005)
    assert found.n + sum(count for _, count in found.audit.flow[1:-1]) == 1500
    assert "Outside the model&#39;s range" in options["report"].read_text()


def test_validating_on_the_training_table_is_called_out():
    about = {"outcome": "relapse", "event": "yes"}
    model = cdss.train(clinic_table(), name="q", algorithms=["logistic"], **about).models[0].id

    def warnings(table):
        found = cdss.validate("q", table, model=model, **about)
        assert found.auc.value > 0.8
        return [b.text for b in found.document.sections[0].blocks if getattr(b, "warning", False)]

    assert "no outside validation" in warnings(clinic_table())[0]
    assert not warnings(clinic_table(seed=1))
