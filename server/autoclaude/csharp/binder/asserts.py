"""The assertions of xUnit, NUnit and MSTest that no catalogue entry can express, in terms of those that one does."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping

from tree_sitter import Node

from autoclaude.csharp.binder import calls, constraints, conversions, creation, expressions, flow, overloads, relations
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
from autoclaude.csharp.binder.words import words_of
from autoclaude.csharp.bound import (
    Anything,
    Await,
    Binary,
    Block,
    Catch,
    Declare,
    Expr,
    ForEach,
    Intrinsic,
    Is,
    LibraryCall,
    Literal,
    OfType,
    Sequence,
    Statement,
    Try,
    TuplePattern,
    Unknown,
)
from autoclaude.csharp.constants import fold
from autoclaude.csharp.exceptions import BASES
from autoclaude.csharp.types import BOOL, DOUBLE, STRING, VOID, Type, sequence_of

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
_RANDOM_SOURCES = ("TestContext.CurrentContext.Random", "Randomizer.CreateRandomizer()")
_LONGEST_SOURCE = max(map(len, _RANDOM_SOURCES))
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
    if name == "Throws" and not group.types and len(written) == 2:
        return constraints.throws(cx, node, written[1], words_of(cx, written[0])[1:])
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
    if actual.type.is_float and _is_nan(expected):
        return holds(cx, calls.call_member(cx, actual.type, "IsNaN", [actual]), wanted)
    elements = [relations.element_of(cx, each.type) for each in (expected, actual) if each.type != STRING]
    if len(elements) == 2 and all(elements) and not {expected.type.name, actual.type.name} <= _UNORDERED:
        expected, actual = (
            conversions.convert(cx, value, sequence_of(element))
            for value, element in zip((expected, actual), filter(None, elements), strict=True)
        )
    return check(cx, "Equal" if wanted else "NotEqual", expected, actual)


def pairwise(cx: Context, expected: Expr, actual: Expr, tolerance: Expr) -> Expr | None:
    """That two sequences of numbers are equal within the tolerance."""
    if any(relations.element_of(cx, each.type) != DOUBLE for each in (expected, actual)):
        return None
    steps: list[Statement] = []
    first, second = (reuse(each, steps) for each in (expected, actual))
    counts = check(cx, "Equal", *(calls.call_member(cx, each(), "Count", []) for each in (first, second)))
    pairs = calls.call_member(cx, first(), "Zip", [second()])
    left, right = temporary("wanted", DOUBLE), temporary("found", DOUBLE)
    close = check(cx, "AreEqual", read(left), read(right), conversions.convert(cx, tolerance, DOUBLE))
    if not counts or not close or isinstance(pairs, Unknown):
        return None
    loop = ForEach(pairs, TuplePattern([Anything(left), Anything(right)]), Block(as_statements(close)))
    return Sequence([*steps, *as_statements(counts), loop], nothing(), type=VOID)


def _is_nan(value: Expr) -> bool:
    constant = fold(value)
    is_named = isinstance(value, LibraryCall) and value.entry.name == "NaN"
    return is_named or (isinstance(constant, float) and math.isnan(constant))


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


def randomizer(cx: Context, node: Node) -> Expr | None:
    """NUnit's sources of random numbers, as a plain `Random`."""
    is_nunits = node.end_byte - node.start_byte <= _LONGEST_SOURCE and cx.text(node) in _RANDOM_SOURCES
    return creation.construct(cx, Type("library", "Random"), []) if is_nunits else None
