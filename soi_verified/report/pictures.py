"""Pictures of the counterexamples. Every number in them is read from the witness."""

from collections.abc import Callable
from fractions import Fraction
from math import cos, pi, sin
from typing import Any

from soi_verified.ledger.claim import Claim
from soi_verified.ledger.example import Example
from soi_verified.oracle.problem import FiniteProblem
from soi_verified.proofs.spheres import parameters, setting
from soi_verified.proofs.spheres.proper_cover import two_stars
from soi_verified.report.drawing import WIDTH, Canvas, Figure, Point


def picture(claim: Claim) -> Figure | None:
    """For a claim whose witness has been confirmed."""
    if claim.example is None:
        return None
    witness = claim.example()
    if isinstance(witness.source, FiniteProblem):
        return _class_probabilities(witness.source)
    draw = _PICTURES.get(claim.id)
    return draw(claim, witness) if draw else None


def _by_name(witness: Example) -> dict[str, Any]:
    return {symbol.name: value for symbol, value in witness.model.items()}


def _new_prototype(_: Claim, witness: Example) -> Figure:
    values = _by_name(witness)
    canvas = Canvas(262)

    def across(place: Any) -> float:
        return 58 + 285 * float(place)

    [x], count = values["x"], values["k_neg"]
    for top, mark, title, negatives in ((16, "", "before", count), (136, "'", "after", count + 1)):
        f, axis = values["f" + mark], top + 46
        canvas.text((2, axis + 4), title, "start")
        canvas.line([(across(0), axis), (across(1), axis)], "axis")
        spheres = [("p", "r_pos", "positive", 1)]
        spheres += [("q", "r_neg", "negative", n) for n in range(1, negatives + 1)]
        for row, (centers, radii, style, n) in enumerate(spheres):
            [center], radius = values[centers](n), values[radii + mark](n)
            left, right = across(max(0, center - radius)), across(min(1, center + radius))
            canvas.box((left, axis + 44 + 7 * row), right - left, 4, f"solid faint {style}")
            canvas.dot((across(center), axis + 46 + 7 * row), style, 3.5)
        places = [Fraction(n, 96) for n in range(97)]
        canvas.line([(across(t), axis - 24 * float(f((t,)))) for t in places], "curve")
        value = f((x,))
        spot = across(x), axis - 24 * float(value)
        canvas.line([(spot[0], axis - 30), (spot[0], axis + 64)], "axis dashed")
        style = "positive" if value >= 0 else "negative"
        canvas.dot(spot, style)
        canvas.text((spot[0] + 7, axis - 20), f"f({x}) = {value}", f"start {style}")
    [added] = values["q"](count + 1)
    for place in (0, added, x, 1):
        canvas.text((across(place), 260), str(place), "muted")
    return canvas.figure(
        f"The discriminant f, and under it each prototype's sphere. The new sphere, around "
        f"{added}, does not reach {x}, but the positive sphere has shrunk."
    )


def _broken_triangle(_: Claim, witness: Example) -> Figure:
    d, x, y = setting.d, setting.x, setting.y
    p, q = setting.p(1), setting.q(1)
    base, left, right = (witness.value(d(*pair)) for pair in ((p, q), (p, y), (q, y)))
    at_x, at_y = (witness.value(setting.f(point)) for point in (x, y))
    canvas = Canvas(135)
    start, end, floor = 40, WIDTH - 40, 100
    canvas.line([(start, floor), (end, floor)], "curve")
    canvas.text((WIDTH / 2, floor + 18), str(base))
    tips = []
    for foot, length, inwards, name, style in (
        (start, left, 1, "x = p", "positive"),
        (end, right, -1, "q", "negative"),
    ):
        reach = (end - start) * float(length / base)
        tips.append(tip := (foot + inwards * reach * cos(0.9), floor - reach * sin(0.9)))
        canvas.line([(foot, floor), tip], "curve")
        canvas.text(((foot + tip[0]) / 2 - inwards * 18, (floor + tip[1]) / 2), str(length))
        canvas.dot((foot, floor), style, 5)
        canvas.text((foot, floor + 22), name, style)
        canvas.dot(tip, "")
        canvas.text((tip[0], tip[1] - 11), "y")
    canvas.line(tips, "axis dashed")
    canvas.text((WIDTH / 2, tips[0][1] - 7), "the same point", "muted")
    return canvas.figure(
        f"The distances, to scale: the triangle does not close. From x to y, f falls from {at_x} "
        f"to {at_y}, with R(Π) = {witness.value(setting.R_Pi)}."
    )


def _stars(_: Claim, witness: Example) -> Figure:
    rays, shown = witness.value(parameters.m) - 1, 11
    sixths = two_stars(2)

    def distance(one: int, other: int) -> Fraction:
        return Fraction(int(sixths[one, other]), 6)

    canvas = Canvas(205)
    centers = (78.0, 112.0), (WIDTH - 78.0, 112.0)

    def tip(star: int, ray: int) -> Point:
        angle = 2 * pi * ray / shown
        return centers[star][0] + 62 * sin(angle) * (1 - 2 * star), 112 - 62 * cos(angle)

    canvas.line(centers, "axis dashed")
    canvas.text((WIDTH / 2, 106), str(distance(0, 1)), "muted")
    canvas.line([tip(0, 0), tip(1, 0)], "curve")
    canvas.text((WIDTH / 2, 42), f"d(pᵢ, qᵢ) = {distance(2, 4)}")
    canvas.line([tip(0, 5), tip(1, 4)], "axis dashed")
    canvas.text((WIDTH / 2, 186), f"d(pᵢ, qⱼ) = {distance(2, 5)}", "muted")
    for star, (center, name, style) in enumerate(
        (("c", "pᵢ", "positive"), ("c′", "qᵢ", "negative"))
    ):
        for ray in range(shown):
            canvas.line([centers[star], tip(star, ray)], "axis")
            canvas.dot(tip(star, ray), "muted" if ray else style, 3 if ray else 5.5)
        canvas.dot(centers[star], "hub", 11)
        canvas.text((centers[star][0], 116), center)
        canvas.text((centers[star][0], 36), name, style)
    return canvas.figure(
        f"Two stars, with {shown} of their {rays} rays, each {distance(0, 2)} long. Only a pair "
        f"pᵢ, qᵢ is far enough apart for R = {witness.value(parameters.R)}, so the class has "
        f"{2 * rays:,} members, while two balls cover the space."
    )


def _growth(claim: Claim, witness: Example) -> Figure:
    k, most = parameters.k, witness.value(parameters.k)
    counts = range(2, most + 1, 2)
    instances = [witness.updated({k: count, parameters.R: count}) for count in counts]
    bound, claimed = ([float(each.value(side)) for each in instances] for side in claim.shows.args)
    canvas = Canvas(190)

    def place(count: float, value: float) -> Point:
        return 52 + 295 * count / most, 160 - 145 * value / bound[-1]

    canvas.line([place(0, bound[-1]), place(0, 0), place(most, 0)], "axis")
    for values, style in ((bound, "negative"), (claimed, "positive")):
        canvas.line(map(place, counts, values), f"curve {style}")
    canvas.text(place(0.62 * most, 0.66 * bound[-1]), "m·ε of Cor 5.2", "end negative")
    canvas.text(place(most, claimed[-1] + 0.05 * bound[-1]), "C ln k", "end positive")
    for value in (0, bound[-1]):
        canvas.text((47, place(0, value)[1] + 4), f"{value:,.0f}", "end muted")
    for count in (0, most // 2, most):
        canvas.text((place(count, 0)[0], 176), str(count), "muted")
    canvas.text((place(0.75 * most, 0)[0], 184), "k")
    return canvas.figure(
        f"The bound on [0, 1] at R = k, the least possible, with C = {_by_name(witness)['C']}."
    )


def _class_probabilities(problem: FiniteProblem) -> Figure:
    canvas = Canvas(178)
    panel, floor, full = WIDTH / len(problem), 128, 84
    step = min(46, (panel - 24) / problem.classes)
    for point, row in enumerate(problem.probabilities):
        middle = panel * (point + 0.5)
        left = middle - step * problem.classes / 2
        name = "s, in the sample" if point in problem.sample else "x"
        canvas.text((middle, 14), name)
        canvas.line([(left, floor), (2 * middle - left, floor)], "axis")
        for label, share in enumerate(row):
            height, center = full * float(share), left + step * (label + 0.5)
            style = "positive" if label == problem.bayes_classes[point] else "muted faint"
            canvas.box(
                (center - 0.36 * step, floor - height), 0.72 * step, height, f"solid {style}"
            )
            # Among many classes, a run of equal bars is labelled once.
            if step > 30 or row.index(share) == label:
                crowded = "start" if step <= 30 and label else ""
                canvas.text((center, floor - height - 5), str(share), crowded)
            if step > 30 or label in (0, problem.classes - 1):
                canvas.text((center, floor + 15), str(label + 1), "muted")
        risks = f"mass {problem.masses[point]}, risk {problem.local_risks[point]}"
        if problem.labels is not None:
            risks = f"stored as class {problem.labels[0] + 1}: risk {problem.labelled_risk}"
        canvas.text((middle, floor + 40), risks, "muted")
    return canvas.figure(
        "Class probabilities, with the Bayes class in colour, and the risk of the "
        "nearest-neighbour rule at each point."
    )


_PICTURES: dict[str, Callable[[Claim, Example], Figure]] = {
    "spheres.new-prototype": _new_prototype,
    "spheres.lipschitz-dissimilarity": _broken_triangle,
    "spheres.cover-proper": _stars,
    "spheres.log-k": _growth,
}
