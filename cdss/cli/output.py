"""What every command shares: JSON or text out, and exit status 2 for bad input."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cdss.schema.plain import plain
from cdss.schema.problems import InputError

if TYPE_CHECKING:
    from cdss.reports.document import Grid, Section

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]

_CONTROL_CODES = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def say(text: str, *, error: bool = False) -> None:
    """Print text. A control code in a user's file must not drive the terminal."""
    print(_CONTROL_CODES.sub(" ", text), file=sys.stderr if error else sys.stdout)


def emit(as_json: bool, figures: Any, text: Callable[[], "str | Iterable[Section]"]) -> None:
    """Print ``figures`` as JSON, or else what ``text`` returns."""
    if as_json:
        print(json.dumps(plain(figures)))
    elif isinstance(worded := text(), str):
        say(worded)
    else:
        show(worded)


def show(sections: "Iterable[Section]") -> None:
    """Print text and tables. Figures are for the HTML report."""
    from cdss.reports.document import Grid, Text

    for section in sections:
        blocks = [block for block in section.blocks if isinstance(block, Text | Grid)]
        if blocks and section.title:
            say(f"\n{section.title}\n{'─' * min(len(section.title), 78)}")
        for block in blocks:
            say("! " * block.warning + block.text if isinstance(block, Text) else _table(block))


def _table(grid: "Grid") -> str:
    """Cells are never cut or wrapped, so that an id can be copied whole."""
    rows = [[" ".join(cell.split()) for cell in row] for row in (grid.header, *grid.rows)]
    widths = [min(max(map(len, column)), 60) for column in zip(*rows, strict=True)]
    lines = ("  " + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return "\n".join([grid.caption, *lines, ""])


@contextmanager
def repairable(as_json: bool) -> Iterator[None]:
    """Turn an ``InputError`` into its problems on standard error, and exit status 2."""
    try:
        yield
    except InputError as error:
        say(str(error), error=True)
        if as_json:
            print(json.dumps(plain(error.to_json())))
        raise typer.Exit(2) from None


def pairs(items: Iterable[str] | None, form: str) -> list[tuple[str, str]]:
    """Split each ``name=value``. ``form`` shows the user what was expected."""
    split = [item.partition("=") for item in items or ()]
    if bad := [name for name, sign, _ in split if not sign]:
        raise InputError(f"{bad[0]!r} has no '='. Write {form}, in quotes if it has spaces.")
    return [(name.strip(), value) for name, _, value in split]


def assignments(items: Iterable[str] | None, form: str) -> dict[str, str]:
    """As ``pairs``, where a name may be given only once."""
    found: dict[str, str] = {}
    for name, value in pairs(items, form):
        if found.setdefault(name, value) != value:
            raise InputError(f"{name} is given twice, with different values. Keep one.")
    return found
