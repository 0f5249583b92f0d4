"""The `out` arguments of a library call, whose template gives an `Option` of their values instead."""

import re

from autoclaude.csharp import bound as b
from autoclaude.csharp.symbols import Variable
from autoclaude.rust import tree as rs
from autoclaude.translate import (
    assignments,
    build,
    coercion,
    defaults,
    expressions,
    library,
    locals_,
    places,
)
from autoclaude.translate.build import method, together
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value, made


def omitted(node: b.LibraryCall, template: str) -> list[b.ByRef]:
    holes = node.holes.items()
    return [
        hole
        for name, hole in holes
        if isinstance(hole, b.ByRef) and hole.out and not re.search(rf"\${name}\b", template)
    ]


def binding_test(cx: Scope, node: b.LibraryCall) -> list[rs.Expr]:
    """`if let Some(x) = …`, for a call that declares all its `out` variables."""
    entry = cx.facts.traits.entries[node]
    outs = omitted(node, entry.rust)
    if not outs or not all(map(_is_fresh, outs)) or node in cx.facts.throwing.failing:
        return []
    since = len(cx.guards)
    code = library.filling_of(cx, node, entry.rust).fill()
    if len(cx.guards) > since:
        del cx.guards[since:]
        code = cx.spill(code, "found")
    inner: list[rs.Node] = []
    patterns = [
        locals_.adopt(cx, out.target.variable, _out_value(cx, out, build.UNIT), inner)
        if isinstance(out.target, b.Local)
        else "_"
        for out in outs
    ]
    pattern = together(patterns)
    lets = [rs.Matches(let.pattern, let.value) for let in inner if isinstance(let, rs.Let) and let.value]
    if isinstance(code, rs.MethodCall) and code.name == "ok":
        return [rs.Matches(f"Ok({pattern})", code.receiver), *lets]
    return [rs.Matches(f"Some({pattern})", code), *lets]


def _is_fresh(out: b.ByRef) -> bool:
    return isinstance(out.target, b.Discard) or _declared(out) is not None


def _declared(out: b.ByRef) -> Variable | None:
    return out.target.variable if isinstance(out.target, b.Local) and out.target.declares else None


def _out_value(cx: Scope, out: b.ByRef, code: rs.Expr) -> Value:
    call = cx.outline.parents[out]
    is_size = isinstance(call, b.LibraryCall) and any(
        p.type.name == "usize" and call.holes.get(p.name) is out for p in call.entry.parameters
    )
    return made(code, cx.target(out)).but(integer="usize" if is_size else "")


def fill(cx: Scope, option: rs.Expr, outs: list[b.ByRef]) -> rs.Expr:
    """Stores what was found, or else defaults, and tells which."""
    if all(isinstance(out.target, b.Discard) for out in outs):
        return method(option, "is_some")
    if len(outs) == 1 and (variable := _declared(outs[0])) is not None and _is_value_or_zero(cx, outs[0]):
        found = made(option, cx.shape(outs[0].target))
        cx.prelude.append(locals_.bind(cx, variable, method(option, "unwrap_or_default"), found))
        return build.UNIT
    for variable in filter(None, map(_declared, outs)):
        locals_.declare_early(cx, variable)
    if len(outs) == 1 and (filled := _fill_in_place(cx, option, outs[0])) is not None:
        return filled
    names = [cx.fresh("found") for _ in outs]
    hits = [store(cx, out, _out_value(cx, out, rs.Name(name))) for out, name in zip(outs, names, strict=True)]
    misses = [store(cx, out, None) for out in outs]
    test = rs.Matches(f"Some({together(names)})", cx.spill(option, "found") if cx.guards else option)
    return rs.If(test, rs.Block(tuple(hits), build.TRUE), rs.Block(tuple(misses), build.FALSE))


def _is_value_or_zero(cx: Scope, out: b.ByRef) -> bool:
    """Nothing asks whether the call succeeded, and Rust's default for the type is C#'s."""
    if not isinstance(cx.outline.parents.get(cx.outline.parents[out]), b.Evaluate):
        return False
    shape = cx.shape(out.target)
    return cx.is_copy(shape) and not shape.optional and not shape.type.symbol


def _fill_in_place(cx: Scope, option: rs.Expr, out: b.ByRef) -> rs.Expr | None:
    if places.cell_of(cx, out.target) is not None:
        return None
    place, found = expressions.lower(cx, out.target, mutable=True), _out_value(cx, out, option)
    if cx.guards or place.integer != found.integer or place.shape.type != found.shape.type:
        return None
    name = "dotnet::fill_option" if place.optional and not found.optional else "dotnet::fill"
    return build.call(name, build.ref(place.code, mutable=True), option)


def store(cx: Scope, out: b.ByRef, value: Value | None) -> rs.Expr:
    target, shape = out.target, cx.shape(out.target)
    if isinstance(target, b.Discard) or (value is None and defaults.default_of(cx, shape) is None):
        return build.UNIT
    if isinstance(target, b.Local):
        target = b.Local(target.variable, type=target.type)
        cx.flow.shapes[target] = shape

    def make(integer: str) -> rs.Expr:
        return coercion.own(cx, value, shape, integer) if value else defaults.required(cx, shape)

    return cx.nested(lambda: assignments.store(cx, target, make))
