"""`new` and `with`."""

from functools import partial

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.hierarchy import class_chain, instance_fields
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.csharp.symbols import Field, TypeSymbol
from autoclaude.rust import tree as rs
from autoclaude.translate import (
    build,
    calls,
    coercion,
    constructors,
    errors,
    expressions,
    families,
    ordering,
    places,
    signatures,
)
from autoclaude.translate.build import call, method
from autoclaude.translate.ordering import Operand
from autoclaude.translate.ported import fields as ported_fields
from autoclaude.translate.ported import invocations
from autoclaude.translate.report import Unsupported
from autoclaude.translate.rust_types import EXCEPTION
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value, made


def create(cx: Scope, node: b.New | b.With | b.NewException) -> Value:
    if isinstance(node, b.NewException):
        return Value(exception(cx, node), cx.shape(node))
    return invocations.create(cx, node) or _new(cx, node) if isinstance(node, b.New) else _with(cx, node)


def exception(cx: Scope, node: b.NewException) -> rs.Expr:
    def message() -> rs.Expr:
        value = expressions.lower(cx, node.message)
        return coercion.as_text(cx, value) if value.unsized or value.optional else coercion.taken(cx, value)

    code = call(f"{EXCEPTION}::new", errors.kind_of(cx, node.type), expressions.or_gap(cx, node.message, message))
    for name, part in (("with_inner", node.inner), ("with_parameter", node.parameter)):
        if part is not None and (name == "with_inner" or cx.facts.outline.reads_parameter_names):
            code = method(code, name, expressions.owned(cx, part, cx.places.optional(cx.shape(part))))
    return code


def _stored(cx: Scope, store: b.Store) -> rs.Expr:
    return expressions.owned(cx, store.value, integer=cx.facts.integers.types.get(store.field, ""))


def _new(cx: Scope, node: b.New) -> Value:
    constructor, shape, after = node.constructor, cx.shape(node), list[rs.Node]()
    symbol = constructor.owner
    if symbol.wraps:
        families.check_wrapper(cx, symbol)
    operands = calls.arguments(cx, constructor, node.arguments, after)
    operands += [Operand(store.value, partial(_stored, cx, store), hint=store.field.name) for store in node.stores]
    required = constructors.required(cx, symbol)
    fields = [store.field for store in node.stores]
    # Rust evaluates the constructor's arguments first, and a struct's base last.
    reordered = [f for f in fields if f in required] != required or (
        constructors.acts(cx, constructor) and len(fields) > len(required)
    )
    if (
        reordered
        and sum(ordering.has_effects(cx, operand.node) for operand in operands) + constructors.acts(cx, constructor) > 1
    ):
        for operand in operands:
            operand.early = not operand.borrow
    codes = ordering.in_order(cx, operands)
    given = dict(zip(fields, codes[len(node.arguments) :], strict=True))
    wrapped = constructors.gives_handle(cx, constructor)
    value = Value(build.UNIT, shape, bare=not wrapped and (cx.types.is_handle(shape) or cx.types.is_dynamic(shape)))
    if constructors.is_literal(cx, node):
        return value.but(code=_literal(cx, symbol, given, None))
    arguments = [*codes[: len(node.arguments)], *(given.pop(field) for field in required)]
    code = calls.completed(cx, constructor, call(calls.path(cx, constructor, node), *arguments), node, after)
    if not given:
        return value.but(code=code)
    if errors.is_exception(cx, shape):
        raise Unsupported("initialiser of an exception")
    if (
        isinstance(code, rs.Call)
        and not code.arguments
        and cx.names.members[constructor] == "default"
        and not symbol.type_parameters
    ):
        code = call("Default::default") if _is_in_literal(cx, symbol, given, wrapped) else code
    return _updated(cx, value.but(code=code), symbol, given, wrapped)


def _is_in_literal(cx: Scope, symbol: TypeSymbol, given: dict[Field, rs.Expr], wrapped: bool) -> bool:
    return not wrapped and all(field.owner is symbol for field in given) and _can_name(cx, symbol)


def _can_name(cx: Scope, symbol: TypeSymbol) -> bool:
    """Its struct literal can be written here."""
    if real := cx.types.ported.data(symbol):
        return real.declared.kind == "struct" and all(cx.types.sees(field.scope) for field in real.fields)
    here = cx.types.module_of(symbol) == cx.types.here
    return here or all(
        signatures.visibility(cx, field) and not cx.types.is_hidden(field) for field in instance_fields(symbol)
    )


def _literal(cx: Scope, symbol: TypeSymbol, given: dict[Field, rs.Expr], base: rs.Expr | None) -> rs.Expr:
    cx.report.mentioned.update(dict.fromkeys(given))
    values = tuple(ported_fields.literal(cx, symbol, given, whole=base is None))
    is_own = cx.in_impl and symbol is cx.top.owner and not symbol.type_parameters
    return rs.Struct("Self" if is_own else cx.types.struct(symbol), values, base)


def _updated(cx: Scope, value: Value, symbol: TypeSymbol, given: dict[Field, rs.Expr], wrapped: bool = False) -> Value:
    if _is_in_literal(cx, symbol, given, wrapped) and not ordering.leaves(value.code):
        complete = len(given) == len(instance_fields(symbol)) and not symbol.base and build.is_simple(value.code)
        return value.but(code=_literal(cx, symbol, given, None if complete else value.code))
    name = cx.spill(value.code, symbol.name, mutable=not wrapped)
    owner = value.but(code=name, form="place", bare=not wrapped)
    for field, code in given.items():
        if cx.types.ported.theirs(symbol):
            stored = made(code, cx.places.of(field)).but(integer=cx.facts.integers.types.get(field, ""))
            cx.prelude.append(ported_fields.write_field(cx, owner, field, stored))
            continue
        _write(cx, owner, field, code)
    return value.but(code=name)


def _write(cx: Scope, owner: Value, field: Field, code: rs.Expr) -> None:
    place = places.field_of(cx, owner, field, mutable=True)
    cx.prelude.append(places.write_cell(cx, place, code) if places.is_cell(cx, field) else rs.Assign(place.code, code))


def _with(cx: Scope, node: b.With) -> Value:
    shape = cx.shape(node)
    symbol = shape.type.symbol
    source = coercion.present(cx, expressions.lower(cx, node.source))
    if symbol is None or cx.types.style(shape) != "struct":
        return _with_in_family(cx, node, source, shape)
    operands = [Operand(store.value, partial(_stored, cx, store), hint=store.field.name) for store in node.stores]
    if source.form == "value":
        source = expressions.settled(cx, source, symbol.name).but(movable=not cx.types.is_handle(shape))
    given = dict(zip((store.field for store in node.stores), ordering.in_order(cx, operands), strict=True))
    handle = cx.types.is_handle(shape)
    code = call(f"{cx.types.struct(symbol)}::clone", build.ref(source.code)) if handle else coercion.taken(cx, source)
    copy = Value(code, shape, bare=handle)
    return _updated(cx, copy, symbol, given) if given else copy


def _with_in_family(cx: Scope, node: b.With, source: Value, shape: Shape) -> Value:
    symbol = shape.type.symbol
    if symbol is None or not cx.types.is_dynamic(shape):
        raise Unsupported(f"with on {shape.type.name}")
    is_shared = cx.types.is_handle(shape)
    code = families.copy_of(cx, source) if is_shared else coercion.own(cx, source, shape)
    copy = owner = Value(cx.spill(code, symbol.name, mutable=bool(node.stores)), shape, "place")
    if is_shared:
        owner = copy.but(code=method(call(f"{cx.types.handle}::get_mut", build.ref(copy.code, mutable=True)), "unwrap"))
    for store in node.stores:
        assert store.field.owner in class_chain(symbol)
        _write(cx, owner, store.field, _stored(cx, store))
    return copy.but(form="value")
