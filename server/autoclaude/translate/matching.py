"""Patterns, as chains of tests."""

import re
from collections.abc import Sequence

from autoclaude.csharp import bound as b
from autoclaude.csharp.constants import fold
from autoclaude.csharp.facts.outline import declared_by
from autoclaude.csharp.symbols import Variable
from autoclaude.rust import tree as rs
from autoclaude.translate import (
    build,
    coercion,
    comparisons,
    conditions,
    conversions,
    enums,
    errors,
    expressions,
    literals,
    locals_,
    ordering,
)
from autoclaude.translate.build import method
from autoclaude.translate.rust_types import is_multicast
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Binding, Value, behind, stored

Chain = list[rs.Expr]
_VARIABLE = re.compile(r"(\0\d+\0|mut )?(?!true$|false$)(r#)?[a-z_]\w*")


def subject(cx: Scope, node: b.Expr, patterns: Sequence[b.Pattern], region: Sequence[b.Node]) -> Value:
    """It can be tested several times, and stays as it is while the patterns' variables are in use."""
    since = len(cx.guards)
    value = expressions.lower(cx, node).but(movable=False)
    binds = any(declared_by(part) for pattern in patterns for part in b.walk(pattern))
    once = len(patterns) == 1 and isinstance(patterns[0], b.Null | b.Compare | b.OfType)
    if once and isinstance(patterns[0], b.Null) and not value.optional:
        # The test is then a constant, which would leave the subject's effects out.
        once = not ordering.has_effects(cx, node)
    borrows = binds and value.form == "place" and not isinstance(node, b.This) and not value.bare
    if borrows and (len(cx.guards) > since or ordering.changes_place(cx, node, *region)):
        del cx.guards[since:]
        kept = cx.spill(coercion.taken(cx, value), ordering.hint_of(node))
        return value.but(code=kept, unsized=False, lent=False)
    if once and (not binds or (value.optional and value.form == "value" and len(cx.guards) == since)):
        return value
    del cx.guards[since:]
    return expressions.settled(cx, value, ordering.hint_of(node))


def scrutinee(option: Value) -> rs.Expr:
    """`&x` reads better than `x.as_ref()`, and matches the same."""
    code = option.code
    return (
        build.ref(code.receiver)
        if isinstance(code, rs.MethodCall) and code.name == "as_ref" and isinstance(code.receiver, rs.Field)
        else code
    )


def test(cx: Scope, pattern: b.Pattern, value: Value) -> Chain:
    value = coercion.as_place(value)
    match pattern:
        case b.Anything(variable):
            return bind(cx, variable, value) if variable else []
        case b.Null():
            if value.optional:
                return [method(value.code, "is_none")]
            return [method(value.code, "is_empty") if is_multicast(value.shape) else build.FALSE]
        case b.Compare(operator, constant):
            other = expressions.lower(cx, constant)
            return [
                comparisons.equal(cx, value, other)
                if operator == "=="
                else comparisons.ordered(cx, value, operator, other)
            ]
        case b.Not(inner):
            return [build.negated(conditions.as_bool(test(cx, inner, value)))]
        case b.Combined("and", parts):
            return [link for part in parts for link in test(cx, part, value)]
        case b.Combined(_, parts):
            if (spelled := native(cx, pattern, value)) is not None:
                return [rs.Macro("matches", (operand(cx, value), rs.Name(spelled)))]
            return [build.joined("||", (conditions.as_bool(test(cx, part, value)) for part in parts))]
        case b.OfType():
            return _of_type(cx, pattern, value)
    tests, value = _opened(cx, value, "value")
    if isinstance(pattern, b.TuplePattern):
        for index, item in enumerate(pattern.items):
            tests += test(cx, item, item_of(value, index))
        return tests
    assert isinstance(pattern, b.ListPattern)
    return tests + _list(cx, pattern, value)


def item_of(whole: Value, index: int) -> Value:
    shape = whole.shape.arguments[index]
    return coercion.as_place(whole.items[index] if whole.items else stored(build.field(whole.code, str(index)), shape))


def bind(cx: Scope, variable: Variable, value: Value) -> Chain:
    """The variable is another name for the place, unless it needs a value of its own."""
    changes = cx.outline.assigned[variable] or variable in cx.facts.usage.written or variable in cx.facts.closures.boxed
    if not cx.outline.uses[variable] or (not changes and build.is_simple(value.code) and not value.items):
        cx.bindings[variable] = Binding(value.but(movable=False))
        return []
    code = coercion.own(cx, value.but(movable=False), cx.places.of(variable))
    if value.form == "place" and isinstance(value.code, rs.Name) and value.code.text == cx.name(variable):
        code = coercion.own(cx, value.but(movable=True), cx.places.of(variable))
    let = locals_.bind(cx, variable, code, value)
    assert let.value is not None
    return [rs.Matches(let.pattern, let.value)]


def _opened(cx: Scope, value: Value, name: str) -> tuple[Chain, Value]:
    if not value.optional:
        return [], value
    option = coercion.openable(cx, value)
    inner = coercion.contents(option, rs.Name(name)).but(form="place")
    return [rs.Matches(f"Some({name})", scrutinee(option))], inner


def _of_type(cx: Scope, pattern: b.OfType, value: Value) -> Chain:
    variable, target = pattern.variable, cx.places.of(pattern.variable)
    used = bool(cx.outline.uses[variable]) or pattern.inner is not None
    name = cx.name(variable) if used else "_"
    same_type = value.shape.type == target.type
    tests, value = _opened(cx, value, name if same_type else cx.fresh("value"))
    if is_multicast(value.shape):
        tests.append(build.negated(method(value.code, "is_empty")))
    symbol = target.type.symbol
    if (
        cx.types.style(value.shape) == "enum"
        and symbol is not None
        and symbol in cx.hierarchy.variant_of
        and not same_type
    ):
        tests.append(rs.Matches(conversions.variant_pattern(cx, value.shape, target, name), build.ref(value.code)))
        value = behind(rs.Name(name), target)
    elif errors.is_exception(cx, value.shape) and errors.is_exception(cx, target):
        tests += [] if same_type else [errors.is_of(cx, value.code, target.type)]
        value = value.but(shape=target)
    elif (found := conversions.attempt(cx, value, target)) is not None:
        opening, value = _opened(cx, found, name)
        tests += opening
    tests += bind(cx, variable, value)
    for part in pattern.parts:
        with cx.apart() as prelude:
            member = expressions.lower(cx, part.access)
            if not isinstance(part.pattern, b.Compare | b.Null | b.Anything):
                member = expressions.settled(cx, member, ordering.hint_of(part.access))
            tests += conditions.with_prelude(
                prelude, test(cx, part.pattern, member), lasts=any(map(declared_by, b.walk(part.pattern)))
            )
    return tests + (test(cx, pattern.inner, value) if pattern.inner else [])


def _list(cx: Scope, pattern: b.ListPattern, whole: Value) -> Chain:
    is_text = whole.shape.type.kind == "string"
    items = coercion.inside(cx, whole).code
    length = method(items, "utf16_len" if is_text else "len")
    before, after = len(pattern.before), len(pattern.after)
    tests: Chain = (
        [rs.Binary(length, ">=" if pattern.rest else "==", rs.Lit(str(before + after)))]
        if before + after or not pattern.rest
        else []
    )
    positions = [
        *(rs.Lit(str(at)) for at in range(before)),
        *(rs.Binary(length, "-", rs.Lit(str(after - at))) for at in range(after)),
    ]
    for item, at in zip([*pattern.before, *pattern.after], positions, strict=True):
        element = cx.flow.element(whole.shape)
        found = (
            Value(method(items, "char_at", at), cx.types.char)
            if is_text
            else stored(rs.Index(build.undereferenced(items), at), element)
        )
        tests += test(cx, item, found)
    if pattern.rest is not None and any(not isinstance(p, b.Anything) or p.variable for p in [pattern.rest]):
        end = rs.Binary(length, "-", rs.Lit(str(after))) if after else None
        if is_text:
            rest = Value(
                method(items, "substring", rs.Lit(str(before)), rs.Binary(length, "-", rs.Lit(str(before + after)))),
                whole.shape,
            )
        else:
            rest = Value(
                method(rs.Index(build.undereferenced(items), rs.Range(rs.Lit(str(before)), end)), "to_vec"),
                whole.shape,
                bare=True,
            )
        tests += test(cx, pattern.rest, rest)
    return tests


def operand(cx: Scope, value: Value) -> rs.Expr:
    """What a `native` pattern is matched against."""
    if value.shape.type.kind == "string":
        return coercion.borrowed_option(cx, value).code if value.optional else coercion.exact_str(cx, value)
    if value.shape.type.kind == "tuple" and not value.optional and (value.items or not cx.is_copy(value.shape)):
        return rs.Tuple(tuple(operand(cx, item_of(value, index)) for index in range(len(value.shape.arguments))))
    return value.code if cx.is_copy(value.shape) or value.lent else build.ref(value.code)


def native(cx: Scope, pattern: b.Pattern, value: Value) -> str | None:
    """The same pattern in Rust, if there is one and it binds nothing."""
    match pattern:
        case b.Anything(None):
            return "_"
        case b.Null() if value.optional:
            return "None"
        case b.Not(b.Null()) if value.optional:
            return "Some(_)"
        case b.Combined("or", parts):
            spelled = [native(cx, part, value) for part in parts]
            return None if None in spelled else " | ".join(filter(None, spelled))
        case _ if value.optional:
            inner = native(cx, pattern, value.but(optional=False)) if value.shape.type.kind != "tuple" else None
            return f"Some({inner})" if inner and not isinstance(pattern, b.Not) else None
        case b.TuplePattern(items):
            spelled = [native(cx, item, item_of(value, index)) for index, item in enumerate(items)]
            return None if None in spelled else f"({', '.join(filter(None, spelled))})"
        case b.Compare(operator, constant):
            return _range(cx, value, [(operator, constant)])
        case b.Combined("and", [b.Compare(first, low), b.Compare(second, high)]) if first[0] + second[0] == "><":
            return _range(cx, value, [(first, low), (second, high)])
    return None


def _range(cx: Scope, value: Value, limits: list[tuple[str, b.Expr]]) -> str | None:
    type_, low, high = value.shape.type, "", ".."
    for operator, node in limits:
        constant = fold(node)
        countable = type_.is_integer or type_.name == "char"
        if constant is None or (value.integer and isinstance(constant, int) and constant < 0):
            return None
        if operator == "==" and type_.is_enum and isinstance(constant, int):
            return enums.pattern_of(cx, value.shape, constant)
        if not (countable or (operator == "==" and type_.name in ("string", "bool"))):
            return None
        assert isinstance(constant, int | str)
        shifted = constant + 1 if operator == ">" and isinstance(constant, int) else constant
        spelled = literals.spelled(cx, shifted, value.shape)
        if operator == "==":
            return spelled
        low, high = (spelled, high) if operator[0] == ">" else (low, f"..{operator[1:]}{spelled}")
    return low + high


def is_irrefutable(pattern: str) -> bool:
    return _VARIABLE.fullmatch(pattern) is not None
