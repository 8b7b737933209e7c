import re
from xml.etree.ElementTree import fromstring

import pytest

from soi_verified.kernel.syntax import if_else
from soi_verified.kernel.terms import INT, Symbol, variable
from soi_verified.language.write.printing import latex_name, to_latex
from soi_verified.report.typesetting import mathml, scripted


def pieces(latex):
    return [fromstring(piece) for piece in str(mathml(latex)).split("<wbr>")]


def text(latex):
    return ["".join(piece.itertext()) for piece in pieces(latex)]


def test_a_short_formula_is_whole_and_its_signs_are_escaped():
    assert text(r"a < b \le -c") == ["a<b≤−c"]
    assert "&lt;" in mathml("a < b")


def test_a_long_formula_is_cut_at_its_loosest_operator_and_loses_nothing():
    side = "a + b + c + d + e + f"
    assert text(rf"{side} \le {side}") == ["a+b+c+d+e+f≤", "a+b+c+d+e+f"]
    long = " + ".join("abcdefghijklmnopqrstuvwxyz")
    parts = text(rf"2 \, \left(-{long}\right)")
    assert "".join(parts) == f"2(−{long.replace(' ', '')})"
    assert parts[:2] == ["2(−a+", "b+"]


def test_a_sign_is_told_from_a_subtraction():
    [math] = pieces(r"a - \exp\left(-b\right) = -c")
    forms = [mo.get("form") for mo in math.iter("mo") if mo.text == "−"]
    assert forms == ["infix", "prefix", "prefix"]


def test_only_tall_contents_stretch_their_brackets():
    stretched = [
        re.findall('stretchy="(.*?)"', mathml(rf"\left({inside}\right)"))
        for inside in ("x", r"\frac{1}{x}")
    ]
    assert stretched == [["false"] * 2, ["true"] * 2]


@pytest.mark.parametrize(
    ("plain", "expected"),
    [
        ("P_S ≤ 2^(i−1) + er^γ", "P<sub>S</sub> ≤ 2<sup>i−1</sup> + er<sup>γ</sup>"),
        ("alpha_k, and details", "α<sub>k</sub>, and details"),
        ("<b>x_(<i>)", "&lt;b&gt;x<sub>&lt;i&gt;</sub>"),
    ],
)
def test_prose(plain, expected):
    assert scripted(plain) == expected


@pytest.mark.parametrize(
    ("name", "indices", "expected"),
    [
        ("r_pos'", ["i"], r"r_{i}^{+\prime}"),
        ("P_Bayes", [], "P^{*}"),
        ("delta_max", ["x"], r"\delta_{\mathrm{max},x}"),
        ("x12", [], "x_{12}"),
    ],
)
def test_names_are_set_as_the_papers_set_them(name, indices, expected):
    assert latex_name(name, indices) == expected


def test_an_index_that_skips_a_place_fits_in_a_subscript():
    a, i, m = Symbol("a", (INT,)), variable("i", INT), variable("m", INT)
    assert to_latex(a(if_else(i < m, i, i + 1))) == r"a_{i + \left[i \ge m\right]}"
    assert "cases" in to_latex(a(if_else(i < m, i, i + 2)))
