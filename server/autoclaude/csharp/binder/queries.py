"""Turns query syntax into the LINQ calls that it stands for."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from tree_sitter import Node

from autoclaude.csharp.binder import calls, conversions, expressions, lambdas, lookup, relations
from autoclaude.csharp.binder.building import at, gap, item_of, read, temporary
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import after, child_of, operands_of, part
from autoclaude.csharp.binder.pending import settled
from autoclaude.csharp.binder.shapes import is_sequence, same, tuple_of
from autoclaude.csharp.bound import Expr, Is, OfType, TupleOf
from autoclaude.csharp.symbols import Variable
from autoclaude.csharp.types import BOOL, Type, sequence_of

_Value = Callable[[Context], Expr]


def narrow(cx: Context, items: Expr, wanted: Type, keeps_all: bool) -> Expr | None:
    """`Cast<T>()` and `OfType<T>()`."""
    element = relations.element_of(cx, items.type)
    if element is None:
        return None
    if not keeps_all:
        test = lambdas.synthesized(
            cx, ["item"], lambda _, given: Is(read(given[0]), OfType(temporary("value", wanted)), type=BOOL)
        )
        items = calls.call_member(cx, items, "Where", [test])
    if same(element, wanted):
        return conversions.convert(cx, items, sequence_of(wanted))
    return conversions.select(cx, items, lambda item: conversions.convert(cx, item, wanted, explicit=True))


def query(cx: Context, node: Node) -> Expr:
    first, *clauses = node.named_children
    state = _Query(cx, _source(cx, first), [cx.name(part(first, "name"))])
    while clauses:
        clause = clauses.pop(0)
        # A `select` right after `from` or `join` is that call's result selector.
        merges = clause.type in ("from_clause", "join_clause") and bool(clauses) and clauses[0].type == "select_clause"
        state.add(clause, clauses.pop(0).children[-1] if merges else None, is_first=clause.prev_sibling == first)
        state.items = at(node, state.items)
    return state.items


def _source(cx: Context, clause: Node) -> Expr:
    written, stated = after(clause, "in"), clause.child_by_field_name("type")
    items = expressions.value(cx, written) if written else gap("query")
    return (narrow(cx, items, cx.type(stated), keeps_all=True) if stated else None) or items


def _written(node: Node) -> _Value:
    return lambda cx: expressions.operand(cx, node)


class _Query:
    """Several range variables travel together as one flat anonymous tuple."""

    def __init__(self, cx: Context, items: Expr, names: list[str]) -> None:
        self.cx, self.items, self.names = cx, items, names

    def add(self, clause: Node, selected: Node | None, is_first: bool) -> None:
        match clause.type:
            case "identifier":
                self.names = [self.cx.name(clause)]
            case "where_clause":
                self._call("Where", self._over(_written(clause.children[-1])))
            case "select_clause":
                if is_first or [self.cx.text(clause.children[-1])] != self.names or not is_sequence(self.items.type):
                    self._call("Select", self._over(_written(clause.children[-1])))
            case "group_clause":
                element, key = operands_of(clause)
                kept = [] if [self.cx.text(element)] == self.names else [self._over(_written(element))]
                self._call("GroupBy", self._over(_written(key)), *kept)
            case "order_by_clause":
                for index, key in enumerate(operands_of(clause)):
                    descends = key.next_sibling is not None and key.next_sibling.type == "descending"
                    self._call(("ThenBy" if index else "OrderBy") + "Descending" * descends, self._over(_written(key)))
            case "let_clause":
                name = self.cx.name(part(clause, "name"))
                self._call("Select", self._over(self._together(name, _written(clause.children[-1]))))
                self.names = [*self.names, name]
            case "from_clause":
                self._combine(
                    "SelectMany", [self._over(lambda cx: _source(cx, clause))], part(clause, "name"), selected
                )
            case "join_clause":
                self._join(clause, selected)

    def _join(self, clause: Node, selected: Node | None) -> None:
        name, into = part(clause, "name"), child_of(clause, "join_into_clause")
        outer, inner = after(clause, "on") or clause, after(clause, "equals") or clause
        inner_key = _Query(self.cx, self.items, [self.cx.name(name)])._over(_written(inner))
        given = [_source(self.cx, clause), self._over(_written(outer)), inner_key]
        self._combine("GroupJoin" if into else "Join", given, part(into, "name") if into else name, selected)

    def _combine(self, method: str, given: list[Expr], added: Node, selected: Node | None) -> None:
        name = self.cx.name(added)
        result = _written(selected) if selected else self._together(name, lambda cx: lookup.word_operand(cx, name))
        self._call(method, *given, self._over(result, name))
        self.names = [*self.names, name]

    def _call(self, method: str, *given: Expr) -> None:
        self.items = calls.call_member(self.cx, self.items, method, list(given))

    def _together(self, name: str, added: _Value) -> _Value:
        names = self.names

        def value(cx: Context) -> Expr:
            items = [*(lookup.word_operand(cx, each) for each in names), settled(added(cx))]
            return TupleOf(items, type=tuple_of((each.type for each in items), [*names, name], "anonymous"))

        return value

    def _over(self, value: _Value, *extra: str) -> Expr:
        """A lambda in which the range variables are in scope."""
        names = self.names

        def body(cx: Context, given: list[Variable]) -> Expr:
            row, *others = given
            for index, name in enumerate(names):
                cx.names[name] = row if len(names) == 1 else partial(_column, row, index)
            cx.names.update({each.name: each for each in others})
            return value(cx)

        return lambdas.synthesized(self.cx, [names[0] if len(names) == 1 else "row", *extra], body)


def _column(row: Variable, index: int) -> Expr:
    return item_of(read(row), index) if row.type.kind == "tuple" else gap("query", read(row))
