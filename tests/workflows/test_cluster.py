import os
import signal

import pytest
from distributed import Client, LocalCluster

import cdss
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
