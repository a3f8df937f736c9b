import json
import time

import pytest

from cdss.store.accounts import changing_accounts
from cdss.web.access import COOKIE, SIGN_IN_SECONDS, Access, TooManyTriesError
from cdss.web.settings import Settings
from tests.clinic import PASSWORD, PlainPage, add_account, bearer
from tests.store.ward import PATIENT, train_ward

REFUSED = "Only researchers can do this."


def sign_in(client, name, password=PASSWORD, **headers):
    return client.post("/login", data={"username": name, "password": password}, headers=headers)


@pytest.fixture
def clock(monkeypatch):
    now = [time.time()]
    monkeypatch.setattr("cdss.web.access.time", type("Clock", (), {"time": lambda: now[0]}))
    return now


@pytest.mark.parametrize(
    ("options", "needed"),
    [
        ({}, False),
        ({"host": "::1"}, False),
        ({"host": "localhost"}, False),
        ({"login": True}, True),
        ({"host": "0.0.0.0"}, True),
        ({"host": "::"}, True),
        ({"host": ""}, True),
        ({"host": "clinic.example"}, True),
        ({"allowed_hosts": ("clinic.example",)}, True),
    ],
)
def test_only_loopback_runs_without_a_login(options, needed):
    assert Settings(**options).needs_login == needed


@pytest.mark.parametrize("headers", [{}, bearer("wrong"), {"Cookie": f"{COOKIE}=wrong"}])
def test_one_check_covers_the_page_gradio_and_the_api(clinic, headers):
    paths = ["/config", "/openapi.json", "/api/v1/tasks", "/api/v1/models", "/downloads/x"]
    paths += ["/api/v1/tasks/staging/predict", "/answers", "/gradio_api/heartbeat/x"]
    paths += [f"/gradio_api/{end}" for end in ("run/predict", "queue/join", "queue/data", "upload")]
    with clinic.client(headers=headers) as client:
        answers = {client.request(m, path).status_code for path in paths for m in ("GET", "POST")}
        assert answers == {401}
        assert client.get("/").headers["location"] == "login"
        assert client.get("/api/v1/health").status_code == 200
        for method in ("GET", "HEAD", "PUT", "OPTIONS"):
            assert "gradio" not in client.request(method, "/login").text


def test_a_sign_in_lasts_until_signing_out(clinic):
    with clinic.client() as client:
        cookie = sign_in(client, "carol").headers["set-cookie"]
        assert {"HttpOnly", "SameSite=lax"} <= set(cookie.split("; "))
        assert client.get("/api/v1/tasks").status_code == 200
        client.post("/logout")
        assert client.get("/config", headers={"Cookie": cookie.split(";")[0]}).status_code == 401


def test_removing_an_account_ends_its_sign_in_and_token_at_once(clinic):
    token = add_account(clinic.models, "locum", "clinician")
    with clinic.client() as browser, clinic.client(headers=bearer(token)) as program:
        sign_in(browser, "locum")
        assert [c.get("/api/v1/models").status_code for c in (browser, program)] == [200, 200]
        add_account(clinic.models, "locum", "researcher")
        assert [c.get("/api/v1/models").status_code for c in (browser, program)] == [401, 401]


def test_failed_logins_are_slowed_and_do_not_tell_who_has_an_account(clinic):
    add_account(clinic.models, "forgetful", "clinician")
    with clinic.client() as client:
        unknown, *wrong = (
            sign_in(client, name, "wrong") for name in ["nobody", *["forgetful"] * 3]
        )
        early = sign_in(client, "forgetful")
    assert {(answer.status_code, answer.text) for answer in wrong} == {(401, unknown.text)}
    assert (early.status_code, "set-cookie" in early.headers) == (429, False)
    assert f"Wait {early.headers['retry-after']} seconds" in early.text


def test_the_wait_doubles_up_to_a_minute_and_an_address_is_slowed_too(
    models_folder, clock, monkeypatch
):
    add_account(models_folder, "carol", "clinician")
    access, waits = Access(models_folder, required=True), []
    monkeypatch.setattr(
        "cdss.store.accounts.Account.has_password", lambda _, given: given == "right"
    )
    while len(waits) < 7:
        try:
            assert access.sign_in("carol", "wrong", "ward") is None
        except TooManyTriesError as error:
            waits.append(error.seconds - 1)
            clock[0] += error.seconds
    assert waits == [2, 4, 8, 16, 32, 60, 60]
    assert access.sign_in("carol", "right", "ward")
    for number in range(20):
        access.sign_in(f"guess-{number}", "wrong", "corridor")
    with pytest.raises(TooManyTriesError):
        access.sign_in("carol", "right", "corridor")
    assert access.sign_in("carol", "right", "ward")


def test_a_sign_in_expires(models_folder, clock):
    add_account(models_folder, "carol", "clinician")
    access = Access(models_folder, required=True)
    cookie = access.sign_in("carol", PASSWORD, "ward")
    clock[0] += SIGN_IN_SECONDS - 1
    assert access.visitor(cookie=cookie).name == "carol"
    clock[0] += 2
    assert access.visitor(cookie=cookie) is None


def test_the_first_account_gives_way_to_real_ones_for_good(models_folder):
    access = Access(models_folder, required=True)
    token = access.first_secrets[1]
    assert access.visitor(token=token).is_researcher
    add_account(models_folder, "carol", "clinician")
    assert access.visitor(token=token) is None
    with changing_accounts(models_folder) as accounts:
        accounts.clear()
    assert access.visitor(token=token) is None
    assert access.visitor() is None


def test_damaged_accounts_let_nobody_in(clinic):
    file = clinic.models / "accounts.json"
    whole = file.read_bytes()
    try:
        file.write_bytes(whole[:50])
        refusal = clinic.users["rita"].get("/api/v1/tasks")
    finally:
        file.write_bytes(whole)
    assert (refusal.status_code, "cdss users list" in refusal.text) == (503, True)


def researchers_events(page):
    """Those that touch a researcher's tab, but for the ones that every visit begins with."""

    def within(node, inside):
        tab = page.props.get(node["id"], {}).get("id")
        inside = inside or tab in ("retrain", "factors", "models")
        yield from [node["id"]] * inside
        for child in node.get("children", ()):
            yield from within(child, inside)

    parts = set(within(page.config["layout"], False))
    return [
        event
        for event in page.events
        if parts & {*event["inputs"], *event["outputs"], *(part for part, _ in event["targets"])}
        if "load" not in (kind for _, kind in event["targets"])
    ]


def test_a_clinicians_plain_post_runs_no_handler_of_a_researcher(clinic):
    page = PlainPage(clinic.users["carol"])
    events = researchers_events(page)
    handlers = [event for event in events if event["render_id"] is None]
    assert len(handlers) > 30
    assert [event["id"] for event in handlers if REFUSED not in page.call(event)] == []
    assert page.client.post("/gradio_api/upload", files={"files": b"a,b"}).status_code == 403
    assert "figure" in page.calculate(age="65", psa="6")


@pytest.mark.parametrize("other", ["carol", "ravi"])
def test_naming_anothers_session_shows_nothing_that_was_drawn_for_it(clinic, other):
    owner = PlainPage(clinic.users["rita"])
    owner.read(owner.upload(b"secret_heading,age\n1,60\n2,70\n"))
    intruder, task = PlainPage(clinic.users[other], owner.session), {"Question to": "staging"}
    drawings = [event for event in researchers_events(owner) if event["render_id"] is not None]
    [drawn] = [text for event in drawings if "secret_heading" in (text := owner.call(event, task))]
    assert not any("secret_heading" in intruder.call(event, task) for event in drawings)
    menu = json.loads(drawn)["render_config"]["dependencies"][0]
    assert '"data"' not in intruder.call(menu, data=["age", None])
    assert '"data"' in owner.call(menu, data=["age", None])


def test_a_clinician_cannot_use_a_candidate_and_the_history_names_who_acted(clinic, monkeypatch):
    monkeypatch.setenv("CDSS_MODELS_DIR", str(clinic.models))
    model = train_ward(name="roles", user="ravi")
    body = {"values": PATIENT, "model": model}

    def status(name):
        return clinic.users[name].post("/api/v1/tasks/roles/predict", json=body).status_code

    assert (status("carol"), status("rita")) == (404, 200)
    assert model not in clinic.users["carol"].get("/api/v1/models").text
    form = {"texts": {}, "picks": [{"task": "roles", "model": model, "percent": 10}]}
    assert clinic.users["carol"].post("/answers", json=form).status_code == 404
    page = PlainPage(clinic.users["rita"])
    page.call(page.event("Models", "select"))
    picked = {"Model to work": model, "Allow deleting": True}
    [_, promote] = [
        e for e in page.events if page.props.get(e["targets"][0][0], {}).get("value") == "Promote"
    ]
    page.call(promote, picked)
    assert status("carol") == 200
    page.call(page.event("Roll back", "click"), picked)
    page.call(page.event("Delete", "click"), picked)
    lines = map(json.loads, (clinic.models / "history.jsonl").read_text().splitlines())
    mine = [line for line in lines if line["model"] == model]
    done = [(line["action"], line["user"]) for line in mine]
    assert done == [
        ("train", "ravi"),
        ("promote", "rita"),
        ("rollback", "rita"),
        ("delete", "rita"),
    ]
    assert set(mine[1]) == {"action", "model", "task", "key", "user", "time", "probe_risks"}
