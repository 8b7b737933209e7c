from random import Random

import pytest

from soi_verified import InputError
from soi_verified.kernel.terms import INT
from soi_verified.language.read.statement import read
from soi_verified.language.write.printing import to_text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("x + 1", "comparison"),
        ("(x < 1) + 1 > 0", "number is needed"),
        ("2x > 0", r"write \* between"),
        ("sqr(x) < 2", "did you mean sqrt"),
        ("cover_hart(1) < 2", r"cover_hart\(classes, bayes\)"),
        ("__import__('os').system('true') > 0", "claim"),
        ("x.real > 0", "not part of"),
        ("(lambda: 1)() > 0", "claim"),
        ("[x][0] > 0", "not part of"),
        ("1j > 0", "not part of"),
        ("0x1e > 0", "decimal"),
        ("x > 0 # or not", "#"),
        ("x < oo", "not a real number"),
        ("a[1] < a", "needs an index"),
        ("a[1/2] < 1", "integer"),
        ("Sum(x) > 0", "should be written"),
        ("x\0 > 0", "claim"),
        ("xⁿ > 0", "not a name"),
        ("πr² > 0", "not a name"),
        ("'x <= x'", "not a name"),
        ("x²^3 > 0", "brackets"),
        ("4²⁻¹ == 2", "brackets"),
        ("Sum(1/i**2, (i, 1, infinity)) > 1", "not a real number"),
        ("Sum(a_i, (i, 1, n)) == n*a_i", "does not vary with i"),
        ("sum(aᵢ for i in range(n)) > 0", "does not vary with i"),
        ("9**9**9 > 0", "exponent beyond"),
        ("1e999999999 > 0", "digits"),
        ("x + " * 6000 + "x > 0", "longer than"),
        ("-" * 5000 + "x > 0", "nested"),
        ("(" * 500 + "x" + ")" * 500 + " > 0", "nested"),
    ],
    ids=lambda value: value[:24],
)
def test_bad_text_names_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text, [], {})


def test_an_error_names_the_hypothesis():
    with pytest.raises(InputError, match="hypothesis 2"):
        read("x > 0", ["x > 1", "x >"], {})


def test_a_declaration_takes_names_alone():
    with pytest.raises(InputError, match="not a name"):
        read("n >= 0", [], {"n>=1": "int"})


@pytest.mark.parametrize("name", ["π", "\N{MICRO SIGN}", "x′", "lambda", "c_i"])
def test_a_declaration_reaches_its_name_however_that_is_spelt(name):
    (symbol,) = read(f"Sum({name}, (i, 1, 2)) > 0", [], {name: "int"}).claim.symbols
    assert symbol.sort is INT


def test_printed_text_reads_back_the_same():
    text = "-x**2 - (y - 1)/(2*z) <= Sum(a[i]*(-1)**i, (i, 1, n)) or not max(x, y) == 2**(-x)"
    claim = read(text, [], {}).claim
    assert read(to_text(claim), [], {}).claim is claim


WORDS = (
    "x y n i a[i] a[ ] ( ) ( ) , + - * / ** ^ // % < <= == = != > 1 0 2.5 1e3 . and or not if else"
    " for in range( Sum( sum( min( log( sqrt( (i,1,n) lambda pi ' : ; @ True π ≤ mean( { }"
)
PIECES = WORDS.split()
VALID = [
    "Sum( a[i] * x , (i,1,n) ) <= max( x , 2 ) ** n",
    "0 < x <= 1 and not log( x , 2 ) > ( y if y > 0 else - y )",
    "mean( [ a[i] for i in range( 1 , n ) ] ) != n // 2",
]


def test_any_text_is_read_or_refused():
    random, accepted = Random(0), 0
    for _ in range(4000):
        words = random.choice(VALID).split()
        for _ in range(random.randint(1, 3)):
            position = random.randrange(len(words))
            words[position : position + random.randint(0, 1)] = random.sample(
                PIECES, random.randint(0, 1)
            )
        try:
            read(" ".join(words), [random.choice(["a[i] > 0", "n > 0"])], {})
            accepted += 1
        except InputError:
            pass
    assert 100 < accepted < 3900
