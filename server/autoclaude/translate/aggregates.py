"""New tuples, arrays and collections."""

from functools import partial

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.rust import tree as rs
from autoclaude.rust.templates import parse_template
from autoclaude.rust.walk import rebuild
from autoclaude.translate import build, coercion, defaults, expressions, ordering, sequences
from autoclaude.translate.build import call, method
from autoclaude.translate.report import Unsupported
from autoclaude.translate.rust_types import is_multicast
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value


def aggregate(cx: Scope, node: b.TupleOf | b.Collection | b.NewArray) -> Value:
    shape = cx.shape(node)
    if isinstance(node, b.TupleOf):
        return Value(rs.Tuple(tuple(owned_all(cx, node.items))), shape)
    code = _filled(cx, node, shape) if isinstance(node, b.NewArray) else _collection(cx, node, shape)
    return Value(code, shape, bare=True)


def owned_all(cx: Scope, nodes: list[b.Expr]) -> list[rs.Expr]:
    return ordering.in_order(cx, [ordering.Operand(node, partial(expressions.owned, cx, node)) for node in nodes])


def _filled(cx: Scope, node: b.NewArray, shape: Shape) -> rs.Expr:
    element = shape.arguments[0]
    sizes = ordering.in_order(
        cx, [ordering.Operand(n, partial(expressions.owned, cx, n, None, "usize")) for n in node.sizes]
    )
    code = defaults.required(cx, element)
    if not isinstance(cx.outline.parents[node], b.Declare | b.Assign):
        code = typed(cx, code, element)
    for size in reversed(sizes):
        if cx.types.is_handle(element) and not element.optional:
            # Cloning would put one object in every slot.
            code = method(
                method(call("std::iter::repeat_with", build.closure("", code)), "take", size), "collect::<Vec<_>>"
            )
        else:
            code = rs.Macro("vec", (rs.Repeat(code, size),))
    return code


def _collection(cx: Scope, node: b.Collection, shape: Shape) -> rs.Expr:
    library = cx.types.library(shape)
    if node.note:
        cx.report.note(node.note, node.start)
    if shape.type.name.startswith("[,"):
        rows = [item for item in node.items if isinstance(item, b.Collection) and cx.shape(item) is shape]
        return build.vector([_collection(cx, row, shape) for row in rows] if rows else _items(cx, node))
    if library is None or library.literal is None:
        raise Unsupported(f"{shape.type.name} literal")
    name = defaults.without_arguments(cx.types.bare(shape))
    if any(isinstance(item, b.Spread) for item in node.items):
        return method(_chained(cx, node), f"collect::<{name}<{', '.join('_' * len(shape.arguments))}>>")
    items = _items(cx, node)
    if library.literal == "Vec::from($items)":
        return (
            build.vector(items)
            if items or not stands_alone(cx, node)
            else call(f"Vec::<{cx.types.owned(shape.arguments[0])}>::new")
        )
    if not items:
        return call(f"{name}::new")

    def fill(part: rs.Node) -> rs.Node:
        return rs.Array(tuple(items)) if isinstance(part, rs.Hole) else rebuild(part, fill)

    return rebuild(parse_template(library.literal.replace("$Self", name)), fill)


def stands_alone(cx: Scope, node: b.Expr) -> bool:
    """Nothing around it says what its type is."""
    parent = cx.outline.parents.get(node)
    while isinstance(parent, b.Convert):
        parent = cx.outline.parents.get(parent)
    if (
        isinstance(parent, b.LibraryCall)
        and "this" in parent.holes
        and parent.entry.mutates
        and node is not parent.holes["this"]
    ):
        return False
    return isinstance(parent, b.LibraryCall | b.ForEach | b.Element | b.Placeholder)


def _items(cx: Scope, node: b.Collection) -> list[rs.Expr]:
    items = owned_all(cx, node.items)
    if not items:
        return items
    pointers = any(
        cx.types.is_dynamic(part) or part.type.kind == "delegate" for part in cx.target(node.items[0]).parts()
    )
    if pointers and cx.shape(node).type.name not in ("[]", "List"):
        return [typed(cx, code, cx.target(item)) for code, item in zip(items, node.items, strict=True)]
    if not stands_alone(cx, node):
        return items
    return [typed(cx, items[0], cx.target(node.items[0])), *items[1:]]


def typed(cx: Scope, code: rs.Expr, shape: Shape) -> rs.Expr:
    """The first item, which must tell Rust the type of them all."""
    if isinstance(code, rs.Tuple):
        return rs.Tuple(tuple(typed(cx, item, part) for item, part in zip(code.items, shape.arguments, strict=True)))
    is_trait_object = not is_multicast(shape) and (cx.types.is_dynamic(shape) or shape.type.kind == "delegate")
    if isinstance(code, rs.Call | rs.Block) and is_trait_object and not shape.optional:
        return rs.Cast(code, cx.types.present(shape))
    if code == build.NONE:
        return rs.Name(f"None::<{cx.types.present(shape)}>")
    if isinstance(code, rs.Lit) and cx.types.owned(shape) in ("i32", "f64") and code.text.replace(".", "").isdecimal():
        return rs.Lit(code.text + cx.type_if_needed(f"_{cx.types.owned(shape)}"))
    return coercion.settled(Value(code, shape, loose=())) if ordering.is_number(shape) else code


def _chained(cx: Scope, node: b.Collection) -> rs.Expr:
    runs: list[rs.Expr | list[rs.Expr]] = []
    for item in node.items:
        if isinstance(item, b.Spread):
            runs.append(sequences.owned_items(cx, expressions.lower(cx, item.source)))
        elif runs and isinstance(runs[-1], list):
            runs[-1].append(expressions.stated(cx, item))
        else:
            runs.append([expressions.stated(cx, item)])
    first, *others = (rs.Array(tuple(run)) if isinstance(run, list) else run for run in runs)
    code = method(first, "into_iter") if isinstance(first, rs.Array) else first
    for other in others:
        code = method(code, "chain", sequences.into_iterator(other))
    return code


def as_array(code: rs.Expr) -> rs.Expr:
    """For a new `Vec` that is only lent as a slice, or iterated."""
    if isinstance(code, rs.Macro) and code.name == "vec" and isinstance(code.arguments[0], rs.Array):
        return code.arguments[0]
    if isinstance(code, rs.MethodCall) and code.name == "to_vec" and isinstance(code.receiver, rs.MethodCall):
        return code.receiver if code.receiver.name.endswith("_bytes") else code
    return code
