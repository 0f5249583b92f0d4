"""Functions that give their `out` and `ref` parameters back as results, where the conventions ask for that."""

from functools import partial

from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import fold
from autoclaude.csharp.symbols import Method, Variable
from autoclaude.rust import tree as rs
from autoclaude.translate import (
    build,
    calls,
    defaults,
    expressions,
    locals_,
    ordering,
    out_arguments,
    ref_arguments,
    signatures,
)
from autoclaude.translate.build import together
from autoclaude.translate.ordering import Operand
from autoclaude.translate.ported import outs
from autoclaude.translate.report import Unsupported
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value, made

_PLAIN_STYLES = ("struct", "module")


def of(cx: Scope, method: Method) -> list[Variable]:
    """All or none. A `catch` could see what was stored before a throw, so a function under one keeps references."""
    found = [parameter for parameter in method.parameters if parameter.modifier in ("ref", "out")]
    if not found or method.kind != "method" or method in cx.types.ported.callees:
        return []
    if pinned := cx.facts.choices.pinned(method):
        return found if pinned.get("returns_parameters") else []
    is_alone = not method.virtual and not method.implements and cx.hierarchy.styles[method.owner] in _PLAIN_STYLES
    is_wanted = is_alone and cx.facts.choices.for_member(method, "out_parameters") == "results"
    if not is_wanted or cx.facts.throwing.caught[method] or cx.facts.borrows.is_fluent(method):
        return []
    shapes = list(map(cx.places.of, found))
    return found if all(cx.is_copy(shape) and shape.category != "view" for shape in shapes) else []


def header(cx: Scope, method: Method) -> tuple[list[str], str]:
    """Its parameters, bound, and its result."""
    returned, parameters = of(cx, method), []
    for parameter in method.parameters:
        if parameter not in returned:
            pattern, rust = signatures.bind_parameter(cx, parameter), signatures.parameter_type(cx, parameter)
            parameters.append(f"{pattern}: {rust}")
        elif parameter.modifier == "ref":
            parameters.append(f"{cx.declare(parameter)}: {_type(cx, parameter)}")
    parts = [signatures.result_type(cx, method)] * _has_result(method) + [_type(cx, each) for each in returned]
    return parameters, together(parts)


def _type(cx: Scope, parameter: Variable) -> str:
    return signatures.aliased(cx, parameter, cx.types.owned(cx.places.of(parameter)))


def _has_result(method: Method) -> bool:
    return method.result.kind != "void"


def opening(cx: Scope, method: Method) -> list[rs.Node]:
    """An `out` parameter is a local variable."""
    return [_declared(cx, each) for each in of(cx, method) if each.modifier == "out"]


def _declared(cx: Scope, parameter: Variable) -> rs.Let:
    """Without a value, if it is a number that a statement of the function's own body sets first."""
    stores, shape = cx.outline.assigned[parameter], cx.places.of(parameter)
    first = min(stores, key=lambda store: store.start, default=None)
    is_plain = first is not None and [type(each) for each in cx.outline.enclosing(first)] == [b.Evaluate, b.Block]
    if not (is_plain and isinstance(first, b.Assign) and isinstance(first.target, b.Local) and _is_number(parameter)):
        return locals_.bind(cx, parameter, defaults.required(cx, shape))
    pattern, is_loose = cx.declare(parameter), fold(first.value) is not None
    return rs.Let(pattern if len(stores) > 1 else cx.name(parameter), None, cx.types.owned(shape) if is_loose else None)


def _is_number(parameter: Variable) -> bool:
    return parameter.type.kind == "primitive"


def with_result(cx: Scope, code: rs.Expr | None) -> rs.Expr | None:
    """What the function that is being written gives when it returns this."""
    if not cx.exit.returned:
        return code
    parts = [*([code] if code else []), *(cx.bindings[each].value.code for each in cx.exit.returned)]
    return parts[0] if len(parts) == 1 else rs.Tuple(tuple(parts))


def operands(cx: Scope, node: b.Call) -> list[Operand]:
    found = []
    for parameter, argument in zip(node.method.parameters, node.arguments, strict=True):
        if not isinstance(argument, b.ByRef):
            found.append(calls.argument(cx, parameter, argument, []))
            continue
        if not _is_settled(cx, argument.target):
            raise Unsupported(f"{parameter.modifier} argument that is a changing place, to a function that returns it")
        ref_arguments.note_late_store(cx, argument)
        if argument in cx.facts.usage.unborrowable:
            cx.report.note(f"{parameter.name} is stored after the call, which may read its old value.", node.start)
        if not argument.out:
            found.append(Operand(argument.target, partial(expressions.owned, cx, argument.target, cx.target(argument))))
    return found


def _is_settled(cx: Scope, target: b.Expr) -> bool:
    """It names the same place after the call as before."""
    if isinstance(target, b.FieldRef):
        owner = target.receiver
        return owner is None or isinstance(owner, b.This | b.Local)
    if isinstance(target, b.Element):
        return all(isinstance(each, b.Local | b.Literal) for each in (target.source, *target.indexes))
    return isinstance(target, b.Local | b.Discard)


def stored(cx: Scope, node: b.Call, code: rs.Expr) -> Value:
    """The call's own result, once the others are in their places."""
    given, shape = [each for each in node.arguments if isinstance(each, b.ByRef)], cx.shape(node)
    has_result = _has_result(node.method)
    if not has_result and (targets := outs.plain_targets(cx, given)):
        return Value(rs.Assign(rs.Tuple(tuple(targets)) if len(targets) > 1 else targets[0], code), shape)
    is_statement = isinstance(cx.outline.parents.get(node), b.Evaluate)
    patterns = ["_" if is_statement else cx.fresh("result")] * has_result
    declared: list[rs.Node] = []
    stores: list[rs.Node] = []
    for out in given:
        target = out.target
        if isinstance(target, b.Discard):
            patterns.append("_")
        elif isinstance(target, b.Local) and target.declares and is_statement:
            patterns.append(locals_.adopt(cx, target.variable, made(build.UNIT, cx.target(out)), declared))
        else:
            if isinstance(target, b.Local) and target.declares:
                locals_.declare_early(cx, target.variable)
            patterns.append(cx.fresh(f"new_{ordering.hint_of(target)}"))
            store = out_arguments.store(cx, out, made(rs.Name(patterns[-1]), cx.target(out)))
            # An element's index may be one of the variables.
            stores.insert(len(stores) if isinstance(target, b.Local) else 0, store)
    cx.prelude += [rs.Let(together(patterns), code), *declared, *stores]
    if is_statement or not has_result:
        return Value(build.UNIT, shape)
    return made(rs.Name(patterns[0]), shape).but(integer=cx.facts.integers.types.get(node.method, ""))
