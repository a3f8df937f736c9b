import json
import re
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from cdss.cli.main import app
from tests.tables_for_tests import COHORTS, clinic_table


def run(*arguments, status=0):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def as_json(*arguments, status=0):
    return json.loads(run(*arguments, "--json", status=status).stdout)


def test_predict_prints_the_promised_keys():
    found = as_json("predict", "biopsy-risk", "age=65", "psa=4,5")
    assert found["inputs"] == {"age": 65, "psa": 4.5}
    assert (found["model"], found["threshold"], found["prediction"]) == (
        "pbcg",
        0.1,
        "above threshold",
    )
    assert found["performance"]["auc"].keys() >= {"value", "low", "high"}
    assert f"{found['risk']:.0%}" in run("predict", "biopsy-risk", "age=65", "psa=4,5").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["biopsy-risk", "age=abc", "psa=-1"], "age: 'abc' is not a number"),
        (["biopsy-risk", "age", "65"], "has no '='"),
        (["biopsy-risk", "age=65", "age=66"], "given twice"),
        (["biopsy-risk", "age=65", "psa=6", "--threshold", "10"], "such as 0.1 for 10%"),
        (["lung"], "is not a task"),
    ],
)
def test_repairable_input_exits_with_2_and_its_cause(arguments, cause):
    assert cause in run("predict", *arguments, status=2).stderr
    assert cause in as_json("predict", *arguments, status=2)["error"]


def test_m1_still_prints_its_stage():
    man = ["age=70", "psa=50", "gleason=4+5", "clinical_stage=T3aN1M1"]
    assert "IVB" in run("predict", "staging", *man, status=2).stdout


@pytest.mark.parametrize(("name", "outcome", "events", "others", "n", "n_events"), COHORTS)
def test_every_public_cohort_trains(shared, name, outcome, events, others, n, n_events):
    values = [f"--event={value}" for value in events] + [f"--non-event={value}" for value in others]
    primaries = ["--where", "Type=PRIMARY"] * name.startswith("mskcc")
    table = shared / "cohorts" / name
    found = as_json(
        "train", table, "--outcome", outcome, *values, *primaries, "--algorithm", "logistic"
    )
    assert (found["n"], found["events"]) == (n, n_events)
    assert found["models"][0].keys() >= {"id", "algorithm", "auc", "log_loss", "accuracy"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"%PDF-1.7", "is a PDF"),
        (b"x,relapse\n" + b"1,yes\n2,yes\n" * 9, "0 did not"),
    ],
)
def test_a_hopeless_file_gets_a_plain_message(tmp_path, content, cause):
    (tmp_path / "table.csv").write_bytes(content)
    assert (
        cause
        in run("train", tmp_path / "table.csv", "--outcome=relapse", "--event=yes", status=2).stderr
    )


def test_from_a_table_to_a_promoted_model_and_back(tmp_path):
    table, outcome = tmp_path / "clinic.xlsx", ["--outcome", "relapse", "--event", "yes"]
    clinic_table().to_excel(table, index=False)
    assert "Riley" in run("inspect", table, *outcome).stdout
    printed = run(
        "train", table, *outcome, "--algorithm=knn", "--option", "knn.n_neighbors=9"
    ).stdout
    assert "patient id" in printed
    model = printed.split()[-1]
    assert as_json("models", "show", model)["recipe"]["options"] == {"n_neighbors": 9}
    assert as_json("models", "promote", model)["status"] == "default"
    assert as_json("validate", "clinic", table, *outcome).keys() >= {
        "n",
        "events",
        "auc",
        "brier",
        "accuracy",
    }
    assert as_json("score", "clinic", table, "--output", tmp_path / "out.csv")["scored"] == 160
    assert "current, former, never" in run("tasks", "clinic").stdout
    run("models", "rollback", "clinic")
    run("models", "delete", model)
    assert model not in run("models", "list").stdout


def test_an_equation_needs_none_of_the_heavy_libraries():
    code = (
        "import sys; from cdss.cli.main import app; "
        "app(['predict', 'biopsy-risk', 'age=65', 'psa=6'], standalone_mode=False); "
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "numpy" in loaded
    assert not {"sklearn", "scipy", "pandas", "numba", "gradio", "plotly"} & set(loaded)


def test_a_long_command_logs_its_progress_and_a_short_one_stays_quiet(tmp_path, monkeypatch):
    clinic_table().to_csv(tmp_path / "ward.csv", index=False)
    train = ["train", tmp_path / "ward.csv", "--outcome=relapse", "--event=yes", "--algorithm=tree"]
    monkeypatch.setattr("cdss.cli.progress.SECONDS_BETWEEN_LINES", 0)
    logged = run(*train, "--json")
    assert re.search(r"^Training: 3 of \d+$", logged.stderr, re.M)
    assert json.loads(logged.stdout)["n"] == len(clinic_table())
    monkeypatch.setattr("cdss.cli.progress.SECONDS_BETWEEN_LINES", 3600)
    assert run(*train).stderr == ""
