"""What the workspace declares. Symbols compare by identity."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from autoclaude.csharp.types import VOID, Type

if TYPE_CHECKING:
    from autoclaude.csharp.bound import Block, Call, Expr, NewException
    from autoclaude.syntax.outline import Member

Access = Literal["public", "internal", "protected", "private"]
Role = Literal[
    "", "main", "test", "to_string", "equals", "hash_code", "compare_to", "get_enumerator", "dispose", "compare"
]


@dataclass(eq=False, kw_only=True, repr=False)
class Declaration:
    name: str
    path: str = ""
    member: Member | None = None
    """The unit of porting that holds it. What the binder synthesises belongs to the member that implies it."""
    start: int = 0
    end: int = 0
    access: Access = "private"
    comments: list[str] = field(default_factory=list)
    """The comments before it (and after it on its last line), as written, doc comments too."""
    attributes: list[tuple[str, list[Expr]]] = field(default_factory=list)
    """Names without the `Attribute` suffix, and the positional arguments."""
    attribute_options: list[dict[str, Expr]] = field(default_factory=list)
    """The named arguments of each attribute."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}>"


@dataclass(eq=False)
class TypeParameter:
    name: str
    constraints: list[Type] = field(default_factory=list)
    keywords: set[str] = field(default_factory=set)
    """Among `class`, `struct`, `new`, `notnull`, `in` and `out`."""


@dataclass(eq=False, kw_only=True, repr=False)
class Variable:
    name: str
    type: Type
    kind: Literal["local", "parameter", "temporary"] = "local"
    """A temporary is made by the binder; its name is a readable hint and need not be unique."""
    modifier: Literal["", "ref", "out", "params"] = ""
    is_in: bool = False
    """It is passed like a plain parameter, though C# would let it see changes to the argument."""
    constant: Expr | None = None
    """The folded `Literal` of a `const`."""
    start: int = 0
    attributes: list[tuple[str, list[Expr]]] = field(default_factory=list)
    """Of a parameter, each with its positional arguments."""

    def __repr__(self) -> str:
        return f"<Variable {self.name}>"


@dataclass(eq=False, kw_only=True, repr=False)
class Field(Declaration):
    """Anything stored: also an auto-property, a field-like event, an enum case, a captured primary parameter."""

    owner: TypeSymbol
    type: Type
    kind: Literal["field", "property", "event", "case", "captured"] = "field"
    static: bool = False
    readonly: bool = False
    constant: Expr | None = None
    """The folded `Literal` of a constant or an enum case (of the underlying type)."""
    initializer: Expr | None = None
    """For static fields and constants. Instance initialisers are bound into the constructors."""


@dataclass(eq=False, kw_only=True, repr=False)
class Method(Declaration):
    """Anything with code. An accessor has its property's name (`Item` for an indexer), an operator its symbol.

    An extension method is static, and its receiver is its first parameter. An auto-property that is virtual, overrides
    or implements has a `Field` and synthesised accessors too; only accesses that may dispatch call those.
    Every class and struct has its constructors, synthesised if need be (default, primary, a struct's parameterless
    one). A body starts with the instance initialisers, as assignments, unless it chains to `this(...)`.
    """

    owner: TypeSymbol
    kind: Literal[
        "method", "constructor", "static_constructor", "getter", "setter", "operator", "conversion", "lambda", "local"
    ] = "method"
    parameters: list[Variable] = field(default_factory=list)
    result: Type = VOID
    """As declared: `Task<int>` for an async method, and void for a constructor."""
    type_parameters: list[TypeParameter] = field(default_factory=list)
    static: bool = False
    virtual: bool = False
    """It may be overridden or implemented: virtual, abstract, override, or an interface's instance member."""
    overrides: Method | None = None
    implements: list[Method] = field(default_factory=list)
    """The workspace's interface methods that it implements, for its owner or for a class derived from it."""
    role: Role = ""
    """The library contract that it fulfils. `equals` is `Equals(T)` if there is one, else `Equals(object)`."""
    is_async: bool = False
    is_iterator: bool = False
    synthesized: bool = False
    parent: Method | None = None
    """The method around a lambda or a local function."""
    chain: Call | NewException | None = None
    """A constructor's `this(...)` or `base(...)`, an implicit one too. None where the base is `object` or opaque."""
    body: Block | None = None
    """An expression body is a block of one `Return` or `Evaluate`. None if it is abstract or extern."""


@dataclass(eq=False, kw_only=True, repr=False)
class TypeSymbol(Declaration):
    """A type, with its partial declarations merged. Delegates have none: their types are structural."""

    kind: Literal["class", "struct", "interface", "enum"]
    full_name: str
    outer: TypeSymbol | None = None
    type_parameters: list[TypeParameter] = field(default_factory=list)
    """Those of the outer types come first."""
    base: Type | None = None
    """A declared, exception or unknown type; an enum's underlying type. None for `object` and `EventArgs`."""
    interfaces: list[Type] = field(default_factory=list)
    """As listed, those of the library too."""
    static: bool = False
    abstract: bool = False
    sealed: bool = False
    record: bool = False
    wraps: bool = False
    """It is made up, to show the object in its one field as another instance of a variant interface."""
    fields: list[Field] = field(default_factory=list)
    methods: list[Method] = field(default_factory=list)

    @property
    def type(self) -> Type:
        return Type("declared", self.name, tuple(Type("parameter", p.name) for p in self.type_parameters), self)


@dataclass(eq=False)
class Program:
    """The bound workspace. Top-level statements are `Program.Main`."""

    types: list[TypeSymbol] = field(default_factory=list)
    finishers: dict[Method, Method] | None = None
    """The method that finishes each constructor which was split. None until the program is simplified."""
