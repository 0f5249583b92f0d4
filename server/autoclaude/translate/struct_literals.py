"""A constructor's struct literal. Fields are variables until the object must exist, and then go into it."""

from functools import partial
from itertools import takewhile

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.construction import is_initializer
from autoclaude.csharp.facts.hierarchy import base_class, instance_fields
from autoclaude.csharp.facts.idioms import code_of
from autoclaude.csharp.symbols import Field, Method, TypeSymbol
from autoclaude.rust import tree as rs
from autoclaude.translate import (
    build,
    constructors,
    defaults,
    expressions,
    ordering,
    places,
    statements,
    statics,
)
from autoclaude.translate.build import call, method
from autoclaude.translate.ported import fields as ported_fields
from autoclaude.translate.report import Unsupported
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Binding, stored


def assemble(cx: Scope, made: Method, early: list[b.Statement], given: dict[Field, rs.Expr]) -> rs.Expr:
    """The object, once the `early` statements have run."""
    symbol = made.owner
    is_exception = cx.hierarchy.styles[symbol] == "exception"
    first = _before_base(cx, made, early)
    _hold_apart(cx, first, {}, given)
    early = early[len(first) :]
    inherited = _base_part(cx, made, is_exception)
    direct = _direct_stores(cx, early)
    runs_statements = len(direct) < len(code_of(b.Block(early)))
    if inherited is not None and (runs_statements or (is_exception and direct)):
        inherited = cx.spill(inherited, "base")
    _hold_apart(cx, early, direct, given)
    fields = _field_values(cx, symbol, direct, given)
    if inherited is None:
        return _struct(fields)
    if is_exception:
        return _derived_exception(cx, symbol, inherited, _struct(fields))
    return _struct([rs.FieldValue(ported_fields.base_name(cx, symbol), inherited), *fields])


def _base_part(cx: Scope, made: Method, is_exception: bool) -> rs.Expr | None:
    symbol, base = made.owner, base_class(made.owner)
    has_base = is_exception or (base is not None and cx.types.has_data(base))
    inherited = constructors.chained_call(cx, made, []) if made.chain is not None and has_base else None
    if symbol.base is not None and symbol.base.kind == "unknown":
        raise Unsupported(f"base class {symbol.base.name}")
    return inherited


def _field_values(
    cx: Scope, symbol: TypeSymbol, direct: dict[Field, b.Assign], given: dict[Field, rs.Expr]
) -> list[rs.FieldValue]:
    operands = [
        ordering.Operand(store.value, partial(_value_of, cx, store), hint=field.name) for field, store in direct.items()
    ]
    values = given | dict(zip(direct, ordering.in_order(cx, operands), strict=True))
    values |= {f: cx.bindings.pop(f).value.code for f in instance_fields(symbol) if f in cx.bindings}
    unset = [field for field in instance_fields(symbol) if field not in values and field not in cx.types.ported.missing]
    values |= {f: defaults.required(cx, cx.places.of(f)) for f in unset}
    fields = ported_fields.literal(cx, symbol, values, whole=True)
    if cx.types.unused_parameters(symbol) and not cx.types.ported.theirs(symbol):
        fields.append(rs.FieldValue("marker", rs.Name("std::marker::PhantomData")))
    return fields


def _struct(fields: list[rs.FieldValue]) -> rs.Expr:
    return rs.Struct("Self", tuple(fields)) if fields else rs.Name("Self")


def _derived_exception(cx: Scope, symbol: TypeSymbol, base: rs.Expr, payload: rs.Expr) -> rs.Expr:
    kind = build.ref(rs.Name("Self::KIND"))
    if places.payload_type(cx, symbol) != cx.types.struct(symbol):
        return method(base, "derive_local", kind, call(f"{cx.types.handle}::new", payload))
    sendable = all(statics.is_sync(cx, cx.places.of(field)) for field in instance_fields(symbol))
    return method(base, "derive" if sendable else "derive_local", kind, payload)


def in_cell(cx: Scope, field: Field, code: rs.Expr) -> rs.Expr:
    return call(f"{cx.types.cell(cx.places.of(field))}::new", code) if places.is_cell(cx, field) else code


def _before_base(cx: Scope, made: Method, early: list[b.Statement]) -> list[b.Statement]:
    """C# runs a class's initialisers before its base's constructor, which matters if either has effects."""
    initializers = list(takewhile(is_initializer, early))
    if made.chain is None:
        return []
    nodes = (node for step in initializers for node in b.walk(step))
    looks = any(isinstance(n, b.Call) or (isinstance(n, b.FieldRef) and n.receiver is None) for n in nodes)
    matters = any(ordering.acts(cx, step) for step in initializers) or (looks and ordering.acts(cx, made.chain))
    return initializers if matters else []


def stored_field(statement: b.Statement) -> tuple[Field, b.Assign] | None:
    match statement:
        case b.Evaluate(b.Assign(b.FieldRef(b.This(), field), _, False) as store):
            return field, store
    return None


def _fields_in(node: b.Node) -> list[Field]:
    return [
        inner.field for inner in b.walk(node) if isinstance(inner, b.FieldRef) and isinstance(inner.receiver, b.This)
    ]


def _direct_stores(cx: Scope, early: list[b.Statement]) -> dict[Field, b.Assign]:
    """The stores that can be written in the literal itself: the last ones, and those that any moment suits."""
    mentions = [field for step in early for field in _fields_in(step)]
    found: dict[Field, b.Assign] = {}
    trailing = True
    for step in reversed(code_of(b.Block(early))):
        if (pair := stored_field(step)) is not None:
            field, store = pair
            alone = field not in cx.bindings and mentions.count(field) == 1 and len(_fields_in(step)) == 1
            if alone and (trailing or _is_timeless(cx, store.value)):
                found[field] = store
                continue
        trailing = False
    return dict(reversed(found.items()))


def _is_timeless(cx: Scope, value: b.Expr) -> bool:
    match value:
        case b.Local(variable):
            if variable.kind != "parameter" or cx.outline.assigned[variable]:
                return False
            return cx.is_copy(cx.shape(value)) or value.type.kind == "string" or cx.facts.borrows.is_last_read(value)
        case b.LibraryCall() | b.Collection():
            return not b.children(value) and not cx.facts.closures.acts(value)
    return isinstance(value, b.Literal)


def _value_of(cx: Scope, store: b.Assign) -> rs.Expr:
    assert isinstance(store.target, b.FieldRef)
    return expressions.owned(cx, store.value, integer=cx.facts.integers.types.get(store.target.field, ""))


def _hold_apart(
    cx: Scope, early: list[b.Statement], direct: dict[Field, b.Assign], given: dict[Field, rs.Expr]
) -> None:
    """Runs the statements that are not `direct`, with a variable for each field that they name."""
    for step in early:
        pair = stored_field(step)
        if pair is not None and direct.get(pair[0]) is pair[1]:
            continue
        first = pair if pair and pair[0] not in cx.bindings and pair[0] not in _fields_in(pair[1].value) else None
        for field in dict.fromkeys(_fields_in(first[1].value if first else step)):
            if field not in cx.bindings:
                _hold(cx, field, given.pop(field, None) or defaults.default_of(cx, cx.places.of(field)))
        if first is not None:
            _hold(cx, first[0], _value_of(cx, first[1]))
        else:
            cx.prelude += statements.lower_all(cx, [step])


def _hold(cx: Scope, field: Field, code: rs.Expr | None) -> None:
    shape, name, integer = cx.places.of(field), cx.fresh(field.name), cx.facts.integers.types.get(field, "")
    mark, placeholder = cx.mark("mut ")
    cx.prelude.append(rs.Let(placeholder + name, code, integer or cx.types.owned(shape)))
    cx.bindings[field] = Binding(stored(rs.Name(name), shape, integer), mark)
