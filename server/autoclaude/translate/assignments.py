"""Assignments, as statements and as values."""

from collections.abc import Callable

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.outline import targets
from autoclaude.csharp.facts.sameness import is_swap, same_place
from autoclaude.rust import tree as rs
from autoclaude.rust.walk import mentions
from autoclaude.translate import build, coercion, expressions, formats, library, locals_, ordering, places
from autoclaude.translate.build import call, method
from autoclaude.translate.rust_types import is_multicast
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Binding, Value

_NOT_COMPOUND = ("&&", "||", "==", "!=", "<", "<=", ">", ">=")


def assign(cx: Scope, node: b.Assign) -> rs.Expr:
    """Its value is not used."""
    target = node.target
    if isinstance(target, b.Discard):
        cx.prelude.append(rs.Let("_", expressions.owned(cx, node.value, cx.shape(node.value))))
        return build.UNIT
    if isinstance(target, b.TupleOf):
        return _swap(cx, node) or _assign_each(cx, node)
    if isinstance(target, b.Local) and cx.shape(target).category == "view" and target.variable in cx.bindings:
        mutable = cx.facts.borrows.is_changed_through(target.variable)
        span = coercion.inside(cx, expressions.lower(cx, node.value, mutable), mutable)
        return rs.Assign(build.ref(cx.bindings[target.variable].value.code), build.ref(span.code, mutable))
    _pin_operands(cx, node)
    if node.compound and (shortcut := _in_place(cx, node)) is not None:
        return shortcut
    code = store(cx, target, lambda integer: _new_value(cx, node, integer), node.value)
    match code:
        case rs.Assign(place, rs.Binary(left, operator, right)) if left == place and operator not in _NOT_COMPOUND:
            if node.type.kind == "primitive" or node.type.is_enum:
                return rs.Assign(place, right, f"{operator}=")
    return code


def _new_value(cx: Scope, node: b.Assign, integer: str) -> rs.Expr:
    if not node.compound:
        return expressions.owned(cx, node.value, integer=integer)
    since = len(cx.guards)
    current = expressions.lower(cx, node.target).but(movable=False)
    if len(cx.guards) > since:
        del cx.guards[since:]
        current = expressions.settled(cx, current, ordering.hint_of(node.target))
    cx.current.append(current)
    code = expressions.owned(cx, node.value, integer=integer)
    cx.current.pop()
    return code


def store(cx: Scope, target: b.Expr, make: Callable[[str], rs.Expr], source: b.Expr | None = None) -> rs.Expr:
    """`make` gives the value, in the integer type that the place has."""
    if isinstance(target, b.Local) and target.declares:
        locals_.declare_early(cx, target.variable)
    if isinstance(target, b.LibraryCall) and cx.facts.traits.entries[target].set:
        return library.assign(cx, target, lambda: make(""), source)
    integer = _integer_of(cx, target)
    since = len(cx.guards)
    code = make(integer)
    if (
        len(cx.guards) > since
        and isinstance(target, b.Local)
        and mentions(code, cx.name(target.variable))
        and not cx.is_copy(cx.shape(target))
    ):
        # The guard borrows the very variable that is about to be replaced.
        del cx.guards[since:]
        code = cx.spill(code, f"new_{target.variable.name}")
    start = len(cx.prelude)
    if (found := places.cell_of(cx, target)) is not None:
        return places.write_cell(cx, found[0], _kept(cx, code, start, target, source))
    if isinstance(target, b.Local) and target.variable in cx.bindings:
        binding = cx.bindings[target.variable]
        cx.bindings[target.variable] = Binding(binding.value, binding.mutability, callable=binding.callable)
        if binding.value.optional and not binding.value.shape.optional:
            code = call("Some", code)
        if locals_.is_set_once(cx, target.variable):
            return rs.Assign(binding.value.code, code)
    place = expressions.lower(cx, target, mutable=True)
    return rs.Assign(place.code, _kept(cx, code, start, target, source))


def _kept(cx: Scope, code: rs.Expr, start: int, target: b.Expr, source: b.Expr | None) -> rs.Expr:
    """The value must not see what working out the place did."""
    if len(cx.prelude) == start or source is None or not ordering.interfere(cx, target, source):
        return code
    name = cx.fresh("value")
    cx.prelude.insert(start, rs.Let(name, code))
    return rs.Name(name)


def _integer_of(cx: Scope, target: b.Expr) -> str:
    if isinstance(target, b.Local):
        return cx.bindings[target.variable].value.integer if target.variable in cx.bindings else ""
    return cx.facts.integers.types.get(target.field, "") if isinstance(target, b.FieldRef) else ""


def _pin_operands(cx: Scope, node: b.Assign, twice: bool = False) -> None:
    """C# works out the place once and first, and Rust does so last."""
    for part in _operands_of(node.target):
        acts = ordering.has_effects(cx, part) or not all(map(_is_plain, b.walk(part)))
        overtaken = ordering.changed_during(cx, part, node.value) and not _is_object(cx, part)
        if (acts and (node.compound or twice or ordering.interfere(cx, part, node.value))) or overtaken:
            cx.pinned[part] = expressions.settled(
                cx, _fresh(cx, part), "index" if part.type.is_integer else ordering.hint_of(part)
            )
        elif twice and isinstance(part, b.Local):
            cx.pinned[part] = expressions.lower(cx, part).but(movable=False)


def _fresh(cx: Scope, part: b.Expr) -> Value:
    value = expressions.lower(cx, part)
    if isinstance(part, b.Assign) and part.gives_old and value.form == "value":
        return value
    return (
        value.but(code=cx.spill(coercion.taken(cx, value), "index"), unsized=False, lent=False)
        if build.is_simple(value.code)
        else value
    )


def _is_plain(node: b.Node) -> bool:
    return not isinstance(node, b.Call | b.New | b.Invoke)


def _is_object(cx: Scope, part: b.Expr) -> bool:
    return not coercion.has_value_semantics(cx.shape(part)) and not cx.types.is_handle(cx.shape(part))


def _operands_of(target: b.Expr) -> list[b.Expr]:
    """The parts of a place that are values rather than places themselves."""
    match target:
        case b.Local() | b.This() | b.Literal() | b.FieldRef(None):
            return []
        case b.FieldRef(b.Expr() as source) | b.TupleItem(source) | b.Convert(source, "stand_in" | "unwrap" | "view"):
            return _operands_of(source)
        case b.Element(source, indexes):
            return [*_operands_of(source), *(i.value if isinstance(i, b.FromEnd) else i for i in indexes)]
        case b.LibraryCall(holes, entry) if "this" in holes and entry.kind in ("indexer", "property"):
            others = (
                hole.value if isinstance(hole, b.FromEnd) else hole for name, hole in holes.items() if name != "this"
            )
            return [*_operands_of(holes["this"]), *others]
    return [target]


def _in_place(cx: Scope, node: b.Assign) -> rs.Expr | None:
    target, shape = node.target, cx.shape(node.target)
    settable = isinstance(target, b.LibraryCall) and cx.facts.traits.entries[target].set is not None
    match node.value:
        case b.Binary(b.Current(), "+" | "-" as sign, handler) if is_multicast(shape):
            code = (
                cx.spill(expressions.owned(cx, handler, shape), "handler")
                if ordering.has_effects(cx, handler)
                else expressions.owned(cx, handler, shape)
            )
            handlers = expressions.lower(cx, target, mutable=True).code
            return method(handlers, "add", code) if sign == "+" else method(handlers, "remove", build.ref(code))
        case b.Format([b.Placeholder(b.Current(), None, None), *rest]) if not shape.optional and not settable:
            reads = (n for part in rest if isinstance(part, b.Placeholder) for n in b.walk(part))
            if not any(
                same_place(n, target) or (isinstance(n, b.Call | b.Invoke) and not isinstance(target, b.Local))
                for n in reads
            ):
                return formats.append(cx, lambda: expressions.lower(cx, target, mutable=True).code, rest)
        case b.Coalesce(b.Current(), fallback):
            current = expressions.lower(cx, target)
            if not current.optional:
                return build.UNIT
            filled = cx.nested(lambda: store(cx, target, lambda _: expressions.owned(cx, fallback, shape), fallback))
            return rs.If(method(current.code, "is_none"), rs.Block((filled,)))
        case b.Binary(b.Current(), "+" | "-" | "*" as operator, b.Literal() as amount) if settable:
            assert isinstance(target, b.LibraryCall)
            plain = node.type.kind == "primitive" and not node.value.checked and not cx.facts.integers.wraps(node.value)
            if plain and cx.facts.traits.entries[target].rust_mut and target not in cx.facts.throwing.failing:
                return rs.Assign(
                    expressions.lower(cx, target, mutable=True).code,
                    expressions.owned(cx, amount, shape),
                    f"{operator}=",
                )
    return None


def _swap(cx: Scope, node: b.Assign) -> rs.Expr | None:
    if not is_swap(node):
        return None
    first, second = targets(node.target)
    if isinstance(first, b.Element | b.LibraryCall) and isinstance(second, b.Element | b.LibraryCall):
        (source, *left), (other, *right) = b.children(first), b.children(second)
        listed = isinstance(first, b.Element) or first.entry.rust == "$this[$index]"
        if listed and same_place(source, other) and len(left) == 1 and isinstance(source, b.Expr):
            indexes = [part for part in (*left, *right) if isinstance(part, b.Expr)]
            length = lambda: method(coercion.inside(cx, expressions.lower(cx, source)).code, "len")  # noqa: E731
            operands = [ordering.Operand(source, lambda: places.collection(cx, source, mutable=True).code, "mut")]
            operands += [ordering.Operand(i, lambda i=i: places.position(cx, i, length), hint="index") for i in indexes]  # type: ignore[misc]
            items, *positions = ordering.in_order(cx, operands)
            # `swap` borrows the items before their length could be read.
            positions = [
                cx.spill(code, "index") if isinstance(i, b.FromEnd) else code
                for i, code in zip(indexes, positions, strict=True)
            ]
            return method(items, "swap", *positions)
    simple = all(isinstance(t, b.Local | b.FieldRef) and places.cell_of(cx, t) is None for t in (first, second))
    if simple and not cx.is_copy(cx.shape(first)) and cx.shape(first).optional == cx.shape(second).optional:
        return call(
            "std::mem::swap", *(build.ref(expressions.lower(cx, t, mutable=True).code, True) for t in (first, second))
        )
    return None


def _assign_each(cx: Scope, node: b.Assign) -> rs.Expr:
    assert isinstance(node.target, b.TupleOf)
    leaves, shape = targets(node.target), cx.shape(node.target)
    code = expressions.owned(cx, node.value, shape)
    plain = all(
        isinstance(leaf, b.Local)
        and not leaf.declares
        and places.cell_of(cx, leaf) is None
        and not _integer_of(cx, leaf)
        for leaf in leaves
    )
    if (
        plain
        and leaves == node.target.items
        and all(cx.shape(t).optional == p.optional for t, p in zip(leaves, shape.arguments, strict=True))
    ):
        return rs.Assign(rs.Tuple(tuple(expressions.lower(cx, leaf, mutable=True).code for leaf in leaves)), code)
    parts: list[tuple[b.Expr, Value]] = []

    def pattern(target: b.Expr, position: int) -> str:
        if isinstance(target, b.TupleOf):
            return f"({', '.join(pattern(item, at) for at, item in enumerate(target.items))})"
        if isinstance(target, b.Discard):
            return "_"
        name = cx.fresh(f"new_{ordering.hint_of(target)}")
        part = cx.shape(cx.outline.parents[target]).arguments[position]
        parts.append((target, Value(rs.Name(name), part, optional=part.optional)))
        return name

    cx.prelude.append(rs.Let(pattern(node.target, 0), code))
    for leaf in leaves:
        for part in _operands_of(leaf):
            if ordering.changed_during(cx, part, node) and not _is_object(cx, part):
                cx.pinned[part] = _fresh(cx, part).but(form="place")
    for leaf, value in parts:
        cx.prelude.append(store(cx, leaf, lambda integer: coercion.own(cx, value, cx.shape(leaf), integer)))  # noqa: B023
    return build.UNIT


def assigned_value(cx: Scope, node: b.Assign) -> Value:
    target = node.target
    if node.gives_old and cx.postlude is not None and _can_wait(cx, node):
        with cx.apart() as prelude:
            prelude.append(assign(cx, node))
        cx.postlude.extend(prelude)
        return expressions.lower(cx, target).but(movable=False)
    if isinstance(target, b.Discard):
        return expressions.lower(cx, node.value)
    _pin_operands(cx, node, twice=True)
    if node.gives_old:
        old = expressions.lower(cx, target)
        kept = cx.spill(coercion.definite(old.but(code=coercion.taken(cx, old))), f"old_{ordering.hint_of(target)}")
        cx.prelude.append(assign(cx, node))
        return old.but(code=kept, form="value", loose=None)
    cx.prelude.append(assign(cx, node))
    result = expressions.lower(cx, target).but(movable=False)
    return result if cx.shape(node).optional else coercion.present(cx, result)


def _can_wait(cx: Scope, node: b.Assign) -> bool:
    """Nothing else in the statement can see the variable, so that it may be stepped afterwards."""
    statement = next(parent for parent in cx.outline.enclosing(node) if isinstance(parent, b.Statement))
    others = [n for n in b.walk(statement) if n is not node.target]
    if any(same_place(other, node.target) for other in others) or not isinstance(node.target, b.Local | b.FieldRef):
        return False
    failing = cx.facts.throwing.is_caught(node) and any(cx.facts.throwing.may_throw(n) for n in others)
    private = isinstance(node.target, b.Local) and not any(
        node.target.variable in c for c in cx.outline.captures.values()
    )
    return not failing and (private or all(map(_is_plain, others)))
