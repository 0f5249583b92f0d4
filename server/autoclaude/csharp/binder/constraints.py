"""NUnit's `Assert.That(actual, Is.Not.EqualTo(expected))`, as the plain assertion that it amounts to."""

from __future__ import annotations

from tree_sitter import Node

from autoclaude.csharp.binder import arithmetic, asserts, calls, conversions, expressions, lookup
from autoclaude.csharp.binder.building import integer, nothing, sequence, spill
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import FUNCTIONS
from autoclaude.csharp.binder.pending import settled
from autoclaude.csharp.binder.shapes import is_number
from autoclaude.csharp.binder.words import Word, words_of
from autoclaude.csharp.bound import Expr, Intrinsic, Statement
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


def that(cx: Context, node: Node, written: list[Node]) -> Expr | None:
    """None unless all of the constraint is understood. The message of a constraint is left out."""
    first, *words = words_of(cx, written[1]) if len(written) > 1 else [Word("")]
    if first.name == "Throws":
        return throws(cx, node, written[0], words)
    if written[0].type in FUNCTIONS:
        return None
    if first.name not in ("Is", "Does", "Has"):
        values = [expressions.value(cx, each) for each in written]
        return asserts.check(cx, "True", *values) if all(each.type != UNKNOWN for each in values) else None
    actual = expressions.value(cx, written[0])
    if first.name == "Has" and words and words[0].name in ("Count", "Length"):
        actual = settled(lookup.read_member(cx, actual, words.pop(0).name))
    wanted = not (words and words[0].name == "Not")
    return constrain(cx, actual, words if wanted else words[1:], wanted)


def throws(cx: Context, node: Node, action: Node, words: list[Word], is_used: bool = False) -> Expr | None:
    match words:
        case [*opening, Word("And" | "With"), Word("Message"), Word("EqualTo", _, [expected])]:
            before: list[Statement] = []
            thrown = throws(cx, node, action, opening, is_used=True)
            message = thrown and settled(lookup.read_member(cx, spill(thrown, before, "thrown")(), "Message"))
            same = message and asserts.equal(cx, expressions.value(cx, expected), message, True)
            return same and sequence(before, same)
        case [Word("Nothing")] if not is_used:
            return sequence(asserts.run(cx, action), nothing())
        case [Word(name)] if name in BASES:
            return asserts.throws(cx, node, action, Type("exception", name), name != "Exception", is_used=is_used)
        case [Word("TypeOf" | "InstanceOf") as word] | [Word("Exception"), Word("TypeOf" | "InstanceOf") as word]:
            kind = asserts.named_type(cx, word.types, word.arguments)
            return asserts.throws(cx, node, action, kind, word.name == "TypeOf", is_used=is_used) if kind else None
    return None


def constrain(cx: Context, actual: Expr, words: list[Word], wanted: bool) -> Expr | None:
    match words:
        case [Word("EqualTo", _, [expected])]:
            return asserts.equal(cx, _like(cx, expected, actual), actual, wanted)
        case [Word("EqualTo", _, [expected]), Word("Within", _, [delta])] if wanted and is_number(actual.type):
            values = (expressions.operand(cx, expected), actual, expressions.operand(cx, delta))
            return asserts.check(cx, "AreEqual", *(conversions.convert(cx, each, DOUBLE) for each in values))
        case [Word("EqualTo", _, [expected]), Word("Within", _, [delta])] if wanted:
            return asserts.pairwise(cx, expressions.value(cx, expected), actual, expressions.operand(cx, delta))
        case [Word("True" | "False" as name)] if actual.type == BOOL:
            return asserts.holds(cx, actual, wanted == (name == "True"))
        case [Word("Null" | "Empty" as name)]:
            return asserts.check(cx, name if wanted else f"Not{name}", actual)
        case [Word("EquivalentTo", _, [expected])] if wanted:
            owner = Type("library", "CollectionAssert")
            return asserts.check(cx, "AreEquivalent", expressions.operand(cx, expected), actual, owner=owner)
        case [Word("InRange", _, [low, high])] if wanted:
            return asserts.check(cx, "InRange", actual, _like(cx, low, actual), _like(cx, high, actual))
        case [word] if condition := _condition(cx, actual, word):
            return asserts.holds(cx, condition, wanted)
    return None


def _condition(cx: Context, actual: Expr, word: Word) -> Expr | None:
    match word:
        case Word(name, _, []) if name in _SIGNS:
            return arithmetic.binary(cx, actual, _SIGNS[name], integer(0))
        case Word(name, _, [limit]) if name in _ORDERS:
            return arithmetic.binary(cx, actual, _ORDERS[name], expressions.operand(cx, limit))
        case Word("NaN") if actual.type.is_float:
            return calls.call_member(cx, actual.type, "IsNaN", [actual])
        case Word(name, _, [item]) if name == "Contain" or (name in _TEXT_TESTS and actual.type == STRING):
            return calls.call_member(cx, actual, _TEXT_TESTS[name], [expressions.operand(cx, item)])
        case Word("SameAs", _, [other]):
            return Intrinsic("same", [actual, expressions.value(cx, other)], type=BOOL)
        case Word("TypeOf" | "InstanceOf") if kind := asserts.named_type(cx, word.types, word.arguments):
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
