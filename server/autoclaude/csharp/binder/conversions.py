"""Which conversions exist, and the nodes that spell them out."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from autoclaude.csharp.binder import (
    calls,
    candidates,
    collection_bases,
    enumerators,
    held_collections,
    lambdas,
    lookup,
    relations,
    variance,
)
from autoclaude.csharp.binder.building import at, gap, item_of, read, reuse, sequence, temporary
from autoclaude.csharp.binder.catalog import CONTRACTS
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.meanings import Candidate
from autoclaude.csharp.binder.pending import Pending, settled
from autoclaude.csharp.binder.shapes import (
    COMPARER_METHODS,
    DECIMAL,
    FLOAT,
    UNTYPED,
    awaited,
    is_comparison,
    is_number,
    is_sequence,
    is_vague,
    same,
    same_constructor,
    underlying,
)
from autoclaude.csharp.bound import (
    ARRAY_COVARIANCE,
    Collection,
    Convert,
    Default,
    Expr,
    IfPresent,
    LibraryCall,
    Literal,
    Statement,
    Throw,
    TupleOf,
    Unknown,
)
from autoclaude.csharp.constants import fold, limits, overflows
from autoclaude.csharp.types import BOOL, CHAR, INT, LONG, NULL, STRING, UNKNOWN, VOID, Type, sequence_of

Step = Callable[[Expr], Expr]
"""A conversion that was found. Finding one changes nothing, so overloads can try many."""

_REALS = ("float", "double")
_WIDER: Mapping[str, tuple[str, ...]] = {
    "sbyte": ("short", "int", "long", "nint", *_REALS),
    "byte": ("short", "ushort", "int", "uint", "long", "ulong", "nint", "nuint", *_REALS),
    "short": ("int", "long", "nint", *_REALS),
    "ushort": ("int", "uint", "long", "ulong", "nint", "nuint", *_REALS),
    "char": ("ushort", "int", "uint", "long", "ulong", "nint", "nuint", *_REALS),
    "int": ("long", "nint", *_REALS),
    "uint": ("long", "ulong", "nuint", *_REALS),
    "nint": ("long", *_REALS),
    "nuint": ("ulong", *_REALS),
    "long": _REALS,
    "ulong": _REALS,
    "float": ("double",),
}


def converts(cx: Context, expr: Expr, target: Type) -> bool:
    return _plan(cx, expr, target, explicit=False) is not None


def convert(cx: Context, expr: Expr, target: Type, explicit: bool = False) -> Expr:
    """Always of the target's type: a conversion that is not known is a gap."""
    if target == UNKNOWN and not isinstance(expr, Pending):
        return expr
    held_collections.note_flow(cx.registry, cx.owner, expr.type, target)
    step = _plan(cx, expr, target, explicit)
    if step is None and isinstance(expr, Pending):
        inside = settled(expr)
        if isinstance(inside, Unknown) and inside.type == UNKNOWN:
            inside.type = target
        return inside if target in (UNKNOWN, inside.type) else _unknown(target)(inside)
    return at(expr, (step or _unknown(target))(expr))


def _unknown(target: Type) -> Step:
    def step(expr: Expr) -> Expr:
        construct = "conversion" if is_vague(expr.type) else f"conversion from {expr.type.name} to {target.name}"
        return at(expr, Unknown(construct, "cast", str(target), arguments=[expr], type=target))

    return step


def _plan(cx: Context, expr: Expr, target: Type, explicit: bool) -> Step | None:
    step = _from_expression(cx, expr, target) or (
        None if isinstance(expr, Pending) else _of_value(cx, expr, target, explicit)
    )
    if step or not isinstance(expr, Pending):
        return step
    if expr.type != UNTYPED and (natural := between(cx, expr.type, target, explicit)):
        return lambda _: natural(settled(expr))
    return None


def _from_expression(cx: Context, expr: Expr, target: Type) -> Step | None:
    """The conversions that depend on more than the type."""
    if isinstance(expr, Pending):
        return (lambda _: expr.become(target)) if expr.accepts(target) else None
    if expr.type == NULL:
        if isinstance(expr, Throw):
            return lambda thrown: thrown
        if target.kind == "nullable" or not cx.is_value(target):
            return lambda null: replace(null, type=target)
        return (lambda _: Default(type=target)) if relations.is_span(cx, target) else None
    if expr.type == UNKNOWN:
        return (lambda unknown: replace(unknown, type=target)) if isinstance(expr, Unknown) else _unknown(target)
    inner = target.unwrapped
    if expr.type.is_integer and expr.type != inner and _fits(expr, inner):
        return _then(_numeric(cx, inner), _simple("wrap", target) if inner is not target else None)
    return None


def _fits(expr: Expr, target: Type) -> bool:
    if target.is_enum:
        return fold(expr) == 0
    if not target.is_integer or not (expr.type == INT or (expr.type == LONG and target.name == "ulong")):
        return False
    value, (low, high) = fold(expr), limits(target.name)
    return isinstance(value, int) and low <= value <= high


def _of_value(cx: Context, expr: Expr, target: Type, explicit: bool) -> Step | None:
    if (
        target.unwrapped == DECIMAL
        and isinstance(expr, Literal)
        and (expr.type.is_integer or (explicit and expr.type.is_float))
    ):
        return _then(_numeric(cx, DECIMAL), _simple("wrap", target) if target != DECIMAL else None)
    return (
        standard(cx, expr.type, target)
        or _user_defined(cx, expr.type, target, False, expr)
        or (_explicit(cx, expr.type, target) or _user_defined(cx, expr.type, target, True, expr) if explicit else None)
    )


def between(cx: Context, source: Type, target: Type, explicit: bool = False) -> Step | None:
    if source == UNKNOWN and target != UNKNOWN:
        return _unknown(target)
    return _of_value(cx, Expr(type=source), target, explicit)


def _then(first: Step, second: Step | None) -> Step:
    return first if second is None else lambda expr: second(at(expr, first(expr)))


def _simple(kind: Any, target: Type) -> Step:
    return lambda expr: Convert(expr, kind, type=target)


def _identity(expr: Expr) -> Expr:
    return expr


def _numeric(cx: Context, target: Type) -> Step:
    def step(expr: Expr) -> Expr:
        made = Convert(expr, "numeric", cx.checked, type=target)
        if isinstance(expr, Literal) and expr.type != CHAR and target != CHAR and not target.is_enum:
            value = fold(made)
            if value is not None and (value == expr.value or target == DECIMAL or target.is_float):
                # The digits of a float would mean another number as a double.
                kept = expr.type != FLOAT or value == int(value)
                return Literal(value, expr.spelling if kept else "", type=target)
        return folded_if_wrapping(cx, made)

    return step


def folded_if_wrapping(cx: Context, expr: Expr) -> Expr:
    """Rust refuses a constant that overflows."""
    if cx.checked is False and overflows(expr):
        wrapped = Literal(fold(expr), type=underlying(expr.type))
        return Convert(wrapped, "numeric", type=expr.type) if expr.type.is_enum else wrapped
    return expr


def standard(cx: Context, source: Type, target: Type) -> Step | None:
    """An implicit conversion that calls no operator."""
    if same(source, target):
        if source.kind == "tuple" and source.labels != target.labels:
            return lambda expr: replace(expr, type=target)
        return _identity
    if source.kind == "primitive" and target.kind == "primitive":
        return _numeric(cx, target) if target.name in _WIDER.get(source.name, ()) else None
    if source in (VOID, UNTYPED, NULL):
        return None
    if target.kind == "nullable":
        step = standard(cx, source.unwrapped, target.unwrapped)
        return step and _lift(step, source, target)
    if target.kind == "object":
        return _simple("upcast", target)
    if source.kind == "tuple" and target.kind == "tuple":
        return _itemwise(cx, source, target, explicit=False)
    if target.kind == "library" and (step := _to_held_collection(cx, source, target)):
        return step
    if is_sequence(target):
        return _enumerate(cx, source, target)
    return _upcast(cx, source, target) or _stand_in(cx, source, target) or _variance(cx, source, target)


def _to_held_collection(cx: Context, source: Type, target: Type) -> Step | None:
    held = collection_bases.type_of(cx.registry, source)
    if held is None or (is_sequence(target) and lookup.visible(cx, source, "GetEnumerator")):
        return None
    step = standard(cx, held, target)
    return step and _then(lambda whole: collection_bases.items_of(cx.registry, whole) or whole, step)


def _lift(step: Step, source: Type, target: Type) -> Step:
    if source.kind != "nullable":
        return _then(step, _simple("wrap", target))

    def lifted(expr: Expr) -> Expr:
        variable = temporary("value", source.unwrapped)
        return IfPresent(expr, variable, step(read(variable)), type=target)

    return lifted


def _itemwise(cx: Context, source: Type, target: Type, explicit: bool) -> Step | None:
    if len(source.arguments) != len(target.arguments):
        return None
    found = [
        between(cx, each, wanted, explicit) for each, wanted in zip(source.arguments, target.arguments, strict=True)
    ]
    steps = [step for step in found if step]

    def spelled_out(expr: Expr) -> Expr:
        before: list[Statement] = []
        if isinstance(expr, TupleOf):
            items = expr.items
        else:
            whole = reuse(expr, before, "tuple")
            items = [item_of(whole(), index) for index in range(len(steps))]
        return sequence(
            before, TupleOf([at(item, step(item)) for step, item in zip(steps, items, strict=True)], type=target)
        )

    return spelled_out if len(steps) == len(found) else None


def _is_covariant(cx: Context, source: Type, target: Type) -> bool:
    if same(source, target):
        return True
    if cx.is_value(source) or cx.is_value(target):
        return False
    return standard(cx, source, target) is not None


def _enumerate(cx: Context, source: Type, target: Type) -> Step | None:
    element, wanted = relations.element_of(cx, source), target.arguments[0]
    if element is None or (cx.library.is_view(source) and element != wanted):
        return None
    own = _identity if is_sequence(source) else _simple("enumerate", sequence_of(element))
    if same(element, wanted):
        return own
    if is_vague(element):
        return _unknown(target)
    if not _is_covariant(cx, element, wanted) and target.written != "IEnumerable":
        return None
    return _then(own, lambda items: select(cx, items, lambda item: convert(cx, item, wanted)))


def select(cx: Context, items: Expr, change: Step) -> Expr:
    selector = lambdas.synthesized(cx, ["item"], lambda _, given: change(read(given[0])))
    return calls.call_member(cx, items, "Select", [selector])


def _upcast(cx: Context, source: Type, target: Type) -> Step | None:
    contract = "IComparer" if is_comparison(target) else target.written
    if contract in COMPARER_METHODS and Type("library", contract, target.arguments[:1]) in relations.supertypes(
        cx, source
    ):
        return lambda comparer: lambdas.from_comparer(cx, comparer, COMPARER_METHODS[contract], target)
    if target.kind == "library" and target.name == "IEnumerator" and target.arguments and source.symbol:
        item = enumerators.item_of(cx.registry, source)
        if item and enumerators.can_adapt(cx, source) and standard(cx, item, target.arguments[0]):
            return lambda own: enumerators.adapted(cx, own, target.arguments[0])
    if source.kind in ("declared", "parameter", "exception"):
        if not any(same(each, target) for each in relations.supertypes(cx, source)):
            return None
        is_opaque = target.kind == "library" and target.name not in CONTRACTS and target.name != "IEnumerator"
        return partial(_copy_to_read, cx, target) if is_opaque else _simple("upcast", target)
    if relations.is_interface(target) and not target.symbol and source.kind in ("primitive", "string", "library"):
        is_disposable = target.name == "IDisposable" and source.kind == "library"
        if is_disposable or (target.name != "IDisposable" and target.arguments in ((), (source,))):
            return _simple("upcast", target)
    if awaited(target) == VOID and awaited(source):
        return _simple("upcast", target)
    return None


def _stand_in(cx: Context, source: Type, target: Type) -> Step | None:
    if target.kind != "library":
        return None
    if relations.is_span(cx, target):
        is_viewable = source.name in ("[]", "string") and cx.library.element(source) == target.arguments[0]
        return _simple("view", target) if is_viewable else None
    wanted, element = cx.library.element(target), cx.library.element(source)
    if not target.written.startswith("I") or wanted is None or element is None or source == STRING:
        return None
    ours, theirs = cx.library.declaration(source), cx.library.declaration(target)
    if ours and theirs and ours.rust == theirs.rust and same(element, wanted) and not is_sequence(source):
        return _simple("stand_in", target)
    # C# lets any collection be an `ICollection<T>`, and lets a read-only one vary, but the Rust types differ.
    is_valid = "Collection" in target.written or source.name in (
        "[]",
        target.name,
        f"Sorted{target.name.removeprefix('Hash')}",
    )
    is_valid |= source.name == "SortedList" and target.name == "Dictionary"
    if not is_valid or is_sequence(source) or not _is_covariant(cx, element, wanted):
        return None

    def mismatch(expr: Expr) -> Expr:
        cx.registry.has_collection_mismatch = True
        return _copy_to_read(cx, target, expr)

    return mismatch


def _copy_to_read(cx: Context, target: Type, collection: Expr) -> Expr:
    """Callers pass several classes, and the method only reads."""
    wanted = cx.library.element(target)
    if not (wanted and target.written.startswith("IReadOnly") and target.origin in cx.registry.method_parameters):
        return _unknown(target)(collection)
    return calls.call_member(cx, convert(cx, collection, sequence_of(wanted)), f"To{target.name}", [])


def _variance(cx: Context, source: Type, target: Type) -> Step | None:
    if not same_constructor(source, target):
        return _through_interface(cx, source, target) if target.symbol and target.arguments else None
    if is_vague(source):
        return _unknown(target)
    pairs = list(zip(source.arguments, target.arguments, strict=True))
    if source.kind == "array" and _is_covariant(cx, *pairs[0]):
        return (lambda array: _widened(cx, array, target)) if source.name == "[]" else _unknown(target)
    if (
        source.kind == "delegate"
        and _is_covariant(cx, *pairs[-1])
        and all(_is_covariant(cx, b, a) for a, b in pairs[:-1])
    ):
        return lambda expr: lambdas.adapt(cx, expr, target)
    if relations.is_interface(source) and all(_varies(cx, source, index, *pair) for index, pair in enumerate(pairs)):
        return (
            (lambda expr: variance.wrapped(cx, expr, target)) if variance.can_wrap(source, target) else _unknown(target)
        )
    return None


def _widened(cx: Context, array: Expr, target: Type) -> Expr:
    """A copy. Of an array that is not new it is a gap, which `plainer` lifts where nothing can tell the two apart."""
    copy = at(array, calls.call_member(cx, convert(cx, array, sequence_of(target.arguments[0])), "ToArray", []))
    is_made = isinstance(array, LibraryCall) and array.entry.name in ("ToArray", "Split")
    return copy if is_made or isinstance(array, Collection) else gap(ARRAY_COVARIANCE, copy, type=target)


def _varies(cx: Context, interface: Type, index: int, source: Type, target: Type) -> bool:
    words = interface.symbol.type_parameters[index].keywords if interface.symbol else {"in", "out"}
    widens = "out" in words and _is_covariant(cx, source, target)
    return same(source, target) or widens or ("in" in words and _is_covariant(cx, target, source))


def _through_interface(cx: Context, source: Type, target: Type) -> Step | None:
    for interface in relations.supertypes(cx, source)[1:]:
        if same_constructor(interface, target) and (step := _variance(cx, interface, target)):
            return _then(_simple("upcast", interface), step)
    return None


def _explicit(cx: Context, source: Type, target: Type) -> Step | None:
    """A conversion that needs a cast and calls no operator."""
    if source.kind == "nullable":
        step = between(cx, source.unwrapped, target.unwrapped, explicit=True)
        if step is None or target.kind == "nullable":
            return step and _lift(step, source, target)
        return _then(_simple("unwrap", source.unwrapped), step)
    if target.kind == "nullable" and cx.is_value(source):
        step = _explicit(cx, source, target.unwrapped)
        return step and _lift(step, source, target)
    if is_number(underlying(source)) and is_number(underlying(target)):
        return _numeric(cx, target)
    if source.kind == "tuple" and target.kind == "tuple":
        return _itemwise(cx, source, target, explicit=True)
    return _simple("downcast", target) if can_narrow(cx, source, target) else None


def can_narrow(cx: Context, source: Type, target: Type) -> bool:
    """Whether a value of one type may turn out to be of the other."""
    if target.kind == "unknown":
        return False
    if source.kind == "object" or relations.is_interface(source) or source in relations.supertypes(cx, target):
        return True
    return source.kind in ("declared", "parameter", "exception") and relations.is_interface(target)


def _user_defined(cx: Context, source: Type, target: Type, explicit: bool, expr: Expr) -> Step | None:
    if not {source.unwrapped.kind, target.unwrapped.kind} & {"declared", "library"}:
        return None
    if source.kind == "nullable":
        step = _user_defined(cx, source.unwrapped, target.unwrapped, explicit, Expr(type=source.unwrapped))
        return _lift(step, source, target) if step and target.kind == "nullable" else None
    names = ("implicit", "explicit") if explicit else ("implicit",)
    if target == BOOL and not explicit and not candidates.operators_of(cx, source, "implicit"):
        # Only a condition can ask for this.
        return _most_specific(cx, expr, target, explicit, candidates.operators_of(cx, source, "true"))
    owners = dict.fromkeys((source, target.unwrapped))
    found = [each for owner in owners for name in names for each in candidates.operators_of(cx, owner, name)]
    if source.name == "[]" and target.kind == "library" and cx.library.element(target):
        # An array as a list or a span is a `stand_in` or a `view`.
        return None
    return _most_specific(cx, expr, target, explicit, found)


def _most_specific(cx: Context, expr: Expr, target: Type, explicit: bool, found: list[Candidate]) -> Step | None:
    def widens(first: Type, second: Type) -> bool:
        return standard(cx, first, second) is not None

    def enters(wanted: Type) -> bool:
        return widens(expr.type, wanted) or (expr.type.is_integer and not wanted.is_enum and _fits(expr, wanted))

    usable = [
        each
        for each in found
        if (enters(each.slots[0].type) or (explicit and widens(each.slots[0].type, expr.type)))
        and (widens(each.result, target) or (explicit and widens(target.unwrapped, each.result)))
    ]

    def narrowest(types: list[Type]) -> Type | None:
        return next((each for each in types if all(widens(each, other) for other in types)), None)

    def widest(types: list[Type]) -> Type | None:
        return next((each for each in types if all(widens(other, each) for other in types)), None)

    inputs, outputs = [each.slots[0].type for each in usable], [each.result for each in usable]
    entered, fitting = [each for each in inputs if enters(each)], [each for each in outputs if widens(each, target)]
    start = expr.type if expr.type in inputs else narrowest(entered) if entered else widest(inputs)
    end = widest(fitting) if fitting else narrowest(outputs)
    chosen = next((each for each in usable if each.slots[0].type == start and each.result == end), None)
    if chosen is None:
        return None

    def step(value: Expr) -> Expr:
        called = at(value, chosen.apply(None, [convert(cx, value, chosen.slots[0].type, explicit=True)]))
        return convert(cx, called, target, explicit=True)

    return step
