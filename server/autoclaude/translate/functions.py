"""Whole functions: their headers and the frames of their bodies."""

from dataclasses import replace

from autoclaude.csharp.reachability import never_completes
from autoclaude.csharp.symbols import Field, Method, TypeParameter, Variable
from autoclaude.rust import tree as rs
from autoclaude.translate import (
    borrowed_locals,
    build,
    coercion,
    dispatch,
    lambdas,
    locals_,
    returned_parameters,
    signatures,
    statements,
    statics,
)
from autoclaude.translate.build import call
from autoclaude.translate.ported import failures, headers, values
from autoclaude.translate.report import Unsupported
from autoclaude.translate.scope import Exit, Scope
from autoclaude.translate.values import Binding, Value, behind, stored

_GENERATORS = {"IEnumerator": "Enumerator", "IAsyncEnumerable": "AsyncSeq"}


def function(cx: Scope, method: Method, name: str, prefix: str = "", extra: list[str] | None = None) -> rs.Function:
    """`prefix` is what stands before `fn`, and `extra` the parameters after its own."""
    header = prefix + signature(cx, method, name, extra)
    return rs.Function(header, whole_body(cx, method) if method.body is not None else None)


def signature(cx: Scope, method: Method, name: str, extra: list[str] | None = None) -> str:
    receiver = signatures.bind_receiver(cx, method) if method.parent is None else []
    parameters, result = _header(cx, method)
    arrow = failures.arrow(cx, method, result) if result else signatures.arrow(cx, method)
    awaited = method.is_async and method not in cx.facts.closures.started and not method.is_iterator
    generics = cx.types.generics(type_parameters(cx, method), method)
    sized = (
        " where Self: Sized"
        if (generics and receiver and dispatch.slots(cx, method) and not dispatch.is_extension(cx, method))
        or (method.static and method.virtual)
        else ""
    )
    spelled = ", ".join([*receiver, *parameters, *(extra or ())])
    return f"{'async ' * awaited}fn {name}{generics}({spelled}){arrow}{sized}"


def _header(cx: Scope, method: Method) -> tuple[list[str], str | None]:
    """Its parameters, and its result where that is not the usual one."""
    if returned_parameters.of(cx, method):
        return returned_parameters.header(cx, method)
    # A person's trait gives the types, so one that the C# cannot name is no gap.
    speller = values.quiet(cx) if method in cx.types.ported.overrides else cx
    parameters = [
        f"{signatures.bind_parameter(cx, p)}: {signatures.aliased(cx, p, signatures.parameter_type(speller, p))}"
        for p in method.parameters
    ]
    return headers.parameters(cx, method, parameters), headers.result_type(cx, method)


def type_parameters(cx: Scope, method: Method) -> list[TypeParameter]:
    """A function that stands alone must declare those of what is around it too."""
    if method.parent is not None:
        outer = [
            *method.owner.type_parameters,
            *(p for p in type_parameters(cx, method.parent) if p not in method.owner.type_parameters),
        ]
        shapes = [*map(cx.places.of, (*method.parameters, *cx.outline.captures[method])), cx.places.of(method)]
        shapes += [cx.shape(node) for node in cx.outline.nodes[method] if node in cx.flow.shapes]
        used = {part.type.name for shape in shapes for part in shape.parts()}
        return [*(parameter for parameter in outer if parameter.name in used), *method.type_parameters]
    is_free = method in cx.names.members and cx.names.is_free(method)
    return [*(method.owner.type_parameters if is_free else ()), *method.type_parameters]


def whole_body(cx: Scope, method: Method) -> rs.Block:
    fallible = method in cx.facts.throwing.fallible
    exit_ = Exit(cx.places.of(method), fallible, integer=cx.facts.integers.types.get(method, ""))
    exit_.converts_errors = failures.error_of(cx, method) is not None
    exit_.returned = returned_parameters.of(cx, method)
    exit_.style = "fluent" if cx.facts.borrows.is_fluent(method) else ""
    with cx.leaving_by(exit_):
        try:
            if method.is_iterator:
                return build.as_block(_iterator(cx, method))
            return (
                build.as_block(started(cx, method, [])) if method in cx.facts.closures.started else body(cx, method, [])
            )
        except Unsupported as unsupported:
            return rs.Block((), cx.report.gap(unsupported.construct, method.start, method.end))


def body(cx: Scope, method: Method, inner: list[rs.Node]) -> rs.Block:
    assert method.body is not None
    opening = [*statics.initialization(cx, method), *inner, *boxed_parameters(cx, method)]
    opening += returned_parameters.opening(cx, method)
    opening += borrowed_locals.span_holders(cx, method)
    steps = statements.lower_all(cx, method.body.statements)
    if cx.exit.returned and method.result.kind == "void" and not never_completes(method.body):
        steps.append(statements.leave(cx, None))
        return rs.Block((*opening, *steps))
    ends = cx.exit.fallible and cx.exit.shape.type.kind == "void" and not never_completes(method.body)
    return rs.Block((*opening, *steps), call("Ok", build.UNIT) if ends else None)


def boxed_parameters(cx: Scope, method: Method) -> list[rs.Node]:
    unboxed = [
        p for p in method.parameters if p in cx.facts.closures.boxed and p in cx.bindings and not cx.bindings[p].boxed
    ]
    return [locals_.bind(cx, p, coercion.own(cx, cx.bindings[p].value.but(movable=True))) for p in unboxed]


def _kept(cx: Scope, method: Method) -> list[Variable]:
    return [variable for variable in cx.facts.closures.kept_by(method) if variable.constant is None]


def _iterator(cx: Scope, method: Method) -> rs.Expr:
    if method.is_async and method.result.name != "IAsyncEnumerable":
        raise Unsupported("async iterator")
    out = cx.fresh("out")

    def make() -> rs.Block:
        with cx.leaving_by(Exit(cx.types.void, fallible=method.is_async, variable=out)):
            return body(cx, method, [])

    code = lambdas.generator(cx, _kept(cx, method), make, out, _GENERATORS.get(method.result.name, "Seq"))
    result = cx.places.of(method)
    return coercion.own(cx, Value(code, result, bare=True), result) if result.shared else code


def started(cx: Scope, method: Method, inner: list[rs.Node]) -> rs.Expr:
    """A task that runs at once, as far as its first wait."""

    def make() -> rs.Expr:
        with cx.leaving_by(Exit(cx.places.of(method), fallible=True)):
            future = replace(body(cx, method, []), prefix="async move")
        return call("dotnet::Task::start", future)

    code = build.after(inner, lambdas.keeping(cx, _kept(cx, method), make))
    return rs.Block((code,)) if method.result.kind == "void" else code


def entry_point(cx: Scope, method: Method, header: str) -> rs.Function:
    """`main` or a test, which takes nothing and gives nothing."""
    opening: list[rs.Node] = []
    for parameter in method.parameters:
        if cx.outline.uses[parameter]:
            given = build.method(build.method(call("std::env::args"), "skip", rs.Lit("1")), "collect")
            value = Value(given, cx.places.of(parameter), bare=True)
            opening.append(rs.Let(cx.declare(parameter), coercion.own(cx, value), cx.types.owned(value.shape)))
    with cx.leaving_by(Exit(cx.places.of(method), style="main")):
        block = body(cx, method, opening)
    if method.is_async:
        block = rs.Block((call("dotnet::block_on", replace(block, prefix="async")),))
    if cx.facts.starts_threads and method.role == "main":
        block = rs.Block((*block.statements, call("dotnet::join_foreground_threads")))
    return rs.Function(header, block)


def local_function(cx: Scope, method: Method) -> list[rs.Node]:
    """A plain function, which is handed what it captures."""
    in_impl, cx.in_impl = cx.in_impl, False
    with cx.leaving_by(Exit(cx.places.of(method))), cx.apart():
        constants: dict[Variable | Field, Binding] = {
            v: binding for v, binding in cx.bindings.items() if isinstance(v, Variable) and v.constant is not None
        }
        cx.bindings = constants if cx.siblings is None else {}
        extra = [_bind_capture(cx, method, variable) for variable in cx.outline.captures[method]]
        code = function(
            cx, method, cx.name(method), signatures.preamble(method, documents=cx.siblings is not None), extra
        )
    cx.in_impl = in_impl
    if cx.siblings is None:
        return [code]
    cx.siblings.append(code)
    return []


def _changes(cx: Scope, method: Method, variable: Variable) -> bool:
    changed = any(path.root is variable for path in cx.facts.usage.summaries[method].changes)
    return changed and not (variable.name == "this" and cx.places.of(variable).shared)


def _bind_capture(cx: Scope, method: Method, variable: Variable) -> str:
    types, shape = cx.types, cx.places.of(variable)
    name = "this" if variable.name == "this" else cx.name(variable)
    integer = cx.facts.integers.types.get(variable, "")
    if variable in cx.facts.closures.boxed:
        cx.bindings[variable] = Binding(stored(rs.Name(name), shape), boxed=True)
        return f"{name}: &{types.handle}<{types.cell(shape)}<{types.owned(shape)}>>"
    if variable in cx.facts.closures.lent:
        cx.bindings[variable] = Binding(behind(rs.Name(name), shape), callable=True)
        return f"{name}: &mut dyn {types.callable(shape, 'FnMut')}"
    mutable = _changes(cx, method, variable)
    if cx.is_copy(shape) and not mutable:
        cx.bindings[variable] = Binding(stored(rs.Name(name), shape, integer))
        return f"{name}: {integer or types.owned(shape)}"
    bare = _is_bare_this(cx, variable)
    exact = shape.optional or bool(cx.outline.assigned[variable])
    unsized = not exact and (types.is_unsized(shape, mutable) or (bare and types.is_dynamic(shape)))
    cx.bindings[variable] = Binding(
        behind(rs.Name(name), shape, unsized).but(optional=shape.optional, integer=integer, bare=bare)
    )
    if integer or exact:
        inner = integer or types.owned(shape)
    else:
        inner = types.bare(shape) if bare else types.borrowed(shape, mutable)
    return f"{name}: &mut {inner}" if mutable else f"{name}: &{inner}"


def _is_bare_this(cx: Scope, variable: Variable) -> bool:
    if variable.name != "this" or not cx.types.is_handle(cx.places.of(variable)):
        return False
    return "handle" not in signatures.receiver(cx, cx.top) and cx.top.kind != "constructor"


def captured_arguments(cx: Scope, method: Method) -> list[rs.Expr]:
    return [_captured(cx, method, variable) for variable in cx.outline.captures[method]]


def _captured(cx: Scope, method: Method, variable: Variable) -> rs.Expr:
    if variable not in cx.bindings:
        raise Unsupported("capture before the declaration")
    binding, shape = cx.bindings[variable], cx.places.of(variable)
    value, mutable = binding.value, _changes(cx, method, variable)
    if binding.boxed:
        return rs.Unary("&", value.code)
    if binding.callable:
        return rs.Unary("&mut", value.code)
    if variable.name == "this" and cx.types.is_dynamic(shape):
        value = this_as_dyn(cx, value)
    if cx.is_copy(shape) and not mutable:
        return coercion.own(cx, value, shape, cx.facts.integers.types.get(variable, ""))
    if mutable and binding.mutability is not None:
        binding.mutability.wanted = True
    if _is_bare_this(cx, variable) or value.integer:
        return build.ref(value.code, mutable)
    return coercion.lend(cx, value, shape, mutable, exact=shape.optional or bool(cx.outline.assigned[variable]))


def this_as_dyn(cx: Scope, this: Value) -> Value:
    """Inside a trait, `self` is of some unknown type, which cannot be made into a `dyn` there."""
    symbol = this.shape.type.symbol
    assert symbol is not None
    if this.code == rs.Name("this") or this.code == build.deref(rs.Name("this")):
        return this
    name = f"as_dyn_{cx.names.lower(symbol)}"
    if cx.types.is_handle(this.shape) and not this.bare:
        return Value(build.method(coercion.cloned(this.code), name), this.shape)
    viewed = build.method(this.code, name + "_ref" * cx.types.is_handle(this.shape))
    return behind(viewed, this.shape, unsized=True).but(bare=this.bare)


def name_in(header: str) -> str:
    return header.splitlines()[-1].partition("fn ")[2].partition("(")[0].partition("<")[0]
