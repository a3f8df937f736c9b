import json
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

import cdss
from cdss.tasks.catalogue import TASKS
from tests.browser.steps import choose, field, open_tab, press, result, shown, shown_risk, tick


def fill(page, **values):
    for label, text in values.items():
        field(page, re.compile(rf"^\s*{label.replace('_', ' ')} *(\(|Such|1–)")).fill(text)


def test_browser_api_and_command_line_give_one_risk(page, server):
    fill(page, Age="67", PSA="4,5", Prostate_volume="45 cc")
    tick(page, "Rectal exam", "abnormal")
    press(page, "Calculate")
    values = {"age": 67, "psa": 4.5, "volume": 45, "dre": "abnormal"}
    command = [sys.executable, "-m", "cdss", "predict", "biopsy-risk", "--json"]
    printed = subprocess.check_output(command + [f"{name}={v}" for name, v in values.items()])
    assert shown_risk(page, "biopsy-risk") == json.loads(printed)["risk"]
    assert shown_risk(page, "biopsy-risk") == server.predict("biopsy-risk", values).json()["risk"]
    expect(result(page, "biopsy-risk")).to_contain_text("Unknown – Earlier negative biopsy")
    expect(result(page, "biopsy-triage")).to_contain_text("PSA velocity")


def test_every_form_answers_its_example_and_clears(page):
    tabs = {
        "biopsy-triage": [],
        "staging": ["Prostate staging"],
        "breast-cytology": ["Breast"],
        "breast-nuclei": ["Nuclei"],
        "breast-mammogram": ["Mammogram"],
    }
    for task, names in tabs.items():
        for name in names:
            open_tab(page, name)
        press(page, "Example patient")
        press(page, "Calculate")
        assert shown_risk(page, task) == pytest.approx(cdss.predict(task, TASKS[task].example).risk)
        press(page, "Clear")
        expect(result(page, task)).to_have_count(0)
        expect(page.get_by_role("textbox").filter(visible=True).first).to_have_value("")


def test_bad_values_are_marked_at_their_fields_all_at_once(page):
    open_tab(page, "Prostate staging")
    fill(page, Age="abc", PSA="-1", Clinical_stage="pT3a", Positive_cores="14", Cores_taken="12")
    press(page, "Calculate")
    causes = {
        "age": "not a number",
        "psa": "not plausible",
        "clinical_stage": "pathological",
        "positive_cores": "cannot exceed",
    }
    for name, cause in causes.items():
        expect(page.locator(f"#staging-{name} .field-problem")).to_contain_text(cause)
    fill(page, Age="60")
    expect(page.locator(".field-problem")).to_have_count(3)


def test_a_result_never_outlives_an_edit_even_in_mid_request(page):
    fill(page, Age="65", PSA="6")
    press(page, "Calculate")
    first = shown_risk(page, "biopsy-risk")
    fill(page, PSA="7")
    expect(result(page, "biopsy-risk")).to_have_count(0)

    held = []
    page.route("**/answers", lambda route: held.append(route))
    with page.expect_request("**/answers"):
        press(page, "Calculate")
    fill(page, PSA="30")
    with page.expect_response("**/answers"):
        page.unroute("**/answers")
    page.wait_for_timeout(500)
    expect(result(page, "biopsy-risk")).to_have_count(0)
    press(page, "Calculate")
    assert shown_risk(page, "biopsy-risk") > first


def test_a_lost_server_is_named_and_leaves_no_old_result(page):
    fill(page, Age="65", PSA="6")
    press(page, "Calculate")
    shown_risk(page, "biopsy-risk")
    page.route("**/answers", lambda route: route.abort())
    press(page, "Calculate")
    expect(shown(page, "The server did not answer")).to_be_visible()
    expect(result(page, "biopsy-risk")).to_have_count(0)


def test_a_low_psa_is_offered_pcptrc(page):
    fill(page, Age="65", PSA="1.2")
    tick(page, "African ancestry", re.compile(r"^\s*no\s*$"))
    press(page, "Calculate")
    expect(result(page, "biopsy-risk")).to_contain_text("PCPTRC 2.0 (model pcptrc) covers")
    choose(page, "Risk model", "PCPTRC")
    press(page, "Calculate")
    assert shown_risk(page, "biopsy-risk") < 0.05


def test_missing_the_rule_is_set_against_the_risk(page):
    fill(page, Age="69", PSA="3.9", Prostate_volume="20", Percent_free_PSA="30", PSA_velocity="0")
    tick(page, "Rectal exam", re.compile(r"^\s*normal"))
    press(page, "Calculate")
    expect(result(page, "biopsy-triage")).to_contain_text("Rule not met")
    expect(shown(page, "misses the referral rule below, yet his PBCG risk")).to_be_visible()


def test_a_pasted_row_answers_and_other_models_compare(page):
    task = TASKS["breast-nuclei"]
    open_tab(page, "Breast")
    open_tab(page, "Nuclei")
    field(page, "Paste a row").fill("\t".join(task.example.values()))
    choose(page, "Model", "Decision tree")
    press(page, "Compare models")
    assert shown_risk(page, task.name) == cdss.predict(task.name, task.example, "tree").risk
    expect(result(page, task.name)).to_contain_text("GA-KMEANS")


def test_a_result_copies_and_prints_on_one_page(visit, server):
    page = visit(server.url, permissions=["clipboard-read", "clipboard-write"])
    open_tab(page, "Prostate staging")
    press(page, "Example patient")
    press(page, "Calculate")
    press(page, "Copy note")
    assert "AJCC 8 prognostic stage | IIB" in page.evaluate("navigator.clipboard.readText()")
    page.evaluate("window.print = () => {}")
    press(page, "Print")
    expect(page.locator("#cdss-print")).to_contain_text("2 June 2022")
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) == 1


def test_a_phone_needs_no_sideways_scrolling_and_a_keyboard_no_mouse(visit, server):
    page = visit(server.url, viewport={"width": 375, "height": 740})
    field(page, "Age").focus()
    page.keyboard.type("65")
    page.keyboard.press("Tab")
    page.keyboard.type("6")
    page.keyboard.press("Enter")
    expect(result(page, "biopsy-risk").locator(".figure")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
