"""Loops."""

from dataclasses import replace

from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import fold
from autoclaude.csharp.facts.counting import Count
from autoclaude.csharp.facts.outline import declared_by
from autoclaude.rust import tree as rs
from autoclaude.translate import (
    build,
    coercion,
    conditions,
    errors,
    expressions,
    locals_,
    operators,
    ordering,
    sequences,
    statements,
)
from autoclaude.translate.build import call, method
from autoclaude.translate.scope import Breakable, Scope
from autoclaude.translate.values import Binding, Value, behind, stored


def loop(cx: Scope, node: b.Loop) -> list[rs.Node]:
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
    if not prelude:
        code = rs.While(build.joined("&&", tests) if tests else None, rs.Block(tuple(body)), label)
    elif any(isinstance(test, rs.Matches) for test in tests):
        turn = rs.If(build.joined("&&", tests), rs.Block(tuple(body)), _breaking(label))
        code = rs.While(None, rs.Block((*prelude, turn)), label)
    else:
        code = rs.While(
            None,
            rs.Block(
                (
                    *prelude,
                    rs.If(conditions.opposite(node.condition, build.joined("&&", tests)), _breaking(label)),
                    *body,
                )
            ),
            label,
        )
    return [*setup, code]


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
    if (
        plain
        and lengths
        and all(e.name in ("Length", "GetLength") and e.owner.name in ("[]", "[,]", "Span") for e in lengths)
    ):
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
        shifted = (
            count.inclusive
            and rust == "usize"
            and not cx.facts.integers.is_natural(count.limit)
            and not fold(count.first)
        )
        high = _limit(cx, count.limit, rust, 1) if shifted else high
        span = rs.Range(low.code, high.code, count.inclusive and not shifted)
    loose = None
    if low.loose is not None and high.loose is not None and isinstance(span.low, rs.Lit) and rust == "i32":
        mark, placeholder = cx.mark("_i32")
        span, loose = rs.Range(rs.Lit(span.low.text + placeholder), span.high, span.inclusive), (mark,)
    elif low.loose is not None and high.loose is not None and rust not in ("i32", "usize"):
        span = rs.Range(coercion.definite(low), span.high, span.inclusive)
    elif low.loose is not None and high.loose is not None:
        loose = (*low.loose, *high.loose) or None
    items = method(span, "rev") if count.descending else span
    items = method(items, "step_by", rs.Lit(str(count.stride))) if count.stride > 1 else items
    cx.bindings[variable] = Binding(stored(rs.Name(cx.name(variable)), shape, integer).but(loose=loose))
    with cx.inside(Breakable(label)):
        return rs.For(cx.name(variable), items, statements.block(cx, node.body), label)


def _limit(cx: Scope, node: b.Expr, rust: str, offset: int) -> Value:
    """`node + offset`. As a `usize`, it is 0 where that would be negative."""
    shape = cx.shape(node).present()
    if (
        isinstance(node, b.Binary)
        and node.operator in "+-"
        and isinstance(step := fold(node.right), int)
        and fold(node) is None
    ):
        node, offset = node.left, offset + (step if node.operator == "+" else -step)
    if isinstance(node, b.Literal) and isinstance(node.value, int) and not node.spelling.startswith("0x"):
        return Value(
            build.integer(max(node.value + offset, 0) if rust == "usize" else node.value + offset), shape, loose=()
        )
    value = expressions.operand(cx, node)
    if cx.guards:
        value = expressions.settled(cx, value, "limit")
        cx.guards.clear()
    if rust == "usize" and (value.integer == "usize" or cx.facts.integers.is_natural(node)):
        code = coercion.cast(value, "usize")
        if offset < 0:
            return Value(
                method(
                    coercion.definite(value.but(code=code)) if value.integer else code,
                    "saturating_sub",
                    build.integer(-offset),
                ),
                shape,
            )
        return Value(rs.Binary(code, "+", build.integer(offset)) if offset else code, shape)
    value = operators.plain(value)
    if offset:
        value = value.but(code=rs.Binary(value.code, "+" if offset > 0 else "-", build.integer(abs(offset))))
    if rust == "usize":
        return Value(rs.Cast(method(coercion.definite(value), "max", rs.Lit("0")), "usize"), shape)
    return value


def for_each(cx: Scope, node: b.ForEach) -> list[rs.Node]:
    label, inner = cx.label("outer"), list[rs.Node]()
    variables = list(filter(None, map(declared_by, b.walk(node.pattern))))
    lender = cx.facts.borrows.lender(node)
    found: list[str] = []

    def make() -> rs.Expr:
        if lender is not None and variables and all(variable in cx.facts.usage.borrowing for variable in variables):
            pattern, items = _borrowing(cx, node, lender)
        elif (
            isinstance(lender, b.Local | b.FieldRef | b.Element)
            and lender.type.name == "[]"
            and ordering.changed_during(cx, lender, node.body)
        ):
            pattern, items = _by_index(cx, node, lender, inner)
        else:
            pattern, items = _owning(cx, node, inner)
        found.append(pattern)
        return items

    items = expressions.or_gap(cx, node.source, make)
    if not found:
        element = cx.types.owned(cx.shape(node.pattern))
        items, found = (
            call(f"std::convert::identity::<Vec<{element}>>", items),
            [locals_.destructure(cx, node.pattern, inner)],
        )
    with cx.inside(Breakable(label)):
        return [rs.For(found[0], items, rs.Block((*inner, *statements.lower_all(cx, node.body.statements))), label)]


def _borrowing(cx: Scope, node: b.ForEach, lender: b.Expr) -> tuple[str, rs.Expr]:
    variables = list(filter(None, map(declared_by, b.walk(node.pattern))))
    mutable = any(variable in cx.facts.usage.written for variable in variables)
    collection = coercion.inside(cx, expressions.lower(cx, lender, mutable and not cx.shape(lender).shared), mutable)
    library = cx.types.library(collection.shape)
    template = library and (library.item_muts if mutable and library.item_muts else library.item_refs)
    assert template is not None
    of_values = isinstance(node.source, b.LibraryCall) and node.source is not lender
    pairs = sequences.is_map(cx, collection.shape) and not of_values
    if of_values:
        items = method(collection.code, "values_mut" if mutable else "values")
    elif template in ("$this.iter()", "$this.iter_mut()") and not (
        cx.guards or (build.is_deref(collection.code) and _may_be_unique(cx, lender))
    ):
        items = build.ref(collection.code, mutable)
    else:
        items = sequences.on(template, collection)
    if pairs and isinstance(node.pattern, b.Anything) and (variable := node.pattern.variable) is not None:
        shape = cx.places.of(variable)
        names = [cx.fresh(f"{variable.name}_{part}" if cx.is_taken(part) else part) for part in ("key", "value")]
        parts = tuple(
            behind(rs.Name(name), part).but(optional=part.optional)
            for name, part in zip(names, shape.arguments, strict=True)
        )
        whole = rs.Tuple(tuple(coercion.taken(cx, part) for part in parts))
        cx.bindings[variable] = Binding(Value(whole, shape, items=parts))
        return f"({', '.join(names)})", items
    return _lent_pattern(cx, node.pattern, None if mutable else "each" if pairs else "whole"), items


def _may_be_unique(cx: Scope, collection: b.Expr) -> bool:
    """Looping over a `&mut` itself would move it, and would lend each item mutably."""
    return not isinstance(collection, b.FieldRef) and (
        not isinstance(collection, b.Local) or collection.variable in cx.facts.usage.written
    )


def _lent_pattern(cx: Scope, pattern: b.Pattern, references: str | None) -> str:
    """`references` says whether the `whole` item is one, or `each` of its parts. A copy is then taken by `&`."""
    shape = cx.shape(pattern)
    if references == "whole" and cx.is_copy(shape):
        return "&" + locals_.destructure(cx, pattern, [])
    if isinstance(pattern, b.TuplePattern):
        return f"({', '.join(_lent_pattern(cx, item, 'whole' if references == 'each' else None) for item in pattern.items)})"
    if not isinstance(pattern, b.Anything) or pattern.variable is None:
        return "_"
    name = cx.name(pattern.variable)
    cx.bindings[pattern.variable] = Binding(behind(rs.Name(name), shape).but(optional=shape.optional))
    return name


def _by_index(cx: Scope, node: b.ForEach, array: b.Expr, inner: list[rs.Node]) -> tuple[str, rs.Expr]:
    """The loop sees what its body stores in the array."""
    index, shape = cx.fresh("index"), cx.shape(node.pattern)
    items = coercion.inside(cx, expressions.lower(cx, array))
    length = cx.spill(method(items.code, "len"), "length")
    element = coercion.taken(cx, stored(rs.Index(build.undereferenced(items.code), rs.Name(index)), shape))
    following: list[rs.Node] = []
    inner += [rs.Let(locals_.destructure(cx, node.pattern, following), element), *following]
    return index, rs.Range(rs.Lit("0"), length)


def _owning(cx: Scope, node: b.ForEach, inner: list[rs.Node]) -> tuple[str, rs.Expr]:
    shape = cx.shape(node.pattern)
    source = expressions.lower(cx, node.source)
    independent = (
        source.form == "value" or source.movable or (sequences.is_lazy(source.shape) and source.form != "iterator")
    )
    clashes = bool(cx.guards) or (
        not independent
        and any(
            ordering.borrows_what_changes(cx, part, node.body)
            for part in (node.source, cx.facts.borrows.lender(node) or node.source)
        )
    )
    if clashes and not cx.guards and any(isinstance(n, b.Lambda) for n in b.walk(node.source)):
        cx.report.note("The query runs before the loop, and so does not see what the loop changes.", node.start)
    if clashes and source.form != "iterator" and sequences.is_slice(cx, source):
        items = coercion.taken(cx, coercion.inside(cx, source))
    else:
        items = sequences.owned_items(cx, source, shape)
        declared = source.shape.type.symbol is not None
        items = (
            method(items, "collect::<Vec<_>>")
            if (clashes or cx.guards) and not declared and not cx.facts.closures.runs_code(node.source)
            else sequences.into_iterator(items)
        )
    if cx.guards and not cx.facts.closures.runs_code(node.source):
        items = cx.spill(items, "items")
    variable = node.pattern.variable if isinstance(node.pattern, b.Anything) else None
    if source.unhurried and variable is not None and (pieces := locals_.without_copying(items)) is not None:
        cx.bindings[variable] = Binding(behind(rs.Name(cx.name(variable)), shape, unsized=True))
        return cx.name(variable), pieces
    if not (cx.facts.throwing.unwinds(node) and errors.can_fail(cx)):
        return locals_.destructure(cx, node.pattern, inner), items
    name, following = cx.fresh("item"), list[rs.Node]()
    inner += [
        rs.Let(locals_.destructure(cx, node.pattern, following), errors.propagate(cx, rs.Name(name), node)),
        *following,
    ]
    return name, call("dotnet::caught", items)
