"""What the page says, for whole, partial and failed runs."""

import re
from dataclasses import replace
from html import unescape

import pytest
from soi_verified.proofs.index import CLAIMS

from soi_verified.ledger.claim import Kind
from soi_verified.ledger.result import Evidence, Options, Verdict
from soi_verified.report.page import render

FINDINGS = [claim for claim in CLAIMS.values() if claim.finding is not None]


@pytest.fixture(scope="module")
def page(outcome):
    return render(outcome)


def article(page, name):
    return re.search(rf'<article id="{re.escape(name)}".*?</article>', page, re.DOTALL)[0]


def words(markup):
    return " ".join(unescape(re.sub("<[^>]*>", " ", markup)).split())


def only(outcome, name, **changes):
    [result] = [result for result in outcome.claims if result.id == name]
    return replace(outcome, claims=[replace(result, **changes)])


def assert_links_land(page):
    ids = re.findall(r' id="(.*?)"', page)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'href="(.*?)"', page)) <= {"data:,", *(f"#{name}" for name in ids)}


def test_the_page_is_self_contained(page):
    assert_links_land(page)
    assert not re.search(r"<script|src=|url\(|@import|https?:", page)


def test_every_claim_has_its_mathematics_place_and_verdict(page):
    for claim in CLAIMS.values():
        entry = article(page, claim.id)
        assert ("Definition" if claim.coq else "<math") in entry
        assert f"{claim.where} {claim.standing(claim.expected)}" in words(entry)
        assert claim.coq or "\\" not in entry, "a LaTeX command was not understood"


def test_the_findings_come_first_and_their_kinds_stay_apart(page):
    assert page.index('id="findings"') < page.index('class="card claim"')
    for kind in Kind:
        section = re.search(rf'<section id="{kind.name.lower()}">.*?</section>', page, re.DOTALL)[0]
        expected = [claim.id for claim in FINDINGS if claim.finding.kind is kind]
        assert re.findall('id="finding-(.*?)"', section) == expected


def test_links_go_both_ways(page):
    assert "Rests on spheres.radius-positive" in words(article(page, "spheres.range"))
    assert re.search('Used by.*"#spheres.range"', article(page, "spheres.radius-positive"), re.S)
    assert "Repaired by beyond.new-prototype" in words(article(page, "spheres.new-prototype"))
    assert "Repairs spheres.new-prototype" in words(article(page, "beyond.new-prototype"))


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("spheres.new-prototype", ["f(1/3) = 1/3", "f(1/3) = −1/3", "need 5/24 < 1/8"]),
        ("spheres.cover-proper", ["their 545 rays, each 1/6", "qᵢ) = 1 ", "need 1090 ≤ 1089"]),
        ("spheres.lipschitz-dissimilarity", ["from 1 to 0, with R(Π) = 2", "need 1 ≤ 1/2"]),
        ("spheres.log-k", ["19,879", "need 19878.9 ≤ 460.517 , to six digits"]),
        ("neighbors.hypothesis-weaker", ["mass 3/4, risk 16/25", "need 0 ≤ −1/25"]),
        ("neighbors.main-fixed-labels", ["stored as class 2: risk 3/4"]),
    ],
)
def test_a_finding_shows_its_witness(page, name, shown):
    finding = article(page, f"finding-{name}")
    assert "<svg" in finding
    assert [text for text in shown if text not in words(finding)] == []


@pytest.mark.parametrize("name", ["spheres.range", "spheres.margin-bound", "spheres.new-prototype"])
def test_one_claim_alone(outcome, name):
    page = render(only(outcome, name))
    assert_links_land(page)
    assert f"covers 1 of the ledger's {len(CLAIMS)} claims" in words(page)
    assert ('id="findings"' in page) == (CLAIMS[name].finding is not None)


def test_a_failed_refutation_is_no_finding_and_its_error_stays_text(outcome):
    evidence = [Evidence("error", False, "<img onerror=x_1>")]
    page = render(only(outcome, "spheres.new-prototype", verdict=Verdict.OPEN, evidence=evidence))
    assert_links_land(page)
    assert "spheres.new-prototype is open, but is on record as refuted" in words(page)
    assert page.count("&lt;img onerror=x_1&gt;") == 2
    for absent in ("<img", 'id="findings"', "<svg", "Every verdict is the one on record"):
        assert absent not in page


def test_cited_facts_and_a_simulation_are_shown(outcome):
    name = "beyond.generalization"
    changes = {
        "cited": {"Markov": "An inequality."},
        "evidence": [CLAIMS[name].checks[0](Options())],
    }
    text = words(render(only(outcome, name, **changes)))
    assert "Cites Markov. An inequality." in text
    assert "random labels on a circle 20,000 0.1" in text


def test_a_claim_in_coq_shows_its_statement_and_its_algebra(outcome):
    page = render(only(outcome, "spheres.generalization"))
    assert "Definition theorem_5_1" in words(page)
    assert "Its algebra spheres.dyadic" in words(page)
    assert "Record expectation" in words(page), "the page has every definition that it uses"
    assert "Record expectation" not in words(render(only(outcome, "spheres.range")))
    assert_links_land(page)


def test_the_command_writes_the_page(soi, tmp_path):
    done = soi("verify", "spheres.influence", "--html", tmp_path / "report.html")
    assert done.returncode == 0, done.stderr
    assert "Confirmed over all paths" in (tmp_path / "report.html").read_text(encoding="utf-8")
