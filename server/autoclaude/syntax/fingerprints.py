"""What stays the same in C# when it is reformatted, commented or has its locals renamed."""

import hashlib
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node

from autoclaude.syntax.parsing import Parsed, Snippet, parse_snippet


@dataclass(frozen=True, slots=True)
class Fingerprint:
    """Code's tokens at three strengths. All three are stored, so the way they are computed must not drift."""

    exact: str
    """A digest of the tokens."""
    renamed: str
    """A digest of the tokens with locals and parameters numbered in order of appearance."""
    shape: str
    """A character for each token, for edit distance. Called names, members and types count; values do not."""
    locals: tuple[str, ...]
    """The names behind the numbers. Where `renamed` is equal, two of these lists pair up."""


class _Token(NamedTuple):
    text: str
    role: str  # "declaration", "variable", "literal" or "fixed"


_LITERALS = frozenset(
    f"{kind}_literal" for kind in ("string", "verbatim_string", "raw_string", "character", "integer", "real")
)
_DECLARERS = frozenset(
    {
        "parameter", "parameter_list", "bracketed_parameter_list", "variable_declarator", "catch_declaration",
        "declaration_expression", "declaration_pattern", "recursive_pattern", "list_pattern", "var_pattern",
        "parenthesized_variable_designation", "tuple_pattern", "from_clause", "join_clause", "join_into_clause",
        "let_clause", "query_expression",
    }
)  # fmt: skip
_FIXED_FIELDS = frozenset({"name", "type", "returns", "qualifier", "alias"})
_FIXED_PARENTS = frozenset({"generic_name", "type_argument_list", "base_list", "explicit_interface_specifier"})
_LABELLING_PARENTS = frozenset({"subpattern", "with_initializer", "anonymous_object_creation_expression"})
_TYPES = frozenset(f"{kind}_declaration" for kind in ("class", "struct", "record"))
_WORD = re.compile(r"\w+|\S")


def fingerprint(parsed: Parsed, nodes: Sequence[Node], without: Iterable[Node] = ()) -> Fingerprint:
    """Of some nodes in order, leaving out those `without`."""
    return _digest(list(_tokens(parsed, nodes, {node.id for node in without})))


def fingerprint_range(parsed: Parsed, start: int, end: int) -> Fingerprint:
    """Of the tokens that lie wholly between two offsets."""
    nodes, pending = [], [parsed.root]
    while pending:
        node = pending.pop()
        if start <= node.start_byte and node.end_byte <= end:
            nodes.append(node)
        elif node.start_byte < end and start < node.end_byte:
            pending.extend(reversed(node.children))
    return fingerprint(parsed, nodes)


def fingerprint_text(text: str) -> Fingerprint:
    """Of any text. C# gets the fingerprint that it would have in a file; what does not parse is taken word by word."""
    snippet: Snippet = parse_snippet(text)
    if not snippet.parsed.errors:
        return fingerprint_range(snippet.parsed, snippet.start, snippet.end)
    code = bytearray(snippet.parsed.source)
    for start, end in snippet.parsed.comments:
        code[start:end] = b" " * (end - start)
    return _digest([_Token(word, "fixed") for word in _WORD.findall(code[snippet.start : snippet.end].decode())])


def _tokens(parsed: Parsed, nodes: Sequence[Node], skipped: set[int]) -> Iterator[_Token]:
    pending = list(reversed(nodes))
    while pending:
        node = pending.pop()
        kind = node.type
        if node.id in skipped:
            continue
        if kind == "identifier":
            yield _Token(parsed.text(node), _role(node))
        elif kind == "implicit_parameter":
            yield _Token(parsed.text(node), "declaration")
        elif kind == "integer_literal" and not (text := parsed.text(node))[:1].isdigit():
            # A name that was masked so as not to be read as a cast.
            head, *rest = _WORD.findall(text) or [""]
            yield _Token(head, "variable")
            yield from (_Token(word, "fixed") for word in rest)
        elif kind in _LITERALS or kind == "string_content":
            yield _Token(parsed.text(node), "literal")
        elif node.child_count and kind != "interpolation_format_clause":
            pending.extend(reversed(node.children))
        elif text := parsed.text(node):
            yield _Token(text, "fixed")


def _role(identifier: Node) -> str:
    parent = identifier.parent
    assert parent
    kind = parent.type

    def is_field(field: str) -> bool:
        return identifier in parent.children_by_field_name(field)

    if kind == "foreach_statement" and is_field("left"):
        return "declaration"
    if kind in _DECLARERS and is_field("name"):
        return "declaration" if _declares_local(parent) else "fixed"
    if kind in _FIXED_PARENTS or any(map(is_field, _FIXED_FIELDS)) or _names_a_member(identifier, parent):
        return "fixed"
    return "called" if is_field("function") else "variable"


def _declares_local(declarer: Node) -> bool:
    """Fields and a primary constructor's parameters are seen from outside, so their names matter."""
    holder = declarer.parent.parent if declarer.parent else None
    return holder is None or not (holder.type.endswith("field_declaration") or holder.type in _TYPES)


def _names_a_member(identifier: Node, parent: Node) -> bool:
    """`X` in `new P { X = 1 }`, `new { X = 1 }`, `p with { X = 1 }` and `p is { X: 1 }`."""
    if parent.type in _LABELLING_PARENTS:
        following = identifier.next_sibling
        return following is not None and following.type in ("=", ":")
    return (
        parent.type == "assignment_expression"
        and parent.start_byte == identifier.start_byte
        and parent.parent is not None
        and parent.parent.type == "initializer_expression"
    )


def _digest(tokens: Sequence[_Token]) -> Fingerprint:
    declared = {token.text for token in tokens if token.role == "declaration"}
    numbers: dict[str, int] = {}
    renamed, shape = [], []
    for text, role in tokens:
        if role in ("declaration", "variable", "called") and text in declared:
            renamed.append(f"\1{numbers.setdefault(text, len(numbers))}")
            shape.append("v")
        else:
            renamed.append(text)
            shape.append("v" if role == "variable" else _literal_class(text) if role == "literal" else _letter(text))
    return Fingerprint(_hash(token.text for token in tokens), _hash(renamed), "".join(shape), tuple(numbers))


def _literal_class(text: str) -> str:
    return "0" if text[:1].isdigit() or text.startswith(".") else '"'


def _letter(token: str) -> str:
    """Punctuation stands for itself, and anything longer is hashed to a code point below the surrogates."""
    if len(token) == 1 and not token.isalnum():
        return token
    return chr(0x100 + zlib.crc32(token.encode()) % (0xD800 - 0x100))


def _hash(tokens: Iterable[str]) -> str:
    return hashlib.blake2b("\0".join(tokens).encode(), digest_size=16).hexdigest()
