"""Tables for the user's spreadsheet, in which no cell runs as a formula."""

import os
import re
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from pydantic_core import to_json

from cdss.schema.patients import Cells
from cdss.schema.problems import InputError
from cdss.tables.table import as_cells

Exported = Cells | NDArray[Any] | Sequence[str]

_LINES_AT_ONCE = 1024
_NEEDS_CARE = re.compile(r'[-+=@－＋＝＠",;\t\r\n]')
_FORMULA = re.compile(r"[\t\r]|\s*[-+=@－＋＝＠]")
_HARMLESS = re.compile(r"[-+](?:[.,]?[0-9][0-9.,]*(?:[eE][-+]?[0-9]+)?%?)?")
# A spreadsheet set to semicolons or tabs starts a new cell there, whatever the quotation marks.
_FORMULA_WITHIN = re.compile(r'(?<=[;\t\r\n])(?=[ "]*(?:[=@]|[-+].*[(|!]))')
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def write_table(path: str | Path, chunks: Iterable[Mapping[str, Exported]]) -> int:
    """Write chunks with the same columns as CSV, or TSV by that name, and count the rows.

    The file appears only when it is whole, so it may replace the table that is being read.
    """
    path = Path(path)
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InputError(
            f"{path.name} cannot be written as a workbook. "
            f"Name it {path.stem}.csv, which a spreadsheet opens too."
        )
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is not an ordinary file. Give a name such as risks.csv.")
    separator = "\t" if path.suffix.lower() == ".tsv" else ","
    try:
        handle, aside = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
        try:
            # Without the byte-order mark, Excel reads UTF-8 as the local code page.
            with os.fdopen(handle, "w", encoding="utf-8-sig", newline="") as file:
                n_rows = _write(file, chunks, separator)
            Path(aside).replace(path)
        finally:
            Path(aside).unlink(missing_ok=True)
    except OSError as error:
        raise InputError(
            f"{path} cannot be written: {error.strerror}. Choose another place."
        ) from None
    return n_rows


def _write(file: IO[str], chunks: Iterable[Mapping[str, Exported]], separator: str) -> int:
    headings: list[str] = []
    n_rows = 0
    for chunk in chunks:
        if not headings:
            headings = list(chunk)
            file.write(separator.join(map(_safe, headings)) + "\r\n")
        columns = [_written(chunk[heading]) for heading in headings]
        rows = map(separator.join, zip(*columns, strict=True))
        while lines := list(islice(rows, _LINES_AT_ONCE)):
            file.write("\r\n".join(lines) + "\r\n")
            n_rows += len(lines)
    return n_rows


def _written(column: Exported) -> list[str]:
    if isinstance(column, np.ndarray) and column.dtype.kind in "biuf":
        # JSON's encoder writes the same shortest digits as repr, several times faster.
        numbers = to_json((column + 0).tolist(), inf_nan_mode="constants").decode()
        return numbers[1:-1].replace("NaN", "").split(",") if column.size else []
    cells = column if isinstance(column, Cells) else as_cells(column)
    # One look at a whole column of ids or numbers spares a look at each.
    texts = [*map(_safe, cells.texts)] if _NEEDS_CARE.search("".join(cells.texts)) else cells.texts
    return np.array(texts, dtype=object)[cells.codes].tolist()


def _safe(text: str) -> str:
    if not _NEEDS_CARE.search(text):
        return text
    if _FORMULA.match(text) and not _HARMLESS.fullmatch(text):
        text = "'" + text
    text = _FORMULA_WITHIN.sub("'", text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
