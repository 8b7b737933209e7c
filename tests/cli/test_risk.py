import json
from fractions import Fraction as F
from pathlib import Path

import pytest

from soi_verified import InputError
from soi_verified.files.problems import read_problem

FIXTURES = Path(__file__).parent / "fixtures"
PAIR = {"points": [0, 1], "probabilities": [[0.9, 0.1], [0.3, 0.7]], "sample": [0]}


@pytest.fixture
def write(tmp_path):
    def file(content, name="problem.json"):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
        return tmp_path / name

    return file


def test_a_bound_whose_hypothesis_fails_is_not_applicable(soi):
    result = soi("risk", FIXTURES / "problem-v1.toml", "--json")
    document = json.loads(result.stdout)
    assert result.returncode == 0 and document["risk"] == {"exact": "3/5", "float": 0.6}
    assert document["labelled_risk"]["exact"] == "9/10"
    assert document["hypotheses"] == {"H": True, "H'": True, "H*": False}
    bounds = {bound["claim"]: bound for bound in document["bounds"]}
    assert not bounds["neighbors.main"]["applicable"] and bounds["neighbors.main"]["value"] is None
    assert bounds["beyond.unconditional"]["slack"]["exact"] == "3/125"


def test_holder_constants(soi, write):
    assert read_problem(FIXTURES / "problem-v1.json").bounds["neighbors.main"].value == F(601, 1250)
    result = soi("risk", write(PAIR | {"holder": {"K": 0.5}}))
    assert result.returncode == 1 and "class 0 differs by 3/5 between point 1" in result.stdout
    assert result.stdout.count("not applicable") == 6


def test_a_matrix_named_classes_and_other_spellings(write):
    content = {
        "Distances": [[0, 1], [1, 0]],
        "weights": ["1/3", "2/3"],
        "probs": PAIR["probabilities"],
        "classes": ["cat", "dog"],
        "sample": [0],
        "labels": ["dog"],
    }
    assert read_problem(write(content)).labelled_risk == F(1, 2)


def test_the_interval_for_the_bayes_risk(soi):
    result = soi("risk", "--risk", "7/32", "--classes", "2", "--delta", "0", "--json")
    [interval] = json.loads(result.stdout)["intervals"]
    assert (interval["lower"], interval["upper"]) == (0.125, 0.21875)
    result = soi("risk", "--risk", "0.2", "--classes", "2")
    assert result.returncode == 2 and "no lower bound" in result.stderr


def test_an_interval_below_the_range_of_floats(soi):
    result = soi("risk", "--risk", "1e-400", "--classes", "2", "--delta", "0")
    assert result.stdout.startswith("4.99999E-401 ≤ P* ≤ 1E-400,")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ('{"points": [0,\n', "not valid JSON.*line 2"),
        ("[" * 100_000, "not valid JSON"),
        ('{"sample": [0], "sample": [1]}', "'sample' is given twice"),
        ("[1]", "Expected `object`.*the keys are"),
        (PAIR | {"version": 2}, "version 2"),
        (PAIR | {"mases": [1, 0]}, "unknown field `mases`"),
        (PAIR | {"sample": None}, "missing required field `sample`"),
        (PAIR | {"masses": [0.333, 0.666]}, "sum to 0.999"),
        (PAIR | {"masses": [1, "1e-30"]}, r"sum to 1 \+ 1.0e-30"),
        (PAIR | {"holder": {"K": "-" + "1" * 5000}}, "is negative"),
        (PAIR | {"points": [0, "1e19999"], "holder": {"K": 1, "alpha": 100}}, "too long"),
        (PAIR | {"classes": 3}, "3 entries are needed"),
        (PAIR | {"points": [{}, 1]}, "points, row 0"),
        (PAIR | {"metric": "sine"}, "unknown metric"),
        (PAIR | {"metric": "cosine"}, "not a metric"),
        (PAIR | {"distances": [[0, 1], [2, 0]]}, "not symmetric"),
    ],
    ids=lambda value: str(value)[-20:],
)
def test_a_fault_is_named(write, content, message):
    with pytest.raises(InputError, match=f"problem.json: .*{message}"):
        read_problem(write(content))
