"""From a syntax tree to a kernel term: calls, and whole formulas."""

from collections.abc import Mapping
from functools import reduce

from soi_verified.kernel import syntax
from soi_verified.kernel.syntax import all_of, expectation, forall, if_else, log, sqrt
from soi_verified.kernel.terms import BOOL, INT, POINT, REAL, KernelError, Symbol, Term, bind, fresh
from soi_verified.language.read import functions
from soi_verified.language.read.binders import Binders
from soi_verified.language.read.conditions import subterms
from soi_verified.language.read.expressions import ENTRY, Scope, is_random, is_vector
from soi_verified.language.read.functions import USUAL, Entries, Formula
from soi_verified.language.read.kinds import Kinds
from soi_verified.language.read.syntax.tree import Node
from soi_verified.language.write.notation import OUTCOME

_ARITIES = {"Cov": (2,), "dot": (2,), "norm": (1, 2), "Pr": range(1, 100)}


class Reader(Binders):
    def __init__(self, kinds: Kinds, formulas: Mapping[str, Formula]) -> None:
        super().__init__(kinds)
        self.formulas = {**formulas, **USUAL}
        self._meanings: dict[tuple[str, tuple[Term, ...]], Term] = {}
        self._functions: dict[str, Symbol] = {}

    def formula(self, tree: Node) -> Term:
        """A random name outside E, Pr and Var is taken at every outcome."""
        try:
            term = self.truth(tree, {})
        except RecursionError:
            raise tree.source.too_deep() from None
        denials = (part for part in subterms(term) if part.op == "not" and is_random(part))
        is_denied = is_random(term) and tree.bare.kind == "not"
        is_unclear = is_denied or any(part.args[0].op == "forall" for part in denials)
        if is_unclear and "at every outcome" not in tree.source.text:
            raise tree.error("may be meant outcome by outcome, or not; use Pr(…) == 1 inside it")
        parts = term.args if term.op == "and" and tree.bare.kind == "and" else (term,)
        return all_of(*(forall(OUTCOME, part) if is_random(part) else part for part in parts))

    def defined(self, node: Node, scope: Scope) -> Term:
        definition = self.kinds.definitions[node.name]
        names = [x.name for x in definition.head.args]
        if len(names) != len(node.args):
            raise node.error(f"is defined as {definition.head.text}")
        args = tuple(self.term(arg, scope) for arg in node.args)
        if (node.name, args) not in self._meanings:
            meaning = self.quantity(definition.body, dict(zip(names, args, strict=True)))
            if self.kinds.declared.get(node.name) == "int" and meaning.sort is not INT:
                raise definition.head.error("is declared as int, but this need not be whole")
            self._meanings[node.name, args] = meaning
        for index in sorted(self._names_in(node.name) & set(scope)):
            raise node.error(f"is defined with {index}, which is bound here; make that a parameter")
        return self._meanings[node.name, args]

    def _names_in(self, name: str) -> set[str]:
        """The free names of a definition, and of those that it uses."""
        found: set[str] = set()
        names = [name]
        for used in names:
            definition = self.kinds.definitions[used]
            found |= definition.body.free - {x.name for x in definition.head.args}
            inner = {node.name for node in definition.body.walk()} & self.kinds.definitions.keys()
            names += inner.difference(names)
        return found

    def _call(self, node: Node, scope: Scope) -> Term:
        name, args = node.name, node.args
        is_own = node.text.startswith(name) or name not in functions.BUILT_IN
        if is_own and name in self.kinds.definitions:
            return self.defined(node, scope)
        if name not in (*self.formulas, *functions.BUILT_IN) or (
            is_own and self.kinds.declared.get(name) in ("fn", "metric")
        ):
            return self._unknown(node, scope)
        if name == "O":
            raise node.error("can only end a comparison, as in f == O(g, (n, oo))")
        if name in functions.SPECIAL and not (name in self.formulas and _is_list(args[0])):
            if len(args) not in _ARITIES.get(name, (1,)):
                raise node.error(f"has the wrong number of arguments for {name}")
            return self._special(node, scope)
        if name.lower() in ("min", "max") and len(args) > 1 and not any(map(_is_list, args)):
            numbers = [self.number(arg, scope) for arg in args]
            return reduce(lambda x, y: Term(name.lower(), (x, y)), numbers)
        if name.lower() in ("min", "max"):
            raise node.error(f"should be written like {name}(x, y) or {name}(a[i], (i, 1, n))")
        if name == "log" and len(args) == 2:
            return log(self.number(args[0], scope)) / log(self.number(args[1], scope))
        return self._formula(node, self.formulas[name], scope)

    def _formula(self, node: Node, formula: Formula, scope: Scope) -> Term:
        if len(node.args) != len(formula.parameters):
            raise node.error(f"is called as {node.name}({', '.join(formula.parameters)})")
        read = self.integer if formula.sort is INT else self.number
        operands = [
            self._entries(arg, scope) if is_list else read(arg, scope)
            for arg, is_list in zip(node.args, formula.takes_vector, strict=True)
        ]
        try:
            return formula.build(*operands)
        except KernelError:
            raise node.error("has vectors of different lengths") from None

    def _entries(self, node: Node, scope: Scope) -> Entries:
        if node.bare.kind == "bind" and node.bare.name == "each":
            return functions.ranging(*self.indexed(node.bare, scope))
        if node.name != "[]":
            raise node.error("should be a vector: [x, y] or [a[i] for i in range(1, n + 1)]")
        return functions.listed([self.number(entry, scope) for entry in node.args])

    def _unknown(self, node: Node, scope: Scope) -> Term:
        """An unknown function or a metric. Unless f' is declared, it is the derivative of f."""
        name, args = node.name, [self.term(arg, scope) for arg in node.args]
        for arg, term in zip(node.args, args, strict=True):
            if term.sort is BOOL or is_vector(term):
                raise arg.error("should be a number or a point")
        stem = name if name in self.kinds.declared else name.rstrip("'")
        kind = self.kinds.declared.get(stem, "fn")
        domain = tuple(POINT if arg.sort is POINT else REAL for arg in args)
        if kind == "metric" and domain != (POINT, POINT):
            raise node.error(f"should have two points, as {name} is a metric")
        symbol = Symbol(stem, domain, POINT if (stem, -1) in self.kinds.points else REAL)
        if stem in self.kinds.definitions or (stem != name and domain != (REAL,)):
            raise node.error("is unclear; write Derivative(…)")
        if self._functions.setdefault(stem, symbol) != symbol:
            raise node.error(f"gives {stem} other arguments than it has elsewhere")
        self.notation.kinds[symbol] = kind
        if stem == name:
            return symbol(*args)
        t = fresh("t")
        body = symbol(t)
        for _ in range(len(name) - len(stem) - 1):
            body = syntax.derivative_at(t, t, body)
        return syntax.derivative_at(t, args[0], body)

    def _special(self, node: Node, scope: Scope) -> Term:
        first = node.args[0]
        match node.name:
            case "finite":
                return self.finite(first, scope, first)
            case "indicator":
                return if_else(self.truth(first, scope), 1, 0)
            case "len":
                self.vector(first, scope)
                return self.dimension
            case "dot":
                return self.inner_product(
                    self.vector(first, scope) * self.vector(node.args[1], scope)
                )
            case "norm":
                return self._norm(self.vector(first, scope), node.args[1:])
            case "Pr":
                event = all_of(*(self.truth(arg, scope) for arg in node.args))
                return self._mean(node, if_else(event, 1, 0))
        values = [self.number(arg, scope) for arg in node.args]
        if node.name == "E":
            return self._mean(node, values[0])
        one, *other = (value - self._mean(node, value) for value in values)
        return self._mean(node, one * other[0] if other else one**2)

    def _mean(self, node: Node, body: Term) -> Term:
        if not is_random(body):
            names = {symbol.name for symbol in body.symbols} & node.free
            for name in sorted(names - self.kinds.declared.keys()):
                raise node.error(f"has nothing random in it; declare it, as in {name}:random")
        return expectation(OUTCOME, body)

    def _norm(self, entry: Term, order: tuple[Node, ...]) -> Term:
        match [(p.bare.kind, p.bare.name) for p in order]:
            case [] | [("number", "2")]:
                return sqrt(self.inner_product(entry**2))
            case [("number", "1")]:
                return self.inner_product(abs(entry))
            case [("infinity", _)]:
                return bind("greatest", ENTRY, abs(entry), 1, self.dimension)
        raise order[0].error("is not 1, 2 or oo; write any other norm as a sum")


def _is_list(node: Node) -> bool:
    is_bracketed = node.kind == "brackets" and (node.name == "[]" and len(node.args) > 1)
    is_single = node.kind == "brackets" and node.name == "[]" and not node.source.is_latex
    return is_bracketed or is_single or node.bare.name == "each"
