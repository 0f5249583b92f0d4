"""Assignments, as statements and as values."""

from collections.abc import Callable

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.sameness import same_place
from autoclaude.rust import tree as rs
from autoclaude.rust.walk import mentions
from autoclaude.translate import (
    borrowed_locals,
    build,
    coercion,
    expressions,
    formats,
    library,
    locals_,
    ordering,
    place_operands,
    places,
    tuple_assignments,
)
from autoclaude.translate.build import call, method
from autoclaude.translate.ported import fields
from autoclaude.translate.rust_types import is_multicast
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Binding, Value

_NOT_COMPOUND = ("&&", "||", "==", "!=", "<", "<=", ">", ">=")


def assign(cx: Scope, node: b.Assign) -> rs.Expr:
    """Its value is not used."""
    target = node.target
    if isinstance(target, b.Discard):
        cx.prelude.append(rs.Let("_", expressions.owned(cx, node.value, cx.shape(node.value))))
        return build.UNIT
    if isinstance(target, b.TupleOf):
        return tuple_assignments.assign(cx, node)
    if isinstance(target, b.Local) and cx.shape(target).category == "view" and target.variable in cx.bindings:
        return borrowed_locals.repoint(cx, target.variable, node.value)
    place_operands.pin_target(cx, node)
    if node.compound and not fields.is_indirect(cx, target) and (shortcut := _in_place(cx, node)) is not None:
        return shortcut
    holder = target.holes.get("this") if isinstance(target, b.LibraryCall) and node.compound else None
    # Once an `Option` is opened or an element is lent for writing, the old value can no longer be read.
    is_lent = holder and any(isinstance(part, b.Element | b.LibraryCall) for part in b.walk(holder))
    source = node if holder and (is_lent or cx.shape(holder).optional) else node.value
    code = store(cx, target, lambda integer: _new_value(cx, node, integer), source)
    match code:
        case rs.Assign(place, rs.Binary(left, operator, right)) if left == place and operator not in _NOT_COMPOUND:
            if node.type.kind == "primitive" or node.type.is_enum:
                return rs.Assign(place, right, f"{operator}=")
    return code


def _new_value(cx: Scope, node: b.Assign, integer: str) -> rs.Expr:
    if not node.compound:
        return expressions.owned(cx, node.value, integer=integer)
    since = len(cx.guards)
    current = expressions.lower(cx, node.target).but(movable=False)
    if len(cx.guards) > since:
        del cx.guards[since:]
        current = expressions.settled(cx, current, ordering.hint_of(node.target))
    elif node.type.kind == "string" and ordering.is_replaced(cx, node.target, node.value):
        old = cx.spill(coercion.taken(cx, current), f"old_{ordering.hint_of(node.target)}")
        current = current.but(code=old, form="place", unsized=False, lent=False)
    cx.current.append(current)
    code = expressions.owned(cx, node.value, integer=integer)
    cx.current.pop()
    return code


def store(cx: Scope, target: b.Expr, make: Callable[[str], rs.Expr], source: b.Expr | None = None) -> rs.Expr:
    """`make` gives the value, in the integer type that the place has."""
    if isinstance(target, b.Local) and target.declares:
        locals_.declare_early(cx, target.variable)
    if isinstance(target, b.LibraryCall) and cx.facts.traits.entries[target].set:
        return library.assign(cx, target, lambda: make(""), source)
    if isinstance(target, b.FieldRef) and fields.is_indirect(cx, target):
        return fields.store(cx, target, make)
    integer = integer_of(cx, target)
    since = len(cx.guards)
    code = make(integer)
    guarded = len(cx.guards) > since
    whole = _holder(cx, target)
    if guarded and isinstance(whole, b.Local | b.This) and _borrows(cx, code, whole):
        # The guard borrows the very variable that is about to be changed.
        del cx.guards[since:]
        code = cx.spill(code, "item" if isinstance(target, b.Element) else f"new_{ordering.hint_of(target)}")
    start = len(cx.prelude)
    if (found := places.cell_of(cx, target)) is not None:
        owner = target.receiver if isinstance(target, b.FieldRef) else None
        kept = _kept(cx, code, start, target, source)
        if kept is code and source and owner and not isinstance(owner, b.This | b.Local):
            # The way to the cell stays borrowed while the value is worked out.
            kept = cx.spill(code, "value") if ordering.changes_place(cx, owner, source) else code
        return places.write_cell(cx, found[0], kept)
    if isinstance(target, b.Local) and target.variable in cx.bindings:
        binding = cx.bindings[target.variable]
        cx.bindings[target.variable] = Binding(binding.value, binding.mutability, callable=binding.callable)
        if binding.value.optional and not binding.value.shape.optional:
            code = call("Some", code)
        if locals_.is_set_once(cx, target.variable):
            return rs.Assign(binding.value.code, code)
    place = expressions.lower(cx, target, mutable=True)
    return rs.Assign(place.code, _kept(cx, code, start, target, source))


def _holder(cx: Scope, place: b.Expr) -> b.Expr:
    """What a store into the place changes in Rust. A cell is changed without its owner."""
    if isinstance(place, b.Element):
        return _holder(cx, place.source)
    if isinstance(place, b.FieldRef) and place.receiver is not None and not places.is_cell(cx, place.field):
        return _holder(cx, place.receiver)
    return place


def _borrows(cx: Scope, code: rs.Expr, local: b.Local | b.This) -> bool:
    name = cx.name(local.variable) if isinstance(local, b.Local) else "self"
    return mentions(code, name) and not cx.is_copy(cx.shape(local))


def _kept(cx: Scope, code: rs.Expr, start: int, target: b.Expr, source: b.Expr | None) -> rs.Expr:
    """The value must not see what working out the place did."""
    if len(cx.prelude) == start or source is None or not ordering.interfere(cx, target, source):
        return code
    name = cx.fresh("value")
    cx.prelude.insert(start, rs.Let(name, code))
    return rs.Name(name)


def integer_of(cx: Scope, target: b.Expr) -> str:
    if isinstance(target, b.Local):
        return cx.bindings[target.variable].value.integer if target.variable in cx.bindings else ""
    return cx.facts.integers.types.get(target.field, "") if isinstance(target, b.FieldRef) else ""


def _in_place(cx: Scope, node: b.Assign) -> rs.Expr | None:
    target, shape = node.target, cx.shape(node.target)
    settable = isinstance(target, b.LibraryCall) and cx.facts.traits.entries[target].set is not None
    match node.value:
        case b.Binary(b.Current(), "+" | "-" as sign, handler) if is_multicast(shape):
            code = expressions.owned(cx, handler, shape)
            if ordering.has_effects(cx, handler):
                code = cx.spill(code, "handler")
            handlers = expressions.lower(cx, target, mutable=True).code
            return method(handlers, "add", code) if sign == "+" else method(handlers, "remove", build.ref(code))
        case b.Format([b.Placeholder(b.Current(), None, None), *rest]) if not shape.optional and not settable:
            reads = (n for part in rest if isinstance(part, b.Placeholder) for n in b.walk(part))
            if not (any(_may_read(read, target) for read in reads) or ordering.is_replaced(cx, target, node.value)):
                return formats.append(cx, lambda: expressions.lower(cx, target, mutable=True).code, rest)
        case b.Coalesce(b.Current(), fallback):
            current = expressions.lower(cx, target)
            if not current.optional:
                return build.UNIT
            filled = cx.nested(lambda: store(cx, target, lambda _: expressions.owned(cx, fallback, shape), fallback))
            return rs.If(method(current.code, "is_none"), rs.Block((filled,)))
        case b.Binary(b.Current(), "+" | "-" | "*" as operator, b.Literal() | b.Local() as amount) if settable:
            assert isinstance(target, b.LibraryCall)
            plain = node.type.kind == "primitive" and not node.value.checked and not cx.facts.integers.wraps(node.value)
            if plain and cx.facts.traits.entries[target].rust_mut and target not in cx.facts.throwing.failing:
                return rs.Assign(
                    expressions.lower(cx, target, mutable=True).code,
                    expressions.owned(cx, amount, shape),
                    f"{operator}=",
                )
    return None


def _may_read(node: b.Node, place: b.Expr) -> bool:
    return same_place(node, place) or (isinstance(node, b.Call | b.Invoke) and not isinstance(place, b.Local))


def assigned_value(cx: Scope, node: b.Assign) -> Value:
    target = node.target
    if node.gives_old and cx.postlude is not None and _can_wait(cx, node):
        with cx.apart() as prelude:
            prelude.append(assign(cx, node))
        cx.postlude.extend(prelude)
        return expressions.lower(cx, target).but(movable=False)
    if isinstance(target, b.Discard):
        return expressions.lower(cx, node.value)
    place_operands.pin_target(cx, node, twice=True)
    if node.gives_old:
        old = expressions.lower(cx, target)
        kept = cx.spill(coercion.definite(old.but(code=coercion.taken(cx, old))), f"old_{ordering.hint_of(target)}")
        cx.prelude.append(assign(cx, node))
        return old.but(code=kept, form="value", loose=None)
    cx.prelude.append(assign(cx, node))
    result = expressions.lower(cx, target).but(movable=False)
    return result if cx.shape(node).optional else coercion.present(cx, result)


def _can_wait(cx: Scope, node: b.Assign) -> bool:
    """Nothing else in the statement can see the variable, so that it may be stepped afterwards."""
    statement = next(parent for parent in cx.outline.enclosing(node) if isinstance(parent, b.Statement))
    others = [n for n in b.walk(statement) if n is not node.target]
    if any(same_place(other, node.target) for other in others) or not isinstance(node.target, b.Local | b.FieldRef):
        return False
    failing = cx.facts.throwing.is_caught(node) and any(cx.facts.throwing.may_throw(n) for n in others)
    private = isinstance(node.target, b.Local) and not any(
        node.target.variable in c for c in cx.outline.captures.values()
    )
    return not failing and (private or all(map(place_operands.is_plain, others)))
