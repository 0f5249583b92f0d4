"""Splits the source of the `dotnet` module into items, each with what it defines and what it needs."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tree_sitter import Node, Parser

from autoclaude.errors import AutoClaudeError
from autoclaude.rust.mentions import Mentions, mentions, tokens
from autoclaude.syntax.trees import rust_language

_PREAMBLE = ("line_comment", "block_comment", "attribute_item")
_OPTIONAL_MEMBERS = ("function_item", "function_signature_item", "const_item")
_DECLARES_A_HOLE = re.compile(r"\b(?:static|struct|enum|trait) \$")
_DECLARED_NAME = re.compile(r"\b(?:static|struct|enum|trait|const) (\w+)")
_IMPL_HEADER = re.compile(r"(?:^|[{}(\]] )impl\b([^{]*)")
_BOUNDS = re.compile(r" : [^,>]*| where .*")


@dataclass(frozen=True)
class Import:
    path: str
    alias: str | None = None

    @property
    def name(self) -> str:
        return self.alias or self.path.rpartition("::")[2]


@dataclass(frozen=True, eq=False)
class Piece:
    """A stretch of source that is kept or dropped as one, with its comments and attributes."""

    text: str
    mentions: Mentions
    name: str | None = None
    """A member that has a name is kept only if that is mentioned."""
    is_method: bool = False


@dataclass(frozen=True, eq=False)
class Item:
    file: str
    head: Piece
    """All of the item, or for a trait or `impl` the part before its members."""
    members: tuple[Piece, ...] | None = None
    defines: frozenset[str] = frozenset()
    subject: Mentions | None = None
    """For an `impl`, or a macro call that writes some: the traits and types that it is about."""
    trait: str | None = None
    """The trait that it declares or implements."""


@dataclass(frozen=True)
class Source:
    items: Sequence[Item]
    imports: Mapping[str, Sequence[Import]]
    """By file."""


def read_source(folder: Path) -> Source:
    parser = Parser(rust_language())
    items: list[Item] = []
    imports: dict[str, list[Import]] = {}
    for path in sorted(folder.glob("*.rs")):
        data = path.read_text(encoding="utf-8").encode()
        root = parser.parse(data).root_node
        if root.has_error:
            raise AutoClaudeError(f"{path} is not valid Rust. Repair it, or reinstall AutoClaude.")
        reader = _FileReader(path.name, data)
        items.extend(reader.items(root))
        imports[path.name] = reader.imports
    return Source(items, imports)


class _FileReader:
    def __init__(self, file: str, data: bytes) -> None:
        self.imports: list[Import] = []
        self._file = file
        self._data = data
        self._macros: dict[str, str] = {}
        self._declared_by_macros: set[str] = set()

    def items(self, root: Node) -> Iterator[Item]:
        for start, node in self._declarations(root):
            if node.type == "use_declaration" and node.children[0].type != "visibility_modifier":
                self.imports.extend(self._imports(node.named_children[-1]))
            elif node.type in ("impl_item", "trait_item"):
                yield self._block(start, node)
            else:
                yield self._plain(node, self._piece(start, node.end_byte))

    def _declarations(self, parent: Node) -> Iterator[tuple[int, Node]]:
        """Each declaration, with the start of the line where its comments and attributes begin."""
        start = None
        for node in parent.named_children:
            if self._text(node).startswith(("//!", "#![")) or node.type == "empty_statement":
                continue
            if start is None:
                start = self._data.rfind(b"\n", 0, node.start_byte) + 1
            if node.type not in _PREAMBLE:
                yield start, node
                start = None

    def _plain(self, node: Node, piece: Piece) -> Item:
        words = tokens(self._text(node))
        if node.type == "use_declaration":
            names = frozenset(each.name for each in self._imports(node.named_children[-1]))
            exported = replace(piece.mentions, free=piece.mentions.free | {f"{name}!" for name in names})
            return Item(self._file, replace(piece, mentions=exported), defines=names)
        if node.type in ("macro_invocation", "expression_statement"):
            return self._macro_call(words, piece)
        name = self._field(node, "name")
        if node.type == "macro_definition":
            name += "!"
            self._macros[name] = " ".join(words)
        if node.type == "enum_item":
            piece = replace(piece, mentions=mentions(tokens(self._without_variant_names(node))))
        return Item(self._file, piece, defines=frozenset({name}))

    def _without_variant_names(self, enum: Node) -> str:
        """A variant called `Read` is no use of the trait `Read`."""
        text = self._text(enum)
        for variant in enum.named_children[-1].named_children:
            if variant.type == "enum_variant":
                text = re.sub(rf"(?m)^ +{self._field(variant, 'name')}\b", "", text)
        return text

    def _macro_call(self, words: list[str], piece: Piece) -> Item:
        if not piece.text.endswith((";", "}")):
            piece = replace(piece, text=piece.text + ";")
        body = self._macros.get(words[0])
        if body is None:
            return Item(self._file, piece, defines=frozenset(_DECLARED_NAME.findall(" ".join(words))))
        headers = _IMPL_HEADER.findall(body)
        if headers and not _DECLARES_A_HOLE.search(body):
            return Item(self._file, piece, subject=_subject(" ".join([*headers[:1], ";", *words[1:]])))
        # Among calls that declare things, a name belongs to the first that mentions it.
        names = mentions(words[1:]).free - self._declared_by_macros
        self._declared_by_macros |= names
        return Item(self._file, piece, defines=names)

    def _block(self, start: int, node: Node) -> Item:
        body = node.named_children[-1]
        head = self._piece(start, body.start_byte + 1)
        members = tuple(self._member(*declaration) for declaration in self._declarations(body))
        if node.type == "trait_item":
            name = self._field(node, "name")
            return Item(self._file, head, members, defines=frozenset({name}), trait=name)
        trait = self._field(node, "trait")
        subject = _subject(f"{trait} {self._field(node, 'type')}")
        return Item(self._file, head, members, subject=subject, trait=trait.partition("<")[0] or None)

    def _member(self, start: int, node: Node) -> Piece:
        piece = self._piece(start, node.end_byte + self._data.startswith(b";", node.end_byte))
        if node.type not in _OPTIONAL_MEMBERS:
            return piece
        is_method = "self" in tokens(self._field(node, "parameters"))
        return replace(piece, name=self._field(node, "name"), is_method=is_method)

    def _imports(self, node: Node, prefix: str = "") -> Iterator[Import]:
        if node.type == "scoped_use_list":
            for child in node.named_children[-1].named_children:
                yield from self._imports(child, f"{prefix}{self._field(node, 'path')}::")
        elif node.type == "use_as_clause":
            yield Import(prefix + self._field(node, "path"), self._field(node, "alias"))
        else:
            yield Import((prefix + self._text(node)).removesuffix("::self"))

    def _piece(self, start: int, end: int) -> Piece:
        text = self._data[start:end].decode()
        words = tokens(text)
        # Declaring a function does not call the methods of that name.
        uses = [word for before, word in zip(["", *words], words, strict=False) if before != "fn"]
        return Piece(text, mentions(uses))

    def _field(self, node: Node, name: str) -> str:
        child = node.child_by_field_name(name)
        return self._text(child) if child else ""

    def _text(self, node: Node) -> str:
        return self._data[node.start_byte : node.end_byte].decode()


def _subject(header: str) -> Mentions:
    return mentions(tokens(_BOUNDS.sub("", header)))
