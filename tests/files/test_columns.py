"""Which columns are taken for what, from files to labels."""

import gzip
import io

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from soi_verified import InputError, SphereClassifier
from soi_verified.cli.runs import predict
from soi_verified.files.tables import Reader

LINE = "x,label\n0,0\n10,1\n"
CANCER = "842,M,17.9\n17,B,9.5\n"
WORDS = {"metric": "levenshtein"}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")

    def lines(prototypes, queries=None, positive=None, matrix=None, **options):
        for name, content in {"p": prototypes, "q": queries or prototypes, "d": matrix}.items():
            (folder / name).write_bytes(
                content.encode() if isinstance(content, str) else content or b""
            )
        reader = Reader(distances=matrix and folder / "d", **options)
        p, q, out = (folder / name for name in "pqo")
        predict.run(reader, p, q, positive, 6, None, out, as_json=False)
        return out.read_text().splitlines()

    return lines


def labels(lines):
    return [line.split(",")[0] for line in lines[1:]]


def numbered(header):
    return header + "".join(f"\n{i},{i}.5,{i % 2}" for i in range(1, 13))


def parquet(**columns):
    pl.DataFrame(columns).write_parquet(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    ("prototypes", "queries", "options", "expected"),
    [
        ("petal_length,petal_width,label\n1,9,1\n9,1,0\n",
         "Petal.Width,Petal.Length\n8,2\n", {}, "1"),
        ("User ID,x,label\n100,0,0\n200,10,1\n", "User ID,x\n199,1\n", {}, "0"),
        ("x,id,label\n0,100,0\n10,200,1\n", "x,id\n1,199\n", {}, "0"),
        ("x,kind,PassengerId\n0,0,100\n10,1,200\n", "1\n", {}, "0"),
        (",Unnamed: 0,x,label\n0,0,0.0,0\n1,1,0.3,1\n",
         ",Unnamed: 0,x\n0,0,0.29\n1,1,0.01\n", {}, "1|0"),
        ('"x" "label"\n"1" 0.0 0\n"2" 0.3 1\n', '"x"\n"1" 0.29\n"2" 0.01\n', {}, "1|0"),
        ('"a" "b" "Kind"\n"7" 0 0 "p"\n"9" 1 1 "q"\n', "1 1\n", {"positive": "p"}, "q"),
        ("species,x,wild\ncat,0,0\ndog,9,1\n", None, {"positive": "dog"}, "cat|dog"),
        ("y,dose,on\n1,0.1,1\n0,0.9,0\n", None, {"label_column": "Y"}, "1|0"),
        (CANCER, "20,M,17.1\n", {"label_column": "2", "columns": "3", "positive": "M"}, "M"),
        (CANCER, "9\n", {"columns": "3-", "positive": "M"}, "B"),
        ("1,14.2\n2,12.3\n3,9.1\n", None, {"label_column": "1", "positive": "2"}, "not 2|2|not 2"),
        ("x,species\n1,setosa\n4,b\n6,c\n", "x\n1.2\n5\n", {"positive": "setosa"},
         "setosa|not setosa"),
        ("x,label\n0,é\n1,e\u0301.\n9,a\n", "1\n8\n", {"positive": "e\u0301"}, "é|a"),
        ("0,1,label\n1.5,9.5,1\n9.5,1.5,0\n", "0,1\n8.5,2.5\n", {}, "0"),
        ("400,500,label\n1,9,1\n9,1,0\n", "500,400\n8,2\n", {}, "1"),
        ("...1,x,label\n1,0,0\n2,0.3,1\n", "x,#\n0.29,1\n", {}, "1"),
        (numbered("t,x,label"), "t,x\n1,1.5\n", {}, "1"),
        ("0.5,1.5,0\n9.5,1.5,1\n", "0,1\n8.5,2.5\n", {}, "0|1"),
        ("RI,Na,Type\n1.5,13,1\n1.6,14,0\n", None, {}, "1|0"),
        ("PEPTIDE,target\nAAAAAAA,decoy\nCCCCCCC,target\n", "PEPTIDA\n",
         WORDS | {"positive": "decoy"}, "target"),
        ("word,kind\ncat,1\ndog,0\n", "word\ncot\n", WORDS | {"positive": "1"}, "1"),
        ("point,label\n0,1\n2,0\n", "point\n1\n",
         {"matrix": ",0,1,2\n0,0,1,3\n1,1,0,2\n2,3,2,0\n"}, "1"),
        ("id,label\n0,1\n2,0\n", "id\n1\n", {"matrix": "0,1,2\n0,1,3\n1,0,2\n3,2,0\n"}, "1"),
        (gzip.compress(LINE.encode()), parquet(x=[9.0]), {}, "1"),
        (parquet(id=["a", "b"], v=[[0, 0], [4, 4]], label=[True, False]), "3,3\n", {}, "false"),
    ],
    ids=lambda value: str(value)[:12],
)  # fmt: skip
def test_columns_are_read_as_meant(run, prototypes, queries, options, expected):
    assert labels(run(prototypes, queries, **options)) == expected.split("|")


@pytest.mark.parametrize(
    ("prototypes", "queries", "options", "message"),
    [
        ("height,weight,label\n1,9,1\n9,1,0\n", "kg,cm\n8,2\n", {}, "there are 'kg', 'cm'"),
        ("y,dose,treated\n1,0.1,0\n1,0.2,1\n0,0.9,0\n", None, {}, "may be in 'y' or 'treated'"),
        ("age,Personal Loan,Card\n10,0,1\n50,1,0\n30,0,0\n", None, {}, "'Personal Loan' or 'Card'"),
        ("state,x,on\n1,.1,0\n1,.2,1\n2,.3,0\n2,.4,1\n", None, {}, "may be in 'state' or 'on'"),
        ("x,target,label\n0,1,1\n9,0,0\n", None, {}, "may be in 'target' or 'label'"),
        (CANCER, None, {"positive": "M"}, "identifier.*--columns 3-3"),
        ("S.No,x,label\n1,0,0\n2,9,1\n", None, {}, "'S.No' may be a coordinate or an identifier"),
        (",X,a,label\n1,1,0,0\n2,2,9,1\n", None, {}, "'X' may be a coordinate or an identifier"),
        ("label,x\n0,0\n1,9\n", "0,1\n1,0\n", {}, "either of two orders"),
        ("a\tb\tout\n1\t0\t0\t1\n2\t5\t5\t0\n", None, {}, "one cell too few"),
        (LINE, None, {"columns": "3"}, "numbered 1 to 2"),
        (LINE, None, {"columns": "2", "label_column": "2"}, "both the label and a coordinate"),
        ("0,1\n10,0\n", "?\n9\n", {}, "line 1, column 1"),
        ("?,target\n1,clutter\n", None, {}, "line 1, column 1"),
        ("0,1,2\n1.5,9.5,1\n9.5,1.5,0\n", None, {"positive": "1"}, "line 1 may be a header"),
        ("x,label\n0,a\n1,b\n2,?\n", None, {"positive": "a"}, "line 4: the label '.' is neither"),
        ("x,label\n0,1\n1,2.5\n2,3\n", None, {"positive": "1"}, "line 3: the label '2.5' is"),
        ("x,label\r\r\n0,0\r\r\n5,1\r\r\noops,1\r\r\n", None, {}, "line 4"),
        ("% a comment\n@relation r\n@attribute x numeric\n@data\n0,g\n", None, {}, "ARFF"),
        ("-1 2:0.5\n+1 1:4 2:4\n", None, {}, "LIBSVM"),
        (LINE, parquet(x=[1.0, None]), {}, "row 1, column 0.*empty"),
        (LINE, parquet(x=[1.0])[:-9], {}, "not a readable Parquet"),
        (LINE, gzip.compress(LINE.encode())[:-9], {}, "not a readable gzip"),
        *((numbered(f"{name},x,label"), None, {}, "or an identifier") for name in ("V1", "Zeile")),
        ("X,x2,label\n71,0.5,0\n12,9.5,1\n", None, {}, "'X' may be a coordinate or an identifier"),
        ("400,500,kind\n1,9,a\n2,9,a\n9,1,b\n9,2,b\n", None, {"positive": "a"}, "may be a header"),
        (numbered("t,x,label"), "0,1\n" + "0.5,1.5\n" * 5, {}, "a point or pandas' header"),
        ("smokes,x,ill\ntrue,0,0\nfalse,9,1\n", None, {}, "may be in 'smokes' or 'ill'"),
        ("ill,x,smokes\n0,0,true\n1,9,false\n", None, {}, "may be in 'ill' or 'smokes'"),
        (parquet(ill=[True, False], x=[0.5, 9], on=[0, 1]), None, {}, "may be in 'ill' or 'on'"),
        ("1,.5,3\n1,.7,1\n2,7,2\n2,8,4\n", None, {"positive": "1"}, "may be in 1 or 3"),
        (LINE, None, {"matrix": ",a,b\nb,0,1\na,1,0\n"}, "different orders"),
        (LINE, None, {"matrix": ",1,2\n1,0,1\n2,1,0\n"}, "numbered 0, 1, 2"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_what_could_mean_two_things_is_refused(run, prototypes, queries, options, message):
    with pytest.raises(InputError, match=message):
        run(prototypes, queries, **options)


def test_identifiers_come_out_as_text_and_the_reading_is_shown(run, capsys):
    lines = run("x,User ID,label\n0,1,0\n10,2,1\n", ",x,sample_id\n0,1,007\n1,9,=A1\n")
    assert lines == [
        "label,value,uncovered,#,sample_id",
        "0,-0.8,false,0,007",
        "1,0.8,false,1,'=A1",
    ]
    assert "coordinates: 'x'; label: 'label'; identifiers: 'User ID'\n" in capsys.readouterr().err


SPELLINGS = [
    str,
    str.upper,
    str.title,
    lambda name: name.replace("_", "."),
    lambda name: name + "s",
]
IDENTIFIERS = [
    "id",
    "User ID",
    "sample_id",
    "PassengerId",
    "CUSTOMERID",
    "index",
    "Unnamed: 0",
    "No",
]


@given(st.randoms(use_true_random=False), st.sampled_from(["label", "Class", "y", "outcome"]))
def test_another_layout_gives_the_same_labels_or_a_refusal(run, random, label):
    numbers = np.random.default_rng(random.randrange(100))
    points, queries = numbers.integers([50, 50, 2], size=(2, 12, 3)) + np.array([0.5, 0, 0])
    points[:, 0] += 50 * np.arange(12)
    signs = np.resize([1, -1], 12)

    def text(rows, **more):
        columns = dict(zip(["leaf_length", "leaf_width", "is_wild"], rows.T, strict=True))
        spellings = SPELLINGS if random.random() < 0.2 else SPELLINGS[:-1]
        columns = {random.choice(spellings)(name): cells for name, cells in columns.items()} | more
        columns |= {name: numbers.permutation(900)[:12] for name in random.sample(IDENTIFIERS, 2)}
        return pl.DataFrame(dict(random.sample(list(columns.items()), len(columns)))).write_csv()

    try:
        found = labels(run(text(points, **{label: signs}), text(queries * [9, 1, 1])))
    except InputError as error:
        assert any(cause in str(error) for cause in ("'No'", "labels may be in", "no column is"))
    else:
        assert found == list(map(str, SphereClassifier(points, signs).predict(queries * [9, 1, 1])))
