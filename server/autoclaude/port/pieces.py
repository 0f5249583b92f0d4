"""Cuts Rust into the pieces that have an address, and puts pieces in their place in a file."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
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

    @cached_property
    def digest(self) -> str:
        return self.entry().digest

    def entry(self, indent: str = "") -> Entry:
        text = reindent(self.text, "", indent)
        is_field = self.address.kind == "field"
        file = index(f"struct Holder {{\n{text}\n}}" if is_field else text)
        found = (file.entries[0].children or []) if is_field else file.entries
        if len(found) == 1:
            return found[0]
        return Entry(self.address.kind, self.address.path.rpartition("::")[2], text)


@lru_cache(maxsize=4096)
def pieces_of(item: Item, *, stub: bool = False) -> tuple[Piece, ...]:
    text = (item.stub if stub and item.stub else item.text).strip()
    if item.kind == "field":
        owner = Piece(Address("struct", item.name.partition(".")[0]), "")
        return (Piece(Address("field", item.name), with_comma(text), (owner,)),)
    scopes = tuple(cut(index(_shell(item.container)))) if item.container else ()
    file = index(text)
    if not file.sound:
        # Rust that does not parse is still written out, for the user to see and repair.
        return (Piece(Address(item.kind, _prefix(scopes) + item.name), text, scopes),)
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
        piece = Piece(address, text, scopes, tuple(above))
        above.clear()
        yield piece
        if entry.is_scope:
            yield from _cut(entry.children or [], (*scopes, piece))


def _prefix(scopes: tuple[Piece, ...]) -> str:
    return f"{scopes[-1].address.path}::" if scopes else ""


def _shell(header: str) -> str:
    # rustfmt gives the brace its own line after a `where` clause.
    return f"{header}\n{{}}" if "\nwhere" in header else f"{header} {{}}"


def insert(file: RustFile, piece: Piece, earlier: Iterable[Piece] = (), later: Iterable[Piece] = ()) -> bool:
    """Puts a piece beside the nearest of its neighbours that is there. False if a field has no struct to go in."""
    earlier, later = list(earlier), list(later)
    parent = _scope(file, piece, earlier, later)
    if parent is None:
        return False
    assert parent.children is not None
    indent = _child_indent(file, parent)
    at = _position(file, parent, earlier, later)
    for entry in [*_new_comments(piece, parent, indent), piece.entry(indent)]:
        _insert_at(parent, at, entry, indent)
        at += 1
    file.changed()
    return True


def replace(file: RustFile, old: Located, piece: Piece, kept_fields: Container[str] = ()) -> None:
    assert old.parent.children is not None
    new = piece.entry(old.entry.indent)
    if old.entry.is_scope:
        old.entry.head = new.head
        return
    new.lead = old.entry.lead
    for field in old.entry.children or ():
        if field.name in kept_fields and _with_fields(new):
            _insert_at(new, len(new.children or ()), field, field.indent or new.indent + _INDENT)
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


def _scope(file: RustFile, piece: Piece, earlier: list[Piece], later: list[Piece]) -> Entry | None:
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
    wanted = code(shell.text)[:-1]
    for block in blocks:
        header = code(block.head)
        if header == wanted or ("cfg" not in header and header[-len(wanted) :] == wanted):
            return block
    return None


def _with_fields(struct: Entry) -> Entry | None:
    if struct.children is None and code(struct.head)[-2:] == [struct.name, ";"] and struct.head.endswith(";"):
        struct.head, struct.children, struct.tail = struct.head[:-1] + " {", [], "}"
    for field in struct.children or ():
        field.head = with_comma(field.head)
    return struct if struct.children is not None else None


def with_comma(field: str) -> str:
    found = [token for token in tokens(field) if token.kind != "comment"]
    if not found or found[-1].text == ",":
        return field
    return f"{field[: found[-1].end]},{field[found[-1].end :]}"


def _child_indent(file: RustFile, parent: Entry) -> str:
    if parent is file.root:
        return ""
    return next((child.indent for child in parent.children or () if child.indent), parent.indent + _INDENT)


def _position(file: RustFile, parent: Entry, earlier: list[Piece], later: list[Piece]) -> int:
    siblings = parent.children or []
    positions = {entry: at for at, entry in enumerate(siblings)}

    def position_of(neighbour: Piece) -> int | None:
        for address in (neighbour.address, *(scope.address for scope in neighbour.scopes)):
            for located in reversed(file.find(address)):
                if located.parent is parent:
                    return positions[located.entry]
        return None

    before = [at for at in map(position_of, earlier) if at is not None]
    if before:
        return max(before) + 1
    if (at := next((at for at in map(position_of, later) if at is not None), None)) is not None:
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
