import json

import numpy as np
import pytest

from soi_verified import InputError
from soi_verified.cli.runs import bound, fit
from soi_verified.files.tables import Reader

ROWS = [(900 + i, "=ab"[i // 8], f"{i}.1", f"{i % 3}/3") for i in range(24)]
HEADERLESS = "".join(",".join(map(str, row)) + "\n" for row in ROWS)


@pytest.mark.parametrize("name", ["p.csv", "p.tsv", "p.npz", "p.parquet", "p.hdf5"])
@pytest.mark.parametrize(
    ("header", "options"),
    [
        ("", {"label_column": "2", "columns": "3-4"}),
        ("ID,kind,x,y\n", {}),
        ("n,k,x,y\n", {"columns": "y,x"}),
    ],
)
def test_the_file_that_is_written_has_the_certificate(tmp_path, capsys, name, header, options):
    sample, output = tmp_path / "s.csv", tmp_path / name
    sample.write_text(header + HEADERLESS)
    fit.run(Reader(**options), sample, output, "=", "0.05", 0, 0.3, as_json=True)
    bound.run(Reader(**options), output, sample, "=", [], None, {}, nearest=False, as_json=True)
    fitted, certified = map(json.loads, capsys.readouterr().out.splitlines())
    assert len(fitted.pop("rows")) == 2 and fitted == certified and not fitted["vacuous"]


def test_a_format_that_cannot_hold_the_prototypes(tmp_path):
    (tmp_path / "s.csv").write_text("0,a\n1,b\n")
    with pytest.raises(InputError, match=r"Use \.npz"):
        fit.run(Reader(), tmp_path / "s.csv", tmp_path / "p.npy", "a", "0.05", 0, 1, as_json=True)


def test_fit_and_then_hold_out(soi, tmp_path):
    points = np.random.default_rng(0).normal(size=(200, 2)) + np.repeat([[0], [6]], 100, axis=0)
    np.savez(tmp_path / "a.npz", X=points[::2], y=np.repeat([0, 1], 50))
    np.savez(tmp_path / "b.npz", X=points[1::2], y=np.repeat([0, 1], 50))
    assert "0/98" in soi("fit", "a.npz", "-o", "p.npz", cwd=tmp_path).stdout
    assert sorted(np.load(tmp_path / "p.npz")) == ["labels", "points"]
    result = soi("bound", "p.npz", "b.npz", "--held-out", "--nearest", "--json", cwd=tmp_path)
    assert json.loads(result.stdout)["bound"] == pytest.approx(1 - 0.05**0.01, rel=1e-5)
