"""Calls of the workspace's own functions."""

from functools import partial

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.outline import callee
from autoclaude.csharp.facts.shapes import Shape, is_value_type
from autoclaude.csharp.symbols import Method, Variable
from autoclaude.rust import tree as rs
from autoclaude.translate import (
    build,
    coercion,
    dispatch,
    errors,
    expressions,
    functions,
    lambdas,
    operator_traits,
    ordering,
    ref_arguments,
    returned_parameters,
    signatures,
)
from autoclaude.translate.build import method as method_call
from autoclaude.translate.ordering import Operand
from autoclaude.translate.ported import failures, invocations
from autoclaude.translate.report import Unsupported
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value, behind, made


def call(cx: Scope, node: b.Call, mutable: bool = False) -> Value:
    method, shape = node.method, cx.shape(node)
    if (ported := invocations.callee_of(cx, node)) is not None:
        return invocations.call(cx, node, ported, mutable)
    if (operated := operator_traits.applied(cx, node)) is not None:
        return operated
    after: list[rs.Node] = []
    returned = returned_parameters.of(cx, method)
    operands = returned_parameters.operands(cx, node) if returned else arguments(cx, method, node.arguments, after)
    if node.receiver is None or method.static or method.kind == "local":
        extra = functions.captured_arguments(cx, method) if method.kind == "local" else []
        for operand in operands if extra else ():
            operand.early = operand.early or (not operand.borrow and ordering.has_effects(cx, operand.node))
        code = build.call(path(cx, method, node), *ordering.in_order(cx, operands), *extra)
    else:
        code = _on_receiver(cx, node, node.receiver, operands)
    if method.is_async and method not in cx.facts.closures.started and not method.is_iterator:
        return Value(code, shape)
    code = completed(cx, method, code, node, after)
    if returned:
        return returned_parameters.stored(cx, node, code)
    if cx.facts.borrows.is_fluent(method):
        return behind(code, shape)
    return made(code, shape).but(integer=cx.facts.integers.types.get(method, ""))


def completed(cx: Scope, method: Method, code: rs.Expr, node: b.Node, after: list[rs.Node]) -> rs.Expr:
    """With its error passed on, and the places of its `ref` arguments updated."""
    gives_nothing = method.result.kind == "void" and method.kind != "constructor"
    if after and gives_nothing and method not in cx.facts.throwing.fallible:
        cx.prelude += [code, *after]
        return build.UNIT
    if after:
        code = cx.spill(code, "result")
        cx.prelude.extend(after)
    fails = method in cx.facts.throwing.fallible and method not in cx.facts.closures.started
    return errors.propagate(cx, code, node, error=failures.error_of(cx, method)) if fails else code


def path(cx: Scope, method: Method, node: b.Call | b.New) -> str:
    types, site = cx.types, cx.flow.sites.get(node, {})
    if method.kind == "local":
        return cx.name(method) + turbofish(cx, method, node)
    name, owner = cx.names.members[method], method.owner
    if method.virtual and method.static:
        cx.report.mentioned[method] = None
        return f"{_implementer(cx, node)}::{name}{turbofish(cx, method, node)}"
    for slot in method.implements if method.static else ():
        types.bring_trait(slot.owner)
    if cx.names.is_free(method):
        return types.path(method, name) + turbofish(cx, method, node)
    cx.report.mentioned[method] = None
    inferred = _inferred(cx, node, method.parameters)
    hidden = any(parameter.name not in inferred and parameter.name in site for parameter in owner.type_parameters)
    stated = types.arguments((site[p.name] for p in owner.type_parameters), turbofish=True) if hidden else ""
    is_own = cx.in_impl and owner is cx.top.owner and not owner.type_parameters
    return f"{'Self' if is_own else types.struct(owner) + stated}::{name}{turbofish(cx, method, node)}"


def _inferred(cx: Scope, node: b.Call | b.New, parameters: list[Variable]) -> set[str]:
    """The type parameters that the arguments tell Rust. A null or an empty collection tells nothing."""
    pairs = zip(callee(node).parameters, node.arguments, strict=False)
    telling = (parameter for parameter, given in pairs if parameter in parameters and not _is_blank(given))
    return {part.type.name for parameter in telling for part in cx.places.of(parameter).parts()}


def _is_blank(node: b.Expr) -> bool:
    match node:
        case b.Convert(operand):
            return _is_blank(operand)
        case b.Literal(None) | b.Collection([]):
            return True
    return isinstance(node, b.LibraryCall) and not node.holes and bool(node.type.arguments)


def _implementer(cx: Scope, node: b.Call | b.New) -> str:
    """The type parameter whose static abstract member is called. An operator's is that of an operand."""
    operands = (cx.shape(argument) for argument in node.arguments if argument.type.kind == "parameter")
    if (shape := cx.flow.sites[node].get("Self") or next(operands, None)) is None:
        raise Unsupported("static abstract member")
    return cx.types.bare(shape)


def turbofish(cx: Scope, method: Method, node: b.Call | b.New) -> str:
    site = cx.flow.sites.get(node, {})
    inferred = _inferred(cx, node, [p for p in method.parameters if p.type.kind != "delegate"])
    results = {cx.places.of(p).arguments[-1].type.name for p in method.parameters if p.type.kind == "delegate"}
    names = [parameter.name for parameter in functions.type_parameters(cx, method)]
    if inferred.union(results).issuperset(names if method.parent is None else (p.name for p in method.type_parameters)):
        return ""
    return cx.types.arguments((site.get(name) or cx.types.parameter(name) for name in names), turbofish=True)


def _on_receiver(cx: Scope, node: b.Call, receiver: b.Expr, operands: list[Operand]) -> rs.Expr:
    method = node.method
    kind = signatures.receiver(cx, method)
    copies = (
        kind == "&mut self" and cx.facts.borrows.changes_a_copy(receiver)
    ) or receiver in cx.facts.usage.unborrowable
    unboxed = isinstance(receiver, b.Convert) and receiver.operand.type.kind == "object"
    if kind == "&mut self" and unboxed and cx.types.is_dynamic(cx.shape(receiver)):
        raise Unsupported("changing a struct inside an object")
    found: list[Value] = []

    def make() -> rs.Expr:
        mutable = kind == "&mut self" and not copies
        value = coercion.present(cx, expressions.lower(cx, receiver, mutable), mutable)
        if copies:
            value = (
                Value(rs.Block((), coercion.taken(cx, value.but(movable=False))), value.shape)
                if cx.is_copy(value.shape)
                else Value(coercion.taken(cx, value), value.shape)
            )
            value = value.but(code=cx.spill(value.code, "copy", mutable=kind == "&mut self"), form="place")
        elif value.form == "value" and cx.facts.borrows.is_fluent(method) and _chain_may_split(cx, node):
            whole = coercion.own(cx, value) if value.bare else value.code
            value = value.but(code=cx.spill(whole, value.shape.type.name, mutable=mutable), form="place", bare=False)
        found.append(value)
        return value.code

    first = Operand(receiver, make, "receiver" if kind == "&mut self" else "ref")
    code, *rest = ordering.in_order(cx, [first, *operands])
    return dispatch.invoke(cx, found[0].but(code=code), method, rest, node.through_base, turbofish(cx, method, node))


def _chain_may_split(cx: Scope, link: b.Call) -> bool:
    """A later argument may need a statement of its own, and a temporary receiver would not live that long."""
    while isinstance(later := cx.outline.parents.get(link), b.Call) and later.receiver is link:
        if any(isinstance(part, b.Lambda | b.Call) for argument in later.arguments for part in b.walk(argument)):
            return True
        link = later
    return False


def call_role(cx: Scope, value: Value, role: str, *given: rs.Expr) -> rs.Expr:
    """Calls the method that fulfils a library contract."""
    symbol = value.shape.type.symbol
    method = cx.hierarchy.role(symbol, role) if symbol else None
    if method is None:
        raise Unsupported(f"{role} of {value.shape.type.name}")
    code = dispatch.invoke(cx, value, method, list(given))
    # An enumerator's clones share its position, so it needs no cell.
    is_shared = role == "get_enumerator" and cx.types.is_handle(cx.places.of(method))
    return method_call(code, "snapshot") if is_shared else code


def arguments(cx: Scope, method: Method, given: list[b.Expr], after: list[rs.Node]) -> list[Operand]:
    return [argument(cx, parameter, node, after) for parameter, node in zip(method.parameters, given, strict=True)]


def argument(cx: Scope, parameter: Variable, node: b.Expr, after: list[rs.Node]) -> Operand:
    passed, target = signatures.passing(cx, parameter), cx.target(node)
    ref_arguments.note_lost_alias(cx, parameter, node)
    if isinstance(node, b.ByRef):
        return Operand(node, partial(ref_arguments.by_reference, cx, node, target, after), "mut")
    if passed.how in ("closure", "dyn"):
        return Operand(
            node, partial(expressions.or_gap, cx, node, partial(lambdas.lent, cx, node, target, passed.how == "dyn"))
        )
    if passed.how == "own":
        return Operand(node, partial(expressions.owned, cx, node, target, cx.facts.integers.types.get(parameter, "")))
    mutable, declared = passed.how == "mut", cx.places.of(parameter)
    # `&T` is a reference to a `String`, never a `&str`.
    exact = declared.type.kind == "parameter"
    if exact and declared.optional:
        return Operand(node, lambda: method_call(expressions.owned(cx, node, target), "as_ref"), "ref")
    if passed.bare:
        return Operand(node, partial(expressions.or_gap, cx, node, partial(_bare, cx, node, target)), "ref")
    # A type parameter is lent like an object, but a struct that stands for it is passed by value.
    if node in cx.facts.usage.unborrowable or (mutable and exact and is_value_type(node.type)):
        return Operand(node, partial(_copy, cx, node, target, mutable, exact))
    return Operand(node, partial(expressions.lent, cx, node, target, mutable, exact), "mut" if mutable else "ref")


def _bare(cx: Scope, node: b.Expr, target: Shape) -> rs.Expr:
    value = expressions.lower(cx, node)
    if target.optional and value.optional:
        return (
            build.NONE
            if value.is_null
            else method_call(coercion.borrowed_option(cx, value).code, "map", rs.Name("AsRef::as_ref"))
        )
    value = coercion.present(cx, value)
    code = build.ref(value.code) if value.bare else method_call(value.code, "as_ref")
    return build.call("Some", code) if target.optional else code


def _copy(cx: Scope, node: b.Expr, target: Shape, mutable: bool, exact: bool) -> rs.Expr:
    """For an argument that cannot be borrowed together with the others."""
    if target.category == "view" and not mutable:
        since = len(cx.guards)
        items = expressions.or_gap(cx, node, lambda: method_call(expressions.lower(cx, node).code, "to_vec"))
        del cx.guards[since:]
        return rs.Unary("&", cx.spill(items, ordering.hint_of(node)))
    name = cx.spill(expressions.owned(cx, node, target), ordering.hint_of(node), mutable)
    return coercion.lend(cx, Value(name, target, "place", optional=target.optional), target, mutable, exact)


def awaited(cx: Scope, node: b.Await) -> Value:
    task, shape = node.task, cx.shape(node)
    if isinstance(task, b.Call) and task.method.is_async and task.method not in cx.facts.closures.started:
        finished = rs.Field(expressions.lower(cx, task).code, "await")
        if task.method in cx.types.ported.callees:
            return invocations.awaited(cx, task, finished, shape, node)
        return made(completed(cx, task.method, finished, node, []), shape)
    if task.type.name != "Task":
        raise Unsupported(f"await of {task.type.name}")
    code = expressions.owned(cx, task, cx.shape(task).present())
    if cx.guards:
        code = cx.spill(code, "task")
        cx.guards.clear()
    return made(errors.propagate(cx, rs.Field(code, "await"), node), shape)
