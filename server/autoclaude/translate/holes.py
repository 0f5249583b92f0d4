"""Fills a catalogue template. How a hole is written there says whether it is owned, borrowed, read or called."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.paths import gives_place
from autoclaude.rust import tree as rs
from autoclaude.rust.walk import rebuild
from autoclaude.translate import (
    aggregates,
    applications,
    build,
    coercion,
    formats,
    hole_values,
    ordering,
    templates,
)
from autoclaude.translate.build import method
from autoclaude.translate.ordering import Operand
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Mark, Value

_COMPARING = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}


@dataclass
class Hole:
    name: str
    node: b.Expr
    spelled: str
    """The name of its type in the catalogue's signature."""
    uses: list[templates.Use]
    repeated: bool
    """It is named more than once, or inside a closure."""
    nullable: bool
    """The signature has it as `T?`."""
    value: Value | None = None
    arguments: tuple[rs.Expr, ...] = ()
    """For a format: the text and the values that a macro takes."""


class Filling:
    def __init__(self, cx: Scope, node: b.LibraryCall, template: rs.Expr, mutable: bool) -> None:
        self.cx, self.node, self.template = cx, node, template
        self.entry = cx.facts.traits.entries[node]
        self.lends_items = False
        self._survey = templates.Survey(template)
        self.changed = {*self.entry.mutates, *self._survey.changed, *(self._lenders() if mutable else ())}
        self.holes = {name: self._hole(name, argument) for name, argument in node.holes.items()}
        self._extra: dict[str, rs.Expr] = {}

    def _lenders(self) -> set[str]:
        """The holes that change when the result does."""
        if self.cx.shape(self.node).category == "view":
            return {"this"} if "this" in self.node.holes else {"this", next(iter(self.node.holes), "")}
        return {"this"} if gives_place(self.entry) or self.entry.set else set()

    def _hole(self, name: str, node: b.Expr) -> Hole:
        parameter = next((each for each in self.entry.parameters if each.name == name), None)
        if parameter is None:
            spelled = self.entry.owner.name
        else:
            spelled = "[]" if parameter.modifier == "params" else parameter.type.name
        uses = self._survey.uses[name]
        repeated = len(uses) > 1 or name in self._survey.enclosed
        return Hole(name, node, spelled, uses, repeated, nullable=parameter is not None and parameter.type.name == "?")

    def fill(self, assigned: tuple[b.Expr, Callable[[], rs.Expr]] | None = None) -> rs.Expr:
        cx = self.cx
        holes = [hole for hole in self.holes.values() if self._is_evaluated(hole)]
        operands = [self._operand(hole, later=holes[at + 1 :]) for at, hole in enumerate(holes)]
        if assigned is not None:
            operands.append(Operand(*assigned))
        codes = ordering.in_order(cx, operands)
        for hole, code in zip(holes, codes, strict=False):
            if hole.value is not None and hole.value.code is not code:
                hole.value = hole.value.but(code=code)
        if assigned is not None:
            self._extra["value"] = codes[-1]
        code = templates.simplified(applications.apply_delegates(self, self.template))
        match code:
            case rs.Call(rs.Name("dotnet::push_char"), (text, unit)) if not cx.facts.has_surrogates:
                return method(build.deref(text), "push", unit)
            case rs.Call(rs.Name("dotnet::utf8"), (text,)) if not (
                cx.facts.has_surrogates and cx.facts.is_whole_program
            ):
                return method(method(build.deref(text), "as_bytes"), "to_vec")
        return code

    def _is_evaluated(self, hole: Hole) -> bool:
        if isinstance(hole.node, b.ByRef) and not hole.uses:
            return False
        if "called" in hole.uses:
            return not isinstance(hole.node, b.Lambda)
        return bool(hole.uses) or ordering.has_effects(self.cx, hole.node)

    def _operand(self, hole: Hole, later: list[Hole]) -> Operand:
        mutable = "mut" in hole.uses or hole.name in self.changed
        borrow = self._borrow(hole, mutable)
        overtaken = not borrow and any(self._overtakes(other, hole) for other in later)
        needs_length = isinstance(hole.node, b.FromEnd) and "this" in self.changed
        early = overtaken or needs_length or not hole.uses
        hint = "index" if hole.spelled == "usize" else ""
        return Operand(hole.node, partial(self._lower, hole, mutable), borrow, early, hint)

    def _overtakes(self, later: Hole, hole: Hole) -> bool:
        """The template turns C#'s order round, and it would show."""
        is_first = self._survey.position(later.name) < self._survey.position(hole.name)
        return is_first and ordering.interfere(self.cx, hole.node, later.node)

    def _borrow(self, hole: Hole, mutable: bool) -> ordering.Borrow:
        stays = (mutable or "own" not in hole.uses) and not self.cx.is_copy(self.cx.shape(hole.node))
        if not stays and not isinstance(hole.node, b.ByRef):
            return ""
        if not mutable:
            return "ref"
        on_hole = isinstance(self.template, rs.MethodCall) and isinstance(self.template.receiver, rs.Hole)
        edits_list = hole.spelled == "List" and self.entry.name in ("Add", "Insert", "RemoveAt")
        return "receiver" if on_hole and edits_list and hole.uses[:1] == ["receiver"] else "mut"

    def _lower(self, hole: Hole, mutable: bool) -> rs.Expr:
        if hole.spelled == "format":
            assert isinstance(hole.node, b.Format)
            hole.arguments = tuple(formats.arguments(self.cx, hole.node.parts))
            return rs.Tuple(hole.arguments)
        hole.value = hole_values.lower(self, hole, mutable)
        return hole.value.code

    def substitute(self, node: rs.Node, inner: Callable[[rs.Node], rs.Node]) -> rs.Node:
        """The node with its own holes filled. `inner` fills those further down."""
        match node:
            case rs.Hole(name) if name in self._extra:
                return self._extra[name]
            case rs.Hole(name):
                return self._owned(name)
            case rs.Unary("&" | "&mut" as operator, rs.Hole(name)) if name in self.holes:
                return _reference(operator, self._filled(name))
            case rs.MethodCall(rs.Hole(name), test, (rs.Unary("&", rs.Hole(other)),)) if test in _COMPARING:
                return rs.Binary(self._filled(name).code, _COMPARING[test], self._filled(other).code)
            case rs.MethodCall(rs.Hole(name)) | rs.Index(rs.Hole(name)) | rs.Field(rs.Hole(name)) if name in self.holes:
                receiver = self._receiver(node, self._filled(name))
                return replace(rebuild(replace(node, receiver=build.UNIT), inner), receiver=receiver)
            case rs.Macro(name, arguments) if any(self._is_format(argument) for argument in arguments):
                parts = [part for argument in arguments for part in self._spread(argument, inner)]
                return rs.Macro(name, tuple(part for part in parts if isinstance(part, rs.Expr)))
            case rs.Cast(rs.Hole(name), rust) if name in self.holes and self._filled(name).number:
                return _cast(self._filled(name), rust)
        return rebuild(node, inner)

    def _receiver(self, member: rs.Node, value: Value) -> rs.Expr:
        code = coercion.definite(value)
        compares = isinstance(member, rs.MethodCall) and member.name in ("min", "max", "clamp", "cmp", "eq")
        by_value = bool(value.number) or (compares and self.cx.is_copy(value.shape))
        return code if by_value else build.undereferenced(code)

    def _spread(self, argument: rs.Node, inner: Callable[[rs.Node], rs.Node]) -> tuple[rs.Node, ...]:
        if isinstance(argument, rs.Hole) and self._is_format(argument):
            return self.holes[argument.name].arguments
        return (inner(argument),)

    def _is_format(self, node: rs.Node) -> bool:
        return isinstance(node, rs.Hole) and node.name in self.holes and self.holes[node.name].spelled == "format"

    def _filled(self, name: str) -> Value:
        value = self.holes[name].value
        assert value is not None
        return value

    def _owned(self, name: str) -> rs.Expr:
        hole, value = self.holes[name], self._filled(name)
        if value.form == "iterator" or value.lent:
            return value.code
        if hole.spelled in ("str", "text") or self.cx.target(hole.node).category == "view":
            return build.ref(value.code)
        if value.number:
            return value.code if value.number in ("i32", "f64", "usize") else coercion.settled(value)
        return coercion.taken(self.cx, value.but(movable=False) if hole.repeated else value)

    def looseness(self, code: rs.Expr) -> tuple[Mark, ...] | None:
        """Arithmetic on holes is as loosely typed as they are."""
        values = [hole.value for hole in self.holes.values() if hole.value is not None]
        if isinstance(code, rs.Binary | rs.Unary | rs.Range) and any(value.loose is not None for value in values):
            return tuple(mark for value in values for mark in value.loose or ())
        return None


def _reference(operator: str, value: Value) -> rs.Expr:
    exact = build.is_guard(build.undereferenced(value.code)) and value.shape.category != "mutable"
    code = aggregates.as_array(value.code) if value.bare or value.shape.category == "view" else value.code
    return rs.Unary(operator, code) if exact else build.ref(code, operator == "&mut")


def _cast(value: Value, rust: str) -> rs.Expr:
    if rust[0] in "ui" and value.shape.type.is_integer:
        return coercion.cast(value, rust)
    return rs.Cast(coercion.settled(value), rust)
