"""What a simple name or a member access means."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal as OneOf

from tree_sitter import Node

from autoclaude.csharp.binder import (
    asserts,
    bodies,
    calls,
    candidates,
    collection_bases,
    conversions,
    expressions,
    indexing,
    inheritance,
    intrinsics,
    lambdas,
    overloads,
    relations,
    taught,
    typenames,
)
from autoclaude.csharp.binder.building import at, read
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import part
from autoclaude.csharp.binder.meanings import Accessor, Argument, Dotted, Group, Meaning
from autoclaude.csharp.binder.pending import settled
from autoclaude.csharp.binder.registry import Property, TypeMember
from autoclaude.csharp.binder.shapes import UNTYPED, arguments_of, base_of, lineage_of
from autoclaude.csharp.bound import Call, Expr, FieldRef, Unknown
from autoclaude.csharp.symbols import Field, Method, TypeSymbol, Variable
from autoclaude.csharp.types import OBJECT, UNKNOWN, VOID, Type


def meaning(cx: Context, node: Node, called: bool = False) -> Meaning:
    """`called` skips what cannot be called, as `list.Count` in `list.Count()`."""
    match node.type:
        case "identifier" | "generic_name":
            found = simple(cx, *typenames.split(cx.scope, node), called)
        case "member_access_expression" | "qualified_name":
            found = _access(cx, node, called)
        case "member_binding_expression" if cx.present:
            found = member(cx, at(node, read(cx.present)), *typenames.split(cx.scope, part(node, "name")), called)
        case "integer_literal" if typenames.is_masked_name(cx.scope, node):
            found = masked(cx, cx.text(node))
        case "predefined_type" | "alias_qualified_name":
            found = typenames.meaning(cx.scope, node)
        case "element_access_expression" | "element_binding_expression":
            found = indexing.access(cx, node)
        case _:
            found = expressions.operand(cx, node)
    return at(node, found) if isinstance(found, Expr) else found


def as_operand(cx: Context, found: Meaning) -> Expr:
    match found:
        case Expr():
            return found
        case Accessor():
            return getter_call(cx, found)
        case Group() if calls.exists(cx, found):
            return lambdas.MethodGroup(cx, found, type=UNTYPED)
        case Group():
            return calls.unknown(found, "member", [])
        case Dotted():
            return Unknown(short_name(found.text), "member" if "." in found.text else "name", found.text, type=UNKNOWN)
    return Unknown(found.name, "name", found.name, type=UNKNOWN)


def short_name(dotted: str) -> str:
    return ".".join(dotted.split(".")[-2:])


def name_operand(cx: Context, node: Node) -> Expr:
    return as_operand(cx, meaning(cx, node))


def word_operand(cx: Context, name: str) -> Expr:
    return as_operand(cx, simple(cx, name, (), False))


def masked(cx: Context, text: str, types: tuple[Type, ...] = ()) -> Meaning:
    """For a dotted name that the parser was made to read as a number, or as one word."""
    first, *rest = (word.strip().removeprefix("@") for word in text.split("."))
    found = cx.this() if first == "this" else simple(cx, first, (), False)
    if rest and not isinstance(found, Type | Dotted):
        found = _type_of_same_name(cx, first, found, rest[0]) or found
    for index, name in enumerate(rest, start=1):
        found = member(cx, found, name, types if index == len(rest) else (), False)
    return found


def simple(cx: Context, name: str, types: tuple[Type, ...], called: bool) -> Meaning:
    if "." in name:
        return masked(cx, name, types)
    local = cx.names.get(name)
    if isinstance(local, Method):
        return Group(name, types, local=local)
    if local and not types:
        return read(local) if isinstance(local, Variable) else local()
    owner: TypeSymbol | None = cx.owner
    while owner:
        if found := _declared(cx, owner.type, cx.this() if owner is cx.owner else None, name, types, called):
            return replace(found, implicit=True) if isinstance(found, Group) else found
        if owner is cx.owner and not called and (inherited := _held_property(cx, cx.this(), name)):
            return inherited
        if owner is cx.owner and (captured := _captured(cx, name)):
            return FieldRef(cx.this(), captured, type=captured.type)
        if not called and (inner := typenames.nested(cx.scope, owner.type, name, types)):
            return inner
        owner = owner.outer
    if not called and isinstance(named := typenames.simple(cx.scope, name, types), Type):
        return named
    if imported := _imported(cx, name, types, called):
        return imported
    if called:
        return Group(name, types, cx.this(), (cx.owner.type,), implicit=True)
    return intrinsics.property_of(cx, cx.this(), name) or typenames.simple(cx.scope, name, types)


def _imported(cx: Context, name: str, types: tuple[Type, ...], called: bool) -> Meaning | None:
    """Through `using static`."""
    owners = [typenames.resolve(scope, node) for level in cx.scope.level.outwards() for node, scope in level.statics]
    for owner in owners:
        if not isinstance(found := _static(cx, owner, name, types, called), Group | Dotted):
            return found
    group = Group(name, types, owners=tuple(owners))
    return group if owners and calls.exists(cx, group) else None


def _captured(cx: Context, name: str) -> Field | None:
    """A primary constructor's parameter that is used outside the initialisers."""
    details = cx.registry.details[cx.owner]
    parameter = (
        next((each for each in details.primary.parameters if each.name == name), None) if details.primary else None
    )
    if parameter is None or details.primary is None:
        return None
    if stored := next((stored for each, stored in details.positional if each is parameter), None):
        return stored
    stored = Field(
        name=name,
        owner=cx.owner,
        type=parameter.type,
        kind="captured",
        path=details.primary.path,
        member=details.primary.member,
        start=parameter.start,
        end=parameter.start + len(name.encode()),
    )
    index = sum(each.start < parameter.start for each, _ in details.positional)
    details.positional.insert(index, (parameter, stored))
    cx.owner.fields.insert(index, stored)
    return stored


def _access(cx: Context, node: Node, called: bool) -> Meaning:
    written = node.children[0]
    name, types = typenames.split(cx.scope, part(node, "name"))
    if special := intrinsics.by_syntax(cx, written, name) or (name == "Random" and asserts.randomizer(cx, node)):
        return special
    left = meaning(cx, written)
    if isinstance(left, Dotted | Group) and cx.registry.taught_result:
        known = taught.with_result(cx, written, at(written, as_operand(cx, left)))
        left = known if isinstance(known, Unknown) and known.type != UNKNOWN else left
    if written.type == "identifier" and not isinstance(left, Type | Dotted):
        left = _type_of_same_name(cx, cx.name(written), left, name) or left
    if isinstance(left, Accessor):
        left = at(written, getter_call(cx, left))
    return member(cx, left, name, types, called, through_base=written.type == "base")


def _type_of_same_name(cx: Context, word: str, value: Expr | Group | Accessor, name: str) -> Type | None:
    """In `Color Color`, `Color.Red` means the type."""
    if not isinstance(value, Group) and value.type.name.rpartition(".")[2] != word:
        return None
    named = typenames.simple(cx.scope, word)
    if not isinstance(named, Type):
        return None
    found = [each for _, each in visible(cx, named, name)]
    entries = cx.library.catalogue.members(named.name, name)
    statics = [each.static for each in found] + [each.static for each in entries]
    return named if (statics and all(statics)) or typenames.nested(cx.scope, named, name, ()) else None


def member(
    cx: Context,
    left: Meaning,
    name: str,
    types: tuple[Type, ...] = (),
    called: bool = False,
    through_base: bool = False,
) -> Meaning:
    if isinstance(left, Dotted):
        return intrinsics.static_property(cx, left.text.rpartition(".")[2], (), name) or typenames.inside(
            cx.scope, left, name, types
        )
    if isinstance(left, Type):
        return _static(cx, left, name, types, called)
    receiver = settled(as_operand(cx, left))
    owner = (base_of(receiver.type) or OBJECT) if through_base else receiver.type
    found = _declared(cx, owner, receiver, name, types, called)
    if isinstance(found, Group | Accessor):
        return replace(found, through_base=through_base)
    if found is None and (not called or name in receiver.type.labels):
        found = _library_property(cx, receiver, name) or intrinsics.property_of(cx, receiver, name)
        found = found or _held_property(cx, receiver, name)
        found = found or _extension_property(cx, receiver.type, receiver, name)
    return found or Group(name, types, receiver, (owner,), through_base=through_base)


def _static(cx: Context, owner: Type, name: str, types: tuple[Type, ...], called: bool) -> Meaning:
    found = _declared(cx, owner, None, name, types, called)
    if found is None and not called:
        found = typenames.nested(cx.scope, owner, name, types)
        found = found or intrinsics.static_property(cx, owner.written or owner.name, owner.arguments, name)
        for each in [] if found else relations.supertypes(cx, owner) if owner.kind == "parameter" else [owner]:
            if offered := candidates.of_library(cx, each, name, "property", static=True):
                return min(offered, key=lambda candidate: candidate.generality).apply(None, [])
        found = found or _extension_property(cx, owner, None, name)
    return found or Group(name, types, owners=(owner,))


def visible(cx: Context, owner: Type, name: str) -> list[tuple[Type, TypeMember]]:
    """A type's members of a name, the most derived first, each with the type that declares it."""
    if owner.symbol and owner.symbol.kind != "interface":
        above = lineage_of(owner)
    elif owner.kind in ("declared", "parameter"):
        above = relations.supertypes(cx, owner)
    else:
        return []
    found = [
        (each, member)
        for each in above
        if each.symbol
        for member in cx.registry.details[each.symbol].members.get(name, ())
    ]
    return [pair for pair in found if _is_accessible(cx, pair[1])] or found if len(found) > 1 else found


def _is_accessible(cx: Context, declared: TypeMember) -> bool:
    if isinstance(declared, Property) or declared.access != "private":
        return True
    place: TypeSymbol | None = cx.owner
    while place and place is not declared.owner:
        place = place.outer
    return place is not None


def _declared(
    cx: Context, owner: Type, receiver: Expr | None, name: str, types: tuple[Type, ...], called: bool
) -> Meaning | None:
    for holder, found in visible(cx, owner, name):
        if isinstance(found, Method):
            return Group(name, types, receiver, (owner,))
        type_ = found.type.substitute(arguments_of(holder))
        if types or (called and type_.kind not in ("delegate", "unknown", "mapped")):
            continue
        if isinstance(found, Property):
            dispatched = {"Self": owner} if found.static and owner.kind == "parameter" else {}
            return Accessor(found, holder, None if found.static else receiver, types=dispatched)
        bodies.evaluate_constant(cx.registry, found)
        return FieldRef(None if found.static else receiver, found, holder.arguments if found.static else (), type=type_)
    return None


def _library_property(cx: Context, receiver: Expr, name: str) -> Expr | None:
    owners = relations.supertypes(cx, receiver.type) if receiver.type.kind == "parameter" else [receiver.type]
    found = [each for owner in owners for each in candidates.of_library(cx, owner, name, "property")]
    if not found:
        return None
    chosen = min(found, key=lambda each: each.generality)
    return chosen.apply(conversions.convert(cx, receiver, chosen.types["Self"]), [])


def _held_property(cx: Context, receiver: Expr, name: str) -> Expr | None:
    items = collection_bases.items_of(cx.registry, receiver)
    return items and _library_property(cx, at(receiver, items), name)


def _extension_property(cx: Context, owner: Type, receiver: Expr | None, name: str) -> Accessor | None:
    for tier in calls.extension_tiers(cx, name):
        for extension in tier:
            declared = extension.member
            if not isinstance(declared, Property) or declared.getter is None:
                continue
            if receiver is None and extension.static_on == owner:
                return Accessor(declared, declared.owner.type, None)
            if receiver and not extension.static_on:
                offered = [candidates.of_method(cx.registry, declared.getter)]
                if match := overloads.choose(cx, offered, [Argument(receiver)]):
                    values = overloads.values_for(cx, match, [])
                    return Accessor(declared, declared.owner.type, None, values, types=match.candidate.types)
    return None


def storage(cx: Context, accessor: Accessor, writing: bool) -> FieldRef | None:
    """The field itself, where no accessor would do anything else."""
    declared = accessor.declared
    if declared.storage is None:
        return None
    is_direct = declared.automatic and (accessor.through_base or not declared.overridden)
    if is_direct or (writing and inheritance.accessor_of(declared, "set") is None) or (declared.event and not writing):
        return FieldRef(
            accessor.receiver, declared.storage, accessor.owner.arguments if declared.static else (), type=accessor.type
        )
    return None


def accessor_call(accessor: Accessor, word: OneOf["get", "set"], receiver: Expr | None, values: list[Expr]) -> Expr:
    method = inheritance.accessor_of(accessor.declared, word)
    result = accessor.type if word == "get" and not accessor.declared.event else VOID
    if method is None:
        return Unknown(f"missing {word}ter", "member", accessor.declared.name, receiver, values, type=result)
    owner = next((each for each in lineage_of(accessor.owner) if each.symbol is method.owner), accessor.owner)
    return Call(receiver, method, values, {**arguments_of(owner), **accessor.types}, accessor.through_base, type=result)


def getter_call(cx: Context, accessor: Accessor) -> Expr:
    return storage(cx, accessor, writing=False) or accessor_call(accessor, "get", accessor.receiver, accessor.indexes)


def read_member(cx: Context, receiver: Expr, name: str) -> Expr:
    return as_operand(cx, member(cx, receiver, name))
