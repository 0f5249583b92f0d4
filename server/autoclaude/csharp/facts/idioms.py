"""Rewrites C# idioms into the equivalent forms that have a plainer Rust."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.shapes import is_value_type
from autoclaude.csharp.symbols import Field, Method, Program, TypeSymbol, Variable
from autoclaude.csharp.types import Type

_LOCK = Type("library", "Lock")


def rewrite_idioms(program: Program) -> None:
    for symbol in program.types:
        _fold_static_constructor(symbol)
        for method in symbol.methods:
            _widen_covariant_result(method)
    for symbol in program.types:
        for method in symbol.methods:
            if method.body is not None:
                rewrite(method.body, _simplify)
    _retype_gates(program)


def _widen_covariant_result(method: Method) -> None:
    """An override has its base's signature in Rust. `_simplify` casts the results of its calls back."""
    origin = method
    while origin.overrides is not None:
        origin = origin.overrides
    if origin.result.symbol is not None and not origin.result.arguments and origin.result != method.result:
        method.result = origin.result


def _retype_gates(program: Program) -> None:
    """A `new object()` that is only ever locked is a `Lock`."""
    roots = [code for s in program.types for code in (*(m.body for m in s.methods), *(f.initializer for f in s.fields)) if code]
    nodes = [node for root in roots for node in b.walk(root)]
    gates = {node.gate for node in nodes if isinstance(node, b.Lock)}
    gates |= {node.arguments[0] for node in nodes if isinstance(node, b.Intrinsic) and node.name == "gate"}
    values: dict[Field | Variable, list[b.Expr | None]] = defaultdict(list)
    for field in (field for symbol in program.types for field in symbol.fields if field.initializer):
        values[field].append(field.initializer)
    for node in nodes if gates else ():
        if isinstance(node, b.Declare):
            values[node.variable].append(node.value)
        elif isinstance(node, b.Assign) and (slot := _slot(node.target)) is not None:
            values[slot].append(node.value)
            gates.add(node.target)
    for slot in {found for gate in gates if (found := _slot(gate)) is not None and found.type.kind == "object"}:
        uses = [node for node in nodes if isinstance(node, b.Expr) and _slot(node) is slot]
        made = [value for value in values[slot] if isinstance(value, b.Intrinsic) and value.name == "new_object"]
        if made and made == values[slot] and gates.issuperset(uses):
            for typed in (slot, *uses, *made):
                typed.type = _LOCK


def _slot(node: b.Node) -> Field | Variable | None:
    return node.variable if isinstance(node, b.Local) else node.field if isinstance(node, b.FieldRef) else None


def code_of(block: b.Block | None) -> list[b.Statement]:
    return [s for s in block.statements if not isinstance(s, b.Comment)] if block else []


def same_place(first: b.Node | None, second: b.Node | None) -> bool:
    """Both are the same expression, and it has no effects."""
    match first, second:
        case (None, None) | (b.This(), b.This()):
            return True
        case b.Local(), b.Local():
            return first.variable is second.variable
        case b.Literal(), b.Literal():
            return first.value == second.value
        case b.FieldRef(), b.FieldRef():
            return first.field is second.field and same_place(first.receiver, second.receiver)
        case b.TupleItem(), b.TupleItem():
            return first.index == second.index and same_place(first.source, second.source)
        case b.Binary(), b.Binary() if first.operator != second.operator:
            return False
        case b.LibraryCall(), b.LibraryCall() if first.entry is not second.entry or first.entry.kind == "method":
            return False
        case (b.Element() | b.Binary() | b.Convert() | b.FromEnd() | b.LibraryCall(), b.Expr()):
            mine, theirs = b.children(first), b.children(second)
            alike = type(first) is type(second) and first.type == second.type and len(mine) == len(theirs)
            return alike and all(map(same_place, mine, theirs))
    return False


def rewrite(node: b.Node, change: Callable[[b.Node], b.Node]) -> b.Node:
    def inside(value: Any) -> Any:
        if isinstance(value, list):
            return [inside(item) for item in value]
        if isinstance(value, dict):
            return {key: inside(item) for key, item in value.items()}
        return rewrite(value, change) if isinstance(value, b.Node) else value

    if isinstance(node, b.Lambda | b.LocalFunction):
        inside(node.method.body)
        return node
    for attribute in fields(node):
        if attribute.name not in ("types", "type"):
            setattr(node, attribute.name, inside(getattr(node, attribute.name)))
    return change(node)


def _simplify(node: b.Node) -> b.Node:
    if isinstance(node, b.Call) and node.method.kind == "getter" and not node.arguments and not node.types:
        return _exposed_field(node) or node
    if isinstance(node, b.Call) and node.method.overrides and node.method.result.symbol not in (None, node.type.symbol):
        return b.Convert(replace(node, type=node.method.result), "downcast", type=node.type, start=node.start, end=node.end)
    if isinstance(node, b.LibraryCall) and node.entry.name == "AsReadOnly" and len(node.holes) == 1:
        # It is a view of the collection, and no copy.
        return b.Convert(next(iter(node.holes.values())), "stand_in", type=node.type, start=node.start, end=node.end)
    if isinstance(node, b.Block):
        node.statements = [_get_or_add(statement) or statement for statement in node.statements]
    return node


def _exposed_field(call: b.Call) -> b.Expr | None:
    """A getter that only hands out a collection or an object is that field, so that nothing is copied."""
    getter = call.method
    if getter.virtual or is_value_type(getter.result) or getter.result.kind == "string" or call.receiver is None:
        return None
    match code_of(getter.body):
        case [b.Return(b.FieldRef(b.This()) as read)]:
            read.field.access = "public" if getter.access == "public" else read.field.access
            return replace(read, receiver=call.receiver, start=call.start, end=call.end)
        case [b.Return(b.Convert(b.FieldRef(b.This()) as read, "stand_in" | "enumerate") as conversion)]:
            read.field.access = "public" if getter.access == "public" else read.field.access
            return replace(conversion, operand=replace(read, receiver=call.receiver, start=call.start, end=call.end))
    return None


def _get_or_add(statement: b.Statement) -> b.Statement | None:
    """`if (!map.TryGetValue(key, out var slot)) map[key] = slot = new …();` is Rust's entry."""
    match statement:
        case b.If(b.Unary("!", b.LibraryCall() as lookup), then, None) if lookup.entry.name == "TryGetValue":
            pass
        case _:
            return None
    found = lookup.holes.get("value")
    if not (isinstance(found, b.ByRef) and isinstance(found.target, b.Local) and found.target.declares):
        return None
    slot, table, key = found.target, lookup.holes["this"], lookup.holes.get("key")
    steps = [s.value if isinstance(s, b.Evaluate) else None for s in then.statements]
    store: b.Expr
    match steps:
        case [b.Assign(b.LibraryCall() as store, b.Assign(local, fresh, False), False)]:
            pass
        case [b.Assign(local, b.Assign(b.LibraryCall() as store, fresh, False), False)]:
            pass
        case [b.Assign(local, fresh, False), b.Assign(b.LibraryCall() as store, kept, False)] if same_place(local, kept):
            pass
        case [b.Assign(local, fresh, False), b.LibraryCall() as store] if same_place(local, store.holes.get("value")):
            pass
        case _:
            return None
    empty = isinstance(fresh, b.LibraryCall | b.Collection) and not b.children(fresh)
    same_slot = same_place(table, store.holes.get("this")) and same_place(key, store.holes.get("key"))
    if not (empty and same_slot and same_place(local, slot) and store.entry.name in ("this", "Add") and key):
        return None
    if isinstance(fresh, b.LibraryCall) and fresh.entry.kind != "constructor":
        return None
    entry = replace(
        lookup.entry,
        kind="indexer",
        parameters=lookup.entry.parameters[:1],
        result=lookup.entry.parameters[1].type,
        rust="*$this.entry($key).or_default()",
        rust_mut="*$this.entry($key).or_default()",
        adds=True,
        mutates=frozenset({"this"}),
    )
    value = replace(lookup, holes={"this": table, "key": key}, entry=entry, type=slot.type, variants=())
    return b.Declare(slot.variable, value, start=statement.start, end=statement.end)


def _fold_static_constructor(symbol: TypeSymbol) -> None:
    """One that only gives fields their first values becomes their initialisers."""
    constructor: Method | None = next((m for m in symbol.methods if m.kind == "static_constructor"), None)
    if constructor is None:
        return
    values = {}
    for statement in code_of(constructor.body):
        match statement:
            case b.Evaluate(b.Assign(b.FieldRef(None, field), value, False)) if field.owner is symbol:
                if field.initializer is not None or field in values:
                    return
                values[field] = value
            case _:
                return
    for field, value in values.items():
        field.initializer = value
    symbol.methods.remove(constructor)


def is_swap(assignment: b.Assign) -> bool:
    match assignment.target, assignment.value:
        case b.TupleOf([first, second]), b.TupleOf([third, fourth]):
            return same_place(first, fourth) and same_place(second, third)
    return False
