"""The docs' `sh` and `python` blocks are run, and their links followed."""

import doctest
import importlib
import re
import shlex
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from cdss.cli.main import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=[page.stem for page in PAGES])


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)


@every_page
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "assets").symlink_to(ROOT / "assets")
    lines = [
        line for block in blocks(page, "sh") for line in block.replace("\\\n", " ").splitlines()
    ]
    for line in lines:
        # The server's own tests start it.
        if line.startswith("cdss ") and not line.startswith("cdss serve"):
            result = CliRunner().invoke(
                app, shlex.split(line, comments=True)[1:], input="a long password\n"
            )
            assert result.exit_code == 0, f"{line}\n{result.output}{result.exception!r}"
    for block in blocks(page, "python"):
        exec(block, {})


def test_the_documented_request_is_answered(server):
    (block,) = blocks(ROOT / "docs" / "interfaces.md", "console")
    _, url, _, header, _, body = shlex.split(block)
    with server.client(headers=[header.split(": ")]) as client:
        assert 0 < client.post(urlsplit(url).path, content=body).json()["risk"] < 1


@every_page
def test_every_command_and_option_mentioned_exists(page):
    for words in re.findall(r"(?:^|`)cdss ([a-z][^`\n]*)", page.read_text(), re.M):
        command, names = get_command(app), words.split()
        if names[0] in ("is", "supports"):
            continue
        while hasattr(command, "commands") and names:
            command = command.commands[names.pop(0)]
        known = {option for parameter in command.params for option in parameter.opts}
        assert set(re.findall(r"(?<!\S)--[a-z-]+", words)) <= known, words


@every_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


@pytest.mark.parametrize(
    "module",
    [
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        for path in sorted(ROOT.glob("cdss/**/*.py"))
        if ">>> " in path.read_text()
    ],
)
def test_docstring_examples_hold(module):
    failed, tried = doctest.testmod(importlib.import_module(module))
    assert (failed, tried > 0) == (0, True)
