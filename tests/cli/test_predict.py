import json
import sys
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from soi_verified import SphereClassifier
from soi_verified.cli.output.predictions import predict, round_exact
from soi_verified.files.labelled import Labels
from soi_verified.oracle.numbers import Exact


@pytest.fixture
def run(soi, tmp_path):
    def command(prototypes, queries, *options):
        (tmp_path / "p.csv").write_text(prototypes)
        (tmp_path / "q.csv").write_text(queries)
        return soi("predict", "p.csv", "q.csv", *options, cwd=tmp_path)

    return command


def test_labels_values_and_uncovered_points(run):
    result = run("0,1\n3,-1\n", "1\n1.5\n1.50000000000000000000001\n6\n")
    assert result.stdout.splitlines() == [
        "label,value,uncovered",
        "1,0.333333,false",
        "1,0.0,false",
        "-1,-6.66667e-24,false",
        "1,0.0,true",
    ]
    assert result.returncode == 0 and "1 of 4 queries lies in no sphere" in result.stderr


def test_text_means_the_decimal_unless_floats_are_asked_for(run):
    files = "0.1,1\n0.3,0\n", "0.2\n"
    assert json.loads(run(*files, "--json").stdout)["labels"] == [1]
    assert json.loads(run(*files, "--json", "--read-as", "float64").stdout)["labels"] == [0]


def test_points_far_from_zero_keep_their_digits(run):
    queries = ["1000000000.50000000000000000001", "1000000000.5", "1.0000000001e9", "-1/3"]
    result = run("1e9,1\n1000000001,-1\n", "\n".join([*queries, "1000000000.4999999999"]), "--json")
    assert json.loads(result.stdout)["values"] == [-2e-20, 0, 0.8, 0, 2e-10]


def test_repeats_of_a_hard_query(run):
    result = run("0.1,1\n0.3,-1\n", "0.5\n0.2\n0.20000000000000000001\n-0.1\n0.2\n0.5\n", "--json")
    document = json.loads(result.stdout)
    assert document["labels"] == [1, 1, -1, 1, 1, 1]
    assert document["uncovered"] == [True, False, False, True, False, True]


def test_json_with_many_digits(run):
    result = run("0,0,in\n2,0,out\n", "1,1\n0,1\n", "--positive=in", "--digits=30", "--json")
    document = json.loads(result.stdout)
    assert document["values"] == ["0.0", "0.5" + "0" * 29]
    assert (document["labels"], document["uncovered_count"]) == (["in", "in"], 0)


def test_labels_stay_text(run, tmp_path):
    prototypes = '$\\x$,b,label\n0,0,"=SUM(1,2)"\n1,0,$\\bad$\n'
    result = run(prototypes, "0,0\n", "--positive", "$\\bad$", "--plot", "a.svg", "-o", "out.csv")
    assert result.stdout == "" and "<svg" in (tmp_path / "a.svg").read_text()
    assert (tmp_path / "out.csv").read_text().splitlines()[1] == '"\'=SUM(1,2)",-1.0,false'


def test_a_plot_on_the_line(run, tmp_path):
    run("0,1\n1,-1\n", "0.2\n", "--plot", "a.png", "--metric", "manhattan")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_a_distance_matrix(run, tmp_path):
    (tmp_path / "d.csv").write_text(",a,b,c\na,0,4,1\nb,4,0,3\nc,1,3,0\n")
    assert run("0,1\n1,-1\n", "2\n", "--distances", "d.csv").stdout.endswith("1,0.5,false\n")


@pytest.mark.parametrize(
    ("prototypes", "queries", "options", "message"),
    [
        ("x,label\n1,1\n\n1.0,-1\n", "0\n", [], "line 2 and p.csv, line 4 are the same point"),
        ("0,1\n1,-1\n", "0,7\n", [], "dimension 2, but"),
        ("0,0,0,1\n1,1,1,-1\n", "0,0,0\n", ["--plot", "a.png"], "one or two dimensions"),
        ("0,1\n1,-1\n", "0\n", ["--plot", "absent/a.png"], "absent/a.png"),
        ("0,1\n1,-1\n", "0\n", ["-o", "q.csv"], "reads or writes that file already"),
    ],
)
def test_bad_input(run, tmp_path, prototypes, queries, options, message):
    result = run(prototypes, queries, *options)
    assert (result.returncode, result.stdout) == (2, "") and message in result.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["p.csv", "q.csv"]


def test_hard_queries_in_later_blocks():
    model = SphereClassifier([0, 2], [1, -1])
    queries = model.metric.read(np.tile([0.5, 1 + 2**-52, 9], 50_000), "queries")
    result = predict(model, queries, Labels(1, -1), 3, None)
    assert result.values.to_list() == ["0.5", "-2.22e-16", "0.0"] * 50_000
    assert result.positive.tolist() == [True, False, True] * 50_000


@given(st.integers(1, 18), st.integers(0, 25), st.integers(0, 2**32))
def test_every_digit_is_right(digits, zeros, seed):
    # Between prototypes at 0 and 2, f(x) = 1 − x.
    context, wide = Context(prec=digits, rounding=ROUND_HALF_UP), Context(prec=99)
    mantissas = [
        str(n)[: digits + 1] for n in np.random.default_rng(seed).integers(10**18, size=20)
    ]
    mantissas += ["9" * digits + end for end in ("", "4", "5", "49999")] + ["1", "1" * digits + "5"]
    values = [Decimal(f"{sign}0.{'0' * zeros}{m}") for m in mantissas for sign in "+-"]
    model = SphereClassifier([0, 2], [1, -1])
    queries = model.metric.read([wide.subtract(1, value) for value in values], "queries")
    result = predict(model, queries, Labels(1, -1), digits, None)
    assert list(map(Decimal, result.values)) == list(map(context.plus, values))
    assert result.positive.tolist() == [value > 0 for value in values]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Exact("-0.12345"), "-0.1235"),
        (Exact("0.12345") - Exact.sqrt(2) / 10**90, "0.1234"),
        (Exact("0.99995"), "1.000"),
        (Exact("0.5"), "0.5000"),
        (Exact.sqrt(8 * 10**80) - 2 * 10**40 * Exact.sqrt(2) + Exact("0.5"), "0.5000"),
        (Exact.sqrt(8) - 2 * Exact.sqrt(2), "0.0"),
        (Exact(0), "0.0"),
    ],
)
def test_rounding_at_halves_and_after_cancellation(value, text):
    assert str(round_exact(value, 4)) == text


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the cap")
@pytest.mark.parametrize(("megabytes", "status"), [(200, 3), (450, 3), (2000, 0)])
def test_under_a_cap_on_memory(soi, tmp_path, megabytes, status):
    import resource

    (tmp_path / "p.csv").write_text("0,1\n3,-1\n")
    (tmp_path / "q.csv").write_text("0.75\n" * 200_000)
    cap = partial(resource.setrlimit, resource.RLIMIT_AS, (megabytes << 20,) * 2)
    result = soi("predict", "p.csv", "q.csv", cwd=tmp_path, preexec_fn=cap)
    assert result.returncode == status
    errors = [line for line in result.stderr.splitlines() if "note:" not in line]
    assert errors == ["soi: out of memory"] * bool(status)
    assert result.stdout.count("1,0.5,false") == (0 if status else 200_000)


def test_standard_input_and_a_value_below_the_range_of_floats(soi, tmp_path):
    (tmp_path / "p.csv").write_text("0,1\n2,-1\n")
    queries = f"id,x\na,1.{'0' * 400}1\nb,1\n"
    document = json.loads(
        soi("predict", "p.csv", "-", "--json", cwd=tmp_path, input=queries).stdout
    )
    assert (document["values"], document["identifiers"]) == (
        ["-1.00000E-401", 0],
        {"id": ["a", "b"]},
    )
