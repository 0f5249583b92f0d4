"""Cuts Rust into the pieces that have an address, and puts pieces in their place in a file."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from autoclaude.rust.index import Address, Entry, Located, RustFile, index
from autoclaude.rust.index_tokens import code, digest, reindent, tokens
from autoclaude.translate.contract import Item

_INDENT = "    "
_ONE_A_LINE = ("const", "static", "type", "field")


@dataclass(frozen=True)
class Piece:
    """One item, unindented. A piece that is an `impl` or a trait is only its empty shell."""

    address: Address
    text: str
    scopes: tuple["Piece", ...] = ()
    """The shells around it, outermost first. For a field, its struct."""
    above: tuple[str, ...] = ()
    """The comments that stand apart above it."""
    leaf_name: str | None = field(default=None, compare=False)
    """Its entry's name, if it was cut from one that is sound and has no parts. It then needs no parsing again."""

    @cached_property
    def digest(self) -> str:
        return self.entry().digest

    def entry(self, indent: str = "") -> Entry:
        text = reindent(self.text, "", indent)
        if self.leaf_name is not None:
            return Entry(self.address.kind, self.leaf_name, text)
        is_field = self.address.kind == "field"
        file = index(f"struct Holder {{\n{text}\n}}" if is_field else text)
        found = (file.entries[0].children or []) if is_field else file.entries
        if len(found) == 1:
            return found[0]
        return Entry(self.address.kind, self.address.path.rpartition("::")[2], text)


def pieces_of(item: Item, *, stub: bool = False) -> tuple[Piece, ...]:
    text = (item.stub if stub and item.stub else item.text).strip()
    return _pieces(item.kind, item.name, text, item.container)


@lru_cache(maxsize=1 << 14)
def _pieces(kind: str, name: str, text: str, container: str) -> tuple[Piece, ...]:
    if kind == "field":
        owner = Piece(Address("struct", name.partition(".")[0]), "")
        return (Piece(Address("field", name), with_comma(text), (owner,)),)
    scopes = _shells(container) if container else ()
    file = index(text)
    if not file.sound:
        # Rust that does not parse is still written out, for the user to see and repair.
        return (Piece(Address(kind, _prefix(scopes) + name), text, scopes),)
    return tuple(cut(file, scopes))


def fields_of(struct: str, addresses: Iterable[Address]) -> set[str]:
    named = (address.path.rpartition(".") for address in addresses if address.kind == "field")
    return {field for owner, _, field in named if owner == struct}


def cut(file: RustFile, scopes: tuple[Piece, ...] = ()) -> Iterator[Piece]:
    return _cut(file.entries, scopes)


def _cut(entries: list[Entry], scopes: tuple[Piece, ...]) -> Iterator[Piece]:
    above: list[str] = []
    for entry in entries:
        if entry.kind == "comment" and entry is not entries[-1]:
            above.append(entry.unindented)
            continue
        address = Address(entry.kind, _prefix(scopes) + entry.name)
        text = reindent(entry.head, entry.indent, "") + "}" if entry.is_scope else entry.unindented
        is_leaf = entry.kind == "fn" and not entry.broken
        piece = Piece(address, text, scopes, tuple(above), entry.name if is_leaf else None)
        above.clear()
        yield piece
        if entry.is_scope:
            yield from _cut(entry.children or [], (*scopes, piece))


def _prefix(scopes: tuple[Piece, ...]) -> str:
    return f"{scopes[-1].address.path}::" if scopes else ""


@lru_cache(maxsize=1 << 10)
def _shells(header: str) -> tuple[Piece, ...]:
    # rustfmt gives the brace its own line after a `where` clause.
    return tuple(cut(index(f"{header}\n{{}}" if "\nwhere" in header else f"{header} {{}}")))


def insert(file: RustFile, piece: Piece, earlier: Sequence[Piece] = (), later: Sequence[Piece] = ()) -> bool:
    """Puts a piece beside the nearest of its neighbours that is there. False if a field has no struct to go in."""
    parent = _scope(file, piece, earlier, later)
    if parent is None:
        return False
    assert parent.children is not None
    indent = _child_indent(file, parent)
    at = _position(file, parent, earlier, later)
    for entry in [*_new_comments(piece, parent, indent), piece.entry(indent)]:
        _insert_at(parent, at, entry, indent)
        file.added(entry, parent, "" if parent is file.root else piece.scopes[-1].address.path)
        at += 1
    return True


def replace(file: RustFile, old: Located, piece: Piece, kept_fields: Container[str] = ()) -> None:
    assert old.parent.children is not None
    new = piece.entry(old.entry.indent)
    if old.entry.is_scope:
        old.entry.head = new.head
        return
    new.lead = old.entry.lead
    for kept in old.entry.children or ():
        if kept.name in kept_fields and _with_fields(new):
            _insert_at(new, len(new.children or ()), kept, kept.indent or new.indent + _INDENT)
    at = old.parent.children.index(old.entry)
    old.parent.children[at] = new
    for comment in reversed(_new_comments(piece, old.parent, new.indent)):
        _insert_at(old.parent, at, comment, new.indent)
    if at and new.lead.count("\n") == 1 and new.kind == "fn":
        new.lead = "\n" + new.lead
    file.changed()


def remove(file: RustFile, old: Located) -> None:
    siblings = old.parent.children
    assert siblings is not None
    at = siblings.index(old.entry)
    del siblings[at]
    if at == 0 and siblings:
        siblings[0].lead = old.entry.lead
    elif not siblings:
        old.parent.tail = old.parent.tail.lstrip()
    file.changed()


def _scope(file: RustFile, piece: Piece, earlier: Sequence[Piece], later: Sequence[Piece]) -> Entry | None:
    if not piece.scopes:
        return file.root
    shell = piece.scopes[-1]
    blocks = [located.entry for located in file.find(shell.address)]
    if piece.address.kind == "field":
        return _with_fields(blocks[0]) if blocks else None
    if block := _fitting(blocks, shell):
        return block
    insert(file, shell, earlier, later)
    return _fitting([located.entry for located in file.find(shell.address)], shell) or file.root


def _fitting(blocks: list[Entry], shell: Piece) -> Entry | None:
    """A type may have several inherent `impl` blocks. Their bounds and `cfg` attributes must suit the item."""
    blocks = [block for block in blocks if block.children is not None]
    if shell.address.kind != "impl" or shell.address.path.startswith("<"):
        return blocks[0] if blocks else None
    if blocks and blocks[0].head == shell.text[:-1]:
        return blocks[0]
    wanted = code(shell.text)[:-1]
    for block in blocks:
        header = code(block.head)
        if header == wanted or ("cfg" not in header and header[-len(wanted) :] == wanted):
            return block
    return None


def _with_fields(struct: Entry) -> Entry | None:
    if struct.children is None and code(struct.head)[-2:] == [struct.name, ";"] and struct.head.endswith(";"):
        struct.head, struct.children, struct.tail = struct.head[:-1] + " {", [], "}"
    for each in struct.children or ():
        each.head = with_comma(each.head)
    return struct if struct.children is not None else None


@lru_cache(maxsize=1 << 10)
def with_comma(text: str) -> str:
    found = [token for token in tokens(text) if token.kind != "comment"]
    if not found or found[-1].text == ",":
        return text
    return f"{text[: found[-1].end]},{text[found[-1].end :]}"


def _child_indent(file: RustFile, parent: Entry) -> str:
    if parent is file.root:
        return ""
    return next((child.indent for child in parent.children or () if child.indent), parent.indent + _INDENT)


def _position(file: RustFile, parent: Entry, earlier: Sequence[Piece], later: Sequence[Piece]) -> int:
    siblings = parent.children or []

    def sibling_of(neighbour: Piece) -> Entry | None:
        for address in (neighbour.address, *(scope.address for scope in neighbour.scopes)):
            for located in reversed(file.find(address)):
                if located.parent is parent:
                    return located.entry
        return None

    before = set()
    for entry in filter(None, map(sibling_of, reversed(earlier))):
        if entry is siblings[-1]:
            return len(siblings)
        before.add(entry)
    if before:
        return 1 + max(at for at, entry in enumerate(siblings) if entry in before)
    if following := next(filter(None, map(sibling_of, later)), None):
        at = siblings.index(following)
        while at > 0 and siblings[at - 1].kind == "comment" and (at > 1 or parent is not file.root):
            at -= 1
        return at
    # A file's tests stay last.
    ends_in_tests = siblings and siblings[-1].kind == "mod" and siblings[-1].is_scope
    return len(siblings) - 1 if ends_in_tests else len(siblings)


def _new_comments(piece: Piece, parent: Entry, indent: str) -> list[Entry]:
    present = {child.name for child in parent.children or () if child.kind == "comment"}
    fresh = [text for text in piece.above if digest(text) not in present]
    return [Entry("comment", digest(text), reindent(text, "", indent)) for text in fresh]


def _insert_at(parent: Entry, at: int, entry: Entry, indent: str) -> None:
    siblings = parent.children
    assert siblings is not None
    is_file = parent.kind == "file"
    entry.lead = _gap(siblings[at - 1], entry) + indent if at else "" if is_file else "\n" + indent
    if at < len(siblings):
        siblings[at].lead = _gap(entry, siblings[at]) + indent
    siblings.insert(at, entry)
    if "\n" not in parent.tail:
        parent.tail = "\n" + parent.indent + parent.tail.lstrip()


def _gap(first: Entry, second: Entry) -> str:
    together = first.kind == second.kind and first.kind in _ONE_A_LINE
    return "\n" if together and (first.kind == "field" or "\n" not in first.head + second.head) else "\n\n"
