from datetime import date
from zipfile import ZipFile

import openpyxl
import pytest

from cdss.schema.problems import InputError
from cdss.tables import workbooks
from cdss.tables.reading import read_table, sheet_names


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    for row in (["id", "psa"], [1, 4.5], [2, 6.0]):
        book.active.append(row)
    return book


@pytest.fixture
def saved(book, tmp_path):
    def save():
        book.save(tmp_path / "upload")
        return tmp_path / "upload"

    return save


def test_cells_read_as_the_sheet_shows_them(book, saved):
    sheet = book.active
    sheet.delete_rows(1, 3)
    rows = [["n", "free", "day", "flag", "sum"], [3.0, 0.07, date(2020, 1, 2), True, "#DIV/0!"]]
    for row, cells in enumerate(rows, start=4):
        for column, value in enumerate(cells, start=3):
            sheet.cell(row, column, value)
    sheet["D5"].number_format = "0.0%"
    sheet["B2"] = "A title"
    table = read_table(saved())
    shown = [table.texts(column)[0] for column in table.columns]
    assert shown == ["3", "7%", "2020-01-02", "TRUE", "#DIV/0!"]
    assert table.row_numbers.tolist() == [5]


def test_a_merged_id_belongs_to_each_of_its_rows(book, saved):
    book.active.merge_cells("A2:A3")
    assert read_table(saved()).texts("id").tolist() == ["1", "1"]


def test_only_several_tables_need_a_choice(book, saved):
    book.create_sheet("Remarks", 0).append(["Read me first"])
    assert read_table(saved()).sheet == "Sheet"
    book.copy_worksheet(book["Sheet"]).title = "2024"
    with pytest.raises(InputError, match="several sheets: 'Sheet', '2024'"):
        read_table(saved())
    assert read_table(saved(), sheet="2024").n_rows == 2
    assert sheet_names(saved()) == ("Remarks", "Sheet", "2024")
    with pytest.raises(InputError, match="no sheet '2025'"):
        read_table(saved(), sheet="2025")


@pytest.mark.parametrize(
    ("cell", "value", "message"),
    [("XFD1048576", "x", "as far as row 1,048,576"), ("B3", "=1+1", "B3 .* no saved result")],
)
def test_a_far_cell_or_an_uncalculated_formula_is_refused(book, saved, cell, value, message):
    book.active[cell] = value
    with pytest.raises(InputError, match=message):
        read_table(saved())


@pytest.mark.parametrize(
    "cells",
    [
        "<c r='ALL30000'>",
        '<c r="all30000">',
        '<c\nr = "ALL30000">',
        "<c/>" * 999 + "<c>",
        '<c r="ALK30000"/><c>',
    ],
    ids=["single quotes", "lower case", "other spaces", "no address", "after an address"],
)
def test_a_far_cell_is_refused_however_its_address_is_written(saved, tmp_path, cells):
    far = f'<row r="30000">{cells}<v>1</v></c></row></sheetData>'.encode()
    with ZipFile(saved()) as sound, ZipFile(tmp_path / "far.xlsx", "w") as changed:
        for part in sound.namelist():
            changed.writestr(part, sound.read(part).replace(b"</sheetData>", far))
    with pytest.raises(InputError, match="as far as row 30,000 and column 1,000"):
        read_table(tmp_path / "far.xlsx")


def test_a_sheet_that_starts_beyond_the_files_end_is_refused(saved):
    content = bytearray((path := saved()).read_bytes())
    name = content.index(b"xl/worksheets/sheet1.xml")
    content[name - 2 : name] = b"\xff\xff"  # The length of the extra field, before the data.
    path.write_bytes(content)
    with pytest.raises(InputError, match="damaged"):
        read_table(path)


def test_unpacked_size_is_limited(saved, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacks to"):
        read_table(saved())


def test_ods_with_a_percentage_and_with_a_far_cell(tmp_path):
    def save(more):
        spaces = " ".join(
            f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
            for name in ("office", "table", "text")
        )
        with ZipFile(tmp_path / "a.ods", "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest/>")
            archive.writestr(
                "content.xml",
                f'<office:document-content {spaces}><table:table table:name="S"><table:table-row>'
                '<table:table-cell office:value-type="string"><text:p>free</text:p>'
                "</table:table-cell></table:table-row><table:table-row><table:table-cell "
                f'office:value-type="percentage" office:value="0.18"/>{more}</table:table-row>'
                "</table:table></office:document-content>",
            )
        return tmp_path / "a.ods"

    assert read_table(save("")).texts("free").tolist() == ["18%"]
    far = (
        '<table:table-cell table:number-columns-repeated="9000"/>'
        '<table:table-cell office:value-type="float" office:value="1"/>'
    )
    with pytest.raises(InputError, match="column 9,002"):
        read_table(save(far))
