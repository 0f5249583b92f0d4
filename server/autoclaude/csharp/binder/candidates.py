"""Workspace methods and catalogue entries in one shape, for overload resolution."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from autoclaude.catalogue.model import Entry, TypeName
from autoclaude.csharp.binder import relations
from autoclaude.csharp.binder.catalog import LibraryIndex
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.meanings import Candidate, Slot
from autoclaude.csharp.binder.registry import Registry
from autoclaude.csharp.binder.shapes import arguments_of, lineage_of, same_constructor, specificity
from autoclaude.csharp.symbols import Method
from autoclaude.csharp.types import Kind, Type

Kinds = tuple[str, ...]


def _primed(names: Iterable[str]) -> dict[str, Type]:
    return {name: Type("parameter", f"{name}'") for name in names}


def of_method(registry: Registry, method: Method, owner: Type | None = None) -> Candidate:
    types = arguments_of(owner) if owner else {}
    own = _primed(each.name for each in method.type_parameters)
    known = types | own
    slots = tuple(
        Slot(each.name, each.type.substitute(known), each.modifier, registry.defaults.get(each))
        for each in method.parameters
    )
    return Candidate(method, slots, method.result.substitute(known), types, tuple(each.name for each in own.values()))


def of_delegate(type_: Type) -> Candidate:
    passing = type_.passing or ("",) * (len(type_.arguments) - 1)
    slots = tuple(Slot("", each, modifier) for each, modifier in zip(type_.arguments[:-1], passing, strict=True))
    return Candidate(None, slots, type_.arguments[-1])


def of_library(cx: Context, owner: Type, name: str, *kinds: str, static: bool = False) -> list[Candidate]:
    """The entries of this very type, without those of `IEnumerable<T>`."""
    if owner.kind not in ("library", "primitive", "string", "array", "exception") and owner.name != "KeyValuePair":
        return []
    if owner.arguments:
        return _of_owner(cx.library, owner, name, kinds, static)
    return list(
        _of_plain_owner(cx.library, owner.kind, owner.name, owner.annotated, owner.written, name, kinds, static)
    )


@cache
def _of_plain_owner(
    index: LibraryIndex, kind: Kind, owner: str, annotated: bool, written: str, name: str, kinds: Kinds, static: bool
) -> list[Candidate]:
    """It takes the parts of a type, since equal types may be spelled differently."""
    return _of_owner(index, Type(kind, owner, annotated=annotated, written=written), name, kinds, static)


def _of_owner(index: LibraryIndex, owner: Type, name: str, kinds: Kinds, static: bool) -> list[Candidate]:
    found = []
    for entries in index.overloads(owner.name, name):
        entry = entries[-1]
        types: dict[str, Type] = {}
        # A comparer is a comparison here, so the overloads that take one as an object are never needed.
        if any(parameter.type.name == "Comparer" for parameter in entry.parameters):
            continue
        if entry.kind in kinds and entry.static == static and _unify(index.type(entry.owner), owner, types):
            found.append(_of_entries(index, entries, types | {"Self": owner}))
    return found


def _unify(pattern: Type, actual: Type, types: dict[str, Type]) -> bool:
    if pattern.kind == "parameter":
        return types.setdefault(pattern.name, actual) == actual
    # A tuple would lose the names of its items to an entry for pairs.
    if not same_constructor(pattern, actual) or (pattern.name == "KeyValuePair" and actual.name != pattern.name):
        return False
    return all(_unify(each, other, types) for each, other in zip(pattern.arguments, actual.arguments, strict=True))


def _of_entries(index: LibraryIndex, entries: tuple[Entry, ...], types: dict[str, Type]) -> Candidate:
    entry = entries[-1]
    own = _primed(entry.type_parameters)
    known = types | own
    slots = tuple(
        Slot(
            each.name,
            index.type(each.type).substitute(known),
            each.modifier,
            hole=_hole(each.type.arguments[0] if each.modifier == "params" else each.type),
            constant=each.constant,
        )
        for each in entry.parameters
    )
    variables = tuple(each.name for each in own.values())
    generality = -specificity(index.type(entry.owner))
    return Candidate(entries, slots, index.type(entry.result).substitute(known), types, variables, generality)


def _hole(written: TypeName) -> str:
    return written.name if written.name in ("text", "format") else ""


def operators_of(cx: Context, owner: Type, name: str) -> list[Candidate]:
    """Those that a type declares or inherits: by symbol, or as `implicit` or `explicit`."""
    if owner.kind not in ("declared", "parameter"):
        return of_library(cx, owner, name, "operator", "implicit", "explicit", static=True)
    above = relations.supertypes(cx, owner) if owner.kind == "parameter" else lineage_of(owner)
    found = []
    for each in above:
        found += of_library(cx, each, name, "operator", static=True) if owner.kind == "parameter" else []
        declared = cx.registry.details[each.symbol].members if each.symbol else {}
        checked = declared.get(f"checked {name}", []) if cx.checked else []
        found += [
            of_method(cx.registry, method, each)
            for method in checked or declared.get(name, [])
            if isinstance(method, Method) and method.static
        ]
    return found
