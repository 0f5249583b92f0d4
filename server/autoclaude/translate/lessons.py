"""Fills the Rust of a lesson that matched."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from autoclaude.csharp import bound as b
from autoclaude.rust import tree as rs
from autoclaude.rust.templates import parse_template
from autoclaude.rust.walk import rebuild, walk
from autoclaude.translate import build, coercion, expressions, formats, lambdas, operators, ordering
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value, made


def taught(cx: Scope, node: b.Taught) -> Value:
    cx.report.patterns[node.lesson] = None
    template = parse_template(node.rust)
    counts = Counter(part.name for part in walk(template) if isinstance(part, rs.Hole))
    _keep_order(cx, node, counts)
    code = _Substitution(cx, node, counts).fill(template)
    assert isinstance(code, rs.Expr)
    return made(replace(code, source=rs.Source(node.start, node.end, node.lesson)), cx.shape(node))


def _keep_order(cx: Scope, node: b.Taught, counts: Counter[str]) -> None:
    """An argument goes into a variable if the template would visibly repeat it, drop it or overtake it."""
    order = list(counts)
    holes = [(name, hole) for name, found in node.holes.items() for hole in found]
    for at, (name, hole) in enumerate(holes):
        ahead = order[: order.index(name)] if name in order else []
        overtaking = (other for key, other in holes[at + 1 :] if key in ahead)
        acts = counts[name] != 1 and ordering.has_effects(cx, hole)
        if acts or any(ordering.interfere(cx, hole, other) for other in overtaking):
            value = expressions.copied(cx, hole)
            cx.pinned[hole] = value.but(code=cx.spill(value.code, ordering.hint_of(hole)), form="place")


@dataclass
class _Substitution:
    cx: Scope
    node: b.Taught
    counts: Counter[str]

    def fill(self, part: rs.Node) -> rs.Node:
        cx, node = self.cx, self.node
        match part:
            case rs.Hole(name):
                return _argument(cx, node.holes[name][0], self.counts[name] == 1)
            case rs.Unary("&" | "&mut" as operator, rs.Hole(name)):
                return build.ref(_place(cx, node.holes[name][0], operator == "&mut"), operator == "&mut")
            case rs.MethodCall(rs.Hole(name)) | rs.Index(rs.Hole(name)) | rs.Field(rs.Hole(name)):
                mutable = isinstance(part, rs.MethodCall) and (node.type.kind == "void" or _is_statement(cx, node))
                receiver = build.undereferenced(_place(cx, node.holes[name][0], mutable))
                rest = self._fill_children(replace(part, receiver=build.UNIT))
                assert isinstance(rest, rs.MethodCall | rs.Index | rs.Field)
                return replace(rest, receiver=receiver)
            case rs.Macro(name, (rs.Hole(hole, False),)) if _is_template(name, node.holes[hole][0]):
                text = node.holes[hole][0]
                parts = text.parts if isinstance(text, b.Format) else [b.Placeholder(text)]
                return rs.Macro(name, tuple(formats.arguments(cx, parts)))
        return self._fill_children(part)

    def _fill_children(self, part: rs.Node) -> rs.Node:
        """A hole for many arguments is spread last, since it changes the number of children."""
        part = rebuild(part, lambda child: child if isinstance(child, rs.Hole) and child.many else self.fill(child))
        for attribute in ("arguments", "items"):
            items = getattr(part, attribute, ())
            if isinstance(items, tuple) and any(isinstance(item, rs.Hole) for item in items):
                flat: dict[str, Any] = {attribute: tuple(code for item in items for code in self._spread(item))}
                return replace(part, **flat)
        return part

    def _spread(self, item: rs.Node) -> list[rs.Node]:
        if not isinstance(item, rs.Hole):
            return [item]
        return [_argument(self.cx, each, True) for each in self.node.holes[item.name]]


def _is_statement(cx: Scope, node: b.Taught) -> bool:
    return isinstance(cx.outline.parents.get(node), b.Evaluate)


def _is_template(macro: str, hole: b.Expr) -> bool:
    """The macro wants a format string there, which only a literal can be."""
    return macro.rpartition("::")[2] in _FORMATTING and hole.type.kind == "string"


_FORMATTING = ("print", "println", "eprint", "eprintln", "format", "panic", "trace", "debug", "info", "warn", "error")


def _place(cx: Scope, hole: b.Expr, mutable: bool) -> rs.Expr:
    def make() -> rs.Expr:
        changes = mutable and not cx.types.is_handle(cx.shape(hole))
        return coercion.definite(operators.plain(coercion.inside(cx, expressions.lower(cx, hole, changes), mutable)))

    return expressions.or_gap(cx, hole, make)


def _argument(cx: Scope, hole: b.Expr, once: bool) -> rs.Expr:
    """As a person would pass it: a string literal stays a `&str`, and a lambda is a plain closure."""
    if isinstance(hole, b.Lambda):
        return expressions.or_gap(cx, hole, lambda: lambdas.closure(cx, hole, typed=False))
    if isinstance(hole, b.ByRef):
        return build.ref(_place(cx, hole.target, mutable=True), mutable=True)

    def make() -> rs.Expr:
        value = operators.plain(expressions.lower(cx, hole))
        if value.unsized and not value.optional:
            return build.ref(value.code)
        return coercion.own(cx, value if once else value.but(movable=False))

    return expressions.or_gap(cx, hole, make)
