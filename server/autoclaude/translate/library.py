"""Calls of the catalogue's entries: each hole becomes what its template makes of it."""

import re
from collections.abc import Callable
from dataclasses import replace

from autoclaude.csharp import bound as b
from autoclaude.rust import tree as rs
from autoclaude.rust.templates import parse_template
from autoclaude.rust.walk import walk
from autoclaude.translate import (
    aggregates,
    assignments,
    build,
    coercion,
    comparisons,
    defaults,
    errors,
    expressions,
    locals_,
    ordering,
    places,
    sequences,
)
from autoclaude.translate.build import method
from autoclaude.translate.holes import Filling
from autoclaude.translate.report import Unsupported
from autoclaude.translate.rust_types import has_float_key
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value, behind, made

_UNTYPED_COLLECT = ("collect", "collect_map")


def call(cx: Scope, node: b.LibraryCall, mutable: bool = False) -> Value:
    entry, shape = cx.facts.traits.entries[node], cx.shape(node)
    failing = node in cx.facts.throwing.failing and entry.fallible is not None
    if any(has_float_key(cx.flow.sites[node].get(name), traits) for name, traits in entry.bounds.items()):
        raise Unsupported(f"{entry.name} of floating-point values")
    if failing and mutable and entry.fallible is not None:
        cx.prelude.append(errors.propagate(cx, _filling(cx, node, entry.fallible).fill(), node))
        failing = False
    if entry.fluent:
        return _fluent(cx, node, failing)
    template = entry.fallible if failing else entry.rust_mut if mutable and entry.rust_mut else entry.rust
    assert template is not None
    filling = _filling(cx, node, template, mutable)
    code = filling.fill()
    code = errors.propagate(cx, code, node) if failing else code
    if (
        mutable
        and isinstance(code, rs.Index)
        and not isinstance(code.index, rs.Range)
        and code.receiver in walk(code.index)
    ):
        code = rs.Index(code.receiver, cx.spill(code.index, "index"))
    if outs := _omitted_outs(node, template):
        return Value(fill_outs(cx, code, outs), shape)
    value = _result(cx, node, filling, _with_type_arguments(cx, node, code), owned=failing)
    if _ends_enumeration(cx, node) and value.form == "value":
        # The source's `finally` runs when its iterator is dropped, which must not wait for the statement's end.
        return value.but(code=cx.spill(value.code, entry.name), ordering=None)
    return value


def _ends_enumeration(cx: Scope, node: b.LibraryCall) -> bool:
    source = node.holes.get("this")
    if source is None or cx.shape(source).category != "sequence" or cx.shape(node).category == "sequence":
        return False
    return (
        cx.facts.closures.iterators_clean_up
        and cx.facts.closures.runs_code(source)
        and not isinstance(cx.outline.parents[node], b.Statement)
    )


def _with_type_arguments(cx: Scope, node: b.LibraryCall, code: rs.Expr) -> rs.Expr:
    """For an empty collection that goes to no place which could tell its type."""
    empty = isinstance(code, rs.Call) and all(isinstance(argument, rs.Lit) for argument in code.arguments)
    if not empty or "this" in node.holes or not aggregates.stands_alone(cx, node):
        return code
    assert isinstance(code, rs.Call)
    owner, _, inside = cx.types.bare(cx.shape(node)).partition("<")
    if not inside or not isinstance(code.function, rs.Name) or code.function.text.rpartition("::")[0] != owner:
        return code
    return rs.Call(rs.Name(f"{owner}::<{inside}::{code.function.text.rpartition('::')[2]}"), code.arguments)


def _filling(cx: Scope, node: b.LibraryCall, template: str, mutable: bool = False) -> Filling:
    entry, site = cx.facts.traits.entries[node], cx.flow.sites[node]
    cx.report.patterns[entry.id] = None
    if entry.note:
        cx.report.note(entry.note, node.start)

    def spell(found: re.Match[str]) -> str:
        if found[1] not in site:
            return found[0]
        rust = cx.types.bare(site[found[1]]) if found[1] == "Self" else cx.types.owned(site[found[1]])
        if not found[2]:
            return rust
        if found[1] == "Self":
            # Only `new` and `from` settle which hasher a map has.
            holes = ", ".join("_" * len(site["Self"].arguments))
            return defaults.without_arguments(rust) + (f"::<{holes}>::" if holes and "from_iter" in template else "::")
        return f"{rust}::" if rust.isidentifier() else f"<{rust}>::"

    if "Self" not in site and "$Self" in template:
        owner = node.holes.get("this")
        site = {**site, "Self": cx.shape(owner) if owner else cx.shape(node)}
    return Filling(cx, node, parse_template(re.sub(r"\$([A-Z]\w*)(::|)", spell, template)), mutable)


def _result(cx: Scope, node: b.LibraryCall, filling: Filling, code: rs.Expr, owned: bool) -> Value:
    entry, shape, site = filling.entry, cx.shape(node), cx.flow.sites[node]
    if (
        isinstance(code, rs.MethodCall)
        and code.name == "collect::<Vec<_>>"
        and isinstance(items := code.receiver, rs.MethodCall)
    ):
        if (
            items.name in ("cloned", "copied")
            and isinstance(items.receiver, rs.MethodCall)
            and items.receiver.name == "iter"
        ):
            source = next(iter(node.holes.values()))
            if sequences.is_slice(
                cx, made(code, cx.shape(source.operand if isinstance(source, b.Convert) else source))
            ):
                code = method(items.receiver.receiver, "to_vec")
    spelled = entry.result.arguments[0] if entry.result.name == "?" else entry.result
    code = replace(code, source=rs.Source(node.start, node.end, entry.id))
    lent = filling.lends_items and _is_item(
        filling, spelled.arguments[0].name if shape.category == "sequence" and spelled.arguments else spelled.name
    )
    if entry.result.name == "?":
        return _optional(cx, node, method(code, "cloned") if lent else code, spelled.name)
    if spelled.name == "usize":
        return Value(code, shape, integer="usize")
    if spelled.name == "Ordering":
        return comparisons.as_integer(code, shape)
    if spelled.name == "str":
        return behind(code, shape, unsized=True)
    if shape.category == "sequence" and spelled.name not in site:
        if isinstance(code, rs.MethodCall) and code.name == "cloned" and not cx.is_copy(shape.arguments[0]):
            return Value(code.receiver, shape, "iterator", lent=True)
        return Value(code, shape, "iterator", lent=lent)
    if isinstance(code, rs.MethodCall) and code.name in _UNTYPED_COLLECT:
        container = defaults.without_arguments(cx.types.bare(shape))
        pairs = "_, _, " * (code.name == "collect_map")
        code = replace(code, name=f"{code.name}::<{pairs}{container}<{', '.join('_' * len(shape.arguments))}>>")
    value = made(code, shape).but(bare=spelled.name not in site and shape.category == "mutable")
    if entry.name == "Split" and isinstance(node.holes.get("this"), b.Literal | b.Local | b.FieldRef) and not cx.guards:
        statement = next(parent for parent in cx.outline.enclosing(node) if isinstance(parent, b.Statement))
        value = value.but(unhurried=not ordering.borrows_what_changes(cx, node, statement))
    if lent:
        return value.but(code=build.deref(code), form="place")
    if not owned and (isinstance(filling.template, rs.Index | rs.Field) or build.is_deref(filling.template)):
        return value.but(form="place", unsized=shape.category == "view", bare=False)
    if not ordering.is_number(shape):
        return value
    return value.but(loose=() if isinstance(code, rs.Lit) else filling.looseness(code))


def _is_item(filling: Filling, name: str) -> bool:
    return bool(filling.entry.owner.arguments) and name == filling.entry.owner.arguments[0].name


def _optional(cx: Scope, node: b.LibraryCall, code: rs.Expr, inner: str) -> Value:
    shape, site = cx.shape(node), cx.flow.sites[node]
    if inner in site and site[inner].optional:
        code = method(code, "flatten")
    if isinstance(code, rs.MethodCall) and code.name == "cloned" and cx.is_copy(shape):
        code = replace(code, name="copied")
    if not shape.optional:
        return Value(method(code, "unwrap_or_default"), shape)
    if inner == "str":
        return Value(code, shape, optional=True, lent=True, unsized=True)
    return Value(
        code,
        shape,
        optional=True,
        integer="usize" if inner == "usize" else "",
        bare=inner not in site and shape.category == "mutable",
    )


def _fluent(cx: Scope, node: b.LibraryCall, failing: bool) -> Value:
    """The calls of a chain become statements on one receiver."""
    entry, receiver = cx.facts.traits.entries[node], node.holes["this"]
    shared = cx.types.is_handle(cx.shape(receiver))
    value = expressions.lower(cx, receiver, mutable=not shared)
    if value.form == "value" and not value.optional:
        value = value.but(code=cx.spill(value.code, "builder", mutable=True), form="place")
    cx.pinned[receiver] = value.but(movable=False)
    code = _filling(cx, node, entry.fallible if failing and entry.fallible else entry.rust).fill()
    cx.prelude.append(errors.propagate(cx, code, node) if failing else code)
    cx.guards.clear()
    return cx.pinned.pop(receiver)


def assign(cx: Scope, node: b.LibraryCall, make: Callable[[], rs.Expr], source: b.Expr | None) -> rs.Expr:
    template = cx.facts.traits.entries[node].set
    assert template is not None
    filling = _filling(cx, node, template, mutable=True)
    usize = filling.entry.result.name == "usize"
    return filling.fill((source or node, lambda: rs.Cast(make(), "usize") if usize else make()))


def without_result(code: rs.Expr) -> rs.Expr:
    """Drops the last step of a template, where it only reports what was done."""
    match code:
        case rs.MethodCall(receiver, "is_some"):
            return receiver
        case rs.MethodCall(rs.MethodCall(items, "extract_if", (_, rs.Closure((name,), test))), "count") if not any(
            isinstance(n, rs.Jump) for n in walk(test)
        ):
            return method(items, "retain", build.closure(name, build.negated(test)))
    return code


def _omitted_outs(node: b.LibraryCall, template: str) -> list[b.ByRef]:
    holes = node.holes.items()
    return [
        hole
        for name, hole in holes
        if isinstance(hole, b.ByRef) and hole.out and not re.search(rf"\${name}\b", template)
    ]


def binding_test(cx: Scope, node: b.LibraryCall) -> list[rs.Expr]:
    """`if let Some(x) = …`, for a call that declares all its `out` variables."""
    entry = cx.facts.traits.entries[node]
    outs = _omitted_outs(node, entry.rust)
    fresh = all(
        isinstance(out.target, b.Discard) or (isinstance(out.target, b.Local) and out.target.declares) for out in outs
    )
    if not outs or not fresh or node in cx.facts.throwing.failing:
        return []
    since = len(cx.guards)
    code = _filling(cx, node, entry.rust).fill()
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
    pattern = patterns[0] if len(patterns) == 1 else f"({', '.join(patterns)})"
    lets = [rs.Matches(let.pattern, let.value) for let in inner if isinstance(let, rs.Let) and let.value]
    if isinstance(code, rs.MethodCall) and code.name == "ok":
        return [rs.Matches(f"Ok({pattern})", code.receiver), *lets]
    return [rs.Matches(f"Some({pattern})", code), *lets]


def _out_value(cx: Scope, out: b.ByRef, code: rs.Expr) -> Value:
    call_ = cx.outline.parents[out]
    parameters = call_.entry.parameters if isinstance(call_, b.LibraryCall) else ()
    sized = any(
        p.type.name == "usize" and isinstance(call_, b.LibraryCall) and call_.holes.get(p.name) is out
        for p in parameters
    )
    return made(code, cx.target(out)).but(integer="usize" * sized)


def fill_outs(cx: Scope, option: rs.Expr, outs: list[b.ByRef]) -> rs.Expr:
    """Stores what was found, or else defaults, and tells which."""
    if all(isinstance(out.target, b.Discard) for out in outs):
        return method(option, "is_some")
    statement = cx.outline.parents.get(cx.outline.parents[outs[0]])
    if (
        len(outs) == 1
        and isinstance(statement, b.Evaluate)
        and isinstance(target := outs[0].target, b.Local)
        and target.declares
    ):
        if cx.is_copy(cx.shape(target)) and not cx.shape(target).optional and not cx.shape(target).type.symbol:
            cx.prelude.append(
                locals_.bind(cx, target.variable, method(option, "unwrap_or_default"), made(option, cx.shape(target)))
            )
            return build.UNIT
    for out in outs:
        if isinstance(out.target, b.Local) and out.target.declares:
            locals_.declare_early(cx, out.target.variable)
    if len(outs) == 1 and places.cell_of(cx, outs[0].target) is None:
        place, found = expressions.lower(cx, outs[0].target, mutable=True), cx.target(outs[0])
        if (
            place.integer == _out_value(cx, outs[0], option).integer
            and not cx.guards
            and place.shape.type == found.type
        ):
            name = "dotnet::fill_option" if place.optional and not found.optional else "dotnet::fill"
            return build.call(name, build.ref(place.code, mutable=True), option)
    names = [cx.fresh("found") for _ in outs]
    hits = [_store(cx, out, _out_value(cx, out, rs.Name(name))) for out, name in zip(outs, names, strict=True)]
    misses = [_store(cx, out, None) for out in outs]
    pattern = names[0] if len(names) == 1 else f"({', '.join(names)})"
    test = rs.Matches(f"Some({pattern})", cx.spill(option, "found") if cx.guards else option)
    return rs.If(test, rs.Block(tuple(hits), build.TRUE), rs.Block(tuple(misses), build.FALSE))


def _store(cx: Scope, out: b.ByRef, value: Value | None) -> rs.Expr:
    target, shape = out.target, cx.shape(out.target)
    if isinstance(target, b.Discard) or (value is None and defaults.default_of(cx, shape) is None):
        return build.UNIT
    if isinstance(target, b.Local):
        target = b.Local(target.variable, type=target.type)
        cx.flow.shapes[target] = shape
    return cx.nested(
        lambda: assignments.store(
            cx,
            target,
            lambda integer: coercion.own(cx, value, shape, integer) if value else defaults.required(cx, shape),
        )
    )
