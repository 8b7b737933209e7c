import re
from contextlib import suppress
from random import Random

import pytest

from soi_verified import InputError
from soi_verified.kernel.terms import Symbol, substitute, variable
from soi_verified.language.read.derivation import read_chains
from soi_verified.language.read.statement import read
from soi_verified.language.write.printing import to_latex, to_text

KINDS = dict.fromkeys(["x", "d", "eps", "x'", "alpha_k", "rate"], "real")
KINDS |= {"n": "int", "a": "seq", "f": "fn", "X": "random", "u": "vector", "v": "vector"}
GRAMMAR = {
    "N": "(N + N); (N - N); (N*N); (N/N); (N)**(N); (-N); abs(N); floor(N); ceil(N); sqrt(N);"
    " exp(N); log(N); log2(N); sin(N); atan(N); min(N, N); (N if B else N); f(N); a[I];"
    " factorial(I); binomial(I, I); Sum(N*a[i], (i, I, I)); Sum(N/j, (j, 1, oo));"
    " Product(N + i, (i, 1, I)); Max(a[j]*N, (j, 1, I)); min(N*j for j in 1..I);"
    " Integral(N*t, (t, N, oo)); Sup(N/t, (t, N, N)); Inf(N - t for t in (N, N]);"
    " Limit(N/t, t, N, '-'); Limit(a[j], j, oo); Derivative(N*x, x, 2); f'(N); E(N*X); Pr(X < N);"
    " norm(V); norm(V, 1); dot(V, V); len(u)",
    "I": "(I + I); (I*I); floor(N); (-I)",
    "V": "(V + V); (N*V); (V/N); (-V)",
    "B": "N < N; N >= N; N == N; N != N; N <= N < N; (B and B); (B or B); (not B); implies(B, B);"
    " ((B) iff (B)); forall(t, t < N); exists(j, a[j] < N); (a[j] < N for j in 1..I);"
    " N*t == O(N, (t, oo)); Limit(N*t, t, 0) == -oo",
}
LEAVES = {"N": "x d eps x' alpha_k rate n 0 1 2 0.25 (1/3) pi", "I": "n 1 2", "V": "u v"}
LEAVES |= {"B": "x<1 True"}


def generated(random, sort="B", depth=3):
    if depth == 0 or (sort != "B" and random.random() < 0.25):
        return random.choice(LEAVES[sort].split())
    shape = random.choice(GRAMMAR[sort].split(";")).strip()
    return re.sub(r"\b[NIVB]\b", lambda hole: generated(random, hole[0], depth - 1), shape)


@pytest.mark.parametrize("printer", [to_text, to_latex])
def test_a_printed_term_reads_back_as_itself(printer):
    random = Random(0)
    for _ in range(300):
        found = read(generated(random), [], KINDS)
        printed = printer(found.claim, found.notation)
        assert read(printed, [], KINDS).claim is found.claim, printed


HYPOTHESES = (
    *["n >= 1", "1 <= k <= n", "a[k] > 0", "a[i] >= 0", "a[i + 1] <= a[i] + b[i]"],
    *["b[i] < c[i - 1]", "a[0] == 1", "0 < e < 1", "x < e", "x, y > 0"],
    *["log(x) > y", "i >= 2", "c[j] > 0 for j in 1..m", "Sum(b[j], (j, 1, m)) < 1"],
)
CLAIMS = ["Sum(a[i], (i, 1, n)) > x", "a[n] < e*y", "x*n < c[m] + b[k]"]


def meaning(claim, given):
    """What the prover is given, or None if it is refused."""
    with suppress(InputError):
        found = read(claim, given, {})
        return found.claim, frozenset(found.guarded)


def test_the_statement_does_not_depend_on_order_joining_or_names():
    random, renaming = Random(1), dict(zip("abcxynmkij", "pqrwzNMlst", strict=True))

    def renamed(text):
        return re.sub(r"\b[a-z]\b", lambda name: renaming.get(name[0], name[0]), text)

    def original(term):
        table, back = {}, {new: old for old, new in renaming.items()}
        for s in term.symbols:
            args = [variable("index", sort) for sort in s.domain]
            table[s(*args)] = Symbol(back.get(s.name, s.name), s.domain, s.sort)(*args)
        return substitute(term, table)

    def sorted_ends(term):
        """max(m, n) and max(n, m) are the same end of a range."""
        return sorted(re.findall(r"\w+", repr(term)))

    accepted = 0
    for _ in range(80):
        claim, given = random.choice(CLAIMS), random.sample(HYPOTHESES, random.randint(2, 5))
        expected = meaning(claim, given)
        assert meaning(claim, random.sample(given, len(given))) == expected, given
        assert meaning(claim, [" and ".join(sorted(given, key=lambda h: "for" in h))]) == expected
        other = meaning(renamed(claim), list(map(renamed, given)))
        assert (other is None) == (expected is None)
        if expected:
            accepted += 1
            assert original(other[0]) is expected[0]
            found = [sorted_ends(original(h)) for h in other[1]]
            assert sorted(found) == sorted(map(sorted_ends, expected[1]))
    assert accepted > 50


WORDS = r"""
x i a[i] a_i [ ] ( ) { } , + - * / ^ _ ! | || % < = != 1 0 2.5 . .. : ' and not if else for in as
oo -> range( Sum( O( E( E[ Limit( (i,1,n) forall( ∀ ∈ √ ² ⟨ ℝ ℤ & \\ \frac \sum \int \lim \max
\log \left \right \{ \} \| \hat \text{ \text{a,} \mathbb{E} \quad \to dx \begin{cases} \end{cases}
\top \overset \choose \dots \infty \sqrt[ X u f f' let given
"""
PIECES = WORDS.split()


@pytest.mark.parametrize("printer", [to_text, to_latex])
def test_any_text_is_read_or_refused(printer):
    random, accepted = Random(2), 0
    for _ in range(100):
        found = read(generated(random, depth=2), [], KINDS)
        valid = re.findall(r"\\?[a-zA-Z]+|.", printer(found.claim, found.notation))
        for _ in range(10):
            words = list(valid)
            for _ in range(random.randint(1, 3)):
                start = random.randrange(len(words) + 1)
                words[start : start + random.randint(0, 2)] = random.sample(
                    PIECES, random.randint(0, 1)
                )
            text = "".join(words)
            with suppress(InputError):
                again = read("a[n] > x", [text], random.choice([KINDS, {}]))
                accepted += bool([printer(h, again.notation) for h in again.guarded])
            with suppress(InputError):
                read_chains(
                    random.choice(["", "let y = ", "\\[", "given "]) + text + "\ny < 1", "", {}
                )
    assert 30 < accepted < 950
