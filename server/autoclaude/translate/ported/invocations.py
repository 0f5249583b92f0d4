"""Calls of functions and constructors that a person ported."""

from collections.abc import Callable

from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import fold
from autoclaude.csharp.facts.outline import callee as method_of
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.csharp.symbols import Field, Method
from autoclaude.rust import tree as rs
from autoclaude.rust.declarations import UNIT, RustType
from autoclaude.translate import (
    assignments,
    build,
    calls,
    coercion,
    errors,
    expressions,
    locals_,
    ordering,
    out_arguments,
)
from autoclaude.translate.ordering import Operand
from autoclaude.translate.ported import arguments, failures, fields, forms, outs, values
from autoclaude.translate.ported.arguments import Arguments
from autoclaude.translate.ported.constraints import gives_outs
from autoclaude.translate.ported.counterparts import Access, is_operator
from autoclaude.translate.ported.inputs import RealItem
from autoclaude.translate.ported.parameters import Callee, key
from autoclaude.translate.report import Unsupported
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value, behind, made


def callee_of(cx: Scope, node: b.Call | b.New) -> Callee | None:
    found, method = cx.types.ported, method_of(node)
    if method in found.missing:
        raise fields.absent(method.name, method.owner)
    return found.callees.get(method)


def call(cx: Scope, node: b.Call, callee: Callee, mutable: bool) -> Value:
    method, shape = node.method, cx.shape(node)
    if callee.item.declared.kind != "fn":
        return _property(cx, node, callee.item, mutable)
    if mutable and callee.item.type.name != "&mut" and not cx.facts.borrows.is_fluent(method):
        callee = _changer(cx, node, callee)
    code, found = invoked(cx, node, callee)
    rust = callee.item.type
    if method.is_async and not method.is_iterator:
        return Value(code, shape)
    if gives_outs(method, callee):
        return Value(outs.filled(cx, code, rust, found.returned), shape)
    code, rust = finished(cx, node, code, rust, found)
    if method.result.kind == "void" or isinstance(cx.outline.parents.get(node), b.Evaluate):
        if rust.path == callee.item.home.definition and _consumes(callee) and node.receiver is not None:
            # A builder gives back the object that the C# changes in place.
            cx.prelude.append(assignments.store(cx, node.receiver, lambda _: code))
            return Value(build.UNIT, shape)
        return Value(code, shape)
    if cx.facts.borrows.is_fluent(method) and rust.is_reference:
        return behind(code, shape)
    return _result(cx, node, values.received(cx, Value(code, shape), rust))


def _consumes(callee: Callee) -> bool:
    receiver = callee.item.declared.receiver
    return receiver is not None and receiver.name == "Self"


def _changer(cx: Scope, node: b.Call, callee: Callee) -> Callee:
    """What is changed must not be a copy that the Rust handed out."""
    real, name = cx.types.ported.data(node.method.owner), key(callee.item.name)
    twin = next((each for each in real.members if key(each.name) == f"{name}mut"), None) if real else None
    if twin is not None and len(twin.declared.slots) == len(callee.item.declared.slots):
        renamed = dict(zip(callee.item.declared.slots, twin.declared.slots, strict=True))
        return Callee(twin, {parameter: renamed[slot] for parameter, slot in callee.slots.items()})
    is_lent = (callee.item.type.inside("Option") or callee.item.type).name == "&"
    if is_lent or (node.method.kind == "getter" and not cx.types.is_handle(cx.shape(node))):
        raise Unsupported(f"change to the Rust's {callee.item.type.text}")
    return callee


def _result(cx: Scope, node: b.Call, value: Value) -> Value:
    """A number has no null for the Rust's `None` to become."""
    if not value.optional or cx.shape(node).optional:
        return value
    returns = (
        each.value for each in cx.outline.nodes.get(node.method, ()) if isinstance(each, b.Return) and each.value
    )
    if node.type.is_integer and any(fold(each) == -1 for each in returns):
        cx.report.note(f"The Rust's None is taken for the -1 of {node.method.name}.", node.start)
        name, shape = cx.unused("found"), cx.shape(node)
        number = coercion.own(cx, Value(rs.Name(name), shape, integer=value.integer), shape)
        return Value(
            build.method(coercion.taken(cx, value), "map_or", build.integer(-1), build.closure(name, number)), shape
        )
    cx.report.note(f"The Rust can give None, which {node.method.name} cannot. That panics here.", node.start)
    return coercion.present(cx, value).but(shape=cx.shape(node))


def invoked(cx: Scope, node: b.Call | b.New, callee: Callee) -> tuple[rs.Expr, Arguments]:
    """The bare call."""
    method, item = method_of(node), callee.item
    is_awaited = method.is_async and not method.is_iterator and method not in cx.facts.closures.started
    if "unsafe" in item.declared.modifiers or ("async" in item.declared.modifiers) != is_awaited:
        raise Unsupported(f"call of the Rust's {' '.join(item.declared.modifiers) or 'plain'} fn {item.name}")
    found = arguments.gathered(cx, node, callee)
    receiver = node.receiver if isinstance(node, b.Call) and callee.this is None else None
    if callee.receiver is not None:
        receiver = node.arguments[method.parameters.index(callee.receiver)]
    if item.declared.receiver is None:
        if receiver is not None and ordering.has_effects(cx, receiver):
            cx.prelude.append(rs.Let("_", expressions.lower(cx, receiver).code))
        code = fields.reach(cx, item, None, *arguments.in_order(cx, node, callee, found, []))
    elif receiver is None:
        raise Unsupported(f"the object that the Rust's {item.name} is called on")
    else:
        first = _receiver(cx, node, receiver, item.declared.receiver, callee)
        this, *others = arguments.in_order(cx, node, callee, found, [first])
        if method.kind == "operator" and is_operator(item):
            code = rs.Binary(this, method.name, others[0]) if others else rs.Unary(method.name.replace("~", "!"), this)
        else:
            code = fields.reach(cx, item, this, *others)
    if cx.facts.throwing.is_hidden(node):
        cx.report.note(f"The Rust's {item.name} returns no Result, so no `catch` sees what the C# throws.", node.start)
    return _with_types(cx, node, item, code), found


def _with_types(cx: Scope, node: b.Call | b.New, item: RealItem, code: rs.Expr) -> rs.Expr:
    """States the type arguments that Rust could not infer."""
    method = method_of(node)
    if not method.type_parameters or len(item.declared.generics) != len(method.type_parameters):
        return code
    turbofish = calls.turbofish(cx, method, node)
    match code:
        case rs.MethodCall(receiver, name, given):
            return rs.MethodCall(receiver, name + turbofish, given)
        case rs.Call(rs.Name(name), given):
            return build.call(name + turbofish, *given)
    return code


def _receiver(cx: Scope, node: b.Call | b.New, receiver: b.Expr, kind: RustType, callee: Callee) -> Operand:
    method, changes = method_of(node), kind.name == "&mut"

    def make() -> rs.Expr:
        value = coercion.present(cx, expressions.lower(cx, receiver, changes), changes)
        symbol = value.shape.type.symbol
        # Through a trait, `base.M()` would call the override itself.
        is_direct = isinstance(node, b.Call) and node.through_base and callee.item.trait is not None
        if is_direct and (method in cx.types.ported.inherited or not cx.types.ported.data(method.owner)):
            raise Unsupported(f"call of the base's {method.name}, which is a trait's function in the Rust")
        is_inherited = symbol is not method.owner and callee.item.trait is None
        if (is_inherited or is_direct) and cx.types.ported.data(method.owner):
            inherited = fields.holder(cx, value, method.owner) if callee.receiver is None else value.code
            if inherited is None:
                raise fields.absent(method.name, symbol or method.owner)
            if is_direct and inherited is value.code:
                raise fields.absent("base", cx.top.owner)
            value = value.but(code=inherited)
        if changes and cx.facts.borrows.changes_a_copy(receiver):
            return cx.spill(coercion.taken(cx, value.but(movable=False)), "copy", mutable=True)
        if kind.is_reference:
            return value.code
        is_replaced = (
            isinstance(cx.outline.parents.get(node), b.Evaluate)
            and callee.item.type.path == callee.item.home.definition
        )
        if is_replaced and isinstance(receiver, b.Local) and not build.is_deref(value.code):
            return value.code
        is_kept = value.form == "place" and not value.movable and not cx.is_copy(value.shape)
        if is_kept and not is_replaced and cx.outline.this[method] in cx.facts.usage.written:
            raise Unsupported(f"change by the Rust's {callee.item.name}, which takes the object for good")
        return coercion.taken(cx, value)

    return Operand(receiver, make, "receiver" if changes else "ref" if kind.is_reference else "")


def finished(
    cx: Scope, node: b.Call | b.New, code: rs.Expr, rust: RustType, found: Arguments
) -> tuple[rs.Expr, RustType]:
    """With its error passed on, and the places of its `ref` and `out` arguments updated."""
    if found.after:
        code = cx.spill(code, "result")
        cx.prelude.extend(found.after)
    if error := forms.failure(rust):
        code, rust = errors.propagate(cx, code, node, error=failures.own_type(error)), forms.success(rust)
    if not found.returned:
        return code, rust
    has_result = method_of(node).result.kind != "void" or isinstance(node, b.New)
    parts = list(rust.arguments) if rust.name == "()" else [rust]
    if len(parts) != len(found.returned) + has_result:
        raise Unsupported(f"ref and out arguments from the Rust's {rust.text}")
    if not has_result and (targets := outs.direct_targets(cx, found.returned, parts)):
        return rs.Assign(rs.Tuple(tuple(targets)) if len(targets) > 1 else targets[0], code), UNIT
    names = [cx.fresh("result")] * has_result + [
        cx.fresh(f"new_{ordering.hint_of(out.target)}") for out in found.returned
    ]
    cx.prelude.append(rs.Let(f"({', '.join(names)})" if len(names) > 1 else names[0], code))
    for out, name, part in zip(found.returned, names[has_result:], parts[has_result:], strict=True):
        if isinstance(out.target, b.Local) and out.target.declares:
            locals_.declare_early(cx, out.target.variable)
        cx.prelude.append(
            out_arguments.store(cx, out, values.received(cx, Value(rs.Name(name), cx.shape(out.target)), part))
        )
    return (rs.Name(names[0]), parts[0]) if has_result else (build.UNIT, UNIT)


def _property(cx: Scope, node: b.Call, item: RealItem, mutable: bool) -> Value:
    """A property with code that became a field or a constant."""
    sets, shape = node.method.kind == "setter", cx.shape(node)
    if node.method.kind not in ("getter", "setter"):
        raise fields.absent(node.method.name, node.method.owner)
    given = expressions.lower(cx, node.arguments[-1]) if sets else None
    changes = sets or mutable
    owner = coercion.present(cx, expressions.lower(cx, node.receiver, changes), changes).code if node.receiver else None
    if given is not None:
        return Value(fields.write(cx, owner, Access(item), given), shape)
    return fields.through(cx, owner, Access(item), shape, mutable)


def create(cx: Scope, node: b.New) -> Value | None:
    """None if a person has had no hand in the constructor."""
    callee, shape, constructor = callee_of(cx, node), cx.shape(node), node.constructor
    if callee is not None:
        code, found = invoked(cx, node, callee)
        code, rust = finished(cx, node, code, callee.item.type, found)
        is_bare = rust.path == callee.item.home.definition and cx.types.is_dynamic(shape)
        value = Value(code, shape, bare=True) if is_bare else values.received(cx, Value(code, shape), rust)
        if value.optional:
            cx.report.note(f"The Rust's {callee.item.name} can give None. That panics here.", node.start)
        return _initialised(cx, coercion.present(cx, value).but(shape=shape), found.stores)
    if constructor.synthesized and cx.types.ported.theirs(constructor.owner):
        return _implied(cx, node, shape)
    return None


def _implied(cx: Scope, node: b.New, shape: Shape) -> Value:
    """A constructor that C# supplies is a struct literal, or the type's `Default`."""
    symbol = node.constructor.owner
    real = cx.types.ported.theirs(symbol)
    assert real is not None
    named = {field.name: field for field in symbol.fields}
    given: dict[Field, b.Expr] = {}
    for parameter, argument in zip(node.constructor.parameters, node.arguments, strict=True):
        if parameter.name not in named:
            raise fields.absent("new", symbol)
        given[named[parameter.name]] = argument
    value = Value(build.call(f"{cx.types.struct(symbol)}::default"), shape, bare=cx.types.is_handle(shape))
    is_open = real.declared.kind == "struct" and all(cx.types.sees(field.scope) for field in real.fields)
    if real.has("Default") and not given and not (is_open and node.stores):
        return _initialised(cx, value, node.stores)
    if not is_open:
        raise fields.absent("new", symbol)
    given |= {store.field: store.value for store in node.stores}
    if not real.has("Default"):
        given |= {field: start for field, start in _initializers(node.constructor).items() if field not in given}
    operands = [Operand(each, _maker(cx, field, each), hint=field.name) for field, each in given.items()]
    codes = dict(zip(given, ordering.in_order(cx, operands), strict=True))
    written = fields.literal(cx, symbol, codes, whole=not real.has("Default"))
    base = build.call("Default::default") if len(written) < len(real.fields) else None
    path = cx.types.struct(symbol)
    return value.but(code=rs.Struct(path, tuple(written), base) if real.fields else rs.Name(path))


def _initializers(constructor: Method) -> dict[Field, b.Expr]:
    """Those that are constants, and so mean the same wherever the object is made."""
    stores = (node for node in b.walk(constructor.body or b.Block([])) if isinstance(node, b.Assign))
    return {
        s.target.field: s.value for s in stores if isinstance(s.target, b.FieldRef) and isinstance(s.value, b.Literal)
    }


def _maker(cx: Scope, field: Field, node: b.Expr) -> Callable[[], rs.Expr]:
    return lambda: expressions.owned(cx, node, cx.places.of(field), cx.facts.integers.types.get(field, ""))


def _initialised(cx: Scope, value: Value, stores: list[b.Store]) -> Value:
    if not stores:
        return value
    name = cx.spill(value.code, value.shape.type.name, mutable=True)
    for store in stores:
        given = expressions.lower(cx, store.value)
        cx.prelude.append(fields.write_field(cx, value.but(code=name, form="place"), store.field, given))
    return value.but(code=name)


def chained(cx: Scope, chain: b.Call) -> rs.Expr | None:
    """A constructor's `this(…)` or `base(…)`."""
    if (callee := callee_of(cx, chain)) is None:
        return None
    code, found = invoked(cx, chain, callee)
    return finished(cx, chain, code, callee.item.type, found)[0]


def awaited(cx: Scope, task: b.Call, code: rs.Expr, shape: Shape, node: b.Await) -> Value:
    rust = cx.types.ported.callees[task.method].item.type
    if error := forms.failure(rust):
        code = errors.propagate(cx, code, task, error=failures.own_type(error))
    return (
        made(code, shape) if node.type.kind == "void" else values.received(cx, Value(code, shape), forms.success(rust))
    )
