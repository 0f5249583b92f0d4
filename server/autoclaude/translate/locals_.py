"""Declares local variables: owned, borrowed, or in a cell that closures share."""

from itertools import combinations

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.outline import targets
from autoclaude.csharp.symbols import Variable
from autoclaude.rust import tree as rs
from autoclaude.rust.identifiers import screaming
from autoclaude.rust.walk import rebuild, walk
from autoclaude.translate import build, coercion, defaults, expressions, lambdas, operators, ordering
from autoclaude.translate.build import call
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Binding, Value, behind, made, stored

_INFERRED = ("i32", "f64", "bool", "char")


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
        return _borrow(cx, variable, value)
    integer = cx.facts.integers.types.get(variable, "")
    lowered: list[Value] = []

    def make() -> rs.Expr:
        lowered.append(operators.index(cx, value) if integer else expressions.lower(cx, value))
        return coercion.own(cx, lowered[0], shape, integer)

    direct = shape.type.kind == "primitive" and not isinstance(value, b.Conditional | b.SwitchValue | b.Throw)
    code = expressions.or_gap(cx, value, make) if direct else expressions.owned(cx, value, shape, integer)
    return [bind(cx, variable, code, lowered[0] if lowered else None)]


def bind(cx: Scope, variable: Variable, code: rs.Expr, origin: Value | None = None) -> rs.Let:
    shape, integer = cx.places.of(variable), cx.facts.integers.types.get(variable, "")
    if variable in cx.facts.closures.boxed:
        cell = f"{cx.types.handle}<{cx.types.cell(shape)}<{cx.types.owned(shape)}>>"
        cx.bindings[variable] = Binding(stored(rs.Name(cx.name(variable)), shape), boxed=True)
        boxed = call(f"{cx.types.handle}::new", call(f"{cx.types.cell(shape)}::new", code))
        return rs.Let(cx.name(variable), boxed, cell if _hides_type(cx, variable, code) or shape.type.kind == "primitive" else None)
    rust = integer or cx.types.owned(shape)
    value = stored(code, shape, integer)
    if rust in ("i32", "f64") and (origin is None or origin.loose is not None) and not _is_gap(code):
        mark, placeholder = cx.mark(rust)
        return rs.Let(cx.declare(variable, value.but(loose=(mark,))), code, placeholder)
    unclear = (origin is None or origin.loose is not None) if shape.type.kind == "primitive" else _hides_type(cx, variable, code)
    stated = _is_gap(code) or (unclear and rust not in _INFERRED) or (shape.optional and _hides_type(cx, variable, code))
    return rs.Let(cx.declare(variable, value), code, rust if stated else None)


def _is_gap(code: rs.Expr) -> bool:
    return isinstance(code, rs.Macro) and code.name == "todo"


def _hides_type(cx: Scope, variable: Variable, code: rs.Expr) -> bool:
    """The value alone does not tell Rust, or the reader, its whole type."""
    shape = cx.places.of(variable)
    if isinstance(code, rs.Name | rs.Field | rs.Index | rs.Try) and code != build.NONE:
        return False
    if isinstance(code, rs.MethodCall) and code.name not in ("collect", "collect_map"):
        return "dyn " in cx.types.owned(shape) and "collect" in code.name
    if any(part.type.kind == "delegate" or cx.types.is_dynamic(part) for part in shape.parts()):
        return not isinstance(cx.outline.values.get(variable), b.Call)
    if isinstance(cx.outline.values.get(variable), b.Call) or not (shape.arguments or shape.optional or shape.shared or "<" in cx.types.owned(shape)):
        return False
    nodes = list(walk(code))
    numbers = any(part.type.is_integer or part.type.is_float for part in shape.parts())
    empty = any(n == build.NONE or (isinstance(n, rs.Call) and not n.arguments) or (isinstance(n, rs.Name) and "with_capacity" in n.text) for n in nodes)
    return numbers or empty or isinstance(code, rs.MethodCall)


def _constant(cx: Scope, variable: Variable, value: b.Expr) -> rs.Node:
    shape, name = cx.places.of(variable), screaming(variable.name)
    folded = variable.constant if isinstance(variable.constant, b.Literal) else value
    cx.flow.shapes.setdefault(folded, shape)
    if shape.type.kind == "string":
        cx.bindings[variable] = Binding(behind(rs.Name(name), shape, unsized=True))
        return rs.Constant(f"const {name}: &str", expressions.lent(cx, folded, shape.present()))
    cx.bindings[variable] = Binding(Value(rs.Name(name), shape))
    return rs.Constant(f"const {name}: {cx.types.owned(shape)}", expressions.owned(cx, folded, shape))


def _borrow(cx: Scope, variable: Variable, node: b.Expr) -> list[rs.Node]:
    shape, name = cx.places.of(variable), cx.name(variable)
    mutable = variable in cx.facts.usage.written and (shape.category != "view" or cx.facts.borrows.is_changed_through(variable))
    found: list[Value] = []
    if variable in cx.facts.usage.unborrowable and not cx.outline.assigned[variable]:
        return _rename_range(cx, variable, node, mutable)

    def make() -> rs.Expr:
        value = expressions.lower(cx, node, mutable)
        found.append(coercion.present(cx, value, mutable) if not shape.optional else value)
        value = found[0]
        if value.optional:
            found[0] = coercion.borrowed_option(cx, value, mutable)
            return found[0].code
        if shape.category == "view" and not value.unsized:
            return rs.Unary("&mut" if mutable else "&", rs.Index(build.undereferenced(value.code), rs.Range(None, None)))
        if mutable and isinstance(build.ref(value.code), rs.Name):
            return rs.Unary("&mut", value.code)
        return build.ref(value.code, mutable)

    code = expressions.or_gap(cx, node, make)
    value = found[0] if found else behind(code, shape)
    if value.optional:
        cx.bindings[variable] = Binding(value.but(code=rs.Name(name)))
        return [rs.Let("mut " * mutable + name, code)]
    unsized = value.unsized or shape.category == "view"
    cx.bindings[variable] = Binding(value.but(code=build.deref(rs.Name(name)), form="place", unsized=unsized, movable=False))
    empty = shape.category == "view" and any(part == rs.Array() for part in walk(code))
    return [rs.Let("mut " * bool(cx.outline.assigned[variable]) + name, code, cx.types.owned(shape) if empty else None)]


def _rename_range(cx: Scope, variable: Variable, node: b.Expr, mutable: bool) -> list[rs.Node]:
    """A span that is used in turn with its array borrows it anew each time."""

    def fixed(code: rs.Node) -> rs.Node:
        if isinstance(code, rs.Range):
            low, high = (cx.spill(end, "bound") if end and not isinstance(end, rs.Lit) else end for end in (code.low, code.high))
            return rs.Range(low, high, code.inclusive)
        return rebuild(code, fixed)

    value = expressions.lower(cx, node, mutable)
    cx.bindings[variable] = Binding(value.but(code=fixed(value.code), movable=False))
    return []


def _unset(cx: Scope, variable: Variable) -> rs.Node:
    shape = cx.places.of(variable)
    if variable in cx.facts.closures.boxed or not _is_plainly_assigned(cx, variable):
        return _with_default(cx, variable)
    return rs.Let(cx.declare(variable), None, cx.facts.integers.types.get(variable) or cx.types.owned(shape))


def _is_plainly_assigned(cx: Scope, variable: Variable) -> bool:
    """Rust can see, as C# does, that it is set before it is read."""
    home, declaration = cx.outline.owners[variable], cx.outline.declarations[variable]
    outside = set(cx.outline.enclosing(declaration))
    for store in cx.outline.assigned[variable]:
        between = [parent for parent in cx.outline.enclosing(store) if parent not in outside]
        hidden = any(isinstance(parent, b.Try | b.Expr | b.Loop) for parent in between)
        if hidden or not isinstance(store, b.Assign) or cx.outline.homes[store] is not home:
            return False
    symbol = variable.type.symbol
    return bool(cx.outline.assigned[variable]) and not (symbol is not None and symbol.kind == "struct" and _is_set_in_parts(cx, variable))


def _is_set_in_parts(cx: Scope, variable: Variable) -> bool:
    return any(isinstance(cx.outline.parents[use], b.FieldRef) and use.start < cx.outline.assigned[variable][0].start for use in cx.outline.uses[variable])


def is_set_once(cx: Scope, variable: Variable) -> bool:
    """It is declared without a value, and no path assigns it twice."""
    declaration = cx.outline.declarations.get(variable)
    if not (isinstance(declaration, b.Declare) and declaration.value is None and _is_plainly_assigned(cx, variable)):
        return False
    stores = cx.outline.assigned[variable]
    outside = set(cx.outline.enclosing(declaration))
    repeated = any(isinstance(p, b.ForEach) and p not in outside for store in stores for p in cx.outline.enclosing(store))
    plain = all(isinstance(s, b.Assign) and not s.compound and len(targets(s.target)) == 1 for s in stores)
    return plain and not repeated and all(_exclude_each_other(cx, *pair) for pair in combinations(stores, 2))


def _exclude_each_other(cx: Scope, first: b.Node, second: b.Node) -> bool:
    above = set(cx.outline.enclosing(second))
    return isinstance(next(parent for parent in cx.outline.enclosing(first) if parent in above), b.If | b.Switch)


def _with_default(cx: Scope, variable: Variable) -> rs.Let:
    shape = cx.places.of(variable)
    value = defaults.default_of(cx, shape)
    if value is not None or variable in cx.facts.closures.boxed:
        let = bind(cx, variable, value or defaults.required(cx, shape))
        return let if variable in cx.facts.closures.boxed or shape.type.kind in ("primitive", "string") and not shape.optional else rs.Let(let.pattern, let.value, cx.types.owned(shape))
    return declare_optional(cx, variable)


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
    return [rs.Let(destructure(cx, node.pattern, inner), code, cx.types.present(shape) if literal or _is_gap(code) else None), *inner]
