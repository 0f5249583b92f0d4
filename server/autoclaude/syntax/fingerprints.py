"""What stays the same in C# when it is reformatted, commented or has its locals renamed."""

import hashlib
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tree_sitter import Node

from autoclaude.syntax.decoding import decode
from autoclaude.syntax.parsing import Parsed, parse_snippet
from autoclaude.syntax.scanning import Span, scan


@dataclass(frozen=True, slots=True)
class Fingerprint:
    """Code's tokens at three strengths. All three are stored, so the way they are computed must not drift."""

    exact: str
    """A digest of the tokens."""
    renamed: str
    """A digest of the tokens with locals and parameters numbered in order of appearance."""
    shape: str
    """A character or two for each token, for edit distance. All variables look alike; other names do not."""
    locals: tuple[str, ...]
    """The names behind the numbers. Where `renamed` is equal, two of these lists pair up."""


# A "callee" or a "quoted" name may be a local too. Renaming the latter, in `nameof(x)` or `new { x }`, shows.
_Role = Literal["variable", "callee", "quoted", "literal", "fixed"]


class _Token(NamedTuple):
    text: str
    role: _Role
    offset: int = 0
    declares_in: Span | None = None


class _Place(NamedTuple):
    """A node and the way down to it. Asking tree-sitter for a parent searches from the root."""

    node: Node
    kind: str
    field: str | None
    position: int
    parent: "_Place | None"

    def ancestors(self) -> Iterator["_Place"]:
        place = self.parent
        while place:
            yield place
            place = place.parent


_LITERALS = frozenset(
    {f"{kind}_literal" for kind in ("string", "verbatim_string", "raw_string", "character", "integer", "real")}
    | {"string_content", "interpolation_format_clause"}
)
_DECLARERS = frozenset(
    {
        "parameter", "parameter_list", "bracketed_parameter_list", "variable_declarator", "catch_declaration",
        "declaration_expression", "declaration_pattern", "recursive_pattern", "list_pattern", "var_pattern",
        "parenthesized_variable_designation", "tuple_pattern", "from_clause", "join_clause", "join_into_clause",
        "let_clause", "query_expression",
    }
)  # fmt: skip
_SCOPES = frozenset(
    {
        "block", "lambda_expression", "anonymous_method_expression", "local_function_statement", "query_expression",
        "for_statement", "foreach_statement", "while_statement", "using_statement", "catch_clause", "switch_body",
        "switch_expression_arm",
    }
)  # fmt: skip
_FIXED_FIELDS = frozenset({"name", "type", "returns", "qualifier", "alias"})
_FIXED_PARENTS = frozenset({"generic_name", "type_argument_list", "base_list", "explicit_interface_specifier"})
_LABELLING_PARENTS = frozenset({"subpattern", "with_initializer", "anonymous_object_creation_expression"})
_TYPES = frozenset(f"{kind}_declaration" for kind in ("class", "struct", "record"))
_KEYWORD = re.compile(
    "abstract|as|async|await|base|bool|break|byte|case|catch|char|checked|class|const|continue|decimal|default|"
    "delegate|do|double|else|enum|event|explicit|extern|false|finally|fixed|float|for|foreach|get|goto|if|implicit|"
    "in|int|interface|internal|is|lock|long|namespace|new|null|object|operator|out|override|params|partial|private|"
    "protected|public|readonly|ref|return|sbyte|sealed|set|short|static|string|struct|switch|this|throw|true|try|"
    "uint|ulong|unchecked|unsafe|ushort|using|var|virtual|void|volatile|while|yield"
)
_WORD = re.compile(r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)+'|\d[\w.]*|@?\w+|[-+*/%&|^!=<>]=|=>|&&|\|\||\+\+|--|\S""")
_HOLE = re.compile(rb"(?<!\$)\$++(?=[A-Za-z_])")
_FIRST_WORD, _FIRST_SIGN, _FIRST_SURROGATE = 0x1000, 0x100, 0xD800


def fingerprint(parsed: Parsed, nodes: Sequence[Node], without: Iterable[Node] = ()) -> Fingerprint:
    """Of some nodes in order, leaving out those `without`."""
    places = [_Place(node, node.type, None, 0, None) for node in nodes]
    return _digest(list(_tokens(parsed, places, {node.id for node in without})))


def fingerprint_range(parsed: Parsed, start: int, end: int) -> Fingerprint:
    """Of the tokens that lie wholly between two offsets."""
    places, pending = [], _children(_Place(parsed.root, parsed.root.type, None, 0, None))
    while pending:
        place = pending.pop()
        if start <= place.node.start_byte and place.node.end_byte <= end:
            places.append(place)
        elif place.node.start_byte < end and start < place.node.end_byte:
            pending += _children(place)
    return _digest(list(_tokens(parsed, places, set())))


def fingerprint_text(text: str) -> Fingerprint:
    """Of a fragment, as it would be in a file. A pattern's holes count as variables."""
    source = bytearray(decode(text).encode())
    for hole in _HOLE.finditer(scan(bytes(source), frozenset()).skeleton if b"$" in source else b""):
        source[hole.start() : hole.end()] = b"_" * len(hole[0])
    snippet = parse_snippet(source.decode())
    if snippet.parsed.errors:
        return fingerprint_words(source.decode())
    return fingerprint_range(snippet.parsed, snippet.start, snippet.end)


def fingerprint_words(text: str) -> Fingerprint:
    """Of text that does not parse. Its shape comes close to that of similar code that does."""
    words = _WORD.findall(scan(text.encode(), frozenset()).code.decode(errors="replace"))
    tokens = []
    for before, word, after in zip(["", *words], words, [*words[1:], ""], strict=False):
        is_name = word.removeprefix("@").isidentifier() and not _KEYWORD.fullmatch(word)
        is_variable = is_name and before != "." and after != "("
        tokens.append(_Token(word, "literal" if word[0] in "\"'0123456789" else "variable" if is_variable else "fixed"))
    return _digest(tokens)


def words_of(shape: str) -> frozenset[str]:
    """The characters of a shape that stand for names, keywords and values, as opposed to punctuation."""
    return frozenset(letter for letter in shape if ord(letter) >= _FIRST_WORD)


def _children(place: _Place) -> list[_Place]:
    """Last first, for a stack."""
    children: list[_Place] = []
    cursor = place.node.walk()
    more = cursor.goto_first_child()
    while more and (node := cursor.node):
        children.append(_Place(node, node.type, cursor.field_name, len(children), place))
        more = cursor.goto_next_sibling()
    return children[::-1]


def _tokens(parsed: Parsed, places: list[_Place], skipped: set[int]) -> Iterator[_Token]:
    pending = places[::-1]
    while pending:
        place = pending.pop()
        node, kind = place.node, place.kind
        if node.id in skipped:
            continue
        if node.child_count and kind not in _LITERALS and kind not in ("identifier", "implicit_parameter"):
            pending += _children(place)
            continue
        text, offset = parsed.text(node), node.start_byte
        if kind in ("identifier", "implicit_parameter"):
            scope = _scope(place) if _declares_local(place) else None
            yield _Token(text, "variable" if scope else _role(parsed, place), offset, scope)
        elif kind == "integer_literal" and text and not text[0].isdigit():
            # A name that was masked so as not to be read as a cast.
            head, *rest = _WORD.findall(scan(text.encode(), frozenset()).code.decode())
            yield _Token(head, "fixed" if head in ("this", "base") else "variable", offset)
            yield from (_Token(word, "fixed") for word in rest)
        elif text:
            yield _Token(text, "literal" if kind in _LITERALS else "fixed")


def _declares_local(name: _Place) -> bool:
    declarer = name.parent
    if declarer is None:
        return False
    if name.kind == "implicit_parameter" or (declarer.kind, name.field) == ("foreach_statement", "left"):
        return True
    if name.field != "name" or declarer.kind not in _DECLARERS:
        return False
    # Fields and a primary constructor's parameters are seen from outside, so their names matter.
    holder = declarer.parent and declarer.parent.parent
    return holder is None or not (holder.kind.endswith("field_declaration") or holder.kind in _TYPES)


def _scope(name: _Place) -> Span:
    scope = next((place.node for place in name.ancestors() if place.kind in _SCOPES), None)
    return scope.byte_range if scope else (0, 2**32)


def _role(parsed: Parsed, name: _Place) -> _Role:
    parent = name.parent
    if parent is None:
        return "variable"
    if name.field in _FIXED_FIELDS or parent.kind in _FIXED_PARENTS or _names_a_member(name, parent):
        return "fixed"
    if parent.kind == "anonymous_object_creation_expression" and not _follows(name, parent, "="):
        return "quoted"
    if parent.kind == "argument" and parent.parent and (call := parent.parent.parent):
        function = call.node.child_by_field_name("function")
        if function and parsed.text(function) == "nameof":
            return "quoted"
    return "callee" if name.field == "function" else "variable"


def _follows(name: _Place, parent: _Place, sign: str) -> bool:
    before = parent.node.child(name.position - 1) if name.position else None
    return before is not None and before.type == sign


def _names_a_member(name: _Place, parent: _Place) -> bool:
    """`X` in `new P { X = 1 }`, `new { X = 1 }`, `p with { X = 1 }` and `p is { X: 1 }`."""
    if parent.kind in _LABELLING_PARENTS:
        following = parent.node.child(name.position + 1) if name.position + 1 < parent.node.child_count else None
        return following is not None and following.type in ("=", ":")
    is_target = parent.kind == "assignment_expression" and name.field == "left"
    return is_target and parent.parent is not None and parent.parent.kind == "initializer_expression"


def _digest(tokens: Sequence[_Token]) -> Fingerprint:
    scopes = sorted(((token.declares_in, token.text) for token in tokens if token.declares_in), reverse=True)
    local_until: dict[str, int] = {}
    numbers: dict[str, int] = {}
    renamed, shape = [], []
    for text, role, offset, _ in tokens:
        while scopes and scopes[-1][0][0] <= offset:
            (_, end), name = scopes.pop()
            local_until[name] = max(local_until.get(name, 0), end)
        is_local = role not in ("fixed", "literal") and offset < local_until.get(text, 0)
        renamed.append(f"\1{numbers.setdefault(text, len(numbers))}" if is_local and role != "quoted" else text)
        # A name from outside that has a capital is a type, a property or a constant.
        is_variable = is_local or (role in ("variable", "quoted") and not text[0].isupper())
        shape.append("v" if is_variable else _letters(text, role))
    return Fingerprint(_hash(token.text for token in tokens), _hash(renamed), "".join(shape), tuple(numbers))


def _letters(token: str, role: _Role) -> str:
    """A word weighs twice as much as a sign, and two different literals of one kind are half alike."""
    code = zlib.crc32(token.encode())
    word = chr(_FIRST_WORD + code % (_FIRST_SURROGATE - _FIRST_WORD))
    if role == "literal":
        return ("0" if token[0] in ".0123456789" else '"') + word
    if token[-1].isalnum() or token[-1] == "_":
        return word * 2
    return token if len(token) == 1 else chr(_FIRST_SIGN + code % (_FIRST_WORD - _FIRST_SIGN))


def _hash(tokens: Iterable[str]) -> str:
    return hashlib.blake2b("\0".join(tokens).encode(), digest_size=16).hexdigest()
