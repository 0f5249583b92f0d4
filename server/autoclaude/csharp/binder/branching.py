"""The expressions that choose: `?:`, `switch`, `??` and `?.`."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from tree_sitter import Node

from autoclaude.csharp.binder import conversions, expressions, matching, relations
from autoclaude.csharp.binder.building import at, is_null, read, temporary
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import child_of, children_of, part
from autoclaude.csharp.binder.pending import Pending, settled
from autoclaude.csharp.binder.shapes import UNTYPED, plain, same
from autoclaude.csharp.bound import Arm, Coalesce, Conditional, Convert, Expr, IfPresent, SwitchValue
from autoclaude.csharp.types import BOOL, UNKNOWN, Type


@dataclass(eq=False)
class Choice(Pending):
    """It has its branches' common type if there is one, and otherwise its context's."""

    cx: Context
    values: list[Expr]
    build: Callable[[list[Expr], Type], Expr]

    def accepts(self, target: Type) -> bool:
        # With a type of its own it is converted as a whole, unless converting each branch comes out the same.
        is_mixed = any(relations.has_type(each) and not same(each.type, self.type) for each in self.values)
        if is_mixed and not same(self.type, target) and conversions.between(self.cx, self.type, target):
            return False
        return all(conversions.converts(self.cx, each, target) for each in self.values)

    def become(self, target: Type) -> Expr:
        return self.build([conversions.convert(self.cx, each, target) for each in self.values], target)

    def settle(self) -> Expr:
        return self.become(UNKNOWN if self.type == UNTYPED else self.type)


def conditional(cx: Context, node: Node) -> Expr:
    condition = expressions.typed(cx, part(node, "condition"), BOOL)
    values = [expressions.operand(cx, part(node, name)) for name in ("consequence", "alternative")]
    natural = relations.best_type(cx, values)
    if natural is None or values[0].type != values[1].type:
        # A constant may fit the other side's type, as in `flag ? 0 : unsigned`.
        fitting = [
            each.type
            for each in values
            if relations.has_type(each) and all(conversions.converts(cx, v, each.type) for v in values)
        ]
        natural = natural or (fitting[0] if len(fitting) == 1 else None)
    return Choice(cx, values, lambda made, type_: Conditional(condition, *made, type=type_), type=natural or UNTYPED)


def switch_value(cx: Context, node: Node) -> Expr:
    subject = expressions.value(cx, node.children[0])
    arms = children_of(node, "switch_expression_arm")
    cases, values = [], []
    for arm in arms:
        inner = cx.nested()
        cases.append(matching.case(inner, arm.children[0], child_of(arm, "when_clause"), subject.type))
        values.append(expressions.operand(inner, arm.children[-1]))

    def build(made: list[Expr], type_: Type) -> Expr:
        return SwitchValue(
            subject, [at(arm, Arm(case, value)) for arm, case, value in zip(arms, cases, made, strict=True)], type=type_
        )

    return Choice(cx, values, build, type=relations.best_type(cx, values) or UNTYPED)


def coalesce(cx: Context, left: Expr, right: Expr) -> Expr:
    left = settled(left)
    if left.type == UNKNOWN and relations.has_type(right):
        left = conversions.convert(cx, left, cx.optional(right.type))
    may_be_null = is_null(right) or right.type.annotated or right.type.kind == "nullable"
    for result in (left.type if may_be_null else plain(left.type), left.type):
        if conversions.converts(cx, right, result):
            return Coalesce(left, conversions.convert(cx, right, result), type=result)
    right = settled(right)
    return Coalesce(_convert_present(cx, left, right.type), right, type=right.type)


def _convert_present(cx: Context, value: Expr, target: Type) -> Expr:
    variable = temporary("value", plain(value.type))
    converted = conversions.convert(cx, read(variable), plain(target))
    if isinstance(converted, Convert) and converted.kind == "upcast" and value.type.kind != "nullable":
        return conversions.convert(cx, value, cx.optional(target))
    return at(value, IfPresent(value, variable, converted, type=cx.optional(target)))


def conditional_access(cx: Context, node: Node) -> Expr:
    return if_present(cx, node, expressions.value)


def if_present(cx: Context, node: Node, finish: Callable[[Context, Node], Expr]) -> Expr:
    """`finish` binds what follows the last `?`."""
    receiver, rest = expressions.value(cx, part(node, "condition")), node.children[-1]
    words = re.findall(r"[^\W\d]\w*", cx.text(part(node, "condition")).partition("(")[0])
    variable = temporary(words[-1] if words and words[-1] != "this" else "value", plain(receiver.type))
    inner = replace(cx, present=variable)
    is_chained = rest.type == "conditional_access_expression"
    access = at(rest, if_present(inner, rest, finish) if is_chained else finish(inner, rest))
    return IfPresent(receiver, variable, access, type=cx.optional(access.type))
