"""Builds types, and answers the questions about them that need no scope."""

from __future__ import annotations

from collections.abc import Container, Iterable
from dataclasses import replace

from autoclaude.csharp.exceptions import BASES
from autoclaude.csharp.types import INT, UNKNOWN, VOID, Type

DECIMAL = Type("library", "decimal")
FLOAT = Type("primitive", "float")
BYTE = Type("primitive", "byte")
UNTYPED = Type("unknown", "untyped")
"""Of an expression that takes its type from its context. It never leaves the binder."""

COMPARER_METHODS = {"IComparer": "Compare", "IEqualityComparer": "Equals"}
"""A value of one of these interfaces is the delegate that calls this method."""
_UNARY_NAMES = {"+": "Plus", "-": "Negate", "!": "Not", "~": "Complement", "++": "Increment", "--": "Decrement"}
_BINARY_NAMES = {
    **{"+": "Add", "-": "Subtract", "*": "Multiply", "/": "Divide", "%": "Remainder", "&": "And", "|": "Or"},
    **{"^": "Xor", "<<": "ShiftLeft", ">>": "ShiftRight", ">>>": "ShiftRightUnsigned", "==": "AreEqual"},
    **{"!=": "Differ", "<": "IsLess", "<=": "IsAtMost", ">": "IsGreater", ">=": "IsAtLeast"},
}


def operator_name(symbol: str, operands: int) -> str:
    return (_UNARY_NAMES if operands == 1 else _BINARY_NAMES).get(symbol, "Operate")


def primitive(name: str) -> Type:
    return Type("primitive", name)


def array_of(element: Type, rank: int = 1) -> Type:
    return Type("array", f"[{',' * (rank - 1)}]", (element,))


def tuple_of(items: Iterable[Type], labels: Iterable[str | None] = (), name: str = "()") -> Type:
    names = tuple(labels)
    return Type("tuple", name, tuple(items), labels=names if any(names) else ())


def pair_of(key: Type, value: Type) -> Type:
    return tuple_of((key, value), ("Key", "Value"), "KeyValuePair")


def delegate_of(parameters: Iterable[Type], result: Type, written: str = "", passing: Iterable[str] = ()) -> Type:
    modifiers = tuple(passing)
    return Type(
        "delegate", "delegate", (*parameters, result), written=written, passing=modifiers if any(modifiers) else ()
    )


def comparer_of(element: Type) -> Type:
    """A value of type `IComparer<T>` is a comparison: that is all that can be done with it."""
    return delegate_of((element, element), INT, "IComparer")


def is_comparison(type_: Type) -> bool:
    return type_.kind == "delegate" and type_.written in ("IComparer", "Comparison")


def task_of(result: Type) -> Type:
    return Type("library", "Task", () if result == VOID else (result,))


def awaited(task: Type) -> Type | None:
    if task.kind == "library" and task.name == "Task":
        return task.arguments[0] if task.arguments else VOID
    return None


def is_sequence(type_: Type) -> bool:
    return type_.name == "IEnumerable" and type_.kind == "library"


def is_number(type_: Type) -> bool:
    """Among the types with numeric conversions: `char` too, but not `decimal`, which the catalogue has."""
    return type_.kind == "primitive" and type_.name != "bool"


def underlying(type_: Type) -> Type:
    return (type_.symbol.base or INT) if type_.symbol and type_.is_enum else type_


def plain(type_: Type) -> Type:
    """Without `Nullable` or a `?`."""
    return replace(type_, annotated=False) if type_.annotated else type_.unwrapped


def same_constructor(first: Type, second: Type) -> bool:
    """Whether they differ at most in their arguments."""
    return (
        first.kind == second.kind
        and (first.name == second.name or first.kind == "tuple")
        and first.symbol is second.symbol
        and len(first.arguments) == len(second.arguments)
    )


def same(first: Type, second: Type) -> bool:
    """Equal, but for the flavour of tuples."""
    return first == second or (same_constructor(first, second) and all(map(same, first.arguments, second.arguments)))


def mentions(type_: Type, names: Container[str]) -> bool:
    if type_.kind == "parameter":
        return type_.name in names
    return any(mentions(argument, names) for argument in type_.arguments)


def specificity(type_: Type) -> int:
    """How many of its parts are not type parameters."""
    return 0 if type_.kind == "parameter" else 1 + sum(map(specificity, type_.arguments))


def is_vague(type_: Type) -> bool:
    """Whether some part of it comes from an expression that could not be bound."""
    return type_ == UNKNOWN or any(map(is_vague, type_.arguments))


def arguments_of(type_: Type) -> dict[str, Type]:
    if type_.symbol is None:
        return {}
    return {each.name: argument for each, argument in zip(type_.symbol.type_parameters, type_.arguments, strict=False)}


def base_of(type_: Type) -> Type | None:
    if type_.kind == "exception":
        return Type("exception", base) if (base := BASES.get(type_.name)) else None
    if type_.symbol is None or type_.symbol.base is None or type_.is_enum:
        return None
    return type_.symbol.base.substitute(arguments_of(type_))


def lineage_of(type_: Type) -> list[Type]:
    """The type and its base classes."""
    found = [type_]
    while base := base_of(found[-1]):
        found.append(base)
    return found


def ancestry(type_: Type) -> list[Type]:
    """The type, its base classes, and then all their interfaces."""
    found = lineage_of(type_)
    for current in found:
        for listed in current.symbol.interfaces if current.symbol else ():
            if (interface := listed.substitute(arguments_of(current))) not in found:
                found.append(interface)
    return found
