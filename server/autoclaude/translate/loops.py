"""`while`, `do` and `for`. A loop that counts to a fixed limit becomes a range."""

from dataclasses import replace

from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import fold
from autoclaude.csharp.facts.counting import Count
from autoclaude.csharp.reachability import never_completes
from autoclaude.rust import tree as rs
from autoclaude.rust.identifiers import escape, snake
from autoclaude.translate import (
    build,
    coercion,
    conditions,
    expressions,
    operators,
    ordering,
    statements,
)
from autoclaude.translate.build import method
from autoclaude.translate.scope import Breakable, Scope
from autoclaude.translate.values import Binding, Mark, Value, stored


def loop(cx: Scope, node: b.Loop) -> list[rs.Node]:
    if node.label:
        return [_jumped_over(cx, node)]
    count, label = cx.facts.integers.counts.get(node), cx.label("outer")
    if count is not None and count.variable not in cx.facts.closures.boxed and _is_fixed(cx, count, node):
        return [_counting(cx, node, count, label)]
    if count is not None and count.descending:
        # It ends below its limit, and so may become negative.
        cx.facts.integers.types.pop(count.variable, None)
    setup = statements.lower_all(cx, node.setup)
    if node.tests_last and node.condition is not None:
        return [_testing_last(cx, node, node.condition, label)]
    with conditions.restoring(cx), cx.inside(Breakable(label, steps=node.steps)):
        with cx.apart() as prelude:
            tests = (
                conditions.chain(cx, node.condition, [node.condition, node.body, *node.steps]) if node.condition else []
            )
        body = [*statements.lower_all(cx, node.body.statements), *statements.lower_all(cx, node.steps)]
    return [*setup, _testing_first(node, prelude, tests, body, label)]


def _jumped_over(cx: Scope, node: b.Loop) -> rs.Expr:
    """It is a loop only if a `goto` repeats it."""
    name = snake(node.label)
    label, steps = cx.label(name if escape(name) == name else f"{name}_label"), node.body.statements
    repeats = any(isinstance(inner, b.Continue) and inner.label == node.label for inner in b.walk(node))
    if isinstance(steps[-1], b.Break) and (not repeats or never_completes(b.Block(steps[:-1]))):
        steps = steps[:-1]
    with cx.inside(Breakable(label, goto=node.label)):
        body = tuple(statements.lower_all(cx, steps))
    return rs.While(None, rs.Block(body), label) if repeats else rs.Block(body, None, f"{label}:")


def _testing_first(
    node: b.Loop, prelude: list[rs.Node], tests: list[rs.Expr], body: list[rs.Node], label: str
) -> rs.Expr:
    """A condition that needs statements of its own is tested inside the loop."""
    if not prelude:
        return rs.While(build.joined("&&", tests) if tests else None, rs.Block(tuple(body)), label)
    test = build.joined("&&", tests)
    if any(isinstance(part, rs.Matches) for part in tests):
        turn: list[rs.Node] = [rs.If(test, rs.Block(tuple(body)), _breaking(label))]
    else:
        turn = [rs.If(conditions.opposite(node.condition, test), _breaking(label)), *body]
    return rs.While(None, rs.Block((*prelude, *turn)), label)


def _breaking(label: str) -> rs.Block:
    return rs.Block((rs.Jump("break", None, label),))


def _testing_last(cx: Scope, node: b.Loop, condition: b.Expr, label: str) -> rs.Expr:
    continues = any(isinstance(inner, b.Continue) for inner in b.walk(node.body, into_functions=False))
    frame = Breakable(label, body_label=cx.label("body") if continues else "")
    with cx.inside(frame):
        body = statements.lower_all(cx, node.body.statements)
    with cx.apart() as prelude:
        test = rs.If(conditions.opposite(condition, conditions.boolean(cx, condition)), _breaking(label))
    body = [rs.Block(tuple(body), None, f"{frame.body_label}:")] if continues else body
    return rs.While(None, rs.Block((*body, *prelude, test)), label)


def _is_fixed(cx: Scope, count: Count, node: b.Loop) -> bool:
    """The limit is the same before every turn."""
    opaque = any(
        isinstance(n, b.Call | b.Invoke | b.New | b.Assign) or cx.facts.closures.acts(n) for n in b.walk(count.limit)
    )
    if opaque:
        return False
    lengths = [n.entry for n in b.walk(count.limit) if isinstance(n, b.LibraryCall)]
    plain = not any(isinstance(n, b.Element) and n.type.kind != "array" for n in b.walk(count.limit))
    of_arrays = all(e.name in ("Length", "GetLength") and e.owner.name in ("[]", "[,]", "Span") for e in lengths)
    if plain and lengths and of_arrays:
        # Storing in an array leaves its length alone.
        return not ordering.replaced_during(cx, count.limit, node.body)
    return not ordering.changed_during(cx, count.limit, node.body)


def _counting(cx: Scope, node: b.Loop, count: Count, label: str) -> rs.Expr:
    variable, shape = count.variable, cx.places.of(count.variable)
    integer = cx.facts.integers.types.get(variable, "")
    rust = integer or cx.types.owned(shape)
    if count.descending:
        if not cx.outline.uses[variable][2:] and count.stride == 1 and not count.inclusive:
            # Nothing looks at the counter, so it may as well count up.
            return _counting(cx, node, replace(count, first=count.limit, limit=count.first, descending=False), label)
        high = _limit(cx, count.first, rust, 1)
        low = _limit(cx, count.limit, rust, 0 if count.inclusive else 1)
        span = rs.Range(low.code, high.code)
    else:
        low, high = _limit(cx, count.first, rust, 0), _limit(cx, count.limit, rust, 0)
        may_be_negative = rust == "usize" and not cx.facts.integers.is_natural(count.limit)
        shifted = count.inclusive and may_be_negative and not fold(count.first)
        high = _limit(cx, count.limit, rust, 1) if shifted else high
        span = rs.Range(low.code, high.code, count.inclusive and not shifted)
    span, loose = _typed_range(cx, span, low, high, rust)
    items = method(span, "rev") if count.descending else span
    items = method(items, "step_by", rs.Lit(str(count.stride))) if count.stride > 1 else items
    cx.bindings[variable] = Binding(stored(rs.Name(cx.name(variable)), shape, integer).but(loose=loose))
    with cx.inside(Breakable(label)):
        return rs.For(cx.name(variable), items, statements.block(cx, node.body), label)


def _typed_range(
    cx: Scope, span: rs.Range, low: Value, high: Value, rust: str
) -> tuple[rs.Range, tuple[Mark, ...] | None]:
    """The range with its type stated, or with the marks that can state it, where neither end tells it."""
    if low.loose is None or high.loose is None:
        return span, None
    if rust == "i32" and isinstance(span.low, rs.Lit):
        mark, placeholder = cx.mark("_i32")
        return rs.Range(rs.Lit(span.low.text + placeholder), span.high, span.inclusive), (mark,)
    if rust not in ("i32", "usize"):
        return rs.Range(coercion.definite(low), span.high, span.inclusive), None
    return span, (*low.loose, *high.loose) or None


def _limit(cx: Scope, node: b.Expr, rust: str, offset: int) -> Value:
    """`node + offset`. As a `usize`, it is 0 where that would be negative."""
    shape = cx.shape(node).present()
    node, step = _without_step(node)
    offset += step
    if isinstance(node, b.Literal) and isinstance(node.value, int) and not node.spelling.startswith("0x"):
        number = node.value + offset
        return Value(build.integer(max(number, 0) if rust == "usize" else number), shape, loose=())
    value = expressions.operand(cx, node)
    if cx.guards:
        value = expressions.settled(cx, value, "limit")
        cx.guards.clear()
    if rust == "usize" and (value.integer == "usize" or cx.facts.integers.is_natural(node)):
        code = coercion.cast(value, "usize")
        if offset < 0:
            receiver = coercion.definite(value.but(code=code)) if value.integer else code
            return Value(method(receiver, "saturating_sub", build.integer(-offset)), shape)
        return Value(rs.Binary(code, "+", build.integer(offset)) if offset else code, shape)
    value = operators.plain(value)
    if offset:
        value = value.but(code=rs.Binary(value.code, "+" if offset > 0 else "-", build.integer(abs(offset))))
    if rust == "usize":
        return Value(rs.Cast(method(coercion.definite(value), "max", rs.Lit("0")), "usize"), shape)
    return value


def _without_step(node: b.Expr) -> tuple[b.Expr, int]:
    """`n - 1` is `n` and -1."""
    match node:
        case b.Binary(left, "+" | "-" as sign, right) if isinstance(step := fold(right), int) and fold(node) is None:
            return left, step if sign == "+" else -step
    return node, 0
