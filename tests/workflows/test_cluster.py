import json
import os
import signal

import pytest
from distributed import Client, LocalCluster
from threadpoolctl import threadpool_info, threadpool_limits
from typer.testing import CliRunner

import cdss
from cdss.algorithms.parallel import delayed
from cdss.cli.main import app
from cdss.studies.catalogue import STUDIES
from cdss.workflows.progress import Progress
from cdss.workflows.workers import on_cluster
from tests.tables_for_tests import clinic_table

OUTCOME = {"outcome": "relapse", "event": "yes"}


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as running:
        yield running


def tasks_run(cluster):
    return cluster.scheduler.n_tasks


def figures(**options):
    run = cdss.train(clinic_table(), name="q", algorithms=["tree", "mlp"], **OUTCOME, **options)
    return [(model.algorithm, model.risk.tolist()) for model in run.models]


def test_a_cluster_gives_the_local_results_and_survives_a_killed_worker(cluster):
    local = figures(), cdss.rank(clinic_table(), **OUTCOME).to_json()["factors"]
    with Client(cluster, set_as_default=False) as client:
        victims = [next(iter(client.run(os.getpid).values()))]

    def kill_a_worker(update):
        if isinstance(update, Progress) and update.done == 2 and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    with on_cluster(cluster.scheduler_address):
        assert figures(on_progress=kill_a_worker) == local[0]
        after_training = tasks_run(cluster)
        assert cdss.rank(clinic_table(), **OUTCOME).to_json()["factors"] == local[1]
    assert not victims
    assert 0 < after_training < tasks_run(cluster)


def test_a_job_gets_one_thread_whatever_its_worker_allows():
    function, arguments, _ = delayed(threadpool_info)()
    with threadpool_limits(2):
        assert {pool["num_threads"] for pool in function(*arguments)} == {1}


@pytest.mark.soak
@pytest.mark.parametrize("study", STUDIES)
def test_a_study_gives_the_same_figures_on_a_cluster(cluster, study, tmp_path):
    command = ["reproduce", study, "--quick", "--json", f"--report={tmp_path / 'report.html'}"]
    local = CliRunner().invoke(app, command, catch_exceptions=False)
    before = tasks_run(cluster)
    spread = CliRunner().invoke(app, [*command, "--scheduler", cluster.scheduler_address])
    assert json.loads(spread.stdout) == json.loads(local.stdout)
    assert tasks_run(cluster) > before
