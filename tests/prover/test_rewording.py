"""A verdict should not hang on how a statement was typed."""

import ast
import json
from pathlib import Path
from random import Random

from soi_verified import prove

FILE = Path(__file__).parent / "problems" / "standard.jsonl"
VERDICTS = {"true": "proved", "false": "refuted"}


def summands(node, sign=1):
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
        other = sign if isinstance(node.op, ast.Add) else -sign
        return summands(node.left, sign) + summands(node.right, other)
    return [] if isinstance(node, ast.Constant) and node.value == 0 else [(sign, node)]


class Rewording(ast.NodeTransformer):
    """Moves terms across, reorders sums, and writes a/b as a·(1/b)."""

    def __init__(self, seed):
        self.random = Random(seed)

    def added(self, terms):
        (sign, node), *rest = self.random.sample(terms, len(terms)) or [(1, ast.Constant(0))]
        node = node if sign > 0 else ast.UnaryOp(ast.USub(), node)
        for sign, term in rest:
            node = ast.BinOp(node, ast.Add() if sign > 0 else ast.Sub(), term)
        return node

    def visit_BinOp(self, node):
        self.generic_visit(node)
        if isinstance(node.op, ast.Div) and self.random.random() < 0.5:
            return ast.BinOp(node.left, ast.Mult(), ast.BinOp(ast.Constant(1), node.op, node.right))
        return self.added(summands(node))

    def visit_Compare(self, node):
        self.generic_visit(node)
        sides = [summands(side) for side in (node.left, *node.comparators)]
        for side in sides:
            for sign, term in [pair for pair in side if self.random.random() < 0.3]:
                side.remove((sign, term))
                for other in (other for other in sides if other is not side):
                    other.append((-sign, term))
        first, *rest = map(self.added, sides)
        return ast.Compare(first, node.ops, rest)

    def problem(self, problem):
        claim, *given = (
            ast.unparse(self.visit(ast.parse(text)))
            for text in (problem["claim"], *problem["given"])
        )
        return problem | {"claim": claim, "given": self.random.sample(given, len(given))}


def test_the_standard_problems_are_settled_in_other_words():
    problems = [Rewording(line).problem(json.loads(line)) for line in FILE.read_text().splitlines()]
    missed = []
    for problem in problems:
        result = prove(problem["claim"], problem["given"], variables=problem["vars"], timeout=60)
        assert result.verdict in (VERDICTS[problem["truth"]], "unknown"), problem
        missed += [problem] * (result.verdict == "unknown")
        assert len(missed) <= len(problems) // 100, missed
