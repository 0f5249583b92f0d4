"""Rust's standard traits, from `ToString`, `Equals`, `GetHashCode`, `IComparable` and `IEnumerable`."""

from collections.abc import Callable

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.construction import constructors as constructors_of
from autoclaude.csharp.facts.hierarchy import class_chain, instance_fields
from autoclaude.csharp.symbols import Field, Method, TypeSymbol
from autoclaude.rust import tree as rs
from autoclaude.rust.literals import format_text
from autoclaude.translate import (
    build,
    calls,
    coercion,
    comparisons,
    constructors,
    derived_traits,
    dispatch,
    enums,
    formats,
    functions,
    places,
    signatures,
)
from autoclaude.translate.build import call, method
from autoclaude.translate.report import Part
from autoclaude.translate.scope import Exit, Scope
from autoclaude.translate.values import Value, behind, made

SELF, OTHER = rs.Name("self"), rs.Name("other")


def implementations(cx: Scope, symbol: TypeSymbol) -> list[Part]:
    """Those that are not derived, for the struct or enum of a type that has instances."""
    needed, own_text = cx.facts.traits.needed[symbol], cx.hierarchy.role(symbol, "to_string")
    parts: list[Part] = []
    is_in_member = own_text is not None and own_text.owner is symbol and cx.hierarchy.styles[symbol] == "struct"
    if "Display" in needed and not is_in_member:
        parts.append(enums.display(cx.types.impl(symbol, "std::fmt::Display"), _shown(cx, symbol, own_text)))
    if "Text" in needed:
        parts.append(enums.text_by_display(cx.types.impl(symbol, "dotnet::Text")))
    parts += comparing(cx, symbol, _this(cx, symbol, SELF), _this(cx, symbol, OTHER), cx.types.own_struct(symbol))
    return parts + _default(cx, symbol) + _into_iterator(cx, symbol)


def _this(cx: Scope, symbol: TypeSymbol, name: rs.Expr) -> Value:
    return behind(name, cx.types.own_shape(symbol)).but(bare=True)


def _shown(cx: Scope, symbol: TypeSymbol, own_text: Method | None) -> rs.Block:
    this, out = _this(cx, symbol, SELF), rs.Name("f")
    if cx.hierarchy.styles[symbol] == "enum":
        return rs.Block((), each_variant(cx, symbol, lambda _, inner: method(inner, "fmt", out)))
    if own_text is not None:
        return rs.Block((), method(out, "write_str", build.ref(dispatch.invoke(cx, this, own_text, [], exactly=True))))
    if not symbol.record:
        return rs.Block((), method(out, "write_str", build.text(formats.runtime_name(this.shape))))
    return _shown_record(cx, symbol, this, out)


def _shown_record(cx: Scope, symbol: TypeSymbol, this: Value, out: rs.Expr) -> rs.Block:
    """As C# prints one: `Point { X = 1, Y = 2 }`."""
    shown: dict[str, Value] = {}
    for owner in reversed(class_chain(symbol)):
        stored = {field.name for field in instance_fields(owner) if field.access == "public"}
        getters = [
            m for m in owner.methods if m.kind == "getter" and not (m.parameters or m.static or m.name in stored)
        ]
        members: list[Field | Method] = [*instance_fields(owner), *getters]
        for member in sorted((m for m in members if m.access == "public"), key=lambda each: each.start):
            if member.name not in shown:
                shown[member.name] = read(cx, this, member) if isinstance(member, Field) else _got(cx, this, member)
    with cx.apart() as prelude:
        values = [formats.displayed(cx, value) for value in shown.values()]
    listed = ", ".join(f"{format_text(name)} = {{}}" for name in shown)
    braced = "{{ " + listed + " }}" if listed else "{{ }}"
    template = rs.Lit(f'"{format_text(symbol.name)} {braced}"')
    return rs.Block(tuple(prelude), rs.Macro("write", (out, template, *values)))


def _got(cx: Scope, this: Value, getter: Method) -> Value:
    return made(
        calls.completed(cx, getter, dispatch.invoke(cx, this, getter, []), getter.body or b.Block([]), []),
        cx.places.of(getter),
    )


def read(cx: Scope, this: Value, field: Field) -> Value:
    value = places.field_of(cx, this, field)
    return places.read_cell(cx, value, field, mutable=False) if places.is_cell(cx, field) else value


def each_variant(
    cx: Scope, family: TypeSymbol, make: Callable[[TypeSymbol, rs.Expr], rs.Expr], name: str = "inner"
) -> rs.Expr:
    arms = (
        rs.Arm(f"Self::{cx.names.types[v]}({name})", None, make(v, rs.Name(name)))
        for v in cx.hierarchy.descendants[family]
    )
    return rs.Match(SELF, tuple(arms))


def comparing(cx: Scope, symbol: TypeSymbol, this: Value, other: Value, target: str) -> list[Part]:
    """Equality, hashing and order, for a struct or for the `dyn` of a trait."""
    needed, hierarchy = cx.facts.traits.needed[symbol], cx.hierarchy
    is_dyn = target.startswith("dyn ")
    parts = []

    def add(trait: str, header: str, body: rs.Block) -> None:
        name = header.removeprefix("fn ").partition("(")[0].partition("<")[0]
        parts.append(Part("fn", name, rs.Function(header, body), cx.types.impl(symbol, trait, target)))

    def missing(trait: str) -> bool:
        return trait in needed and (is_dyn or not derived_traits.is_derived(cx, symbol, trait))

    compare = hierarchy.role(symbol, "compare_to")
    if missing("PartialEq"):
        add("PartialEq", "fn eq(&self, other: &Self) -> bool", rs.Block((), _equal(cx, symbol, this, other, is_dyn)))
    if missing("Eq"):
        header = cx.types.impl(symbol, "Eq", target)
        parts.append(Part("impl", header, rs.Group(header, ())))
    if missing("Hash"):
        add(
            "std::hash::Hash",
            "fn hash<H: std::hash::Hasher>(&self, state: &mut H)",
            rs.Block(tuple(_hashed(cx, symbol, this, is_dyn))),
        )
    if compare is not None and "PartialOrd" in needed:
        order = method(_with_other(cx, compare, this, other), "cmp", build.ref(rs.Lit("0")))
        if "Ord" in needed:
            add("Ord", "fn cmp(&self, other: &Self) -> std::cmp::Ordering", rs.Block((), order))
            order = method(SELF, "cmp", OTHER)
        add(
            "PartialOrd",
            "fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering>",
            rs.Block((), call("Some", order)),
        )
    return parts


def _with_other(cx: Scope, found: Method, this: Value, other: Value) -> rs.Expr:
    parameter = found.parameters[0]
    passed, shape = signatures.passing(cx, parameter), cx.places.of(parameter)
    argument = coercion.own(cx, other, shape) if passed.how == "own" else build.ref(other.code)
    argument = call("Some", argument) if shape.optional and passed.how != "own" else argument
    return dispatch.invoke(cx, this, found, [argument])


def _equal(cx: Scope, symbol: TypeSymbol, this: Value, other: Value, is_dyn: bool) -> rs.Expr:
    hierarchy, traits = cx.hierarchy, cx.facts.traits
    if (equals := hierarchy.role(symbol, "equals")) is not None:
        return _with_other(cx, equals, this, other)
    if not traits.compares_by_value(symbol):
        compare = hierarchy.role(symbol, "compare_to")
        if compare is not None and not this.shape.shared:
            return rs.Binary(_with_other(cx, compare, this, other), "==", rs.Lit("0"))
        return call("std::ptr::addr_eq", SELF, OTHER)
    if not is_dyn:
        return build.joined(
            "&&",
            (
                comparisons.equal_or_nan(cx, read(cx, this, f), read(cx, other, f))
                for f in derived_traits.all_fields(symbol)
            ),
        )
    code: rs.Expr = build.FALSE
    for concrete in hierarchy.concrete(symbol):
        exact = f"exact_{cx.names.lower(concrete)}"
        both = rs.Matches("(Some(a), Some(b))", rs.Tuple((method(SELF, exact), method(OTHER, exact))))
        code = build.choice(both, rs.Binary(rs.Name("a"), "==", rs.Name("b")), code)
    return code


def _hashed(cx: Scope, symbol: TypeSymbol, this: Value, is_dyn: bool) -> list[rs.Node]:
    def feed(code: rs.Expr) -> rs.Expr:
        return call("std::hash::Hash::hash", build.ref(code), rs.Name("state"))

    if cx.hierarchy.role(symbol, "hash_code") is not None:
        return [feed(calls.call_role(cx, this, "hash_code"))]
    if not cx.facts.traits.compares_by_value(symbol):
        return [feed(call("dotnet::address", SELF))] if this.shape.shared else []
    if cx.hierarchy.role(symbol, "equals") is not None:
        return []
    # Equal values agree in each field, so any of the fields will do.
    values = (
        read(cx, this, field)
        for field in derived_traits.all_fields(symbol)
        if derived_traits.is_derivable(cx, cx.places.of(field), "Hash")
    )
    return [feed(value.code) for value in values if not is_dyn or derived_traits.is_plain(value.shape)]


def _default(cx: Scope, symbol: TypeSymbol) -> list[Part]:
    if symbol.kind != "class" or symbol.abstract or cx.hierarchy.styles[symbol] == "exception":
        return []
    plain = next(
        (c for c in constructors_of(symbol) if not c.parameters and not constructors.required(cx, symbol)), None
    )
    if plain is None or cx.names.members[plain] == "default" or not constructors.is_written(cx, plain):
        return []
    if constructors.gives_handle(cx, plain) or plain in cx.facts.throwing.fallible:
        return []
    if "Default" not in cx.facts.traits.needed[symbol] and not (plain.access == "public" or plain.synthesized):
        return []
    cx.report.mentioned[plain] = None
    body = rs.Block((), call(f"Self::{cx.names.members[plain]}"))
    return [Part("fn", "default", rs.Function("fn default() -> Self", body), cx.types.impl(symbol, "Default"))]


def _into_iterator(cx: Scope, symbol: TypeSymbol) -> list[Part]:
    found = cx.hierarchy.role(symbol, "get_enumerator")
    if found is None or found.owner is not symbol:
        return []
    if signatures.receiver(cx, found) != "&self" or not cx.places.of(found).arguments:
        return []
    shape, container = cx.places.of(found), cx.types.impl(symbol, "IntoIterator", f"&{cx.types.own_struct(symbol)}")
    body = rs.Block((), calls.call_role(cx, _this(cx, symbol, SELF), "get_enumerator"))
    return [
        Part("type", "Item", rs.Verbatim(f"type Item = {cx.types.owned(shape.arguments[0])};"), container),
        Part("type", "IntoIter", rs.Verbatim(f"type IntoIter = {cx.types.bare(shape)};"), container),
        Part("fn", "into_iter", rs.Function("fn into_iter(self) -> Self::IntoIter", body), container),
    ]


def display(cx: Scope, to_string: Method) -> Part:
    """A `ToString` that no subclass overrides is `Display` itself."""
    signatures.bind_receiver(cx, to_string)
    out = cx.fresh("f")
    with cx.leaving_by(Exit(cx.places.of(to_string), style="display", variable=out)):
        body = functions.body(cx, to_string, [])
    header = f"{signatures.preamble(to_string)}fn fmt(&self, {out}: &mut std::fmt::Formatter) -> std::fmt::Result"
    return Part("fn", "fmt", rs.Function(header, body), cx.types.impl(to_string.owner, "std::fmt::Display"))
