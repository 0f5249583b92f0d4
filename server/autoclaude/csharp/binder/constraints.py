"""NUnit's `Assert.That(actual, Is.Not.EqualTo(expected))`, as the plain assertion that it amounts to."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from tree_sitter import Node

from autoclaude.csharp.binder import arithmetic, asserts, calls, conversions, expressions, lookup, typenames
from autoclaude.csharp.binder.building import integer, nothing, sequence
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import FUNCTIONS, children_of, part
from autoclaude.csharp.binder.pending import settled
from autoclaude.csharp.binder.shapes import is_number
from autoclaude.csharp.bound import Expr, Intrinsic
from autoclaude.csharp.exceptions import BASES
from autoclaude.csharp.types import BOOL, DOUBLE, STRING, UNKNOWN, Type

_ORDERS = {
    "GreaterThan": ">",
    "GreaterThanOrEqualTo": ">=",
    "AtLeast": ">=",
    "LessThan": "<",
    "LessThanOrEqualTo": "<=",
    "AtMost": "<=",
}
_SIGNS = {"Zero": "==", "Positive": ">", "Negative": "<"}
_TEXT_TESTS = {"Contain": "Contains", "StartWith": "StartsWith", "EndWith": "EndsWith"}


@dataclass(frozen=True)
class _Word:
    name: str
    types: tuple[Type, ...] = ()
    arguments: list[Node] = field(default_factory=list)


def that(cx: Context, node: Node, written: list[Node]) -> Expr | None:
    """None unless all of the constraint is understood. The message of a constraint is left out."""
    first, *words = _words(cx, written[1]) if len(written) > 1 else [_Word("")]
    if first.name == "Throws":
        return _throws(cx, node, written[0], words)
    if written[0].type in FUNCTIONS:
        return None
    if first.name not in ("Is", "Does", "Has"):
        values = [expressions.value(cx, each) for each in written]
        return asserts.check(cx, "True", *values) if all(each.type != UNKNOWN for each in values) else None
    actual = expressions.value(cx, written[0])
    if first.name == "Has" and words and words[0].name in ("Count", "Length"):
        actual = settled(lookup.read_member(cx, actual, words.pop(0).name))
    wanted = not (words and words[0].name == "Not")
    return _constrain(cx, actual, words if wanted else words[1:], wanted)


def _words(cx: Context, node: Node) -> list[_Word]:
    match node.type:
        case "identifier":
            return [_Word(cx.name(node))]
        case "member_access_expression":
            return [*_words(cx, node.children[0]), _Word(*typenames.split(cx.scope, part(node, "name")))]
        case "invocation_expression":
            *before, last = _words(cx, part(node, "function"))
            listed = children_of(part(node, "arguments"), "argument")
            return [*before, replace(last, arguments=[each.children[-1] for each in listed])]
    return [_Word("")]


def _throws(cx: Context, node: Node, action: Node, words: list[_Word]) -> Expr | None:
    match words:
        case [_Word("Nothing")]:
            return sequence(asserts.run(cx, action), nothing())
        case [_Word(name)] if name in BASES:
            return asserts.throws(cx, node, action, Type("exception", name), is_exact=name != "Exception")
        case [_Word("TypeOf" | "InstanceOf") as word] | [_Word("Exception"), _Word("TypeOf" | "InstanceOf") as word]:
            kind = asserts.named_type(cx, word.types, word.arguments)
            return asserts.throws(cx, node, action, kind, is_exact=word.name == "TypeOf") if kind else None
    return None


def _constrain(cx: Context, actual: Expr, words: list[_Word], wanted: bool) -> Expr | None:
    match words:
        case [_Word("EqualTo", _, [expected])]:
            return asserts.equal(cx, _like(cx, expected, actual), actual, wanted)
        case [_Word("EqualTo", _, [expected]), _Word("Within", _, [delta])] if wanted and is_number(actual.type):
            values = (expressions.operand(cx, expected), actual, expressions.operand(cx, delta))
            return asserts.check(cx, "AreEqual", *(conversions.convert(cx, each, DOUBLE) for each in values))
        case [_Word("True" | "False" as name)] if actual.type == BOOL:
            return asserts.holds(cx, actual, wanted == (name == "True"))
        case [_Word("Null" | "Empty" as name)]:
            return asserts.check(cx, name if wanted else f"Not{name}", actual)
        case [_Word("EquivalentTo", _, [expected])] if wanted:
            owner = Type("library", "CollectionAssert")
            return asserts.check(cx, "AreEquivalent", expressions.operand(cx, expected), actual, owner=owner)
        case [_Word("InRange", _, [low, high])] if wanted:
            return asserts.check(cx, "InRange", actual, _like(cx, low, actual), _like(cx, high, actual))
        case [word] if condition := _condition(cx, actual, word):
            return asserts.holds(cx, condition, wanted)
    return None


def _condition(cx: Context, actual: Expr, word: _Word) -> Expr | None:
    match word:
        case _Word(name, _, []) if name in _SIGNS:
            return arithmetic.binary(cx, actual, _SIGNS[name], integer(0))
        case _Word(name, _, [limit]) if name in _ORDERS:
            return arithmetic.binary(cx, actual, _ORDERS[name], expressions.operand(cx, limit))
        case _Word("NaN") if actual.type.is_float:
            return calls.call_member(cx, actual.type, "IsNaN", [actual])
        case _Word(name, _, [item]) if name == "Contain" or (name in _TEXT_TESTS and actual.type == STRING):
            return calls.call_member(cx, actual, _TEXT_TESTS[name], [expressions.operand(cx, item)])
        case _Word("SameAs", _, [other]):
            return Intrinsic("same", [actual, expressions.value(cx, other)], type=BOOL)
        case _Word("TypeOf" | "InstanceOf") if kind := asserts.named_type(cx, word.types, word.arguments):
            return asserts.is_of_type(cx, actual, kind, is_exact=word.name == "TypeOf")
    return None


def _like(cx: Context, node: Node, actual: Expr) -> Expr:
    """NUnit compares numbers of different types, and reads a collection expression as the actual's type."""
    value = expressions.operand(cx, node)
    adapts = is_number(actual.type.unwrapped) or value.type.kind == "unknown"
    return (
        conversions.convert(cx, value, actual.type)
        if adapts and conversions.converts(cx, value, actual.type)
        else value
    )
