"""Short lists from lower bounds on squared distances, a chunk at a time."""

from abc import ABC, abstractmethod
from math import isqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from soi_verified.fast import bounds
from soi_verified.fast.rulers import ALL, Among, Floats, Indices, NormRuler, tiles
from soi_verified.fast.screen import Screen

MOST_NEIGHBORS = 1024
"""A chunk has room for this many, or holds all the prototypes."""

_SLABS = 16
_PAD = -1  # In place of a prototype, to fill the chunks.
_LONGEST = 4096  # Entries that a query may gather, beside those for each neighbour asked for.
_FEW_QUERIES, _LONGEST_TABLE = 16, 2**22
_KEPT_BYTES = 2**27  # Chunks past this are made again for each run of queries.


class Lists(NamedTuple):
    """Query `rows[i]` has prototype `which[i]` on its list."""

    rows: Indices
    which: Indices
    floors: Floats | float = np.inf
    """For each query: a prototype that is not listed can be taken to measure this much, or more."""


class Run(ABC):
    """Some queries, made ready for the chunks of a sieve."""

    shifts: Floats | float = 0.0
    """Lows plus these are at most the squared distances."""

    @abstractmethod
    def table(self, chunk: Any) -> NDArray[Any]:
        """A row for each of the chunk's prototypes, and a column for each query."""

    def lows(self, chunk: Any, entries: NDArray[Any], places: Any, rows: Among) -> NDArray[Any]:
        """From entries of a table. It keeps their order, and is the same throughout a group."""
        return entries

    def hopes(self, chunk: Any, lows: NDArray[Any]) -> NDArray[Any]:
        """From the least low of each group, what `likely` takes."""
        return lows

    @abstractmethod
    def likely(self, hopes: Floats) -> Floats:
        """The most that the squared distances are likely to be."""


class Shelf:
    """The room in which several sieves keep their chunks."""

    def __init__(self) -> None:
        self.room = _KEPT_BYTES


class Sieve(ABC):
    """Guesses how far each query's last neighbour is, and lists all that may be within that.

    A bad guess costs only time, as the floors say how far each list is complete.
    """

    least_queries = 512
    """With fewer in a run, the time goes to packing the prototypes, or to short loops."""

    def __init__(self, ruler: NormRuler, among: Indices, shelf: Shelf) -> None:
        self.ruler = ruler
        self._shelf = shelf
        self._kept: dict[int, Any] = {}
        self._count = len(among)
        self._blur = float(ruler.blur[among].max())
        self._underflow = 2.0**-60 * ruler.extent**2
        self._slabs = _power_of_two(min(_SLABS, isqrt(len(among))))
        chunks = -(-len(among) // (2 * MOST_NEIGHBORS))
        size = -(-len(among) // (chunks * self._slabs)) * self._slabs
        padded = np.append(self.arranged(among), np.full(chunks * size - len(among), _PAD))
        # Shuffled, the first chunks give a fair guess however the points were sorted.
        groups = np.random.default_rng(0).permutation(padded.reshape(-1, self._slabs))
        self.which = groups.reshape(chunks, -1, self._slabs).transpose(0, 2, 1).copy()
        """For each chunk: a row for each slab, and a column for each group."""
        self._pads = [np.flatnonzero(which == _PAD) for which in self.which]
        self._all_pads = np.flatnonzero(self.which == _PAD)

    def arranged(self, among: Indices) -> Indices:
        """The order in which the prototypes form groups."""
        return np.random.default_rng(0).permutation(among)

    @abstractmethod
    def make(self, which: Indices) -> Any:
        """A chunk: what the product needs of these prototypes, most of it in `matrix`."""

    @abstractmethod
    def prepare(self, placed: Floats, first: Any) -> Run:
        """Given the first chunk."""

    def lists(self, count: int, placed: Floats) -> Lists:
        """For the `count` nearest."""
        chunks, size = len(self.which), self.which[0].size
        least = max(self.least_queries, min(2 * self.ruler.dimension, 2048) if chunks > 1 else 0)
        runs = list(tiles(len(placed), size, least))
        parts = [self._scan(count, placed[run]) for run in runs]
        return Lists(
            np.concatenate([part.rows + run.start for part, run in zip(parts, runs, strict=True)]),
            np.concatenate([part.which for part in parts]),
            np.concatenate([part.floors for part in parts]),
        )

    def _chunk(self, number: int) -> Any:
        if (chunk := self._kept.get(number)) is None:
            chunk = self.make(self.which[number])
            size = chunk.matrix.nbytes
            if size <= self._shelf.room and self._kept.setdefault(number, chunk) is chunk:
                self._shelf.room -= size
        return chunk

    def _scan(self, count: int, placed: Floats) -> Lists:
        queries = len(placed)
        room = np.full(queries, self._room(count))
        run = self.prepare(placed, first := self._chunk(0))
        hits = []
        for number, listed in enumerate(self.which):
            table = run.table(chunk := self._chunk(number) if number else first)
            table[self._pads[number]] = np.inf if table.dtype.kind == "f" else 2**31 - 1
            slabs = self._slabs_for(count, len(table))
            height = len(table) // slabs
            # One pass folds the table into its least slab, and only a few places are reopened.
            stacked = table.reshape(slabs, -1)
            least = stacked.min(axis=0).reshape(height, queries)
            folded = run.lows(chunk, least, np.s_[:height, None], ALL)
            if not number:
                best, limits = run.hopes(chunk, folded), np.full(queries, np.inf, folded.dtype)
            else:
                np.minimum(best, run.hopes(chunk, folded), out=best)
            if (number + 1).bit_count() == 1 or number + 1 == len(self.which):
                # Limits only ever fall, so all that was passed over lies beyond the last of them.
                np.minimum(limits, self._guess(run, kth_least(best, count)), out=limits)
            cells = np.flatnonzero(folded <= limits)
            places = cells // queries
            rows = cells - places * queries
            lows = run.lows(chunk, stacked.take(cells, axis=1), places, rows)
            kept = np.flatnonzero(lows <= limits[rows])
            slab = kept // max(1, len(cells))
            found = kept - slab * len(cells)
            which = listed.take(slab * height + places[found])
            hits.append((rows[found], which, lows.take(kept)))
            room -= np.bincount(rows[found], minlength=queries)
            limits[room < 0] = -np.inf
            if np.count_nonzero(limits == -np.inf) > 0.75 * queries:
                limits[:] = -np.inf
                break
        rows, which, lows = map(np.concatenate, zip(*hits, strict=True))
        kept = (lows <= limits[rows]) & (which != _PAD)
        return Lists(rows[kept], which[kept], self._floors(run, limits))

    def _room(self, count: int) -> int:
        return min(self._count // 64, _LONGEST) + 16 * count + 16

    def _slabs_for(self, count: int, entries: int) -> int:
        return _power_of_two(min(self._slabs, entries // (4 * count)))

    def _floors(self, run: Run, limits: NDArray[Any]) -> Floats:
        squares: Floats = limits.astype(float) + (run.shifts - self._underflow)
        return np.sqrt(np.maximum(squares, 0))

    def _guess(self, run: Run, last: NDArray[Any]) -> NDArray[Any]:
        """Limits on the tables, given each query's entry for its last neighbour so far."""
        most = run.likely(last.astype(float) + self._underflow)
        reach = np.sqrt(np.maximum(most, 0))
        for _ in range(2):  # For the measurement of the last neighbour, and then of its rivals.
            reach = bounds.outer_radius(reach, self.ruler.relative, self._blur)
        limits = (reach**2 + 2 * self._underflow - run.shifts).astype(last.dtype)
        return np.where(limits < np.inf, limits, -np.inf)


class FloatSieve(Sieve):
    """On the screen, whose error is so small that the guess can be a bound."""

    def __init__(self, ruler: NormRuler, among: Indices, shelf: Shelf, dtype: Any) -> None:
        super().__init__(ruler, among, shelf)
        self._dtype = dtype

    def make(self, which: Indices) -> Screen:
        screen = Screen(self.ruler, which.ravel(), self._dtype, 0, np.ones(which.size))
        screen.matrix = np.asfortranarray(screen.matrix)  # BLAS is then quicker for few queries.
        return screen

    def prepare(self, placed: Floats, first: Screen) -> Run:
        return _FloatRun(placed, first)

    def lists(self, count: int, placed: Floats) -> Lists:
        """For a few queries, one long table: a turn of the scan would cost more than a product."""
        if len(placed) > _FEW_QUERIES or self.which.size * len(placed) > _LONGEST_TABLE:
            return super().lists(count, placed)
        run = _FloatRun(placed, self._chunk(0))
        stacked = np.empty((len(placed), len(self.which), self.which[0].size), self._dtype)
        for number in range(len(self.which)):
            np.matmul(run.queries, self._chunk(number).matrix.T, out=stacked[:, number])
        table = stacked.reshape(len(placed), -1)
        table[:, self._all_pads] = np.inf
        folded = table.reshape(len(placed), self._slabs_for(count, table.shape[1]), -1).min(axis=1)
        limits = self._guess(run, kth_least(folded.T, count))
        rows, places = np.divmod(np.flatnonzero(table <= limits[:, None]), table.shape[1])
        if len(rows) > (room := self._room(count)):
            limits[np.bincount(rows, minlength=len(placed)) > room] = -np.inf
            rows, places = np.compress(limits[rows] > -np.inf, [rows, places], axis=1)
        return Lists(rows, self.which.take(places), self._floors(run, limits))


class _FloatRun(Run):
    def __init__(self, placed: Floats, screen: Screen) -> None:
        self.queries, squares = screen.augmented(placed)
        self._error = screen.error
        self._squares = squares * np.float64(1 + screen.error)
        self._table = np.empty((len(screen.matrix), len(placed)), screen.dtype)

    def table(self, chunk: Screen) -> NDArray[Any]:
        return np.matmul(chunk.matrix, self.queries.T, out=self._table)

    def likely(self, hopes: Floats) -> Floats:
        return np.asarray(bounds.longest_square(hopes, self._error, self._squares))


def kth_least(table: NDArray[Any], count: int) -> NDArray[Any]:
    """Of each column, counting from 1."""
    if count == 1:
        return np.asarray(table.min(axis=0))
    columns = table.T.copy()
    columns.partition(count - 1)
    return columns[:, count - 1]


def _power_of_two(most: int) -> int:
    return 1 << (max(1, most).bit_length() - 1)
