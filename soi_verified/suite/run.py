"""Checks claims on every core."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from time import perf_counter

from hypothesis.configuration import set_hypothesis_home_dir, storage_directory

from soi_verified.ledger.claim import Claim
from soi_verified.ledger.judge import judge
from soi_verified.ledger.result import UNFINISHED, Check, Evidence, Judgement, Options, Verdict
from soi_verified.ledger.trials import run_trials
from soi_verified.proofs.coq import build
from soi_verified.proofs.coq.compiler import cache_folder
from soi_verified.proofs.index import CLAIMS, PAPER_OF
from soi_verified.suite.outcome import Outcome
from soi_verified.suite.workers import Job, finished

# For fewer claims than this, starting the workers takes longer than they save.
_WORTH_SHARING = 6


@dataclass(frozen=True)
class _Checked:
    claim_id: str
    evidence: Evidence
    seconds: float


def plan(claims: Sequence[Claim], options: Options, coq: bool) -> list[Job]:
    """The longest jobs come first. A paper's proofs stay together, since they share lemmas."""
    papers = dict.fromkeys(PAPER_OF[claim.id] for claim in claims)
    by_paper = [[claim.id for claim in claims if PAPER_OF[claim.id] == paper] for paper in papers]
    jobs: list[Job] = [partial(_judge_all, ids) for ids in by_paper]
    if coq and any(claim.coq for claim in claims):
        jobs.insert(1, build.check)
    checks = [(claim.id, n) for claim in claims for n in range(len(_checks(claim)))]
    checks.sort(key=lambda check: not CLAIMS[check[0]].checks)
    return jobs + [partial(_run_check, *check, options) for check in checks]


def run(
    claims: Sequence[Claim], options: Options, jobs: Sequence[Job], advance: Callable[[int], None]
) -> Outcome:
    start = perf_counter()
    results = {c.id: c.unjudged() for c in claims}
    checks: list[_Checked] = []
    coq = None
    try:
        for done in finished(jobs, share=len(claims) >= _WORTH_SHARING):
            if isinstance(done, build.CoqResult):
                coq = done
            elif isinstance(done, _Checked):
                checks.append(done)
            else:
                results |= {result.id: result for result in done}
            advance(1)
    except BrokenExecutor:
        for result in results.values():
            result.add(Evidence(UNFINISHED, False, "a worker was killed, so the run is incomplete"))
    for check in sorted(checks, key=lambda check: check.evidence.kind):
        results[check.claim_id].add(check.evidence)
        results[check.claim_id].seconds += check.seconds
    if coq is not None and coq.available:
        for claim in claims:
            if claim.coq:
                _add_coq(results[claim.id], claim.coq, coq)
    return Outcome(list(results.values()), options, coq, perf_counter() - start)


def _judge_all(claim_ids: list[str]) -> list[Judgement]:
    return [judge(CLAIMS[claim_id]) for claim_id in claim_ids]


def _checks(claim: Claim) -> list[Check]:
    trials: list[Check] = [partial(run_trials, claim, claim.trials)] if claim.trials else []
    return [*claim.checks, *trials]


def _run_check(claim_id: str, position: int, options: Options) -> _Checked:
    start = perf_counter()
    try:
        with _hypothesis_in_the_cache():
            evidence = _checks(CLAIMS[claim_id])[position](options)
    except Exception as error:
        evidence = Evidence.of_error(error)
    return _Checked(claim_id, evidence, perf_counter() - start)


@contextmanager
def _hypothesis_in_the_cache() -> Iterator[None]:
    """By default Hypothesis leaves a folder in the working directory."""
    before = storage_directory(intent_to_write=False).path
    set_hypothesis_home_dir(cache_folder().with_name("hypothesis"))
    try:
        yield
    finally:
        set_hypothesis_home_dir(before)


def _add_coq(result: Judgement, names: Sequence[str], coq: build.CoqResult) -> None:
    result.expected = Verdict.PROVED
    if not set(names) <= set(coq.theorems):
        reason = coq.error or f"Statements.v does not state all of {', '.join(names)}"
        result.add(Evidence(UNFINISHED if coq.undecided else "Coq", False, reason))
        return
    text = (
        f"{coq.version} checks {', '.join(names)} of Statements.v, with nothing cited, from its "
        f"library's axioms {', '.join(name.rpartition('.')[2] for name in coq.axioms)}"
    )
    result.add(Evidence("Coq", True, text, {"theorems": names, "axioms": coq.axioms}))
    if result.verdict is Verdict.CONDITIONAL:
        result.verdict, result.method, result.cited = Verdict.PROVED, "Coq", {}
