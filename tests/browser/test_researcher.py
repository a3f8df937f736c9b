import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import cdss
from tests.browser.steps import (
    choose,
    field,
    open_tab,
    press,
    result,
    shown,
    shown_risk,
    tick,
    upload,
)
from tests.tables_for_tests import COHORTS, clinic_table


@pytest.fixture(autouse=True)
def _promotions_are_rolled_back(server, monkeypatch):
    monkeypatch.setenv("CDSS_MODELS_DIR", str(server.models))
    yield
    for model in cdss.list_models():
        if model.origin == "trained" and model.status in ("default", "active", "replaced"):
            cdss.roll_back(model.id)


def starting(text):
    return re.compile(rf"^\s*{re.escape(text)} \(")


def name_outcome(page, column, *events):
    choose(page, "Outcome column", re.compile(f"^{column}$"))
    for event in events:
        tick(page, "Event", starting(event))


def audit(page):
    press(page, "Confirm and audit")
    expect(shown(page, "Riley's minimum for")).to_be_visible()


def train(page, *algorithms):
    page.get_by_label("Automatic ensemble").uncheck()
    for label in algorithms:
        page.get_by_label(label, exact=True).check()
    press(page, "Train")


def download(page, link, folder):
    with page.expect_download() as started:
        page.get_by_role("link", name=link).filter(visible=True).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def test_from_upload_to_promotion_to_a_changed_prediction_and_back(page, tmp_path):
    press(page, "Example patient")
    press(page, "Calculate")
    published = shown_risk(page, "biopsy-risk")
    expect(page.get_by_label("PI-RADS")).to_have_count(0)

    open_tab(page, "Retrain")
    choose(page, "Question to train for", "biopsy-risk")
    table = pd.read_csv(download(page, "Download the example", tmp_path))
    table.rename(columns={"volume": "gland size"}).to_csv(tmp_path / "men.csv", index=False)
    upload(page, tmp_path / "men.csv")
    name_outcome(page, "outcome", "yes")
    with page.expect_response("**/run/predict*"):
        choose(page, "Column for Prostate volume", "gland size")
    audit(page)
    expect(shown(page, "It is read as volume.")).to_be_visible()
    train(page)
    expect(shown(page, "beats PBCG (published)")).to_be_visible()
    expect(page.locator(".js-plotly-plot")).to_have_count(6)
    assert len(pd.read_csv(download(page, "Download out-of-fold risks", tmp_path))) == 400
    assert "TRIPOD+AI" in download(page, "Download the report", tmp_path).read_text()
    press(page, "Promote")
    expect(shown(page, "is now the default of biopsy-risk")).to_be_visible()

    open_tab(page, "PSA biopsy")
    field(page, "PI-RADS").fill("5")
    press(page, "Calculate")
    assert shown_risk(page, "biopsy-risk") > published + 0.1
    expect(result(page, "biopsy-risk")).to_contain_text("synthetic")

    open_tab(page, "Models")
    expect(shown(page, "Updated PBCG (biopsy-risk-update-")).to_be_visible()
    press(page, "Roll back")
    expect(shown(page, "no longer serves")).to_be_visible()
    open_tab(page, "PSA biopsy")
    press(page, "Calculate")
    expect(result(page, "biopsy-risk")).to_have_attribute("data-risk", str(published))


def test_a_workbook_becomes_a_new_question_with_its_own_form(page, tmp_path):
    table = clinic_table().assign(treated_again=lambda t: t.relapse)
    with pd.ExcelWriter(tmp_path / "ward.xlsx") as book:
        clinic_table(40).to_excel(book, sheet_name="pilot", index=False)
        table.to_excel(book, sheet_name="2024", index=False, startrow=2)
    open_tab(page, "Retrain")
    upload(page, tmp_path / "ward.xlsx")
    choose(page, "Sheet", "2024")
    name_outcome(page, "relapse", "yes")
    audit(page)
    expect(shown(page, "treated_again gives away the outcome, and was left out")).to_be_visible()
    train(page, "Logistic regression")
    press(page, "Promote")

    open_tab(page, "Local questions")
    field(page, "marker").fill("7")
    field(page, re.compile(r"^\s*age")).fill("60")
    tick(page, "smoker", "current")
    press(page, "Calculate")
    expected = cdss.predict("ward", {"marker": 7, "age": 60, "smoker": "current"}).risk
    assert shown_risk(page, "ward") == expected

    # Another question's promotion must not take the form from under the physician.
    other = cdss.train(table, name="later", outcome="relapse", event="yes", algorithms=["tree"])
    cdss.promote_model(other.models[0].id)
    open_tab(page, "Breast")
    open_tab(page, "Local questions")
    field(page, re.compile("^Question$")).click()
    expect(page.get_by_role("option", name="later")).to_be_visible()
    page.keyboard.press("Escape")
    expect(field(page, re.compile("^Question$"))).to_have_value("ward")
    expect(field(page, "marker")).to_have_value("7")


def test_the_keyboard_alone_picks_a_sheet_an_outcome_and_a_column(page, tmp_path):
    def type_choice(label, option):
        field(page, label).focus()
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.type(option, delay=20)
        page.keyboard.press("Enter")

    men = clinic_table().rename(columns={"marker": "blood test"})
    with pd.ExcelWriter(tmp_path / "men.xlsx") as book:
        men[:40].to_excel(book, sheet_name="pilot", index=False)
        men.to_excel(book, sheet_name="main", index=False)
    open_tab(page, "Retrain")
    choose(page, "Question to train for", "biopsy-risk")
    upload(page, tmp_path / "men.xlsx")
    type_choice("Sheet", "main")
    expect(shown(page, f"sheet main: {len(men)} rows")).to_be_visible()
    type_choice("Outcome column", "relapse")
    event = page.get_by_role("checkbox", name=starting("yes")).filter(visible=True)
    event.press("Space")
    with page.expect_response("**/run/predict*"):
        type_choice(re.compile("^Column for PSA$"), "blood test")
    page.get_by_role("button", name="Confirm and audit").press("Enter")
    expect(shown(page, "It is read as psa.")).to_be_visible()

    # Passing through a menu is no choice.
    field(page, "Outcome column").press("Tab")
    page.wait_for_timeout(500)
    expect(event).to_be_checked()
    expect(shown(page, "It is read as psa.")).to_be_visible()


def test_a_search_shows_its_curve_and_can_be_cancelled(page, tmp_path):
    clinic_table(3000).to_csv(tmp_path / "slow.csv", index=False)
    open_tab(page, "Retrain")
    upload(page, tmp_path / "slow.csv")
    name_outcome(page, "relapse", "yes")
    audit(page)
    field(page, "Generations").fill("20000")
    train(page, "GA-KNN")
    expect(shown(page, "Best fitness (not an accuracy)")).to_be_visible()
    press(page, "Cancel")
    expect(shown(page, "Cancelled.")).to_be_visible()
    assert not cdss.list_models("slow")


def test_an_equation_is_validated_and_scores_a_list(page, tmp_path):
    from cdss.workflows.examples import write_example

    write_example("biopsy-risk", tmp_path / "men.csv")
    open_tab(page, "Models")
    expect(shown(page, "Built on")).to_be_visible()
    choose(page, "Model to work with", re.compile("^pbcg$"))
    open_tab(page, "Validate")
    upload(page, tmp_path / "men.csv")
    name_outcome(page, "outcome", "yes")
    press(page, "Validate")
    expect(shown(page, "PBCG has AUC")).to_be_visible()
    open_tab(page, "Score a list")
    upload(page, tmp_path / "men.csv")
    press(page, "Score")
    assert pd.read_csv(download(page, "Download the scored list", tmp_path)).risk.count() == 400


@pytest.mark.parametrize(
    ("name", "outcome", "events", "others", "n", "n_events"),
    [
        pytest.param(*c, marks=[pytest.mark.soak] * (i != 0))
        for i, c in enumerate(COHORTS[1:] + COHORTS[:1])
    ],
)
def test_every_public_cohort_trains(page, shared, name, outcome, events, others, n, n_events):
    open_tab(page, "Retrain")
    upload(page, shared / "cohorts" / name)
    name_outcome(page, outcome, *events)
    for value in others:
        tick(page, "No event", starting(value))
    if name.startswith("mskcc"):
        choose(page, "Filter rows by", re.compile("^Type$"))
        tick(page, "Keep rows with", "PRIMARY")
    audit(page)
    expect(shown(page, re.compile(f"^{n:,} rows of .* with {n_events} events"))).to_be_visible()
    train(page, "Logistic regression")
    expect(shown(page, "Best: Logistic regression")).to_be_visible()
