"""The kit passes right implementations, and catches and explains wrong ones."""

import runpy
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from soi_verified.child import ChildError
from soi_verified.testing.candidate import Function, worker
from soi_verified.testing.cases.checks import select
from soi_verified.testing.engine import run_checks
from soi_verified.testing.judging import reference, shrink
from soi_verified.testing.judging.judge import attempt
from soi_verified.testing.options import Options

ZOO = runpy.run_path(str(Path(__file__).with_name("implementations.py")))
LARGE = ["query-counts", "prototype-counts", "dimensions", "all-large", "overlaps", "layouts"]
LARGE += ["updates", "embeddings", "many-prototypes", "many-pairs"]


class InProcess(Function):
    """The worker's handling of a call, without the cost of a process."""

    def __init__(self, name, module=ZOO, **options):
        options = options or (ZOO["RIGHT"] | ZOO["WRONG"])[name]
        super().__init__(f"implementations:{name}", Options(**options))
        self.function = module[name]
        self.stop()

    def stop(self, patience=0):
        self.caller = worker.Caller(self.function, self.options.returns)
        ZOO["_CACHE"].clear()

    def answer(self, case):
        with np.errstate(all="ignore"):
            kind, content = self.caller.call(case)
        self.recipe = self.caller.recipe
        if kind != "answer":
            raise ChildError(kind, content)
        return content


def assert_no_alarm(names, options, checks, monkeypatch):
    monkeypatch.setattr(reference, "discriminants", cache(reference.discriminants))
    candidates = [InProcess(name) for name in names]
    for check in checks:
        # Of production's sizes, only the first.
        for case in islice(check.cases(options), 1 if check.about == "production" else None):
            for candidate in candidates:
                fault = attempt(candidate, case, options).fault
                assert fault is None, (candidate.name, check.name)


DEFAULT = [name for name, options in ZOO["RIGHT"].items() if not options]


@pytest.mark.parametrize("seed", range(12))
def test_no_false_alarm(seed, monkeypatch):
    options = Options(seed=seed)
    # The large checks take turns; benchmarks/check.py runs them all under every seed.
    checks = [c for c in select(options) if c.name not in LARGE or LARGE.index(c.name) == seed]
    names = [name for name in DEFAULT if name != "loops" or seed >= len(LARGE)]
    assert len(names) >= 5
    assert_no_alarm(names, options, checks, monkeypatch)


@pytest.mark.parametrize("name", sorted(set(ZOO["RIGHT"]) - set(DEFAULT)))
def test_no_false_alarm_under_other_options(name, monkeypatch):
    options = Options(**ZOO["RIGHT"][name])
    checks = [check for check in select(options) if check.name not in LARGE]
    assert_no_alarm([name], options, checks, monkeypatch)


# A check that catches each, and words of the explanation.
CAUGHT = {
    "cancellation": ("offsets", "cancellation"),
    "centred_cancellation": ("on-prototypes", "off by"),
    "single_cancellation": ("offsets", "cancellation"),
    "root_of_negative": ("offsets", "returned nan"),
    "switch_on_batch": ("all-large", "1,000 queries and 128 dimensions"),
    "switch_on_dimension": ("dimensions", "16 dimensions"),
    "equal_rows_apart": ("on-prototypes", "the scale"),
    "unstable_tie": ("ties", "the first of the nearest points"),
    "nearest_by_gram": ("offsets", "cancellation"),
    "wraps_around": ("integers", "integer arithmetic"),
    "bytes_for_pixels": ("whole-numbers", "f is"),
    "not_a_metric": ("ordinary", "off by"),
    "swallows_nan": ("nan", "no error"),
    "overflows": ("extreme", "the scale"),
    "assumes_c_order": ("layouts", "prototypes: Fortran"),
    "ignores_strides": ("layouts", "memory layout"),
    "loses_last_query_block": ("query-counts", "257 queries"),
    "loses_a_prototype_block": ("prototype-counts", ""),
    "loses_a_dimension_block": ("dimensions", "65 dimensions"),
    "zero_is_negative": ("outside", "sgn(0)"),
    "zero_has_no_sign": ("outside", "sgn(0)"),
    "dead_zone": ("near-ties", "the label -1"),
    "lower_precision": ("ordinary", "lower precision"),
    "epsilon_in_radius": ("scales", "the scale"),
    "epsilon_in_division": ("ordinary", "a fixed epsilon"),
    "centred_in_big_batches": ("query-counts", "2,001 queries"),
    "drops_constant_columns": ("scales", "off by"),
    "stale_buffer": ("query-counts", "257 queries"),
    "loses_a_corner_tile": ("all-large", ""),
    "caps_the_positive_class": ("prototype-counts", ""),
    "square_means_self": ("all-large", ""),
    "big_batches_assume_c_order": ("layouts", "queries: Fortran"),
    "drops_repeats": ("repeats", "counts twice"),
    "strongest_32": ("overlaps", "a limit on spheres"),
    "saturates": ("overlaps", "the size"),
    "flipped": ("ordinary", "the sign"),
    "rounds_to_13_places": ("ordinary", "off by"),
    "changes_input": ("ordinary", "changed its argument `queries`"),
    "row": ("ordinary", "shape (1, 2), not (2,) or (2, 1)"),
    "WearsOut": ("batching", "state:"),
    "KeepsItsRadii": ("repeated-calls", "state:"),
    "unsorted": ("ordinary", "not the nearest first"),
    "second_is_first_again": ("ordinary", "neighbour 2 is"),
    "projected": ("embeddings", ""),
    "half_cancellation": ("offsets", "cancellation"),
    "extends_its_radii": ("updates", "state:"),
    "prunes_by_a_box": ("on-spheres", "a lost sphere"),
    "close_means_self": ("on-prototypes", "off by"),
    "counts_in_a_byte": ("overlaps", "at least 257 prototypes"),
    "cells_wrap_around": ("offsets", "moved to the origin"),
    "picks_radii_in_float32": ("near-ties", "a small error"),
    "equal_blocks_within_a_budget": ("all-large", ""),
    "short_indices": ("prototype-counts", ""),
    "approximate_tree": ("near-ties", "the size"),
    "spheres_too_large": ("on-spheres", "a small error"),
    "big_batches_add_in_float32": ("all-large", ""),
    "radii_lose_a_dimension_block": ("dimensions", "65 dimensions"),
    "later_block_wins_ties": ("repeats", ""),
    "loses_a_full_block_of_a_class": ("prototype-counts", ""),
    "loses_one_remainder": ("dimensions", "11 dimensions"),
    "counts_repeats_in_a_byte": ("repeats", ""),
    "trusts_a_hash": ("whole-numbers", "off by"),
    "list_of_terms_fills_up": ("all-large", ""),
    "relative_epsilon": ("small-spheres", "off by"),
    "prunes_by_norms": ("offsets", "cancellation"),
    "pads_with_a_far_point": ("scales", "the scale"),
    "returns_its_buffer": ("ordinary", "changed the answers"),
    "keyed_on_text": ("repeated-calls", "state:"),
    "keyed_on_the_ends": ("repeated-calls", "state:"),
    "keyed_on_identity": ("repeated-calls", "state:"),
    "stale_radii": ("repeated-calls", "state:"),
}


@pytest.mark.parametrize("name", ZOO["WRONG"])
def test_wrong_implementation_is_caught_and_explained(name, monkeypatch):
    check, words = CAUGHT[name]
    # No clock may decide how far an input shrinks here. The largest are left as they are.
    monkeypatch.setattr(shrink, "SECONDS", 600 if words else 0)
    candidate = InProcess(name)
    checks = [chosen for chosen in select(candidate.options) if chosen.name == check]
    report = run_checks(candidate, checks)
    assert report.verdict == "wrong"
    assert words in f"{report.failure.fault.message} {report.failure.cause}"


@pytest.mark.parametrize(
    "name",
    [
        "cancellation",
        "single_cancellation",
        "assumes_c_order",
        "ignores_strides",
        "changes_input",
        "row",
        "unsorted",
        "zero_is_negative",
        "unstable_tie",
        "swallows_nan",
        "wraps_around",
    ],
)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_snippet_fails_on_the_wrong_implementation_alone(name):
    candidate = InProcess(name)
    report = run_checks(candidate, select(candidate.options, CAUGHT[name][0]))
    assert report.failure.case.numbers <= 16
    code = report.failure.snippet.replace(f"from implementations import {name}", "")
    with pytest.raises(AssertionError):
        exec(code, {name: ZOO[name]})
    if name != "swallows_nan":
        right = {
            "values": "plain",
            "labels": "labels",
            "nearest": "stable_sort" if name == "unsorted" else "first_nearest",
        }
        exec(code, {name: ZOO[right[candidate.options.returns]]})


@pytest.mark.parametrize(
    "name", ["returns_its_buffer", "keyed_on_text", "keyed_on_identity", "stale_radii"]
)
def test_snippet_makes_the_earlier_call_that_a_fault_needs(name):
    candidate = InProcess(name)
    failure = run_checks(candidate, select(candidate.options, CAUGHT[name][0])).failure
    code = failure.snippet.replace(f"from implementations import {name}", "")
    with pytest.raises(AssertionError):
        exec(code, {name: ZOO[name]})
    exec(code, {name: ZOO["plain"]})


@pytest.mark.parametrize("name", ["WearsOut", "KeepsItsRadii"])
def test_snippet_fits_a_class_as_the_kit_did(name):
    candidate = InProcess(name)
    failure = run_checks(candidate, select(candidate.options, CAUGHT[name][0])).failure
    code = failure.snippet.replace(f"from implementations import {name}", "")
    with pytest.raises(AssertionError):
        exec(code, {name: ZOO[name]})
    exec(code, {name: ZOO["Model"]})


def test_the_default_sizes_reach_those_of_production():
    options = Options(returns="nearest")
    chosen = select(options, ["embeddings", "many-prototypes", "many-pairs"])
    *_, wide, many, busy = (list(check.cases(options))[-1] for check in chosen)
    assert wide.prototypes.shape == (20011, 128) and len(many.prototypes) > 2**15
    assert len(busy.prototypes) * len(busy.queries) > 10**7


def test_code_that_needs_much_memory_is_spared_and_the_report_says_so():
    candidate = InProcess("plain")
    candidate.usage = worker.Usage(bytes=1e9)
    report = run_checks(candidate, select(candidate.options, "embeddings"))
    assert report.passed and "stopped before 300 prototypes" in report.to_text()


def test_a_librarys_limits_are_kept_and_shown():
    def narrow(P, y, X):
        assert X.shape[1] <= 5
        return ZOO["plain"](P, y, X)

    candidate = InProcess("f", {"f": narrow}, max_dimension=5, skip=["ties"])
    report = run_checks(candidate, select(candidate.options, ["ordinary", "ties"]))
    assert report.passed and [score.name for score in report.results] == ["ordinary"]
    assert "skipping ties; at most 5 dimensions" in report.to_text()


def test_large_inputs_for_labels_come_close_to_a_border_from_both_sides():
    options = Options(returns="labels")
    *_, case = select(options, "all-large")[0].cases(options)
    truth = reference.discriminants(case, options)
    close = truth.decided & (truth.values != 0) & (np.abs(truth.values) < 1e-11)
    assert set(truth.labels[close]) == {1, -1}


def test_a_narrow_input_is_explained_before_a_wide_one():
    def worse_when_wide(P, y, X):
        return ZOO["plain"](P, y, X) + (1 if X.shape[1] > 20 else 1e-9 * (X.shape[1] == 1))

    candidate = InProcess("f", {"f": worse_when_wide}, seed=0)
    report = run_checks(candidate, select(Options(), ["ties", "all-large"]))
    assert all(result.fault for result in report.results) and report.failure.check == "ties"


def test_repeats_that_shrinking_made_are_not_blamed():
    failure = run_checks(InProcess("saturates"), select(Options(), "overlaps")).failure
    assert len(np.unique(failure.case.prototypes)) < len(failure.case.prototypes)
    assert "repeats" not in failure.cause


def test_scikit_learn_brute_force_cancels_and_its_tree_does_not():
    example = runpy.run_path(str(Path(__file__).parents[2] / "docs/examples/sklearn_search.py"))
    checks = select(Options(), ["offsets", "ties", "near-ties"])
    brute, tree = (InProcess(name, example, returns="nearest") for name in ("brute", "kd_tree"))
    failure = run_checks(brute, checks).failure
    # It fails on near ties too, but they make a less plain example.
    assert failure.check == "offsets" and failure.cause.startswith("cancellation")
    assert run_checks(tree, checks).passed
