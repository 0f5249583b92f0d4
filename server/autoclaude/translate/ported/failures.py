"""The error types of a person's functions, and the way from one error type to another.

An error type is a `RustType`, or None for `dotnet::Exception`.
"""

import re
from collections.abc import Callable

from autoclaude.csharp import bound as b
from autoclaude.csharp.facts.outline import callee, top_of
from autoclaude.csharp.symbols import Method
from autoclaude.csharp.types import Type
from autoclaude.rust import tree as rs
from autoclaude.rust.declarations import RustType, Variant, parse_type
from autoclaude.rust.identifiers import snake
from autoclaude.translate import build, coercion, errors, expressions
from autoclaude.translate.build import call, method
from autoclaude.translate.ported import forms
from autoclaude.translate.ported.inputs import RealItem, RealType
from autoclaude.translate.report import Unsupported
from autoclaude.translate.rust_types import EXCEPTION
from autoclaude.translate.scope import Scope

_VAGUE = frozenset({"exception", "error", "invalid", "not", "of", "by"})
_CATCH_ALL = ("Other", "Message", "Custom", "General", "Generic", "Unknown")
_ERROR = rs.Name("error")


def error_of(cx: Scope, function: Method) -> RustType | None:
    """What the function fails with, if it does."""
    if function.kind == "lambda" or function in cx.facts.closures.started:
        return None
    found, function = cx.types.ported, top_of(function)
    for peer in (function, *cx.hierarchy.peers(function)):
        if peer in found.callees and peer in cx.facts.throwing.fallible:
            return own_type(forms.failure(found.callees[peer].item.type))
    module = cx.types.module_of(cx.hierarchy.origin(function))
    chosen = cx.facts.choices.error_type
    return own_type(found.inputs.error_in(module) or (parse_type(chosen) if chosen else None))


def current(cx: Scope) -> RustType | None:
    """That of the function or closure which is being written."""
    return error_of(cx, cx.top) if cx.exit.converts_errors else None


def own_type(error: RustType | None) -> RustType | None:
    return None if error is None or forms.is_exception(error) else error


def arrow(cx: Scope, function: Method, value: str) -> str:
    if function not in cx.facts.throwing.fallible:
        return cx.types.arrow(value)
    return f" -> {cx.types.result(value, error_of(cx, function))}"


def _real(cx: Scope, error: RustType) -> RealType | None:
    return cx.types.ported.inputs.types.get(error.path)


def _is_promised(cx: Scope, error: RustType) -> bool:
    """The conventions name it and the crate does not have it yet, so it will convert as they say it must."""
    chosen = cx.facts.choices.error_type
    return bool(chosen) and error == parse_type(chosen or "") and error.name != "String" and not _real(cx, error)


def can_unwrap(cx: Scope, error: RustType | None) -> bool:
    real = _real(cx, error) if error else None
    return error is None or (real.has("Debug") if real else not _is_promised(cx, error))


def _accepts(cx: Scope, target: RustType, source: RustType | None) -> bool:
    """`?` converts the one into the other."""
    if real := _real(cx, target):
        return any(trait.inside("From") and own_type(trait.arguments[0]) == source for trait in real.traits)
    is_open = forms.core(target).name == "Error" and (target.name == "Box" or target.path[0] in ("anyhow", "eyre"))
    origin = _real(cx, source) if source else None
    return _is_promised(cx, target) or (is_open and (origin is None or origin.has("Error")))


def converted(cx: Scope, result: rs.Expr, node: b.Node, source: RustType | None, target: RustType | None) -> rs.Expr:
    """The result, with an error that `?` can pass on as the target."""
    if source == target or (target is not None and _accepts(cx, target, source)):
        return result

    def convert() -> rs.Expr:
        if target is None:
            assert source is not None
            return _as_exception(cx, node, source)
        if target.name == "String":
            return build.closure("error", _message(cx, source))
        real = _real(cx, target)
        for variant in real.declared.variants if real else ():
            if [(slot.name, own_type(slot.type)) for slot in variant.fields] == [("0", source)]:
                return rs.Name(f"{cx.types.spelled(target)}::{variant.name}")
        return build.closure("error", expressions.or_gap(cx, node, lambda: _translated(cx, node, source, target)))

    return method(result, "map_err", convert())


def _translated(cx: Scope, node: b.Node, source: RustType | None, target: RustType) -> rs.Expr:
    thrown = cx.facts.throwing.thrown_at(node)
    return made(cx, target, min(thrown) if len(thrown) == 1 else "Exception", lambda: _message(cx, source), node)


def _message(cx: Scope, error: RustType | None) -> rs.Expr:
    if error is not None and error.name == "String":
        return _ERROR
    real = _real(cx, error) if error else None
    prints = real.has("Display") or real.has("Error") if real else not (error and forms.is_unit(error))
    return method(_ERROR, "to_string") if prints else rs.Macro("format", (rs.Lit('"{error:?}"'),))


def _as_exception(cx: Scope, node: b.Node, source: RustType) -> rs.Expr:
    """The exception is of the class that the C# would have thrown, so that the same `catch` takes it."""
    real = _real(cx, source)
    if _is_promised(cx, source) or (
        real and any(t.inside("Into") and forms.is_exception(t.arguments[0]) for t in real.traits)
    ):
        return rs.Name(f"{EXCEPTION}::from")

    def make() -> rs.Expr:
        name = cx.facts.throwing.stand_in(node)
        if name is None:
            raise Unsupported(f"telling exceptions apart in the Rust's {source.text}")
        symbol = next((each for each in cx.hierarchy.types if each.name == name), None)
        if symbol is not None and symbol.fields:
            cx.report.note(f"The Rust's {source.text} becomes a {name} that lacks its own fields.", node.start)
        kind = errors.kind_of(cx, symbol.type if symbol else Type("exception", name))
        return call(f"{EXCEPTION}::new", kind, _message(cx, source))

    return build.closure("error", expressions.or_gap(cx, node, make))


def or_panic(cx: Scope, result: rs.Expr, error: RustType) -> rs.Expr:
    cx.report.note(f"The Rust can fail with {error.text} where the C# only has a field. That panics here.")
    return method(result, "unwrap")


def passed_on(cx: Scope, exception: rs.Expr) -> rs.Expr:
    """A `dotnet::Exception` as the error of the function that is being written."""
    error, place = current(cx), b.Block([], start=cx.top.start, end=cx.top.start)
    if error is None or _accepts(cx, error, None):
        return exception if error is None else method(exception, "into")
    message = method(method(exception, "message"), "to_string")
    return expressions.or_gap(cx, place, lambda: made(cx, error, "Exception", lambda: message, place))


def throw(cx: Scope, node: b.Throw) -> rs.Expr | None:
    """Without a `dotnet::Exception`, where the crate has a way of its own."""
    error = current(cx)
    if cx.exit.fallible:
        is_own = error is not None and not _accepts(cx, error, None)
        return rs.Jump("return", call("Err", _thrown(cx, node, error))) if error and is_own else None
    return _panic(cx, node) if cx.types.crate_style.is_theirs and not cx.facts.throwing.is_caught(node) else None


def _thrown(cx: Scope, node: b.Throw, error: RustType) -> rs.Expr:
    """The value of a person's error type that stands for the exception."""

    def make() -> rs.Expr:
        value = _created(node)
        if value is None:
            raise Unsupported(f"exception as the Rust's {error.text}")
        return made(cx, error, value.type.name, lambda: _text(cx, value), node)

    return expressions.or_gap(cx, node.value or node, make)


def _created(node: b.Throw) -> b.New | b.NewException | None:
    value = node.value
    while isinstance(value, b.Convert):
        value = value.operand
    return value if isinstance(value, b.New | b.NewException) else None


def _message_of(value: b.New | b.NewException) -> b.Expr | None:
    if isinstance(value, b.NewException):
        return value.message
    pairs = zip(callee(value).parameters, value.arguments, strict=True)
    return next((given for parameter, given in pairs if parameter.name in ("message", "msg")), None)


def _text(cx: Scope, value: b.New | b.NewException) -> rs.Expr:
    message = _message_of(value)
    if message is None:
        raise Unsupported(f"message of {value.type.name}")
    return coercion.own(cx, expressions.lower(cx, message), cx.types.string)


def _panic(cx: Scope, node: b.Throw) -> rs.Expr | None:
    """For an exception that nothing catches, in a function that returns no `Result`."""
    value = _created(node)
    if value is None or _message_of(value) is None:
        return None
    match _text(cx, value):
        case rs.Macro("format", arguments):
            return rs.Macro("panic", arguments)
        case rs.MethodCall(rs.Lit(text), "to_string", ()) if not re.search("[{}]", text):
            return rs.Macro("panic", (rs.Lit(text),))
        case text:
            return rs.Macro("panic", (rs.Lit('"{}"'), text))


def made(cx: Scope, error: RustType, exception: str, message: Callable[[], rs.Expr], node: b.Node) -> rs.Expr:
    real = _real(cx, error)
    if error.name == "String":
        return message()
    variant = _variant(real, exception) if real else None
    if maker := _maker(cx, real, snake(variant.name) if variant else "new"):
        cx.report.note(f"{exception} is made by {error.name}::{maker.name}, the nearest by name.", node.start)
        return call(f"{cx.types.spelled(error)}::{maker.name}", message())
    if variant is None:
        if real and any(trait.inside("From") and trait.arguments[0].name == "String" for trait in real.traits):
            return call(f"{cx.types.spelled(error)}::from", message())
        if real and [(field.name, field.type.name) for field in real.fields] == [("0", "String")]:
            return call(cx.types.spelled(error), message())
        raise Unsupported(f"{exception} as the Rust's {error.name}")
    path = f"{cx.types.spelled(error)}::{variant.name}"
    cx.report.note(f"{exception} becomes {error.name}::{variant.name}, which is the nearest by name.", node.start)
    texts = [slot for slot in variant.fields if slot.type.name == "String"]
    values = [
        message() if [slot] == texts else cx.report.lacking("field", slot.name, slot.type.text, node.start)
        for slot in variant.fields
    ]
    if not values:
        return rs.Name(path)
    if variant.fields[0].name == "0":
        return call(path, *values)
    return rs.Struct(path, tuple(rs.FieldValue(slot.name, v) for slot, v in zip(variant.fields, values, strict=True)))


def _maker(cx: Scope, real: RealType | None, stem: str) -> RealItem | None:
    """A function of the error type that makes one from a message alone."""
    for item in real.members if real else ():
        declared = item.declared
        is_named = item.name in (stem, f"{stem}_msg", f"{stem}_message") and cx.types.sees(item.scope)
        if is_named and not declared.receiver and item.type.path == item.home.definition and len(declared.slots) == 1:
            taken = forms.bound(declared.slots[0].type, "Into") or declared.slots[0].type
            if (taken.inside("Into") or taken).name == "String":
                return item
    return None


def _variant(real: RealType, exception: str) -> Variant | None:
    """The one that shares most words with the exception's name, or else the one for any message."""

    def words(name: str) -> set[str]:
        return set(snake(name).split("_")) - _VAGUE

    def likeness(variant: Variant) -> float:
        mine, theirs = words(exception), words(variant.name)
        return len(mine & theirs) / max(len(mine | theirs), 1)

    variants = real.declared.variants
    best = max(map(likeness, variants), default=0)
    nearest = [variant for variant in variants if likeness(variant) == best >= 1 / 3]
    plain = [variant for variant in variants if [slot.type.name for slot in variant.fields] == ["String"]]
    general = [variant for variant in plain if variant.name in _CATCH_ALL] or plain
    return next((found[0] for found in (nearest, general) if len(found) == 1), None)
