"""Closures, delegates, and queries that are run later."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.idioms import code_of
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.csharp.symbols import Method, Variable
from autoclaude.rust import tree as rs
from autoclaude.translate import (
    build,
    coercion,
    comparisons,
    errors,
    expressions,
    functions,
    library,
    locals_,
    ordering,
    ref_arguments,
    sequences,
    statements,
)
from autoclaude.translate.build import call, method
from autoclaude.translate.report import Unsupported
from autoclaude.translate.rust_types import is_multicast
from autoclaude.translate.scope import Exit, Scope
from autoclaude.translate.values import Binding, Value, behind, made


def delegate(cx: Scope, node: b.Lambda) -> Value:
    shape = cx.shape(node)
    pointer = keeping(
        cx,
        cx.outline.captures[node.method],
        lambda: call(f"{cx.types.handle}::new", _moving(closure(cx, node, typed=True))),
    )
    if not is_multicast(shape):
        return Value(pointer, shape, bare=True)
    pointer = rs.Cast(pointer, f"{cx.types.handle}<{cx.types.bare(shape)}>")
    if node.group is None:
        return Value(call("dotnet::Handlers::of", pointer), shape)
    target = next(iter(cx.outline.captures[node.method]), None)
    identity: rs.Expr = rs.Lit("0")
    if target is not None and not node.group.static and node.group.kind != "local":
        receiver = next(
            inner.receiver for inner in cx.outline.nodes[node.method] if isinstance(inner, b.Call) and inner.receiver
        )
        identity = comparisons.address(cx, coercion.present(cx, expressions.lower(cx, receiver)))
    name = build.text(f"{node.group.owner.name}.{node.group.name}")
    return Value(call("dotnet::Handlers::of_method", pointer, identity, name), shape)


def _moving(code: rs.Expr) -> rs.Expr:
    return replace(code, move=True) if isinstance(code, rs.Closure) else code


def keeping(cx: Scope, variables: Iterable[Variable], make: Callable[[], rs.Expr]) -> rs.Expr:
    """Code that outlives this call, after copies of the variables that it takes with it."""
    outer, copies = cx.bindings, list[rs.Node]()
    cx.bindings = dict(outer)
    try:
        for variable in variables:
            if (let := _keep(cx, variable)) is not None:
                copies.append(let)
        return build.after(copies, make())
    finally:
        cx.bindings = outer


def _keep(cx: Scope, variable: Variable) -> rs.Let | None:
    if variable not in cx.bindings:
        raise Unsupported(
            "capture of this during construction" if variable.name == "this" else "capture before the declaration"
        )
    binding, name = cx.bindings[variable], "this" if variable.name == "this" else cx.name(variable)
    value = binding.narrowed or binding.value
    if binding.boxed or binding.callable:
        return rs.Let(name, method(value.code, "clone")) if binding.boxed else None
    if variable.name == "this" and cx.types.is_dynamic(value.shape):
        value = functions.this_as_dyn(cx, value)
    kept = value.but(code=rs.Name(name), form="place", lent=False, unsized=False, movable=False, items=())
    mark, placeholder = cx.mark("mut ")
    cx.bindings[variable] = Binding(kept, mark)
    code = coercion.taken(cx, value.but(movable=False))
    if value.shape.category == "view":
        raise Unsupported("capture of a span")
    changes = cx.outline.assigned[variable] or variable in cx.facts.usage.written
    return None if code == rs.Name(name) and not changes else rs.Let(placeholder + name, code)


def closure(cx: Scope, node: b.Lambda, typed: bool) -> rs.Expr:
    function, shape = node.method, cx.shape(node)
    if len(cx.target(node).arguments) == len(shape.arguments):
        shape = replace(shape, arguments=cx.target(node).arguments)
    fallible = shape.group.fallible
    with cx.leaving_by(Exit(shape.arguments[-1], fallible)), cx.apart():
        inner: list[rs.Node] = []
        patterns = []
        for parameter, part in zip(function.parameters, shape.arguments, strict=False):
            if parameter.modifier in ("ref", "out"):
                cx.bindings[parameter] = Binding(behind(rs.Name(cx.name(parameter)), part).but(optional=part.optional))
                patterns.append(f"{cx.name(parameter)}: &mut {cx.types.owned(part)}")
            elif part.doubly_optional:
                given = cx.fresh("given")
                flat = made(build.method(rs.Name(given), "flatten"), cx.places.optional(part))
                inner.append(locals_.bind(cx, parameter, coercion.own(cx, flat, cx.places.of(parameter))))
                patterns.append(f"{given}: Option<{cx.types.owned(part)}>" if typed else given)
            else:
                pattern = locals_.adopt(cx, parameter, made(build.UNIT, part), inner)
                patterns.append(f"{pattern}: {cx.types.owned(part)}" if typed else pattern)
        code = functions.started(cx, function, inner) if function.is_async else body(cx, function, inner)
    if function.is_async and fallible:
        # Its own failures are in its task, but another lambda of the same delegate may fail at once.
        code = call("Ok", code)
    result = shape.arguments[-1]
    unclear = fallible or any(cx.types.is_dynamic(part) or part.type.kind == "delegate" for part in result.parts())
    stated = cx.types.arrow(cx.types.owned(result), fallible).removeprefix(" -> ") if unclear else None
    return rs.Closure(tuple(patterns), build.as_block(code) if stated else code, result=stated)


def body(cx: Scope, function: Method, inner: list[rs.Node]) -> rs.Expr:
    assert function.body is not None
    match code_of(function.body):
        case [b.Return(value)] if value is not None and not cx.exit.fallible and cx.exit.shape.type.kind != "void":
            outer, cx.declarations = cx.declarations, []
            with cx.apart() as prelude:
                code = statements.result(cx, value)
            prelude[:0], cx.declarations = [*inner, *cx.declarations], outer
            return build.after(prelude, code)
    code = functions.body(cx, function, inner)
    return replace(code, prefix=f"{cx.exit.label}:") if cx.exit.label else code


def inlined(cx: Scope, node: b.Lambda, inner: list[rs.Node], is_whole: bool, orders: bool) -> rs.Expr:
    """The body of a lambda whose parameters are bound already, for use inside a template."""
    function, result = node.method, cx.shape(node).arguments[-1]
    exit_ = Exit(result, style="ordering" if orders else "inferred", label="" if is_whole else cx.label("result"))
    with cx.leaving_by(exit_), cx.apart():
        return functions.started(cx, function, inner) if function.is_async else body(cx, function, inner)


def lent(cx: Scope, node: b.Expr, target: Shape, as_reference: bool) -> rs.Expr:
    """For a parameter that is only called."""
    if isinstance(node, b.Lambda) and node.method in cx.facts.closures.escaping:
        code = keeping(cx, cx.outline.captures[node.method], lambda: _moving(closure(cx, node, typed=False)))
    elif isinstance(node, b.Lambda):
        code = closure(cx, node, typed=_needs_types(cx, node))
    elif (
        isinstance(node, b.Local)
        and cx.bindings[node.variable].callable
        and build.is_deref(cx.bindings[node.variable].value.code)
    ):
        return rs.Unary("&mut", cx.bindings[node.variable].value.code)
    else:
        value = expressions.settled(cx, coercion.present(cx, expressions.lower(cx, node)), "function")
        names = [cx.unused(f"a{at}" if at else "a") for at in range(len(target.arguments) - 1)]
        code = rs.Closure(tuple(names), applied(cx, value, [rs.Name(name) for name in names]))
    return rs.Unary("&mut", code) if as_reference else code


def _needs_types(cx: Scope, node: b.Lambda) -> bool:
    """Rust cannot infer them for a generic callee, nor where the closure goes into a variable before the call."""
    call = cx.outline.parents[node]
    return isinstance(call, b.Call) and bool(call.method.type_parameters or cx.outline.captures.get(call.method))


def applied(cx: Scope, function: Value, arguments: list[rs.Expr]) -> rs.Expr:
    if not is_multicast(function.shape):
        return rs.Call(build.undereferenced(function.code), tuple(arguments))
    name = cx.unused("handler")
    invoker = "try_invoke" if function.shape.group.fallible else "invoke"
    return method(function.code, invoker, build.closure(name, rs.Call(rs.Name(name), tuple(arguments))))


def invoke(cx: Scope, node: b.Invoke) -> Value:
    shape, after = cx.shape(node.target), list[rs.Node]()
    if shape.type.kind != "delegate":
        raise Unsupported(f"call of {shape.type.name}")
    since = len(cx.guards)
    function = coercion.present(cx, expressions.lower(cx, node.target))
    if len(cx.guards) > since:
        del cx.guards[since:]
        function = expressions.settled(cx, function, ordering.hint_of(node.target))

    def make(argument: b.Expr) -> ordering.Operand:
        if isinstance(argument, b.ByRef):
            return ordering.Operand(
                argument, lambda: ref_arguments.by_reference(cx, argument, cx.target(argument), after), "mut"
            )
        return ordering.Operand(argument, lambda: _released(cx, argument))

    arguments = ordering.in_order(cx, list(map(make, node.arguments)))
    if is_multicast(shape):
        # Each handler gets its own copy.
        kept = [
            expressions.settled(cx, made(code, cx.target(n)), ordering.hint_of(n))
            for code, n in zip(arguments, node.arguments, strict=True)
        ]
        arguments = [value.code if value.is_null else coercion.taken(cx, value) for value in kept]
    code = applied(cx, function, arguments)
    if after and node.type.kind == "void" and not shape.group.fallible:
        cx.prelude += [code, *after]
        return Value(build.UNIT, cx.shape(node))
    if after:
        code = cx.spill(code, "result")
        cx.prelude.extend(after)
    return made(errors.propagate(cx, code, node) if shape.group.fallible else code, cx.shape(node))


def _released(cx: Scope, argument: b.Expr) -> rs.Expr:
    """A delegate may do anything, so no cell stays borrowed while it runs."""
    since = len(cx.guards)
    code = expressions.owned(cx, argument)
    if len(cx.guards) == since:
        return code
    del cx.guards[since:]
    return cx.spill(code, ordering.hint_of(argument))


def generator(cx: Scope, kept: list[Variable], make: Callable[[], rs.Block], out: str, kind: str = "Seq") -> rs.Expr:
    """Each enumeration starts from fresh copies of what is kept."""

    def future() -> rs.Expr:
        return replace(make(), prefix="async move")

    def start() -> rs.Expr:
        code = rs.Closure((out,), future() if kind == "Enumerator" else keeping(cx, kept, future), move=True)
        return call(f"dotnet::{kind}::generate", code)

    return keeping(cx, kept, start)


def deferred_query(cx: Scope, node: b.LibraryCall | b.Convert) -> Value:
    out, item, shape = cx.fresh("out"), cx.fresh("item"), cx.shape(node)

    def make() -> rs.Block:
        with cx.leaving_by(Exit(shape)), cx.apart() as prelude:
            source = library.call(cx, node) if isinstance(node, b.LibraryCall) else expressions.lower(cx, node.operand)
            items = sequences.owned_items(cx, source, shape.arguments[0])
        give = rs.Field(method(rs.Name(out), "give", rs.Name(item)), "await")
        return rs.Block((*prelude, rs.For(item, sequences.into_iterator(items), rs.Block((give,)))))

    return Value(generator(cx, cx.facts.closures.deferred[node], make, out), shape)
