"""The kind of each name in one statement, from its declaration or else from its use."""

from collections.abc import Container, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, pairwise

from soi_verified.language.names import LETTERS, subscripted
from soi_verified.language.read.syntax.cursor import APPLIED
from soi_verified.language.read.syntax.tree import Node

KINDS = ("real", "int", "seq", "vector", "fn", "metric", "point", "random")
UNSORTED = "symbol"  # one whole name, whose kind is left to its use
FOLDS = ("Sum", "Product", "Min", "Max", "each")
_STATED = {"reals": "real", "span": "int", "space": "vector"}

Bound = Mapping[str, Node]


@dataclass(frozen=True)
class Definition:
    head: Node  # its arguments are the parameters
    body: Node


class Kinds:
    """`hypotheses`, `claims` and `definitions` are those given, with each a_i made an entry.

    A free name is known by itself, a bound one by its binder, and a place in the arguments of a
    function by the function and a number.
    """

    def __init__(
        self,
        hypotheses: Sequence[Node],
        claims: Sequence[Node],
        definitions: Mapping[str, Definition],
        declared: Mapping[str, str],
    ) -> None:
        self.hypotheses = [part for tree in hypotheses for part in tree.conjuncts()]
        self.claims, self.definitions = list(claims), dict(definitions)
        stated = {
            tree.args[0].name: _STATED[tree.args[1].kind]
            for tree in self.hypotheses
            if tree.kind == "in" and tree.args[0].kind == "name" and tree.args[1].kind in _STATED
            if not subscripted(tree.args[0].name)[1].islower()
        }
        self.declared = {name: kind for name, kind in declared.items() if kind != UNSORTED}
        self.declared = stated | self.declared
        self.taken = {*declared, *stated, *definitions}
        self.index_names = {node.args[0].name for node, _ in self._nodes() if node.kind == "bind"}
        self.vectors = set(self._vectors())
        self._make_entries()
        self.hypotheses = list(map(_unquantified, self.hypotheses))
        self.places = list(self._integer_places())
        self.integers = {name for name, _ in self.places}
        self.points = self._points()
        self.sequences = {node.name for node, _ in self._nodes() if node.kind == "entry"}
        self.names = {node.name for node, _ in self._nodes()}
        links = (link for hypothesis in self.hypotheses for link in _links(hypothesis))
        if any(
            {n.name for x in link for n in x.walk() if self._is_name(n)} == {"e"} for link in links
        ):
            self.taken.add("e")

    def of(self, name: str) -> str:
        """The kind of a free name."""
        found: dict[str, Container[Hashable]] = {
            "vector": self.vectors,
            "seq": self.sequences,
            "point": self.points,
        }
        found["int"] = self.integers
        return self.declared.get(name) or next((k for k in found if name in found[k]), "real")

    def of_variable(self, binder: Node) -> str:
        x, _, where = binder.args
        if where.kind in ("span", "reals"):
            return _STATED[where.kind]
        inferred = (
            "point" if binder in self.points else "int" if binder in self.integers else "real"
        )
        return self.declared.get(x.name, inferred)

    def free_indices(self, fixed: set[str], claimed: set[str]) -> list[str]:
        """The names that, as i does in a[i] > 0, stand for every index."""
        binders = [node for node, _ in self._nodes() if node.kind == "bind"]
        whole = {b.args[0].name for b in binders if b.name in FOLDS or self.of_variable(b) == "int"}
        run_over = whole | (self.index_names - {binder.args[0].name for binder in binders})
        found = set()
        fixed = fixed | claimed | set(self.declared)
        fixed |= {name for name, place in self.places if place == "limit" and isinstance(name, str)}
        for name, place in self.places:
            if isinstance(name, str) and self.of(name) == "int":
                is_run_over = name in run_over
                is_subscript = place == "subscript" and (is_run_over or name not in fixed)
                if is_subscript or (is_run_over and name not in claimed):
                    found.add(name)
        return sorted(found)

    def dimension(self) -> str:
        """The d of v ∈ ℝᵈ, or else a name that is free."""
        sizes = [node.args[0] for node, _ in self._nodes() if node.kind == "space"]
        for size in sizes:
            if size.kind != "name" or size.name != sizes[0].name:
                raise size.error("should be a name, the same for all the vectors; give len(v) == 3")
        unused = (name for n in count() if (name := "dim" + "'" * n) not in self.names)
        return sizes[0].name if sizes else next(unused)

    def is_only_a_base(self, name: str) -> bool:
        """Whether it is used as Euler's number would be: as in E^x, and not in E² = m² + p²."""
        uses = [node for node, _ in self._nodes() if node.kind == "name"]
        powers = [n for n, _ in self._nodes() if n.kind == "pow" and n.args[0].name == name]
        is_alone = all(node.name == name for node in uses)
        is_everywhere = len(powers) == sum(node.name == name for node in uses)
        return is_everywhere and (is_alone or any(power.args[1].free for power in powers))

    def is_only_an_exponent(self, name: str) -> bool:
        nodes = [node for node, _ in self._nodes()]
        raised = sum(node.kind == "pow" and node.args[1].bare.name == name for node in nodes)
        return name not in self.taken and raised == sum(node.name == name for node in nodes)

    def looks_like_entries(self) -> list[str]:
        """Names such as a_n and a_m, which a user may take for entries."""
        nodes = (node for node, _ in self._nodes() if node.kind == "name")
        names = {n.name for n in nodes if n.name not in self.taken}
        lettered = [name for name in sorted(names) if subscripted(name)[1] in set("ijklmnt")]
        stems = [subscripted(name)[0] for name in self.names if subscripted(name)[1]]
        return [name for name in lettered if stems.count(subscripted(name)[0]) > 1]

    def _is_name(self, node: Node) -> bool:
        return node.kind in ("name", "entry") or (node.kind == "call" and node.name in self.taken)

    def _roots(self) -> Iterator[tuple[Node, Bound]]:
        yield from ((tree, {}) for tree in (*self.hypotheses, *self.claims))
        for definition in self.definitions.values():
            yield definition.body, {x.name: x for x in definition.head.args}

    def _nodes(self) -> Iterator[tuple[Node, Bound]]:
        return (pair for tree, outer in self._roots() for pair in tree.scoped(outer))

    def _vectors(self) -> Iterator[str]:
        for node, bound in self._nodes():
            is_built_in = node.kind == "call" and node.name not in self.taken
            if node.kind == "transpose" or (is_built_in and node.name in ("norm", "dot", "len")):
                for arg in node.args[: 1 if node.name == "norm" else 2]:
                    found = None if arg.name == "[]" else _summands(arg, whole=False)
                    names = (x.name for x in found or ())
                    yield from (name for name in names if name not in (*bound, *self.definitions))

    def _make_entries(self) -> None:
        """a_i is an entry where i is an index or a is a sequence, and otherwise one name."""
        entries = [node for node, _ in self._nodes() if node.kind == "entry"]
        bracketed = {node.name for node in entries if node.text.endswith("]")}
        stems = {node.name for node in entries} | self.vectors
        stems |= {name for name, kind in self.declared.items() if kind in ("seq", "vector")}

        def is_entry(node: Node, bound: Bound) -> bool:
            stem, subscript = subscripted(node.name)
            if (
                node.kind != "name"
                or not subscript
                or node.name in self.taken
                or node.name in bound
            ):
                return False
            if stem in bracketed and not node.source.is_latex:
                return subscript in self.index_names
            is_index = subscript.isdigit() or len(subscript) == 1 or subscript in LETTERS
            return subscript in bound or (stem in stems and (is_index or subscript in self.names))

        self.names = {node.name for node, _ in self._nodes() if node.kind == "name"}
        known = -1
        while known < len(stems):
            known = len(stems)
            for tree, outer in self._roots():
                nodes = [pair for pair in tree.scoped(outer) if pair[0].kind == "name"]
                indices = {subscripted(n.name)[1] for n, bound in nodes if is_entry(n, bound)}
                indices = {index for index in indices if not index.isdigit()}
                pairs = (subscripted(n.name) for n, _ in nodes if n.name not in self.taken)
                stems |= {stem for stem, subscript in pairs if subscript in indices}

        # In η_t = η/√t the sequence is not the number, so it goes by η_.
        numbers = {
            name
            for name in self.names - bracketed
            if self.declared.get(name, "real") in ("real", "int")
        } - self.vectors

        def rebuilt(tree: Node, outer: Bound) -> Node:
            found: dict[Node, Node] = {}
            for node, bound in reversed(list(tree.scoped(outer))):
                stem, subscript = subscripted(node.name)
                if node.name in self.definitions and subscript and stem in stems - bracketed:
                    raise node.error(f"is defined, but {stem} is a sequence; define {stem}(n)")
                is_paired = len(subscript) == 2 and set(subscript) <= self.names
                if (
                    node.kind == "name"
                    and stem in stems
                    and is_paired
                    and node.name not in self.taken
                ):
                    raise node.error(
                        f"could be an entry or one name; write {stem}[…], or declare it"
                    )
                if is_entry(node, bound):
                    index = node.as_("number" if subscript.isdigit() else "name", name=subscript)
                    found[node] = node.as_("entry", index, name=stem + "_" * (stem in numbers))
                elif node.kind == "entry" and node.name in numbers:
                    index = found.get(node.args[0], node.args[0])
                    found[node] = node.as_("entry", index, name=f"{node.name}_")
                elif any(arg in found for arg in node.args):
                    args = (found.get(arg, arg) for arg in node.args)
                    found[node] = node.as_(node.kind, *args, name=node.name)
            return found.get(tree, tree)

        self.hypotheses = [rebuilt(tree, {}) for tree in self.hypotheses]
        self.claims = [rebuilt(tree, {}) for tree in self.claims]
        self.definitions = {
            name: Definition(d.head, rebuilt(d.body, {x.name: x for x in d.head.args}))
            for name, d in self.definitions.items()
        }

    def _integer_places(self) -> Iterator[tuple[Hashable, str]]:
        for node, bound in self._nodes():
            places, place = node.args, "argument"
            if node.kind == "entry":
                place = "subscript"
            elif node.kind == "span":
                place = "limit"
            elif node.kind == "bind" and node.name in FOLDS:
                places, place = node.args[2].args, "limit"
            elif node.kind == "pow" and (base := node.args[0].bare).kind == "neg":
                is_alternating = base.args[0].kind == "number"  # as in the limit of (-1)^n/n
                places = node.args[1:] if is_alternating and node.args[1].free <= set(bound) else ()
            elif node.kind != "call" or node.name not in ("factorial", "binomial"):
                continue
            for x in (x for tree in places for x in _summands(tree, whole=True) or ()):
                if x.name in bound or x.name not in ("pi", "e") or x.name in self.taken:
                    yield bound.get(x.name, x.name), place

    def _points(self) -> set[Hashable]:
        """What a metric or a point is used with is a point, and so on."""
        points: set[Hashable] = {name for name, kind in self.declared.items() if kind == "point"}

        def identity(node: Node, bound: Bound) -> Hashable:
            node = node.bare
            if node.kind == "name":
                is_declared = self.declared.get(node.name) == "point"
                return node.name if is_declared else bound.get(node.name, node.name)
            return (node.name, -1) if node.kind == "call" else node

        links: list[tuple[Hashable, Hashable]] = []
        for node, bound in self._nodes():
            args = [identity(arg, bound) for arg in node.args]
            if node.kind == "bind" and node.args[2].kind == "points":
                points.add(node)
            elif node.kind == "call" and self.declared.get(node.name) == "metric":
                points.update(args)
            elif node.kind == "call" and node.name in self.definitions:
                links += zip(self.definitions[node.name].head.args, args, strict=False)
            elif node.kind == "call" and (self.declared.get(node.name, "fn") in APPLIED):
                is_unknown = (
                    node.name in self.declared or len(node.name) == 1 or node.name in LETTERS
                )
                links += [((node.name, n), arg) for n, arg in enumerate(args) if is_unknown]
            elif node.kind == "chain" and node.name in ("==", "!="):
                links.append((args[0], args[1]))
        while more := {x for link in links if points.intersection(link) for x in link} - points:
            points |= more
        return points


def _links(hypothesis: Node) -> list[tuple[Node, ...]]:
    """0 < e < d, like e ∈ (0, d), is two hypotheses."""
    args = hypothesis.args
    if hypothesis.kind == "in":
        return [(args[0], end) for end in args[1].args]
    return list(pairwise(args)) if hypothesis.kind == "chain" else [(hypothesis,)]


def _unquantified(hypothesis: Node) -> Node:
    """In "a_i > 0 for all i", i is a free index, and not any integer."""
    if hypothesis.name == "forall" and hypothesis.kind == "bind":
        x, body, where = hypothesis.args
        entries = (node for node in body.walk() if node.kind == "entry")
        if where.kind == "anything" and any(entry.mentions(x.name) for entry in entries):
            return _unquantified(body)
    return hypothesis


def _summands(node: Node, whole: bool) -> list[Node] | None:
    """The names that are added, with numbers as coefficients; None if those are not `whole`."""
    node = node.bare
    args = node.args
    if node.kind == "name":
        return [node]
    if whole and (node.kind == "div" or (node.kind == "number" and not node.name.isdigit())):
        return None
    is_scaled = node.kind == "mul" and any(not arg.free for arg in args)
    if node.kind in ("add", "sub", "neg", "div") or is_scaled:
        found = [_summands(arg, whole) for arg in args[: 1 if node.kind == "div" else 2]]
        return None if None in found else [x for part in found for x in part or ()]
    return []
