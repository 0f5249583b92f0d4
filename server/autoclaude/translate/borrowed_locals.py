"""Locals that need no value of their own on the heap: references, spans, pieces of a text, and fixed arrays."""

from autoclaude.csharp import bound as b
from autoclaude.csharp.symbols import Method, Variable
from autoclaude.rust import tree as rs
from autoclaude.rust.walk import rebuild, walk
from autoclaude.translate import build, coercion, expressions, stated_types
from autoclaude.translate.report import Unsupported
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Binding, Value, behind


def declare(cx: Scope, variable: Variable, node: b.Expr) -> list[rs.Node]:
    shape, name = cx.places.of(variable), cx.name(variable)
    is_view, reassigned = shape.category == "view", bool(cx.outline.assigned[variable])
    mutable = variable in cx.facts.usage.written and (not is_view or cx.facts.borrows.is_changed_through(variable))
    if variable in cx.facts.usage.unborrowable and not reassigned and not _reads_replaced_span(cx, node):
        return _rename_range(cx, variable, node, mutable)
    found: list[Value] = []

    def make() -> rs.Expr:
        if mutable and is_view:
            refuse_copied_span(cx, *b.walk(node))
        if is_view and isinstance(source := _viewed(cx, node), b.Call) and cx.types.is_handle(cx.shape(source)):
            # Rust would keep the guard for as long as the span, but not the pointer that the guard borrows.
            cx.pinned[source] = expressions.settled(cx, expressions.lower(cx, source), "items")
        value = expressions.lower(cx, node, mutable)
        value = value if shape.optional else coercion.present(cx, value, mutable)
        found.append(coercion.borrowed_option(cx, value, mutable) if value.optional else value)
        if value.optional:
            return found[0].code
        return _view(cx, node, value, mutable) if is_view else _reference(value.code, mutable)

    code = expressions.or_gap(cx, node, make)
    value = found[0] if found else behind(code, shape)
    if value.optional:
        cx.bindings[variable] = Binding(value.but(code=rs.Name(name)))
        return [rs.Let(f"mut {name}" if mutable else name, code)]
    place = value.but(code=build.deref(rs.Name(name)), form="place", unsized=value.unsized or is_view, movable=False)
    cx.bindings[variable] = Binding(place)
    empty = is_view and any(part == rs.Array() for part in walk(code))
    return [rs.Let(f"mut {name}" if reassigned else name, code, cx.types.owned(shape) if empty else None)]


def repoint(cx: Scope, span: Variable, node: b.Expr) -> rs.Expr:
    mutable = cx.facts.borrows.is_changed_through(span)
    code = coercion.inside(cx, expressions.lower(cx, node, mutable), mutable).code
    if span in cx.span_holders and not mutable and _is_made(cx, node):
        holder = rs.Name(cx.span_holders[span])
        cx.prelude.append(rs.Assign(holder, code if isinstance(node, b.Call) else build.method(code, "to_vec")))
        code = holder
    return rs.Assign(build.ref(cx.bindings[span].value.code), build.ref(code, mutable))


def span_holders(cx: Scope, function: Method) -> list[rs.Node]:
    """A span that is pointed at a new value needs a variable that keeps the value, and that outlives the span."""
    lets: list[rs.Node] = []
    for node in cx.outline.nodes[function]:
        match node:
            case b.Assign(b.Local(span) as target, value) if cx.shape(target).category == "view":
                is_own = cx.outline.owners[span] is function and not cx.facts.borrows.is_changed_through(span)
                if is_own and span not in cx.span_holders and _is_made(cx, value):
                    cx.span_holders[span] = cx.fresh(f"{span.name}_items")
                    lets.append(rs.Let(f"mut {cx.span_holders[span]}", None))
                    if span.kind == "parameter" and not span.modifier:
                        lets.append(rs.Let(f"mut {cx.name(span)}", rs.Name(cx.name(span))))
    return lets


def _is_made(cx: Scope, span: b.Expr) -> bool:
    """Its items are in no variable or field."""
    source = _viewed(cx, span)
    return source.type.kind == "string" or isinstance(source, b.Call | b.NewArray | b.Collection)


def _viewed(cx: Scope, span: b.Expr) -> b.Expr:
    match span:
        case b.Convert(source) | b.Slice(source):
            return _viewed(cx, source)
        case b.LibraryCall({"this": source}) if cx.shape(span).category == "view":
            return _viewed(cx, source)
    return span


def refuse_copied_span(cx: Scope, *sources: b.Node) -> None:
    """For a span that is written through. A field or a result holds a copy, which the array would not follow."""
    for source in sources:
        if (
            isinstance(source, b.Call | b.FieldRef)
            and source.type.name == "Span"
            and cx.shape(source).category != "view"
        ):
            raise Unsupported("writing through a span that a field or a method holds")


def _view(cx: Scope, node: b.Expr, items: Value, mutable: bool) -> rs.Expr:
    source, whole = build.undereferenced(items.code), rs.Range(None, None)
    if not mutable and _reads_replaced_span(cx, node):
        return rs.Unary("&", rs.Index(build.method(source, "to_vec"), whole))
    if items.unsized:
        return _reference(items.code, mutable)
    return rs.Unary("&mut" if mutable else "&", rs.Index(source, whole))


def _reference(place: rs.Expr, mutable: bool) -> rs.Expr:
    if mutable and isinstance(build.ref(place), rs.Name):
        # Naming a `&mut` would move it, so it is borrowed anew.
        return rs.Unary("&mut", place)
    return build.ref(place, mutable)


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


def without_copying(items: rs.Expr) -> rs.Expr | None:
    """The `&str`s of an iterator that makes each into a `String`."""
    match items:
        case rs.MethodCall(pieces, "map", (rs.Name("String::from"),)):
            return pieces
    return None


def pieces_of_text(cx: Scope, variable: Variable, items: rs.Expr) -> rs.Expr | None:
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


def can_be_array(cx: Scope, variable: Variable, code: rs.Expr) -> bool:
    """It is only ever indexed, iterated or lent as a slice."""
    shape = cx.places.of(variable)
    fixed = shape.type.name == "[]" or (shape.type.name == "List" and variable not in cx.facts.usage.written)
    plain = all(
        not part.optional and not cx.types.is_dynamic(part) and part.type.kind != "delegate" for part in shape.parts()
    )
    nested = any(part.category == "mutable" for argument in shape.arguments for part in argument.parts())
    captured = variable in cx.facts.closures.kept
    if not fixed or not plain or nested or captured or cx.outline.assigned[variable] or stated_types.lacks_items(code):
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
