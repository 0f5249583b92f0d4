"""Fills the Rust of a lesson that matched."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from autoclaude.catalogue.lessons import SNIPPET
from autoclaude.csharp import bound as b
from autoclaude.csharp.types import Type
from autoclaude.patterns.templates import BORROWS_TEXT, COUNTS, references_to_items, takes_format, with_types
from autoclaude.rust import tree as rs
from autoclaude.rust.templates import parse_template
from autoclaude.rust.variables import bound_names, declared_in, renamed
from autoclaude.rust.walk import children, rebuild, walk
from autoclaude.translate import build, coercion, errors, expressions, formats, lambdas, operators, ordering, sequences
from autoclaude.translate.ported import failures
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Value, behind, made


def taught(cx: Scope, node: b.Taught) -> Value:
    cx.report.patterns[node.lesson] = None
    cx.report.uses.update(_seen_from(cx, node, path) for path in node.imports)
    types = {name: type_argument(cx, each) for name, each in node.types.items()}
    template = _hygienic(cx, parse_template(with_types(_seen_from(cx, node, node.rust), types)))
    counts = Counter(part.name for part in walk(template) if isinstance(part, rs.Hole))
    _keep_order(cx, node, counts, _not_just_once(template))
    code = _Substitution(cx, node, counts).fill(template)
    assert isinstance(code, rs.Expr)
    return _result(cx, node, replace(code, source=rs.Source(node.start, node.end, node.lesson, verbatim=node.verbatim)))


def type_argument(cx: Scope, type_: Type) -> str:
    shape = cx.places.fresh(type_)
    return cx.types.bare(shape) if type_.kind == "declared" else cx.types.owned(shape)


def _seen_from(cx: Scope, node: b.Taught, rust: str) -> str:
    """Another crate knows the one where the lesson was learned by its name."""
    is_away = node.crate and node.crate != cx.report.unit.crate and cx.report.unit.path != SNIPPET
    return re.sub(r"\bcrate::", f"{node.crate}::", rust) if is_away and node.crate.isidentifier() else rust


def _hygienic(cx: Scope, template: rs.Expr) -> rs.Expr:
    """Its own variables must not hide those that its holes use."""
    scopes = (each for each in walk(template) if isinstance(each, rs.Closure))
    harmless = {name for each in scopes if not _holes_in(each) for name in declared_in(each)}
    lets = {name for each in walk(template) if isinstance(each, rs.Let) for name in bound_names(each.pattern)}
    clashing = (name for name in dict.fromkeys(declared_in(template)) if name in lets or name not in harmless)
    return renamed(template, {name: cx.unused(name) for name in clashing if cx.is_taken(name)})


def _holes_in(code: rs.Node) -> set[str]:
    return {each.name for each in walk(code) if isinstance(each, rs.Hole)}


def _not_just_once(template: rs.Expr) -> set[str]:
    """The holes that are in a closure, a loop or a branch."""
    parts: list[rs.Node] = []
    for node in walk(template):
        if isinstance(node, rs.Closure | rs.While):
            parts.append(node)
        elif isinstance(node, rs.If | rs.Match | rs.For) or (
            isinstance(node, rs.Binary) and node.operator in ("&&", "||")
        ):
            parts += children(node)[1:]
    return {name for part in parts for name in _holes_in(part)}


def _result(cx: Scope, node: b.Taught, code: rs.Expr) -> Value:
    shape, last = cx.shape(node), code.name if isinstance(code, rs.MethodCall) else ""
    if not shape.optional and node.type.kind == "string" and (last in BORROWS_TEXT or isinstance(code, rs.Lit)):
        return behind(code, shape, unsized=True)
    return made(code, shape).but(integer="usize" if last in COUNTS and node.type.is_integer else "")


def _keep_order(cx: Scope, node: b.Taught, counts: Counter[str], uncertain: set[str]) -> None:
    """An argument goes into a variable if the template would visibly repeat it, drop it or overtake it."""
    order = list(counts)
    holes = [(name, hole) for name, found in node.holes.items() for hole in found]
    for at, (name, hole) in enumerate(holes):
        ahead = order[: order.index(name)] if name in order else []
        overtaking = (other for key, other in holes[at + 1 :] if key in ahead)
        acts = (counts[name] != 1 or (name in uncertain and not isinstance(hole, b.Lambda))) and ordering.has_effects(
            cx, hole
        )
        if acts or any(ordering.interfere(cx, hole, other) for other in overtaking):
            value = expressions.copied(cx, hole)
            cx.pinned[hole] = value.but(code=cx.spill(value.code, ordering.hint_of(hole)), form="place")


@dataclass
class _Substitution:
    cx: Scope
    node: b.Taught
    counts: Counter[str]
    in_closure: bool = False

    def fill(self, part: rs.Node) -> rs.Node:
        cx, node = self.cx, self.node
        match part:
            case rs.MethodCall(items, name, (rs.Hole(closure, False),)) if depth := references_to_items(items, name):
                called = self._fill_children(part)
                return _with_items_copied(cx, called, node.holes[closure][0], depth)
            case rs.Hole(name):
                return _argument(cx, node.holes[name][0], self.counts[name] == 1, node.required.get(name))
            case rs.Unary("&" | "&mut" as operator, rs.Hole(name)):
                return build.ref(self._place(name, operator == "&mut"), operator == "&mut")
            case rs.Cast(rs.Hole(name), rust) if (digits := _digits(node.holes[name][0], rust)) is not None:
                return digits
            case rs.Cast(rs.Hole(name), rust) if node.holes[name][0].type.is_integer and rust[0] in "iu":
                hole = node.holes[name][0]
                return expressions.or_gap(cx, hole, lambda: coercion.cast(expressions.operand(cx, hole), rust))
            case rs.MethodCall(rs.Hole(name), "as_deref") if node.holes[name][0].type.kind == "string":
                hole = node.holes[name][0]
                return expressions.lent(cx, hole, cx.places.optional(cx.shape(hole)))
            case rs.MethodCall(rs.Hole(name), "into_iter") if node.required.get(name) == "IEnumerable":
                hole = node.holes[name][0]
                return expressions.or_gap(cx, hole, lambda: sequences.owned_items(cx, expressions.lower(cx, hole)))
            case rs.MethodCall(rs.Hole(name)) | rs.Index(rs.Hole(name)) | rs.Field(rs.Hole(name)):
                mutable = name in node.changed or (isinstance(part, rs.MethodCall) and self._may_change(name))
                receiver = build.undereferenced(self._place(name, mutable))
                rest = self._fill_children(replace(part, receiver=build.UNIT))
                assert isinstance(rest, rs.MethodCall | rs.Index | rs.Field)
                return replace(rest, receiver=receiver)
            case rs.Assign(rs.Hole(name), value, operator):
                filled = self._fill_children(rs.Assign(build.UNIT, value, operator))
                assert isinstance(filled, rs.Assign)
                return replace(filled, target=self._place(name, mutable=True))
            case rs.Macro(name, (*before, rs.Lit(spec) | rs.Name(spec), rs.Hole(last, False) as hole)) if (
                spec == '"{}"' and takes_format(name, len(before)) and isinstance(node.holes[last][0], b.Format)
            ):
                return self.fill(rs.Macro(name, (*before, hole)))
            case rs.Macro(name, (*before, rs.Hole(last, False))) if (
                takes_format(name, len(before)) and node.holes[last][0].type.kind == "string"
            ):
                text = node.holes[last][0]
                parts = text.parts if isinstance(text, b.Format) else [b.Placeholder(text)]
                filled = self._fill_children(rs.Macro(name, tuple(before)))
                assert isinstance(filled, rs.Macro)
                return rs.Macro(name, (*filled.arguments, *formats.arguments(cx, parts)))
            case rs.Try(result) if not self.in_closure:
                filled = self.fill(result)
                assert isinstance(filled, rs.Expr)
                # A type that the port chose fails in the port's own way.
                is_theirs = any(hole.type.kind == "mapped" for holes in node.holes.values() for hole in holes[:1])
                return errors.propagate(cx, filled, node, error=failures.current(cx) if is_theirs else None)
            case rs.Closure():
                return replace(self, in_closure=True)._fill_children(part)
        return self._fill_children(part)

    def _may_change(self, name: str) -> bool:
        """A method that is called for its effect is taken to change a receiver that can be changed."""
        is_effect = self.node.type.kind == "void" or _is_statement(self.cx, self.node)
        return is_effect and self.node.holes[name][0].type.kind not in ("primitive", "string")

    def _place(self, name: str, mutable: bool) -> rs.Expr:
        cx, hole = self.cx, self.node.holes[name][0]

        def make() -> rs.Expr:
            value = expressions.lower(cx, hole, mutable and not cx.types.is_handle(cx.shape(hole)))
            if self.node.required.get(name) == "?":
                return value.code if value.optional else build.call("Some", coercion.own(cx, value))
            if value.form == "iterator" and self.node.required.get(name):
                return coercion.own(cx, value)
            return coercion.definite(operators.plain(coercion.inside(cx, value, mutable)))

        return expressions.or_gap(cx, hole, make)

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


def _with_items_copied(cx: Scope, call: rs.Node, hole: b.Expr, depth: int) -> rs.Node:
    """A lambda's body is written for a number, where an iterator gives it references to one."""
    match call:
        case rs.MethodCall(arguments=(rs.Closure((item,)) as closure,)) if isinstance(hole, b.Lambda):
            if cx.is_copy(cx.shape(hole).arguments[0]):
                return replace(call, arguments=(replace(closure, parameters=("&" * depth + item,)),))
    return call


def _digits(hole: b.Expr, rust: str) -> rs.Lit | None:
    """A small literal needs no cast to a wide integer."""
    is_small = isinstance(hole, b.Literal) and hole.type.is_integer and hole.value in range(2**31)
    if not (is_small and isinstance(hole, b.Literal) and rust in ("u32", "i64", "u64", "usize")):
        return None
    return rs.Lit(str(hole.value) if rust == "usize" else f"{hole.value}_{rust}")


def _is_statement(cx: Scope, node: b.Taught) -> bool:
    return isinstance(cx.outline.parents.get(node), b.Evaluate)


def _argument(cx: Scope, hole: b.Expr, once: bool, required: str | None = None) -> rs.Expr:
    """As a person would pass it: a string literal stays a `&str`, and a lambda is a plain closure."""
    if isinstance(hole, b.Lambda):
        return expressions.or_gap(cx, hole, lambda: lambdas.closure(cx, hole, typed=False))
    if isinstance(hole, b.ByRef):
        return expressions.lent(cx, hole.target, mutable=True, exact=True)

    def make() -> rs.Expr:
        value = expressions.lower(cx, hole)
        if required == "?" and not value.optional:
            return build.call("Some", coercion.own(cx, value))
        if required not in (None, "?"):
            value = coercion.present(cx, value)
        value = operators.plain(value)
        if value.unsized and not value.optional:
            return build.ref(value.code)
        return coercion.own(cx, value if once else value.but(movable=False))

    return expressions.or_gap(cx, hole, make)
