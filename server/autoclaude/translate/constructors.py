"""Constructors: which are written, their headers, and what they do once the object exists."""

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.construction import chained_constructor, phases
from autoclaude.csharp.facts.hierarchy import base_class, instance_fields
from autoclaude.csharp.facts.idioms import code_of
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.csharp.symbols import Field, Method, TypeSymbol
from autoclaude.rust import tree as rs
from autoclaude.translate import (
    calls,
    creation,
    defaults,
    enums,
    expressions,
    functions,
    ordering,
    signatures,
    statements,
    statics,
    struct_literals,
)
from autoclaude.translate.build import call
from autoclaude.translate.ported import failures, invocations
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
    if constructor.synthesized and cx.types.ported.theirs(symbol):
        return False
    is_implicit = symbol.kind == "struct" and constructor.synthesized and not constructor.parameters
    if is_implicit and not cx.outline.calls[constructor] and not cx.types.unused_parameters(symbol):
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
        # The derive would ask for a `Default` of every type parameter, also of those that no field has.
        return possible and not cx.types.unused_parameters(symbol)
    supplied = next((m for m in symbol.methods if cx.names.members.get(m) == "default"), None)
    if supplied is None or symbol.type_parameters or statics.initializer_of(symbol):
        return False
    base = base_class(symbol)
    if not possible or not is_default_needed(cx, supplied) or (base and cx.types.has_data(base)):
        return False
    stores = map(struct_literals.stored_field, code_of(supplied.body))
    return all(store and _is_empty(cx, store[1].value) for store in stores)


def _has_default(cx: Scope, shape: Shape) -> bool:
    code = defaults.default_of(cx, shape)
    if shape.has_comparer and not shape.optional:
        return False
    special = shape.library is not None and shape.library.rust.startswith("dotnet::") and "default" not in str(code)
    has_zero = not shape.type.is_enum or enums.is_flags(cx, shape) or 0 in enums.numbers(shape)
    return code is not None and not special and (shape.optional or has_zero)


def _is_empty(cx: Scope, value: b.Expr) -> bool:
    if isinstance(value, b.Literal):
        if value.value is None:
            return True
        is_zero = not value.value and not str(value.value).startswith("-")  # -0.0 is not the default.
        return is_zero and not cx.target(value).optional and value.type.name != "decimal"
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


def constructor(cx: Scope, made: Method) -> rs.Function:
    types, symbol = cx.types, made.owner
    parameters = [f"{signatures.bind_parameter(cx, p)}: {signatures.parameter_type(cx, p)}" for p in made.parameters]
    given = {field: cx.fresh(field.name) for field in required(cx, symbol)}
    parameters += [f"{name}: {types.owned(cx.places.of(field))}" for field, name in given.items()]
    result = _result_type(cx, made)
    fallible = made in cx.facts.throwing.fallible
    signature = f"fn {cx.names.members[made]}({', '.join(parameters)}){failures.arrow(cx, made, result)}"
    hints = types.ported.habits.attributes(made) if cx.names.members[made] != "default" and not fallible else ""
    header = signatures.preamble(made) + hints + _visibility(cx, made) + signature
    exit_ = Exit(
        types.void, fallible, "constructor", variable="this", converts_errors=failures.error_of(cx, made) is not None
    )
    with cx.leaving_by(exit_), cx.apart() as steps:
        tail = expressions.or_gap(
            cx, made.body or b.Block([]), lambda: _construct(cx, made, {f: rs.Name(n) for f, n in given.items()})
        )
    return rs.Function(header, rs.Block(tuple(steps), call("Ok", tail) if fallible else tail))


def _result_type(cx: Scope, made: Method) -> str:
    if cx.hierarchy.styles[made.owner] == "exception":
        return EXCEPTION
    return f"{cx.types.handle}<Self>" if gives_handle(cx, made) else "Self"


def _visibility(cx: Scope, made: Method) -> str:
    if cx.names.members[made] == "default":
        return ""
    return "pub " if made.synthesized else signatures.visibility(cx, made)


def _construct(cx: Scope, made: Method, given: dict[Field, rs.Expr]) -> rs.Expr:
    early, late = phases(made)
    cx.prelude += [*statics.initialization(cx, made), *functions.boxed_parameters(cx, made)]
    chained, shape = chained_constructor(made), cx.types.own_shape(made.owner)
    if chained is not None:
        code, wrapped = chained_call(cx, made, list(given.values())), gives_handle(cx, chained)
    else:
        code, wrapped = struct_literals.assemble(cx, made, early, given), False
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


def chained_call(cx: Scope, made: Method, extra: list[rs.Expr]) -> rs.Expr:
    chain, after = made.chain, list[rs.Node]()
    if isinstance(chain, b.NewException):
        return creation.exception(cx, chain)
    assert chain is not None
    if (ported := invocations.chained(cx, chain)) is not None:
        return ported
    arguments = ordering.in_order(cx, calls.arguments(cx, chain.method, chain.arguments, after))
    return calls.completed(
        cx, chain.method, call(calls.path(cx, chain.method, chain), *arguments, *extra), chain, after
    )
