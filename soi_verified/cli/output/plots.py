"""The pictures of `soi predict` and `soi bound`. They are drawn in floats, and certify nothing."""

from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soi_verified.certificate.api import Certificate
from soi_verified.certificate.margin_bounds import ErrorBound
from soi_verified.cli.output.predictions import Predictions
from soi_verified.errors import InputError, import_extra
from soi_verified.files.streams import replacing
from soi_verified.files.tables import Table
from soi_verified.oracle.points import read_coordinates
from soi_verified.oracle.spaces import Norm
from soi_verified.oracle.spheres import SphereClassifier

FORMATS = (".png", ".svg", ".pdf", ".jpg", ".jpeg")
_BLUE, _ORANGE = "#0072b2", "#d55e00"
_REGIONS = np.array([[250, 221, 198], [204, 227, 240], [242, 242, 242]], np.uint8)
_PIXELS = 500
_MOST_QUERIES = 5000
_LARGEST = 1e150  # Past this, matplotlib's arithmetic on limits overflows.


def check_file(path: Path) -> None:
    """Fail before the work is done."""
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"--plot {path}: the name must end in one of {', '.join(FORMATS)}")
    import_extra("matplotlib", "plot")


def check_regions(path: Path, model: SphereClassifier, prototypes: Table) -> None:
    check_file(path)
    if not isinstance(model.metric, Norm):
        raise InputError("--plot needs the Euclidean, Manhattan or Chebyshev metric")
    if prototypes.dimension > 2:
        raise InputError(f"--plot draws one or two dimensions, not {prototypes.dimension}")


def draw_regions(
    path: Path, model: SphereClassifier, prototypes: Table, queries: Table, result: Predictions
) -> None:
    from matplotlib.patches import Patch

    centres = read_coordinates(prototypes.points, "prototypes").floats()
    radii = np.array([float(radius) for radius in model.radii])
    shown = slice(None, None, max(1, -(-len(queries.points) // _MOST_QUERIES)))
    points = read_coordinates(queries.points, "queries").floats()[shown]
    reach = np.vstack([centres - radii[:, None], centres + radii[:, None], points])
    low, high = reach.min(axis=0), reach.max(axis=0)
    if not (np.abs(reach).max() < _LARGEST and (high > low).all()):
        raise InputError("--plot: the points are too far apart, or too close, to draw")
    low, high = low - (high - low) / 30, high + (high - low) / 30

    figure = _figure(7.5, 6 if prototypes.dimension == 2 else 4.5)
    axes = figure.subplots()
    colours = np.where(model.labels > 0, _BLUE, _ORANGE)
    names = [*(prototypes.roles.names or ["x₁", "x₂"][: prototypes.dimension]), "f"]
    if prototypes.dimension == 1:
        _draw_line(axes, model, centres, radii, colours, np.linspace(low, high, 4 * _PIXELS))
        centres, points = (np.column_stack([p, np.zeros(len(p))]) for p in (centres, points))
    else:
        _draw_plane(axes, model, centres, radii, colours, low, high)
    dots = axes.scatter(
        *points.T, c=np.where(result.positive[shown], _BLUE, _ORANGE), s=9, zorder=3
    )
    stars = axes.scatter(*centres.T, c=colours, s=150, marker="*", edgecolors="black", zorder=4)
    axes.set_xlabel(names[0], parse_math=False)
    axes.set_ylabel(names[1], parse_math=False)
    entries = {
        f"label {result.labels.positive}": Patch(color=_REGIONS[1] / 255),
        f"label {result.labels.negative}": Patch(color=_REGIONS[0] / 255),
        f"in no sphere: label {result.labels.positive}": Patch(color=_REGIONS[2] / 255),
        "prototypes": stars,
        "queries" if shown.step == 1 else f"one query in {shown.step}": dots,
    }
    legend = figure.legend(entries.values(), entries, loc="outside lower center", ncols=3)
    for text in legend.get_texts():
        text.set_parse_math(False)
    _save(figure, path)


def draw_bounds(path: Path, certificate: Certificate) -> None:
    figure = _figure(13, 4.2)
    spread, by_gamma, by_size = figure.subplots(1, 3)
    margins, size = certificate.margins, certificate.samples
    bounds = {key: b for key, b in certificate.bounds.items() if isinstance(b, ErrorBound)}
    best = bounds["kl"]
    spread.hist(margins, bins=40, range=(min(0, margins[0]), max(1, margins[-1])), color=_BLUE)
    spread.axvline(float(best.gamma), color="black", label="γ of the kl form")
    spread.set(xlabel="margin b·f(x)", ylabel="points of the sample")
    spread.legend()

    widest = min(max(float(margins[-1]), float(best.gamma)), certificate.prototypes)
    gammas = np.linspace(widest / 100, widest, 100)
    errors = [Fraction(int(count), size) for count in np.searchsorted(margins, gammas)]
    needed = [bound.samples_needed or 0 for bound in bounds.values()]
    sizes = np.geomspace(min(size, 10), 10.0 * min(max(size, *needed), 10**20), 50)
    pairs = list(zip(gammas, errors, strict=True))
    for key, bound in bounds.items():
        if key != "zero_error":
            at = partial(certificate.projected, key)
            by_gamma.plot(gammas, _heights([at(*pair, size) for pair in pairs]), label=bound.name)
            tried = [(bound.gamma, bound.margin_error), *pairs[::4]]
            least = [min(at(*pair, int(m)) for pair in tried) for m in sizes]
            by_size.plot(sizes, _heights(least), label=bound.name)
    by_gamma.set(xlabel="γ")
    by_size.set(xlabel="m, if the margins stay as they are", xscale="log")
    by_size.axvline(size, color="black", label="this sample")
    for axes in (by_gamma, by_size):
        axes.axhline(float(certificate.target), color="grey", linestyle=":", label="target")
        axes.set(ylabel="bound on the true error", yscale="log")
        axes.legend()
    _save(figure, path)


def _heights(values: list[Any]) -> NDArray[np.float64]:
    return np.array([min(float(value), _LARGEST) for value in values])


def _regions(model: SphereClassifier, grid: NDArray[np.float64]) -> NDArray[np.uint8]:
    return _REGIONS[np.where(model.uncovered(grid), 2, model.predict(grid) > 0)]


def _draw_line(
    axes: Any, model: SphereClassifier, centres: Any, radii: Any, colours: Any, grid: Any
) -> None:
    axes.plot(grid, model.enclose(grid, width=1e-3)[0], color="black")
    for centre, radius, sign, colour in zip(
        centres[:, 0], radii, model.labels, colours, strict=True
    ):
        tent = [centre - radius, centre, centre + radius], [0, sign, 0]
        axes.plot(*tent, color=colour, linewidth=0.8)
    extent = grid[0, 0], grid[-1, 0], *axes.get_ylim()
    axes.imshow(_regions(model, grid)[None], extent=extent, aspect="auto")


def _draw_plane(
    axes: Any, model: SphereClassifier, centres: Any, radii: Any, colours: Any, low: Any, high: Any
) -> None:
    from matplotlib.collections import PolyCollection

    across, up = np.meshgrid(*np.linspace(low, high, _PIXELS).T)
    image = _regions(model, np.column_stack([across.ravel(), up.ravel()]))
    extent = low[0], high[0], low[1], high[1]
    axes.imshow(image.reshape(_PIXELS, _PIXELS, 3), extent=extent, origin="lower")
    # With a multiple of eight directions, the corners of the square and the diamond are among them.
    angles = np.linspace(0, 2 * np.pi, 96, endpoint=False)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    unit = directions / [[float(model.metric.distance(d, (0, 0)))] for d in directions]
    outlines = centres[:, None] + radii[:, None, None] * unit
    axes.add_collection(PolyCollection(outlines, facecolors="none", edgecolors=colours))


def _figure(width: float, height: float) -> Any:
    from matplotlib.figure import Figure

    return Figure(figsize=(width, height), layout="constrained")


def _save(figure: Any, path: Path) -> None:
    with replacing(path) as scratch:
        figure.savefig(scratch, format=path.suffix[1:].lower(), dpi=130)
