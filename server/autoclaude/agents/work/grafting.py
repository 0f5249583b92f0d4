"""Puts an agent's Rust where the draft of its member goes. It writes no file, and changes no other member's Rust."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autoclaude.errors import AutoClaudeError
from autoclaude.port import imports, pieces
from autoclaude.port.conversion import Plan
from autoclaude.port.crates import CrateEditor
from autoclaude.port.files import Change, Files, normalised
from autoclaude.port.layout import Place
from autoclaude.port.pieces import Piece
from autoclaude.port.placement import Placed, Written
from autoclaude.rust.index import Address, Entry, Located, RustFile, count_gaps, index, parses
from autoclaude.rust.index_tokens import code, words


class Unusable(AutoClaudeError):
    """The Rust cannot be placed, by its author's fault."""


@dataclass(frozen=True)
class Graft:
    changes: Sequence[Change]
    """Those of the plan, and the agent's on top."""
    items: Sequence[Written]
    """The member's own, and then its helpers, as they will be."""
    lines: Sequence[tuple[Path, range]]
    """Where those are, counted from 1."""
    gaps: int
    code: str
    is_draft: bool
    """Whether the agent changed nothing."""


def graft(plan: Plan, placed: Placed, rust: str | None, earlier: Collection[tuple[Address, str]]) -> Graft:
    """With no `rust`, the draft is the answer. `earlier` are the items that an agent wrote for this member before."""
    grafter = _Grafter(plan, placed, earlier)
    if rust is not None:
        grafter.take(normalised(rust).strip())
    return grafter.finish()


class _Grafter:
    def __init__(self, plan: Plan, placed: Placed, earlier: Collection[tuple[Address, str]]) -> None:
        self._plan, self._earlier = plan, earlier
        layout = plan.drafting.layout
        self._editor = CrateEditor(layout, Files({change.path: change.after for change in plan.changes}))
        self._home = layout.places[placed.draft.path]
        by_file = {place.file: place for place in layout.places.values()}
        self._places = {item.address: by_file.get(item.file, self._home) for item in placed.items}
        self._drafted = {piece.address: piece for item in placed.draft.items for piece in pieces.pieces_of(item)}
        self._draft_uses = placed.draft.uses
        self._main = next((piece for piece in self._drafted.values() if not _is_frame(piece)), None)
        self._has_lost_gaps = bool(placed.draft.gaps and not placed.items)
        self._is_draft = True

    def take(self, rust: str) -> None:
        fields, rest = self._fields_in(rust)
        if not parses(rest):
            raise Unusable("The Rust does not parse. Send whole items, as the draft shows them, without Markdown.")
        file = index(rest)
        given = [*fields, *(self._addressed(piece, rust) for piece in pieces.cut(file))]
        given = [
            piece
            for piece in given
            if piece.address.kind != "comment" and (piece.scopes or piece.address.kind != "use")
        ]
        self._check(given)
        for at, piece in enumerate(given):
            self._put(piece, given[:at], given[at + 1 :])
        self._editor.provide(self._home, [piece.text for piece in given], imports.imported(file), ())
        named = {word for piece in self._drafted.values() for word in words(piece.text)}
        for path in sorted(self._draft_uses):
            if imports.bound_name(path) in named - {"_"}:
                self._editor.remove_if_unused(self._home, path)

    def finish(self) -> Graft:
        found = [
            (place.file, file, located)
            for address, place in self._places.items()
            for file in [self._editor.file(place)]
            for located in file.find(address)[:1]
        ]
        proper = [
            (path, file.line(each.entry) + 1, each.entry) for path, file, each in found if not each.entry.is_scope
        ]
        changes = {change.path: change for change in self._plan.changes}
        for change in self._editor.changes():
            changes[change.path] = replace(changes.get(change.path, change), after=change.after)
        return Graft(
            changes=list(changes.values()),
            items=[Written(path, each.address, each.entry.digest) for path, _, each in found],
            lines=[(path, range(line, line + entry.text.count("\n") + 1)) for path, line, entry in proper],
            gaps=sum(count_gaps(entry.text) for _, _, entry in proper) + (self._has_lost_gaps and not found),
            code="\n\n".join(entry.unindented for _, _, entry in proper),
            is_draft=self._is_draft,
        )

    def _fields_in(self, rust: str) -> tuple[list[Piece], str]:
        """A property's field stands in a paragraph of its own, as in the draft."""
        own = {address.path.rpartition(".")[2]: p for address, p in self._drafted.items() if address.kind == "field"}
        fields, rest = [], []
        for paragraph in rust.split("\n\n"):
            holder = f"struct Holder {{\n{paragraph}\n}}"
            entries = (index(holder).entries[0].children or []) if own and parses(holder) else []
            if entries and all(entry.name in own for entry in entries):
                fields += [replace(own[entry.name], text=pieces.with_comma(entry.unindented)) for entry in entries]
            else:
                rest.append(paragraph)
        return fields, "\n\n".join(rest)

    def _addressed(self, piece: Piece, rust: str) -> Piece:
        """A method may come without its `impl`."""
        if piece.scopes or piece.address in self._drafted or piece.address.kind not in ("fn", "const"):
            return piece
        for address, drafted in self._drafted.items():
            if address.kind == piece.address.kind and address.path.endswith(f"::{piece.address.path}"):
                return replace(piece, address=address, scopes=drafted.scopes)
        is_method = "self" in code(piece.text) or f"Self::{piece.address.path}" in rust
        if is_method and self._main and self._main.scopes:
            path = f"{self._main.scopes[-1].address.path}::{piece.address.path}"
            return replace(piece, address=Address(piece.address.kind, path), scopes=self._main.scopes)
        return piece

    def _check(self, given: Sequence[Piece]) -> None:
        addresses = [piece.address for piece in given if not _is_frame(piece)]
        if self._main and self._main.address not in addresses:
            kind, path = self._main.address
            raise Unusable(f"The Rust must define the {kind} {path}, which other members' drafts refer to.")
        for piece in given:
            kind, path = piece.address
            if kind in ("header", "other") or (kind == "mod" and not piece.entry().is_scope):
                raise Unusable(f"Only items can be submitted, and not `{piece.text.splitlines()[0]}`.")
            if addresses.count(piece.address) > 1:
                raise Unusable(f"The Rust defines the {kind} {path} twice.")

    def _put(self, piece: Piece, earlier: Sequence[Piece], later: Sequence[Piece]) -> None:
        place = self._places.get(piece.address, self._home)
        file = self._editor.file(place)
        old = next(iter(file.find(piece.address)), None)
        is_own = piece.address in self._places or (old and (piece.address, old.entry.digest) in self._earlier)
        if old is None:
            if not (_is_frame(piece) and any(piece in other.scopes for other in later)):
                pieces.insert(file, piece, [*self._drafted.values(), *earlier], later)
            self._adopt(piece, place)
        elif old.entry.is_scope and piece is not self._main and (_is_frame(piece) or not is_own):
            return
        elif is_own:
            self._places[piece.address] = place
            self._replace(file, old, piece)
        elif code(old.entry.text) != code(piece.text):
            raise Unusable(_not_yours(piece.address))

    def _adopt(self, helper: Piece, place: Place) -> None:
        self._is_draft = False
        if not _is_frame(helper):
            self._places[helper.address] = place

    def _replace(self, file: RustFile, old: Located, piece: Piece) -> None:
        others = {field.name: field for field in self._others_fields(old)}
        if piece.digest in old.entry.digests_without(others) or piece.digest == old.entry.digest:
            return
        for field in (piece.entry().children or ()) if others else ():
            if (theirs := others.pop(field.name, None)) and code(theirs.text) != code(field.text):
                raise Unusable(_not_yours(Address("field", f"{piece.address.path}.{field.name}")))
        pieces.replace(file, old, piece, others)
        self._is_draft = False

    def _others_fields(self, old: Located) -> Iterator[Entry]:
        """Of a struct: those that its properties put there."""
        if old.address.kind == "struct" and (drafted := self._drafted.get(old.address)):
            own = {field.name for field in drafted.entry().children or ()}
            yield from (field for field in old.entry.children or () if field.name not in own)


def _is_frame(piece: Piece) -> bool:
    """What holds items, and is shared by the members whose items they are."""
    return piece.address.kind in ("impl", "mod", "comment")


def _not_yours(address: Address) -> str:
    return f"The {address.kind} {address.path} is not this task's to change. Leave it out, or give yours another name."
