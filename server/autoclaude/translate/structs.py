"""The struct that holds a type's fields."""

from autoclaude.csharp.facts.hierarchy import base_class, class_chain, instance_fields
from autoclaude.csharp.symbols import Field, TypeSymbol
from autoclaude.rust import tree as rs
from autoclaude.rust.literals import string_literal
from autoclaude.translate import build, derived_traits, errors, places, signatures
from autoclaude.translate.report import Part
from autoclaude.translate.scope import Scope


def declare(cx: Scope, symbol: TypeSymbol) -> Part:
    types, name, base = cx.types, cx.names.struct(symbol), base_class(symbol)
    lines = [field_text(cx, field) for field in instance_fields(symbol) if field.member is symbol.member]
    if base is not None and types.has_data(base) and cx.hierarchy.styles[symbol] != "exception":
        inherited = cx.places.as_base(types.own_shape(symbol), base)
        assert inherited is not None
        lines.insert(0, f"pub base: {types.struct(base)}{types.arguments(inherited.arguments)},")
    if unused := types.unused_parameters(symbol):
        lines.append(f"marker: std::marker::PhantomData<({', '.join(unused)},)>,")
    derives = derived_traits.of(cx, symbol)
    is_base = cx.hierarchy.styles[symbol] == "trait" and symbol.abstract
    head = ("" if is_base else signatures.preamble(symbol)) + (f"#[derive({', '.join(derives)})]\n" if derives else "")
    generics = (
        types.generics(symbol.type_parameters, symbol)
        if _needs_bounds(cx, symbol)
        else types.arguments(types.own_shape(symbol).arguments)
    )
    body = "".join(f"    {line}\n" for text in lines for line in text.splitlines())
    return Part(
        "struct",
        name,
        rs.Verbatim(
            f"{head}pub struct {name}{generics}" + (f" {{\n{body}}}" if lines or instance_fields(symbol) else ";")
        ),
    )


def _needs_bounds(cx: Scope, symbol: TypeSymbol) -> bool:
    """A `dyn` of a generic trait is a type only where that trait's bounds hold."""
    shapes = (cx.places.of(field) for owner in class_chain(symbol) for field in instance_fields(owner))
    return any(part.type.symbol is not None and part.arguments for shape in shapes for part in shape.parts()) or bool(
        symbol.base
    )


def field_text(cx: Scope, field: Field) -> str:
    shape = cx.places.of(field)
    rust = cx.facts.integers.types.get(field) or cx.types.owned(shape)
    rust = f"{cx.types.cell(shape)}<{rust}>" if places.is_cell(cx, field) else rust
    visibility = "" if cx.types.is_hidden(field) else signatures.visibility(cx, field)
    return f"{signatures.preamble(field)}{visibility}{cx.names.members[field]}: {rust},"


def exception_kind(cx: Scope, symbol: TypeSymbol) -> Part:
    assert symbol.base is not None
    values = {
        "name": rs.Lit(string_literal(symbol.name)),
        "full_name": rs.Lit(string_literal(symbol.full_name)),
        "base": build.call("Some", errors.kind_of(cx, symbol.base)),
    }
    kind = rs.Struct("dotnet::Kind", tuple(rs.FieldValue(name, value) for name, value in values.items()))
    return Part("const", "KIND", rs.Constant("pub const KIND: dotnet::Kind", kind), cx.types.impl(symbol))
