"""Sends each kind of expression to its binder."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial

from tree_sitter import Node

from autoclaude.csharp.binder import (
    aggregates,
    arithmetic,
    asserts,
    assignments,
    branching,
    calls,
    conversions,
    creation,
    formats,
    intrinsics,
    lambdas,
    literals,
    lookup,
    matching,
    queries,
    ranges,
    taught,
    throwing,
)
from autoclaude.csharp.binder.building import as_statements, at, default_of, gap, integer, is_null
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import child_of, operands_of, part
from autoclaude.csharp.binder.pending import Pending, TargetTyped, settled
from autoclaude.csharp.binder.shapes import UNTYPED, awaited, underlying
from autoclaude.csharp.bound import Await, Convert, Expr, Statement
from autoclaude.csharp.types import INT, SIZES, UNKNOWN, Type

_Binder = Callable[[Context, Node], Expr]


def operand(cx: Context, node: Node) -> Expr:
    """It may still be `Pending`."""
    binder = _binders().get(node.type)
    made = binder(cx, node) if binder else gap(node.type.removesuffix("_expression").replace("_", " "))
    return taught.with_result(cx, node, at(node, made))


def value(cx: Context, node: Node) -> Expr:
    return settled(operand(cx, node))


def typed(cx: Context, node: Node, target: Type) -> Expr:
    return conversions.convert(cx, initializer(cx, node, target), target)


def initializer(cx: Context, node: Node, target: Type) -> Expr:
    """An operand where an array's items may stand in bare braces."""
    return (
        aggregates.array_initializer(cx, node, target) if node.type == "initializer_expression" else operand(cx, node)
    )


def effect(cx: Context, node: Node) -> list[Statement]:
    """An expression whose value is unused."""
    if node.type == "assignment_expression":
        made = assignments.assignment(cx, node, used=False)
    elif node.type.endswith("fix_unary_expression") and child_of(node, "++", "--"):
        made = assignments.step(cx, node, used=False)
    else:
        made = value(cx, node)
    return as_statements(at(node, made))


def _postfix(cx: Context, node: Node) -> Expr:
    if node.children[-1].type != "!":
        return assignments.step(cx, node, used=True)
    inner = operand(cx, node.children[0])
    if inner.type.annotated and not isinstance(inner, Pending):
        inner.type = replace(inner.type, annotated=False)
    return inner


def _cast(cx: Context, node: Node) -> Expr:
    made = conversions.convert(cx, operand(cx, part(node, "value")), cx.type(part(node, "type")), explicit=True)
    made.start, made.end = node.byte_range
    return made


def _as(cx: Context, node: Node) -> Expr:
    subject, target = value(cx, part(node, "left")), cx.optional(cx.type(part(node, "right")))
    if is_null(subject) or conversions.standard(cx, subject.type, target):
        return conversions.convert(cx, subject, target)
    return Convert(subject, "try_cast", type=target)


def _default(cx: Context, node: Node) -> Expr:
    written = node.child_by_field_name("type")
    return default_of(cx, cx.type(written)) if written else TargetTyped(partial(default_of, cx), type=UNTYPED)


def _sizeof(cx: Context, node: Node) -> Expr:
    size = SIZES.get(underlying(cx.type(part(node, "type"))).name)
    return integer(size) if size else gap("sizeof", type=INT)


def _reference(cx: Context, node: Node) -> Expr:
    target = value(cx, node.children[-1])
    return gap("ref", target, type=target.type)


def _checked(cx: Context, node: Node) -> Expr:
    return operand(replace(cx, checked=node.children[0].type == "checked"), operands_of(node)[0])


def _await(cx: Context, node: Node) -> Expr:
    task = value(cx, node.children[-1])
    if asserts.holds_its_await(task):
        return task
    result = awaited(task.type)
    if result is None and task.type != UNKNOWN:
        return gap(f"await {task.type.name}", task)
    return Await(task, type=result or UNKNOWN)


@cache
def _binders() -> Mapping[str, _Binder]:
    names = ("identifier", "generic_name", "member_access_expression", "member_binding_expression", "qualified_name")
    return {
        **dict.fromkeys((*names, "element_access_expression", "element_binding_expression"), lookup.name_operand),
        **dict.fromkeys(("this", "base"), lambda cx, _: cx.this()),
        **dict.fromkeys(("string_literal", "verbatim_string_literal", "raw_string_literal"), literals.string_literal),
        **dict.fromkeys(
            ("object_creation_expression", "implicit_object_creation_expression"), creation.object_creation
        ),
        **dict.fromkeys(("array_creation_expression", "stackalloc_expression"), aggregates.array_creation),
        **dict.fromkeys(
            ("implicit_array_creation_expression", "implicit_stackalloc_expression"), aggregates.implicit_array
        ),
        **dict.fromkeys(("lambda_expression", "anonymous_method_expression"), lambdas.lambda_expression),
        **dict.fromkeys(("is_expression", "is_pattern_expression"), matching.is_expression),
        "anonymous_object_creation_expression": aggregates.anonymous_object,
        "as_expression": _as,
        "assignment_expression": assignments.assignment,
        "await_expression": _await,
        "binary_expression": arithmetic.binary_expression,
        "boolean_literal": literals.boolean_literal,
        "cast_expression": _cast,
        "character_literal": literals.character_literal,
        "checked_expression": _checked,
        "collection_expression": aggregates.collection_expression,
        "conditional_access_expression": branching.conditional_access,
        "conditional_expression": branching.conditional,
        "default_expression": _default,
        "integer_literal": literals.integer_literal,
        "interpolated_string_expression": formats.interpolation,
        "invocation_expression": calls.invocation,
        "null_literal": literals.null_literal,
        "parenthesized_expression": lambda cx, node: operand(cx, node.children[1]),
        "postfix_unary_expression": _postfix,
        "prefix_unary_expression": arithmetic.prefix_expression,
        "query_expression": queries.query,
        "range_expression": ranges.range_expression,
        "real_literal": literals.real_literal,
        "ref_expression": _reference,
        "sizeof_expression": _sizeof,
        "switch_expression": branching.switch_value,
        "throw_expression": throwing.throw,
        "tuple_expression": aggregates.tuple_expression,
        "typeof_expression": intrinsics.type_of,
        "with_expression": creation.with_expression,
    }
