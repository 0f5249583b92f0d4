"""The assertions of xUnit, NUnit and MSTest that no catalogue entry can express, in terms of those that one does."""

from __future__ import annotations

import re
from collections.abc import Mapping

from tree_sitter import Node

from autoclaude.csharp.binder import calls, constraints, conversions, expressions, flow, overloads, relations
from autoclaude.csharp.binder.building import (
    as_statements,
    assign,
    nothing,
    read,
    reuse,
    sequence,
    string,
    temporary,
)
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import children_of, own_statements, part
from autoclaude.csharp.binder.meanings import Group
from autoclaude.csharp.binder.pending import settled
from autoclaude.csharp.binder.shapes import awaited, delegate_of, lineage_of, plain, task_of
from autoclaude.csharp.bound import (
    Await,
    Binary,
    Block,
    Catch,
    Declare,
    Expr,
    Intrinsic,
    Is,
    Literal,
    OfType,
    Sequence,
    Statement,
    Try,
    Unknown,
)
from autoclaude.csharp.constants import fold
from autoclaude.csharp.exceptions import BASES
from autoclaude.csharp.types import BOOL, STRING, VOID, Type, sequence_of

ASSERT = Type("library", "Assert")
# Whether each wants that very class, and no subclass.
_THROWS: Mapping[str, bool] = {
    "Throws": True,
    "ThrowsExactly": True,
    "ThrowsException": True,
    "ThrowsAny": False,
    "Catch": False,
}
_TYPE_TESTS: Mapping[str, bool] = {
    "IsType": True,
    "IsAssignableFrom": False,
    "IsInstanceOf": False,
    "IsInstanceOfType": False,
}
_SAMENESS = {"Same": True, "AreSame": True, "NotSame": False, "AreNotSame": False}
_REGEX = Type("library", "Regex")
_MSTEST = re.compile(rb"\b(TestClass|TestMethod|UnitTesting)\b")
_CLASSIC_NUNIT = re.compile(rb"\b(NUnit|TestFixture|ClassicAssert)\b")
_UNORDERED = frozenset({"Dictionary", "HashSet"})


def is_assertion(group: Group) -> bool:
    owners = () if group.receiver else group.owners
    return len(owners) == 1 and owners[0].kind == "library" and owners[0].name.endswith("Assert")


def call(cx: Context, group: Group, node: Node) -> Expr | None:
    written = [each.children[-1] for each in children_of(part(node, "arguments"), "argument")]
    name, source = group.name, cx.scope.parsed.source
    if group.owners[0].name == "StringAssert" and len(written) == 2 and _CLASSIC_NUNIT.search(source):
        # NUnit's has MSTest's names, but takes the expected text first, as xUnit's `Assert` does.
        return check(cx, name, *(expressions.operand(cx, each) for each in written))
    if group.owners[0] != ASSERT or not written:
        return None
    if name.removesuffix("Async") in _THROWS and len(group.types) == 1:
        is_exact = _THROWS[name.removesuffix("Async")] and not (
            name in ("Throws", "ThrowsAsync") and _MSTEST.search(source)
        )
        return throws(cx, node, written[0], group.types[0], is_exact, waits=name.endswith("Async"))
    if name == "That":
        return constraints.that(cx, node, written)
    if name in ("DoesNotThrow", "Multiple"):
        return sequence(run(cx, written[0]), nothing())
    if name in _TYPE_TESTS:
        return _type_test(cx, group, node, written)
    if name in _SAMENESS and len(written) >= 2:
        pair = [expressions.value(cx, each) for each in written[:2]]
        return holds(cx, Intrinsic("same", pair, type=BOOL), _SAMENESS[name])
    is_deep = name in ("Equal", "NotEqual") or (name in ("AreEqual", "AreNotEqual") and _CLASSIC_NUNIT.search(source))
    arguments = overloads.arguments_in(cx, part(node, "arguments")) if is_deep and len(written) == 2 else []
    if arguments and not any(each.name for each in arguments):
        return equal(cx, arguments[0].value, arguments[1].value, "Not" not in name)
    return None


def check(cx: Context, name: str, *values: Expr, owner: Type = ASSERT) -> Expr | None:
    made = calls.call_member(cx, owner, name, list(values))
    return None if isinstance(made, Unknown) else made


def holds(cx: Context, condition: Expr, wanted: bool = True) -> Expr:
    return calls.call_member(cx, ASSERT, "True" if wanted else "False", [condition])


def equal(cx: Context, expected: Expr, actual: Expr, wanted: bool) -> Expr | None:
    """As xUnit and NUnit compare: lists and arrays by their items."""
    elements = [relations.element_of(cx, each.type) for each in (expected, actual) if each.type != STRING]
    if len(elements) == 2 and all(elements) and not {expected.type.name, actual.type.name} <= _UNORDERED:
        expected, actual = (
            conversions.convert(cx, value, sequence_of(element))
            for value, element in zip((expected, actual), filter(None, elements), strict=True)
        )
    return check(cx, "Equal" if wanted else "NotEqual", expected, actual)


def message_matches(cx: Context, message: Expr, pattern: Expr) -> Expr | None:
    """As FluentAssertions compares: without case, and with `*` and `?` as wildcards."""
    written = fold(pattern)
    if isinstance(written, str) and not set(written) & set("*?"):
        return check(cx, "Equal", string(written.lower()), calls.call_member(cx, message, "ToLowerInvariant", []))
    regex = calls.call_member(cx, _REGEX, "Escape", [pattern])
    for wildcard, meaning in ((r"\*", ".*"), (r"\?", ".")):
        regex = calls.call_member(cx, regex, "Replace", [string(wildcard), string(meaning)])
    whole = calls.call_member(cx, STRING, "Concat", [string("(?is)^"), regex, string("$")])
    return holds(cx, calls.call_member(cx, _REGEX, "IsMatch", [message, whole]))


def run(cx: Context, action: Node, waits: bool = False) -> list[Statement]:
    """What calling the delegate does. A plain lambda's body is put in its place."""
    body = action.child_by_field_name("body") or action
    is_plain = action.type == "lambda_expression" and not any(own_statements(body, "return_statement"))
    if is_plain and waits == ("async" in cx.scope.modifiers(action)):
        return flow.block(cx, body).statements if body.type == "block" else expressions.effect(cx.nested(), body)
    if is_plain and waits and body.type != "block":
        task = expressions.value(cx.nested(), body)
    else:
        function = expressions.operand(cx, action)
        if function.type.kind != "delegate":
            wanted = delegate_of([], task_of(VOID) if waits else VOID)
            function = (
                conversions.convert(cx, function, wanted) if conversions.converts(cx, function, wanted) else function
            )
        task = calls.invoke(cx, settled(function), [])
    result = awaited(task.type) if waits else None
    return as_statements(Await(task, type=result) if result else task)


def throws(
    cx: Context, node: Node, action: Node, kind: Type, is_exact: bool, waits: bool = False, is_used: bool = False
) -> Expr | None:
    """A `try`, so that the analyses see the exception being caught. It gives that exception."""
    whole = node.parent if waits and node.parent and node.parent.type == "await_expression" else node
    if not relations.is_exception(cx, kind) or kind.kind == "parameter" or (waits and whole is node):
        return None
    failure = calls.call_member(cx, ASSERT, "Fail", [string(f"no {kind.name} was thrown")])
    body = Block([*run(cx, action, waits), *as_statements(failure)])
    error, thrown = temporary("error", kind), temporary("thrown", cx.optional(kind))
    only = _is_exactly(read(error), kind) if is_exact and _has_subclass(cx, kind) else None
    if _is_statement(whole) and not is_used:
        return Sequence([Try(body, [Catch(error, only, Block([]))], None)], nothing(), type=VOID)
    attempt = Try(body, [Catch(error, only, Block([assign(read(thrown), read(error))]))], None)
    return sequence([Declare(thrown, Literal(None, type=thrown.type)), attempt], read(thrown))


def holds_its_await(made: Expr) -> bool:
    """Whether it is a `ThrowsAsync` that was spelled out, with the `await` moved into the `try`."""
    return isinstance(made, Sequence) and any(isinstance(each, Try) for each in made.statements)


def _is_statement(node: Node) -> bool:
    return node.parent is not None and node.parent.type == "expression_statement"


def _has_subclass(cx: Context, kind: Type) -> bool:
    registry = cx.registry
    if registry.bases is None:
        registry.bases = {
            (each.name, each.symbol) for symbol in registry.details for each in lineage_of(symbol.type)[1:]
        }
    is_library_base = kind.kind == "exception" and kind.name in BASES.values()
    return is_library_base or (kind.name, kind.symbol) in registry.bases


def _is_exactly(value: Expr, kind: Type) -> Expr:
    return Binary(Intrinsic("type_name", [value], type=STRING), "==", string(kind.name), type=BOOL)


def is_of_type(cx: Context, value: Expr, kind: Type, is_exact: bool) -> Expr:
    variable = temporary("value", plain(kind))
    test = Is(value, OfType(variable), type=BOOL)
    return (
        Binary(test, "&&", _is_exactly(read(variable), kind), type=BOOL)
        if is_exact and _has_subclass(cx, kind)
        else test
    )


def named_type(cx: Context, types: tuple[Type, ...], written: list[Node]) -> Type | None:
    """Given as a type argument, or by `typeof`."""
    found = [*types, *(cx.type(part(each, "type")) for each in written if each.type == "typeof_expression")]
    return found[0] if found and found[0].kind != "unknown" else None


def _type_test(cx: Context, group: Group, node: Node, written: list[Node]) -> Expr | None:
    kind, values = named_type(cx, group.types, written), [each for each in written if each.type != "typeof_expression"]
    if kind is None or len(values) != 1:
        return None
    subject, is_exact = expressions.value(cx, values[0]), _TYPE_TESTS[group.name]
    if _is_statement(node):
        return holds(cx, is_of_type(cx, subject, kind, is_exact))
    before: list[Statement] = []
    value = reuse(subject, before)
    before += as_statements(holds(cx, is_of_type(cx, value(), kind, is_exact)))
    return sequence(before, conversions.convert(cx, value(), kind, explicit=True))
