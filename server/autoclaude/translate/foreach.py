"""`foreach`, which borrows its items, indexes an array that changes, or owns them."""

from typing import Literal

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.modified_loops import is_checked, resizing_calls
from autoclaude.csharp.facts.outline import declared_by
from autoclaude.csharp.symbols import Variable
from autoclaude.rust import tree as rs
from autoclaude.translate import (
    borrowed_locals,
    build,
    coercion,
    errors,
    expressions,
    locals_,
    ordering,
    sequences,
    statements,
)
from autoclaude.translate.build import call, method
from autoclaude.translate.rust_types import is_lazy
from autoclaude.translate.scope import Breakable, Cleanup, Scope
from autoclaude.translate.values import Binding, Value, behind, stored

_References = Literal["whole", "each"] | None


def lower(cx: Scope, node: b.ForEach) -> list[rs.Node]:
    label, inner = cx.label("outer"), list[rs.Node]()
    variables = list(filter(None, map(declared_by, b.walk(node.pattern))))
    lender = cx.facts.borrows.lender(node)
    found: list[str] = []

    def make() -> rs.Expr:
        if lender is not None and variables and all(variable in cx.facts.usage.borrowing for variable in variables):
            pattern, items = _borrowing(cx, node, lender)
        elif lender is not None and _is_changing_array(cx, lender, node.body):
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

    def loop(source: rs.Expr) -> rs.Node:
        with cx.inside(Breakable(label)):
            return rs.For(found[0], source, rs.Block((*inner, *statements.lower_all(cx, node.body.statements))), label)

    if build.is_gap(items) or not _must_end_before_cleanups(cx, node):
        return [loop(items)]
    name = cx.fresh("items")
    with cx.inside(Cleanup(b.Block([]), name)):
        steps = (rs.Let(f"mut {name}", method(items, "into_iter")), loop(method(rs.Name(name), "by_ref")))
    return [*steps, call("drop", rs.Name(name))]


def _must_end_before_cleanups(cx: Scope, node: b.ForEach) -> bool:
    """A jump out of the loop runs a `finally` around it, and the source may have its own, which C# runs first."""
    closures = cx.facts.closures
    return (
        closures.iterators_clean_up
        and any(isinstance(frame, Cleanup) for frame in cx.exit.frames)
        and any(isinstance(step, b.Return | b.Yield) for step in b.walk(node.body, into_functions=False))
        and (closures.runs_code(node.source) or any(isinstance(part, b.Lambda) for part in b.walk(node.source)))
    )


def _is_changing_array(cx: Scope, source: b.Expr, body: b.Block) -> bool:
    is_array = isinstance(source, b.Local | b.FieldRef | b.Element) and source.type.name == "[]"
    return is_array and ordering.changed_during(cx, source, body) and not ordering.replaced_during(cx, source, body)


def _borrowing(cx: Scope, node: b.ForEach, lender: b.Expr) -> tuple[str, rs.Expr]:
    variables = list(filter(None, map(declared_by, b.walk(node.pattern))))
    mutable = any(variable in cx.facts.usage.written for variable in variables)
    collection = coercion.inside(cx, expressions.lower(cx, lender, mutable and not cx.shape(lender).shared), mutable)
    library = cx.types.library(collection.shape)
    assert library is not None
    template = library.item_muts if mutable and library.item_muts else library.item_refs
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
    if pairs and isinstance(node.pattern, b.Anything) and node.pattern.variable is not None:
        return _lent_pair(cx, node.pattern.variable), items
    references: _References = "each" if pairs else "whole"
    return _lent_pattern(cx, node.pattern, None if mutable else references), items


def _lent_pair(cx: Scope, variable: Variable) -> str:
    """A map lends its key and its value apart, so the one variable becomes two."""
    shape = cx.places.of(variable)
    names = [cx.fresh(f"{variable.name}_{part}" if cx.is_taken(part) else part) for part in ("key", "value")]
    parts = tuple(
        behind(rs.Name(name), part).but(optional=part.optional)
        for name, part in zip(names, shape.arguments, strict=True)
    )
    whole = rs.Tuple(tuple(coercion.taken(cx, part) for part in parts))
    cx.bindings[variable] = Binding(Value(whole, shape, items=parts))
    return f"({', '.join(names)})"


def _may_be_unique(cx: Scope, collection: b.Expr) -> bool:
    """Looping over a `&mut` itself would move it, and would lend each item mutably."""
    return not isinstance(collection, b.FieldRef) and (
        not isinstance(collection, b.Local) or collection.variable in cx.facts.usage.written
    )


def _lent_pattern(cx: Scope, pattern: b.Pattern, references: _References) -> str:
    """`references` says whether the `whole` item is one, or `each` of its parts. A copy is then taken by `&`."""
    shape = cx.shape(pattern)
    if references == "whole" and cx.is_copy(shape):
        return "&" + locals_.destructure(cx, pattern, [])
    if isinstance(pattern, b.TuplePattern):
        inner: _References = "whole" if references == "each" else None
        return f"({', '.join(_lent_pattern(cx, item, inner) for item in pattern.items)})"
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
    items = _owned_items(cx, node, source)
    variable = node.pattern.variable if isinstance(node.pattern, b.Anything) else None
    if source.unhurried and variable is not None and (pieces := borrowed_locals.without_copying(items)) is not None:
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


def _owned_items(cx: Scope, node: b.ForEach, source: Value) -> rs.Expr:
    """They are gathered first if the body could not run while their source is borrowed."""
    clashes = bool(cx.guards) or _body_changes(cx, node, source)
    runs_code = cx.facts.closures.runs_code(node.source)
    if clashes and not cx.guards and any(isinstance(part, b.Lambda) for part in b.walk(node.source)):
        cx.report.note("The query runs before the loop, and so does not see what the loop changes.", node.start)
    if source.form != "iterator" and resizing_calls(node) and not is_checked(node):
        cx.report.note(
            "If the loop changes its own collection and goes on, C# throws and the Rust does not.", node.start
        )
    if clashes and source.form != "iterator" and sequences.is_slice(cx, source):
        items = coercion.taken(cx, coercion.inside(cx, source))
    else:
        items = sequences.owned_items(cx, source, cx.shape(node.pattern))
        gathers = (clashes or cx.guards) and source.shape.type.symbol is None and not runs_code
        items = method(items, "collect::<Vec<_>>") if gathers else sequences.into_iterator(items)
    return cx.spill(items, "items") if cx.guards and not runs_code else items


def _body_changes(cx: Scope, node: b.ForEach, source: Value) -> bool:
    is_stored_query = is_lazy(source.shape) and source.form != "iterator"
    if source.form == "value" or source.movable or is_stored_query:
        return False
    borrowed = (node.source, cx.facts.borrows.lender(node) or node.source)
    return any(ordering.borrows_what_changes(cx, part, node.body) for part in borrowed)
