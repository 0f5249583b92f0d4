"""What the translator is told of the user's Rust. Everything here is a plain value, with its names resolved."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from autoclaude.rust.declarations import Declared, ItemPath, RustType
from autoclaude.rust.no_std import Std


@dataclass(frozen=True)
class Home:
    """The paths of an item that stands in a module. Each starts with the crate's name."""

    definition: ItemPath
    scope: ItemPath = ()
    """The module inside which `definition` can be used. The empty path is everywhere."""
    in_crate: ItemPath | None = None
    """A path that serves anywhere in its crate."""
    outside: ItemPath | None = None


@dataclass(frozen=True)
class RealItem:
    """A function, a constant, a static or a field."""

    declared: Declared
    home: Home
    """Its own, or that of the type or trait that holds it."""
    is_held: bool = False
    scope: ItemPath = ()
    trait: Home | None = None
    """The trait that declares it."""

    @property
    def name(self) -> str:
        return self.declared.name

    @property
    def type(self) -> RustType:
        return self.declared.type


@dataclass(frozen=True)
class RealType:
    declared: Declared
    home: Home
    members: tuple[RealItem, ...] = ()
    """Its fields, and what its `impl` blocks hold apart from unedited drafts."""
    traits: tuple[RustType, ...] = ()
    """Those that it derives or implements."""
    block: str = ""
    """The header of its first inherent `impl`."""

    def has(self, trait: str) -> bool:
        return any(each.name == trait for each in self.traits)

    @property
    def fields(self) -> list[RealItem]:
        return [member for member in self.members if member.declared.kind == "field"]


@dataclass(frozen=True)
class TypeLink:
    """What a C# type became."""

    data: ItemPath | None = None
    """A struct, an enum or an alias."""
    trait: ItemPath | None = None
    values: tuple[RealItem, ...] = ()
    """The constants and statics that may be its static fields."""
    names: Mapping[str, str] = field(default_factory=dict)
    """The Rust names of those fields and cases that do not go by their C# or drafted name."""
    is_ours: bool = False
    """It is an edited draft."""
    is_final: bool = False
    """Its declaration is linked to a person's Rust, so no conversion will add a constant to it."""


@dataclass(frozen=True)
class Override:
    """The function of a person's trait that a method overrides, where its base class is not in the C#."""

    item: RealItem
    lifetimes: tuple[str, ...] = ()
    """Those of the trait."""
    block: str = ""
    """The header of the `impl` that its type has of the trait already."""


@dataclass(frozen=True)
class CrateStyle:
    error: RustType | None = None
    """What most of its functions fail with."""
    std: Std = "always"
    has_hashbrown: bool = False
    edition: int = 2024
    is_theirs: bool = False
    """It holds linked Rust that was never a draft."""


_USUAL = CrateStyle()


@dataclass(frozen=True)
class Ported:
    members: Mapping[tuple[str, str], tuple[RealItem, ...]] = field(default_factory=dict)
    """By a C# member's path and name. Empty if nothing that it is linked to can be called."""
    links: Mapping[str, TypeLink] = field(default_factory=dict)
    """By a C# type's name as a member."""
    types: Mapping[ItemPath, RealType] = field(default_factory=dict)
    """The linked types, and the others that the signatures name."""
    crates: Mapping[str, CrateStyle] = field(default_factory=dict)
    modules: Mapping[tuple[str, str], ItemPath] = field(default_factory=dict)
    """The Rust module of each member that does not go to that of its file."""
    results: Mapping[ItemPath, RustType] = field(default_factory=dict)
    """The modules in which `Result` is an alias, with the error type that it fills in."""
    overrides: Mapping[tuple[str, str], Override] = field(default_factory=dict)
    errors: Mapping[ItemPath, RustType] = field(default_factory=dict)
    """What most functions in and below a module fail with, where there are several."""
    aliases: Mapping[RustType, Home] = field(default_factory=dict)
    """The alias, such as `VmResult`, by which several functions name the results with an error type."""
    clashing: tuple[str, ...] = ()
    """The types whose names mean something else in the modules that they go to."""

    def error_in(self, module: ItemPath) -> RustType | None:
        around = (module[:end] for end in range(len(module), 1, -1))
        return next(filter(None, map(self.errors.get, around)), None) or self.style(module[0]).error

    def style(self, crate: str) -> CrateStyle:
        return self.crates.get(crate, _USUAL)
