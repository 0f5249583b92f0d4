"""Lambdas, method groups and comparers, which all become `Lambda`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from tree_sitter import Node

from autoclaude.csharp.binder import calls, conversions, flow, intrinsics, lookup, relations, signatures
from autoclaude.csharp.binder.building import Again, as_statements, at, read, reuse, sequence, spill
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import child_of, children_of, operands_of, own_statements
from autoclaude.csharp.binder.meanings import Argument, Dotted, Group, Slot
from autoclaude.csharp.binder.pending import Function, Pending, settled
from autoclaude.csharp.binder.shapes import UNTYPED, awaited, delegate_of, lineage_of, same, task_of
from autoclaude.csharp.bound import (
    Block,
    Call,
    Expr,
    FieldRef,
    Lambda,
    LibraryCall,
    Local,
    New,
    Statement,
    This,
    Unknown,
)
from autoclaude.csharp.reachability import never_completes
from autoclaude.csharp.symbols import Method, Variable
from autoclaude.csharp.types import STRING, UNKNOWN, VOID, Type

Maker = Callable[[Context, list[Variable]], Expr]
_STATEMENT_EXPRESSIONS = frozenset(
    {
        "invocation_expression",
        "assignment_expression",
        "object_creation_expression",
        "await_expression",
        "throw_expression",
    }
    | {"prefix_unary_expression", "postfix_unary_expression", "conditional_access_expression"}
)


@dataclass
class _Trial:
    """A body bound for some parameter types. What it returns is not converted yet."""

    method: Method
    cx: Context


@dataclass(eq=False)
class Closure(Function):
    cx: Context
    parameters: list[Variable] | None
    """None for `delegate { }`, which suits any."""
    body: Node | Maker
    is_async: bool = False
    stated_result: Type | None = None
    trials: dict[tuple[tuple[Type, ...], bool], _Trial] = field(default_factory=dict)
    """Kept, or nested lambdas would be bound exponentially often."""

    def given_parameters(self) -> list[Type] | None:
        types = [each.type for each in self.parameters or ()]
        return None if UNTYPED in types or self.parameters is None else types

    def takes(self, count: int) -> bool:
        return self.parameters is None or len(self.parameters) == count

    def _can_be_void(self) -> bool:
        if not isinstance(self.body, Node):
            return True
        if self.body.type == "block":
            return not any(operands_of(each) for each in own_statements(self.body, "return_statement"))
        is_operator = self.body.type.endswith("fix_unary_expression") and not child_of(self.body, "++", "--")
        return self.body.type in _STATEMENT_EXPRESSIONS and not is_operator

    def _trial(self, types: tuple[Type, ...], is_void: bool) -> _Trial:
        if (types, is_void) not in self.trials:
            given = self.parameters or [Variable(name="_", type=UNTYPED, kind="parameter") for _ in types]
            parameters = [
                replace(each, type=type_ if each.type == UNTYPED else each.type)
                for each, type_ in zip(given, types, strict=True)
            ]
            method = _method(self.cx, self, parameters)
            method.is_async, method.synthesized = self.is_async, not isinstance(self.body, Node)
            inner = self.cx.enter(method, VOID if is_void else UNTYPED)
            if isinstance(self.body, Node):
                method.body = flow.function_body(inner, self.body)
            else:
                value = self.body(replace(inner, names=self.cx.names.new_child()), parameters)
                method.body = Block(as_statements(settled(value)) if is_void else [flow.returning(inner, value)])
            self.trials[types, is_void] = _Trial(method, inner)
        return self.trials[types, is_void]

    def _values(self, types: tuple[Type, ...]) -> list[Expr]:
        return [each.value for each in self._trial(types, False).cx.returns if each.value]

    def result_for(self, parameters: tuple[Type, ...]) -> Type | None:
        if self.stated_result:
            return self.stated_result
        is_block = isinstance(self.body, Node) and self.body.type == "block"
        result = VOID if is_block and self._can_be_void() else relations.best_type(self.cx, self._values(parameters))
        return task_of(result) if result and self.is_async else result

    def _returned(self, target: Type) -> Type | None:
        result = target.arguments[-1]
        return awaited(result) if self.is_async and result != VOID else result

    def accepts(self, target: Type) -> bool:
        if target.kind != "delegate":
            return target.kind == "object" and self.given_parameters() is not None
        if target.written == "IEqualityComparer" and isinstance(self.body, Node):
            return False
        types, returned, given = target.arguments[:-1], self._returned(target), self.given_parameters()
        if returned is None or not self.takes(len(types)) or (given and not all(map(same, given, types))):
            return False
        if returned == VOID:
            return self._can_be_void()
        if isinstance(self.body, Node) and self.body.type == "block" and self._can_be_void():
            body = self._trial(types, False).method.body
            return body is not None and never_completes(body)
        return all(conversions.converts(self.cx, each, returned) for each in self._values(types))

    def become(self, target: Type) -> Expr:
        if target.kind != "delegate":
            return conversions.convert(self.cx, self.settle(), target)
        returned = self._returned(target) or UNKNOWN
        trial = self._trial(target.arguments[:-1], returned == VOID)
        for statement in trial.cx.returns:
            statement.value = statement.value and conversions.convert(trial.cx, statement.value, returned)
        trial.method.result = target.arguments[-1]
        return Lambda(trial.method, type=target)

    def settle(self) -> Expr:
        parameters = self.parameters or []
        types = tuple(UNKNOWN if each.type == UNTYPED else each.type for each in parameters)
        result = self.result_for(types) or UNKNOWN
        return self.become(delegate_of(types, result, passing=[each.modifier for each in parameters]))


def _method(cx: Context, place: Expr, parameters: list[Variable]) -> Method:
    outer = cx.method
    return Method(
        name="lambda",
        owner=cx.owner,
        kind="lambda",
        parameters=parameters,
        parent=outer,
        path=cx.scope.path,
        member=outer.member if outer else cx.owner.member,
        static=outer.static if outer else True,
        start=place.start,
        end=place.end,
    )


def lambda_expression(cx: Context, node: Node) -> Expr:
    listed, result = node.child_by_field_name("parameters"), node.child_by_field_name("type")
    implicit = [_implicit_parameter(cx, each) for each in children_of(node, "implicit_parameter")]
    parameters = implicit or signatures.parameters_of(cx.scope, listed)
    is_async = "async" in cx.scope.modifiers(node)
    return Closure(
        cx, parameters if listed else None, node.children[-1], is_async, result and cx.type(result), type=UNTYPED
    )


def _implicit_parameter(cx: Context, node: Node) -> Variable:
    """The grammar leaves the parts of `(text, out value)` loose in the lambda."""
    word = cx.text(node.prev_sibling) if node.prev_sibling else ""
    variable = Variable(name=cx.name(node), type=UNTYPED, kind="parameter", start=node.start_byte)
    variable.modifier = "ref" if word == "ref" else "out" if word == "out" else ""
    return variable


def synthesized(cx: Context, names: Iterable[str], body: Maker) -> Closure:
    return Closure(cx, [Variable(name=name, type=UNTYPED, kind="parameter") for name in names], body, type=UNTYPED)


def _held(cx: Context, receiver: Expr, before: list[Statement]) -> Again:
    """A delegate keeps the object that it was made from, whatever later happens to the variable."""
    match receiver:
        case _ if receiver.type.symbol and receiver.type.symbol.kind == "struct":
            pass  # It keeps a copy.
        case Local(variable=variable) if not _is_reassigned(cx, variable):
            return reuse(receiver, before)
        case FieldRef(receiver=None | This(), field=stored) if stored.readonly:
            return reuse(receiver, before)
        case LibraryCall(entry=entry) if entry.static and entry.kind == "property" and not entry.effect:
            return lambda: replace(receiver, holes={})
        case New(arguments=[], stores=[]) if (
            all(each.symbol and not each.symbol.fields for each in lineage_of(receiver.type))
            and receiver.constructor.synthesized
        ):
            return lambda: replace(receiver, arguments=[], stores=[])
    return spill(receiver, before, "receiver")


def _is_reassigned(cx: Context, variable: Variable) -> bool:
    member = cx.method.member if cx.method else None
    later = cx.scope.parsed.between(variable.start + 1, member.end) if member else ""
    name = re.escape(variable.name)
    return (
        re.search(rf"\b{name}\s*(\?\?|[-+])?=[^=>]|\b(ref|out)\s+{name}\b|[(,]\s*{name}\s*[,)][^;]*\)\s*=[^=>]", later)
        is not None
    )


@dataclass(eq=False)
class MethodGroup(Function):
    cx: Context
    group: Group

    def _parameters(self, count: int | None = None) -> list[tuple[Slot, ...]]:
        found = [
            each.slots[takes_receiver:]
            for offered, takes_receiver in calls.offered_by(self.cx, self.group)
            for each in offered
        ]
        return [slots for slots in found if count in (None, len(slots))]

    def takes(self, count: int) -> bool:
        return bool(self._parameters(count)) or self.group.name in intrinsics.UNIVERSAL

    def _call(self, cx: Context, receiver: Expr | None, values: list[Expr], passing: tuple[str, ...]) -> Expr:
        modifiers = [each if each != "params" else "" for each in passing] or [""] * len(values)
        arguments = [Argument(value, modifier=modifier) for value, modifier in zip(values, modifiers, strict=True)]
        return calls.call_group(cx, replace(self.group, receiver=receiver), arguments)

    def _probe(self, types: tuple[Type, ...], passing: tuple[str, ...] = ()) -> Expr | None:
        receiver = self.group.receiver and Expr(type=self.group.receiver.type)
        called = (
            self._call(self.cx, receiver, [Expr(type=each) for each in types], passing)
            if self.takes(len(types))
            else None
        )
        return None if isinstance(called, Unknown) else called

    def result_for(self, parameters: tuple[Type, ...]) -> Type | None:
        called = self._probe(parameters)
        return called.type if called else None

    def accepts(self, target: Type) -> bool:
        called = self._probe(target.arguments[:-1], target.passing) if target.kind == "delegate" else None
        if called is None:
            return False
        result = target.arguments[-1]
        is_fluent = result == VOID and isinstance(called, LibraryCall)
        return (
            is_fluent
            or same(called.type, result)
            or (not self.cx.is_value(called.type) and conversions.standard(self.cx, called.type, result) is not None)
        )

    def become(self, target: Type) -> Expr:
        before: list[Statement] = []
        receiver = _held(self.cx, self.group.receiver, before) if self.group.receiver else lambda: None
        count = len(target.arguments) - 1
        slots = next(iter(self._parameters(count)), ())
        names = [slot.name or "value" for slot in slots] or ["value", "other"][:count]
        closure = synthesized(
            self.cx, names, lambda cx, given: self._call(cx, receiver(), [read(each) for each in given], target.passing)
        )
        for parameter, modifier in zip(closure.parameters or (), target.passing, strict=False):
            parameter.modifier = "ref" if modifier == "ref" else "out" if modifier == "out" else ""
        made = at(self, closure).become(target)
        called = self._probe(target.arguments[:-1], target.passing)
        if isinstance(made, Lambda) and isinstance(called, Call):
            made.group = called.method
        return sequence(before, at(self, made))

    def settle(self) -> Expr:
        found = self._parameters()
        if len(found) == 1:
            types, passing = tuple(slot.type for slot in found[0]), tuple(slot.modifier for slot in found[0])
            if called := self._probe(types, passing):
                return self.become(delegate_of(types, called.type, passing=passing))
        return calls.unknown(self.group, "member", [])


@dataclass(eq=False)
class Comparer(Pending):
    """`Comparer<T>.Default`, or a `StringComparer`, whose name an entry may ask for as a constant."""

    cx: Context
    name: str

    def accepts(self, target: Type) -> bool:
        return same(self.type, target)

    def become(self, target: Type) -> Expr:
        return at(self, synthesized(self.cx, "ab", self._compare)).become(target)

    def _compare(self, cx: Context, given: list[Variable]) -> Expr:
        values: list[Expr] = [read(each) for each in given]
        if not self.name:
            return calls.call_member(cx, values[0], "CompareTo", values[1:])
        if self.name == "StringComparer.Ordinal":
            return calls.call_member(cx, STRING, "CompareOrdinal", values)
        option = lookup.as_operand(cx, Dotted(self.name.replace("StringComparer", "StringComparison")))
        return calls.call_member(cx, STRING, "Compare", [*values, option])


def from_comparer(cx: Context, comparer: Expr, name: str, target: Type) -> Expr:
    return at(comparer, MethodGroup(cx, Group(name, (), comparer, (comparer.type,)), type=UNTYPED)).become(target)


def adapt(cx: Context, function: Expr, target: Type) -> Expr:
    """A delegate as one of a wider type."""
    before: list[Statement] = []
    held = _held(cx, function, before)
    names = [f"value{index or ''}" for index in range(len(target.arguments) - 1)]
    closure = synthesized(
        cx, names, lambda inner, given: calls.invoke(inner, held(), [Argument(read(each)) for each in given])
    )
    return sequence(before, closure.become(target))
