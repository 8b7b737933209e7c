"""Checks by other means than the kernel, by the id of the claim that each supports."""

from functools import partial

from soi_verified.proofs import contracts, simulation

from soi_verified.ledger.result import Check

CHECKS: dict[str, list[Check]] = {
    "spheres.influence": [
        lambda _: contracts.confirm(contracts.influence_range),
        lambda _: contracts.find_fault(contracts.planted_fault),
    ],
    "spheres.range": [lambda _: contracts.confirm(contracts.discriminant_range)],
    "spheres.hinge": [lambda _: contracts.confirm(contracts.hinge_lipschitz)],
    "spheres.dyadic": [lambda _: contracts.confirm(contracts.dyadic_interval)],
    "neighbors.two-classes": [lambda _: contracts.confirm(contracts.two_class_risk)],
    "spheres.generalization": [
        partial(simulation.simulate, simulation.papers_bound, simulation.papers_bound_broken)
    ],
    "beyond.generalization": [
        partial(simulation.simulate, simulation.our_bound, simulation.our_bound_broken)
    ],
}
