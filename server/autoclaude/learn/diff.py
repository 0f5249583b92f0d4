"""Compares a draft with what a person made of it, and gives the smallest changed parts that came from some C#."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from autoclaude.learn.coercions import bare, operand_of
from autoclaude.learn.reading import Item, parameters
from autoclaude.learn.wording import words
from autoclaude.rust import tree as rs
from autoclaude.rust.printer import show
from autoclaude.rust.variables import bound_names, declared_in, free_variables, renamed, transformed
from autoclaude.rust.walk import children, mentions, rebuild, walk

_UNIT = rs.Tuple()


@dataclass(frozen=True, eq=False)
class Change:
    old: rs.Node
    """It has a `source`."""
    new: rs.Node
    is_aligned: bool = True
    """Otherwise the code was rearranged, and `new` is only what holds the counterpart of a gap somewhere."""
    before: tuple[rs.Node, ...] = ()
    """The statements that the person added ahead of it."""
    beside: tuple[rs.Node, ...] = ()
    """If several statements took the place of this one: all of them."""
    stated_type: str = ""
    """That of the `let` whose value it is."""


def is_gap(code: rs.Node) -> bool:
    return isinstance(code, rs.Macro) and code.name in ("todo", "unimplemented")


def changes(draft: Item, edited: Item) -> list[Change]:
    body = renamed(edited.body, _renames(draft, edited))
    found = {id(each.old): each for each in _compare(draft.body, body, None, Change(draft.body, body))}
    kept = {show(node) for node in walk(body) if is_gap(node)}
    for node in walk(draft.body):
        if is_gap(node) and node.source and show(node) not in kept:
            found.setdefault(id(node), Change(node, body, is_aligned=False))
    return list(found.values())


def _compare(old: rs.Node, new: rs.Node, site: Change | None, around: Change) -> Iterator[Change]:
    """`site` is the nearest pair whose C# is known, and `around` is that of the statement."""
    if bare(old) == bare(new):
        return
    if old.source and not old.source.coercion and (site is None or site.old is not old):
        is_whole = around.old is old
        site = replace(around, new=new) if is_whole else Change(old, new, before=around.before)
        if isinstance(let := around.new, rs.Let) and let.value is new:
            site = replace(site, stated_type=let.type or "")
    if is_gap(old):
        yield from filter(None, [site])
    elif isinstance(old, rs.Block) and isinstance(new, rs.Block):
        for pair in _aligned(old, new, around.before):
            yield from _compare(pair.old, pair.new, site if site and site.old is old else None, pair)
    elif _shell(old) == _shell(new):
        for mine, theirs in zip(children(old), children(new), strict=True):
            yield from _compare(mine, theirs, site, around)
    elif (inner := operand_of(old)) is not None:
        yield from _compare(inner, new, site, around)
    elif (inner := operand_of(new)) is not None:
        yield from _compare(old, inner, site, around)
    elif site:
        yield site


def _shell(node: rs.Node) -> rs.Node:
    """The node without its children, and without what only declares a variable."""
    shell = rebuild(node, lambda _: _UNIT)
    match shell:
        case rs.Let():
            return replace(shell, pattern="", type=None)
        case rs.For() | rs.Matches():
            return replace(shell, pattern="")
        case rs.Closure():
            return rs.Closure((), _UNIT)
    return shell


def _aligned(old: rs.Block, new: rs.Block, before: tuple[rs.Node, ...]) -> Iterator[Change]:
    mine, theirs = _steps(old), _steps(new)
    was, now = ([show(bare(step)) for step in steps] for steps in (mine, theirs))
    for tag, start, end, low, high in SequenceMatcher(None, was, now, autojunk=False).get_opcodes():
        if tag == "equal":
            continue
        waiting = theirs[low:high]
        is_sole = end - start == 1 and high - low > 1
        for step, after in zip(mine[start:end], range(end - start - 1, -1, -1), strict=True):
            scores = [_likeness(step, each) + 0.3 * (len(waiting) - 1 - at == after) for at, each in enumerate(waiting)]
            if max(scores, default=0) > 0:
                at = scores.index(max(scores))
                before += tuple(waiting[:at])
                yield Change(step, waiting[at], True, before, tuple(waiting) if is_sole else ())
                waiting = waiting[at + 1 :]
        before += tuple(waiting)


def _returns(block: rs.Block) -> list[rs.Jump]:
    return [each for each in children(block) if isinstance(each, rs.Jump) and each.keyword == "return"]


def _steps(block: rs.Block) -> list[rs.Node]:
    """`return x;` and a final `x` are alike."""
    return [
        each.value or each if isinstance(each, rs.Jump) and each in _returns(block) else each
        for each in children(block)
    ]


def _likeness(old: rs.Node, new: rs.Node) -> float:
    if isinstance(old, rs.Let) and isinstance(new, rs.Let):
        return 3 if _variables_of(old) == _variables_of(new) else -1
    if isinstance(new, rs.Let) or (isinstance(old, rs.Let)):
        return -1
    mine, theirs = words(show(old)) - {"todo"}, words(show(new))
    return 0.01 + len(mine & theirs) / max(len(mine | theirs), 1) + 0.2 * (type(old) is type(new) and not is_gap(old))


def _variables_of(let: rs.Let) -> list[str]:
    return [name.lstrip("_") for name in bound_names(let.pattern)]


def _renames(draft: Item, edited: Item) -> dict[str, str]:
    """The draft's name for each variable of the edit, without the `_` that marks one which only a gap used."""
    found: dict[str, str] = {}
    for old, new in zip(_variables(draft), _variables(edited), strict=True):
        found |= {name: name.lstrip("_") for name in new if name[0] == "_"}
        for tag, start, end, low, high in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            if tag == "replace" and end - start == high - low:
                pairs = zip(new[low:high], (was.lstrip("_") for was in old[start:end]), strict=True)
                found |= {name: was for name, was in pairs if was not in new and not mentions(edited.body, was)}
    return {name: was for name, was in found.items() if was}


def _variables(item: Item) -> tuple[list[str], list[str]]:
    """Its parameters, and its locals."""
    return [name for pattern, _ in parameters(item.header) for name in bound_names(pattern)], declared_in(item.body)


def with_setup(code: rs.Expr, before: Sequence[rs.Node]) -> rs.Expr:
    """The code together with the added statements that make its variables."""
    declared = {name for each in before if isinstance(each, rs.Let) for name in bound_names(each.pattern)}
    needed, steps = free_variables(code) & declared, list[rs.Node]()
    for step in reversed(before):
        own = set(bound_names(step.pattern)) if isinstance(step, rs.Let) else free_variables(step)
        is_printing = isinstance(step, rs.Macro) and not step.name.startswith("write")
        if own & needed and not is_printing:
            needed |= free_variables(step) & declared
            if not steps and (inlined := _inlined(step, code)):
                code = inlined
            else:
                steps.insert(0, step)
    return rs.Block(tuple(steps), code) if steps else code


def _inlined(step: rs.Node, code: rs.Expr) -> rs.Expr | None:
    """The code with a plain variable's value in the place of its only use."""
    match step:
        case rs.Let(name, rs.Expr() as value, None, None):
            uses = [node for node in walk(code) if node == rs.Name(name)]
            if len(uses) == 1 and _runs_once(code, uses[0]):
                return transformed(code, lambda node: value if node == rs.Name(name) else node)
    return None


def _runs_once(code: rs.Node, part: rs.Node) -> bool:
    repeating = (node for node in walk(code) if isinstance(node, rs.Closure | rs.For | rs.While))
    return not any(each is part for node in repeating for each in walk(node))
