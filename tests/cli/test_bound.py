import json
from pathlib import Path

import pytest

from soi_verified import InputError
from soi_verified.cli.domains import parse_intervals, parse_symbols

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
IRIS = [EXAMPLES / "iris-means.csv", EXAMPLES / "iris.csv", "--positive", "setosa"]


@pytest.fixture
def run(soi, tmp_path):
    def command(prototypes, sample, *options):
        (tmp_path / "p.csv").write_text(prototypes)
        (tmp_path / "s.csv").write_text(sample)
        return soi("bound", "p.csv", "s.csv", *options, cwd=tmp_path)

    return command


def test_iris(soi, tmp_path):
    result = soi("bound", *IRIS, "--domain", "0", "8", "--json", "--plot", tmp_path / "a.png")
    document = json.loads(result.stdout)
    assert (document["bound"], document["vacuous"], document["level"]) == (0.405797, False, 4)
    assert document["bounds"]["explicit"]["value"] == 238_174
    assert document["bounds"]["kl"]["claim"] == "beyond.generalization"
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_a_vacuous_bound_is_called_that(soi):
    files = EXAMPLES / "iris-overlap-means.csv", EXAMPLES / "iris-overlap.csv"
    result = soi("bound", *files, "--positive=virginica", "--domain=[0,8]^4")
    assert result.returncode == 0 and result.stdout.count("vacuous") == 4


def test_figures_beyond_floats_are_text(run):
    rows = "0," * 784 + "1\n" + "1," * 784 + "-1\n"
    bounds = json.loads(run(rows, rows, "--domain", "0:1", "--json").stdout)["bounds"]
    assert "E+" in bounds["explicit"]["value"] and bounds["kl"]["value"] == 1


def test_a_finite_space(run, tmp_path):
    (tmp_path / "d.csv").write_text("0,4,1\n4,0,3\n1,3,0\n")
    result = run("0,1\n1,-1\n", "2,1\n1,0\n" * 100, "--domain", "d.csv", "--json")
    assert json.loads(result.stdout)["bounds"]["zero_error"]["gamma"] == 0.5


@pytest.mark.parametrize(
    ("sample", "options", "message"),
    [
        ("0,1\n", [], "declare where points can lie"),
        ("0.1,1\n\n1.0,1\n1.00000000000000000001,1\n", ["--domain=0:1"], "s.csv, line 4: coord"),
        ("0.0,1\n-1e-400,1\n", ["--domain=0:1"], "s.csv, line 2: coordinate 1"),
        ("0,1\n", ["--domain", "-1:0.5"], "p.csv, line 2: coordinate 1"),
        ("0,1\n", ["--domain=0:1", "--delta=5%"], "δ: '5%' is not a number"),
        ("0,1\n1e-999999999,1\n", ["--domain=0:1"], "s.csv, line 2, column 1: 1.000e-999999999"),
        ("0,1\n0,2\n", ["--domain=0:1"], "line 2: the label '2' is neither"),
    ],
)
def test_bad_input(run, sample, options, message):
    result = run("0,1\n1,-1\n", sample, *options)
    assert (result.returncode, result.stdout) == (2, "") and message in result.stderr


@pytest.mark.parametrize(
    "text",
    ["-1:8", "-1,8", "-1 8", "-1..8", "-1-8", "[-1, 8]²", "box:-1:8", "[-1,8]x[-1,8]", "-1:8,-1:8"],
)
def test_ways_to_write_a_box(text):
    assert parse_intervals([text], 2) == [("-1", "8")] * 2


def test_an_interval_for_each_coordinate():
    expected = [("-2", "-1"), ("1e-3", "1/2"), ("1e-3", "1/2")]
    assert parse_intervals(["-2 -1", "[1e-3,1/2]^2"], 3) == expected


@pytest.mark.parametrize("text", ["", "auto", "8", "0:1:2", "0:inf", "[0,8]^3", "0:1,0:1,0:1"])
def test_what_is_no_box(text):
    with pytest.raises(InputError, match="--domain"):
        parse_intervals([text], 2)


@pytest.mark.parametrize("text", ["0123", "0:3", "0-3", "0,1,2,3"])
def test_ways_to_write_an_alphabet(text):
    assert parse_symbols([text]) == "0123"
