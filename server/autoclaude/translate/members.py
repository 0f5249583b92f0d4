"""Decides which items each declaration becomes."""

from dataclasses import replace

from autoclaude.csharp import bound as b
from autoclaude.csharp.symbols import Declaration, Field, Method, TypeSymbol
from autoclaude.rust import tree as rs
from autoclaude.rust.editions import without_let_chains
from autoclaude.rust.tidy import tidy
from autoclaude.rust.walk import rebuild
from autoclaude.translate import (
    accessors,
    constructors,
    dispatch,
    enums,
    families,
    functions,
    operator_traits,
    signatures,
    statics,
    std_traits,
    structs,
)
from autoclaude.translate.ported import headers, manners
from autoclaude.translate.report import Part
from autoclaude.translate.rust_types import Types
from autoclaude.translate.scope import Scope


def scope_for(types: Types, declaration: Declaration) -> Scope:
    if isinstance(declaration, Method):
        return Scope(types, declaration)
    owner = declaration.owner if isinstance(declaration, Field) else declaration
    assert isinstance(owner, TypeSymbol)
    initializer = types.facts.outline.initializers.get(declaration) if isinstance(declaration, Field) else None
    return Scope(types, initializer or Method(name=declaration.name, owner=owner, path=declaration.path, static=True))


def lower_declaration(cx: Scope, declaration: Declaration) -> list[Part]:
    if isinstance(declaration, TypeSymbol):
        parts = _type(cx, declaration)
    elif isinstance(declaration, Field):
        parts = _field(cx, declaration)
    else:
        assert isinstance(declaration, Method)
        parts = _method(cx, declaration)
    if parts and isinstance(declaration, Field | Method) and (heading := _heading(cx, declaration)):
        first = parts[0].node
        if isinstance(first, rs.Function | rs.Constant):
            parts[0] = replace(parts[0], node=replace(first, header=heading + first.header))
    parts = [replace(part, node=_tidied(cx.finished(part.node))) for part in parts]
    if isinstance(declaration, Method):
        parts = [replace(part, node=manners.respelled(cx, declaration, part.node)) for part in parts]
    is_older = cx.types.crate_style.edition < 2024
    return [replace(part, node=without_let_chains(part.node)) for part in parts] if is_older else parts


def _heading(cx: Scope, declaration: Field | Method) -> str:
    """A static class becomes no item, so its comments go above its first member."""
    owner = declaration.owner
    if cx.hierarchy.styles[owner] != "module":
        return ""
    written = [*owner.fields, *(method for method in owner.methods if not method.synthesized)]
    first = min((each for each in written if each.path == owner.path), key=lambda each: each.start, default=None)
    return signatures.preamble(owner, documents=False) if first is declaration else ""


def _tidied(node: rs.Node) -> rs.Node:
    if isinstance(node, rs.Function):
        return tidy(node) if node.body is not None else node
    return rebuild(node, _tidied) if isinstance(node, rs.Group) else node


def _type(cx: Scope, symbol: TypeSymbol) -> list[Part]:
    style = cx.hierarchy.styles[symbol]
    for base in cx.places.bases(symbol):
        if base.type.kind == "unknown":
            cx.report.unknown_type(base.type.name)
    if style == "module":
        return []
    if style == "cases":
        return enums.declare(cx, symbol)
    if style == "enum":
        return families.declare_enum(cx, symbol)
    if style == "exception":
        return [structs.declare(cx, symbol), structs.exception_kind(cx, symbol)]
    is_concrete = not symbol.abstract and symbol.kind != "interface"
    parts = [structs.declare(cx, symbol)] if is_concrete or cx.types.has_data(symbol) else []
    if style == "trait":
        parts = (
            [*parts, *families.declare_trait(cx, symbol)]
            if is_concrete
            else [*families.declare_trait(cx, symbol), *parts]
        )
    if is_concrete:
        parts += [*families.implement(cx, symbol), *std_traits.implementations(cx, symbol)]
        parts += operator_traits.arithmetic(cx, symbol)
    return parts


def _field(cx: Scope, field: Field) -> list[Part]:
    if field.kind == "case":
        return []
    if field.static or field.constant is not None:
        return [statics.declare(cx, field)]
    methods = accessors.declare(cx, field) if cx.types.is_hidden(field) else []
    if field.member is field.owner.member:
        return methods
    name = f"{cx.names.struct(field.owner)}.{cx.names.members[field]}"
    # The struct of a partial class may be in another module.
    unit, home = cx.report.unit, cx.types.module_of(field.owner)[1:]
    cx.report.unit = replace(unit, module=home)
    try:
        return [Part("field", name, rs.Verbatim(structs.field_text(cx, field)), module=home), *methods]
    finally:
        cx.report.unit = unit


def _method(cx: Scope, method: Method) -> list[Part]:
    style, name = cx.hierarchy.styles[method.owner], cx.names.members[method]
    if method.role in ("main", "test"):
        return _entry_point(cx, method, name)
    if operator_traits.restates_contract(method) or _is_subsumed(cx, method):
        return []
    if method.kind == "constructor":
        return _constructor(cx, method, name)
    if (trait := operator_traits.trait_of(cx, method)) is not None:
        return operator_traits.declare(cx, method, trait)
    if style == "trait" and (method.virtual or not method.static):
        return families.provided(cx, method)
    if style == "enum" and not method.static:
        return [families.dispatcher(cx, method)] if method.role != "to_string" else []
    if method.role == "to_string" and style == "struct":
        return [std_traits.display(cx, method)]
    if style == "exception" and method.role == "to_string":
        cx.report.note(
            "Generic code and the library's methods print the exception without this ToString.", method.start
        )
    elif style == "exception" and not method.static and method.role:
        cx.report.gap(f"override of {method.name} in an exception", method.start, method.end)
    return [_function(cx, method, name)]


def _constructor(cx: Scope, method: Method, name: str) -> list[Part]:
    cx.in_impl = True
    if not constructors.is_written(cx, method):
        return []
    function = constructors.constructor(cx, method)
    return [Part("fn", name, function, cx.types.impl(method.owner, "Default" if name == "default" else ""))]


def _function(cx: Scope, method: Method, name: str) -> Part:
    def gap(construct: str) -> rs.Block:
        return rs.Block((), cx.report.gap(construct, method.start, method.end))

    slots = dispatch.slots(cx, method) if method.implements or not method.static else []
    if dispatch.has_own_name(cx, method):
        name, slots = dispatch.own_name(cx, method), []
    outside = headers.container(cx, method)
    if cx.names.is_free(method) or outside:
        container = outside
    else:
        container = families.impl_header(cx, method.owner, slots[0].owner) if slots else cx.types.impl(method.owner)
    cx.in_impl = bool(container) and cx.hierarchy.styles[method.owner] != "exception"
    visibility = "pub(crate) " if dispatch.has_own_name(cx, method) else signatures.visibility(cx, method)
    prefix = (
        signatures.preamble(method)
        + cx.types.ported.habits.attributes(method)
        + ("" if slots or outside else visibility)
    )
    function = functions.function(cx, method, name, prefix)
    if slots and signatures.receiver(cx, method) != signatures.receiver(cx, slots[0]):
        header = function.header.replace("&mut self", "&self")
        function = rs.Function(header, gap("struct that changes behind a shared interface"))
    if function.body is None:
        function = replace(function, body=gap("method without a body"))
    return Part("fn", name, function, container)


def _is_subsumed(cx: Scope, method: Method) -> bool:
    """An untyped twin of a contract's method, which only the library would call."""
    if method.role or method.static or cx.outline.calls[method] or cx.hierarchy.peers(method) != [method]:
        return False
    role = {"Equals": "equals", "CompareTo": "compare_to", "GetEnumerator": "get_enumerator"}.get(
        method.name.rpartition(".")[2]
    )
    twins = [other for other in method.owner.methods if other.role == role] if role else []
    calls = (n for n in cx.outline.nodes[method] if isinstance(n, b.Call | b.Intrinsic))
    return bool(twins) and any(n.method in twins if isinstance(n, b.Call) else n.name == role for n in calls)


def _entry_point(cx: Scope, method: Method, name: str) -> list[Part]:
    cx.siblings = [] if method.member is not None and method.member.kind == "statements" else None
    attributes = (
        "".join(f"#[{attribute}]\n" for attribute, _ in method.attributes)
        if method.role == "test"
        else "pub " * bool(cx.report.unit.module)
    )
    function = functions.entry_point(cx, method, f"{signatures.preamble(method)}{attributes}fn {name}()")
    siblings = [Part("fn", functions.name_in(each.header), each) for each in cx.siblings or ()]
    return [Part("fn", name, function), *siblings]
