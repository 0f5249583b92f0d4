"""Patterns. The grammar reads many as constant expressions, so those are sorted out here."""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby

from tree_sitter import Node

from autoclaude.csharp.binder import conversions, deconstruction, expressions, lookup, relations
from autoclaude.csharp.binder.building import at, gap, is_null, read, sequence, temporary
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import child_of, part
from autoclaude.csharp.binder.meanings import Dotted
from autoclaude.csharp.binder.pending import settled
from autoclaude.csharp.binder.shapes import array_of, plain, same, tuple_of
from autoclaude.csharp.bound import (
    Anything,
    Case,
    Combined,
    Compare,
    Expr,
    FieldRef,
    Is,
    ListPattern,
    Local,
    Not,
    Null,
    OfType,
    Part,
    Pattern,
    Statement,
    TupleOf,
    TuplePattern,
    Unknown,
)
from autoclaude.csharp.constants import fold
from autoclaude.csharp.symbols import Variable
from autoclaude.csharp.types import BOOL, UNKNOWN, Type

_Atom = Node | str
_NAMES = ("identifier", "qualified_name", "member_access_expression", "alias_qualified_name", "integer_literal")


def case(cx: Context, node: Node, when: Node | None, subject: Type) -> Case:
    found = pattern(cx, node, subject)
    return at(node, Case(found, expressions.typed(cx, when.children[-1], BOOL) if when else None))


def is_expression(cx: Context, node: Node) -> Expr:
    subject = expressions.value(cx, node.children[0])
    return Is(subject, pattern(cx, node.children[-1], subject.type), type=BOOL)


def is_positional(cx: Context, test: Node, listed: Node) -> Expr:
    """The grammar reads `x is var (a, b)` as a call of `x is var`."""
    subject = expressions.value(cx, test.children[0])
    return Is(subject, at(listed, _read_as_call(cx, test.children[-1], listed, subject.type)), type=BOOL)


def pattern(cx: Context, node: Node, subject: Type) -> Pattern:
    if node.type in ("and_pattern", "or_pattern", "negated_pattern"):
        return at(node, _disjunction(cx, _flatten(node), subject))
    return at(node, _primary(cx, node, subject))


def _flatten(node: Node) -> list[_Atom]:
    """The grammar lets `not` take all that follows it, so precedence is worked out again from the words."""
    if node.type in ("and_pattern", "or_pattern", "negated_pattern"):
        return [atom for child in node.children for atom in (_flatten(child) if child.is_named else [child.type])]
    return [node]


def _split(atoms: list[_Atom], word: str) -> list[list[_Atom]]:
    return [
        list(group)
        for is_word, group in groupby(atoms, lambda atom: isinstance(atom, str) and atom == word)
        if not is_word
    ]


def _disjunction(cx: Context, atoms: list[_Atom], subject: Type) -> Pattern:
    options = [_conjunction(cx, _split(option, "and"), subject) for option in _split(atoms, "or")]
    return options[0] if len(options) == 1 else Combined("or", options)


def _conjunction(cx: Context, terms: list[list[_Atom]], subject: Type) -> Pattern:
    *negations, node = terms[0]
    first = pattern(cx, node, subject) if isinstance(node, Node) else Anything()
    first = Not(first) if len(negations) % 2 else first
    if len(terms) == 1:
        return first
    if isinstance(first, OfType) and not same(first.variable.type, subject.unwrapped):
        first.inner = _both(first.inner, _conjunction(cx, terms[1:], first.variable.type))
        return first
    return _both(first, _conjunction(cx, terms[1:], subject))


def _both(first: Pattern | None, second: Pattern) -> Pattern:
    if first is None:
        return second
    return Combined(
        "and", [first, *(second.patterns if isinstance(second, Combined) and second.operator == "and" else [second])]
    )


def _primary(cx: Context, node: Node, subject: Type) -> Pattern:
    match node.type:
        case "discard":
            return Anything()
        case "parenthesized_pattern" | "parenthesized_expression" if node.children[1].type != "integer_literal":
            return pattern(cx, node.children[1], subject)
        case "constant_pattern" | "type_pattern":
            return pattern(cx, node.children[0], subject)
        case "declaration_pattern" | "declaration_expression" | "var_pattern":
            written, name = node.children[0], node.children[-1]
            if cx.text(written) == "var":
                return _designation(cx, name, subject)
            return OfType(_variable(cx, name, plain(cx.type(written))))
        case "relational_pattern":
            return _compare(cx, node.children[0].type, expressions.operand(cx, node.children[-1]), subject)
        case "recursive_pattern":
            return _recursive(cx, node, subject)
        case "list_pattern":
            return _list(cx, node, subject)
        case "tuple_expression":
            return _positional(
                cx,
                temporary("value", plain(subject)),
                [each.children[-1] for each in node.named_children],
                pattern,
                subject,
            )
        case "invocation_expression" if cx.text(part(node, "function")) != "nameof":
            return _read_as_call(cx, part(node, "function"), part(node, "arguments"), subject)
        case "binary_expression" if part(node, "operator").type in ("&&", "||"):
            # The grammar has taken what follows the pattern for a part of it.
            return Compare("==", at(node, gap("pattern before a condition", type=subject.unwrapped)))
        case "predefined_type" | "array_type" | "nullable_type" | "tuple_type" | "generic_name":
            return OfType(_variable(cx, None, plain(cx.type(node))))
    return _constant(cx, node, subject)


def _read_as_call(cx: Context, written: Node, listed: Node, subject: Type) -> Pattern:
    items = [each.children[-1] for each in listed.named_children]
    if cx.text(written) == "var":
        return _positional(cx, temporary("value", plain(subject)), items, _designation, subject)
    return _positional(cx, _variable(cx, None, cx.type(written)), items, pattern, subject)


def _variable(cx: Context, name: Node | None, type_: Type) -> Variable:
    if name and cx.text(name) != "_":
        return cx.declare(name, type_)
    return temporary(
        type_.name[0].lower() + type_.name[1:] if type_.kind in ("declared", "exception") else "value", type_
    )


def _designation(cx: Context, node: Node, subject: Type) -> Pattern:
    if node.type in ("parenthesized_variable_designation", "tuple_expression"):
        items = [each.children[-1] if each.type == "argument" else each for each in node.named_children]
        return _positional(cx, temporary("value", plain(subject)), items, _designation, subject)
    return at(node, Anything(None if cx.text(node) == "_" else cx.declare(node, subject)))


def _constant(cx: Context, node: Node, subject: Type) -> Pattern:
    if cx.text(node) == "_":
        return Anything()
    found = lookup.meaning(cx, node)
    is_constant = isinstance(found, Expr) and (not isinstance(found, FieldRef | Local) or fold(found) is not None)
    if not is_constant and node.type in _NAMES:
        named = cx.type(node)
        is_open = subject.kind in ("object", "declared", "exception", "parameter") and not subject.is_enum
        if named.kind != "unknown" or (is_open and isinstance(found, Dotted)):
            return OfType(_variable(cx, None, named))
    value = at(node, lookup.as_operand(cx, found))
    return Null() if is_null(value) else _compare(cx, "==", value, subject)


def _compare(cx: Context, symbol: str, value: Expr, subject: Type) -> Pattern:
    wanted = subject.unwrapped
    is_boxed = wanted.kind in ("object", "parameter") or relations.is_interface(wanted)
    if is_boxed and value.type != UNKNOWN:
        value = settled(value)
        return OfType(temporary("value", value.type), inner=at(value, Compare(symbol, value)))
    return Compare(symbol, conversions.convert(cx, value, wanted))


def _positional(
    cx: Context, variable: Variable, items: list[Node], bind: Callable[[Context, Node, Type], Pattern], subject: Type
) -> Pattern:
    before: list[Statement] = []
    values = deconstruction.components(cx, lambda: read(variable), len(items), before)
    values = values or [gap("deconstruction", read(variable)) for _ in items]
    patterns = [bind(cx, item, value.type) for item, value in zip(items, values, strict=True)]
    if variable.type.kind == "tuple" and len(variable.type.arguments) == len(items):
        is_bare = variable.kind == "temporary" and subject.kind == "tuple"
        return TuplePattern(patterns) if is_bare else OfType(variable, inner=TuplePattern(patterns))
    if before:
        together = TupleOf(values, type=tuple_of(each.type for each in values))
        return OfType(variable, [Part(sequence(before, together), TuplePattern(patterns))])
    parts = [at(item, Part(value, found)) for item, value, found in zip(items, values, patterns, strict=True)]
    return OfType(
        variable, [each for each in parts if not _is_wildcard(each.pattern) or isinstance(each.access, Unknown)]
    )


def _is_wildcard(found: Pattern) -> bool:
    return isinstance(found, Anything) and found.variable is None


def _recursive(cx: Context, node: Node, subject: Type) -> Pattern:
    written = node.child_by_field_name("type")
    positional, properties = child_of(node, "positional_pattern_clause"), child_of(node, "property_pattern_clause")
    items = [each.children[-1] for each in positional.named_children] if positional else []
    if written and cx.text(written) == "var":
        return _positional(cx, temporary("value", plain(subject)), items, _designation, subject)
    variable = _variable(cx, node.child_by_field_name("name"), plain(cx.type(written) if written else subject))
    found = _positional(cx, variable, items, pattern, subject) if items else OfType(variable)
    if properties is None:
        return found
    whole = found if isinstance(found, OfType) else OfType(variable, inner=found)
    for each in properties.named_children:
        path = [word.strip().removeprefix("@") for word in cx.text(each.children[0]).split(".")]
        whole.parts.append(at(each, _property(cx, variable, path, each.children[-1])))
    return whole


def _property(cx: Context, variable: Variable, path: list[str], node: Node) -> Part:
    access = settled(lookup.read_member(cx, read(variable), path[0]))
    if len(path) == 1:
        return Part(access, pattern(cx, node, access.type))
    inner = temporary(path[0][0].lower() + path[0][1:], plain(access.type))
    return Part(access, OfType(inner, [_property(cx, inner, path[1:], node)]))


def _list(cx: Context, node: Node, subject: Type) -> Pattern:
    name, whole = node.child_by_field_name("name"), plain(subject)
    element = cx.library.element(whole)
    before: list[Pattern] = []
    following: list[Pattern] = []
    rest = None
    for each in node.named_children:
        if each.type == "slice_pattern":
            rest = pattern(cx, each.named_children[0], whole) if each.named_children else at(each, Anything())
        elif each != name:
            (following if rest else before).append(pattern(cx, each, element or UNKNOWN))
    found = ListPattern(before, rest, following)
    if element is None:
        variable = _variable(cx, name, whole)
        return OfType(variable, [Part(gap("list pattern", read(variable), type=array_of(UNKNOWN)), found)])
    return OfType(_variable(cx, name, whole), inner=found) if name else found
