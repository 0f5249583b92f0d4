"""The implicit conversions that the binder puts around what the user wrote, and what a hole takes of them."""

import re

from autoclaude.catalogue.model import TypeName
from autoclaude.csharp import bound as b
from autoclaude.csharp.binder.catalog import library_index
from autoclaude.csharp.binder.shapes import ancestry
from autoclaude.csharp.symbols import Method
from autoclaude.csharp.types import INTEGERS, UNKNOWN, Type
from autoclaude.patterns.forms import canonical, syntax_of
from autoclaude.syntax.parsing import Parsed

UNTYPED = "var"
"""As the type of a hole, it takes only values whose type is not known."""
# These only present a value as another type. A lesson's Rust is written for the value itself.
_PRESENTATIONS = ("wrap", "upcast", "enumerate", "view", "stand_in")


def wrapped_by(parsed: Parsed, node: b.Expr) -> b.Expr | None:
    """The expression inside, if the node is a conversion that nobody wrote. Such a node has its operand's place."""
    match node:
        case (
            b.Convert(inner) | b.Format([b.Placeholder(inner, None, None)]) | b.Collection([inner]) | b.IfPresent(inner)
        ):
            pass
        case b.Unknown(form="" | "cast", arguments=[inner]):
            pass
        case b.Sequence([b.Declare(_, b.Expr() as inner), *_]) if node.type.kind == "tuple":
            pass
        case b.Call(None, method, [inner]) if method.kind == "conversion":
            pass
        case b.LibraryCall(holes, entry) if entry.kind == "implicit" or entry.name == "Select":
            inner = next(iter(holes.values()))
        case _:
            return None
    return inner if _is_same_code(parsed, node, inner) else None


def carried_by(parsed: Parsed, node: b.Expr) -> b.Expr | None:
    """The written expression whose place the node has: it converts it, or stores it for an initialiser."""
    inner: b.Expr | None = None
    match node:
        case b.Assign(value=inner):
            syntax = syntax_of(parsed, node)
            if node.compound or (syntax is not None and syntax.type == "assignment_expression"):
                return None
        case b.Call(method=Method(name="Add"), arguments=[inner]) | b.Unknown(name="Add", arguments=[inner]):
            pass
        case b.LibraryCall(holes, entry) if entry.name == "Add":
            inner = list(holes.values())[-1]
    return inner if inner is not None and _is_same_code(parsed, node, inner) else wrapped_by(parsed, node)


def composite_in(parsed: Parsed, node: b.Node) -> b.Expr | None:
    """The text made of a composite format and its arguments, which has the place of the format alone."""
    if isinstance(node, b.LibraryCall) and node.entry.parameters and node.entry.parameters[-1].type.name == "format":
        text = node.holes[node.entry.parameters[-1].name]
        if "Format" in node.entry.name or "," in parsed.between(text.end, node.end):
            return text
    return None


def _is_same_code(parsed: Parsed, outer: b.Expr, inner: b.Expr) -> bool:
    if outer.start == outer.end:
        return isinstance(outer, b.Convert)
    if (inner.start, inner.end) == (outer.start, outer.end):
        return True
    syntax = syntax_of(parsed, outer)
    return syntax is not None and syntax == syntax_of(parsed, inner)


def layers_of(parsed: Parsed, node: b.Expr) -> list[b.Expr]:
    """The node, and what is inside each of its implicit conversions."""
    layers = [node]
    while (inner := wrapped_by(parsed, layers[-1])) is not None:
        layers.append(inner)
    return layers


def core_of(parsed: Parsed, node: b.Expr) -> b.Expr:
    return layers_of(parsed, node)[-1]


def hole_value(parsed: Parsed, node: b.Expr, wanted: TypeName | None) -> b.Expr | None:
    """What a hole takes, or None if it requires another type."""
    layers = layers_of(parsed, node)
    if wanted is None:
        return next(each for each in layers if each is layers[-1] or not _only_presents(each))
    if literal := _as_integer(parsed, layers[-1], canonical(wanted.name)):
        return literal
    # Anything can be made text, and that does not make it a string.
    values = (each for each in reversed(layers) if each is layers[-1] or not isinstance(each, b.Format | b.Collection))
    return next((each for each in values if is_of_type(each.type, wanted)), None)


def _as_integer(parsed: Parsed, node: b.Expr, name: str) -> b.Literal | None:
    """Plain digits are any integer that can hold them, whatever the binder has made of them."""
    if name not in INTEGERS or not isinstance(node, b.Literal):
        return None
    digits, (bits, signed) = parsed.between(node.start, node.end), INTEGERS[name]
    held = range(-signed * 2 ** (bits - 1), 2 ** (bits - signed))
    if not re.fullmatch("-?[0-9]{1,9}", digits) or int(digits) not in held or node.type.name == name:
        return None
    return b.Literal(int(digits), digits, type=Type("primitive", name), start=node.start, end=node.end)


def _only_presents(node: b.Expr) -> bool:
    match node:
        case b.Convert():
            return node.kind in _PRESENTATIONS
        case b.Unknown():
            return node.form == "cast"
    return isinstance(node, b.Collection)


def spelled(type_: Type) -> str:
    """As the type of a hole is written. Empty if it cannot be."""
    arguments = [spelled(each) or "_" for each in type_.arguments]
    if type_ == UNKNOWN or type_.kind in ("void", "null", "tuple", "delegate", "parameter"):
        return ""
    if type_.kind in ("array", "nullable"):
        return arguments[0] + type_.name
    name = type_.name.partition("<")[0].rpartition(".")[2]
    return f"{name}<{', '.join(arguments)}>" if arguments else name


def is_of_type(actual: Type, wanted: TypeName) -> bool:
    if wanted.name == UNTYPED:
        return actual == UNKNOWN
    if canonical(wanted.name) == "object":
        return True
    if wanted.name == "IEnumerable" and (element := library_index().element(actual)) is not None:
        return all(_is_exactly(element, each) for each in wanted.arguments)
    return any(_is_exactly(each, wanted) for each in ancestry(actual))


def _is_exactly(actual: Type, wanted: TypeName) -> bool:
    if wanted.name == "_":
        return True
    if wanted.name == "?" and actual.kind != "nullable":
        return not library_index().is_value(actual) and _is_exactly(actual, wanted.arguments[0])
    if canonical(wanted.name) not in (actual.name.partition("<")[0].rpartition(".")[2], actual.written):
        return False
    arguments = actual.arguments[:-1] if actual.kind == "delegate" and wanted.name != "Func" else actual.arguments
    return not wanted.arguments or (
        len(arguments) == len(wanted.arguments) and all(map(_is_exactly, arguments, wanted.arguments))
    )
