"""Carries comments and blank lines over to declarations and to bound bodies."""

from __future__ import annotations

import re
from bisect import bisect_left

from tree_sitter import Node

from autoclaude.csharp.binder.registry import Registry, Scope, Source
from autoclaude.csharp.bound import Block, Comment, Statement
from autoclaude.csharp.symbols import Declaration, Field, Method
from autoclaude.syntax.parsing import Parsed

_BLANK_LINE = re.compile(rb"\n[ \t]*\n")


def _between(parsed: Parsed, start: int, end: int) -> tuple[tuple[int, int], ...]:
    return parsed.comments[bisect_left(parsed.comments, (start, 0)) : bisect_left(parsed.comments, (end, 0))]


def line_end(parsed: Parsed, offset: int) -> int:
    found = parsed.source.find(b"\n", offset)
    return len(parsed.source) if found < 0 else found


def _claim(scope: Scope, start: int, end: int) -> list[tuple[int, int]]:
    """The comments between two offsets that nothing else has taken."""
    taken = scope.registry.claimed.setdefault(scope.path, set())
    spans = [span for span in _between(scope.parsed, start, end) if span not in taken]
    taken.update(spans)
    return spans


def release(scope: Scope, start: int, end: int) -> None:
    """For code that is about to be bound again."""
    scope.registry.claimed.get(scope.path, set()).difference_update(_between(scope.parsed, start, end))


def around(scope: Scope, node: Node) -> list[str]:
    """The comments before a declaration, and after it on its last line."""
    parsed = scope.parsed
    if not parsed.comments:
        return []
    previous, following = node.prev_sibling, node.next_sibling
    start = previous.end_byte if previous else 0 if node.parent is None else node.parent.start_byte
    if previous and previous.type not in ("{", "(") and line_end(parsed, start) < node.start_byte:
        start = line_end(parsed, start)
    if previous is None and node.parent and node.parent.parent is None:
        start = 0
    if following and following.type == ",":
        following = following.next_sibling
    end = line_end(parsed, node.end_byte)
    if following and following.is_named and following.start_byte < end:
        end = node.end_byte
    elif following:
        end = min(end, following.start_byte)
    spans = (*_claim(scope, start, node.start_byte), *_claim(scope, node.end_byte, end))
    return [parsed.between(*span) for span in spans]


def weave(scope: Scope, body: Block, blocks: list[Block], start: int, end: int) -> None:
    """Puts each comment between two offsets into the smallest of the blocks that is around it."""
    parsed = scope.parsed
    for span in _claim(scope, start, end):
        holders = (block for block in blocks if block.start <= span[0] < block.end)
        _insert(parsed, min(holders, key=lambda block: block.end - block.start, default=body), *span)
    for block in blocks:
        _keep_blank_lines(parsed, block)


def _insert(parsed: Parsed, block: Block, start: int, end: int) -> None:
    listed = block.statements
    index = next(
        (index for index, each in enumerate(listed) if each.end > start and each.start < block.end), len(listed)
    )
    previous = listed[index - 1] if index else None
    trailing = previous is not None and 0 < previous.end <= start <= line_end(parsed, previous.end)
    if trailing and isinstance(previous, Comment):
        trailing = previous.trailing
    listed.insert(index, Comment(parsed.between(start, end), trailing, start=start, end=end))


def _keep_blank_lines(parsed: Parsed, block: Block) -> None:
    spaced: list[Statement] = []
    for statement in block.statements:
        follows = spaced and block.start <= spaced[-1].end < statement.start <= block.end
        if follows and (found := _BLANK_LINE.search(parsed.source, spaced[-1].end, statement.start)):
            spaced.append(Comment("", start=found.end() - 1, end=found.end() - 1))
        spaced.append(statement)
    block.statements = spaced


def gather_strays(registry: Registry) -> None:
    """Gives the comments that are beside no declaration and in no body to the smallest declaration around them."""
    places = [
        (source.node, source.scope, each) for each, source in registry.declared_at.items() if _is_written(each, source)
    ]
    places += [(node, scope, symbol) for symbol, details in registry.details.items() for node, scope in details.parts]
    for node, scope, declaration in sorted(places, key=lambda place: place[0].end_byte - place[0].start_byte):
        whole = node.parent.parent if node.type == "accessor_declaration" and node.parent else node
        declaration.comments += [scope.parsed.between(*span) for span in _claim(scope, *(whole or node).byte_range)]


def _is_written(declaration: Declaration, source: Source) -> bool:
    if isinstance(declaration, Method):
        return not declaration.synthesized and declaration.kind != "local" and source.node.parent is not None
    return isinstance(declaration, Field)


def discard(scope: Scope, node: Node) -> None:
    """For a declaration that has no counterpart."""
    around(scope, node)
    _claim(scope, *node.byte_range)
