"""docs/findings.md stays in step with the ledger."""

import re
from pathlib import Path

import pytest
from soi_verified.proofs.index import CLAIMS, PAPER_OF

from soi_verified.ledger.claim import Kind

PAGE = (Path(__file__).parents[2] / "docs" / "findings.md").read_text(encoding="utf-8")
HEADINGS = {kind.heading: kind for kind in Kind}
ID = re.compile(r"`((?:spheres|neighbors|beyond)\.[\w-]+)`")
ENTRIES = [
    (ID.search(entry)[1], HEADINGS[section.partition("\n")[0]], " ".join(entry.split()))
    for section in PAGE.split("\n## ")[1:]
    for entry in section.split("\n### ")[1:]
]


def test_each_finding_is_there_once_under_its_kind():
    recorded = [(claim.id, claim.finding.kind) for claim in CLAIMS.values() if claim.finding]
    assert sorted((name, kind) for name, kind, _ in ENTRIES) == sorted(recorded)


def test_every_other_claim_that_is_named_holds():
    named = ID.findall(PAGE)
    assert [name for name in named if CLAIMS[name].finding] == [name for name, _, _ in ENTRIES]


@pytest.mark.parametrize(
    ("name", "text"), [(n, text) for n, _, text in ENTRIES], ids=lambda x: x[:40]
)
def test_an_entry_has_the_place_the_repairs_and_the_values_of_the_witness(name, text, outcome):
    claim = CLAIMS[name]
    assert f"`{name}`: {PAPER_OF[name].partition(',')[0]}, {claim.where}." in text
    assert set(claim.finding.repairs) <= set(ID.findall(text))
    assert "**Repair.**" in text
    assert "**For a user.**" in text
    [result] = [result for result in outcome.claims if result.id == name]
    assert result.as_recorded
    [witness] = [evidence for evidence in result.evidence if evidence.kind == "witness"]
    counterexample = text.partition("**Counterexample.**")[2].partition("**Repair.**")[0]
    number = re.compile(r"\d+(?:[./]\d+)?")
    sides = " ".join(witness.figures.get("sides", []))
    assert set(number.findall(sides)) <= set(number.findall(counterexample))
