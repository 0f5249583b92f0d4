"""Splits a base class's constructor where it starts to use `this`, since in Rust only the whole object has methods.

The rest becomes a method, which each constructor of a subclass calls once its own object exists.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import fields, replace
from functools import partial
from typing import Any, TypeVar

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.construction import constructors, is_initializer, phases
from autoclaude.csharp.facts.hierarchy import base_class, class_chain
from autoclaude.csharp.facts.idioms import rewrite
from autoclaude.csharp.facts.outline import declared_by
from autoclaude.csharp.symbols import Field, Method, Program, TypeSymbol, Variable
from autoclaude.csharp.types import VOID

N = TypeVar("N", bound=b.Node)
_PURE = (
    b.Local,
    b.Literal,
    b.Unary,
    b.Binary,
    b.Convert,
    b.Format,
    b.Placeholder,
    b.Conditional,
    b.FieldRef,
    b.TupleOf,
)


def split_base_constructors(program: Program) -> dict[Method, Method]:
    """Gives the method that finishes each constructor."""
    finishers: dict[Method, Method] = {}
    bases = dict.fromkeys(filter(None, map(base_class, program.types)))
    everyone = [constructor for symbol in program.types for constructor in constructors(symbol)]
    roots = [
        code
        for s in program.types
        for code in (*(m.body for m in s.methods), *(f.initializer for f in s.fields))
        if code
    ]
    sites: dict[Method, list[list[b.Expr]]] = defaultdict(list)
    for node in (node for root in roots if bases for node in b.walk(root) if isinstance(node, b.New)):
        sites[node.constructor].append(node.arguments)
    chained: dict[Method, list[Method]] = defaultdict(list)
    for caller in everyone:
        if isinstance(caller.chain, b.Call):
            chained[caller.chain.method].append(caller)
            sites[caller.chain.method].append(caller.chain.arguments)
    for symbol in sorted(bases, key=lambda each: len(class_chain(each))):
        top = class_chain(symbol)[-1].base
        for constructor in constructors(symbol) if top is None else ():
            callers, given = chained[constructor], sites[constructor]
            if (finisher := _split(symbol, constructor, given)) is not None:
                finishers[constructor] = finisher
                for caller in callers:
                    _call_from(caller, constructor, finisher)
    return finishers


def finish_new_objects(program: Program, finishers: dict[Method, Method]) -> None:
    """A base class that is made by itself has no subclass to finish it."""
    finish = partial(finished, finishers)
    for symbol in program.types if finishers else ():
        for method in symbol.methods:
            if method.body is not None:
                rewrite(method.body, finish)
        for field in symbol.fields:
            if isinstance(value := field.initializer and rewrite(field.initializer, finish), b.Expr):
                field.initializer = value


def finished(finishers: Mapping[Method, Method], node: b.Node) -> b.Node:
    if not isinstance(node, b.New) or node.constructor not in finishers:
        return node
    made = Variable(name=node.type.name, type=node.type, kind="temporary")

    def read() -> b.Local:
        return b.Local(made, type=node.type)

    stores = [
        b.Evaluate(b.Assign(b.FieldRef(read(), s.field, type=s.value.type), s.value, type=s.value.type))
        for s in node.stores
    ]
    call = _finishing_call(read(), node.constructor, finishers[node.constructor], node.arguments)
    return b.Sequence(
        [b.Declare(made, replace(node, stores=[])), call, *stores],
        read(),
        type=node.type,
        start=node.start,
        end=node.end,
    )


def _split(symbol: TypeSymbol, constructor: Method, given: list[list[b.Expr]]) -> Method | None:
    early, late = phases(constructor)
    nodes = [node for step in late for node in b.walk(step)]
    receivers = {node.receiver for node in nodes if isinstance(node, b.FieldRef)}
    if not any(isinstance(n, b.This) and n not in receivers for n in nodes) and not any(
        isinstance(n, b.Lambda) for n in nodes
    ):
        return None
    used = {node.variable for node in nodes if isinstance(node, b.Local) and node.variable.constant is None}
    changed = {
        n.target.variable for s in early for n in b.walk(s) if isinstance(n, b.Assign) and isinstance(n.target, b.Local)
    }
    repeatable = (
        parameter
        for at, parameter in enumerate(constructor.parameters)
        if all(isinstance(node, _PURE) for arguments in given for node in b.walk(arguments[at]))
    )
    needed = [parameter for parameter in repeatable if parameter in used and parameter not in changed]
    earlier = [*constructor.parameters, *filter(None, (declared_by(n) for step in early for n in b.walk(step)))]
    own = {variable: replace(variable) for variable in earlier if variable in used}
    for variable in [each for each in own if each not in needed]:
        # It cannot be evaluated again, so it waits in a field.
        kept = Field(name=f"initial_{variable.name}", owner=symbol, type=variable.type, access="protected")
        kept.path, kept.member = symbol.path, symbol.member
        symbol.fields.append(kept)
        own[variable].kind = "local"
        target, source = (b.FieldRef(b.This(type=symbol.type), kept, type=kept.type) for _ in range(2))
        early.append(b.Evaluate(b.Assign(target, b.Local(variable, type=kept.type), type=kept.type)))
        late.insert(0, b.Declare(own[variable], source))
    for node in nodes:
        if isinstance(node, b.Local):
            node.variable = own.get(node.variable, node.variable)
    assert constructor.body is not None
    constructor.body.statements = early
    finisher = Method(
        name=f"Finish{symbol.name}",
        owner=symbol,
        path=constructor.path,
        member=constructor.member,
        access="protected",
        start=constructor.start,
        end=constructor.end,
        synthesized=True,
        parameters=[own[parameter] for parameter in needed],
        body=b.Block(late),
    )
    symbol.methods.append(finisher)
    return finisher


def _finishing_call(receiver: b.Expr, constructor: Method, finisher: Method, arguments: list[b.Expr]) -> b.Statement:
    by_name = dict(zip((parameter.name for parameter in constructor.parameters), arguments, strict=True))
    return b.Evaluate(b.Call(receiver, finisher, [_copy(by_name[p.name]) for p in finisher.parameters], type=VOID))


def _call_from(caller: Method, constructor: Method, finisher: Method) -> None:
    assert isinstance(caller.chain, b.Call) and caller.body is not None and finisher.body is not None
    steps = caller.body.statements
    # C# runs the subclass's initialisers first. Its plain stores may go first too, unless an override could see them.
    dispatches = any(
        isinstance(n, b.Call) and (n.method.virtual or n.method.kind != "setter") for n in b.walk(finisher.body)
    )
    waiting = (not is_initializer(s) and (dispatches or not _is_plain_store(s, caller.owner)) for s in steps)
    at = next((index for index, waits in enumerate(waiting) if waits), len(steps))
    steps.insert(at, _finishing_call(b.This(type=caller.owner.type), constructor, finisher, caller.chain.arguments))


def _is_plain_store(step: b.Statement, owner: TypeSymbol) -> bool:
    match step:
        case b.Evaluate(b.Assign(b.FieldRef(b.This(), field), b.Local() | b.Literal(), False)):
            return field.owner is owner
    return isinstance(step, b.Comment)


def _copy(node: N) -> N:
    def inside(value: Any) -> Any:
        if isinstance(value, list):
            return [inside(item) for item in value]
        return _copy(value) if isinstance(value, b.Node) else value

    changes: Mapping[str, Any] = {each.name: inside(getattr(node, each.name)) for each in fields(node)}
    return replace(node, **changes)
