"""Applies delegates inside a template's closures. A lambda is written out there, under its own parameter names."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.idioms import code_of
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.rust import tree as rs
from autoclaude.rust.walk import walk
from autoclaude.translate import build, coercion, comparisons, errors, expressions, lambdas, locals_, places
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Binding, Value, made

if TYPE_CHECKING:
    from autoclaude.translate.holes import Filling

_BY_KEY = ("OrderBy", "ThenBy", "MinBy", "MaxBy")
_NAME = re.compile(r"\b(?!mut\b)[a-z][a-z_0-9]*\b")


def apply_delegates(filling: Filling, template: rs.Expr) -> rs.Expr:
    filled = _Applier(filling).fill(template)
    assert isinstance(filled, rs.Expr)
    return filled


class _Applier:
    def __init__(self, filling: Filling) -> None:
        self.filling, self.cx = filling, filling.cx
        self.names: dict[str, str] = {}
        """The template's own variables, and what they are called here."""
        self.copied: set[str] = set()
        """Those whose pattern takes the value out of a reference."""
        self.whole: rs.Node | None = None

    def fill(self, node: rs.Node) -> rs.Node:
        match node:
            case rs.Closure():
                return self._closure(node)
            case rs.Name(text) if text in self.names:
                return rs.Name(self.names[text])
            case rs.Call(rs.Hole(name), arguments):
                return self._apply(name, arguments, node is self.whole)
            case rs.MethodCall(rs.Call(rs.Hole(name)) as applied) if self._result(name).category == "sequence":
                filled = self.filling.substitute(replace(node, receiver=build.UNIT), self.fill)
                items = self.fill(applied)
                assert isinstance(filled, rs.MethodCall) and isinstance(items, rs.Expr)
                return replace(filled, receiver=build.method(items, "into_iter"))
        return self.filling.substitute(node, self.fill)

    def _result(self, name: str) -> Shape:
        return self.cx.shape(self.filling.holes[name].node).arguments[-1]

    def _closure(self, node: rs.Closure) -> rs.Expr:
        cx, outer = self.cx, (self.names, self.copied, self.whole)
        calls = [n for n in walk(node.body) if isinstance(n, rs.Call) and isinstance(n.function, rs.Hole)]
        own = [name for parameter in node.parameters for name in _NAME.findall(parameter.partition(":")[0])]
        self.names = self.names | {name: cx.unused(name) for name in own}
        self.copied, self.whole = self.copied - set(own), node.body
        patterns = dict(self.names)
        kept = []
        for call in calls:
            assert isinstance(call.function, rs.Hole)
            function = self.filling.holes[call.function.name].node
            if isinstance(function, b.Lambda):
                kept += cx.outline.captures[function.method]
                for parameter, argument in zip(function.method.parameters, call.arguments, strict=False):
                    self._borrow_name(
                        node,
                        parameter.name and cx.name(parameter),
                        argument,
                        cx.places.of(parameter),
                        patterns,
                        len(calls) == 1,
                    )
        parameters = tuple(_NAME.sub(lambda found: patterns.get(found[0], found[0]), text) for text in node.parameters)

        def make() -> rs.Expr:
            body = self.fill(node.body)
            assert isinstance(body, rs.Expr)
            return replace(node, parameters=parameters, body=body)

        code = lambdas.keeping(cx, dict.fromkeys(kept), make) if node.move else make()
        self.names, self.copied, self.whole = outer
        return code

    def _borrow_name(
        self, node: rs.Closure, name: str, argument: rs.Expr, shape: Shape, patterns: dict[str, str], alone: bool
    ) -> None:
        variable = build.undereferenced(argument)
        if not (alone and isinstance(variable, rs.Name) and variable.text in patterns):
            return
        mentions = sum(part == variable for part in walk(node.body))
        if name == "_" and mentions > 1:
            return
        is_shared_reference = variable.text in node.parameters and "extract_if" not in self.filling.entry.rust
        self.names[variable.text] = patterns[variable.text] = name
        read_once = build.is_deref(argument) and mentions == 1 and name != "_"
        if self.cx.is_copy(shape) and read_once and is_shared_reference and not self.filling.lends_items:
            patterns[variable.text] = f"&{name}"
            self.copied.add(variable.text)

    def _argument(self, argument: rs.Expr, shape: Shape, is_item: bool) -> Value:
        variable = build.undereferenced(argument)
        if isinstance(variable, rs.Name) and variable.text in self.copied:
            return made(rs.Name(self.names[variable.text]), shape)
        code = self.fill(argument)
        assert isinstance(code, rs.Expr)
        code = rs.Unary("*", code) if is_item and self.filling.lends_items else code
        return made(code, shape).but(form="place") if build.is_deref(code) else made(code, shape)

    def _apply(self, name: str, arguments: tuple[rs.Expr, ...], is_whole: bool) -> rs.Expr:
        cx, hole, entry = self.cx, self.filling.holes[name], self.filling.entry
        shape = cx.target(hole.node)
        spelled = next(parameter.type for parameter in entry.parameters if parameter.name == name)
        orders = spelled.name == "Comparison"
        item = entry.owner.arguments[0].name if entry.owner.arguments else ""
        names = [each.name for each in spelled.arguments] * (2 if orders or spelled.name == "IEqualityComparer" else 1)
        values = [
            self._argument(a, part, spelled_as == item).but(integer="usize" if spelled_as == "usize" else "")
            for a, part, spelled_as in zip(arguments, shape.arguments, [*names, *[""] * len(arguments)], strict=False)
        ]
        if isinstance(hole.node, b.Lambda):
            return self._inline(hole.node, values, is_whole, orders)
        assert hole.value is not None
        code = lambdas.applied(cx, hole.value, [coercion.taken(cx, value) for value in values])
        code = errors.propagate(cx, code, hole.node, loud=True) if shape.group.fallible else code
        return comparisons.ordering_of(Value(code, shape.arguments[-1])) if orders else code

    def _inline(self, node: b.Lambda, values: list[Value], is_whole: bool, orders: bool) -> rs.Expr:
        cx, inner = self.cx, list[rs.Node]()
        for parameter, value in zip(node.method.parameters, values, strict=True):
            changes = cx.outline.assigned[parameter] or parameter in cx.facts.closures.boxed
            changes = changes or (parameter in cx.facts.usage.written and not cx.types.is_handle(value.shape))
            if changes or not build.is_simple(value.code):
                inner.append(locals_.bind(cx, parameter, coercion.own(cx, value, cx.places.of(parameter)), value))
            else:
                owns = cx.mark("")[0] if value.form == "value" else None
                cx.bindings[parameter] = Binding(value.but(form="place"), owns)
        if (
            self.filling.lends_items
            and self.filling.entry.name.startswith(_BY_KEY)
            and not inner
            and (key := _lent_key(cx, node))
        ):
            return key
        return lambdas.inlined(cx, node, inner, is_whole, orders)


def _lent_key(cx: Scope, node: b.Lambda) -> rs.Expr | None:
    """A key that is a part of its item need not be copied, since the item outlives the query."""
    match code_of(node.method.body):
        case [b.Return(b.Expr() as key)] if (
            key.type.kind == "string" and not cx.shape(key).optional and not cx.shape(key).is_literal
        ):
            parts = list(b.walk(key))
            plain = all(
                isinstance(p, b.Local | b.TupleItem)
                or (isinstance(p, b.FieldRef) and p.receiver and not places.is_cell(cx, p.field))
                for p in parts
            )
            if plain and all(cx.types.style(cx.shape(p)) != "exception" for p in parts):
                return build.ref(expressions.lower(cx, key).code)
    return None
