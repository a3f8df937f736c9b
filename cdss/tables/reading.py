"""From a user's file to a table of text."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from cdss.schema.patients import Cells
from cdss.schema.problems import InputError
from cdss.tables.batches import batches
from cdss.tables.body import Body
from cdss.tables.layout import find_layout
from cdss.tables.limits import MAX_FILE_BYTES, MEGABYTE, check_columns
from cdss.tables.records import Record, Source, is_empty
from cdss.tables.table import Table, as_cells
from cdss.tables.text_files import text_source
from cdss.tables.workbooks import WORKBOOK_SIGNATURES, list_sheets, workbook_source

_HEAD_ROWS = 200
_NOT_TABLES = {
    "a PDF": (b"%PDF",),
    "an image": (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*"),
    "a compressed archive": (b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!"),
}


def read_table(
    path: str | Path,
    *,
    sheet: str | None = None,
    name: str | None = None,
    keep_ragged: bool = False,
) -> Table:
    """Read a delimited text file, an ARFF file or a workbook.

    ``name`` is what messages call the file, where ``path`` is a copy of the user's own. A row with
    too many or too few cells is refused, or with ``keep_ragged`` listed in ``Table.ragged``.
    """
    chunks = list(read_chunks(path, sheet=sheet, name=name, keep_ragged=keep_ragged))
    last = chunks[-1]
    columns = {
        column: _joined([chunk.columns[column] for chunk in chunks]) for column in last.columns
    }
    row_numbers = np.concatenate([chunk.row_numbers for chunk in chunks])
    return replace(last, columns=columns, row_numbers=row_numbers)


def read_chunks(
    path: str | Path,
    *,
    sheet: str | None = None,
    name: str | None = None,
    keep_ragged: bool = False,
) -> Iterator[Table]:
    """The same table in pieces with the same columns. The last piece has all the notes."""
    path = Path(path)
    name = name or path.name
    is_workbook = _is_workbook(path, name)
    source = workbook_source(path, name, sheet) if is_workbook else text_source(path, name)
    head = _head(source, name)
    filled = [record for record in head if not is_empty(record[1])]
    if not filled and not source.headings:
        raise InputError(f"{name} is empty.")
    layout = find_layout(filled, source.headings)
    above = filled[layout.body - 1][0] if layout.body else 0
    body = Body(layout, filled[layout.body :], keep_ragged=keep_ragged)
    rows = body.rows(chain((record for record in head if record[0] > above), source.records))
    for batch in batches(rows, layout, name):
        body.note("Ignored cells beside the table", batch.stray_rows)
        yield Table(
            name=name,
            columns=batch.columns(),
            row_numbers=np.array(batch.row_numbers, dtype=np.intp),
            sheet=source.sheet,
            sheets=source.sheets,
            notes=(*source.notes, *layout.notes, *body.notes),
            declared_categories=source.categories,
            ragged=body.ragged,
            renamed=layout.renamed,
            has_header=bool(layout.header),
        )


def sheet_names(path: str | Path, *, name: str | None = None) -> tuple[str, ...]:
    """A workbook's sheets. Any other table has none."""
    path = Path(path)
    name = name or path.name
    return list_sheets(path, name) if _is_workbook(path, name) else ()


def _is_workbook(path: Path, name: str) -> bool:
    """Go by the content, as extensions often lie, and refuse what cannot be a table."""
    if not path.is_file():
        what = "is a folder" if path.is_dir() else "was not found"
        raise InputError(f"{name or path} {what}. Give the path of a CSV, xlsx or ARFF file.")
    if not (size := path.stat().st_size):
        raise InputError(f"{name} is empty.")
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"{name} is {size / MEGABYTE:,.1f} MB, and the limit is {MAX_FILE_BYTES // MEGABYTE} "
            "MB. Split it, or delete the columns that you do not need."
        )
    try:
        with path.open("rb") as file:
            signature = file.read(8)
    except OSError as error:
        raise InputError(f"{name} cannot be opened: {error.strerror}.") from None
    for what, signatures in _NOT_TABLES.items():
        if signature.startswith(signatures):
            raise InputError(f"{name} is {what}, not a table. Save the data as CSV or xlsx.")
    return signature.startswith(WORKBOOK_SIGNATURES)


def _head(source: Source, name: str) -> list[Record]:
    """The first rows, stripped, without the empty ones that come before all others."""
    check_columns(len(source.headings), name)
    head: list[Record] = []
    n_filled = 0
    for number, cells in source.records:
        stripped = [text.strip() for text in cells]
        check_columns(max((i for i, text in enumerate(stripped, 1) if text), default=0), name)
        if any(stripped):
            head.append((number, stripped))
            n_filled += 1
        elif head and len(head) < 10 * _HEAD_ROWS:
            head.append((number, []))
        if n_filled == _HEAD_ROWS:
            break
    return head


def _joined(parts: Sequence[Cells]) -> Cells:
    merged = as_cells(chain.from_iterable(part.texts for part in parts))
    starts = np.cumsum([0, *(len(part.texts) for part in parts[:-1])])
    codes = [merged.codes[start + part.codes] for start, part in zip(starts, parts, strict=True)]
    return Cells(merged.texts, np.concatenate(codes))
