"""Turning rows into columns, a batch at a time."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from cdss.schema.patients import Cells
from cdss.schema.problems import InputError
from cdss.tables.layout import Layout
from cdss.tables.limits import MAX_ROWS
from cdss.tables.records import Record
from cdss.tables.table import Numbering

BATCH_CELLS = 1_000_000
# Few enough for their texts to be numbered while they are still in the processor's cache.
_ROWS_AT_ONCE = 256


class Batch:
    """``stray_rows`` have a value in a column that has no heading and began empty."""

    def __init__(self, layout: Layout) -> None:
        self.row_numbers: list[int] = []
        self.stray_rows: list[int] = []
        self._places = layout.places
        self._unused = set(range(layout.length)).difference(layout.places.values())
        self._numberings = {column: Numbering() for column in layout.places}

    def add(self, records: Sequence[Record]) -> None:
        numbers, rows = zip(*records, strict=True)
        by_place = list(zip(*rows, strict=True))
        self.row_numbers += numbers
        for column, place in self._places.items():
            self._numberings[column].add(map(str.strip, by_place[place]))
        if filled := [place for place in self._unused if any(by_place[place])]:
            self.stray_rows += [n for n, row in records if any(row[p].strip() for p in filled)]

    def columns(self) -> dict[str, Cells]:
        return {column: numbering.cells() for column, numbering in self._numberings.items()}


def batches(rows: Iterator[Record], layout: Layout, name: str) -> Iterator[Batch]:
    size = max(1, BATCH_CELLS // layout.length)
    n_rows = 0
    # Looking one row ahead means that the footer has been seen before the last batch leaves.
    following = next(rows, None)
    if following is None:
        raise InputError(f"{name} has a header but no rows of data.")
    while following:
        batch, own = Batch(layout), chain([following], islice(rows, size - 1))
        while records := list(islice(own, _ROWS_AT_ONCE)):
            batch.add(records)
        n_rows += len(batch.row_numbers)
        if n_rows > MAX_ROWS:
            raise InputError(f"{name} has more than {MAX_ROWS:,} rows, the limit. Split it.")
        following = next(rows, None)
        yield batch
