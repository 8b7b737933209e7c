import pickle
from fractions import Fraction as F

import numpy as np
import pytest

from soi_verified import InputError
from soi_verified.files.labelled import Labels
from soi_verified.files.options import ReadAs
from soi_verified.files.sheets import delimited, numbers
from soi_verified.files.tables import Reader
from soi_verified.oracle.numbers.rationals import to_fraction
from soi_verified.oracle.points import read_coordinates

CLEAN = "x,y,label\n0.1,-2,1\n3,4.25,-1\n"
POINTS = [[F(1, 10), -2], [3, F(17, 4)]]


@pytest.fixture(params=[2**22, 1], ids=["one block", "a block a line"])
def read(request, tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_SIZE", request.param)
    monkeypatch.setattr(numbers, "BLOCK_CELLS", request.param)

    def table(content, like=None, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return Reader(**options).table(path, like, labelled=like is None)

    return table


def exact(table):
    points = read_coordinates(table.points, "points")
    return [list(map(to_fraction, points[row])) for row in range(len(points))]


def signs(table, positive=None):
    return Labels.of(table, positive).signs(table).tolist()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").rstrip(),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace(".", ","),
        CLEAN.replace(",", " | ").upper(),
        CLEAN.replace("\n", ",,\n,,,\n   \n\n"),
        CLEAN.replace("-", "−"),
        "sep=,\nSurvey of 2024\nRows,2\n\n" + CLEAN,
        "0.1,-2,+1\n3.0,425e-2,0",
        "A title\n1/10,-2,TRUE\n3,4.2500000000000000000000,false\n",
        '"label", "x", "y"\n"1", "0,1", "-2"\n"-1", "3", "4,25"\n',
        "# x y label\n  0.1  -2 1.000e+00\n  3 4.25 -1.000e+00\n",
        ",0,1,label\n0,0.1,-2,1\n1,3,4.25,-1\n",
        ",x,y,kind\n,0.1,-2,1\n,3,4.25,-1\n",
    ],
)
def test_files_as_people_save_them(read, content):
    table = read(content)
    assert (exact(table), signs(table)) == (POINTS, [1, -1])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ("x,y,label\n", "no rows of data"),
        (b"\x7fELF" + bytes(99), "binary file"),
        ("größe,label\n1,1\n".encode("cp1252"), "line 1: this is not utf-8 text"),
        (CLEAN + "\n5,oops,1\n", r"line 5, column 2 \('y'\): 'oops' is not a number"),
        (CLEAN + "5,NaN,1\n", "line 4, column 2.*not a finite number"),
        (CLEAN + "5,1e999999999,1\n", "line 4, column 2.*digits"),
        (CLEAN + "5,,1\n", "line 4, column 2.*empty"),
        (CLEAN + "5,6\n", "line 4, column 3.*too short"),
        (CLEAN + "5,6,1,,8\n", "line 4, column 4: this row has 5 cells"),
        (CLEAN + '5,"6,1\n7,8",1\n', "line 4: a quotation mark is not closed"),
        (CLEAN + "Total,9,9\n", "line 4, column 1"),
        (CLEAN + "5,6,2\n", "line 4: '2' is a third label"),
        ("x,y,label\nn/a,n/a,none\n1,2,1\n", "line 2, column 1"),
        ("n/a,2,1\n1,2,-1\n", "line 1, column 1"),
        ("x;label\n1,5;1\n1.234;-1\n", "has a comma, and .*line 3.* has a point"),
        ('x,label\n"1,234",1\n5,-1\n', "'1,234' is ambiguous"),
        ("x,note,label\n1,a,1\n2,b,0\n", "with --label-column and --columns"),
        ("x,X,label\n1,2,1\n", "two columns are named"),
        ("1,cat\n2,dog\n", "name one with --positive"),
        ("1,0\n2,-1\n", "name one with --positive"),
        ("1,1\n2,1.0\n", "both labels must occur"),
    ],
)
def test_a_fault_is_named(read, content, message):
    with pytest.raises(InputError, match=message):
        signs(read(content))


def test_options(read):
    content = "größe,art,note\n1,Cat,a\n2,dog,b\n3,cat,c\n".encode("cp1252")
    table = read(content, encoding="cp1252", label_column="Art", columns="Größe")
    assert (exact(table), signs(table, "CAT")) == ([[1], [2], [3]], [1, -1, 1])


def test_a_label_may_be_called_target(read):
    assert signs(read("0,target\n1,clutter\n"), "target") == [1, -1]


def test_digits_are_never_lost(read):
    cells = ["0.10000000000000000001", "9007199254740993", "1e-400", "1e400", "2/3", "0.3", "0.0"]
    table = read("".join(f"{cell},1\n\n" for cell in cells))
    assert exact(table) == [[F(cell)] for cell in cells]


def test_floats_are_rounded_once(read):
    # Through float64, this would fall on a tie between two float32 values, and then go down.
    content = "1.000000059604644775390625001,0.1,1\n"
    assert exact(read(content, read_as=ReadAs.FLOAT32)) == [[1 + 2**-23, float(np.float32(0.1))]]
    assert exact(read(content, read_as=ReadAs.FLOAT64)) == [[1 + 2**-24, 0.1]]


@pytest.mark.parametrize("content", ["note,Y,X\na,2,1\n", "1,2\n", "1;2;-1\n"])
def test_queries_follow_the_prototypes_columns(read, content):
    assert exact(read(content, read(CLEAN))) == [[1, 2]]


def test_queries_with_other_columns_are_refused(read):
    with pytest.raises(InputError, match="no column is named 'x'"):
        read("y,z\n1,2\n", read(CLEAN))
    with pytest.raises(InputError, match="dimension 1, but"):
        read("1\n2\n", read(CLEAN))


def test_a_sample_follows_the_prototypes_column_of_labels(tmp_path):
    def sample(header):
        (tmp_path / "p.csv").write_text("x,Truth\n0,1\n2,-1\n")
        (tmp_path / "s.csv").write_text(f"{header}\n0,1,-1\n")
        return Reader().table(tmp_path / "s.csv", Reader().table(tmp_path / "p.csv"))

    for header in "x,truth,guess", "x,truth,class", "x,label,guess", "x,outcome,id":
        assert sample(header).labels.to_list() == ["1"]
    with pytest.raises(InputError, match="may be in 'real' or 'guess'"):
        sample("x,real,guess")


def test_no_query_is_mistaken_for_a_header(read):
    counted = read("0,1,label\n5,5,1\n")
    assert exact(read("1,0\n", counted)) == exact(read("0,1\n1,0\n", counted)) == [[1, 0]]
    words = read("word,label\ncat,1\n", metric="edit")
    assert len(read("class\nword\n", words, metric="edit").points) == 2
    with pytest.raises(InputError, match="line 1, column 1"):
        read("1.5x\n2\n", read("0,1\n"))


def test_one_column_with_decimal_commas(read):
    assert exact(read("0,5\n0,1\n", read("0;1\n1;-1\n"))) == [[0.5], [F(1, 10)]]


def test_words(read):
    for metric, text in [("edit", "word,label\n007,1\ncat,0\n"), ("hamming", "007,1\ncat,0\n")]:
        assert read(text, metric=metric).points.tolist() == ["007", "cat"]
    assert exact(read("a,b,c\n0,1,1\n", metric="hamming")) == [[0, 1]]


def test_arrays(tmp_path):
    np.save(tmp_path / "a.npy", np.array([[2**63 + 1, 1], [0, 0]], np.uint64))
    np.savez(tmp_path / "b.npz", X=np.float32([[0.1], [2]]), y=["cat", "dog"])
    first, second = (Reader().table(tmp_path / name) for name in ("a.npy", "b.npz"))
    assert (exact(first), signs(first)) == ([[2**63 + 1], [0]], [1, -1])
    assert (exact(second), signs(second, "dog")) == ([[float(np.float32(0.1))], [2]], [-1, 1])


def test_bad_arrays(tmp_path):
    np.save(tmp_path / "objects.npy", np.array([[F(1, 3), 1]], object))
    np.save(tmp_path / "nan.npy", [[0, 1], [np.nan, -1]])
    np.savez(tmp_path / "many.npz", a=[1], b=[2], c=[3])
    (tmp_path / "pickle.npy").write_bytes(pickle.dumps(np.zeros((2, 2))))
    (tmp_path / "cut.npy").write_bytes((tmp_path / "nan.npy").read_bytes()[:-5])
    (tmp_path / "cut.npz").write_bytes((tmp_path / "many.npz").read_bytes()[:-30])
    vast = (
        (tmp_path / "nan.npy")
        .read_bytes()
        .replace(b"2), }" + b" " * 15, b"2" + b"0" * 15 + b"), }")
    )
    (tmp_path / "vast.npy").write_bytes(vast)
    locked = bytearray((tmp_path / "many.npz").read_bytes())
    locked[locked.find(b"PK\x01\x02") + 8] |= 1
    (tmp_path / "locked.npz").write_bytes(locked)
    for name, message in {
        "vast.npy": "not a readable",
        "locked.npz": "encrypted",
        "objects.npy": "never loaded",
        "pickle.npy": "binary file",
        "nan.npy": "row 1, column 0",
        "many.npz": "one array of points",
        "cut.npy": "not a readable",
        "cut.npz": "not a readable",
    }.items():
        with pytest.raises(InputError, match=message):
            Reader().table(tmp_path / name)


def test_a_saved_answer_may_be_no_number(tmp_path):
    (tmp_path / "a.csv").write_text("label,value,id\n1,NaN,a\n1,-inf,b\n1,0.5,c\n")
    assert str(Reader().answers(tmp_path / "a.csv", "value").points.cells.T) == "[[ nan -inf  0.5]]"
