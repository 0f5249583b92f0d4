"""Declares the members of each type, with their signatures but without their code."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal as OneOf

from tree_sitter import Node

from autoclaude.csharp.binder import declarations, remarks, typenames
from autoclaude.csharp.binder.cst import after, child_of, children_of, part
from autoclaude.csharp.binder.faults import contained
from autoclaude.csharp.binder.registry import Details, Extension, Property, Registry, Scope, Source
from autoclaude.csharp.binder.shapes import UNTYPED, lineage_of, operator_name
from autoclaude.csharp.symbols import Access, Field, Method, TypeParameter, TypeSymbol, Variable
from autoclaude.csharp.types import ENUM, OBJECT, Type
from autoclaude.syntax.outline import Member
from autoclaude.syntax.trees import descendants

_PASSING: tuple[OneOf["ref", "out", "params"], ...] = ("ref", "out", "params")
_METHODS = frozenset(
    {"method_declaration", "constructor_declaration", "destructor_declaration"}
    | {"operator_declaration", "conversion_operator_declaration"}
)
_DISPATCHED = frozenset({"virtual", "abstract", "override"})


@dataclass(frozen=True)
class _Site:
    """One part of a type, or an extension block in it."""

    scope: Scope
    symbol: TypeSymbol
    member: Member | None
    block: Node | None = None

    @property
    def details(self) -> Details:
        return self.scope.registry.details[self.symbol]

    def member_of(self, node: Node) -> Member | None:
        return self.scope.registry.outlines[self.scope.path].get(node.id, self.member)

    def access(self, modifiers: set[str]) -> Access:
        return declarations.access_of(modifiers, "public" if self.symbol.kind == "interface" else "private")


def declare_members(registry: Registry, symbol: TypeSymbol) -> None:
    sites = [
        (node, _Site(scope, symbol, registry.outlines[scope.path].get(node.id)))
        for node, scope in registry.details[symbol].parts
    ]
    for node, site in sites:
        _declare_all(site, node)
    for node, site in sites:
        if parameters := child_of(node, "parameter_list"):
            with contained():
                _declare_primary(site, node, parameters)
    if sites and symbol.kind in ("class", "struct") and not symbol.static:
        constructors = [method for method in symbol.methods if method.kind == "constructor"]
        if not constructors or (symbol.kind == "struct" and all(each.parameters for each in constructors)):
            _synthesize_constructor(sites[0][1], sites[0][0], [])


def parameters_of(scope: Scope, node: Node | None) -> list[Variable]:
    """A lambda's parameter without a type is `UNTYPED`."""
    found = []
    for index, child in enumerate(node.children if node else ()):
        if child.type == "parameter":
            found.append(_parameter(scope, child))
        elif node and node.field_name_for_child(index) == "type" and (name := child.next_sibling):
            # The grammar leaves the parts of a `params` parameter loose in the list.
            type_ = typenames.resolve(scope, child)
            found.append(
                Variable(name=scope.name(name), type=type_, kind="parameter", modifier="params", start=name.start_byte)
            )
    return found


def _parameter(scope: Scope, node: Node) -> Variable:
    name, written = node.child_by_field_name("name"), node.child_by_field_name("type")
    words = {scope.parsed.text(child) for child in node.children if child.type == "modifier" or not child.is_named}
    if written and written.type == "scoped_type":
        written = part(written, "type")
    if written and written.type == "ref_type":
        words |= {child.type for child in written.children}
        written = part(written, "type")
    variable = Variable(
        name=scope.name(name) if name else "_",
        type=_as_parameter(typenames.resolve(scope, written)) if written else UNTYPED,
        kind="parameter",
        modifier=next((word for word in _PASSING if word in words and "readonly" not in words), ""),
        is_in="in" in words or {"ref", "readonly"} <= words,
        start=(name or node).start_byte,
    )
    if default := after(node, "="):
        scope.registry.defaults[variable] = Source(default, scope)
    return variable


def _as_parameter(type_: Type) -> Type:
    """Any enum is passed in a box."""
    return replace(OBJECT, annotated=type_.annotated) if type_ == ENUM else type_


def body_of(node: Node) -> Node | None:
    return child_of(node, "block", "arrow_expression_clause")


def read_signature(method: Method, scope: Scope, node: Node) -> Scope:
    """Fills in a method or a local function, and gives the scope of its body."""
    own = declarations.type_parameters_of(scope, node)
    scope = scope.with_parameters(own)
    typenames.resolve_constraints(scope, node)
    method.type_parameters += own
    method.parameters += parameters_of(scope, node.child_by_field_name("parameters"))
    if result := node.child_by_field_name("returns") or node.child_by_field_name("type"):
        method.result = typenames.resolve(scope, result)
    method.is_async = "async" in scope.modifiers(node)
    return scope


def _declare_all(site: _Site, container: Node) -> None:
    for node in container.named_children:
        with contained():
            if node.type in ("declaration_list", "enum_member_declaration_list", "extension_body", "ERROR"):
                _declare_all(site, node)
            elif node.type == "extension_declaration":
                _declare_all(replace(site, block=node), node)
            elif node.type == "enum_member_declaration":
                _declare_case(site, node)
            elif node.type in ("field_declaration", "event_field_declaration"):
                _declare_fields(site, node)
            elif "partial" in site.scope.modifiers(node) and _is_completed_elsewhere(site, node):
                continue
            elif node.type in ("property_declaration", "indexer_declaration", "event_declaration"):
                _declare_property(site, node)
            elif node.type in _METHODS:
                _declare_method(site, node)


def _is_completed_elsewhere(site: _Site, node: Node) -> bool:
    member = site.member_of(node)
    if member is None or member.has_body or member.kind == "type":
        return False
    outlines = (site.scope.registry.outlines[scope.path] for _, scope in site.details.parts)
    name = member.name.partition("#")[0]
    return any(
        each.has_body and each.name.partition("#")[0] == name for outline in outlines for each in outline.values()
    )


def _add_field(site: _Site, stored: Field, node: Node, value: Node | None) -> None:
    declarations.place(stored, site.scope, node, site.member_of(node))
    site.symbol.fields.append(stored)
    if value:
        site.scope.registry.initializers[stored] = Source(value, site.scope)


def _declare_case(site: _Site, node: Node) -> None:
    name = site.scope.name(part(node, "name"))
    case = Field(
        name=name, owner=site.symbol, type=site.symbol.type, kind="case", static=True, readonly=True, access="public"
    )
    _add_field(site, case, node, node.child_by_field_name("value"))
    site.details.add(name, case)


def _declare_fields(site: _Site, node: Node) -> None:
    scope, modifiers = site.scope, site.scope.modifiers(node)
    for declaration in children_of(node, "variable_declaration"):
        type_ = typenames.resolve(scope, part(declaration, "type"))
        for declarator in children_of(declaration, "variable_declarator"):
            stored = Field(
                name=scope.name(declarator.children[0]),
                owner=site.symbol,
                type=type_,
                kind="event" if node.type == "event_field_declaration" else "field",
                static=bool(modifiers & {"static", "const"}),
                readonly=bool(modifiers & {"readonly", "const"}),
                access=site.access(modifiers),
            )
            if stored.kind == "event":
                _declare_event(site, node, stored, after(declarator, "="))
                continue
            _add_field(site, stored, node, after(declarator, "="))
            site.details.add(stored.name, stored)


def _declare_event(site: _Site, node: Node, stored: Field, value: Node | None) -> None:
    event = Property(stored.name, site.symbol, stored.type, site.scope.modifiers(node), event=True)
    if _is_abstract(site, event):
        event.getter, event.setter = (_accessor(site, event, node, node, word) for word in ("add", "remove"))

    else:
        event.storage, event.automatic = stored, True
        _add_field(site, stored, node, value)
    site.details.add(event.name, event)


def _is_abstract(site: _Site, declared: Property) -> bool:
    return bool(declared.modifiers & {"abstract", "extern"}) or (
        site.symbol.kind == "interface" and not declared.static
    )


def _new_method(site: _Site, name: str, modifiers: set[str]) -> tuple[Method, Scope]:
    method = Method(name=name, owner=site.symbol, static="static" in modifiers, access=site.access(modifiers))
    in_interface = site.symbol.kind == "interface" and not modifiers & {"static", "private", "sealed"}
    method.virtual = in_interface or bool(modifiers & _DISPATCHED)
    site.symbol.methods.append(method)
    if site.block is None:
        return method, site.scope
    scope, method.type_parameters, receiver = _enter_block(site, site.block)
    method.parameters = [] if method.static else [receiver]
    method.static = True
    return method, scope


def _enter_block(site: _Site, block: Node) -> tuple[Scope, list[TypeParameter], Variable]:
    own = declarations.type_parameters_of(site.scope, block)
    scope = site.scope.with_parameters(own)
    typenames.resolve_constraints(scope, block)
    return scope, own, _parameter(scope, children_of(block, "receiver_parameter")[0])


def _publish(site: _Site, node: Node, key: str, declared: Method | Property) -> None:
    """Makes a member findable: by name, through its interface, or as an extension."""
    if specifier := child_of(node, "explicit_interface_specifier"):
        site.details.explicit.append((typenames.resolve(site.scope, specifier.named_children[0]), declared))
        return
    site.details.add(key, declared)
    first = child_of(node.child_by_field_name("parameters") or node, "parameter")
    if site.block or (first and "this" in site.scope.modifiers(first)):
        is_static = site.block is not None and "static" in site.scope.modifiers(node)
        extended = _enter_block(site, site.block)[2].type if site.block and is_static else None
        site.scope.registry.extensions.setdefault(key, []).append(Extension(declared, site.scope.level.name, extended))


def _declare_method(site: _Site, node: Node) -> None:
    modifiers, specifier = site.scope.modifiers(node), child_of(node, "explicit_interface_specifier")
    if node.type == "operator_declaration":
        name = site.scope.name(part(node, "operator"))
    elif node.type == "conversion_operator_declaration":
        name = "implicit" if child_of(node, "implicit") else "explicit"
    else:
        name = "Finalize" if node.type == "destructor_declaration" else site.scope.name(part(node, "name"))
    if (
        specifier
        and name == "GetEnumerator"
        and typenames.resolve(site.scope, specifier.children[0]).written == "IEnumerable"
    ):
        remarks.discard(site.scope, node)
        return
    method, scope = _new_method(site, name, modifiers)
    declarations.place(method, read_signature(method, scope, node), node, site.member_of(node))
    if node.type == "constructor_declaration":
        method.kind, name = ("static_constructor", "<static>") if method.static else ("constructor", "new")
    elif node.type in ("operator_declaration", "conversion_operator_declaration"):
        method.kind = "operator" if node.type == "operator_declaration" else "conversion"
        name = f"checked {name}" if child_of(node, "checked") else name
        if site.block:
            # Rust's operator traits cannot be implemented for just any type.
            method.kind, method.name = "method", operator_name(method.name, len(method.parameters))
    if specifier:
        method.access = "public"
    _publish(site, node, name, method)


def _declare_property(site: _Site, node: Node) -> None:
    scope = _enter_block(site, site.block)[0] if site.block else site.scope
    is_indexer = node.type == "indexer_declaration"
    name = "Item" if is_indexer else scope.name(part(node, "name"))
    type_ = typenames.resolve(scope, part(node, "type"))
    declared = Property(name, site.symbol, type_, scope.modifiers(node), event=node.type == "event_declaration")
    accessors = {
        scope.name(part(each, "name")): each
        for each in children_of(node.child_by_field_name("accessors"), "accessor_declaration")
    } or {"get": node}
    blocks = [body_of(each) for each in accessors.values()]
    is_stored = (
        node.type == "property_declaration"
        and not _is_abstract(site, declared)
        and (
            not all(blocks)
            or (any(_uses_field(scope, body) for body in blocks if body) and not _has_field_named_field(site))
        )
    )
    if is_stored:
        declared.automatic = not any(blocks)
        declared.storage = Field(
            name=name,
            owner=site.symbol,
            type=type_,
            kind="property",
            static=declared.static,
            readonly=declared.automatic and "set" not in accessors,
            access=site.access(declared.modifiers) if declared.automatic else "private",
        )
        _add_field(site, declared.storage, node, after(node, "="))
    for index, (word, accessor) in enumerate({}.items() if declared.automatic else accessors.items()):
        method = _accessor(site, declared, node, accessor, word)
        if index == 0 and accessor != node and not is_stored:
            method.comments[:0] = remarks.around(scope, node)
        if word in ("get", "add"):
            declared.getter = method
        else:
            declared.setter = method
    if declared.automatic and accessors.keys() & {"set", "init"}:
        declared.modifiers.add("settable")
    _publish(site, node, "this" if is_indexer else name, declared)


def _has_field_named_field(site: _Site) -> bool:
    """Then the code is older than the keyword."""
    return any(
        scope.name(declarator.children[0]) == "field"
        for node, scope in site.details.parts
        for declaration in children_of(child_of(node, "declaration_list"), "field_declaration")
        for declarator in children_of(child_of(declaration, "variable_declaration"), "variable_declarator")
    )


def _uses_field(scope: Scope, body: Node) -> bool:
    if b"field" not in scope.parsed.source[body.start_byte : body.end_byte]:
        return False
    return any(
        node.type == "identifier"
        and scope.parsed.text(node) == "field"
        and not (node.parent and node.parent.child_by_field_name("name") == node)
        for node in descendants(body)
    )


def _accessor(site: _Site, declared: Property, node: Node, accessor: Node, word: str) -> Method:
    method, scope = _new_method(site, declared.name, declared.modifiers)
    method.access = declarations.access_of(scope.modifiers(accessor), method.access)
    method.parameters += parameters_of(scope, node.child_by_field_name("parameters"))
    shape_accessor(method, declared, word)
    declarations.place(method, scope, accessor, site.member_of(node))
    if declared.storage:
        scope.registry.backing[method] = declared.storage
        method.synthesized = body_of(accessor) is None
    return method


def shape_accessor(method: Method, declared: Property, word: str) -> None:
    if word == "get":
        method.kind, method.result = "getter", declared.type
        return
    method.parameters.append(Variable(name="value", type=declared.type, kind="parameter"))
    if declared.event:
        method.name = f"{word.title()}{declared.name}"
    else:
        method.kind = "setter"


def _synthesize_constructor(site: _Site, node: Node, parameters: list[Variable]) -> Method:
    method = Method(
        name=site.symbol.name,
        owner=site.symbol,
        kind="constructor",
        parameters=parameters,
        synthesized=True,
        access="public",
        path=site.scope.path,
        member=site.member,
        start=node.start_byte,
        end=node.end_byte,
    )
    site.scope.registry.declared_at[method] = Source(node, site.scope)
    site.symbol.methods.insert(0, method)
    site.details.add("new", method)
    return method


def _declare_primary(site: _Site, node: Node, listed: Node) -> None:
    symbol, details, registry = site.symbol, site.details, site.scope.registry
    details.primary = _synthesize_constructor(site, node, parameters_of(site.scope, listed))
    if not symbol.record:
        return
    for parameter in details.primary.parameters:
        existing = [
            member
            for each in lineage_of(symbol.type)
            if each.symbol
            for member in registry.details[each.symbol].members.get(parameter.name, ())
        ]
        overrides = bool(existing) and isinstance(existing[0], Property) and "abstract" in existing[0].modifiers
        if existing and not overrides:
            continue
        stored = Field(
            name=parameter.name,
            owner=symbol,
            type=parameter.type,
            kind="property",
            readonly=symbol.kind == "class",
            access="public",
            path=site.scope.path,
            member=site.member,
            start=parameter.start,
            end=parameter.start + len(parameter.name.encode()),
        )
        written = listed.named_descendant_for_byte_range(stored.start, stored.end)
        if written and written.parent and written.parent.type == "parameter":
            stored.comments = remarks.around(site.scope, written.parent)
        symbol.fields.insert(len(details.positional), stored)
        details.positional.append((parameter, stored))
        modifiers = {"public", "settable", *(["override"] if overrides else [])}
        details.add(stored.name, Property(stored.name, symbol, stored.type, modifiers, stored, automatic=True))
