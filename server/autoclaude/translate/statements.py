"""Statements."""

from collections.abc import Sequence
from dataclasses import replace

from autoclaude.csharp import bound as b
from autoclaude.csharp.reachability import never_completes
from autoclaude.rust import tree as rs
from autoclaude.rust.comments import comment_lines
from autoclaude.translate import (
    assignments,
    branching,
    build,
    coercion,
    comparisons,
    conditions,
    errors,
    expressions,
    foreach,
    formats,
    functions,
    library,
    locals_,
    loops,
    matching,
    returned_parameters,
    switches,
)
from autoclaude.translate.build import call, method
from autoclaude.translate.ported import headers
from autoclaude.translate.report import Unsupported
from autoclaude.translate.scope import Breakable, Cleanup, Scope


def block(cx: Scope, node: b.Block) -> rs.Block:
    return rs.Block(tuple(lower_all(cx, node.statements)))


def lower_all(cx: Scope, nodes: Sequence[b.Statement]) -> list[rs.Node]:
    found: list[rs.Node] = []
    with conditions.restoring(cx):
        for index, node in enumerate(nodes):
            found += _statement(cx, node, nodes[index + 1 :] if isinstance(node, b.If) else ())
    return found


def _statement(cx: Scope, node: b.Statement, rest: Sequence[b.Statement]) -> list[rs.Node]:
    # A `finally` is lowered once for each way out, so what a statement pins must not outlast it.
    outer = cx.declarations, cx.guards, cx.pinned
    cx.declarations, cx.guards, cx.pinned = [], [], dict(cx.pinned)
    lowered: list[rs.Node] = []

    def make() -> rs.Expr:
        lowered.extend(_lower(cx, node, rest))
        return build.UNIT

    with cx.apart() as prelude:
        postlude = cx.postlude = [] if isinstance(node, b.Evaluate | b.Declare) else None
        outcome = expressions.or_gap(cx, node, make)
    if outcome is not build.UNIT:
        lowered, postlude = [outcome], []
    source = rs.Source(node.start, node.end)
    found = [*cx.declarations, *prelude, *lowered, *(postlude or ())]
    found = [part if part.source else replace(part, source=source) for part in found if part != build.UNIT]
    cx.declarations, cx.guards, cx.pinned = outer
    cx.lowered[node] = found
    return found


def _lower(cx: Scope, node: b.Statement, rest: Sequence[b.Statement]) -> list[rs.Node]:
    match node:
        case b.Comment(text, trailing):
            return [rs.Comment("\n".join(comment_lines(text, documents=False)) if text else "", trailing)]
        case b.Block():
            return [block(cx, node)]
        case b.Evaluate(value):
            return [effect(cx, value)]
        case b.Declare():
            return locals_.declare(cx, node)
        case b.Destructure():
            return locals_.take_apart(cx, node)
        case b.If():
            return _guard(cx, node, rest) if _is_guard(cx, node) else [_if(cx, node)]
        case b.Loop():
            return loops.loop(cx, node)
        case b.ForEach():
            return foreach.lower(cx, node)
        case b.Switch():
            return [switches.switch(cx, node)]
        case b.Break() | b.Continue():
            return _jump(cx, isinstance(node, b.Continue), node.label)
        case b.Return():
            return _return(cx, node)
        case b.Yield():
            return [_yield(cx, node)]
        case b.Try():
            return errors.attempt(cx, node)
        case b.Lock(gate, body):
            held = coercion.present(cx, expressions.lower(cx, gate))
            guard = rs.Let("_guard", call("dotnet::lock", comparisons.object_itself(cx, held)))
            return [rs.Block((guard, *lower_all(cx, body.statements)))]
    assert isinstance(node, b.LocalFunction)
    return functions.local_function(cx, node.method)


def effect(cx: Scope, node: b.Expr) -> rs.Expr:
    """An expression whose value is not used."""
    match node:
        case b.Assign():
            return assignments.assign(cx, node)
        case b.IfPresent():
            return branching.when_present(cx, node)
        case b.Sequence(steps, result):
            cx.prelude.extend(lower_all(cx, steps))
            return effect(cx, result)
        case b.LibraryCall(_, entry) if entry.fluent:
            expressions.lower(cx, node)
            return build.UNIT
    value = expressions.lower(cx, node)
    code = library.without_result(build.undereferenced(value.code))
    if isinstance(code, rs.Name):
        return build.UNIT
    if value.form == "iterator" or not isinstance(
        code,
        rs.Call
        | rs.MethodCall
        | rs.Macro
        | rs.Try
        | rs.Jump
        | rs.Match
        | rs.Field
        | rs.Tuple
        | rs.Block
        | rs.If
        | rs.Assign,
    ):
        cx.prelude.append(rs.Let("_", code))
        return build.UNIT
    return code


def _if(cx: Scope, node: b.If) -> rs.Expr:
    first, second, holds = node.then, node.otherwise, True
    chained = second is not None and [type(s) for s in second.statements] == [b.If]
    if (
        second is not None
        and conditions.is_negation(node.condition)
        and (not chained or conditions.binds(node.condition))
    ):
        first, second, holds = second, first, False
    with conditions.restoring(cx):
        tests = conditions.chain(cx, node.condition, [node.condition, first], holds)
        then = block(cx, first)
    return rs.If(build.joined("&&", tests), then, block(cx, second) if second else None)


def _is_guard(cx: Scope, node: b.If) -> bool:
    return node.otherwise is None and never_completes(node.then) and conditions.is_guard(cx, node)


def _guard(cx: Scope, node: b.If, rest: Sequence[b.Statement]) -> list[rs.Node]:
    leaving = block(cx, node.then)
    found: list[rs.Node] = []
    for prelude, test in conditions.guard(cx, node, rest):
        found += prelude
        if isinstance(test, rs.Matches):
            found.append(
                rs.Let(test.pattern, test.value, None, None if matching.is_irrefutable(test.pattern) else leaving)
            )
        elif test != build.TRUE:
            found.append(rs.If(build.negated(test), leaving))
    return found


def _jump(cx: Scope, continues: bool, goto: str) -> list[rs.Node]:
    frames = [(at, f) for at, f in enumerate(cx.exit.frames) if isinstance(f, Breakable) and f.goto == goto]
    frames = [(at, frame) for at, frame in frames if frame.is_loop or not continues]
    if not frames:
        raise Unsupported("goto")
    depth, target = frames[-1]
    steps = errors.cleanups(cx, depth)
    if not continues:
        return [*steps, rs.Jump("break", None, target.label)]
    if target.body_label:
        return [*steps, rs.Jump("break", None, target.body_label)]
    return [*steps, *lower_all(cx, target.steps), rs.Jump("continue", None, target.label)]


def _return(cx: Scope, node: b.Return) -> list[rs.Node]:
    if node.value is not None and (isinstance(node.value, b.Throw) or cx.exit.shape.type.kind == "void"):
        return [effect(cx, node.value), *errors.cleanups(cx), leave(cx, None)]
    code = result(cx, node.value) if node.value is not None else None
    if (
        code is not None
        and any(isinstance(frame, Cleanup) for frame in cx.exit.frames)
        and not isinstance(code, rs.Lit)
    ):
        code = cx.spill(code, "result")
    return [*errors.cleanups(cx), leave(cx, code)]


def result(cx: Scope, value: b.Expr) -> rs.Expr:
    match cx.exit.style:
        case "display":
            return rs.Macro("write", (rs.Name(cx.exit.variable), *formats.arguments(cx, _text_parts(value))))
        case "ordering":
            if isinstance(value, b.Conditional):
                return branching.conditional(cx, value, lambda side: result(cx, side))
            return expressions.or_gap(cx, value, lambda: comparisons.ordering_of(expressions.operand(cx, value)))
        case "fluent":
            return build.ref(expressions.lower(cx, value, mutable=True).code)
    return expressions.owned(cx, value, cx.exit.shape, cx.exit.integer)


def _text_parts(value: b.Expr) -> list[str | b.Placeholder]:
    if isinstance(value, b.Literal) and value.value is not None:
        return [str(value.value)]
    return list(value.parts) if isinstance(value, b.Format) else [b.Placeholder(value)]


def leave(cx: Scope, code: rs.Expr | None) -> rs.Expr:
    exit_ = cx.exit
    if exit_.style == "main" and code is not None:
        return rs.Jump("return") if build.integer_of(code) == 0 else call("std::process::exit", code)
    code = returned_parameters.with_result(cx, code and headers.returned(cx, code))
    code = None if code is build.UNIT else code
    if exit_.style == "constructor":
        code = rs.Name(exit_.variable)
    if exit_.fallible:
        unchanged = (
            isinstance(code, rs.Try)
            and not exit_.converts_errors
            and not cx.types.is_dynamic(exit_.shape)
            and exit_.shape.type.kind != "delegate"
        )
        code = code.operand if unchanged and isinstance(code, rs.Try) else call("Ok", code or build.UNIT)
    return rs.Jump("break", code, exit_.label) if exit_.label else rs.Jump("return", code)


def _yield(cx: Scope, node: b.Yield) -> rs.Expr:
    is_pointer = any(
        cx.types.is_dynamic(part) or part.type.kind == "delegate" for part in cx.target(node.value).parts()
    )
    code, out = (expressions.stated if is_pointer else expressions.owned)(cx, node.value), rs.Name(cx.exit.variable)
    if cx.guards:
        code = cx.spill(code, "item")
    if not any(isinstance(frame, Cleanup) for frame in cx.exit.frames):
        return rs.Field(method(out, "give", code), "await")
    # It gives false when the caller stops early, and the cleanups must then run.
    return rs.If(
        build.negated(rs.Field(method(out, "give_guarded", code), "await")),
        rs.Block((*errors.cleanups(cx), leave(cx, None))),
    )
