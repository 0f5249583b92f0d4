"""Fills a catalogue template. How a hole is written there says whether it is owned, borrowed, read or called."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.paths import gives_place
from autoclaude.csharp.facts.shapes import Shape
from autoclaude.rust import tree as rs
from autoclaude.rust.walk import children, rebuild, walk
from autoclaude.translate import (
    aggregates,
    applications,
    build,
    coercion,
    expressions,
    formats,
    locals_,
    operators,
    ordering,
    places,
    sequences,
)
from autoclaude.translate.build import method
from autoclaude.translate.ordering import Operand
from autoclaude.translate.report import Unsupported
from autoclaude.translate.scope import Scope
from autoclaude.translate.values import Mark, Value, behind, made

Use = Literal["own", "ref", "mut", "receiver", "called", "format"]
_COMPARING = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_TAKE_ITERABLES = (
    "extend",
    "chain",
    "zip",
    "from_iter",
    "join",
    "except_with",
    "union_with",
    "intersect_with",
    "except",
    "intersect",
)


@dataclass
class _Hole:
    node: b.Expr
    spelled: str
    uses: list[Use]
    repeated: bool
    """It is named more than once, or inside a closure."""
    value: Value | None = None
    arguments: tuple[rs.Expr, ...] = ()


class Filling:
    def __init__(self, cx: Scope, node: b.LibraryCall, template: rs.Expr, mutable: bool) -> None:
        self.cx, self.node, self.template = cx, node, template
        self.entry = cx.facts.traits.entries[node]
        self.lends_items = False
        self._changes = set(self.entry.mutates) | (
            {"this"}
            if mutable and (gives_place(self.entry) or self.entry.set or cx.shape(node).category == "view")
            else set()
        )
        if mutable and cx.shape(node).category == "view" and "this" not in node.holes:
            self._changes.add(next(iter(node.holes), ""))
        uses: dict[str, list[Use]] = defaultdict(list)
        enclosed: set[str] = set()
        self._survey(template, "own", uses, enclosed, False)
        self._order = list(uses)
        spellings = {"this": self.entry.owner.name} | {
            p.name: "[]" if p.modifier == "params" else p.type.name for p in self.entry.parameters
        }
        self._optional = {p.name for p in self.entry.parameters if p.type.name == "?"}
        self.holes = {
            name: _Hole(hole, spellings[name], uses[name], len(uses[name]) > 1 or name in enclosed)
            for name, hole in node.holes.items()
        }
        self._extra: dict[str, rs.Expr] = {}

    def _survey(self, node: rs.Node, use: Use, uses: dict[str, list[Use]], enclosed: set[str], inside: bool) -> None:
        if isinstance(node, rs.Hole):
            uses[node.name].append(use)
            enclosed.update([node.name] * inside)
        for at, child in enumerate(children(node)):
            how: Use = "own"
            if isinstance(node, rs.Unary) and node.operator.startswith("&"):
                how = "mut" if node.operator == "&mut" else "ref"
            elif at == 0 and isinstance(node, rs.MethodCall | rs.Index | rs.Field):
                how = "receiver"
            elif at == 0 and isinstance(node, rs.Call):
                how = "called"
            if isinstance(node, rs.Index) and at == 0 and use == "mut" and isinstance(child, rs.Hole):
                self._changes.add(child.name)
            self._survey(
                child,
                use if how == "receiver" and use == "mut" and isinstance(child, rs.Index) else how,
                uses,
                enclosed,
                inside or isinstance(node, rs.Closure),
            )

    def fill(self, assigned: tuple[b.Expr, Callable[[], rs.Expr]] | None = None) -> rs.Expr:
        cx = self.cx
        names = [name for name, hole in self.holes.items() if self._is_evaluated(hole)]
        operands = [self._operand(name) for name in names]
        for at, name in enumerate(names):
            overtaken = (other for other in names[at + 1 :] if self._position(other) < self._position(name))
            if not operands[at].borrow and any(
                ordering.interfere(cx, self.holes[name].node, self.holes[other].node) for other in overtaken
            ):
                operands[at].early = True
        if assigned is not None:
            operands.append(Operand(*assigned))
        codes = ordering.in_order(cx, operands)
        for name, code in zip(names, codes, strict=False):
            hole = self.holes[name]
            if hole.value is not None and hole.value.code is not code:
                hole.value = hole.value.but(code=code)
        if assigned is not None:
            self._extra["value"] = codes[-1]
        code = _simplified(applications.apply_delegates(self, self.template))
        match code:
            case rs.Call(rs.Name("dotnet::push_char"), (text, unit)) if not cx.facts.has_surrogates:
                return method(build.deref(text), "push", unit)
        return code

    def _position(self, name: str) -> int:
        return self._order.index(name) if name in self._order else -1

    def _is_evaluated(self, hole: _Hole) -> bool:
        if isinstance(hole.node, b.ByRef) and not hole.uses:
            return False
        if "called" in hole.uses:
            return not isinstance(hole.node, b.Lambda)
        return bool(hole.uses) or ordering.has_effects(self.cx, hole.node)

    def _operand(self, name: str) -> Operand:
        hole = self.holes[name]
        mutable = "mut" in hole.uses or name in self._changes
        in_place = (
            (mutable or "own" not in hole.uses) and not self.cx.is_copy(self.cx.shape(hole.node))
        ) or isinstance(hole.node, b.ByRef)
        by_receiver = (
            hole.uses[:1] == ["receiver"]
            and isinstance(self.template, rs.MethodCall)
            and isinstance(self.template.receiver, rs.Hole)
        )
        borrow: Literal["", "ref", "mut", "receiver"] = (
            ""
            if not in_place
            else "ref"
            if not mutable
            else "receiver"
            if by_receiver and hole.spelled == "List" and self.entry.name in ("Add", "Insert", "RemoveAt")
            else "mut"
        )
        from_end = isinstance(hole.node, b.FromEnd) and "this" in self._changes
        return Operand(
            hole.node,
            partial(self._lower, name, mutable),
            borrow,
            early=not hole.uses or from_end,
            hint="index" * (hole.spelled == "usize"),
        )

    def _lower(self, name: str, mutable: bool) -> rs.Expr:
        cx, hole = self.cx, self.holes[name]
        if hole.spelled == "format":
            assert isinstance(hole.node, b.Format)
            hole.arguments = tuple(formats.arguments(cx, hole.node.parts))
            return rs.Tuple(hole.arguments)
        value = self._value(name, hole, mutable)
        if (
            (hole.repeated or "called" in hole.uses)
            and not build.is_simple(value.code)
            and not (mutable and value.form == "place")
            and value.form != "iterator"
        ):
            is_reference = value.unsized or (
                value.form == "place" and not cx.is_copy(value.shape) and not cx.guards and not value.optional
            )
            if is_reference:
                value = value.but(code=build.deref(cx.spill(build.ref(value.code), ordering.hint_of(hole.node))))
            else:
                value = expressions.settled(cx, value, ordering.hint_of(hole.node))
        hole.value = value
        return value.code

    def _value(self, name: str, hole: _Hole, mutable: bool) -> Value:
        cx, node = self.cx, hole.node
        may_be_null = hole.spelled in self.node.types or name in self._optional
        target = cx.target(node) if may_be_null else cx.target(node).present()
        if isinstance(node, b.ByRef):
            if isinstance(node.target, b.Local) and node.target.declares:
                if hole.spelled == "usize":
                    cx.facts.integers.types[node.target.variable] = "usize"
                locals_.declare_early(cx, node.target.variable)
            if isinstance(node.target, b.Discard):
                return Value(expressions.default(cx, target), target)
            return expressions.lower(cx, node.target, mutable=True)
        if hole.spelled == "usize":
            return self._position_value(node, target)
        if name in self._optional and target.type.kind == "string":
            return Value(
                expressions.lent(cx, node, cx.places.optional(target)), target, optional=True, lent=True, unsized=True
            )
        if hole.spelled in ("str", "text") and name != "this":
            return (
                behind(
                    expressions.or_gap(cx, node, lambda: build.ref(self._text(node, hole).code)), target, unsized=True
                )
                if "own" in hole.uses
                else self._text(node, hole)
            )
        if target.category == "sequence" and hole.spelled in ("IEnumerable", "IOrderedEnumerable"):
            return self._items(name, node, target)
        if ordering.is_number(target) and not target.optional and not mutable and not isinstance(node, b.Unknown):
            return operators.plain(expressions.operand(cx, node))
        if hole.uses and all(use == "own" for use in hole.uses) and target.category != "view":
            if self._is_own_collection(hole, target):
                return Value(coercion.taken(cx, coercion.inside(cx, expressions.lower(cx, node))), target, bare=True)
            return made(
                expressions.owned(
                    cx, node, target if target.outer_null or self._is_anchored() else self._unanchored(target)
                ),
                target,
            )
        if (
            name == "this"
            or self._is_own_collection(hole, target)
            or target.category == "view"
            or "called" in hole.uses
        ):
            changes = mutable and not cx.types.is_handle(cx.shape(node))
            value = operators.plain(coercion.inside(cx, expressions.lower(cx, node, changes), mutable))
            if node in cx.facts.usage.unborrowable and not mutable:
                return Value(
                    cx.spill(coercion.taken(cx, value), ordering.hint_of(node)), value.shape, "place", bare=value.bare
                )
            return value
        exact = not (target.type.kind == "string" and self._is_key(name))
        exact = exact or (target.is_literal and not self._is_key(name))
        return behind(expressions.lent(cx, node, target, mutable, exact), target).but(optional=target.optional)

    def _is_anchored(self) -> bool:
        """The receiver's type tells Rust the types of the other holes."""
        return "this" in self.holes and self.cx.shape(self.holes["this"].node).category != "sequence"

    def _unanchored(self, target: Shape) -> Shape:
        return (
            target if target.is_literal else Shape(target.type, target.arguments, target.null, target.flow, target.null)
        )

    def _is_own_collection(self, hole: _Hole, target: Shape) -> bool:
        """It is a collection that the signature names, and no element that happens to be one."""
        return target.category == "mutable" and hole.spelled not in self.node.types

    def _is_key(self, name: str) -> bool:
        owner = self.entry.owner.name
        return (name == "key" and "Dictionary" in owner) or (owner.endswith("Set") and self.entry.name == "Contains")

    def _text(self, node: b.Expr, hole: _Hole) -> Value:
        cx = self.cx
        value = expressions.lower(cx, node)
        if value.optional and (hole.spelled == "text" or self.entry.owner.name == "StringBuilder"):
            return behind(coercion.as_text(cx, value), value.shape, unsized=True)
        return coercion.present(cx, value)

    def _position_value(self, node: b.Expr, target: Shape) -> Value:
        cx = self.cx

        def length() -> rs.Expr:
            receiver = self.holes["this"]
            assert receiver.value is not None
            return places.length_of(cx, receiver.node, receiver.value)()

        exact = self.node not in cx.facts.throwing.failing
        code = expressions.or_gap(cx, node, lambda: places.position(cx, node, length, exact))
        return Value(code, target, integer="usize", loose=() if isinstance(code, rs.Lit) else None)

    def _items(self, name: str, node: b.Expr, target: Shape) -> Value:
        cx, element = self.cx, target.arguments[0]
        source = expressions.lower(cx, node)
        if self.holes[name].spelled == "IOrderedEnumerable" and source.form != "iterator":
            raise Unsupported("ThenBy on a stored query")
        items = sequences.iterate(cx, source)
        if (
            items.lent
            and name == "this"
            and self.entry.refs
            and (not cx.is_copy(element) or self.holes[name].spelled != "IEnumerable")
        ):
            self.lends_items = True
            return items
        code = sequences.owned_items(cx, items, element) if not (items.lent and self._only_prints(name)) else items.code
        if self._only_prints(name) and any(part.type.name in ("KeyValuePair", "anonymous") for part in element.parts()):
            # As Rust has them they are plain tuples, which print otherwise.
            item = rs.Name(cx.unused("item"))
            code = method(code, "map", build.closure(item.text, formats.string_of(cx, Value(item, element, "place"))))
        changed = self.holes.get("this")
        if (
            name != "this"
            and changed is not None
            and "this" in self._changes
            and ordering.touches(cx, node, changed.node)
        ):
            code = method(cx.spill(method(code, "collect::<Vec<_>>"), "items"), "into_iter")
        return Value(
            code
            if "receiver" in self.holes[name].uses
            else sequences.into_iterator(code)
            if self._takes_any_iterable(name)
            else code,
            target,
            "iterator",
        )

    def _only_prints(self, name: str) -> bool:
        return any(
            isinstance(n, rs.Call) and n.function == rs.Name("dotnet::join") and n.arguments[-1] == rs.Hole(name)
            for n in walk(self.template)
        )

    def _takes_any_iterable(self, name: str) -> bool:
        return any(
            isinstance(n, rs.MethodCall | rs.Call) and rs.Hole(name) in n.arguments and _callee(n) in _TAKE_ITERABLES
            for n in walk(self.template)
        )

    def substitute(self, node: rs.Node, inner: Callable[[rs.Node], rs.Node]) -> rs.Node:
        """The node with its own holes filled. `inner` fills those further down."""
        match node:
            case rs.Hole(name) if name in self._extra:
                return self._extra[name]
            case rs.Hole(name):
                return self._owned(name)
            case rs.Unary("&" | "&mut" as operator, rs.Hole(name)) if name in self.holes:
                value = self._filled(name)
                exact = build.is_guard(build.undereferenced(value.code)) and value.shape.category != "mutable"
                code = aggregates.as_array(value.code) if value.bare or value.shape.category == "view" else value.code
                return rs.Unary(operator, code) if exact else build.ref(code, operator == "&mut")
            case rs.MethodCall(rs.Hole(name), test, (rs.Unary("&", rs.Hole(other)),)) if test in _COMPARING:
                return rs.Binary(self._filled(name).code, _COMPARING[test], self._filled(other).code)
            case rs.MethodCall(rs.Hole(name)) | rs.Index(rs.Hole(name)) | rs.Field(rs.Hole(name)) if name in self.holes:
                value = self._filled(name)
                receiver = coercion.definite(value)
                by_value = bool(value.number) or (
                    self.cx.is_copy(value.shape)
                    and isinstance(node, rs.MethodCall)
                    and node.name in ("min", "max", "clamp", "cmp", "eq")
                )
                rest = rebuild(replace(node, receiver=build.UNIT), inner)
                return replace(rest, receiver=receiver if by_value else build.undereferenced(receiver))
            case rs.Macro(name, arguments) if any(self._is_format(argument) for argument in arguments):
                parts = [
                    p
                    for a in arguments
                    for p in (
                        self.holes[a.name].arguments if isinstance(a, rs.Hole) and self._is_format(a) else [inner(a)]
                    )
                ]
                return rs.Macro(name, tuple(part for part in parts if isinstance(part, rs.Expr)))
            case rs.Cast(rs.Hole(name), rust) if name in self.holes and self._filled(name).number:
                return (
                    coercion.cast(self._filled(name), rust)
                    if rust[0] in "ui" and self._filled(name).shape.type.is_integer
                    else rs.Cast(coercion.settled(self._filled(name)), rust)
                )
        return rebuild(node, inner)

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


def _callee(call: rs.MethodCall | rs.Call) -> str:
    return (
        call.name
        if isinstance(call, rs.MethodCall)
        else call.function.text.rpartition("::")[2]
        if isinstance(call.function, rs.Name)
        else ""
    )


def _simplified(code: rs.Node) -> rs.Expr:
    """Drops the steps that a template takes for the sake of values which these holes cannot have."""
    code = rebuild(code, _simplified) if not isinstance(code, rs.Closure) else code
    match code:
        case rs.MethodCall(rs.Call(rs.Name("Some"), (present,)), "unwrap_or_default"):
            return present
        case rs.MethodCall(rs.MethodCall(rs.Lit(unit), "to_string"), "repeat") if (
            unit.startswith("'") and '"' not in unit and unit != "'\\''"
        ):
            return replace(code, receiver=rs.Lit(f'"{unit[1:-1]}"'))
        case rs.Index(rs.Index(whole, rs.Range(None, None))) | rs.MethodCall(
            rs.Index(whole, rs.Range(None, None)), "len"
        ):
            return replace(code, receiver=whole)
        case rs.MethodCall(rs.Unary("&", receiver)):
            return replace(code, receiver=receiver)
        case rs.Cast(rs.MethodCall(rs.Cast(count, "i32"), "max", (rs.Lit("0"),)), "usize") if (
            isinstance(count, rs.MethodCall) and count.name == "len"
        ):
            return count
        case rs.Cast(rs.MethodCall(rs.Lit() as count, "max", (rs.Lit("0"),)), "usize") if (
            build.integer_of(count) is not None
        ):
            return rs.Lit(str(build.integer_of(count)))
        case rs.Call(rs.Name("dotnet::push_char"), (text, rs.Lit(unit) as literal)) if (
            unit.isascii() and "u{" not in unit
        ):
            return method(build.deref(text), "push", literal)
    return code  # type: ignore[return-value]
