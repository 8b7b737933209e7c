"""The report of a run: one HTML page that needs no network and no script."""

from collections import defaultdict
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from soi_verified.kernel.axioms import STATEMENTS
from soi_verified.kernel.terms import Term
from soi_verified.language.write.printing import latex_name, to_latex
from soi_verified.ledger.recheck import describe
from soi_verified.ledger.result import Verdict
from soi_verified.ledger.trials import describe_trials
from soi_verified.proofs.coq.build import statements_source
from soi_verified.proofs.index import CLAIMS, PARTS, part_of
from soi_verified.report.pictures import picture
from soi_verified.report.typesetting import mathml, scripted
from soi_verified.suite.explanation import explanation
from soi_verified.suite.outcome import Outcome


def render(outcome: Outcome) -> str:
    claims = {result.id: explanation(CLAIMS[result.id], result) for result in outcome.claims}
    used_by, repaired = defaultdict(list), defaultdict(list)
    for name, each in claims.items():
        for lemma in each.result.uses:
            used_by[lemma].append(name)
        # A refutation whose check failed is no finding.
        if each.claim.finding is not None and each.result.verdict is Verdict.REFUTED:
            for repair in each.claim.finding.repairs:
                repaired[repair].append(name)
    axioms = {name for result in outcome.claims for name in result.axioms}
    parts = [
        (part, title, [each for each in claims.values() if part_of(each.claim) == part])
        for part, title in PARTS.items()
    ]
    template = _environment().get_template("page.html")
    return template.render(
        outcome=outcome,
        claims=claims,
        astray=[result for result in outcome.claims if not result.as_recorded],
        findings=[
            (kind, [claims[c.id] for c in found]) for kind, found in outcome.findings.items()
        ],
        parts=[part for part in parts if part[2]],
        used_by=used_by,
        repaired=repaired,
        axioms={name: formula for name, formula in STATEMENTS.items() if name in axioms},
        recheck=describe(outcome.leaves),
        trials=outcome.property_tests and describe_trials(outcome.property_tests),
        ledger_size=len(CLAIMS),
        coq_source=statements_source(),
    )


def _typeset(term: Term, punctuation: str = "") -> str:
    return mathml(to_latex(term) + punctuation)


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "math": _typeset,
        "symbol": lambda name: mathml(latex_name(name)),
        "prose": scripted,
        "picture": picture,
    }
    environment.tests["formula"] = lambda value: isinstance(value, Term)
    return environment
