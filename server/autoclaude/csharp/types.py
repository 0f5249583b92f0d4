"""C# types as values."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import field, replace
from operator import is_
from typing import TYPE_CHECKING, Literal

from autoclaude.interpreter import record

if TYPE_CHECKING:
    from autoclaude.csharp.symbols import TypeSymbol

Kind = Literal[
    "primitive",  # bool, char and the binary numbers, by keyword
    "string",
    "object",
    "void",
    "null",  # the literal's own type, and that of a throw expression
    "unknown",  # named as the source spells it
    "array",  # named "[]", "[,]", ...; one argument
    "tuple",  # named "()", "KeyValuePair", "Tuple" or "anonymous"; they differ in how they print, and as to null
    "nullable",  # Nullable<T>; one argument
    "delegate",  # every delegate type, by structure: the parameters, then the result
    "parameter",  # a type parameter
    "declared",  # declared in the workspace; `symbol` is set
    "library",  # in the catalogue (after `same_as`), or a contract such as IComparable<T>; decimal too
    "exception",  # an exception class of the library
    "mapped",  # mapped to a Rust type by the user
]


@record(slots=True)
class Type:
    kind: Kind
    name: str
    arguments: tuple[Type, ...] = ()
    symbol: TypeSymbol | None = None
    labels: tuple[str | None, ...] = field(default=(), compare=False)
    annotated: bool = field(default=False, compare=False)
    """A reference type or an unconstrained parameter that was written with `?`."""
    written: str = field(default="", compare=False)
    """The source's name for a delegate, or for a library type that another stands in for (`IList`)."""
    passing: tuple[str, ...] = field(default=(), compare=False)
    """The `ref`, `out` or `params` of each of a delegate's parameters, if any has one."""
    origin: tuple[str, int] | None = field(default=None, compare=False, repr=False)
    """The file and offset where a collection's interface was written, if the binder may put a class in its place."""

    def substitute(self, types: Mapping[str, Type]) -> Type:
        if self.kind == "parameter":
            found = types.get(self.name, self)
            return replace(found, annotated=True) if self.annotated and not found.annotated else found
        if not self.arguments:
            return self
        arguments = tuple([argument.substitute(types) for argument in self.arguments])
        return self if all(map(is_, arguments, self.arguments)) else replace(self, arguments=arguments)

    @property
    def is_integer(self) -> bool:
        return self.kind == "primitive" and self.name in INTEGERS

    @property
    def is_float(self) -> bool:
        return self.kind == "primitive" and self.name in ("float", "double")

    @property
    def is_enum(self) -> bool:
        return self.symbol is not None and self.symbol.kind == "enum"

    @property
    def unwrapped(self) -> Type:
        """`T` for `Nullable<T>`, else the type itself."""
        return self.arguments[0] if self.kind == "nullable" else self

    def __str__(self) -> str:
        arguments = ", ".join(map(str, self.arguments))
        if self.kind in ("array", "nullable"):
            return arguments + self.name
        if self.kind == "tuple":
            return f"({arguments})"
        return f"{self.name}<{arguments}>" if arguments else self.name


# Bits, and whether there is a sign.
INTEGERS: Mapping[str, tuple[int, bool]] = {
    "sbyte": (8, True),
    "byte": (8, False),
    "short": (16, True),
    "ushort": (16, False),
    "int": (32, True),
    "uint": (32, False),
    "long": (64, True),
    "ulong": (64, False),
    "nint": (64, True),
    "nuint": (64, False),
}

REFERENCE_TUPLES = ("Tuple", "anonymous")

SIZES = {"bool": 1, "char": 2, "float": 4, "double": 8, "decimal": 16} | {
    name: bits // 8 for name, (bits, _) in INTEGERS.items()
}

BOOL = Type("primitive", "bool")
CHAR = Type("primitive", "char")
INT = Type("primitive", "int")
LONG = Type("primitive", "long")
DOUBLE = Type("primitive", "double")
STRING = Type("string", "string")
OBJECT = Type("object", "object")
VOID = Type("void", "void")
NULL = Type("null", "null")
UNKNOWN = Type("unknown", "?")
ENUM = Type("library", "Enum")
EXCEPTION = Type("exception", "Exception")


def nullable(inner: Type) -> Type:
    return Type("nullable", "?", (inner,))


def sequence_of(element: Type) -> Type:
    return Type("library", "IEnumerable", (element,))
