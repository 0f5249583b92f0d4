"""Variables, fields and elements."""

from collections.abc import Callable
from functools import partial

from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import fold
from autoclaude.csharp.facts.hierarchy import class_chain
from autoclaude.csharp.facts.paths import Cell
from autoclaude.csharp.symbols import Field, TypeSymbol
from autoclaude.csharp.types import SIZES
from autoclaude.rust import tree as rs
from autoclaude.translate import (
    accessors,
    borrowed_locals,
    build,
    coercion,
    errors,
    expressions,
    functions,
    literals,
    operators,
    ordering,
    statics,
)
from autoclaude.translate.build import call, method
from autoclaude.translate.ported import fields
from autoclaude.translate.report import Unsupported
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value, stored

Place = b.Local | b.This | b.FieldRef | b.Element | b.Slice | b.TupleItem


def place(cx: Scope, node: Place, mutable: bool) -> Value:
    if (found := cell_of(cx, node)) is not None:
        return read_cell(cx, *found, mutable)
    match node:
        case b.Local() | b.This():
            return _variable(cx, node, mutable)
        case b.FieldRef():
            return _field(cx, node, mutable)
        case b.Element():
            return _element(cx, node, mutable)
        case b.Slice():
            return _slice(cx, node, mutable)
    whole = coercion.present(cx, expressions.lower(cx, node.source, mutable), mutable)
    if whole.items:
        return whole.items[node.index]
    return _part_of(whole, stored(build.field(whole.code, str(node.index)), whole.shape.arguments[node.index]))


def cell_of(cx: Scope, node: b.Expr) -> tuple[Value, Cell] | None:
    """The cell that holds the place's value, if it has one."""
    if isinstance(node, b.Local) and (binding := cx.bindings.get(node.variable)) and binding.boxed:
        return binding.value, node.variable
    if isinstance(node, b.FieldRef) and is_cell(cx, node.field) and not _is_held_apart(cx, node):
        return _field(cx, node, mutable=False), node.field
    return None


def is_cell(cx: Scope, field: Field) -> bool:
    return field in cx.facts.sharing.cells and field.constant is None


def read_cell(cx: Scope, cell: Value, identity: Cell, mutable: bool) -> Value:
    value = cell.but(movable=False)
    plain = cx.types.cell(cell.shape).endswith("::Cell")
    if not mutable and (plain or coercion.is_cheap(cx, cell.shape)):
        reader = "get" if plain or (cx.facts.threaded and cx.is_copy(cell.shape)) else "snapshot"
        return value.but(code=method(cell.code, reader), form="value")
    cx.guards.append((identity, mutable))
    return value.but(
        code=rs.Unary("*", method(cell.code, "lend_mut" if plain else "borrow_mut" if mutable else "borrow"))
    )


def write_cell(cx: Scope, cell: Value, code: rs.Expr) -> rs.Expr:
    return method(cell.code, "replace" if cx.types.cell(cell.shape).endswith("RefCell") else "set", code)


def _variable(cx: Scope, node: b.Local | b.This, mutable: bool) -> Value:
    variable = cx.outline.variable(node)
    assert variable is not None
    if variable not in cx.bindings:
        if isinstance(variable.constant, b.Literal):
            return literals.constant(cx, variable.constant.value, cx.shape(node))
        raise Unsupported("this during construction" if isinstance(node, b.This) else "variable of a gap")
    binding = cx.bindings[variable]
    if binding.narrowed is not None and node in cx.flow.narrowed:
        return binding.narrowed
    if mutable and binding.mutability is not None:
        binding.mutability.wanted = True
    value = binding.value
    if isinstance(node, b.This) and cx.types.is_dynamic(value.shape) and not _is_receiver(cx, node):
        return functions.this_as_dyn(cx, value)
    movable = binding.mutability is not None and not mutable and cx.facts.borrows.is_last_read(node)
    return value.but(movable=movable)


def _is_receiver(cx: Scope, node: b.This) -> bool:
    parent = cx.outline.parents.get(node)
    is_cloned = isinstance(parent, b.Intrinsic) and parent.name == "clone"
    return is_cloned or (isinstance(parent, b.Call | b.FieldRef) and parent.receiver is node)


def _is_held_apart(cx: Scope, node: b.FieldRef) -> bool:
    return isinstance(node.receiver, b.This) and node.field in cx.bindings


def _field(cx: Scope, node: b.FieldRef, mutable: bool) -> Value:
    field = node.field
    if _is_held_apart(cx, node):
        binding = cx.bindings[field]
        if mutable and binding.mutability is not None:
            binding.mutability.wanted = True
        return binding.value
    if node.receiver is None or field.static or field.constant is not None:
        return fields.read_static(cx, field, cx.shape(node), mutable) or statics.read(cx, node)
    changes = mutable and not cx.shape(node.receiver).shared
    owner = expressions.lower(cx, node.receiver, changes)
    if owner.optional and owner.movable and _is_lent_to_local(cx, node.receiver):
        owner = owner.but(movable=False)
    return field_of(cx, coercion.present(cx, owner, changes), field, changes)


def _is_lent_to_local(cx: Scope, whole: b.Expr) -> bool:
    """Unwrapping would move all of it, with the field that a local still borrows."""
    variable = cx.outline.variable(whole)
    holders = (each for use in cx.outline.uses[variable] for each in cx.outline.enclosing(use)) if variable else ()
    return any(isinstance(each, b.Declare) and each.variable in cx.facts.usage.borrowing for each in holders)


def field_of(cx: Scope, owner: Value, field: Field, mutable: bool = False) -> Value:
    if _overlaps_another(field):
        raise Unsupported("fields that share their bytes")
    cx.report.mentioned[field] = None
    declaring = cx.places.as_base(owner.shape, field.owner)
    shape = cx.places.field_in(declaring, field)
    if (ported := fields.read(cx, owner, field, shape, mutable)) is not None:
        return ported
    holder = data_of(cx, owner, field.owner, mutable)
    value = stored(build.field(holder, cx.names.members[field]), shape, cx.facts.integers.types.get(field, ""))
    if cx.types.is_hidden(field) and cx.top.owner is not field.owner:
        return accessors.through(cx, holder, field, value, mutable)
    return (
        _part_of(owner, value)
        if not cx.types.is_handle(owner.shape) and not cx.types.is_dynamic(owner.shape)
        else value
    )


def _overlaps_another(field: Field) -> bool:
    if not field.attributes:
        return False
    stretches = {
        each: (start, start + SIZES.get(each.type.name, 1))
        for each in field.owner.fields
        for name, arguments in each.attributes
        if name == "FieldOffset" and isinstance(start := fold(arguments[0]), int)
    }
    low, high = stretches.pop(field, (0, 0))
    return any(start < high and low < end for start, end in stretches.values())


def _part_of(whole: Value, part: Value) -> Value:
    """A temporary can give its parts away."""
    return part.but(movable=True) if whole.form == "value" or whole.movable else part


def data_of(cx: Scope, owner: Value, declaring: TypeSymbol, mutable: bool) -> rs.Expr:
    """The struct that holds the fields which `declaring` declares."""
    symbol, code = owner.shape.type.symbol, owner.code
    if cx.hierarchy.styles[declaring] == "exception":
        return method(code, f"data::<{payload_type(cx, declaring)}>")
    is_struct = symbol is not None and (not cx.types.is_dynamic(owner.shape) or (owner.bare and not owner.unsized))
    if symbol is not None and is_struct:
        for _ in range(class_chain(symbol).index(declaring)):
            code = build.field(code, "base")
        return code
    if cx.hierarchy.styles[declaring] != "trait":
        raise Unsupported("field of a type parameter")
    cx.types.bring_trait(declaring)
    return method(code, f"{cx.names.lower(declaring)}_base{'_mut' * mutable}")


def payload_type(cx: Scope, symbol: TypeSymbol) -> str:
    """An exception hands out copies of its fields, so those that change are behind an `Rc`."""
    changes = any(is_cell(cx, field) for field in symbol.fields)
    return f"{cx.types.handle}<{cx.types.struct(symbol)}>" if changes else cx.types.struct(symbol)


def collection(cx: Scope, source: b.Expr, mutable: bool) -> Value:
    if mutable:
        borrowed_locals.refuse_copied_span(cx, source)
    changes = mutable and not cx.types.is_handle(cx.shape(source))
    items = coercion.inside(cx, expressions.lower(cx, source, changes), mutable)
    is_whole = isinstance(items.code, rs.Index) and items.code.index == rs.Range(None, None)
    return items.but(code=items.code.receiver) if is_whole and isinstance(items.code, rs.Index) else items


def position(cx: Scope, index: b.Expr, length: Callable[[], rs.Expr], exact: bool = True) -> rs.Expr:
    """A `usize`. An `exact` one may panic by itself where it would be out of range anyway."""
    if isinstance(index, b.FromEnd):
        distance = position(cx, index.value, length)
        return rs.Binary(length(), "-", distance) if exact else method(length(), "wrapping_sub", distance)
    since = len(cx.guards)
    if isinstance(index, b.Conditional) and index not in cx.pinned and cx.facts.integers.is_natural(index):
        return expressions.owned(cx, index, integer="usize")
    value = operators.index(cx, index) if exact else expressions.operand(cx, index)
    return ordering.released(cx, index, coercion.cast(coercion.present(cx, value), "usize"), since)


def length_of(cx: Scope, source: b.Expr, lowered: Value) -> Callable[[], rs.Expr]:
    def length() -> rs.Expr:
        again = lowered if build.is_simple(lowered.code) else collection(cx, source, mutable=False)
        return method(again.code, "utf16_len" if source.type.kind == "string" else "len")

    return length


def _stable_source(cx: Scope, source: b.Expr, indexes: list[b.Expr], mutable: bool) -> Value:
    is_measured = cx.outline.parents[source] in cx.facts.throwing.failing
    is_measured |= any(isinstance(index, b.FromEnd) for index in indexes)
    items = collection(cx, source, mutable)
    return expressions.settled(cx, items, "items") if is_measured and items.form == "value" else items


def _element(cx: Scope, node: b.Element, mutable: bool) -> Value:
    items = _stable_source(cx, node.source, node.indexes, mutable)
    code, length = items.code, length_of(cx, node.source, items)
    failing = node in cx.facts.throwing.failing
    operands = [
        ordering.Operand(index, partial(position, cx, index, length, not failing), hint="index")
        for index in node.indexes
    ]
    for operand in operands:
        reads_source = isinstance(operand.node, b.FromEnd) or _mentions_source(cx, operand.node, node.source)
        operand.early = ordering.changed_during(cx, node.source, operand.node) or (mutable and reads_source)
    for index in ordering.in_order(cx, operands):
        if failing:
            size = method(code, "len") if build.is_simple(code) or len(operands) > 1 else length()
            checked = call(
                "dotnet::checked_index", rs.Cast(index.operand if isinstance(index, rs.Cast) else index, "i64"), size
            )
            index = cx.spill(errors.propagate(cx, checked, node), "index")
        code = rs.Index(build.undereferenced(code), index)
    return stored(code, items.shape.arguments[0])


def _mentions_source(cx: Scope, index: b.Expr, source: b.Expr) -> bool:
    path = ordering.path_of(cx, source)
    shared = cx.shape(source).shared
    accesses = cx.facts.sharing.accesses(index)
    return any((path is not None and path.overlaps(a.path)) or (shared and a.path.cell is not None) for a in accesses)


def _slice(cx: Scope, node: b.Slice, mutable: bool) -> Value:
    shape, limits = cx.shape(node), [limit for limit in (node.low, node.high) if limit is not None]
    whole = _stable_source(cx, node.source, limits, mutable and shape.category == "view")
    length = length_of(cx, node.source, whole)
    low, high = (position(cx, limit, length) if limit else None for limit in (node.low, node.high))
    if mutable and shape.category == "view":
        # A vector's length cannot be read while it is being borrowed for a change.
        low = cx.spill(low, "start") if low and isinstance(node.low, b.FromEnd) else low
        high = cx.spill(high, "end") if high and isinstance(node.high, b.FromEnd) else high
    if node.type.kind == "string":
        if high is None:
            part = method(whole.code, "substring_from", low or rs.Lit("0"))
        else:
            low = low if low is None or build.is_simple(low) else cx.spill(low, "start")
            part = method(whole.code, "substring", low or rs.Lit("0"), rs.Binary(high, "-", low) if low else high)
        return Value(part, shape)
    part = rs.Index(build.undereferenced(whole.code), rs.Range(low, high))
    if shape.category == "view":
        return Value(part, shape, "place", unsized=True)
    return Value(method(part, "to_vec"), shape, bare=True)
