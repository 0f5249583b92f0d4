"""Parses C# files, C# fragments and Rust files."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from tree_sitter import Node

from autoclaude.syntax import limits
from autoclaude.syntax.decoding import decode
from autoclaude.syntax.directives import LeftOut
from autoclaude.syntax.positions import Positions
from autoclaude.syntax.repairs import repaired_tree
from autoclaude.syntax.scanning import Span, scan
from autoclaude.syntax.trees import deeper_than, errors, rust_tree

SnippetKind = Literal["file", "members", "statements", "expression"]


@dataclass(frozen=True, eq=False)
class Parsed:
    """A source and its tree. Every offset in the product counts bytes of `source`."""

    source: bytes
    """The user's text as UTF-8, with no byte order mark and with LF line ends."""
    root: Node
    """For C#, the tree of a masked copy: it has no comments or directives, and `Node.text` is not the user's."""
    comments: tuple[Span, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    damaged: tuple[Span, ...] = ()
    """Broken C# that was masked so that the members around it parse."""

    def text(self, node: Node) -> str:
        return self.between(node.start_byte, node.end_byte)

    def between(self, start: int, end: int) -> str:
        return self.source[start:end].decode(errors="replace")

    def line(self, offset: int) -> int:
        """Counts from 1."""
        return self.positions.line(offset) + 1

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
    source = decode(data).encode()
    scanned = scan(source, defines)
    root = repaired_tree(bytearray(scanned.code))
    return _within_depth(Parsed(source, root, scanned.comments, scanned.left_out))


def parse_rust(data: bytes | str) -> Parsed:
    """Parses a Rust file. Its comments are nodes of the tree."""
    source = decode(data).encode()
    return _within_depth(Parsed(source, rust_tree(source)))


def _within_depth(parsed: Parsed) -> Parsed:
    if node := deeper_than(parsed.root, limits.MAX_DEPTH):
        raise limits.too_deep(parsed.line(node.start_byte))
    return parsed


# The fragment starts on the first line, so that lines in messages are the user's. It may end in a `//` comment.
_WRAPPERS: dict[SnippetKind, tuple[str, str]] = {
    "file": ("", ""),
    "members": ("class Snippet { ", "\n}"),
    "statements": ("class Snippet { void Run() { ", "\n} }"),
    "expression": ("class Snippet { void Run() { _ = ", "\n; } }"),
}
_FILE_LEVEL = frozenset(
    {"using_directive", "extern_alias_directive", "namespace_declaration", "file_scoped_namespace_declaration"}
    | {f"{kind}_declaration" for kind in ("class", "struct", "interface", "enum", "record", "delegate")}
)


def parse_snippet(text: str, defines: frozenset[str] = frozenset()) -> Snippet:
    """Parses C# that is in no file, as whatever it reads best as. An expression becomes `_ = expression;`."""
    text = decode(text)
    readings = []
    for kind in ("file", "expression", "statements", "members"):
        snippet = _wrap(text, kind, defines)
        if _is_plausible(snippet):
            if not snippet.parsed.errors:
                return snippet
            readings.append(snippet)
    return min(readings, key=lambda reading: sum(end - start + 1 for start, end in reading.parsed.errors))


def _wrap(text: str, kind: SnippetKind, defines: frozenset[str]) -> Snippet:
    before, after = _WRAPPERS[kind]
    if before and text.lstrip().startswith("#"):
        before += "\n"
    return Snippet(parse(before + text + after, defines), len(before), len(before) + len(text.encode()), kind)


def _is_plausible(snippet: Snippet) -> bool:
    root = snippet.parsed.root
    if snippet.kind == "file":
        return any(child.type in _FILE_LEVEL for child in root.children)
    if snippet.kind == "members":
        return True
    body = root.descendant_for_byte_range(_BODY_START, _BODY_START + 1)
    statements = body.parent.named_children if body and body.parent else []
    if snippet.kind == "expression":
        return len(statements) == 1 and statements[0].end_byte > snippet.end
    # The grammar takes a method for a local function, and a field with modifiers for a local.
    declarations = [node for node in statements if node.type == "local_function_statement"]
    modifiers = {
        snippet.parsed.text(child) for node in statements for child in node.children if child.type == "modifier"
    }
    allowed = {"const", "async", "unsafe"} | ({"static"} if declarations else set())
    return modifiers <= allowed and not (declarations and len(declarations) == len(statements))


_BODY_START = _WRAPPERS["statements"][0].rindex("{")
