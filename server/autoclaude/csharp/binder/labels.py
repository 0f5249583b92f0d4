"""`goto`: one that jumps ahead leaves a labelled `Loop` that runs once, and one that jumps back repeats it."""

from __future__ import annotations

from autoclaude.csharp.binder.building import assign, at, read
from autoclaude.csharp.bound import Block, Break, Continue, Declare, Local, LocalFunction, Loop, Statement, walk

Labels = list[tuple[str, int]]
"""Each with its offset in the source, in order."""


def structured(statements: list[Statement], labels: Labels) -> list[Statement]:
    """Each `goto` comes as a `Break` with its label. One that crosses another's stretch stays so, and is a gap."""
    if not labels:
        return statements
    *earlier, (name, offset) = labels
    before = [each for each in statements if each.start < offset]
    rest = _repeating(statements[len(before) :], name)
    inside: Labels = []
    first = _first_jump(before, {name})
    while first < len(before) and earlier and earlier[-1][1] > before[first].start:
        inside.insert(0, earlier.pop())
        first = _first_jump(before, {name, *(label for label, _ in inside)})
    skipped = _skipping(structured(before[first:], inside), name, rest) if first < len(before) else []
    return structured([*before[:first], *skipped, *rest], earlier)


def _first_jump(statements: list[Statement], names: set[str]) -> int:
    jumps = (any(isinstance(n, Break) and n.label in names for n in walk(each, False)) for each in statements)
    return next((index for index, has_jump in enumerate(jumps) if has_jump), len(statements))


def _repeating(statements: list[Statement], name: str) -> list[Statement]:
    if _first_jump(statements, {name}) == len(statements):
        return statements
    body = Block(statements)
    for block in [node for node in walk(body, False) if isinstance(node, Block)]:
        block.statements = [
            at(each, Continue(name)) if isinstance(each, Break) and each.label == name else each
            for each in block.statements
        ]
    return _labelled(body.statements, name)


def _skipping(statements: list[Statement], name: str, rest: list[Statement]) -> list[Statement]:
    """A variable that the rest uses is declared ahead of the stretch."""
    used = {node.variable for each in rest for node in walk(each) if isinstance(node, Local)}
    ahead: list[Statement] = []
    inside: list[Statement] = []
    for each in statements:
        if isinstance(each, Declare) and each.variable in used:
            ahead.append(at(each, Declare(each.variable, None)))
            inside += [assign(read(each.variable), each.value)] if each.value else []
        else:
            inside.append(each)
    return [*ahead, *_labelled(inside, name)]


def _labelled(statements: list[Statement], name: str) -> list[Statement]:
    functions = [each for each in statements if isinstance(each, LocalFunction)]
    start, end = statements[0].start, statements[-1].end
    body = Block([each for each in statements if each not in functions], start=start, end=end)
    if not isinstance(body.statements[-1], Continue):
        body.statements.append(Break(name, start=end, end=end))
    return [Loop([], None, body, [], label=name, start=start, end=end), *functions]
