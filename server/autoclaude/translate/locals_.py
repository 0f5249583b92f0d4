"""Declares local variables that own their value, by themselves or in a cell that closures share."""

from dataclasses import replace
from itertools import combinations

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.outline import targets
from autoclaude.csharp.symbols import Variable
from autoclaude.rust import tree as rs
from autoclaude.rust.identifiers import screaming
from autoclaude.translate import (
    aggregates,
    borrowed_locals,
    build,
    coercion,
    defaults,
    expressions,
    lambdas,
    operators,
    ordering,
    stated_types,
)
from autoclaude.translate.build import call
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Binding, Value, behind, made, stored


def declare(cx: Scope, node: b.Declare) -> list[rs.Node]:
    variable, value = node.variable, node.value
    shape = cx.places.of(variable)
    if variable.constant is not None and value is not None:
        return [_constant(cx, variable, value)] if cx.is_copy(shape) or shape.type.kind == "string" else []
    if value is None:
        return [_unset(cx, variable)]
    if isinstance(value, b.Lambda) and variable in cx.facts.closures.lent:
        code = expressions.or_gap(cx, value, lambda: lambdas.closure(cx, value, typed=True))
        cx.bindings[variable] = Binding(stored(rs.Name(cx.name(variable)), shape), callable=True)
        return [rs.Let(cx.name(variable), code)]
    if variable in cx.facts.usage.borrowing or shape.category == "view":
        return borrowed_locals.declare(cx, variable, value)
    integer = cx.facts.integers.types.get(variable, "")
    lowered: list[Value] = []

    def make() -> rs.Expr:
        lowered.append(operators.index(cx, value) if integer else expressions.lower(cx, value))
        return coercion.own(cx, lowered[0], shape, integer)

    direct = shape.type.kind == "primitive" and not isinstance(value, b.Conditional | b.SwitchValue | b.Throw)
    code = expressions.or_gap(cx, value, make) if direct else expressions.owned(cx, value, shape, integer)
    let = bind(cx, variable, code, lowered[0] if lowered else None)
    cx.report.local_types[value.start] = integer or cx.types.owned(shape)
    return [let]


def bind(cx: Scope, variable: Variable, code: rs.Expr, origin: Value | None = None) -> rs.Let:
    """`origin` is the value that the code came from, which knows whether its type is settled."""
    if variable in cx.facts.closures.boxed:
        return _bind_in_cell(cx, variable, code)
    shape, integer = cx.places.of(variable), cx.facts.integers.types.get(variable, "")
    rust, value = integer or cx.types.owned(shape), stored(code, shape, integer)
    loose = origin is None or origin.loose is not None
    if rust in ("i32", "f64") and loose and not build.is_gap(code):
        mark, placeholder = cx.mark(rust)
        return rs.Let(cx.declare(variable, value.but(loose=(mark,))), code, placeholder)
    if shape.type.kind == "primitive" and not shape.optional:
        unclear = build.is_gap(code) or (loose and rust not in stated_types.INFERRED)
        return rs.Let(cx.declare(variable, value), code, rust if unclear else None)
    if isinstance(code, rs.MethodCall) and code.name == "collect::<Vec<_>>" and "dyn " not in rust:
        if (pieces := borrowed_locals.pieces_of_text(cx, variable, code.receiver)) is not None:
            code, value = replace(code, receiver=pieces), value.but(shape=cx.places.array_of(cx.types.lent_text))
        return rs.Let(cx.declare(variable, value), replace(code, name="collect"), "Vec<_>")
    if (
        borrowed_locals.can_be_array(cx, variable, code)
        and isinstance(items := aggregates.as_array(code), rs.Array)
        and items.items
    ):
        first = aggregates.typed(cx, items.items[0], shape.arguments[0])
        return rs.Let(cx.declare(variable, value.but(unsized=True)), rs.Array((first, *items.items[1:])))
    return rs.Let(cx.declare(variable, value), code, stated_types.annotation(cx, variable, code, rust))


def _bind_in_cell(cx: Scope, variable: Variable, code: rs.Expr) -> rs.Let:
    shape, handle = cx.places.of(variable), cx.types.handle
    cell = cx.types.cell(shape)
    rust = f"{handle}<{cell}<{cx.types.owned(shape)}>>"
    cx.bindings[variable] = Binding(stored(rs.Name(cx.name(variable)), shape), boxed=True)
    unclear = stated_types.hides_type(cx, variable, code) or shape.type.kind == "primitive"
    return rs.Let(cx.name(variable), call(f"{handle}::new", call(f"{cell}::new", code)), rust if unclear else None)


def _constant(cx: Scope, variable: Variable, value: b.Expr) -> rs.Node:
    shape, name = cx.places.of(variable), screaming(variable.name)
    folded = variable.constant if isinstance(variable.constant, b.Literal) else value
    cx.flow.shapes.setdefault(folded, shape)
    if shape.type.kind == "string":
        cx.bindings[variable] = Binding(behind(rs.Name(name), shape, unsized=True))
        return rs.Constant(f"const {name}: &str", expressions.lent(cx, folded, shape.present()))
    cx.bindings[variable] = Binding(Value(rs.Name(name), shape))
    return rs.Constant(f"const {name}: {cx.types.owned(shape)}", expressions.owned(cx, folded, shape))


def _unset(cx: Scope, variable: Variable) -> rs.Node:
    shape = cx.places.of(variable)
    if variable in cx.facts.closures.boxed or not _is_plainly_assigned(cx, variable):
        return _with_default(cx, variable)
    return rs.Let(cx.declare(variable), None, cx.facts.integers.types.get(variable) or cx.types.owned(shape))


def _is_plainly_assigned(cx: Scope, variable: Variable) -> bool:
    """Rust can see, as C# does, that it is set before it is read."""
    home, declaration = cx.outline.owners[variable], cx.outline.declarations[variable]
    if isinstance(cx.outline.parents.get(declaration), b.Loop):
        return False
    outside = set(cx.outline.enclosing(declaration))
    for store in cx.outline.assigned[variable]:
        between = [parent for parent in cx.outline.enclosing(store) if parent not in outside]
        hidden = any(isinstance(parent, b.Try | b.Expr | b.Loop) for parent in between)
        if hidden or not isinstance(store, b.Assign) or cx.outline.homes[store] is not home:
            return False
    symbol = variable.type.symbol
    is_struct = symbol is not None and symbol.kind == "struct"
    return bool(cx.outline.assigned[variable]) and not (is_struct and _is_set_in_parts(cx, variable))


def _is_set_in_parts(cx: Scope, variable: Variable) -> bool:
    return any(
        isinstance(cx.outline.parents[use], b.FieldRef) and use.start < cx.outline.assigned[variable][0].start
        for use in cx.outline.uses[variable]
    )


def is_set_once(cx: Scope, variable: Variable) -> bool:
    """It is declared without a value, and no path assigns it twice."""
    declaration = cx.outline.declarations.get(variable)
    if not (isinstance(declaration, b.Declare) and declaration.value is None and _is_plainly_assigned(cx, variable)):
        return False
    stores = cx.outline.assigned[variable]
    outside = set(cx.outline.enclosing(declaration))
    repeated = any(
        isinstance(p, b.ForEach) and p not in outside for store in stores for p in cx.outline.enclosing(store)
    )
    plain = all(isinstance(s, b.Assign) and not s.compound and len(targets(s.target)) == 1 for s in stores)
    return plain and not repeated and all(_exclude_each_other(cx, *pair) for pair in combinations(stores, 2))


def _exclude_each_other(cx: Scope, first: b.Node, second: b.Node) -> bool:
    above = set(cx.outline.enclosing(second))
    return isinstance(next(parent for parent in cx.outline.enclosing(first) if parent in above), b.If | b.Switch)


def _with_default(cx: Scope, variable: Variable) -> rs.Let:
    shape = cx.places.of(variable)
    value = defaults.default_of(cx, shape)
    if variable in cx.facts.closures.boxed:
        return bind(cx, variable, value or defaults.required(cx, shape))
    if value is None:
        return declare_optional(cx, variable)
    let = bind(cx, variable, value)
    evident = shape.type.kind in ("primitive", "string") and not shape.optional
    return let if evident else rs.Let(let.pattern, let.value, cx.types.owned(shape))


def declare_optional(cx: Scope, variable: Variable) -> rs.Let:
    shape = cx.places.of(variable)
    pattern = cx.declare(variable, stored(build.NONE, shape).but(optional=True))
    return rs.Let(pattern, build.NONE, f"Option<{cx.types.present(shape)}>")


def declare_early(cx: Scope, variable: Variable) -> None:
    """For one that an expression declares, and that the statements after it may use."""
    cx.declarations.append(_with_default(cx, variable))


def destructure(cx: Scope, pattern: b.Pattern, inner: list[rs.Node]) -> str:
    """A pattern that owns what it matches. `inner` takes the statements that must follow it."""
    if isinstance(pattern, b.TuplePattern):
        return f"({', '.join(destructure(cx, item, inner) for item in pattern.items)})"
    if not isinstance(pattern, b.Anything) or pattern.variable is None:
        return "_"
    return adopt(cx, pattern.variable, made(build.UNIT, cx.shape(pattern)), inner)


def adopt(cx: Scope, variable: Variable, like: Value, inner: list[rs.Node]) -> str:
    """The pattern for a variable that is handed an owned value."""
    shape = cx.places.of(variable)
    differs = like.optional != shape.optional or like.shape.type != shape.type or like.bare
    if variable not in cx.facts.closures.boxed and not (differs and (cx.outline.assigned[variable] or like.bare)):
        return cx.declare(variable, like.but(movable=False, ordering=None))
    name = cx.name(variable)
    inner.append(bind(cx, variable, coercion.own(cx, like.but(code=rs.Name(name), form="value"), shape)))
    return name


def take_apart(cx: Scope, node: b.Destructure) -> list[rs.Node]:
    shape, inner = cx.shape(node.value), list[rs.Node]()
    code = expressions.owned(cx, node.value, shape.present())
    literal = isinstance(node.value, b.TupleOf) and any(ordering.is_number(part) for part in shape.parts())
    pattern = destructure(cx, node.pattern, inner)
    return [rs.Let(pattern, code, cx.types.present(shape) if literal or build.is_gap(code) else None), *inner]
