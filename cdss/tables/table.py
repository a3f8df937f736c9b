"""A user's table, as columns of text."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Self

import numpy as np
from numpy.typing import NDArray

from cdss.schema.numbers import quote
from cdss.schema.patients import Cells
from cdss.schema.problems import InputError
from cdss.schema.values import text_key

MOST_ROWS_NAMED = 15

Selected = NDArray[np.intp] | NDArray[np.bool_]


@dataclass(frozen=True, kw_only=True, eq=False)
class Table:
    """Stripped text by column. ``row_numbers`` are the rows' places in the file, from 1.

    ``notes`` say how the file was read. ``declared_categories`` holds the levels of an ARFF file's
    nominal columns, and ``renamed`` the heading in the file of each column that repeated one.
    ``ragged`` says, by row number, why a row's values may be in the wrong columns.
    """

    name: str
    columns: Mapping[str, Cells]
    row_numbers: NDArray[np.intp]
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    declared_categories: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    renamed: Mapping[str, str] = field(default_factory=dict)
    ragged: Mapping[int, str] = field(default_factory=dict)
    has_header: bool = True

    @property
    def n_rows(self) -> int:
        return len(self.row_numbers)

    def texts(self, column: str) -> NDArray[np.object_]:
        """Each row's text in one column."""
        cells = self.columns[self.find(column)]
        return np.array(cells.texts, dtype=object)[cells.codes]

    def take(self, rows: Selected | slice) -> Self:
        """These rows alone."""
        columns = {name: _take(cells, rows) for name, cells in self.columns.items()}
        return replace(self, columns=columns, row_numbers=self.row_numbers[rows])

    def find(self, heading: str) -> str:
        """The column with this heading, failing that in any case, spacing and punctuation."""
        if heading in self.columns:
            return heading
        key = heading_key(heading)
        found = [name for name in self.columns if key and heading_key(name) == key]
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(f"{quote(heading)} could be {listing(found)}. Write it exactly.")
        raise InputError(
            f"{self.name} has no column {quote(heading)}. "
            f"Its columns are: {listing(self.columns, most=60)}."
        )

    def where(self, conditions: Sequence[tuple[str, str]]) -> Self:
        """The rows that have, in every column named, one of the values given for it."""
        wanted = defaultdict(list)
        for heading, value in conditions:
            wanted[self.find(heading)].append(value)
        table = self
        for column, values in wanted.items():
            cells, keys = table.columns[column], set(map(text_key, values))
            kept = np.array([text_key(text) in keys for text in cells.texts], bool)[cells.codes]
            if not kept.any():
                raise InputError(
                    f"No row is left with {column} equal to {' or '.join(map(quote, values))}. "
                    f"Its values are: {listing(cells.texts)}."
                )
            table = table.take(kept)
        return table


def heading_key(heading: str) -> str:
    """The same text for headings that differ in case, spacing and punctuation.

    A percent sign is no punctuation, and means the same before a name and after it.

    >>> heading_key("% free PSA") == heading_key("FreePSA (percent)") != heading_key("Free PSA")
    True
    """
    text = unicodedata.normalize("NFKC", heading).casefold().replace("%", "percent")
    key = "".join(filter(str.isalnum, text))
    return key.replace("percent", "") + "%" * ("percent" in key)


class Numbering:
    """Numbers a column's distinct texts in the order in which they appear."""

    def __init__(self) -> None:
        self._positions: dict[str, int] = defaultdict(count().__next__)
        self._codes: list[int] = []

    def add(self, texts: Iterable[str]) -> Self:
        self._codes += map(self._positions.__getitem__, texts)
        return self

    def cells(self) -> Cells:
        return Cells(list(self._positions), np.fromiter(self._codes, np.int32, len(self._codes)))


def as_cells(texts: Iterable[str]) -> Cells:
    return Numbering().add(texts).cells()


def listing(texts: Iterable[str], *, most: int = 20) -> str:
    """A user's values or headings for a message, cut to a readable number."""
    items = list(texts)
    rest = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(map(quote, items[:most])) + rest


def name_rows(numbers: Sequence[int] | NDArray[np.intp], *, total: int = 0) -> str:
    """Row numbers for a message. ``total`` counts the rows, where these are only the first."""
    named = numbers[:MOST_ROWS_NAMED]
    more = (total or len(numbers)) - len(named)
    rest = f" and {more:,} more" if more else ""
    return f"row{'s' * (len(named) > 1)} {', '.join(map(str, named))}{rest}"


def _take(cells: Cells, rows: Selected | slice) -> Cells:
    """Texts that no row has any more are dropped, so that they cannot sway how others are read."""
    codes = cells.codes[rows]
    used = np.bincount(codes, minlength=len(cells.texts)) > 0
    texts = [cells.texts[code] for code in np.flatnonzero(used).tolist()]
    return Cells(texts, (np.cumsum(used, dtype=np.int32) - 1)[codes])
