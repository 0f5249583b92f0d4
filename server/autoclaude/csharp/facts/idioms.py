"""Rewrites C# idioms into the equivalent forms that have a plainer Rust."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.changes import changed_places, root_of
from autoclaude.csharp.facts.hierarchy import class_chain, compared_type
from autoclaude.csharp.facts.map_entries import with_entries
from autoclaude.csharp.facts.modified_loops import check_loops_in
from autoclaude.csharp.facts.outline import slot_of, targets
from autoclaude.csharp.facts.sameness import same_place
from autoclaude.csharp.facts.shapes import is_value_type
from autoclaude.csharp.facts.static_order import order_static_initializers
from autoclaude.csharp.facts.stored_queries import name_replaced_sources
from autoclaude.csharp.symbols import Field, Method, Program, Variable
from autoclaude.csharp.types import Type

_LOCK = Type("library", "Lock")


def rewrite_idioms(program: Program) -> None:
    order_static_initializers(program)
    for symbol in program.types:
        for method in symbol.methods:
            _widen_covariant_result(method)
            _drop_annotations(method)
    for symbol in program.types:
        for method in symbol.methods:
            if method.body is not None:
                rewrite(method.body, plainer)
    _retype_gates(program)


def _widen_covariant_result(method: Method) -> None:
    """An override has its base's signature in Rust. `plainer` casts the results of its calls back."""
    origin = method
    while origin.overrides is not None:
        origin = origin.overrides
    if origin.result.symbol is not None and not origin.result.arguments and origin.result != method.result:
        method.result = origin.result


def _drop_annotations(method: Method) -> None:
    """Rust's traits for these take and give no `Option`."""
    compares_objects = method.role in ("equals", "compare_to") and method.parameters[0].type.kind == "object"
    if not compares_objects and (method.role in ("equals", "compare_to", "compare") or method.kind == "operator"):
        for parameter in method.parameters:
            parameter.type = replace(parameter.type, annotated=False)
    if method.role == "to_string":
        method.result = replace(method.result, annotated=False)


def _retype_gates(program: Program) -> None:
    """A `new object()` that is only ever locked is a `Lock`."""
    roots = [
        code
        for s in program.types
        for code in (*(m.body for m in s.methods), *(f.initializer for f in s.fields))
        if code
    ]
    nodes = [node for root in roots for node in b.walk(root)]
    gates = {node.gate for node in nodes if isinstance(node, b.Lock)}
    gates |= {node.arguments[0] for node in nodes if isinstance(node, b.Intrinsic) and node.name == "gate"}
    values: dict[Field | Variable, list[b.Expr | None]] = defaultdict(list)
    for field in (field for symbol in program.types for field in symbol.fields if field.initializer):
        values[field].append(field.initializer)
    reads: dict[Field | Variable | None, list[b.Expr]] = defaultdict(list)
    for node in nodes if gates else ():
        if isinstance(node, b.Expr):
            reads[slot_of(node)].append(node)
        if isinstance(node, b.Declare):
            values[node.variable].append(node.value)
        elif isinstance(node, b.Assign) and (slot := slot_of(node.target)) is not None:
            values[slot].append(node.value)
            gates.add(node.target)
    for slot in {found for gate in gates if (found := slot_of(gate)) is not None and found.type.kind == "object"}:
        uses = reads[slot]
        made = [value for value in values[slot] if isinstance(value, b.Intrinsic) and value.name == "new_object"]
        if made and made == values[slot] and gates.issuperset(uses):
            for typed in (slot, *uses, *made):
                typed.type = _LOCK


def code_of(block: b.Block | None) -> list[b.Statement]:
    return [s for s in block.statements if not isinstance(s, b.Comment)] if block else []


def rewrite(node: b.Node, change: Callable[[b.Node], b.Node]) -> b.Node:
    if isinstance(node, b.Lambda | b.LocalFunction):
        _rewritten(node.method.body, change)
        return node
    for name in b.PARTS[type(node)]:
        setattr(node, name, _rewritten(getattr(node, name), change))
    return change(node)


def _rewritten(value: Any, change: Callable[[b.Node], b.Node]) -> Any:
    if isinstance(value, b.Node):
        return rewrite(value, change)
    if isinstance(value, list):
        return [_rewritten(item, change) for item in value]
    return {key: _rewritten(item, change) for key, item in value.items()} if isinstance(value, dict) else value


def plainer(node: b.Node) -> b.Node:
    if isinstance(node, b.Call) and node.method.kind == "getter" and not node.arguments and not node.types:
        return _exposed_field(node) or node
    if isinstance(node, b.Call) and node.method.overrides and node.method.result.symbol not in (None, node.type.symbol):
        return b.Convert(
            replace(node, type=node.method.result), "downcast", type=node.type, start=node.start, end=node.end
        )
    if isinstance(node, b.LibraryCall) and node.entry.name == "AsReadOnly" and len(node.holes) == 1:
        # It is a view of the collection, and no copy.
        return b.Convert(next(iter(node.holes.values())), "stand_in", type=node.type, start=node.start, end=node.end)
    if isinstance(node, b.Call):
        _copy_covariant_arrays(node)
    if isinstance(node, b.Call) and compared_type(node.method):
        if (tested := _with_type_test(node)) is not None:
            return tested
        node.arguments = [_unboxed(node.arguments[0], node.method)]
    if isinstance(node, b.Conditional) and (arrays := _new_arrays(node)):
        # `small ? stackalloc byte[n] : new byte[n]` is a view of one array.
        chosen = replace(node, then=arrays[0], otherwise=arrays[1], type=arrays[0].type)
        return b.Convert(chosen, "view", type=node.type, start=node.start, end=node.end)
    if isinstance(node, b.ForEach):
        _filter_in_body(node)
    if isinstance(node, b.Try):
        check_loops_in(node)
    if isinstance(node, b.Block):
        node.statements = with_entries([each for step in node.statements for each in _single_stores(step)])
        _without_saved_copies(node)
        name_replaced_sources(node)
    return node


def _copy_covariant_arrays(call: b.Call) -> None:
    for index, given in enumerate(call.arguments):
        match given:
            case b.Unknown(b.ARRAY_COVARIANCE) if _only_reads_items(call.method, call.method.parameters[index]):
                (call.arguments[index],) = given.arguments


def _only_reads_items(method: Method, array: Variable) -> bool:
    if method.body is None or method.virtual or method.is_iterator or method.is_async:
        return False
    nodes = list(b.walk(method.body))
    written = {place for n in nodes if isinstance(n, b.Assign | b.ByRef) for place in targets(n.target)}
    return all(
        (isinstance(node, b.Element) and node not in written)
        or (isinstance(node, b.Convert) and node.kind == "enumerate")
        or (isinstance(node, b.LibraryCall) and node.entry.name in ("Length", "Join"))
        or isinstance(node, b.Is)
        for node in nodes
        if any(slot_of(child) is array for child in b.children(node))
    )


def _new_arrays(choice: b.Conditional) -> tuple[b.Expr, b.Expr] | None:
    match choice.then, choice.otherwise:
        case b.Convert(b.NewArray() as first, "view"), b.Convert(b.NewArray() as second, "view"):
            return first, second
    return None


def _single_stores(step: b.Statement) -> list[b.Statement]:
    """`(X, Y) = (x, y)` is a store to each field."""
    match step:
        case b.Evaluate(b.Assign(b.TupleOf(places), b.TupleOf(values))):
            is_own = all(isinstance(each, b.FieldRef) and isinstance(each.receiver, b.This) for each in places)
            if is_own and all(isinstance(each, b.Local | b.Literal) for each in values):
                stores = (
                    b.Assign(p, v, type=p.type, start=p.start, end=v.end) for p, v in zip(places, values, strict=True)
                )
                return [b.Evaluate(store, start=step.start, end=step.end) for store in stores]
    return [step]


def _without_saved_copies(block: b.Block) -> None:
    """`items as IList<T> ?? items.ToList()` only saves a copy, as long as nothing changes the list."""
    for step in block.statements:
        match step:
            case b.Declare(variable, b.Coalesce(b.Convert(b.Local() as items, "try_cast"), copy)):
                made = copy.operand if isinstance(copy, b.Convert) else copy
                if isinstance(made, b.LibraryCall) and made.entry.name in ("ToList", "ToArray"):
                    changed = (root_of(place) for node in b.walk(block) for place in changed_places(node))
                    if same_place(made.holes["this"], items) and variable not in changed:
                        step.value = copy


def _with_type_test(call: b.Call) -> b.Expr | None:
    """An `Equals(object)` that looks only for its own type is false of any other."""
    method, given = call.method, call.arguments[0]
    inner, own = given.operand if isinstance(given, b.Convert) else given, method.owner.type
    if method.role != "equals" or method.parameters[0].type.kind != "object" or method.body is None or own.arguments:
        return None
    if not isinstance(_unboxed(given, method), b.Unknown) or not isinstance(call.receiver, b.Local | b.This):
        return None
    tests = [n.variable.type for n in b.walk(method.body) if isinstance(n, b.OfType)]
    tests += [n.type.unwrapped for n in b.walk(method.body) if isinstance(n, b.Convert) and n.kind == "try_cast"]
    if set(tests) != {own}:
        return None
    if isinstance(inner, b.Literal) or (isinstance(inner, b.Local) and inner.type.kind in ("string", "primitive")):
        return b.Literal(False, type=call.type, start=call.start, end=call.end)
    other = Variable(name="other", type=own, kind="temporary")
    same = replace(call, arguments=[b.Local(other, type=own)])
    return b.Binary(
        b.Is(given, b.OfType(other), type=call.type), "&&", same, type=call.type, start=call.start, end=call.end
    )


def _unboxed(argument: b.Expr, method: Method) -> b.Expr:
    """Rust compares like with like, so `Equals(object)` takes the type itself."""
    if isinstance(argument, b.Literal):
        return argument
    inner = argument.operand if isinstance(argument, b.Convert) else argument
    if inner.type.symbol is not None and compared_type(method) in class_chain(inner.type.symbol):
        return inner
    if inner.type.kind == "object" and not method.owner.type_parameters:
        # The parameter of an `Equals` that passes it on to its base's is typed already.
        return (
            inner if isinstance(inner, b.Local) and inner.variable.kind == "parameter" else _refused(argument, method)
        )
    return _refused(argument, method)


def _refused(argument: b.Expr, method: Method) -> b.Expr:
    return b.Unknown(f"{method.name} with another type", type=method.owner.type, start=argument.start, end=argument.end)


def _filter_in_body(loop: b.ForEach) -> None:
    """A last `Where` that reads what the loop changes becomes a test in the loop, which borrows nothing for long."""
    query, pattern = loop.source, loop.pattern
    if not isinstance(query, b.LibraryCall) or query.entry.name != "Where" or not isinstance(pattern, b.Anything):
        return
    test = query.holes.get("predicate")
    if not isinstance(test, b.Lambda) or pattern.variable is None or len(test.method.parameters) != 1:
        return
    match code_of(test.method.body):
        case [b.Return(b.Expr() as condition)]:
            changed = {root_of(place) for node in b.walk(loop.body) for place in changed_places(node)} - {None}
        case _:
            return
    if changed.isdisjoint(root_of(node) for node in b.walk(condition)):
        return
    for node in b.walk(condition):
        if isinstance(node, b.Local) and node.variable is test.method.parameters[0]:
            node.variable = pattern.variable
    skip = b.If(b.Unary("!", condition, type=condition.type), b.Block([b.Continue()]), start=test.start, end=test.end)
    loop.source = query.holes["this"]
    loop.body.statements.insert(0, skip)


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
