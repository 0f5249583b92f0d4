"""Constructors. Fields are variables until the object must exist, and then go into one struct literal."""

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.construction import chained_constructor, phases
from autoclaude.csharp.facts.hierarchy import base_class, instance_fields
from autoclaude.csharp.facts.idioms import code_of
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.csharp.symbols import Field, Method, TypeSymbol
from autoclaude.rust import tree as rs
from autoclaude.translate import (
    build,
    calls,
    creation,
    defaults,
    enums,
    expressions,
    functions,
    ordering,
    places,
    signatures,
    statements,
    statics,
)
from autoclaude.translate.build import call, method
from autoclaude.translate.report import Unsupported
from autoclaude.translate.rust_types import EXCEPTION
from autoclaude.translate.scope import Exit, Scope
from autoclaude.translate.values import Binding, stored


def required(cx: Scope, symbol: TypeSymbol) -> list[Field]:
    return [field for field in instance_fields(symbol) if field in cx.flow.required]


def is_trivial(cx: Scope, constructor: Method) -> bool:
    return not code_of(constructor.body) and constructor.chain is None and not statics.initializer_of(constructor.owner)


def is_written(cx: Scope, constructor: Method) -> bool:
    """One that C# supplies by itself is left out where nothing could call it."""
    symbol = constructor.owner
    style = cx.hierarchy.styles[symbol]
    if style in ("module", "enum") or (symbol.abstract and style == "trait" and not cx.types.has_data(symbol)):
        return False
    if (
        symbol.kind == "struct"
        and constructor.synthesized
        and not cx.outline.calls[constructor]
        and not constructor.parameters
    ):
        return False
    if cx.names.members[constructor] != "default":
        return True
    return not derives_default(cx, symbol) and is_default_needed(cx, constructor)


def is_default_needed(cx: Scope, constructor: Method) -> bool:
    sites = cx.outline.calls[constructor]
    unused = bool(sites) and all(isinstance(site, b.New) and is_literal(cx, site) for site in sites)
    return not unused or constructor.owner.kind == "struct" or "Default" in cx.facts.traits.needed[constructor.owner]


def derives_default(cx: Scope, symbol: TypeSymbol) -> bool:
    """Every field starts out as Rust's own default would have it."""
    shapes = [cx.places.of(field) for field in instance_fields(symbol)]
    possible = all((s.type.kind == "parameter" and symbol.kind == "struct") or _has_default(cx, s) for s in shapes)
    if symbol.kind == "struct":
        return possible
    supplied = next((m for m in symbol.methods if cx.names.members.get(m) == "default"), None)
    if (
        supplied is None
        or symbol.type_parameters
        or statics.initializer_of(symbol)
        or not is_default_needed(cx, supplied)
    ):
        return False
    base = base_class(symbol)
    stores = [_stored_field(step) for step in code_of(supplied.body)]
    return (
        possible
        and not (base and cx.types.has_data(base))
        and all(store and _is_empty(cx, store[1].value) for store in stores)
    )


def _has_default(cx: Scope, shape: Shape) -> bool:
    code = defaults.default_of(cx, shape)
    special = shape.library is not None and shape.library.rust.startswith("dotnet::") and "default" not in str(code)
    return code is not None and not special and (shape.optional or not shape.type.is_enum or 0 in enums.numbers(shape))


def _is_empty(cx: Scope, value: b.Expr) -> bool:
    if isinstance(value, b.Literal):
        return value.value is None or (
            not value.value
            and not cx.target(value).optional
            and str(value.value)[:1] != "-"
            and value.type.name != "decimal"
        )
    made = isinstance(value, b.Collection) or (isinstance(value, b.LibraryCall) and value.entry.id.endswith(".new()"))
    return made and not b.children(value) and not cx.target(value).optional and value.type.name != "Random"


def is_literal(cx: Scope, node: b.New) -> bool:
    """Its initialiser sets every field, and the constructor does nothing."""
    symbol, fields = node.constructor.owner, instance_fields(node.constructor.owner)
    plain = is_trivial(cx, node.constructor) and not (node.arguments or symbol.base or symbol.type_parameters)
    reachable = cx.outline.homes[node].path == symbol.path or not any(map(cx.types.is_hidden, fields))
    return plain and reachable and bool(fields) and {store.field for store in node.stores} == set(fields)


def acts(cx: Scope, constructor: Method) -> bool:
    return any(map(cx.facts.closures.acts, cx.outline.nodes[constructor]))


def gives_handle(cx: Scope, constructor: Method) -> bool:
    """It needs the shared object itself, and so makes the `Rc`."""
    shape = cx.types.own_shape(constructor.owner)
    if not cx.types.is_handle(shape) or cx.types.is_dynamic(shape):
        return False
    chained = chained_constructor(constructor)
    return bool(phases(constructor)[1]) or (
        chained is not None and chained is not constructor and gives_handle(cx, chained)
    )


def in_cell(cx: Scope, field: Field, code: rs.Expr) -> rs.Expr:
    return call(f"{cx.types.cell(cx.places.of(field))}::new", code) if places.is_cell(cx, field) else code


def constructor(cx: Scope, made: Method) -> rs.Function:
    types, symbol = cx.types, made.owner
    parameters = [f"{signatures.bind_parameter(cx, p)}: {signatures.parameter_type(cx, p)}" for p in made.parameters]
    given = {field: cx.fresh(field.name) for field in required(cx, symbol)}
    parameters += [f"{name}: {types.owned(cx.places.of(field))}" for field, name in given.items()]
    is_exception = cx.hierarchy.styles[symbol] == "exception"
    result = EXCEPTION if is_exception else f"{types.handle}<Self>" if gives_handle(cx, made) else "Self"
    fallible = made in cx.facts.throwing.fallible
    visibility = (
        "" if cx.names.members[made] == "default" else "pub " if made.synthesized else signatures.visibility(cx, made)
    )
    header = f"{signatures.preamble(made)}{visibility}fn {cx.names.members[made]}({', '.join(parameters)}){types.arrow(result, fallible)}"
    exit_ = Exit(
        types.void, fallible, "constructor", variable="this", converts_errors=cx.facts.choices.error_type is not None
    )
    with cx.leaving_by(exit_), cx.apart() as steps:
        tail = expressions.or_gap(
            cx, made.body or b.Block([]), lambda: _construct(cx, made, {f: rs.Name(n) for f, n in given.items()})
        )
    return rs.Function(header, rs.Block(tuple(steps), call("Ok", tail) if fallible else tail))


def _construct(cx: Scope, made: Method, given: dict[Field, rs.Expr]) -> rs.Expr:
    early, late = phases(made)
    cx.prelude += [*statics.initialization(cx, made), *functions.boxed_parameters(cx, made)]
    chained, shape = chained_constructor(made), cx.types.own_shape(made.owner)
    if chained is not None:
        code, wrapped = _chain(cx, made, list(given.values())), gives_handle(cx, chained)
    else:
        code, wrapped = _literal(cx, made, early, given), False
    if gives_handle(cx, made) and not wrapped:
        code = call(f"{cx.types.handle}::new", code)
    if not late:
        return code
    mark, placeholder = cx.mark("mut ")
    cx.prelude.append(rs.Let(f"{placeholder}this", code))
    is_base = cx.types.is_dynamic(shape)
    if is_base and (use := _use_of_whole(cx, late)) is not None:
        cx.prelude.append(cx.report.gap("use of this in a base constructor", use.start, late[-1].end))
        return rs.Name("this")
    cx.bindings[cx.outline.this[made]] = Binding(stored(rs.Name("this"), shape).but(bare=is_base), mark)
    cx.prelude += statements.lower_all(cx, late)
    return rs.Name("this")


def _use_of_whole(cx: Scope, steps: list[b.Statement]) -> b.Node | None:
    """Only the base's own struct exists yet, which has fields and no methods."""
    uses = (node for step in steps for node in b.walk(step) if isinstance(node, b.This))
    return next(
        (use for use in uses if not isinstance(cx.outline.parents[use], b.FieldRef) or cx.outline.homes[use].parent),
        None,
    )


def _chain(cx: Scope, made: Method, extra: list[rs.Expr]) -> rs.Expr:
    chain, after = made.chain, list[rs.Node]()
    if isinstance(chain, b.NewException):
        return creation.exception(cx, chain)
    assert chain is not None
    arguments = ordering.in_order(cx, calls.arguments(cx, chain.method, chain.arguments, after))
    return calls.completed(
        cx, chain.method, call(calls.path(cx, chain.method, chain), *arguments, *extra), chain, after
    )


def _literal(cx: Scope, made: Method, early: list[b.Statement], values: dict[Field, rs.Expr]) -> rs.Expr:
    symbol, base = made.owner, base_class(made.owner)
    is_exception = cx.hierarchy.styles[symbol] == "exception"
    inherited, first = None, _before_base(cx, made, early)
    _hold_apart(cx, made, first, {}, values)
    early = early[len(first) :]
    if made.chain is not None and (is_exception or (base is not None and cx.types.has_data(base))):
        inherited = _chain(cx, made, [])
    if symbol.base is not None and symbol.base.kind == "unknown":
        raise Unsupported(f"base class {symbol.base.name}")
    direct = _direct_stores(cx, made, early)
    if inherited is not None and (
        len(direct) < len(code_of(b.Block(early))) or (is_exception and made.chain and direct)
    ):
        inherited = cx.spill(inherited, "base")
    _hold_apart(cx, made, early, direct, values)
    operands = [
        ordering.Operand(store.value, lambda s=store: _value_of(cx, s), hint=field.name)
        for field, store in direct.items()
    ]  # type: ignore[misc]
    values |= dict(zip(direct, ordering.in_order(cx, operands), strict=True))
    values |= {f: cx.bindings.pop(f).value.code for f in instance_fields(symbol) if f in cx.bindings}
    values |= {f: defaults.required(cx, cx.places.of(f)) for f in instance_fields(symbol) if f not in values}
    fields = [rs.FieldValue(cx.names.members[field], in_cell(cx, field, code)) for field, code in values.items()]
    if inherited is not None and not is_exception:
        fields.insert(0, rs.FieldValue("base", inherited))
    if cx.types.unused_parameters(symbol):
        fields.append(rs.FieldValue("marker", rs.Name("std::marker::PhantomData")))
    literal = rs.Struct("Self", tuple(fields)) if fields else rs.Name("Self")
    if not is_exception or inherited is None:
        return literal
    if places.payload_type(cx, symbol) != cx.types.struct(symbol):
        return method(
            inherited, "derive_local", build.ref(rs.Name("Self::KIND")), call(f"{cx.types.handle}::new", literal)
        )
    sendable = all(statics.is_sync(cx, cx.places.of(field)) for field in instance_fields(symbol))
    return method(inherited, "derive" if sendable else "derive_local", build.ref(rs.Name("Self::KIND")), literal)


def _before_base(cx: Scope, made: Method, early: list[b.Statement]) -> list[b.Statement]:
    """C# runs a class's initialisers before its base's constructor, which matters if they have effects."""
    body = made.body
    initializers = [
        step for step in early if made.synthesized or (body is not None and not body.start <= step.start < body.end)
    ]
    return initializers if made.chain is not None and any(ordering.acts(cx, step) for step in initializers) else []


def _stored_field(statement: b.Statement) -> tuple[Field, b.Assign] | None:
    match statement:
        case b.Evaluate(b.Assign(b.FieldRef(b.This(), field), _, False) as store):
            return field, store
    return None


def _fields_in(node: b.Node) -> list[Field]:
    return [
        inner.field for inner in b.walk(node) if isinstance(inner, b.FieldRef) and isinstance(inner.receiver, b.This)
    ]


def _direct_stores(cx: Scope, made: Method, early: list[b.Statement]) -> dict[Field, b.Assign]:
    """The stores that can be written in the literal itself: the last ones, and those that any moment suits."""
    mentions = [field for step in early for field in _fields_in(step)]
    found: dict[Field, b.Assign] = {}
    trailing = True
    for step in reversed(code_of(b.Block(early))):
        pair = _stored_field(step)
        if (
            pair is not None
            and pair[0] not in cx.bindings
            and mentions.count(pair[0]) == 1
            and len(_fields_in(step)) == 1
            and (trailing or _is_timeless(cx, pair[1].value))
        ):
            found[pair[0]] = pair[1]
        else:
            trailing = False
    return dict(reversed(found.items()))


def _is_timeless(cx: Scope, value: b.Expr) -> bool:
    if isinstance(value, b.Local):
        fixed = value.variable.kind == "parameter" and not cx.outline.assigned[value.variable]
        return fixed and (
            cx.is_copy(cx.shape(value)) or value.type.kind == "string" or cx.facts.borrows.is_last_read(value)
        )
    return isinstance(value, b.Literal) or (
        isinstance(value, b.LibraryCall | b.Collection) and not b.children(value) and not cx.facts.closures.acts(value)
    )


def _value_of(cx: Scope, store: b.Assign) -> rs.Expr:
    assert isinstance(store.target, b.FieldRef)
    return expressions.owned(cx, store.value, integer=cx.facts.integers.types.get(store.target.field, ""))


def _hold_apart(
    cx: Scope, made: Method, early: list[b.Statement], direct: dict[Field, b.Assign], given: dict[Field, rs.Expr]
) -> None:
    for step in early:
        pair = _stored_field(step)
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
