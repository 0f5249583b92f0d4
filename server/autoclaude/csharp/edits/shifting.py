"""Moves what a file declares, and its code, to where an edit has put it."""

from collections.abc import Iterable, Iterator, Mapping

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.outline import declared_by
from autoclaude.csharp.symbols import Declaration, Field, Method, Variable
from autoclaude.syntax.edits import Shift
from autoclaude.syntax.outline import Member


def shift(declarations: Iterable[Declaration], by: Shift, members: Mapping[str, Member]) -> None:
    """`members` are those of the file as it is now, by name."""
    for placed in {each for declaration in declarations for each in _placed(declaration)}:
        if placed.start >= by.offset:
            placed.start += by.by
        if not isinstance(placed, Variable) and placed.end > by.offset:
            placed.end += by.by
        if isinstance(placed, Declaration) and placed.member is not None:
            placed.member = members[placed.member.name]


def _placed(declaration: Declaration) -> Iterator[Declaration | Variable | b.Node]:
    yield declaration
    code: list[b.Node | None] = [value for _, values in declaration.attributes for value in values]
    code += [value for options in declaration.attribute_options for value in options.values()]
    if isinstance(declaration, Field):
        code += [declaration.constant, declaration.initializer]
    elif isinstance(declaration, Method):
        yield from declaration.parameters
        code += [declaration.chain, declaration.body]
    for node in (node for root in code if root for node in b.walk(root, into_functions=False)):
        yield node
        if variable := declared_by(node):
            yield variable
        if isinstance(node, (b.Lambda, b.LocalFunction)):
            yield from _placed(node.method)
