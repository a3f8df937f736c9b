"""The cdss command. Each command imports what it needs, so that starting costs little."""

import sys
from typing import Annotated

from typer import Exit, Option, Typer

from cdss.cli import models, patients, rank, research, serve, users
from cdss.version import __version__
from cdss.workflows.garbage import collect_rarely

# A pretty traceback would print local variables, and so patients' values.
app = Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (
    serve.serve,
    patients.predict,
    patients.score,
    patients.tasks,
    research.inspect,
    research.train,
    research.validate,
    rank.rank,
    research.example,
    research.algorithms,
    research.reproduce,
):
    app.command()(command)
app.add_typer(models.app, name="models")
app.add_typer(users.app, name="users")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"cdss {__version__}")
        raise Exit


@app.callback()
def _cdss(
    version: Annotated[bool, Option("--version", callback=_print_version, is_eager=True)] = False,
) -> None:
    """Cancer decision support. Not a certified medical device."""


def main(arguments: list[str] | None = None) -> None:
    sys.stdout.reconfigure(line_buffering=True, errors="replace")  # type: ignore[union-attr]
    collect_rarely()
    app(arguments, prog_name="cdss")
