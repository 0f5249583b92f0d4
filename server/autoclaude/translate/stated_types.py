"""When a `let` must state its type, because Rust or the reader could not tell it from the value."""

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.csharp.symbols import Variable
from autoclaude.rust import tree as rs
from autoclaude.rust.walk import walk
from autoclaude.translate import build, ordering
from autoclaude.translate.scope import Scope

INFERRED = ("i32", "f64", "bool", "char")


def annotation(cx: Scope, variable: Variable, code: rs.Expr, rust: str) -> str | None:
    """What follows the colon of its `let`, if anything."""
    if build.is_gap(code):
        return rust
    if not hides_type(cx, variable, code):
        return None
    numbers = filter(ordering.is_number, cx.places.of(variable).parts())
    has_items = not lacks_items(code) or _is_filled_first(cx, variable)
    by_default = has_items and all(cx.types.owned(number) in INFERRED for number in numbers)
    optional = by_default and "dyn " not in rust and not isinstance(code, rs.MethodCall)
    return cx.type_if_needed(rust) if optional else rust


def hides_type(cx: Scope, variable: Variable, code: rs.Expr) -> bool:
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
    return lacks_items(code) or any(map(ordering.is_number, shape.parts()))


def lacks_items(code: rs.Expr) -> bool:
    """Somewhere in it is a `None` or an empty collection, whose type Rust cannot tell."""
    return any(node == build.NONE or _is_empty_collection(node) for node in walk(code))


def _is_empty_collection(code: rs.Node) -> bool:
    match code:
        case rs.Call(rs.Name(function), arguments) if "String::" not in function:
            return not arguments or "with_capacity" in function
    return False


def _is_filled_first(cx: Scope, variable: Variable) -> bool:
    """The empty collection is first used to store an item, which tells Rust the rest of its type."""
    shape, uses = cx.places.of(variable), cx.outline.uses[variable]
    if not uses or shape.shared or shape.optional or not all(_is_evident(cx, part) for part in shape.arguments):
        return False
    first = cx.outline.parents[uses[0]]
    if not isinstance(first, b.LibraryCall) or first.holes.get("this") is not uses[0] or cx.outline.homes[first].parent:
        return False
    store = cx.outline.parents[first]
    if isinstance(store, b.Assign) and store.target is first and not store.compound:
        return len(first.holes) > 1 and not any(use in b.walk(store) for use in uses[1:])
    return first.entry.name in ("Add", "Enqueue", "Push") and not any(use in b.walk(first) for use in uses[1:])


def _is_evident(cx: Scope, shape: Shape) -> bool:
    plain = shape.type.kind in ("primitive", "string", "tuple") or cx.types.style(shape) in ("struct", "cases")
    return plain and not shape.optional and all(_is_evident(cx, part) for part in shape.arguments)
