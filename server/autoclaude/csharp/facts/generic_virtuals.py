"""Turns an abstract generic method into a test of `this` against each subclass, since a `dyn` cannot dispatch one."""

from collections import defaultdict

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.choices import Choices
from autoclaude.csharp.facts.hierarchy import Hierarchy
from autoclaude.csharp.symbols import Method, Program, Variable
from autoclaude.csharp.types import BOOL, VOID, Type


def dispatch_generic_methods(program: Program) -> None:
    overrides: dict[Method, list[Method]] = defaultdict(list)
    for method in (method for symbol in program.types for method in symbol.methods if method.type_parameters):
        for origin in filter(None, [method.overrides, *method.implements]):
            overrides[origin].append(method)
    hierarchy = Hierarchy(program, set(), Choices()) if overrides else None
    for origin, bodies in overrides.items():
        if hierarchy is not None and _can_test_for_each(hierarchy, origin, bodies):
            origin.virtual, origin.body = False, _dispatch(origin, bodies)
            for method in bodies:
                method.virtual, method.overrides, method.implements = False, None, []
                method.name += f"As{method.owner.name}"


def _can_test_for_each(hierarchy: Hierarchy, origin: Method, bodies: list[Method]) -> bool:
    is_abstract = origin.body is None and hierarchy.styles[origin.owner] == "trait" and not origin.static
    owners = [method.owner for method in bodies]
    return (
        is_abstract
        and len(hierarchy.peers(origin)) == len(bodies) + 1
        and set(owners) == set(hierarchy.concrete(origin.owner))
        and not any(hierarchy.descendants[owner] for owner in owners)
        and not any(owner.type_parameters for owner in [origin.owner, *owners])
    )


def _dispatch(origin: Method, bodies: list[Method]) -> b.Block:
    *tested, last = bodies
    steps: list[b.Statement] = []
    for method in tested:
        found = Variable(name=method.owner.name, type=method.owner.type, kind="temporary")
        test = b.Is(b.This(type=origin.owner.type), b.OfType(found), type=BOOL)
        steps.append(b.If(test, b.Block(_forward(origin, method, b.Local(found, type=found.type)))))
    remaining = b.Convert(b.This(type=origin.owner.type), "downcast", type=last.owner.type)
    return b.Block([*steps, *_forward(origin, last, remaining)])


def _forward(origin: Method, method: Method, receiver: b.Expr) -> list[b.Statement]:
    pairs = zip(method.type_parameters, origin.type_parameters, strict=True)
    types = {theirs.name: Type("parameter", ours.name) for theirs, ours in pairs}
    call = b.Call(receiver, method, list(map(_passed_on, origin.parameters)), types, type=origin.result)
    return [b.Evaluate(call), b.Return()] if origin.result == VOID else [b.Return(call)]


def _passed_on(parameter: Variable) -> b.Expr:
    read = b.Local(parameter, type=parameter.type)
    return b.ByRef(read, parameter.modifier == "out", type=read.type) if parameter.modifier in ("ref", "out") else read
