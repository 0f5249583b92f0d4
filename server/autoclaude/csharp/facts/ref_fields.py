"""Turns a `ref` parameter into a value and a setter, where the callee stores to it and then lets others read the field.

Rust cannot lend a field while other code reads it, and a copy that is stored after the call would come too late.
"""

from collections import defaultdict
from copy import copy

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.idioms import rewrite
from autoclaude.csharp.facts.outline import callee
from autoclaude.csharp.symbols import Field, Method, Program, Variable
from autoclaude.csharp.types import VOID, Type

_Site = tuple[b.Call, Method]


def pass_setters(program: Program) -> None:
    methods = [method for symbol in program.types for method in symbol.methods]
    takers = {m for m in methods if not (m.virtual or m.implements) and any(p.modifier == "ref" for p in m.parameters)}
    sites: dict[Method, list[_Site]] = defaultdict(list)
    overriders: dict[Method, list[Method]] = defaultdict(list)
    for method in methods if takers else ():
        for slot in filter(None, (method.overrides, *method.implements)):
            overriders[slot].append(method)
        for node in (node for code in (method.chain, method.body) if code for node in b.walk(code)):
            if isinstance(node, b.Call) and node.method in takers:
                sites[node.method].append((node, method))
    initializers = (field.initializer for symbol in program.types for field in symbol.fields if field.initializer)
    for node in (node for code in initializers if sites for node in b.walk(code) if isinstance(node, b.Call)):
        sites.pop(node.method, None)
    for method, calls in sites.items():
        for index in reversed(range(len(method.parameters))):
            if _needs_setter(method, index, [call for call, _ in calls], overriders):
                _pass_setter(method, index, calls)


def _needs_setter(method: Method, index: int, calls: list[b.Call], overriders: dict[Method, list[Method]]) -> bool:
    parameter, given = method.parameters[index], [call.arguments[index] for call in calls]
    places = [each.target for each in given if isinstance(each, b.ByRef) and _is_named(each.target)]
    if parameter.modifier != "ref" or method.kind != "method" or len(places) < len(calls):
        return False
    fields = {place.field for place in places if isinstance(place, b.FieldRef)}
    later = _after_last_use(method, parameter)
    return bool(fields) and _may_read(later, fields, overriders)


def _is_named(place: b.Expr) -> bool:
    if isinstance(place, b.FieldRef):
        return place.receiver is None or (isinstance(place.receiver, b.This) and place.field.owner.kind == "class")
    return isinstance(place, b.Local) and not place.variable.modifier


def _after_last_use(method: Method, parameter: Variable) -> list[b.Node]:
    """Nothing, unless that use is a store, and the parameter is only ever read or replaced as a whole."""
    nodes = list(b.walk(method.body)) if method.body else []
    uses = {node for node in nodes if isinstance(node, b.Local) and node.variable is parameter}
    stores = [node.value for node in nodes if isinstance(node, b.Evaluate) and _is_store(node, parameter)]
    holders = [node for node in nodes if not uses.isdisjoint(b.children(node))]
    is_struct = parameter.type.symbol is not None and parameter.type.symbol.kind == "struct"
    if not stores or is_struct or parameter.type.kind == "tuple" or any(isinstance(node, b.Loop) for node in nodes):
        return []
    for holder in holders:
        is_target = isinstance(holder, b.Assign) and holder.target in uses
        if isinstance(holder, b.ByRef | b.TupleOf) or (is_target and holder not in stores):
            return []
    end = max(store.end for store in stores)
    return [node for node in nodes if node.start >= end] if all(use.end <= end for use in uses) else []


def _is_store(step: b.Evaluate, parameter: Variable) -> bool:
    target = step.value.target if isinstance(step.value, b.Assign) else None
    return isinstance(target, b.Local) and target.variable is parameter


def _may_read(nodes: list[b.Node], fields: set[Field], overriders: dict[Method, list[Method]]) -> bool:
    seen: set[Method] = set()
    for node in nodes:
        if isinstance(node, b.Invoke) or (isinstance(node, b.FieldRef) and node.field in fields):
            return True
        called = [callee(node)] if isinstance(node, b.Call | b.New) else []
        for method in called:
            if method not in seen:
                seen.add(method)
                called += overriders.get(method, ())
                nodes += b.walk(method.body) if method.body else ()
    return False


def _pass_setter(method: Method, index: int, sites: list[_Site]) -> None:
    assert method.body is not None
    parameter = method.parameters[index]
    setter = Variable(name=f"set_{parameter.name}", type=_setter_of(parameter.type), kind="parameter")
    parameter.modifier = ""
    method.parameters.insert(index + 1, setter)
    steps = [node for node in b.walk(method.body) if isinstance(node, b.Evaluate) and _is_store(node, parameter)]

    def with_call(node: b.Node) -> b.Node:
        if isinstance(node, b.Block):
            node.statements = [each for step in node.statements for each in stored(step)]
        return node

    def stored(step: b.Statement) -> list[b.Statement]:
        if not (step in steps and isinstance(step, b.Evaluate) and isinstance(step.value, b.Assign)):
            return [step]
        is_final = len(steps) == 1 and not step.value.compound
        value = step.value.value if is_final else copy(step.value.target)
        call = b.Invoke(b.Local(setter, type=setter.type), [value], type=VOID, start=step.start, end=step.end)
        return [*([] if is_final else [step]), b.Evaluate(call, start=step.start, end=step.end)]

    rewrite(method.body, with_call)
    for call, caller in sites:
        given = call.arguments[index]
        assert isinstance(given, b.ByRef)
        call.arguments[index : index + 1] = [given.target, _storing_to(given.target, caller)]


def _setter_of(type_: Type) -> Type:
    return Type("delegate", "delegate", (type_, VOID))


def _storing_to(place: b.Expr, caller: Method) -> b.Lambda:
    target, value = copy(place), Variable(name="stored", type=place.type, kind="parameter")
    if isinstance(target, b.FieldRef):
        target.receiver = copy(target.receiver)
    body = b.Block([b.Evaluate(b.Assign(target, b.Local(value, type=place.type), type=place.type))])
    function = Method(name="lambda", owner=caller.owner, kind="lambda", parameters=[value], body=body)
    function.path, function.member, function.static = caller.path, caller.member, caller.static
    made = b.Lambda(function, type=_setter_of(place.type))
    for node in b.walk(made):
        node.start, node.end = place.start, place.end
    return made
