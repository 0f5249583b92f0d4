"""Declares local variables: owned, borrowed, or in a cell that closures share."""

from dataclasses import replace
from itertools import combinations

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.outline import targets
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.csharp.symbols import Variable
from autoclaude.rust import tree as rs
from autoclaude.rust.identifiers import screaming
from autoclaude.rust.walk import rebuild, walk
from autoclaude.translate import aggregates, build, coercion, defaults, expressions, lambdas, operators, ordering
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
        return rs.Let(
            cx.name(variable),
            boxed,
            cell if _hides_type(cx, variable, code) or shape.type.kind == "primitive" else None,
        )
    rust = integer or cx.types.owned(shape)
    value = stored(code, shape, integer)
    if rust in ("i32", "f64") and (origin is None or origin.loose is not None) and not _is_gap(code):
        mark, placeholder = cx.mark(rust)
        return rs.Let(cx.declare(variable, value.but(loose=(mark,))), code, placeholder)
    if shape.type.kind == "primitive" and not shape.optional:
        unclear = (origin is None or origin.loose is not None) and rust not in _INFERRED
        return rs.Let(cx.declare(variable, value), code, rust if unclear or _is_gap(code) else None)
    if isinstance(code, rs.MethodCall) and code.name == "collect::<Vec<_>>" and "dyn " not in rust:
        if (pieces := _borrowed_pieces(cx, variable, code.receiver)) is not None:
            code, value = replace(code, receiver=pieces), value.but(shape=cx.places.array_of(cx.types.lent_text))
        return rs.Let(cx.declare(variable, value), replace(code, name="collect"), "Vec<_>")
    if _can_be_array(cx, variable, code) and isinstance(items := aggregates.as_array(code), rs.Array) and items.items:
        first = aggregates.typed(cx, items.items[0], shape.arguments[0])
        return rs.Let(cx.declare(variable, value.but(unsized=True)), rs.Array((first, *items.items[1:])))
    if not (_is_gap(code) or _hides_type(cx, variable, code)):
        return rs.Let(cx.declare(variable, value), code)
    by_default = (not _lacks_items(code) or _is_filled_first(cx, variable)) and all(
        cx.types.owned(part) in _INFERRED for part in shape.parts() if ordering.is_number(part)
    )
    optional = by_default and "dyn " not in rust and not _is_gap(code) and not isinstance(code, rs.MethodCall)
    return rs.Let(cx.declare(variable, value), code, cx.type_if_needed(rust) if optional else rust)


def without_copying(items: rs.Expr) -> rs.Expr | None:
    """The `&str`s of an iterator that makes each into a `String`."""
    copies = isinstance(items, rs.MethodCall) and items.name == "map" and items.arguments == (rs.Name("String::from"),)
    return items.receiver if copies and isinstance(items, rs.MethodCall) else None


def _borrowed_pieces(cx: Scope, variable: Variable, items: rs.Expr) -> rs.Expr | None:
    """The parts of a split text that are only read, while the text itself stays."""
    split = cx.outline.values.get(variable)
    text = split.holes.get("this") if isinstance(split, b.LibraryCall) else None
    if not isinstance(text, b.Local) or cx.outline.assigned[text.variable] or text.variable not in cx.bindings:
        return None
    binding, home = cx.bindings[text.variable], cx.outline.owners[variable]
    stays = binding.mutability is None or cx.facts.borrows.is_last_read(text)
    parents = [cx.outline.parents[use] for use in cx.outline.uses[variable]]
    read = all(isinstance(p, b.Element) or (isinstance(p, b.LibraryCall) and p.entry.name == "Length") for p in parents)
    here = all(cx.outline.homes[use] is home for use in cx.outline.uses[variable])
    plain = stays and read and here and not binding.boxed and variable not in cx.facts.usage.written
    return without_copying(items) if plain and not cx.outline.assigned[variable] else None


def _is_filled_first(cx: Scope, variable: Variable) -> bool:
    """The empty collection is first used to store an item, which tells Rust the rest of its type."""
    shape, uses = cx.places.of(variable), cx.outline.uses[variable]
    if not uses or shape.shared or shape.optional or not all(_is_evident(cx, part) for part in shape.arguments):
        return False
    call_ = cx.outline.parents[uses[0]]
    if not isinstance(call_, b.LibraryCall) or call_.holes.get("this") is not uses[0] or cx.outline.homes[call_].parent:
        return False
    store = cx.outline.parents[call_]
    assigns = isinstance(store, b.Assign) and store.target is call_ and not store.compound
    whole = store if assigns else call_
    alone = not any(use in b.walk(whole) for use in uses[1:])
    return alone and (assigns or call_.entry.name in ("Add", "Enqueue", "Push")) and len(call_.holes) > assigns


def _is_evident(cx: Scope, shape: Shape) -> bool:
    plain = shape.type.kind in ("primitive", "string", "tuple") or cx.types.style(shape) in ("struct", "cases")
    return plain and not shape.optional and all(_is_evident(cx, part) for part in shape.arguments)


def _can_be_array(cx: Scope, variable: Variable, code: rs.Expr) -> bool:
    """It is only ever indexed, iterated or lent as a slice."""
    shape = cx.places.of(variable)
    fixed = shape.type.name == "[]" or (shape.type.name == "List" and variable not in cx.facts.usage.written)
    plain = all(
        not part.optional and not cx.types.is_dynamic(part) and part.type.kind != "delegate" for part in shape.parts()
    )
    nested = any(part.category == "mutable" for argument in shape.arguments for part in argument.parts())
    captured = any(variable in cx.outline.captures[method] for method in cx.facts.closures.escaping)
    if not fixed or not plain or nested or captured or cx.outline.assigned[variable] or _lacks_items(code):
        return False
    return all(_only_lends(cx, use) for use in cx.outline.uses[variable])


def _only_lends(cx: Scope, use: b.Expr) -> bool:
    parent = cx.outline.parents[use]
    if isinstance(parent, b.Convert) and parent.kind in ("enumerate", "view", "stand_in"):
        return _only_lends(cx, parent)
    if isinstance(parent, b.Call) and use in parent.arguments:
        parameter = parent.method.parameters[parent.arguments.index(use)]
        return cx.facts.borrows.mode(parameter) != "own" and cx.types.is_unsized(cx.places.of(parameter))
    if isinstance(parent, b.LibraryCall):
        return use is parent.holes.get("this") or (
            parent.entry.static and parent.entry.owner.name in ("string", "Array")
        )
    return isinstance(parent, b.Element | b.ForEach | b.Slice | b.Spread)


def _lacks_items(code: rs.Expr) -> bool:
    """Somewhere in it is a `None` or an empty collection, whose type Rust cannot tell."""
    generic = (n for n in walk(code) if isinstance(n, rs.Call) and isinstance(n.function, rs.Name))
    empty = any(
        (not n.arguments or "with_capacity" in str(n.function)) and "String::" not in str(n.function) for n in generic
    )
    return empty or any(node == build.NONE for node in walk(code))


def _is_gap(code: rs.Expr) -> bool:
    return isinstance(code, rs.Macro) and code.name == "todo"


def _hides_type(cx: Scope, variable: Variable, code: rs.Expr) -> bool:
    """The value alone does not tell Rust, or the reader, its whole type."""
    shape = cx.places.of(variable)
    source = cx.outline.values.get(variable)
    if any(part.type.kind == "delegate" or cx.types.is_dynamic(part) for part in shape.parts()):
        settled = isinstance(source, b.Call | b.FieldRef | b.Element | b.Local) or (
            isinstance(source, b.LibraryCall) and "this" in source.holes
        )
        return not settled or (isinstance(code, rs.MethodCall) and "collect" in code.name)
    if isinstance(code, rs.Name | rs.Field | rs.Index | rs.Try | rs.MethodCall) and code != build.NONE:
        return False
    if isinstance(source, b.Call | b.New) or not (shape.arguments or shape.optional or "<" in cx.types.owned(shape)):
        return False
    return _lacks_items(code) or any(map(ordering.is_number, shape.parts()))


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
    mutable = variable in cx.facts.usage.written and (
        shape.category != "view" or cx.facts.borrows.is_changed_through(variable)
    )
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
        if shape.category == "view" and not mutable and _reads_replaced_span(cx, node):
            return rs.Unary(
                "&", rs.Index(build.method(build.undereferenced(value.code), "to_vec"), rs.Range(None, None))
            )
        if shape.category == "view" and not value.unsized:
            return rs.Unary(
                "&mut" if mutable else "&", rs.Index(build.undereferenced(value.code), rs.Range(None, None))
            )
        if mutable and isinstance(build.ref(value.code), rs.Name):
            return rs.Unary("&mut", value.code)
        return build.ref(value.code, mutable)

    code = expressions.or_gap(cx, node, make)
    value = found[0] if found else behind(code, shape)
    if value.optional:
        cx.bindings[variable] = Binding(value.but(code=rs.Name(name)))
        return [rs.Let("mut " * mutable + name, code)]
    unsized = value.unsized or shape.category == "view"
    cx.bindings[variable] = Binding(
        value.but(code=build.deref(rs.Name(name)), form="place", unsized=unsized, movable=False)
    )
    empty = shape.category == "view" and any(part == rs.Array() for part in walk(code))
    return [rs.Let("mut " * bool(cx.outline.assigned[variable]) + name, code, cx.types.owned(shape) if empty else None)]


def _reads_replaced_span(cx: Scope, node: b.Expr) -> bool:
    """A field keeps a copy of its span, which a local cannot borrow while the field is assigned."""
    read = {part.field for part in b.walk(node) if isinstance(part, b.FieldRef) and part.field.type.name == "Span"}
    steps = b.walk(cx.top.body) if read and cx.top.body else ()
    return any(
        isinstance(step, b.Assign) and isinstance(step.target, b.FieldRef) and step.target.field in read
        for step in steps
    )


def _rename_range(cx: Scope, variable: Variable, node: b.Expr, mutable: bool) -> list[rs.Node]:
    """A span that is used in turn with its array borrows it anew each time."""

    def fixed(code: rs.Node) -> rs.Node:
        if isinstance(code, rs.Range):
            low, high = (
                cx.spill(end, "bound") if end and not isinstance(end, rs.Lit) else end for end in (code.low, code.high)
            )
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
    return bool(cx.outline.assigned[variable]) and not (
        symbol is not None and symbol.kind == "struct" and _is_set_in_parts(cx, variable)
    )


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
    if value is not None or variable in cx.facts.closures.boxed:
        let = bind(cx, variable, value or defaults.required(cx, shape))
        return (
            let
            if variable in cx.facts.closures.boxed
            or (shape.type.kind in ("primitive", "string") and not shape.optional)
            else rs.Let(let.pattern, let.value, cx.types.owned(shape))
        )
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
    return [
        rs.Let(
            destructure(cx, node.pattern, inner), code, cx.types.present(shape) if literal or _is_gap(code) else None
        ),
        *inner,
    ]
