"""The nginx configuration of docs/deployment.md, as it is printed there."""

import re
import shutil
import socket
import subprocess

import pytest

from tests.clinic import HOST, PASSWORD, PlainPage
from tests.serving import ROOT, make_certificate, wait_until

pytestmark = [pytest.mark.soak, pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")]


@pytest.fixture
def proxy(clinic, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    site = re.search(r"```nginx\n(.*?)```", (ROOT / "docs/deployment.md").read_text(), re.S)[1]
    site = site.replace("443", f"127.0.0.1:{port}").replace("/etc/cdss", str(tmp_path))
    site = site.replace("http://127.0.0.1:7860", clinic.url)
    main = "daemon off; master_process off; pid pid; events {} http { access_log off; SITE }"
    (tmp_path / "nginx.conf").write_text(main.replace("SITE", site))
    trust = make_certificate(tmp_path)
    with subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            wait_until((tmp_path / "pid").exists)
            yield {"base_url": f"https://127.0.0.1:{port}", "verify": trust}
        finally:
            nginx.terminate()


def test_the_app_works_behind_the_documented_proxy(clinic, proxy):
    public = {"Host": f"{HOST}:8443", "Origin": f"https://{HOST}:8443"}
    with clinic.client(**proxy, headers=public) as client:
        assert client.get("/config").status_code == 401
        signed_in = client.post("/login", data={"username": "rita", "password": PASSWORD})
        assert "Secure" in signed_in.headers["set-cookie"]
        page = PlainPage(client)
        assert page.config["root"] == public["Origin"]
        assert "data-risk" in page.calculate(age="65", psa="6")
        assert "500,000 rows" in page.read(page.upload("age,psa\n" + "60,4.5\n" * 500_000))
        assert "Choose the outcome" in page.call(page.event("Train", "click"))
