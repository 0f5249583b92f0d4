"""Reads numbers, characters and strings, in all their spellings."""

from __future__ import annotations

import re
from decimal import Decimal

from tree_sitter import Node

from autoclaude.csharp.binder import lookup, typenames
from autoclaude.csharp.binder.building import gap
from autoclaude.csharp.binder.context import Context
from autoclaude.csharp.binder.shapes import BYTE, DECIMAL, FLOAT, array_of, primitive
from autoclaude.csharp.bound import Collection, Convert, Expr, Literal
from autoclaude.csharp.constants import cast, limits
from autoclaude.csharp.types import BOOL, CHAR, DOUBLE, NULL, STRING, Type

_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{1,4}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)", re.DOTALL)
_ESCAPED = dict(zip("0abefnrtv", "\0\a\b\x1b\f\n\r\t\v", strict=True))
_INTEGER_TYPES = {
    "": ("int", "uint", "long", "ulong"),
    "u": ("uint", "ulong"),
    "l": ("long", "ulong"),
    "lu": ("ulong",),
}
_SURROGATE = re.compile("[\ud800-\udfff]")


def integer_literal(cx: Context, node: Node) -> Expr:
    spelling = cx.text(node)
    if typenames.is_masked_name(cx.scope, node):
        return lookup.name_operand(cx, node)
    digits = spelling.lower().rstrip("ul")
    suffix = "".join(sorted(spelling.lower()[len(digits) :]))
    digits = digits.replace("_", "")
    value = int(digits, 0 if digits[:2] in ("0x", "0b") else 10) if len(digits) < 200 else 1 << 64
    name = next((name for name in _INTEGER_TYPES[suffix] if value <= limits(name)[1]), None)
    return Literal(value, spelling, type=primitive(name)) if name else gap("integer out of range")


def real_literal(cx: Context, node: Node) -> Expr:
    spelling = cx.text(node)
    digits = spelling.lower().replace("_", "")
    type_ = {"f": FLOAT, "m": DECIMAL}.get(digits[-1], DOUBLE)
    digits = digits.rstrip("fdm")
    value = cast(Decimal(digits) if type_ == DECIMAL else float(digits), type_)
    return gap("number out of range", type=type_) if value is None else Literal(value, spelling, type=type_)


def unescape(text: str) -> str:
    def character(found: re.Match[str]) -> str:
        code = found[1]
        return chr(min(int(code[1:], 16), 0x10FFFF)) if len(code) > 1 else _ESCAPED.get(code, code)

    if "\\" not in text:
        return text
    # Two escaped surrogates are one character.
    return _ESCAPE.sub(character, text).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def has_surrogate(text: str) -> bool:
    return _SURROGATE.search(text) is not None


def character_literal(cx: Context, node: Node) -> Expr:
    text = unescape(cx.text(node)[1:-1])
    return Literal(ord(text), cx.text(node), type=CHAR) if len(text) == 1 else gap("character literal", type=CHAR)


def dedent(text: str) -> str:
    """A raw string on several lines loses its first and last, and the last one's indentation."""
    if "\n" not in text:
        return text
    _, *lines, indentation = text.split("\n")
    return "\n".join(line[len(indentation) :] for line in lines)


def string_literal(cx: Context, node: Node) -> Expr:
    spelling = cx.text(node)
    quoted = spelling[: spelling.rindex('"') + 1]
    if quoted.startswith("@"):
        value = quoted[2:-1].replace('""', '"')
    elif quoted.startswith('"""'):
        quotes = len(quoted) - len(quoted.lstrip('"'))
        value = dedent(quoted[quotes:-quotes])
    else:
        value = unescape(quoted[1:-1])
    if has_surrogate(value):
        return gap("unpaired surrogate", type=STRING)
    if quoted == spelling:
        return Literal(value, spelling, type=STRING)
    items: list[Expr] = [Literal(byte, type=BYTE) for byte in value.encode()]
    return Convert(Collection(items, type=array_of(BYTE)), "view", type=Type("library", "Span", (BYTE,)))


def boolean_literal(cx: Context, node: Node) -> Expr:
    return Literal(cx.text(node) == "true", type=BOOL)


def null_literal(cx: Context, node: Node) -> Expr:
    return Literal(None, type=NULL)
