"""Expressions that choose: `?:`, `??`, `?.` and `is`."""

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.rust import tree as rs
from autoclaude.translate import build, coercion, conditions, expressions, matching, ordering, statements, switches
from autoclaude.translate.build import method
from autoclaude.translate.rust_types import is_multicast
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Binding, Value, behind, made


def branch(cx: Scope, node: b.Conditional | b.Coalesce | b.IfPresent | b.Is) -> Value:
    shape = cx.shape(node)
    if isinstance(node, b.Is):
        return Value(conditions.boolean(cx, node), shape)
    if isinstance(node, b.Coalesce):
        return _coalesce(cx, node, shape)
    if isinstance(node, b.IfPresent):
        return _if_present(cx, node, shape)
    if shape.type.kind == "string" and not shape.optional and all(map(is_lendable_text, (node.then, node.otherwise))):
        return behind(conditional(cx, node, lambda side: lent_text(cx, side)), shape, unsized=True)
    return chosen(owned_choice(cx, node, shape), shape)


def chosen(code: rs.Expr, shape: Shape) -> Value:
    if shape.category == "view":
        return behind(code, shape, unsized=True)
    return made(code, shape).but(loose=() if ordering.is_number(shape) else None)


def is_lendable_text(node: b.Expr) -> bool:
    if isinstance(node, b.Conditional):
        return is_lendable_text(node.then) and is_lendable_text(node.otherwise)
    return isinstance(node, b.Literal | b.Throw)


def lent_text(cx: Scope, node: b.Expr) -> rs.Expr:
    return (
        expressions.owned(cx, node)
        if isinstance(node, b.Throw)
        else expressions.lent(cx, node, cx.shape(node).present())
    )


def owned_choice(cx: Scope, node: b.Conditional | b.SwitchValue, shape: Shape, integer: str = "") -> rs.Expr:
    """Each branch is made into the target's shape by itself."""
    if isinstance(node, b.SwitchValue):
        return switches.choose(cx, node, lambda value: expressions.owned(cx, value, shape, integer))
    return conditional(cx, node, lambda side: expressions.owned(cx, side, shape, integer))


def conditional(cx: Scope, node: b.Conditional, make: switches.Branch) -> rs.Expr:
    holds = not conditions.is_negation(node.condition)
    first, second = (node.then, node.otherwise) if holds else (node.otherwise, node.then)
    with conditions.restoring(cx):
        tests = conditions.chain(cx, node.condition, [node.condition, first], holds)
        taken = cx.nested(lambda: make(first))
    return build.choice(build.joined("&&", tests), taken, cx.nested(lambda: make(second)))


def _coalesce(cx: Scope, node: b.Coalesce, shape: Shape) -> Value:
    left = expressions.lower(cx, node.left)
    if not left.optional:
        return left
    if left.is_null:
        return expressions.lower(cx, node.right)
    falls_to_literal = shape.type.kind == "string" and isinstance(node.right, b.Literal) and not shape.optional
    if falls_to_literal and (left.form == "place" or left.lent):
        fallback = expressions.lent(cx, node.right, shape)
        return behind(method(coercion.borrowed_option(cx, left).code, "unwrap_or", fallback), shape, unsized=True)
    option = coercion.own(cx, left, cx.places.optional(shape))
    fallback = cx.nested(lambda: expressions.owned(cx, node.right, shape))
    if isinstance(fallback, rs.Jump) and fallback.keyword == "return" and isinstance(fallback.value, rs.Call):
        error = fallback.value.arguments[0]
        if not ordering.leaves(error):
            return Value(rs.Try(method(option, "ok_or_else", build.closure("", error))), shape)
    if ordering.leaves(fallback):
        name = cx.unused("value")
        kept = build.call("Some", rs.Name(name)) if shape.optional else rs.Name(name)
        return made(rs.Match(option, (rs.Arm(f"Some({name})", None, kept), rs.Arm("None", None, fallback))), shape)
    name = "or" if shape.optional else "unwrap_or"
    match fallback:
        case rs.Call(rs.Name("Vec::new" | "String::new"), ()) if not shape.optional:
            return made(method(option, "unwrap_or_default"), shape)
    if build.is_simple(fallback):
        return made(method(option, name, fallback), shape)
    return made(method(option, f"{name}_else", build.closure("", fallback)), shape)


def _open(cx: Scope, node: b.IfPresent) -> tuple[Value | None, str]:
    """Binds the receiver. Gives the option to take it from, unless it is never null."""
    variable, since = node.variable, len(cx.guards)
    mutable = variable in cx.facts.usage.written and not cx.types.is_handle(cx.shape(node.receiver))
    value = expressions.lower(cx, node.receiver, mutable)
    if len(cx.guards) > since and not mutable:
        del cx.guards[since:]
        value = value.but(
            code=cx.spill(coercion.taken(cx, value), ordering.hint_of(node.receiver)),
            form="place",
            unsized=False,
            lent=False,
        )
    if not value.optional:
        cx.bindings[variable] = Binding(
            value
            if len(cx.outline.uses[variable]) < 2 and not is_multicast(value.shape)
            else expressions.settled(cx, value, ordering.hint_of(node.receiver))
        )
        return None, ""
    name = cx.unused(ordering.hint_of(node.receiver)) if not isinstance(node.receiver, b.Local) else cx.unused("value")
    cx.reserve(name)
    option = coercion.openable(cx, value, mutable)
    cx.bindings[variable] = Binding(coercion.contents(option, rs.Name(name)).but(form="place"))
    return option, f"mut {name}" if mutable and not option.lent else name


def _if_present(cx: Scope, node: b.IfPresent, shape: Shape) -> Value:
    if node.type.kind == "void":
        return Value(when_present(cx, node), shape)
    option, name = _open(cx, node)
    receiver = cx.bindings[node.variable].value
    if option is None and not is_multicast(receiver.shape):
        return expressions.lower(cx, node.access)
    flat = cx.shape(node.access).optional
    lower = expressions.stated if node.implied else expressions.owned
    access = cx.nested(lambda: lower(cx, node.access, shape if flat else shape.present()))
    result = access if flat else build.call("Some", access)
    if option is None:
        return made(build.choice(method(receiver.code, "is_empty"), build.NONE, result), shape)
    if ordering.leaves(access):
        return made(build.choice(rs.Matches(f"Some({name})", matching.scrutinee(option)), result, build.NONE), shape)
    return made(method(option.code, "and_then" if flat else "map", build.closure(name, access)), shape)


def when_present(cx: Scope, node: b.IfPresent) -> rs.Expr:
    """Its value is not used."""
    option, name = _open(cx, node)
    receiver = cx.bindings[node.variable].value
    body = cx.nested(lambda: statements.effect(cx, node.access))
    block = rs.Block((*body.statements, *filter(None, [body.tail])) if isinstance(body, rs.Block) else (body,))
    if option is not None:
        return rs.If(rs.Matches(f"Some({name})", matching.scrutinee(option)), block)
    return rs.If(build.negated(method(receiver.code, "is_empty")), block) if is_multicast(receiver.shape) else block
