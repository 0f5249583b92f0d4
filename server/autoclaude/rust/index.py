"""A user's Rust file as a tree of items. It is lossless: what is not edited prints back byte for byte."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node, Parser

from autoclaude.rust.index_tokens import code, digest, reindent
from autoclaude.syntax.trees import rust_language

_KINDS = {
    "function_item": "fn",
    "function_signature_item": "fn",
    "struct_item": "struct",
    "union_item": "struct",
    "enum_item": "enum",
    "trait_item": "trait",
    "impl_item": "impl",
    "const_item": "const",
    "static_item": "static",
    "type_item": "type",
    "associated_type": "type",
    "macro_definition": "macro",
    "macro_invocation": "macro",
    "field_declaration": "field",
    "mod_item": "mod",
    "use_declaration": "use",
    "inner_attribute_item": "header",
}
TYPE_KINDS = ("struct", "enum", "trait", "type")
_COMMENTS = ("line_comment", "block_comment")
_BODIES = ("declaration_list", "field_declaration_list")
_UNFINISHED = ("todo", "unimplemented")


class Address(NamedTuple):
    """Names an item inside its file: `Account::deposit`, `<Square as Shape>::area`, `Account.balance`."""

    kind: str
    path: str


@dataclass(eq=False)
class Entry:
    """An item with its attributes and attached comments, or a comment that stands alone."""

    kind: str
    name: str
    head: str
    """All of its text; for a block, the text up to and including the opening brace."""
    lead: str = ""
    """The white space before it."""
    children: list["Entry"] | None = None
    tail: str = ""
    broken: bool = False

    @property
    def text(self) -> str:
        return self.head + "".join(child.lead + child.text for child in self.children or ()) + self.tail

    @property
    def indent(self) -> str:
        return self.lead.rpartition("\n")[2] if "\n" in self.lead else ""

    @property
    def unindented(self) -> str:
        return reindent(self.text, self.indent, "")

    @property
    def is_scope(self) -> bool:
        """Whether its children are items in their own right, where a struct's fields are parts of it."""
        return self.children is not None and self.kind != "struct"

    @property
    def digest(self) -> str:
        return digest(self.head if self.is_scope else self.text)

    def digests_without(self, fields: Container[str]) -> set[str]:
        """The digests that a struct may have had before these fields were added to it."""
        if self.kind != "struct" or self.children is None:
            return {self.digest}
        own = "".join(child.lead + child.text for child in self.children if child.name not in fields)
        return {digest(self.head + own + self.tail), *([] if own else [digest(self.head[:-1] + ";")])}

    @property
    def is_stub(self) -> bool:
        return self.kind == "fn" and "todo" in self.head and code(self.head)[-6:] == ["{", "todo", "!", "(", ")", "}"]

    @property
    def has_gap(self) -> bool:
        return count_gaps(self.head if self.is_scope else self.text) > 0


def count_gaps(text: str) -> int:
    found = code(text) if any(name in text for name in _UNFINISHED) else []
    return sum(name in _UNFINISHED and found[at + 1 : at + 2] == ["!"] for at, name in enumerate(found))


@dataclass(frozen=True)
class Located:
    address: Address
    entry: Entry
    parent: Entry


@dataclass
class RustFile:
    root: Entry
    sound: bool
    """False if a syntax error hides where items begin and end, so that the file cannot be edited safely."""
    _by_address: dict[Address, list[Located]] | None = field(default=None, repr=False)

    @property
    def text(self) -> str:
        return self.root.text

    @property
    def entries(self) -> list[Entry]:
        assert self.root.children is not None
        return self.root.children

    def walk(self) -> Iterator[Located]:
        return _walk(self.root, "")

    def find(self, address: Address) -> list[Located]:
        if self._by_address is None:
            self._by_address = {}
            for located in self.walk():
                self._by_address.setdefault(located.address, []).append(located)
        return self._by_address.get(address, [])

    def line(self, entry: Entry) -> int:
        """Where an entry starts, counted from 0."""
        return _text_before(self.root, entry).count("\n")

    def changed(self) -> None:
        """Whoever adds or removes entries calls this, or `added`."""
        self._by_address = None

    def added(self, entry: Entry, parent: Entry, path: str = "") -> None:
        """Spares a long file from being walked again for each new item. `path` is the parent's."""
        address = Address(entry.kind, (_inside(parent, path) if path else "") + entry.name)
        # Entries that share an address are found in the order of the file.
        if self._by_address is None or entry.children or address in self._by_address:
            self.changed()
        else:
            self._by_address[address] = [Located(address, entry, parent)]


def _text_before(parent: Entry, wanted: Entry) -> str:
    text = parent.head
    for entry in parent.children or ():
        if entry is wanted:
            return text + entry.lead
        if any(located.entry is wanted for located in _walk(entry, "")):
            return text + entry.lead + _text_before(entry, wanted)
        text += entry.lead + entry.text
    return text


def _walk(parent: Entry, prefix: str) -> Iterator[Located]:
    for entry in parent.children or ():
        yield Located(Address(entry.kind, prefix + entry.name), entry, parent)
        if entry.children:
            yield from _walk(entry, _inside(entry, prefix + entry.name))


def _inside(parent: Entry, path: str) -> str:
    return path + ("." if parent.kind == "struct" else "::")


def syntax_tree(text: str) -> Node:
    return Parser(rust_language()).parse(text.encode(errors="replace")).root_node


def parses(text: str) -> bool:
    return not syntax_tree(text).has_error


def index(text: str) -> RustFile:
    """Reads text whose lines end in LF."""
    reader = _Reader(text.encode(errors="replace"))
    root = Parser(rust_language()).parse(reader.source).root_node
    children, end = reader.entries(root.children, 0)
    sound = reader.sound and not root.is_error
    return RustFile(Entry("file", "", "", children=children, tail=reader.source[end:].decode()), sound)


class _Reader:
    def __init__(self, source: bytes) -> None:
        self.source = source
        self.sound = True

    def slice(self, start: int, end: int) -> str:
        return self.source[start:end].decode()

    def text(self, node: Node | None) -> str:
        return self.slice(node.start_byte, node.end_byte) if node else ""

    def end(self, node: Node) -> int:
        # A doc comment's node includes its line break.
        return node.start_byte + len(self.source[node.start_byte : node.end_byte].rstrip())

    def entries(self, nodes: list[Node], position: int) -> tuple[list[Entry], int]:
        entries = []
        for group in self.groups(nodes):
            start, end = group[0].start_byte, self.end(group[-1])
            entry = self.entry(group, start, end)
            entry.lead = self.slice(position, start)
            entries.append(entry)
            position = end
        return entries, position

    def groups(self, nodes: list[Node]) -> list[list[Node]]:
        """Joins each item with what is written directly above it, and with what follows it on its last line."""
        groups: list[list[Node]] = []
        waiting = held = False  # The last group still lacks its item; and it holds what only an item can carry.
        for node in nodes:
            breaks = self.source.count(b"\n", self.end(groups[-1][-1]), node.start_byte) if groups else 2
            is_comment = node.type in _COMMENTS and not node.child_by_field_name("inner")
            if groups and not waiting and (node.type in (",", "empty_statement") or (is_comment and breaks == 0)):
                groups[-1].append(node)
                continue
            if waiting and (held or breaks < 2):
                groups[-1].append(node)
            else:
                groups.append([node])
                held = False
            waiting = is_comment or node.type == "attribute_item"
            held = held or node.type == "attribute_item" or node.child_by_field_name("outer") is not None
        return groups

    def entry(self, group: list[Node], start: int, end: int) -> Entry:
        text = self.slice(start, end)
        node = next((node for node in group if node.type not in (*_COMMENTS, "attribute_item")), None)
        if node is None:
            return Entry("header" if group[-1].child_by_field_name("inner") else "comment", digest(text), text)
        if node.type == "expression_statement" and node.children[0].type == "macro_invocation":
            node = node.children[0]
        kind = _KINDS.get(node.type, "other")
        body = node.child_by_field_name("body")
        if node.has_error and (kind == "other" or not _is_balanced(text)):
            self.sound = False
        entry = Entry(kind, self.name(node) or digest(text), text, broken=node.has_error)
        if body and body.type in _BODIES and body.children[-1].type == "}":
            opened = body.children[0].end_byte
            entry.head = self.slice(start, opened)
            entry.children, closed = self.entries(body.children[1:-1], opened)
            entry.tail = self.slice(closed, end)
        return entry

    def name(self, node: Node) -> str:
        if node.type == "impl_item":
            target = " ".join(self.text(node.child_by_field_name("type")).split())
            trait = " ".join(self.text(node.child_by_field_name("trait")).split())
            return f"<{_unqualified(target)} as {_unqualified(trait)}>" if trait else target.partition("<")[0]
        if node.type == "macro_invocation":
            # `thread_local!` and its like are known by what they declare.
            found = code(self.text(node))
            declared = found[found.index("static") + 1 :] if "static" in found else []
            return next((word for word in declared if word not in ("ref", "mut")), "")
        return self.text(node.child_by_field_name("name"))


def _unqualified(path: str) -> str:
    """`fmt::Display` and `Display` name one trait."""
    return re.sub(r"(?:::)?(?:\w+::)+", "", path).replace(" ,", ",").replace(", ", ",")


def _is_balanced(text: str) -> bool:
    found = code(text)
    return found.count("{") == found.count("}")
