"""What the translator takes and gives. Everything here is a plain value."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from autoclaude.catalogue.lessons import Lesson, TypeMapping
from autoclaude.interpreter import record
from autoclaude.syntax.outline import Member
from autoclaude.syntax.parsing import Parsed
from autoclaude.translate.ported.inputs import Ported

Pin = Mapping[str, Any]
"""What accepting a member fixed. It is JSON, and only the translator reads it."""


@dataclass(frozen=True)
class Unit:
    """A C# file and the Rust module that mirrors it."""

    path: str
    parsed: Parsed
    crate: str
    """The crate's name as Rust code spells it."""
    module: tuple[str, ...]
    """The module's path inside the crate; empty for the crate's root."""
    below: frozenset[str] = frozenset()
    """The other crates that its own depends on, directly or not."""


@dataclass(frozen=True)
class Inputs:
    units: Sequence[Unit]
    lessons: Sequence[Lesson] = ()
    mappings: Sequence[TypeMapping] = ()
    pins: Mapping[str, Pin] = field(default_factory=dict)
    """By member name."""
    conventions: Mapping[str, Any] = field(default_factory=dict)
    """The parsed `conventions.toml`."""
    names: Mapping[str, str] = field(default_factory=dict)
    """What people have called members, by the members' full names."""
    ported: Ported = field(default_factory=Ported)
    """The Rust that a person wrote or edited, which new Rust must fit."""


@dataclass(frozen=True)
class Gap:
    """C# that became a `todo!("…")`."""

    file: str
    line: int
    construct: str
    csharp: str


def is_knock_on(construct: str) -> bool:
    """The gap is there only because another one left a type unknown."""
    is_on_unknown = construct.startswith(("?.operator", "?[")) or construct.endswith(" ?")
    return is_on_unknown or construct in ("conversion", "variable of a gap")


@dataclass(frozen=True)
class Note:
    """A deliberate difference in behaviour, or the reason for a decision."""

    file: str
    line: int
    text: str


@record(slots=True)
class Origin:
    """One entry of a source map: characters of an item's text, and the C# bytes that they came from."""

    rust_start: int
    rust_end: int
    csharp_start: int
    csharp_end: int
    pattern: str | None = None
    coercion: bool = False


@dataclass(frozen=True)
class Item:
    """One Rust item, unindented, with its comments and attributes."""

    kind: Literal["fn", "struct", "enum", "trait", "impl", "const", "static", "type", "macro", "field"]
    name: str
    """An `impl` is named by its header. A `field` is `Type.field`; it is written as a part of its struct."""
    text: str
    container: str = ""
    """The header of the block that holds it (`impl Account`, `impl Shape for Square`, `pub trait Shape`), if any."""
    stub: str | None = None
    """For a function with a body: the same signature over a bare `todo!()`."""
    origins: tuple[Origin, ...] = field(default=(), hash=False)


@dataclass(frozen=True)
class Draft:
    """Rust for a selection or a snippet."""

    rust: str
    gaps: tuple[Gap, ...] = ()
    notes: tuple[Note, ...] = ()
    patterns: tuple[str, ...] = ()
    """The ids of the lessons and catalogue entries that were applied."""


@dataclass(frozen=True)
class MemberDraft:
    """Rust for one member, with all that its file and crate must provide."""

    member: Member
    path: str
    items: tuple[Item, ...]
    """The main item comes first. Empty where Rust needs nothing, as for a static class without fields."""
    gaps: tuple[Gap, ...]
    notes: tuple[Note, ...]
    patterns: tuple[str, ...]
    uses: frozenset[str]
    """Paths to import, such as `std::rc::Rc`, `crate::dotnet` or `crate::bank::account::Account`."""
    crates: frozenset[str]
    """The outside crates that the items name, by their names in Cargo.toml."""
    needs: tuple[tuple[str, str], ...]
    """The path and name of each member that the items refer to: its own type, other types, and callees."""
    binding: str
    """A digest of the bound types and callees. An exact segment applies only where it is equal."""
    pin: Pin
    local_types: Mapping[int, str] = field(default_factory=dict)
    """The Rust type of each local variable, by the offset of its first value in the C#."""
