import csv
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cdss.schema.problems import InputError
from cdss.tables import batches, text_files
from cdss.tables.reading import read_chunks, read_table

CLEAN = "id,name,psa,cancer\n1,Zoë,4.5,yes\n2,Ann,12,no\n3,Bob,,no\n4,Eve,0.8,yes\n"
COLUMNS = {
    "id": ["1", "2", "3", "4"],
    "name": ["Zoë", "Ann", "Bob", "Eve"],
    "psa": ["4.5", "12", "", "0.8"],
    "cancer": ["yes", "no", "no", "yes"],
}
HEADER, *ROWS = CLEAN.splitlines(keepends=True)


def contents(table):
    return {column: table.texts(column).tolist() for column in table.columns}


@pytest.fixture
def read(tmp_path):
    def saved(content, name="file.csv", encoding="utf-8"):
        path = tmp_path / "upload"
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return read_table(path, name=name)

    return saved


@pytest.mark.parametrize(
    "text",
    [
        *(CLEAN.replace(",", separator) for separator in (",", ";", "\t", "|", ", ")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", ",\n", "\n\n", "\n,,,\n")),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Biopsies, by year\nExported,2024\n\n" + CLEAN,
        "Patient,,Result,\n" + CLEAN,
        "# one, two, three, four, five\n" + CLEAN,
        "".join(",," + line for line in (",,,\n", HEADER, *ROWS)),
        HEADER + "".join(ROWS).replace("\n", ",\n"),
        HEADER + ROWS[0] + HEADER + "".join(ROWS[1:]),
        HEADER + "---,---,---,---\n" + "".join(ROWS),
        CLEAN + "Total,,17.3,\n",
        CLEAN + "\nPrinted on 3 May by the registry\n",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, text):
    assert contents(read(text)) == COLUMNS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_encodings(read, encoding):
    assert contents(read(CLEAN, encoding=encoding)) == COLUMNS


def test_row_numbers_are_lines_of_the_file(read):
    table = read('Title\n\nid,note,psa\n1,"two\nlines",4\n\n2,b,5\nTotal,,9\n')
    assert table.row_numbers.tolist() == [4, 7]
    assert table.texts("note")[0] == "two\nlines"
    assert "The header is row 3." in table.notes
    assert "Skipped below the table: row 8." in table.notes


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("albumin\n40\n38\n", {"albumin": ["40", "38"]}),
        ("1,5;2,5\n3,5;4,5\n", {"column_1": ["1,5", "3,5"], "column_2": ["2,5", "4,5"]}),
        ("a,x\nb,x\na,y\n", {"column_1": ["a", "b", "a"], "column_2": ["x", "x", "y"]}),
        ("side,sex\nleft,\nleft,f\n", {"side": ["left", "left"], "sex": ["", "f"]}),
        (",a,a\n0,1,2\n1,3,4\n", {"column_1": ["0", "1"], "a": ["1", "3"], "a_2": ["2", "4"]}),
        ("id,psa\n,ng/mL\n1,4\n2,5\n", {"id": ["1", "2"], "psa (ng/mL)": ["4", "5"]}),
        ("id,psa\nA,high\nB,4\nC,5\n", {"id": ["A", "B", "C"], "psa": ["high", "4", "5"]}),
        ("id,psa\n,high\n1,4\n2,5\n", {"id": ["", "1", "2"], "psa": ["high", "4", "5"]}),
        ("age,psa\nNA,?\n60,4\n", {"age": ["NA", "60"], "psa": ["?", "4"]}),
        ("age,psa\nold,high\n", {"age": ["old"], "psa": ["high"]}),
        ("age,psa,dre\n60,high,normal\n", {"age": ["60"], "psa": ["high"], "dre": ["normal"]}),
        ("op,n\n" + "part,1\n" * 3 + "total,2\n", {"op": [*["part"] * 3, "total"], "n": [*"1112"]}),
    ],
)
def test_headers_and_rows_are_told_apart(read, text, expected):
    assert contents(read(text)) == expected


@pytest.mark.parametrize("row", ["9,Al,4,5,no", "9,Al,no", "9,Al,4,5,", '9,"Al,4.5,no'])
@pytest.mark.parametrize("line", [2, 4, 6])
def test_a_ragged_row_is_named_and_never_shifted(read, row, line):
    lines = CLEAN.splitlines()
    lines.insert(line - 1, row)
    with pytest.raises(InputError, match=f"^row {line}: "):
        read("\n".join(lines))


def test_unquoted_decimal_commas_in_one_column_are_not_split(read):
    with pytest.raises(InputError, match="row 2: This row has 2 cells"):
        read("psa\n4,5\n3,2\n6,1\n")


def test_arff(read):
    table = read(
        "% c\n@RELATION r\n@attribute 'a b' {'x, y', z}\n@attribute n numeric\n@data\n"
        "'x, y', 1,\n% c\n?,2,\n"
    )
    assert contents(table) == {"a b": ["x, y", "?"], "n": ["1", "2"]}
    assert table.declared_categories == {"a b": ("x, y", "z")}
    assert table.row_numbers.tolist() == [6, 8]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b" \n,,\n", "is empty"),
        (b"age,psa\n", "has a header but no rows"),
        (b"%PDF-1.7\n", "is a PDF"),
        (b"\x89PNG\r\n", "is an image"),
        (bytes(range(100)), "is not a table"),
        (b"PK\x03\x04 cut short", "cannot be opened as a workbook"),
        (b"<html><table>", "holds HTML"),
        (b"a," * 2000 + b"a\n1\n", "has 2,001 columns"),
    ],
)
def test_what_is_no_table_gets_a_plain_message(read, content, message):
    with pytest.raises(InputError, match=f"^mine.csv {message}"):
        read(content, "mine.csv")


def test_missing_file_folder_and_large_file(tmp_path):
    with (tmp_path / "large").open("wb") as file:
        file.truncate(201 * 2**20)
    for name, message in [("none", "not found"), ("", "a folder"), ("large", "limit is 200 MB")]:
        with pytest.raises(InputError, match=message):
            read_table(tmp_path / name)


def test_row_limit(read, monkeypatch):
    monkeypatch.setattr(batches, "MAX_ROWS", 3)
    with pytest.raises(InputError, match="more than 3 rows"):
        read(CLEAN)


def test_chunks_make_the_same_table(read, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_CELLS", 8)
    table = read(CLEAN + "Total,,17.3,\n")
    assert contents(table) == COLUMNS
    assert table.notes[-1] == "Skipped below the table: row 6."


def test_memory_does_not_grow_with_the_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_CELLS", 1000)
    monkeypatch.setattr(text_files, "_SAMPLE_BYTES", 1000)
    peaks = []
    for n_rows in (3_000, 30_000):
        path = tmp_path / "long.csv"
        path.write_text("id,psa\n" + "".join(f"{i},{i}.5\n\n" for i in range(n_rows)))
        tracemalloc.start()
        assert sum(chunk.n_rows for chunk in read_chunks(path)) == n_rows
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.5 * peaks[0]


def test_find_take_and_where(read):
    table = read(CLEAN)
    assert table.find(" P.S.A ") == "psa"
    kept = table.where([("Cancer", "YES"), ("id", "1.0"), ("id", "2")])
    assert kept.row_numbers.tolist() == [2]
    assert kept.columns["name"].texts == ["Zoë"]
    with pytest.raises(InputError, match=r"no column 'age'\. Its columns are: 'id', 'name'"):
        table.find("age")
    with pytest.raises(InputError, match="Its values are: 'yes', 'no'"):
        table.where([("cancer", "maybe")])


@given(
    st.lists(st.tuples(st.text('ab ,;|\t"\né', max_size=6), st.integers(0, 99)), min_size=1),
    st.sampled_from(",;\t|"),
)
def test_any_written_table_is_read_back(tmp_path_factory, rows, separator):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        numbered = [(i, *row) for i, row in enumerate(rows)]
        csv.writer(file, delimiter=separator).writerows([("id", "note", "n"), *numbered])
    table = read_table(path)
    assert table.texts("note").tolist() == [note.strip() for note, _ in rows]
    assert table.texts("n").tolist() == [str(n) for _, n in rows]


@given(st.text('a1 ,;"\n#-', max_size=40))
def test_any_text_is_read_or_refused_plainly(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "noise.csv"
    path.write_text(text)
    try:
        table = read_table(path)
    except InputError:
        return
    assert {len(cells.codes) for cells in table.columns.values()} == {table.n_rows}


def test_an_arff_file_with_one_nameless_attribute_is_refused(tmp_path):
    (tmp_path / "a.arff").write_text("@relation r\n@attribute ''}\n")
    with pytest.raises(InputError, match="no rows of data"):
        read_table(tmp_path / "a.arff")
