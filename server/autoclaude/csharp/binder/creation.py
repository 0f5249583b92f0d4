"""`new`, with its object and collection initialisers, and `with`."""

from __future__ import annotations

from functools import partial

from tree_sitter import Node

from autoclaude.csharp.binder import (
    aggregates,
    assignments,
    calls,
    candidates,
    conversions,
    expressions,
    indexing,
    lookup,
    overloads,
    throwing,
)
from autoclaude.csharp.binder.building import Again, as_statements, at, default_of, gap, sequence, spill
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import child_of, children_of, operands_of, part
from autoclaude.csharp.binder.meanings import Argument, Match, Meaning
from autoclaude.csharp.binder.pending import TargetTyped, settled
from autoclaude.csharp.binder.shapes import DECIMAL, UNTYPED, plain
from autoclaude.csharp.bound import (
    Collection,
    Expr,
    FieldRef,
    Intrinsic,
    LibraryCall,
    New,
    Sequence,
    Statement,
    Store,
    TupleOf,
    Unknown,
    With,
)
from autoclaude.csharp.constants import fold
from autoclaude.csharp.symbols import Method
from autoclaude.csharp.types import OBJECT, UNKNOWN, Type


def object_creation(cx: Context, node: Node) -> Expr:
    arguments = overloads.arguments_in(cx, child_of(node, "argument_list"))
    listed = child_of(node, "initializer_expression")

    def create(type_: Type) -> Expr:
        made = at(node, construct(cx, plain(type_), arguments))
        return _initialize(cx, made, operands_of(listed)) if listed else made

    if written := node.child_by_field_name("type"):
        return create(cx.type(written))
    return TargetTyped(lambda target: conversions.convert(cx, create(target), target), type=UNTYPED)


def constructor_match(cx: Context, type_: Type, arguments: list[Argument]) -> Match | None:
    declared = cx.registry.details[type_.symbol].members.get("new", []) if type_.symbol else []
    offered = [candidates.of_method(cx.registry, each, type_) for each in declared if isinstance(each, Method)]
    return overloads.choose(cx, offered, arguments)


def construct(cx: Context, type_: Type, arguments: list[Argument]) -> Expr:
    values = [each.value for each in arguments]
    if type_.kind == "exception":
        return throwing.create(cx, type_, arguments)
    if (match := constructor_match(cx, type_, arguments)) and isinstance(match.candidate.target, Method):
        before: list[Statement] = []
        return sequence(before, New(match.candidate.target, overloads.values_for(cx, match, before), type=type_))
    if match := overloads.choose(cx, candidates.of_library(cx, type_, "new", "constructor"), arguments):
        made = overloads.call(cx, match, None)
        made.type = type_
        return made
    if type_.kind == "delegate" and len(values) == 1:
        return conversions.convert(cx, values[0], type_)
    if type_.kind == "tuple" and len(values) == len(type_.arguments):
        return TupleOf(list(map(partial(conversions.convert, cx), values, type_.arguments)), type=type_)
    if not values and type_.kind in ("object", "parameter"):
        return Intrinsic("new_object" if type_ == OBJECT else "new", [], type=type_)
    if not values and (type_.kind in ("primitive", "tuple") or type_.is_enum or type_ == DECIMAL):
        return default_of(cx, type_)
    return Unknown(f"new {type_.name}", "new", type_.name, None, overloads.loose(arguments), type=type_)


def _initialize(cx: Context, made: Expr, entries: list[Node]) -> Expr:
    if isinstance(made, Sequence):
        return sequence(made.statements, _initialize(cx, made.result, entries))
    if (
        isinstance(made, LibraryCall)
        and not made.entry.parameters
        and aggregates.has_literal(cx, made.type)
        and entries
    ) and (literal := _as_literal(cx, made.type, entries)):
        literal.note = made.entry.note
        return literal
    while isinstance(made, New) and entries and (stored := _store(cx, made.type, entries[0])):
        made.stores.append(stored)
        entries = entries[1:]
    return _apply_all(cx, made, entries)


def _apply_all(cx: Context, made: Expr, entries: list[Node]) -> Expr:
    if not entries:
        return made
    before: list[Statement] = []
    name = made.type.name.rpartition(".")[2]
    again = spill(made, before, name[:1].lower() + name[1:] if name.isidentifier() else "value")
    for entry in entries:
        before += _apply(cx, again, entry)
    return sequence(before, again())


def _is_setting(entry: Node) -> bool:
    return entry.type == "assignment_expression"


def _as_literal(cx: Context, type_: Type, entries: list[Node]) -> Collection | None:
    element = cx.library.element(type_) or UNKNOWN
    is_map = element.name == "KeyValuePair" and len(type_.arguments) == 2
    items: list[Expr] = []
    for entry in entries:
        if not is_map:
            if _is_setting(entry) or entry.type == "initializer_expression":
                return None
            items.append(expressions.typed(cx, entry, element))
            continue
        pair = operands_of(entry) if entry.type == "initializer_expression" else []
        if _is_setting(entry) and part(entry, "left").type == "element_binding_expression":
            pair = [part(entry, "left").named_children[0].children[-1], part(entry, "right")]
        if len(pair) != 2 or pair[1].type == "initializer_expression":
            return None
        items.append(
            at(entry, TupleOf(list(map(partial(expressions.typed, cx), pair, element.arguments)), type=element))
        )
    if _is_setting(entries[0]):
        # An index overwrites where `Add` throws, so they are alike only if the keys differ.
        keys = [_constant_key(item.items[0]) for item in items if isinstance(item, TupleOf)]
        if None in keys or len(set(keys)) < len(keys):
            return None
    return Collection(items, type=type_)


def _constant_key(key: Expr) -> object:
    if isinstance(key, TupleOf):
        items = tuple(map(_constant_key, key.items))
        return None if None in items else items
    return fold(key)


def _store(cx: Context, owner: Type, entry: Node) -> Store | None:
    """`Name = value`, where that only stores."""
    if entry.type not in ("assignment_expression", "with_initializer"):
        return None
    left, right = entry.children[0], entry.children[-1]
    if left.type != "identifier" or right.type == "initializer_expression":
        return None
    written = assignments.place(cx, lookup.member(cx, Expr(type=owner), cx.name(left)), left)
    return (
        at(entry, Store(written.field, expressions.typed(cx, right, written.type)))
        if isinstance(written, FieldRef)
        else None
    )


def _apply(cx: Context, again: Again, entry: Node) -> list[Statement]:
    if entry.type not in ("assignment_expression", "with_initializer"):
        written = operands_of(entry) if entry.type == "initializer_expression" else [entry]
        return as_statements(
            at(entry, calls.call_member(cx, again(), "Add", [expressions.operand(cx, each) for each in written]))
        )
    left, right = entry.children[0], entry.children[-1]

    def member() -> Meaning:
        return (
            lookup.member(cx, again(), cx.name(left))
            if left.type == "identifier"
            else indexing.index(cx, again(), left)
        )

    if right.type == "initializer_expression":
        return [
            each
            for inner in operands_of(right)
            for each in _apply(cx, lambda: settled(lookup.as_operand(cx, member())), inner)
        ]
    return as_statements(
        at(entry, assignments.store(cx, assignments.place(cx, member(), left), expressions.operand(cx, right)))
    )


def with_expression(cx: Context, node: Node) -> Expr:
    source, entries = expressions.value(cx, node.children[0]), children_of(node, "with_initializer")
    if source.type.kind == "tuple":
        return _apply_all(cx, source, entries)
    if source.type.kind not in ("declared", "parameter"):
        return gap("with", source, type=source.type)
    made = at(node, With(source, [], type=plain(source.type)))
    while entries and (stored := _store(cx, source.type, entries[0])):
        made.stores.append(stored)
        entries = entries[1:]
    return _apply_all(cx, made, entries)
