import json
from pathlib import Path

import jsonschema
import mpmath
import pytest

from soi_verified.testing import vectors
from soi_verified.testing.options import Options

VERSION_1 = json.loads((Path(__file__).parent / "fixtures" / "vectors-v1.json").read_text())


@pytest.fixture(scope="module")
def text():
    return vectors.document(Options(), large=False)


def test_the_same_seed_gives_the_same_bytes(soi, tmp_path, text):
    assert soi("vectors", "--json", "--output", tmp_path / "v.json").returncode == 0
    assert (tmp_path / "v.json").read_bytes() == text.encode()


def test_options_reach_the_document(soi, text):
    run = soi("vectors", "--seed", 1, "--dtype", "float32", "--metric", "l1", "--level", "integers")
    document = json.loads(run.stdout)
    assert [document[key] for key in ("seed", "dtype", "metric")] == [1, "float32", "manhattan"]
    assert {"float32", "uint8"} <= {case["dtype"] for case in document["cases"]}
    assert document["cases"][3]["labels"] != json.loads(text)["cases"][3]["labels"]


def test_schema(soi, text):
    validator = jsonschema.Draft202012Validator(json.loads(soi("vectors", "--schema").stdout))
    document = json.loads(text)
    validator.validate(document | {"cases": document["cases"][::5]})
    validator.validate(VERSION_1)
    assert not validator.is_valid(document | {"cases": [document["cases"][0] | {"queries": [[1]]}]})


def test_stored_cases_are_still_written(text):
    cases = json.loads(text)["cases"]
    assert len({case["id"] for case in cases}) == len(cases)
    assert all(case in cases for case in VERSION_1["cases"])


@mpmath.workprec(1000)
def test_answers_agree_with_mpmath(text):
    def rows(strings):
        return [[mpmath.mpf(float.fromhex(cell)) for cell in row] for row in strings]

    def distance(x, y):
        return mpmath.sqrt(sum((a - b) ** 2 for a, b in zip(x, y, strict=True)))

    small = [c for c in json.loads(text)["cases"] if len(c["labels"]) <= 8][::2]
    assert len(small) > 50
    for case in small:
        expected, points = case["expected"], rows(case["prototypes"])
        pairs = list(zip(points, case["labels"], strict=True))
        spheres = [(p, b, min(distance(p, q) for q, c in pairs if c != b)) for p, b in pairs]
        for i, x in enumerate(rows(case["queries"][:6])):
            f = sum(b * max(0, 1 - distance(x, p) / r) for p, b, r in spheres)
            f = mpmath.chop(mpmath.mpf(f), 1e-250)
            assert float.fromhex(expected["values"][i]) == float(f), case["id"]
            assert expected["labels"][i] == (1 if f >= 0 else -1)
            distances = [distance(x, p) for p in points]
            assert expected["nearest"][i] == [
                j for j, d in enumerate(distances) if d == min(distances)
            ]


def test_a_level_that_a_file_cannot_hold_is_refused(soi, tmp_path):
    run = soi("vectors", "--level", "nan", "--output", tmp_path / "v.json")
    assert run.returncode == 2 and "extreme, integers" in run.stderr
    assert not list(tmp_path.iterdir())
