"""The tables of what the workspace declares, and the scopes that names are looked up in."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from tree_sitter import Node

from autoclaude.catalogue.model import TypeName
from autoclaude.csharp.binder.catalog import LibraryIndex
from autoclaude.csharp.bound import Expr
from autoclaude.csharp.symbols import Declaration, Field, Method, TypeParameter, TypeSymbol, Variable
from autoclaude.csharp.types import Type
from autoclaude.syntax.outline import Member
from autoclaude.syntax.parsing import Parsed


@dataclass(eq=False)
class Level:
    """A namespace, with the `using` directives written at its top."""

    name: str
    outer: Level | None
    namespaces: list[str] = field(default_factory=list)
    aliases: dict[str, tuple[Node, Scope]] = field(default_factory=dict)
    statics: list[tuple[Node, Scope]] = field(default_factory=list)

    def outwards(self) -> Iterator[Level]:
        level: Level | None = self
        while level:
            yield level
            level = level.outer


@dataclass(frozen=True, eq=False)
class Scope:
    """A place in a file, as far as the names of types go."""

    registry: Registry
    path: str
    parsed: Parsed
    level: Level
    owner: TypeSymbol | None = None
    parameters: Mapping[str, TypeParameter] = field(default_factory=dict)

    def name(self, node: Node) -> str:
        return self.parsed.text(node).removeprefix("@")

    def modifiers(self, node: Node) -> set[str]:
        return {self.parsed.text(child) for child in node.children if child.type == "modifier"}

    def with_parameters(self, parameters: Iterable[TypeParameter]) -> Scope:
        added = {parameter.name: parameter for parameter in parameters}
        return replace(self, parameters={**self.parameters, **added}) if added else self


@dataclass(eq=False)
class DelegateDeclaration:
    name: str
    full_name: str
    path: str
    node: Node
    scope: Scope
    type_parameters: list[TypeParameter]
    resolving: bool = False


@dataclass(eq=False)
class Property:
    """A property, an indexer or an event. An event's getter adds a handler, and its setter removes one."""

    name: str
    owner: TypeSymbol
    type: Type
    modifiers: set[str]
    storage: Field | None = None
    getter: Method | None = None
    setter: Method | None = None
    automatic: bool = False
    event: bool = False
    overridden: bool = False
    overrides: Property | None = None

    @property
    def static(self) -> bool:
        return "static" in self.modifiers


Origin = tuple[str, int]
Named = TypeSymbol | DelegateDeclaration
TypeMember = Field | Property | Method


@dataclass(eq=False)
class Details:
    """What binding needs to know of a type, beyond its symbol."""

    parts: list[tuple[Node, Scope]] = field(default_factory=list)
    partial: bool = False
    has_header: bool = False
    members: dict[str, list[TypeMember]] = field(default_factory=dict)
    """By name; indexers are under `this`, constructors under `new`, and operators under their symbols."""
    explicit: list[tuple[Type, Property | Method]] = field(default_factory=list)
    collection: Field | None = None
    """What stands for its base class, if that is a collection of the library."""
    primary: Method | None = None
    positional: list[tuple[Variable, Field]] = field(default_factory=list)
    """The primary constructor's parameters that are stored."""

    def add(self, name: str, member: TypeMember) -> None:
        self.members.setdefault(name, []).append(member)


@dataclass(frozen=True)
class Source:
    """Syntax that waits to be bound."""

    node: Node
    scope: Scope


@dataclass(frozen=True)
class Extension:
    member: Method | Property
    namespace: str
    static_on: Type | None = None
    """The type that a static member of an extension block extends."""


TaughtResult = Callable[[Parsed, Node, Expr], tuple[bool, TypeName | None]]
"""Whether a lesson translates some unknown code, and the type that the lesson gives it."""


class Registry:
    def __init__(self, index: LibraryIndex, mapped: Collection[str], taught_result: TaughtResult | None = None) -> None:
        self.taught_result = taught_result
        self.library = index
        self.mapped = frozenset(name.partition("<")[0].strip() for name in mapped)
        self.globals = Level("", None)
        self.namespaces: set[str] = set()
        self.named: dict[tuple[str | TypeSymbol, str, int], list[Named]] = {}
        self.by_simple_name: dict[tuple[str, int], list[Named]] = {}
        self.details: dict[TypeSymbol, Details] = {}
        self.bases: set[tuple[str, TypeSymbol | None]] | None = None
        """The types that others derive from, once that has been asked."""
        self.stand_ins: dict[str, TypeSymbol] = {}
        """Interfaces of the library that the binder has declared in the workspace."""
        self.wrappers: dict[tuple[Type, Type], Method] = {}
        """The constructor of the class that makes one instance of a variant interface into another."""
        self.collection_flows: dict[Origin, set[Origin | str]] = {}
        """What is converted to each collection's interface: other such interfaces, and classes by name."""
        self.collection_users: dict[Origin, set[TypeSymbol]] = {}
        self.collection_classes: dict[Origin, str] = {}
        self.method_parameters: set[Origin] = set()
        """Those of the interfaces that are the types of methods' parameters."""
        self.has_collection_mismatch = False
        self.extensions: dict[str, list[Extension]] = {}
        self.outlines: dict[str, dict[int, Member]] = {}
        """Each file's members, by the id of their nodes."""
        self.declared_at: dict[Declaration, Source] = {}
        self.initializers: dict[Field, Source] = {}
        self.defaults: dict[Variable, Source] = {}
        self.backing: dict[Method, Field] = {}
        """What `field` means in an accessor."""
        self.evaluated: set[Field] = set()
        self.claimed: dict[str, set[tuple[int, int]]] = {}
        """The comments of each file that have found their place."""
