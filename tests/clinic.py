"""A server that needs a login, its users, and the page's own requests made without a browser."""

import sys
from contextlib import contextmanager
from uuid import uuid4

from cdss.store.accounts import changing_accounts, new_account
from tests.serving import serving

HOST = "clinic.example"
PASSWORD = "correct horse"
ROLES = {"carol": "clinician", "rita": "researcher", "ravi": "researcher"}
SWEEPING_OFTEN = (
    "import cdss.web.private_files as files, cdss.cli.main as cli; "
    "files._SWEEP_SECONDS = 0.5; cli.main()"
)


def add_account(models, name, role):
    account, token = new_account(name, role, PASSWORD)
    with changing_accounts(models) as accounts:
        accounts[name] = account
    return token


@contextmanager
def clinic_server(models, builtin):
    tokens = {name: add_account(models, name, role) for name, role in ROLES.items()}
    with serving(
        models,
        *("--on-demand", "--allowed-host", HOST),
        command=(sys.executable, "-c", SWEEPING_OFTEN),
        CDSS_BUILTIN_MODELS_DIR=str(builtin),
        LOKY_MAX_CPU_COUNT="1",  # For tables this small, starting workers costs more than training.
    ) as server:
        users = {name: server.client(headers=bearer(token)) for name, token in tokens.items()}
        server.users = users
        yield server
        for client in users.values():
            client.close()


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


class PlainPage:
    """One session of the page. An event is known by its trigger, and an input by its label."""

    def __init__(self, client, session=None):
        self.client, self.session = client, session or uuid4().hex
        self.config = client.get("/config").json()
        self.props = {part["id"]: part["props"] for part in self.config["components"]}
        self.events = [event for event in self.config["dependencies"] if event["backend_fn"]]

    def event(self, text, action):
        """The last event of the first component whose label or value starts with `text`."""
        found = [
            (-part, event["id"], event)
            for event in self.events
            for part, kind in event["targets"]
            if kind == action and part in self.props
            if str(self.props[part].get("label") or self.props[part].get("value")).startswith(text)
        ]
        return max(found)[2]

    def request(self, event, given=None, data=None):
        """Inputs that are not `given` are untouched. `data` replaces them all."""

        def value(props):
            label = props.get("label") or ""
            known = (v for start, v in (given or {}).items() if label.startswith(start))
            return next(known, props.get("value"))

        data = [value(self.props[part]) for part in event["inputs"]] if data is None else data
        return {"fn_index": event["id"], "session_hash": self.session, "data": data}

    def call(self, event, given=None, *, data=None):
        """All that the server answers, as text."""
        body = self.request(event, given, data)
        if not event["queue"]:
            return self.client.post("/gradio_api/run/predict", json=body).text
        joined = self.client.post("/gradio_api/queue/join", json=body)
        if joined.is_error:
            return joined.text
        return self.client.get("/gradio_api/queue/data", params={"session_hash": self.session}).text

    def upload(self, content, name="table.csv"):
        [path] = self.client.post("/gradio_api/upload", files={"files": (name, content)}).json()
        return path

    def read(self, path):
        """Have the Retrain tab read an upload."""
        file = {"path": path, "meta": {"_type": "gradio.FileData"}}
        return self.call(self.event("Table", "upload"), {"Table": file})

    def calculate(self, **texts):
        picks = [{"task": "biopsy-risk", "model": "default", "percent": 10}]
        return self.client.post("/answers", json={"texts": texts, "picks": picks}).json()["html"]
