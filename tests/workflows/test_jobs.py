import os
import signal
import subprocess
import sys

import pytest

import cdss
from cdss.schema.problems import InputError
from cdss.workflows import children
from cdss.workflows.jobs import Job
from cdss.workflows.progress import Progress
from tests.serving import ROOT, wait_until
from tests.tables_for_tests import clinic_table

START_A_JOB = """
from tests.workflows.test_jobs import *
print(*started(Job(spin, niceness=0)), flush=True)
sys.stdin.read()
"""


def spin(*, on_progress):
    """Keep this process and a worker busy, and report their ids."""
    worker = subprocess.Popen([sys.executable, "-c", "while True: pass"])
    on_progress(Progress("Spinning", os.getpid(), worker.pid))
    while True:
        pass


def fail(value, *, on_progress):
    float(value)


def started(job):
    wait_until(lambda: job.progress.done)
    return job.progress.done, job.progress.total


def have_ended(processes):
    command = ["ps", "-o", "stat=", "-p", ",".join(map(str, processes))]
    states = subprocess.run(command, capture_output=True, text=True).stdout.split()
    return all(state.startswith("Z") for state in states)


def test_cancel_ends_the_child_and_its_workers_within_a_second():
    job = Job(spin, niceness=0)
    processes = started(job)
    assert not have_ended(processes)
    job.cancel()
    wait_until(lambda: have_ended(processes), seconds=1)
    with pytest.raises(InputError, match="Cancelled"):
        job.result()


def test_a_crashed_child_is_reported_and_its_workers_end():
    job = Job(spin, niceness=0)
    processes = started(job)
    os.kill(processes[0], signal.SIGKILL)
    with pytest.raises(InputError, match=r"stopped unexpectedly.*models are unharmed"):
        job.result()
    wait_until(lambda: have_ended(processes))


def test_a_job_ends_with_a_killed_server():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", START_A_JOB], cwd=ROOT, **pipes) as server:
        processes = server.stdout.readline().split()
        assert not have_ended(processes)
        server.kill()
    wait_until(lambda: have_ended(processes))


def test_an_expected_job_runs_in_the_waiting_child_and_gives_the_usual_result(tmp_path):
    clinic_table().to_csv(table := tmp_path / "ward.csv", index=False)
    options = {"outcome": "relapse", "event": "yes", "algorithms": ["forest"]}
    children.expect("train")
    waiting = children._waiting["train"]
    forked = Job("train", table, **options).result().models[0].risk
    wait_until(lambda: waiting.poll() is not None, seconds=10)
    assert (forked == cdss.train(table, **options).models[0].risk).all()


def test_a_child_that_nobody_needs_ends(monkeypatch):
    monkeypatch.setattr(children, "_WAITS_SECONDS", 0.2)
    children.expect("score")
    waiting = children._waiting["score"]
    assert waiting.wait(timeout=60) == 0
    assert "score" not in children._waiting


def test_a_fault_in_the_child_is_logged_without_its_values(capfd):
    with pytest.raises(InputError, match=r"unexpected fault \(ValueError\)") as refusal:
        Job(fail, "psa 6.48213").result()
    log = capfd.readouterr().err
    assert "in fail" in log
    assert "6.48213" not in log + str(refusal.value)
