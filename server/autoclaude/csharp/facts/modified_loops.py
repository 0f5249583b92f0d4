"""Spells out what .NET throws when a `foreach` resizes its own collection, for code that catches it."""

from collections.abc import Iterator
from copy import copy

from autoclaude.catalogue.loader import load
from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.sameness import same_place
from autoclaude.csharp.symbols import Variable
from autoclaude.csharp.types import BOOL, INT, STRING, VOID, Type

_THROWN = Type("exception", "InvalidOperationException")
_MESSAGE = "Collection was modified; enumeration operation may not execute."
_ALLOW_REMOVAL = ("Dictionary", "HashSet")


def resizing_calls(loop: b.ForEach) -> list[b.LibraryCall]:
    """Those in the body itself that add to the enumerated collection, or remove from it."""
    collection = loop.source.operand if isinstance(loop.source, b.Convert) else loop.source
    calls = (node for node in b.walk(loop.body) if isinstance(node, b.LibraryCall) and "this" in node.entry.mutates)
    return [call for call in calls if call.entry.kind == "method" and same_place(call.holes.get("this"), collection)]


def is_checked(loop: b.ForEach) -> bool:
    return any(isinstance(node, b.Literal) and node.value == _MESSAGE for node in b.walk(loop.body))


def check_loops_in(attempt: b.Try) -> None:
    if not any(catch.variable.type.name in (_THROWN.name, "Exception") for catch in attempt.catches):
        return
    for block in [node for node in b.walk(attempt.body, into_functions=False) if isinstance(node, b.Block)]:
        block.statements = [step for statement in block.statements for step in _checked(statement)]


def _checked(loop: b.Statement) -> list[b.Statement]:
    if not isinstance(loop, b.ForEach) or is_checked(loop) or not (calls := resizing_calls(loop)):
        return [loop]
    collection, owner = calls[0].holes["this"], calls[0].entry.owner.name
    entry = next(iter(load().members(owner, "Count")), None)
    is_named = all(isinstance(node, b.Local | b.FieldRef | b.This) for node in b.walk(collection))
    if entry is None or not is_named or "Concurrent" in (collection.type.written or ""):
        return [loop]
    before = Variable(name="count", type=INT, kind="temporary")

    def count() -> b.Expr:
        return b.LibraryCall({"this": _copy_of(collection)}, entry, calls[0].types, type=INT)

    def check() -> b.Statement:
        test = b.Binary(count(), ">" if owner in _ALLOW_REMOVAL else "!=", b.Local(before, type=INT), type=BOOL)
        error = b.NewException(b.Literal(_MESSAGE, type=STRING), type=_THROWN)
        return b.If(test, b.Block([b.Evaluate(b.Throw(error, type=VOID))]))

    for block in list(_own_blocks(loop.body)):
        block.statements = [
            step for each in block.statements for step in ([check(), each] if isinstance(each, b.Continue) else [each])
        ]
    loop.body.statements.append(check())
    return [b.Declare(before, count()), loop]


def _own_blocks(node: b.Node) -> Iterator[b.Block]:
    """Those in which `continue` means the loop whose body this is."""
    if isinstance(node, b.Block):
        yield node
    for child in b.children(node):
        if not isinstance(child, b.Loop | b.ForEach | b.Expr | b.LocalFunction):
            yield from _own_blocks(child)


def _copy_of(place: b.Expr) -> b.Expr:
    made = copy(place)
    if isinstance(made, b.FieldRef) and made.receiver is not None:
        made.receiver = _copy_of(made.receiver)
    return made
