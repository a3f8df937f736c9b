"""What must be known of a packed workbook before calamine loads a sheet, or what it does not say.

Calamine fills the whole rectangle up to the farthest cell, and gives 18% as 0.18.
"""

import posixpath
import re
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile

from cdss.schema.numbers import quote
from cdss.schema.problems import InputError
from cdss.tables.limits import MAX_COLUMNS, MAX_SHEET_CELLS, MEGABYTE

_BUILT_IN_PERCENT_FORMATS = ("9", "10")
_FILLED_CELL = re.compile(
    rb"""<(?:\w+:)?c(?=[^>]*?\sr\s*=\s*["']([A-Za-z]+)([0-9]+)["'])(\s[^>]*)(?<!/)>"""
)
_UNPLACED_CELL = re.compile(rb"<(?:\w+:)?c(?=[\s/>])(?![^>]*?\sr\s*=)")
_ANY_CELL = re.compile(rb"""<(?:\w+:)?c(?=[\s/>])(?:[^>]*?\sr\s*=\s*["']([A-Za-z]+))?""")
_ROW = re.compile(rb"""<(?:\w+:)?row(?=[\s/>])(?:[^>]*?\sr\s*=\s*["']([0-9]+))?""")
_STYLE = re.compile(rb' s="([0-9]+)"')
_UNCALCULATED = re.compile(rb'<c r="(\w+)"(?: s="\d+")?><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"

Places = set[tuple[int, int]]
"""Rows and columns, from 0."""


def scan_xlsx(archive: ZipFile, sheet: str) -> Places:
    """Refuse a sheet that is too large or has no results, and find its percent-formatted cells."""
    styles = _percent_styles(archive)
    percents: Places = set()
    height = width = last_row = 0
    for block in _blocks(archive, _sheet_part(archive, sheet)):
        if formula := _UNCALCULATED.search(block):
            raise InputError(
                f"The formula in cell {formula[1].decode()} of sheet {quote(sheet)} has no saved "
                "result. Open the workbook in a spreadsheet and save it again."
            )
        cells = _FILLED_CELL.findall(block)
        columns = {letters: _column(letters.upper()) for letters in {cell[0] for cell in cells}}
        height = max(height, max((int(cell[1]) for cell in cells), default=0))
        width = max(width, max(columns.values(), default=0))
        if _UNPLACED_CELL.search(block):  # Such a cell follows the one before it, as may a row.
            for number in _ROW.findall(block):
                last_row = int(number or last_row + 1)
                height = max(height, last_row)
            width = max(width, *map(_row_width, block.split(b"row>")))
        _check_extent(sheet, height, width)
        if styles:
            percents.update(
                (int(row) - 1, columns[letters] - 1)
                for letters, row, attributes in cells
                if (style := _STYLE.search(attributes)) and int(style[1]) in styles
            )
    return percents


def scan_ods(archive: ZipFile, sheet: str) -> Places:
    """The same for OpenDocument. Calamine loads all its sheets at once, so all are checked."""
    percents: Places = set()
    name, row, column, rows, width = "", 0, 0, 1, 0
    with archive.open("content.xml") as content:
        for event, element in ElementTree.iterparse(content, ("start", "end")):
            tag = element.tag.removeprefix(_ODS)
            if event == "end":
                row += rows * (tag == "table-row")
                element.clear()
            elif tag == "table":
                name, row, width = element.get(f"{_ODS}name", ""), 0, 0
            elif tag == "table-row":
                column, rows = 0, int(element.get(f"{_ODS}number-rows-repeated", 1))
            elif tag in ("table-cell", "covered-table-cell"):
                first, column = (
                    column,
                    column + int(element.get(f"{_ODS}number-columns-repeated", 1)),
                )
                if kind := element.get(_ODS_TYPE):
                    width = max(width, column)
                    _check_extent(name, row + rows, width)
                if kind == "percentage" and name == sheet:
                    percents.update(
                        (r, c) for r in range(row, row + rows) for c in range(first, column)
                    )
    return percents


def _check_extent(sheet: str, height: int, width: int) -> None:
    if width > MAX_COLUMNS or height * width > MAX_SHEET_CELLS:
        raise InputError(
            f"Sheet {quote(sheet)} has values as far as row {height:,} and column {width:,}. The "
            f"limits are {MAX_COLUMNS:,} columns and {MAX_SHEET_CELLS:,} cells, empty ones "
            "included. Delete any stray cell far from the table, or save the table as CSV."
        )


def _blocks(archive: ZipFile, part: str) -> Iterator[bytes]:
    """A sheet's XML in pieces that end between rows."""
    rest = b""
    with archive.open(part) as file:
        while more := file.read(4 * MEGABYTE):
            block, end, rest = (rest + more).rpartition(b"row>")
            yield block + end
    yield rest


def _row_width(row: bytes) -> int:
    """How far the cells without an address reach."""
    width = column = 0
    for letters in _ANY_CELL.findall(row):
        column = _column(letters.upper()) if letters else column + 1
        width = width if letters else max(width, column)
    return width


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _sheet_part(archive: ZipFile, sheet: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    entry = {entry.get("name"): entry.attrib for entry in sheets}[sheet]
    link = next((value for key, value in entry.items() if key.endswith("}id")), "")
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {item.get("Id"): item.attrib["Target"] for item in links}[link]
    return posixpath.normpath(posixpath.join("xl", target)).lstrip("/")


def _percent_styles(archive: ZipFile) -> set[int]:
    if "xl/styles.xml" not in archive.namelist():
        return set()
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = {
        custom.get("numFmtId")
        for custom in styles.iterfind("{*}numFmts/{*}numFmt")
        # A quoted or escaped sign is only shown: it does not multiply by 100.
        if "%" in re.sub(r'"[^"]*"|\\.', "", custom.get("formatCode", ""))
    }.union(_BUILT_IN_PERCENT_FORMATS)
    cell_styles = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return {position for position, style in cell_styles if style.get("numFmtId") in formats}
