"""Parses C# files, C# fragments and Rust files."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar, cast

from tree_sitter import Node

from autoclaude.syntax import limits
from autoclaude.syntax.decoding import decode
from autoclaude.syntax.directives import LeftOut
from autoclaude.syntax.positions import Positions
from autoclaude.syntax.recovery import mask_damage
from autoclaude.syntax.repairs import repaired_tree
from autoclaude.syntax.scanning import Span, scan
from autoclaude.syntax.trees import deeper_than, errors, rust_tree

T = TypeVar("T")
SnippetKind = Literal["file", "members", "statements", "expression"]


class _Reading(NamedTuple):
    root: Node
    comments: tuple[Span, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    damaged: tuple[Span, ...] = ()


class Parsed:
    """A source and its tree. Every offset in the product counts bytes of `source`.

    A tree takes twenty times the room of its source. Without a `reading`, C# is parsed when its tree is first needed.
    """

    def __init__(self, source: bytes, defines: frozenset[str] = frozenset(), reading: _Reading | None = None) -> None:
        self.source = source
        """The user's text as UTF-8, with no byte order mark and with LF line ends."""
        self.defines = defines
        self._readings = [reading] if reading else []
        self._derived: dict[object, Any] = {}

    @property
    def _reading(self) -> _Reading:
        # Of two threads that parse at once, both get the first's tree.
        if not self._readings:
            self._readings.append(_read(self.source, self.defines, recovering=True))
        return self._readings[0]

    @property
    def root(self) -> Node:
        """For C#, the tree of a masked copy: it has no comments or directives, and `Node.text` is not the user's."""
        return self._reading.root

    @property
    def comments(self) -> tuple[Span, ...]:
        return self._reading.comments

    @property
    def left_out(self) -> tuple[LeftOut, ...]:
        return self._reading.left_out

    @property
    def damaged(self) -> tuple[Span, ...]:
        """Broken C# that was masked so that the members around it parse."""
        return self._reading.damaged

    def respelled(self, source: bytes) -> "Parsed":
        """The same tree over another text of the same length."""
        return Parsed(source, self.defines, self._reading)

    def assume(self, work: Callable[["Parsed"], T], result: T) -> None:
        """Gives `derived` what `work` found earlier for the same source."""
        self._derived[work] = result

    def derived(self, work: Callable[["Parsed"], T]) -> T:
        """The result of `work`, kept for as long as the tree is."""
        if work not in self._derived:
            self._derived.setdefault(work, work(self))
        return cast(T, self._derived[work])

    def dispose(self) -> None:
        """Frees the tree at once. Members refer back to their source, so it would wait for the cycle collector."""
        self._derived.clear()

    def text(self, node: Node) -> str:
        return self.between(node.start_byte, node.end_byte)

    def between(self, start: int, end: int) -> str:
        return self.source[start:end].decode(errors="replace")

    def line(self, offset: int) -> int:
        """Counts from 1."""
        return self.positions.line(offset) + 1

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(self.source).digest()

    @cached_property
    def positions(self) -> Positions:
        return Positions(self.source)

    @cached_property
    def errors(self) -> tuple[Span, ...]:
        """Where the syntax errors are, in order."""
        return tuple(sorted({*self.damaged, *(node.byte_range for node in errors(self.root))}))


@dataclass(frozen=True)
class Snippet:
    """A fragment of C#, which lies between `start` and `end` in a file made up around it."""

    parsed: Parsed
    start: int
    end: int
    kind: SnippetKind


def parse(data: bytes | str, defines: frozenset[str] = frozenset()) -> Parsed:
    """Parses a C# file. Syntax errors are in the result; only binary or oversized input raises `RefusedSource`."""
    return _parse(decode(data).encode(), defines, recovering=True)


def _parse(source: bytes, defines: frozenset[str], *, recovering: bool) -> Parsed:
    return _within_depth(Parsed(source, defines, _read(source, defines, recovering=recovering)))


def _read(source: bytes, defines: frozenset[str], *, recovering: bool) -> _Reading:
    scanned = scan(source, defines)
    code = bytearray(scanned.code)
    root = repaired_tree(code)
    damaged: tuple[Span, ...] = ()
    if root.has_error and recovering:
        damaged = mask_damage(code, scanned.skeleton)
        root = repaired_tree(code)
    return _Reading(root, scanned.comments, scanned.left_out, damaged)


def parse_rust(data: bytes | str) -> Parsed:
    """Parses a Rust file. Its comments are nodes of the tree."""
    source = decode(data).encode()
    return _within_depth(Parsed(source, reading=_Reading(rust_tree(source))))


def _within_depth(parsed: Parsed) -> Parsed:
    if node := deeper_than(parsed.root, limits.MAX_DEPTH):
        raise limits.too_deep(parsed.line(node.start_byte))
    return parsed


class _Wrapper(NamedTuple):
    kind: SnippetKind
    before: str
    after: str


# In order of preference. The fragment starts on the first line, so that lines in messages are the user's,
# and it may end in a `//` comment.
_METHOD = "class Snippet { void Run() { "
_WRAPPERS = (
    _Wrapper("file", "", ""),
    _Wrapper("expression", f"{_METHOD}_ = ", "\n; } }"),
    _Wrapper("statements", _METHOD, "\n} }"),
    _Wrapper("members", "class Snippet { ", "\n}"),
    _Wrapper("statements", _METHOD, "\n; } }"),  # people leave off the last semicolon
)
_FILE_LEVEL = frozenset(
    {"using_directive", "extern_alias_directive", "namespace_declaration", "file_scoped_namespace_declaration"}
    | {f"{kind}_declaration" for kind in ("class", "struct", "interface", "enum", "record", "delegate")}
)
_OPENS_FILE = re.compile(r"\b(class|struct|interface|enum|record|delegate|namespace|using|extern)\b")


def parse_snippet(text: str, defines: frozenset[str] = frozenset()) -> Snippet:
    """Parses C# that is in no file, as whatever it reads best as. An expression becomes `_ = expression;`."""
    text = decode(text)
    readings = []
    for wrapper in _WRAPPERS if _OPENS_FILE.search(text) else _WRAPPERS[1:]:
        snippet = _wrap(text, wrapper, defines, recovering=False)
        if _is_plausible(snippet):
            if not snippet.parsed.errors:
                return snippet
            readings.append((sum(end - start + 1 for start, end in snippet.parsed.errors), wrapper, snippet))
    _, wrapper, snippet = min(readings, key=lambda reading: reading[0])
    return _wrap(text, wrapper, defines, recovering=True) if wrapper.kind in ("file", "members") else snippet


def _wrap(text: str, wrapper: _Wrapper, defines: frozenset[str], *, recovering: bool) -> Snippet:
    # A directive must begin its line.
    before = wrapper.before + "\n" if wrapper.before and text.lstrip(" \t").startswith("#") else wrapper.before
    parsed = _parse((before + text + wrapper.after).encode(), defines, recovering=recovering)
    return Snippet(parsed, len(before), len(before) + len(text.encode()), wrapper.kind)


def _is_plausible(snippet: Snippet) -> bool:
    parsed = snippet.parsed
    if snippet.kind == "file":
        return any(child.type in _FILE_LEVEL for child in parsed.root.children)
    if snippet.kind == "members":
        return True
    brace = parsed.root.descendant_for_byte_range(_METHOD.rindex("{"), _METHOD.rindex("{") + 1)
    body = brace.parent if brace else None
    if body is None or body.end_byte <= snippet.end:
        return False
    statements = body.named_children
    if snippet.kind == "expression":
        return len(statements) == 1 and statements[0].end_byte > snippet.end
    # The grammar takes a method for a local function, and a field with modifiers for a local.
    functions = [node for node in statements if node.type == "local_function_statement"]
    modifiers = {parsed.text(child) for node in statements for child in node.children if child.type == "modifier"}
    allowed = {"const", "async", "unsafe"} | ({"static"} if functions else set())
    return modifiers <= allowed and not (functions and len(functions) == len(statements))
