import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import cdss
from tests.clinic import PlainPage
from tests.tables_for_tests import clinic_table

pytestmark = pytest.mark.soak

N_CLIENTS, SECONDS = 50, 60
SLOW_TRAINING = {
    "Outcome column": "relapse",
    "Event": ["yes"],
    "Name of": "load",
    "Who these": "",
    "Predictors": ["age", "marker", "smoker"],
    "Read as": ["smoker"],
    "Algorithms": ["ga-knn"],
    "Generations": "20000",
}


def megabytes(server):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(server.process.pid)])) / 1024


def train_until(deadline, page):
    """Start a training on the page, watch it run until the deadline, and leave."""
    page.read(page.upload(clinic_table(5000).to_csv(index=False)))
    page.call(page.event("Picks of Outcome column", "change"), SLOW_TRAINING)
    call = page.request(page.event("Train", "click"), SLOW_TRAINING)
    page.client.post("/gradio_api/queue/join", json=call).raise_for_status()
    query = {"session_hash": page.session}
    with page.client.stream("GET", "/gradio_api/queue/data", params=query) as stream:
        for line in stream.iter_lines():
            assert "process_completed" not in line
            if time.monotonic() > deadline:
                return


def test_50_clients_get_their_own_results_during_a_training_run(clinic):
    patients = [{"age": 50 + number % 30, "psa": 3 + number / 8} for number in range(N_CLIENTS)]
    risks = [cdss.predict("biopsy-risk", patient).risk for patient in patients]
    assert len(set(risks)) == N_CLIENTS
    users = list(clinic.users.values())
    pages = {number: PlainPage(users[number % 3]) for number in range(0, N_CLIENTS, 2)}

    def ask(number):
        """Every other client uses the page's own request, and the rest the API."""
        patient = patients[number]
        if page := pages.get(number):
            html = page.calculate(age=str(patient["age"]), psa=str(patient["psa"]))
            return float(re.search(r'data-risk="([^"]+)"', html)[1])
        path = "/api/v1/tasks/biopsy-risk/predict"
        return users[number % 3].post(path, json={"values": patient}).json()["risk"]

    def keep_asking(number):
        n_answers = 0
        while time.monotonic() < deadline:
            assert ask(number) == risks[number]
            n_answers += 1
        return n_answers

    log, deadline = clinic.log.read_text(), time.monotonic() + SECONDS
    with ThreadPoolExecutor(N_CLIENTS + 1) as pool:
        training = pool.submit(train_until, deadline, PlainPage(clinic.users["rita"]))
        counts = pool.map(keep_asking, range(N_CLIENTS))
        time.sleep(SECONDS / 2)
        halfway = megabytes(clinic)
        counts = list(counts)
        training.result()
    print(
        f"{sum(counts):,} answers; {halfway:.0f} MB halfway, {megabytes(clinic):.0f} MB at the end"
    )
    assert min(counts) > 1
    assert megabytes(clinic) < 1.1 * halfway
    assert clinic.log.read_text() == log
