"""What a comma between comparisons or names means."""

from dataclasses import replace
from itertools import pairwise

from soi_verified.language.read.syntax.tree import Node

_UNKNOWNS = ("name", "entry")


def conjunction(parts: list[Node]) -> Node:
    if len(parts) == 1:
        return parts[0]
    end = max(part.end for part in parts)
    return replace(parts[0], kind="and", name="", args=tuple(parts), end=end)


def joined(items: list[Node]) -> Node:
    """Commas join comparisons, and in x, y > 0 or 0 < x, y they list names that share one."""
    if len(items) == 1:
        return items[0]
    for item, following in zip(items, [*items[1:], None], strict=True):
        is_infix = item.kind in ("implies", "iff") and not item.text.startswith("implies(")
        if is_infix or (
            item.kind == "bind" and following and following.mentions(item.args[0].name)
        ):
            raise item.error("may or may not reach over the comma; write 'and', with brackets")
    groups = [list(item.args) if item.kind == "and" else [item] for item in items]
    for one, other in pairwise(groups):
        _require_clear(one[-1], other[0])
    parts = [part for group in groups for part in group]
    befores, afters = _latest(parts), _latest(parts[::-1])[::-1]
    found = []
    for part, before, after in zip(parts, befores, afters, strict=True):
        if part.kind not in _UNKNOWNS:
            found.append(part)
            continue
        _require_clear(before, after)
        if (
            after.kind in ("chain", "in")
            and len(after.args) == 2
            and after.args[0].kind in _UNKNOWNS
        ):
            found.append(replace(after, args=(part, after.args[1])))
        elif before.kind == "chain" and len(before.args) == 2 and before.args[1].kind in _UNKNOWNS:
            found.append(replace(before, args=(before.args[0], part)))
        else:
            raise part.error("has no comparison; write it like x, y > 0")
    return conjunction(found)


def _latest(parts: list[Node]) -> list[Node]:
    """For each part, the last one so far that is more than a name."""
    found = parts[:1]
    for part in parts[1:]:
        found.append(found[-1] if part.kind in _UNKNOWNS else part)
    return found


def _require_clear(before: Node, after: Node) -> None:
    """0 < p, q < 1 may bound both names on both sides."""
    if before.kind == after.kind == "chain" and len(before.args) == len(after.args) == 2:
        (low, one), (other, _) = before.args, after.args
        is_pair = one.kind in _UNKNOWNS and other.kind in _UNKNOWNS and one.text != other.text
        if is_pair and not low.free and before.name[0] == after.name[0] in "<>":
            raise before.source.error_at(
                before.start,
                after.end,
                f"it is unclear whether {one.text} shares the bounds of the next name;"
                " write x, y in (0, 1), or 'and' for the comma",
            )
