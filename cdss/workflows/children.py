"""Starting the processes that jobs run in, ahead of time where a job can be foreseen."""

import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

Child = subprocess.Popen[bytes]

_RESEARCH_NICENESS = 5
_WAITS_SECONDS = 900
_waiting: dict[str, Child] = {}
_lock = threading.Lock()


def start_child(niceness: int, workflow: str = "") -> Child:
    """It leads its own process group, so that its workers end with it."""
    search_path = [str(Path(__file__).parents[2]), *filter(None, [os.getenv("PYTHONPATH")])]
    settings = {
        "PYTHONPATH": os.pathsep.join(search_path),
        "PYTHONWARNINGS": "ignore",  # A library's warning may quote a patient's value.
        "TMPDIR": tempfile.gettempdir(),
    }
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "cdss.workflows.child", str(niceness), workflow],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
        env=os.environ | settings,
    )


def child_for(workflow: str) -> Child:
    """The child that waits for a public workflow, or else a new one."""
    with _lock:
        child = _waiting.pop(workflow, None)
    return child if child and child.poll() is None else _start_for(workflow)


def expect(workflow: str) -> None:
    """Have a child import its libraries while the researcher is still choosing."""
    with _lock:
        if workflow not in _waiting:
            child = _waiting[workflow] = _start_for(workflow)
            timer = threading.Timer(_WAITS_SECONDS, _dismiss, (workflow, child))
            timer.daemon = True
            timer.start()


def _start_for(workflow: str) -> Child:
    return start_child(_RESEARCH_NICENESS, workflow)


def _dismiss(workflow: str, child: Child) -> None:
    with _lock:
        if _waiting.get(workflow) is not child:
            return
        del _waiting[workflow]
    child.communicate()
