"""What the names in C# and in Rust say of each other."""

import re

from autoclaude.learn.coercions import last_name, operand_of
from autoclaude.learn.terms import Term
from autoclaude.rust import tree as rs
from autoclaude.rust.identifiers import snake
from autoclaude.rust.walk import walk

_FILLERS = frozenset(("get", "to", "is", "of", "as", "async", "try", "crate", "self", "std"))
_OPPOSITES = """
    min/max first/last upper/lower uppercase/lowercase floor/ceil floor/ceiling start/end starts/ends any/all
    left/right add/sub add/remove push/pop asc/desc encode/decode encrypt/decrypt read/write sin/cos some/none le/be
    info/warn info/error info/debug warn/error skip/take keys/values
"""
_PAIRS = [pair.split("/") for pair in _OPPOSITES.split()]


def words(name: str) -> set[str]:
    return {word for part in re.findall(r"\w+", name) for word in snake(part).split("_") if word} - _FILLERS


def head_of(code: rs.Node) -> str:
    """The name of what it calls or reads, with its path."""
    match code:
        case rs.Call(rs.Name(name)) | rs.MethodCall(_, name) | rs.Macro(name) | rs.Field(_, name) | rs.Struct(name):
            return name
        case rs.Name(name) if "::" in name or name[0].isupper():
            return name
    return ""


def heads_in(code: rs.Node) -> list[str]:
    """Without those of coercions and plain paths."""
    nodes = (node for node in walk(code) if not isinstance(node, rs.Name) and operand_of(node) is None)
    return [last_name(head) for node in nodes if (head := head_of(node))]


def likeness(term: Term, code: rs.Node) -> float:
    """0 if the Rust is named nothing like the C#. The member's name counts twice as much as its type's."""
    theirs = words(head_of(code))
    return 2 * _shared(words(term.name), theirs) + _shared(words(term.qualifier), theirs)


def _shared(ours: set[str], theirs: set[str]) -> float:
    """The share of our words that they have, if only cut short."""
    pairs = ((one, other) for one in ours for other in theirs)
    found = {one for one, other in pairs if one == other or _is_cut_short(*sorted((one, other), key=len))}
    return len(found) / len(ours) if ours else 0


def _is_cut_short(short: str, long: str) -> bool:
    return len(short) >= 3 and long.startswith(short)


def says_the_opposite(ours: set[str], theirs: set[str]) -> bool:
    return any(
        one in ours - theirs and other in theirs - ours for pair in _PAIRS for one, other in (pair, reversed(pair))
    )
