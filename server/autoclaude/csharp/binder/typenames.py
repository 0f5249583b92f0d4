"""Resolves the names of types and namespaces."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import takewhile

from tree_sitter import Node

from autoclaude.csharp.binder import collection_bases, declarations, held_collections, signatures
from autoclaude.csharp.binder.catalog import KEYWORDS
from autoclaude.csharp.binder.cst import child_of, children_of, part
from autoclaude.csharp.binder.faults import contained
from autoclaude.csharp.binder.meanings import Dotted
from autoclaude.csharp.binder.registry import Level, Named, Registry, Scope
from autoclaude.csharp.binder.shapes import COMPARER_METHODS, ancestry, array_of, base_of, delegate_of, plain, tuple_of
from autoclaude.csharp.symbols import TypeSymbol
from autoclaude.csharp.types import INT, OBJECT, UNKNOWN, Type, nullable

_LIBRARY_ROOTS = ("System", "Microsoft", "Xunit", "NUnit")


def dotted(scope: Scope, node: Node) -> str:
    return re.sub(r"\s|@|^\w+\s*::", "", scope.parsed.text(node))


def split(scope: Scope, node: Node) -> tuple[str, tuple[Type, ...]]:
    """A simple name and its type arguments."""
    if node.type != "generic_name":
        return scope.name(node), ()
    name, listed = node.named_children
    return scope.name(name), tuple(resolve(scope, argument) for argument in listed.named_children)


def is_implicit(scope: Scope, node: Node) -> bool:
    return scope.parsed.text(node).split()[-1:] == ["var"]


def is_masked_name(scope: Scope, node: Node) -> bool:
    """Whether it is a name that the parser was made to read as a number."""
    return node.type == "integer_literal" and not scope.parsed.text(node)[0].isdigit()


def resolve(scope: Scope, node: Node) -> Type:
    match node.type:
        case "predefined_type":
            name = scope.name(node)
            return (
                Type("mapped", name)
                if name == "decimal" and name in scope.registry.mapped
                else KEYWORDS.get(name, UNKNOWN)
            )
        case "array_type":
            return _array(scope, node)
        case "nullable_type":
            return optional(scope, resolve(scope, part(node, "type")))
        case "tuple_type":
            labels = [each.child_by_field_name("name") for each in node.named_children]
            items = [resolve(scope, part(each, "type")) for each in node.named_children]
            return tuple_of(items, [scope.name(label) if label else None for label in labels])
        case "scoped_type" | "ref_type":
            return resolve(scope, part(node, "type"))
    found = meaning(scope, node)
    if isinstance(found, Dotted):
        return Type("unknown", found.text, found.arguments)
    return held_collections.as_declared(scope, node, found)


def _array(scope: Scope, node: Node) -> Type:
    """In `int[,][]` the first brackets are the outermost array's."""
    ranks = []
    while node.type == "array_type":
        ranks.append(len(children_of(part(node, "rank"), ",")) + 1)
        node = part(node, "type")
    result = resolve(scope, node)
    for rank in ranks:
        result = array_of(result, rank)
    return result


def is_value_type(scope: Scope, type_: Type) -> bool:
    if type_.kind == "parameter":
        return type_.name in scope.parameters and "struct" in scope.parameters[type_.name].keywords
    return type_.symbol.kind in ("struct", "enum") if type_.symbol else scope.registry.library.is_value(type_)


def optional(scope: Scope, type_: Type) -> Type:
    """`T?`."""
    if type_.kind in ("nullable", "void"):
        return type_
    return nullable(plain(type_)) if is_value_type(scope, type_) else replace(type_, annotated=True)


def meaning(scope: Scope, node: Node) -> Type | Dotted:
    match node.type:
        case "identifier" | "generic_name" | "integer_literal":
            return simple(scope, *split(scope, node))
        case "qualified_name" | "member_access_expression":
            return inside(scope, meaning(scope, node.children[0]), *split(scope, part(node, "name")))
        case "alias_qualified_name":
            top = replace(scope, level=scope.registry.globals, owner=None, parameters={})
            return simple(top, *split(scope, part(node, "name")))
        case "predefined_type" | "array_type" | "nullable_type" | "tuple_type":
            return resolve(scope, node)
    return Dotted(" ".join(scope.parsed.text(node).split()))


def simple(scope: Scope, name: str, arguments: tuple[Type, ...] = ()) -> Type | Dotted:
    registry = scope.registry
    if "." in name:
        # The parser was made to read it as one word.
        container, _, last = re.sub(r"\s|@", "", name).rpartition(".")
        return inside(scope, simple(scope, container), last, arguments)
    if name in scope.parameters and not arguments:
        return Type("parameter", name)
    owner = scope.owner
    while owner:
        if found := nested(scope, owner.type, name, arguments):
            return found
        owner = owner.outer
    for level in scope.level.outwards():
        if declared := registry.named.get((level.name, name, len(arguments))):
            return _instantiate(scope, _nearest(scope, declared), arguments)
        if not arguments and (namespace := f"{level.name}.{name}".lstrip(".")) in registry.namespaces:
            return Dotted(namespace)
        if not arguments and name in level.aliases:
            target, outside = level.aliases[name]
            return meaning(outside, target)
        if imported := _imported(scope, level, name, len(arguments)):
            return _instantiate(scope, imported, arguments)
        for target, outside in level.statics:
            if found := nested(scope, resolve(outside, target), name, arguments):
                return found
    if found := _outside(scope, name, name, arguments):
        return found
    # A project file can import namespaces too, and a snippet has no directives at all.
    only = registry.by_simple_name.get((name, len(arguments)), [])
    return _instantiate(scope, only[0], arguments) if len(only) == 1 else Dotted(name, arguments)


def _imported(scope: Scope, level: Level, name: str, arity: int) -> Named | None:
    registry = scope.registry
    if (name, arity) not in registry.by_simple_name:
        return None
    found = [each for namespace in level.namespaces for each in registry.named.get((namespace, name, arity), ())]
    return _nearest(scope, found) if found else None


def inside(scope: Scope, container: Type | Dotted, name: str, arguments: tuple[Type, ...]) -> Type | Dotted:
    if isinstance(container, Type):
        return nested(scope, container, name, arguments) or Dotted(f"{container.name}.{name}", arguments)
    if declared := scope.registry.named.get((container.text, name, len(arguments))):
        return _instantiate(scope, _nearest(scope, declared), arguments)
    full_name = f"{container.text}.{name}"
    if full_name in scope.registry.mapped:
        return Type("mapped", full_name, arguments)
    if container.text.partition(".")[0] in _LIBRARY_ROOTS and (found := _outside(scope, full_name, name, arguments)):
        return found
    return Dotted(full_name, arguments)


def nested(scope: Scope, container: Type, name: str, arguments: tuple[Type, ...]) -> Type | None:
    current: Type | None = container
    while current and current.symbol:
        if declared := scope.registry.named.get((current.symbol, name, len(arguments))):
            return _instantiate(scope, declared[0], (*current.arguments, *arguments))
        resolve_header(scope.registry, current.symbol)
        current = base_of(current)
    return None


def _outside(scope: Scope, full_name: str, name: str, arguments: tuple[Type, ...]) -> Type | None:
    """A type that the user mapped, or else one of the library."""
    mapped = scope.registry.mapped
    if mapped:
        imported = (f"{namespace}.{name}" for level in scope.level.outwards() for namespace in level.namespaces)
        for spelling in (full_name, name, *imported):
            if spelling in mapped and name not in KEYWORDS:
                return Type("mapped", spelling, arguments)
    if (stand_in := scope.registry.stand_ins.get(name)) and len(stand_in.type_parameters) == len(arguments):
        return replace(stand_in.type, arguments=arguments)
    return scope.registry.library.named(name, arguments)


def _nearest(scope: Scope, declared: list[Named]) -> Named:
    """Projects may declare the same name; a file means the one in its own."""
    if len(declared) == 1:
        return declared[0]
    return max(declared, key=lambda each: _shared_parts(each.path, scope.path))


def _shared_parts(first: str, second: str) -> int:
    pairs = zip(first.split("/"), second.split("/"), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _instantiate(scope: Scope, declared: Named, arguments: tuple[Type, ...]) -> Type:
    for spelling in (declared.full_name, declared.name):
        if spelling in scope.registry.mapped:
            return Type("mapped", spelling, arguments)
    if isinstance(declared, TypeSymbol):
        return Type("declared", declared.name, arguments, declared)
    if declared.resolving:
        return Type("unknown", declared.name, arguments)
    declared.resolving = True
    try:
        parameters = signatures.parameters_of(declared.scope, part(declared.node, "parameters"))
        result = resolve(declared.scope, part(declared.node, "type"))
    finally:
        declared.resolving = False
    shape = delegate_of(
        [each.type for each in parameters], result, declared.name, [each.modifier for each in parameters]
    )
    return shape.substitute({each.name: given for each, given in zip(declared.type_parameters, arguments, strict=True)})


def resolve_constraints(scope: Scope, node: Node) -> None:
    for name, constraint in declarations.constraints_of(scope, node):
        written = constraint.child_by_field_name("type")
        if written and name in scope.parameters and scope.name(written) not in ("notnull", "unmanaged"):
            found = _as_base(resolve(scope, written))
            if found not in scope.parameters[name].constraints:
                scope.parameters[name].constraints.append(found)


def _as_base(type_: Type) -> Type:
    if type_.kind == "library" and type_.name == "EqualityComparer":
        return replace(type_, name="IEqualityComparer")
    return Type("library", type_.written, type_.arguments[:1]) if type_.written in COMPARER_METHODS else type_


def resolve_header(registry: Registry, symbol: TypeSymbol) -> None:
    """Its bases and constraints, on first need: the name of a base may be nested in another type's base."""
    details = registry.details[symbol]
    if details.has_header:
        return
    details.has_header = True
    if symbol.kind == "enum":
        symbol.base = INT
    for node, scope in details.parts:
        with contained():
            listed = child_of(node, "base_list")
            for index, each in enumerate(listed.named_children if listed else ()):
                if each.type != "argument_list":
                    written = part(each, "type") if each.type == "primary_constructor_base_type" else each
                    _add_base(registry, symbol, _base_type(scope, written), first=index == 0)
            resolve_constraints(scope, node)


def _base_type(scope: Scope, node: Node) -> Type:
    found = _as_base(resolve(scope, node))
    # The old `IEnumerable` and `IEnumerator` say nothing of the elements, and `Attribute` serves only reflection.
    is_attribute = found.kind == "unknown" and found.name in ("Attribute", "System.Attribute")
    return OBJECT if found.written in ("IEnumerable", "IEnumerator") or is_attribute else found


def _add_base(registry: Registry, symbol: TypeSymbol, base: Type, first: bool) -> None:
    if base == OBJECT or any(each.symbol is symbol for each in ancestry(base)):
        return
    if base.symbol:
        is_interface = base.symbol.kind == "interface"
    else:
        is_interface = re.match(r"I[A-Z][a-z]", (base.written or base.name).rpartition(".")[2]) is not None
    if symbol.kind == "enum":
        symbol.base = base if base.is_integer else INT
    elif symbol.kind == "class" and collection_bases.can_be_held(base):
        if registry.details[symbol].collection is None:
            collection_bases.hold(registry, symbol, base)
    elif symbol.kind == "class" and first and not is_interface:
        known = base.kind in ("declared", "exception")
        symbol.base = base if known else Type("unknown", base.written or base.name, base.arguments)
    elif base not in symbol.interfaces:
        symbol.interfaces.append(base)
