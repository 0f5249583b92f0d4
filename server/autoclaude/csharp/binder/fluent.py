"""FluentAssertions' `actual.Should().Be(expected)`, as the plain assertions that it amounts to."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from tree_sitter import Node

from autoclaude.csharp.binder import (
    asserts,
    calls,
    constraints,
    conversions,
    expressions,
    indexing,
    lookup,
    relations,
)
from autoclaude.csharp.binder.building import Again, as_statements, nothing, reuse, spill
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import children_of, part
from autoclaude.csharp.binder.meanings import Argument
from autoclaude.csharp.binder.pending import settled
from autoclaude.csharp.binder.shapes import is_number
from autoclaude.csharp.binder.words import Word, words_of
from autoclaude.csharp.bound import Expr, Sequence, Statement
from autoclaude.csharp.types import BOOL, STRING, VOID, Type

# NUnit's word for each, and how many arguments come before the reason, which is left out.
_CONSTRAINTS: Mapping[str, tuple[str, int]] = {
    "Be": ("EqualTo", 1), "BeTrue": ("True", 0), "BeFalse": ("False", 0), "BeNull": ("Null", 0),
    "BeEmpty": ("Empty", 0), "BeNaN": ("NaN", 0), "BePositive": ("Positive", 0), "BeNegative": ("Negative", 0),
    "BeGreaterThan": ("GreaterThan", 1), "BeGreaterThanOrEqualTo": ("AtLeast", 1), "BeGreaterOrEqualTo": ("AtLeast", 1),
    "BeLessThan": ("LessThan", 1), "BeLessThanOrEqualTo": ("AtMost", 1), "BeLessOrEqualTo": ("AtMost", 1),
    "BeInRange": ("InRange", 2), "BeSameAs": ("SameAs", 1), "StartWith": ("StartWith", 1), "EndWith": ("EndWith", 1),
    "BeOfType": ("TypeOf", 0), "BeAssignableTo": ("InstanceOf", 0),
}  # fmt: skip
_NARROWING = ("BeOfType", "BeAssignableTo")
_TO_SUBJECT = ("Which", "Subject", "WhoseValue")
_COLLECTION_ASSERT = Type("library", "CollectionAssert")


def assertion(cx: Context, node: Node) -> Expr | None:
    """None unless all of the chain is understood."""
    if node.parent is None or node.parent.type not in ("expression_statement", "arrow_expression_clause"):
        return None
    should = _first_should(cx, node)
    if should is None or "Should" in cx.registry.extensions:
        return None
    words = words_of(cx, node)[len(words_of(cx, should)) :]
    chain = _Chain(cx, part(should, "function").children[0])
    if not words or not chain.follow(node, words):
        return None
    return Sequence(chain.steps, nothing(), type=VOID)


def is_scope(cx: Context, resource: Node) -> bool:
    """It only gathers the failures in its block. In Rust the first one ends the test."""
    return "".join(cx.text(resource).split()) == "newAssertionScope()"


def _first_should(cx: Context, node: Node) -> Node | None:
    found = None
    while node.type in ("invocation_expression", "member_access_expression"):
        inner = node.children[0]
        is_call = node.type == "invocation_expression" and inner.type == "member_access_expression"
        if is_call and cx.text(part(inner, "name")) == "Should" and not part(node, "arguments").named_child_count:
            found = node
        node = inner
    return found


class _Chain:
    def __init__(self, cx: Context, subject: Node) -> None:
        self._cx = cx
        self._written = subject
        self._subject: Again = lambda: expressions.value(cx, subject)
        self._found: Again | None = None
        """What `Which` would go on with."""
        self.steps: list[Statement] = []

    def follow(self, node: Node, words: list[Word]) -> bool:
        if words[0].name in ("Throw", "ThrowExactly", "NotThrow"):
            return self._run(node, words)
        if len(words) > 1:
            self._subject = reuse(self._subject(), self.steps)
        return self._continue(words, is_navigating=False)

    def _continue(self, words: list[Word], *, is_navigating: bool) -> bool:
        cx = self._cx
        for word in words:
            if word.name in _TO_SUBJECT:
                self._subject, self._found, is_navigating = self._found or self._subject, None, True
            elif word.name == "Should":
                is_navigating = False
            elif word.name == "As" and word.types:
                self._go_to(conversions.convert(cx, self._subject(), word.types[0], explicit=True))
            elif is_navigating and word.name != "And" and not word.name.startswith("With"):
                if word.is_called:
                    return False
                self._go_to(settled(lookup.read_member(cx, self._subject(), word.name)))
            elif word.name != "And" and not self._add(self._check(word)):
                return False
        return True

    def _go_to(self, subject: Expr) -> None:
        self._subject, self._found = reuse(subject, self.steps), None

    def _add(self, checks: list[Expr | None]) -> bool:
        self.steps += [step for check in checks if check for step in as_statements(check)]
        return bool(checks) and all(checks)

    def _run(self, node: Node, words: list[Word]) -> bool:
        (first, *rest), action = words, self._action()
        if first.name == "NotThrow":
            self.steps += asserts.run(self._cx, action)
            # With a type it would let other exceptions pass. Failing on those too is never silent.
            return not rest
        thrown = first.types and asserts.throws(
            self._cx, node, action, first.types[0], first.name == "ThrowExactly", is_used=bool(rest)
        )
        if not thrown or not rest:
            return self._add([thrown or None])
        self._subject = spill(thrown, self.steps, "thrown")
        return self._continue(rest, is_navigating=True)

    def _action(self) -> Node:
        """`FluentActions.Invoking(() => Go())` only gives its lambda a type."""
        written, cx = self._written, self._cx
        arguments = children_of(written.child_by_field_name("arguments"), "argument")
        is_deferring = len(arguments) == 1 and words_of(cx, written)[-1].name == "Invoking"
        return arguments[0].children[-1] if is_deferring and cx.text(arguments[0]).startswith("()") else written

    def _check(self, word: Word) -> list[Expr | None]:
        cx, subject = self._cx, self._subject
        name, wanted = word.name.removeprefix("Not"), not word.name.startswith("Not")
        if name in _CONSTRAINTS:
            known, count = _CONSTRAINTS[name]
            if name in _NARROWING and word.types:
                self._found = lambda: conversions.convert(cx, subject(), word.types[0], explicit=True)
            constraint = replace(word, name=known, arguments=word.arguments[:count])
            return [constraints.constrain(cx, subject(), [constraint], wanted)]
        match name, word.arguments:
            case "BeApproximately", [expected, delta, *_]:
                within = [Word("EqualTo", (), [expected]), Word("Within", (), [delta])]
                return [constraints.constrain(cx, subject(), within, wanted)]
            case "WithMessage", [pattern, *_]:
                return [asserts.message_matches(cx, self._read("Message"), expressions.typed(cx, pattern, STRING))]
            case "WithParameterName", [expected, *_]:
                return [asserts.equal(cx, expressions.value(cx, expected), self._read("ParamName"), True)]
            case "BeNullOrEmpty" | "BeNullOrWhiteSpace", _ if (text := subject()).type == STRING:
                return [self._holds(calls.call_member(cx, STRING, f"Is{name[2:]}", [text]), wanted)]
            case "BeNullOrEmpty", _ if not wanted:
                return [asserts.check(cx, "NotEmpty", subject())]
            case "HaveLength", [length, *_]:
                return [asserts.equal(cx, expressions.value(cx, length), self._read("Length"), wanted)]
            case "ContainKey", [written, *_]:
                key = reuse(expressions.value(cx, written), self.steps, "key")
                self._found = lambda: settled(
                    lookup.as_operand(cx, indexing.indexer(cx, subject(), [Argument(key())], False))
                )
                return [self._holds(calls.call_member(cx, subject(), "ContainsKey", [key()]), wanted)]
        return self._check_items(name, word.arguments, wanted)

    def _check_items(self, name: str, written: list[Node], wanted: bool) -> list[Expr | None]:
        cx, actual = self._cx, self._subject()
        element = None if actual.type == STRING else relations.element_of(cx, actual.type)
        first = expressions.operand(cx, written[0]) if written else None
        is_test = bool(written) and written[0].type == "lambda_expression"
        match name, first:
            case "HaveCount", Expr():
                return [asserts.equal(cx, first, calls.call_member(cx, actual, "Count", []), wanted)]
            case "ContainSingle", None if wanted:
                only = asserts.check(cx, "Single", actual)
                self._found = spill(only, self.steps, "_only") if only else None
                return [only and nothing()]
            case "OnlyContain", Expr() if wanted:
                again = reuse(actual, self.steps)
                every = calls.call_member(cx, again(), "All", [first])
                return [asserts.check(cx, "NotEmpty", again()), self._holds(every, True)]
            case "Contain", Expr() if is_test:
                return [self._holds(calls.call_member(cx, actual, "Any", [first]), wanted)]
            case "Contain", Expr() if element is None or conversions.converts(cx, first, element):
                return [self._holds(calls.call_member(cx, actual, "Contains", [first]), wanted)]
            case "Contain", Expr() if wanted:
                missing = calls.call_member(cx, settled(first), "Except", [actual])
                return [asserts.check(cx, "Empty", missing)]
            case "Equal", Expr() if element and len(written) == 1 and not conversions.converts(cx, first, element):
                return [asserts.equal(cx, first, actual, wanted)]
            case "BeEquivalentTo", Expr() if element and _is_plain(element) and wanted:
                return [self._equivalent(first, actual, element, written[1:])]
            case "BeEquivalentTo", Expr() if actual.type == STRING:
                lowered = (calls.call_member(cx, settled(each), "ToLowerInvariant", []) for each in (first, actual))
                return [asserts.check(cx, "Equal" if wanted else "NotEqual", *lowered)]
        return []

    def _equivalent(self, expected: Expr, actual: Expr, element: Type, options: list[Node]) -> Expr | None:
        cx = self._cx
        option = "".join(cx.text(options[0]).split()) if options else '""'
        if (option.endswith(".WithStrictOrdering()") and option.count("(") == 1) or element.name == "byte":
            return asserts.equal(cx, expected, actual, True)
        is_reason = option.startswith(('"', '$"'))
        return asserts.check(cx, "AreEquivalent", expected, actual, owner=_COLLECTION_ASSERT) if is_reason else None

    def _read(self, name: str) -> Expr:
        return settled(lookup.read_member(self._cx, self._subject(), name))

    def _holds(self, condition: Expr, wanted: bool) -> Expr | None:
        return asserts.holds(self._cx, condition, wanted) if condition.type == BOOL else None


def _is_plain(element: Type) -> bool:
    """Equivalence compares other objects member by member, which their `Equals` need not do."""
    if element.kind == "tuple":
        return all(map(_is_plain, element.arguments))
    return element.kind in ("primitive", "string") or element.is_enum or is_number(element)
