"""Analyses a grafted body again, and checks that all which others see of it is as it was."""

from autoclaude.csharp import bound as b
from autoclaude.csharp.edits.grafting import Differs, Graft
from autoclaude.csharp.edits.inert import is_scalar
from autoclaude.csharp.facts import Facts
from autoclaude.csharp.facts.construction import always_set, phases
from autoclaude.csharp.facts.idioms import code_of
from autoclaude.csharp.facts.liveness import last_reads
from autoclaude.csharp.facts.outline import declared_by
from autoclaude.csharp.facts.sameness import is_swap
from autoclaude.csharp.facts.texts import may_make_surrogate
from autoclaude.csharp.symbols import Method


def revise(facts: Facts, top: Method, body: b.Block) -> None:
    """Raises `Differs` if the rest of the workspace may be affected. The facts are then of no further use."""
    outline, summaries, usage = facts.outline, facts.sharing.summaries, facts.usage
    functions = summaries.functions[top]
    is_contested = top.kind == "constructor" or not usage.contested.isdisjoint(functions)
    graft = Graft(top, body, usage.holders.intersection(summaries.variables[top]), is_contested)
    removed = [node for root in graft.removed for node in b.walk(root)]
    before = _seen_outside(facts, top, set(removed))
    _refuse_options(facts, removed)
    targets = {new: facts.flow.expected[old] for new, old in graft.replacing.items() if old in facts.flow.expected}
    followed = summaries.forget_code(top)
    _forget(facts, top, removed)

    graft.apply()
    outline.index_again(top, functions)
    added = [node for root in graft.added for node in b.walk(root)]
    facts.flow.take_in(graft.added)
    facts.flow.expected.update(targets)
    _refuse_options(facts, added)
    facts.traits.take_in(added)
    facts.flow.narrowing.visit(top.body, frozenset())
    facts.borrows.last_reads |= last_reads(outline, functions)
    facts.throwing.find_failing(functions)
    if summaries.follow_edited(top) != followed or _seen_outside(facts, top, set(added)) != before:
        raise Differs


def _nodes(facts: Facts, top: Method) -> list[b.Node]:
    return [node for method in facts.sharing.summaries.functions[top] for node in facts.outline.nodes[method]]


def _seen_outside(facts: Facts, top: Method, inert: set[b.Node]) -> list[object]:
    """Inert code can still bear on all this, by what it throws and by the ways that it gives control."""
    nodes = _nodes(facts, top)
    kept = [node for node in nodes if node not in inert and isinstance(node, b.Expr) and not is_scalar(node)]
    return [
        [node in facts.flow.narrowed for node in kept],
        [node in facts.borrows.last_reads for node in kept],
        [is_swap(node) for node in kept if isinstance(node, b.Assign)],
        facts.flow.narrowing.cleared_by(nodes),
        [facts.throwing.thrown_within(method) for method in facts.sharing.summaries.functions[top]],
        facts.is_whole_program and any(map(may_make_surrogate, nodes)),
        top.kind == "constructor" and _construction(top, kept),
        # A getter of one statement may be read as its field.
        top.kind == "getter" and top.result.kind != "primitive" and len(code_of(top.body)) == 1,
    ]


def _construction(constructor: Method, kept: list[b.Expr]) -> list[object]:
    early, late = phases(constructor)
    unborn = {node for step in early for node in b.walk(step)}
    return [[node in unborn for node in kept], bool(late), always_set(constructor), always_set(constructor, early=True)]


def _refuse_options(facts: Facts, nodes: list[b.Node]) -> None:
    """A number can be made an `Option` by the generic code that it goes through."""
    if any(shape.optional for shape in map(facts.flow.shapes.get, nodes) if shape is not None):
        raise Differs


def _forget(facts: Facts, top: Method, removed: list[b.Node]) -> None:
    flow, nodes = facts.flow, _nodes(facts, top)
    for found in (flow.narrowed, facts.borrows.last_reads, facts.throwing.failing):
        found.difference_update(nodes)
    for node in removed:
        flow.shapes.pop(node, None)
        if isinstance(node, b.Expr):
            flow.expected.pop(node, None)
            flow.sites.pop(node, None)
        if isinstance(node, b.LibraryCall):
            del facts.traits.entries[node]
        if variable := declared_by(node):
            facts.places.slots.pop(variable, None)
    facts.integers.forget(removed)
