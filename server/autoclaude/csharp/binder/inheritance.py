"""Links members to those that they override or implement, and to the library's contracts."""

from __future__ import annotations

from typing import Literal as OneOf

from autoclaude.csharp.binder import signatures
from autoclaude.csharp.binder.faults import contained
from autoclaude.csharp.binder.registry import Property, Registry, TypeMember
from autoclaude.csharp.binder.shapes import ancestry, arguments_of, array_of, lineage_of
from autoclaude.csharp.symbols import Method, Role, TypeSymbol
from autoclaude.csharp.types import OBJECT, STRING, Type


def link(registry: Registry, symbols: list[TypeSymbol]) -> None:
    """The symbols come with bases first."""
    for symbol in symbols:
        with contained():
            _link_overrides(registry, symbol)
    for symbol in symbols:
        with contained():
            _link_interfaces(registry, symbol)
            _assign_roles(symbol)


def _shape(method: Method, owner: Type) -> tuple[object, ...]:
    own = {each.name: Type("parameter", f"#{index}") for index, each in enumerate(method.type_parameters)}
    types = arguments_of(owner) | own
    # `T?` in an override is read without the constraints that it inherits.
    parameters = [each.type.substitute(types) for each in method.parameters]
    loose = [each.unwrapped if each.unwrapped.name.startswith("#") else each for each in parameters]
    return len(own), loose, [each.modifier in ("ref", "out") for each in method.parameters]


def _matches(member: TypeMember, owner: Type, other: TypeMember, other_owner: Type) -> bool:
    if isinstance(member, Method) and isinstance(other, Method):
        return member.name == other.name and _shape(member, owner) == _shape(other, other_owner)
    if isinstance(member, Property) and isinstance(other, Property):
        return member.name == other.name and _indexes(member, owner) == _indexes(other, other_owner)
    return False


def _indexes(declared: Property, owner: Type) -> list[Type]:
    if declared.event:
        return []
    parameters = (
        declared.getter.parameters if declared.getter else declared.setter.parameters[:-1] if declared.setter else []
    )
    return [each.type.substitute(arguments_of(owner)) for each in parameters]


def _link_overrides(registry: Registry, symbol: TypeSymbol) -> None:
    bases = [base for base in lineage_of(symbol.type)[1:] if base.symbol]
    for name, declared in registry.details[symbol].members.items():
        for member in declared:
            if isinstance(member, Property) and member.modifiers & {"virtual", "override"}:
                _give_accessors(registry, member)
            if not _says_override(registry, member):
                continue
            inherited = (
                other
                for base in bases
                if base.symbol
                for other in registry.details[base.symbol].members.get(name, ())
                if _matches(member, symbol.type, other, base)
            )
            original = next(inherited, None)
            if isinstance(member, Method) and isinstance(original, Method):
                member.overrides = original
                _inherit_constraints(member, original)
            elif isinstance(member, Property) and isinstance(original, Property):
                member.overrides, original.overridden = original, True
                if member.getter:
                    member.getter.overrides = accessor_of(original, "get")
                if member.setter:
                    member.setter.overrides = accessor_of(original, "set")


def accessor_of(declared: Property | None, word: OneOf["get", "set"]) -> Method | None:
    """An override may leave one accessor to its base."""
    while declared:
        if found := declared.getter if word == "get" else declared.setter:
            return found
        declared = declared.overrides
    return None


def _says_override(registry: Registry, member: TypeMember) -> bool:
    if isinstance(member, Property):
        return "override" in member.modifiers
    source = registry.declared_at.get(member)
    return isinstance(member, Method) and source is not None and "override" in source.scope.modifiers(source.node)


def _inherit_constraints(method: Method, original: Method) -> None:
    pairs = list(zip(method.type_parameters, original.type_parameters, strict=True))
    renamed = {theirs.name: Type("parameter", ours.name) for ours, theirs in pairs}
    for ours, theirs in pairs:
        ours.keywords |= theirs.keywords
        ours.constraints = ours.constraints or [each.substitute(renamed) for each in theirs.constraints]


def _give_accessors(registry: Registry, declared: Property) -> None:
    """Synthesises those of an automatic property or event."""
    stored = declared.storage
    if stored is None or not declared.automatic or declared.getter:
        return

    def accessor(word: str) -> Method:
        method = Method(
            name=declared.name,
            owner=declared.owner,
            static=declared.static,
            synthesized=True,
            access=stored.access,
            virtual=bool(declared.modifiers & {"virtual", "override"}),
            path=stored.path,
            member=stored.member,
            start=stored.start,
            end=stored.end,
        )
        signatures.shape_accessor(method, declared, word)
        registry.backing[method] = stored
        declared.owner.methods.append(method)
        return method

    declared.getter = accessor("add" if declared.event else "get")
    if declared.event or "settable" in declared.modifiers:
        declared.setter = accessor("remove" if declared.event else "set")


def _link_interfaces(registry: Registry, symbol: TypeSymbol) -> None:
    listed = {each: None for interface in symbol.interfaces for each in ancestry(interface)}
    for interface in listed:
        for name, wanted in registry.details[interface.symbol].members.items() if interface.symbol else ():
            for member in wanted:
                found = _implementation(registry, symbol, interface, name, member)
                if isinstance(member, Method) and isinstance(found, Method) and member.virtual:
                    _implement(found, member)
                    _inherit_constraints(found, member)
                elif isinstance(member, Property) and isinstance(found, Property):
                    _give_accessors(registry, found)
                    _implement(accessor_of(found, "get"), member.getter)
                    _implement(accessor_of(found, "set"), member.setter)


def _implement(method: Method | None, wanted: Method | None) -> None:
    if method and wanted and wanted.virtual and wanted not in method.implements:
        method.implements.append(wanted)


def _implementation(
    registry: Registry, symbol: TypeSymbol, interface: Type, name: str, wanted: TypeMember
) -> TypeMember | None:
    for owner in lineage_of(symbol.type):
        if owner.symbol is None:
            break
        details = registry.details[owner.symbol]
        explicit = [member for named, member in details.explicit if named.substitute(arguments_of(owner)) == interface]
        for member in (*explicit, *(details.members.get(name, ()) if symbol.kind != "interface" else ())):
            if _matches(member, owner, wanted, interface):
                return member
    return None


def _assign_roles(symbol: TypeSymbol) -> None:
    contracts = {each.name for each in ancestry(symbol.type) if each.kind == "library"}
    best: dict[Role, Method] = {}
    for method in symbol.methods:
        role = _role(method, contracts) if method.kind == "method" and not method.type_parameters else ""
        if role and (role not in best or _rank(method) > _rank(best[role])):
            best[role] = method
    for role, method in best.items():
        method.role = role


def _rank(method: Method) -> tuple[bool, bool]:
    """Of two methods for one contract, the one on the type itself is better, and the one on `object` worse."""
    types = [each.type for each in method.parameters]
    return bool(types) and types[0].symbol is method.owner, OBJECT not in types


def _role(method: Method, contracts: set[str]) -> Role:
    types = [each.type for each in method.parameters]
    if method.static:
        return "main" if method.name == "Main" and types in ([], [array_of(STRING)]) else ""
    match method.name, types:
        case "ToString", [] if method.result == STRING:
            return "to_string"
        case "GetHashCode", []:
            return "hash_code"
        case "Equals", [other] if other == OBJECT or other.symbol is method.owner or method.overrides:
            return "equals" if not method.overrides or other == OBJECT or method.overrides.role else ""
        case "CompareTo", [_] if "IComparable" in contracts:
            return "compare_to"
        case "Compare", [_, _] if "IComparer" in contracts:
            return "compare"
        case "GetEnumerator", []:
            return "get_enumerator"
        case "Dispose", []:
            return "dispose"
    return ""
