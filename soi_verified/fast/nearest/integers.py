"""A sieve on coordinates that are rounded to bytes, whose products are exact and quick."""

import os
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from soi_verified.fast import bounds
from soi_verified.fast.nearest.sieves import Run, Sieve
from soi_verified.fast.norms import EUCLIDEAN
from soi_verified.fast.rulers import Among, Floats, Indices, NormRuler, tiles

DIMENSIONS = range(16, 2**16)
"""In fewer, floats are as quick. In more, a sum could overflow 32 bits."""

_PROTOTYPE_STEPS = 127
_QUERY_STEPS = 63  # Without VNNI, two products are added up in 16 bits.
_SPARE = 1 + 2.0**-8  # On the margins, for all the rounding of floats.
_WALK = 6  # Puts the guess some four standard deviations past the estimate.
_FINEST = 2.0**-40  # Step, as a share of the spread. The product of two steps does not underflow.


class Chunk(NamedTuple):
    """Whole numbers of steps, plus 128. For each prototype, the rest are those of its group."""

    matrix: NDArray[np.uint8]
    steps: NDArray[np.float32]
    offsets: NDArray[np.float32]
    """At most |p|² less its margin."""
    gaps: NDArray[np.float32]
    """The most that this falls short of |p|²."""


class ByteSieve(Sieve):
    """A group's prototypes are about equally long, so their whole-number products compare."""

    def arranged(self, among: Indices) -> Indices:
        runs = tiles(len(among), 4 * self.ruler.dimension)
        squares = [EUCLIDEAN.of_rows(self._centered(among[run])) for run in runs]
        return np.asarray(among[np.concatenate(squares).argsort()])

    def make(self, which: Indices) -> Chunk:
        slabs, height = which.shape
        which = np.where(which < 0, which[0], which)
        matrix = np.empty((slabs, height, self.ruler.dimension), np.uint8)
        steps, (squares, rests) = np.empty(height), np.empty((2, slabs, height))
        for run in tiles(height, 4 * slabs * self.ruler.dimension):
            points = self._centered(which[:, run])
            steps[run] = _steps(np.abs(points).max(axis=(0, 2)) / _PROTOTYPE_STEPS, self.ruler)
            squares[:, run] = np.vecdot(points, points)
            whole, rests[:, run] = _rounded(points, steps[run])
            np.add(whole, 128, out=matrix[:, run], casting="unsafe")
        offsets = (squares - _SPARE * bounds.prototype_margin(squares, rests)).min(axis=0)
        columns = np.tile(
            np.array([steps, offsets, squares.max(axis=0) - offsets], np.float32), slabs
        )
        return Chunk(matrix.reshape(which.size, -1), *columns)

    def prepare(self, placed: Floats, first: Chunk) -> Run:
        return _ByteRun(placed, self.ruler)

    def _centered(self, which: Indices) -> Floats:
        points = self.ruler.rows(which.ravel())
        points -= self.ruler.center
        return points.reshape(*which.shape, -1)


class _ByteRun(Run):
    def __init__(self, placed: Floats, ruler: NormRuler) -> None:
        # Clipping to a box round the prototypes brings a query nearer to each of them.
        points = (placed - ruler.center).clip(-4 * ruler.spread, 4 * ruler.spread)
        steps = _steps(np.abs(points).max(axis=1) / _QUERY_STEPS, ruler)
        squares = EUCLIDEAN.of_rows(points)
        whole, rests = _rounded(points, steps)
        margins = _SPARE * bounds.query_margin(EUCLIDEAN.of_rows(whole) * steps**2, rests)
        self.shifts = squares - margins
        # The true errors add up like a random walk, so they are a small share of the margins.
        self._likely = squares + margins * _WALK / ruler.dimension**0.5
        self._queries = np.ascontiguousarray(-whole.astype(np.int8).T)
        self._factors = (2 * steps).astype(np.float32)

    def table(self, chunk: Chunk) -> NDArray[Any]:
        return _product(session(), chunk.matrix, self._queries)

    def lows(self, chunk: Chunk, entries: NDArray[Any], places: Any, rows: Among) -> NDArray[Any]:
        lows = entries.astype(np.float32)
        lows *= chunk.steps[places]
        lows *= self._factors[rows]
        lows += chunk.offsets[places]
        return lows

    def hopes(self, chunk: Chunk, lows: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(lows + chunk.gaps[: len(lows), None])

    def likely(self, hopes: Floats) -> Floats:
        return np.asarray(hopes + self._likely)


def _steps(wanted: Floats, ruler: NormRuler) -> Floats:
    """Each a float32, held in a float64."""
    return np.maximum(wanted, _FINEST * ruler.spread).astype(np.float32).astype(float)


def _rounded(points: Floats, steps: Floats) -> tuple[Floats, Floats]:
    """Whole numbers of steps, and each row's squared error. This overwrites `points`."""
    points *= 1 / steps[:, None]
    whole = np.rint(points)
    points -= whole
    return whole, np.vecdot(points, points) * steps**2


def _product(runner: Any, points: NDArray[np.uint8], queries: NDArray[np.int8]) -> NDArray[Any]:
    [table] = runner.run(None, {"p": points, "x": queries, "zero": np.array(128, np.uint8)})
    return np.asarray(table)


@cache
def session() -> Any:
    """ONNX Runtime, ready to multiply; None if it is absent, or inexact on this processor."""
    # It would otherwise report its use to its makers, and keep an identifier on the disk.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    try:
        import onnxruntime
    except ImportError:
        return None
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    runner = onnxruntime.InferenceSession(_model(), options, providers=["CPUExecutionProvider"])
    return runner if _is_exact(runner) else None


def _model() -> bytes:
    """The one-step model table = MatMulInteger(p, x, zero), by the field numbers of onnx.proto.

    The `onnx` package could write it, but takes a second to import.
    """

    def field(number: int, *parts: bytes) -> bytes:
        return bytes([8 * number + 2, sum(map(len, parts))]) + b"".join(parts)

    def tensor(number: int, name: bytes, kind: int) -> bytes:
        return field(number, field(1, name), field(2, field(1, bytes([8, kind]))))

    uint8, int8, int32 = 2, 3, 6
    inputs = {b"p": uint8, b"x": int8, b"zero": uint8}
    node = *(field(1, name) for name in inputs), field(2, b"table"), field(4, b"MatMulInteger")
    tensors = *(tensor(11, *entry) for entry in inputs.items()), tensor(12, b"table", int32)
    version, operators = bytes([8, 8]), field(8, bytes([16, 13]))
    return version + field(7, field(1, *node), field(2, b"product"), *tensors) + operators


def _is_exact(runner: Any) -> bool:
    """Try the largest products, in one row and in many, as those take different code."""
    signs = np.random.default_rng(0).choice([-1, 1], (37, 301))
    signs[0], signs[1] = 1, -1
    points, queries = _PROTOTYPE_STEPS * signs, _QUERY_STEPS * signs.T
    return all(
        np.array_equal(
            _product(runner, (some + 128).astype(np.uint8), np.ascontiguousarray(queries, np.int8)),
            some @ queries,
        )
        for some in (points[:1], points)
    )
