"""Calls of the catalogue's entries: each hole becomes what its template makes of it."""

import re
from collections.abc import Callable
from dataclasses import replace

from autoclaude.catalogue.model import Entry
from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.rust import tree as rs
from autoclaude.rust.templates import parse_template
from autoclaude.rust.walk import walk
from autoclaude.translate import (
    aggregates,
    build,
    comparisons,
    defaults,
    errors,
    expressions,
    ordering,
    out_arguments,
    place_operands,
    sequences,
)
from autoclaude.translate.build import method
from autoclaude.translate.holes import Filling
from autoclaude.translate.report import Unsupported
from autoclaude.translate.rust_types import unfit_key
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value, behind, made

_UNTYPED_COLLECT = ("collect", "collect_map")


def call(cx: Scope, node: b.LibraryCall, mutable: bool = False) -> Value:
    entry, shape = cx.facts.traits.entries[node], cx.shape(node)
    failing = node in cx.facts.throwing.failing and entry.fallible is not None
    _check_keys(cx, node, entry)
    place_operands.pin_before_outs(cx, node)
    if failing and mutable and entry.fallible is not None and not entry.mutates:
        # It is tried first, since the `Result` holds a copy and no place.
        place_operands.pin_call(cx, node)
        cx.prelude.append(errors.propagate(cx, filling_of(cx, node, entry.fallible).fill(), node))
        failing = False
    if entry.fluent:
        return _fluent(cx, node, failing)
    template = _template(entry, failing, mutable)
    filling = filling_of(cx, node, template, mutable)
    code = filling.fill()
    code = errors.propagate(cx, _with_container(cx, code, shape, ("try_collect_map",)), node) if failing else code
    code = _with_index_first(cx, code) if mutable else _with_typed_start(cx, code)
    if outs := out_arguments.omitted(node, template):
        return Value(out_arguments.fill(cx, code, outs), shape)
    value = _result(cx, node, filling, _with_type_arguments(cx, node, code), owned=failing)
    if _ends_enumeration(cx, node) and value.form == "value":
        # The source's `finally` runs when its iterator is dropped, which must not wait for the statement's end.
        return value.but(code=cx.spill(value.code, entry.name), ordering=None)
    return value


def _check_keys(cx: Scope, node: b.LibraryCall, entry: Entry) -> None:
    receiver = cx.shape(node.holes["this"]) if "this" in node.holes else None
    owner = receiver.library if receiver and not receiver.has_comparer else None
    if key := unfit_key({**(owner.bounds if owner else {}), **entry.bounds}, cx.flow.sites[node]):
        raise Unsupported(f"{entry.name} of {key} values")


def _template(entry: Entry, failing: bool, mutable: bool = False) -> str:
    if failing and entry.fallible:
        return entry.fallible
    return entry.rust_mut if mutable and entry.rust_mut else entry.rust


def _with_index_first(cx: Scope, code: rs.Expr) -> rs.Expr:
    """An index cannot read the collection while that is borrowed mutably."""
    if isinstance(code, rs.Index) and not isinstance(code.index, rs.Range) and code.receiver in walk(code.index):
        return rs.Index(code.receiver, cx.spill(code.index, "index"))
    return code


def _with_typed_start(cx: Scope, code: rs.Expr) -> rs.Expr:
    """A range of literals says its type if a method is called on one of its numbers."""
    if isinstance(code, rs.Range) and isinstance(code.low, rs.Lit) and code.low.text.isdecimal():
        return replace(code, low=replace(code.low, text=code.low.text + cx.type_if_needed("_i32")))
    return code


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
    if not isinstance(code, rs.Call) or not all(isinstance(argument, rs.Lit) for argument in code.arguments):
        return code
    if "this" in node.holes or not aggregates.stands_alone(cx, node):
        return code
    owner, _, arguments = cx.types.bare(cx.shape(node)).partition("<")
    if not arguments or not isinstance(code.function, rs.Name):
        return code
    path, _, function = code.function.text.rpartition("::")
    return rs.Call(rs.Name(f"{owner}::<{arguments}::{function}"), code.arguments) if path == owner else code


def filling_of(cx: Scope, node: b.LibraryCall, template: str, mutable: bool = False) -> Filling:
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
    if "Self" in site and site["Self"].type.name in cx.types.mappings:
        # A map with another hasher has no `new`.
        template = template.replace("$Self::new()", "$Self::default()")
    return Filling(cx, node, parse_template(re.sub(r"\$([A-Z]\w*)(::|)", spell, template)), mutable)


def _result(cx: Scope, node: b.LibraryCall, filling: Filling, code: rs.Expr, owned: bool) -> Value:
    """The signature's result type says what kind of value the template gives."""
    entry, shape, site = filling.entry, cx.shape(node), cx.flow.sites[node]
    code = replace(_as_slice_copy(cx, node, code), source=rs.Source(node.start, node.end, entry.id))
    spelled = entry.result.arguments[0] if entry.result.name == "?" else entry.result
    item = spelled.arguments[0] if shape.category == "sequence" and spelled.arguments else spelled
    lent = filling.lends_items and _is_item(filling, item.name)
    if entry.result.name == "?":
        return _optional(cx, node, method(code, "cloned") if lent else code, spelled.name)
    if spelled.name == "usize":
        return Value(code, shape, integer="usize")
    if spelled.name == "Ordering":
        return comparisons.as_integer(code, shape)
    if spelled.name == "str":
        return behind(code, shape, unsized=True)
    if shape.category == "sequence" and spelled.name not in site:
        return _iterator(cx, code, shape, lent)
    code = _with_container(cx, code, shape)
    value = made(code, shape).but(bare=spelled.name not in site and shape.category == "mutable")
    if entry.name == "Split":
        value = value.but(unhurried=_keeps_its_text(cx, node))
    if lent:
        return value.but(code=build.deref(code), form="place")
    if not owned and (isinstance(filling.template, rs.Index | rs.Field) or build.is_deref(filling.template)):
        return value.but(form="place", unsized=shape.category == "view", bare=False)
    if not ordering.is_number(shape):
        return value
    return value.but(loose=() if isinstance(code, rs.Lit) else filling.looseness(code))


def _as_slice_copy(cx: Scope, node: b.LibraryCall, code: rs.Expr) -> rs.Expr:
    match code:
        case rs.MethodCall(rs.MethodCall(rs.MethodCall(items, "iter"), "cloned" | "copied"), "collect::<Vec<_>>"):
            source = next(iter(node.holes.values()))
            source = source.operand if isinstance(source, b.Convert) else source
            if sequences.is_slice(cx, made(code, cx.shape(source))):
                return method(items, "to_vec")
    return code


def _iterator(cx: Scope, code: rs.Expr, shape: Shape, lent: bool) -> Value:
    """Cloning is left to whatever takes the items, which may only need to borrow them."""
    if isinstance(code, rs.MethodCall) and code.name == "cloned" and not cx.is_copy(shape.arguments[0]):
        return Value(code.receiver, shape, "iterator", lent=True)
    return Value(code, shape, "iterator", lent=lent)


def _with_container(cx: Scope, code: rs.Expr, shape: Shape, names: tuple[str, ...] = _UNTYPED_COLLECT) -> rs.Expr:
    """A `collect` is told what to collect into."""
    if not isinstance(code, rs.MethodCall) or code.name not in names:
        return code
    container = f"{defaults.without_arguments(cx.types.bare(shape))}<{', '.join('_' for _ in shape.arguments)}>"
    arguments = f"_, _, {container}" if code.name.endswith("collect_map") else container
    return replace(code, name=f"{code.name}::<{arguments}>")


def _keeps_its_text(cx: Scope, split: b.LibraryCall) -> bool:
    """The text that is split stays as it is until the statement ends."""
    if cx.guards or not isinstance(split.holes.get("this"), b.Literal | b.Local | b.FieldRef):
        return False
    statement = next(parent for parent in cx.outline.enclosing(split) if isinstance(parent, b.Statement))
    return not ordering.borrows_what_changes(cx, split, statement)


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
    place_operands.pin_place(cx, receiver)
    value = expressions.lower(cx, receiver, mutable=not shared)
    if value.form == "value" and not value.optional:
        value = value.but(code=cx.spill(value.code, "builder", mutable=True), form="place")
    cx.pinned[receiver] = value.but(movable=False)
    code = filling_of(cx, node, _template(entry, failing)).fill()
    cx.prelude.append(errors.propagate(cx, code, node) if failing else code)
    cx.guards.clear()
    return cx.pinned.pop(receiver)


def assign(cx: Scope, node: b.LibraryCall, make: Callable[[], rs.Expr], source: b.Expr | None) -> rs.Expr:
    template = cx.facts.traits.entries[node].set
    assert template is not None
    _check_keys(cx, node, node.entry)
    filling = filling_of(cx, node, template, mutable=True)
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
