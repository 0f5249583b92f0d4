"""The catalogue and the types that the translator itself knows, in the binder's terms."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from autoclaude.catalogue.loader import Catalogue, load, type_key
from autoclaude.catalogue.model import Entry, LibraryType, TypeName
from autoclaude.csharp.binder.shapes import DECIMAL, comparer_of, delegate_of, is_sequence, pair_of, primitive, tuple_of
from autoclaude.csharp.exceptions import BASES
from autoclaude.csharp.types import (
    BOOL,
    CHAR,
    INT,
    INTEGERS,
    OBJECT,
    REFERENCE_TUPLES,
    STRING,
    VOID,
    Type,
    nullable,
    sequence_of,
)

KEYWORDS: Mapping[str, Type] = {
    **{name: primitive(name) for name in (*INTEGERS, "bool", "char", "float", "double")},
    "decimal": DECIMAL,
    "string": STRING,
    "object": OBJECT,
    "void": VOID,
}
_SYSTEM_NAMES = {
    "Boolean": "bool",
    "Char": "char",
    "SByte": "sbyte",
    "Byte": "byte",
    "Int16": "short",
    "UInt16": "ushort",
    "Int32": "int",
    "UInt32": "uint",
    "Int64": "long",
    "UInt64": "ulong",
    "IntPtr": "nint",
    "UIntPtr": "nuint",
    "Single": "float",
    "Double": "double",
    "Decimal": "decimal",
    "String": "string",
    "Object": "object",
}
_HELD_AS = {"usize": INT, "Ordering": INT, "str": STRING, "text": STRING, "format": STRING}
CONTRACTS = frozenset({"IComparable", "IEquatable", "IDisposable", "IComparer", "IEqualityComparer"})
_BUILT_IN = frozenset(
    {("IComparable", 0), ("IComparable", 1), ("IEquatable", 1), ("IDisposable", 0), ("IEnumerable", 1)}
    | {("IEnumerator", 1), ("Task", 0), ("Task", 1), ("Enum", 0), ("EqualityComparer", 1)}
    | {("IAsyncDisposable", 0), ("ICloneable", 0), ("IFormattable", 0), ("INotifyPropertyChanged", 0)}
    | {("IObserver", 1), ("IObservable", 1), ("IProgress", 1)}
)
_VARIABLE = re.compile(r"[A-Z]\d?|T[A-Z][a-z]\w*")


class LibraryIndex:
    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self._types: dict[TypeName, Type] = {}
        self._overloads: dict[tuple[str, str], list[tuple[Entry, ...]]] = {}

    def named(self, name: str, arguments: tuple[Type, ...] = ()) -> Type | None:
        """The library's type of this simple name."""
        if name == "Randomizer" and not arguments:  # NUnit's subclass.
            return Type("library", "Random", written=name)
        if not arguments and (keyword := KEYWORDS.get(_SYSTEM_NAMES.get(name, name))):
            return keyword
        if structural := self._structural(name, arguments):
            return structural
        if name in BASES:
            return Type("exception", name)
        declared = self.catalogue.types.get(type_key(name, len(arguments)))
        if declared and declared.same_as:
            stand_in = self.type(declared.same_as).substitute(dict(zip(declared.parameters, arguments, strict=True)))
            return replace(stand_in, written=name)
        if declared or (name, len(arguments)) in _BUILT_IN or (name, len(arguments)) in self.catalogue.owners:
            return Type("library", name, arguments)
        return None

    def _structural(self, name: str, arguments: tuple[Type, ...]) -> Type | None:
        match name, arguments:
            case "Func", [*parameters, result]:
                return delegate_of(parameters, result, name)
            case (("Action" | "ThreadStart"), _):
                return delegate_of(arguments, VOID, name)
            case "Predicate", [_]:
                return delegate_of(arguments, BOOL, name)
            case "Converter", [source, result]:
                return delegate_of([source], result, name)
            case "Comparison", [element]:
                return delegate_of([element, element], INT, name)
            case (("IComparer" | "Comparer"), [element]):
                return comparer_of(element)
            case "IEqualityComparer", [element]:
                return delegate_of([element, element], BOOL, name)
            case "EventHandler", ([] | [_]):
                return delegate_of([replace(OBJECT, annotated=True), *(arguments or [OBJECT])], VOID, name)
            case "PropertyChangedEventHandler", []:
                change = Type("library", "PropertyChangedEventArgs")
                return delegate_of([replace(OBJECT, annotated=True), change], VOID, name)
            case "MatchEvaluator", []:
                return delegate_of([Type("library", "Match")], STRING, name)
            case (("EventArgs" | "Lock"), []):
                return replace(OBJECT, written=name)
            case "Nullable", [inner]:
                return nullable(inner)
            case "DictionaryEntry", []:
                return pair_of(OBJECT, OBJECT)
            case "KeyValuePair", [key, value]:
                return pair_of(key, value)
            case (("ValueTuple" | "Tuple"), [_, *_]):
                return tuple_of(arguments, name="Tuple" if name == "Tuple" else "()")
            case "ValueTask", ([] | [_]):
                return Type("library", "Task", arguments, written=name)
            case "IEnumerable", []:
                return replace(sequence_of(OBJECT), written=name)
            case "IEnumerator", []:
                return Type("library", name, (OBJECT,), written=name)
        return None

    def type(self, name: TypeName) -> Type:
        """A type in a signature. Its type parameters keep their names."""
        if name not in self._types:
            self._types[name] = self._translate(name)
        return self._types[name]

    def _translate(self, name: TypeName) -> Type:
        arguments = tuple(map(self.type, name.arguments))
        if name.name == "()":
            return tuple_of(arguments, name.labels)
        if name.name == "?":
            return nullable(arguments[0]) if self.is_value(arguments[0]) else replace(arguments[0], annotated=True)
        if name.name.startswith("["):
            return Type("array", name.name, arguments)
        if not arguments and _VARIABLE.fullmatch(name.name):
            return Type("parameter", name.name)
        return _HELD_AS.get(name.name) or self.named(name.name, arguments) or Type("unknown", name.name, arguments)

    def declaration(self, type_: Type) -> LibraryType | None:
        if type_.kind not in ("library", "string", "array"):
            return None
        return self.catalogue.types.get(type_key(type_.name, len(type_.arguments)))

    def is_value(self, type_: Type) -> bool:
        """Whether it is a struct in C#."""
        if type_.kind == "library":
            declared = self.declaration(type_)
            return type_.name in _STRUCTS or (
                declared is not None and declared.kind == "copy" and type_.name not in _CLASSES
            )
        return type_.kind in ("primitive", "nullable") or (type_.kind == "tuple" and type_.name not in REFERENCE_TUPLES)

    def is_view(self, type_: Type) -> bool:
        declared = self.declaration(type_)
        return declared is not None and declared.kind == "view"

    def element(self, type_: Type) -> Type | None:
        if type_.kind == "array" or is_sequence(type_):
            return type_.arguments[0]
        declared = self.declaration(type_)
        if declared is None or declared.element is None:
            return CHAR if type_ == STRING else None
        return self.type(declared.element).substitute(dict(zip(declared.parameters, type_.arguments, strict=True)))

    def overloads(self, owner: str, name: str) -> list[tuple[Entry, ...]]:
        """Each signature's entries: several where some have `when`."""
        if (owner, name) not in self._overloads:
            groups: dict[str, list[Entry]] = {}
            for entry in self.catalogue.members(owner, name):
                groups.setdefault(entry.id.partition(" when ")[0], []).append(entry)
            self._overloads[owner, name] = [tuple(group) for group in groups.values()]
        return self._overloads[owner, name]


# Where C#'s division into structs and classes is not that between `copy` and the other kinds.
_STRUCTS = frozenset({"decimal", "BigInteger", "Memory", "ReadOnlyMemory", "HashCode", "CancellationToken"})
_CLASSES = frozenset({"Encoding", "UTF8Encoding", "CultureInfo", "Stopwatch", "Version"})


@cache
def library_index() -> LibraryIndex:
    return LibraryIndex(load())
