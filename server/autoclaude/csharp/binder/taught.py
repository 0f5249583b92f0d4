"""Gives a type to unknown code that a lesson translates, so that the code around it can be bound."""

from __future__ import annotations

from collections.abc import Iterator

from tree_sitter import Node

from autoclaude.catalogue.model import TypeName
from autoclaude.csharp.binder import conversions, expressions, lambdas, relations, typenames
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import part
from autoclaude.csharp.binder.meanings import Dotted
from autoclaude.csharp.binder.shapes import delegate_of
from autoclaude.csharp.bound import Await, Expr, Unknown
from autoclaude.csharp.symbols import Field, Variable
from autoclaude.csharp.types import BOOL, DOUBLE, INT, STRING, UNKNOWN, VOID, Type
from autoclaude.syntax.trees import descendants

_ARITHMETIC = ("+", "-", "*", "/", "%", "<", "<=", ">", ">=", "==", "!=", "??")
_LITERALS = {"integer_literal": INT, "real_literal": DOUBLE, "boolean_literal": BOOL}


def with_result(cx: Context, node: Node, made: Expr) -> Expr:
    """The lesson states the type, or else its use here shows it. Rust's compiler then checks it."""
    results = cx.registry.taught_result
    if results is None or not isinstance(made, Unknown | Await) or made.type != UNKNOWN:
        return made
    is_taught, stated = results(cx.scope.parsed, node, made)
    if is_taught and isinstance(made, Unknown):
        _type_lambda(cx, node, made)
    if is_taught:
        made.type = _resolved(cx, stated) if stated else _shown_by_use(cx, node)
    return made


def _type_lambda(cx: Context, node: Node, call: Unknown) -> None:
    """A lambda that is passed along with one collection is taken to be called with its items."""
    listed = node.child_by_field_name("arguments")
    written = [each.children[-1] for each in listed.named_children] if listed else []
    operands = (each for each in (call.receiver, *call.arguments) if each is not None)
    items = [item for each in operands if (item := relations.element_of(cx, each.type))]
    if len(items) != 1 or len(written) != len(call.arguments):
        return
    for at, syntax in enumerate(written):
        closure = expressions.operand(cx, syntax) if syntax.type == "lambda_expression" else None
        if isinstance(closure, lambdas.Closure) and closure.takes(1) and closure.given_parameters() is None:
            result = closure.result_for((items[0],)) or VOID
            call.arguments[at] = conversions.convert(cx, closure, delegate_of(items, result))


def _resolved(cx: Context, name: TypeName) -> Type:
    arguments = tuple(_resolved(cx, each) for each in name.arguments)
    if name.name == "?":
        return cx.optional(arguments[0])
    if name.name.startswith("["):
        return Type("array", name.name, arguments)
    if name.name.islower() or name.name == "()":
        return cx.library.type(name)
    found = typenames.simple(cx.scope, name.name, arguments)
    return Type("unknown", found.text, found.arguments) if isinstance(found, Dotted) else found


def _shown_by_use(cx: Context, node: Node) -> Type:
    """An integer literal goes with any number, so it counts last."""
    uses = list(_uses(cx, node))
    found = [each for use in uses if (each := _expected(cx, use))]
    type_ = next((each for each in found if each != INT), INT if found else UNKNOWN)
    return cx.optional(type_) if found and any(map(is_tested_for_null, uses)) else type_


def is_tested_for_null(use: Node) -> bool:
    parent = use.parent
    if parent is None or parent.type not in (
        "binary_expression",
        "conditional_access_expression",
        "is_pattern_expression",
    ):
        return False
    goes_on = parent.children[0] == use and parent.children[1].type in ("??", "?")
    return goes_on or any(
        each.type == "null_literal" for other in parent.children if other != use for each in descendants(other)
    )


def _uses(cx: Context, node: Node) -> Iterator[Node]:
    """The expression, or the uses of the variable that it initialises."""
    declarator = node.parent
    if declarator is None or declarator.type != "variable_declarator":
        yield node
        return
    declaration = declarator.parent
    if declaration is None or not typenames.is_implicit(cx.scope, part(declaration, "type")):
        return
    scope = declaration.parent.parent if declaration.parent else None
    name = cx.name(declarator.children[0])
    later = (each for each in descendants(scope or declaration) if each.start_byte > node.end_byte)
    yield from (each for each in later if each.type == "identifier" and cx.name(each) == name)


def _expected(cx: Context, use: Node) -> Type | None:
    while use.parent is not None and use.parent.type == "parenthesized_expression":
        use = use.parent
    parent = use.parent
    if parent is None:
        return None
    if parent.type == "member_access_expression" and parent.children[0] == use:
        name = cx.name(part(parent, "name"))
        return STRING if name not in ("ToString", "Equals") and cx.library.overloads("string", name) else None
    if parent.type == "binary_expression" and (operator := part(parent, "operator").type) in _ARITHMETIC:
        other = _plain_type(cx, next(each for each in parent.named_children if each != use))
        return None if operator == "+" and other == STRING else other
    if parent.type == "return_statement" and cx.result.kind in ("primitive", "string"):
        return cx.result
    return None


def _plain_type(cx: Context, node: Node) -> Type | None:
    """Without binding it, which may declare things."""
    if node.type != "identifier":
        return STRING if node.type == "string_literal" else _LITERALS.get(node.type)
    name = cx.name(node)
    found = cx.names.get(name) or next((each for each in cx.owner.fields if each.name == name), None)
    return found.type if isinstance(found, Variable | Field) and found.type.kind in ("primitive", "string") else None
