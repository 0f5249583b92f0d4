"""Finds the namespaces, `using` directives and types of each file."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Literal as OneOf

from tree_sitter import Node

from autoclaude.csharp.binder import remarks, typenames
from autoclaude.csharp.binder.cst import child_of, children_of, part
from autoclaude.csharp.binder.faults import contained
from autoclaude.csharp.binder.registry import DelegateDeclaration, Details, Level, Named, Registry, Scope, Source
from autoclaude.csharp.symbols import Access, Declaration, Method, TypeParameter, TypeSymbol
from autoclaude.syntax.outline import Member, members
from autoclaude.syntax.parsing import Parsed

_KINDS: Mapping[str, OneOf["class", "struct", "interface", "enum"]] = {
    "class_declaration": "class",
    "record_declaration": "class",
    "struct_declaration": "struct",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
}
_ACCESS: tuple[Access, ...] = ("public", "internal", "protected", "private")


def declare_types(registry: Registry, files: Mapping[str, Parsed]) -> None:
    for path, parsed in files.items():
        outline = members(parsed)
        registry.outlines[path] = {member.node.id: member for member in outline}
        scope = Scope(registry, path, parsed, Level("", registry.globals))
        for member in outline:
            if member.kind == "statements":
                _declare_program(scope, member)
        _declare_in(scope, parsed.root)


def access_of(modifiers: set[str], default: Access) -> Access:
    return next((access for access in _ACCESS if access in modifiers), default)


def type_parameters_of(scope: Scope, node: Node) -> list[TypeParameter]:
    """With their keywords, which decide what `T?` means; the types that constrain them are resolved later."""
    listed = children_of(child_of(node, "type_parameter_list"), "type_parameter")
    parameters = {(name := scope.name(part(each, "name"))): TypeParameter(name) for each in listed}
    for each, parameter in zip(listed, parameters.values(), strict=False):
        parameter.keywords.update(child.type for child in each.children if child.type in ("in", "out"))
    for name, constraint in constraints_of(scope, node):
        word = re.sub(r"[\s?()]", "", scope.parsed.text(constraint)).replace("unmanaged", "struct")
        if name in parameters and word in ("class", "struct", "new", "notnull"):
            parameters[name].keywords.add(word)
    return list(parameters.values())


def constraints_of(scope: Scope, node: Node) -> Iterator[tuple[str, Node]]:
    for clause in children_of(node, "type_parameter_constraints_clause"):
        for constraint in children_of(clause, "type_parameter_constraint"):
            yield scope.name(clause.named_children[0]), constraint


def place(declaration: Declaration, scope: Scope, node: Node, member: Member | None) -> None:
    """Records where something is declared."""
    declaration.path, declaration.member = scope.path, member
    declaration.start, declaration.end = node.byte_range
    declaration.comments += remarks.around(scope, node)
    scope.registry.declared_at[declaration] = Source(node, scope)


def _declare_in(scope: Scope, container: Node) -> None:
    for node in container.named_children:
        with contained():
            if node.type == "using_directive":
                _import(scope, node)
            elif node.type in ("namespace_declaration", "file_scoped_namespace_declaration"):
                _declare_in(_enter_namespace(scope, part(node, "name")), node)
            elif node.type in ("declaration_list", "ERROR"):
                _declare_in(scope, node)
            elif node.type == "delegate_declaration":
                _declare_delegate(scope, node)
            elif node.type in _KINDS:
                _declare_type(scope, node)


def _enter_namespace(scope: Scope, name: Node) -> Scope:
    level = scope.level
    for word in typenames.dotted(scope, name).split("."):
        level = Level(f"{level.name}.{word}".lstrip("."), level)
        scope.registry.namespaces.add(level.name)
    return replace(scope, level=level)


def _import(scope: Scope, node: Node) -> None:
    level = scope.registry.globals if child_of(node, "global") else scope.level
    target = node.named_children[-1]
    # A directive does not see its neighbours.
    outside = replace(scope, level=Level(level.name, level.outer))
    if alias := node.child_by_field_name("name"):
        level.aliases[scope.name(alias)] = (target, outside)
    elif child_of(node, "static"):
        level.statics.append((target, outside))
    else:
        name = typenames.dotted(scope, target)
        level.namespaces += dict.fromkeys(f"{each.name}.{name}".lstrip(".") for each in level.outwards())


def _full_name(scope: Scope, name: str) -> str:
    return f"{scope.owner.full_name if scope.owner else scope.level.name}.{name}".lstrip(".")


def _register(scope: Scope, named: Named, arity: int) -> None:
    scope.registry.named.setdefault((scope.owner or scope.level.name, named.name, arity), []).append(named)
    if scope.owner is None:
        scope.registry.by_simple_name.setdefault((named.name, arity), []).append(named)


def _declare_delegate(scope: Scope, node: Node) -> None:
    name, own = scope.name(part(node, "name")), type_parameters_of(scope, node)
    parameters = [*(scope.owner.type_parameters if scope.owner else ()), *own]
    declared = DelegateDeclaration(
        name, _full_name(scope, name), scope.path, node, scope.with_parameters(own), parameters
    )
    _register(scope, declared, len(own))


def _earlier_part(scope: Scope, name: str, arity: int) -> TypeSymbol | None:
    found = scope.registry.named.get((scope.owner or scope.level.name, name, arity), [])
    return next((each for each in found if isinstance(each, TypeSymbol) and scope.registry.details[each].partial), None)


def _declare_type(scope: Scope, node: Node) -> None:
    registry, modifiers = scope.registry, scope.modifiers(node)
    name, own = scope.name(part(node, "name")), type_parameters_of(scope, node)
    symbol = _earlier_part(scope, name, len(own)) if "partial" in modifiers else None
    if symbol is None:
        symbol = TypeSymbol(
            name=name,
            kind="struct" if child_of(node, "struct") else _KINDS[node.type],
            full_name=_full_name(scope, name),
            outer=scope.owner,
            type_parameters=[*(scope.owner.type_parameters if scope.owner else ()), *own],
            record=node.type == "record_declaration",
            access="private" if scope.owner else "internal",
        )
        registry.details[symbol] = Details(partial="partial" in modifiers)
        _register(scope, symbol, len(own))
    details = registry.details[symbol]
    inside = replace(scope.with_parameters(symbol.type_parameters), owner=symbol)
    if details.parts:
        symbol.comments += remarks.around(scope, node)
    else:
        symbol.static = False
        place(symbol, inside, node, registry.outlines[scope.path].get(node.id))
    details.parts.append((node, inside))
    symbol.access = access_of(modifiers, symbol.access)
    symbol.static |= "static" in modifiers
    symbol.abstract |= "abstract" in modifiers
    symbol.sealed |= "sealed" in modifiers
    _declare_in(inside, node)


def _declare_program(scope: Scope, member: Member) -> None:
    registry = scope.registry
    symbol = _earlier_part(scope, "Program", 0)
    if symbol is None or "<main>" in registry.details[symbol].members:
        symbol = TypeSymbol(name="Program", kind="class", full_name="Program", static=True, access="internal")
        symbol.path, symbol.member, symbol.start, symbol.end = scope.path, member, member.start, member.end
        registry.details[symbol] = Details(partial=True)
        _register(scope, symbol, 0)
    main = Method(name="Main", owner=symbol, static=True, role="main", path=scope.path, member=member)
    main.start, main.end = member.start, member.end
    symbol.methods.append(main)
    registry.details[symbol].add("<main>", main)
    registry.declared_at[main] = Source(scope.parsed.root, replace(scope, owner=symbol))
