import os
import re
from pathlib import Path

from cdss.web.private_files import LIFETIME_SECONDS
from tests.clinic import PlainPage
from tests.serving import wait_until

PSA = "6.48213"


def test_a_prediction_leaves_no_value_on_disk_or_in_the_log(clinic):
    client = clinic.users["carol"]
    assert PSA in PlainPage(client).calculate(age="65", psa=PSA)
    for psa, status in ((PSA, 200), (f"{PSA} kg", 422)):
        body = {"values": {"age": 65, "psa": psa}}
        assert client.post("/api/v1/tasks/biopsy-risk/predict", json=body).status_code == status
    assert PSA not in clinic.written()


def test_a_malformed_call_is_quoted_neither_in_its_answer_nor_in_the_log(clinic):
    page = PlainPage(clinic.users["rita"])
    delete, train = page.event("Delete", "click"), page.event("Train", "click")
    outside_the_menu = page.call(page.event("Question to", "change"), {"Question to": PSA})
    assert "Reload it" in outside_the_menu
    answers = [
        outside_the_menu,
        page.call(train, {"Question to": PSA}),
        page.call(train, data=[PSA]),
        page.call(delete, data=[PSA]),
        page.call(delete, data=PSA),
        page.call(delete | {"id": PSA}, data=[PSA]),
        page.call(delete | {"id": 10**6}, data=[PSA]),
        page.call(page.event("Table", "upload"), {"Table": PSA}),
        page.client.post("/gradio_api/cancel", json={"session_hash": PSA}).text,
        page.client.post("/gradio_api/run/predict", content=f'{{"data": [{PSA}').text,
        page.client.post("/api/v1/tasks/staging/predict", json={"values": [PSA]}).text,
        page.client.post("/answers", json={"texts": [PSA], "picks": PSA}).text,
        page.client.get("/nothing", params={"psa": PSA}).text,
    ]
    assert [answer for answer in answers if PSA in answer] == []
    page.call(delete, data=[PSA] * 99)
    assert PSA not in clinic.written()


def test_an_upload_is_read_only_by_its_owner_and_then_leaves_the_disk(clinic):
    owner, other = PlainPage(clinic.users["rita"]), PlainPage(clinic.users["ravi"])
    path = owner.upload(f"psa,age\n{PSA},60\n", "../../Jane Roe.csv")
    [folder] = clinic.temporary.glob("cdss-*")
    assert Path(path).resolve().is_relative_to(folder.resolve())
    assert folder.stat().st_mode & 0o777 == 0o700
    assert "refused" in other.read(path)
    assert "2 columns" in owner.read(path)
    assert PSA not in clinic.written()
    assert "Jane" not in clinic.written()


def test_a_download_is_private_and_files_expire(clinic):
    page = PlainPage(clinic.users["rita"])
    offered = page.call(page.event("Question to", "change"), {"Question to": "staging"})
    link = "/" + re.search(r"downloads/[\w-]+", offered)[0]
    statuses = {name: client.get(link).status_code for name, client in clinic.users.items()}
    assert statuses == {"rita": 200, "ravi": 404, "carol": 404}

    unread = Path(page.upload(b"left,behind\n"))
    for path in clinic.private_files():
        os.utime(path, (0, path.stat().st_mtime - LIFETIME_SECONDS))
    fresh = Path(page.upload(b"a,b\n5,6\n"))
    wait_until(lambda: clinic.private_files() == [fresh])
    assert "expired" in page.client.get(link).text
    assert "2 columns" not in page.read(str(unread))
    assert "2 columns" in page.read(str(fresh))
