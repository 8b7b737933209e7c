"""`soi prove` beside raw z3, raw cvc5 and sympy, on the problems in tests/prover/problems/.

Each tool gets the same time for each problem, on a core of its own, in a process that is already
running and is killed if it overruns. z3 and cvc5 get the negated claim as SMT-LIB, with their own
powers, floor, exp and pi; a root or a logarithm is a variable with its defining equation. A sum is
an unknown, and then only `unsat` counts as an answer. sympy is asked with `simplify`, `ask` and, in
one variable, `solveset`. The solvers' times leave out the translation to SMT-LIB; ours include
parsing and the check that every term is defined.

A run takes some minutes, nearly all spent waiting for peers that find no answer.

`--problems` takes another file in the same format. `--busy` asks instead whether what is settled in
under a second on idle cores is still settled while other processes keep every core busy.

    python benchmarks/prover.py [--seconds S] [--tools soi,z3,cvc5,sympy] [--problems FILE] [--busy]
"""

import argparse
import json
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

import sympy
from joblib import cpu_count

from soi_verified import prove
from soi_verified.kernel.solver import CVC5, Z3
from soi_verified.kernel.terms import BINDERS, INT
from soi_verified.language.read.statement import read
from soi_verified.language.write.printing import to_sympy

PROBLEMS = Path(__file__).parents[1] / "tests" / "prover" / "problems"
TRUTHS = {"proved": "true", "refuted": "false", "ill-defined": "false"}
NAMES = {"add": "+", "sub": "-", "neg": "-", "mul": "*", "div": "/", "lt": "<", "le": "<="}
NAMES |= {"eq": "=", "not": "not", "and": "and", "or": "or", "implies": "=>", "if": "ite"}
SHAPES = {
    "abs": "(ite (< {0} 0.0) (- {0}) {0})",
    "min": "(ite (< {0} {1}) {0} {1})",
    "max": "(ite (< {0} {1}) {1} {0})",
    "floor": "(to_real (to_int {0}))",
    "ceil": "(- (to_real (to_int (- {0}))))",
}


class Script:
    """A problem in SMT-LIB. `is_exact` says that nothing in it was left uninterpreted."""

    def __init__(self, statement, tool):
        self.tool, self.is_exact, self.names, self.lines = tool, True, {}, []
        goal = self.show(statement.formula)
        body = "\n".join([*self.lines, goal])
        numbers = "IRA" if " Int)" in body or "to_int" in body else "RA"
        transcendental = "T" if "(exp " in body or "real.pi" in body else ""
        header = [f"(set-logic QF_UFN{numbers}{transcendental})"] if tool == "cvc5" else []
        self.text = "\n".join([*header, *self.lines, f"(assert (not {goal}))", "(check-sat)"])

    def constant(self, term, definition=None):
        if term not in self.names:
            name, is_whole = f"x{len(self.names)}", term.sort is INT
            sort = "Bool" if term.op == "forall" else "Int" if is_whole else "Real"
            self.names[term] = f"(to_real {name})" if is_whole else name
            self.lines.append(f"(declare-const {name} {sort})")
            if definition:
                self.lines.append(f"(assert {definition(name)})")
        return self.names[term]

    def log(self, term, text):
        return self.constant(term, lambda y: f"(=> (> {text} 0.0) (= (exp {y}) {text}))")

    def show(self, term):
        op = term.op
        if op == "number":
            size = f"(/ {abs(term.data.numerator)}.0 {term.data.denominator}.0)"
            return f"(- {size})" if term.data < 0 else size
        if op == "pi":
            return "real.pi" if self.tool == "cvc5" else "pi"
        if op in ("symbol", *BINDERS):
            self.is_exact &= op == "symbol" and not term.args
            return self.constant(term)
        args = list(map(self.show, term.args))
        if op == "sqrt":
            return self.constant(
                term,
                lambda y: f"(=> (>= {args[0]} 0.0) (and (>= {y} 0.0) (= (* {y} {y}) {args[0]})))",
            )
        if op in ("exp", "log"):
            return f"(exp {args[0]})" if op == "exp" else self.log(term, args[0])
        if op == "pow":
            return self.power(term, *args)
        return SHAPES[op].format(*args) if op in SHAPES else f"({NAMES[op]} {' '.join(args)})"

    def power(self, term, base, exponent):
        power = term.args[1]
        if power.op == "number" and power.sort is INT and 0 <= power.data <= 200:
            return f"(* 1.0 1.0 {' '.join([base] * int(power.data))})"
        if self.tool == "z3":
            return f"(^ {base} {exponent})"
        return f"(exp (* {exponent} {self.log(term, base)}))"


def statement_of(problem):
    return read(problem["claim"], problem["given"], problem["vars"])


def ask_soi(problem, seconds):
    prove("0 < 1")
    start = time.perf_counter()
    result = prove(problem["claim"], problem["given"], variables=problem["vars"], timeout=seconds)
    return TRUTHS.get(result.verdict), time.perf_counter() - start


def ask_solver(solver, problem, seconds):
    script = Script(statement_of(problem), solver.name)
    solver.check("(set-logic ALL)(check-sat)", 60)  # restarts it, if the last problem killed it
    start = time.perf_counter()
    status = solver.check(script.text, seconds).status
    answers = {"unsat": "true", "sat": "false" if script.is_exact else None}
    return answers.get(status), time.perf_counter() - start


def sympy_verdict(problem, answer):
    statement = statement_of(problem)
    claim, given = to_sympy(statement.claim), [to_sympy(h) for h in statement.hypotheses]
    signs = {
        h.rhs: sympy.Dummy(positive=True)
        for h in given
        if getattr(h, "rel_op", "") == "<"
        and h.lhs == 0
        and h.rhs.is_Symbol
        and not h.rhs.is_integer
    }

    def by_sets():
        (x,) = sympy.And(claim, *given).free_symbols
        region = sympy.Intersection(
            sympy.Reals, *(sympy.solveset(h.doit(), x, sympy.Reals) for h in given)
        )
        return None if x.is_integer else sympy.solveset(~claim.doit(), x, region).is_empty

    attempts = (
        lambda: sympy.simplify(claim.subs(signs).doit()),
        by_sets,
        lambda: sympy.ask(claim.doit(), sympy.And(*given)),
    )
    for attempt in attempts:
        try:
            if (found := attempt()) in (True, False):
                return answer.send("true" if found else "false")
        except Exception:  # sympy says "cannot" with exceptions of many kinds
            continue
    return answer.send(None)


def ask_sympy(problem, seconds):
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(
        target=sympy_verdict, args=(problem, sender)
    )
    start = time.perf_counter()
    process.start()
    answer = receiver.recv() if receiver.poll(seconds) else None
    process.kill()
    process.join()
    return answer, time.perf_counter() - start


TOOLS = {
    "soi": ask_soi,
    "z3": partial(ask_solver, Z3),
    "cvc5": partial(ask_solver, CVC5),
    "sympy": ask_sympy,
}


def ask(tool, seconds, problem):
    return TOOLS[tool](problem, seconds)


def load(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def run(problems, tools, seconds):
    with ProcessPoolExecutor(cpu_count(), multiprocessing.get_context("fork")) as cores:
        started = {tool: cores.map(partial(ask, tool, seconds), problems) for tool in tools}
        return {tool: list(answers) for tool, answers in started.items()}


def spin():
    while True:
        pass


def report_busy(path, seconds):
    problems = load(path)
    idle = zip(problems, run(problems, ["soi"], seconds)["soi"], strict=True)
    quick = [problem for problem, (answer, taken) in idle if answer and taken < 1]
    hogs = [multiprocessing.Process(target=spin, daemon=True) for _ in range(2 * cpu_count())]
    for hog in hogs:
        hog.start()
    busy = run(quick, ["soi"], seconds)["soi"]
    for hog in hogs:
        hog.kill()
    lost = [p["id"] for p, (answer, _) in zip(quick, busy, strict=True) if answer != p["truth"]]
    print(
        f"Of the {len(quick)} problems of `{path.name}` that take under 1 s, {len(lost)} are not"
        f" settled in {seconds:g} s beside {len(hogs)} busy processes; the slowest takes"
        f" {max(taken for _, taken in busy):.1f} s. {' '.join(lost)}"
    )


def report(path, tools, seconds):
    problems = load(path)
    runs = run(problems, tools, seconds)
    print(f"\n{len(problems)} problems of `{path.name}`, {seconds:g} s each:\n")
    print("| tool | settled | wrong | total time |\n|---|---|---|---|")
    right = {}
    for tool, answers in runs.items():
        pairs = [(answer, p["truth"]) for (answer, _), p in zip(answers, problems, strict=True)]
        right[tool] = [n for n, (answer, truth) in enumerate(pairs) if answer == truth]
        ids = [
            p["id"] for p, (a, truth) in zip(problems, pairs, strict=True) if a not in (None, truth)
        ]
        wrong = f"{len(ids)} ({', '.join(ids)})" if ids else 0
        print(f"| {tool} | {len(right[tool])} | {wrong} | {sum(t for _, t in answers):.0f} s |")
    if {"soi", "z3"} <= set(tools):
        ours, theirs = (median(runs[tool][n][1] for n in right["z3"]) for tool in ("soi", "z3"))
        print(
            f"\nOn the {len(right['z3'])} that z3 settles, the median time is {1000 * ours:.1f} ms"
            f" for soi and {1000 * theirs:.1f} ms for z3: a ratio of {ours / theirs:.2f}."
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--tools", default=",".join(TOOLS))
    parser.add_argument("--problems", type=Path)
    parser.add_argument("--busy", action="store_true")
    options = parser.parse_args()
    path = options.problems or PROBLEMS / "standard.jsonl"
    if options.busy:
        report_busy(path, options.seconds)
        return
    tools = options.tools.split(",")
    warm_up = {"claim": "x**2 < 1 + x**2 * y", "given": ["y > 1"], "vars": {}}
    ends = multiprocessing.Pipe()
    sympy_verdict(warm_up, ends[0])  # so that its forks have nothing left to import
    report(path, tools, options.seconds)
    if tools == list(TOOLS) and not options.problems:
        report(PROBLEMS / "fresh.jsonl", ["soi"], options.seconds)


if __name__ == "__main__":
    main()
