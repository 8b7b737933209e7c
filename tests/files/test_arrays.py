import gzip
import struct

import numpy as np
import pytest

from soi_verified import InputError
from soi_verified.files.arrays import save_arrays, stored_metric
from soi_verified.files.tables import Reader

ROWS = [[1, 2, 3], [4, 5, 255]]


def points(path, like=None):
    return Reader().table(path, like, labelled=False).points.tolist()


@pytest.mark.parametrize(("name", "code"), [("a.fvecs", "f"), ("a.ivecs", "i"), ("a.bvecs", "B")])
def test_vectors_are_a_dimension_and_a_row(tmp_path, name, code):
    save_arrays(path := tmp_path / name, {"points": np.array(ROWS)})
    assert path.read_bytes() == b"".join(struct.pack(f"<i3{code}", 3, *row) for row in ROWS)
    (packed := tmp_path / f"{name}.gz").write_bytes(gzip.compress(path.read_bytes()))
    assert points(path) == points(packed) == ROWS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"1,2,3\n", "not a .ivecs file"),
        (struct.pack("<5i", 2, 0, 0, 2, 0), "row 1 .*cut short"),
        (struct.pack("<6i", 2, 0, 0, 1, 0, 1), "row 1 .*dimension is 1, not 2"),
    ],
)
def test_bad_vectors(tmp_path, content, message):
    (tmp_path / "a.ivecs").write_bytes(content)
    with pytest.raises(InputError, match=message):
        points(tmp_path / "a.ivecs")


@pytest.mark.parametrize(
    ("name", "value"), [("a.bvecs", 256), ("a.fvecs", 0.1), ("a.ivecs", 2**31)]
)
def test_no_value_is_rounded_to_fit_a_format(tmp_path, name, value):
    with pytest.raises(InputError, match="cannot hold"):
        save_arrays(tmp_path / name, {"points": np.array([[value]])})
    assert not list(tmp_path.iterdir())


def test_the_parts_of_a_benchmark(tmp_path):
    parts = {"neighbors": [[1, 0]], "train": ROWS, "test": [[7, 8, 9]]}
    save_arrays(path := tmp_path / "a.hdf5", {k: np.array(v) for k, v in parts.items()}, "cosine")
    train = Reader().table(path, labelled=False)
    assert (train.points.tolist(), points(path, train)) == (ROWS, [[7, 8, 9]])
    assert Reader().answers(path).points.tolist() == [[1, 0]]
    assert stored_metric(path) == "cosine"
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(InputError, match="not a readable HDF5"):
        points(path)


def test_no_rows_are_an_empty_file_of_vectors(tmp_path):
    save_arrays(path := tmp_path / "none.ivecs", {"neighbors": np.empty((0, 10), int)})
    assert path.read_bytes() == b""
