"""Creating and throwing the library's exceptions, with the messages that .NET gives them."""

from __future__ import annotations

from collections.abc import Mapping

from tree_sitter import Node

from autoclaude.csharp.binder import arithmetic, calls, candidates, conversions, expressions, formats, overloads
from autoclaude.csharp.binder.building import (
    at,
    duplicate,
    gap,
    integer,
    is_null,
    is_pure,
    nothing,
    reuse,
    sequence,
    spill,
    string,
    tests_null,
)
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.cst import operands_of
from autoclaude.csharp.binder.meanings import Argument, Candidate, Slot
from autoclaude.csharp.binder.pending import Pending, settled
from autoclaude.csharp.binder.shapes import UNTYPED
from autoclaude.csharp.bound import Block, Evaluate, Expr, Format, If, NewException, Statement, This, Throw, Unknown
from autoclaude.csharp.constants import fold
from autoclaude.csharp.exceptions import MESSAGES, constructors
from autoclaude.csharp.symbols import TypeSymbol
from autoclaude.csharp.types import BOOL, EXCEPTION, NULL, OBJECT, STRING, Type

# The test that makes each guard throw, and what it says of the value.
_RANGE_GUARDS: Mapping[str, tuple[str, str]] = {
    "ThrowIfNegative": ("<", "must be a non-negative value."),
    "ThrowIfNegativeOrZero": ("<=", "must be a non-negative and non-zero value."),
    "ThrowIfZero": ("==", "must be a non-zero value."),
    "ThrowIfEqual": ("==", "must not be equal to"),
    "ThrowIfNotEqual": ("!=", "must be equal to"),
    "ThrowIfGreaterThan": (">", "must be less than or equal to"),
    "ThrowIfGreaterThanOrEqual": (">=", "must be less than"),
    "ThrowIfLessThan": ("<", "must be greater than or equal to"),
    "ThrowIfLessThanOrEqual": ("<=", "must be greater than"),
}
_TEXT_GUARDS = {
    "ThrowIfNullOrEmpty": ("IsNullOrEmpty", "The value cannot be an empty string."),
    "ThrowIfNullOrWhiteSpace": (
        "IsNullOrWhiteSpace",
        "The value cannot be an empty string or composed entirely of whitespace.",
    ),
}


def throw(cx: Context, node: Node) -> Expr:
    thrown = operands_of(node)
    if not thrown:
        return Throw(None, type=NULL)
    value = expressions.operand(cx, thrown[0])
    return Throw(conversions.convert(cx, value, EXCEPTION) if value.type == UNTYPED else settled(value), type=NULL)


def create(cx: Context, type_: Type, arguments: list[Argument], derived: TypeSymbol | None = None) -> Expr:
    types = {"innerException": EXCEPTION, "actualValue": OBJECT}
    offered = [
        Candidate(None, tuple(Slot(name, types.get(name, STRING)) for name in names), type_)
        for names in constructors(type_.name)
    ]
    match = overloads.choose(cx, offered, arguments)
    if match is None and derived is None:
        catalogued = candidates.of_library(cx, type_, "new", "constructor")
        if match := overloads.choose(cx, catalogued, arguments):
            return overloads.call(cx, match, None)
    if match is None:
        return Unknown(f"new {type_.name}", "new", type_.name, None, overloads.loose(arguments), type=type_)
    given = {}
    for index, argument in enumerate(arguments):
        slot = match.slot(index)
        if not is_null(argument.value):
            value = (
                settled(argument.value) if slot.type == OBJECT else conversions.convert(cx, argument.value, slot.type)
            )
            folded = fold(value) if slot.name == "paramName" else None
            given[slot.name] = at(value, string(folded)) if isinstance(folded, str) else value
    before: list[Statement] = []
    if "paramName" in given and not derived and not is_pure(given["paramName"]):
        given = {name: spill(value, before, name)() for name, value in given.items()}
    if derived and type_ == EXCEPTION:
        given.setdefault("message", string(f"Exception of type '{_runtime_name(derived)}' was thrown."))
    return sequence(before, _exception(type_, given))


def _runtime_name(symbol: TypeSymbol) -> str:
    return f"{_runtime_name(symbol.outer)}+{symbol.name}" if symbol.outer else symbol.full_name


def _exception(type_: Type, given: Mapping[str, Expr]) -> Expr:
    parts = [given.get("message") or string(MESSAGES[type_.name])]
    parameter = given.get("paramName")
    if parameter:
        name = duplicate(parameter) if is_pure(parameter) else gap("computed parameter name", type=STRING)
        parts += [string(" (Parameter '"), name, string("')")]
    if "actualValue" in given:
        parts += [string("\nActual value was "), given["actualValue"], string(".")]
    if "objectName" in given:
        parts += [string("\nObject name: '"), given["objectName"], string("'.")]
    message = parts[0] if len(parts) == 1 else formats.concatenate(parts)
    if isinstance(message, Format) and all(isinstance(each, str) for each in message.parts):
        message = string(str(fold(message)))
    return NewException(message, given.get("innerException"), parameter, type=type_)


def guard(cx: Context, owner: str, name: str, values: list[Expr]) -> Expr | None:
    """`ThrowIfNull` and its kin."""
    if not values or any(isinstance(value, Pending) and value.type == UNTYPED for value in values):
        return None
    before: list[Statement] = []

    def check(condition: Expr, kind: str, **given: Expr) -> None:
        thrown = Throw(_exception(Type("exception", kind), given), type=NULL)
        before.append(If(condition, Block([Evaluate(thrown)])))

    if owner == "ObjectDisposedException":
        if name != "ThrowIf" or len(values) != 2 or not isinstance(values[1], This):
            return None
        check(conversions.convert(cx, values[0], BOOL), owner, objectName=string(_runtime_name(cx.owner)))
        return sequence(before, nothing())
    count = 2 if name in _RANGE_GUARDS and not _RANGE_GUARDS[name][1].endswith(".") else 1
    written = fold(values[count]) if len(values) > count else cx.scope.parsed.between(values[0].start, values[0].end)
    if not isinstance(written, str) or len(values) < count:
        return None
    if name == "ThrowIfNull":
        check(tests_null(settled(values[0])), "ArgumentNullException", paramName=string(written))
    elif name in _TEXT_GUARDS:
        text, (test, message) = reuse(conversions.convert(cx, values[0], STRING), before), _TEXT_GUARDS[name]
        check(tests_null(text()), "ArgumentNullException", paramName=string(written))
        is_blank = conversions.convert(cx, calls.call_member(cx, STRING, test, [text()]), BOOL)
        check(is_blank, "ArgumentException", message=string(message), paramName=string(written))
    elif name in _RANGE_GUARDS:
        value, (symbol, demand) = reuse(settled(values[0]), before), _RANGE_GUARDS[name]
        limit = reuse(settled(values[1]) if count == 2 else integer(0), before, "limit")
        ending = [string(" '"), limit(), string("'.")] if count == 2 else []
        said = formats.concatenate([string(f"{written} ('"), value(), string(f"') {demand}"), *ending])
        fails = conversions.convert(cx, arithmetic.binary(cx, value(), symbol, limit()), BOOL)
        check(fails, "ArgumentOutOfRangeException", message=said, paramName=string(written), actualValue=value())
    return sequence(before, nothing()) if before else None
