"""Throwing, passing errors on, and catching them."""

from collections.abc import Callable

from autoclaude.csharp import bound as b
from autoclaude.csharp.exceptions import MESSAGES
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.csharp.reachability import never_completes
from autoclaude.csharp.types import VOID, Type
from autoclaude.rust import tree as rs
from autoclaude.rust.declarations import RustType
from autoclaude.rust.identifiers import screaming
from autoclaude.translate import build, coercion, conditions, expressions, locals_, ordering, statements
from autoclaude.translate.build import call, method
from autoclaude.translate.ported import failures
from autoclaude.translate.rust_types import EXCEPTION
from autoclaude.translate.scope import Attempt, Cleanup, Exit, Scope
from autoclaude.translate.values import Binding, Value, made, stored


def is_exception(cx: Scope, shape: Shape) -> bool:
    return shape.type.kind == "exception" or cx.types.style(shape) == "exception"


def kind_of(cx: Scope, type_: Type) -> rs.Expr:
    return build.ref(
        rs.Name(f"{cx.types.struct(type_.symbol)}::KIND" if type_.symbol else f"dotnet::{screaming(type_.name)}")
    )


def is_of(cx: Scope, error: rs.Expr, type_: Type) -> rs.Expr:
    return method(error, "is", kind_of(cx, type_))


def _attempt(cx: Scope) -> Attempt | None:
    return next((frame for frame in reversed(cx.exit.frames) if isinstance(frame, Attempt)), None)


def can_fail(cx: Scope) -> bool:
    return cx.exit.fallible or _attempt(cx) is not None


def propagate(cx: Scope, result: rs.Expr, node: b.Node, loud: bool = False, error: RustType | None = None) -> rs.Expr:
    """The value in a `Result`, whose `error` may be a user's. A `loud` failure is one that is left to panic."""
    if not loud and cx.exit.fallible and _attempt(cx) is None:
        result = failures.converted(cx, result, node, error, failures.current(cx))
    elif _attempt(cx) is not None or cx.facts.throwing.is_caught(node) or not failures.can_unwrap(cx, error):
        result = failures.converted(cx, result, node, error, None)
    if not loud and _attempt(cx) is not None:
        arms = (rs.Arm("Ok(value)", None, rs.Name("value")), rs.Arm("Err(error)", None, fail(cx, rs.Name("error"))))
        return rs.Match(result, arms)
    if not loud and cx.exit.fallible:
        return rs.Try(result)
    return call("dotnet::or_raise", result) if cx.facts.throwing.is_caught(node) else method(result, "unwrap")


def fail(cx: Scope, error: rs.Expr) -> rs.Expr:
    if (attempt := _attempt(cx)) is not None:
        return rs.Jump("break", call("Err", error), attempt.label)
    if cx.exit.fallible:
        return rs.Jump("return", call("Err", failures.passed_on(cx, error)))
    return method(error, "raise")


def throw(cx: Scope, node: b.Throw) -> rs.Expr:
    if node.value is None:
        return fail(
            cx, method(rs.Name(cx.caught[-1]), "clone") if _is_needed_later(cx, node) else rs.Name(cx.caught[-1])
        )
    if (fitted := failures.throw(cx, node) if _attempt(cx) is None else None) is not None:
        return fitted
    return fail(cx, expressions.owned(cx, node.value, cx.shape(node.value).present()))


def _is_needed_later(cx: Scope, node: b.Throw) -> bool:
    around = cx.outline.enclosing(node)
    catch = next(at for at, parent in enumerate(around) if isinstance(parent, b.Catch))
    return any(isinstance(parent, b.Try | b.Loop | b.ForEach) for parent in around[:catch])


def of_null(cx: Scope, node: b.Expr) -> rs.Expr | None:
    """The function that makes what .NET throws if the value is null there."""
    if cx.facts.throwing.is_dereferenced(node):
        return rs.Name("dotnet::null_reference")
    parameter = cx.facts.throwing.refusing_parameter(node)
    return build.closure("", call("dotnet::null_argument", build.text(parameter))) if parameter else None


def unmatched(cx: Scope, node: b.SwitchValue) -> rs.Expr:
    if not cx.facts.throwing.is_caught(node):
        return rs.Macro("unreachable", (build.text("no pattern matched"),))
    name = "SwitchExpressionException"
    return fail(cx, call(f"{EXCEPTION}::new", kind_of(cx, Type("exception", name)), build.text(MESSAGES[name])))


def unwinding(cx: Scope, node: b.Expr, make: Callable[[], Value]) -> Value:
    """Turns an exception that unwinds out of the node back into an error value."""
    if not cx.facts.throwing.unwinds(node) or not can_fail(cx):
        return make()
    shape = cx.shape(node)
    with cx.leaving_by(Exit(shape), same_variables=True):
        code = cx.nested(lambda: coercion.own(cx, make(), shape))
    return made(propagate(cx, call("dotnet::catching", build.closure("", code)), node), shape)


def cleanups(cx: Scope, depth: int = 0) -> list[rs.Node]:
    """The `finally` blocks that a jump out of the frames beyond `depth` must run."""
    frames, found = cx.exit.frames, list[rs.Node]()
    for at in reversed(range(depth, len(frames))):
        if isinstance(frame := frames[at], Cleanup):
            cx.exit.frames = frames[:at]
            found += [call("drop", rs.Name(frame.dropped))] if frame.dropped else []
            found.extend(statements.lower_all(cx, frame.block.statements))
    cx.exit.frames = frames
    return found


def attempt(cx: Scope, node: b.Try) -> list[rs.Node]:
    if node.cleanup is None:
        return _catching(cx, node)
    guarded = [inner for part in (node.body, *node.catches) for inner in b.walk(part, into_functions=False)]
    finishes = not (never_completes(node.body) and all(never_completes(catch.body) for catch in node.catches))
    # A task can fail in ways that no analysis lists, as by being cancelled.
    awaits = can_fail(cx) and any(isinstance(inner, b.Await) for inner in guarded)
    escapes = awaits or (cx.facts.throwing.escapes(node) and (can_fail(cx) or cx.facts.throwing.is_caught(node)))

    def body() -> rs.Block:
        return rs.Block(tuple(_catching(cx, node)))

    with cx.inside(Cleanup(node.cleanup)):
        code = _outcome(cx, guarded, body, finishes) if escapes else body()
    cleanup = statements.lower_all(cx, node.cleanup.statements)
    if not escapes:
        return [code, *cleanup] if finishes else [code]
    name = cx.fresh("outcome")
    rest = [] if finishes else [rs.Macro("unreachable")]
    return [rs.Let(name, code), *cleanup, propagate(cx, rs.Name(name), node), *rest]


def _jumps(nodes: list[b.Node]) -> list[b.Node]:
    """What would mean something else inside a closure."""
    loops = [node for node in nodes if isinstance(node, b.Loop | b.ForEach | b.Switch)]
    held = {
        inner
        for loop in loops
        for inner in b.walk(loop)
        if isinstance(inner, b.Break | b.Continue)
        and inner.label == (loop.label if isinstance(loop, b.Loop) else "")
        and (isinstance(inner, b.Break) or not isinstance(loop, b.Switch))
    }
    return [
        n
        for n in nodes
        if isinstance(n, b.Return | b.Await | b.Yield) or (isinstance(n, b.Break | b.Continue) and n not in held)
    ]


def _outcome(cx: Scope, nodes: list[b.Node], body: Callable[[], rs.Block], finishes: bool) -> rs.Expr:
    """Runs the body as far as its first error, and gives a `Result<(), _>`."""
    success = call("Ok", build.UNIT) if finishes else None
    if not _jumps(nodes):
        with cx.leaving_by(Exit(cx.places.fresh(VOID), fallible=True), same_variables=True):
            inside = body()
        panics = any(isinstance(step, rs.Macro) and step.name in ("panic", "todo") for step in inside.statements)
        name = "dotnet::attempt" if finishes and not panics else "dotnet::attempt::<()>"
        return call(name, build.closure("", rs.Block(inside.statements, success)))
    label = cx.label("attempt")
    with cx.inside(Attempt(label)):
        inside = body()
    return (
        call(f"std::convert::identity::<Result<(), {EXCEPTION}>>", rs.Block(inside.statements, success, f"{label}:"))
        if not finishes
        else rs.Block(inside.statements, call(f"Ok::<(), {EXCEPTION}>", build.UNIT), f"{label}:")
    )


def _catching(cx: Scope, node: b.Try) -> list[rs.Node]:
    nodes = list(b.walk(node.body, into_functions=False))
    if not node.catches:
        return statements.lower_all(cx, node.body.statements)
    jumps, finishes = _jumps(nodes), not never_completes(node.body)
    name = next((cx.name(c.variable) for c in node.catches if c.variable.kind != "temporary"), None) or cx.fresh(
        "error"
    )
    returns = bool(jumps) and not finishes and all(isinstance(jump, b.Return) and jump.value for jump in jumps)
    if returns and not cx.exit.style and not any(isinstance(frame, Cleanup) for frame in cx.exit.frames):
        with cx.leaving_by(Exit(cx.exit.shape, fallible=True, integer=cx.exit.integer), same_variables=True):
            outcome = call("dotnet::attempt", build.closure("", statements.block(cx, node.body)))
        success = rs.Arm("Ok(value)", None, statements.leave(cx, rs.Name("value")))
        return [rs.Match(outcome, (success, rs.Arm(f"Err({name})", None, _handlers(cx, node, name))))]
    outcome = _outcome(cx, nodes, lambda: statements.block(cx, node.body), finishes)
    handlers = _handlers(cx, node, name)
    if finishes:
        result = cx.fresh("outcome")
        return [rs.Let(result, outcome), rs.If(rs.Matches(f"Err({name})", rs.Name(result)), handlers)]
    return [rs.Block((rs.Let(name, method(outcome, "unwrap_err")), *handlers.statements))]


def _handlers(cx: Scope, node: b.Try, name: str) -> rs.Block:
    clauses = []
    cx.caught.append(name)
    for catch in node.catches:
        cx.bindings[catch.variable] = Binding(stored(rs.Name(name), cx.places.of(catch.variable)))
        tests = [] if catch.variable.type.name == "Exception" else [_matches(cx, catch, name)]
        with conditions.restoring(cx):
            if catch.filter is not None:
                if ordering.has_effects(cx, catch.filter):
                    cx.report.note(
                        "The filter runs after inner `finally` blocks, where C# runs it before them.", catch.start
                    )
                with cx.apart() as prelude:
                    tests += conditions.with_prelude(prelude, conditions.chain(cx, catch.filter, [catch]))
            inner: list[rs.Node] = []
            if cx.outline.assigned[catch.variable]:
                inner.append(locals_.bind(cx, catch.variable, rs.Name(name)))
            clauses.append((tests, rs.Block((*inner, *statements.lower_all(cx, catch.body.statements)))))
    cx.caught.pop()
    code = rs.Block((fail(cx, rs.Name(name)),))
    for tests, body in reversed(clauses):
        code = rs.Block((rs.If(build.joined("&&", tests), body, code),)) if tests else body
    return code


def _matches(cx: Scope, catch: b.Catch, name: str) -> rs.Expr:
    if is_exception(cx, cx.places.of(catch.variable)):
        return is_of(cx, rs.Name(name), catch.variable.type)
    return cx.report.gap(f"catch {catch.variable.type.name}", catch.start, catch.body.start)
